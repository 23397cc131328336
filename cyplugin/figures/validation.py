"""The methods' networks side by side, above correlation along kept and dropped edges."""

from dataclasses import replace
from math import ceil
from string import ascii_lowercase

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from cyplugin.summary import counted
from cyplugin.validation.pairs import Pairs
from cyplugin.views import style
from cyplugin.views.view import View
from cyplugin.writers.figure import draw_network, extent, place
from engine.base import Bools

MAX_EDGES = 20_000
"""A panel with more draws an even sample of them."""

_FONT, _SMALLEST_LABEL = 7.0, 5.0
_TITLE, _KEY, _BOXES, _GAP = 24.0, 34.0, 150.0, 8.0
_GROUPS = {"kept": "#E69F00", "dropped": "#D9D9D9"}


def validation_figure(view: View, pairs: Pairs, width: float) -> Figure:
    """Draw each method's edges on the nodes of the reduction's `view`, `width` points wide."""
    panels = _panels(pairs)
    columns = 3 if len(panels) > 4 and width > 400 else 2
    cell = (width + _GAP) / columns
    low, high = extent(view)
    scale = min(0.6, *((cell - _GAP) / (high - low)))
    across, down = (high - low) * scale
    bottom = ceil(len(panels) / columns) * (_TITLE + down)
    figure = Figure(figsize=(width / 72, (bottom + _KEY + _BOXES) / 72))

    for number, (title, chosen) in enumerate(panels.items()):
        left, top = number % columns * cell, number // columns * (_TITLE + down)
        joined = np.unique(pairs.ends[chosen])
        counts = f"{counted(int(chosen.sum()), 'edge')}, {len(joined)} of {len(view.nodes)} nodes"
        counts += " (a sample drawn)" if chosen.sum() > MAX_EDGES else ""
        _heading(figure, left, top, number, title)
        _write(figure, left + 10, top + 11, counts, size=_FONT - 1)
        axes = place(figure, left + (cell - _GAP - across) / 2, top + _TITLE - 3, low, high, scale)
        draw_network(axes, _with_edges(view, pairs, chosen, scale), scale)
    _key(figure, view, bottom)
    _heading(figure, 0, bottom + _KEY, len(panels), "Correlation along kept and dropped edges")
    _boxes(
        _axes(figure, 32, bottom + _KEY + 28, width - 36, _BOXES - 62), pairs, narrow=width < 400
    )
    marks = "Boxes: quartiles. Whiskers: 5th and 95th percentiles. Diamonds: means."
    _write(figure, 32, bottom + _KEY + _BOXES - 8, marks, size=_FONT - 1)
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


def _with_edges(view: View, pairs: Pairs, chosen: Bools, scale: float) -> View:
    """Give the view's nodes a plain line for each chosen pair, the best correlated on top."""
    ends, first = np.unique(np.sort(pairs.ends[chosen], axis=1), axis=0, return_index=True)
    r = pairs.table["correlation"].to_numpy()[chosen][first]
    order = np.argsort(np.nan_to_num(np.abs(r)), kind="stable")
    order = order[:: max(1, ceil(chosen.sum() / MAX_EDGES))]
    joined = np.isin(np.arange(len(view.nodes)), ends)
    nodes = view.nodes.assign(value=np.where(joined, np.nan, 0.0))  # grey, or white if alone
    if style.default("NODE_LABEL_FONT_SIZE") * scale < _SMALLEST_LABEL:
        nodes = nodes.assign(label="", width=style.default("NODE_HEIGHT"))
    return replace(
        view,
        nodes=nodes,
        edges=pd.DataFrame({"correlation": r[order], "head": "none"}),
        pairs=ends[order],
        shown=np.ones(len(order), dtype=bool),
        placed=view.positions,
    )


def _key(figure: Figure, view: View, top: float) -> None:
    assert view.colouring is not None
    limit = view.colouring.edge_limit
    ramp = np.linspace(-1, 1, 65)
    colours = style.ramp("EDGE_LINE_COLOR", ramp)
    bar = _axes(figure, 78, top + 4, 66, 6)
    bar.imshow(
        [ramp],
        cmap=LinearSegmentedColormap.from_list("r", colours),
        aspect="auto",
        extent=(-1, 1, 0, 1),
    )
    bar.set_xticks([-1, 0, 1], [f"≤ \u2212{limit:g}", "0", f"≥ {limit:g}"])
    bar.set_yticks([])
    _write(figure, 10, top + 3.5, "Edge: Pearson's r")
    _write(figure, 160, top + 3.5, "White node: no edge")


def _boxes(axes: Axes, pairs: Pairs, *, narrow: bool) -> None:
    """Draw quartiles, the 5th and 95th percentiles and the mean of each group."""
    log_p, contrasts = pairs.table["log_p"], pairs.contrasts()
    line = {"color": "#333333", "linewidth": 0.6}
    small = _FONT - 1
    labels = []
    for x, (split, row) in enumerate(zip(pairs.splits().values(), contrasts, strict=True)):
        for side, group, colour in zip((-0.19, 0.19), split, _GROUPS.values(), strict=True):
            if len(numbers := log_p[group].dropna()):
                axes.boxplot(
                    numbers,
                    positions=[x + side],
                    widths=0.3,
                    whis=(5, 95),
                    showfliers=False,
                    showmeans=True,
                    patch_artist=True,
                    boxprops={"facecolor": colour, "linewidth": 0.6},
                    medianprops=line,
                    whiskerprops=line,
                    capprops=line,
                    meanprops={"marker": "D", "ms": 2.5, "mfc": "black", "mec": "black"},
                )
        axes.text(
            x, 1.02, row.verdict, size=small, ha="center", transform=axes.get_xaxis_transform()
        )
        kept, dropped = f"{row.kept:,}", f"{row.dropped:,}"
        counts = f"{kept} /\n{dropped}" if narrow else f"{kept} kept, {dropped} dropped"
        labels.append(f"{row.comparison.capitalize()}\n{counts}")
    axes.set_xticks(range(len(labels)), labels)
    axes.set(xlim=(-0.5, len(labels) - 0.5), ylim=(0, None))
    axes.set_ylabel("\u2212log10 p of the correlation", size=_FONT, labelpad=2)
    axes.spines[["top", "right"]].set_visible(False)
    keys = [Patch(fc=fill, ec="black", lw=0.6, label=name) for name, fill in _GROUPS.items()]
    axes.legend(
        handles=keys,
        loc="lower right",
        bbox_to_anchor=(1, 1.1 if narrow else 1.19),
        ncols=2,
        frameon=False,
        fontsize=small,
        borderpad=0,
        borderaxespad=0,
    )


def _axes(figure: Figure, left: float, top: float, across: float, down: float) -> Axes:
    """Add axes with small ticks, placed in points from the top left corner."""
    width, height = figure.get_size_inches() * 72
    axes = figure.add_axes((left / width, 1 - (top + down) / height, across / width, down / height))
    axes.tick_params(labelsize=_FONT - 1, length=2, width=0.5, pad=2)
    axes.spines[:].set_linewidth(0.5)
    return axes


def _heading(figure: Figure, left: float, top: float, number: int, title: str) -> None:
    _write(figure, left + 1, top + 1, ascii_lowercase[number], size=_FONT + 1, weight="bold")
    _write(figure, left + 10, top + 2, title, weight="bold")


def _write(
    figure: Figure, left: float, top: float, text: str, size: float = _FONT, weight: str = "normal"
) -> None:
    width, height = figure.get_size_inches() * 72
    figure.text(left / width, 1 - top / height, text, size=size, weight=weight, va="top")
