"""A network's own drawing: the user's, or one sketched from the positions in a file."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from engine.base import Floats, Ints

Document = list[dict[str, Any]]
"""A CX2 document: a list of aspects."""


@dataclass(frozen=True)
class Drawing:
    """A drawing as CX2, and the node or edge that each of its ids stands for."""

    document: Document
    node_rows: dict[int, int]
    edge_rows: dict[int, int]

    def boxes(self, count: int) -> Floats:
        """Return x, y, width and height for each of `count` nodes, and NaN for any not drawn."""
        style = next(iter(self._aspect("visualProperties")), {})
        bypasses = {bypass["id"]: bypass["v"] for bypass in self._aspect("nodeBypasses")}

        def size(node: dict[str, Any], name: str) -> object:
            mapping = style.get("nodeMapping", {}).get(name, {})
            column = mapping.get("type") == "PASSTHROUGH" and mapping["definition"]["attribute"]
            candidates = (
                bypasses.get(node["id"], {}).get(name),
                node.get("v", {}).get(column),
                style.get("default", {}).get("node", {}).get(name),
            )
            return next((size for size in candidates if isinstance(size, int | float)), np.nan)

        boxes = np.full((count, 4), np.nan)
        for node in self._aspect("nodes"):
            if node["id"] in self.node_rows:
                sizes = size(node, "NODE_WIDTH"), size(node, "NODE_HEIGHT")
                boxes[self.node_rows[node["id"]]] = node["x"], node["y"], *sizes
        return boxes

    def _aspect(self, name: str) -> list[dict[str, Any]]:
        return [element for aspect in self.document for element in aspect.get(name, ())]


def sketch(
    names: list[str],
    boxes: Floats,
    looks: list[dict[str, Any]],
    pairs: Ints,
    heads: list[tuple[str, str]],
) -> Drawing:
    """Draw plain boxes and lines, for a format whose own style CX2 cannot take over.

    `looks` has CX2 visual properties for each node, and `heads` the two ends of each edge.
    """
    nodes, bypasses = [], []
    for row, (x, y, width, height) in enumerate(boxes.tolist()):
        nodes.append({"id": row, "x": x, "y": y, "v": {"name": names[row]}})
        size = {} if np.isnan(width) else {"NODE_WIDTH": width, "NODE_HEIGHT": height}
        bypasses.append({"id": row, "v": size | looks[row]})
    box = {
        "NODE_SHAPE": "rectangle",
        "NODE_WIDTH": 70.0,
        "NODE_HEIGHT": 22.0,
        "NODE_BORDER_WIDTH": 1.0,
        "NODE_BORDER_COLOR": "#4D4D4D",
        "NODE_LABEL_FONT_SIZE": 11,
    }
    label = {"type": "PASSTHROUGH", "definition": {"attribute": "name", "type": "string"}}
    ends = "EDGE_SOURCE_ARROW_SHAPE", "EDGE_TARGET_ARROW_SHAPE"
    document: Document = [
        {"attributeDeclarations": [{"nodes": {"name": {"d": "string"}}}]},
        {"nodes": nodes},
        {"edges": [{"id": k, "s": s, "t": t} for k, (s, t) in enumerate(pairs.tolist())]},
        {"visualProperties": [{"default": {"node": box}, "nodeMapping": {"NODE_LABEL": label}}]},
        {"nodeBypasses": bypasses},
        {
            "edgeBypasses": [
                {"id": k, "v": dict(zip(ends, two, strict=True))} for k, two in enumerate(heads)
            ]
        },
    ]
    return Drawing(document, {k: k for k in range(len(nodes))}, {k: k for k in range(len(pairs))})
