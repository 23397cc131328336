"""Change what a result in Cytoscape shows, in a number of requests that does not grow with it."""

import json
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import Unpack

from cyplugin.base.errors import CytoscapeError
from cyplugin.base.options.delivery import URL
from cyplugin.base.options.filters import FILTERS
from cyplugin.base.signatures import takes
from cyplugin.bridge import styles
from cyplugin.bridge.client import Cytoscape
from cyplugin.bridge.markers import Markers, digest, mark, markers
from cyplugin.bridge.network_view import Snapshot
from cyplugin.bridge.results import fingerprints, showing
from cyplugin.bridge.results.fingerprints import Fingerprints
from cyplugin.bridge.results.open_result import OpenResult
from cyplugin.bridge.tables import Tables
from cyplugin.outputs.folder.record import plain
from cyplugin.views import filters
from cyplugin.views.filters import Filter, Shown
from cyplugin.views.storage import describe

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
    """One of CyFlux's own networks in Cytoscape.

    Each use reads afresh how it looks. Its cells, which are slow to read, are kept between filters.
    """

    def __init__(self, cytoscape: Cytoscape, suid: int) -> None:
        self.cytoscape, self.suid = cytoscape, suid
        self._last: tuple[Markers, Tables] | None = None
        self.read()

    def show(self, wanted: Filter) -> Shown:
        """Apply a filter. What was hidden or shown by hand in between is set right too.

        That is no change of the user's: a result that `clean` would have removed, it still does.
        """
        now, self._last = self.read(), None
        shown, tables = filters.apply(now.view, wanted), now.tables
        asked = {name: value for name, value in wanted.items() if value != _USUAL[name]}
        notes = {"filter": json.dumps(asked, default=plain) if asked else ""}
        left = fingerprints.noted(now.markers)
        if shown.view.condition != now.view.condition:
            notes["about"] = describe(replace(now.view, colouring=shown.view.colouring))
            with _as_ours(left, "colours", lambda _: fingerprints.of_colours(tables), now):
                showing.recolour(now, shown.view)
        if now.placed[shown.nodes].all():
            showing.set_visible(now, shown)
        else:
            with _as_ours(left, "places", partial(fingerprints.of_places, tables=tables), now):
                notes |= showing.make_room(now, shown)
        labels, name = showing.relabel(now, shown.view), showing.retitle(now, shown.view)
        if left:
            left["shown"] = fingerprints.of_shown(tables, shown.nodes, shown.edges, labels)
            left |= {"name": digest(name)} if left["name"] == digest(now.name) else {}
            notes["left"] = json.dumps(left)
        mark(self.cytoscape, self.suid, **notes)
        self._last = now.markers | notes | {"name": name}, tables
        return shown

    def place(self, places: Mapping[str, tuple[float, float]]) -> None:
        """Move nodes, given by their names."""
        now = self.read()
        suid_of = dict(zip(now.tables.nodes["name"], now.tables.node_suids.tolist(), strict=True))
        styles.move(now.snapshot, {suid_of[k]: at for k, at in places.items() if k in suid_of})

    def positions(self) -> dict[str, tuple[float, float]]:
        """Return where each node is now, by name."""
        now = self.read()
        return dict(zip(now.tables.nodes["name"], map(tuple, now.places.tolist()), strict=True))

    def bring_to_front(self) -> None:
        """Make this the current network."""
        if self.cytoscape.current_network() != self.suid:
            self.cytoscape.make_current(self.suid)

    def read(self) -> OpenResult:
        """Return it as it is now. Refuse a network that is no result with a view."""
        found = markers(self.cytoscape, self.suid)
        known = self._last[1] if self._last and self._last[0] == found else None
        now = OpenResult(self.cytoscape, self.suid, found, known)
        if "about" not in now.markers or not now.views:
            raise CytoscapeError(
                f"The current network, {now.name!r}, is not a CyFlux result with a "
                "view. Click a result in Cytoscape's Network panel, then try again."
            )
        return now


@contextmanager
def _as_ours(
    left: Fingerprints, part: str, hash_of: Callable[[Snapshot], str], now: OpenResult
) -> Iterator[None]:
    """Note what CyFlux does to a part, unless the user had changed that."""
    was_intact = part in left and left[part] == hash_of(now.snapshot)
    yield
    if was_intact:
        left[part] = hash_of(now.snapshot.again())
