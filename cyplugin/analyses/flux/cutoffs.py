"""The distribution of flux, and the values of the nodes that each cut-off takes in.

After Figure 3 of Komurov, White and Ram, doi:10.1371/journal.pcbi.1000889.
"""

from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import StrMethodFormatter

from cyplugin.figures.rendering import blank, draw_box
from cyplugin.views import style
from engine.base import Floats, Ints

if TYPE_CHECKING:
    from cyplugin.analyses.common.scored import ScoredNetwork

_GREY = "#B0B0B0"
_SIDE_BY_SIDE, _WIDE_HEIGHT, _TALL_HEIGHT = 400, 166, 317
"""In points: the width that two panels need, and the figure's height in either arrangement."""
_MULTIPLES = (0.5, 1, 2, 5, 10)
"""The cut-offs, as multiples of the one that the views use."""
_ABOVE: dict[str, Any] = {
    "loc": "lower right",
    "bbox_to_anchor": (1, 1),
    "ncols": 2,
    "frameon": False,
    "borderpad": 0,
}


def draw_cutoffs(scored: "ScoredNetwork", top: int, width: float) -> Figure:
    """Draw both for the shown condition: side by side if there is room."""
    wide = width > _SIDE_BY_SIDE
    figure = blank(width, _WIDE_HEIGHT if wide else _TALL_HEIGHT)
    figure.set_layout_engine("constrained")
    left, right = figure.subplots(1, 2) if wide else figure.subplots(2, 1)
    colours = style.ramp("EDGE_LINE_COLOR", [0.8, -0.8])
    order = scored.ranked
    ends = scored.network.pairs[order]
    _distribution(left, scored.relative[order], scored.counts(top), colours)
    _values(right, scored.scores.values[scored.scores.shown], ends, top, colours)
    left.set_xlabel(f"Relative flux (log2), {scored.scores.condition}")
    for letter, axes in zip("ab", (left, right), strict=True):
        axes.set_title(letter, loc="left", weight="bold", size=9)
        axes.spines[["top", "right"]].set_visible(False)
    return figure


def _distribution(axes: Axes, falling: Floats, counts: tuple[int, int], colours: list[str]) -> None:
    bins = int(np.clip(2 * np.sqrt(len(falling)), 5, 80))
    axes.hist(falling, bins, color=_GREY, log=len(falling) > 2_000)
    sides = zip(("highest", "lowest"), (falling, falling[::-1]), counts, colours, strict=True)
    for side, flux, count, colour in sides:
        if count:
            label = f"{count:,} {side}: {flux[count - 1]:+.2f}".replace("-", "\u2212")
            axes.axvline(flux[count - 1], color=colour, lw=1, ls="--", label=label)
    axes.set_ylabel("Edges")
    axes.yaxis.set_major_formatter(StrMethodFormatter("{x:,g}"))
    if any(counts):
        axes.legend(**_ABOVE)


def _values(axes: Axes, values: Floats, ends: Ints, top: int, colours: list[str]) -> None:
    cutoffs = sorted({min(max(1, round(top * k)), (len(ends) + 1) // 2) for k in _MULTIPLES})
    boxes = [(values, float(len(cutoffs)), _GREY)]
    for offset, ranked, colour in zip((-0.2, 0.2), (ends, ends[::-1]), colours, strict=True):
        for place, count in enumerate(cutoffs):
            boxes.append((values[np.unique(ranked[:count])], place + offset, colour))
    for numbers, x, colour in boxes:
        draw_box(axes, numbers[np.isfinite(numbers)], x, colour, medianprops={"color": "white"})
    axes.axhline(0, color=_GREY, lw=0.5, zorder=0)
    axes.set_xticks(range(len(cutoffs) + 1), [*(f"{count:,}" for count in cutoffs), "all"])
    axes.set(xlabel="Cut-off (edges)", ylabel="Node value (log2 ratio)")
    keys = [Patch(color=colour) for colour in colours]
    axes.legend(keys, ["highest flux", "lowest flux"], **_ABOVE)
