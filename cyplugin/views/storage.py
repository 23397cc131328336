"""A view as CX2 files and Cytoscape keep it: columns, and a description of the rest as JSON."""

import json
from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Any

import numpy as np
import pandas as pd

from cyplugin.model.cells import text
from cyplugin.model.experiment import Condition
from cyplugin.model.network.evidence import Evidence
from cyplugin.model.network.routes import Route, Step
from cyplugin.model.values import from_cell
from cyplugin.views.colour_scales import Colouring
from cyplugin.views.columns import from_cytoscape
from cyplugin.views.view import Opening, View
from engine.base import Floats, Ints

PARKED = "parked"
"""The column that marks the nodes which wait outside the picture until a filter needs them."""

OPENING_DETAIL = 50.0
"""Up to this `detail`, edges are those that the view opens on."""

MANY_PAPERS = 10.0
"""The Filter panel's slider for papers ends here, where it stands for any larger number too."""

EDGE_TAG = "[CyFlux]"
"""Ends the name of every edge in a view. The Filter panel's sliders let all other edges pass."""

_FLAGS = ("direct", "first_view", "has_value", "listed", "no_correlation", "show_all_direct")


def describe(view: View) -> str:
    """Return, as JSON, all of a view that is not in its columns, positions or drawing."""
    colours = view.colouring
    if colours:
        colours = replace(colours, medians={k: round(x, 9) for k, x in colours.medians.items()})
    openings = {
        name: {"caption": opening.caption, "counts": opening.counts, "depth": opening.depth}
        for name, opening in view.openings.items()
    }
    fields = ("kind", "title", "caption", "titles", "total", "is_painted")
    about = {name: getattr(view, name) for name in fields}
    about |= {"colouring": colours and asdict(colours), "openings": openings}
    return json.dumps(about | ({"parts": _parts_as_data(view.parts)} if view.parts else {}))


def _parts_as_data(parts: View) -> dict[str, Any]:
    data = {"pairs": parts.pairs.tolist(), "shown": parts.shown.tolist()}
    for name, table in (("nodes", parts.nodes), ("edges", parts.edges)):
        data[name] = json.loads(table.to_json(orient="split", index=False, double_precision=12))
    return data | routes_as_data(parts.routes)


def _parts_from_data(data: dict[str, Any], colours: Colouring | None) -> View:
    nodes, edges = (pd.DataFrame(**data[name]) for name in ("nodes", "edges"))
    return View(
        kind="parts",
        title="",
        nodes=nodes.fillna(np.nan).infer_objects(),
        edges=edges.fillna(np.nan).infer_objects(),
        pairs=np.array(data["pairs"], dtype=np.intp).reshape(-1, 2),
        shown=np.array(data["shown"], dtype=bool),
        caption=[],
        colouring=colours,
        routes=routes_from_data(data),
        placed=np.zeros((len(nodes), 2)),
    )


def visibility_columns(view: View) -> pd.DataFrame:
    """Return the edge columns that store what is shown, to go beside the view's own.

    They are `first_view`, the sliders', and `opens_<condition>` and `rank_<condition>`.
    """
    columns: dict[str, Any] = {}
    for name, opening in view.openings.items():
        if opening.edges is not None:
            columns[Condition(name).column("rank")] = opening.rank
            columns[Condition(name).column("opens")] = opening.edges
    table = pd.DataFrame(columns | {"first_view": view.shown}, view.edges.index)
    return table.join(slider_columns(view))


def slider_columns(view: View) -> pd.DataFrame:
    """Return the columns that the lines of Cytoscape's Filter panel read.

    A filter there belongs to no network, so the numbers have the same range in every view. Only
    shown edges have a percentile and papers, so that those sliders reveal no others.
    """
    percentile = np.full(len(view.edges), 50.0)
    if view.colouring:
        places = view.edges[view.colouring.edge_column].where(view.shown).round(9).rank() - 1
        percentile = (100 * places / max(1, places.max())).fillna(50.0).to_numpy()
    columns = {"detail": _detail(view), "flux_percentile": np.where(view.shown, percentile, np.nan)}
    papers = view.edges.get("papers", pd.Series(0, view.edges.index)).fillna(0)
    columns["papers_up_to_10"] = np.where(view.shown, papers.clip(upper=MANY_PAPERS), np.nan)
    direct = view.edges.get("direct", pd.Series(False, view.edges.index)).to_numpy(dtype=bool)
    switch = pd.arrays.BooleanArray(direct, mask=~direct)
    return pd.DataFrame(columns, view.edges.index).round(3).assign(show_all_direct=switch)


