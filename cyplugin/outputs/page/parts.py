"""Paths, text and pens, as `script/painting.js` takes them."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from cyplugin.model.drawing import Line
from cyplugin.views import primitives
from cyplugin.views.primitives import Path, Primitive

_FAMILIES = {
    "sans-serif": "Arial, Helvetica, 'Liberation Sans', sans-serif",
    "serif": "'Times New Roman', Times, serif",
}


def points(corners: Iterable[complex]) -> list[tuple[float, float]]:
    """Write points as pairs, to a tenth of a unit."""
    return [(round(corner.real, 1), round(corner.imag, 1)) for corner in corners]


def part(primitive: Primitive) -> dict[str, Any]:
    """Describe a path or a line of text."""
    if isinstance(primitive, Path):
        stroke = {"colour": primitive.colour, "width": primitive.thickness}
        corners = points(primitive.points)
        return {"points": corners, "fill": primitive.fill, "dashes": primitive.dashes} | stroke
    label, ((x, y),) = primitive.label, points([primitive.place])
    family = _FAMILIES.get(label.family, "monospace")
    return {
        "text": label.text,
        "x": x,
        "y": y,
        "font": f"{'italic ' * label.italic}{'bold ' * label.bold}{label.size:.3g}px {family}",
        "size": label.size,
        "colour": label.colour,
        "align": label.align,
        "rotation": label.rotation,
    }


class Pen(NamedTuple):
    """A line but for its course, colour and label."""

    thickness: float
    style: str
    start: str
    end: str
    head_size: float

    @classmethod
    def of(cls, line: Line) -> "Pen":
        """Take a line's pen."""
        return cls(line.thickness, line.style, line.start, line.end, line.head_size)

    def as_data(self) -> dict[str, Any]:
        """Describe it."""
        is_double = self.style == "double"
        dashes = () if is_double else primitives.dashes(self.style)
        return {
            "width": self.thickness * (3 if is_double else 1),
            "is_double": is_double,
            "dashes": [length * max(self.thickness, 1) for length in dashes],
            "start": _head(self.start),
            "end": _head(self.end),
            "head_size": self.head_size,
        }


def _head(shape: str) -> dict[str, Any] | None:
    if shape == "none":
        return None
    head = primitives.head(shape)
    wires = [*head.wires, (*head.corners, *head.corners[:1])] if head.is_open else head.wires
    return {
        "corners": points(corner - head.clearance for corner in head.corners),
        "wires": [points(point - head.clearance for point in wire) for wire in wires],
        "is_open": head.is_open,
        "shaft_gap": head.shaft_gap,
        "clearance": head.clearance,
    }
