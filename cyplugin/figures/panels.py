"""A view on a journal page: a title, a panel for each chosen condition, and one legend."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from statistics import median
from string import ascii_lowercase

import numpy as np
from matplotlib.figure import Figure

from cyplugin.base.errors import InputError
from cyplugin.base.options.delivery import ALL, COLUMN_MM, PANELS
from cyplugin.figures.canvas import (
    POINTS_PER_MM,
    SMALLEST_LABEL,
    Sheet,
    blank,
    canvas_at,
    draw_drawing,
    write,
)
from cyplugin.figures.captions import Captions
from cyplugin.figures.page_fit import fitted
from cyplugin.model.drawing import Drawing, Label, shrunk
from cyplugin.model.experiment import find_condition
from cyplugin.views import style
from cyplugin.views.captions import filter_in_words
from cyplugin.views.filters import Filter, apply
from cyplugin.views.picture import picture
from cyplugin.views.primitives import extent
from cyplugin.views.stripes import striped_conditions
from cyplugin.views.view import View
from engine.base import Floats

_PAGE = 649.0
"""The height of a page, in points: 229 mm. One that is wider than two columns grows in step."""
_SPARE = 17.0
"""Room for the lines of caption that thinning can add."""
_FEW = 6


_LARGEST_LABEL = 8.0
_HEADING, _GAP = 12.0, 8.0
_MARGIN = 5.0
"""Around a picture, in its own units: room for its outermost strokes and letters."""


@dataclass(frozen=True)
class Grid:
    """Views in the number of columns that makes them largest within `space`."""

    views: list[View]
    space: Floats
    headed: bool = True
    labelled: bool = True

    @cached_property
    def pictures(self) -> list[tuple[Drawing, Floats]]:
        """Each view's drawing and its corners."""
        drawings = map(picture, self.views)
        return [(one, np.add(extent(one), [[-_MARGIN], [_MARGIN]])) for one in drawings]

    @property
    def label(self) -> float:
        """The usual size of a node's label on the page."""
        return self._scale_in(self._columns) * self._font

    @property
    def height(self) -> float:
        """How much of the space is used."""
        return sum(self._rows)

    def room(self) -> Floats:
        """Return how wide and high each view may be, in its units, for labels that can be read."""
        cells = (self._cell(columns) for columns in range(1, len(self.views) + 1))
        squarest = max(cells, key=lambda cell: cell.min())
        units = squarest * style.default("NODE_LABEL_FONT_SIZE") / SMALLEST_LABEL
        return np.asarray(units - 2 * _MARGIN)

    def draw(self, figure: Figure, top: float) -> None:
        """Draw the pictures, with a letter and the condition's name above each."""
        scale, across = self._scale_in(self._columns), self._cell(self._columns)[0]
        is_lettered = self.labelled and 1 < len(self.views) <= len(ascii_lowercase)
        for number, (drawing, corners) in enumerate(self.pictures):
            row, column = divmod(number, self._columns)
            left, above = column * (across + _GAP), top + sum(self._rows[:row])
            inset = (across - np.ptp(corners[:, 0]) * scale) / 2
            axes = canvas_at(figure, left + inset, above + _HEADING * self.headed, corners, scale)
            draw_drawing(axes, drawing, scale, labelled=self.labelled)
            if self.headed and (colours := self.views[number].colouring):
                letter = f"{ascii_lowercase[number]}  " if is_lettered else ""
                size = 8 if self.labelled else SMALLEST_LABEL
                name = shrunk(Label(letter + colours.title, size, bold=True), across, least=0)
                write(figure, left + 1, above + 1, name.text, size=name.size, weight="bold")

    @cached_property
    def _size(self) -> Floats:
        return np.asarray(np.max([np.ptp(corners, axis=0) for _, corners in self.pictures], axis=0))

    @cached_property
    def _font(self) -> float:
        sizes = [box.label.size for box in self.pictures[0][0].nodes.values() if box.label.text]
        return float(median(sizes or [style.default("NODE_LABEL_FONT_SIZE")]))

    @cached_property
    def _columns(self) -> int:
        return max(range(len(self.views), 0, -1), key=self._scale_in)

    @cached_property
    def _rows(self) -> list[float]:
        """The height of each row, with its headings."""
        heights = [float(np.ptp(corners[:, 1])) for _, corners in self.pictures]
        tallest = (
            max(heights[k : k + self._columns]) for k in range(0, len(heights), self._columns)
        )
        scale = self._scale_in(self._columns)
        return [_HEADING * self.headed + height * scale + _GAP for height in tallest]

    def _cell(self, columns: int) -> Floats:
        share = (self.space + np.array([_GAP, 0])) / [columns, math.ceil(len(self.views) / columns)]
        return np.asarray(share - [_GAP, _GAP + _HEADING * self.headed])

    def _scale_in(self, columns: int) -> float:
        return float(min(*self._cell(columns) / self._size, _LARGEST_LABEL / self._font))


