"""The linear model against dense least squares, and the moderated tests against limma."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from engine.statistics import false_discovery_rates, linear_model
from engine.statistics.design import Design
from engine.statistics.linear_model import compare_groups, fit_groups
from tests.engine.statistics import studies

TWO_BY_TWO = Design(np.array([0, 0, 1, 1]))
LIMMA = """
design <- if (any(block > 0)) model.matrix(~ factor(group) + factor(block)) else
    model.matrix(~ factor(group))
fit <- lmFit(values, design)[, 1 + seq_len(max(group))]
fit$coefficients[is.na(fit$coefficients)] <- 0  # or treat fails
tests <- list(eBayes(fit), eBayes(fit, trend = TRUE), treat(fit, lfc = 0.25))
give(change = fit$coefficients, p = sapply(tests, function(x) x$p.value),
     error = sapply(tests, function(x) x$stdev.unscaled * sqrt(x$s2.post)))
"""
OPTIONS = [{}, {"trend": True}, {"least_change": 0.25}]


def invented(design, genes, *, missing=0.0, prior_freedom=5, seed=0):
    """Log2 values with no changes, which are noisier where they are low."""
    rng = np.random.default_rng(seed)
    level = rng.uniform(2, 12, genes)
    spread = np.sqrt(prior_freedom / rng.chisquare(prior_freedom, genes)) / np.sqrt(level)
    values = level + spread * rng.normal(size=(len(design.group), genes))
    if design.block is not None:
        values += rng.normal(size=(design.block.max() + 1, genes))[design.block]
    return np.where(rng.random(values.shape) < missing, np.nan, values)


def assert_as_limma(in_r, values, design):
    block = 0 if design.block is None else design.block
    expected = in_r("limma", LIMMA, values=values, group=design.group, block=block)
    errors, ps = (expected[name].reshape(3, -1) for name in ("error", "p"))
    for options, error, p in zip(OPTIONS, errors, ps, strict=True):
        found = compare_groups(values, design, **options)
        # Where there is no answer, limma drops a column and so compares with some other group.
        known = ~np.isnan(found.change.ravel())
        assert known.mean() > 0.7
        assert_allclose(found.change.ravel()[known], expected["change"][known], atol=1e-10)
        assert_allclose(found.error.ravel()[known], error[known], rtol=1e-7)
        assert_allclose(found.p.ravel()[known], p[known], rtol=1e-6)


@pytest.mark.parametrize("seed", range(12))
def test_the_fit_is_that_of_dense_least_squares(seed, monkeypatch):
    monkeypatch.setattr(linear_model, "_BLOCK_CELLS", 500)
    rng = np.random.default_rng(seed)
    group = np.append(np.arange(4), rng.integers(4, size=seed))
    block = 3 * rng.integers(1 + seed % 4, size=len(group))
    design = Design(group, block if block.any() else None)
    values = invented(design, 40, missing=0.1 * (seed % 5), seed=seed)
    fit = fit_groups(values, design)
    full = np.hstack([np.eye(4)[group], np.eye(10)[block]])
    contrasts = (np.eye(14)[1:] - np.eye(14)[0])[:3]
    for gene, column in enumerate(values.T):
        x, y = full[~np.isnan(column)], column[~np.isnan(column)]
        solver = np.linalg.pinv(x, rtol=1e-10)
        freedom = len(y) - round(np.trace(solver @ x))
        known = np.where(np.isclose(contrasts @ solver @ x, contrasts).all(axis=1), 1, np.nan)
        assert fit.freedom[gene] == freedom
        assert_allclose(fit.change[:, gene], contrasts @ solver @ y * known, atol=1e-10)
        assert_allclose(fit.unscaled[:, gene], ((contrasts @ solver) ** 2).sum(axis=1) * known)
        squares = np.sum((y - x @ solver @ y) ** 2)
        assert fit.variance[gene] * freedom == pytest.approx(squares, abs=1e-10)


@pytest.mark.parametrize(
    ("group", "block", "genes", "options"),
    [
        ([0, 0, 0, 1, 1, 2], None, 600, {"missing": 0.15}),
        ([0, 1, 2] * 4, np.repeat(range(4), 3), 600, {"missing": 0.25}),
        ([0, 0, 1, 1], None, 20, {"prior_freedom": 1000, "seed": 1}),
        ([0, 0, 1, 1], None, 4, {}),
    ],
    ids=["a group of one", "blocks", "like variances", "four genes"],
)
def test_invented_values_are_tested_as_by_limma(in_r, group, block, genes, options):
    design = Design(np.array(group), block)
    assert_as_limma(in_r, invented(design, genes, **options), design)


def test_real_counts_are_tested_as_by_limma(in_r, mouse):
    design = mouse.design("time", "sex")
    assert_as_limma(in_r, mouse.log2(design).to_numpy(), design)


def test_like_mice_differ_in_as_many_splits_as_by_limma(in_r, mouse):
    """Among these twelve splits is one that parts the sexes, and one that differs in myelin."""
    like, design = mouse.where("time == 'Day0'"), Design(np.repeat([0, 1], 3))
    tests = []
    for six in studies.random_splits(like, 12):
        values = studies.Study(like.counts.iloc[six], like.samples.iloc[six]).log2(design)
        tests.append(compare_groups(values.to_numpy(), design, trend=True))
    share, splits = studies.limma_on_random_splits(in_r, like, 12)
    assert np.mean([np.mean(test.p < 0.05) for test in tests]) == pytest.approx(share, abs=1e-3)
    assert sum((test.fdr <= 0.05).any() for test in tests) == splits > 0


def test_a_small_table_gives_what_limma_printed():
    """The values are invented. The p-values are those of limma 3.54.1."""
    values = np.array(
        [
            [1.0, 2.0, 3.5, 5.0, 6.0, 8.0, 9.0],
            [1.9, 2.1, 3.0, 5.02, 7.5, 8.1, np.nan],
            [3.1, 2.4, 3.3, 6.0, 4.0, 8.3, 9.9],
            [4.8, 2.2, 3.2, 6.05, 2.0, 8.2, 9.7],
        ]
    )
    printed = [
        [0.05298, 0.1304, 1, 0.001161, 0.03709, 0.1317, 0.0446],
        [0.06276, 0.1814, 1, 0.0004944, 0.04465, 0.07298, 0.03975],
        [0.05493, 0.5131, 1, 0.00162, 0.03776, 0.6892, 0.05686],
    ]
    for options, p in zip(OPTIONS, printed, strict=True):
        assert compare_groups(values, TWO_BY_TWO, **options).p[0] == pytest.approx(p, rel=1e-3)


def test_one_gene_gets_the_paired_t_test():
    before, after = np.array([1.0, 4, 2, 8]), np.array([2.0, 4.5, 3.5, 8.2])
    pairs = Design(np.repeat([0, 1], 4), np.tile(range(4), 2))
    found = compare_groups(np.append(before, after)[:, None], pairs, trend=True)
    assert found.p.item() == pytest.approx(stats.ttest_rel(after, before).pvalue)


def test_noise_is_calibrated_and_planted_changes_are_found():
    design = Design(np.tile([0, 1], 4), np.repeat(range(4), 2))
    values = invented(design, 20_000, missing=0.1)
    values[1::2, :500] += 4
    found = compare_groups(values, design, trend=True)
    assert np.mean(found.p[0, 500:] < 0.05) == pytest.approx(0.05, abs=0.005)
    discoveries = np.flatnonzero(found.fdr <= 0.05)
    assert np.sum(discoveries < 500) > 450
    assert np.mean(discoveries >= 500) < 0.08


def test_genes_of_equal_values_do_not_change_the_prior():
    values = invented(TWO_BY_TWO, 300)
    padded = compare_groups(np.hstack([values, np.full((4, 400), 0.1)]), TWO_BY_TWO)
    assert_allclose(padded.p[:, :300], compare_groups(values, TWO_BY_TWO).p)
    assert_allclose(padded.p[:, 300:], 1)


@pytest.mark.parametrize("group", [[0, 1], [0, 0, 1, 1]], ids=["single samples", "copies"])
def test_without_true_replicates_there_is_a_change_and_no_test(group):
    values = np.array([[1.0, 2, 3], [2, 2, 1]])[group]
    found = compare_groups(values, Design(np.array(group)), trend=True)
    assert_allclose(found.change, [[1, 0, -2]], atol=1e-12)
    assert np.isnan([found.error, found.p, found.fdr]).all()


def test_no_genes_or_no_other_group_give_empty_results():
    assert compare_groups(np.zeros((4, 0)), TWO_BY_TWO, trend=True).p.shape == (1, 0)
    assert compare_groups(np.eye(3), Design(np.zeros(3, dtype=int))).p.shape == (0, 3)


def test_false_discovery_rates_pass_over_missing_values():
    p = np.random.default_rng(0).random((3, 200)).round(2) ** 3
    p[1, ::3], p[2] = np.nan, np.nan
    for row, rates in zip(p, false_discovery_rates(p), strict=True):
        tested = ~np.isnan(row)
        assert_allclose(rates[tested], stats.false_discovery_control(row[tested]))
        assert np.isnan(rates[~tested]).all()
