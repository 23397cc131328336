"""Where the nodes, edges, legend and caption of a result in Cytoscape go when a filter changes."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from cyplugin.bridge.markers import State, digest
from cyplugin.bridge.network_view import Annotation, NetworkView
from cyplugin.bridge.styles import in_cyrest
from cyplugin.inputs.drawings.cx2 import CAPTION, HEADING, LEGEND
from cyplugin.outputs.cx2.annotations import (
    GROUP,
    as_text,
    caption_of,
    legend_places,
    legend_scale,
)
from cyplugin.outputs.cx2.visual_properties import bend_bypasses
from cyplugin.views.filters import Shown
from cyplugin.views.view import View
from engine.base import Floats
from engine.layout.geometry import bounds

MOSTLY = 0.8
"""Two pictures that share this much of their nodes are worth keeping alike."""

Places = Mapping[int, Sequence[float]]
"""The x and y of some nodes, by their rows."""


def as_array(places: Places, count: int) -> Floats:
    """Return an x and a y for each of `count` nodes, with NaN for those that have no place."""
    array = np.full((count, 2), np.nan)
    array[list(places)] = np.reshape(list(places.values()), (-1, 2))
    return array


def node_positions(shown: Shown, now: Places, arrangements: Sequence[Places]) -> Floats:
    """Place the nodes that are `shown`, as in the first earlier picture that is mostly the same.

    That is one of the user's `arrangements`, else the view's first layout, else the picture that is
    on screen `now`. Other nodes are placed around those. Failing all, the layout is fresh.
    """
    view, on = shown.view, shown.nodes
    rows, first = set(np.flatnonzero(on).tolist()), view.shown_nodes
    fitting = [
        arrangement
        for arrangement in arrangements
        if len(rows & arrangement.keys()) >= MOSTLY * min(len(rows), len(arrangement))
    ]
    kept: Places = {}
    if fitting:
        kept = max(fitting, key=lambda arrangement: len(rows & arrangement.keys()))
        if all(now.get(row) == place for row, place in kept.items() if row in rows):
            kept = {**now, **kept}
    elif not rows or (first[on].all() and len(rows) >= MOSTLY * first.sum()):
        return shown.positions()
    elif len(rows & now.keys()) >= max(
        MOSTLY * len(now), len(rows) * (1 if view.cards else MOSTLY)
    ):
        kept = now  # a further card would find no column
    fixed = as_array(kept, len(on))
    return shown.stacked(np.nan_to_num(fixed)) if rows <= kept.keys() else shown.positions(fixed)


def edge_bends(shown: Shown, positions: Floats) -> dict[int, str]:
    """Route the shown edges around the nodes. Return the bends of those that need some, by row.

    Between cards hidden edges are routed too, since a straight one would end under another row.
    """
    nodes = shown.view.nodes.assign(on_demand=~shown.nodes)
    view = replace(shown.view, nodes=nodes, shown=shown.edges, placed=positions)
    routed = bend_bypasses(view, hidden=bool(view.cards))
    return {row: in_cyrest(bypass)["EDGE_BEND"] for row, bypass in routed.items()}


def is_same_bend(first: str | None, second: str | None) -> bool:
    """Compare two edges' bends, each in CyREST's text."""
    a, b = (
        np.array(text.replace("|", ",").split(",") if text else [], float)
        for text in (first, second)
    )
    return a.shape == b.shape and bool(np.allclose(a, b, atol=1e-4))


def is_same_place(first: Sequence[float], second: Sequence[float]) -> bool:
    """Compare two places, to within what saving a session rounds off."""
    return abs(complex(*first) - complex(*second)) < 0.05


def texts_of(view: View) -> dict[str, str]:
    """Return the texts that follow a filter, by the names of their annotations."""
    heading = {HEADING: as_text(view.colouring.title)} if view.colouring else {}
    return {CAPTION: caption_of(view)} | heading


def anchors_of(annotations: list[Annotation]) -> dict[str, list[float]]:
    """Return the top left corners of the legend and the caption, if they are there."""
    corners = {}
    for name in (LEGEND, CAPTION):
        parts = (note for note in annotations if note.get("name") == name and note["type"] != GROUP)
        if places := [_place(part) for part in parts]:
            corners[name] = np.min(places, axis=0).tolist()
    return corners


def annotations_hash(annotations: list[Annotation]) -> str:
    """Hash annotations, but not what filters change: the `texts_of` and `anchors_of` them."""
    anchors, found = anchors_of(annotations), []
    for note in annotations:
        name = note.get("name", "")
        origin = anchors.get(LEGEND if name == HEADING else name, [0, 0])
        place = np.rint(100 * np.subtract(_place(note), origin)).astype(int).tolist()
        fields = note | {"x": place[0], "y": place[1], "z": 0}
        fields |= {"text": ""} if name in (CAPTION, HEADING) else {}
        found.append(sorted(fields.items()) if note["type"] != GROUP else [("name", name)])
    return digest(sorted(map(repr, found)))


def update_legend(
    target: NetworkView,
    annotations: list[Annotation],
    state: State,
    shown: Shown,
    positions: Floats | None,
) -> None:
    """Reword the caption and the legend's heading, and move both unless the user has.

    Parameters
    ----------
    target, annotations
        The view in Cytoscape, and the annotations that it has now.
    state
        Has the user's own words, and is told the new places.
    shown
        What the new filter shows.
    positions
        The nodes' new positions, or None if they stay.
    """
    moves: dict[str, complex] = {}
    if positions is not None and shown.nodes.any():
        low, high = bounds(positions[shown.nodes], shown.view.sizes[shown.nodes])
        corner, above = legend_places(low, high, legend_scale(shown.view))
        shifts = {
            LEGEND: corner - complex(*state.anchors["corner"]),
            CAPTION: above - complex(*state.anchors[CAPTION]),
        }
        for name, place in anchors_of(annotations).items():
            if shifts[name] and (state.is_unfinished or is_same_place(place, state.anchors[name])):
                to = complex(*state.anchors[name]) + shifts[name]
                moves[name], state.anchors[name] = to - complex(*place), [to.real, to.imag]
        if LEGEND in moves:
            state.anchors["corner"] = [corner.real, corner.imag]

    texts = {name: state.own_texts.get(text, text) for name, text in texts_of(shown.view).items()}
    for note in annotations:
        name, changes = note.get("name", ""), dict[str, object]()
        if name in texts and texts[name] != note.get("text"):
            changes["text"] = texts[name]
        if name in moves and (name == CAPTION or note["type"] == GROUP):
            to = complex(*_place(note)) + moves[name]
            changes |= {"x": to.real, "y": to.imag}
        if changes:
            target.update_annotation("group" if note["type"] == GROUP else "text", note, **changes)


def _place(annotation: Annotation) -> list[float]:
    return [float(annotation.get(axis, 0)) for axis in "xy"]
