from fractions import Fraction
from itertools import pairwise

import networkx as nx
import numpy as np
import pytest

from engine import flux, krylov, steady_state
from engine.base import ConvergenceError
from engine.flux import clipped_log_ratios, rough_flux, steady_flow
from engine.graph import Edges
from tests.engine import reference
from tests.engine.graphs import graph, random_case, well_mixed


def ratios_for(edges, conditions, spread=1.5):
    return np.exp2(np.random.default_rng(edges.size).normal(0, spread, (conditions, edges.size)))


def assert_matches_dense_solves(edges, ratios, restart=0.01):
    flow = steady_flow(edges.adjacency(), ratios, restart=restart)
    found = zip(flow.flux(edges.source, edges.target, ~edges.directed), flow.visits(), strict=True)
    for w, (edge_flux, visits) in zip(ratios, found, strict=True):
        expected_flux, expected_visits = reference.flux(edges, w, restart)
        assert edge_flux == pytest.approx(expected_flux, abs=1e-6)
        assert visits == pytest.approx(expected_visits, abs=1e-6)


@pytest.mark.parametrize("seed", range(120))
def test_flux_matches_dense_solves(seed):
    edges, _, _ = random_case(seed, most=40, decades=3 if seed % 5 == 0 else 0.5)
    assert_matches_dense_solves(edges, ratios_for(edges, 3), [0.01, 0.3, 1e-4][seed // 3 % 3])


@pytest.mark.parametrize("directed_share", [0.0, 0.5, 1.0])
def test_many_conditions_in_threaded_blocks(directed_share, monkeypatch):
    monkeypatch.setattr(flux, "_SMALL", 0)
    edges = well_mixed(120, 4, seed=5, directed_share=directed_share, weighted=True)
    assert_matches_dense_solves(edges, ratios_for(edges, 37))


@pytest.mark.parametrize("restart", [0.01, 1e-4])
def test_a_start_in_single_precision_costs_no_accuracy(restart, monkeypatch):
    monkeypatch.setattr(steady_state, "LARGE", 0)
    monkeypatch.setattr(krylov, "_WORTH_FOLDING", 0)
    monkeypatch.delattr(
        steady_state.BalanceEquations, "_factorise"
    )  # which would mend any fault of the solver
    edges = well_mixed(120, 4, seed=5, directed_share=0.0, weighted=True)
    assert_matches_dense_solves(edges, ratios_for(edges, 5), restart)


def test_ratios_beyond_single_precision_are_still_right(monkeypatch):
    edges = well_mixed(12, 3, seed=5, directed_share=0.0, weighted=True)
    monkeypatch.setattr(steady_state, "LARGE", 0)
    assert_exact_visits(edges, ratios_for(edges, 1, spread=40)[0])


@pytest.mark.parametrize("seed", range(20))
def test_visits_match_networkx_pagerank(seed):
    edges, _, _ = random_case(seed)
    (ratios,) = ratios_for(edges, 1)

    def pagerank(w):
        arcs = reference.digraph(edges)
        for _, head, data in arcs.edges(data=True):
            data["weight"] *= w[head]
        uniform = dict.fromkeys(arcs, 1)
        ranks = nx.pagerank(arcs, 0.99, dict(enumerate(w)), 9999, 1e-14, dangling=uniform)
        return np.array([ranks[node] for node in range(edges.size)])

    expected = np.log2(pagerank(ratios) / pagerank(np.ones(edges.size)))
    (visits,) = steady_flow(edges.adjacency(), ratios[None]).visits()
    assert visits == pytest.approx(expected, abs=1e-6)


def assert_exact_visits(edges, ratios):
    arcs, size, q = reference.digraph(edges), edges.size, Fraction(1, 100)

    def occupancy(w):
        w = [Fraction(x) for x in w]
        moves = [[Fraction(1, size)] * size for _ in range(size)]
        for a in (a for a in arcs if arcs[a]):
            pulls = {b: Fraction(data["weight"]) * w[b] for b, data in arcs[a].items()}
            moves[a] = [pulls.get(b, 0) / sum(pulls.values()) for b in range(size)]
        system = [
            [(a == b) - (1 - q) * moves[a][b] for a in range(size)] + [q * w[b] / sum(w)]
            for b in range(size)
        ]
        return np.array(reference.solve_exactly(system), dtype=float)[:, 0]

    expected = np.log2(occupancy(ratios) / occupancy([1] * size))
    (visits,) = steady_flow(edges.adjacency(), ratios[None]).visits()
    assert visits == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("seed", range(25))
def test_extreme_ratios_and_weights_match_exact_fractions(seed):
    edges, _, _ = random_case(seed, most=10, decades=3)
    assert_exact_visits(edges, 10 ** np.random.default_rng(seed).uniform(-12, 12, edges.size))


@pytest.mark.parametrize("leak_to", [0, 61])
def test_leaky_cascades_match_exact_fractions(leak_to):
    edges = graph([*pairwise(range(61)), *((step, leak_to) for step in range(1, 60))])
    assert_exact_visits(edges, np.exp2(-np.arange(edges.size, dtype=float)))


def test_a_long_ring_on_which_iteration_stalls_is_still_right():
    edges = graph([*pairwise(range(900)), (899, 0), (5, 900)])
    assert_matches_dense_solves(edges, ratios_for(edges, 1), restart=1e-4)


def test_an_accuracy_that_cannot_be_shown_is_an_error(monkeypatch):
    monkeypatch.setattr(steady_state, "ACCURACY", 1e-30)
    edges = well_mixed(30, 3, seed=0)
    with pytest.raises(ConvergenceError):
        steady_flow(edges.adjacency(), ratios_for(edges, 1))


def test_clipping_rounds_outwards_so_small_data_sets_are_untouched():
    small, large = np.arange(1000.0), np.arange(2001.0)
    assert np.array_equal(clipped_log_ratios(small[None])[0], small)
    assert np.array_equal(clipped_log_ratios(large[None])[0], np.clip(large, 2, 1998))


def test_missing_values_do_not_count_towards_the_percentiles():
    values = np.append([1.0, 50.0], np.full(5000, np.nan))
    assert clipped_log_ratios(values[None])[0, :3].tolist() == [1, 50, 0]


@pytest.mark.parametrize(("directed", "spread"), [(0.0, 1), (0.6, 1), (1.0, 1), (1.0, 20)])
@pytest.mark.parametrize("restart", [0.01, 0.3])
def test_rough_flux_is_near_the_exact_one(directed, spread, restart):
    """With weights, self-loops, nodes with no way out, and ratios past single precision."""
    rng = np.random.default_rng(0)
    ends = np.hstack([rng.integers(200, size=(2, 900)), [range(20), range(20)]])
    edges = Edges(210, *ends, rng.random(920) < directed, rng.uniform(1e20, 5e20, 920))
    ratios = np.exp2(rng.normal(0, spread, (3, 210)))
    lines, shuffled = (*ends, ~edges.directed), rng.permutation(ratios, axis=1)
    flow = steady_flow(edges.adjacency(), ratios, restart=restart)
    exact = steady_flow(edges.adjacency(), shuffled, restart=restart).flux(*lines)
    error = np.abs(rough_flux(flow, restart, *lines)(shuffled) - exact)
    assert np.isfinite(error).all()
    assert np.quantile(error, 0.9) < (0.02 if spread == 1 else 0.1 * spread)
