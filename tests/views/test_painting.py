"""Data on a network's own drawing."""

import json
from itertools import combinations

import numpy as np
import pandas as pd
import pytest

import cyplugin
from cyplugin.model.drawing import Box
from cyplugin.outputs.folder.reading import read_results
from cyplugin.views.filters import apply
from cyplugin.views.painting import on_one_scale
from cyplugin.views.picture import picture
from tests import samples
from tests.inputs.gpml import box, group, line, pathway, point
from tests.samples import aspects, write


def signs_by_colour():
    """As SIGNOR's style has it: every head is an arrow, and an inhibition is red."""
    kinds = ["up-regulates activity", "down-regulates activity", "form complex"]
    colours = {"attribute": "interaction", "map": [{"v": kinds[1], "vp": "#FF3300"}]}
    style = {
        "default": {"node": {}, "edge": {"EDGE_TARGET_ARROW_SHAPE": "triangle"}},
        "edgeMapping": {"EDGE_LINE_COLOR": {"type": "DISCRETE", "definition": colours}},
    }
    nodes = [{"id": k, "x": 99 * k, "y": 9 * k * k, "v": {"name": "ABCD"[k]}} for k in range(4)]
    edges = [{"id": k, "s": k, "t": k + 1, "v": {"interaction": kinds[k]}} for k in range(3)]
    parts = {"CXVersion": "2.0", "nodes": nodes, "edges": edges, "visualProperties": [style]}
    return write("signor.cx2", json.dumps([{name: part} for name, part in parts.items()]))


def heads_in(result):
    """Return the arrowheads of a result's first view, having checked that all outputs agree."""
    view, folder = result.views[0], result.save("out")
    drawing = aspects(json.loads((folder / "drawing.cx2").read_bytes()))
    usual = drawing["visualProperties"][0]["default"]["edge"]
    own = {bypass["id"]: usual | bypass["v"] for bypass in drawing.get("edgeBypasses", [])}
    lines = dict(sorted(picture(view).edges.items()))
    heads = [line.end for line in lines.values()]
    assert [own.get(k, usual)["EDGE_TARGET_ARROW_SHAPE"] for k in lines] == heads
    return heads


SITES = {"A_pS1": 2.0, "B_pS2": 2.0, "C_pS3": -2.0}


@pytest.mark.parametrize(
    ("analysis", "values"),
    [
        ("flux", {"A": 1.0, "C": -1.0}),
        ("reduce", {"A": 1.0, "B": -1.0}),  # which leaves the inhibition in the backdrop
        ("reduce", {"B": 1.0, "C": -1.0}),
        ("explain", {"A": 2.0, "B": 2.0}),
        ("explain", {"A": 2.0, "D": -2.0}),
        ("explain", SITES),
    ],
)
def test_a_sign_that_was_a_colour_becomes_a_head(analysis, values):
    result = getattr(cyplugin, analysis)(signs_by_colour(), values, scale="log2", keep_layout=True)
    assert heads_in(result)[:3] == ["triangle", "tee", "diamond"]


def test_an_added_line_has_the_sign_of_its_route():
    result = cyplugin.reduce(signs_by_colour(), {"A": 1.0, "C": -1.0}, keep_layout=True)
    assert heads_in(result)[3:] == ["tee"]


def styled(kinds, column, shape):
    """A chain of boxes whose style ends every line alike."""
    nodes = [{"id": k, "x": 99 * k, "y": 9 * k * k, "v": {"name": "ABCD"[k]}} for k in range(4)]
    edges = [{"id": k, "s": k, "t": k + 1, "v": {column: kind}} for k, kind in enumerate(kinds)]
    style = {"default": {"node": {}, "edge": {"EDGE_TARGET_ARROW_SHAPE": shape}}}
    parts = {"CXVersion": "2.0", "nodes": nodes, "edges": edges, "visualProperties": [style]}
    return write("styled.cx2", json.dumps([{name: part} for name, part in parts.items()]))


@pytest.mark.parametrize(("shape", "arrow"), [("circle", "circle"), ("tee", "triangle")])
def test_a_style_cannot_hide_or_invent_a_curator_s_inhibition(shape, arrow):
    network = styled(["Arrow", "mim-inhibition", "Arrow"], "EndArrow", shape)
    result = cyplugin.flux(network, {"A": 1.0, "C": -1.0}, keep_layout=True)
    assert heads_in(result) == [arrow, "tee", arrow]


def test_a_network_without_signs_keeps_its_style_s_heads():
    network = styled(["pd"] * 3, "interaction", "circle")
    assert heads_in(cyplugin.flux(network, {"A": 1.0, "C": -1.0})) == ["circle"] * 3


def clique(size):
    """Every two nodes interact. They are specks on a wide circle, and two lie on each other."""
    places = 5_000 * np.exp(2j * np.pi * np.maximum(np.arange(size), 1) / size)
    nodes = [
        {"id": k, "x": z.real, "y": z.imag, "v": {"name": f"G{k}"}} for k, z in enumerate(places)
    ]
    pairs = enumerate(combinations(range(size), 2))
    edges = [{"id": k, "s": a, "t": b, "v": {"interaction": "pp"}} for k, (a, b) in pairs]
    parts = {"CXVersion": "2.0", "nodes": nodes, "edges": edges}
    return write("string.cx2", json.dumps([{name: part} for name, part in parts.items()])), places


