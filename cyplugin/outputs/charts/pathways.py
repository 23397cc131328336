"""The bar chart of the best pathways: their FDR or score, and the share of genes up and down."""

from textwrap import shorten

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator

from cyplugin.figures.rendering import blank
from cyplugin.model.cells import text
from cyplugin.model.experiment import Quantity
from cyplugin.outputs.charts.plot import BLUE, GREY, INK, RED, WIDE, Plot

_MOST, _ROW, _BELOW = 20, 11, 36


def draw_pathways(plot: Plot, width: float) -> Figure:
    """Draw the best pathways of the shown condition."""
    quantities: tuple[Quantity, ...] = ("p", "fdr", "score", "up", "down")
    table = plot.table.rename(columns={plot.shown.column(its): its for its in quantities})
    best = table.dropna(subset="score").sort_values(["p", "score"], ascending=[True, False])[:_MOST]
    is_tested, level = best["fdr"].notna().any(), plot.level
    remark = f"Dark bars are significant. The dashed line is an FDR of {level:g}."
    if not is_tested:
        remark = "A ranking, not a test: there are no replicates or p-values."
    elif not (best["fdr"] <= level).any():
        remark = "No pathway is significant, so their order is only a ranking."
    heading = plot.heading(f"Best pathways: {plot.shown.title}", remark, width)
    height = heading.height + _BELOW + _ROW * len(best)
    figure = blank(width, height)
    figure.set_layout_engine("constrained", rect=(0, 0, 1, 1 - heading.height / height))
    heading.draw(figure)
    left, right = figure.subplots(1, 2, sharey=True)
    most = 55 if width > WIDE else 30
    left.set_yticks(
        range(len(best)), [shorten(k, most, placeholder="…") for k in text(best["name"])]
    )
    left.set_ylim(len(best) - 0.4, -0.6)
    if is_tested:
        _evidence(left, best["fdr"].to_numpy(dtype=float), level)
    else:
        left.barh(range(len(best)), best["score"], color=GREY)
        left.set_xlabel("Score")
    _directions(right, best["up"], best["down"], best["genes"])
    for axes in (left, right):
        axes.tick_params(axis="y", length=0)
        axes.spines[["top", "right", "left"]].set_visible(False)
    return figure


def _evidence(axes: Axes, fdr: np.ndarray, limit: float) -> None:
    colours = np.where(fdr <= limit, INK, GREY)
    axes.barh(range(len(fdr)), -np.log10(fdr.clip(min=1e-300)), color=colours)
    axes.axvline(-np.log10(limit), color=GREY, linewidth=0.75, linestyle="dashed")
    axes.set_xlabel("\N{MINUS SIGN}log10 FDR")


def _directions(axes: Axes, up: pd.Series, down: pd.Series, genes: pd.Series) -> None:
    rows = range(len(genes))
    axes.barh(rows, -100 * down / genes, color=BLUE)
    axes.barh(rows, 100 * up / genes, color=RED)
    axes.xaxis.set_major_locator(MaxNLocator(4))
    axes.xaxis.set_major_formatter(FuncFormatter(lambda share, _: f"{abs(share):g}"))
    axes.set_xlabel("Genes down | up (%)")
