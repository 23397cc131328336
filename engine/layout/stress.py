"""Stress layout of one component, and a local search that then undoes crossings.

Reference: Gansner, Koren and North, Graph drawing by stress majorization, 2004.
"""

from typing import Literal

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from engine.base import Bools, Floats, Ints, Matrix
from engine.layout.geometry import (
    CLEARANCE,
    as_rows,
    bounds,
    crosses,
    crossings,
    gaps,
    hits,
    spiral,
)

VISIBLE_LENGTH = 36.0
"""How much of an edge should show between two boxes: enough for its dashes and its head."""

_ROOM = 7.0
"""The least area of a drawing, as a multiple of the area of its nodes."""

_PIVOTS = 400
"""A larger component measures its distances to only this many nodes, and to neighbours."""

Freedom = Literal["any", "row", "order"]

_HIDDEN_EDGE, _CROSSING, _CROWDING, _STRETCH = 3.5, 1.0, 6.0, 1.0

_MARGIN = 4.0
_MAX_EDGES = 1_500
"""Above this a drawing is not read edge by edge, and the search would be slow."""


def stress_positions(sizes: Floats, lines: Matrix) -> Floats:
    """Draw a connected graph so that distances follow those in it, wider than it is tall.

    `sizes` has the width and height of each node, and `lines` is the symmetric adjacency matrix.
    """
    count, rng = len(sizes), np.random.default_rng(0)
    degree = np.diff(lines.indptr)
    tail, head = lines.nonzero()
    # Edges at hubs are longer, so that their neighbours have room.
    lengths = lines.copy()
    lengths.data = np.sqrt(
        1 + (np.sqrt(degree[tail] * degree[head]) + degree[tail] + degree[head]) / 6
    )
    pivots = np.sort(rng.permutation(count)[:_PIVOTS])
    distance = csgraph.dijkstra(lengths, indices=pivots).T

    points = _classical_scaling(distance, pivots) + rng.normal(0, 0.2, (count, 2)) @ [1, 1j]
    weight = np.divide(1, distance**2, out=np.zeros_like(distance), where=distance > 0)
    local = (1 - len(pivots) / count) / lengths.data**2  # neighbours that are no pivots count too
    total = weight.sum(axis=1) + np.bincount(tail, local, count)
    pull = weight * distance
    for _ in range(int(np.clip(8e6 / distance.size, 25, 200))):
        apart = points[:, None] - points[pivots]
        wish = weight @ points[pivots] + (pull / (np.abs(apart) + 1e-9) * apart).sum(axis=1)
        if len(pivots) < count:
            apart = points[tail] - points[head]
            wanted = points[head] + lengths.data * apart / (np.abs(apart) + 1e-9)
            np.add.at(wish, tail, local * wanted)
        step = 0.8 * (wish / total - points)
        points += step
        if np.abs(step).max() < 2e-3:
            break

    points -= points.mean()
    points *= np.exp(-0.5j * np.angle((points**2).sum()))  # the long axis goes across
    length = VISIBLE_LENGTH + sizes[:, 0].mean()
    points *= length / np.median(np.abs(points[tail] - points[head]))
    area = 4 * np.pi * points.real.std() * max(points.imag.std(), length)
    points *= max(1.0, np.sqrt(_ROOM * np.prod(sizes, axis=1).sum() / area))
    return np.column_stack([1.15 * points.real, 0.85 * points.imag])  # labels are wide and low


