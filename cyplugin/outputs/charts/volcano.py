"""The chart of measurements: a volcano plot or, without p-values, their changes in order."""

from itertools import product
from math import hypot

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import Bbox

from cyplugin.figures.rendering import POINTS_PER_INCH, axes_at, blank
from cyplugin.model.experiment import KIND_NAMES, PANEL, Condition, Quantity
from cyplugin.outputs.charts.plot import BLUE, GREY, INK, MARGIN, RED, WIDE, Plot
from cyplugin.outputs.page.measurements import has_changed
from engine.base import Bools, Floats, Ints

_MOST_PANELS, _MOST_IN_A_COLUMN = 9, 2
_LEFT, _ABOVE, _BELOW, _RIGHT = 34.0, 24.0, 28.0, 8.0
_PALE = 0.45
_SIZE, _LETTER, _LONGEST = 6.0, 3.9, 24
"""A label's size and the width of its letters, in points, and the most letters that it has."""
_OFFSETS = sorted(
    product((3, 9, 18, 30), (0, 7, -7, 14, -14, 21, -21, 28)), key=lambda xy: hypot(*xy)
)
"""Where a label may begin, in points from its dot, the nearest first."""


def draw_volcano(plot: Plot, width: float, *, is_whole: bool, where: str) -> Figure:
    """Draw a panel for each of a few conditions, and for each kind of a large table's rows.

    Unless the table `is_whole`, it has only rows with nodes. `where` says what has those.
    """
    table, kinds = plot.table, {"": plot.table}
    if "kind" in table and table["kind"].nunique() > 1 and len(table) > PANEL:
        kinds = {KIND_NAMES[str(kind)]: own for kind, own in table.groupby("kind")}
    most = _MOST_PANELS if width > WIDE else _MOST_IN_A_COLUMN
    is_few = len(kinds) * len(plot.conditions) <= most and not plot.is_chosen
    conditions = plot.conditions if is_few else [plot.shown]
    panels = [
        (", ".join(filter(None, [its.title * (len(conditions) > 1), kind])), kind, its)
        for kind, own in kinds.items()
        for its in conditions
        if own[its.column("value")].notna().any()
    ]
    abreast = 1 if width <= WIDE else {1: 1, 2: 2, 4: 2}.get(len(panels), 3)
    across = (width - MARGIN) / abreast
    down = _ABOVE + _BELOW + min(0.72 * across, 230)
    remark = "Every measurement." if is_whole else f"The measurements in {where}."
    remark += " Those that changed are red and blue."
    remark += f" Pale ones are not in {where}." * bool(_is_pale(table).any())
    if any(_p_values(kinds[kind], its) is None for _, kind, its in panels):
        remark += " With no replicates or p-values they are ranked, not tested."
    usual = f"Changes: {conditions[0].title}" if len(conditions) == 1 else "Changes"
    heading = plot.heading(usual, remark, width)
    figure = blank(width, heading.height + down * -(-len(panels) // abreast))
    heading.draw(figure)
    first: dict[tuple[str, bool], Axes] = {}
    named = []
    for k, (title, kind, condition) in enumerate(panels):
        left, top = _LEFT + across * (k % abreast), heading.height + down * (k // abreast) + _ABOVE
        axes = axes_at(figure, left, top, across - _LEFT - _RIGHT, down - _ABOVE - _BELOW)
        like = first.setdefault((kind, _p_values(kinds[kind], condition) is None), axes)
        if like is not axes:
            axes.sharex(like)
            axes.sharey(like)
        points, rows = _draw_panel(axes, title, kinds[kind], condition, plot.level)
        named.append((axes, points, _names(kinds[kind], kind), _is_pale(kinds[kind]), rows))
    for panel in named:  # only now are the shared limits known
        _label(*panel)
    return figure


def _names(table: pd.DataFrame, kind: str) -> np.ndarray:
    """Return the rows' labels. Under the heading RNA, their genes are enough."""
    return np.asarray(table["genes" if kind == KIND_NAMES["rna"] else "label"], dtype=str)


def _p_values(table: pd.DataFrame, condition: Condition) -> tuple[str, Floats] | None:
    """Return the p-values that decided what changed, and their name."""
    names: dict[Quantity, str] = {"fdr": "FDR", "p": "p (unadjusted)"}
    for quantity, name in names.items():
        if (column := condition.column(quantity)) in table and table[column].notna().any():
            return name, table[column].to_numpy(dtype=float)
    return None


def _draw_panel(
    axes: Axes, title: str, table: pd.DataFrame, condition: Condition, level: float
) -> tuple[Floats, Ints]:
    """Draw the rows. Return their places, and the changed ones that lie furthest out."""
    values = table[condition.column("value")].to_numpy(dtype=float)
    moves, is_pale = np.where(has_changed(table, condition), np.sign(values), 0), _is_pale(table)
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
    for pale, (way, colour) in product((True, False), ((0, GREY), (1, RED), (-1, BLUE))):
        if (layer := drawn & (is_pale == pale)).any():
            own, area = layer & (moves == way), _area((drawn if pale else layer).sum())
            ink = 1 - (1 - np.array(to_rgb(colour))) * (_PALE if pale else 1)
            # Tens of thousands of separate dots would stall a PDF reader.
            style = {"color": tuple(ink), "linewidths": 0, "rasterized": own.sum() > PANEL}
            axes.scatter(x[own], y[own], area, **style)
    counts = f"{(moves > 0).sum():,} up and {(moves < 0).sum():,} down"
    counts = f"{counts if moves.any() else 'none changed'}, of {(~np.isnan(values)).sum():,}"
    counts += f" ({lost:,} with no ratio)" if (lost := int(np.isinf(values).sum())) else ""
    axes.set_title(f"{title}\n{counts}".strip(), size="medium", pad=3)
    axes.margins(0.16 if tests else 0.06, 0.09)
    axes.spines[["top", "right"]].set_visible(False)
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    order = np.flatnonzero(drawn)[np.argsort(-far[drawn], kind="stable")]
    count = int(axes.bbox.width * POINTS_PER_INCH / axes.figure.dpi / 40)
    sides = [order[moves[order] == way] for way in (1, -1)]
    # Half of the names are kept for the network's own, however far out the others lie.
    named = [own[~is_pale[own]][: count // 2] for own in sides]
    named += [own[: count - count // 2 * bool(is_pale[own[:count]].any())] for own in sides]
    return np.column_stack([x, y]), pd.unique(np.concatenate(named))


def _is_pale(table: pd.DataFrame) -> Bools:
    """Mark the rows without a node, unless none has one."""
    has_node = (table["nodes"] != "").to_numpy()
    return np.asarray(~has_node & has_node.any())


def _area(count: int) -> float:
    """Return the size of each of `count` dots, in square points."""
    return float(np.clip(400 / np.sqrt(count), 2.5, 14))


def _label(axes: Axes, points: Floats, labels: np.ndarray, is_pale: Bools, rows: Ints) -> None:
    """Name the points in `rows`, each at the nearest place that covers no name or full dot."""
    axes.autoscale_view()
    scale = POINTS_PER_INCH / axes.figure.dpi
    frame, places = Bbox(axes.bbox.get_points() * scale), axes.transData.transform(points) * scale
    dots, taken = places[np.isfinite(places).all(axis=1) & ~is_pale], list[Bbox]()
    for row in rows:
        label = labels[row] if len(labels[row]) <= _LONGEST else labels[row][: _LONGEST - 1] + "…"
        (x, y), outward = places[row], 1 if places[row, 0] > frame.x0 + frame.width / 2 else -1
        for (dx, dy), side in product(_OFFSETS, (outward, -outward)):
            ends = x + side * dx, x + side * (dx + _LETTER * len(label))
            box = Bbox([[min(ends), y + dy - _SIZE / 2], [max(ends), y + dy + _SIZE / 2]])
            is_inside = frame.count_contains(box.corners()) == 4
            if is_inside and not (box.count_overlaps(taken) or box.padded(1).count_contains(dots)):
                taken.append(box.padded(3, 0.5))
                _annotate(axes, label, points[row], side * dx, dy)
                break


def _annotate(axes: Axes, label: str, point: Floats, dx: float, dy: float) -> None:
    """Write a label some points away from its dot, with a line if that leaves any doubt."""
    line = {"arrowstyle": "-", "linewidth": 0.3, "shrinkA": 0, "shrinkB": 1, "patchA": None}
    axes.annotate(
        label,
        (point[0], point[1]),
        (dx, dy),
        textcoords="offset points",
        ha="left" if dx > 0 else "right",
        va="center",
        size=_SIZE,
        arrowprops=line | {"relpos": (float(dx < 0), 0.5)}
        if (abs(dx), dy) != _OFFSETS[0]
        else None,
    )