def test_a_dense_layout_is_painted_legibly_with_each_condition_s_strongest_edges():
    network, places = clique(12)
    values = pd.DataFrame(np.random.default_rng(0).normal(size=(12, 2)), columns=["a", "b"])
    result = cyplugin.flux(network, values.rename("G{}".format), scale="log2")
    for view in (result.views[0], read_results(result.save("out")).views[0]):
        for name in "ab":
            flux, shown = result.edges[f"flux_{name}"], apply(view, {"condition": name})
            strongest = (flux - flux.median()).abs().nlargest(12).index
            assert set(np.flatnonzero(shown.edges)) == set(strongest)
            assert shown.view.caption == ["the 12 strongest of 66 edges"]
        assert apply(view, {"rank": 66}).edges.all()
    boxes = list(picture(result.views[0]).nodes.values())
    centres = np.array([box.centre for box in boxes])
    assert min(box.label.size for box in boxes) * 510 / np.ptp(centres.real) > 6  # pt, at 180 mm
    assert np.abs(np.angle(centres / places)).max() < 0.1
    assert not boxes[0].holds(boxes[1].centre)


@pytest.mark.parametrize("analysis", [cyplugin.flux, cyplugin.explain])
def test_a_layout_that_is_left_out_is_mentioned(analysis):
    network, values = clique(46)[0], {"G1": 1.0, "G2": -1.0}
    assert "own layout is not painted" in str(analysis(network, values).summary)
    assert "own layout" not in str(analysis(network, values, keep_layout=False).summary)


def family():
    """K acts on the group of M1 and M2, which acts on T. The cell and the note are no molecules."""

    def arrow(a, x, b, y):
        return line(point(x, 100, a), point(y, 100, b, head="Arrow"), Color="Red")

    return pathway(
        box("cell", 400, 100, "Shape", (900, 180), ZOrder=1, FillColor="3366cc"),
        box("note", 20, 100, "Label", Color="008000"),
        box("K", 150, 100, FillColor="ff0000", Color="ffffff"),
        box("X", 280, 100, FillColor="ff0000"),
        box("M1", 450, 90, group="g"),
        box("M2", 450, 110, group="g"),
        box("T", 650, 100),
        group("g"),
        arrow("note", 50, "K", 120),
        arrow("K", 180, "X", 250),
        arrow("X", 310, "g", 408),
        arrow("g", 492, "T", 620),
    )


VALUES = {"K": 0.0, "M1": 2.0, "M2": 1.0, "T": -1.0}


def lightness(colour):
    return sum(bytes.fromhex(colour[1:7])) / 765


def test_the_drawing_comes_first_unless_it_is_declined_or_there_is_none():
    assert cyplugin.flux(family(), VALUES).views[0].kind == "drawing"
    assert cyplugin.flux(family(), VALUES, keep_layout=False).views[0].drawing is None
    assert cyplugin.flux(samples.PATHWAY, samples.VALUES).views[0].drawing is None


def test_what_has_no_data_recedes():
    drawing = picture(cyplugin.flux(family(), VALUES).views[0])
    boxes = {mark.label.text: mark for mark in drawing.marks if isinstance(mark, Box)}
    unchanged, unmeasured, note = boxes["K"], boxes["X"], boxes["note"]
    assert lightness(unchanged.fills[0]) > 0.95
    assert max(lightness(unchanged.colour), lightness(unchanged.label.colour)) < 0.45
    assert len(set(bytes.fromhex(unmeasured.fills[0][1:]))) == 1  # grey, and not the curator's red
    assert (note.fills, note.label.colour) == ((), "#008000")
    assert lightness(boxes["cell"].fills[0]) > 0.9
    unscored, *scored = drawing.edges.values()
    assert all(lightness(unscored.colour) > lightness(other.colour) for other in scored)
    assert all(unscored.thickness < other.thickness for other in scored)


def test_a_reduction_has_one_line_for_a_group_over_the_faded_drawing():
    result = cyplugin.reduce(family(), VALUES)
    view = result.views[0]
    assert len(result.edges) == 4  # K to each member, and each member to T
    ends = view.nodes["source::GraphID"].to_numpy()[view.pairs]
    lines = view.drawing.edges.values()
    over = {(*ends[line.edge], line.style) for line in lines if line.painted}
    assert over == {("K", "g", "dashed"), ("g", "T", "solid")}
    assert sum(line.painted for line in lines) == 2
    assert all(lightness(line.colour) > 0.7 for line in lines if not line.painted)


def test_a_pathway_with_no_interactions_shows_its_values():
    result = cyplugin.flux(pathway(box("K", 50, 50), box("T", 150, 50)), {"K": 2.0, "T": -1.0})
    (view,) = read_results(result.save("out")).views
    assert view.nodes["value"].tolist() == [2, -1]
    assert "no interactions" in str(result.summary)


def test_pathways_can_share_one_scale():
    views = [
        cyplugin.flux(family(), {"K": 0.5, "T": other}, scale="log2").views[0] for other in (0, 4)
    ]
    apart, together = (
        {picture(view).nodes[0].fills for view in some} for some in (views, on_one_scale(views))
    )
    assert (len(apart), len(together)) == (2, 1)


def test_a_saved_drawing_comes_back_whole():
    result = cyplugin.flux(family(), VALUES)
    assert picture(read_results(result.save("out")).views[0]) == picture(result.views[0])


def test_a_faded_box_hides_no_line_that_crosses_it():
    link = line(point(130, 100, "K"), point(370, 100, "T", head="Arrow"))
    boxes = box("K", 100, 100), box("T", 400, 100), box("under", 250, 105), box("aside", 250, 200)
    drawing = cyplugin.reduce(pathway(*boxes, link), {"K": 1.0, "T": -1.0}).views[0].drawing
    assert [bool(drawing.nodes[row].fills) for row in (2, 3)] == [False, True]


def test_a_reduction_with_no_edges_still_shows_its_values():
    folder = cyplugin.reduce(family(), {"M1": 2.0, "M2": -1.0}).save("out", figure="svg")
    assert sorted(read_results(folder).views[0].nodes["value"].dropna()) == [-1, 2]
