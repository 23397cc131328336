"""The one filter that a push leaves in Cytoscape's Filter panel."""

import json
import math
from typing import Any

import pandas as pd

from cyplugin.bridge.client import Cytoscape
from cyplugin.views.style import NAMESPACE
from cyplugin.views.view import View

NAME = "CyFlux"


def create_filter(cytoscape: Cytoscape, views: list[View]) -> None:
    """Make sliders for rank, flux and FDR that start where the first view does.

    A filter belongs to no network, so the flux slider spans all the views.
    """
    first = views[0]
    ranks = first.edges["rank"][first.shown]
    sliders = [_edge_filter("rank", "BETWEEN", [1.0, float(ranks.max()) if len(ranks) else 1.0])]
    if first.colouring:
        column = first.colouring.edge_column
        flux = pd.concat([view.edges[column] for view in views]).fillna(0.0)
        span = [math.floor(min([0, *flux])), math.ceil(max([0, *flux]))]
        slider = _edge_filter(column, "BETWEEN", [float(end) for end in span])
        if "no_correlation" in first.edges:  # an empty cell fails every slider
            slider = _group("ANY", [slider, _edge_filter("no_correlation", "IS", True)])
        sliders.append(slider)
    if "fdr" in first.edges:
        sliders.append(_edge_filter("fdr", "BETWEEN", [0.0, 1.0]))
    tree = _group("ALL", sliders)
    if "show_all_direct" in first.edges:
        # The column is true on direct edges and empty on others, so "false" matches nothing.
        tree = _group("ANY", [tree, _edge_filter("show_all_direct", "IS", False)])
    body = {"name": NAME, "apply": False, "json": json.dumps(tree)}
    cytoscape.post("commands/filter/create", body)


def hides_direct_edges(view: View) -> bool:
    """Tell whether the view hides direct edges, which the filter has a switch for."""
    return "direct" in view.edges and bool(view.edges["direct"][~view.shown].any())


def _group(kind: str, filters: list[dict[str, Any]]) -> dict[str, Any]:
    parameters = {"type": kind}
    return {
        "id": "org.cytoscape.CompositeFilter",
        "parameters": parameters,
        "transformers": filters,
    }


def _edge_filter(column: str, predicate: str, criterion: object) -> dict[str, Any]:
    parameters = {
        "columnName": NAMESPACE + column,
        "type": "edges",
        "predicate": predicate,
        "criterion": criterion,
        "caseSensitive": False,
        "anyMatch": True,
    }
    return {"id": "org.cytoscape.ColumnFilter", "parameters": parameters}
