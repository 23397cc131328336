"""Reduce a network to its measured nodes, by mean first-passage time or a comparison method.

Reference: Arodz, LNCS 12139, 2020, doi:10.1007/978-3-030-50420-5_40.
"""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from engine.base import Bools, Floats, Ints, Progress, silent
from engine.links import Links
from engine.ranking import rank_edges
from engine.routes import Routes, most_probable_routes
from engine.shortcuts import without_shortcuts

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
    route: Routes
    """Nodes of the whole network, ends included."""


def reduce_links(
    links: Links, method: Method = "passage", gamma: float = 0.99, progress: Progress = silent
) -> Reduction:
    """Choose among the linked pairs. `gamma` is in [0, 1).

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
