"""Layered layout of a directed component, so that its edges run from the top to the bottom."""

import numpy as np

from engine.base import Floats, Ints, Matrix
from engine.graph import groups
from engine.layout import graphviz

_GAP = 24.0
"""Between two boxes of a row: room for an edge to pass."""
_LEAST_GAP, _USUALLY_MORE, _WIDEST_GAP = 26.0, 20.0, 230.0
"""Between two rows."""
_SLOPE = 0.5
"""Rows move apart until most edges between them are this steep."""
_FULLEST_ROW = 0.95
_COLUMN_GAP = 80.0
"""The least between two columns: room for an edge to turn twice, and for its head."""


def in_columns(sizes: Floats, arcs: Matrix, room: Floats) -> Floats:
    """Do as `in_rows`, from left to right. Layers share a column if `room` is too narrow."""
    return in_rows(sizes[:, ::-1], arcs, room[::-1], _COLUMN_GAP, folding=True)[:, ::-1]


def in_rows(
    sizes: Floats, arcs: Matrix, room: Floats, gap: float = _LEAST_GAP, *, folding: bool = False
) -> Floats:
    """Draw a connected graph in layers. Of the edges of a cycle, a light one runs upwards.

    Parameters
    ----------
    sizes
        The width and height of each node.
    arcs
        The weighted adjacency matrix.
    room
        The width to stay within, and the height to aim for.
    gap
        The least space between two rows.
    folding
        Whether to merge layers until the drawing is within that height.
    """
    place, pairs = np.argsort(flow_order(arcs.toarray())), np.column_stack(arcs.nonzero())
    is_forward = place[pairs[:, 0]] < place[pairs[:, 1]]
    downwards = np.where(is_forward[:, None], pairs, pairs[:, ::-1])
    x, levels = graphviz.layered(sizes, downwards, 1 + 3 * is_forward, _GAP).T
    margin = sizes[:, 0].mean()
    x = margin / 2 + (x - x.min()) * min(1, (room[0] - margin) / max(np.ptp(x), 1))

    degree, level = np.bincount(pairs.ravel()), np.unique(levels, return_inverse=True)[1]
    while True:
        layers = groups(level)
        rows = [
            row for layer in layers for row in _staggered(layer, x, degree, sizes[:, 0], room[0])
        ]
        heights = np.array([sizes[nodes, 1].max() for nodes in rows])
        if not folding or len(layers) <= 2 or (heights + gap).sum() - gap <= room[1]:
            break
        level = _folded(level, downwards, sizes[:, 0] + _GAP, room[0])
    row = np.zeros(len(sizes), dtype=np.intp)
    for number, nodes in enumerate(rows):
        x[nodes], row[nodes] = _side_by_side(x[nodes], sizes[nodes, 0], room[0]), number
    spare = room[1] - (heights + gap).sum() + gap
    steps = (heights[:-1] + heights[1:]) / 2 + gap + _widening(row, level, x, downwards, gap, spare)
    return np.column_stack([x, np.append(0, np.cumsum(steps))[row]])


def _folded(level: Ints, downwards: Ints, widths: Floats, room: float) -> Ints:
    """Merge the two adjacent layers with the fewest edges between them that fit in one row.

    `level` and `widths` are each node's, `downwards` has the upper and the lower end of each edge,
    and `room` is the width of a row. Returns the new levels.
    """
    upper, lower = level[downwards].T
    between = np.bincount(upper[lower == upper + 1], minlength=level.max())
    length = np.bincount(level, widths)
    merged = np.lexsort((between, length[:-1] + length[1:] > _FULLEST_ROW * room))[0]
    return np.asarray(level - (level > merged))


def flow_order(arcs: Floats) -> Ints:
    """Order nodes so that little weight points backwards. Those edges are the feedback.

    Reference: Eades, Lin and Smyth, A fast and effective heuristic for the feedback arc set
    problem, 1993.

    >>> flow_order(np.array([[0, 1, 0], [2, 0, 0], [1, 1, 0]])).tolist()
    [2, 1, 0]
    """
    left = list(range(len(arcs)))
    first: list[int] = []
    last: list[int] = []
    while left:
        among = arcs[np.ix_(left, left)]
        leaving, entering = among.sum(axis=1), among.sum(axis=0)
        if not leaving.all():
            last.insert(0, left.pop(int(np.argmin(leaving))))
        else:
            first.append(left.pop(int(np.argmax(leaving / np.maximum(entering, 1e-9)))))
    return np.array(first + last, dtype=np.intp)


def _staggered(nodes: Ints, x: Floats, degree: Ints, widths: Floats, room: float) -> list[Ints]:
    """Split a row that is too long. Nodes with many edges stay above, where these reach them.

    `nodes` are those of the row, and `room` is its greatest width. `x`, `degree` and `widths` have
    an entry for every node. Returns the nodes of each new row.
    """
    nodes = nodes[np.argsort(x[nodes], kind="stable")]
    count = int(np.ceil((widths[nodes] + _GAP).sum() / (_FULLEST_ROW * room)))
    turn = np.zeros(len(nodes), dtype=np.intp)
    for start in range(0, len(nodes), count):
        neighbours = slice(start, start + count)
        turn[neighbours] = np.argsort(np.argsort(-degree[nodes[neighbours]], kind="stable"))
    return [nodes[turn == number] for number in np.unique(turn)]


def _widening(
    row: Ints, level: Ints, x: Floats, downwards: Ints, gap: float, spare: float
) -> Floats:
    """Return how much to widen each gap between rows, most where the edges would lie flat.

    Parameters
    ----------
    row, level, x
        Each node's row, its layer from `dot` (which may be split into rows), and its x.
    downwards
        The upper and the lower end of each edge.
    gap, spare
        The least gap, and how much there is to hand out.
    """
    upper, lower = level[downwards].T
    across = np.abs(np.diff(x[downwards])[:, 0]) / np.maximum(lower - upper, 1)
    wanted = np.zeros(row.max())
    for above in range(level.max()):
        flat = np.quantile(across[(upper <= above) & (above < lower)], 0.8)
        wanted[row[level == above].max()] = _SLOPE * flat
    more = np.clip(wanted, gap + _USUALLY_MORE, _WIDEST_GAP) - gap
    return np.asarray(more * np.clip(spare / more.sum(), 0, 1))


def _side_by_side(wishes: Floats, widths: Floats, room: float) -> Floats:
    """Move a row's boxes from their `wishes` for x until they fit, in order, from 0 to `room`."""
    packed = np.cumsum(widths + _GAP) - widths / 2 - _GAP
    shifts = wishes - packed
    shifts = (np.maximum.accumulate(shifts) + np.minimum.accumulate(shifts[::-1])[::-1]) / 2
    return np.asarray(packed + shifts.clip(0, max(0, room - packed[-1] - widths[-1] / 2)))
