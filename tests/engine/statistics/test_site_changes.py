"""A site's change beyond its protein's, against simulated studies whose truth is known."""

import numpy as np
import scipy.stats

from engine.statistics.site_changes import beyond_protein, normal_errors


def compared(rng, shift, noise):
    """Test four samples against four, and return the changes, their errors and p-values."""
    control, treated = rng.normal(0, noise, (2, 4, 1, len(shift))) + [[[[0]]], [[[1]]]] * shift
    test, change = scipy.stats.ttest_ind(treated, control), (treated - control).mean(axis=0)
    return change, normal_errors(change, change / test.statistic, test.pvalue)


def test_sites_that_follow_their_protein_are_not_found_and_others_are():
    rng = np.random.default_rng(0)
    amount, extra = rng.normal(0, 1, 5000), np.repeat([0.0, 3.0], [4500, 500])
    found = beyond_protein(*compared(rng, amount + extra, 0.3), *compared(rng, amount, 0.3))
    assert (found.p[0, :4500] < 0.05).mean() < 0.05
    assert (found.p[0, 4500:] < 0.05).mean() > 0.95
    assert abs(found.change[0, 4500:].mean() - 3) < 0.05


def test_an_exact_protein_leaves_the_site_its_own_p_value():
    change, p, zero = np.array([[1.0, -2.0]]), np.array([[0.01, 1e-30]]), np.zeros((1, 2))
    found = beyond_protein(change, normal_errors(change, None, p), zero, zero)
    np.testing.assert_allclose(found.p, p)
