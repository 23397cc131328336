"""Filters, held to the result's own tables."""

import numpy as np
import pandas as pd
import pytest

import cyplugin
from cyplugin.analyses.flux import run as flux_run
from cyplugin.analyses.reduce import view as reduced_views
from cyplugin.outputs.folder.reading import read_results
from cyplugin.views.filters import apply, distinct, shown_in
from tests.samples import dense_case


def simple_case():
    """A network with no loops or parallel edges, so that `edges.tsv` has a row for each line."""
    network, _ = dense_case()
    network = network.query("source != target").drop_duplicates(["source", "target"])
    rng, genes = np.random.default_rng(5), pd.Index([f"G{k}" for k in range(70)], name="gene")
    return network, pd.DataFrame(rng.normal(size=(70, 3)), genes, ["1h", "2h", "4h"])


def pairs_of(shown):
    return set(map(tuple, shown.view.nodes["name"].to_numpy()[shown.view.pairs[shown.edges]]))


def pairs_in(table):
    return set(zip(table["source"], table["target"], strict=True))


@pytest.fixture(params=["whole", "too large to hold"])
def scored(request, monkeypatch):
    if request.param != "whole":
        monkeypatch.setattr(flux_run, "MAX_VIEW_EDGES", 100)
        monkeypatch.setattr(flux_run, "_FURTHER_EXTREMES", 0)
        monkeypatch.setattr(flux_run, "_FURTHER_AROUND", 30)
    result = cyplugin.flux(*simple_case(), top=20, scale="log2")
    return result, read_results(result.save("out")).views


@pytest.mark.parametrize("condition", ["1h", "4h"])
def test_highest_and_lowest_are_the_shown_condition_s_of_all_edges(scored, condition):
    result, (highest, lowest) = scored
    order = result.edges.sort_values(f"flux_{condition}", ascending=False)
    for view, wanted, side, rows in [
        (highest, {}, "highest", order[:20]),
        (highest, {"top": 7}, "highest", order[:7]),
        (highest, {"bottom": 20}, "lowest", order[-20:]),
        (lowest, {}, "lowest", order[-20:]),
    ]:
        shown = apply(view, wanted | {"condition": condition})
        assert pairs_of(shown) == pairs_in(rows)
        assert set(shown.view.nodes["name"][shown.nodes]) == {*rows["source"], *rows["target"]}
        assert shown.view.title.startswith(side.capitalize())
        assert shown.view.caption == [
            f"the {len(rows)} {side} of {len(order)} edges in {condition}"
        ]
    assert distinct([highest, lowest]) == [highest]


def test_no_edge_is_passed_off_as_higher_than_it_is(scored):
    result, (view, _) = scored
    shown = apply(view, {"top": 300, "condition": "2h"})
    count = shown.edges.sum()
    assert count == (300 if len(view.edges) == len(result.edges) else 20)
    assert pairs_of(shown) == pairs_in(result.edges.nlargest(count, "flux_2h"))
    assert shown.view.caption[0].startswith(f"the {count} highest")


def test_a_gene_shows_all_its_edges_or_says_that_it_cannot(scored):
    result, (view, _) = scored
    whole = []
    for gene in view.nodes["name"][view.shown_nodes]:
        shown = apply(view, {"gene": gene})
        own = pairs_in(result.edges.query("source == @gene or target == @gene"))
        whole.append(pairs_of(shown) == own)
        assert pairs_of(shown) <= own
        admission = [f"the whole result has {len(own - pairs_of(shown))} more than this view holds"]
        assert shown.view.caption[1:] == ([] if whole[-1] else admission)
    assert all(whole) if len(view.edges) == len(result.edges) else 0 < sum(whole) < len(whole)


def test_a_genes_highest_edges_are_its_highest_in_the_whole_result(scored):
    result, (view, _) = scored
    for gene in view.nodes["name"]:
        shown = apply(view, {"gene": gene, "top": 3})
        own, count = result.edges.query("source == @gene or target == @gene"), shown.edges.sum()
        assert pairs_of(shown) == pairs_in(own.nlargest(count, view.condition.column("flux")))
        assert shown.view.caption[0].startswith(f"the {count} highest of {len(own)} edge")


