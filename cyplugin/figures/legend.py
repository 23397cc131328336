"""A legend, drawn in one piece or spread over columns."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Polygon

from cyplugin.figures.page import canvas_at
from cyplugin.views.legend import MIDDLE, WIDTH, Legend, Shape, Text


def draw_legend(figure: Figure, key: Legend, left: float, top: float, scale: float) -> None:
    """Draw a legend with its corner `left` and `top` points from the figure's."""
    # Nothing is clipped to these axes, so they serve a legend in columns too.
    axes = canvas_at(figure, left, top, np.array([[0, 0], [WIDTH, key.height + 1]]), scale)
    for mark in key.marks:
        if isinstance(mark, Text):
            weight = "bold" if mark.bold else "normal"
            font = {"size": mark.size * scale, "color": mark.colour, "weight": weight}
            axes.text(mark.x, mark.y + MIDDLE, mark.text, font, va="center_baseline")
        else:
            line = scale if mark.outline else 0
            shape = Polygon(mark.corners, fc=mark.fill, ec=mark.outline, lw=line, clip_on=False)
            axes.add_artist(shape)


def in_columns(key: Legend, width: float) -> Legend:
    """Spread a legend over `width`, putting each section under the shortest column so far."""
    heights = [8.0] * int(width // WIDTH)
    marks = []
    for section in _sections(key):
        column = heights.index(min(heights))
        lines = [mark.y for mark in section if isinstance(mark, Text)]
        right, down = 8 + column * width / len(heights), heights[column] - lines[0]
        marks += [_moved(mark, right, down) for mark in section]
        heights[column] += lines[-1] - lines[0] + 32
    return Legend(marks, max(heights))


def _sections(key: Legend) -> list[list[Text | Shape]]:
    """Cut a legend before each of its bold headings. Its title is left out."""
    marks = [mark for mark in key.marks if not (isinstance(mark, Text) and mark.is_heading)]
    bold = [isinstance(mark, Text) and mark.bold for mark in marks]
    starts = [k for k in range(len(marks)) if k == 0 or (bold[k] and not bold[k - 1])]
    return [marks[start:end] for start, end in pairwise([*starts, len(marks)])]


def _moved(mark: Text | Shape, right: float, down: float) -> Text | Shape:
    if isinstance(mark, Text):
        return replace(mark, x=mark.x + right, y=mark.y + down)
    return replace(mark, corners=[(x + right, y + down) for x, y in mark.corners])
