"""A drawing's paths and text, each in its turn."""

from functools import cache
from math import degrees
from typing import Any

import numpy as np
from matplotlib import font_manager, path, text
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.colors import to_rgba

from cyplugin.figures.fonts import EVERY_LETTER
from cyplugin.model.drawing import Drawing
from cyplugin.views.pictures.primitives import Path, Primitive, Text, primitives
from engine.layout.geometry import as_rows

SMALLEST_LABEL = 6.0
"""In points. Journals refuse less."""

_FAMILIES = {
    "sans-serif": ["Arial", "Helvetica", "Liberation Sans"],
    "serif": ["Times New Roman", "Liberation Serif", "DejaVu Serif"],
    "monospace": ["Courier New", "Liberation Mono", "DejaVu Sans Mono"],
}
_NARROWED = 0.88
"""Drawings are made for Arial, which is that much narrower than DejaVu Sans."""


def draw_drawing(axes: Axes, drawing: Drawing, scale: float, *, labelled: bool = True) -> None:
    """Draw at `scale` points to a unit."""
    parts = (part for mark in drawing.marks for part in primitives(mark))
    draw_parts(axes, [part for part in parts if labelled or isinstance(part, Path)], scale)


def draw_parts(axes: Axes, parts: list[Primitive], scale: float) -> None:
    """Draw paths and text likewise."""
    run: list[Path] = []
    for part in parts:
        if isinstance(part, Path):
            if not run:
                axes.add_artist(_Paths(run, scale))
            run.append(part)
        else:
            axes.add_artist(_text(part, scale))
            run = []


class _Paths(Artist):
    """Paths that follow each other. A patch for each would take several times as long."""

    def __init__(self, paths: list[Path], scale: float) -> None:
        super().__init__()
        self.paths, self.scale = paths, scale

    def draw(self, renderer: RendererBase) -> None:
        transform, pen = self.get_transform().get_affine(), renderer.new_gc()
        pen.set_snap(False)
        pen.set_joinstyle("round")
        for part in self.paths:
            xy = as_rows(np.array(part.points, dtype=complex))
            pen.set_foreground(part.colour or part.fill or "none")
            pen.set_linewidth(part.thickness * self.scale)
            pen.set_dashes(0, [length * self.scale for length in part.dashes] or None)
            line = path.Path(xy, closed=len(xy) > 2 and part.points[0] == part.points[-1])
            renderer.draw_path(pen, line, transform, to_rgba(part.fill) if part.fill else None)
        pen.restore()


def _text(part: Text, scale: float) -> text.Text:
    label = part.label
    families = _installed(label.family)
    size = label.size * scale
    if families == EVERY_LETTER:
        size = max(size * _NARROWED, SMALLEST_LABEL if size >= SMALLEST_LABEL else 0)
    look: dict[str, Any] = {
        "horizontalalignment": label.align,
        "family": families,
        "size": size,
        "weight": "bold" if label.bold else "normal",
        "style": "italic" if label.italic else "normal",
    }
    return text.Text(
        part.place.real,
        part.place.imag,
        label.text,
        color=label.colour,
        rotation=-degrees(label.rotation),
        rotation_mode="anchor",
        clip_on=False,
        zorder=0,
        **look,
    )


@cache
def _installed(family: str) -> list[str]:
    present = set(font_manager.get_font_names())
    wanted = _FAMILIES.get(family, _FAMILIES["sans-serif"])
    return [name for name in wanted if name in present][:1] + EVERY_LETTER
