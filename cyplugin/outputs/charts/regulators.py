"""The chart of ranked regulators: bars in one condition, beside a heat map of all."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from cyplugin.figures.rendering import POINTS_PER_INCH, SMALLEST_LABEL, axes_at, blank, write
from cyplugin.model.cells import text
from cyplugin.model.experiment import Quantity
from cyplugin.outputs.charts.plot import BLUE, GREY, INK, MARGIN, RED, WIDE, Plot
from cyplugin.views import style
from engine.base import Bools, Floats, Ints

_MOST, _LEAST, _ECHOES = 12, 10, 2
"""A panel has up to so many leaders, is filled up to so many names, and so many echoes of each."""
_ROW, _ABOVE, _BELOW, _LETTER, _FDR, _GAP = 9.5, 14.0, 30.0, 5.0, 36.0, 14.0
_CELL, _KEY, _INDENT, _LONGEST, _LONGEST_NAME = 20.0, 38.0, 8.0, 28, 14
_PALE = 0.45


@dataclass(frozen=True)
class Panel:
    """The regulators of one kind. Arrays have a row for each, and a column for each condition."""

    title: str
    names: np.ndarray
    activity: Floats
    fdr: Floats
    leader: Ints
    """The row of the regulator that accounts for one that stands out, or its own. Else -1."""
    shown: int
    echoes: int = _ECHOES
    """How many are listed under a leader."""

    @classmethod
    def of(cls, title: str, table: pd.DataFrame, plot: Plot) -> "Panel":
        """Take some rows of `regulators.tsv`."""

        def columns(quantity: Quantity) -> pd.DataFrame:
            return table.reindex(columns=[its.column(quantity) for its in plot.conditions])

        names = text(table["name"])
        row_of = {name: row for row, name in reversed(list(enumerate(names)))}
        leader = columns("leader").map(lambda name: row_of.get(name, -1)).to_numpy(dtype=int)
        numbers = columns("activity").to_numpy(float), columns("fdr").to_numpy(float)
        return cls(title, np.asarray(names), *numbers, leader, plot.conditions.index(plot.shown))

    @property
    def leads(self) -> Bools:
        """Mask of those that stand out in a condition, and are no other's echo."""
        return np.asarray(self.leader == np.arange(len(self.names))[:, None])

    @property
    def is_echo(self) -> Bools:
        """Mask of the echoes in the shown condition."""
        return np.asarray((self.leader[:, self.shown] >= 0) & ~self.leads[:, self.shown])

    def rows(self) -> list[int]:
        """Choose the leaders of any condition, most active first, each followed by its echoes."""
        size, bar = np.abs(np.nan_to_num(self.activity)), self.activity[:, self.shown]
        as_leader, leader = (size * self.leads).max(axis=1), self.leader[:, self.shown]
        order = np.lexsort((-size[:, self.shown], -as_leader))
        head_of = np.where(self.is_echo, leader, np.arange(len(bar)))
        count = np.clip(len(set(head_of[as_leader > 0])), _LEAST, _MOST)
        order = order[(as_leader[order] > 0) | ~np.isnan(bar[order])]
        heads = pd.unique(head_of[order])[:count]
        rows = []
        for head in heads[np.argsort(-np.nan_to_num(bar[heads]), kind="stable")]:
            echoes = order[self.is_echo[order] & (leader[order] == head)]
            rows += [head, *echoes[: self.echoes]]
        return rows


def draw_regulators(plot: Plot, width: float) -> Figure:
    """Draw a panel for the enzymes and one for the factors, if there are such."""
    is_factor = (plot.table["kind"] == "factor").to_numpy()
    kinds = {"Kinases and phosphatases": ~is_factor, "Transcription factors": is_factor}
    panels = [Panel.of(title, plot.table[own], plot) for title, own in kinds.items() if own.any()]
    has_heat = len(plot.conditions) > 1
    abreast = len(panels) if width > WIDE and not has_heat else 1
    if abreast < len(panels):  # or the two would not fit a page
        panels = [replace(panel, echoes=1) for panel in panels]
    heading = plot.heading(f"Regulators: {plot.shown.title}", _remark(panels, plot), width)
    longest = max(len(_short(its.title)) for its in plot.conditions)
    below = max(_BELOW, 14 + 3.4 * longest * has_heat)
    heights = [_ABOVE + _ROW * max(len(panel.rows()), 4) + below for panel in panels]
    figure = blank(width, heading.height + (max(heights) if abreast > 1 else sum(heights)))
    heading.draw(figure)
    across = (width - 2 * MARGIN - _GAP * (abreast - 1)) / abreast
    for k, panel in enumerate(panels):
        left = MARGIN + (k % abreast) * (across + _GAP)
        top = heading.height + (0 if abreast > 1 else sum(heights[:k]))
        _draw_panel(figure, panel, plot, (left, top), across)
    return figure


def _remark(panels: list[Panel], plot: Plot) -> str:
    """Say how sure the ranking is, and what its marks mean."""
    fdr = np.concatenate([panel.fdr[:, panel.shown] for panel in panels])
    remark = f"Inferred from their targets. Grey bars are not significant (FDR > {plot.level:g})."
    if np.isnan(fdr).all():
        remark = "A ranking, not a test: there are no replicates or p-values."
    elif not (fdr <= plot.level).any():
        remark = "No regulator is significant, so their order is only a ranking."
    if any(panel.leads[:, panel.shown].any() for panel in panels):
        remark += " Those in bold stand out from the rest."
    elif np.isnan(fdr).all():
        remark += " None stands out from the rest."
    if any(panel.is_echo[panel.rows()].any() for panel in panels):
        remark += " An indented one shares its leader's targets or family, and may only echo it."
    if len(plot.conditions) > 1 and any((panel.fdr <= plot.level).any() for panel in panels):
        remark += f" A dot marks an FDR of {plot.level:g} or less."
    return remark


