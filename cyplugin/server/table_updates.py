"""The columns for a source network, as the actions of a service app."""

from itertools import count
from typing import Any

import pandas as pd

from cyplugin.inputs.drawings.cx2 import Document
from cyplugin.model.cells import NAMESPACE
from cyplugin.outputs.cx2.document import cells, column_type
from cyplugin.views.columns import SourceColumns


def table_updates(columns: SourceColumns | None, document: Document) -> list[dict[str, Any]]:
    """Address the columns by the ids in the request.

    Cytoscape Web takes no null, so an empty cell is left out and cannot clear an earlier run's.
    Where one would have to, this run's columns get a number after their names.
    """
    if columns is None:
        return []
    tables = {"node": columns.nodes, "edge": columns.edges}
    elements = {
        kind: [e for aspect in document for e in aspect.get(f"{kind}s", ())] for kind in tables
    }
    for copy in count(1):
        suffix = f" ({copy})" * (copy > 1)
        named = {k: table.add_prefix(NAMESPACE).add_suffix(suffix) for k, table in tables.items()}
        if not any(_leaves_stale_cells(named[kind], elements[kind]) for kind in tables):
            break
    updates = (_update(kind, named[kind], elements[kind]) for kind in tables)
    return [{"action": "updateTables", "data": data} for data in updates]


def _leaves_stale_cells(table: pd.DataFrame, elements: Document) -> bool:
    return any(
        cell is None and element.get("v", {}).get(name) is not None
        for element, row in zip(elements, cells(table), strict=True)
        for name, cell in zip(table.columns, row, strict=True)
    )


def _update(kind: str, table: pd.DataFrame, elements: Document) -> dict[str, Any]:
    names = list(table.columns)
    rows = {
        str(element["id"]): {
            k: cell for k, cell in zip(names, row, strict=True) if cell is not None
        }
        for element, row in zip(elements, cells(table), strict=True)
    }
    declared = [{"id": name, "type": column_type(table[name])} for name in names]
    return {"id": kind, "columns": declared, "rows": rows}
