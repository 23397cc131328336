"""Polylines, and the outlines of shapes. Points in the plane are complex numbers.

An outline that ends where it began is closed, and can be filled.
"""

from bisect import bisect_right
from cmath import rect
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import accumulate, cycle, groupby, pairwise
from math import comb, cos, pi, sin, sqrt, tau
from typing import TYPE_CHECKING, TypeAlias

if TYPE_CHECKING:
    from cyplugin.model.drawing import Box

Points: TypeAlias = tuple[complex, ...]

_STEPS = 16
_MOST_DASHES = 2_000


def unit(vector: complex) -> complex:
    """Return a direction. That of no length is to the right."""
    return vector / abs(vector) if vector else 1


def distinct(points: Sequence[complex]) -> Points:
    """Drop each point that repeats the one before."""
    return tuple(point for point, _ in groupby(points))


def bezier(*controls: complex) -> Points:
    """Return points on a Bézier curve, from its first control to its last."""
    last = len(controls) - 1
    return tuple(
        sum(comb(last, k) * t**k * (1 - t) ** (last - k) * c for k, c in enumerate(controls))
        for t in (step / _STEPS for step in range(_STEPS + 1))
    )


def distances(points: Sequence[complex]) -> list[float]:
    """Return how far along the line each of its points lies."""
    return [0.0, *accumulate(abs(b - a) for a, b in pairwise(points))]


def at_share(points: Points, share: float) -> complex:
    """Return the point at some share of a line's length.

    >>> at_share((0, 3, 3 + 1j), 0.5)
    (2+0j)
    """
    return stretch(points, 0, share * distances(points)[-1])[-1]


def stretch(points: Points, start: float, stop: float) -> Points:
    """Return the part of a line between two distances along it."""
    reached = distances(points)

    def locate(distance: float) -> tuple[int, complex]:
        distance = min(max(distance, 0), reached[-1])
        k = min(bisect_right(reached, distance), len(points) - 1)
        return k, complex(
            points[k - 1] + unit(points[k] - points[k - 1]) * (distance - reached[k - 1])
        )

    (first, a), (last, b) = locate(start), locate(max(start, stop))
    return (a, *points[first:last], b)


def dashed(points: Points, pattern: Sequence[float]) -> Iterator[Points]:
    """Yield the strokes of a line, given the lengths of its strokes and gaps in turn."""
    length, start = distances(points)[-1], 0.0
    longer = max(1, length / sum(pattern) / _MOST_DASHES)
    pattern = [step * longer for step in pattern]
    for stroke, gap in cycle(zip(pattern[::2], pattern[1::2], strict=True)):
        yield stretch(points, start, start + stroke)
        if (start := start + stroke + gap) >= length:
            return


def beside(points: Points, distance: float) -> Points:
    """Return the line that runs at some distance to the right of another."""
    points = distinct(points)
    ways = [unit(b - a) for a, b in pairwise(points)] or [1]
    around = [ways[-1], *ways, ways[0]] if points[0] == points[-1] else [ways[0], *ways, ways[-1]]
    return tuple(
        point + 2j * distance * unit(before + after) / max(abs(before + after), 1)
        for point, (before, after) in zip(points, pairwise(around), strict=False)
    )


def dragged(points: Points, first: complex, last: complex) -> Points:
    """Shift a line's two ends, and the points between them in proportion."""
    reached = distances(points)
    shares = (distance / (reached[-1] or 1) for distance in reached)
    return tuple(p + first + (last - first) * s for p, s in zip(points, shares, strict=True))


def right_of(polygon: Points, x: float) -> Points:
    """Cut off the part of a closed outline that lies left of `x`."""
    kept = []
    for a, b in pairwise(polygon):
        if a.real >= x:
            kept.append(a)
        if (a.real < x) != (b.real < x):
            kept.append(a + (b - a) * (x - a.real) / (b.real - a.real))
    return (*kept, *kept[:1])


