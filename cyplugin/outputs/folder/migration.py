"""Result folders of earlier releases, brought up to date as they are read.

This is the one module that knows how their formats differed. Each step recognises an old format by
what it lacks, and leaves today's alone. The files on disk never change. Results that a later
release computes differently are listed in `analyses/rerun/corrections.py`.
"""

import json
import re
from dataclasses import replace
from itertools import compress, pairwise
from typing import Any

import numpy as np
import pandas as pd

from cyplugin.base.wording import Line, counted
from cyplugin.inputs.drawings.cx2 import drawing_of
from cyplugin.model.cells import text
from cyplugin.model.network.evidence import Evidence
from cyplugin.model.network.interactions import UNTYPED
from cyplugin.model.network.routes import Route, Step
from cyplugin.views import painting
from cyplugin.views.captions import flux_titles, links_caption
from cyplugin.views.colour_scales import Colouring
from cyplugin.views.columns import in_cytoscape
from cyplugin.views.view import PAINTED, View

_ADDED_COLUMNS = ("papers", "databases", "changed_", "fdr_", "rows_", "signed_route")
"""Prefixes of the columns that the results of earlier releases lack."""
_RESULTS = ["Shown", "Groups", "Changed", "Kept", "Found", "Also", "Routes", "Contrast", "Clusters"]
_RESULTS += ["Ranked", "Best", "Gene sets", "Tested", "Cohort", "Similar"]
_WARNINGS = ["Warning", "Note", "Species", "Disputed"]
_TOPICS = dict.fromkeys(_RESULTS, "Found") | dict.fromkeys(_WARNINGS, "Assumed")
"""The headings of an earlier summary that belong on a page's first screen."""
_ADVICE = re.compile(r" \(see “[^”]*”\)|(?:\. |; |^)[^.;]*“[^”]*”[^.]*")
_FILE = re.compile(r"\S+\.(?:csv|tsv|txt|xlsx?)(?:\.gz)?\b")


def upgrade_record(record: dict[str, Any]) -> dict[str, Any]:
    """Return a folder's `run.json` with every entry that today's has."""
    record = {"resources": {}} | record
    if "in_words" not in record:
        record["in_words"] = _summary_lines(record)
    if "summary" in record and "findings" not in record["summary"]:
        record["summary"] = record["summary"] | {"findings": _findings(record["in_words"])}
    if "arguments" in record:
        record["arguments"] = record["arguments"] | _assumed_directions(record)
    return record


def upgrade_description(about: str, edges: pd.DataFrame) -> str:
    """Return a stored view's description as `storage.describe` writes it today.

    Up to 0.4.0, it had no `openings`: a view of `flux` had `ends`, and one of `explain` only the
    columns in its `edges`.
    """
    fields, openings = json.loads(about), dict[str, Any]()
    if "openings" in fields:
        return about
    conditions = Colouring(**fields["colouring"]).conditions if fields["colouring"] else []
    for condition in conditions:
        opens, rank = (in_cytoscape(condition.column(name)) for name in ("opens", "rank"))
        if opens in edges:
            ranks = np.asarray(edges.get(rank, np.full(len(edges), np.nan)), dtype=float)
            named = condition if len(conditions) > 1 else None
            first = links_caption(edges[opens].to_numpy(dtype=bool), ranks, named)
            openings[condition.name] = {"caption": [first, *fields["caption"][1:]]}
    if ends := fields.pop("ends", None):
        side, total = ends["side"], ends["total"]
        count = min(ends["top"], (total + (side == "highest")) // 2)
        for name, depth in ends["depths"].items():
            openings[name] = {"counts": {side: min(count, depth)}, "depth": depth}
        fields |= {"titles": flux_titles(ends["network"]), "total": total}
    is_painted = fields["kind"].startswith(PAINTED)
    return json.dumps(fields | {"openings": openings, "is_painted": is_painted})


def upgrade_view(view: View, document: Any) -> View:
    """Return a saved view with all that today's have. `document` is the CX2 that held it."""
    if view.is_painted and view.drawing is None:  # up to 0.2.0 there was only the CX2's own style
        from cyplugin.inputs.networks.cx import drawing_in  # ndex2 is slow to import

        view = painting.on_found_drawing(view, drawing_in(document))
    if not view.routes:  # up to 0.4.0 there was only their text
        cells = view.edges.reindex(columns=["route", "tooltip", "references"])
        view = replace(view, routes=list(map(_route, *(text(its) for _, its in cells.items()))))
        view = _without_target_means(view)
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


def _without_target_means(view: View) -> View:
    """Take from each regulator its `value`, which up to 0.4.0 was the mean of its targets'."""
    nodes = view.nodes.copy()
    for condition in view.conditions:
        if (activity := condition.column("activity")) in nodes:
            nodes.loc[nodes[activity].notna(), condition.column("value")] = np.nan
    return replace(view, nodes=nodes)


def _route(route: str, tooltip: str, references: str) -> Route | None:
    """Rebuild an edge's route from its cells, which do not have the signs of its steps."""
    tip = tooltip.partition(": ")[2]
    directed = " \u2013 " not in tip
    labels = route.split(" -> ") if route else tip.split(" → " if directed else " \u2013 ")
    if not (pairs := list(pairwise(labels))):
        return None
    papers: list[list[str]] = [[] for _ in pairs]
    for cited in filter(None, references.split(" | ")):
        step, _, ids = cited.rpartition(": ")
        genes = [" -> ".join(label.partition(" ")[0] for label in pair) for pair in pairs]
        is_it = (step in (" -> ".join(pair), own) for pair, own in zip(pairs, genes, strict=True))
        papers[next(compress(range(len(pairs)), is_it), -1)] += ids.split(";")
    evidence = (Evidence(papers=tuple(own)) for own in papers)
    return Route(tuple(Step(*p, directed, 0, e) for p, e in zip(pairs, evidence, strict=True)))


def _summary_lines(record: dict[str, Any]) -> list[Line]:
    """Word the summary of a record up to 0.2.0, which had it only as data."""
    counts = record["counts"]
    return [
        ("Run", f"{record['command']}, by CyFlux {record['versions']['cyflux']}"),
        ("Inputs", ", ".join(given["name"] for given in record["inputs"].values())),
        ("Result", f"{counted(counts['nodes'], 'node')} and {counted(counts['edges'], 'edge')}"),
        *(("Note", note) for note in record["summary"]["notes"]),
    ]


def _findings(lines: list[Line]) -> list[dict[str, str]]:
    """Take the results and warnings from a summary up to 0.4.0, without their advice."""
    found, topic = [], None
    for heading, line in lines:
        topic = _TOPICS.get(heading) if heading else topic
        if topic and (plain := _FILE.sub("the table", _ADVICE.sub("", line)).rstrip(".")):
            is_bare = topic == "Assumed" or heading in ("", "Found", "Also")
            found.append({"topic": topic, "text": f"{heading}: " * (not is_bare) + f"{plain}."})
    return found


def _assumed_directions(record: dict[str, Any]) -> dict[str, Any]:
    """Return arguments for the edge types that 0.2.0 took as directed, and later releases ask."""
    decisions = record["summary"]["network"]["interactions"]
    types = {d["type"] or UNTYPED: "directed" for d in decisions if d["because"] == "assumed"}
    stated = record["parameters"].get("interactions") or {}
    return {"interactions": types | stated} if types else {}
