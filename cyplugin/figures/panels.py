"""A view on a journal's page: a title, a panel for each chosen condition, and one legend.

Start at `draw_panels`. `Grid` arranges the panels, and `Captions` writes around them.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from string import ascii_lowercase

import numpy as np
from matplotlib.figure import Figure

from cyplugin.base.errors import InputError
from cyplugin.base.options.delivery import ALL, COLUMN_MM, NONE, PANELS, Outputs
from cyplugin.figures.captions import Captions
from cyplugin.figures.frames import between_boxes, framed, responding, widened
from cyplugin.figures.rendering import (
    POINTS_PER_MM,
    SMALLEST_LABEL,
    Sheet,
    blank,
    canvas_at,
    draw_parts,
    parts_of,
    write,
)
from cyplugin.figures.thinning import fitted
from cyplugin.inputs.options import names_in
from cyplugin.model.drawing import Box, Label, shrunk
from cyplugin.model.experiment import find_condition
from cyplugin.views import style
from cyplugin.views.captions import filter_in_words
from cyplugin.views.filters import Filter, apply
from cyplugin.views.primitives import Path, Primitive, primitives
from cyplugin.views.view import View
from cyplugin.views.visual_properties import striped_conditions, with_plain_lines
from engine.base import Floats

_PAGE = 649.0
"""The height of a page, in points: 229 mm. One that is wider than two columns grows in step."""
_SPARE = 17.0
"""Room for the lines of caption that thinning can add."""
_FEW = 6
"""Up to so many conditions each get a panel, unless others are asked for."""

_LARGEST_LABEL = 8.0
_HEADING, _GAP = 12.0, 8.0
_MARGIN = 5.0
"""Around a picture, in its own units: room for its outermost strokes and letters."""

_OVERVIEW = 0.4
"""The share of the page's height that a whole drawing may have, above its enlarged part."""
_ENLARGED_LABEL = 7.0
_FILLED = 0.94
"""How much of a frame the response may fill. The rest lets its sides avoid boxes."""


@dataclass(frozen=True)
class Grid:
    """Views in the number of columns that makes them largest within `space`."""

    views: list[View]
    space: Floats
    headed: bool = True
    labelled: bool = True
    frame: Floats | None = None
    """The corners of a part of the views, which is outlined."""
    is_enlarged: bool = False
    """Whether that part is all that is drawn."""

    @cached_property
    def pictures(self) -> list[tuple[list[Primitive], Floats]]:
        """What to draw of each view, and its corners."""
        frame, margin = self.frame if self.is_enlarged else None, [[-_MARGIN], [_MARGIN]]
        whole = map(parts_of, self.views)
        return [(parts, np.add(own, margin) if frame is None else frame) for parts, own in whole]

    @property
    def label(self) -> float:
        """The usual size of a node's label on the page."""
        return self._scale_in(self._columns) * self.font

    @property
    def height(self) -> float:
        """How much of the space is used."""
        return sum(self._rows)

    def room(self, label: float = SMALLEST_LABEL) -> Floats:
        """Return how wide and high each view may be, in its units, for labels of that size."""
        cells = (self._cell(columns) for columns in range(1, len(self.views) + 1))
        squarest = max(cells, key=lambda cell: cell.min())
        return np.asarray(squarest * self.font / label - 2 * _MARGIN)

    def draw(self, figure: Figure, top: float) -> None:
        """Draw the pictures, with a letter and the condition's name above each."""
        scale, across = self._scale_in(self._columns), self._cell(self._columns)[0]
        has_frame = self.frame is not None
        is_lettered = self.labelled and 1 < len(self.views) + has_frame <= len(ascii_lowercase)
        for number, (parts, corners) in enumerate(self.pictures):
            row, column = divmod(number, self._columns)
            left, above = column * (across + _GAP), top + sum(self._rows[:row])
            inset = (across - np.ptp(corners[:, 0]) * scale) / 2
            axes = canvas_at(figure, left + inset, above + _HEADING * self.headed, corners, scale)
            wanted = [part for part in parts if self.labelled or isinstance(part, Path)]
            draw_parts(axes, wanted, scale, clipped=self.is_enlarged)
            if self.frame is not None:
                middle, size = self.frame.mean(axis=0), np.ptp(self.frame, axis=0) - 1 / scale
                outline = Box(complex(*middle), size[0], size[1], thickness=1 / scale)
                draw_parts(axes, primitives(outline), scale)
            if self.headed:
                letter = f"{ascii_lowercase[number + self.is_enlarged]}  " if is_lettered else ""
                size = 8 if self.labelled else SMALLEST_LABEL
                name = shrunk(Label(letter + self._heading(number), size, bold=True), across, 0)
                write(figure, left + 1, above + 1, name.text, size=name.size, weight="bold")

    def _heading(self, number: int) -> str:
        view = self.views[number]
        title = view.colouring.title if view.colouring else ""
        if self.frame is None or len(self.views) > 1:
            return title
        is_one_of_several = len(view.conditions) > 1 and not striped_conditions(view)
        whole = "The whole drawing" + f", in {title}" * is_one_of_several
        return "The framed part" if self.is_enlarged else whole

    @cached_property
    def _sizes(self) -> Floats:
        return np.array([np.ptp(corners, axis=0) for _, corners in self.pictures])

    @cached_property
    def font(self) -> float:
        """The usual size of a node's label, in the views' units."""
        drawing = self.views[0].drawing
        sizes = (
            [box.label.size for box in drawing.nodes.values() if box.label.text] if drawing else []
        )
        return float(np.median(sizes or [style.default("NODE_LABEL_FONT_SIZE")]))

    @cached_property
    def _columns(self) -> int:
        return max(range(len(self.views), 0, -1), key=self._scale_in)

    @cached_property
    def _rows(self) -> list[float]:
        """The height of each row, with its headings."""
        heights = self._tallest(self._columns) * self._scale_in(self._columns)
        return [_HEADING * self.headed + float(height) + _GAP for height in heights]

    def _tallest(self, columns: int) -> Floats:
        return np.maximum.reduceat(self._sizes[:, 1], np.arange(0, len(self.views), columns))

    def _cell(self, columns: int) -> Floats:
        share = (self.space + np.array([_GAP, 0])) / [columns, math.ceil(len(self.views) / columns)]
        return np.asarray(share - [_GAP, _GAP + _HEADING * self.headed])

    def _scale_in(self, columns: int) -> float:
        size = self._sizes[:, 0].max(), self._tallest(columns).mean()
        return float(min(*self._cell(columns) / size, _LARGEST_LABEL / self.font))


