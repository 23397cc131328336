"""What CyFlux keeps in a Cytoscape session about each of its results.

Markers are `cyflux::` columns of the result's network table:

| marker | meaning |
|---|---|
| `view` | the view's `kind` |
| `source.SUID` | the network it was made from. Cytoscape updates this when a session is reopened |
| `source_name` | that network's name, if it came from a file |
| `run` | a hash of the view. It is written last, so only a whole result has one |
| `serial` | its place among the results of this kind and source |
| `title` | its title as it opened, without the condition |
| `style` | a hash of the style that the view asked for |
| `values` | a hash of each node's values, which tells a rerun on the same data |
| `state` | its `State` |

The network holds only the nodes that are shown. The whole `View` is stored in the table of its
collection, which a session saves and the Table panel does not show.
"""

import hashlib
import zlib
from base64 import b64decode, b64encode
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import orjson
import pandas as pd

from cyplugin.base.errors import CytoscapeError
from cyplugin.bridge.client import Cytoscape, NotFoundError
from cyplugin.bridge.tables import write_rows
from cyplugin.model.cells import NAMESPACE
from cyplugin.model.drawing import Drawing
from cyplugin.outputs.cx2.tables import cells
from cyplugin.views.columns import in_cytoscape
from cyplugin.views.filters import Filter
from cyplugin.views.storage import (
    describe,
    restore,
    routes_as_data,
    routes_from_data,
    visibility_columns,
)
from cyplugin.views.view import View

SOURCE = "source.SUID"
KEPT = "kept"
"""The kind of a view that the user chose to keep."""

_STORED_VIEW = NAMESPACE + "stored_view"

Markers = dict[str, Any]
Cells = dict[str, Any]
"""One row of a table in Cytoscape."""


@dataclass
class State:
    """How CyFlux last left a result, and what it holds in trust for the user.

    Nodes and edges are given by their rows in the view.
    """

    name: str
    wanted: Filter = field(default_factory=lambda: Filter())
    """The filter that is shown, less what is as usual."""
    places: dict[int, list[float]] = field(default_factory=dict)
    """The x and y of each node in the network."""
    bends: dict[int, str] = field(default_factory=dict)
    """The bends of those edges in the network that have some."""
    hidden: list[int] = field(default_factory=list)
    """Nodes that a filter hid, since removing them would have lost something."""
    anchors: dict[str, list[float]] = field(default_factory=dict)
    """The x and y of the legend and of the caption, and of the `corner` meant for the legend."""
    hashes: dict[str, str] = field(default_factory=dict)
    """Of what no filter changes: the `style`, other `bypasses` and other `annotations`."""
    is_unfinished: bool = False
    """Whether a filter was broken off, so that the network may be partly in another state."""

    is_edited: bool = False
    """Whether a filter has come across a change of the user's."""
    arrangements: list[dict[int, list[float]]] = field(default_factory=list)
    """The x and y of the nodes in each picture that the user arranged, the newest first."""
    own_bends: dict[int, str] = field(default_factory=dict)
    own_node_cells: dict[int, Cells] = field(default_factory=dict)
    own_edge_cells: dict[int, Cells] = field(default_factory=dict)
    """The user's cells of the nodes and edges that a filter has removed."""
    own_texts: dict[str, str] = field(default_factory=dict)
    """The user's words for a caption or heading, by the text that they replaced."""
    deleted_nodes: list[int] = field(default_factory=list)
    deleted_edges: list[int] = field(default_factory=list)

    def packed(self) -> str:
        """Write it as the text of one cell."""
        return pack(vars(self))

    @classmethod
    def unpacked(cls, text: str) -> "State":
        """Undo `packed`."""
        fields = unpack(text)
        for name in ("places", "bends", "own_bends", "own_node_cells", "own_edge_cells"):
            fields[name] = _by_row(fields[name])
        fields["arrangements"] = list(map(_by_row, fields["arrangements"]))
        return cls(**fields)


def _by_row(found: dict[str, Any]) -> dict[int, Any]:
    return {int(row): value for row, value in found.items()}


def markers(cytoscape: Cytoscape, network: int) -> Markers:
    """Read a network's markers, and its `name`."""
    (row,) = cytoscape.get(f"networks/{network}/tables/defaultnetwork/rows")
    ours = {k.removeprefix(NAMESPACE): v for k, v in row.items() if k.startswith(NAMESPACE)}
    return ours | {"name": row.get("name")}


def mark(cytoscape: Cytoscape, network: int, name: str | None = None, **values: str) -> None:
    """Set markers whose columns exist and, in the same request, the network's `name`."""
    row = {NAMESPACE + marker: value for marker, value in values.items()}
    row |= {} if name is None else {"name": name}
    path = f"networks/{network}/tables/defaultnetwork"
    write_rows(cytoscape, path, [row | {"SUID": network}], len(row))


def is_result(cytoscape: Cytoscape, network: int) -> bool:
    """Return True if a network is a result of any release of CyFlux. This takes one request."""
    return "view" in markers(cytoscape, network)


def source_marker(made_from: int | str) -> dict[str, str | int]:
    """Name a source by its SUID, or else by its name."""
    return {SOURCE if isinstance(made_from, int) else "source_name": made_from}


