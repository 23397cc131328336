"""Boxes and line segments: intersections, overlap removal and packing.

A box is a row of `positions` (its centre) and of `sizes` (its width and height). The functions on
segments take points as complex numbers, x + iy, and broadcast over them.
"""

from itertools import count

import numpy as np

from engine.base import Bools, Floats, Ints

CLEARANCE = 14.0
"""The least space between two nodes."""


def bounds(positions: Floats, sizes: Floats) -> tuple[Floats, Floats]:
    """Return the top left and bottom right corners of a drawing."""
    return (positions - sizes / 2).min(axis=0), (positions + sizes / 2).max(axis=0)


def gaps(spots: Floats, size: Floats, positions: Floats, sizes: Floats) -> Floats:
    """Return the space between a box of `size` at each of `spots` (rows) and each box (columns)."""
    across = np.abs(spots[:, 0, None] - positions[:, 0]) - (size[0] + sizes[:, 0]) / 2
    down = np.abs(spots[:, 1, None] - positions[:, 1]) - (size[1] + sizes[:, 1]) / 2
    return np.asarray(np.maximum(across, down))


def spiral(start: int, stop: int, spacing: float) -> Floats:
    """Return points `start` to `stop` of a sunflower pattern: evenly spread, from 0 outwards."""
    index = np.arange(start, stop)
    angle = index * np.pi * (3 - np.sqrt(5))
    radius = spacing * np.sqrt(index)
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])


def separate(
    positions: Floats,
    sizes: Floats,
    movable: Bools,
    clearance: float = CLEARANCE,
    width: float = np.inf,
) -> Floats:
    """Remove overlaps, by moving boxes to the nearest free spot, from the middle outwards.

    Parameters
    ----------
    positions, sizes
        The boxes.
    movable
        Marks those that may move.
    clearance
        A box moves if it is nearer than this to another.
    width
        A box that moves stays within this width, which has x = 0 in its middle.
    """
    positions, placed = positions.copy(), ~movable
    from_the_middle = np.argsort(np.hypot(*(positions - positions.mean(axis=0)).T), kind="stable")
    for node in from_the_middle[movable[from_the_middle]]:
        distance = gaps(positions[[node]], sizes[node], positions, sizes)[0]
        if (placed & (distance < clearance)).any():
            for ring in count():
                offsets = spiral(8 * ring**2, 8 * (ring + 1) ** 2, spacing=8.0)
                near = placed & (distance < np.abs(offsets).max() + CLEARANCE)
                spots = positions[node] + offsets
                space = gaps(spots, sizes[node], positions[near], sizes[near]).min(axis=1)
                space[np.abs(spots[:, 0]) > max(width - sizes[node, 0], CLEARANCE) / 2] = 0
                if (space >= CLEARANCE).any():
                    positions[node] = spots[np.argmax(space >= CLEARANCE)]
                    break
        placed[node] = True
    return positions


def spread(positions: Floats, sizes: Floats, most: float = 2.0) -> Floats:
    """Remove overlaps by scaling the positions up, by `most` at most, and then moving boxes."""
    scale = 1.0
    for position, size in zip(positions, sizes, strict=True):
        with np.errstate(divide="ignore"):
            needed = (((size + sizes) / 2 + 2) / np.abs(position - positions)).min(axis=1)
        scale = max(scale, needed[needed <= most].max(initial=1.0))
    return separate(positions * scale, sizes, np.ones(len(sizes), dtype=bool), clearance=1.0)


def shelve(boxes: Floats, width: float, gap: float) -> Floats:
    """Return top left corners that put boxes in rows of at most `width`, tallest first.

    Low boxes are stacked where they fit beside a tall one.
    """
    corners = np.zeros_like(boxes)
    top = bottom = left = right = y = 0.0
    for box in np.argsort(-boxes[:, 1], kind="stable"):
        across, down = boxes[box]
        if y + down > bottom or left + across > width:  # no room under the last box
            left, y = right, top
            if left + across > width or bottom == 0:
                left = right = 0.0
                top = y = bottom + gap * (bottom > 0)
                bottom = top + down
        corners[box] = left, y
        y, right = y + down + gap, max(right, left + across + gap)
    return corners


def with_others_below(positions: Floats, sizes: Floats, placed: Bools) -> Floats:
    """Put the `placed` boxes at `positions`, and the others in rows below them."""
    everywhere = np.empty((len(sizes), 2))
    everywhere[placed] = positions
    if not placed.all():
        low, high = bounds(positions, sizes[placed])
        cell, count = sizes.max(axis=0) + CLEARANCE, len(sizes) - len(positions)
        row, column = np.divmod(np.arange(count), np.ceil(np.sqrt(count / 2)))
        everywhere[~placed] = (low[0], high[1]) + cell * np.column_stack([column + 0.5, row + 4])
    return everywhere


def as_rows(points: np.ndarray) -> Floats:
    """Return x and y for each point."""
    return np.column_stack([points.real, points.imag])


def crossings(positions: Floats, pairs: Ints) -> int:
    """Count how often straight edges cross."""
    start, end = (positions @ [1, 1j])[pairs.T]
    return int(crosses(start[:, None], end[:, None], start, end).sum() // 2)


def crosses(a: np.ndarray, b: np.ndarray, c: np.ndarray, d: np.ndarray) -> Bools:
    """Return True where segment ab crosses cd. Segments that share an end do not."""
    straddles = (_side(a, b, c) * _side(a, b, d) < 0) & (_side(c, d, a) * _side(c, d, b) < 0)
    return np.asarray(straddles & (a != c) & (a != d) & (b != c) & (b != d))


def hits(start: np.ndarray, end: np.ndarray, centre: np.ndarray, half: np.ndarray) -> Bools:
    """Return True where the segment from `start` to `end` passes through a box.

    The box has a `centre` and a `half` size. This is the separating axis test.
    """
    along, middle = end - start, (start + end) / 2
    across, down = np.abs(along.real), np.abs(along.imag)
    return np.asarray(
        (np.abs(_side(start, end, centre)) < across * half.imag + down * half.real)
        & (np.abs(middle.real - centre.real) < across / 2 + half.real)
        & (np.abs(middle.imag - centre.imag) < down / 2 + half.imag)
    )


def _side(start: np.ndarray, end: np.ndarray, point: np.ndarray) -> Floats:
    """Return the cross product that tells on which side of a line a point lies."""
    along = end - start
    return np.asarray(
        along.real * point.imag - along.imag * point.real - (along.conj() * start).imag
    )
