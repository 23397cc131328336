"""XGMML, in Cytoscape 2's dialect or 3's."""

from typing import Any
from xml.etree.ElementTree import Element

from cyplugin.network import Network
from cyplugin.readers.elements import Elements
from cyplugin.readers.files import File


def read_xgmml(file: File, root: Element) -> Network:
    """Read the graph, with the nodes of any groups in it."""
    elements = Elements()
    for node in root.iterfind(".//{*}node[@id]"):
        elements.nodes[node.attrib["id"]] = {"name": node.get("label", "")} | _cells(node)
        for graphics in node.iterfind("{*}graphics[@x]"):
            x, y, width, height = (float(graphics.get(key, "nan")) for key in "xywh")
            elements.boxes[node.attrib["id"]] = x, y, width, height
    for edge in root.iterfind(".//{*}edge[@source]"):
        elements.edges.append((edge.attrib["source"], edge.attrib["target"], _cells(edge)))
    return elements.network(file, root.get("label"))


def _cells(element: Element) -> dict[str, Any]:
    cells = {
        att.attrib["name"]: att.get("value", [item.get("value") for item in att.findall("{*}att")])
        for att in element.findall("{*}att[@name]")
    }
    return {name: cell for name, cell in cells.items() if cell}
