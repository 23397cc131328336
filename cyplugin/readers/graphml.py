"""GraphML."""

from typing import Any
from xml.etree.ElementTree import Element

from cyplugin.network import Network
from cyplugin.readers.elements import Elements
from cyplugin.readers.files import File
from cyplugin.vocabulary import Meaning


def read_graphml(file: File, root: Element) -> Network:
    """Read the first graph. Cytoscape gives node and edge keys the same IDs, so keep them apart."""
    keys = {
        kind: {
            key.get("id"): key
            for key in root.findall("{*}key")
            if key.get("for", "all") in (kind, "all")
        }
        for kind in ("node", "edge", "graph")
    }

    def cells(element: Element, kind: str) -> dict[str, Any]:
        found = {identity: key.findtext("{*}default") for identity, key in keys[kind].items()}
        found |= {data.get("key"): data.text for data in element.findall("{*}data")}
        return {
            keys[kind][identity].get("attr.name") or str(identity): cell
            for identity, cell in found.items()
            if cell is not None and identity in keys[kind]
        }

    (graph, *_) = root.findall("{*}graph")
    undirected = graph.get("edgedefault") == "undirected"
    elements = Elements()
    for node in graph.iterfind(".//{*}node"):
        own = cells(node, "node")
        name = own.get("label") or ("" if "SUID" in own else node.attrib["id"])
        elements.nodes[node.attrib["id"]] = {"name": name} | own
    for edge in graph.iterfind(".//{*}edge"):
        # Cytoscape calls every edge directed, so only "undirected" outranks an edge's type.
        two_way = edge.get("directed", str(not undirected)).lower() == "false"
        own = cells(edge, "edge") | ({"directed": "false"} if two_way else {})
        elements.edges.append((edge.attrib["source"], edge.attrib["target"], own))
    return elements.network(file, cells(graph, "graph").get("name"), Meaning(directed=True))
