"""Shortest and most probable paths between measured nodes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy.sparse import csgraph

from engine.base import Bools, Floats, Ints, Matrix, Progress
from engine.graph import entries, scale_rows, square
from engine.walk import Walk

_TABLE_ENTRIES = 500_000
"""The most distances to hold at once."""

_LANDMARKS = 4
"""How many sources are searched in full, to learn how far each target tends to be."""

_REACHES = 1.3 ** np.arange(4)
"""How far to search, in turn, relative to the guess. A search that falls short is repeated."""

_WASTE = 0.2
"""A reach is given up once the searches that fall short visit this share of all nodes in vain."""

_STEP_COST = 1e-12
"""Added to every arc, so that the shorter of two equally probable routes wins."""


@dataclass(frozen=True)
class Routes:
    """Many paths in one array, as in a CSR matrix, since a reduction can have millions of them."""

    nodes: Ints
    bounds: Ints
    """Where each path begins, and where the last one ends."""

    @classmethod
    def joined(cls, parts: Sequence["Routes"]) -> "Routes":
        """Put several sets of paths one after another."""
        lengths = np.concatenate([[0], *(np.diff(part.bounds) for part in parts)])
        nodes = np.concatenate([np.zeros(0, dtype=np.intp), *(part.nodes for part in parts)])
        return cls(nodes, np.cumsum(lengths))

    def renumbered(self, numbers: Ints) -> "Routes":
        """Call node k `numbers[k]`."""
        return Routes(numbers[self.nodes], self.bounds)

    def take(self, rows: Ints) -> "Routes":
        """Keep some paths, in the order of `rows`."""
        lengths = np.diff(self.bounds)[rows]
        bounds = np.append(0, np.cumsum(lengths))
        shift = np.repeat(self.bounds[rows] - bounds[:-1], lengths)
        return Routes(self.nodes[np.arange(bounds[-1]) + shift], bounds)

    def through(self, kept: Bools) -> "Routes":
        """Shorten the paths to those entries of `nodes` that `kept` marks."""
        return Routes(self.nodes[kept], np.append(0, np.cumsum(kept))[self.bounds])

    def __len__(self) -> int:
        return len(self.bounds) - 1

    def __getitem__(self, row: int) -> Ints:
        return self.nodes[self.bounds[row] : self.bounds[row + 1]]

    def __iter__(self) -> Iterator[Ints]:
        return (self.nodes[start:end] for start, end in pairwise(self.bounds.tolist()))

    def products(self, arcs: Matrix) -> Floats:
        """Multiply the entries of `arcs` along each path. Signs give the path's sign."""
        path, tail, head = self.steps()
        products = np.ones(len(self))
        np.multiply.at(products, path, entries(arcs, tail, head))
        return products + 0.0

    def steps(self) -> tuple[Ints, Ints, Ints]:
        """Return the path, the tail and the head of every step."""
        path = np.arange(len(self)).repeat(np.diff(self.bounds))
        within = path[1:] == path[:-1]
        return path[1:][within], self.nodes[:-1][within], self.nodes[1:][within]


def most_probable_routes(walk: Walk, source: Ints, target: Ints, progress: Progress) -> Routes:
    """Find each pair's likeliest path that passes no other measured node.

    Parameters
    ----------
    walk
        The subgraph between the measured nodes.
    source, target
        Linked pairs, as positions among the measured nodes. `source` is sorted.

    Returns
    -------
    A path for each pair, in nodes of the whole network, ends included.
    """
    if len(source) == 0:
        return Routes.joined([])
    cost, node = _arc_costs(walk)
    starts_at, ends_at = walk.hidden + source, walk.hidden + walk.measured + target
    reduced, limit = _a_star_costs(cost, np.unique(starts_at), np.unique(ends_at))
    parts, pairs, reaches = [], slice(0, 0), list(limit * _REACHES)
    for starts in _batches(walk, np.unique(starts_at)):
        progress("Tracing routes", pairs.stop / len(source))
        pairs = slice(pairs.stop, np.searchsorted(starts_at, starts[-1], side="right"))
        row = np.searchsorted(starts, starts_at[pairs])
        predecessors = np.empty((len(starts), len(node)), dtype=np.int32)
        pending = np.arange(len(starts))
        for reach in [*reaches, np.inf]:
            if len(pending):
                _, predecessors[pending] = csgraph.dijkstra(
                    reduced, indices=starts[pending], limit=reach, return_predecessors=True
                )
                pending = np.unique(row[predecessors[row, ends_at[pairs]] < 0])
                if (predecessors[pending] >= 0).sum() > _WASTE * predecessors.size:
                    reaches.remove(reach)
        parts.append(_paths_from_predecessors(predecessors, row, ends_at[pairs]))
    return Routes.joined(parts).renumbered(walk.nodes[node])


