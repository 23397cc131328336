"""The order in which the edges of a reduced network are shown."""

import numpy as np
from scipy.sparse import csgraph

from engine.base import Floats, Ints
from engine.graph import square

TIE = 1e-9
"""Shares this close, relatively, differ only by rounding."""


def rank_edges(size: int, source: Ints, target: Ints, share: Floats) -> Ints:
    """Rank each edge by its better place among its source's and its target's edges.

    The edges of a maximum-share spanning forest also get 1, so that thinning by rank never
    splits the network.

    >>> rank_edges(3, np.array([0, 0, 1]), np.array([1, 2, 2]), np.array([0.8, 0.2, 1.0]))
    array([1, 2, 1])
    """
    if len(share) == 0:
        return np.zeros(0, dtype=np.intp)
    by_share, narrow = np.argsort(-share), np.min_scalar_type(size)  # short numbers sort faster
    rank = np.minimum(*(_places(end.astype(narrow), share, by_share) for end in (source, target)))
    # Weighing each edge by its position lets the forest name its edges, and settles ties.
    strongest_first = np.argsort(-np.log(share).round(9), kind="stable")
    position = np.arange(1.0, len(share) + 1)
    weights = square(size, source[strongest_first], target[strongest_first], position)
    forest = csgraph.minimum_spanning_tree(weights)
    rank[strongest_first[forest.data.astype(np.intp) - 1]] = 1
    return rank


def _places(group: Ints, share: Floats, by_share: Ints) -> Ints:
    """Return each edge's place within its group, where ties take the better place."""
    order = by_share[np.argsort(group[by_share], kind="stable")]
    group, share = group[order], share[order]
    new_group = np.append(True, group[1:] != group[:-1])
    new_value = new_group | np.append(True, share[1:] < share[:-1] * (1 - TIE))
    index = np.arange(len(order))
    places = np.empty_like(index)
    places[order] = (
        1 + np.maximum.accumulate(index * new_value) - np.maximum.accumulate(index * new_group)
    )
    return places
