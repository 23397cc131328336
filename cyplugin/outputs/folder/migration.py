"""Result folders of earlier releases, brought up to date as they are read.

This is the one module that knows how their formats differed. Each step recognises an old format by
what it lacks, and leaves today's alone. The files on disk never change. Results that a later
release computes differently are listed in `analyses/rerun/corrections.py`.
"""

from typing import Any

import pandas as pd

from cyplugin.base.wording import Line, counted
from cyplugin.inputs.drawings.cx2 import drawing_of
from cyplugin.model.network.interactions import UNTYPED
from cyplugin.views.drawings import painting
from cyplugin.views.view import View

_ADDED_COLUMNS = ("changed_", "fdr_", "rows_")
"""Prefixes of the node columns that results have had only since 0.2.0."""


def upgrade_record(record: dict[str, Any]) -> dict[str, Any]:
    """Return a folder's `run.json` with every entry that today's has."""
    record = {"resources": {}} | record
    if "in_words" not in record:
        record["in_words"] = _summary_lines(record)
    if "arguments" in record:
        record["arguments"] = record["arguments"] | _assumed_directions(record)
    return record


def upgrade_view(view: View, document: Any) -> View:
    """Return a saved view with all that today's have. `document` is the CX2 that held it."""
    if view.is_painted and view.drawing is None:  # up to 0.2.0 there was only the CX2's own style
        from cyplugin.inputs.networks.cx import drawing_in  # ndex2 is slow to import

        view = painting.on_found_drawing(view, drawing_in(document))
    return view


def upgrade_network(data: dict[str, Any]) -> dict[str, Any]:
    """Return a network from `inputs.json.gz` in today's form, that of `network_as_data`."""
    data = {"read_as": []} | dict.fromkeys(("drawn", "drawing", "selected", "positions")) | data
    if (drawing := data["drawing"]) and "marks" not in drawing:
        from cyplugin.inputs.networks.cx import parse  # ndex2 is slow to import

        # Up to 0.2.0, a drawing was CX2 with the row of each node's and edge's id.
        rows = ({int(k): row for k, row in drawing[n].items()} for n in ("node_rows", "edge_rows"))
        data["drawing"] = drawing_of(parse(drawing["document"]), *rows).as_data()
    return data


def without_added_columns(table: pd.DataFrame, saved: pd.DataFrame) -> pd.DataFrame:
    """Drop from today's `table` the columns that the release which wrote `saved` did not have."""
    return table[[c for c in table if c in saved or not str(c).startswith(_ADDED_COLUMNS)]]


def _summary_lines(record: dict[str, Any]) -> list[Line]:
    """Word the summary of a record up to 0.2.0, which had it only as data."""
    counts = record["counts"]
    return [
        ("Run", f"{record['command']}, by CyFlux {record['versions']['cyflux']}"),
        ("Inputs", ", ".join(given["name"] for given in record["inputs"].values())),
        ("Result", f"{counted(counts['nodes'], 'node')} and {counted(counts['edges'], 'edge')}"),
        *(("Note", note) for note in record["summary"]["notes"]),
    ]


def _assumed_directions(record: dict[str, Any]) -> dict[str, Any]:
    """Return arguments for the edge types that 0.2.0 took as directed, and later releases ask."""
    decisions = record["summary"]["network"]["interactions"]
    types = {d["type"] or UNTYPED: "directed" for d in decisions if d["because"] == "assumed"}
    stated = record["parameters"].get("interactions") or {}
    return {"interactions": types | stated} if types else {}