def figures_of(
    views: Sequence[View], outputs: Outputs, conditions: Sequence[str] | None, wanted: Filter
) -> list[Callable[[float], Sheet]]:
    """Return what draws each view at a width, as the user's `outputs` ask. See `draw_panels`."""
    zoom = names_in(outputs.get("zoom"))
    views = framed(views, [gene for gene in zoom if gene != NONE])
    enlarge = NONE not in zoom and outputs.get("width") != "readable"
    draw = partial(draw_panels, title=outputs.get("title"), conditions=conditions, wanted=wanted)
    plain = map(with_plain_lines, views) if outputs.get("plain_lines") else views
    return [partial(draw, view, enlarge=enlarge) for view in plain]


def draw_panels(
    view: View,
    width: float,
    *,
    title: str | None = None,
    conditions: Sequence[str] | None = None,
    wanted: Filter | None = None,
    enlarge: bool = True,
) -> Sheet:
    """Draw what passes a filter, in some conditions. With an empty list, that is the shown one.

    If none are named, a few are all drawn where their labels can still be read. Unless its nodes
    have been placed, a view is laid out again, or thinned, where its labels need that.

    Parameters
    ----------
    width
        The figure's width in points.
    title
        Replaces the experiment's or the condition's name.
    conditions
        The names of those that get a panel.
    wanted
        The filter.
    enlarge
        Whether a drawing whose labels are too small gets a panel with the part that responded.
        One with a `frame` gets that part in any case.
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

    is_small = enlarge and round(grids[0].label, 1) < SMALLEST_LABEL
    if view.drawing and len(grids) == 1 and (is_small or view.frame is not None):
        grids = _with_enlargement(grids[0])

    captions = replace(captions, panels=grids[-1].views)
    top = captions.above
    figure = blank(width, top + sum(grid.height for grid in grids) + captions.below)
    figure.label_size = max(grid.label for grid in grids if grid.labelled)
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
    own = shown.view
    is_same = (shown.edges == own.shown).all() and (shown.nodes == own.shown_nodes).all()
    if is_same or view.placed is not None or view.drawing:
        panel = shown.as_view()
    else:
        panel = replace(shown.as_view(own.positions), placed=None)
    return replace(panel, caption=[*panel.caption, *filter_in_words(wanted)])


def _readable(grid: Grid, *, tidy: bool) -> Grid:
    """Fit each view to its panel. Those with the same edges stay alike."""
    first = grid.views[0]
    if first.cards and len(grid.views) > 1 and grid.label >= SMALLEST_LABEL:
        return grid  # in rows of their own heights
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


def _with_enlargement(grid: Grid) -> list[Grid]:
    """Put a whole drawing above one part of it, which has a panel for each condition."""
    whole = Grid(grid.views[:1], grid.space * [1, _OVERVIEW])
    part = Grid(grid.views, grid.space - np.array([0, whole.height]))
    kept, room = grid.views[0].frame, part.room()
    if kept is None and (kept := responding(grid.views, _FILLED * room)) is None:
        return [grid]
    needed = (np.ptp(kept, axis=0) / room).max()
    share = max(SMALLEST_LABEL / _ENLARGED_LABEL, min(needed / _FILLED, 1), needed)
    frame = between_boxes(
        widened(kept, share * room, whole.pictures[0][1]), whole.views[0], kept, room
    )
    return [replace(whole, frame=frame), replace(part, frame=frame, is_enlarged=True)]


def _with_thumbnails(large: Grid, names: list[str], space: Floats) -> list[Grid]:
    """Put one panel above its edges in each condition, without labels."""
    small = [large.views[0].in_condition(name) for name in names]
    return [large, Grid(small, space - np.array([0, large.height]), labelled=False)]
