"""Open views in Cytoscape: all of them, or none."""

import threading
from collections.abc import Container
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count

from cyplugin.bridge.client import Cytoscape
from cyplugin.bridge.columns import write_network_cells
from cyplugin.bridge.filters import create_filter
from cyplugin.bridge.history import History
from cyplugin.bridge.markers import layout_hash, run_hash
from cyplugin.bridge.styles import create_style, style_title
from cyplugin.bridge.visibility import set_visible
from cyplugin.errors import CytoscapeError
from cyplugin.interrupts import uninterrupted
from cyplugin.views.looks import fitted_style
from cyplugin.views.style import NAMESPACE, Style
from cyplugin.views.view import View
from cyplugin.writers.cx2 import to_cx2

ONE_PUSH = threading.RLock()
"""Two pages of the panel would otherwise choose the same title, or make the same columns."""


@dataclass(frozen=True)
class Opened:
    """One view in Cytoscape."""

    title: str
    suid: int
    new: bool
    """False if an identical run had already made it."""


def open_views(cytoscape: Cytoscape, views: list[View], made_from: int | str) -> list[Opened]:
    """Open every view, or none: a failure takes back the networks and styles made so far.

    `made_from` is the source network's SUID, or else its name.
    """
    with ONE_PUSH:
        before = cytoscape.current_network(), set(cytoscape.get("styles"))
        opening = _Opening(cytoscape, made_from, *before)
        try:
            opened = [opening.add(view) for view in views]
            cytoscape.make_current(opened[0].suid)
            create_filter(cytoscape, views)
            new = {its.suid: view for its, view in zip(opened, views, strict=True) if its.new}
            opening.finish(new)
        except BaseException:
            with uninterrupted(), suppress(CytoscapeError):
                opening.take_back()
            raise
    return opened


@dataclass
class _Opening:
    """What a push has asked Cytoscape for so far."""

    cytoscape: Cytoscape
    made_from: int | str
    was_current: int | None
    styles_before: set[str]
    networks: dict[str, int | None] = field(default_factory=dict)
    """By title, with the SUID once Cytoscape has told it."""
    styles: dict[str, Style] = field(default_factory=dict)

    def add(self, view: View) -> Opened:
        """Import a view, unless an identical run has made it."""
        cytoscape, history = self.cytoscape, History.of(self.cytoscape, self.made_from, view)
        if history.same is not None:
            return Opened(history.earlier[history.same]["name"], history.same, new=False)

        fixed = history.positions(self.was_current)
        positions = view.positions if fixed is None else view.positions_around(fixed)
        markers = history.source.copy()
        markers.update(run="unfinished", serial=history.next_serial)
        if fixed is None:
            markers["layout"] = layout_hash(positions)
        title = _free(view.full_title, {row["name"] for row in cytoscape.get("networks.names")})
        document = to_cx2(view, positions, markers, styled=False)
        size, names = view.edges.size + view.nodes.size, {"title": title, "collection": title}
        self.networks[title] = None
        with uninterrupted():  # Cytoscape would finish the import after CyFlux had tidied up
            reply = cytoscape.post("networks", document, size=size, format="cx2", **names)
            suid = self.networks[title] = int(reply["networkSUID"])

        drawn = cytoscape.views(suid)
        if not drawn:  # Cytoscape only logs a failure to draw
            raise CytoscapeError(f"Cytoscape could not draw {title}. Restart it, then try again.")
        if not view.shown.all():
            path, column = f"networks/{suid}", NAMESPACE + "first_view"
            hidden = cytoscape.get(f"{path}/edges", column=column, query="false")
            set_visible(cytoscape, f"{path}/views/{drawn[0]}", "edge", dict.fromkeys(hidden, False))
        return Opened(title, suid, new=True)

    def finish(self, views: dict[int, View]) -> None:
        """Style imported views. Only then may a later run take them for its own."""
        # A painted drawing brought its style along.
        styles = {suid: self._style_for(view) for suid, view in views.items() if not view.drawing}
        # Cytoscape is slow to restyle the view in front, and later requests would wait for that.
        for suid, view in reversed(views.items()):
            if suid in styles:
                self.cytoscape.get(f"apply/styles/{styles[suid]}/{suid}")
            self.cytoscape.get(f"apply/fit/{suid}")
            write_network_cells(self.cytoscape, suid, {NAMESPACE + "run": run_hash(view)})

    def take_back(self) -> None:
        """Delete what was made, even if its reply was lost."""
        cytoscape, styles = self.cytoscape, set(self.styles)
        for network in cytoscape.get("networks.names") if self.networks else ():
            suid, title = network["SUID"], network["name"]
            if suid in self.networks.values() or self.networks.get(title, suid) is None:
                paths = (f"networks/{suid}/views/{view}" for view in cytoscape.views(suid))
                used = (cytoscape.get(f"{path}/currentStyle")["title"] for path in paths)
                styles.update(style for style in used if style not in self.styles_before)
                cytoscape.delete("networks", suid)
        for style in styles.intersection(cytoscape.get("styles")) if styles else ():
            cytoscape.delete("styles", style)
        if self.was_current is not None:
            cytoscape.make_current(self.was_current)

    def _style_for(self, view: View) -> str:
        """Make a view's style, unless another view of this push has the same."""
        style = fitted_style(view)
        title = next((title for title, made in self.styles.items() if made == style), None)
        if title is None:
            title = _free(style_title(view.full_title), {*self.styles_before, *self.styles})
            self.styles[title] = style
            with uninterrupted():
                create_style(self.cytoscape, title, style)
        return title


def _free(title: str, taken: Container[str]) -> str:
    titles = (title + f" ({copy})" * (copy > 1) for copy in count(1))
    return next(title for title in titles if title not in taken)
