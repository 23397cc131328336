"""XGMML, in Cytoscape 2's dialect or 3's."""

from typing import Any
from xml.etree.ElementTree import Element

from cyplugin.inputs.files import File
from cyplugin.inputs.networks.elements import Elements, Extent
from cyplugin.model.cells import FLAGS
from cyplugin.model.network import Network
from cyplugin.model.vocabulary import Meaning


def read_xgmml(file: File, root: Element) -> Network:
    """Read the graph, with the nodes of any groups in it."""
    elements = Elements()
    for node in root.iterfind(".//{*}node[@id]"):
        identity = node.attrib["id"]
        elements.nodes[identity] = {"name": node.get("label", "")} | _cells(node)
        for graphics in node.iterfind("{*}graphics[@x]"):
            elements.boxes[identity] = Extent(*(float(graphics.get(key, "nan")) for key in "xywh"))
    for edge in root.iterfind(".//{*}edge[@source]"):
        two_way = {"directed": "false"} if _is_directed(edge) is False else {}
        elements.edges.append(
            (edge.attrib["source"], edge.attrib["target"], _cells(edge) | two_way)
        )
    # Cytoscape calls every edge directed that an app did not make undirected.
    is_from_cytoscape = any(key.endswith("documentVersion") for key in root.attrib)
    directed = None if is_from_cytoscape and _is_directed(root) else _is_directed(root)
    return elements.network(file, root.get("label"), Meaning(directed=directed))


def _is_directed(element: Element) -> bool | None:
    said = (cell for key, cell in element.items() if key.rpartition("}")[2] == "directed")
    return FLAGS.get(next(said, "").lower())


def _cells(element: Element) -> dict[str, Any]:
    """Read the attributes that are not empty. A list has its items nested in it."""
    return {
        att.attrib["name"]: cell
        for att in element
        if att.tag.endswith("att") and "name" in att.attrib
        if (cell := att.get("value") or [item.get("value") for item in att.iterfind("{*}att")])
    }
