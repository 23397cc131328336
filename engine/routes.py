"""Shortest and most probable paths between measured nodes."""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import csgraph

from engine.base import Bools, Ints, Matrix, Progress
from engine.graph import scale_rows, square
from engine.walk import Walk

_TABLE_ENTRIES = 500_000
"""The most distances to hold at once."""

_LANDMARKS = 4
"""How many sources are searched in full, to learn how far each target tends to be."""

_STEP_COST = 1e-12
"""Added to every arc, so that the shorter of two equally probable routes wins."""


def most_probable_routes(walk: Walk, source: Ints, target: Ints, progress: Progress) -> list[Ints]:
    """Return the nodes, ends included, of each pair's likeliest path past no measured node.

    `source` is sorted. It and `target` count among the measured nodes; the routes count in the
    whole network.
    """
    if len(source) == 0:
        return []
    cost, node = _costs(walk)
    starts_at, ends_at = walk.hidden + source, walk.hidden + walk.measured + target
    detours, limit = _detours(cost, np.unique(starts_at), np.unique(ends_at))
    routes: list[Ints] = []
    for starts in _batches(walk, np.unique(starts_at)):
        progress("Tracing routes", len(routes) / len(source))
        pairs = slice(len(routes), np.searchsorted(starts_at, starts[-1], side="right"))
        row = np.searchsorted(starts, starts_at[pairs])
        before = np.empty((len(starts), len(node)), dtype=np.int32)
        pending = np.arange(len(starts))
        for reach in (limit, 1.3 * limit, np.inf):
            if len(pending):
                _, before[pending] = csgraph.dijkstra(
                    detours, indices=starts[pending], limit=reach, return_predecessors=True
                )
                pending = np.unique(row[before[row, ends_at[pairs]] < 0])
        backwards = [ends_at[pairs]]
        while (backwards[-1] >= 0).any():
            here = backwards[-1]
            backwards.append(np.where(here >= 0, before[row, np.maximum(here, 0)], -1))
        paths = np.column_stack(backwards[::-1])
        routes += np.split(node[paths[paths >= 0]], np.cumsum((paths >= 0).sum(axis=1))[:-1])
    return routes


def _detours(cost: Matrix, starts: Ints, ends: Ints) -> tuple[Matrix, float]:
    """Reweigh arcs so that a search heads for the ends (A*), and guess how far it must go.

    With h the distance to the nearest end, cost + h(head) - h(tail) has the same shortest paths.
    A head start for each end, taken from a few searches, makes all about equally near, so that
    a search of an interactome has found them after a tenth of its arcs.
    """
    size, sample = cost.shape[0], starts[:: -(-len(starts) // _LANDMARKS)]
    far = np.ma.masked_invalid(csgraph.dijkstra(cost, indices=sample)[:, ends])
    typical = (far - far.mean(axis=1, keepdims=True)).mean(axis=0).filled(0.0)
    handicap = 1 + typical.max() - typical
    arcs = cost.tocoo()
    backwards = square(
        size + 1,
        np.append(arcs.col, np.full(len(ends), size)),
        np.append(arcs.row, ends),
        np.append(arcs.data, handicap),
    )
    ahead = csgraph.dijkstra(backwards, indices=size)
    useful = np.isfinite(ahead[arcs.col])
    tail, head = arcs.row[useful], arcs.col[useful]
    detours = np.maximum(arcs.data[useful] + ahead[head] - ahead[tail], 0.0)
    needed = (far + handicap).max(axis=1) - ahead[sample]
    return square(size, tail, head, detours), float(np.median(needed.compressed())) + 0.5


def likeliest_routes(walk: Walk, source: int, target: int, count: int) -> list[tuple[Ints, float]]:
    """Return up to `count` routes without loops between one pair, each with its probability."""
    cost, node = _costs(walk)
    start, end = walk.hidden + source, walk.hidden + walk.measured + target
    lengths, trees = csgraph.yen(cost, start, end, count, return_predecessors=True)
    routes = []
    for length, before in zip(lengths, trees, strict=True):
        path = [end]
        while path[-1] != start:
            path.append(int(before[path[-1]]))
        routes.append((node[path[::-1]], float(np.exp(-length))))
    return routes


def _costs(walk: Walk) -> tuple[Matrix, Ints]:
    """Return -log p for each arc of `walk.one_leg`, and the network's number for each node."""
    total = np.pad(walk.total_weight, (0, walk.measured))
    cost = scale_rows(walk.one_leg, 1 / np.where(total > 0, total, 1.0))
    cost.data = _STEP_COST + np.abs(np.log(cost.data))
    return cost, np.concatenate([walk.nodes, walk.nodes[walk.hidden :]])


def on_shortest_paths(walk: Walk) -> Bools:
    """Mark the pairs for which some path with the fewest arcs avoids other measured nodes."""
    rows = []
    for starts in _batches(walk, np.arange(walk.measured)):
        free, avoiding = (
            csgraph.dijkstra(arcs, indices=walk.hidden + starts, unweighted=True)
            for arcs in (walk.arcs, walk.one_leg)
        )
        rows.append(free[:, -walk.measured :] == avoiding[:, -walk.measured :])
    return np.concatenate(rows)


def _batches(walk: Walk, starts: Ints) -> Iterator[Ints]:
    step = max(1, _TABLE_ENTRIES // walk.one_leg.shape[0])
    return (starts[first : first + step] for first in range(0, len(starts), step))
