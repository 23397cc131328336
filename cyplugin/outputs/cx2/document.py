"""A view as one CX2 document: columns, positions, style, legend and hidden edges."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from cyplugin.inputs.drawings.cx2 import Document, aspects_of
from cyplugin.model.cells import text
from cyplugin.outputs.cx2.annotations import annotations
from cyplugin.outputs.cx2.visual_properties import (
    LAYER,
    appearance,
    bend_bypasses,
    colour_columns,
    editor_properties,
)
from cyplugin.views.columns import LARGEST, in_cytoscape
from cyplugin.views.storage import EDGE_TAG, PARKED, describe, routes_as_data, visibility_columns
from cyplugin.views.view import View
from cyplugin.views.visual_properties import styled_edges
from engine.base import Floats, Ints

DRAWING = "cyfluxDrawing"
"""The aspect from which a painted drawing comes back exactly. Cytoscape does not read it."""
ROUTES = "cyfluxRoutes"
"""The aspect with the steps behind each edge. A network that is pushed goes without."""

_NOTES = "__Annotations"
_UNLESS_PARKED = {
    "type": "DISCRETE",
    "definition": {
        "attribute": in_cytoscape(PARKED),
        "type": "boolean",
        "map": [{"v": True, "vp": "none"}, {"v": False, "vp": "element"}],
    },
}
"""A mapping hides the nodes that the view opens without. The Filter panel would lift a bypass."""


def to_cx2(
    view: View, positions: Floats, markers: Mapping[str, str | int] | None = None
) -> Document:
    """Write a whole view as a CX2 document.

    `positions` has a row for each node, and `markers` become network columns in the `cyflux::`
    namespace.
    """
    from ndex2.cx2 import CX2Network  # slow to import, and not needed for the tables

    view, cx = replace(view, placed=positions), CX2Network()
    for row, (x, y) in enumerate(positions.tolist()):
        cx.add_node(row, {}, x, y)
    for row, (source, target) in enumerate(view.pairs.tolist()):
        cx.add_edge(row, source, target, {})
    nodes, edges = element_tables(view)
    looks = appearance(view)
    if view.drawing:
        cx.set_opaque_aspect(
            DRAWING, [view.drawing.moved(positions, view.pairs.tolist()).as_data()]
        )
    elif not view.staying.all():
        nodes[in_cytoscape(PARKED)] = ~view.shown_nodes
        looks.style["default"]["node"]["NODE_VISIBILITY"] = "element"
        looks.style["nodeMapping"]["NODE_VISIBILITY"] = _UNLESS_PARKED
    if view.routes and markers is None:
        cx.set_opaque_aspect(ROUTES, [routes_as_data(view.routes)])
    cx.set_visual_properties(looks.style)
    cx.set_opaque_aspect("visualEditorProperties", [{"properties": editor_properties()}])
    own = looks.edge_bypasses if view.drawing else bend_bypasses(view, hidden=True)
    for row in np.flatnonzero(~view.shown).tolist():  # a bypass, which the Filter panel can lift
        own[row] = {"EDGE_VISIBILITY": "none"} | own.get(row, {})
    cx.get_node_bypasses().update(looks.node_bypasses)
    cx.get_edge_bypasses().update(own)
    notes = annotations(view, seed=f"{view.full_title} {markers}")
    cx.add_network_attribute(_NOTES, notes, "list_of_string")
    cx.set_name(addressable(view.full_title))  # Cytoscape names the style after it

    # ndex2 would convert and copy our columns cell by cell, so they go in afterwards.
    document: Document = cx.to_cx2()
    aspects = aspects_of(document)
    network = pd.DataFrame([{"view": view.kind, "about": describe(view), **(markers or {})}])
    _attach(aspects, "networkAttributes", network.rename(columns=in_cytoscape))
    _attach(aspects, "nodes", nodes)
    _attach(aspects, "edges", edges)
    return document


def element_tables(view: View) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return a view's node table and edge table, with the column names of Cytoscape."""
    nodes = view.nodes.drop(columns="name").assign(**colour_columns(view))
    if view.drawing:
        nodes[LAYER] = pd.Series({row: k for k, row in enumerate(view.drawing.nodes)}, dtype=float)
    edges = styled_edges(view).assign(**visibility_columns(view))
    nodes, edges = nodes.rename(columns=in_cytoscape), edges.rename(columns=in_cytoscape)
    names = view.nodes["name"].tolist()
    types = list(text(view.edges["type"])) if "type" in view.edges else ["to"] * len(edges)
    if "interaction" not in map(str.casefold, edges.columns):
        edges.insert(0, "interaction", pd.Series(types, edges.index, dtype=object))
    ends = zip(view.pairs.tolist(), types, strict=True)
    labels = [f"{names[a]} ({kind}) {names[b]} {EDGE_TAG}" for (a, b), kind in ends]
    nodes.insert(0, "name", view.nodes["name"])
    edges.insert(0, "name", pd.Series(labels, edges.index, dtype=object))
    return nodes, edges


