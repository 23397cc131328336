"""Correlation along edges in a cohort, and tests of whether some edges have more than others.

Reference: Arodz, LNCS 12139, 2020, doi:10.1007/978-3-030-50420-5_40, Table 1.
"""

from collections.abc import Sequence

import numpy as np
import scipy  # which loads `special` only once that is used
from scipy import sparse

from engine.base import Bools, Floats, Ints, Matrix, Progress, in_blocks, silent

MIN_SAMPLES = 10

SMALLEST_P = 1e-100
"""Smaller p-values count as this, so that a nearly perfect correlation cannot swamp a mean."""

_BLOCK_CELLS = 200_000
_TIE = 1e-9


def correlations(samples: Floats, first: Ints, second: Ints) -> Floats:
    """Return Pearson's r between columns `first[k]` and `second[k]` of `samples`, for each k.

    Only the rows in which both are finite count. A pair with fewer than `MIN_SAMPLES` of those, or
    in which one column is constant, gets NaN.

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


def correlation_evidence(samples: Floats, node_rows: Matrix) -> tuple[Floats, Floats]:
    """Return Pearson's r between every two nodes, and -log10 of its two-sided p-value.

    Parameters
    ----------
    samples
        Samples by nodes.
    node_rows
        Nodes by rows of the user's table. Two nodes that share a row get NaN.
    """
    count = samples.shape[1]
    first, second = np.triu_indices(count, 1)
    upper = correlations(samples, first, second)
    present = np.isfinite(samples).astype(float)
    freedom = np.maximum((present.T @ present)[first, second] - 2, 1)
    p = scipy.special.betainc(freedom / 2, 0.5, 1 - upper * upper)
    both = np.full((2, count, count), np.nan)
    both[:, first, second] = both[:, second, first] = upper, -np.log10(np.maximum(p, SMALLEST_P))
    both[:, *(node_rows @ node_rows.T).nonzero()] = np.nan
    return both[0], both[1]


def shuffled_p(
    evidence: Floats,
    ends: Ints,
    splits: Sequence[tuple[Bools, Bools]],
    donors: Ints,
    progress: Progress = silent,
) -> Floats:
    """Test whether one part of some node pairs has higher mean evidence than another.

    Parameters
    ----------
    evidence
        Nodes by nodes. Pairs with NaN are passed over.
    ends
        The two nodes of each pair.
    splits
        For each test, masks of the pairs in its first and in its second part.
    donors
        A row for each shuffle, with the node whose place each node takes.

    Returns
    -------
    For each split, the share of shuffles, the real labels counting as one, in which the first part
    leads by as much. An empty part gives NaN.

    Examples
    --------
    >>> evidence = np.array([[0.0, 9, 1], [9, 0, 2], [1, 2, 0]])
    >>> split = np.array([True, False]), np.array([False, True])
    >>> shuffled_p(evidence, np.array([[0, 1], [1, 2]]), [split], np.array([[2, 1, 0], [1, 0, 2]]))
    array([0.66666667])
    """
    parts = sparse.csr_array(np.concatenate(splits), dtype=float)
    first, second = np.ascontiguousarray(ends.T)
    placings = np.vstack([np.arange(len(evidence)), donors])
    lead = np.empty((len(splits), len(placings)))

    def compare(block: slice) -> None:
        node = np.ascontiguousarray(placings[block].T)
        cells = evidence.take((node * len(evidence)).take(first, 0) + node.take(second, 0))
        missing = np.isnan(cells)
        cells[missing] = 0.0
        with np.errstate(invalid="ignore"):
            means = (parts @ cells) / (parts @ ~missing)
        lead[:, block] = means[0::2] - means[1::2]

    for done in in_blocks(compare, len(placings), max(1, _BLOCK_CELLS // len(ends))):
        progress("Shuffling gene labels", done)
    smaller = lead < lead[:, :1] - _TIE  # a shuffle that empties a part counts against the finding
    return np.where(np.isnan(lead[:, 0]), np.nan, (~smaller).mean(axis=1))


def welch_p(higher: Floats, lower: Floats) -> float:
    """Test whether the mean of `higher` is above that of `lower`, as the paper does.

    The test takes its values to be independent, and those of edges that share nodes are not.
    The answer is NaN if a group has fewer than two values, or if neither varies.

    >>> round(welch_p(np.array([4.0, 5, 6]), np.array([1.0, 2, 3])), 4)
    0.0107
    """
    sizes = np.array([len(higher), len(lower)])
    if sizes.min() < 2 or not (np.ptp(higher) or np.ptp(lower)):
        return np.nan
    errors = np.array([higher.var(ddof=1), lower.var(ddof=1)]) / sizes
    freedom = errors.sum() ** 2 / (errors**2 / (sizes - 1)).sum()
    return float(
        scipy.special.stdtr(freedom, (lower.mean() - higher.mean()) / np.sqrt(errors.sum()))
    )
