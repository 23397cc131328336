"""Pearson's correlation along edges, across the samples of a cohort."""

import numpy as np

from engine.base import Floats, Ints

MIN_SAMPLES = 10


def correlations(samples: Floats, first: Ints, second: Ints) -> Floats:
    """Correlate pairs of columns, over the rows in which both are finite.

    A pair with too few such rows, or in which one column is constant, gets NaN.

    >>> ramp = np.arange(12.0)
    >>> correlations(np.column_stack([ramp, 5 - 2 * ramp]), np.array([0]), np.array([1])).round(9)
    array([-1.])
    """
    columns, where = np.unique(np.concatenate([first, second]), return_inverse=True)
    a, b = where[: len(first)], where[len(first) :]
    finite = np.isfinite(samples[:, columns])
    x, present = np.where(finite, samples[:, columns], 0.0), finite.astype(float)
    with np.errstate(invalid="ignore", divide="ignore"):
        x = np.where(finite, x - x.sum(axis=0) / present.sum(axis=0), 0.0)  # or the sums cancel
        count, sums, squares = (left.T @ present for left in (present, x, x * x))
        count = count[a, b]
        spread_a = squares[a, b] - sums[a, b] ** 2 / count
        spread_b = squares[b, a] - sums[b, a] ** 2 / count
        r = ((x.T @ x)[a, b] - sums[a, b] * sums[b, a] / count) / np.sqrt(spread_a * spread_b)
    varies = (spread_a > 1e-10 * squares[a, b]) & (spread_b > 1e-10 * squares[b, a])
    return np.where((count >= MIN_SAMPLES) & varies, np.clip(r, -1, 1), np.nan)
