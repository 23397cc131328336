"""The tests of pathways and of gene sets, against literal references and on noise."""

import numpy as np
import pytest
from scipy import sparse, stats

from engine.base import Matrix
from engine.statistics.gene_sets import over_representation, rank_pathways, unadjusted


def sets(rng, count, genes, size):
    return sparse.csr_array(np.array([rng.permutation(genes) < size for _ in range(count)], float))


def each_its_own(genes):
    return sparse.csr_array(sparse.identity(genes))


def test_it_is_the_larger_of_a_normal_scores_test_and_simes():
    rng = np.random.default_rng(0)
    members, size = sets(rng, 30, 200, 12), rng.exponential(size=200)
    # Evenly spaced ranks keep their order under the adjustment, which can then be undone exactly.
    p = rng.permutation((np.arange(1, 201) / 200) ** 3)
    fdr = stats.false_discovery_control(p)
    found = rank_pathways(members, each_its_own(200), size[None], unadjusted(fdr)[None])

    scores = stats.norm.ppf((stats.rankdata(size) - 0.5) / 200)
    expected = []
    for own in members.toarray() > 0:
        z = scores[own].sum() / np.sqrt(12 * 188 / 199 * (1 + 11 * 0.01))
        expected.append(max(stats.norm.sf(z), (np.sort(p[own]) * 12 / np.arange(1, 13)).min()))
    assert found.p[0] == pytest.approx(expected)
    assert found.fdr[0] == pytest.approx(stats.false_discovery_control(expected))


def test_too_few_genes_or_no_others_leave_a_pathway_untested():
    members = sparse.csr_array([[1.0, 1, 1, 1, 0, 0, 1], [1, 1, 1, 1, 1, 0, 0], [1] * 7])
    size = np.array([[1, 2, 3, 4, 5, 6, np.nan]])
    found = rank_pathways(members, each_its_own(7), size, size * np.nan)
    assert np.isnan(found.score[0]).tolist() == [True, False, True]
    assert np.isnan(found.fdr).all()  # since no row has a p-value


def test_genes_with_many_sites_do_not_make_their_pathway_stand_out():
    rng = np.random.default_rng(1)
    gene = np.repeat(np.arange(500), np.where(np.arange(500) < 40, 20, 1))
    rows_of = sparse.csr_array((np.ones(len(gene)), (gene, np.arange(len(gene)))))
    members = sparse.csr_array((np.arange(500) < 40)[None].astype(float))
    size = rng.exponential(size=(200, len(gene)))
    score = rank_pathways(members, rows_of, size, size * np.nan).score
    assert abs(score.mean()) < 0.2
    assert score.std() < 1.05


def test_co_expression_alone_finds_nothing_though_it_fools_the_comparison_with_other_genes():
    rng = np.random.default_rng(2)
    members = sparse.csr_array(np.repeat(np.eye(50), 40, axis=1))
    z = np.sqrt(0.3) * rng.normal(size=(100, 50)) @ members + np.sqrt(0.7) * rng.normal(
        size=(100, 2000)
    )
    p = 2 * stats.norm.sf(abs(z))

    def runs_with_a_finding(row_p):
        found = rank_pathways(members, each_its_own(2000), abs(z), row_p)
        return (found.fdr <= 0.05).any(axis=1).sum()

    assert runs_with_a_finding(p * 0) > 50
    assert runs_with_a_finding(p) <= 8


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
