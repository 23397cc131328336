"""What a legend is made of: lines of text and small shapes, one below the other."""

from dataclasses import dataclass, field, replace
from textwrap import wrap
from typing import Any

import numpy as np

from cyplugin.model.drawing import ASCENT, Box, Label, Line, Mark, paths, width_of
from cyplugin.views import style
from cyplugin.views.pictures import primitives
from cyplugin.views.pictures.primitives import Path, Primitive

WIDTH = 230.0
MIDDLE = 8
"""How far the middle of a line of text lies below its top."""

_FONT, _LINE, _LETTERS = 13, 18, 34
_BAR_WIDTH, _BAR_STEPS = 178, 21
_SAMPLE, _SAMPLE_HEIGHT, _INDENT = 34, 14, 42
_INK, _SAMPLE_INK = "#333333", "#737373"


@dataclass(frozen=True)
class Text:
    """A line of text, placed by its top left corner."""

    x: float
    y: float
    text: str
    bold: bool = False
    size: float = _FONT
    colour: str = _INK
    is_heading: bool = False

    def placed(self, origin: complex, scale: float) -> Primitive:
        """Return it as part of a drawing."""
        label = Label(self.text, self.size * scale, self.colour, self.bold, align="left")
        return primitives.Text(origin + scale * complex(self.x, self.y + ASCENT * self.size), label)


@dataclass(frozen=True)
class Shape:
    """A filled polygon."""

    corners: list[tuple[float, float]]
    fill: str

    def placed(self, origin: complex, scale: float) -> Primitive:
        """Return it as part of a drawing."""
        points = [origin + scale * complex(*corner) for corner in self.corners]
        return Path((*points, points[0]), self.fill)


@dataclass
class Legend:
    """Marks in the legend's own coordinates, from its top left corner."""

    marks: list[Text | Shape] = field(default_factory=list)
    height: float = 0.0

    @property
    def width(self) -> float:
        """How far its text reaches."""
        texts = (mark for mark in self.marks if isinstance(mark, Text))
        return max((t.x + width_of(Label(t.text, t.size, bold=t.bold)) for t in texts), default=0)

    def heading(self, text: str) -> None:
        """Add the one line that names the shown condition."""
        self.marks.append(Text(0, self.height, text, bold=True, is_heading=True))
        self.height += _LINE

    def write(self, text: str, *, x: float = 0, bold: bool = False) -> None:
        """Add lines of text."""
        for line in wrap(text, _LETTERS - round(x / 7), max_lines=12):
            self.marks.append(Text(x, self.height, line, bold))
            self.height += _LINE

    def append(self, other: "Legend") -> None:
        """Add another legend below this one."""
        down = self.height + 0.6 * _LINE * bool(self.marks)
        self.marks += [
            replace(m, y=m.y + down)
            if isinstance(m, Text)
            else Shape([(x, y + down) for x, y in m.corners], m.fill)
            for m in other.marks
        ]
        self.height = down + other.height

    def colour_bar(self, visual_property: str, limit: float, middle: str = "0") -> None:
        """Add a colour scale with its three ticks."""
        colours = style.ramp(visual_property, np.linspace(-1, 1, _BAR_STEPS))
        centre = complex(_BAR_WIDTH / 2, self.height + MIDDLE)
        self._draw(Box(centre, _BAR_WIDTH, 12, fills=tuple(colours), thickness=0))
        self.height += _LINE - 2
        for anchor, tick in ((0, f"≤ \u2212{limit:g}"), (0.5, middle), (1, f"≥ +{limit:g}")):
            left = anchor * (_BAR_WIDTH - width_of(Label(tick, _FONT)))
            self.marks.append(Text(left, self.height, tick))
        self.height += _LINE

    def node(self, text: str, *fills: str, **look: Any) -> None:
        """Add a sample of a node with its meaning. `look` has further fields of a `Box`."""
        usual = {
            "colour": style.default("NODE_BORDER_COLOR"),
            "thickness": style.default("NODE_BORDER_WIDTH"),
        }
        box = Box(complex(_SAMPLE / 2 + 1, self.height + MIDDLE), _SAMPLE, _SAMPLE_HEIGHT)
        self._draw(replace(box, fills=fills, **usual | look))
        self.write(text, x=_INDENT)

    def edge(
        self, text: str, *, width: float = 2, line: str = "solid", head: str = "none", ink: str = ""
    ) -> None:
        """Add a sample of an edge with its meaning."""
        ends = (1j * (self.height + MIDDLE), _SAMPLE + 1j * (self.height + MIDDLE))
        self._draw(Line(ends, ink or _SAMPLE_INK, width, line, end=head, head_size=0.9))
        self.write(text, x=_INDENT)

    def arc(self, text: str) -> None:
        """Add a sample of an edge that swings upwards."""
        course = (1j * self.height + np.array([3 + 15j, 30 + 15j, _SAMPLE - 2 + 1j])).tolist()
        self._draw(Line(paths.bezier(*course), _SAMPLE_INK, 2))
        self.write(text, x=_INDENT)

    def wedge(self, text: str) -> None:
        """Add a sample of an edge that widens."""
        y = self.height + MIDDLE
        corners = [(0, y - 0.5), (_SAMPLE, y - 3.5), (_SAMPLE, y + 3.5), (0.0, y + 0.5)]
        self.marks.append(Shape(corners, _SAMPLE_INK))
        self.write(text, x=_INDENT)

    def _draw(self, mark: Mark) -> None:
        """Add a mark as polygons, its strokes included."""
        for part in primitives.primitives(mark):
            assert isinstance(part, Path)
            shapes = [(part.points[:-1], part.fill)] if part.fill else []
            if part.colour:
                strokes = paths.dashed(part.points, part.dashes) if part.dashes else [part.points]
                for stroke in strokes:
                    left, right = (paths.beside(stroke, s * part.thickness / 2) for s in (-1, 1))
                    shapes.append(((*left, *reversed(right)), part.colour))
            self.marks += [Shape([(p.real, p.imag) for p in at], fill) for at, fill in shapes]
