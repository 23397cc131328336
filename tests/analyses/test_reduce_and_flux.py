from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import cyplugin
from cyplugin import InputError
from cyplugin.base import limits
from engine import steady_state
from engine.graph import Edges
from tests.engine import reference
from tests.engine.graphs import graph, well_mixed
from tests.samples import PATHWAY, VALUES, dense_case, write


def test_transcriptional_edges_are_walked_backwards_and_reported_forwards():
    path = write("n.sif", "TF pd A\nTF pd B\nA pp B\nK activates TF\nTF pd A\n")
    ratios = {"TF": 1.0, "A": 4.0, "B": 0.5, "K": 2.0}
    result = cyplugin.flux(path, ratios, scale="ratio")

    walked = np.array([[1, 2, 1, 3, 1], [0, 0, 2, 0, 0]])
    edges = Edges(4, *walked, np.array([True, True, False, True, True]))
    flux, visits = reference.flux(edges, np.array(list(ratios.values())))
    assert result.edges["source"].tolist() == ["TF", "TF", "A", "K", "TF"]
    assert result.edges["flux_value"].tolist() == pytest.approx(flux, abs=1e-6)
    assert result.nodes["visits_value"].tolist() == pytest.approx(visits, abs=1e-6)
    assert "3 transcriptional edges reversed" in str(result.summary)


def test_weights_count_only_when_named():
    table = pd.DataFrame({"source": list("AABC"), "target": list("BCAA"), "weight": [1, 9, 1, 0]})
    pairs, ratios = [(0, 1), (0, 2), (1, 0), (2, 0)], {"A": 1.0, "B": 4.0, "C": 0.5}
    for weight, edges in ((None, graph(pairs)), ("weight", graph(pairs[:3], weight=[1, 9, 1]))):
        found = cyplugin.flux(table, ratios, scale="ratio", weight=weight).edges["flux_value"]
        expected, _ = reference.flux(edges, np.array(list(ratios.values())))
        assert found.dropna().tolist() == pytest.approx(expected, abs=1e-6)


def test_flux_on_a_reduced_network_walks_its_kept_edges_by_share():
    result = cyplugin.reduce(PATHWAY, VALUES, restart=0.05)
    row = {name: k for k, name in enumerate(result.nodes["name"])}
    pairs = result.edges[["source", "target"]].map(row.get).to_numpy()
    edges = graph(pairs, weight=result.edges["share"], size=len(row))
    flux, visits = reference.flux(
        edges, 2 ** result.nodes["value_invented_log2FC"].to_numpy(), 0.05
    )
    assert result.edges["flux_invented_log2FC"].tolist() == pytest.approx(flux, abs=1e-6)
    assert result.nodes["visits_invented_log2FC"].tolist() == pytest.approx(visits, abs=1e-6)


def test_the_tables_have_the_documented_columns():
    result = cyplugin.reduce(PATHWAY, measured=["ATM", "TP53", "nowhere"])
    columns = [
        "source",
        "target",
        "passage_time",
        "share",
        "rank",
        "direct",
        "route",
        "sign",
        "signed_route",
    ]
    assert (list(result.edges), list(result.nodes)) == (columns, ["name"])
    assert result.summary.reduction.not_found == ["nowhere"]


def test_the_order_of_the_edges_does_not_matter():
    table = pd.read_csv(PATHWAY, sep="\t", names=["source", "interaction", "target"])
    results = (
        cyplugin.reduce(rows, VALUES) for rows in (table, table.sample(frac=1, random_state=0))
    )
    pd.testing.assert_frame_equal(*(result.edges for result in results))


def test_to_networkx():
    reduced = cyplugin.reduce(PATHWAY, VALUES).to_networkx()
    assert type(reduced) is nx.DiGraph
    assert reduced["BAX"]["CASP3"]["passage_time"] == pytest.approx(4)
    assert reduced.nodes["TP53"]["value_invented_log2FC"] == 2
    parallel = cyplugin.flux(write("n.sif", "A pp B\nA pd B\n"), {"A": -1.0}).to_networkx()
    assert parallel.number_of_edges("A", "B") == 2


def test_when_most_nodes_are_measured_the_summary_points_elsewhere(monkeypatch):
    names = cyplugin.read_network(PATHWAY).names
    assert cyplugin.reduce(PATHWAY, VALUES).summary.notes == []
    (note,) = cyplugin.reduce(PATHWAY, measured=names[:40]).summary.notes
    assert all(word in note for word in ("little to reduce", "flux", "`measured`", "`selected`"))
    monkeypatch.setattr(limits, "MAX_LINKED_PAIRS", 10)
    with pytest.raises(InputError, match=r"limit of 10.*flux"):
        cyplugin.reduce(PATHWAY, measured=names[:40])
    monkeypatch.setattr(limits, "MAX_MEASURED", 39)
    with pytest.raises(InputError, match=r"limit of 39.*flux"):
        cyplugin.reduce(PATHWAY, measured=names[:40])


