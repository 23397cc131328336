"""A network's own drawing, as plain data: from a pathway's file, from Cytoscape, or sketched.

Points in the plane are complex numbers, with y running down. Colours are "#RRGGBB", perhaps with
two more digits for opacity. Shapes, heads and line styles go by their names in CX2, where it has
them.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np

from cyplugin.model.drawing import geometry
from engine.base import Floats

BLACK, WHITE = "#000000", "#FFFFFF"


def opacity(colour: str) -> float:
    """Return a colour's opacity, from 0 to 1."""
    return int(colour[7:] or "FF", 16) / 255


@dataclass(frozen=True)
class Label:
    """Text that belongs to a box or a line."""

    text: str = ""
    size: float = 12.0
    colour: str = BLACK
    bold: bool = False
    italic: bool = False
    family: str = "sans-serif"
    offset: complex = 0j
    """From the middle of its box or line to the point that it is aligned on."""
    align: str = "center"
    """Or "left" or "right": which part of each line of text lies at that point."""
    valign: str = "center"
    """Or "top" or "bottom"."""
    rotation: float = 0.0


@dataclass(frozen=True)
class Box:
    """A molecule, a frame, a compartment or a piece of text."""

    centre: complex
    width: float
    height: float
    shape: str = "rectangle"
    fills: tuple[str, ...] = ()
    """None for a box that is see-through. Several are stripes, from left to right."""
    colour: str = BLACK
    thickness: float = 1.0
    style: str = "solid"
    """Or "dashed", "dotted" or "double"."""
    label: Label = Label()
    rotation: float = 0.0
    """Clockwise, in radians."""
    corner: float = 0.0
    """How much is rounded or cut off each corner."""
    outline: tuple[tuple[complex, ...], ...] = ()
    """For the shape "custom", its strokes on a box of half-width and half-height 1."""
    node: int | None = None
    """The row of the drawn network's nodes that it stands for."""
    painted: bool = False
    """Whether its node's value fills it."""
    marked: tuple[bool, ...] = ()
    """For each stripe, whether its value counts as changed."""

    def holds(self, point: complex, margin: float = 0.0) -> bool:
        """Tell whether a point is within the box, taken as an upright rectangle."""
        away = point - self.centre
        return (
            abs(away.real) < self.width / 2 + margin and abs(away.imag) < self.height / 2 + margin
        )


@dataclass(frozen=True)
class Line:
    """An interaction, or a line that is only drawn. Its elbows and curves are resolved."""

    points: tuple[complex, ...]
    colour: str = BLACK
    thickness: float = 1.0
    style: str = "solid"
    start: str = "none"
    end: str = "none"
    """The heads."""
    head_size: float = 1.0
    label: Label = Label()
    edge: int | None = None
    """The row of the drawn network's edges that it stands for."""
    painted: bool = False
    """Whether its edge's score colours it."""


Mark: TypeAlias = Box | Line


@dataclass(frozen=True)
class Drawing:
    """Boxes and lines, from the back to the front. A hidden node or edge has none."""

    marks: tuple[Mark, ...]
    images: tuple[str, ...] = ()
    """Cytoscape's image annotations, which only Cytoscape can draw."""

    @cached_property
    def nodes(self) -> dict[int, Box]:
        """The box of each node."""
        return {m.node: m for m in self.marks if isinstance(m, Box) and m.node is not None}

    @cached_property
    def edges(self) -> dict[int, Line]:
        """The line of each edge."""
        return {m.edge: m for m in self.marks if isinstance(m, Line) and m.edge is not None}

    def boxes(self, count: int) -> Floats:
        """Return x, y, width and height for each of `count` nodes, and NaN for any not drawn."""
        boxes = np.full((count, 4), np.nan)
        for row, box in self.nodes.items():
            boxes[row] = box.centre.real, box.centre.imag, box.width, box.height
        return boxes

    def moved(self, positions: Floats, pairs: list[list[int]]) -> "Drawing":
        """Put each node at its position. The lines between `pairs` of nodes follow."""
        places = (positions @ [1, 1j]).tolist()
        shifts = {row: places[row] - box.centre for row, box in self.nodes.items()}

        def follow(mark: Mark) -> Mark:
            if isinstance(mark, Box):
                return mark if mark.node is None else replace(mark, centre=places[mark.node])
            if mark.edge is None:
                return mark
            first, last = (shifts.get(node, 0) for node in pairs[mark.edge])
            return replace(mark, points=geometry.dragged(mark.points, first, last))

        return replace(self, marks=tuple(map(follow, self.marks))) if any(shifts.values()) else self

    def as_data(self) -> dict[str, Any]:
        """Return the drawing as JSON can hold it. A point is a list of x and y."""
        return {"marks": list(map(_plain, self.marks)), "images": list(self.images)}

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> "Drawing":
        """Undo `as_data`."""
        return cls(tuple(map(_mark, data["marks"])), tuple(data["images"]))


