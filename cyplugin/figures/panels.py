"""A view on a journal page: a panel for each condition, with one legend below."""

import math
from dataclasses import replace
from itertools import pairwise

import numpy as np
from matplotlib.figure import Figure

from cyplugin.views import style
from cyplugin.views.legend import Legend, Shape, Text, legend
from cyplugin.views.view import View, text_width
from cyplugin.writers.figure import LEGEND_WIDTH, draw_legend, draw_network, extent, place

_PAGE = 650.0
"""The height of a page, in points: 229 mm."""
_SMALLEST_LABEL, _LARGEST_LABEL = 5.0, 8.0
_TITLE = 13.0
_LEGEND_SCALE = 0.5

Panel = tuple[float, float, float]
"""Its left, its top, and its points to a unit of the view."""


def draw_panels(view: View, width: float, *, all_conditions: bool = True) -> Figure:
    """Draw every condition at the same positions and on the same scales.

    If the labels of that many panels could not be read, the shown condition is drawn large and
    with labels, above small panels of all conditions.
    """
    views = [view.in_condition(name) for name in view.conditions if all_conditions] or [view]
    parts, legend_height = _in_columns(_sections(_legend(view, views)), width)
    low, high = extent(view)
    size, room = (high - low).tolist(), _PAGE - legend_height

    panels, bottom = _grid(len(views), size, width, 0, room)
    labelled = len(views)
    large, below = _grid(1, size, width, 0, 0.66 * room)
    readable = _SMALLEST_LABEL / style.default("NODE_LABEL_FONT_SIZE")
    if panels[0][2] < min(readable, 0.85 * large[0][2]):
        small, bottom = _grid(len(views), size, width, below, room - below)
        shown = views[view.conditions.index(view.colouring.heading)] if view.colouring else view
        views, panels, labelled = [shown, *views], large + small, 1

    height = bottom + legend_height
    figure = Figure(figsize=(width / 72, height / 72))
    for number, (each, (left, top, scale)) in enumerate(zip(views, panels, strict=True)):
        axes = place(figure, left, top + _TITLE, low, high, scale)
        draw_network(axes, each, scale, labels=number < labelled)
        title = each.colouring.heading if each.colouring else each.title
        fitting = min(8 if number < labelled else 6, size[0] * scale / text_width(title))
        centre = (left + size[0] * scale / 2) / width, 1 - (top + _TITLE - 3) / height
        figure.text(*centre, title, size=fitting, weight="bold", ha="center")
    for part, left, top in parts:
        draw_legend(figure, part, left, bottom + top, _LEGEND_SCALE)
    return figure


def _legend(view: View, panels: list[View]) -> Legend:
    """Explain what any panel shows, and not the edges that only a filter would reveal."""
    nodes = view.nodes
    if view.conditions:
        has_value = [panel.nodes["has_value"].fillna(True) for panel in panels]
        nodes = nodes.assign(has_value=np.all(has_value, axis=0))
    caption = [line.removeprefix("opens on ") for line in view.caption]
    return legend(replace(view, nodes=nodes, edges=view.edges[view.shown], caption=caption))


def _grid(
    count: int, size: list[float], width: float, top: float, room: float
) -> tuple[list[Panel], float]:
    """Arrange panels in the number of columns that makes them largest. Return their bottom too."""

    def scale_in(columns: int) -> float:
        down = (room / math.ceil(count / columns) - _TITLE) / size[1]
        largest = _LARGEST_LABEL / style.default("NODE_LABEL_FONT_SIZE")
        return float(min(width / columns / size[0], down, largest))

    columns = max(range(count, 0, -1), key=scale_in)
    scale, across = scale_in(columns), width / columns
    inset, down = (across - size[0] * scale) / 2, size[1] * scale + _TITLE
    panels = [
        (k % columns * across + inset, top + k // columns * down, scale) for k in range(count)
    ]
    return panels, panels[-1][1] + down


def _sections(key: Legend) -> list[Legend]:
    """Cut a legend before each of its bold headings. The panels carry its title."""
    marks = [mark for mark in key.marks if not (isinstance(mark, Text) and mark.is_heading)]
    bold = [isinstance(mark, Text) and mark.bold for mark in marks]
    starts = [k for k in range(len(marks)) if k == 0 or (bold[k] and not bold[k - 1])]
    sections = []
    for start, end in pairwise([*starts, len(marks)]):
        tops = [mark.y for mark in marks[start:end] if isinstance(mark, Text)]
        raised = [_raised(mark, tops[0]) for mark in marks[start:end]]
        sections.append(Legend(raised, tops[-1] - tops[0] + 32))
    return sections


def _raised(mark: Text | Shape, by: float) -> Text | Shape:
    if isinstance(mark, Text):
        return replace(mark, y=mark.y - by)
    return replace(mark, corners=[(x, y - by) for x, y in mark.corners])


def _in_columns(
    sections: list[Legend], width: float
) -> tuple[list[tuple[Legend, float, float]], float]:
    """Put each section under the shortest column so far. Return the tallest's height too."""
    heights = np.full(int(width // (LEGEND_WIDTH * _LEGEND_SCALE)), 4.0)
    placed = []
    for section in sections:
        column = int(heights.argmin())
        placed.append((section, 4 + column * width / len(heights), float(heights[column])))
        heights[column] += section.height * _LEGEND_SCALE
    return placed, float(heights.max())
