"""A view as the script reads it: columns by row, and what each condition makes of them."""

from dataclasses import asdict, replace
from typing import Any

import numpy as np
import pandas as pd

from cyplugin.model.cells import text
from cyplugin.model.drawing import Line
from cyplugin.model.experiment import Condition
from cyplugin.outputs.page import columns
from cyplugin.outputs.page.marks import marks_data
from cyplugin.views.filters import (
    changed_nodes,
    depth_of,
    flux_of,
    has_own_edges,
    opening,
    opening_caption,
    own_ranks,
    tie_order,
    types_of,
    with_fdr,
)
from cyplugin.views.primitives import head
from cyplugin.views.view import View
from cyplugin.views.visual_properties import styled_edges


def view_data(view: View) -> dict[str, Any]:
    """Describe a view in all its conditions."""
    colours, names = view.colouring, list(map(str, view.conditions))
    measured = view.conditions or list(map(Condition, colours.contrast if colours else ()))
    view = replace(view, placed=view.positions)  # or each copy would be laid out again
    each = [with_fdr(view.in_condition(name)) for name in names] or [view]
    own = names.index(str(view.condition)) if names else 0
    marks = marks_data(each, own)
    boxes, looks = marks.pop("boxes"), marks.pop("looks")
    return marks | {
        "name": "Highest and lowest flux" if view.ends else view.title,
        "title": view.title,
        "caption": view.caption,
        "ends": view.ends and asdict(view.ends),
        "flux": colours and columns.about_flux(colours),
        "types": types_of(view),
        "has_verdicts": "verdict" in styled_edges(view),
        "measured": list(map(str, measured)),
        "conditions": [_condition(its) | look for its, look in zip(each, looks, strict=True)],
        "own": own,
        "nodes": _nodes(view, measured) | boxes,
        "edges": _edges(view, measured),
    }


def _condition(view: View) -> dict[str, Any]:
    """Return what filters read, to the last digit, so that they choose as Python does."""
    name, ends, changed = view.condition and view.condition.name, view.ends, changed_nodes(view)
    flux = flux_of(view) if view.colouring else np.empty(0)
    return {
        "name": name,
        "title": name and view.colouring and view.colouring.title,
        "flux": None if np.isnan(flux).all() else flux.tolist(),
        "fdr": view.edges["fdr"].tolist() if "fdr" in view.edges else None,
        "changed": None if changed is None else changed.astype(int),
        "depth": depth_of(view),
        "opening": ends and {side: ends.opening(side, str(name)) for side in ("highest", "lowest")},
        "own": _own(view) if has_own_edges(view) else None,
    }


def _own(view: View) -> dict[str, Any]:
    """Return what a condition with edges of its own has in place of the view's."""
    ranks, opens = columns.plain(own_ranks(view)), opening(view).astype(int)
    return {"rank": ranks, "opening": opens, "caption": opening_caption(view)}


def _nodes(view: View, conditions: list[Condition]) -> dict[str, Any]:
    nodes = view.nodes
    return {
        "name": text(nodes["name"]).tolist(),
        "label": text(nodes["label"]).tolist(),
        "stays": view.staying.astype(int),
        "placed": view.shown_nodes.astype(int),
        "edge_count": nodes["edge_count"].tolist() if "edge_count" in nodes else None,
        "facts": columns.facts(nodes),
        "series": columns.series(nodes, conditions),
        "sites": columns.sites(nodes, conditions),
    }


def _edges(view: View, conditions: list[Condition]) -> dict[str, Any]:
    edges = view.edges
    if view.drawing and "route" not in edges and "tooltip" in edges:  # a line may end on a group
        edges = edges.assign(route=[tip.partition(": ")[2] for tip in text(edges["tooltip"])])
    if view.drawing:
        drawn = pd.Series(
            {row: _head(line) for row, line in view.drawing.edges.items()}, dtype=object
        )
        edges = edges.assign(head=edges["head"].fillna(drawn) if "head" in edges else drawn)
    idle = ["rank"] if view.ends or view.drawing or has_own_edges(view) else []
    if set(types_of(view)) <= {"direct", "indirect"}:
        idle.append("type")
    known = edges.columns.intersection(["rank", "direct", "head", "route", "references"])
    return {name: columns.plain(edges[name]) for name in known} | {
        "source": view.pairs[:, 0].tolist(),
        "target": view.pairs[:, 1].tolist(),
        "opening": view.shown.astype(int),
        "tie": tie_order(view),
        "types": _lists(edges, "type"),
        "members": _lists(edges, "members"),
        "facts": columns.facts(edges.drop(columns=idle, errors="ignore")),
        "series": columns.series(edges, conditions),
    }


def _head(line: Line) -> str | None:
    """Read a curator's line. An arrow may mean conversion too, so it gets no sign."""
    if line.end == "none":
        return "none"
    return "inhibits" if head(line.end) == head("tee") else None


def _lists(table: pd.DataFrame, column: str) -> list[list[str]] | None:
    return [cell.split("|") for cell in text(table[column])] if column in table else None
