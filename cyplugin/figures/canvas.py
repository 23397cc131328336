"""Placing things on a figure, in points from its top left corner."""

import math
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from engine.base import Floats

POINTS_PER_INCH = 72
POINTS_PER_MM = POINTS_PER_INCH / 25.4


class Sheet(Figure):
    """A figure that knows how well it can be read."""

    label_size = math.inf
    """That of a usual node's label, in points, if it has nodes."""


def blank(width: float, height: float) -> Sheet:
    """Make an empty figure."""
    return Sheet(figsize=(width / POINTS_PER_INCH, height / POINTS_PER_INCH))


def axes_at(figure: Figure, left: float, top: float, across: float, down: float) -> Axes:
    """Add ordinary axes."""
    width, height = figure.get_size_inches() * POINTS_PER_INCH
    return figure.add_axes((left / width, 1 - (top + down) / height, across / width, down / height))


def canvas_at(figure: Figure, left: float, top: float, corners: Floats, scale: float) -> Axes:
    """Add bare axes between two corners, with y running down and `scale` points to a unit."""
    low, high = corners
    axes = axes_at(figure, left, top, *(high - low) * scale)
    axes.set(xlim=(low[0], high[0]), ylim=(high[1], low[1]))
    axes.set_axis_off()
    return axes


def write(figure: Figure, left: float, top: float, text: str, **look: Any) -> None:
    """Add text, which hangs from that point unless `look` aligns it otherwise."""
    width, height = figure.get_size_inches() * POINTS_PER_INCH
    figure.text(left / width, 1 - top / height, text, **{"va": "top", **look})
