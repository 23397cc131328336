"""Rank the edges of a reduced network, and choose those to draw first."""

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from engine.base import (
    Bools,
    Floats,
    Ints,
    Matrix,
)
from engine.graph import square

TIE = 1e-9
"""Shares this close, relatively, differ only by rounding."""
_BACKBONE, _ALL, _MOST = 1.25, 1.5, 1.85
"""Edges for each node: in a picture's backbone, in a network that is drawn whole, and at most."""
_SMALL_NETWORK = 60
"""Up to so many edges, a network is drawn whole with twice as many for each node."""
_ROUNDS = 16


def rank_edges(size: int, source: Ints, target: Ints, share: Floats) -> Ints:
    """Rank each edge by the better of its places among its source's and its target's edges.

    The edges of a maximum-share spanning forest also get 1, so that thinning by rank never splits
    the network.

    Parameters
    ----------
    size
        The number of nodes.
    source, target
        The ends of each edge.
    share
        Each edge's strength. The strongest takes place 1.

    Examples
    --------
    >>> rank_edges(3, np.array([0, 0, 1]), np.array([1, 2, 2]), np.array([0.8, 0.2, 1.0]))
    array([1, 2, 1])
    """
    if len(share) == 0:
        return np.zeros(0, dtype=np.intp)
    by_share, narrow = np.argsort(-share), np.min_scalar_type(size)  # short numbers sort faster
    rank = np.minimum(
        *(_rank_within_groups(end.astype(narrow), share, by_share) for end in (source, target))
    )
    rank[_spanning_forest(size, source, target, share)] = 1
    return rank


def opening_edges(
    size: int, source: Ints, target: Ints, share: Floats, direct: Bools, references: Ints
) -> Bools:
    """Mark the edges to draw first: as many as stay readable, without splitting a component.

    The backbone is a spanning forest and each node's next best edges. Then come direct edges
    between nodes that are near each other anyway, and so cross few others.

    Parameters
    ----------
    size, source, target, share
        As for `rank_edges`.
    direct
        Which edges the network has itself. They go before any other.
    references
        The number of papers behind each edge. A direct edge counts more for them.
    """
    joined, rows = len(np.union1d(source, target)), np.arange(len(share))
    if len(share) <= max(_ALL * joined, min(2 * _ALL * joined, _SMALL_NETWORK)):
        return np.ones(len(share), dtype=bool)
    weight = (1 + references) * np.sqrt(share)
    worth = np.where(direct, 1 + weight, share)
    in_forest = np.isin(rows, _spanning_forest(size, source, target, worth))
    rank = rank_edges(size, source, target, worth)
    order = np.lexsort((-np.log(worth).round(9), rank, ~direct, ~in_forest))
    chosen = np.isin(rows, order[: int(_BACKBONE * joined)])
    for count in np.linspace(chosen.sum(), _MOST * joined, _ROUNDS + 1).astype(int)[1:]:
        waiting = np.flatnonzero(direct & ~chosen)
        lines = square(size, source[chosen], target[chosen], np.ones(chosen.sum()))
        gain = weight[waiting] * _resource_allocation(
            (lines + lines.T).sign(), source[waiting], target[waiting]
        )
        order = np.lexsort((-weight[waiting].round(9), -gain.round(9)))
        chosen[waiting[order[: count - chosen.sum()]]] = True
    return chosen


def _resource_allocation(lines: Matrix, first: Ints, second: Ints) -> Floats:
    """Return the resource allocation index of each pair: common neighbours, by 1 / degree.

    A node counts as its own neighbour. Reference: Zhou, Lü and Zhang, Predicting missing links via
    local information, 2009.
    """
    shares = 1 / np.maximum(lines.sum(axis=1), 1)
    closed = lines + sparse.eye_array(lines.shape[0], format="csr")
    return np.asarray(closed[first].multiply(closed[second]) @ shares)


def _spanning_forest(size: int, source: Ints, target: Ints, share: Floats) -> Ints:
    """List the edges of a maximum-share spanning forest. The arguments are `rank_edges`'s."""
    # Weighing each edge by its position lets the forest name its edges, and settles ties.
    strongest_first = np.argsort(-np.log(share).round(9), kind="stable")
    position = np.arange(1.0, len(share) + 1)
    weights = square(size, source[strongest_first], target[strongest_first], position)
    forest: Ints = csgraph.minimum_spanning_tree(weights).data.astype(np.intp)
    return strongest_first[forest - 1]


def _rank_within_groups(group: Ints, share: Floats, by_share: Ints) -> Ints:
    """Rank edges by falling `share` within each `group`. Ties take the better place.

    `by_share` is the order of all edges by falling share.
    """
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
