"""A view's tables as Cytoscape holds them: names of columns, their types, and plain cells."""

import re
from typing import Any

import numpy as np
import pandas as pd

from cyplugin.model.cells import text
from cyplugin.outputs.cx2.visual_properties import (
    LAYER,
    colour_columns,
)
from cyplugin.views.columns import LARGEST, in_cytoscape
from cyplugin.views.storage import EDGE_TAG, visibility_columns
from cyplugin.views.view import View
from cyplugin.views.visual_properties import styled_edges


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
        values = column.to_numpy().clip(-LARGEST, LARGEST).astype(object)
    else:
        values = column.to_numpy(dtype=object, copy=True)
    values[pd.isna(column.array)] = None
    return list(values.tolist())
