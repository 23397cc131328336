"""CX, the first version of the exchange format."""

from dataclasses import replace
from functools import partial
from math import nan
from typing import Any

from ndex2.cx2 import CX2Network, NoStyleCXToCX2NetworkFactory

from cyplugin.base.errors import InputError
from cyplugin.inputs.drawings.cx2 import Document, drawing_of
from cyplugin.inputs.files import File
from cyplugin.inputs.networks.elements import THEN_PULL, Elements, Extent, damage_errors
from cyplugin.model.drawing import Drawing, Later
from cyplugin.model.network import Network


def read_cx2(file: File, document: Document) -> Network:
    """Read a CX2 document, with its columns and its drawing."""
    cx = parse(document)
    network = elements_of(cx).network(file, cx.get_name())
    if network.load_drawing is None or not (cx.get_visual_properties() or cx.get_node_bypasses()):
        return network
    return replace(network, load_drawing=Later(partial(_drawing_of_file, file, document)))


def _drawing_of_file(file: File, document: Document) -> Drawing:
    with damage_errors(file):
        return drawing_in(document)


def drawing_in(document: Document) -> Drawing:
    """Read the drawing of a document whose nodes and edges are the network's, in their order."""
    cx = parse(document)
    rows = ({k: row for row, k in enumerate(part)} for part in (cx.get_nodes(), cx.get_edges()))
    return drawing_of(cx, *rows)


def parse(document: Document) -> CX2Network:
    """Load a document, which resolves its aliases."""
    cx = CX2Network()
    cx.create_from_raw_cx2(document)
    return cx


def elements_of(cx: CX2Network) -> Elements:
    """Take the nodes, edges and positions out of ndex2's network."""
    nodes, edges = cx.get_nodes().values(), cx.get_edges().values()
    node_defaults, edge_defaults = _defaults(cx, "nodes"), _defaults(cx, "edges")
    return Elements(
        nodes={node["id"]: node_defaults | node["v"] for node in nodes},
        edges=[(edge["s"], edge["t"], edge_defaults | edge["v"]) for edge in edges],
        boxes={node["id"]: Extent(node["x"], node["y"]) for node in nodes if node["x"] is not None},
    )


def _defaults(cx: CX2Network, kind: str) -> dict[str, Any]:
    """Return the columns' defaults. ndex2 fills in only those that are not false, 0 or empty."""
    declared = cx.get_attribute_declarations().get(kind, {})
    return {name: details["v"] for name, details in declared.items() if "v" in details}


_SHORT_NAMES = {"n": "name", "r": "represents", "i": "interaction"}


def read_cx(file: File, document: Document) -> Network:
    """Read a CX document that holds one network."""

    def aspect(name: str) -> Document:
        return [element for fragment in document for element in fragment.get(name, ())]

    if (count := len(aspect("cySubNetworks"))) > 1:
        raise InputError(
            f"{file.name} holds a collection of {count} networks. Open it "
            f"in Cytoscape, click the one you want, {THEN_PULL}."
        )
    cx = NoStyleCXToCX2NetworkFactory().get_cx2network(document)
    elements = elements_of(cx)
    # ndex2 leaves the short name where an element has the long one as an attribute too.
    for cells in (*elements.nodes.values(), *(cells for _, _, cells in elements.edges)):
        for short in _SHORT_NAMES.keys() & cells.keys():
            cells.setdefault(_SHORT_NAMES[short], cells.pop(short))

    looks = aspect("cyVisualProperties") + aspect("visualProperties")
    bypasses = {
        k["applies_to"]: k.get("properties", {}) for k in looks if k["properties_of"] == "nodes"
    }
    # ndex2 hands out positions in the order of the file, not by node.
    elements.boxes = {}
    for place in aspect("cartesianLayout"):
        node = place["node"]
        look, cells = bypasses.get(node, {}), elements.nodes[node]
        width = float(look.get("NODE_WIDTH", cells.get("Width", nan)))
        height = float(look.get("NODE_HEIGHT", cells.get("Height", nan)))
        elements.boxes[node] = Extent(place["x"], place["y"], width, height)
    return elements.network(file, cx.get_name())
