"""CX2, the exchange format of Cytoscape and NDEx."""

from dataclasses import replace

from ndex2.cx2 import CX2Network

from cyplugin.drawing import Document, Drawing
from cyplugin.network import Network
from cyplugin.readers.elements import Elements
from cyplugin.readers.files import File


def read_cx2(file: File, document: Document) -> Network:
    """Read a CX2 document, with its columns and its drawing."""
    cx = parse(document)
    network = elements_of(cx).network(file, cx.get_name())
    if network.load_drawing is None:
        return network
    rows = (
        {identity: row for row, identity in enumerate(ids)}
        for ids in (cx.get_nodes(), cx.get_edges())
    )
    drawing = Drawing(document, *rows)
    return replace(network, load_drawing=lambda: drawing)


def parse(document: Document) -> CX2Network:
    """Load a document, which resolves its aliases."""
    cx = CX2Network()
    cx.create_from_raw_cx2(document)
    return cx


def elements_of(cx: CX2Network) -> Elements:
    """Take the nodes, edges and positions out of ndex2's network."""
    # ndex2 fills in a column's default only if it is not false, 0 or empty.
    node_defaults, edge_defaults = (
        {name: details["v"] for name, details in declared.items() if "v" in details}
        for declared in (
            cx.get_attribute_declarations().get(kind, {}) for kind in ("nodes", "edges")
        )
    )
    nodes, unknown = cx.get_nodes(), float("nan")
    return Elements(
        nodes={identity: node_defaults | node["v"] for identity, node in nodes.items()},
        edges=[
            (edge["s"], edge["t"], edge_defaults | edge["v"]) for edge in cx.get_edges().values()
        ],
        boxes={
            k: (n["x"], n["y"], unknown, unknown) for k, n in nodes.items() if n["x"] is not None
        },
    )
