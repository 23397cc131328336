"""Open a result's views in Cytoscape, adding to the user's session and changing nothing in it."""

import threading
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from typing import TYPE_CHECKING, Any, Literal

from cyplugin.bridge import filters
from cyplugin.bridge.client import Cytoscape, NotFoundError
from cyplugin.bridge.columns import write_columns
from cyplugin.bridge.markers import SOURCE, layout_hash, results_of, run_hash
from cyplugin.bridge.positions import inherited_positions
from cyplugin.errors import CytoscapeError
from cyplugin.interrupts import uninterrupted
from cyplugin.network import CytoscapeOrigin
from cyplugin.views.stored import describe
from cyplugin.views.view import View
from cyplugin.writers.cx2 import to_cx2
from engine.base import Floats

if TYPE_CHECKING:
    from cyplugin.result import Result

Results = dict[int, dict[str, Any]]
"""The markers of earlier results, by SUID."""
Made = dict[str, int | None]
"""The networks that a push asked for, by title, with the SUID once Cytoscape has told it."""
SourceState = Literal["unchanged", "edited", "closed"]

_ONE_PUSH = threading.RLock()
"""Two pages of the panel would otherwise choose the same title, or make the same columns."""


@dataclass(frozen=True)
class Opened:
    """One view in Cytoscape."""

    title: str
    suid: int
    new: bool
    """False if an identical run had already made it."""


@dataclass(frozen=True)
class Pushed:
    """What a push did. Printing it tells the user what to do next."""

    networks: list[Opened]
    """The first is now the current network."""
    columns_on: str | None
    """The source network, if it was given `cyflux::` columns."""
    direct_edges_hidden: bool
    source: SourceState = "unchanged"
    """What became of the source network since it was pulled."""

    def lines(self) -> list[tuple[str, str]]:
        """Return a heading and a sentence for each fact."""
        lines = [("Opened" if view.new else "Unchanged", view.title) for view in self.networks]
        if self.columns_on:
            lines.append(("Columns", f"cyflux:: columns written to {self.columns_on}"))
        if self.source != "unchanged":
            warning = (
                f"Your network was {self.source} after CyFlux read it. The results describe it "
                "as it was, and nothing was written to it"
            )
            lines.append(("Note", warning))
        advice = (
            f'In Cytoscape\'s Filter panel, with the filter {filters.NAME}, click "show" once. '
            "The sliders then hide and reveal edges"
        )
        if self.direct_edges_hidden:
            advice += ". Set show_all_direct to true to see every direct edge"
        return [*lines, ("Filter", advice)]

    def __repr__(self) -> str:
        return "\n".join(f"{heading:<10}{sentence}" for heading, sentence in self.lines())


def push(result: "Result", url: str | None) -> Pushed:
    """Write a result's columns onto its source, if that is in Cytoscape, and open its views."""
    cytoscape, pulled = _connect(result, url)
    # A painted drawing is what she asked for by name, so it goes in front.
    views = sorted(result.views, key=lambda view: view.drawing is None)
    state = _state_of(cytoscape, pulled) if pulled else "unchanged"
    made_from = pulled.suid if pulled and state != "closed" else result.network.name
    columns_on = None
    with _ONE_PUSH:
        if pulled and state == "unchanged" and result.make_source_columns:
            nodes, edges = result.make_source_columns()
            tables = f"networks/{pulled.suid}/tables"
            write_columns(cytoscape, f"{tables}/defaultnode", pulled.node_suids, nodes)
            write_columns(cytoscape, f"{tables}/defaultedge", pulled.edge_suids, edges)
            columns_on = result.network.name
        opened = open_views(cytoscape, views, made_from)
    return Pushed(opened, columns_on, filters.hides_direct_edges(views[0]), state)


def _state_of(cytoscape: Cytoscape, pulled: CytoscapeOrigin) -> SourceState:
    """Tell whether the source still has the nodes and edges that were pulled."""
    try:
        for kind, suids in (("nodes", pulled.node_suids), ("edges", pulled.edge_suids)):
            now = cytoscape.get(f"networks/{pulled.suid}/{kind}", size=len(suids))
            if set(now) != set(suids.tolist()):
                return "edited"
    except NotFoundError:
        return "closed"
    return "unchanged"


def arranged(result: "Result", url: str | None) -> "Result":
    """Give each view the positions that it has in Cytoscape, or would get there."""

    def positions(view: View, _name: str) -> Floats | None:
        earlier = results_of(cytoscape, source, view.kind)
        same = _same_run(cytoscape, view, earlier)
        fixed = _inherited(cytoscape, view, earlier, current if same is None else same)
        return None if fixed is None else view.positions_around(fixed)

    try:
        cytoscape, pulled = _connect(result, url)
        source = _marker(pulled.suid if pulled else result.network.name)
        current = cytoscape.current_network()
        return result.placed(positions)
    except CytoscapeError:
        return result


