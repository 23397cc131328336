"""A network's topology and columns, in a number of requests that does not depend on its size."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from cyplugin.bridge.client import Cytoscape
from cyplugin.bridge.columns import column_types
from cyplugin.outputs.cx2.document import cells
from engine.base import Bools, Ints

_BOOKKEEPING = ("SUID", "selected", "shared name", "shared interaction")


@dataclass(frozen=True)
class Tables:
    """Nodes in order of name, and edges in order of their ends."""

    name: str | None
    nodes: pd.DataFrame
    edges: pd.DataFrame
    pairs: Ints
    node_suids: Ints
    edge_suids: Ints
    selected: Bools

    @property
    def both(self) -> tuple[pd.DataFrame, pd.DataFrame]:
        """The nodes and the edges."""
        return self.nodes, self.edges


def count_of(cytoscape: Cytoscape, suid: int, kind: str) -> int:
    """Count a network's "nodes" or "edges"."""
    return int(cytoscape.get(f"networks/{suid}/{kind}/count")["count"])


def read_json(cytoscape: Cytoscape, suid: int) -> dict[str, Any]:
    """Fetch a network's elements with all their cells."""
    return dict(cytoscape.get(f"networks/{suid}", size=4 * count_of(cytoscape, suid, "edges")))


def tables_of(cytoscape: Cytoscape, reply: dict[str, Any], wanted: Callable[[str], bool]) -> Tables:
    """Make tables of a network's JSON, with the columns that are `wanted`."""
    path = f"networks/{reply['data']['SUID']}"
    nodes, edges = (
        [element["data"] for element in reply["elements"].get(kind, ())]
        for kind in ("nodes", "edges")
    )
    # Cytoscape's order is chance, and reopening a session shuffles SUIDs too. Names stay.
    nodes.sort(key=lambda node: (node.get("name") or "", node["SUID"]))
    row_of = {node["id"]: row for row, node in enumerate(nodes)}
    source, target = (
        np.array([row_of[edge[end]] for edge in edges], dtype=np.intp)
        for end in ("source", "target")
    )
    types = np.array([edge.get("interaction") or "" for edge in edges], dtype=object)
    order = np.lexsort((pd.factorize(types, sort=True)[0], target, source))
    edges = [edges[row] for row in order]
    return Tables(
        name=reply["data"].get("name"),
        nodes=_table(cytoscape, f"{path}/tables/defaultnode", nodes, wanted),
        edges=_table(cytoscape, f"{path}/tables/defaultedge", edges, wanted),
        pairs=np.column_stack([source, target])[order],
        node_suids=np.array([node["SUID"] for node in nodes], dtype=np.intp),
        edge_suids=np.array([edge["SUID"] for edge in edges], dtype=np.intp),
        selected=np.array([node.get("selected") is True for node in nodes], dtype=bool),
    )


def _table(
    cytoscape: Cytoscape, path: str, rows: list[dict[str, Any]], wanted: Callable[[str], bool]
) -> pd.DataFrame:
    """Give the cells of a network's JSON their true column names and types."""
    columns = column_types(cytoscape, path)
    keys = {name: _json_key(name) for name in columns}
    names = [name for name in columns if name not in _BOOKKEEPING and wanted(name)]
    uses = Counter([*keys.values(), "id", "source", "target"])
    if any(uses[keys[name]] > 1 for name in names):  # two names were mangled into one
        exact = {row["SUID"]: row for row in cytoscape.get(f"{path}/rows", size=4 * len(rows))}
        rows, keys = [exact.get(row["SUID"], {}) for row in rows], {name: name for name in columns}
    table = {}
    for name in names:
        found = [row.get(keys[name]) for row in rows]
        if columns[name] == "List":
            found = ["|".join(map(str, cell or ())) for cell in found]
        numeric = columns[name] in ("Double", "Integer", "Long")
        table[name] = np.array(found, dtype=float) if numeric else pd.Series(found, dtype=object)
    return pd.DataFrame(table, index=range(len(rows)))


def as_read(column: pd.Series) -> pd.Series:
    """Return what reading a column would give, once it has been written."""
    plain = [cell for (cell,) in cells(column.to_frame())]
    return pd.Series(plain, dtype=float if column.dtype.kind in "fi" else object)


def _json_key(column: str) -> str:
    """Mangle a column's name as Cytoscape's JSON writer does.

    >>> _json_key("stringdb::score"), _json_key("24 h"), _json_key("source")
    ('stringdb_score', '_h', 'source_original')
    """
    if column in ("id", "source", "target"):
        return f"{column}_original"
    return re.sub(r"^[^a-zA-Z_]+|[^a-zA-Z0-9_]+", "_", column)
