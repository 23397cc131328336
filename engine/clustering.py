"""Ward's clustering of the edges that stand out in some condition (Komurov et al. 2010, Fig. 4)."""

from dataclasses import dataclass

import numpy as np

from engine.base import Floats, Ints
from engine.graph import groups

_DECIMALS = 9
"""Beyond these, fluxes differ only by rounding, which must not decide a tie."""
_SAMPLE = 500


@dataclass(frozen=True)
class Tree:
    """A dendrogram, cut into clusters."""

    linkage: Floats
    """As `scipy.cluster.hierarchy.linkage` returns it."""
    order: Ints
    """The leaves from left to right."""
    cluster: Ints
    """Each leaf's cluster, numbered from 1 on the left."""


def both_ends(row: Floats, high: int, low: int) -> tuple[Ints, Ints]:
    """Return the positions of the `high` highest and the `low` lowest values, most extreme first.

    Ties go as in one stable sort from high to low, so the two ends overlap as little as they can.

    >>> both_ends(np.array([1.0, 5, 0, 5, 0]), 1, 3)
    (array([1]), array([4, 2, 0]))
    """
    return _highest(row, high), len(row) - 1 - _highest(-row[::-1], low)


def _highest(row: Floats, count: int) -> Ints:
    if len(row) == 0:
        return np.empty(0, dtype=np.intp)
    last = len(row) - np.clip(count, 1, len(row))
    near = np.flatnonzero(row >= np.partition(row, last)[last] - 10.0**-_DECIMALS)
    return near[np.argsort(-row[near].round(_DECIMALS), kind="stable")[:count]]


def extremes(table: Floats, count: int) -> Ints:
    """List the columns that are among the `count` highest or lowest of some row.

    >>> extremes(np.array([[5.0, 1, 0, -5], [0, 9, 1, 2]]), 1)
    array([0, 1, 3])
    """
    return np.unique(np.concatenate([np.append(*both_ends(-row, count, count)) for row in table]))


def ward(table: Floats, clusters: int) -> Tree:
    """Cluster two or more columns of `table` by Ward's method, into at most `clusters` clusters.

    The distance is Euclidean, and equal columns are never parted.

    >>> ward(np.array([[0.0, 9, 1, 7]]), 2).cluster
    array([1, 2, 1, 2])
    """
    from scipy.cluster import hierarchy  # slow to import

    linkage = hierarchy.ward(table.T.round(_DECIMALS))
    heights = np.append(linkage[::-1, 2], 0.0)
    found = hierarchy.fcluster(linkage, heights[min(clusters, len(heights)) - 1], "distance")
    order = hierarchy.leaves_list(linkage).astype(np.intp)
    cluster = np.empty_like(order)
    cluster[order] = np.cumsum(np.diff(found[order], prepend=0) != 0)
    return Tree(linkage, order, cluster)


def rough_ward(table: Floats, clusters: int) -> Ints:
    """Approximate each column's cluster under `ward`, in a hundredth of the time.

    Of many columns an even sample is clustered, and each then joins the nearest cluster's mean.
    """
    if table.shape[1] <= _SAMPLE:
        return ward(table, clusters).cluster
    sample = table[:, np.arange(_SAMPLE) * table.shape[1] // _SAMPLE]
    members = groups(ward(sample, clusters).cluster)[1:]
    means = np.array([sample[:, columns].mean(axis=1) for columns in members])
    return np.asarray(1 + ((means**2).sum(axis=1)[:, None] - 2 * means @ table).argmin(axis=0))
