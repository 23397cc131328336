"""Whether the ends of some edges correlate better than those of others.

Reference: Arodz, LNCS 12139, 2020, doi:10.1007/978-3-030-50420-5_40, Table 1.
"""

import numpy as np
from scipy import special

from engine.base import Floats, Ints
from engine.correlation import correlations

SMALLEST_P = 1e-100
"""Smaller p-values count as this, so that a nearly perfect correlation cannot swamp a mean."""


def correlation_evidence(samples: Floats, first: Ints, second: Ints) -> tuple[Floats, Floats]:
    """Return Pearson's r between pairs of columns, and -log10 of its two-sided p-value."""
    r = correlations(samples, first, second)
    present = np.isfinite(samples).astype(float)
    freedom = np.maximum((present.T @ present)[first, second] - 2, 1)
    p = special.betainc(freedom / 2, 0.5, 1 - r * r)
    return r, -np.log10(np.maximum(p, SMALLEST_P))


def welch_p(higher: Floats, lower: Floats) -> float:
    """Test whether the mean of `higher` is above that of `lower`, without equal variances.

    The answer is NaN if a group has fewer than two values, or if neither varies.

    >>> round(welch_p(np.array([4.0, 5, 6]), np.array([1.0, 2, 3])), 4)
    0.0107
    """
    from scipy import stats  # slow to import

    if min(len(higher), len(lower)) < 2 or not (np.ptp(higher) or np.ptp(lower)):
        return np.nan
    moments = (
        x for group in (higher, lower) for x in (group.mean(), group.std(ddof=1), len(group))
    )
    return float(stats.ttest_ind_from_stats(*moments, equal_var=False, alternative="greater")[1])
