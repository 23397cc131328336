import inspect
import pickle
import re

import numpy as np
import pandas as pd
import pytest

import cyplugin
from tests.samples import PATHWAY, VALUES, dense_case

RELEASED = PATHWAY.parents[2] / "tests" / "released" / "0.2.0"
RUNS = {
    "reduce": lambda: cyplugin.reduce(PATHWAY, VALUES, permutations=5),
    "flux": lambda: cyplugin.flux(
        RELEASED / "invented.gpml", RELEASED / "invented.csv", keep_layout=True
    ),
    "compare": lambda: cyplugin.compare(*dense_case(), contrast=("1h", "4h")),
    "validate": lambda: cyplugin.validate(
        RELEASED / "invented.sif", RELEASED / "invented_cohort.csv"
    ),
    "augment": lambda: cyplugin.augment(PATHWAY, others=RELEASED / "invented_factors.tsv"),
}


def files(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.parametrize("run", RUNS.values(), ids=RUNS)
def test_a_pickled_result_saves_the_same_folder(run):
    result = run()
    copy = pickle.loads(pickle.dumps(result))
    assert files(copy.save("copy", figure="svg")) == files(result.save("first", figure="svg"))


def test_a_pickled_reduction_still_finds_routes():
    result = cyplugin.reduce(PATHWAY, VALUES)
    routes = pickle.loads(pickle.dumps(result)).routes("BAX", "CASP3")
    assert routes["route"][0] == result.edges.query("source == 'BAX'")["route"].iloc[0]


def test_a_pulled_result_pickles_and_is_pushed_later(desktop):
    source = desktop.open_pathway()
    result = cyplugin.flux(cyplugin.pull(desktop.url), VALUES, keep_layout=True)
    pickle.loads(pickle.dumps(result)).push()
    pushed = [row["cyflux::flux_invented_log2FC"] for row in desktop.rows(source, "edge")]
    assert np.sort(pushed) == pytest.approx(np.sort(result.edges["flux_invented_log2FC"]))


def test_it_shows_only_what_is_documented():
    result = cyplugin.reduce(PATHWAY, VALUES)
    attributes = re.findall(r"^(\w+(?:, \w+)*)$", inspect.getdoc(cyplugin.Result), re.M)
    documented = {*", ".join(attributes).split(", "), "routes", "save", "push", "to_networkx"}
    shown = {name for name in dir(result) if not name.startswith("_")}
    assert shown == documented - {"Attributes"}


def test_a_condition_can_be_called_like_a_column():
    values = pd.DataFrame({"flux_a": [1, -1], "a": [2, 1], "p_a": [0, -3]}, index=["TP53", "BAX"])
    (view,) = cyplugin.reduce(PATHWAY, values, columns=list(values), scale="log2").views
    for name in values:
        shown = view.in_condition(name).nodes.set_index("name")["value"]
        assert shown.to_dict() == values[name].to_dict()
