"""The direction in which a regulator or a perturbation moves. Networks and values are invented."""

import numpy as np
import pandas as pd
import pytest

from tests.analyses.explain.test_explain import explain, verdicts

GENES = [f"G{k}" for k in range(60)]


def response_of_six_targets(change, **sign):
    network = pd.DataFrame({"tf": "TF", "target": GENES[:6], **sign})
    noise = np.random.default_rng(0).normal(0, 0.05, 60)
    return explain(
        dict(zip(GENES, noise + change * (np.arange(60) < 6), strict=True)), network, measures="rna"
    )


@pytest.mark.parametrize("change", [3, -3])
@pytest.mark.parametrize("sign", [1, -1])
def test_a_factor_moves_with_the_genes_it_activates_and_against_those_it_represses(sign, change):
    result = response_of_six_targets(change, sign=sign)
    activity = result.nodes.set_index("name").loc["TF activity", "activity_drug"]
    assert np.sign(activity) == np.sign(sign * change)
    assert verdicts(result) == {("TF activity", gene): "agrees" for gene in GENES[:6]}


def test_in_a_list_of_targets_without_signs_all_are_activated():
    assert response_of_six_targets(3).tables["regulators"]["activity_drug"].item() > 0


@pytest.mark.parametrize(("option", "change"), [("activated", -1), ("inhibited", 1)])
def test_a_perturbation_agrees_with_the_opposite_change_in_what_it_inhibits(option, change):
    network = pd.DataFrame({"source": ["A", "B"], "target": ["B", "C"], "sign": [-1, 1]})
    result = explain({"B": change, "C": change}, network, measures="protein", **{option: "A"})
    assert verdicts(result)[f"A {option}", "B"] == "agrees"
    assert f"A ({option}) -| B, B -> C" in str(result)


@pytest.mark.parametrize(("sign", "word"), [(1, "activating"), (-1, "inhibiting"), (0, "unsigned")])
def test_the_summary_names_a_routes_sign(sign, word):
    network = pd.DataFrame({"source": ["A", "B"], "target": ["B", "C"], "sign": [1, sign]})
    assert f"1 {word}" in str(explain({"A": 1, "C": 1}, network, sources="A", targets="C"))
