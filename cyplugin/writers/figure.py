"""A view drawn by matplotlib, to look as it does in Cytoscape."""

import io
from collections.abc import Callable
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PatchCollection, PolyCollection
from matplotlib.figure import Figure
from matplotlib.patches import FancyBboxPatch, Polygon

from cyplugin.options import COLUMN_MM, Format, Width
from cyplugin.views import style
from cyplugin.views.legend import Legend, Text, legend
from cyplugin.views.lines import DASHES
from cyplugin.views.scene import Scene, scene_of
from cyplugin.views.view import View
from engine.base import Floats
from engine.layout.boxes import bounds

SETTINGS: dict[Any, Any] = {
    "svg.fonttype": "none",  # text stays text
    "svg.hashsalt": "cyflux",
    "pdf.fonttype": 42,
    "text.parse_math": False,  # and so does a name with dollar signs
    "text.usetex": False,
    "font.size": 7,
    "axes.linewidth": 0.6,
    "xtick.major.width": 0.6,
    "ytick.major.width": 0.6,
    "font.family": "sans-serif",
    "font.sans-serif": ["Arial", "Helvetica", "Liberation Sans", "DejaVu Sans"],
}
LEGEND_WIDTH = 230.0
_MARGIN = 24.0
_FRAME = "#BBBBBB"
_DASHES = {line: (0, dashes) if dashes else "solid" for line, dashes in DASHES.items()}
_HEADS = {
    "triangle": [0, -1 + 0.42j, -1 - 0.42j],
    "diamond": [0, -0.6 + 0.36j, -1.2, -0.6 - 0.36j],
    "tee": [-0.15 + 0.6j, -0.15 - 0.6j, -0.35 - 0.6j, -0.35 + 0.6j],
}
_SHAFT_END = {"triangle": 0.9, "diamond": 1.0, "tee": 0.3, "none": 0.0}


def to_svg(view: View, width: float = 680.0) -> bytes:
    """Draw a view and its legend, at most `width` points wide."""
    key = legend(view)
    low, high = extent(view)
    scale = min(0.8, (width - 0.65 * LEGEND_WIDTH) / (high - low)[0])
    across, down = (high - low) * scale
    with mpl.rc_context(SETTINGS):
        figure = Figure(
            figsize=((across + 0.65 * LEGEND_WIDTH) / 72, max(down, 0.65 * key.height + 6) / 72)
        )
        draw_network(place(figure, 0, 0, low, high, scale), view, scale)
        draw_legend(figure, key, across, 3, 0.65)
        return save(figure, "svg")


def legend_svg(view: View) -> bytes:
    """Draw a view's legend by itself."""
    key = legend(view)
    with mpl.rc_context(SETTINGS):
        figure = Figure(figsize=(LEGEND_WIDTH / 72, (key.height + 1) / 72))
        draw_legend(figure, key, 0, 0, 1.0)
        return save(figure, "svg")


def render(chart: Callable[[float], Figure], kind: Format, width: Width) -> bytes:
    """Draw a chart at the width of one or two journal columns."""
    with mpl.rc_context(SETTINGS):
        return save(chart(COLUMN_MM[width] / 25.4 * 72), kind)


def save(figure: Figure, kind: str) -> bytes:
    """Return a figure as a file that has no date in it."""
    undated = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}.get(kind)
    figure.savefig(stream := io.BytesIO(), format=kind, dpi=600, metadata=undated)
    return stream.getvalue()


def extent(view: View) -> tuple[Floats, Floats]:
    """Return the corners of the space that a view needs."""
    scene = scene_of(view)
    used = (scene.nodes["role"] != "unused").to_numpy()
    low, high = bounds(view.positions[used], scene.sizes[used])
    return low - _MARGIN, high + _MARGIN


def place(figure: Figure, left: float, top: float, low: Floats, high: Floats, scale: float) -> Axes:
    """Add bare axes, `left` and `top` points from the corner, with `scale` points to a unit."""
    width, height = figure.get_size_inches() * 72
    across, down = (high - low) * scale
    axes = figure.add_axes((left / width, 1 - (top + down) / height, across / width, down / height))
    axes.set(xlim=(low[0], high[0]), ylim=(high[1], low[1]))
    axes.set_axis_off()
    return axes


