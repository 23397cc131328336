"""A view on a journal page: a title, a panel for each chosen condition, and one legend."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from cyplugin.base.errors import InputError
from cyplugin.base.options.delivery import ALL, COLUMN_MM, PANELS
from cyplugin.figures.canvas import POINTS_PER_MM, Sheet, blank
from cyplugin.figures.captions import Captions
from cyplugin.figures.drawing import SMALLEST_LABEL
from cyplugin.figures.grid import Grid
from cyplugin.model.experiment import find_condition
from cyplugin.views.filters.captions import in_words
from cyplugin.views.filters.filtering import Filter, apply
from cyplugin.views.pictures.fitting import fitted
from cyplugin.views.pictures.stripes import striped_conditions
from cyplugin.views.view import View
from engine.base import Floats

_PAGE = 649.0
"""The height of a page, in points: 229 mm. One that is wider than two columns grows in step."""
_SPARE = 17.0
"""Room for the lines of caption that thinning can add."""
_FEW = 6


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
    return replace(panel, caption=[*panel.caption, *in_words(wanted)])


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
