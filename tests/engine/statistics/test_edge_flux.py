"""Tests of edges: by replicate against limma, and by permutation against enumeration."""

from dataclasses import replace
from itertools import permutations

import networkx as nx
import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.stats import false_discovery_control

from engine.graph import Edges
from engine.statistics import edge_flux
from engine.statistics.design import Design
from engine.statistics.edge_flux import compare_edges, p_values, sample_flux
from tests.engine import reference
from tests.engine.graphs import graph, well_mixed
from tests.engine.statistics import studies

DESIGN = Design(np.repeat([0, 1], 3))


def noise(nodes):
    rng = np.random.default_rng(0)
    return 8 + rng.normal(size=(6, nodes)) * rng.lognormal(-2, 0.4, nodes)


def test_the_result_is_that_of_dense_flux_and_limma(in_r):
    edges, values = well_mixed(60, 3, 0, directed_share=0.7), noise(60)
    values[3:, :6] += 1.5
    ratios = np.exp2(values - values[:3].mean(axis=0))
    flux = np.array([reference.flux(edges, row)[0] for row in ratios])
    flux -= np.median(flux, axis=1, keepdims=True)
    script = """
    fit <- treat(lmFit(flux, cbind(1, group)), lfc = 0.25)[, 2]
    give(change = fit$coefficients, fdr = p.adjust(fit$p.value, "BH"))
    """
    expected = in_r("limma", script, flux=flux, group=DESIGN.group)
    found = compare_edges(edges, values, DESIGN)
    assert_allclose(found.change[0], expected["change"], atol=1e-5)
    assert_allclose(found.fdr[0], expected["fdr"], rtol=1e-3)


def test_the_edges_of_a_changed_node_are_found_and_none_in_noise():
    edges, values = well_mixed(200, 3, 0), noise(200)
    assert not np.any(compare_edges(edges, values, DESIGN).fdr <= 0.05)
    values[3:, 0] += 2
    found = compare_edges(edges, values, DESIGN).fdr[0] <= 0.05
    assert found.tolist() == ((edges.source == 0) | (edges.target == 0)).tolist()


def test_edges_with_no_measured_end_or_no_weight_are_not_tested():
    edges, values = well_mixed(200, 3, 0, directed_share=1.0, weighted=True), noise(200)
    edges = replace(edges, weight=np.where(np.arange(600) % 9, edges.weight, 0))
    values[3:, :10] += 3
    values[:, 60:130], values[:3, 130:] = np.nan, np.nan  # unmeasured, and without controls
    found = compare_edges(edges, values, DESIGN)
    untested = (np.minimum(edges.source, edges.target) >= 60) | (edges.weight == 0)
    assert np.isnan(found.change[0]).tolist() == untested.tolist()
    assert np.isnan(found.fdr[0, untested]).all()
    assert np.any(found.fdr <= 0.05)


def test_edges_that_do_not_vary_are_no_findings_and_leave_the_prior_alone():
    def with_still_pairs(count):
        pairs = [(k, (k + 1) % 20) for k in range(20)]
        pairs += [(20 + 2 * k, 21 + 2 * k) for k in range(count)]
        values = np.hstack([noise(20), np.full((6, 2 * count), 5.0)])
        values[3:, [0, 20, 21]] += 2
        return compare_edges(graph(pairs, directed=False), values, DESIGN)

    few, many = with_still_pairs(40), with_still_pairs(400)
    assert many.change[0, 20] == pytest.approx(2, abs=1e-4)
    assert np.isnan(many.p[0, 20:]).all()
    assert np.flatnonzero(many.fdr <= 0.05).tolist() == [0, 19]
    assert_allclose(many.error[0, :20], few.error[0, :20], rtol=1e-3)


def test_a_sample_that_lacks_an_end_says_nothing_of_the_edge():
    values = noise(4) - 8
    values[4, 1] = np.nan
    flux = sample_flux(graph([(0, 1), (1, 2), (2, 3), (3, 0)]), values)
    assert np.argwhere(np.isnan(flux)).tolist() == [[4, 0], [4, 1]]


def test_missing_values_bring_no_false_findings():
    edges, values = well_mixed(1000, 3, 0, directed_share=1.0), 5 * noise(1000)
    values[np.random.default_rng(1).random(values.shape) < 0.3] = np.nan
    found = compare_edges(edges, values, DESIGN)
    assert np.mean(found.p[~np.isnan(found.p)] < 0.05) < 0.05
    assert not np.any(found.fdr <= 0.05)


def test_a_network_without_edges_gives_an_empty_result():
    none = np.zeros(0, dtype=int)
    assert compare_edges(Edges(3, none, none, none > 0), noise(3), DESIGN).p.shape == (1, 0)


def two_against_two(mcf7, omnipath, arm, hours):
    study = mcf7.where(f"arm == '{arm}' and hours in (0, {hours})")
    design = study.design("hours")
    found = compare_edges(*studies.on_network(omnipath, study.log2(design)), design)
    return omnipath.assign(change=found.change[0], fdr=found.fdr[0]).query("fdr <= 0.05")


def test_nutlin_raises_the_edge_from_tp53_to_cdkn1a(mcf7, omnipath):
    found = two_against_two(mcf7, omnipath, "IR_nutlin", 9)
    edge = found.query("source == 'TP53' and target == 'CDKN1A'").iloc[0]
    assert edge["change"] > 2
    assert edge["fdr"] < 0.02
    assert len(found) == pytest.approx(4200, rel=0.05)


def test_nothing_is_found_with_p53_knocked_down(mcf7, omnipath):
    assert two_against_two(mcf7, omnipath, "p53sh_IR", 4).empty


@pytest.mark.parametrize(
    ("name", "like"), [("mcf7", studies.LIKE_MCF7), ("mouse", studies.LIKE_MICE)]
)
def test_random_splits_of_like_samples_are_calibrated(request, omnipath, collectri, name, like):
    study = request.getfixturevalue(name).where(like)
    found = studies.on_random_splits(study, omnipath, collectri, 15)
    assert 0.02 < found["genes"][0] < 0.08
    for kind in ("edges", "regulators"):
        share, with_a_discovery = found[kind]
        assert share < 0.05
        assert with_a_discovery <= 2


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
