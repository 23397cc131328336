"""Read a network from Cytoscape, in a number of requests that does not depend on its size."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from typing import Any, Unpack

from cyplugin.base.errors import CytoscapeError, InputError
from cyplugin.base.options import Option
from cyplugin.base.options.delivery import URL
from cyplugin.base.options.networks import OF_EDGES
from cyplugin.base.signatures import takes
from cyplugin.base.wording import listing
from cyplugin.bridge.client import Cytoscape
from cyplugin.bridge.desktop import with_selection_in
from cyplugin.bridge.markers import source_of
from cyplugin.bridge.tables import read_json, tables_of
from cyplugin.inputs.drawings.cx2 import drawing_of
from cyplugin.inputs.networks.reading import EdgeReading, understood
from cyplugin.model.cells import NAMESPACE
from cyplugin.model.drawing import Drawing, Later
from cyplugin.model.network import Network
from cyplugin.model.origins import CytoscapeOrigin
from cyplugin.resources.networks import read_network

_Key = tuple[object, ...]

OPEN_NETWORK = Option(
    "network",
    str,
    None,
    "Network",
    "The name or SUID of an open network. Default: the current one.",
)


@takes(URL, OPEN_NETWORK, *OF_EDGES)
def pull(
    url: str | None = None, *, network: str | int | None = None, **reading: Unpack[EdgeReading]
) -> Network:
    """Read a network from Cytoscape, with its columns and selection.

    For a CyFlux result, this reads the network that it was made from, with the result's selection.
    From a notebook on a server, `url="jupyter-bridge"` goes through py4cytoscape's relay.

    Returns
    -------
    A `Network`, which any analysis takes. Its results are pushed to where it came from.

    Examples
    --------
    >>> network = cyplugin.pull()
    >>> len(network.nodes), len(network.edges)
    (52, 63)
    """
    cytoscape = Cytoscape(url)
    asked = _find(cytoscape, network)
    suid = source_of(cytoscape, asked)
    reply = read_json(cytoscape, suid)
    found = tables_of(cytoscape, reply, lambda name: not name.startswith(NAMESPACE))
    nodes, edges = found.node_suids.tolist(), found.edge_suids.tolist()
    drawn = Network(
        name=" ".join(str(found.name or "unnamed").split()),
        nodes=found.nodes,
        edges=found.edges,
        source=found.pairs[:, 0],
        target=found.pairs[:, 1],
        origin=CytoscapeOrigin(
            cytoscape.url, suid, found.node_suids, found.edge_suids, found.selected
        ),
        load_drawing=Later(partial(pull_drawing, cytoscape, suid, nodes, edges)),
    )
    source = read_network(understood(drawn, _groups(cytoscape, suid, nodes)), **reading)
    return source if asked == suid else with_selection_in(cytoscape, asked, source)


def _groups(cytoscape: Cytoscape, suid: int, nodes: list[int]) -> Iterator[list[int]]:
    """Yield the rows in each of the network's groups. Nothing is fetched until one is wanted."""
    row_of = {node: row for row, node in enumerate(nodes)}
    for group in cytoscape.get(f"networks/{suid}/groups"):
        yield [row_of[node] for node in group["nodes"] if node in row_of]


def _find(cytoscape: Cytoscape, wanted: str | int | None) -> int:
    """Find a network by its name or, failing that, by its SUID."""
    if wanted in (None, "current"):
        return cytoscape.require_network()
    names = cytoscape.names()
    found = [suid for suid, name in names.items() if name == wanted]
    found = found or [suid for suid in names if str(wanted) in (str(suid), f"SUID:{suid}")]
    if len(found) > 1:
        raise InputError(f"Several networks are called {wanted!r}. Give a SUID: {listing(found)}.")
    if not found:
        known = listing(filter(None, names.values()), 20) or "none"
        raise InputError(f"Cytoscape has no network {wanted!r}. Its networks are: {known}.")
    return int(found[0])


def pull_drawing(cytoscape: Cytoscape, suid: int, nodes: list[int], edges: list[int]) -> Drawing:
    """Fetch the network's first view as CX2, and find the SUID behind each of its ids.

    The export has ids of its own. A node is known by its name and place, an edge by its ends
    and type. `nodes` and `edges` are the SUIDs of the pulled network's rows.
    """
    from cyplugin.inputs.networks.cx import parse

    views = cytoscape.views(suid)
    if not views:
        raise InputError("The network has no view in Cytoscape, so there is no layout to keep.")
    size = 10 * (len(nodes) + len(edges))
    document = cytoscape.get(f"networks/{suid}/views/{views[0]}.cx", size=size, version=2)
    elements = cytoscape.get(f"networks/{suid}/views/{views[0]}", size=size)["elements"]
    cx = parse(document)
    if cx.get_status().get("success") is not True:
        raise CytoscapeError("Cytoscape could not export the network's drawing.")

    def place(columns: dict[str, Any], position: dict[str, float]) -> _Key:
        return columns.get("name") or "", round(position["x"], 3), round(position["y"], 3)

    node_suid = _paired(
        {k: place(node["v"], node) for k, node in cx.get_nodes().items()},
        {node["data"]["SUID"]: place(node["data"], node["position"]) for node in elements["nodes"]},
    )
    edge_suid = _paired(
        {
            k: (node_suid.get(e["s"]), node_suid.get(e["t"]), e["v"].get("interaction") or "")
            for k, e in cx.get_edges().items()
        },
        {
            e["SUID"]: (int(e["source"]), int(e["target"]), e.get("interaction") or "")
            for e in (edge["data"] for edge in elements["edges"])
        },
    )
    return drawing_of(cx, _rows(node_suid, nodes), _rows(edge_suid, edges))


def _paired(exported: dict[int, _Key], open_now: dict[int, _Key]) -> dict[int, int]:
    """Give each id a SUID of the same key. Those that share a key are paired in their order."""
    waiting = defaultdict(list)
    for suid in sorted(open_now, reverse=True):
        waiting[open_now[suid]].append(suid)
    return {k: waiting[exported[k]].pop() for k in sorted(exported) if waiting[exported[k]]}


def _rows(suid_of: dict[int, int], suids: list[int]) -> dict[int, int]:
    row_of = {suid: row for row, suid in enumerate(suids)}
    return {identity: row_of[suid] for identity, suid in suid_of.items() if suid in row_of}
