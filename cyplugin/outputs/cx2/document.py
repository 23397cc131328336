"""A view as one CX2 document: columns, positions, style, legend and hidden edges."""

import re
from collections.abc import Mapping
from dataclasses import replace
from itertools import repeat
from typing import Any

import numpy as np
import pandas as pd
from ndex2.cx2 import CX2Network

from cyplugin.inputs.drawings.cx2 import Document, aspects_of
from cyplugin.model.cells import text
from cyplugin.model.drawing import Drawing
from cyplugin.outputs.cx2.annotations import annotations, of_legend, of_marks
from cyplugin.outputs.cx2.colours import colour_columns
from cyplugin.outputs.cx2.drawing import decoration, edge_looks, handles, node_looks, with_defaults
from cyplugin.outputs.cx2.style import editor_properties, visual_properties
from cyplugin.views.columns import in_cytoscape
from cyplugin.views.picture import bends
from cyplugin.views.primitives import extent
from cyplugin.views.storage import EDGE_TAG, PARKED, describe, routes_as_data, visibility_columns
from cyplugin.views.style import Mapping as StyleMapping
from cyplugin.views.style import Property, Style
from cyplugin.views.view import View
from cyplugin.views.visual_properties import fitted_style, styled_edges
from engine.base import Floats
from engine.layout.geometry import bounds

ROUTES = "cyfluxRoutes"
"""The aspect with the steps behind each edge. A network that is pushed goes without."""
DRAWING = "cyfluxDrawing"
"""The aspect from which a painted drawing comes back exactly. Cytoscape does not read it."""

_LAYER = in_cytoscape("layer")
_MAPPED = {"NODE_BACKGROUND_COLOR", "EDGE_LINE_COLOR", "NODE_LABEL", "NODE_TOOLTIP", "EDGE_TOOLTIP"}
"""What a drawing takes from its columns. It says all else itself."""
_MAPPED_IF_PAINTED = "NODE_BORDER_WIDTH", "NODE_CUSTOMGRAPHICS_1", "NODE_CUSTOMGRAPHICS_2"
_UNLESS_PARKED = {
    "NODE_VISIBILITY": Property(
        "node",
        "element",
        StyleMapping("discrete", PARKED, "boolean", ((True, "none"), (False, "element"))),
    )
}
"""The Filter panel would lift a bypass, and show every node."""


def to_cx2(
    view: View, positions: Floats, markers: Mapping[str, str | int] | None = None
) -> Document:
    """Write a view. `markers` become network columns in the `cyflux::` namespace."""
    cx, seed = _topology(view, positions), f"{view.full_title} {markers}"
    view = replace(view, placed=positions)
    fitted, nodes = fitted_style(view), view.nodes.drop(columns="name")
    if view.drawing is None:
        if not view.staying.all():
            nodes, fitted = nodes.assign(**{PARKED: ~view.shown_nodes}), fitted | _UNLESS_PARKED
        cx.set_visual_properties(visual_properties(fitted))
        _bend(cx, view)
        on = view.shown_nodes
        key = of_legend(view, *bounds(positions[on], view.sizes[on]))
        notes = annotations([], key, seed)
    else:
        drawing = view.drawing.moved(positions, view.pairs.tolist())
        _style_as_drawn(cx, view, drawing, fitted)
        behind, in_front = map(of_marks, decoration(drawing))
        key = of_legend(view, *extent(drawing))
        notes = [*drawing.images, *annotations(behind, in_front + key, seed)]
    if view.routes and markers is None:
        cx.set_opaque_aspect(ROUTES, [routes_as_data(view.routes)])
    cx.add_network_attribute("__Annotations", notes, "list_of_string")
    # Cytoscape names the style after the network, and cannot address one with these characters.
    cx.set_name(re.sub(r"""[/\\"'%;?#\s]+""", " ", view.full_title))

    # ndex2 would convert and copy our columns cell by cell, so they go in afterwards.
    document: Document = cx.to_cx2()
    aspects = aspects_of(document)
    network = pd.DataFrame([{"view": view.kind, "about": describe(view), **(markers or {})}])
    _attach(aspects, "networkAttributes", network)
    _attach(aspects, "nodes", nodes.assign(**colour_columns(view)[0]))
    edges = styled_edges(view).assign(**visibility_columns(view))
    _attach(aspects, "edges", edges)
    return document