def _detail(view: View) -> Floats:
    """Order edges by rank. Each step past the shown ones multiplies their number alike."""
    rank, shown = view.edges["rank"].fillna(np.inf).reset_index(drop=True), view.shown
    count, detail = max(1, int(shown.sum())), np.empty(len(rank))
    detail[shown] = OPENING_DETAIL * (rank[shown].rank(method="min") - 1) / count
    growth = np.log1p(rank[~shown].rank(method="max") / count)
    detail[~shown] = OPENING_DETAIL + 1 + (99 - OPENING_DETAIL) * growth / growth.max()
    return detail


def restore(
    about: str, nodes: pd.DataFrame, edges: pd.DataFrame, pairs: Ints, positions: Floats
) -> View:
    """Rebuild a stored view, but for its drawing and routes, which are stored beside it.

    Parameters
    ----------
    about
        What `describe` wrote. That of an earlier release needs `upgrade_description` first.
    nodes, edges
        Its tables, in any order of rows, with columns named as in Cytoscape.
    pairs
        The rows of `nodes` that each edge joins.
    positions
        Each node's x and y.
    """
    fields = json.loads(about)
    colours = fields["colouring"] and Colouring(**fields["colouring"])
    conditions = colours.conditions if colours else []
    values, flux = ([c.column(name) for c in conditions] for name in ("value", "flux"))
    values += ["value"] * bool(conditions)
    nodes = _restored(nodes, [PARKED, *values]).assign(name=nodes["name"].fillna(""))
    edges = _restored(
        edges, ["first_view", "rank", *flux, *([colours.edge_column] if colours else [])]
    )
    readings = {
        condition.name: [tuple(from_cell(cell)) for cell in text(nodes[condition.column("rows")])]
        for condition in conditions or map(Condition, colours.contrast if colours else ())
        if condition.column("rows") in nodes
    }
    openings = {
        name: _pop_opening(edges, Condition(name), Opening(**rest))
        for name, rest in fields["openings"].items()
    }
    parts = _parts_from_data(fields["parts"], colours) if "parts" in fields else None
    return View(
        **fields | {"colouring": colours, "openings": openings, "parts": parts},
        shown=edges.pop("first_view").to_numpy(dtype=bool),
        nodes=nodes.drop(columns=PARKED),
        edges=edges,
        pairs=pairs,
        readings=readings,
        placed=positions,
    ).with_filter_columns()


def _restored(table: pd.DataFrame, required: list[str]) -> pd.DataFrame:
    """Undo what storage does to a table: it renames columns, and drops those with no cells."""
    table = table.drop(columns="name", errors="ignore").rename(columns=from_cytoscape)
    table = table.reindex(columns=table.columns.union(required, sort=False))
    with_gaps = [
        name
        for name, cells in table.items()
        if cells.dtype == object and pd.api.types.infer_dtype(cells) == "boolean"
    ]
    table = table.astype(dict.fromkeys(with_gaps, "boolean"))  # or they would be saved as text
    for name in table.columns.intersection(list(_FLAGS)):
        flags = table[name].astype("boolean")
        table[name] = flags if name == "show_all_direct" else flags.fillna(False).astype(bool)
    return table.copy()  # in one piece, or pandas warns of many conditions' columns


def _pop_opening(edges: pd.DataFrame, condition: Condition, described: Opening) -> Opening:
    """Move a condition's opening edges and ranks out of a stored table, into its description."""
    opens, rank = condition.column("opens"), condition.column("rank")
    if opens not in edges and described.counts:
        return described
    ranks = edges.pop(rank).to_numpy(dtype=float) if rank in edges else np.full(len(edges), np.nan)
    shown = edges.pop(opens) if opens in edges else ()  # without edges, no columns are stored
    return replace(described, edges=np.asarray(shown, dtype=bool), rank=ranks)


def routes_as_data(routes: Sequence[Route | None]) -> dict[str, Any]:
    """Return a view's routes as JSON holds them: distinct `steps`, and lists of their rows."""
    steps: dict[Step, int] = {}
    rows = [[steps.setdefault(s, len(steps)) for s in its.steps] if its else [] for its in routes]
    return {"steps": list(map(step_as_data, steps)), "routes": rows}


def step_as_data(step: Step) -> dict[str, Any]:
    """Return one step of a route as JSON holds it."""
    ends = {"source": step.source, "target": step.target}
    return ends | {"directed": bool(step.directed), "sign": int(step.sign)} | vars(step.evidence)


def routes_from_data(data: dict[str, Any]) -> list[Route | None]:
    """Undo `routes_as_data`."""
    steps = [
        Step(s["source"], s["target"], s["directed"], s["sign"], _evidence(s))
        for s in data["steps"]
    ]
    return [Route(tuple(steps[k] for k in own)) if own else None for own in data["routes"]]


def _evidence(step: dict[str, Any]) -> Evidence:
    return Evidence(tuple(step["databases"]), tuple(step["papers"]))
