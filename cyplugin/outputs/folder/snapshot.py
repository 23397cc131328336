"""Tables and networks that no file holds, as plain data from which they come back unchanged."""

from dataclasses import asdict
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from cyplugin.inputs.drawings.cx2 import drawing_of
from cyplugin.model.drawing import Drawing
from cyplugin.model.network import Drawn, Network
from cyplugin.model.origins import KeptOrigin
from cyplugin.model.vocabulary import Meaning


def table_as_data(table: pd.DataFrame) -> dict[str, Any]:
    """Return a table's index and columns, with their names and types."""
    levels = [table.index.get_level_values(k) for k in range(table.index.nlevels)]
    return {
        "index": [] if isinstance(table.index, pd.RangeIndex) else list(map(_column, levels)),
        "columns": [_column(column) for _, column in table.items()],
        "rows": len(table),
    }


def table_from(data: dict[str, Any]) -> pd.DataFrame:
    """Undo `table_as_data`."""
    index, columns = ([_series(cells) for cells in data[part]] for part in ("index", "columns"))
    table = pd.concat(columns, axis=1) if columns else pd.DataFrame(index=range(data["rows"]))
    table.columns = pd.Index([column.name for column in columns])
    return table.set_index(index) if index else table


def network_as_data(network: Network, *, with_drawing: bool) -> dict[str, Any]:
    """Return all that a run can read of a network, but for the user's choices."""
    drawn, load = network.drawn, network.load_drawing
    return {
        "name": network.name,
        "nodes": table_as_data(network.nodes),
        "edges": table_as_data(network.edges),
        "source": network.source,
        "target": network.target,
        "stated": asdict(network.stated),
        "selected": network.selected,
        "positions": network.positions,
        "notes": network.notes,
        "read_as": network.read_as,
        "drawing": load().as_data() if with_drawing and load else None,
        "drawn": drawn
        and {
            "network": network_as_data(drawn.network, with_drawing=False),
            "node_of": drawn.node_of,
            "edge_of": drawn.edge_of,
        },
    }


def network_from(data: dict[str, Any]) -> Network:
    """Undo `network_as_data`."""
    drawn, drawing, selected, positions = map(
        data.get, ("drawn", "drawing", "selected", "positions")
    )
    return Network(
        name=data["name"],
        nodes=table_from(data["nodes"]),
        edges=table_from(data["edges"]),
        source=np.array(data["source"], dtype=np.int64),
        target=np.array(data["target"], dtype=np.int64),
        stated=Meaning(**data["stated"]),
        origin=None if selected is None else KeptOrigin(np.array(selected, dtype=bool)),
        load_drawing=partial(_drawing, drawing) if drawing else None,
        drawn=_drawn(drawn) if drawn else None,
        positions=None if positions is None else np.array(positions, dtype=float),
        notes=tuple(data["notes"]),
        read_as=tuple(data.get("read_as", ())),
    )


def plain(value: object) -> object:
    """Tell `json.dumps` what to write for a cell or array that JSON has no word for."""
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    return None if value is pd.NA or value is pd.NaT else str(value)


def _column(column: "pd.Series | pd.Index[Any]") -> dict[str, Any]:
    return {"name": column.name, "type": str(column.dtype), "cells": column.tolist()}


def _series(column: dict[str, Any]) -> pd.Series:
    name = tuple(column["name"]) if isinstance(column["name"], list) else column["name"]
    series: pd.Series = pd.Series(column["cells"], name=name, dtype=column["type"])
    return series


def _drawn(data: dict[str, Any]) -> Drawn:
    edge_of = np.array(data["edge_of"], dtype=np.int64).reshape(-1, 2)
    return Drawn(network_from(data["network"]), np.array(data["node_of"], dtype=np.int64), edge_of)


def _drawing(data: dict[str, Any]) -> Drawing:
    if "marks" in data:
        return Drawing.from_data(data)
    from cyplugin.inputs.networks.cx import parse

    # Up to release 0.2.0, this was CX2 with the row of each id.
    rows = ({int(k): row for k, row in data[name].items()} for name in ("node_rows", "edge_rows"))
    return drawing_of(parse(data["document"]), *rows)
