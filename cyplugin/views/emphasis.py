"""Emphasis in a painted drawing: boxes and lines with data stand out, and the others fade."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import groupby
from statistics import median

from cyplugin.model.drawing import WHITE, Box, Drawing, Line, Mark
from cyplugin.views import style

UNSCORED_LINE, UNMEASURED_BORDER = "#BBBBBB", "#B3B3B3"
"""No score has a lighter colour than a line without one."""

_BACKGROUND = "#EEEEEE"
_FADED_SHAPES, _FADED_TEXT = 0.27, 0.5
"""How much of its colour a backdrop keeps."""
_LINES_ACROSS = 625
"""So many scored lines would fill the drawing's width: each has 0.8 points on a page."""


def thickness_for(drawing: Drawing) -> float:
    """Return a thickness at which a line's colour shows when the whole drawing is in sight."""
    boxes = [box for box in drawing.nodes.values() if box.fills] or list(drawing.nodes.values())
    across, down = [box.centre.real for box in boxes], [box.centre.imag for box in boxes]
    size = max(max(across) - min(across), 0.9 * (max(down) - min(down)))
    side = median(min(box.width, box.height) for box in boxes)
    return round(min(max(size / _LINES_ACROSS, min(side / 10, 3)), max(side / 6, 1)), 1)


def measured(box: Box, thickness: float, *, has_values: bool = True) -> Box:
    """Make a box ready for its value. Its border and its text must show on any colour."""
    is_dark = _lightness(box.colour) < 0.45 and len(box.colour) == len(WHITE)
    return replace(
        box,
        shape="rectangle" if box.shape == "none" else box.shape,
        fills=(WHITE,),
        colour=box.colour if is_dark else style.default("NODE_BORDER_COLOR"),
        thickness=max(box.thickness, round(thickness / 3, 1), 1),
        label=replace(box.label, colour=style.default("NODE_LABEL_COLOR")),
        painted=has_values,
    )


def unmeasured(box: Box) -> Box:
    """Make a molecule's box pale. No colour of its own may pass for a value."""
    ink = box.label.colour if _lightness(box.label.colour) < 0.6 else "#000000"
    return replace(
        box,
        fills=(style.default("NODE_BACKGROUND_COLOR"),) * bool(box.fills),
        colour=_paled(box.colour, UNMEASURED_BORDER),
        label=replace(box.label, colour=_mixed(ink, 0.7)),
    )


def scored(line: Line, thickness: float) -> Line:
    """Make a line ready for its score."""
    head_size = line.head_size * (0.6 + 0.2 * thickness) / (0.6 + 0.2 * max(line.thickness, 2))
    return replace(line, thickness=thickness, head_size=round(head_size, 2), painted=True)


def unscored(line: Line, thickness: float) -> Line:
    """Make a line pale and thin. No colour of its own may pass for a score."""
    return replace(line, colour=UNSCORED_LINE, thickness=round(thickness / 2.2, 1))


def background(box: Box) -> Box:
    """Lighten a compartment, until the lines and values on it show."""
    return replace(box, fills=tuple(f if f[7:] else _paled(f, _BACKGROUND) for f in box.fills))


def faded(mark: Mark) -> Mark:
    """Make a mark part of the backdrop."""
    label = replace(mark.label, colour=_mixed(mark.label.colour, _FADED_TEXT))
    colour = _mixed(mark.colour, _FADED_SHAPES)
    if isinstance(mark, Line):
        return replace(mark, label=label, colour=colour)
    fills = tuple(_mixed(fill, _FADED_SHAPES) for fill in mark.fills)
    return replace(mark, label=label, colour=colour, fills=fills)


def in_sight(marks: Iterable[Mark], before: Drawing) -> tuple[Mark, ...]:
    """Keep the order, but hide no scored line under another, and nothing under a new fill."""
    filled = {row for row, box in before.nodes.items() if not box.fills}
    order: list[Mark] = []
    for are_lines, run in groupby(marks, lambda mark: isinstance(mark, Line)):
        for mark in sorted(run, key=lambda mark: are_lines and mark.painted):
            place = len(order)
            if isinstance(mark, Box) and mark.fills and mark.node in filled:
                place = next((k for k, other in enumerate(order) if _covers(mark, other)), place)
            order.insert(place, mark)
    return tuple(order)


def _covers(box: Box, other: Mark) -> bool:
    return isinstance(other, Box) and other.width <= box.width and box.holds(other.centre)


def _lightness(colour: str) -> float:
    red, green, blue = bytes.fromhex(colour[1:7])
    return (0.3 * red + 0.59 * green + 0.11 * blue) / 255


def _mixed(colour: str, share: float) -> str:
    """Keep a share of a colour, and make up the rest with white."""
    channels = (round(255 - share * (255 - c)) for c in bytes.fromhex(colour[1:7]))
    return f"#{bytes(channels).hex().upper()}{colour[7:]}"


def _paled(colour: str, like: str) -> str:
    """Lighten a colour until it is no darker than another."""
    return _mixed(colour, min(1, (1 - _lightness(like)) / max(1 - _lightness(colour), 1e-9)))
