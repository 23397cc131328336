"""The chart of measurements: a volcano plot or, without p-values, their changes in order."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import Bbox

from cyplugin.figures.rendering import POINTS_PER_INCH, axes_at, blank
from cyplugin.model.experiment import KIND_NAMES, PANEL, Condition, Quantity
from cyplugin.outputs.charts.plot import BLUE, GREY, INK, MARGIN, RED, WIDE, Plot
from engine.base import Floats, Ints

_MOST_PANELS = 9
_LEFT, _ABOVE, _BELOW, _RIGHT = 34.0, 24.0, 28.0, 8.0
_SIZE, _LETTER, _LONGEST = 6.0, 3.9, 24
"""A label's size and the width of its letters, in points, and the most letters that it has."""
_OFFSETS = [(3, 0), (3, 7), (3, -7), (9, 14), (9, -14), (14, 21), (14, -21)]


def draw_volcano(plot: Plot, width: float) -> Figure:
    """Draw a panel for each of a few conditions, and for each kind of a large table's rows."""
    table, kinds = plot.table, {"": plot.table}
    if "kind" in table and table["kind"].nunique() > 1 and len(table) > PANEL:
        kinds = {KIND_NAMES[str(kind)]: own for kind, own in table.groupby("kind")}
    is_few = len(kinds) * len(plot.conditions) <= _MOST_PANELS and not plot.is_chosen
    conditions = plot.conditions if is_few else [plot.shown]
    panels = [
        (", ".join(filter(None, [its.title * (len(conditions) > 1), kind])), own, its)
        for its in conditions
        for kind, own in kinds.items()
        if own[its.column("value")].notna().any()
    ]
    abreast = 1 if width <= WIDE else {1: 1, 2: 2, 4: 2}.get(len(panels), 3)
    across = (width - MARGIN) / abreast
    down = _ABOVE + _BELOW + min(0.72 * across, 230)
    remark = "The measurements that the network has. Those that changed are red and blue."
    if any(_p_values(own, its) is None for _, own, its in panels):
        remark += " With no replicates or p-values they are ranked, not tested."
    usual = f"Changes: {conditions[0].title}" if len(conditions) == 1 else "Changes"
    heading = plot.heading(usual, remark, width)
    figure = blank(width, heading.height + down * -(-len(panels) // abreast))
    heading.draw(figure)
    for k, (title, own, condition) in enumerate(panels):
        left, top = _LEFT + across * (k % abreast), heading.height + down * (k // abreast) + _ABOVE
        axes = axes_at(figure, left, top, across - _LEFT - _RIGHT, down - _ABOVE - _BELOW)
        _draw_panel(axes, title, own, condition, plot.level)
    return figure


def _p_values(table: pd.DataFrame, condition: Condition) -> tuple[str, Floats] | None:
    """Return the p-values that decided what changed, and their name."""
    names: dict[Quantity, str] = {"fdr": "FDR", "p": "p (unadjusted)"}
    for quantity, name in names.items():
        if (column := condition.column(quantity)) in table and table[column].notna().any():
            return name, table[column].to_numpy(dtype=float)
    return None


def _draw_panel(
    axes: Axes, title: str, table: pd.DataFrame, condition: Condition, level: float
) -> None:
    values = table[condition.column("value")].to_numpy(dtype=float)
    changed = table.reindex(columns=[condition.column("changed")]).eq(True).fillna(False)
    moves = np.where(changed.to_numpy(dtype=bool)[:, 0], np.sign(values), 0)
    far = np.abs(values)
    if tests := _p_values(table, condition):
        name, p = tests
        x, y = values, -np.log10(np.where(p == 0, p[p > 0].min(initial=1.0), p))
        far = far * np.sqrt(y.clip(min=0))
        axes.axhline(-np.log10(level), color=INK, linewidth=0.5, linestyle="dashed")
        axes.set(xlabel="log2 ratio", ylabel=f"\N{MINUS SIGN}log10 {name}")
    else:
        x, y = pd.Series(values).rank(method="first").to_numpy(), values
        axes.axhline(0, color=INK, linewidth=0.5)
        axes.set(xlabel="Rank", ylabel="log2 ratio")
    drawn = np.isfinite(x) & np.isfinite(y)
    area = np.clip(400 / np.sqrt(max(drawn.sum(), 1)), 2.5, 14)
    for way, colour in ((0, GREY), (1, RED), (-1, BLUE)):
        own = drawn & (moves == way)
        # Tens of thousands of separate dots would stall a PDF reader.
        axes.scatter(x[own], y[own], area, colour, linewidths=0, rasterized=own.sum() > PANEL)
    counts = f"{(moves > 0).sum():,} up and {(moves < 0).sum():,} down"
    counts = f"{counts if moves.any() else 'none changed'}, of {(~np.isnan(values)).sum():,}"
    counts += f" ({lost:,} with no ratio)" if (lost := int(np.isinf(values).sum())) else ""
    axes.set_title(f"{title[:1].upper()}{title[1:]}\n{counts}".strip(), size="medium", pad=3)
    axes.margins(0.08, 0.06)
    axes.spines[["top", "right"]].set_visible(False)
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    order = np.flatnonzero(drawn)[np.argsort(-far[drawn], kind="stable")]
    count = int(axes.bbox.width * POINTS_PER_INCH / axes.figure.dpi / 40)
    named = np.concatenate([order[moves[order] == way][:count] for way in (1, -1)])
    _label(axes, np.column_stack([x, y]), table["label"].to_numpy(), named)


def _label(axes: Axes, points: Floats, labels: np.ndarray, rows: Ints) -> None:
    """Name the points in `rows`, each at the first place that covers no other name or its point."""
    axes.autoscale_view()
    scale = POINTS_PER_INCH / axes.figure.dpi
    frame = Bbox(axes.bbox.get_points() * scale)
    places = axes.transData.transform(points[rows]) * scale
    taken = [Bbox([place - 1.5, place + 1.5]) for place in places]
    for row, (x, y) in zip(rows, places, strict=True):
        label = labels[row] if len(labels[row]) <= _LONGEST else labels[row][: _LONGEST - 1] + "…"
        outward = 1 if x > frame.x0 + frame.width / 2 else -1
        for side, dx, dy in ((side, *step) for step in _OFFSETS for side in (outward, -outward)):
            ends = x + side * dx, x + side * (dx + _LETTER * len(label))
            box = Bbox([[min(ends), y + dy - _SIZE / 2], [max(ends), y + dy + _SIZE / 2]])
            if frame.count_contains(box.corners()) == 4 and not box.count_overlaps(taken):
                taken.append(box)
                line = {"arrowstyle": "-", "linewidth": 0.3, "shrinkA": 0, "shrinkB": 1}
                axes.annotate(
                    label,
                    points[row],
                    (side * dx, dy),
                    textcoords="offset points",
                    ha="left" if side > 0 else "right",
                    va="center",
                    size=_SIZE,
                    arrowprops=line | {"relpos": (side < 0, 0.5), "patchA": None} if dy else None,
                )
                break
