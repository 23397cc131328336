"""Reduce a network to its measured nodes, by mean first-passage time or a comparison method.

Reference: Arodz, LNCS 12139, 2020, doi:10.1007/978-3-030-50420-5_40.
"""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from engine.base import Bools, ConvergenceError, Floats, Ints, Progress, TooManyPairsError, silent
from engine.graph import Edges, entries
from engine.landing import next_landings
from engine.passage import passage_times
from engine.ranking import TIE, rank_edges
from engine.routes import most_probable_routes, on_shortest_paths
from engine.walk import Walk

Method = Literal["passage", "shortest-path", "connectivity", "direct"]


@dataclass(frozen=True)
class Reduction:
    """The kept pairs, and the direct ones that the method dropped, as parallel arrays."""

    source: Ints
    """Positions in the list of measured nodes, as is `target`."""
    target: Ints
    kept: Bools
    passage_time: Floats
    share: Floats
    rank: Ints
    """From 1, or 0 for a dropped pair."""
    direct: Bools
    sign: Floats
    route: list[Ints]
    """Nodes of the whole network, ends included."""
    linked_pairs: int


def reduce_network(
    edges: Edges,
    measured: Ints,
    *,
    sign: Floats | None = None,
    method: Method = "passage",
    gamma: float = 0.99,
    max_pairs: float = np.inf,
    progress: Progress = silent,
) -> Reduction:
    """Join the `measured` nodes. `sign` is +1, -1 or 0 for each edge, and `gamma` is in [0, 1).

    On the path 0 -> 1 -> 2 -> 3, the unmeasured node 1 becomes part of a route:

    >>> path = Edges(4, np.arange(3), np.arange(1, 4), np.ones(3, dtype=bool))
    >>> reduced = reduce_network(path, np.array([0, 2, 3]))
    >>> reduced.route, reduced.passage_time
    ([array([0, 1, 2]), array([2, 3])], array([2., 1.]))
    """
    arcs = edges.adjacency()
    signs = (
        sparse.csr_array(arcs.shape) if sign is None or not sign.any() else edges.arc_signs(sign)
    )
    walk = Walk.between(measured, arcs, signs)
    linked = walk.linked()
    if linked.sum() > max_pairs:
        raise TooManyPairsError(int(linked.sum()))
    with np.errstate(all="ignore"):  # what underflows here is refused just below
        landings = next_landings(walk, linked, progress)
        arc_counts = np.diff(walk.arcs.indptr)[walk.hidden :].astype(np.intp)
        times = passage_times(
            landings.probability, landings.steps, linked, arc_counts, gamma, progress
        )
    onward = np.where(linked, landings.probability, 0.0)
    if not np.all((onward[linked] > 0) & (times[linked] > 0) & np.isfinite(times[linked])):
        raise ConvergenceError(
            "some measured nodes are joined only by routes too improbable to compute with "
            "(below about 1e-300)"
        )

    direct = linked & (walk.arcs[walk.hidden :, walk.hidden :].toarray() > 0)
    if method == "passage":
        chosen = without_shortcuts(times, linked, progress)
    elif method == "shortest-path":
        chosen = linked & on_shortest_paths(walk)
    else:
        chosen = direct if method == "direct" else linked

    source, target = np.nonzero(chosen | direct)
    kept = chosen[source, target]
    share = onward[source, target] / onward.sum(axis=1)[source]
    rank = np.zeros(len(source), dtype=np.intp)
    rank[kept] = rank_edges(len(measured), source[kept], target[kept], share[kept])
    curated = entries(signs, measured[source], measured[target])
    return Reduction(
        source=source,
        target=target,
        kept=kept,
        passage_time=times[source, target],
        share=share,
        rank=rank,
        direct=direct[source, target],
        sign=np.where(curated != 0, curated, landings.sign[source, target]),
        route=most_probable_routes(walk, source, target, progress),
        linked_pairs=int(linked.sum()),
    )


def without_shortcuts(times: Floats, linked: Bools, progress: Progress) -> Bools:
    """Keep the linked pairs that no chain of linked pairs beats."""
    kept = linked.copy()
    graph = sparse.csr_array(np.where(linked, times, 0.0))
    for start in range(0, len(times), 128):
        progress("Choosing edges", start / len(times))
        rows = np.arange(start, min(start + 128, len(times)))
        kept[rows] &= times[rows] <= csgraph.dijkstra(graph, indices=rows) * (1 + TIE)
        # A beaten pair lies on no shortest chain, so later searches need not look at it.
        span = slice(graph.indptr[rows[0]], graph.indptr[rows[-1] + 1])
        graph.data[span] *= kept[rows][linked[rows]]
        graph.eliminate_zeros()
    return kept