def _paths_from_predecessors(predecessors: np.ndarray, tree: Ints, ends: Ints) -> Routes:
    """Trace the path to each of `ends` back through row `tree` of Dijkstra's `predecessors`."""
    backwards = [ends]
    while ((here := backwards[-1]) >= 0).any():
        backwards.append(np.where(here >= 0, predecessors[tree, np.maximum(here, 0)], -1))
    paths = np.column_stack(backwards[::-1])
    return Routes(paths[paths >= 0], np.append(0, np.cumsum((paths >= 0).sum(axis=1))))


def _a_star_costs(cost: Matrix, starts: Ints, ends: Ints) -> tuple[Matrix, float]:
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
    reduced = np.maximum(arcs.data[useful] + ahead[head] - ahead[tail], 0.0)
    needed = (far + handicap).max(axis=1) - ahead[sample]
    return square(size, tail, head, reduced), float(np.median(needed.compressed())) + 0.5


def likeliest_routes(
    walk: Walk, source: int, target: int, count: int
) -> tuple[Routes, Floats, Floats]:
    """Find the likeliest simple paths between one pair that pass no other measured node.

    Parameters
    ----------
    walk
        The subgraph between the measured nodes.
    source, target
        Positions among the measured nodes.
    count
        The most paths to return.

    Returns
    -------
    The paths in nodes of the whole network, their probabilities and their signs.
    """
    cost, node = _arc_costs(walk)
    start, end = walk.hidden + source, walk.hidden + walk.measured + target
    routes, lengths = cheapest_routes(cost, start, end, count)
    routes = routes.renumbered(node)
    signs = np.array([np.prod(walk.signs(route[:-1], route[1:])) + 0.0 for route in routes])
    return routes.renumbered(walk.nodes), np.exp(-lengths), signs


def cheapest_routes(cost: Matrix, start: int, end: int, count: int) -> tuple[Routes, Floats]:
    """Return the `count` cheapest simple paths from `start` to `end`, and their costs (Yen).

    `cost` holds the positive cost of each arc.
    """
    lengths, trees = csgraph.yen(cost, start, end, count, return_predecessors=True)
    return _paths_from_predecessors(trees, np.arange(len(trees)), np.full(len(trees), end)), lengths


def _arc_costs(walk: Walk) -> tuple[Matrix, Ints]:
    """Return -log p for each arc of `walk.absorbing_arcs`, and the walk's number for each node."""
    total = np.pad(walk.total_weight, (0, walk.measured))
    cost = scale_rows(walk.absorbing_arcs, 1 / np.where(total > 0, total, 1.0))
    cost.data = _STEP_COST + np.abs(np.log(cost.data))
    return cost, np.r_[: len(walk.nodes), walk.hidden : len(walk.nodes)]


def on_shortest_paths(walk: Walk) -> Bools:
    """Mark the pairs for which some path with the fewest arcs avoids other measured nodes."""
    rows = []
    for starts in _batches(walk, np.arange(walk.measured)):
        free, avoiding = (
            csgraph.dijkstra(arcs, indices=walk.hidden + starts, unweighted=True)
            for arcs in (walk.arcs, walk.absorbing_arcs)
        )
        rows.append(free[:, -walk.measured :] == avoiding[:, -walk.measured :])
    return np.concatenate(rows)


def _batches(walk: Walk, starts: Ints) -> Iterator[Ints]:
    step = max(1, _TABLE_ENTRIES // walk.absorbing_arcs.shape[0])
    return (starts[first : first + step] for first in range(0, len(starts), step))
