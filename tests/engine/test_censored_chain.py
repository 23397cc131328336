"""The choice of solver must never show in the answer."""

from itertools import pairwise

import networkx as nx
import numpy as np
import pytest

from engine import censored_chain, krylov
from engine.base import ConvergenceError
from engine.graph import Edges
from tests.engine import reference
from tests.engine.graphs import reduce_network, well_mixed

MEASURED = np.arange(8)


@pytest.fixture
def only_iteration(monkeypatch):
    monkeypatch.setattr(censored_chain, "DIRECT_WIDTH", 20)
    monkeypatch.setattr(censored_chain, "MAX_DENSE_STATES", 0)


def assert_follows_the_definition(edges, sign=None):
    arcs = reference.digraph(edges, sign)
    times = reference.passage_times(arcs, MEASURED.tolist(), 0.99)
    reduced = reduce_network(edges, MEASURED, sign=sign, method="connectivity")
    pairs = list(zip(reduced.source, reduced.target, strict=True))
    assert reduced.passage_time == pytest.approx([times[pair] for pair in pairs], rel=1e-8)
    return arcs, reduced


@pytest.mark.usefixtures("only_iteration")
@pytest.mark.parametrize("directed_share", [0.0, 0.3, 1.0])
@pytest.mark.parametrize("weighted", [False, True])
def test_iteration_follows_the_definition(directed_share, weighted):
    edges = well_mixed(150, 6, seed=1, directed_share=directed_share, weighted=weighted)
    assert_follows_the_definition(edges)


@pytest.mark.usefixtures("only_iteration")
@pytest.mark.parametrize("directed_share", [0.0, 1.0])
@pytest.mark.parametrize("chances", [(0.02, 0, 0.98), (0.1, 0.1, 0.8)])
def test_iteration_carries_signs(directed_share, chances):
    edges = well_mixed(150, 8, seed=2, directed_share=directed_share)
    sign = np.random.default_rng(0).choice([-1.0, 0.0, 1.0], len(edges.source), p=chances)
    arcs, reduced = assert_follows_the_definition(edges, sign)

    def landings(moves):
        return moves[:8, :8] + moves[:8, 8:] @ np.linalg.solve(
            np.eye(142) - moves[8:, 8:], moves[8:, :8]
        )

    moves, signs = reference.transitions(arcs, 1.0), nx.to_numpy_array(arcs, weight="sign")
    expected = np.where(
        signs[:8, :8] != 0, signs[:8, :8], landings(moves * signs) / landings(moves)
    )
    assert reduced.sign == pytest.approx(expected[reduced.source, reduced.target], abs=1e-8)


@pytest.mark.usefixtures("only_iteration")
def test_iteration_allows_a_measured_node_with_no_way_out():
    edges = well_mixed(150, 8, seed=1, directed_share=1.0)
    others = edges.source != 0
    assert_follows_the_definition(
        Edges(150, edges.source[others], edges.target[others], edges.directed[others])
    )


def joined_by_a_leaky_cascade():
    """Two interactomes, and one way from the first to the second that 2**-60 of walks take."""
    halves = well_mixed(100, 8, seed=3), well_mixed(100, 8, seed=4)
    cascade = [1, *range(200, 260), 101]
    extra = np.array([*pairwise(cascade), *((step, 0) for step in cascade[1:-1])])
    source = np.concatenate([halves[0].source, halves[1].source + 100, extra[:, 0]])
    target = np.concatenate([halves[0].target, halves[1].target + 100, extra[:, 1]])
    return Edges(260, source, target, np.arange(len(source)) >= 1600)


def test_a_tiny_probability_survives_on_a_network_fit_for_iteration(monkeypatch):
    monkeypatch.setattr(censored_chain, "DIRECT_WIDTH", 20)
    edges = joined_by_a_leaky_cascade()
    reduced = reduce_network(edges, np.array([0, 150]))
    # By symmetry, an excursion from 0 leaves 1 for the cascade 1/degree(0) times on average, up
    # to the cascade's own share of node 1. The definition's solve gives that; 2**-60 is exact.
    moves = reference.transitions(reference.digraph(edges), 1.0)[:100]
    visits = moves[0, 1:100] @ np.linalg.inv(np.eye(99) - moves[1:, 1:100])
    entered = visits[0] * moves[1, 200]
    excursion = 1 + visits.sum() + entered * 2
    assert reduced.passage_time == pytest.approx([excursion / entered * 2.0**60], rel=1e-8)


def test_a_stalled_iteration_falls_back_on_elimination(monkeypatch):
    monkeypatch.setattr(censored_chain, "DIRECT_WIDTH", 20)
    monkeypatch.setattr(krylov, "MAX_PRODUCTS", 2)
    assert_follows_the_definition(well_mixed(150, 6, seed=1))


@pytest.mark.usefixtures("only_iteration")
def test_a_solve_that_does_not_converge_is_an_error(monkeypatch):
    monkeypatch.setattr(krylov, "MAX_PRODUCTS", 2)
    with pytest.raises(ConvergenceError):
        reduce_network(well_mixed(150, 6, seed=1), MEASURED)


def test_sparse_rounds_on_a_lattice_follow_the_definition():
    lattice = nx.convert_node_labels_to_integers(nx.grid_2d_graph(25, 25))
    source, target = np.random.default_rng(0).permutation(625)[np.array(lattice.edges).T]
    edges = Edges(625, source, target, np.zeros(len(source), dtype=bool))
    assert_follows_the_definition(edges)
