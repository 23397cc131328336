"""The steps by which an open result comes to show what a filter chose."""

import re
from dataclasses import replace

from cyplugin.bridge import styles
from cyplugin.bridge.results.fingerprints import labels_in
from cyplugin.bridge.results.open_result import OpenResult
from cyplugin.bridge.results.placing import place_revealed
from cyplugin.bridge.tables import rename
from cyplugin.inputs.drawings.cx2 import CAPTION, HEADING
from cyplugin.outputs.cx2.annotations import as_text, caption_of
from cyplugin.outputs.cx2.visual_properties import colour_columns
from cyplugin.views import captions, filters
from cyplugin.views.filters import Shown
from cyplugin.views.storage import slider_columns
from cyplugin.views.view import View
from engine.base import Bools


def recolour(now: OpenResult, view: View) -> None:
    """Write what the style and the sliders read in another condition."""
    opening = replace(view, shown=filters.apply(view, {}).edges)
    nodes, edges = colour_columns(view)
    edges = edges.join(view.edges["rank"]) if view.openings else edges
    now.write("node", nodes)
    now.write("edge", edges.join(slider_columns(opening)[["detail", "flux_percentile"]]))


def set_visible(now: OpenResult, shown: Shown) -> None:
    """Show just some nodes and edges, which all have a place."""
    _settle(now, shown, now.placed, _lift(now, shown.nodes))


def make_room(now: OpenResult, shown: Shown) -> dict[str, str]:
    """Show some nodes and edges, of which not all have a place yet. Return the markers to set."""
    lifted = _lift(now, now.placed)
    placed, notes = place_revealed(now, shown)
    _settle(now, shown, placed, lifted)
    styles.fit(now.snapshot)
    return notes


def _lift(now: OpenResult, nodes: Bools) -> Bools:
    """Reveal those of some placed nodes that are hidden, with their edges, and mark them."""
    hidden = nodes & ~now.snapshot.visible_among(now.tables)[0]
    styles.unhide(now.snapshot, now.tables.node_suids[hidden].tolist())
    return hidden


def _settle(now: OpenResult, shown: Shown, placed: Bools, lifted: Bools) -> None:
    """Set right what is visible, once some nodes have been `lifted`.

    Bypasses hide them, since the Filter panel can lift those. So a parked node must have none.
    """
    target, node_suids, edge_suids = now.snapshot, now.tables.node_suids, now.tables.edge_suids
    nodes, edges = target.visible_among(now.tables)
    edges |= lifted[now.view.pairs].any(axis=1)
    hidden = node_suids[placed & ~shown.nodes & (nodes | lifted)]
    styles.show(target, "node", dict.fromkeys(hidden.tolist(), False))
    wrong = edges != shown.edges
    changes = zip(edge_suids[wrong].tolist(), shown.edges[wrong].tolist(), strict=True)
    styles.show(target, "edge", dict(changes))


def relabel(now: OpenResult, view: View) -> dict[str, str]:
    """Make the caption and the legend's heading true. Return what they then say."""
    texts = {CAPTION: caption_of(view)}
    texts |= {HEADING: as_text(view.colouring.title)} if view.colouring else {}
    for note in now.snapshot.notes:
        if (text := texts.get(note.get("name", ""))) and text != note.get("text"):
            styles.reword(now.snapshot, note, text)
    return {name: texts.get(name, old) for name, old in labels_in(now.snapshot).items()}


def retitle(now: OpenResult, view: View) -> str:
    """Make the network's name true, unless the user gave it another. Return its name."""
    for title in captions.titles(now.view):
        ours = replace(now.view, title=title).full_title
        copy = re.fullmatch(re.escape(ours) + r"( \(\d+\))?", now.name)
        if copy and now.name != (new := view.full_title + (copy[1] or "")):
            rename(now.cytoscape, now.suid, new)
            return new
    return now.name
