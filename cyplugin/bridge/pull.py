"""Read a network from Cytoscape, in a number of requests that does not depend on its size."""

from collections.abc import Mapping
from functools import cache, partial
from typing import Any

from cyplugin.bridge.client import Cytoscape
from cyplugin.bridge.markers import source_of
from cyplugin.bridge.tables import read_tables
from cyplugin.drawing import Drawing
from cyplugin.errors import CytoscapeError, InputError
from cyplugin.interactions import Choices
from cyplugin.network import CytoscapeOrigin, Network
from cyplugin.options import Direction
from cyplugin.pathways import as_meant
from cyplugin.views.style import NAMESPACE


def pull(
    url: "str | Cytoscape | None" = None,
    *,
    direction: Direction = "auto",
    transcriptional: bool | None = None,
    interactions: Mapping[str, str] | None = None,
) -> Network:
    """Read the current network from Cytoscape, with its columns and selection.

    If the current network is a CyFlux result, this reads the network that it was made from.
    The options are as for `read_network`.
    """
    cytoscape = url if isinstance(url, Cytoscape) else Cytoscape(url)
    suid = source_of(cytoscape, cytoscape.require_network())
    found = read_tables(cytoscape, suid, lambda name: not name.startswith(NAMESPACE))
    nodes, edges = found.node_suids.tolist(), found.edge_suids.tolist()
    drawn = Network(
        name=" ".join(str(found.name or "unnamed").split()),
        nodes=found.nodes,
        edges=found.edges,
        source=found.pairs[:, 0],
        target=found.pairs[:, 1],
        choices=Choices(direction, transcriptional, interactions or {}),
        origin=CytoscapeOrigin(
            cytoscape.url, suid, found.node_suids, found.edge_suids, found.selected
        ),
        load_drawing=cache(partial(_drawing, cytoscape, suid, nodes, edges)),
    )
    return as_meant(drawn)


def _drawing(cytoscape: Cytoscape, suid: int, nodes: list[int], edges: list[int]) -> Drawing:
    """Fetch the network's first view as CX2, and find the SUID behind each of its ids.

    The export has ids of its own. A node is known by its name and place, an edge by its ends
    and type.
    """
    from cyplugin.readers.cx2 import parse  # ndex2 is slow to import

    views = cytoscape.views(suid)
    if not views:
        raise InputError("The network has no view in Cytoscape, so there is no layout to keep.")
    size = 10 * (len(nodes) + len(edges))
    document = cytoscape.get(f"networks/{suid}/views/{views[0]}.cx", size=size, version=2)
    elements = cytoscape.get(f"networks/{suid}/views/{views[0]}", size=size)["elements"]
    cx = parse(document)
    if cx.get_status().get("success") is not True:
        raise CytoscapeError("Cytoscape could not export the drawing. Leave out --keep-layout.")

    def place(columns: dict[str, Any], position: dict[str, float]) -> tuple[object, ...]:
        return columns.get("name") or "", round(position["x"], 3), round(position["y"], 3)

    by_place = {
        place(node["data"], node["position"]): node["data"]["SUID"] for node in elements["nodes"]
    }
    node_suid = {k: by_place.get(place(node["v"], node)) for k, node in cx.get_nodes().items()}
    by_ends: dict[tuple[object, ...], int] = {
        (int(data["source"]), int(data["target"]), data.get("interaction") or ""): data["SUID"]
        for data in (edge["data"] for edge in elements["edges"])
    }
    edge_suid = {
        k: by_ends.get(
            (node_suid[edge["s"]], node_suid[edge["t"]], edge["v"].get("interaction") or "")
        )
        for k, edge in cx.get_edges().items()
    }
    return Drawing(document, _rows(node_suid, nodes), _rows(edge_suid, edges))


def _rows(suid_of: dict[int, int | None], suids: list[int]) -> dict[int, int]:
    row_of: dict[int | None, int] = {suid: row for row, suid in enumerate(suids)}
    return {identity: row_of[suid] for identity, suid in suid_of.items() if suid in row_of}