def _draw_panel(
    figure: Figure, panel: Panel, plot: Plot, corner: tuple[float, float], across: float
) -> None:
    (left, top), rows, count = corner, panel.rows(), len(plot.conditions)
    write(figure, left, top + 3, panel.title, weight="bold")
    top, height = top + _ABOVE, _ROW * max(len(rows), 1)
    fdr = panel.fdr[rows, panel.shown]
    numbers = _FDR * bool(np.isfinite(fdr).any())
    names = [_short(name, _LONGEST_NAME) for name in panel.names[rows]]
    labels = _INDENT + MARGIN + _LETTER * max([6, *map(len, names)])
    room = across - labels - numbers
    heat = min(_CELL * count, 0.6 * (room - _KEY)) if count > 1 else 0.0
    bars = room - (heat + _KEY + MARGIN if heat else MARGIN)
    _bars(axes_at(figure, left + labels, top, bars, height), panel, rows, plot)
    right = left + labels + bars + numbers
    if numbers:
        write(figure, right - MARGIN, top - 2, "FDR", ha="right", va="bottom", color=INK)
    for place, row in enumerate(rows):
        middle, is_echo = top + _ROW * (place + 0.5), panel.is_echo[row]
        weight = "bold" if panel.leads[row, panel.shown] else "normal"
        name, ink = names[place], INK if is_echo else "black"
        write(figure, left + _INDENT * is_echo, middle, name, va="center", weight=weight, color=ink)
        if np.isfinite(fdr[place]):
            said = f"{fdr[place]:.2g}" if fdr[place] >= 1e-3 else f"{fdr[place]:.1e}"
            write(figure, right - MARGIN, middle, said, va="center", ha="right", color=INK)
    if heat:
        key = axes_at(figure, right + MARGIN + heat + 6, top, 5, min(height, 60))
        _heat(axes_at(figure, right + MARGIN, top, heat, height), key, panel, rows, plot)


def _bars(axes: Axes, panel: Panel, rows: list[int], plot: Plot) -> None:
    activity, fdr = panel.activity[rows, panel.shown], panel.fdr[rows, panel.shown]
    colours = np.where(fdr > plot.level, GREY, np.where(activity > 0, RED, BLUE))
    bars = axes.barh(range(len(rows)), np.nan_to_num(activity), 0.72, color=colours)
    for bar, is_echo in zip(bars, panel.is_echo[rows], strict=True):
        bar.set_alpha(_PALE if is_echo else 1)
    for row in range(0, len(rows), 2):  # these lead the eye from a name to its bar
        axes.axhspan(row - 0.5, row + 0.5, color="#F5F5F5", linewidth=0, zorder=0)
    axes.axvline(0, color="black", linewidth=0.6)
    where = f" in {_short(plot.shown.title)}" * (len(plot.conditions) > 1 and bool(plot.title))
    axes.set(ylim=(max(len(rows), 1) - 0.5, -0.5), yticks=[], xlabel=f"Activity (t){where}")
    axes.use_sticky_edges = False
    axes.xaxis.set_major_locator(MaxNLocator("auto", steps=[1, 2, 5, 10]))
    axes.spines[["top", "right", "left"]].set_visible(False)


def _heat(axes: Axes, key: Axes, panel: Panel, rows: list[int], plot: Plot) -> None:
    activity = panel.activity[rows]
    limit = np.abs(np.nan_to_num(activity)).max(initial=1.0)
    ramp = style.ramp("NODE_BACKGROUND_COLOR", np.linspace(-1, 1, 21))
    colours = LinearSegmentedColormap.from_list("activity", ramp).with_extremes(bad="#DDDDDD")
    cells = axes.pcolormesh(activity, cmap=colours, vmin=-limit, vmax=limit, ec="white", lw=0.5)
    row, column = np.nonzero(panel.fdr[rows] <= plot.level)
    inks = np.where(np.abs(activity[row, column]) > 0.7 * limit, "white", "black")
    axes.scatter(column + 0.5, row + 0.5, s=3, c=inks, linewidths=0)
    axes.set(ylim=(len(rows), 0), yticks=[], frame_on=False)
    cell = axes.bbox.width * POINTS_PER_INCH / axes.figure.dpi / len(plot.conditions)
    step = int(np.ceil(SMALLEST_LABEL / cell))
    places = np.arange(panel.shown % step, len(plot.conditions), step)
    titles = [_short(plot.conditions[k].title) for k in places]
    if cell < _ROW:
        axes.set_xticks(places + 0.5, titles, rotation=90, size=SMALLEST_LABEL)
    else:
        axes.set_xticks(places + 0.5, titles, rotation=45, ha="right", rotation_mode="anchor")
    axes.get_xticklabels()[panel.shown // step].set(weight="bold")
    axes.tick_params(length=0)
    bar = axes.figure.colorbar(cells, cax=key, ticks=MaxNLocator(3, symmetric=True))
    bar.outline.set(visible=False)
    bar.set_label("Activity (t)", labelpad=0)


def _short(name: str, most: int = _LONGEST) -> str:
    return name if len(name) <= most else name[: most - 1] + "…"
