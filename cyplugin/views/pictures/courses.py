"""The course of each edge in a view that CyFlux laid out. It depends on the positions alone."""

from functools import lru_cache

import numpy as np
from scipy.sparse import csgraph

from cyplugin.views.view import PAGE, View
from engine.base import Bools
from engine.graph import square
from engine.layout import has_room
from engine.layout.routing import Bends, Router

_HIDDEN_EFFORT, _OVERSIZE_EFFORT = 700.0, 3_000.0
"""How long to route hidden edges, and those of a view that is larger than a page."""


def bends(view: View, *, hidden: bool = False) -> dict[int, Bends]:
    """Route the shown edges. With `hidden`, also the first of those that a filter would reveal."""
    on = view.shown_nodes
    rows = np.flatnonzero(view.shown)
    if hidden and view.ends is None:  # any other ranking is laid out anew
        waiting = np.flatnonzero(~view.shown & on[view.pairs].all(axis=1))
        indirect = ~np.asarray(view.edges.get("direct", np.ones(len(view.edges))), dtype=bool)
        order = np.lexsort((view.edges["rank"].to_numpy(dtype=float)[waiting], indirect[waiting]))
        rows = np.append(rows, waiting[order])
    if not len(rows):
        return {}
    boxes = np.hstack([view.positions, view.sizes])[on]
    edges = np.column_stack([(np.cumsum(on) - 1)[view.pairs], feedback(view)])[rows]
    found = _routed(boxes.astype(float).tobytes(), edges.tobytes(), int(view.shown.sum()))
    return dict(zip(rows.tolist(), found, strict=True))


def feedback(view: View) -> Bools:
    """Mark the edges that close a cycle upwards, in a view whose other edges all run down."""
    arrows = view.shown & view.directed & (view.pairs[:, 0] != view.pairs[:, 1])
    tail, head = view.pairs.T
    arcs = square(len(view.nodes), tail[arrows], head[arrows], np.ones(arrows.sum()))
    _, cycle = csgraph.connected_components(arcs, connection="strong")
    rising = arrows & (view.positions[head, 1] <= view.positions[tail, 1])
    is_flow = (
        view.flow is not None
        and view.drawing is None
        and (cycle[tail] == cycle[head])[rising].all()
    )
    return np.asarray(rising & is_flow)


@lru_cache(maxsize=16)
def _routed(boxes: bytes, edges: bytes, shown: int) -> list[Bends]:
    """Route once for all conditions of a view. Arrays come as bytes, which can be hashed."""
    positions, sizes = np.hsplit(np.frombuffer(boxes).reshape(-1, 4), 2)
    pairs, wide = np.hsplit(np.frombuffer(edges, dtype=np.intp).reshape(-1, 3), [2])
    router, effort = (
        Router(positions, sizes, PAGE[0]),
        np.inf if has_room(sizes, PAGE) else _OVERSIZE_EFFORT,
    )
    first = router.route(pairs[:shown], wide[:shown, 0] > 0, effort)
    return first + router.route(pairs[shown:], wide[shown:, 0] > 0, _HIDDEN_EFFORT)
