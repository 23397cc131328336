"""Seeded positions for a drawing in which no nodes overlap.

Nodes are boxes: `sizes` has a width and a height for each, and positions are their centres.
`pairs` has the two ends of each edge. Units are Cytoscape's, with y growing downwards.
"""

import numpy as np
from scipy.sparse import csgraph

from engine.base import Floats, Ints, Matrix
from engine.graph import groups, square
from engine.layout.boxes import bounds, separate, shelve
from engine.layout.stress import stress_positions
from engine.layout.untangle import untangle

COMPONENT_GAP = 36.0


def lay_out(sizes: Floats, pairs: Ints, fixed: Floats | None = None) -> Floats:
    """Place every node. Those whose row of `fixed` is not NaN stay exactly there.

    Components are drawn one by one and packed in rows, largest first, below any fixed nodes.
    """
    count = len(sizes)
    positions = np.full((count, 2), np.nan) if fixed is None else fixed.copy()
    lines = square(count, pairs[:, 0], pairs[:, 1], (pairs[:, 0] != pairs[:, 1]) * 1.0)
    lines = (lines + lines.T).sign()
    _, component = csgraph.connected_components(lines, directed=False)
    anchored = np.isin(component, component[~np.isnan(positions[:, 0])])
    corner, width = np.zeros(2), 0.0
    if anchored.any():
        part = lines[anchored][:, anchored]
        positions[anchored] = _extend(positions[anchored], sizes[anchored], part)
        low, high = bounds(positions[anchored], sizes[anchored])
        corner, width = np.array([low[0], high[1] + COMPONENT_GAP]), high[0] - low[0]

    loose = [nodes for nodes in groups(component) if len(nodes) and not anchored[nodes[0]]]
    connected = sorted((nodes for nodes in loose if len(nodes) > 1), key=len, reverse=True)
    boxes = np.zeros((len(connected), 2))
    for box, nodes in zip(boxes, connected, strict=True):
        drawn = _draw(sizes[nodes], lines[nodes][:, nodes])
        low, high = bounds(drawn, sizes[nodes])
        positions[nodes], box[:] = drawn - low, high - low
    lone = np.array([nodes[0] for nodes in loose if len(nodes) == 1], dtype=np.intp)
    area = np.prod(np.vstack([boxes, sizes[lone]]) + COMPONENT_GAP, axis=1).sum()
    width = max(width, boxes[:, 0].max(initial=0), np.sqrt(1.7 * area))

    offsets = corner + shelve(boxes, width, COMPONENT_GAP)
    for offset, nodes in zip(offsets, connected, strict=True):
        positions[nodes] += offset
    if len(lone):
        if connected:
            far = (offsets + boxes).max(axis=0)
            width = max(far[0] - corner[0], width / 2)
            corner = np.array([corner[0], far[1] + COMPONENT_GAP])
        cells = np.tile(sizes[lone].max(axis=0), (len(lone), 1))
        positions[lone] = corner + shelve(cells, width, COMPONENT_GAP / 3) + cells / 2
    return positions


def _draw(sizes: Floats, lines: Matrix) -> Floats:
    everything = np.ones(len(sizes), dtype=bool)
    positions = separate(stress_positions(sizes, lines), sizes, everything)
    return untangle(positions, sizes, lines, everything)


def _extend(positions: Floats, sizes: Floats, lines: Matrix) -> Floats:
    """Put each node that has no position near its neighbours that have one."""
    new = np.isnan(positions[:, 0])
    while (waiting := np.isnan(positions[:, 0])).any():
        neighbours = lines @ (~waiting * 1.0)
        ready = waiting & (neighbours > 0)
        positions[ready] = (lines @ np.nan_to_num(positions))[ready] / neighbours[ready, None]
    return untangle(separate(positions, sizes, new), sizes, lines, new)
