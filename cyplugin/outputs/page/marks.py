"""A view's picture for the script: its marks once, and their looks in each condition."""

from dataclasses import replace
from statistics import median
from typing import Any

import numpy as np

from cyplugin.model.drawing import Box, Line, Mark
from cyplugin.outputs.page import parts
from cyplugin.outputs.page.looks import EdgeLooks, NodeLooks
from cyplugin.views.legend import Legend, sections
from cyplugin.views.picture import picture
from cyplugin.views.primitives import extent, lettering, primitives
from cyplugin.views.view import View
from engine.base import Bools, Floats

_MARGIN = 16.0


def marks_data(each: list[View], own: int) -> dict[str, Any]:
    """Describe a view, given in each of its conditions. `own` is the one that it opens in."""
    view, drawing = each[own], picture(each[own], hidden=True)
    boxes = np.nan_to_num(drawing.boxes(len(view.nodes))).round(1)
    has_place = np.asarray(view.shown_nodes[view.pairs].all(axis=1))
    nodes, edges = NodeLooks(view.drawing or drawing, view), EdgeLooks(drawing, view)
    return (
        {
            "marks": [_mark(mark, has_place) for mark in drawing.marks],
            "boxes": dict(zip(("x", "y", "width", "height"), boxes.T.tolist(), strict=True)),
            "looks": [nodes.looks(its) | edges.looks(its) for its in each],
            "font": median(
                [box.label.size for box in drawing.nodes.values() if box.label.text] or [12]
            ),
            "extent": _extent(extent(drawing)) if view.drawing else None,
            "legend": _legend(each),
        }
        | nodes.palettes()
        | edges.palettes()
    )


def _mark(mark: Mark, has_place: Bools) -> dict[str, Any]:
    """Describe a mark. Of a node or an edge, only the text is the same in every condition."""
    if isinstance(mark, Box) and mark.node is not None:
        return {"node": mark.node, "parts": _text(replace(mark, centre=0j))}
    if isinstance(mark, Line) and mark.edge is not None:
        course = parts.points(mark.points) if has_place[mark.edge] else None
        return {"edge": mark.edge, "points": course, "parts": _text(mark)}
    return {"parts": list(map(parts.part, primitives(mark)))}


def _text(mark: Mark) -> list[dict[str, Any]]:
    return list(map(parts.part, lettering(mark)))


def _extent(corners: Floats) -> dict[str, float]:
    (left, top), (width, height) = corners[0] - _MARGIN, np.ptp(corners, axis=0) + 2 * _MARGIN
    return {"left": left, "top": top, "width": width, "height": height}


def _legend(each: list[View]) -> dict[str, Any]:
    """Explain all that any filter can show. The page writes the heading and caption itself."""
    key = Legend()
    for section in sections(each, hidden=True):
        key.append(section)
    drawn = [parts.part(mark.placed(0, 1)) for mark in key.marks]
    return {"parts": drawn, "height": key.height + 2}
