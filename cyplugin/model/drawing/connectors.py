"""The course of a line between two boxes, where a drawing gives only its bends, or nothing."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

import numpy as np

from cyplugin.model.drawing import Box
from cyplugin.model.drawing.geometry import Points, bezier, distinct, unit
from engine.base import Bools, Floats
from engine.layout.geometry import hits
from engine.layout.routing import Router

_NORMS = {"diamond": 1, "triangle": 1, "vee": 1, "ellipse": 2, "hexagon": 2, "octagon": 3}
"""Each shape as the ball of a norm. The others are as good as rectangles."""
_LOOP = 28.0


def border(box: Box, towards: complex) -> complex:
    """Return where a line from the middle of a box leaves it.

    >>> border(Box(0, 4, 4, "diamond"), 9 + 9j)
    (1+1j)
    """
    way, norm = towards - box.centre, _NORMS.get(box.shape, 40)
    across, down = abs(way.real) / max(box.width, 1e-3), abs(way.imag) / max(box.height, 1e-3)
    most = max(across, down) or 1
    reach = 2 * most * ((across / most) ** norm + (down / most) ** norm) ** (1 / norm)
    return complex(box.centre + way / (reach or 1))


def joined(a: Box, b: Box, bends: Sequence[complex] = (), *, curved: bool = True) -> Points:
    """Return a line from one box's border to another's. Curves pass inside their bends."""
    start = border(a, bends[0] if bends else b.centre)
    end = border(b, bends[-1] if bends else a.centre)
    if not (curved and bends):
        return (start, *distinct(bends), end)
    stops = [start, *((p + q) / 2 for p, q in pairwise(bends)), end]
    turns = zip(stops, bends, stops[1:], strict=False)
    pieces = ((q, r) if q in (p, r) else bezier(p, q, r) for p, q, r in turns)
    return (start, *distinct([start, *(point for piece in pieces for point in piece)])[1:-1], end)


def fanned(ends: Iterable[tuple[Box, Box]]) -> Iterator[list[complex]]:
    """Yield bends for each line, so that those between the same boxes, and loops, can be seen."""
    earlier = Counter[frozenset[int | None]]()
    for a, b in ends:
        both = frozenset((a.node, b.node))
        count = earlier[both]
        earlier[both] += 1
        if a is b:
            reach = _LOOP * (1 + count / 2)
            corner = a.centre - complex(a.width, a.height) / 2
            yield [corner + complex(-reach, a.height / 4), corner + complex(a.width / 4, -reach)]
        else:
            side = (-1) ** (count + ((a.node or 0) < (b.node or 0)))
            yield _bowed(a, b, side * (count + 1) // 2 * _LOOP if count else 0)


def _bowed(a: Box, b: Box, aside: float) -> list[complex]:
    return [(a.centre + b.centre) / 2 + 1j * aside * unit(b.centre - a.centre)] if aside else []


Ends = tuple[Box, Box]

_TOUCHING = 8.0


def around(ends: Sequence[Ends], boxes: Sequence[Box], faded: Sequence[Box] = ()) -> list[Points]:
    """Return a course for each pair of boxes. Where it must cross some, it prefers `faded` ones."""
    rows_of = defaultdict(list)
    for row, (a, b) in enumerate(ends):
        rows_of[frozenset((a.node, b.node))].append(row)
    obstacles, courses = _places([*boxes, *faded]), dict[int, Points]()
    for rows in rows_of.values():
        parallel = [ends[row] for row in rows]
        courses |= zip(rows, _between(parallel, obstacles, len(boxes)), strict=True)
    return [courses[row] for row in range(len(ends))]


def crossed(lines: Sequence[Points], boxes: Sequence[Box]) -> set[Box]:
    """Return the boxes that any of the lines passes through."""
    places = _places(boxes)
    return {boxes[row] for line in lines for row in np.flatnonzero(_hit(line, places)).tolist()}


def _between(ends: list[Ends], obstacles: Floats, solid: int) -> list[Points]:
    """Route the lines of two boxes. If they are hemmed in, let them cross more, step by step."""
    if ends[0][0] is ends[0][1]:
        return [joined(*two, bends) for two, bends in zip(ends, fanned(ends), strict=True)]
    own = _places(ends[0])[:, None]
    apart = np.abs(obstacles[:, :2] - own[..., :2])
    # What is in a group or on a box is no obstacle to its lines, nor is a frame around it.
    others = (apart > np.maximum(obstacles[:, 2:], own[..., 2:]) / 2).any(axis=2).all(axis=0)
    clear = (apart > (obstacles[:, 2:] + own[..., 2:]) / 2 + _TOUCHING).any(axis=2).all(axis=0)
    is_solid = np.arange(len(obstacles)) < solid

    def cost(line: Points) -> int:
        is_hit = _hit(line, obstacles) & others
        return int(is_hit.sum() + 2 * (is_hit & is_solid).sum())

    tried = []
    choices = np.array([others, clear, others & is_solid, clear & is_solid]).tolist()
    for avoided in dict.fromkeys(map(tuple, choices)):
        lines = list(_routed(ends, obstacles[list(avoided)]))
        tried.append((sum(map(cost, lines)), lines))
        if tried[-1][0] == 0:
            break
    return min(tried, key=lambda attempt: attempt[0])[1]


def _routed(ends: list[Ends], obstacles: Floats) -> Iterator[Points]:
    positions, sizes = np.hsplit(np.vstack([_places(ends[0]), obstacles]), 2)
    pairs = np.array([(0, 1) if a is ends[0][0] else (1, 0) for a, _ in ends])
    courses = Router(positions, sizes, 0).route(pairs, np.zeros(len(ends), dtype=bool))
    for (a, b), bends in zip(ends, courses, strict=True):
        yield _leaving(a, _leaving(b, joined(a, b, bends)[::-1])[::-1])


def _leaving(box: Box, line: Points) -> Points:
    """Begin a line where it leaves a box for good. A detour can turn back through it."""
    inside = [k for k, point in enumerate(line[1:-1], 1) if box.holds(point)]
    return (border(box, line[inside[-1] + 1]), *line[inside[-1] + 1 :]) if inside else line


def _hit(line: Points, places: Floats) -> Bools:
    steps, centres, halves = np.array(line)[:, None], places[:, :2], places[:, 2:] / 2
    return np.asarray(hits(steps[:-1], steps[1:], centres @ [1, 1j], halves @ [1, 1j]).any(axis=0))


def _places(boxes: Sequence[Box]) -> Floats:
    rows = [(b.centre.real, b.centre.imag, max(b.width, 1), max(b.height, 1)) for b in boxes]
    return np.array(rows, dtype=float).reshape(-1, 4)
