"""A view as the script reads it: columns by row, and what each condition makes of them."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from cyplugin.model.cells import text
from cyplugin.model.drawing import Line
from cyplugin.model.experiment import Condition
from cyplugin.model.network import Network
from cyplugin.model.network.interactions import UNTYPED
from cyplugin.model.network.routes import routes_along
from cyplugin.model.time_course import in_time_order
from cyplugin.outputs.page import columns
from cyplugin.outputs.page.marks import marks_data
from cyplugin.views.filters import changed_nodes, genes_of, types_of
from cyplugin.views.primitives import head
from cyplugin.views.storage import routes_as_data, step_as_data
from cyplugin.views.view import View
from cyplugin.views.visual_properties import styled_edges
from engine.base import Floats


def view_data(view: View) -> dict[str, Any]:
    """Describe a view in all its conditions, and how it is drawn in each."""
    view = replace(view, placed=view.positions)  # or each copy would be laid out again
    each = _in_each_condition(view)
    data = _contents(view, each)
    marks = marks_data(each, data["own"])
    data["nodes"] |= marks.pop("boxes")
    for condition, look in zip(data["conditions"], marks.pop("looks"), strict=True):
        condition.update(look)
    if parts := view.parts:
        links = {"line_and_part": view.line_and_part.tolist()}
        data["parts"] = _contents(parts, _in_each_condition(parts)) | links
    return data | marks | {"colours": columns.about_colours(view)}


def _in_each_condition(view: View) -> list[View]:
    return [view.in_condition(its.name) for its in in_time_order(view.conditions)] or [view]


def _contents(view: View, each: list[View]) -> dict[str, Any]:
    """Describe all of a view but its marks. `each` is the view in each of its conditions."""
    colours = view.colouring
    contrast = list(map(Condition, colours.contrast if colours else ()))
    measured = in_time_order(view.conditions) or contrast
    return {
        "name": "Highest and lowest flux" if view.titles else view.title,
        "title": view.title,
        "titles": view.titles,
        "total": view.total,
        "is_painted": view.is_painted,
        "opening": _opening(view),
        "flux": colours and columns.about_flux(colours),
        "types": types_of(view),
        "measured": list(map(str, measured)),
        "conditions": list(map(_condition, each)),
        "own": [its.condition for its in each].index(view.condition),
        "nodes": _nodes(view, measured),
        "edges": _edges(view, measured),
    }


def found_routes(table: pd.DataFrame, network: Network) -> list[dict[Any, Any]]:
    """Describe the rows of `Result.routes`, for a host to send to the page."""
    routes = routes_along(network, table["rows"], network.names)
    rows = table.drop(columns="rows").to_dict("records")
    steps = [list(map(step_as_data, route.steps)) for route in routes]
    return [row | {"steps": own} for row, own in zip(rows, steps, strict=True)]


def _condition(view: View) -> dict[str, Any]:
    """Return what filters read, with enough digits that they choose as Python does."""
    name, changed = view.condition and view.condition.name, changed_nodes(view)
    flux = view.edge_scores if view.colouring else np.empty(0)
    return {
        "name": name,
        "title": name and view.colouring and view.colouring.title,
        "flux": None if np.isnan(flux).all() else _shortened(flux).tolist(),
        "fdr": view.edges["fdr"].tolist() if "fdr" in view.edges else None,
        "changed": None if changed is None else changed.astype(int),
        "opening": _opening(view) if view.openings else None,
    }


def _shortened(flux: Floats) -> Floats:
    """Round to four decimals, but where that could change the order or cross a typed threshold.

    >>> _shortened(np.array([0.123456, 0.500001, 0.777771, 0.777772])).tolist()
    [0.1235, 0.500001, 0.777771, 0.777772]
    """
    short = flux.round(4)
    _, group, sizes = np.unique(short, return_inverse=True, return_counts=True)
    return np.where((sizes[group] > 1) | (short == flux.round(3)), flux, short)


def _opening(view: View) -> dict[str, Any]:
    opening = view.opening
    return {
        "edges": None if opening.edges is None else opening.edges.astype(int),
        "rank": [] if opening.rank is None else opening.rank.tolist(),
        "caption": opening.caption,
        "counts": list(opening.counts.items()),
        "depth": opening.depth,
    }


def _nodes(view: View, conditions: list[Condition]) -> dict[str, Any]:
    nodes = view.nodes
    return {
        "name": text(nodes["name"]).tolist(),
        "label": text(nodes["label"]).tolist(),
        "genes": genes_of(view) if "genes" in nodes else None,
        "stays": view.staying.astype(int),
        "placed": view.shown_nodes.astype(int),
        "edge_count": nodes["edge_count"].tolist() if "edge_count" in nodes else None,
        "facts": columns.facts(nodes),
        "series": columns.series(nodes, conditions),
        "sites": {
            its.name: [list(map(list, own)) for own in view.readings[its.name]]
            for its in conditions
            if its.name in view.readings
        },
    }


def _edges(view: View, conditions: list[Condition]) -> dict[str, Any]:
    edges = view.edges
    if view.drawing:
        drawn = pd.Series(
            {row: _head(line) for row, line in view.drawing.edges.items()}, dtype=object
        )
        edges = edges.assign(head=edges["head"].fillna(drawn) if "head" in edges else drawn)
    idle = ["rank"] if view.openings or view.drawing or view.kind == "parts" else []
    idle += ["source_feature"] * (view.cards is None)
    if set(types_of(view)) <= {"direct", "indirect", UNTYPED}:
        idle.append("type")
    known = edges.columns.intersection(["direct", "head", "papers"])
    return {name: columns.plain(edges[name]) for name in known} | {
        "source": view.pairs[:, 0].tolist(),
        "target": view.pairs[:, 1].tolist(),
        **routes_as_data(view.routes),
        "tie": view.tie_order,
        "of_levels": _of_levels(view),
        "types": _lists(edges, "type"),
        "members": _lists(edges, "members"),
        "facts": columns.facts(edges.drop(columns=idle, errors="ignore")),
        "series": columns.series(edges, conditions),
    }


def _of_levels(view: View) -> list[bool] | None:
    """Mark the edges whose sign is an effect on a measured level. A drawing's own lines' is not."""
    if "verdict" not in styled_edges(view):
        return None
    return list(map(bool, (text(view.edges["line"]) == "indirect") | (not view.is_painted)))


def _head(line: Line) -> str | None:
    """Read a curator's line. An arrow may mean conversion too, so it gets no sign."""
    if line.end == "none":
        return "none"
    return "inhibits" if head(line.end) == head("tee") else None


def _lists(table: pd.DataFrame, column: str) -> list[list[str]] | None:
    return [cell.split("|") for cell in text(table[column])] if column in table else None