@pytest.mark.parametrize(
    ("run", "arguments", "message"),
    [
        (cyplugin.reduce, {}, "Say which nodes were measured"),
        (cyplugin.reduce, {"measured": ["TP53"]}, "at least two"),
        (cyplugin.reduce, {"measured": []}, "no rows in the measured list"),
        (cyplugin.reduce, {"selected": True}, "needs a network in Cytoscape"),
        (cyplugin.reduce, {"values": VALUES, "measured": ["KRAS", "BRAF"]}, "None of the measured"),
        (cyplugin.reduce, {"values": VALUES, "gamma": 1}, "gamma"),
        (cyplugin.reduce, {"values": VALUES, "gamma": float("nan")}, "gamma"),
        (cyplugin.reduce, {"values": VALUES, "method": "best"}, "`method` must be one of"),
        (cyplugin.flux, {}, "Flux needs values"),
        (cyplugin.flux, {"values": VALUES, "restart": 0}, "restart"),
        (cyplugin.flux, {"values": VALUES, "top": 0}, "top"),
        (cyplugin.flux, {"values": VALUES, "keep_layout": True}, "no drawing to keep"),
    ],
)
def test_bad_requests(run, arguments, message):
    with pytest.raises(InputError, match=message):
        run(PATHWAY, **arguments)


def test_no_convergence_is_a_cyflux_error(monkeypatch):
    monkeypatch.setattr(steady_state, "ACCURACY", 1e-30)
    with pytest.raises(cyplugin.ConvergenceError, match="There is no result"):
        cyplugin.flux(PATHWAY, VALUES)


def test_progress_names_each_stage():
    edges, calls = well_mixed(200, 3, seed=0), []
    table = pd.DataFrame({"source": edges.source, "target": edges.target})
    cyplugin.reduce(
        table, dict.fromkeys(range(30), -1.0), progress=lambda *call: calls.append(call)
    )
    assert len({stage for stage, _ in calls}) == 5
    assert all(0 <= done <= 1 for _, done in calls)


def test_routes_are_the_most_probable_paths():
    edges = well_mixed(12, 2, seed=4, directed_share=1.0, weighted=True)
    table = pd.DataFrame({"source": edges.source, "target": edges.target, "w": edges.weight})
    result = cyplugin.reduce(table, measured=[0, 1, 2], weight="w", method="connectivity")
    arcs = reference.useful_part(reference.digraph(edges), [0, 1, 2])
    assert len(result.edges) > 2
    for source, target in result.edges[["source", "target"]].to_numpy():
        between = reference.between(arcs, [0, 1, 2], int(source), int(target))
        paths = nx.all_simple_paths(between, int(source), int(target))
        best = sorted((reference.route_probability(arcs, path) for path in paths), reverse=True)
        assert result.routes(source, target, 3)["probability"].tolist() == pytest.approx(best[:3])


def test_a_printed_preview_says_what_was_read_and_what_is_in_the_way():
    assert "20 of 20 rows" in str(cyplugin.preview(PATHWAY, VALUES))
    assert "Problem   " in str(cyplugin.preview(PATHWAY, VALUES, columns="absent"))


def test_editing_a_results_edges_in_place_leaves_its_views_alone():
    edited, untouched = (cyplugin.flux(PATHWAY, VALUES) for _ in range(2))
    edited.edges.iloc[:, -1] = 9.0
    for view, expected in zip(edited.views, untouched.views, strict=True):
        pd.testing.assert_frame_equal(view.edges, expected.edges)


def test_self_loops_are_scored_but_take_no_place_among_the_highest():
    edges = pd.DataFrame({"source": list("AABCD"), "target": list("ABCDA")})
    result = cyplugin.flux(edges, {"A": 4.0, "B": -1.0}, top=1)
    assert result.edges["flux_value"].idxmax() == 0
    assert all((view.pairs[:, 0] != view.pairs[:, 1]).all() for view in result.views)


def test_the_views_of_one_run_share_their_colour_scales():
    drawn = Path(__file__).parents[1] / "released" / "0.2.0" / "invented.gpml"
    for result in (
        cyplugin.flux(drawn, {"A": 0.1, "B": -9.0, "C": 0.2, "D": 3.0}, top=1, keep_layout=True),
        cyplugin.compare(*dense_case(), contrast=("1h", "4h"), top=5),
    ):
        scales = {(view.colouring.edge_limit, view.colouring.value_limit) for view in result.views}
        assert (len(result.views) > 2, len(scales)) == (True, 1)


def test_flux_ignores_a_common_factor_only_where_every_node_has_a_value():
    edges = pd.DataFrame({"source": ["A", "A", "B", "C"], "target": ["B", "C", "A", "A"]})

    def lead_of_b(ratios):
        flux = cyplugin.flux(edges, ratios, scale="ratio").edges["flux_value"]
        return flux.to_numpy(), flux[0] - flux[1]

    whole, doubled = lead_of_b({"A": 1, "B": 4, "C": 2}), lead_of_b({"A": 2, "B": 8, "C": 4})
    assert whole[0] == pytest.approx(doubled[0], abs=1e-6)
    # From A the walker picks B over C by their ratios, and C, with no value, stays at 1.
    assert lead_of_b({"A": 1, "B": 4})[1] == pytest.approx(2)
    assert lead_of_b({"A": 2, "B": 8})[1] == pytest.approx(3)
