"""The shape of each mark that the style can name, for the legend, the figures and the page.

The style says which mark an element gets. Points in the plane are complex numbers here, so that
multiplying turns a shape along an edge.
"""

from cmath import rect
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from cyplugin.model.drawing import (
    ASCENT,
    LINE_HEIGHT,
    WHITE,
    Box,
    Drawing,
    Label,
    Line,
    Mark,
    geometry,
    width_of,
)
from cyplugin.model.drawing.geometry import Points, outline, regular
from engine.base import Floats
from engine.layout.geometry import as_rows

_DASHES: dict[str, tuple[float, ...]] = {
    "solid": (),
    "dashed": (3.5, 2),
    "dotted": (1, 1.5),
}
"""For each type of line, the lengths of its strokes and gaps, in line widths."""

_CIRCLE = np.array(regular(48))


@dataclass(frozen=True)
class Head:
    """The end of an edge of the usual width, which arrives from the left with its tip at 0."""

    corners: tuple[complex, ...]
    shaft_gap: float
    """How far before the tip the line stops."""
    clearance: float = 0
    """How far the tip stays from its node, whose border would swallow a bar."""
    is_open: bool = False
    """Whether its corners enclose white."""
    wires: tuple[tuple[complex, ...], ...] = ()
    """Lines that belong to it."""


_TRIANGLE = (-11 - 5j, 0, -11 + 5j)
_HEADS = {
    "none": Head((), 0),
    "triangle": Head(_TRIANGLE, 6),
    "tee": Head((-2.6 - 7.5j, -7.5j, 7.5j, -2.6 + 7.5j), 0, clearance=3),
    "diamond": Head((-14, -7 - 4j, 0, -7 + 4j), 6),
    "circle": Head(tuple(4.5 * _CIRCLE[::3] - 4.5), 4),
    "square": Head((-8 - 4j, -4j, 4j, -8 + 4j), 4),
    "arrow": Head((-11 - 5j, 0, -11 + 5j, -6), 5),
    "open_delta": Head(_TRIANGLE, 11, 1, is_open=True),
    "cross_open_delta": Head(_TRIANGLE, 11, 1, is_open=True, wires=((-17 - 5j, -17 + 5j),)),
    "open_circle": Head(tuple(5 * _CIRCLE[::2] - 5), 10, 1, is_open=True),
    # PathVisio has these, and Cytoscape does not.
    "transcription": Head(
        (-11 + 5j, 10j, -11 + 15j), 22, is_open=True, wires=((-22, -22 + 10j, -11 + 10j),)
    ),
    "cleavage": Head((), 12, wires=((-12, -12 - 12j, 12 + 12j),)),
    "bond": Head((), 0, wires=((10 - 8j, -8j, 8j, 10 + 8j),)),
    "fork": Head((), 0, wires=((12 - 8j, 0, 12 + 8j),)),
    "cup": Head((), 0, wires=(tuple(9 + 9 * _CIRCLE[12:37:2]),)),
    "branch-left": Head((), 8, wires=((-8, 2 + 10j),)),
    "branch-right": Head((), 8, wires=((-8, 2 - 10j),)),
    "gap": Head((), 10),
}


def head(shape: str) -> Head:
    """Return an arrowhead. Cytoscape has many variants of the arrow, and each is drawn as that.

    >>> head("open_diamond") == head("diamond"), head("half_top") == head("triangle")
    (True, True)
    """
    name = shape.lower() if shape.lower() in _HEADS else shape.lower().removeprefix("open_")
    return _HEADS.get("tee" if name == "t" else name, _HEADS["triangle"])


def dashes(line: str) -> tuple[float, ...]:
    """Return a line's strokes and gaps. Cytoscape's further patterns are drawn as dashes."""
    return _DASHES.get(line, _DASHES["dashed"])


BAR_COLOUR, BAR_WIDTH, BAR_HEIGHT = "#111111", 0.6, 0.13
"""The mark on a stripe, with its size as shares of the stripe's."""


@dataclass(frozen=True)
class Path:
    """Straight steps through points. It is closed if the last is the first."""

    points: Points
    fill: str | None = None
    colour: str | None = None
    thickness: float = 0.0
    dashes: tuple[float, ...] = ()
    """The lengths of its strokes and gaps."""


@dataclass(frozen=True)
class Text:
    """One line of text."""

    place: complex
    """Where its baseline begins, ends or has its middle, as the label is aligned."""
    label: Label


Primitive = Path | Text


def primitives(mark: Mark) -> list[Primitive]:
    """Break a box or a line into its parts, from the back to the front."""
    return [*(_box(mark) if isinstance(mark, Box) else _line(mark)), *lettering(mark)]


def lettering(mark: Mark) -> list[Text]:
    """Return the lines of a mark's label."""
    if not mark.label.text:
        return []
    middle = mark.centre if isinstance(mark, Box) else geometry.at_share(mark.points, 0.5)
    return list(_text(mark.label, middle))


