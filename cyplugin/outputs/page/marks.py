"""A view's picture, as `script/painting.js` takes it.

Marks are described once. How nodes and edges look in each condition is an index into short lists
of the distinct looks.
"""

from collections.abc import Hashable, Iterable
from dataclasses import replace
from statistics import median
from typing import Any, NamedTuple, TypeVar

import numpy as np

from cyplugin.model.drawing import Box, Drawing, Label, Line, Mark
from cyplugin.views.legend import Legend, sections
from cyplugin.views.picture import dressed, picture
from cyplugin.views.primitives import Path, Primitive, dashes, extent, head, lettering, primitives
from cyplugin.views.view import View
from cyplugin.views.visual_properties import NodeLook, edge_colours, node_looks, with_plain_lines
from engine.base import Bools, Floats
from engine.layout.cards import Cards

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
        pattern = () if is_double else dashes(self.style)
        return {
            "width": self.thickness * (3 if is_double else 1),
            "is_double": is_double,
            "dashes": [length * max(self.thickness, 1) for length in pattern],
            "start": _head(self.start),
            "end": _head(self.end),
            "head_size": self.head_size,
        }


def _head(shape: str) -> dict[str, Any] | None:
    if shape == "none":
        return None
    tip = head(shape)
    wires = [*tip.wires, (*tip.corners, *tip.corners[:1])] if tip.is_open else tip.wires
    return {
        "corners": points(corner - tip.clearance for corner in tip.corners),
        "wires": [points(point - tip.clearance for point in wire) for wire in wires],
        "is_open": tip.is_open,
        "shaft_gap": tip.shaft_gap,
        "clearance": tip.clearance,
    }


_Look = TypeVar("_Look", bound=Hashable)


class _Palette(dict[_Look, int]):
    def places(self, looks: Iterable[_Look]) -> list[int]:
        return [self.setdefault(look, len(self)) for look in looks]


class NodeLooks:
    """A node is a form around 0, whose fills are numbered, and the colours for those numbers."""

    def __init__(self, drawing: Drawing, view: View) -> None:
        boxes = (drawing.nodes.get(row, Box(0, 0, 0)) for row in range(len(view.nodes)))
        self._view, self._blanks = view, _Palette[Box]()
        self._blank_of = self._blanks.places(_blank(box) for box in boxes)
        self._forms, self._fills = _Palette[tuple[Any, ...]](), _Palette[tuple[str, ...]]()

    def looks(self, view: View) -> dict[str, list[int]]:
        """Return each node's place among the `forms` and the `fills`, in one condition."""
        looks = node_looks(view)
        fills = [look.fills for look in looks]
        forms = zip(self._blank_of, map(len, fills), (look[1:] for look in looks), strict=True)
        return {"forms": self._forms.places(forms), "fills": self._fills.places(fills)}

    def palettes(self) -> dict[str, Any]:
        """Describe the looks that were met."""
        blanks, forms = list(self._blanks), []
        for blank, count, others in self._forms:
            look = NodeLook(tuple(map(str, range(count))), *others)
            forms.append(primitives(dressed(self._view, blanks[blank], look)))
        return {"forms": [list(map(part, its)) for its in forms], "fills": list(self._fills)}


class EdgeLooks:
    """An edge has the same pen in every condition, and an ink in each."""

    def __init__(self, drawing: Drawing, view: View) -> None:
        self._lines = [drawing.edges.get(row, Line(())) for row in range(len(view.edges))]
        self._inks = _Palette[str]()

    def looks(self, view: View) -> dict[str, list[int]]:
        """Return each edge's place among the `inks`, in one condition."""
        both = zip(self._lines, edge_colours(view), strict=True)
        return {
            "inks": self._inks.places(ink if line.painted else line.colour for line, ink in both)
        }

    def palettes(self) -> dict[str, Any]:
        """Describe the looks that were met."""
        pens = _Palette[Pen]()
        pen_of = pens.places(map(Pen.of, self._lines))
        return {"pen_of": pen_of, "pens": [pen.as_data() for pen in pens], "inks": list(self._inks)}


def _blank(box: Box) -> Box:
    fills = () if box.painted else box.fills
    return replace(box, centre=0j, fills=fills, label=Label(), node=None)


_MARGIN = 16.0


def marks_data(each: list[View], own: int) -> dict[str, Any]:
    """Describe a view, given in each of its conditions. `own` is the one that it opens in."""
    view, drawing = each[own], picture(each[own], hidden=True)
    boxes = np.nan_to_num(drawing.boxes(len(view.nodes))).round(1)
    has_place = np.asarray(view.shown_nodes[view.pairs].all(axis=1))
    nodes, edges = NodeLooks(view.drawing or drawing, view), EdgeLooks(drawing, view)
    has_flux = view.drawing and view.edges["rank"].count() and with_plain_lines(view) is not view
    plain = list(map(with_plain_lines, each)) if has_flux else None
    return (
        {
            "marks": [_mark(mark, has_place) for mark in drawing.marks],
            "boxes": dict(zip(("x", "y", "width", "height"), boxes.T.tolist(), strict=True)),
            "looks": [nodes.looks(its) | edges.looks(its) | _home(its, view) for its in each],
            "cards": view.cards and _cards(view, view.cards),
            "font": median(
                [box.label.size for box in drawing.nodes.values() if box.label.text] or [12]
            ),
            "extent": _extent(extent(drawing)) if view.drawing else None,
            "legend": _legend(each),
            "plain": plain and edges.looks(plain[own]) | {"legend": _legend(plain)},
        }
        | nodes.palettes()
        | edges.palettes()
    )


def _home(view: View, usual: View) -> dict[str, Any]:
    """Describe a condition's own layout, if it has one: `places` and `courses` by their rows."""
    if view.positions is usual.positions:
        return {}
    drawing = picture(view)
    places = {str(row): points([box.centre])[0] for row, box in drawing.nodes.items()}
    courses = {str(row): points(line.points) for row, line in drawing.edges.items()}
    return {"home": {"places": places, "courses": courses}}


def _cards(view: View, cards: Cards) -> dict[str, Any]:
    """Describe each node's `head`, whether it is `listed`, and the `order` of rows from the top."""
    order = np.argsort(cards.row, kind="stable")
    return {
        "head": cards.head.tolist(),
        "listed": view.nodes["listed"].tolist(),
        "order": order.tolist(),
    }


def _mark(mark: Mark, has_place: Bools) -> dict[str, Any]:
    """Describe a mark. Of a node or an edge, only the text is the same in every condition."""
    if isinstance(mark, Box) and mark.node is not None:
        return {"node": mark.node, "parts": _text(replace(mark, centre=0j))}
    if isinstance(mark, Line) and mark.edge is not None:
        course = points(mark.points) if has_place[mark.edge] else None
        return {"edge": mark.edge, "points": course, "parts": _text(mark)}
    return {"parts": list(map(part, primitives(mark)))}


def _text(mark: Mark) -> list[dict[str, Any]]:
    return list(map(part, lettering(mark)))


def _extent(corners: Floats) -> dict[str, float]:
    (left, top), (width, height) = corners[0] - _MARGIN, np.ptp(corners, axis=0) + 2 * _MARGIN
    return {"left": left, "top": top, "width": width, "height": height}


def _legend(each: list[View]) -> dict[str, Any]:
    """Explain all that any filter can show. The page writes the heading and caption itself."""
    key = Legend()
    for section in sections(each, hidden=True):
        key.append(section)
    drawn = [part(mark.placed(0, 1)) for mark in key.marks]
    return {"parts": drawn, "height": key.height + 2}
