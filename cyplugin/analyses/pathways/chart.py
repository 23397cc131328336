"""The bar chart of the best pathways: their FDR or score, and the share of genes up and down."""

from textwrap import shorten

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator

from cyplugin.figures.rendering import blank
from cyplugin.model.experiment import Condition
from cyplugin.model.values import Values
from cyplugin.views import style

_MOST, _ROW, _MARGINS = 20, 11, 50
_SURE, _UNSURE = "#404040", "#B0B0B0"
_WIDE = 400


def draw_ranking(table: pd.DataFrame, data: Values, condition: Condition, width: float) -> Figure:
    """Draw the best pathways of one condition."""
    score, fdr = f"score_{condition}", condition.column("fdr")
    best = table.sort_values([condition.column("p"), score], ascending=[True, False])[:_MOST]
    figure = blank(width, _MARGINS + _ROW * len(best))
    figure.set_layout_engine("constrained")
    left, right = figure.subplots(1, 2, sharey=True)
    names = [shorten(name, 55 if width > _WIDE else 30, placeholder="…") for name in best["name"]]
    left.set_yticks(range(len(best)), names)
    left.set_ylim(len(best) - 0.4, -0.6)
    if best[fdr].isna().all():
        left.barh(range(len(best)), best[score], color=_UNSURE)
        left.set_xlabel("Score")
        remark = "A ranking, not a test: there are no replicates or p-values"
    else:
        _evidence(left, best[fdr].to_numpy(), data.facts.changed_fdr)
        remark = "" if (best[fdr] <= data.facts.changed_fdr).any() else "No pathway is significant"
    _directions(right, best[f"up_{condition}"], best[f"down_{condition}"], best["genes"])
    title = f"Best pathways: {condition.title}\n{remark}".strip()
    figure.suptitle(title, x=0.01, ha="left", weight="bold")
    for axes in (left, right):
        axes.tick_params(axis="y", length=0)
        axes.spines[["top", "right", "left"]].set_visible(False)
    return figure


def _evidence(axes: Axes, fdr: np.ndarray, limit: float) -> None:
    colours = np.where(fdr <= limit, _SURE, _UNSURE)
    axes.barh(range(len(fdr)), -np.log10(fdr.clip(min=1e-300)), color=colours)
    axes.axvline(-np.log10(limit), color=_UNSURE, linewidth=0.75, linestyle="dashed")
    axes.set_xlabel("\N{MINUS SIGN}log10 FDR")


def _directions(axes: Axes, up: pd.Series, down: pd.Series, genes: pd.Series) -> None:
    red, blue = style.ramp("NODE_BACKGROUND_COLOR", [0.8, -0.8])
    rows = range(len(genes))
    axes.barh(rows, -100 * down / genes, color=blue)
    axes.barh(rows, 100 * up / genes, color=red)
    axes.xaxis.set_major_locator(MaxNLocator(4))
    axes.xaxis.set_major_formatter(FuncFormatter(lambda share, _: f"{abs(share):g}"))
    axes.set_xlabel("Genes down | up (%)")
