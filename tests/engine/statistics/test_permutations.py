"""Permutation p-values, against enumeration and against what chance and a planted signal imply."""

from itertools import permutations

import networkx as nx
import numpy as np
import pytest
from scipy.stats import false_discovery_control

from engine.graph import Edges
from engine.statistics import edge_flux
from engine.statistics.edge_flux import p_values


def scale_free(size, *, directed):
    source, target = np.array(nx.barabasi_albert_graph(size, 3, seed=1).edges).T
    flip = np.random.default_rng(1).random(len(source)) < 0.5
    ends = np.where(flip, target, source), np.where(flip, source, target)
    return Edges(size, *ends, np.full(len(source), directed))


def heavy_tailed(size, draws):
    """Skewed values with outliers, placed at random on the same four fifths of the nodes."""
    rng = np.random.default_rng(2)
    values = 0.4 * rng.standard_t(3, (draws, size)) + rng.exponential(0.3, (draws, size))
    values[:, rng.random(size) < 0.2] = np.nan
    return values


def test_a_ring_agrees_with_the_enumeration_of_every_placing():
    values = np.array([-1.0, -0.3, 0.0, 0.2, 0.9, 3.0])
    source = np.arange(6)
    ring = Edges(6, source, (source + 1) % 6, np.zeros(6, dtype=bool))

    def centred(placing):
        # On an undirected network, flux is the sum of the ends' values plus a constant.
        sums = np.add(placing, np.roll(placing, -1))
        return sums - np.median(sums)

    null = np.array([centred(placing) for placing in permutations(values)])
    gap = null.ravel() - centred(values)[:, None]
    exact = np.minimum(1, 2 * np.minimum((gap <= 0).mean(axis=1), (gap >= 0).mean(axis=1)))
    found = np.mean([p_values(ring, values[None], 300, seed=seed)[0] for seed in range(12)], axis=0)
    assert found == pytest.approx(exact, abs=0.08)


@pytest.mark.parametrize("directed", [False, True])
def test_shuffled_data_is_calibrated_for_hubs_and_for_small_nodes(directed):
    edges, values = scale_free(300, directed=directed), heavy_tailed(300, 60)
    p = np.vstack([p_values(edges, row[None], 40, seed=k) for k, row in enumerate(values)])
    degree = np.bincount(np.append(edges.source, edges.target))
    largest = np.maximum(degree[edges.source], degree[edges.target])
    for group in (largest > 0, largest >= 25, largest <= 6):
        assert (p[:, group] <= 0.05).mean() == pytest.approx(0.05, abs=0.02)
        assert (p[:, group] <= 0.5).mean() == pytest.approx(0.5, abs=0.05)
    # Any discovery is false here. At a rate of 5%, 60 draws give more than 7 once in 100 times.
    assert (false_discovery_control(p, axis=1) <= 0.05).any(axis=1).sum() <= 7


@pytest.mark.parametrize("shift", [2.5, -2.5])
def test_a_planted_module_is_found(shift):
    graph = nx.barabasi_albert_graph(2000, 3, seed=1)
    module = np.arange(1000, 1020)
    graph.add_edges_from(nx.complete_graph(module).edges)
    source, target = np.array(graph.edges).T
    edges = Edges(2000, source, target, np.zeros(len(source), dtype=bool))
    values = np.random.default_rng(3).normal(0, 0.5, (6, 2000))
    values[:, module] += shift
    p = p_values(edges, values, 200)
    found = false_discovery_control(p, axis=1) <= 0.05
    in_module = np.isin([source, target], module)
    assert found[:, in_module.all(axis=0)].mean() > 0.75
    assert found[:, ~in_module.any(axis=0)].sum() < 0.1 * found.sum()
    assert p.min() < 1 / 201 / 10


def test_faint_changes_between_unmeasured_nodes_do_not_count():
    edges, values = scale_free(300, directed=False), heavy_tailed(300, 1) / 4
    unmeasured = np.isnan(values[0, edges.source]) & np.isnan(values[0, edges.target])
    (p,) = p_values(edges, values, 50)
    assert unmeasured.any()
    assert (p[unmeasured] == 1).all()


def test_only_the_seed_and_the_condition_itself_decide(monkeypatch):
    edges, values = scale_free(60, directed=True), heavy_tailed(60, 2)
    both = p_values(edges, values, 30, seed=4)
    assert not np.allclose(both, p_values(edges, values, 30, seed=5))
    monkeypatch.setattr(edge_flux, "_MAX_BLOCK", 7)
    assert p_values(edges, values[1:], 30, seed=4)[0] == pytest.approx(both[1], abs=1e-3)


def test_equal_values_are_never_significant_and_missing_ones_stay_put():
    values = np.where(np.arange(60) < 20, 3.0, np.nan)
    assert (p_values(scale_free(60, directed=True), values[None], 30) == 1).all()


def test_an_edge_of_weight_zero_is_not_tested_and_progress_runs_to_its_end():
    edges = scale_free(30, directed=False)
    weight = np.arange(len(edges.source), dtype=float)
    edges = Edges(30, edges.source, edges.target, edges.directed, weight)
    done = []
    p = p_values(edges, heavy_tailed(30, 2), 300, progress=lambda _, share: done.append(share))
    assert np.isnan(p[:, 0]).all()
    assert ((p[:, 1:] > 0) & (p[:, 1:] <= 1)).all()
    assert done == sorted(done)
    assert (done[0], done[-1], len(done) > 3) == (0, 1, True)
