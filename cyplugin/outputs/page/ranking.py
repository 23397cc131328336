"""The ranked pathways or regulators, as the page lists them beside its controls."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from cyplugin.model.cells import text
from cyplugin.model.experiment import Quantity
from cyplugin.outputs.page.columns import plain
from cyplugin.views.view import View


def ranking_data(
    tables: Mapping[str, pd.DataFrame], views: Sequence[View]
) -> dict[str, Any] | None:
    """Describe a result's ranking, if it has one.

    Each row has a name, a label, a score in each condition, and the view that it `opens`, if any.
    """
    if not views:
        return None
    if len(pathways := tables.get("pathways", pd.DataFrame())):
        places = {view.kind: {"view": place} for place, view in enumerate(views)}
        return {
            "noun": "Pathway",
            "score": "FDR",
            "is_signed": False,
            "names": text(pathways["id"]).tolist(),
            "labels": text(pathways["name"]).tolist(),
            "scores": _scores(pathways, "fdr", views[0]),
            "opens": [places.get(f"drawing-{row + 1}") for row in range(len(pathways))],
        }
    if len(regulators := tables.get("regulators", pd.DataFrame())):
        names = text(regulators["name"]).tolist()
        nodes = {
            name: {"view": place, "gene": name}
            for place, view in enumerate(views)
            if view.kind.startswith("regulator")
            for name in view.nodes["name"]
        }
        return {
            "noun": "Regulator",
            "score": "Activity",
            "is_signed": True,
            "names": names,
            "labels": names,
            "scores": _scores(regulators, "activity", views[0]),
            "opens": [nodes.get(f"{name} activity") for name in names],
        }
    return None


def _scores(table: pd.DataFrame, quantity: Quantity, view: View) -> dict[str, list[Any]]:
    return {its.name: plain(table[its.column(quantity)]) for its in view.conditions}
