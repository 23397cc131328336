"""Seeded positions for a drawing in which no nodes overlap, and routes for its edges.

Nodes are boxes: `sizes` has a width and a height for each, and positions are their centres.
`pairs` has the two ends of each edge. Units are Cytoscape's, with y growing downwards.
"""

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
_LOOP_ROOM = np.array([56.0, 0.0])
"""What a component in columns needs beside it, for the edges that loop out on its left."""
_AMPLE = 0.75
"""A drawing within this share of the page has labels as large as they should be."""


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
        components = [nodes for nodes in groups(component[loose]) if len(nodes)]
        own = sizes[loose], arcs[loose][:, loose], components, page
        drawn = _draw_across(*own) if across else _draw(*own, layered=flow is not None)
        if flow is not None and not across and (bounds(drawn, sizes[loose])[1] > page + 1).any():
            drawn = _draw(*own, layered=False)
        positions[loose] = corner + drawn
    return positions


def _draw(
    sizes: Floats, arcs: Matrix, components: list[Ints], page: Floats, *, layered: bool
) -> Floats:
    """Lay out each component, in layers or else by stress, and pack the page.

    `arcs` is the weighted adjacency matrix, and `components` lists the nodes of each.
    """
    lines, positions = (arcs + arcs.T).sign(), np.zeros_like(sizes)
    parts = sorted((nodes for nodes in components if len(nodes) > 1), key=len, reverse=True)
    own, page = [lines[nodes][:, nodes] for nodes in parts], _roomy(page, sizes)
    sketches = [] if layered else list(map(stress_positions, (sizes[k] for k in parts), own))
    for share in _SHARES:
        for k, nodes in enumerate(parts):
            part = _area(sizes[nodes]) / _area(sizes)
            if layered:
                room = page * [1, np.sqrt(part)]
                positions[nodes] = in_rows(sizes[nodes], arcs[nodes][:, nodes], room)
            else:
                area = share * page.prod() * part
                positions[nodes] = _squeezed(sketches[k], sizes[nodes], area, page)
        positions = _packed(positions, sizes, parts, page)
        if layered or bounds(positions, sizes)[1][1] <= page[1] + 1:
            break
    for nodes, part_lines in zip(parts, own, strict=True):
        positions[nodes] = _untangled(positions[nodes], sizes[nodes], part_lines, flowing=layered)
    return positions


def _draw_across(sizes: Floats, arcs: Matrix, components: list[Ints], page: Floats) -> Floats:
    """Do as `_draw`, in columns. Of the packings that allow the largest labels, take the lowest."""
    positions, page = np.zeros_like(sizes), _roomy(page, sizes)

    def cost(packing: Floats) -> tuple[float, float]:
        size = np.ptp(bounds(packing, sizes), axis=0)
        return max(*size / page, _AMPLE), size[1]

    for share in _SHARES:
        for nodes in (component for component in components if len(component) > 1):
            room = page * [1, np.sqrt(_area(sizes[nodes]) / _area(sizes)) * share / _SHARES[0]]
            positions[nodes] = in_columns(sizes[nodes], arcs[nodes][:, nodes], room)
        corners, boxes = _outlines(positions, sizes + _LOOP_ROOM, components)
        widths = np.maximum(page[0] * np.linspace(0.5, 1, 11) + _LOOP_ROOM[0], boxes[:, 0].max())
        shifts = (shelve(boxes, width, COMPONENT_GAP) - corners for width in np.unique(widths))
        positions = min((_shifted(positions, components, shift) for shift in shifts), key=cost)
        if cost(positions)[1] <= page[1] + 1:
            break
    return positions


def _roomy(page: Floats, sizes: Floats) -> Floats:
    """Enlarge a page that has no room for boxes of `sizes`."""
    if has_room(sizes, page):
        return page
    return np.asarray(page * np.sqrt(2 * _area(sizes) / (_FULLEST * page.prod())))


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
    corners, boxes = _outlines(positions, sizes, parts)
    is_lone = ~np.isin(np.arange(len(sizes)), np.concatenate([[], *parts]))
    area = np.prod(np.vstack([boxes, sizes[is_lone]]) + COMPONENT_GAP, axis=1).sum()
    width = max(boxes[:, 0].max(initial=0), min(page[0], np.sqrt(2.2 * area)))
    offsets = shelve(boxes, width, COMPONENT_GAP)
    positions = _shifted(positions, parts, offsets - corners)
    if is_lone.any():
        far = (offsets + boxes).max(axis=0) if parts else np.array([width, -COMPONENT_GAP])
        corners = shelve(sizes[is_lone], max(far[0], width / 2), CLEARANCE)
        positions[is_lone] = corners + sizes[is_lone] / 2 + [0, far[1] + COMPONENT_GAP]
    return positions


def _outlines(positions: Floats, sizes: Floats, parts: list[Ints]) -> tuple[Floats, Floats]:
    """Return the top left corner and the size of each part."""
    corners = np.reshape([bounds(positions[nodes], sizes[nodes]) for nodes in parts], (-1, 2, 2))
    return corners[:, 0], corners[:, 1] - corners[:, 0]


def _shifted(positions: Floats, parts: list[Ints], shifts: Floats) -> Floats:
    positions = positions.copy()
    for nodes, shift in zip(parts, shifts, strict=True):
        positions[nodes] += shift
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
