"""New lines in a drawing, which go round the boxes that they do not join."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from cyplugin.model.drawing import Box
from cyplugin.model.drawing.joining import border, fanned, joined
from cyplugin.model.drawing.paths import Points
from engine.base import Bools, Floats
from engine.layout.geometry import hits
from engine.layout.routing import Router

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
