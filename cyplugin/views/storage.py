"""A view travels as columns. This writes the rest of it as text, and puts it together again."""

import json
from dataclasses import asdict, replace

import numpy as np
import pandas as pd

from cyplugin.views.colour_scales import Colouring
from cyplugin.views.columns import from_cytoscape
from cyplugin.views.view import Ends, View
from engine.base import Floats, Ints

PARKED = "parked"
"""The column that marks the nodes which wait outside the picture until a filter needs them."""

_SWITCHES = ("direct", "first_view", "has_value", "no_correlation", "show_all_direct")


OPENING_DETAIL = 50.0
"""Up to this `detail`, edges are those that the view opens on."""
EDGE_TAG = "[CyFlux]"
"""Ends the name of every edge in a view. The filter lets all other edges pass."""


def describe(view: View) -> str:
    """Return what a view's tables do not say of it."""
    colours = view.colouring
    if colours:
        colours = replace(colours, medians={k: round(x, 9) for k, x in colours.medians.items()})
    about = {"kind": view.kind, "title": view.title, "caption": view.caption}
    ends = {"ends": asdict(view.ends)} if view.ends else {}
    return json.dumps(about | {"colouring": colours and asdict(colours)} | ends)


def restore(
    about: str, nodes: pd.DataFrame, edges: pd.DataFrame, pairs: Ints, positions: Floats
) -> View:
    """Rebuild a view from `describe`'s text and tables with columns in the namespace."""
    facts = json.loads(about)
    colours = facts["colouring"] and Colouring(**facts["colouring"])
    edges = _ours(edges, ["first_view", "rank"])
    nodes = _ours(nodes, [PARKED]).drop(columns=PARKED).assign(name=nodes["name"].fillna(""))
    # A column with no cells at all does not survive a file.
    conditions = colours.conditions if colours else []
    nodes = _with(nodes, [condition.column("value") for condition in conditions])
    edges = _with(edges, [condition.column("flux") for condition in conditions])
    if colours and colours.edge_column not in edges:
        edges[colours.edge_column] = np.nan
    shown = edges.pop("first_view").to_numpy(dtype=bool)
    kind, title, caption = facts["kind"], facts["title"], facts["caption"]
    ends = Ends(**facts["ends"]) if "ends" in facts else None
    return View(
        kind, title, nodes, edges, pairs, shown, caption, colours, placed=positions, ends=ends
    )


def _ours(table: pd.DataFrame, required: list[str]) -> pd.DataFrame:
    ours = table.drop(columns="name", errors="ignore").rename(columns=from_cytoscape)
    ours = _with(ours, required)
    gappy = [name for name, cells in ours.items() if cells.dtype == object and _is_flags(cells)]
    ours = ours.astype(dict.fromkeys(gappy, "boolean"))  # or they would be saved again as text
    for name in ours.columns.intersection(list(_SWITCHES)):
        flags = ours[name].astype("boolean")
        ours[name] = flags if name == "show_all_direct" else flags.fillna(False).astype(bool)
    return ours


def _with(table: pd.DataFrame, columns: list[str]) -> pd.DataFrame:
    return table.reindex(columns=table.columns.union(columns, sort=False))


def _is_flags(cells: pd.Series) -> bool:
    return pd.api.types.infer_dtype(cells) == "boolean"


def slider_columns(view: View) -> pd.DataFrame:
    """Return each edge's `detail`, `flux_percentile` and `show_all_direct`.

    Only the edges that the view opens on have a percentile, so that its slider reveals no others.
    """
    percentile = np.full(len(view.edges), 50.0)
    if view.colouring:
        places = view.edges[view.colouring.edge_column].where(view.shown).round(9).rank() - 1
        percentile = (100 * places / max(1, places.max())).fillna(50.0).to_numpy()
    columns = {"detail": _detail(view), "flux_percentile": np.where(view.shown, percentile, np.nan)}
    direct = view.edges.get("direct", pd.Series(False, view.edges.index)).to_numpy(dtype=bool)
    switch = pd.arrays.BooleanArray(direct, mask=~direct)
    return pd.DataFrame(columns, view.edges.index).round(3).assign(show_all_direct=switch)


def _detail(view: View) -> Floats:
    """Order edges by rank. Each step past the opening view multiplies their number alike."""
    rank, shown = view.edges["rank"].fillna(np.inf).reset_index(drop=True), view.shown
    opening, detail = max(1, int(shown.sum())), np.empty(len(rank))
    detail[shown] = OPENING_DETAIL * (rank[shown].rank(method="min") - 1) / opening
    growth = np.log1p(rank[~shown].rank(method="max") / opening)
    detail[~shown] = OPENING_DETAIL + 1 + (99 - OPENING_DETAIL) * growth / growth.max()
    return detail
