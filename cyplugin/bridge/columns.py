"""Write columns into one network's tables, and into no other network of its collection."""

from collections.abc import Iterable, Mapping
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from cyplugin.base.errors import CytoscapeError
from cyplugin.bridge.client import Cytoscape
from cyplugin.model.cells import NAMESPACE
from cyplugin.outputs.cx2.document import cells, column_type
from engine.base import Ints

_CELLS_PER_REQUEST = 1_000_000
"""Cytoscape holds a request's whole JSON tree in memory."""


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


def rename(cytoscape: Cytoscape, network: int, name: str) -> None:
    """Give a network another name."""
    path = f"networks/{network}/tables/defaultnetwork"
    write_rows(cytoscape, path, [{"SUID": network, "name": name}], 1)


def column_types(cytoscape: Cytoscape, path: str) -> dict[str, str]:
    """Read the names and types of a table's columns."""
    return {column["name"]: column["type"] for column in cytoscape.get(f"{path}/columns")}


def add_columns(
    cytoscape: Cytoscape, path: str, types: Mapping[str, str], present: Mapping[str, str], rows: int
) -> None:
    """Make the columns, given with their CX2 types, that are not among those `present`."""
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