def marked_with(cytoscape: Cytoscape, marker: str, value: int | str) -> list[int]:
    """Return the SUIDs of the networks whose `marker` has a `value`, the oldest first."""
    return sorted(cytoscape.get("networks", column=NAMESPACE + marker, query=value))


def source_of(cytoscape: Cytoscape, network: int) -> int:
    """Return the network that a result was made from, or any other network itself.

    A push leaves its result as the current network, and the next run should not reduce that.
    """
    found = markers(cytoscape, network)
    if "view" not in found:
        return network
    try:
        if SOURCE in found and not is_result(cytoscape, found[SOURCE]):
            return int(found[SOURCE])
    except NotFoundError:
        pass
    raise CytoscapeError(
        f"The current network in Cytoscape, {found['name']!r}, is a CyFlux result whose source "
        "is not open. Click your own network in the Network panel, then try again."
    )


def store_view(cytoscape: Cytoscape, network: int, collection_name: str, packed: str) -> None:
    """Store a `packed_view` in the collection of its `network`."""
    collection = cytoscape.collection_of(network)
    # Cytoscape names a collection's tables after whichever of its cells changed last, and cannot
    # save a session in which such a name is too long. So a short cell comes after the view. It
    # needs a new column, whose making tells Cytoscape that the two changes are separate.
    row = {"SUID": collection, _STORED_VIEW: packed, NAMESPACE + "collection": collection_name}
    write_rows(cytoscape, f"collections/{collection}/tables/default", [row], 1)


def stored_view(cytoscape: Cytoscape, network: int) -> View | None:
    """Read back what `store_view` stored. A clone or an imported file has nothing."""
    collection = cytoscape.collection_of(network)
    rows = cytoscape.get(f"collections/{collection}/tables/default")["rows"]
    return next((unpacked_view(row[_STORED_VIEW]) for row in rows if row.get(_STORED_VIEW)), None)


def packed_view(view: View) -> str:
    """Write a whole view as the text of one cell."""
    edges = view.edges.assign(**visibility_columns(view))
    content = {
        "about": describe(view),
        "names": view.nodes["name"].tolist(),
        "nodes": _packed_table(view.nodes.drop(columns="name")),
        "edges": _packed_table(edges),
        "pairs": view.pairs.tolist(),
        "positions": view.positions.tolist(),
        "routes": routes_as_data(view.routes),
        "drawing": view.drawing and view.drawing.as_data(),
    }
    return pack(content)


def unpacked_view(text: str) -> View:
    """Undo `packed_view`."""
    content = unpack(text)
    nodes = _unpacked_table(content["nodes"]).assign(name=content["names"])
    pairs = np.array(content["pairs"], dtype=np.intp).reshape(-1, 2)
    positions = np.array(content["positions"], dtype=float).reshape(-1, 2)
    view = restore(content["about"], nodes, _unpacked_table(content["edges"]), pairs, positions)
    drawing = Drawing.from_data(content["drawing"]) if content["drawing"] else None
    return replace(view, drawing=drawing, routes=routes_from_data(content["routes"]))


def _packed_table(table: pd.DataFrame) -> dict[str, tuple[str, object]]:
    """Give each column as its type and its cells. Numbers go as bytes, which keeps infinities."""
    return {
        in_cytoscape(str(name)): (
            str(column.dtype),
            b64encode(column.to_numpy("<f8").tobytes()).decode()
            if column.dtype == np.float64
            else [cell for (cell,) in cells(column.to_frame())],
        )
        for name, column in table.items()
    }


def _unpacked_table(columns: dict[str, tuple[str, Any]]) -> pd.DataFrame:
    return pd.DataFrame(
        {
            name: np.frombuffer(b64decode(packed), "<f8")
            if dtype == "float64"
            else pd.Series(packed, dtype=dtype)
            for name, (dtype, packed) in columns.items()
        }
    )


def pack(content: object) -> str:
    """Write plain data as the text of one cell: JSON, compressed, in Base64."""
    text = orjson.dumps(content, option=orjson.OPT_NON_STR_KEYS | orjson.OPT_SERIALIZE_NUMPY)
    return b64encode(zlib.compress(text, 1)).decode()


def unpack(text: str) -> Any:
    """Undo `pack`."""
    try:
        return orjson.loads(zlib.decompress(b64decode(text)))
    except (ValueError, zlib.error):
        raise CytoscapeError(
            "A cyflux:: cell in a result's network table was edited, and can no longer be read. "
            "Undo that, or close the result and run it again."
        ) from None


def run_hash(view: View) -> str:
    """Hash what a view shows. SUIDs stay out of it, since they change between sessions."""
    parts = [describe(view), view.pairs.tolist(), view.shown.tolist()]
    for table in (view.nodes, view.edges):
        parts += [list(table), pd.util.hash_pandas_object(table.round(7)).tolist()]
    if view.placed is not None:
        parts += [view.placed.round(1).tolist()]
    return digest([*parts, view.drawing])


def digest(parts: object) -> str:
    """Hash plain data."""
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:24]
