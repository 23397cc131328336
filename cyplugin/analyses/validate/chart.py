"""The methods' networks side by side, above correlation along kept and dropped edges."""

from dataclasses import replace
from math import ceil
from string import ascii_lowercase
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from cyplugin.analyses.validate.comparison import Contrast, Pairs
from cyplugin.base.wording import counted
from cyplugin.figures.rendering import (
    SMALLEST_LABEL,
    axes_at,
    blank,
    canvas_at,
    draw_box,
    draw_parts,
    write,
)
from cyplugin.model.drawing import WHITE, Box, Drawing
from cyplugin.views import style
from cyplugin.views.picture import node_boxes
from cyplugin.views.primitives import Path, extent, primitives
from cyplugin.views.view import View
from engine.base import Bools, Floats, Ints

_MOST_DRAWN = 20_000
"""A panel with more draws an even sample of them."""

_SMALL = 6.0
_TITLE, _KEY, _BOXES, _GAP = 24.0, 34.0, 174.0, 8.0
_GROUPS = {"kept": "#E69F00", "dropped": "#D9D9D9"}
_NOTES = (
    "Boxes: quartiles. Whiskers: 5th and 95th percentiles. Diamonds: means.",
    "p: against shuffled gene labels.",
    "In brackets: the paper's Welch test, which also finds differences in noise.",
)
_MARKS: dict[str, Any] = {
    "medianprops": {"color": "#333333", "linewidth": 0.6},
    "meanprops": {"marker": "D", "ms": 2.5, "mfc": "black", "mec": "black"},
    "showmeans": True,
}


def validation_figure(view: View, pairs: Pairs, contrasts: list[Contrast], width: float) -> Figure:
    """Draw each method's edges on the nodes of the reduction's `view`, `width` points wide."""
    assert view.colouring is not None
    limit, boxes = view.colouring.edge_limit, tuple(node_boxes(view))
    panels, narrow = _panels(pairs), width < 400
    columns = 2 if narrow or len(panels) <= 4 else 3
    cell, corners = (width + _GAP) / columns, np.add(extent(Drawing(boxes)), [[-8], [8]])
    scale = min(0.6, *(cell - _GAP) / np.ptp(corners, axis=0))
    across, down = np.ptp(corners, axis=0) * scale
    bottom = ceil(len(panels) / columns) * (_TITLE + down)
    figure = blank(width, bottom + _KEY + _BOXES)

    for number, (title, chosen) in enumerate(panels.items()):
        left, top = number % columns * cell, number // columns * (_TITLE + down)
        joined = np.unique(pairs.ends[chosen])
        counts = f"{counted(int(chosen.sum()), 'edge')}, {len(joined)} of {len(view.nodes)} nodes"
        counts += " (a sample drawn)" if chosen.sum() > _MOST_DRAWN else ""
        _heading(figure, left, top, number, title)
        write(figure, left + 10, top + 11, counts, size=_SMALL)
        inset = (cell - _GAP - across) / 2
        axes = canvas_at(figure, left + inset, top + _TITLE - 3, corners, scale)
        _draw_lines(axes, view.positions, _lines(pairs, chosen, limit), scale)
        _draw_nodes(axes, boxes, joined, scale)
    _key(figure, limit, bottom)
    top = bottom + _KEY
    _heading(figure, 0, top, len(panels), "Correlation along kept and dropped edges")
    _boxes(_axes(figure, 32, top + 36, width - 36, _BOXES - 86), pairs, contrasts, narrow=narrow)
    for line, note in enumerate(_NOTES, start=-len(_NOTES)):
        write(figure, 10, top + _BOXES + 8 * line, note, size=_SMALL)
    return figure


def _panels(pairs: Pairs) -> dict[str, Bools]:
    methods, splits = pairs.methods(), pairs.splits()
    panels = {
        name.capitalize(): methods[name] for name in ("direct", "connectivity", "shortest-path")
    }
    panels["Passage time (kept)"] = pairs.table["kept"].to_numpy()
    if "opening view" in splits:
        panels |= {name.capitalize(): splits[name][0] for name in ("opening view", "rank 1")}
    return panels


def _lines(pairs: Pairs, chosen: Bools, limit: float) -> pd.DataFrame:
    """Give each chosen pair one line and its `colour`, the best correlated last."""
    ends, first = np.unique(np.sort(pairs.ends[chosen], axis=1), axis=0, return_index=True)
    r = pairs.table["correlation"].to_numpy()[chosen][first].round(2)
    lines = pd.DataFrame(ends, columns=["a", "b"]).assign(r=r, strength=np.abs(r))
    lines["colour"] = style.evaluate("EDGE_LINE_COLOR", lines, "r", limit)
    step = max(1, ceil(chosen.sum() / _MOST_DRAWN))
    return lines.sort_values("strength", kind="stable", na_position="first")[::step]


