"""Ward's clustering of the edges that stand out in some condition (Komurov et al. 2010, Fig. 4)."""

from dataclasses import dataclass

import numpy as np

from engine.base import Floats, Ints

_DECIMALS = 9
"""Beyond these, fluxes differ only by rounding, which must not decide a tie."""


@dataclass(frozen=True)
class Tree:
    """A dendrogram, cut into clusters."""

    linkage: Floats
    """As `scipy.cluster.hierarchy.linkage` returns it."""
    order: Ints
    """The leaves from left to right."""
    cluster: Ints
    """Each leaf's cluster, numbered from 1 on the left."""


def extremes(table: Floats, count: int) -> Ints:
    """List the columns that are among the `count` highest or lowest of some row.

    >>> extremes(np.array([[5.0, 1, 0, -5], [0, 9, 1, 2]]), 1)
    array([0, 1, 3])
    """
    orders = (np.argsort(row.round(_DECIMALS), kind="stable") for row in table)
    return np.unique(np.concatenate([np.append(o[:count], o[-count:]) for o in orders]))


def ward(table: Floats, clusters: int) -> Tree:
    """Cluster two or more columns by Euclidean distance. Equal columns are never parted.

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
