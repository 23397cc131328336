"""Every view shows the sign that its analysis used: in its arrowheads, its legend and its page."""

import json

import pandas as pd
import pytest

import cyplugin
from cyplugin.outputs.folder.reading import read_results
from cyplugin.outputs.page.views import view_data
from cyplugin.views.legend import Text, legend
from cyplugin.views.picture import picture
from tests.samples import write

UP, DOWN = "up-regulates activity", "down-regulates activity"


def table(*rows):
    return pd.DataFrame(rows, columns=["source", "target", "interaction"])


def drawn(kinds, column="interaction", start="none", end="triangle"):
    """The chain A, B, C, D in a file whose style gives every line the same ends."""
    nodes = [{"id": k, "x": 99 * k, "y": 9 * k * k, "v": {"name": "ABCD"[k]}} for k in range(4)]
    edges = [{"id": k, "s": k, "t": k + 1, "v": {column: kind}} for k, kind in enumerate(kinds)]
    ends = {"EDGE_SOURCE_ARROW_SHAPE": start, "EDGE_TARGET_ARROW_SHAPE": end}
    style = {"default": {"node": {}, "edge": ends}}
    parts = {"CXVersion": "2.0", "nodes": nodes, "edges": edges, "visualProperties": [style]}
    return write("drawn.cx2", json.dumps([{name: part} for name, part in parts.items()]))


def arrowheads(view):
    """Return the end of each line, hidden ones too, by the first letters of its nodes."""
    names = [label[0] for label in view.nodes["name"]]
    lines = picture(view, hidden=True).edges
    return {"".join(names[k] for k in view.pairs[row]): line.end for row, line in lines.items()}


def legend_words(view):
    return [mark.text for mark in legend(view).marks if isinstance(mark, Text)]


def test_parallel_edges_that_disagree_have_no_sign():
    edges = table(("A", "B", UP), ("B", "C", DOWN), ("C", "A", UP), ("C", "A", DOWN))
    view = cyplugin.flux(edges, {"A": 1.0, "C": -1.0}).views[0]
    assert arrowheads(view) == {"AB": "triangle", "BC": "tee", "CA": "diamond"}


def test_a_merged_network_keeps_its_signs():
    (view,) = cyplugin.augment(table(("A", "B", UP)), others=[table(("B", "C", DOWN))]).views
    assert arrowheads(view) == {"AB": "triangle", "BC": "tee"}


def test_a_reduction_multiplies_signs_and_a_saved_one_knows_each_step():
    edges = table(("A", "X", DOWN), ("X", "B", UP), ("B", "C", "binds"))
    result = cyplugin.reduce(edges, measured=list("ABC"))
    (view,) = read_results(result.save("out")).views
    found = arrowheads(view)
    assert (found.pop("AB"), set(found.values())) == ("tee", {"none"})
    (route,) = (route for route in view.routes if route.nodes == ["A", "X", "B"])
    assert [step.sign for step in route.steps] == [-1, 1]


def test_a_response_map_says_what_raises_and_what_lowers_a_level():
    edges = pd.DataFrame(
        [("A", "B", 1, "T308"), ("B", "C", 1, "S9"), ("B", "D", -1, "S1")],
        columns=["source", "target", "sign", "site"],
    ).assign(mechanism=["phosphorylation", "phosphorylation", "dephosphorylation"])
    view = cyplugin.explain(edges, {"B_pT308": 2, "C_pS9": 2, "D_pS1": -2}, scale="log2").views[0]
    assert arrowheads(view) == {"BC": "triangle", "BD": "tee"}
    assert legend_words(view)[-2:] == ["raises", "lowers"]


def test_a_regulator_s_first_target_is_one_that_agrees_with_its_sign():
    up, down = [f"U{k}" for k in range(8)], ["Repressed", "Conflict"]
    edges = table(
        *(("F", gene, "up-regulates quantity by expression") for gene in up),
        *(("F", gene, "down-regulates quantity by repression") for gene in down),
        *(("G", f"N{k}", "up-regulates quantity by expression") for k in range(60)),
    )
    values = dict.fromkeys(up, 2.0) | {"Repressed": -2.5, "Conflict": 3.0}
    values |= {f"N{k}": (-1) ** k * 0.01 * (k % 9) for k in range(60)}
    views = cyplugin.explain(edges, values, scale="log2", measures="rna").views
    (view,) = (view for view in views if view.kind == "regulators")
    targets = view.edges.sort_values("rank")["target_feature"].tolist()
    assert (targets[0], targets[-1]) == ("Repressed", "Conflict")


def test_a_contrast_is_the_first_condition_minus_the_second():
    values = pd.DataFrame({"x": [0, 3, 0], "y": [0, 0, 2]}, index=list("ABC"))
    edges = table(("A", "B", UP), ("A", "C", UP))
    view = cyplugin.compare(edges, values, scale="log2", contrast=("x", "y")).views[0]
    assert view.nodes.set_index("name")["value"].to_dict() == {"A": 0, "B": 3, "C": -2}
    target = view.nodes["name"].to_numpy()[view.pairs[:, 1]]
    assert dict(zip(target, view.edge_scores > 0, strict=True)) == {"B": True, "C": False}


@pytest.mark.parametrize(
    "network",
    [([UP, DOWN, UP], "interaction"), (["Arrow", "mim-inhibition", "Arrow"], "EndArrow")],
    ids=["types", "a curator's arrowheads"],
)
def test_a_style_s_bar_at_the_start_of_a_line_goes_and_the_page_knows_the_inhibition(network):
    view = cyplugin.flux(drawn(*network, start="tee"), {"A": 1.0, "C": -1.0}).views[0]
    assert {line.start for line in picture(view).edges.values()} == {"none"}
    assert [head == "inhibits" for head in view_data(view)["edges"]["head"]] == [False, True, False]


def test_the_backdrop_of_a_reduction_keeps_its_signs():
    result = cyplugin.reduce(drawn([UP, DOWN, UP]), measured=["A", "B"], keep_layout=True)
    assert arrowheads(result.views[0]) == {"AB": "triangle", "BC": "tee", "CD": "triangle"}


def test_a_reduction_of_an_unsigned_drawing_claims_no_activation():
    result = cyplugin.reduce(drawn(["pd"] * 3), measured=["A", "B"], keep_layout=True)
    assert arrowheads(result.views[0])["AB"] == "diamond"
