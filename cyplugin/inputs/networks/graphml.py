"""GraphML."""

from xml.etree.ElementTree import Element

from cyplugin.inputs.files import File
from cyplugin.inputs.networks.elements import Elements
from cyplugin.model.network import Network
from cyplugin.model.vocabulary import Meaning


def read_graphml(file: File, root: Element) -> Network:
    """Read the first graph."""
    (graph, *_) = root.findall("{*}graph")
    undirected = graph.get("edgedefault") == "undirected"
    node_keys, edge_keys = _Keys(root, "node"), _Keys(root, "edge")
    elements = Elements()
    for node in graph.iterfind(".//{*}node"):
        cells = node_keys.cells(node)
        name = (
            cells.get("label")
            or _drawn_label(node, "Node")
            or ("" if "SUID" in cells else node.attrib["id"])
        )
        elements.nodes[node.attrib["id"]] = {"name": name} | cells
    for edge in graph.iterfind(".//{*}edge"):
        # Cytoscape calls every edge directed, so only "undirected" outranks an edge's type.
        two_way = edge.get("directed", str(not undirected)).lower() in ("false", "0")
        cells = edge_keys.cells(edge) | ({"directed": "false"} if two_way else {})
        ends = edge.attrib["source"], edge.attrib["target"]
        elements.edges += _as_drawn(edge, *ends, cells)
    title = _Keys(root, "graph").cells(graph).get("name")
    is_from_cytoscape = "SUID" in edge_keys.names.values()
    return elements.network(file, title, Meaning(directed=None if is_from_cytoscape else True))


def _drawn_label(element: Element, kind: str) -> str:
    """Read the text that yEd draws on a node or an edge."""
    labels = element.iterfind(f"{{*}}data//{{*}}{kind}Label")
    return next(filter(None, (" ".join((label.text or "").split()) for label in labels)), "")


def _as_drawn(
    edge: Element, source: str, target: str, cells: dict[str, str]
) -> list[tuple[str, str, dict[str, str]]]:
    """Give each arrowhead that yEd draws an edge, pointing its way. A bar inhibits."""
    if label := _drawn_label(edge, "Edge"):
        cells = {"interaction": label} | cells
    if (arrows := edge.find("{*}data//{*}Arrows")) is None:
        return [(source, target, cells)]
    heads = (
        (source, target, arrows.get("target", "none")),
        (target, source, arrows.get("source", "none")),
    )
    edges = [
        (a, b, {"directed": "true"} | ({"sign": "-1"} if head == "t_shape" else {}) | cells)
        for a, b, head in heads
        if head != "none"
    ]
    return edges or [(source, target, cells | {"directed": "false"})]


class _Keys:
    """The columns of one kind of element. Cytoscape gives node and edge keys the same IDs."""

    def __init__(self, root: Element, kind: str) -> None:
        keys = [key for key in root.iterfind("{*}key") if key.get("for", "all") in (kind, "all")]
        keys = [key for key in keys if "yfiles.type" not in key.attrib]
        self.names = {key.get("id"): key.get("attr.name") or str(key.get("id")) for key in keys}
        self.defaults = {key.get("id"): key.findtext("{*}default") for key in keys}

    def cells(self, element: Element) -> dict[str, str]:
        """Return an element's data by column, with the defaults for what it leaves out."""
        found = self.defaults | {data.get("key"): data.text for data in element}
        return {name: cell for key, name in self.names.items() if (cell := found[key]) is not None}
