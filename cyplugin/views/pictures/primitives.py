"""A drawing as nothing but paths and single lines of text, which any canvas can show."""

from cmath import rect
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from cyplugin.model.drawing import WHITE, Box, Drawing, Label, Line, Mark, paths
from cyplugin.model.drawing.lettering import ASCENT, LINE_HEIGHT, width_of
from cyplugin.model.drawing.paths import Points
from cyplugin.model.drawing.shapes import outline
from cyplugin.views.pictures import marks
from engine.base import Floats
from engine.layout.geometry import as_rows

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
    middle = mark.centre if isinstance(mark, Box) else paths.at_share(mark.points, 0.5)
    return list(_text(mark.label, middle))


def extent(drawing: Drawing) -> Floats:
    """Return the two corners of the space that a drawing covers."""
    points: list[complex] = []
    for mark in drawing.marks:
        for part in primitives(mark):
            points += part.points if isinstance(part, Path) else corners_of(part)
    points = points or [box.centre for box in drawing.nodes.values()] or [0j]
    xy = as_rows(np.array(points, dtype=complex))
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
            Path(paths.right_of(polygon, x), f) for x, f in zip(lefts[1:], fills[1:], strict=True)
        )


def _strokes(points: Points, mark: Mark) -> Iterator[Path]:
    if mark.thickness <= 0:
        return
    if mark.style == "double":
        sides = (paths.beside(points, side * mark.thickness) for side in (-1, 1))
        yield from (
            Path(side, None, mark.colour, mark.thickness) for side in sides if len(side) > 1
        )
    else:
        dashes = tuple(length * max(mark.thickness, 1.5) for length in marks.dashes(mark.style))
        yield Path(points, None, mark.colour, mark.thickness, dashes)


def _line(line: Line) -> Iterator[Path]:
    start, end = marks.head(line.start), marks.head(line.end)
    points, length = line.points, paths.distances(line.points)[-1]
    gaps = [line.head_size * (head.clearance + head.shaft_gap) for head in (start, end)]
    yield from _strokes(paths.stretch(points, gaps[0], length - gaps[1]), line)
    for head, backwards in ((start, points), (end, points[::-1])):
        if head.corners or head.wires:
            tip, *_, base = paths.stretch(backwards, 0, max(6, head.shaft_gap) * line.head_size)
            way = paths.unit(tip - base) * line.head_size
            yield from _head(head, tip - way * head.clearance, way, line)


def _head(head: marks.Head, tip: complex, way: complex, line: Line) -> Iterator[Path]:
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
