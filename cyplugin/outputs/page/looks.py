"""How nodes and edges look in each condition, as places in lists of the few different looks."""

from collections.abc import Hashable, Iterable
from dataclasses import replace
from typing import Any, TypeVar

from cyplugin.model.drawing import Box, Drawing, Label, Line
from cyplugin.outputs.page import parts
from cyplugin.views.picture import dressed
from cyplugin.views.primitives import primitives
from cyplugin.views.view import View
from cyplugin.views.visual_properties import NodeLook, edge_colours, node_looks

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
        return {"forms": [list(map(parts.part, its)) for its in forms], "fills": list(self._fills)}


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
        pens = _Palette[parts.Pen]()
        pen_of = pens.places(map(parts.Pen.of, self._lines))
        return {"pen_of": pen_of, "pens": [pen.as_data() for pen in pens], "inks": list(self._inks)}


def _blank(box: Box) -> Box:
    fills = () if box.painted else box.fills
    return replace(box, centre=0j, fills=fills, label=Label(), node=None)
