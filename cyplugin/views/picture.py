"""Any view as one `Drawing`: what the figure, the page and Cytoscape all show."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np
from scipy.sparse import csgraph

from cyplugin.model.drawing import Box, Drawing, Label, Line, Mark
from cyplugin.model.drawing.connectors import fanned, joined
from cyplugin.views import style
from cyplugin.views.view import PAGE, View
from cyplugin.views.visual_properties import (
    NodeLook,
    edge_colours,
    edge_looks,
    fitted_style,
    node_looks,
)
from engine.base import Bools
from engine.graph import square
from engine.layout import has_room
from engine.layout.routing import Bends, Router

_CORNER = 6.0


_HIDDEN_EFFORT, _OVERSIZE_EFFORT = 700.0, 3_000.0
"""How long to route hidden edges, and those of a view that is larger than a page."""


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
    places, fitted = ((view.positions @ [1, 1j]).tolist(), view.sizes.tolist()), fitted_style(view)
    words = (fitted[name].of(view.nodes) for name in ("NODE_LABEL", "NODE_LABEL_FONT_FACE"))
    for row, (look, centre, (width, height), label, font) in enumerate(
        zip(node_looks(view), *places, *words, strict=True)
    ):
        text = Label(label, size, ink, bold=font["FONT_WEIGHT"] == "bold")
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


def bends(view: View, *, hidden: bool = False) -> dict[int, Bends]:
    """Route the shown edges. With `hidden`, also the first of those that a filter would reveal."""
    on = view.shown_nodes
    rows = np.flatnonzero(view.shown)
    if hidden and not view.opening.counts:  # other extremes are laid out anew
        waiting = np.flatnonzero(~view.shown & on[view.pairs].all(axis=1))
        indirect = ~np.asarray(view.edges.get("direct", np.ones(len(view.edges))), dtype=bool)
        order = np.lexsort((view.edges["rank"].to_numpy(dtype=float)[waiting], indirect[waiting]))
        rows = np.append(rows, waiting[order])
    if not len(rows):
        return {}
    if view.cards:
        routes = view.cards.routes(view.positions, on, view.pairs[rows], int(view.shown.sum()))
        return dict(zip(rows.tolist(), routes, strict=True))
    boxes = np.hstack([view.positions, view.sizes])[on]
    edges = np.column_stack([(np.cumsum(on) - 1)[view.pairs], feedback(view)])[rows]
    found = _routed(boxes.astype(float).tobytes(), edges.tobytes(), int(view.shown.sum()))
    return dict(zip(rows.tolist(), found, strict=True))


def feedback(view: View) -> Bools:
    """Mark the edges that close a cycle upwards, in a view whose other edges all run down."""
    arrows = view.shown & view.directed & (view.pairs[:, 0] != view.pairs[:, 1])
    tail, head = view.pairs.T
    arcs = square(len(view.nodes), tail[arrows], head[arrows], np.ones(arrows.sum()))
    _, cycle = csgraph.connected_components(arcs, connection="strong")
    rising = arrows & (view.positions[head, 1] <= view.positions[tail, 1])
    is_flow = (
        view.flow is not None
        and not (view.drawing or view.cards)
        and (cycle[tail] == cycle[head])[rising].all()
    )
    return np.asarray(rising & is_flow)


@lru_cache(maxsize=16)
def _routed(boxes: bytes, edges: bytes, shown: int) -> list[Bends]:
    """Route once for all conditions of a view. Arrays come as bytes, which can be hashed."""
    positions, sizes = np.hsplit(np.frombuffer(boxes).reshape(-1, 4), 2)
    pairs, wide = np.hsplit(np.frombuffer(edges, dtype=np.intp).reshape(-1, 3), [2])
    router, effort = (
        Router(positions, sizes, PAGE[0]),
        np.inf if has_room(sizes, PAGE) else _OVERSIZE_EFFORT,
    )
    first = router.route(pairs[:shown], wide[:shown, 0] > 0, effort)
    return first + router.route(pairs[shown:], wide[shown:, 0] > 0, _HIDDEN_EFFORT)