def extent(drawing: Drawing) -> Floats:
    """Return the two corners of the space that a drawing covers."""
    parts = [part for mark in drawing.marks for part in primitives(mark)]
    return extent_of(parts or [Path(tuple(box.centre for box in drawing.nodes.values()))])


def extent_of(parts: list[Primitive]) -> Floats:
    """Return the two corners of the space that paths and text cover."""
    points = [
        p for its in parts for p in (its.points if isinstance(its, Path) else corners_of(its))
    ]
    xy = as_rows(np.array(points or [0j], dtype=complex))
    return np.array([xy.min(axis=0), xy.max(axis=0)])


def corners_of(text: Text) -> Points:
    """Estimate the corners of a line of text: its top left, then clockwise."""
    label = text.label
    width = width_of(label)
    left = -width * {"left": 0, "right": 1}.get(label.align, 0.5)
    top, bottom = -1j * ASCENT * label.size, 1j * (LINE_HEIGHT - ASCENT) * label.size
    corners = left + top, left + width + top, left + width + bottom, left + bottom
    return tuple(text.place + corner * rect(1, label.rotation) for corner in corners)


def _box(box: Box) -> Iterator[Path]:
    for stroke in outline(box):
        if stroke[0] == stroke[-1] or box.shape == "custom":
            yield from _stripes(stroke, box.fills)
        yield from _strokes(stroke, box)
    yield from _bars(box)


def _bars(box: Box) -> Iterator[Path]:
    """Underline the stripes that are marked."""
    for place in np.flatnonzero(box.marked).tolist():
        width, height = box.width / len(box.marked), BAR_HEIGHT * box.height
        middle = complex((place + 0.5) * width - box.width / 2, (box.height - height) / 2)
        bar = Box(box.centre + middle - 1j * box.thickness, BAR_WIDTH * width, height)
        yield Path(outline(bar)[0], BAR_COLOUR)


def _stripes(polygon: Points, fills: tuple[str, ...]) -> Iterator[Path]:
    """Each fill covers the ones before it from its own left edge on, so no seams show."""
    yield from (Path(polygon, fill) for fill in fills[:1])
    if len(fills) > 1:
        across = [point.real for point in polygon]
        lefts = np.linspace(min(across), max(across), len(fills), endpoint=False).tolist()
        yield from (
            Path(geometry.right_of(polygon, x), f)
            for x, f in zip(lefts[1:], fills[1:], strict=True)
        )


def _strokes(points: Points, mark: Mark) -> Iterator[Path]:
    if mark.thickness <= 0:
        return
    if mark.style == "double":
        sides = (geometry.beside(points, side * mark.thickness) for side in (-1, 1))
        yield from (
            Path(side, None, mark.colour, mark.thickness) for side in sides if len(side) > 1
        )
    else:
        pattern = tuple(length * max(mark.thickness, 1.5) for length in dashes(mark.style))
        yield Path(points, None, mark.colour, mark.thickness, pattern)


def _line(line: Line) -> Iterator[Path]:
    start, end = head(line.start), head(line.end)
    points, length = line.points, geometry.distances(line.points)[-1]
    gaps = [line.head_size * (head.clearance + head.shaft_gap) for head in (start, end)]
    yield from _strokes(geometry.stretch(points, gaps[0], length - gaps[1]), line)
    for cap, backwards in ((start, points), (end, points[::-1])):
        if cap.corners or cap.wires:
            tip, *_, base = geometry.stretch(backwards, 0, max(6, cap.shaft_gap) * line.head_size)
            way = geometry.unit(tip - base) * line.head_size
            yield from _head(cap, tip - way * cap.clearance, way, line)


def _head(head: Head, tip: complex, way: complex, line: Line) -> Iterator[Path]:
    thickness = min(line.thickness, 1.6 * line.head_size)
    if head.corners:
        corners = tuple(tip + way * corner for corner in (*head.corners, head.corners[0]))
        is_open = head.is_open
        yield (
            Path(corners, WHITE, line.colour, thickness) if is_open else Path(corners, line.colour)
        )
    for wire in head.wires:
        yield Path(tuple(tip + way * point for point in wire), None, line.colour, thickness)


def _text(label: Label, middle: complex) -> Iterator[Text]:
    lines = label.text.split("\n")
    top = -len(lines) * {"top": 0, "bottom": 1}.get(label.valign, 0.5) * LINE_HEIGHT
    for number, text in enumerate(lines):
        if text.strip() and label.size > 0:
            away = label.offset + 1j * label.size * (top + ASCENT + number * LINE_HEIGHT)
            line = replace(label, text=text.replace("\t", " "), offset=0j)
            yield Text(middle + away * rect(1, label.rotation), line)
