"""Reduce a network to its measured nodes, and rank the edges of the result.

Two measured nodes are *linked* if a path with no other measured node on it joins them. The
reduction keeps a linked pair unless a chain of such pairs has a smaller sum of mean first-passage
times. The steps are `Walk.between`, `Links.of` and `reduce_links`.

Reference: Arodz, LNCS 12139, 2020, doi:10.1007/978-3-030-50420-5_40.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from engine.base import (
    Bools,
    ConvergenceError,
    Floats,
    Ints,
    Matrix,
    Progress,
    TooManyPairsError,
    silent,
)
from engine.censored_chain import Landings, next_landings
from engine.graph import square
from engine.passage_times import passage_times
from engine.routes import Routes, most_probable_routes, on_shortest_paths
from engine.walk import Walk

Method = Literal["passage", "shortest-path", "connectivity", "direct"]

DENSE = 0.2
"""The share of linked pairs from which arithmetic on whole rows beats a search."""

_STAGE = "Choosing edges"
_SOURCES = 128

TIE = 1e-9
"""Shares this close, relatively, differ only by rounding."""

_BACKBONE, _ALL, _MOST = 1.25, 1.5, 1.85
"""Edges for each node: in a picture's backbone, in a network that is drawn whole, and at most."""
_SMALL_NETWORK = 60
"""Up to so many edges, a network is drawn whole with twice as many for each node."""
_ROUNDS = 16


@dataclass(frozen=True)
class Links:
    """The linked pairs of a walk. Its arrays have a row and a column for each measured node."""

    walk: Walk
    linked: Bools
    landings: Landings

    @classmethod
    def of(cls, walk: Walk, max_pairs: float = np.inf, progress: Progress = silent) -> "Links":
        """Solve a walk. This is most of the work, and is the same for every method and gamma.

        Raises `TooManyPairsError`, before that work, if more than `max_pairs` pairs are linked.
        """
        linked = walk.linked()
        if linked.sum() > max_pairs:
            raise TooManyPairsError(int(linked.sum()))
        with np.errstate(all="ignore"):  # `times` refuses what underflows
            return cls(walk, linked, next_landings(walk, linked, progress))

    @cached_property
    def direct(self) -> Bools:
        """The pairs that an arc joins."""
        hidden = self.walk.hidden
        return np.asarray(self.linked & (self.walk.arcs[hidden:, hidden:] > 0).toarray())

    @cached_property
    def shortest_path(self) -> Bools:
        """The pairs with a shortest path that avoids other measured nodes."""
        return self.linked & on_shortest_paths(self.walk)

    def times(self, gamma: float, progress: Progress = silent) -> Floats:
        """Return the mean first-passage times of the linked pairs, and infinity for the others.

        `gamma` is the chance that a measured node holds the walker for another step.
        """
        chance, steps = self.landings.probability, self.landings.steps
        arc_counts = np.diff(self.walk.arcs.indptr)[self.walk.hidden :].astype(np.intp)
        with np.errstate(all="ignore"):
            times = passage_times(chance, steps, self.linked, arc_counts, gamma, progress)
        if not np.all((chance > 0) & (times > 0) & np.isfinite(times), where=self.linked):
            raise ConvergenceError(
                "some measured nodes are joined only by routes too improbable to compute with "
                "(below about 1e-300)"
            )
        return times


@dataclass(frozen=True)
class Reduction:
    """The edges of a reduced network, as parallel arrays. Dropped direct edges are included.

    Attributes
    ----------
    source, target
        Positions in the list of measured nodes.
    kept
        False for a direct edge that the method dropped.
    passage_time
        The mean first-passage time from source to target.
    share
        Of the walks from the source to another measured node, the fraction that first meet the
        target.
    rank
        As `rank_edges` gives it, or 0 for a dropped edge.
    direct
        Whether the network has this arc itself.
    sign
        The curated sign of a direct edge, or else the mean sign of its routes, from -1 to 1.
    route
        The likeliest route, in nodes of the whole network, ends included.
    """

    source: Ints
    target: Ints
    kept: Bools
    passage_time: Floats
    share: Floats
    rank: Ints
    direct: Bools
    sign: Floats
    route: Routes


def reduce_links(
    links: Links, method: Method = "passage", gamma: float = 0.99, progress: Progress = silent
) -> Reduction:
    """Choose the edges of the reduced network among the linked pairs, and describe each.

    Parameters
    ----------
    links
        The solved walk.
    method
        "passage" is the paper's rule. The others are its comparison methods: the pairs on a
        shortest path, all linked pairs, and the induced subgraph.
    gamma
        The chance, in [0, 1), that a measured node holds the walker for another step.

    Examples
    --------
    On the path 0 -> 1 -> 2 -> 3, the unmeasured node 1 becomes part of a route:

    >>> from engine.graph import Edges
    >>> from engine.walk import Walk
    >>> path = Edges(4, np.arange(3), np.arange(1, 4), np.ones(3, dtype=bool))
    >>> reduced = reduce_links(Links.of(Walk.between(path, np.array([0, 2, 3]))))
    >>> list(reduced.route), reduced.passage_time
    ([array([0, 1, 2]), array([2, 3])], array([2., 1.]))
    """
    walk, landings, times = links.walk, links.landings, links.times(gamma, progress)
    if method == "passage":
        chosen = without_shortcuts(times, progress)
    elif method == "shortest-path":
        chosen = links.shortest_path
    else:
        chosen = links.direct if method == "direct" else links.linked

    source, target = np.nonzero(chosen | links.direct)
    kept, onward = chosen[source, target], landings.probability.sum(axis=1, where=links.linked)
    share = landings.probability[source, target] / onward[source]
    rank = np.zeros(len(source), dtype=np.intp)
    rank[kept] = rank_edges(walk.measured, source[kept], target[kept], share[kept])
    curated = walk.signs(walk.hidden + source, walk.hidden + target)
    return Reduction(
        source=source,
        target=target,
        kept=kept,
        passage_time=times[source, target],
        share=share,
        rank=rank,
        direct=links.direct[source, target],
        sign=np.where(curated != 0, curated, landings.sign[source, target]),
        route=most_probable_routes(walk, source, target, progress),
    )


def without_shortcuts(times: Floats, progress: Progress = silent) -> Bools:
    """Mark the pairs of finite `times` for which no chain of such pairs has a smaller sum.

    >>> without_shortcuts(np.array([[np.inf, 1, 3], [np.inf, np.inf, 1], [np.inf] * 3]))[0]
    array([False,  True, False])
    """
    linked = np.isfinite(times)
    progress(_STAGE, 0.0)
    arcs = sparse.csr_array(np.where(linked, times, 0.0))
    shortest = csgraph.floyd_warshall(arcs) if linked.mean() >= DENSE else _dijkstra(arcs, progress)
    return np.asarray(linked & (times <= shortest * (1 + TIE)))


def _dijkstra(arcs: Matrix, progress: Progress) -> Floats:
    size, rows = arcs.shape[0], []
    for start in range(0, size, _SOURCES):
        progress(_STAGE, start / size)
        sources = np.arange(start, min(start + _SOURCES, size))
        rows.append(csgraph.dijkstra(arcs, indices=sources))
    return np.concatenate(rows)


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
    """List the edges of a maximum-share spanning forest."""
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
