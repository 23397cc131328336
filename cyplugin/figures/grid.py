"""Pictures side by side, all on one scale. Lengths on the page are in points."""

import math
from dataclasses import dataclass
from functools import cached_property
from statistics import median
from string import ascii_lowercase

import numpy as np
from matplotlib.figure import Figure

from cyplugin.figures.canvas import canvas_at, write
from cyplugin.figures.drawing import SMALLEST_LABEL, draw_drawing
from cyplugin.model.drawing import Drawing, Label, shrunk
from cyplugin.views import style
from cyplugin.views.pictures.picture import picture
from cyplugin.views.pictures.primitives import extent
from cyplugin.views.view import View
from engine.base import Floats

_LARGEST_LABEL = 8.0
_HEADING, _GAP = 12.0, 8.0
_MARGIN = 5.0
"""Around a picture, in its own units: room for its outermost strokes and letters."""


@dataclass(frozen=True)
class Grid:
    """Views in the number of columns that makes them largest within `space`."""

    views: list[View]
    space: Floats
    headed: bool = True
    labelled: bool = True

    @cached_property
    def pictures(self) -> list[tuple[Drawing, Floats]]:
        """Each view's drawing and its corners."""
        drawings = map(picture, self.views)
        return [(one, np.add(extent(one), [[-_MARGIN], [_MARGIN]])) for one in drawings]

    @property
    def label(self) -> float:
        """The usual size of a node's label on the page."""
        return self._scale_in(self._columns) * self._font

    @property
    def height(self) -> float:
        """How much of the space is used."""
        return sum(self._rows)

    def room(self) -> Floats:
        """Return how wide and high each view may be, in its units, for labels that can be read."""
        cells = (self._cell(columns) for columns in range(1, len(self.views) + 1))
        squarest = max(cells, key=lambda cell: cell.min())
        units = squarest * style.default("NODE_LABEL_FONT_SIZE") / SMALLEST_LABEL
        return np.asarray(units - 2 * _MARGIN)

    def draw(self, figure: Figure, top: float) -> None:
        """Draw the pictures, with a letter and the condition's name above each."""
        scale, across = self._scale_in(self._columns), self._cell(self._columns)[0]
        is_lettered = self.labelled and 1 < len(self.views) <= len(ascii_lowercase)
        for number, (drawing, corners) in enumerate(self.pictures):
            row, column = divmod(number, self._columns)
            left, above = column * (across + _GAP), top + sum(self._rows[:row])
            inset = (across - np.ptp(corners[:, 0]) * scale) / 2
            axes = canvas_at(figure, left + inset, above + _HEADING * self.headed, corners, scale)
            draw_drawing(axes, drawing, scale, labelled=self.labelled)
            if self.headed and (colours := self.views[number].colouring):
                letter = f"{ascii_lowercase[number]}  " if is_lettered else ""
                size = 8 if self.labelled else SMALLEST_LABEL
                name = shrunk(Label(letter + colours.title, size, bold=True), across, least=0)
                write(figure, left + 1, above + 1, name.text, size=name.size, weight="bold")

    @cached_property
    def _size(self) -> Floats:
        return np.asarray(np.max([np.ptp(corners, axis=0) for _, corners in self.pictures], axis=0))

    @cached_property
    def _font(self) -> float:
        sizes = [box.label.size for box in self.pictures[0][0].nodes.values() if box.label.text]
        return float(median(sizes or [style.default("NODE_LABEL_FONT_SIZE")]))

    @cached_property
    def _columns(self) -> int:
        return max(range(len(self.views), 0, -1), key=self._scale_in)

    @cached_property
    def _rows(self) -> list[float]:
        """The height of each row, with its headings."""
        heights = [float(np.ptp(corners[:, 1])) for _, corners in self.pictures]
        tallest = (
            max(heights[k : k + self._columns]) for k in range(0, len(heights), self._columns)
        )
        scale = self._scale_in(self._columns)
        return [_HEADING * self.headed + height * scale + _GAP for height in tallest]

    def _cell(self, columns: int) -> Floats:
        share = (self.space + np.array([_GAP, 0])) / [columns, math.ceil(len(self.views) / columns)]
        return np.asarray(share - [_GAP, _GAP + _HEADING * self.headed])

    def _scale_in(self, columns: int) -> float:
        return float(min(*self._cell(columns) / self._size, _LARGEST_LABEL / self._font))