def _draw_lines(axes: Axes, positions: Floats, lines: pd.DataFrame, scale: float) -> None:
    """Draw the lines of one correlation as one path, which is far quicker than a path for each."""
    paths, colours = [], []
    for _, alike in lines.groupby("r", sort=False, dropna=False):
        ends = positions[alike[["a", "b"]].to_numpy()]
        paths.append(np.insert(ends, 2, np.nan, axis=1).reshape(-1, 2))  # NaN lifts the pen
        colours.append(alike["colour"].iloc[0])
    width = style.default("EDGE_WIDTH") * scale
    axes.add_artist(LineCollection(paths, colors=colours, linewidths=width, zorder=-1))


def _draw_nodes(axes: Axes, boxes: tuple[Box, ...], joined: Ints, scale: float) -> None:
    """Draw the `joined` nodes grey and the others white, as squares if names could not be read."""
    labelled = scale * boxes[0].label.size >= SMALLEST_LABEL
    plain = (
        replace(
            box,
            width=box.width if labelled else box.height,
            fills=box.fills if box.node in joined else (WHITE,),
        )
        for box in boxes
    )
    parts = (part for box in plain for part in primitives(box))
    draw_parts(axes, [part for part in parts if labelled or isinstance(part, Path)], scale)


def _key(figure: Figure, limit: float, top: float) -> None:
    ramp = np.linspace(-1, 1, 65)
    colours = LinearSegmentedColormap.from_list("r", style.ramp("EDGE_LINE_COLOR", ramp))
    bar = _axes(figure, 78, top + 4, 66, 6)
    bar.imshow([ramp], cmap=colours, aspect="auto", extent=(-1, 1, 0, 1))
    bar.set_xticks([-1, 0, 1], [f"≤ \u2212{limit:g}", "0", f"≥ {limit:g}"])
    bar.set_yticks([])
    write(figure, 10, top + 3.5, "Edge: Pearson's r")
    write(figure, 160, top + 3.5, "White node: no edge")


def _boxes(axes: Axes, pairs: Pairs, contrasts: list[Contrast], *, narrow: bool) -> None:
    """Draw quartiles, the 5th and 95th percentiles and the mean of each group."""
    log_p = pairs.table["log_p"]
    labels, above = [], axes.get_xaxis_transform()
    for x, (split, row) in enumerate(zip(pairs.splits().values(), contrasts, strict=True)):
        for side, group, colour in zip((-0.19, 0.19), split, _GROUPS.values(), strict=True):
            if len(numbers := log_p[group].dropna().to_numpy()):
                draw_box(axes, numbers, x + side, colour, **_MARKS)
        axes.text(x, 1.11, row.verdict, size=_SMALL, ha="center", transform=above)
        welch = f"({row.welch})" * bool(row.welch)
        axes.text(x, 1.02, welch, size=_SMALL, color="#666666", ha="center", transform=above)
        kept, dropped = f"{row.kept:,}", f"{row.dropped:,}"
        counts = f"{kept} /\n{dropped}" if narrow else f"{kept} kept, {dropped} dropped"
        labels.append(f"{row.comparison.capitalize()}\n{counts}")
    axes.set_xticks(range(len(labels)), labels)
    axes.set(xlim=(-0.5, len(labels) - 0.5), ylim=(0, None))
    axes.set_ylabel("\u2212log10 p of the correlation", labelpad=2)
    axes.spines[["top", "right"]].set_visible(False)
    keys = [Patch(fc=fill, ec="black", lw=0.6, label=name) for name, fill in _GROUPS.items()]
    axes.legend(
        handles=keys,
        loc="lower right",
        bbox_to_anchor=(1, 1.2 if narrow else 1.29),
        ncols=2,
        frameon=False,
        fontsize=_SMALL,
        borderpad=0,
        borderaxespad=0,
    )


def _axes(figure: Figure, left: float, top: float, across: float, down: float) -> Axes:
    """Add axes with small ticks."""
    axes = axes_at(figure, left, top, across, down)
    axes.tick_params(labelsize=_SMALL, length=2, width=0.5, pad=2)
    axes.spines[:].set_linewidth(0.5)
    return axes


def _heading(figure: Figure, left: float, top: float, number: int, title: str) -> None:
    write(figure, left + 1, top + 1, ascii_lowercase[number], size=8, weight="bold")
    write(figure, left + 10, top + 2, title, weight="bold")
