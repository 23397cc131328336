"""What the server asks of Cytoscape besides results: a menu entry, a browser pane, a selection."""

from dataclasses import replace

import numpy as np

from cyplugin.bridge.client import Cytoscape
from cyplugin.bridge.markers import SOURCE, markers
from cyplugin.model.network import Network
from cyplugin.model.origins import CytoscapeOrigin


def install_service(cytoscape: Cytoscape, name: str, version: str, url: str) -> bool:
    """Add the service app at `url` to the Apps menu, under a `name` and a `version`.

    Returns False if Cytoscape lacks the Desktop Service App, which takes such entries.
    """
    if not cytoscape.has_commands("serviceapps"):
        return False
    cytoscape.post("commands/serviceapps/install", {"name": name, "version": version, "url": url})
    return True


def show_page(cytoscape: Cytoscape, url: str) -> bool:
    """Open a page in Cytoscape's own browser pane, if it has one."""
    if not cytoscape.has_commands("cybrowser"):
        return False
    cytoscape.post("commands/cybrowser/show", {"url": url, "title": "CyFlux", "id": "CyFlux"})
    return True


def select_routes(network: Network, routes: list[list[int]]) -> None:
    """Make routes the selection of the network that was pulled, and bring that to the front."""
    origin, size = network.origin, len(network.nodes)
    assert isinstance(origin, CytoscapeOrigin)
    nodes = np.isin(np.arange(size), [node for route in routes for node in route])
    steps = [route[k] * size + route[k + 1] for route in routes for k in range(len(route) - 1)]
    edges = np.isin(network.source * size + network.target, steps)
    edges |= np.isin(network.target * size + network.source, steps) & ~network.interactions.directed
    if drawn := network.drawn:
        nodes = nodes[drawn.node_of] & (drawn.node_of >= 0)
        line, edge = drawn.edge_of.T
        edges = np.isin(np.arange(len(origin.edge_suids)), line[edges[edge]])

    cytoscape, path = Cytoscape(origin.url), f"networks/{origin.suid}"
    for kind, suids in (("nodes", origin.node_suids[nodes]), ("edges", origin.edge_suids[edges])):
        # An unknown SUID would clear the selection and then fail.
        present = np.intersect1d(suids, cytoscape.get(f"{path}/{kind}", size=len(edges)))
        cytoscape.put(f"{path}/{kind}/selected", present.tolist(), size=len(edges))
    cytoscape.make_current(origin.suid)


def with_current_selection(network: Network) -> Network:
    """Bring a pulled network's selection up to date: from its result if that is in front."""
    origin = network.origin
    assert isinstance(origin, CytoscapeOrigin)
    cytoscape = Cytoscape(origin.url)
    current = cytoscape.current_network()
    if current is not None and markers(cytoscape, current).get(SOURCE) == origin.suid:
        return with_selection_in(cytoscape, current, network)
    selected = cytoscape.get(f"networks/{origin.suid}/nodes/selected")
    return replace(network, origin=replace(origin, selected=np.isin(origin.node_suids, selected)))


def with_selection_in(cytoscape: Cytoscape, result: int, network: Network) -> Network:
    """Select the nodes of a pulled network whose namesakes are selected in one of its results."""
    origin = network.origin
    assert isinstance(origin, CytoscapeOrigin)
    rows = cytoscape.get(f"networks/{result}/tables/defaultnode/rows")
    names = {tuple(str(row.get("name", "")).split()) for row in rows if row.get("selected")}
    selected = np.array([tuple(name.split()) in names for name in network.names], dtype=bool)
    if network.drawn:
        selected = np.isin(network.drawn.node_of, np.flatnonzero(selected))
    return replace(network, origin=replace(origin, selected=selected))
