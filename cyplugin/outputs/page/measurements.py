"""The measured genes or sites of a result, for volcano plots and regulators' targets."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from cyplugin.base.limits import MAX_PAGE_CELLS
from cyplugin.model.cells import text
from cyplugin.model.experiment import KIND_NAMES, Condition
from cyplugin.outputs.page import columns
from cyplugin.views.view import View

_NO_TARGETS = pd.DataFrame(columns=["target", "label"])


def measurements(
    tables: Mapping[str, pd.DataFrame], views: Sequence[View], conditions: Sequence[Condition]
) -> pd.DataFrame:
    """Return the rows of `nodes.tsv` that are measurements, each with a `label`."""
    nodes, values = tables.get("nodes", pd.DataFrame()), [c.column("value") for c in conditions]
    if not values or not set(values) <= set(nodes):
        return pd.DataFrame()
    if "kind" in nodes:
        nodes = nodes[nodes["kind"].isin(list(KIND_NAMES))]
    nodes = nodes.dropna(subset=values, how="all").drop_duplicates("name")
    labels = _labels(nodes, tables.get("targets", _NO_TARGETS), views)
    return nodes.drop(columns="label", errors="ignore").join(
        pd.Series(labels, nodes.index, name="label")
    )


def measurements_data(
    tables: Mapping[str, pd.DataFrame], views: Sequence[View], conditions: Sequence[Condition]
) -> dict[str, Any] | None:
    """Describe the rows of `nodes.tsv` that are measurements, if it has any.

    Of a large table these are the regulators' targets, the nodes that the views open on, and the
    largest changes. A `label` is empty if it is the name, and `changed` has a 1 or 0 for each row.
    A study of several tables has an assay for each kind of measurement.
    """
    nodes, values = measurements(tables, views, conditions), [c.column("value") for c in conditions]
    if nodes.empty:
        return None
    targets = tables.get("targets", _NO_TARGETS)
    drawn = [name for view in views for name in view.nodes["name"][view.shown_nodes]]
    place = nodes[values].abs().max(axis=1).round(6).rank(method="first", ascending=False)
    is_needed = nodes["name"].isin([*targets["target"], *drawn])
    held = nodes[is_needed | (place <= MAX_PAGE_CELLS // len(values))]
    is_study = "kind" in nodes and "table" in tables.get("matches", ())
    kinds = nodes["kind"].map(KIND_NAMES) if is_study else pd.Series("", nodes.index)
    names, labels = text(held["name"]), held["label"].to_numpy()
    return {
        "noun": "measurement" if "kind" in nodes else "node",
        "name": names.tolist(),
        "label": np.where(labels == names, "", labels).tolist(),
        **_assays(kinds, kinds[held.index]),
        "series": columns.series(held, conditions, ("value", "fdr", "p")),
        "changed": {
            its.name: "".join(np.where(held[column].eq(True).fillna(False), "1", "0"))
            for its in conditions
            if (column := its.column("changed")) in held
        },
    }


def _assays(of_all: "pd.Series[str]", of_held: "pd.Series[str]") -> dict[str, Any]:
    """Count each assay's rows, and give each held row's as a digit. Both name each row's assay."""
    names = list(of_all.unique())
    return {
        "assay": "".join(str(names.index(name)) for name in of_held),
        "assays": [
            {"name": name, "total": (of_all == name).sum(), "held": (of_held == name).sum()}
            for name in names
        ],
    }


def _labels(nodes: pd.DataFrame, targets: pd.DataFrame, views: Sequence[View]) -> np.ndarray:
    """Call each node as a picture or the regulators' targets do, or else by its gene.

    Those that would be called alike, as two peptides of one site, keep their distinct names.
    """
    known = dict(zip(targets["target"], targets["label"], strict=True))
    for view in views:
        named = view.nodes[text(view.nodes["label"]) != ""]
        known.update(zip(named["name"], named["label"], strict=True))
    names = usual = text(nodes["name"])
    if "genes" in nodes and nodes["kind"].nunique() == 1:
        usual = np.where(nodes["kind"] == "site", names, text(nodes["genes"]))
    labels = pd.Series(map(known.get, names, usual), dtype=object)
    return np.where(labels.duplicated(keep=False), names, labels)
