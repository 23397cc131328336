"""What ties a run to Cytoscape. Its views are known there by their hash, which outlasts SUIDs."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from itertools import pairwise, product
from typing import Any

import numpy as np

import cyplugin
from cyplugin.base.errors import CytoscapeError
from cyplugin.bridge.client import Cytoscape
from cyplugin.bridge.desktop import select_routes
from cyplugin.bridge.markers import KEPT, SOURCE, markers
from cyplugin.bridge.open_view import OpenView
from cyplugin.bridge.result_networks import Opened, open_views
from cyplugin.model.cells import NAMESPACE
from cyplugin.outputs.folder.reading import Saved, read_results
from cyplugin.result import Result
from cyplugin.server.runs.excerpt import on_screen
from cyplugin.server.runs.follower import Follower
from cyplugin.server.runs.store import Run
from cyplugin.views.filters import distinct

State = Mapping[str, Any]
"""What the viewer shows. See `cyplugin.views.filters`."""


class Link:
    """One run's views in Cytoscape, which follow the page."""

    def __init__(self, url: str | None, run: Run) -> None:
        self._url, self._run, self._follower = url, run, Follower(self._show)
        self._front: int | None = None
        self._places: dict[int, Mapping[str, list[float]]] = {}
        self._open: dict[int, OpenView] = {}
        self._note = ""

    @cached_property
    def saved(self) -> Saved:
        """The run's views."""
        return read_results(self._run.result)

    @property
    def is_open(self) -> bool:
        """Whether the run was opened in Cytoscape, and is not known to have gone from there."""
        return bool(self._run.read("cytoscape"))

    @property
    def problem(self) -> str:
        """Why Cytoscape does not show what the page does, if so."""
        return self._follower.problem or self._note

    def push(self, result: Result) -> None:
        """Send a new result back to the network that it came from, with its columns."""
        try:
            pushed = result.push(self._url)
            self._remember(Cytoscape(self._url), [opened.suid for opened in pushed.networks])
            self._note = dict(pushed.lines()).get("Note", "")
        except CytoscapeError as error:
            self._note = error.message

    def open(self, state: State) -> None:
        """Open the views, unless the page's is there already, and show that as the page does."""
        cytoscape, self._note = Cytoscape(self._url), ""
        if self._find(cytoscape, state) is None:
            opened = open_views(cytoscape, distinct(self.saved.views), self._made_from(cytoscape))
            self._remember(cytoscape, [one.suid for one in opened])
        self._front = None
        self.follow(state)

    def follow(self, state: State) -> None:
        """Have Cytoscape show a state, and return at once."""
        if self.is_open:
            self._follower.follow(state)

    def keep(self, state: State) -> Opened:
        """Open what is shown as a network of its own, which no longer follows the page."""
        cytoscape, shown = Cytoscape(self._url), on_screen(self.saved.views, state)
        positions = shown.positions()
        if not state.get("places") and (suid := self._find(cytoscape, state)):
            positions = OpenView(cytoscape, suid).arranged()
        view = shown.as_view(positions)
        kept = replace(view, kind=KEPT, title=f"Kept from {view.title}")
        return open_views(cytoscape, [kept], self._made_from(cytoscape))[0]

    def select(self, routes: list[list[str]]) -> None:
        """Make some routes, given by the names along them, the source network's selection."""
        source = self._made_from(Cytoscape(self._url))
        if isinstance(source, str):
            raise CytoscapeError(f"The source network, {source}, is not open in Cytoscape.")
        network = cyplugin.pull(self._url, network=source)
        rows = {name: np.flatnonzero(network.names == name) for route in routes for name in route}
        steps = (product(rows[a], rows[b]) for route in routes for a, b in pairwise(route))
        if not (pairs := [[int(a), int(b)] for step in steps for a, b in step]):
            raise CytoscapeError(f"{network.name} has no nodes with the names along this route.")
        select_routes(network, pairs)

    def _remember(self, cytoscape: Cytoscape, suids: list[int]) -> None:
        found = [markers(cytoscape, suid) for suid in suids]
        self._run.write("cytoscape", {its["view"]: its["run"] for its in found})

    def _show(self, state: State) -> None:
        cytoscape = Cytoscape(self._url)
        if (suid := self._find(cytoscape, state)) is None:
            self._run.write("cytoscape", {})
            return
        if suid not in self._open:
            self._open[suid] = OpenView(cytoscape, suid)
        open_view, view = self._open[suid], self.saved.views[state.get("view", 0)]
        if suid != self._front:
            open_view.bring_to_front()
        open_view.show(state.get("filter", {}))
        # Only what moved in the page is moved, so that an arrangement in Cytoscape stays.
        now, before = state.get("places", {}), self._places.get(suid, {})
        rows = [int(row) for row in now | before if now.get(row) != before.get(row)]
        places = {k: now.get(str(k), view.positions[k]) for k in rows}
        if places:
            open_view.move({row: (float(x), float(y)) for row, (x, y) in places.items()})
        self._front, self._places[suid] = suid, now

    def _find(self, cytoscape: Cytoscape, state: State) -> int | None:
        """Find the view that the page shows."""
        kind = self.saved.views[state.get("view", 0)].kind
        return self._with_hash(cytoscape, self._run.read("cytoscape").get(kind))

    def _with_hash(self, cytoscape: Cytoscape, mark: str | None) -> int | None:
        suids = cytoscape.get("networks", column=NAMESPACE + "run", query=mark) if mark else []
        return max(suids, default=None)

    def _made_from(self, cytoscape: Cytoscape) -> int | str:
        """Return the source network's SUID, if that is open, and else its name."""
        names = cytoscape.names()
        for mark in self._run.read("cytoscape").values():
            suid = self._with_hash(cytoscape, mark)
            if suid and (source := markers(cytoscape, suid).get(SOURCE, 0)) in names:
                return int(source)
        pulled = self._run.setup.pulled
        return pulled[0] if pulled and names.get(pulled[0]) == pulled[1] else self.saved.source
