"""What Graphviz does for us, on arrays. It takes positions in points, and sizes in inches."""

import threading
from typing import Any

import numpy as np

from engine.base import Floats, Ints

_INCH = 72
_ONE_AT_A_TIME = threading.Lock()
"""Graphviz keeps its state in globals."""


def layered(sizes: Floats, pairs: Ints, weights: Ints, gap: float) -> Floats:
    """Place the nodes of an acyclic graph in layers with `dot`, so that every edge points down.

    Parameters
    ----------
    sizes
        The width and height of each node.
    pairs, weights
        The ends of each edge, and how much it matters that it is short and straight.
    gap
        The least space between two nodes of a layer.
    """
    with _ONE_AT_A_TIME:
        graph = _graph(sizes, splines="none", nodesep=gap / _INCH, mclimit=4)
        for (tail, head), weight in zip(pairs.tolist(), weights.tolist(), strict=True):
            graph.add_edge(tail, head, weight=weight)
        graph.layout("dot")
        spots = [graph.get_node(node).attr["pos"].split(",") for node in range(len(sizes))]
        graph.close()
    return np.array([(float(x), -float(y)) for x, y in spots])


def shortest_way(ends: Floats, centres: Floats, sizes: Floats) -> Floats:
    """Return the corners of the shortest way between two `ends`, round boxes that do not touch.

    The boxes have `centres` and `sizes`.
    """
    with _ONE_AT_A_TIME:
        graph = _graph(
            np.vstack([np.ones((2, 2)), sizes]), splines="polyline", esep="+0", notranslate="true"
        )
        for node, (x, y) in enumerate(np.vstack([ends, centres]).tolist()):
            graph.get_node(node).attr["pos"] = f"{x},{y}"
        graph.add_edge(0, 1)
        graph.layout("nop2")
        controls = graph.get_edge(0, 1).attr["pos"].split()
        graph.close()
    # Each straight step comes as a cubic curve.
    return np.array([point.split(",") for point in controls[3:-1:3]], dtype=float).reshape(-1, 2)


def _graph(sizes: Floats, **attributes: object) -> Any:
    from pygraphviz import AGraph  # many views need neither rows nor detours

    graph = AGraph(directed=True, strict=False, **attributes)
    graph.node_attr.update(shape="box", fixedsize="true", label="")
    graph.edge_attr.update(dir="none")
    for node, (width, height) in enumerate((sizes / _INCH).tolist()):
        graph.add_node(node, width=width, height=height)
    return graph
