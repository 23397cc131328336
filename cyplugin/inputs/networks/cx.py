"""CX, the first version of the exchange format."""

from math import nan

from ndex2.cx2 import NoStyleCXToCX2NetworkFactory

from cyplugin.base.errors import InputError
from cyplugin.inputs.files import File
from cyplugin.inputs.networks.cx2 import elements_of
from cyplugin.inputs.networks.documents import THEN_PULL
from cyplugin.inputs.networks.elements import Extent
from cyplugin.model.cx2 import Document
from cyplugin.model.network import Network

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
    own = {k["applies_to"]: k.get("properties", {}) for k in looks if k["properties_of"] == "nodes"}
    # ndex2 hands out positions in the order of the file, not by node.
    elements.boxes = {}
    for place in aspect("cartesianLayout"):
        node = place["node"]
        look, cells = own.get(node, {}), elements.nodes[node]
        width = float(look.get("NODE_WIDTH", cells.get("Width", nan)))
        height = float(look.get("NODE_HEIGHT", cells.get("Height", nan)))
        elements.boxes[node] = Extent(place["x"], place["y"], width, height)
    return elements.network(file, cx.get_name())
