"""Seeded positions for a drawing in which no nodes overlap, and routes for its edges.

Nodes are boxes: `sizes` has a width and a height for each, and positions are their centres.
`pairs` has the two ends of each edge. Units are Cytoscape's, with y growing downwards.
"""

from collections.abc import Callable
from functools import partial

import numpy as np
from scipy.sparse import csgraph

from engine.base import Floats, Ints, Matrix
from engine.graph import groups, square
from engine.layout.geometry import CLEARANCE, bounds, separate, shelve
from engine.layout.layers import in_columns, in_rows
from engine.layout.stress import blocked_share, stress_positions, untangle

COMPONENT_GAP = 30.0

_FULLEST = 0.42
"""The share of a page that boxes and their clearance may cover, if edges are to be followed."""
_MOST_BLOCKED = 0.25
_SHARES = (0.95, 0.85, 0.75, 0.65, 0.55)
"""How much of a page to hand out to the components, until they can be packed into it."""


def has_room(sizes: Floats, page: Floats) -> bool:
    """Return True if `page`, a width and a height, is large enough to draw boxes of `sizes`."""
    return bool(_area(sizes) <= _FULLEST * page.prod())


def lay_out(
    sizes: Floats,
    pairs: Ints,
    page: Floats,
    fixed: Floats | None = None,
    flow: Floats | None = None,
    *,
    across: bool = False,
) -> Floats:
    """Place every node, within the page if that has room for them.

    Components with no fixed node are drawn one by one and packed below the rest, largest first.

    Parameters
    ----------
    sizes
        The width and height of each node.
    pairs
        The two ends of each edge.
    page
        The width and height to aim for.
    fixed
        Positions to keep exactly, with NaN for the nodes that are free.
    flow
        A weight for each edge. With it, components are drawn in layers from the top down, unless
        that takes too much of the page.
    across
        Draw the layers from left to right instead, whatever room that takes.

    Returns
    -------
    The centre of each node.
    """
    count, joining = len(sizes), pairs[:, 0] != pairs[:, 1]
    positions = np.full((count, 2), np.nan) if fixed is None else fixed.copy()
    weights = np.ones(len(pairs)) if flow is None else flow
    arcs = square(count, pairs[joining, 0], pairs[joining, 1], weights[joining])
    lines = (arcs + arcs.T).sign()
    _, component = csgraph.connected_components(lines, directed=False)
    anchored = np.isin(component, component[~np.isnan(positions[:, 0])])
    corner = np.zeros(2)
    if anchored.any():
        part = lines[anchored][:, anchored]
        positions[anchored] = _extend(positions[anchored], sizes[anchored], part)
        low, high = bounds(positions[anchored], sizes[anchored])
        corner = np.array([low[0], high[1] + COMPONENT_GAP])
    if not anchored.all():
        loose = ~anchored
        draw = partial(_draw, sizes[loose], arcs[loose][:, loose], component[loose], page)
        layers = None if flow is None else in_columns if across else in_rows
        drawn = draw(layers)
        if layers is in_rows and (bounds(drawn, sizes[loose])[1] > page + 1).any():
            drawn = draw(None)
        positions[loose] = corner + drawn
    return positions


def _draw(
    sizes: Floats,
    arcs: Matrix,
    component: Ints,
    page: Floats,
    layers: Callable[[Floats, Matrix, Floats], Floats] | None,
) -> Floats:
    """Lay out each component, in `layers` or else by stress, and pack the page.

    `arcs` is the weighted adjacency matrix, and `component` labels each node's connected component.
    """
    lines, positions = (arcs + arcs.T).sign(), np.zeros_like(sizes)
    parts = sorted((nodes for nodes in groups(component) if len(nodes) > 1), key=len, reverse=True)
    own = [lines[nodes][:, nodes] for nodes in parts]
    if not has_room(sizes, page):
        page = page * np.sqrt(2 * _area(sizes) / (_FULLEST * page.prod()))
    sketches = [] if layers else list(map(stress_positions, (sizes[k] for k in parts), own))
    for share in _SHARES:
        for k, nodes in enumerate(parts):
            part = _area(sizes[nodes]) / _area(sizes)
            if layers:
                room = page * [1, np.sqrt(part) * share / _SHARES[0]]
                positions[nodes] = layers(sizes[nodes], arcs[nodes][:, nodes], room)
            else:
                area = share * page.prod() * part
                positions[nodes] = _squeezed(sketches[k], sizes[nodes], area, page)
        positions = _packed(positions, sizes, parts, page)
        if layers is in_rows or bounds(positions, sizes)[1][1] <= page[1] + 1:
            break
    if layers is in_columns:  # whose edges are not straight
        return positions
    for nodes, its in zip(parts, own, strict=True):
        positions[nodes] = _untangled(positions[nodes], sizes[nodes], its, flowing=bool(layers))
    return positions