def draw_network(axes: Axes, view: View, scale: float, *, labels: bool = True) -> None:
    """Draw the nodes and the shown edges."""
    scene = scene_of(view)
    _draw_edges(axes, view, scene, scale)
    corners = view.positions - scene.sizes / 2
    for role, layer in (("frame", 0), ("note", 2.5), ("node", 3)):
        rows = (scene.nodes["role"] == role).to_numpy()
        looks = scene.nodes[rows]
        boxes = [
            FancyBboxPatch(corner, w, h, f"round,pad=0,rounding_size={min(5, w / 4, h / 4)}")
            for corner, (w, h) in zip(corners[rows], scene.sizes[rows], strict=True)
        ]
        outlines = PatchCollection(
            boxes,
            facecolors=list(looks["colour"]),
            edgecolors=style.default("NODE_BORDER_COLOR") if role == "node" else _FRAME,
            linewidths=style.default("NODE_BORDER_WIDTH") * scale,
            linestyles=[_DASHES[border] for border in looks["border"]] or "solid",
            zorder=layer,
        )
        axes.add_collection(outlines)
    colour = style.default("NODE_LABEL_COLOR")
    texts = scene.nodes[["label", "font", "role"]].to_numpy()
    for (x, y), (label, font, role) in zip(view.positions, texts, strict=True):
        if labels and role in ("node", "note"):
            middle = "center" if "\n" in label else "center_baseline"
            axes.text(
                x, y, label, size=font * scale, color=colour, ha="center", va=middle, zorder=4
            )


def draw_legend(figure: Figure, key: Legend, left: float, top: float, scale: float) -> None:
    """Draw a legend with its corner `left` and `top` points from the figure's."""
    axes = place(figure, left, top, np.zeros(2), np.array([LEGEND_WIDTH, key.height + 1]), scale)
    for mark in key.marks:
        if isinstance(mark, Text):
            weight = "bold" if mark.bold else "normal"
            axes.text(
                mark.x,
                mark.y + 8,
                mark.text,
                size=mark.size * scale,
                color=mark.colour,
                weight=weight,
                va="center_baseline",
            )
        else:
            line = scale if mark.outline else 0
            axes.add_patch(
                Polygon(mark.corners, fc=mark.fill, ec=mark.outline, lw=line, clip_on=False)
            )


def _draw_edges(axes: Axes, view: View, scene: Scene, scale: float) -> None:
    looks, pairs = scene.edges[view.shown], view.pairs[view.shown]
    centres, halves = view.positions @ [1, 1j], scene.sizes / 2 @ [1, 1j]
    siblings: dict[tuple[int, int], list[int]] = {}
    for row, (a, b) in enumerate(pairs.tolist()):
        siblings.setdefault((min(a, b), max(a, b)), []).append(row)
    shafts, heads, head_colours = [], [], []
    for row, ((a, b), (colour, width, _, head)) in enumerate(
        zip(pairs.tolist(), looks.to_numpy(), strict=True)
    ):
        group = siblings[min(a, b), max(a, b)]
        lane = (group.index(row) - (len(group) - 1) / 2) * (1 if a < b else -1)
        path = (
            _loop(centres[a], halves[a])
            if a == b
            else _between(centres[[a, b]], halves[[a, b]], 11 * lane)
        )
        along = (path[-1] - path[-2]) / max(abs(path[-1] - path[-2]), 1e-9) * (7 + 1.6 * width)
        if head in _HEADS:
            heads.append(_points(path[-1] + along * np.array(_HEADS[head])))
            head_colours.append(colour)
        path[-1] -= along * _SHAFT_END[head]
        shafts.append(_points(path))
    lines = LineCollection(
        shafts,
        colors=list(looks["colour"]),
        linewidths=list(looks["width"] * scale),
        linestyles=[_DASHES[line] for line in looks["line"]] or "solid",
    )
    axes.add_collection(lines)
    axes.add_collection(PolyCollection(heads, facecolors=head_colours, linewidths=0, zorder=2))


def _between(centres: np.ndarray, halves: np.ndarray, aside: float) -> np.ndarray:
    """Run from one box's edge to the other's, `aside` from the line between their centres."""
    along = (centres[1] - centres[0]) / max(abs(centres[1] - centres[0]), 1e-9)
    offset = 1j * along * np.clip(aside, -12, 12)

    def to_edge(half: complex, way: complex) -> complex:
        room = (
            (size - shift * np.sign(step)) / max(abs(step), 1e-9)
            for size, shift, step in (
                (half.real, offset.real, way.real),
                (half.imag, offset.imag, way.imag),
            )
        )
        return complex(offset + way * min(room))

    return np.asarray(centres + np.array([to_edge(halves[0], along), to_edge(halves[1], -along)]))


def _loop(centre: complex, half: complex) -> np.ndarray:
    top = centre - 1j * half.imag
    return np.append(
        top - 10j + 11 * np.exp(1j * np.linspace(0.75 * np.pi, 1.9 * np.pi, 16)), top + 9
    )


def _points(path: np.ndarray) -> Floats:
    return np.column_stack([path.real, path.imag])