def _connect(result: "Result", url: str | None) -> tuple[Cytoscape, CytoscapeOrigin | None]:
    origin = result.network.origin
    pulled = origin if isinstance(origin, CytoscapeOrigin) else None
    cytoscape = Cytoscape(url or (pulled.url if pulled else None))
    # Its SUIDs mean nothing in another Cytoscape.
    return cytoscape, pulled if pulled and pulled.url == cytoscape.url else None


def _marker(made_from: int | str) -> dict[str, str | int]:
    return {SOURCE if isinstance(made_from, int) else "source_name": made_from}


def _same_run(cytoscape: Cytoscape, view: View, earlier: Results) -> int | None:
    # `about` differs if she has since switched that view to another condition.
    wanted = run_hash(view), describe(view)
    same = (suid for suid, its in earlier.items() if (its.get("run"), its.get("about")) == wanted)
    return next((suid for suid in same if cytoscape.views(suid)), None)


def _inherited(
    cytoscape: Cytoscape, view: View, earlier: Results, preferred: int | None
) -> Floats | None:
    if not earlier or view.placed is not None:
        return None
    last = max(earlier, key=lambda suid: (suid == preferred, earlier[suid].get("serial", 0)))
    return inherited_positions(cytoscape, last, earlier[last].get("layout"), view)


def open_views(cytoscape: Cytoscape, views: list[View], made_from: int | str) -> list[Opened]:
    """Open every view, or none: a failure takes back the networks and styles made so far.

    `made_from` is the source network's SUID, or else its name.
    """
    source = _marker(made_from)
    made: Made = {}
    with _ONE_PUSH:
        current = cytoscape.current_network()
        try:
            opened = [_open(cytoscape, view, source, current, made) for view in views]
            cytoscape.put("networks/currentNetwork", {"networkSUID": opened[0].suid})
            filters.create_filter(cytoscape, views)
        except BaseException:
            with uninterrupted(), suppress(CytoscapeError):
                _take_back(cytoscape, made, current)
            raise
    return opened


def _open(
    cytoscape: Cytoscape,
    view: View,
    source: dict[str, str | int],
    current: int | None,
    made: Made,
) -> Opened:
    earlier = results_of(cytoscape, source, view.kind)
    if (same := _same_run(cytoscape, view, earlier)) is not None:
        return Opened(earlier[same]["name"], same, new=False)

    fixed = _inherited(cytoscape, view, earlier, current)
    positions = view.positions if fixed is None else view.positions_around(fixed)
    serial = 1 + max((its.get("serial", 0) for its in earlier.values()), default=0)
    markers = source.copy()
    markers |= {"run": run_hash(view), "serial": serial}
    if fixed is None:
        markers["layout"] = layout_hash(positions)
    taken = {network["name"] for network in cytoscape.get("networks.names")}
    titles = (view.full_title + f" ({copy})" * (copy > 1) for copy in count(1))
    title = next(title for title in titles if title not in taken)
    document = to_cx2(view, positions, markers)
    made[title] = None
    with uninterrupted():  # Cytoscape would finish the import after CyFlux had tidied up
        reply = cytoscape.post(
            "networks",
            document,
            size=view.edges.size + view.nodes.size,
            format="cx2",
            title=title,
            collection=title,
        )
        suid = made[title] = int(reply["networkSUID"])
    if not cytoscape.views(suid):  # Cytoscape only logs a failure to draw
        raise CytoscapeError(f"Cytoscape could not draw {title}. Restart it, then try again.")
    cytoscape.get(f"apply/fit/{suid}")
    return Opened(title, suid, new=True)


def _take_back(cytoscape: Cytoscape, made: Made, current: int | None) -> None:
    for network in cytoscape.get("networks.names") if made else ():
        suid = network["SUID"]
        reply_was_lost = network["name"] in made and made[network["name"]] is None
        if suid in made.values() or reply_was_lost:
            views = cytoscape.views(suid)
            styles = [cytoscape.get(f"networks/{suid}/views/{view}/currentStyle") for view in views]
            cytoscape.delete("networks", suid)
            for style in styles:
                if "-Style" in style["title"]:  # one that the import made, and not `default`
                    cytoscape.delete("styles", style["title"])
    if current is not None:
        cytoscape.put("networks/currentNetwork", {"networkSUID": current})
