"""Activities against one regression at a time, and against the known answer in MCF7."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import sparse, stats

from engine.statistics.regulators import (
    activity,
    against_other_genes,
    compare_activity,
    group_echoes,
)
from tests.engine.statistics.studies import regulons


def test_activity_is_the_t_value_of_a_regression_on_the_measured_genes():
    rng = np.random.default_rng(0)
    signs = rng.choice([-1, 0, 0.5, 1], (12, 60), p=[0.04, 0.86, 0.02, 0.08])
    values = rng.normal(100, 1, (3, 60)) + signs[0]
    values[1, ::3], values[2, :20] = np.nan, -np.inf
    found = activity(sparse.csr_array(signs), values)
    assert 0.1 < np.isnan(found.t).mean() < 0.6
    for condition, regulator in np.ndindex(found.t.shape):
        measured = np.isfinite(values[condition])
        x, y = signs[regulator, measured], values[condition, measured]
        line, cell = stats.linregress(x, y), (condition, regulator)
        expected = line.slope / line.stderr if np.sum(x != 0) >= 5 else np.nan
        assert found.targets[cell] == np.count_nonzero(x)
        assert_allclose(found.t[cell], expected)


def test_what_does_not_vary_has_no_score_and_a_perfect_fit_a_finite_one():
    signs = sparse.csr_array(np.array([[1.0, 1, 1, 1, 1, 1], [1, 1, -1, 0, 0, 0]]))
    values = np.array([[2, 2, -2, 0, 0, 0], [0.1] * 6, [0] * 6, [np.nan] * 6])
    t = activity(signs, values, least_targets=3).t
    assert 1e6 < t[0, 1] < np.inf
    assert np.isnan(t).sum() == 7


def test_tp53_leads_and_e2f_is_last_unless_the_genes_are_shuffled(shared, collectri):
    course = shared / "data/expression/mcf7_p53_timecourse_log2fc.tsv.gz"
    change = pd.read_csv(course, sep="\t", index_col=0)["IR_nutlin_9h"]
    names, targets = regulons(collectri, change.index)
    ranked = pd.Series(activity(targets, change.to_numpy()[None]).t[0], names).dropna()
    assert ranked.idxmax() == "TP53"
    assert ranked.idxmin() in {"E2F1", "E2F4"}
    rng = np.random.default_rng(0)
    shuffled = np.array([rng.permutation(change) for _ in range(40)])
    p = against_other_genes(targets, shuffled, activity(targets, shuffled).t)
    assert np.mean(p[~np.isnan(p)] < 0.05) == pytest.approx(0.05, abs=0.01)


def test_the_test_against_other_genes_is_that_of_shuffled_labels_despite_outliers():
    rng = np.random.default_rng(0)
    weights, values = np.r_[rng.uniform(1, 3, 8), np.zeros(292)], rng.standard_cauchy(300)
    values[:8] += 2
    scores = stats.norm.ppf((stats.rankdata(values) - 0.5) / 300)
    null = rng.permuted(np.tile(scores, (20_000, 1)), axis=1) @ weights
    targets = sparse.csr_array(np.array([weights, weights]))
    p = against_other_genes(targets, values[None], np.array([[1.0, -1]]))[0]
    assert p[0] == pytest.approx(np.mean(abs(null) >= scores @ weights), rel=0.25)
    assert p[1] == 1


@pytest.mark.parametrize(
    ("tier", "family", "leaders"),
    [
        ([0, 0, 0, 0], [0, 1, 2, 3], [0, 0, 2, 3]),
        ([0, 0, 0, 0], [0, 1, 0, 0], [0, 0, 0, 3]),  # the last is a namesake with other targets
        ([0, 0, 0, np.inf], [0, 1, 2, 3], [0, 0, 2, -1]),
    ],
)
def test_echoes_and_relatives_follow_their_leader(tier, family, leaders):
    gene = np.arange(2_000)
    own = [gene < 60, (gene < 20) | (gene >= 1_980), (gene >= 50) & (gene < 90), gene // 30 == 5]
    values = np.random.default_rng(0).normal(size=2_000) + 3 * (own[0] | own[2] | own[3])
    targets = sparse.csr_array(np.array(own) * 1.0)
    t = activity(targets, values[None]).t[0]
    assert (t > 3).all()
    assert list(group_echoes(targets, values, t, np.array(tier), np.array(family))) == leaders


@pytest.mark.parametrize(
    ("arm", "hours", "active"), [("IR_nutlin", 9, True), ("p53sh_IR", 4, False)]
)
def test_replicates_find_tp53_unless_it_is_knocked_down(mcf7, collectri, arm, hours, active):
    study = mcf7.where(f"arm == '{arm}' and hours in (0, {hours})")
    design = study.design("hours")
    values = study.log2(design)
    names, targets = regulons(collectri, values.columns)
    found = compare_activity(targets, values.to_numpy(), design)
    risen = names[(found.fdr[0] <= 0.05) & (found.change[0] > 0)]
    assert ("TP53" in risen) if active else risen.empty
