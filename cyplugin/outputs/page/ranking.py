"""The ranked pathways or regulators, as `script/ranking.js` draws them."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from cyplugin.model.cells import text
from cyplugin.model.experiment import Condition
from cyplugin.outputs.page import columns
from cyplugin.views.view import PAINTED, View

_FACTORS, _ENZYMES = "Transcription factors", "Kinases and phosphatases"
_OWN_CHANGE = {"label": "Own log2 ratio"}


def ranking_data(
    tables: Mapping[str, pd.DataFrame],
    views: Sequence[View],
    conditions: Sequence[Condition],
    measured: Mapping[str, list[int]],
) -> dict[str, Any] | None:
    """Describe a result's ranking, if it has one.

    Each row has a name, a label, and the view that it `opens`, if any. Its bar shows that of the
    `series` whose label is `number`. Regulators are ranked within their `groups`, and their targets
    are given as rows of the page's measurements, which `measured` has for each target.
    """
    if conditions and len(pathways := tables.get("pathways", pd.DataFrame())):
        return _pathways(pathways, views, conditions)
    if conditions and len(regulators := tables.get("regulators", pd.DataFrame())):
        targets = _targets(tables, measured) if "targets" in tables and measured else None
        return _regulators(regulators, views, conditions) | {"targets": targets}
    return None


def _pathways(
    table: pd.DataFrame, views: Sequence[View], conditions: Sequence[Condition]
) -> dict[str, Any]:
    """Rank by the FDR if every condition has one, and otherwise by the score."""
    places = {view.kind: {"view": place} for place, view in enumerate(views)}
    fdr = table.reindex(columns=[its.column("fdr") for its in conditions])
    is_tested = bool(fdr.notna().any().all())
    return {
        "noun": "Pathway",
        "number": "FDR" if is_tested else "Score",
        "names": text(table["id"]).tolist(),
        "labels": text(table["name"]).tolist(),
        "series": columns.series(table, conditions, ("score", "fdr", "up", "down")),
        "facts": columns.facts(table, ("genes", "leading")),
        "opens": [places.get(f"{PAINTED}-{row + 1}") for row in range(len(table))],
    }


def _regulators(
    table: pd.DataFrame, views: Sequence[View], conditions: Sequence[Condition]
) -> dict[str, Any]:
    keys, pictures = _keys(table), dict[str, object]()
    series = columns.series(table, conditions, ("activity", "fdr", "target_mean", "value"))
    for place, view in sorted(enumerate(views), key=lambda its: "regulator" in its[1].kind):
        if "role" in view.nodes:
            nodes = view.nodes[view.nodes["role"] == "regulator"]
            opens = ({"view": place, "gene": name} for name in nodes["name"])
            pictures.update(zip(nodes["genes"], opens, strict=True))
    names, row_of = text(table["name"]).tolist(), {key: row for row, key in enumerate(keys)}
    leaders = {
        its.name: list(map(row_of.get, _keys(table.assign(name=table[its.column("leader")]))))
        for its in conditions
        if its.column("leader") in table
    }
    return {
        "noun": "Regulator",
        "number": "Activity",
        "names": names,
        "labels": names,
        "groups": [_FACTORS if is_factor else _ENZYMES for _, is_factor in keys],
        "series": [its | _OWN_CHANGE if its["name"] == "value" else its for its in series],
        "facts": columns.facts(table, ("kind", "assay", "targets")),
        "leaders": leaders,
        "opens": list(map(pictures.get, names)),
    }


def _keys(table: pd.DataFrame) -> list[tuple[str, bool]]:
    """Tell regulators apart: one protein may be ranked both as a factor and as an enzyme."""
    return list(zip(text(table["name"]), table["kind"] == "factor", strict=True))


def _targets(
    tables: Mapping[str, pd.DataFrame], measured: Mapping[str, list[int]]
) -> dict[str, Any]:
    """List each regulator's targets, with the sign and evidence of each link."""
    links, kinds = tables["targets"], tables["nodes"].set_index("name")["kind"]
    by_factor = links["target"].map(kinds) != "site"
    rows_of = links.groupby([links["regulator"], by_factor]).indices
    own = [rows_of.get(key, np.zeros(0, np.intp)) for key in _keys(tables["regulators"])]
    links = links.iloc[np.concatenate(own)]
    return {
        "bounds": np.cumsum([0, *map(len, own)]),
        "row": [measured.get(name, [-1])[0] for name in links["target"].tolist()],
        "references": text(links["references"]).tolist(),
    } | {name: links[name].astype(int).tolist() for name in ("sign", "papers", "databases")}
