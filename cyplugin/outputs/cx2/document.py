"""A view as one CX2 document: columns, positions, style, legend and hidden edges."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from ndex2.cx2 import CX2Network

from cyplugin.inputs.drawings.cx2 import Document, aspects_of
from cyplugin.outputs.cx2.annotations import annotations
from cyplugin.outputs.cx2.tables import addressable, cells, column_type, element_tables
from cyplugin.outputs.cx2.visual_properties import (
    appearance,
    bend_bypasses,
    editor_properties,
)
from cyplugin.views.columns import in_cytoscape
from cyplugin.views.storage import PARKED, describe, routes_as_data
from cyplugin.views.view import View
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
    view, cx = replace(view, placed=positions), CX2Network()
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
    cx.set_name(addressable(view.full_title))  # Cytoscape names the style after it
    network = pd.DataFrame([{"view": view.kind, "about": describe(view), **(markers or {})}])
    tables = network.rename(columns=in_cytoscape), nodes.reset_index(drop=True), edges
    return document_of(*tables, view.pairs, positions, notes, cx)


def document_of(
    network: pd.DataFrame,
    nodes: pd.DataFrame,
    edges: pd.DataFrame,
    pairs: Ints,
    positions: Floats,
    notes: list[str],
    styled: CX2Network | None = None,
) -> Document:
    """Write tables, positions and annotations as a CX2 document.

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
    styled
        Its style, bypasses and further aspects, if it has any.
    """
    cx = styled or CX2Network()
    cx.add_network_attribute(_NOTES, notes, "list_of_string")
    document: Document = cx.to_cx2()

    # ndex2 would convert and copy each element cell by cell, so they go in afterwards.
    aspects, places = (
        aspects_of(document),
        zip(nodes.index.tolist(), positions.tolist(), strict=True),
    )
    aspects["nodes"] += [{"id": row, "x": x, "y": y} for row, (x, y) in places]
    aspects["edges"] += [{"id": k, "s": s, "t": t} for k, (s, t) in enumerate(pairs.tolist())]
    aspects["metaData"] += [
        {"name": k, "elementCount": len(aspects[k])} for k in ("nodes", "edges")
    ]
    for aspect, table in (("networkAttributes", network), ("nodes", nodes), ("edges", edges)):
        _attach(aspects, aspect, table)
    return document


def _attach(aspects: dict[str, Any], aspect: str, table: pd.DataFrame) -> None:
    """Declare a table's columns, and give each element those of its cells that JSON can hold."""
    names = list(table.columns)
    declared = aspects["attributeDeclarations"][0].setdefault(aspect, {})
    declared |= {name: {"d": column_type(table[name])} for name in names}
    for element, record in zip(aspects[aspect], cells(table), strict=True):
        own = element if aspect == "networkAttributes" else element.setdefault("v", {})
        own |= {name: cell for name, cell in zip(names, record, strict=True) if cell is not None}
