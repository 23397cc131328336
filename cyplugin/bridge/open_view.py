"""A result that is open in Cytoscape: what it shows, what is selected in it, and its filters."""

import re
import threading
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Unpack, cast

import numpy as np

from cyplugin.base.errors import CytoscapeError
from cyplugin.base.interrupts import uninterrupted
from cyplugin.base.options.delivery import URL
from cyplugin.base.options.filters import FILTERS
from cyplugin.base.signatures import takes
from cyplugin.bridge import layout
from cyplugin.bridge.client import Cytoscape
from cyplugin.bridge.filter_change import FilterChange
from cyplugin.bridge.markers import (
    KEPT,
    Markers,
    State,
    mark,
    marked_with,
    markers,
    source_marker,
    stored_view,
)
from cyplugin.bridge.network_view import Kind, NetworkView
from cyplugin.bridge.user_edits import ID, KINDS, Contents, Edits, Suids
from cyplugin.views import captions, filters
from cyplugin.views.filters import Filter, Shown
from cyplugin.views.view import View
from engine.base import Floats

ONE_CHANGE = threading.RLock()
"""Held for a push, a filter or a cleaning, whose many requests must not interleave."""

_USUAL = {option.name: option.default for option in FILTERS}


@takes(URL, *FILTERS)
def filter(url: str | None = None, **wanted: Unpack[Filter]) -> Shown:
    """Filter the CyFlux result that is current in Cytoscape. Each call starts from its first view.

    Edges are chosen by `rank` and `direct`, and narrowed by type, gene, flux and FDR. Of those,
    the `top` highest and `bottom` lowest are kept.

    Returns
    -------
    What is now shown: `edges` and `nodes` mark the visible rows of its `view`.

    Examples
    --------
    >>> _ = cyplugin.reduce("network.sif", "table.csv").push()
    >>> int(cyplugin.filter(top=5).edges.sum())
    5
    """
    cytoscape = Cytoscape(url)
    return OpenView(cytoscape, cytoscape.require_network()).show(wanted)