def column_type(column: pd.Series) -> str:
    """Return the CX2 type of a view's column."""
    return {"f": "double", "i": "long", "b": "boolean"}.get(column.dtype.kind, "string")


def cells(table: pd.DataFrame) -> list[tuple[Any, ...]]:
    """Return a table's rows as plain values, with None for what JSON cannot hold."""
    return list(zip(*(_plain(column) for _, column in table.items()), strict=True))


def _plain(column: pd.Series) -> list[Any]:
    values = column.to_numpy(dtype=object, copy=True)
    values[~np.isfinite(column) if column.dtype == np.float64 else column.isna()] = None
    return list(values.tolist())


def _topology(view: View, positions: Floats) -> CX2Network:
    cx = CX2Network()
    names = view.nodes["name"].tolist()
    for row, (x, y) in enumerate(positions.tolist()):
        cx.add_node(row, {"name": names[row]}, x, y)
    has_own = "interaction" in map(str.casefold, map(in_cytoscape, view.edges.columns))
    types = text(view.edges["type"]) if "type" in view.edges else repeat("to")
    for row, ((a, b), kind) in enumerate(zip(view.pairs.tolist(), types, strict=False)):
        name = {"name": f"{names[a]} ({kind}) {names[b]} {EDGE_TAG}"}
        cx.add_edge(row, a, b, name if has_own else name | {"interaction": kind})
    # A bypass, unlike a mapping, is something that the Filter panel can lift.
    for row in np.flatnonzero(~view.shown).tolist():
        cx.add_edge_bypass(row, {"EDGE_VISIBILITY": "none"})
    cx.set_opaque_aspect("visualEditorProperties", [{"properties": editor_properties()}])
    return cx


def _bend(cx: CX2Network, view: View) -> None:
    centres, bypasses = (view.positions @ [1, 1j])[view.pairs].tolist(), cx.get_edge_bypasses()
    for row, course in bends(view, hidden=True).items():
        if course:
            bypasses.setdefault(row, {})["EDGE_CONTROL_POINTS"] = handles(course, *centres[row])


def _style_as_drawn(cx: CX2Network, view: View, drawing: Drawing, fitted: Style) -> None:
    kept = {*_MAPPED, *_MAPPED_IF_PAINTED}
    style = visual_properties(
        {name: its if name in kept else its.unmapped() for name, its in fitted.items()}
    )
    # Cytoscape ignores a node's own z, and a bypass of it.
    for layer, row in enumerate(drawing.nodes):
        cx.update_node(row, {_LAYER: float(layer)})
    by_column = {"attribute": _LAYER, "type": "double"}
    style["nodeMapping"]["NODE_Z_LOCATION"] = {"type": "PASSTHROUGH", "definition": by_column}
    nodes = [node_looks(drawing.nodes.get(row)) for row in range(len(view.nodes))]
    for looks, label in zip(nodes, text(view.nodes["label"]), strict=True):
        if looks.get("NODE_LABEL") == label:
            del looks["NODE_LABEL"]
    for row, box in drawing.nodes.items():
        if box.painted and fitted["NODE_BORDER_WIDTH"].mapping:  # which marks what changed
            del nodes[row]["NODE_BORDER_WIDTH"]
    edges = [
        edge_looks(drawing.edges.get(row), drawing.nodes.get(a), drawing.nodes.get(b))
        for row, (a, b) in enumerate(view.pairs.tolist())
    ]
    for kind, own, held in (
        ("node", nodes, cx.get_node_bypasses()),
        ("edge", edges, cx.get_edge_bypasses()),
    ):
        usual, bypasses = with_defaults(own, _MAPPED)
        style["default"][kind] |= usual
        held |= {row: held.get(row, {}) | looks for row, looks in enumerate(bypasses) if looks}
    cx.set_visual_properties(style)
    cx.set_opaque_aspect(DRAWING, [drawing.as_data()])


def _attach(aspects: dict[str, Any], aspect: str, table: pd.DataFrame) -> None:
    """Declare a table's columns, and give each element those of its cells that JSON can hold."""
    table = table.rename(columns=in_cytoscape)
    names = list(table.columns)
    declared = aspects["attributeDeclarations"][0].setdefault(aspect, {})
    declared |= {name: {"d": column_type(table[name])} for name in names}
    for element, record in zip(aspects[aspect], cells(table), strict=True):
        own = element if aspect == "networkAttributes" else element.setdefault("v", {})
        own |= {name: cell for name, cell in zip(names, record, strict=True) if cell is not None}
