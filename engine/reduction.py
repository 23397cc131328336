"""Reduce a network to its measured nodes.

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
from engine.edge_ranking import (
    TIE,
    rank_edges,
)
from engine.passage_times import passage_times
from engine.routes import Routes, most_probable_routes, on_shortest_paths
from engine.walk import Walk

Method = Literal["passage", "shortest-path", "connectivity", "direct"]

DENSE = 0.2
"""The share of linked pairs from which arithmetic on whole rows beats a search."""

_STAGE = "Choosing edges"
_SOURCES = 128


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