@dataclass
class Later:
    """Makes a drawing once, when that is first needed. Unlike a cached function, it pickles."""

    make: Callable[[], Drawing]
    made: Drawing | None = None

    def __call__(self) -> Drawing:
        """Return the drawing."""
        self.made = self.made or self.make()
        return self.made


def _plain(value: object) -> object:
    if isinstance(value, Box | Line | Label):
        return {name: _plain(part) for name, part in vars(value).items()}
    if isinstance(value, complex):
        return [value.real, value.imag]
    return list(map(_plain, value)) if isinstance(value, tuple) else value


def _mark(data: dict[str, Any]) -> Mark:
    def points(pairs: list[list[float]]) -> tuple[complex, ...]:
        return tuple(complex(*pair) for pair in pairs)

    fields = dict(data)
    fields["label"] = Label(**data["label"] | {"offset": complex(*data["label"]["offset"])})
    if "points" in data:
        fields["points"] = points(data["points"])
        return Line(**fields)
    fields["centre"], fields["fills"] = complex(*data["centre"]), tuple(data["fills"])
    fields["marked"] = tuple(data.get("marked", ()))
    fields["outline"] = tuple(map(points, data["outline"]))
    return Box(**fields)


LINE_HEIGHT, ASCENT = 1.15, 0.92
"""In font sizes."""

_LETTERS = {
    0.22: "ijl'",
    0.28: "ftI .,:;/![]",
    0.33: "r-()",
    0.5: "cksvxyzJ",
    0.61: "FTZ",
    0.67: "ABEKPSVXY",
    0.72: "CDHNRUw",
    0.78: "GOQ",
    0.83: "Mm",
    1.0: "W…",
}
_WIDTHS = {letter: width for width, letters in _LETTERS.items() for letter in letters}
_USUAL, _BOLD = 0.56, 1.08
_FIRST_SQUARE = "\u2e80"
"""From here on come East Asian scripts, whose letters are square and whose words have no gaps."""
_WORD_START = re.compile(f"(?= |[{_FIRST_SQUARE}-\U0010ffff])")


def width_of(label: Label) -> float:
    """Return the width of a label's longest line."""
    ems = max(sum(map(_ems, line)) for line in label.text.split("\n"))
    return ems * label.size * (_BOLD if label.bold else 1)


def shrunk(label: Label, width: float, least: float = 0.6) -> Label:
    """Make a label fit a width, but leave it at least a share of its size."""
    share = width / (width_of(label) or 1)
    return label if share >= 1 else replace(label, size=round(label.size * max(share, least), 1))


def wrapped(label: Label, width: float) -> Label:
    """Break a label between words, where a line would be too wide."""
    lines: list[str] = []
    for paragraph in label.text.splitlines():
        first, *words = _WORD_START.split(paragraph)
        lines.append(first)
        for word in words:
            longer = lines[-1] + word
            fits = not lines[-1] or width_of(replace(label, text=longer)) <= width
            lines[-1:] = [longer] if fits else [lines[-1], word.removeprefix(" ")]
    return replace(label, text="\n".join(lines))


def _ems(letter: str) -> float:
    return _WIDTHS.get(letter, _USUAL) if letter < _FIRST_SQUARE else 1.0
