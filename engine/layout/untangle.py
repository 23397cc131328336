"""Small moves that take edges off unrelated nodes and undo crossings.

An edge that passes under a node looks like two edges of that node, so it costs the most.
"""

import numpy as np
from scipy import sparse

from engine.base import Bools, Floats, Matrix
from engine.layout.boxes import CLEARANCE, gaps, spiral
from engine.layout.stress import VISIBLE_LENGTH

_HIDDEN_EDGE, _CROSSING, _CROWDING, _STRETCH, _DRIFT = 5.0, 1.0, 6.0, 0.6, 0.6

_MARGIN = 4.0
_MAX_EDGES = 1_500
"""Above this a drawing is not read edge by edge, and the search would be slow."""


def untangle(positions: Floats, sizes: Floats, lines: Matrix, movable: Bools) -> Floats:
    """Let each movable node try nearby spots. No move makes nodes overlap."""
    tail, head = sparse.triu(lines).nonzero()
    if not 1 < len(tail) <= _MAX_EDGES:
        return positions
    rng = np.random.default_rng(0)
    home = positions @ [1, 1j]
    points, half = home.copy(), (sizes / 2 + _MARGIN) @ [1, 1j]
    typical = max(2 * VISIBLE_LENGTH, float(np.median(np.abs(home[tail] - home[head]))))
    middle = (positions.max(axis=0) + positions.min(axis=0)) / 2
    extent = np.ptp(positions, axis=0) / 2 + VISIBLE_LENGTH
    sweeps = int(np.clip(600_000 / len(tail) ** 2, 1, 6))
    for reach in typical * np.geomspace(1.0, 0.35, sweeps):
        pattern = spiral(0, 28, spacing=reach / np.sqrt(28)) @ [1, 1j]
        for node in rng.permutation(np.flatnonzero(movable)):
            spots = points[node] + pattern * np.exp(2j * np.pi * rng.random())
            neighbours = lines.indices[lines.indptr[node] : lines.indptr[node + 1]]
            space = gaps(_rows(spots), sizes[node], _rows(points), sizes)
            space[:, node] = np.inf
            # A spot outside the drawing is always free of crossings, but shrinks the picture.
            inside = (np.abs(_rows(spots) - middle) <= extent).all(axis=1)
            free = inside & (space.min(axis=1) >= CLEARANCE)
            free[0] = True
            spots, space = spots[free], space[free]

            others = (tail != node) & (head != node)
            starts, ends = points[tail[others]], points[head[others]]
            own = spots[:, None, None], points[neighbours, None]
            covered = _hits(*own, points, half)
            covered[:, :, node] = covered[:, np.arange(len(neighbours)), neighbours] = False
            covering = _hits(starts, ends, spots[:, None], half[[node]])
            cost = (
                _HIDDEN_EDGE * (covered.sum(axis=(1, 2)) + covering.sum(axis=1))
                + _CROSSING * _crosses(*own, starts, ends).sum(axis=(1, 2))
                + _CROWDING * np.maximum(0, 1 - space[:, neighbours] / VISIBLE_LENGTH).sum(axis=1)
                + _CROWDING * np.maximum(0, 1 - space / (2 * CLEARANCE)).sum(axis=1)
                + _STRETCH * np.abs(spots[:, None] - points[neighbours]).sum(axis=1) / typical
                + _DRIFT * (2 * np.abs(spots - home[node]) / typical) ** 2
            )
            points[node] = spots[np.argmin(cost)]
    return _rows(points)


# Points are complex numbers here, which makes a cross product one multiplication.


def _rows(points: np.ndarray) -> Floats:
    return np.column_stack([points.real, points.imag])


def _side(start: np.ndarray, end: np.ndarray, point: np.ndarray) -> Floats:
    """Return the cross product that tells on which side of a line a point lies."""
    along = end - start
    return np.asarray(
        along.real * point.imag - along.imag * point.real - (along.conj() * start).imag
    )


def _crosses(a: np.ndarray, b: np.ndarray, c: np.ndarray, d: np.ndarray) -> Bools:
    """Tell whether segment ab crosses cd. Segments that share an end do not."""
    straddles = (_side(a, b, c) * _side(a, b, d) < 0) & (_side(c, d, a) * _side(c, d, b) < 0)
    return np.asarray(straddles & ((b != c) & (b != d)))


def _hits(start: np.ndarray, end: np.ndarray, centre: np.ndarray, half: np.ndarray) -> Bools:
    """Tell whether a segment passes through a box: no axis may separate the two."""
    along, middle = end - start, (start + end) / 2
    across, down = np.abs(along.real), np.abs(along.imag)
    return np.asarray(
        (np.abs(_side(start, end, centre)) < across * half.imag + down * half.real)
        & (np.abs(middle.real - centre.real) < across / 2 + half.real)
        & (np.abs(middle.imag - centre.imag) < down / 2 + half.imag)
    )