def _classical_scaling(distance: Floats, pivots: Ints) -> np.ndarray:
    """Return the two main axes of the distances, as complex numbers."""
    squared = distance[:, :: 1 + len(pivots) // 50] ** 2
    centred = squared - squared.mean(axis=0) - squared.mean(axis=1, keepdims=True) + squared.mean()
    axes, strength, _ = np.linalg.svd(centred, full_matrices=False)
    points = (axes[:, :2] * np.sqrt(strength[:2])) @ [1, 1j]
    return np.asarray(points * distance.mean() / np.abs(points[:, None] - points[pivots]).mean())


def untangle(
    positions: Floats, sizes: Floats, lines: Matrix, movable: Bools, freedom: Freedom = "any"
) -> Floats:
    """Take edges off unrelated nodes and undo crossings, by letting nodes try nearby spots.

    An edge under a node must be routed around it, so that costs the most. No move makes an overlap.

    Parameters
    ----------
    positions, sizes
        The nodes' boxes.
    lines
        The symmetric adjacency matrix.
    movable
        Marks the nodes that may move.
    freedom
        A node may go to "any" spot, stay in its "row", or keep its neighbours above and below it in
        their "order".
    """
    tail, head = sparse.triu(lines).nonzero()
    if not 1 < len(tail) <= _MAX_EDGES:
        return positions
    rng = np.random.default_rng(0)
    points, half = positions @ [1, 1j], (sizes / 2 + _MARGIN) @ [1, 1j]
    typical = max(2 * VISIBLE_LENGTH, float(np.median(np.abs(points[tail] - points[head]))))
    low, high = bounds(positions, sizes)
    middle, extent = (low + high) / 2, (high - low - sizes) / 2 + 1e-6
    sweeps = int(np.clip(600_000 / len(tail) ** 2, 1, 8))
    reaches = np.geomspace(2.2, 0.35, sweeps)
    pairs = np.column_stack([tail, head])
    if not (crossings(positions, pairs) or blocked_share(positions, sizes, lines)):
        reaches = reaches[-1:]  # only the spacing can improve
    for reach in typical * reaches:
        pattern = spiral(0, 28, spacing=reach / np.sqrt(28)) @ [1, 1j]
        for node in rng.permutation(np.flatnonzero(movable)):
            moves = pattern * np.exp(2j * np.pi * rng.random())
            spots = points[node] + (moves.real if freedom == "row" else moves)
            neighbours = lines.indices[lines.indptr[node] : lines.indptr[node + 1]]
            space = gaps(as_rows(spots), sizes[node], as_rows(points), sizes)
            space[:, node] = np.inf
            # A spot outside the drawing is always free of crossings, but shrinks the picture.
            inside = (np.abs(as_rows(spots) - middle) <= extent[node]).all(axis=1)
            free = inside & (space.min(axis=1) >= CLEARANCE)
            if freedom == "order":
                side = np.sign((points[neighbours] - points[node]).imag)
                drop = side * (points[neighbours] - spots[:, None]).imag
                free &= (drop >= sizes[node, 1] + VISIBLE_LENGTH).all(axis=1)
            free[0] = True
            spots, space = spots[free], space[free]

            others = (tail != node) & (head != node)
            starts, ends = points[tail[others]], points[head[others]]
            own = spots[:, None, None], points[neighbours, None]
            covered = hits(*own, points, half)
            covered[:, :, node] = covered[:, np.arange(len(neighbours)), neighbours] = False
            covering = hits(starts, ends, spots[:, None], half[[node]])
            cost = (
                _HIDDEN_EDGE * (covered.sum(axis=(1, 2)) + covering.sum(axis=1))
                + _CROSSING * crosses(*own, starts, ends).sum(axis=(1, 2))
                + _CROWDING * np.maximum(0, 1 - space[:, neighbours] / VISIBLE_LENGTH).sum(axis=1)
                + _CROWDING * np.maximum(0, 1 - space / (2 * CLEARANCE)).sum(axis=1)
                + _STRETCH * np.abs(spots[:, None] - points[neighbours]).sum(axis=1) / typical
            )
            points[node] = spots[np.argmin(cost)]
    return as_rows(points)


def blocked_share(positions: Floats, sizes: Floats, lines: Matrix) -> float:
    """Return the share of edges that would pass under another node if they were straight."""
    points = positions @ [1, 1j]
    start, end = points[np.array(sparse.triu(lines).nonzero())][..., None]
    return float((hits(start, end, points, sizes / 2 @ [1, 1j]).sum(axis=1) > 2).mean())
