"""The heatmap of a comparison: a row for each condition and a column for each edge.

Conditions run down the page, so that any number of them can be named at any width.
"""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import ListedColormap, Normalize
from matplotlib.figure import Figure
from matplotlib.image import PcolorImage
from scipy.optimize import isotonic_regression

from cyplugin.analyses.compare.clusters import Cluster
from cyplugin.base.wording import counted
from cyplugin.figures.rendering import axes_at, blank, canvas_at, draw_legend
from cyplugin.model.drawing import Label, width_of
from cyplugin.views import style
from cyplugin.views.legend import flux_key
from engine.base import Floats
from engine.clustering import Tree

_FONT, _LINE = 7.0, 9.0
_WIDER_FONT = 1.2
"""Words take this much more room where Arial is missing."""
_MARGIN, _TREE, _BAR = 4.0, 48.0, 5.0
_KEY_SCALE, _KEY_WIDTH = 0.52, 112.0
_INK, _GREYS = "#222222", ("#444444", "#AAAAAA")


def heatmap(
    relative: pd.DataFrame, tree: Tree, clusters: list[Cluster], limit: float, width: float
) -> Figure:
    """Draw relative flux, from -`limit` to `limit`, under its dendrogram and over its clusters."""
    names = [_fitted(name, 0.36 * width) for name in relative.index]
    left = _MARGIN + 3 + max(map(_width, names))
    across = width - left - _MARGIN
    down = len(names) * float(np.clip(110 / len(names), _LINE, 24))
    bar_top = _MARGIN + _TREE + down + 2
    list_top = bar_top + _BAR + 2.4 * _LINE
    list_height = len(clusters) * _LINE
    key = flux_key(limit)
    beside = across > 2.5 * _KEY_WIDTH
    key_top = list_top - _LINE / 2 + (0 if beside else list_height + _LINE / 2)
    height = max(list_top + list_height, key_top + key.height * _KEY_SCALE) + _MARGIN

    figure, top = blank(width, height), _MARGIN + _TREE
    _draw_cells(axes_at(figure, left, top, across, down), relative.to_numpy()[:, tree.order], limit)
    page = canvas_at(figure, 0, 0, np.array([[0, 0], [width, height]]), 1.0)
    bounds = left + across * np.cumsum([0, *(c.edges for c in clusters)]) / len(tree.order)
    page.vlines(bounds[1:-1], top, top + down, colors="white", linewidths=0.6)
    _draw_tree(page, tree, left, across)
    for row, name in enumerate(names):
        _write(page, left - 3, top + (row + 0.5) * down / len(names), name, "right")
    _write(page, left - 3, bar_top + _BAR / 2, "Cluster", "right")
    _draw_bar(page, bounds, bar_top)
    if beside:
        _list_clusters(page, clusters, left, list_top, width - left - _KEY_WIDTH)
        draw_legend(figure, key, width - _KEY_WIDTH, key_top, _KEY_SCALE)
    else:
        _list_clusters(page, clusters, _MARGIN, list_top, width - _MARGIN)
        draw_legend(figure, key, _MARGIN, key_top, _KEY_SCALE)
    return figure


def _draw_tree(page: Axes, tree: Tree, left: float, across: float) -> None:
    """Draw the joins in order. SciPy's `dendrogram` recurses too deeply when many edges tie."""
    floor = _MARGIN + _TREE - 1
    x = (left + (np.argsort(tree.order) + 0.5) * across / len(tree.order)).tolist()
    y = [floor] * len(x)
    stretch = (_TREE - 1) / (tree.linkage[-1, 2] or 1.0)
    joins = []
    for (a, b), distance in zip(tree.linkage[:, :2].astype(int), tree.linkage[:, 2], strict=True):
        x.append((x[a] + x[b]) / 2)
        y.append(floor - distance * stretch)
        joins.append([(x[a], y[a]), (x[a], y[-1]), (x[b], y[-1]), (x[b], y[b])])
    page.add_artist(LineCollection(joins, colors=_INK, linewidths=0.35))


def _draw_cells(axes: Axes, table: Floats, limit: float) -> None:
    """Fill the axes. `imshow` would take most of a gigabyte to enlarge the table to 600 dpi."""
    colours = ListedColormap(style.ramp("EDGE_LINE_COLOR", np.linspace(-1, 1, 255)))
    axes.add_image(PcolorImage(axes, A=table, cmap=colours, norm=Normalize(-limit, limit)))
    axes.set(xlim=(0, table.shape[1]), ylim=(table.shape[0], 0))
    axes.set_axis_off()


def _draw_bar(page: Axes, bounds: Floats, top: float) -> None:
    """Mark the clusters, and number them as near their middles as leaves room to read."""
    page.bar(bounds[:-1], _BAR, np.diff(bounds), top, align="edge", color=_GREYS, linewidth=0)
    middles = (bounds[:-1] + bounds[1:]) / 2
    widths = np.array([_width(str(k + 1)) + 2.5 for k in range(len(middles))])
    steps = np.cumsum(widths) - (widths + widths[0]) / 2
    first = isotonic_regression(middles - steps).x
    places = steps + np.minimum(np.maximum(first, bounds[0] + 3), bounds[-1] - 3 - steps[-1])
    for number, (middle, place) in enumerate(zip(middles, places, strict=True), start=1):
        page.plot([middle, place], [top + _BAR, top + _BAR + 4], color=_INK, linewidth=0.35)
        _write(page, place, top + _BAR + _LINE, str(number), "center", bold=True)


def _list_clusters(
    page: Axes, clusters: list[Cluster], left: float, top: float, room: float
) -> None:
    indent = _width(str(len(clusters))) + 5
    for row, cluster in enumerate(clusters):
        y, size = top + (row + 0.5) * _LINE, f" ({counted(cluster.edges, 'edge')})"
        genes = _as_many_as_fit(cluster.leading, room - indent - _MARGIN - _width(size))
        _write(page, left, y, str(cluster.number), "left", bold=True)
        _write(page, left + indent, y, genes + size, "left")


def _write(page: Axes, x: float, y: float, text: str, side: str, *, bold: bool = False) -> None:
    weight = "bold" if bold else "normal"
    page.text(x, y, text, size=_FONT, color=_INK, weight=weight, ha=side, va="center_baseline")


def _width(text: str) -> float:
    return _WIDER_FONT * width_of(Label(text, _FONT))


def _as_many_as_fit(names: list[str], room: float) -> str:
    """List whole names, since half of one reads as another gene."""
    lists = (", ".join(names[:count]) for count in range(len(names), 1, -1))
    return next((text for text in lists if _width(text) <= room), _fitted("".join(names[:1]), room))


def _fitted(text: str, room: float) -> str:
    """Shorten text in its middle, since names of conditions tend to differ at their ends."""
    whole = fitted = " ".join(text.split())
    keep = min(len(whole) // 2, 60)
    while _width(fitted) > room and keep > 1:
        keep -= 1
        fitted = f"{whole[:keep]}…{whole[-keep:]}"
    return fitted
