from itertools import pairwise

import networkx as nx
import numpy as np
import pytest

from engine import passage_times
from engine.graph import Edges
from engine.reduction import without_shortcuts
from tests.engine import reference
from tests.engine.graphs import by_pair, graph, random_case, reduce_network


def test_the_random_graphs_hold_every_awkward_feature():
    seen = set()
    for seed in range(60):
        edges, _, measured = random_case(seed)
        arcs = reference.digraph(edges)
        features = {
            "dead end": any(1 < len(c) < edges.size for c in nx.attracting_components(arcs)),
            "components": sum(len(c) > 1 for c in nx.weakly_connected_components(arcs)) > 1,
            "loop": nx.number_of_selfloops(arcs) > 0,
            "parallel": len(set(zip(edges.source, edges.target, strict=True))) < len(edges.source),
            "isolated": bool(set(nx.isolates(arcs)) & set(measured)),
            "all measured": len(measured) == edges.size,
        }
        seen |= {name for name, present in features.items() if present}
    assert seen == set(features)


@pytest.mark.parametrize("seed", range(200))
def test_times_and_kept_edges_follow_the_definition(seed):
    edges, _, measured = random_case(seed)
    gamma = [0.99, 0.9, 0.5, 0.0][seed // 2 % 4]
    times = reference.passage_times(reference.digraph(edges), measured.tolist(), gamma)

    everything = reduce_network(edges, measured, method="connectivity", gamma=gamma)
    assert by_pair(everything, measured, "passage_time") == pytest.approx(times, rel=1e-7)
    reduced = reduce_network(edges, measured, gamma=gamma)
    assert set(by_pair(reduced, measured, "kept")) == reference.kept_pairs(times)


@pytest.mark.parametrize("density", [0.03, 0.15, 0.3, 1.0])
def test_shortcuts_among_many_nodes_match_networkx(density):
    rng = np.random.default_rng(0)
    times = np.where(rng.random((150, 150)) < density, rng.lognormal(0, 1, (150, 150)), np.inf)
    np.fill_diagonal(times, np.inf)
    chains = nx.floyd_warshall_numpy(nx.DiGraph(np.nan_to_num(times, posinf=0)))
    assert np.array_equal(without_shortcuts(times), np.isfinite(times) & (times <= chains))


@pytest.mark.parametrize("seed", range(40))
def test_comparison_methods(seed):
    edges, _, measured = random_case(seed)
    arcs, nodes = reference.digraph(edges), measured.tolist()
    expected = {
        "connectivity": reference.linked_pairs(arcs, nodes),
        "shortest-path": reference.shortest_path_pairs(arcs, nodes),
        "direct": {(a, b) for a, b in arcs.subgraph(nodes).edges if a != b},
    }
    for method, pairs in expected.items():
        reduced = reduce_network(edges, measured, method=method)
        assert set(by_pair(reduced, measured, "kept")) == pairs
    reduced = reduce_network(edges, measured)
    assert set(by_pair(reduced, measured, "direct", reduced.direct)) == expected["direct"]


@pytest.mark.parametrize("decades", [0.5, 6])
@pytest.mark.parametrize("seed", range(30))
def test_share_and_sign_match_exact_fractions(seed, decades):
    edges, sign, measured = random_case(seed, most=12, decades=decades)
    arcs, nodes = reference.digraph(edges, sign), measured.tolist()
    plain, signed = (reference.exact_landings(arcs, nodes, signed) for signed in (False, True))

    reduced = reduce_network(edges, measured, sign=sign, method="connectivity")
    signs = by_pair(reduced, measured, "sign")
    for (a, b), share in by_pair(reduced, measured, "share").items():
        total = sum(plain[a, other] for other in nodes if other != a)
        assert share == pytest.approx(float(plain[a, b] / total), rel=1e-10, abs=0)
        curated = arcs.get_edge_data(a, b, {"sign": 0})["sign"]
        assert signs[a, b] == pytest.approx(curated or float(signed[a, b] / plain[a, b]), abs=1e-8)


@pytest.mark.parametrize("seed", range(40))
def test_routes_are_the_most_probable_paths_past_no_measured_node(seed):
    edges, _, measured = random_case(seed, most=11)
    arcs = reference.useful_part(reference.digraph(edges), measured.tolist())
    reduced = reduce_network(edges, measured, method="connectivity")
    for (a, b), route in by_pair(reduced, measured, "route").items():
        paths = list(nx.all_simple_paths(reference.between(arcs, measured.tolist(), a, b), a, b))
        assert route.tolist() in paths
        best = max(reference.route_probability(arcs, path) for path in paths)
        assert reference.route_probability(arcs, route) == pytest.approx(best)


def test_a_pair_with_no_route_of_its_own_is_never_drawn():
    measured = np.arange(4)
    reduced = reduce_network(graph([(0, 1), (1, 3), (0, 2), (2, 3)]), measured)
    assert set(by_pair(reduced, measured, "kept")) == {(0, 1), (1, 3), (0, 2), (2, 3)}


def test_an_edge_of_weight_zero_is_no_arc():
    measured = np.array([0, 2])
    reduced = reduce_network(graph([(0, 1), (1, 2), (2, 0)], weight=[1, 0, 1]), measured)
    assert set(by_pair(reduced, measured, "kept")) == {(2, 0)}


def assert_exact(edges, measured, gamma=0.99):
    arcs = reference.digraph(edges)
    times = reference.passage_times(arcs, measured.tolist(), gamma, reference.exact_times_from)
    everything = reduce_network(edges, measured, method="connectivity", gamma=gamma)
    assert by_pair(everything, measured, "passage_time") == pytest.approx(times, rel=1e-11)
    reduced = reduce_network(edges, measured, gamma=gamma)
    assert set(by_pair(reduced, measured, "kept")) == reference.kept_pairs(times)
    return times


@pytest.mark.parametrize(("decades", "gamma"), [(3, 0.99), (12, 0.999999)])
@pytest.mark.parametrize("seed", range(20))
def test_widely_spread_weights_match_exact_fractions(seed, decades, gamma):
    edges, _, measured = random_case(seed, most=9, decades=decades)
    assert_exact(edges, measured, gamma)


@pytest.mark.parametrize(
    ("leak_to", "measured"),
    [
        pytest.param(61, [0, 60, 61], id="to a measured sink"),
        pytest.param(61, [0, 20, 40, 60, 61], id="to a measured sink, past measured steps"),
        pytest.param(0, [0, 60], id="back to the start"),
        pytest.param(0, [0, 1, 30, 59, 60], id="back to the start, past measured steps"),
        pytest.param(1, [0, 60], id="back to an unmeasured start"),
    ],
)
@pytest.mark.parametrize("closed", [False, True])
def test_leaky_cascades_match_exact_fractions(leak_to, measured, closed):
    pairs = [*pairwise(range(61)), *((step, leak_to) for step in range(1, 60))]
    times = assert_exact(graph(pairs + [(60, 0)] * closed), np.array(measured))
    assert max(times.values()) > 1e6


@pytest.mark.parametrize(("decades", "gamma"), [(0.5, 0.99), (3, 0.5), (12, 0.999999)])
@pytest.mark.parametrize("seed", range(20))
def test_the_closed_form_of_large_chains_is_used_only_where_exact(
    monkeypatch, seed, decades, gamma
):
    monkeypatch.setattr(passage_times, "_LARGE", 0)
    edges, _, measured = random_case(seed, most=9, decades=decades)
    assert_exact(edges, measured, gamma)


def test_a_large_cascade_needs_no_halving(monkeypatch):
    """Each node has one arc, so its next node is one step away."""
    monkeypatch.delattr(passage_times, "_by_halving")
    starts = np.arange(0, 600, 6)
    pairs = [(0, start) for start in starts[1:]]
    pairs += [(start + k, start + k + 1) for start in starts[1:] for k in range(5)]
    measured = np.unique(pairs)
    monkeypatch.setattr(passage_times, "_LARGE", len(measured))
    times = by_pair(reduce_network(graph(pairs), measured), measured, "passage_time")
    assert [time for pair, time in times.items() if pair[0]] == pytest.approx([1] * 495, rel=1e-11)


def test_a_cascade_with_every_step_measured_keeps_every_edge():
    pairs = [*pairwise(range(61)), *((step, 0) for step in range(1, 61))]
    measured = np.arange(61)
    times = by_pair(reduce_network(graph(pairs), measured, gamma=0.5), measured, "passage_time")
    exact = reference.exact_times_from(reference.digraph(graph(pairs)), list(range(61)), 59, 0.5)
    assert times[59, 60] == pytest.approx(float(exact[59, 60]), rel=1e-11)
    assert set(pairwise(range(61))) <= set(times)


def test_a_route_too_improbable_for_a_float_is_an_error():
    steps = 1200
    pairs = [*pairwise(range(steps + 1)), *((step, steps + 1) for step in range(steps))]
    with pytest.raises(ArithmeticError, match="improbable"):
        reduce_network(graph(pairs), np.array([0, steps, steps + 1]))


def test_measured_nodes_with_no_arcs_give_no_edges():
    edges = Edges(4, np.array([0]), np.array([1]), np.array([True]))
    assert len(reduce_network(edges, np.array([2, 3])).source) == 0
