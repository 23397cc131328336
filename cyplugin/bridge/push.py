"""Open a result's views in Cytoscape, adding to the user's session and changing nothing in it."""

from dataclasses import dataclass, replace
from typing import Literal

from cyplugin.base.errors import CytoscapeError
from cyplugin.base.wording import Line, as_columns
from cyplugin.bridge.client import Cytoscape, NotFoundError
from cyplugin.bridge.history import History
from cyplugin.bridge.open_view import open_results
from cyplugin.bridge.result_networks import Opened, opening_views
from cyplugin.bridge.tables import write_columns
from cyplugin.model.network import Network
from cyplugin.model.origins import CytoscapeOrigin
from cyplugin.views.columns import SourceColumns
from cyplugin.views.filters import distinct
from cyplugin.views.view import View

SourceState = Literal["unchanged", "edited", "closed"]


@dataclass(frozen=True)
class Pushed:
    """What a push did. Print it to see."""

    networks: list[Opened]
    """The first is now the current network."""
    columns_on: str | None
    """The source network, if it was given `cyflux::` columns."""
    source: SourceState = "unchanged"
    """What became of the source network since it was pulled."""

    def lines(self) -> list[Line]:
        """Return a heading and a sentence for each fact."""
        lines = [(view.outcome, view.title) for view in self.networks]
        if self.columns_on:
            lines.append(("Columns", f"cyflux:: columns written to {self.columns_on}"))
        if self.source != "unchanged":
            warning = (
                f"Your network was {self.source} after CyFlux read it. The results describe it "
                "as it was, and nothing was written to it"
            )
            lines.append(("Note", warning))
        return lines

    def __repr__(self) -> str:
        return as_columns(self.lines())


def push(
    views: list[View], source: Network, columns: SourceColumns | None, url: str | None
) -> Pushed:
    """Open views, and write columns onto their source if that is in Cytoscape."""
    cytoscape, pulled = _connect(source, url)
    state = _state_of(cytoscape, pulled) if pulled else "unchanged"
    made_from = pulled.suid if pulled and state != "closed" else source.name
    columns_on = None
    with opening_views(cytoscape, distinct(views), made_from) as opened:
        if pulled and state == "unchanged" and columns:
            nodes, edges = (f"networks/{pulled.suid}/tables/default{k}" for k in ("node", "edge"))
            write_columns(cytoscape, nodes, pulled.node_suids, columns.nodes, columns.outdated)
            write_columns(cytoscape, edges, pulled.edge_suids, columns.edges, columns.outdated)
            columns_on = source.name
    return Pushed(opened, columns_on, state)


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


def arranged(views: list[View], source: Network, url: str | None) -> list[View]:
    """Give each view the positions that it has in Cytoscape, or would get there."""
    try:
        cytoscape, pulled = _connect(source, url)
        earlier = open_results(cytoscape, pulled.suid if pulled else source.name)
        current = cytoscape.current_network()
        return [replace(v, placed=History(v, earlier).positions(current)[0]) for v in views]
    except CytoscapeError:
        return views


def _connect(source: Network, url: str | None) -> tuple[Cytoscape, CytoscapeOrigin | None]:
    origin = source.origin
    pulled = origin if isinstance(origin, CytoscapeOrigin) else None
    cytoscape = Cytoscape(url or (pulled.url if pulled else None))
    # Its SUIDs mean nothing in another Cytoscape.
    return cytoscape, pulled if pulled and pulled.url == cytoscape.url else None
