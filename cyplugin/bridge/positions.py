"""Carry the node positions that the user set in one result over to the next."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from cyplugin.bridge.client import Cytoscape, NotFoundError
from cyplugin.bridge.markers import layout_hash
from cyplugin.views.view import View
from engine.base import Floats

_MOSTLY = 0.8


def inherited_positions(
    cytoscape: Cytoscape, previous: int, untouched: str | None, view: View
) -> Floats | None:
    """Return where `previous` has each node of `view`, or None if a fresh layout is better.

    Positions that she set are always kept. Those that CyFlux chose are kept if most nodes are
    the same, so that the two pictures compare at a glance. `untouched` is the hash of those.
    """
    try:
        reply = cytoscape.get(f"networks/{previous}/views/first", size=view.edges.size)
    except NotFoundError:
        return None
    nodes = sorted(reply["elements"]["nodes"], key=lambda node: node["data"]["SUID"])
    before = np.array([[node["position"][axis] for axis in "xy"] for node in nodes]).reshape(-1, 2)
    names = view.nodes["name"]
    row = _keys(node["data"].get("name") or "" for node in nodes).get_indexer(_keys(names))
    shared = (row >= 0).sum() / max(len(row), len(nodes))
    if untouched == layout_hash(before) and (view.drawing or shared < _MOSTLY):
        return None
    return np.vstack([before, [np.nan, np.nan]])[row]


def _keys(names: Iterable[str]) -> pd.MultiIndex:
    """Tell nodes of one name apart by their order."""
    series = pd.Series(list(names), dtype=object)
    return pd.MultiIndex.from_arrays([series, series.groupby(series).cumcount()])