def draw_panels(
    view: View,
    width: float,
    *,
    title: str | None = None,
    conditions: Sequence[str] | None = None,
    wanted: Filter | None = None,
) -> Sheet:
    """Draw what passes a filter, in some conditions. With an empty list, that is the shown one.

    If none are named, a few are all drawn where their labels can still be read. Unless its nodes
    have been placed, a view is laid out again, or thinned, where its labels need that.
    """
    wanted, names = wanted or {}, _chosen(view, conditions)
    shown = _panel(view, wanted)
    if shown.nodes.empty:
        raise InputError("No node or edge passes the filter, so there is nothing to draw.")
    is_free = view.placed is None and view.drawing is None
    readable = partial(_readable, tidy=shown.caption == view.caption) if is_free else _as_it_is
    captions = Captions([shown], title, width)
    height = _PAGE * max(1, width / (COLUMN_MM["double"] * POINTS_PER_MM))

    def grid_of(panels: list[View]) -> Grid:
        around = replace(captions, panels=panels)
        space = np.array([width, height - around.above - around.below - _SPARE])
        return Grid(panels, space, headed=len(panels) > 1)

    alone = readable(grid_of([shown]))
    grids = [alone]
    if len(names) > _FEW:
        grids = [grid_of([alone.views[0].in_condition(name) for name in names])]
        if grids[0].label < min(SMALLEST_LABEL, 0.85 * alone.label):
            grids = _with_thumbnails(
                readable(Grid([shown], grids[0].space * [1, 0.66])), names, grids[0].space
            )
    elif names:
        grid = grid_of([_panel(view, wanted | {"condition": name}) for name in names])
        if conditions:
            grids = [readable(grid)]
        elif grid.label >= min(SMALLEST_LABEL, 0.9 * alone.label):
            grids = [grid]

    captions = replace(captions, panels=grids[-1].views)
    top = captions.above
    figure = blank(width, top + sum(grid.height for grid in grids) + captions.below)
    figure.label_size = grids[0].label
    for grid in grids:
        grid.draw(figure, top)
        top += grid.height
    captions.draw(figure, top)
    return figure


def _chosen(view: View, conditions: Sequence[str] | None) -> list[str]:
    names = [condition.name for condition in view.conditions]
    if conditions is None:
        return names if 1 < len(names) <= _FEW and not striped_conditions(view) else []
    if not names or (ALL in conditions and ALL not in names):
        return names
    return [names[find_condition(view.conditions, name, PANELS)] for name in conditions]


def _panel(view: View, wanted: Filter) -> View:
    """Keep what passes a filter. Other edges than the view's own get a layout of their own."""
    shown = apply(view, wanted)
    is_same = (shown.edges == view.shown).all() and (shown.nodes == view.shown_nodes).all()
    if is_same or view.placed is not None or view.drawing:
        panel = shown.as_view()
    else:
        panel = replace(shown.as_view(view.positions), placed=None)
    return replace(panel, caption=[*panel.caption, *filter_in_words(wanted)])


def _readable(grid: Grid, *, tidy: bool) -> Grid:
    """Fit each view to its panel. Those with the same edges stay alike."""
    first = grid.views[0]
    fit = partial(fitted, room=grid.room(), tidy=tidy)
    views = [fit(first)]
    for view in grid.views[1:]:
        is_alike = view.nodes["name"].equals(first.nodes["name"]) and np.array_equal(
            view.pairs, first.pairs
        )
        views.append(views[0].in_condition(str(view.condition)) if is_alike else fit(view))
    return replace(grid, views=views)


def _as_it_is(grid: Grid) -> Grid:
    return grid


def _with_thumbnails(large: Grid, names: list[str], space: Floats) -> list[Grid]:
    """Put one panel above its edges in each condition, without labels."""
    small = [large.views[0].in_condition(name) for name in names]
    return [large, Grid(small, space - np.array([0, large.height]), labelled=False)]
