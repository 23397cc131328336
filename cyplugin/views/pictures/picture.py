"""Any view as one `Drawing`: what the figure, the page and Cytoscape all show."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from cyplugin.model.drawing import Box, Drawing, Label, Line, Mark
from cyplugin.model.drawing.connectors import fanned, joined
from cyplugin.views import style
from cyplugin.views.pictures.courses import bends
from cyplugin.views.pictures.looks import NodeLook, edge_colours, edge_looks, node_looks
from cyplugin.views.view import View

_CORNER = 6.0


def picture(view: View, *, hidden: bool = False) -> Drawing:
    """Return a view as it looks now. With `hidden`, add what a filter would reveal."""
    if view.drawing:
        drawing = view.drawing.moved(view.positions, view.pairs.tolist())
        return replace(drawing, marks=tuple(_painted(view, drawing, hidden=hidden)))
    boxes = {box.node: box for box in node_boxes(view)}
    shown = (boxes[row] for row in np.flatnonzero(view.shown_nodes | hidden).tolist())
    return Drawing((*_lines(view, list(boxes.values()), hidden=hidden), *shown))


def node_boxes(view: View) -> Iterator[Box]:
    """Yield a box for each node of a view that CyFlux laid out."""
    size, ink = style.default("NODE_LABEL_FONT_SIZE"), style.default("NODE_LABEL_COLOR")
    places = (view.positions @ [1, 1j]).tolist(), view.sizes.tolist(), view.nodes["label"]
    for row, (look, centre, (width, height), label) in enumerate(
        zip(node_looks(view), *places, strict=True)
    ):
        text = Label(label, size, ink)
        box = Box(centre, width, height, label=text, corner=_CORNER, node=row, painted=True)
        yield dressed(view, box, look)


def dressed(view: View, box: Box, look: NodeLook) -> Box:
    """Give a node's box its look. A curator's keeps its shape and its outline."""
    if view.drawing is None:
        return replace(box, **look._asdict())
    if not box.painted:
        return box
    is_usual = look.thickness == style.default("NODE_BORDER_WIDTH")
    thickness = box.thickness if is_usual else look.thickness
    return replace(box, fills=look.fills, marked=look.marked, thickness=thickness)


def _lines(view: View, boxes: list[Box], *, hidden: bool) -> Iterator[Line]:
    courses = bends(view, hidden=hidden)
    looks: list[Any] = list(edge_looks(view)[view.shown | hidden].itertuples())
    for look in looks:
        a, b = (boxes[node] for node in view.pairs[look.Index])
        course = next(fanned([(a, b)])) if a is b else courses.get(look.Index, ())
        yield Line(
            joined(a, b, course),
            look.colour,
            look.thickness,
            look.style,
            end=look.end,
            head_size=round(0.6 + 0.135 * look.thickness, 2),
            edge=look.Index,
            painted=True,
        )


def _painted(view: View, drawing: Drawing, *, hidden: bool) -> Iterator[Mark]:
    looks, colours = node_looks(view), edge_colours(view)
    for mark in drawing.marks:
        if isinstance(mark, Box):
            yield mark if mark.node is None else dressed(view, mark, looks[mark.node])
        elif mark.edge is None:
            yield mark
        elif view.shown[mark.edge] or hidden:
            yield replace(mark, colour=colours[mark.edge]) if mark.painted else mark
