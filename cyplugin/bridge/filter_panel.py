"""The filters that a push leaves in Cytoscape's Filter panel. They fit every view."""

import json
from typing import Any

from cyplugin.bridge.client import Cytoscape
from cyplugin.model.cells import NAMESPACE
from cyplugin.views.storage import EDGE_TAG, MANY_PAPERS, OPENING_DETAIL

NAME, BY_FLUX, BY_PAPERS = "CyFlux", "CyFlux by flux", "CyFlux by papers"


def create_filters(cytoscape: Cytoscape) -> None:
    """Make sliders for papers, flux and detail, which all start at what any view shows.

    Filters that are there already stay as the user has set them.
    """
    if NAME in cytoscape.post("commands/filter/list", {})["data"]:  # `get` would log an error
        return
    _create(
        cytoscape, BY_PAPERS, _line(f"{NAMESPACE}papers_up_to_10", "BETWEEN", [0.0, MANY_PAPERS])
    )
    _create(cytoscape, BY_FLUX, _line(f"{NAMESPACE}flux_percentile", "BETWEEN", [0.0, 100.0]))
    _create(
        cytoscape,
        NAME,
        _line(f"{NAMESPACE}detail", "BETWEEN", [0.0, OPENING_DETAIL]),
        # The column is true on direct edges and empty on others, so "false" matches nothing.
        _line(f"{NAMESPACE}show_all_direct", "IS", False),
    )


def _create(cytoscape: Cytoscape, name: str, *lines: dict[str, Any]) -> None:
    """Make a filter that passes edges which match any line, and all edges of other networks."""
    tree = {
        "id": "org.cytoscape.CompositeFilter",
        "parameters": {"type": "ANY"},
        "transformers": [*lines, _line("name", "DOES_NOT_CONTAIN", EDGE_TAG)],
    }
    cytoscape.post(
        "commands/filter/create", {"name": name, "apply": False, "json": json.dumps(tree)}
    )


def _line(column: str, predicate: str, criterion: object) -> dict[str, Any]:
    parameters = {
        "columnName": column,
        "type": "edges",
        "predicate": predicate,
        "criterion": criterion,
        "caseSensitive": False,
        "anyMatch": True,
    }
    return {"id": "org.cytoscape.ColumnFilter", "parameters": parameters}