class OpenView:
    """The result with a `suid`. Nodes and edges are given by their rows in its `view`.

    Keep it for as long as the network is open: it reads the view only once. On a network that is no
    result, or one of an earlier release, `view` and all that needs it raise `CytoscapeError`.
    """

    def __init__(self, cytoscape: Cytoscape, suid: int) -> None:
        self.cytoscape, self.suid = cytoscape, suid
        self.markers: Markers = markers(cytoscape, suid)
        self._row_of: dict[Kind, dict[int, int | None]] = {"node": {}, "edge": {}}
        self._last: tuple[Filter, Contents] | None = None

    @property
    def name(self) -> str:
        """What the Network panel called it when it was last read."""
        return str(self.markers["name"])

    @property
    def run(self) -> str:
        """The hash of its view, by which it is known in any session."""
        return str(self.markers.get("run", ""))

    @property
    def wanted(self) -> Filter:
        """The filter that it shows now, less what is as usual. This takes one request."""
        return self._state().wanted

    @cached_property
    def view(self) -> View:
        """The whole view, as it opened."""
        if "view" not in self.markers:
            raise CytoscapeError(
                f"The current network, {self.name!r}, is not a CyFlux result. Click a result in "
                "Cytoscape's Network panel, then try again."
            )
        view = stored_view(self.cytoscape, self.suid) if self.markers.get("state") else None
        if view is None:
            raise CytoscapeError(
                f"{self.name!r} came from an earlier CyFlux, from a file or from cloning, so the "
                "session lacks what filtering it needs. Run the analysis again, or open its "
                "result folder in the panel. This network stays as it is."
            )
        return view

    @property
    def is_live(self) -> bool:
        """Whether it can be filtered: its view is stored, and is open in Cytoscape."""
        try:
            return self.view is not None and bool(self.cytoscape.views(self.suid))
        except CytoscapeError:
            return False

    def show(self, wanted: Filter) -> Shown:
        """Apply a filter to the view as it opened. Without a `condition`, the last one stays.

        Nodes come and go with their edges, and what the user changed is kept.
        """
        with ONE_CHANGE:
            state = self._state()
            asked = {name: value for name, value in wanted.items() if value != _USUAL[name]}
            wanted = cast("Filter", {"condition": state.wanted.get("condition")} | asked)
            edits, after = self._edits(state), Contents(filters.apply(self.view, wanted))
            if after.shown.view.condition == self.view.condition:
                del wanted["condition"]
            else:
                wanted["condition"] = str(after.shown.view.condition)
            change = FilterChange(edits, after)
            change.plan()
            with uninterrupted():
                try:
                    unfinished = replace(state, is_unfinished=True)
                    mark(self.cytoscape, self.suid, state=unfinished.packed())
                    change.carry_out()
                    self._finish(replace(state, wanted=wanted, is_unfinished=False), after.shown)
                except CytoscapeError as error:
                    advice = " The result may show only a part of this filter: apply it again."
                    raise CytoscapeError(error.message, advice) from None
            for kind in KINDS:
                self._row_of[kind] |= {suid: row for row, suid in edits.suids[kind].items()}
            self._last = wanted, after
        return after.shown

    def selected(self) -> tuple[list[int], list[int]]:
        """Return the nodes and the edges that are selected. This usually takes two requests."""
        found = []
        for kind in KINDS:
            suids = self.cytoscape.get(f"networks/{self.suid}/{kind}s/selected")
            if not self._row_of[kind].keys() >= set(suids):
                self._suids_of(kind)
            rows = {self._row_of[kind].get(suid) for suid in suids}
            found.append(sorted(row for row in rows if row is not None))
        return found[0], found[1]

    def select(self, nodes: Iterable[int], edges: Iterable[int]) -> None:
        """Make some nodes and edges the selection, as far as they are in the network."""
        with ONE_CHANGE:
            for kind, rows in zip(KINDS, (nodes, edges), strict=True):
                suids = self._suids_of(kind)
                chosen = [suids[row] for row in rows if row in suids]
                self.cytoscape.put(f"networks/{self.suid}/{kind}s/selected", chosen)

    def arranged(self) -> Floats:
        """Return each node's x and y as they are now. The view places those that are not shown."""
        places = layout.as_array(self.arrangement()[0], len(self.view.nodes))
        return np.where(np.isnan(places), self.view.positions, places)

    def arrangement(self) -> tuple[dict[int, list[float]], bool]:
        """Return the x and y of the nodes in the network, and whether the user chose any."""
        with ONE_CHANGE:
            state = self._state()
            edits = self._edits(state)
            return edits.places, bool(state.arrangements or edits.moved_nodes)

    def move(self, places: Mapping[int, Sequence[float]]) -> None:
        """Move nodes, as the user would. Those that are not in the network are skipped."""
        with ONE_CHANGE:
            suids = self._suids_of("node")
            self.target().move({suids[row]: at for row, at in places.items() if row in suids})

    def bring_to_front(self) -> None:
        """Make this the current network."""
        if self.cytoscape.current_network() != self.suid:
            self.cytoscape.make_current(self.suid)

    def is_unchanged(self) -> bool:
        """Return True if it is just as CyFlux left it, so that removing it loses nothing."""
        if self.markers.get("view") == KEPT or not self.is_live:
            return False
        state = self._state()
        if self.name != state.name or len(self.cytoscape.views(self.suid)) != 1:
            return False
        # What was made from a selection of it takes its style from it.
        collection = self.cytoscape.collection_of(self.suid)
        is_alone = len(self.cytoscape.get(f"collections/{collection}/subnetworks")) == 1
        return is_alone and not self._edits(state).exist()

    def target(self) -> NetworkView:
        """Return its first view in Cytoscape."""
        if not (views := self.cytoscape.views(self.suid)):
            raise CytoscapeError(f"The view of {self.name!r} was closed. Run the analysis again.")
        return NetworkView(self.cytoscape, self.suid, views[0])

    def _state(self) -> State:
        self.markers = markers(self.cytoscape, self.suid)
        _ = self.view  # which refuses a network that has no state
        return State.unpacked(self.markers["state"])

    def _edits(self, state: State) -> Edits:
        if self._last is None or self._last[0] != state.wanted:
            self._last = state.wanted, Contents(filters.apply(self.view, state.wanted))
        suids: Suids = {kind: self._suids_of(kind) for kind in KINDS}
        return Edits(self.target(), state, self._last[1], suids)

    def _suids_of(self, kind: Kind) -> dict[int, int]:
        """Return the SUID of each row that is in the network. A pasted copy is the user's own."""
        with ONE_CHANGE:
            known, suids = self._row_of[kind], self.cytoscape.get(f"networks/{self.suid}/{kind}s")
            if not known.keys() >= set(suids):
                known |= rows_by_suid(self.target(), kind)
        rows = ((known.get(suid), suid) for suid in sorted(suids, reverse=True))
        return {row: suid for row, suid in rows if row is not None}

    def _finish(self, state: State, shown: Shown) -> None:
        """Store the state, and make the network's name true unless the user gave it another."""
        name = None
        if self.name == state.name:
            before = self._last[1].shown.view if self._last else self.view
            titles = (replace(before, title=title).full_title for title in captions.titles(before))
            copy = re.fullmatch(f"(?:{'|'.join(map(re.escape, titles))})( \\(\\d+\\))?", self.name)
            state.name = shown.view.full_title + ((copy and copy[1]) or "")
            name = state.name if state.name != self.name else None
        mark(self.cytoscape, self.suid, name, state=state.packed())


def rows_by_suid(target: NetworkView, kind: Kind) -> dict[int, int | None]:
    """Read which row of the view each node or edge is, if any."""
    try:
        return dict(zip(target.column(kind, "SUID"), target.column(kind, ID), strict=True))
    except ValueError:
        raise CytoscapeError("The network changed while CyFlux read it. Try again.") from None


def open_results(cytoscape: Cytoscape, made_from: int | str | None = None) -> list[OpenView]:
    """List all results, or those of the source with this SUID or else this name."""
    if made_from is None:
        suids = sorted(cytoscape.get("networks"))
    else:
        suids = marked_with(cytoscape, *next(iter(source_marker(made_from).items())))
    found = (OpenView(cytoscape, suid) for suid in suids)
    return [result for result in found if "view" in result.markers]
