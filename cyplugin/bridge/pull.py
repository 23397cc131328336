"""Read a network from Cytoscape, in a number of requests that does not depend on its size."""

import re
from collections import Counter
from collections.abc import Mapping
from functools import cache, partial
from typing import Any

import numpy as np
import pandas as pd

from cyplugin.bridge.client import Cytoscape
from cyplugin.bridge.markers import source_of
from cyplugin.drawing import Drawing
from cyplugin.errors import CytoscapeError, InputError
from cyplugin.interactions import Choices
from cyplugin.network import CytoscapeOrigin, Network
from cyplugin.options import Direction
from cyplugin.pathways import as_meant
from cyplugin.views.style import NAMESPACE

_BOOKKEEPING = ("SUID", "selected", "shared name", "shared interaction")


def pull(
    url: "str | Cytoscape | None" = None,
    *,
    direction: Direction = "auto",
    transcriptional: bool | None = None,
    interactions: Mapping[str, str] | None = None,
) -> Network:
    """Read the current network from Cytoscape, with its columns and selection.

    If the current network is a CyFlux result, this reads the network that it was made from.
    The options are as for `read_network`.
    """
    cytoscape = url if isinstance(url, Cytoscape) else Cytoscape(url)
    suid = source_of(cytoscape, cytoscape.require_network())
    size = 4 * cytoscape.get(f"networks/{suid}/edges/count")["count"]
    reply = cytoscape.get(f"networks/{suid}", size=size)
    nodes, edges = (
        [element["data"] for element in reply["elements"].get(kind, ())]
        for kind in ("nodes", "edges")
    )
    # Cytoscape's order is chance, and reopening a session shuffles SUIDs too. Names stay.
    nodes.sort(key=lambda node: (node.get("name") or "", _suid(node)))
    row_of = {node["id"]: row for row, node in enumerate(nodes)}
    source, target = (
        np.array([row_of[edge[end]] for edge in edges], dtype=np.intp)
        for end in ("source", "target")
    )
    types = np.array([edge.get("interaction") or "" for edge in edges], dtype=object)
    order = np.lexsort((pd.factorize(types, sort=True)[0], target, source))
    edges, source, target = [edges[row] for row in order], source[order], target[order]
    node_suids, edge_suids = (
        np.array([*map(_suid, rows)], dtype=np.intp) for rows in (nodes, edges)
    )
    selected = np.array([node.get("selected") is True for node in nodes], dtype=bool)
    drawn = Network(
        name=" ".join(str(reply["data"].get("name") or "unnamed").split()),
        nodes=_table(cytoscape, f"networks/{suid}/tables/defaultnode", nodes),
        edges=_table(cytoscape, f"networks/{suid}/tables/defaultedge", edges),
        source=source,
        target=target,
        choices=Choices(direction, transcriptional, interactions or {}),
        origin=CytoscapeOrigin(cytoscape.url, suid, node_suids, edge_suids, selected),
        load_drawing=cache(
            partial(_drawing, cytoscape, suid, node_suids.tolist(), edge_suids.tolist())
        ),
    )
    return as_meant(drawn)


def _suid(row: dict[str, Any]) -> int:
    return int(row["SUID"])


def _table(cytoscape: Cytoscape, path: str, rows: list[dict[str, Any]]) -> pd.DataFrame:
    """Give the cells of a network's JSON their true column names and types."""
    columns = {column["name"]: column["type"] for column in cytoscape.get(f"{path}/columns")}
    keys = {name: _json_key(name) for name in columns}
    wanted = [
        name for name in columns if name not in _BOOKKEEPING and not name.startswith(NAMESPACE)
    ]
    uses = Counter([*keys.values(), "id", "source", "target"])
    if any(uses[keys[name]] > 1 for name in wanted):  # two names were mangled into one
        exact = {_suid(row): row for row in cytoscape.get(f"{path}/rows", size=4 * len(rows))}
        rows, keys = [exact.get(_suid(row), {}) for row in rows], {name: name for name in columns}
    table = {}
    for name in wanted:
        cells = [row.get(keys[name]) for row in rows]
        if columns[name] == "List":
            cells = ["|".join(map(str, cell or ())) for cell in cells]
        numeric = columns[name] in ("Double", "Integer", "Long")
        table[name] = np.array(cells, dtype=float) if numeric else pd.Series(cells, dtype=object)
    return pd.DataFrame(table, index=range(len(rows)))


def _json_key(column: str) -> str:
    """Mangle a column's name as Cytoscape's JSON writer does.

    >>> _json_key("stringdb::score"), _json_key("24 h"), _json_key("source")
    ('stringdb_score', '_h', 'source_original')
    """
    if column in ("id", "source", "target"):
        return f"{column}_original"
    return re.sub(r"^[^a-zA-Z_]+|[^a-zA-Z0-9_]+", "_", column)


def _drawing(cytoscape: Cytoscape, suid: int, nodes: list[int], edges: list[int]) -> Drawing:
    """Fetch the network's first view as CX2, and find the SUID behind each of its ids.

    The export has ids of its own. A node is known by its name and place, an edge by its ends
    and type.
    """
    from cyplugin.readers.cx2 import parse  # ndex2 is slow to import

    views = cytoscape.views(suid)
    if not views:
        raise InputError("The network has no view in Cytoscape, so there is no layout to keep.")
    size = 10 * (len(nodes) + len(edges))
    document = cytoscape.get(f"networks/{suid}/views/{views[0]}.cx", size=size, version=2)
    elements = cytoscape.get(f"networks/{suid}/views/{views[0]}", size=size)["elements"]
    cx = parse(document)
    if cx.get_status().get("success") is not True:
        raise CytoscapeError("Cytoscape could not export the drawing. Leave out --keep-layout.")

    def place(columns: dict[str, Any], position: dict[str, float]) -> tuple[object, ...]:
        return columns.get("name") or "", round(position["x"], 3), round(position["y"], 3)

    by_place = {
        place(node["data"], node["position"]): _suid(node["data"]) for node in elements["nodes"]
    }
    node_suid = {k: by_place.get(place(node["v"], node)) for k, node in cx.get_nodes().items()}
    by_ends: dict[tuple[object, ...], int] = {
        (int(data["source"]), int(data["target"]), data.get("interaction") or ""): _suid(data)
        for data in (edge["data"] for edge in elements["edges"])
    }
    edge_suid = {
        k: by_ends.get(
            (node_suid[edge["s"]], node_suid[edge["t"]], edge["v"].get("interaction") or "")
        )
        for k, edge in cx.get_edges().items()
    }
    return Drawing(document, _rows(node_suid, nodes), _rows(edge_suid, edges))


def _rows(suid_of: dict[int, int | None], suids: list[int]) -> dict[int, int]:
    row_of: dict[int | None, int] = {suid: row for row, suid in enumerate(suids)}
    return {identity: row_of[suid] for identity, suid in suid_of.items() if suid in row_of}
