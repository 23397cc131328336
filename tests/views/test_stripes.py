"""Several values on a node, in the picture and for Cytoscape."""

import json
from pathlib import Path

import pandas as pd
import pytest

import cyplugin
from cyplugin.outputs.cx2.document import to_cx2
from cyplugin.outputs.folder.reading import read_results
from cyplugin.views.legend import Text, legend
from cyplugin.views.picture import picture
from cyplugin.views.visual_properties import stripes
from tests.samples import aspects

EDGE = pd.DataFrame({"source": ["AKT1"], "target": ["TSC2"]})
BLUE, WHITE, RED = "#4393C3", "#FFFFFF", "#DE604A"


@pytest.fixture
def sites():
    rows = ["AKT1|Akt_pS1000,-2,2", "AKT1|Akt_pT308,2,0", "AKT1|Akt,0,0", "TSC2|TSC2,2,0"]
    Path("t.csv").write_text("\n".join(["antibody,x,y", *rows]))
    return cyplugin.reduce(EDGE, "t.csv", scale="log2")


def said(view):
    return {mark.text for mark in legend(view).marks if isinstance(mark, Text)}


def test_sites_are_stripes_in_their_order_with_changes_marked(sites):
    (view,) = read_results(sites.save("out")).views
    akt, tsc = picture(view).nodes.values()
    assert (akt.fills, akt.marked) == ((WHITE, RED, BLUE), (False, True, True))
    assert (len(tsc.fills), tsc.marked) == (1, ())
    assert tsc.thickness > akt.thickness
    assert picture(view.in_condition("y")).nodes[0].fills == (WHITE, WHITE, RED)
    assert {"its measurements", "changed stripe", "changed"} <= said(view)
    assert "changed" not in said(view.in_condition("y"))


def test_cytoscape_gets_them_as_a_gradient_and_bars(sites):
    document = aspects(to_cx2(sites.views[0], sites.views[0].positions))
    mappings, cells = document["visualProperties"][0]["nodeMapping"], document["nodes"][0]["v"]
    gradient, bars = (
        json.loads(cells[mappings[name]["definition"]["attribute"]].partition(":")[2])
        for name in ("NODE_CUSTOMGRAPHICS_1", "NODE_CUSTOMGRAPHICS_2")
    )
    stops = gradient["cy_gradientFractions"]
    assert gradient["cy_gradientColors"] == [WHITE, WHITE, RED, RED, BLUE, BLUE]
    assert (
        stops == sorted(set(stops)) == pytest.approx([0, 1 / 3, 1 / 3, 2 / 3, 2 / 3, 1], abs=1e-3)
    )
    assert list(map(bool, bars["cy_values"])) == [False, True, True]


@pytest.mark.parametrize(
    ("names", "how", "expected"),
    [
        (["EGF 12h", "EGF 2h", "EGF 30min"], "auto", [3, 2, 1]),
        (["day 10", "day 2", "day 4"], "auto", [2, 3, 1]),
        (["EGF 1h", "EGF 2h", "IGF 1h"], "auto", None),
        (["dose 1", "dose 5", "dose 10"], "auto", None),
        (["dose 1", "dose 5", "dose 10"], "conditions", [1, 2, 3]),
        (["1h", "2h", "3h"], "none", None),
    ],
)
def test_a_time_course_is_striped_in_the_order_of_time(names, how, expected):
    values = pd.DataFrame([[1, 2, 3], [-1, -1, -2]], ["AKT1", "TSC2"], names)
    (view,) = read_results(cyplugin.reduce(EDGE, values).save("out", stripes=how)).views
    assert [stripe.value for stripe in stripes(view).get(0, ())] == (expected or [])