def bare_cx2(
    network: pd.DataFrame,
    nodes: pd.DataFrame,
    edges: pd.DataFrame,
    pairs: Ints,
    positions: Floats,
    notes: list[str],
) -> Document:
    """Write a CX2 document without a style.

    Parameters
    ----------
    network, nodes, edges
        Its tables. The index of `nodes` gives their ids.
    pairs
        The ids of the nodes that each edge joins.
    positions
        Each node's x and y.
    notes
        Its annotations.
    """
    places = zip(nodes.index.tolist(), positions.tolist(), strict=True)
    aspects: dict[str, Any] = {
        "attributeDeclarations": [{"networkAttributes": {_NOTES: {"d": "list_of_string"}}}],
        "networkAttributes": [{_NOTES: notes}],
        "nodes": [{"id": row, "x": x, "y": y} for row, (x, y) in places],
        "edges": [{"id": k, "s": s, "t": t} for k, (s, t) in enumerate(pairs.tolist())],
    }
    for aspect, table in (("networkAttributes", network), ("nodes", nodes), ("edges", edges)):
        _attach(aspects, aspect, table)
    return [
        {"CXVersion": "2.0", "hasFragments": False},
        {"metaData": [{"name": name} for name in aspects]},
        *({name: content} for name, content in aspects.items()),
        {"status": [{"error": "", "success": True}]},
    ]


def addressable(name: str) -> str:
    """Take out of a name the characters with which Cytoscape could not address a style."""
    return re.sub(r"""[/\\"'%;?#\s]+""", " ", name)


def column_type(column: pd.Series) -> str:
    """Return the CX2 type of a view's column."""
    return {"f": "double", "i": "long", "b": "boolean"}.get(column.dtype.kind, "string")


def cells(table: pd.DataFrame) -> list[tuple[Any, ...]]:
    """Return a table's rows as plain values, with None for what JSON cannot hold."""
    return list(zip(*(_plain(column) for _, column in table.items()), strict=True))


def _plain(column: pd.Series) -> list[Any]:
    if column.dtype == np.float64:  # JSON has no infinity, and its direction must not be lost
        column = column.clip(-LARGEST, LARGEST)
    values = column.to_numpy(dtype=object, copy=True)
    values[column.isna()] = None
    return list(values.tolist())


def _attach(aspects: dict[str, Any], aspect: str, table: pd.DataFrame) -> None:
    """Declare a table's columns, and give each element those of its cells that JSON can hold."""
    names = list(table.columns)
    declared = aspects["attributeDeclarations"][0].setdefault(aspect, {})
    declared |= {name: {"d": column_type(table[name])} for name in names}
    for element, record in zip(aspects[aspect], cells(table), strict=True):
        own = element if aspect == "networkAttributes" else element.setdefault("v", {})
        own |= {name: cell for name, cell in zip(names, record, strict=True) if cell is not None}
