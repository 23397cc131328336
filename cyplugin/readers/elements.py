"""What the readers of graph formats share: from nodes and edges with IDs to a `Network`."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np

from cyplugin import vocabulary
from cyplugin.cells import column_text, table_of, text
from cyplugin.drawing import Drawing, sketch
from cyplugin.errors import InputError
from cyplugin.network import Network
from cyplugin.readers.files import File
from cyplugin.vocabulary import Meaning

_NO_BOX = (np.nan,) * 4
_INVISIBLE = {"NODE_BACKGROUND_OPACITY": 0.0, "NODE_BORDER_WIDTH": 0.0}


@dataclass
class Elements:
    """Nodes by their ID, and edges with the IDs of their ends."""

    nodes: dict[Hashable, dict[str, Any]] = field(default_factory=dict)
    edges: list[tuple[Hashable, Hashable, dict[str, Any]]] = field(default_factory=list)
    boxes: dict[Hashable, tuple[float, float, float, float]] = field(default_factory=dict)
    """x, y, width and height. The last two can be NaN."""

    def network(self, file: File, name: str | None, stated: Meaning | None = None) -> Network:
        """Make the network, with a drawing if every node has a place."""
        row: Mapping[Hashable, int] = {node: k for k, node in enumerate(self.nodes)}
        try:
            ends = np.array([(row[a], row[b]) for a, b, _ in self.edges], dtype=np.intp)
        except KeyError as error:
            raise InputError(f"An edge in {file.name} ends at {error}, which is no node.") from None
        nodes = table_of(list(self.nodes.values()))
        source, target = ends.reshape(-1, 2).T
        network = Network(
            name=" ".join(str(name or file.stem).split()),
            nodes=nodes if "name" in nodes else nodes.assign(name=""),
            edges=table_of([cells for _, _, cells in self.edges]),
            source=source,
            target=target,
            stated=stated or Meaning(),
            origin=file.origin,
        )
        boxes = np.array([self.boxes.get(node, _NO_BOX) for node in self.nodes], dtype=float)
        if len(boxes) == 0 or not np.isfinite(boxes[:, :2]).all():
            return network
        return replace(network, load_drawing=partial(_sketch, network, boxes))


def _sketch(network: Network, boxes: np.ndarray) -> Drawing:
    types = column_text(network.nodes, "node_type_column")
    has_arrows = vocabulary.first("end_arrow_column", network.edges.columns)
    looks: list[dict[str, Any]] = []
    for kind, label in zip(types, network.labels, strict=True):
        if vocabulary.is_a("group_type", kind) or kind == "Shape":
            frame = {
                "NODE_BORDER_WIDTH": 1.0,
                "NODE_BORDER_COLOR": "#BBBBBB",
                "NODE_Z_LOCATION": -1.0,
            }
            looks.append(_INVISIBLE | frame)
        elif (
            vocabulary.is_a("decoration_type", kind)
            or kind == "Anchor"
            or (has_arrows and not kind)
        ):
            looks.append(_INVISIBLE)
        else:
            looks.append({} if network.labels is network.names else {"NODE_LABEL": label})

    def head(directed: bool | None, sign: float) -> str:
        return "none" if not directed else "tee" if sign < 0 else "triangle"

    read = network.interactions
    starts, ends = (
        [vocabulary.interaction(kind) for kind in column_text(network.edges, f"{end}_arrow_column")]
        for end in ("start", "end")
    )
    heads = [
        (
            head(start.directed, start.sign),
            head(end.directed, end.sign) if has_arrows else head(*own),
        )
        for start, end, own in zip(
            starts, ends, zip(read.directed, read.sign, strict=True), strict=True
        )
    ]
    pairs = np.column_stack([network.source, network.target])
    return sketch(list(text(network.nodes["name"])), boxes, looks, pairs, heads)
