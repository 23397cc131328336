"""The measured genes or sites of a result, for volcano plots and regulators' targets."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from cyplugin.base.limits import MAX_PAGE_CELLS
from cyplugin.model.cells import text
from cyplugin.model.experiment import KIND_NAMES, Condition
from cyplugin.model.measurements import BETWEEN_NODES
from cyplugin.outputs.page import columns
from cyplugin.views.view import View

_NO_TARGETS = pd.DataFrame(columns=["target", "label"])


def measurements(
    tables: Mapping[str, pd.DataFrame], views: Sequence[View], conditions: Sequence[Condition]
) -> pd.DataFrame:
    """Return `measurements.tsv` or, if a folder lacks that, the like from its `nodes.tsv`.

    Nodes that would be called alike, as two peptides of one site, are labelled by their names.
    """
    table = tables.get("measurements", tables.get("nodes", pd.DataFrame()))
    values = [its.column("value") for its in conditions]
    if not values or not set(values) <= set(table):
        return pd.DataFrame()
    if "measurements" not in tables:
        table = _measured_nodes(table.dropna(subset=values, how="all"), tables, views)
    names, labels, nodes = (text(table[column]) for column in ("name", "label", "nodes"))
    is_ambiguous = pd.Index(labels).duplicated(keep=False) & (nodes == names)
    described = {"name": names, "label": np.where(is_ambiguous, names, labels), "nodes": nodes}
    return table.drop(columns=list(described)).join(pd.DataFrame(described, table.index))


def where_nodes_are(tables: Mapping[str, pd.DataFrame]) -> str:
    """Word what has the measurements' `nodes`."""
    return "the drawn pathways" if "pathways" in tables else "the network"


def measurements_data(
    tables: Mapping[str, pd.DataFrame], views: Sequence[View], conditions: Sequence[Condition]
) -> tuple[dict[str, Any] | None, dict[str, list[int]]]:
    """Describe a result's measurements, if it has any, and list each node's rows among them.

    Of a large table the page holds the regulators' targets, the nodes that the views open on, and
    the largest changes. Rows without a node come last and have no `name`, so that a page that is
    sent on does not give away the whole table. A `label` is empty if it is the name. `assay` and
    each condition's `changed` have a digit for each row.
    """
    table = measurements(tables, views, conditions)
    if table.empty:
        return None, {}
    table = table if "assay" in table else table.assign(assay="")
    targets = set(tables.get("targets", _NO_TARGETS)["target"].tolist())
    opening = {name for view in views for name in view.nodes["name"][view.shown_nodes].tolist()}
    values = [its.column("value") for its in conditions]
    place = table[values].abs().max(axis=1).round(6).rank(method="first", ascending=False)
    is_held = (place <= MAX_PAGE_CELLS // len(values)).to_numpy(copy=True)
    is_held[[k for rows in _rows_of(table, targets | opening).values() for k in rows]] = True
    named = table[is_held & (table["nodes"] != "")]
    nameless = table.loc[place[is_held & (table["nodes"] == "")].sort_values().index]
    held, assays = pd.concat([named, nameless]), list(table["assay"].unique())
    names, labels = named["name"].to_numpy(), named["label"].to_numpy()
    pictured = [its for view in views for its in (view, view.parts) if its]
    drawn = {name for view in pictured for name in text(view.nodes["name"])}
    described = {
        "is_whole": "measurements" in tables,
        "where": where_nodes_are(tables),
        "name": names.tolist(),
        "label": np.where(labels == names, "", labels).tolist(),
        "rows_of_nodes": list(_rows_of(named, drawn).items()),
        "assay": _digits(held["assay"].map(assays.index)),
        "assays": [_assay(its, table[table["assay"] == its], conditions) for its in assays],
        "series": columns.series(held, conditions, ("value", "fdr", "p")),
        "changed": {its.name: _digits(has_changed(held, its)) for its in conditions},
    }
    return described, _rows_of(named, targets)


def has_changed(table: pd.DataFrame, condition: Condition) -> "pd.Series[bool]":
    """Mark the measurements that changed in a condition."""
    column = table.reindex(columns=[condition.column("changed")]).iloc[:, 0]
    return column.eq(True).fillna(False).astype(bool)


def _assay(name: str, table: pd.DataFrame, conditions: Sequence[Condition]) -> dict[str, Any]:
    """Count, in each condition, an assay's rows that went up, went down and have a value."""
    counts = {}
    for its in conditions:
        values = table[its.column("value")]
        changes = values[has_changed(table, its)]
        counts[its.name] = (changes > 0).sum(), (changes < 0).sum(), values.count()
    return {"name": name, "counts": counts}


def _rows_of(table: pd.DataFrame, nodes: set[str]) -> dict[str, list[int]]:
    """List the positions of the measurements of each of some `nodes`."""
    rows: dict[str, list[int]] = {}
    for row, cell in enumerate(table["nodes"].tolist()):
        for name in [cell] if cell in nodes else cell.split(BETWEEN_NODES):
            if name and name in nodes:
                rows.setdefault(name, []).append(row)
    return rows


def _digits(column: pd.Series) -> str:
    return "".join(map(str, column.astype(int).tolist()))


def _measured_nodes(
    nodes: pd.DataFrame, tables: Mapping[str, pd.DataFrame], views: Sequence[View]
) -> pd.DataFrame:
    """Leave out the regulators, and call each node as a picture or the regulators' targets do."""
    if "kind" in nodes:
        nodes = nodes[nodes["kind"].isin(list(KIND_NAMES))]
        if "table" in tables.get("matches", ()):
            nodes = nodes.assign(assay=nodes["kind"].map(KIND_NAMES))
    nodes, targets = nodes.drop_duplicates("name"), tables.get("targets", _NO_TARGETS)
    known = dict(zip(targets["target"], targets["label"], strict=True))
    for view in views:
        named = view.nodes[text(view.nodes["label"]) != ""]
        known.update(zip(named["name"], named["label"], strict=True))
    names = usual = text(nodes["name"])
    if "genes" in nodes and nodes["kind"].nunique() == 1:
        usual = np.where(nodes["kind"] == "site", names, text(nodes["genes"]))
    return nodes.assign(label=list(map(known.get, names, usual)), nodes=names)
