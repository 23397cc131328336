"""A first drawing of one component, in which distances follow those in the graph.

Reference: Gansner, Koren and North, Graph drawing by stress majorization, 2004.
"""

import numpy as np
from scipy.sparse import csgraph

from engine.base import Floats, Ints, Matrix

VISIBLE_LENGTH = 36.0
"""How much of an edge should show between two boxes: enough for its dashes and its head."""

_ROOM = 7.0
"""The least area of a drawing, as a multiple of the area of its nodes."""

_PIVOTS = 400
"""A larger component measures its distances to only this many nodes, and to neighbours."""


def stress_positions(sizes: Floats, lines: Matrix) -> Floats:
    """Draw a connected graph, wider than it is tall, with room for its boxes."""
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
