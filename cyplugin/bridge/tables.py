"""A network's topology and columns, in a number of requests that does not depend on its size."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from cyplugin.base.errors import CytoscapeError
from cyplugin.bridge.client import Cytoscape
from cyplugin.model.cells import NAMESPACE
from cyplugin.outputs.cx2.tables import cells, column_type
from engine.base import Bools, Ints

BOOKKEEPING = frozenset({"SUID", "selected", "shared name", "shared interaction"})
"""The columns that Cytoscape keeps for itself."""
_CELLS_PER_REQUEST = 1_000_000
"""Cytoscape holds a request's whole JSON tree in memory."""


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
    """Give the cells of a network's JSON their true column names and types.

    `rows` are those cells, `path` is their table in CyREST, and `wanted` picks columns by name.
    """
    columns = column_types(cytoscape, path)
    keys = {name: _json_key(name) for name in columns}
    names = [name for name in columns if name not in BOOKKEEPING and wanted(name)]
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


def _json_key(column: str) -> str:
    """Mangle a column's name as Cytoscape's JSON writer does.

    >>> _json_key("stringdb::score"), _json_key("24 h"), _json_key("source")
    ('stringdb_score', '_h', 'source_original')
    """
    if column in ("id", "source", "target"):
        return f"{column}_original"
    return re.sub(r"^[^a-zA-Z_]+|[^a-zA-Z0-9_]+", "_", column)


def write_columns(
    cytoscape: Cytoscape, path: str, suids: Ints, table: pd.DataFrame, outdated: Iterable[str] = ()
) -> None:
    """Write a row of `table` for each SUID into `cyflux::` columns of the table at `path`.

    Those of the `outdated` columns of numbers that it has, and `table` lacks, are emptied.
    """
    table, present = table.add_prefix(NAMESPACE), column_types(cytoscape, path)
    stale = [NAMESPACE + name for name in outdated if NAMESPACE + name not in table]
    table = table.assign(**{name: np.nan for name in stale if present.get(name) == "Double"})
    types = {name: column_type(table[name]) for name in table.columns}
    add_columns(cytoscape, path, types, present, len(table))
    # An explicit null clears what an earlier run left in the cell.
    names, rows = [*types, "SUID"], cells(table.assign(SUID=suids))
    write_rows(cytoscape, path, (dict(zip(names, row, strict=True)) for row in rows), len(names))


def column_types(cytoscape: Cytoscape, path: str) -> dict[str, str]:
    """Read the names and types of a table's columns."""
    return {column["name"]: column["type"] for column in cytoscape.get(f"{path}/columns")}


def add_columns(
    cytoscape: Cytoscape, path: str, types: Mapping[str, str], present: Mapping[str, str], rows: int
) -> None:
    """Make the columns that a table lacks.

    Parameters
    ----------
    path
        The table in CyREST.
    types
        The CX2 type of each column that is needed, by its name.
    present
        The table's `column_types`.
    rows
        About how many rows it has, which sets the deadline.
    """
    has = {name.casefold(): kind.lower() for name, kind in present.items()}
    for name, kind in types.items():
        if has.get(name.casefold(), kind) != kind:  # Cytoscape would coerce, silently
            raise CytoscapeError(
                f"The network has a column {name} of another type. Rename it, then try again."
            )
    missing = [
        {"name": name, "type": kind.capitalize(), "local": True}
        for name, kind in types.items()
        if name.casefold() not in has
    ]
    if missing:
        cytoscape.post(f"{path}/columns", missing, size=rows * len(missing))


def write_rows(cytoscape: Cytoscape, path: str, rows: Iterable[dict[str, Any]], width: int) -> None:
    """Set up to `width` cells in each of some rows, which have a `SUID`. The columns must exist."""
    waiting = iter(rows)
    while part := list(islice(waiting, _CELLS_PER_REQUEST // width)):
        body = {"key": "SUID", "dataKey": "SUID", "data": part}
        cytoscape.put(path, body, size=len(part) * width)
