"""Computed views read as maps: edges go round nodes, signals run down, and labels can be read."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import cyplugin
from cyplugin.outputs.cx2.document import to_cx2
from cyplugin.views.legend import Text, legend
from cyplugin.views.picture import picture
from tests.figures.geometry import crossings, under_nodes
from tests.figures.test_figures import POINTS, assert_no_text_overlaps_or_leaves_the_page, drawn
from tests.samples import aspects


def tangle(nodes, edges, seed=0):
    """Return a connected network with hubs, and invented values on it."""
    rng, names = np.random.default_rng(seed), np.array([f"GENE{k}" for k in range(nodes)])
    source = (np.arange(1, nodes) * rng.random(nodes - 1) ** 2).astype(int)
    pairs = np.vstack(
        [np.c_[source, 1:nodes], rng.integers(nodes, size=(edges - nodes + 1, 2))],
    )
    table = pd.DataFrame(names[pairs], columns=["source", "target"])
    return table, dict(zip(names, rng.normal(size=nodes), strict=True))


def reduced(rows):
    table = pd.DataFrame(map(tuple, rows), columns=["source", "target"])
    return cyplugin.reduce(table, measured=sorted(set("".join(rows))), method="direct").views[0]


def lines_under_nodes(view):
    lines = [line.points for line in picture(view).edges.values()]
    return under_nodes(lines, view.pairs[view.shown], view.positions, view.sizes)


def words(figure):
    return " ".join(text.get_text() for text in figure.texts)


def smallest_text(figure):
    return min(text.get_size() for place in (figure, *figure.axes) for text in place.texts)


@pytest.mark.parametrize(("nodes", "edges"), [(14, 40), (45, 70), (100, 200)])
def test_no_edge_passes_under_another_node(nodes, edges):
    (view,) = cyplugin.reduce(*tangle(nodes, edges)).views
    assert lines_under_nodes(view) == 0


def test_moved_nodes_get_their_edges_routed_again():
    (view,) = cyplugin.reduce(*tangle(36, 50)).views
    grid = np.random.default_rng(0).permutation(np.indices((6, 6)).reshape(2, -1).T)
    moved = replace(view, placed=grid * [120.0, 60.0])
    straight = (moved.positions @ [1, 1j])[view.pairs[view.shown]]
    assert under_nodes(straight, view.pairs[view.shown], moved.positions, view.sizes) > 20
    assert lines_under_nodes(moved) == 0


def test_cytoscape_gets_the_bend_that_the_figure_draws():
    view = replace(reduced(["AB", "BC", "AC"]), placed=np.array([[0, 0], [100, 50], [200, 100.0]]))
    (bypass,) = aspects(to_cx2(view, view.positions))["edgeBypasses"]
    (handle,) = bypass["v"]["EDGE_CONTROL_POINTS"]
    bend = (200 + 100j) * handle["ratio"] * complex(handle["sin"], handle["cos"])
    points = picture(view).edges[bypass["id"]].points
    assert view.pairs[bypass["id"]].tolist() == [0, 2]
    assert points[len(points) // 2] == pytest.approx((points[0] + 2 * bend + points[-1]) / 4)


def test_opposite_edges_can_be_told_apart():
    there, back = (line.points for line in picture(reduced(["AB", "BA"])).edges.values())
    assert crossings([there, back]) == 0
    assert abs(np.mean(there) - np.mean(back)) > 5


def test_signals_run_down_and_feedback_swings_up():
    view = reduced(["AB", "BC", "CD", "DB", "AC", "DE"])
    lines = picture(view).edges.values()
    (rising,) = (line for line in lines if line.points[-1].imag < line.points[0].imag)
    assert len(rising.points) > 2
    said = [mark.text for mark in legend(view).marks if isinstance(mark, Text)]
    assert "upwards: feedback" in said


@pytest.mark.parametrize(
    ("nodes", "millimetres", "line"),
    [(90, 180, None), (100, 85, "to fit the page"), (330, 180, "split into modules")],
)
def test_labels_have_six_points_and_a_line_admits_what_went(nodes, millimetres, line):
    (view,) = cyplugin.reduce(*tangle(nodes, nodes + nodes // 4)).views
    figure = drawn(view, millimetres * POINTS)
    shown = len(figure.axes[0].texts)
    assert smallest_text(figure) >= 6
    assert figure.get_figheight() * 25.4 < 229.5
    assert line in words(figure) if line else shown == nodes
    assert (f"on {shown} of {nodes} nodes" in words(figure)) == bool(line)
    assert_no_text_overlaps_or_leaves_the_page(figure)


def test_a_ranking_that_is_too_long_keeps_its_head():
    view = cyplugin.flux(*tangle(400, 700), top=300).views[0]
    figure = drawn(view)
    first = view.nodes["label"].to_numpy()[view.pairs[view.edges["rank"] <= 30]]
    assert {text.get_text() for text in figure.axes[0].texts} >= set(first.ravel())
    assert "thinned to fit the page: the strongest" in words(figure)
    assert smallest_text(figure) >= 6


def test_omnipath_opens_on_a_readable_map_of_the_rppa_panel(shared):
    rppa = shared / "data/kinase_rppa"
    (view,) = cyplugin.reduce(
        shared / "data/networks/omnipath_signed_directed.tsv",
        rppa / "tcga_brca_rppa_410.tsv.gz",
        id_map=rppa / "tcga_brca_rppa_410_antibody_genes.tsv",
    ).views
    figure, shown = drawn(view), view.edges[view.shown]
    assert crossings([line.points for line in picture(view).edges.values()]) <= 400
    assert lines_under_nodes(view) == 0
    assert smallest_text(figure) >= 6
    assert len(figure.axes[0].texts) == len(np.unique(view.pairs[view.shown])) == 111
    by_rank = view.edges[view.edges["rank"] <= 2]  # the most that three edges a node allow
    assert len(by_rank) == 317
    assert shown["direct"].sum() >= by_rank["direct"].sum()
    assert shown["correlation"].abs().mean() >= by_rank["correlation"].abs().mean()
