"""The chart of samples: their depth or missing values, principal components and correlations."""

from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure, FigureBase
from matplotlib.ticker import EngFormatter, MaxNLocator, PercentFormatter

from cyplugin.figures.rendering import blank
from cyplugin.model.samples import SampleQuality
from engine.base import Ints

_COLOURS = "#7F7F7F", "#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#BBAA22"
"""Grey for the first group, and then much as Okabe and Ito chose for colour-blind readers."""
_SHAPES = "os^Dv<>"
_FLAGGED = "#C00000"
_ROW, _MARGINS, _MOST_NAMED, _LONGEST, _WIDE = 9, 62, 40, 28, 400


def draw_samples(assays: Mapping[str, SampleQuality], width: float) -> Figure:
    """Draw three panels for each assay: in a row or, if `width` is narrow, in two."""
    below = 0 if width > _WIDE else 170
    rows = (np.clip(len(quality.names), 12, _MOST_NAMED) for quality in assays.values())
    heights = [_MARGINS + _ROW * count + below for count in rows]
    figure = blank(width, sum(heights))
    figure.set_layout_engine("constrained")
    parts = figure.subfigures(len(assays), height_ratios=heights, squeeze=False).flat
    for part, (name, quality) in zip(parts, assays.items(), strict=True):
        panels = part.subplot_mosaic(
            "dc;pp" if below else "dcp", width_ratios=[3, 4] + [4] * (not below)
        )
        order = np.argsort(quality.group, kind="stable")
        _depth(panels["d"], quality, order)
        _correlations(part, panels["c"], quality, order)
        _components(panels["p"], quality)
        count = min(len(quality.levels), 4 if below == 0 else 2)
        part.legend(loc="outside lower center", ncols=count, frameon=False, handletextpad=0)
        part.suptitle(f"Samples of {name}" if name else "Samples", x=0.01, ha="left", weight="bold")
    return figure


def _depth(axes: Axes, quality: SampleQuality, order: Ints) -> None:
    amounts = 1 - quality.detected / quality.rows if quality.reads is None else quality.reads
    colours = [_COLOURS[group % len(_COLOURS)] for group in quality.group[order]]
    axes.barh(range(len(order)), amounts[order], color=colours)
    axes.set(xlim=(0, 1 if quality.reads is None else None), ylim=(len(order) - 0.5, -0.5))
    axes.set_title("Missing" if quality.reads is None else "Reads", size="medium")
    axes.xaxis.set_major_locator(MaxNLocator(1 if quality.reads is None else 3))
    axes.xaxis.set_major_formatter(PercentFormatter(1) if quality.reads is None else EngFormatter())
    names, flagged = _short_names(quality), {flag.sample for flag in quality.flags}
    named = {
        row: k
        for row, k in enumerate(order)
        if len(order) <= _MOST_NAMED or quality.names[k] in flagged
    }
    axes.set_yticks(list(named), [names[k] for k in named.values()])
    for label, k in zip(axes.get_yticklabels(), named.values(), strict=True):
        if quality.names[k] in flagged:
            label.set(color=_FLAGGED, weight="bold")
    axes.tick_params(axis="y", length=0)
    axes.spines[["top", "right"]].set_visible(False)


def _correlations(part: FigureBase, axes: Axes, quality: SampleQuality, order: Ints) -> None:
    """Draw the matrix, with its rows beside their bars and lines between the groups."""
    table = quality.likeness.correlation[np.ix_(order, order)]
    np.fill_diagonal(table, np.nan)
    image = axes.imshow(table, cmap="viridis", aspect="auto", interpolation="none")
    for border in np.flatnonzero(np.diff(quality.group[order])) + 0.5:
        axes.axhline(border, color="white", linewidth=1)
        axes.axvline(border, color="white", linewidth=1)
    axes.set(xticks=[], yticks=[], frame_on=False)
    axes.set_title("Correlation", size="medium")
    part.colorbar(image, ax=axes, pad=0.02, ticks=MaxNLocator(4)).outline.set(visible=False)


def _components(axes: Axes, quality: SampleQuality) -> None:
    points = quality.likeness.components
    for group, level in enumerate(quality.levels):
        turn, colour = divmod(group, len(_COLOURS))
        x, y = points[quality.group == group].T
        shape, label = _SHAPES[turn % len(_SHAPES)], level.replace("_", " ")[:_LONGEST]
        axes.scatter(x, y, s=18, color=_COLOURS[colour], marker=shape, label=label, linewidths=0)
    names = _short_names(quality)
    for k in (quality.names.index(flag.sample) for flag in quality.flags):
        x, y = points[k]
        axes.scatter(x, y, s=70, facecolor="none", edgecolor=_FLAGGED, linewidths=0.75)
        side = "right" if x > points[:, 0].min() + np.ptp(points[:, 0]) / 2 else "left"
        axes.annotate(names[k], (x, y), (0, 6), textcoords="offset points", ha=side, color=_FLAGGED)
    first, second = quality.likeness.explained
    axes.set(xlabel=f"PC1 ({first:.0%})", ylabel=f"PC2 ({second:.0%})", xticks=[], yticks=[])
    axes.margins(0.12)
    axes.set_title("Principal components", size="medium")
    axes.spines[["top", "right"]].set_visible(False)


def _short_names(quality: SampleQuality) -> list[str]:
    """Drop a start that all share, such as "LFQ intensity". Of a long one, keep the end."""
    names = quality.names
    while all(" " in name for name in names) and len({name.split()[0] for name in names}) == 1:
        names = [name.split(" ", 1)[1] for name in names]
    return [name if len(name) <= _LONGEST else "…" + name[1 - _LONGEST :] for name in names]