POLYGONS: dict[str, Points] = {
    "rectangle": (-1 - 1j, 1 - 1j, 1 + 1j, -1 + 1j),
    "diamond": (-1, -1j, 1, 1j),
    "triangle": (-1j, 1 + 1j, -1 + 1j),
    "hexagon": (-1, -0.5 - 1j, 0.5 - 1j, 1, 0.5 + 1j, -0.5 + 1j),
    "octagon": tuple(rect(1 / cos(pi / 8), tau * (k + 0.5) / 8) for k in range(8)),
    "parallelogram": (-1 - 1j, 1 / 3 - 1j, 1 + 1j, -1 / 3 + 1j),
    "vee": (-1 - 1j, -0.33j, 1 - 1j, 1j),
}
"""Cytoscape's, on a box of half-width and half-height 1, with their corners clockwise."""


def outline(box: "Box") -> list[Points]:
    """Return a box's strokes, where they are in the drawing."""
    half, turn = complex(box.width, box.height) / 2, rect(1, box.rotation)
    if box.shape in ("round-rectangle", "chamfered"):
        strokes = [_cut_corners(half, box.corner, 7 if box.shape == "round-rectangle" else 1)]
    else:
        corners = 8 * round(2 + sqrt(abs(half)) / 2)  # enough for a curve to look smooth
        units = box.outline or _on_a_unit_box(box.shape, corners)
        strokes = [tuple(_stretched(point, half) for point in stroke) for stroke in units]
    return [tuple(box.centre + turn * point for point in stroke) for stroke in strokes]


def regular(corners: int) -> Points:
    """Return the corners of a regular polygon, the first of them at 1."""
    return tuple(rect(1, tau * k / corners) for k in range(corners))


def _stretched(point: complex, half: complex) -> complex:
    return complex(point.real * half.real, point.imag * half.imag)


def _closed(points: Points) -> Points:
    return (*points, points[0])


def _cut_corners(half: complex, corner: float, steps: int) -> Points:
    radius = min(corner, half.real, half.imag)
    centres = [_stretched(c, half - radius * (1 + 1j)) for c in POLYGONS["rectangle"]]
    return _closed(
        tuple(
            centre + rect(radius, pi / 2 * (2 + quarter + step / steps))
            for quarter, centre in enumerate(centres)
            for step in range(steps + 1)
        )
    )


@cache
def _on_a_unit_box(shape: str, corners: int) -> tuple[Points, ...]:
    circle = _closed(regular(corners))
    match shape:
        case "none":
            return ()
        case "ellipse":
            return (circle,)
        case "pentagon":
            return (_closed(regular(5)),)
        case "wedge":  # PathVisio's triangle points right, and sticks out of its box there
            return (_closed(tuple(0.25 + _stretched(c, 1.25 + 1j) for c in regular(3))),)
        case "arc":
            return (circle[: corners // 2 + 1],)
        case "brace":
            left = (*bezier(-1 + 1j, -1, -0.5), *bezier(-0.5, 0, -1j))
            return ((*left, *(-point.conjugate() for point in reversed(left))),)
        case "degradation":
            return (tuple(0.73 * point for point in circle), (-1 - 1j, 1 + 1j))
        case "mitochondrion":
            return (circle, _folded(5, 0.88, 0.65))
        case "endoplasmic-reticulum":
            return (tuple(1j * point for point in _folded(5, 1.0, 0.8, upright=True)),)
        case "sarcoplasmic-reticulum":
            return (tuple(complex(p.real * (0.7 + 1.1 * p.imag**2), p.imag) for p in circle),)
        case "golgi":
            return tuple(_sac(x, height) for x, height in ((0.6, 1), (0, 0.75), (-0.6, 0.52)))
    return (_closed(POLYGONS.get(shape, POLYGONS["rectangle"])),)


def _folded(folds: int, size: float, depth: float, *, upright: bool = False) -> Points:
    """Return an oval membrane with folds that reach in from two opposite sides."""
    points = []
    for point in regular(32 * folds):
        is_lower = point.imag > 0
        wave = cos(pi * folds * point.real / 2 + is_lower * pi / 2) ** 4
        folded = size * complex(point.real, point.imag * (1 - depth * wave * abs(point.imag)))
        points.append(-1j * folded if upright else folded)
    return _closed(tuple(points))


def _sac(x: float, height: float) -> Points:
    """Return one bent cistern of a Golgi stack, swollen at both ends."""
    angles = (tau * k / 64 for k in range(64))
    return _closed(
        tuple(
            complex(x + cos(a) * (0.12 + 0.5 * sin(a) ** 6) - 0.12 * sin(a) ** 2, height * sin(a))
            for a in angles
        )
    )
