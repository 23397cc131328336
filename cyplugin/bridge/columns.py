"""Write `cyflux::` columns onto the source network."""

from typing import Any

import numpy as np
import pandas as pd

from cyplugin.bridge.client import Cytoscape
from cyplugin.errors import CytoscapeError
from cyplugin.views.style import NAMESPACE
from cyplugin.writers.cx2 import cells, column_type
from engine.base import Ints

_CELLS_PER_REQUEST = 1_000_000
"""Cytoscape holds a request's whole JSON tree in memory."""


def write_columns(cytoscape: Cytoscape, path: str, suids: Ints, table: pd.DataFrame) -> None:
    """Write a row of `table` for each SUID into the Cytoscape table at `path`."""
    table = table.add_prefix(NAMESPACE)
    columns = cytoscape.get(f"{path}/columns")
    table = table.assign(**dict.fromkeys(_outdated_tests(table, columns), np.nan))
    types = {name: column_type(table[name]).capitalize() for name in table.columns}
    present = {column["name"].casefold(): column["type"] for column in columns}
    for name, kind in types.items():
        if present.get(name.casefold(), kind) != kind:  # Cytoscape would coerce, silently
            raise CytoscapeError(
                f"The network has a column {name} of another type. Rename it, then try again."
            )
    # A column that is not local would be shared with every network in the collection.
    missing = [
        {"name": name, "type": kind, "local": True}
        for name, kind in types.items()
        if name.casefold() not in present
    ]
    if missing:
        cytoscape.post(f"{path}/columns", missing, size=len(table) * len(missing))

    names = [*types, "SUID"]
    step = _CELLS_PER_REQUEST // len(names)
    for start in range(0, len(table), step):
        part = slice(start, start + step)
        # An explicit null clears what an earlier run left in the cell.
        rows = cells(table.iloc[part].assign(SUID=suids[part]))
        data = [dict(zip(names, row, strict=True)) for row in rows]
        _write_rows(cytoscape, path, data)


def write_network_cells(cytoscape: Cytoscape, suid: int, row: dict[str, str]) -> None:
    """Set cells in a network's own row. Their columns must exist."""
    _write_rows(cytoscape, f"networks/{suid}/tables/defaultnetwork", [{"SUID": suid, **row}])


def _write_rows(cytoscape: Cytoscape, path: str, rows: list[dict[str, Any]]) -> None:
    body = {"key": "SUID", "dataKey": "SUID", "data": rows}
    cytoscape.put(path, body, size=len(rows) * len(rows[0]))


def _outdated_tests(table: pd.DataFrame, columns: list[dict[str, Any]]) -> list[str]:
    """List an earlier run's p-values and FDRs for the fluxes that `table` replaces."""
    flux = f"{NAMESPACE}flux_"
    conditions = [name.removeprefix(flux) for name in table.columns if name.startswith(flux)]
    tests = {f"{NAMESPACE}{test}_{name}" for name in conditions for test in ("p", "fdr")}
    numeric = (column["name"] for column in columns if column["type"] == "Double")
    return [name for name in numeric if name in tests and name not in table]