def _untangled(positions: Floats, sizes: Floats, lines: Matrix, *, flowing: bool) -> Floats:
    """Undo crossings. A `flowing` drawing keeps its rows, unless they block many edges.

    `lines` is the symmetric adjacency matrix of one component.
    """
    movable = np.ones(len(sizes), dtype=bool)
    positions = untangle(positions, sizes, lines, movable, "row" if flowing else "any")
    if flowing and blocked_share(positions, sizes, lines) > _MOST_BLOCKED:
        return untangle(positions, sizes, lines, movable, "order")
    return positions


def _squeezed(sketch: Floats, sizes: Floats, area: float, page: Floats) -> Floats:
    """Scale a component's `sketch` down to an `area` and the page, and remove overlaps."""
    span, box = np.maximum(np.ptp(sketch, axis=0), 1), sizes.max(axis=0)
    wanted = span * min(1, np.sqrt(area / (span + sizes.mean(axis=0)).prod()))
    if wanted[0] > page[0] - box[0]:  # its length goes down the page
        sketch, span, wanted = sketch[:, ::-1], span[::-1], wanted[::-1]
        wanted = np.array([page[0], wanted.prod() / page[0]])
    wanted = np.minimum(wanted, np.maximum(page - box, 1))
    # The tighter the fit, the more evenly the boxes are spread.
    even = np.argsort(np.argsort(sketch, axis=0), axis=0) / (len(sketch) - 1)
    evenness = np.clip(1 - wanted.prod() / span.prod(), 0, 0.5) * (len(sketch) > 10)
    shares = (1 - evenness) * (sketch - sketch.min(axis=0)) / span + evenness * even
    return separate((shares - 0.5) * wanted, sizes, np.ones(len(sizes), dtype=bool), width=page[0])


def _packed(positions: Floats, sizes: Floats, parts: list[Ints], page: Floats) -> Floats:
    """Put the components, whose nodes `parts` lists, on shelves, and lone nodes in rows below."""
    positions, boxes = positions.copy(), np.zeros((len(parts), 2))
    is_lone = np.ones(len(sizes), dtype=bool)
    for box, nodes in zip(boxes, parts, strict=True):
        low, high = bounds(positions[nodes], sizes[nodes])
        positions[nodes], box[:], is_lone[nodes] = positions[nodes] - low, high - low, False
    area = np.prod(np.vstack([boxes, sizes[is_lone]]) + COMPONENT_GAP, axis=1).sum()
    width = max(boxes[:, 0].max(initial=0), min(page[0], np.sqrt(2.2 * area)))
    offsets = shelve(boxes, width, COMPONENT_GAP)
    for offset, nodes in zip(offsets, parts, strict=True):
        positions[nodes] += offset
    if is_lone.any():
        far = (offsets + boxes).max(axis=0) if parts else np.array([width, -COMPONENT_GAP])
        corners = shelve(sizes[is_lone], max(far[0], width / 2), CLEARANCE)
        positions[is_lone] = corners + sizes[is_lone] / 2 + [0, far[1] + COMPONENT_GAP]
    return positions


def _extend(positions: Floats, sizes: Floats, lines: Matrix) -> Floats:
    """Put each node whose position is NaN near its placed neighbours in the matrix `lines`."""
    new = np.isnan(positions[:, 0])
    while (waiting := np.isnan(positions[:, 0])).any():
        neighbours = lines @ (~waiting * 1.0)
        ready = waiting & (neighbours > 0)
        positions[ready] = (lines @ np.nan_to_num(positions))[ready] / neighbours[ready, None]
    return untangle(separate(positions, sizes, new), sizes, lines, new)


def _area(sizes: Floats) -> float:
    return float(np.prod(sizes + CLEARANCE, axis=1).sum())
