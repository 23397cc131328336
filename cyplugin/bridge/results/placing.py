"""Find room in an open result for the nodes that a filter brings into its picture."""

import numpy as np
import pandas as pd

from cyplugin.bridge import styles
from cyplugin.bridge.markers import layout_hash
from cyplugin.bridge.results.history import MOSTLY
from cyplugin.bridge.results.open_result import OpenResult
from cyplugin.outputs.cx2.visual_properties import handles
from cyplugin.views.filters import Shown
from cyplugin.views.picture import bends
from cyplugin.views.storage import PARKED
from engine.base import Bools, Floats
from engine.layout.geometry import bounds


def place_revealed(now: OpenResult, shown: Shown) -> tuple[Bools, dict[str, str]]:
    """Place the shown nodes that were parked. Return all that have a place, and markers to set.

    Other nodes stay where they are, unless CyFlux placed them all and the picture is mostly new.
    """
    had, before, sizes = now.placed, now.places, now.view.sizes
    is_ours = now.has_our_layout
    is_fresh = is_ours and had[shown.nodes].mean() < MOSTLY
    staying = had & (not is_fresh)
    placed = staying | shown.nodes
    fixed = np.where(staying[:, None], before, np.nan)
    positions = np.where(shown.nodes[:, None], shown.positions(fixed), before)
    if is_ours:  # the legend stays, beside the picture's top right corner
        shift = _corner(before[had], sizes[had]) - _corner(positions[placed], sizes[placed])
        positions[placed] = (positions[placed] + shift).round(1)

    suids, moved = now.tables.node_suids, (positions != before).any(axis=1)
    places = zip(suids[moved].tolist(), map(tuple, positions[moved].tolist()), strict=True)
    styles.move(now.snapshot, dict(places))
    now.write("node", pd.DataFrame({PARKED: ~placed}))
    # The style follows that column too, but only later, and only if the view is in front.
    changes = zip(suids[placed != had].tolist(), placed[placed != had].tolist(), strict=True)
    styles.show(now.snapshot, "node", dict(changes), bypass=False)
    _route(now, shown, positions, ~np.logical_and(*staying[now.view.pairs].T))
    return placed, {"layout": layout_hash(positions)} if is_ours else {}


def _corner(positions: Floats, sizes: Floats) -> Floats:
    low, high = bounds(positions, sizes)
    return np.array([high[0], low[1]])


def _route(now: OpenResult, shown: Shown, positions: Floats, outdated: Bools) -> None:
    """Give some edges new bends if they are shown, and else none."""
    rows, centres = np.flatnonzero(shown.edges), (positions @ [1, 1j])[now.view.pairs].tolist()
    courses = {int(rows[k]): course for k, course in bends(shown.as_view(positions)).items()}
    changes = {
        suid: {"EDGE_CONTROL_POINTS": handles(courses.get(row, ()), *centres[row])}
        for row, suid in enumerate(now.tables.edge_suids.tolist())
        if outdated[row] and (courses.get(row) or now.snapshot.bends[suid])
    }
    styles.bypass(now.snapshot, "edge", changes)
