"""The test of gene sets, and the quick flux and clusters of its shuffled runs."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from engine.base import Matrix
from engine.clustering import both_ends, rough_ward, ward
from engine.flux import rough_flux, steady_flow
from engine.graph import Edges
from engine.statistics.gene_sets import over_representation


def test_tails_and_rates_are_those_of_the_definition():
    rng = np.random.default_rng(0)
    sets = rng.random((40, 5)) < 0.3
    sets[:, 0] = np.arange(40) < 10
    runs = rng.random((30, 3, 40)) < rng.uniform(0.1, 0.5, (30, 3, 1))
    runs[::6, 1, :10] = runs[0, 2, sets[:, 1]] = True  # a complex that comes whole, and a finding
    runs[4, 0] = False
    overlap, size = runs @ (sets * 1), runs.sum(axis=2)
    p, means = np.ones((2, *overlap.shape))
    for kind in ([0, 1], [2]):
        for k in range(5):
            own, genes = overlap[:, kind, k], size[:, kind]
            mean = means[:, kind, k] = genes * (own.sum() + 0.5) / genes.sum()
            ratio = np.mean((own - mean)[genes > 0] ** 2 / mean[genes > 0])
            null = stats.nbinom(mean / (ratio - 1), 1 / ratio) if ratio > 1 else stats.poisson(mean)
            p[:, kind, k] = np.where(own > 0, null.sf(own - 1), 1)
    real = p[0].ravel()
    rates = np.array([(p <= limit).sum() / 30 / (real <= limit).sum() for limit in real])
    fdr = [max(limit, rates[real >= limit].min()) for limit in real]

    found = over_representation(Matrix(sets * 1.0), [*map(Matrix, runs * 1.0)], np.array([0, 0, 1]))
    assert (found.overlap == overlap[0]).all()
    assert found.expected == pytest.approx(means[0])
    assert found.p == pytest.approx(p[0], rel=1e-4)
    assert found.fdr.ravel() == pytest.approx(fdr, rel=1e-4)


@given(st.lists(st.integers(0, 4), min_size=1, max_size=12), st.integers(0, 14), st.integers(0, 14))
def test_both_ends_are_those_of_a_whole_sort_whatever_the_rounding(numbers, high, low):
    order = sorted(range(len(numbers)), key=lambda place: -numbers[place])
    found = both_ends(numbers + 1e-12 * np.sin(np.arange(len(numbers))), high, low)
    assert [end.tolist() for end in found] == [order[:high], order[::-1][:low]]


def test_a_sample_gives_wards_clusters_where_they_are_plain():
    rng = np.random.default_rng(0)
    own = np.sort(rng.choice(4, 1500, p=[0.6, 0.3, 0.07, 0.03]))
    table = np.array([[0, 1, 2, 5], [0, 1, 0, 5]])[:, own] + rng.normal(0, 0.1, (2, 1500))
    found = rough_ward(table, 4)
    assert len(set(zip(found, own, strict=True))) == len(set(found)) == 4
    noise = rng.normal(size=(2, 500))
    assert (rough_ward(noise, 5) == ward(noise, 5).cluster).all()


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
