"""A view as one CX2 document: columns, positions, style, legend and hidden edges."""

import math
import re
from collections.abc import Mapping
from copy import deepcopy
from typing import Any

import numpy as np
import pandas as pd
from ndex2.cx2 import CX2Network

from cyplugin.network import Document, Drawing
from cyplugin.readers.cx2 import parse
from cyplugin.views import style
from cyplugin.views.legend import legend
from cyplugin.views.style import NAMESPACE
from cyplugin.views.view import View
from cyplugin.writers.annotations import annotations, extent
from engine.base import Floats
from engine.layout.boxes import bounds

_PAINTED = ("NODE_BACKGROUND_COLOR", "NODE_TOOLTIP", "EDGE_LINE_COLOR", "EDGE_TOOLTIP")
"""What CyFlux takes over on a copy of the user's drawing. All else stays as she drew it."""

_IN_THE_WAY = ("EDGE_UNSELECTED_PAINT", "EDGE_STROKE_UNSELECTED_PAINT")


def to_cx2(
    view: View, positions: Floats, markers: Mapping[str, str | int] | None = None
) -> Document:
    """Write a view. `markers` become network columns in the `cyflux::` namespace."""
    colours = view.colouring
    limits = {"value": colours.value_limit, "relative_flux": colours.flux_limit} if colours else {}
    ours = style.visual_properties(view.nodes.columns, view.edges.columns, limits)
    if view.drawing is None:
        cx, sizes = _new(view, positions, ours), view.sizes
    else:
        cx = _painted(view, view.drawing, positions, ours)
        sizes = _drawn_sizes(cx)

    own = list(cx.get_network_attributes().get("__Annotations", []))
    corners = np.vstack([*bounds(positions, sizes), extent(own)])
    marks = annotations(legend(view), corners.min(axis=0), corners.max(axis=0))
    # Cytoscape names the style after the network, and cannot address one with these characters.
    cx.set_name(re.sub(r"""[/\\"'%;?#\s]+""", " ", view.title))
    cx.add_network_attribute("__Annotations", own + marks, "list_of_string")
    for name, value in ({"view": view.kind} | dict(markers or {})).items():
        _declare(
            cx,
            "networkAttributes",
            {NAMESPACE + name: "long" if isinstance(value, int) else "string"},
        )
        cx.add_network_attribute(NAMESPACE + name, value)
    document: Document = cx.to_cx2()
    return document


def column_type(column: pd.Series) -> str:
    """Return the CX2 type of a view's column."""
    kind = pd.api.types.infer_dtype(column)
    return {"floating": "double", "integer": "double", "boolean": "boolean"}.get(kind, "string")


def _new(view: View, positions: Floats, ours: dict[str, Any]) -> CX2Network:
    cx = CX2Network()
    names = view.nodes["name"].tolist()
    nodes = _rows(cx, "nodes", view.nodes.drop(columns="name"))
    for row, (values, (x, y)) in enumerate(zip(nodes, positions.tolist(), strict=True)):
        cx.add_node(row, {"name": names[row]}, x, y)
        cx.get_node(row)["v"] |= values
    edges = _rows(cx, "edges", view.edges)
    for row, (values, (source, target)) in enumerate(zip(edges, view.pairs.tolist(), strict=True)):
        cx.add_edge(row, source, target)
        cx.get_edge(row)["v"] |= {"name": f"{names[source]} (to) {names[target]}"} | values
    _declare(cx, "edges", {"name": "string"})
    # A bypass, unlike a mapping, is something that the Filter panel can lift.
    for row in np.flatnonzero(~view.shown).tolist():
        cx.add_edge_bypass(row, {"EDGE_VISIBILITY": "none"})
    cx.set_visual_properties(ours)
    cx.set_opaque_aspect("visualEditorProperties", [{"properties": style.editor_properties()}])
    return cx


def _painted(view: View, drawing: Drawing, positions: Floats, ours: dict[str, Any]) -> CX2Network:
    cx = parse(deepcopy(drawing.document))
    theirs = cx.get_visual_properties() or deepcopy(ours)
    tables = {"node": view.nodes.drop(columns="name"), "edge": view.edges}
    for kind, elements, bypasses, rows in (
        ("node", cx.get_nodes(), cx.get_node_bypasses(), drawing.node_rows),
        ("edge", cx.get_edges(), cx.get_edge_bypasses(), drawing.edge_rows),
    ):
        values = _rows(cx, kind + "s", tables[kind])
        for identity, element in elements.items():
            own = {
                k: v
                for k, v in element["v"].items()
                if not k.startswith(NAMESPACE) and k != "selected"
            }
            element["v"] = own | (values[rows[identity]] if identity in rows else {})
        mappings = theirs.setdefault(f"{kind}Mapping", {})
        defaults = theirs.setdefault("default", {}).setdefault(kind, {})
        for properties in (mappings, defaults, *bypasses.values()):
            for name in _PAINTED + _IN_THE_WAY:
                properties.pop(name, None)
        for name in set(_PAINTED) & set(ours[f"{kind}Mapping"]):
            mappings[name], defaults[name] = (
                ours[f"{kind}Mapping"][name],
                ours["default"][kind][name],
            )
    for identity, row in drawing.node_rows.items():
        cx.update_node(identity, x=float(positions[row, 0]), y=float(positions[row, 1]))

    (editor,) = cx.get_opaque_aspect("visualEditorProperties") or [{"properties": {}}]
    locked = {"nodeSizeLocked": editor["properties"].get("nodeSizeLocked", False)}
    cx.set_visual_properties(theirs)
    cx.set_opaque_aspects(
        [{"visualEditorProperties": [{"properties": style.editor_properties() | locked}]}]
    )
    return cx


def _drawn_sizes(cx: CX2Network) -> Floats:
    """Return one size that no node of the user's drawing exceeds."""
    properties = cx.get_visual_properties()
    sizes = [properties["default"]["node"], *cx.get_node_bypasses().values()]
    widths = [100.0, *(float(size.get("NODE_WIDTH", 0)) for size in sizes)]
    return np.array([max(widths), 30.0])


def _rows(cx: CX2Network, aspect: str, table: pd.DataFrame) -> list[dict[str, Any]]:
    """Declare a table's columns, and return its cells but for the missing and infinite ones."""
    table = table.add_prefix(NAMESPACE)
    _declare(cx, aspect, {name: column_type(table[name]) for name in table.columns})
    names = list(table.columns)
    return [
        {
            name: cell
            for name, cell in zip(names, row, strict=True)
            if cell is not None and (type(cell) is not float or math.isfinite(cell))
        }
        for row in zip(*(table[name].tolist() for name in names), strict=True)
    ]


def _declare(cx: CX2Network, aspect: str, types: dict[str, str]) -> None:
    declared = cx.get_attribute_declarations().setdefault(aspect, {})
    declared |= {name: {"d": kind} for name, kind in types.items()}