def test_detail_still_works_among_direct_edges():
    (view,) = (result := cyplugin.reduce(*dense_case())).views
    shown = apply(view, {"direct": "only", "rank": 2})
    assert pairs_of(shown) == pairs_in(result.edges.query("direct and rank <= 2"))
    assert 0 < shown.edges.sum() < apply(view, {"direct": "only"}).edges.sum()


def test_a_reduced_gene_shows_the_edges_that_the_view_opens_without():
    result = cyplugin.reduce(*dense_case())
    (view,) = result.views
    shown = apply(view, {"gene": "G3"})
    assert pairs_of(shown) >= pairs_in(result.edges.query("source == 'G3' or target == 'G3'"))
    assert (shown.edges & ~view.shown).any()
    assert shown.view.caption == [f"{shown.edges.sum()} edges around G3"]


@pytest.mark.parametrize(("which", "needed"), [("either", 1), ("both", 2)])
def test_edges_are_filtered_by_what_changed(which, needed):
    result = cyplugin.flux(*simple_case(), scale="log2")
    changed = result.nodes.set_index("name")["changed_2h"]
    ends = sum(result.edges[end].map(changed).astype(int) for end in ("source", "target"))
    shown = apply(result.views[0], {"condition": "2h", "changed": which, "top": 1000})
    assert pairs_of(shown) == pairs_in(result.edges[ends >= needed]) != set()


def test_revealed_nodes_get_a_place_and_narrowing_moves_none(scored):
    _, (view, _) = scored
    assert np.array_equal(apply(view, {"top": 5}).positions(), view.positions)
    lowest = apply(view, {"bottom": 20})
    fixed = np.where(view.shown_nodes[:, None], view.positions, np.nan)
    kept = view.shown_nodes & lowest.nodes
    assert np.array_equal(lowest.positions(fixed)[kept], view.positions[kept])
    picture = lowest.as_view()
    apart = np.abs(picture.positions[:, None] - picture.positions)
    overlapping = (apart < (picture.sizes[:, None] + picture.sizes) / 2).all(axis=2)
    assert overlapping.sum() == len(picture.nodes)


def test_a_state_gives_its_filter_and_its_places(scored):
    _, views = scored
    wanted = {"bottom": 1, "condition": "4h"}
    first, second = np.flatnonzero(apply(views[0], wanted).nodes)
    state = {"view": 0, "filter": wanted, "places": {str(first): [1, 2], str(second): [90, 2]}}
    picture = shown_in(views, state).as_view()
    assert picture.positions.tolist() == [[1, 2], [90, 2]]
    assert picture.full_title.endswith("4h")
    with pytest.raises(cyplugin.InputError, match="another result"):
        shown_in(views, {"view": 7})


def test_a_drawing_keeps_its_boxes_and_a_gene_has_the_lines_of_its_group(shared):
    pathway = shared / "data/cytoscape/WP707_dna_damage_response.gpml"
    view = cyplugin.flux(pathway, {"BAX": 2.0, "TP53": 1.0}, scale="log2").views[0]
    shown = apply(view, {"gene": "BAX"})
    assert shown.nodes.all()
    assert "TP53" in set(view.nodes["label"].iloc[view.pairs[shown.edges, 0]])
    assert len(shown.as_view().drawing.nodes) == len(view.drawing.nodes)


def test_a_reduction_too_large_to_hold_still_has_its_extremes(monkeypatch):
    monkeypatch.setattr(reduced_views, "MAX_VIEW_EDGES", 150)
    monkeypatch.setattr(reduced_views, "_EXTREMES", 15)
    result = cyplugin.reduce(*dense_case())
    (view,) = result.views
    assert len(view.edges) == 150 < len(result.edges)
    shown = apply(view, {"condition": "4h", "top": 5, "bottom": 5})
    order = result.edges.sort_values("flux_4h")
    assert pairs_of(shown) == pairs_in(order[:5]) | pairs_in(order[-5:])
    assert "the whole result has more" in apply(view, {"gene": "G3"}).view.caption[1]
