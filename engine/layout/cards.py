"""Cards: nodes stacked in rows under a head, and edges that leave and land on their sides.

A card's place is that of its head, which its rows follow. Points are complex numbers, x + iy.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from engine.base import Bools, Floats, Ints
from engine.graph import cumcount
from engine.layout import lay_out
from engine.layout.geometry import separate
from engine.layout.routing import Bends

_LEAVING, _LANDING = 16.0, 34.0
"""How far an edge runs level at its ends. Cytoscape needs that much for an arrowhead."""
_APART = np.array([6.0, 12.0])
"""How far apart edges leave one side, and land on one, if it has room."""
_LANE, _CLEAR, _OVERSHOOT = 8.0, 9.0, 8.0
"""Between two lanes, between a lane and a card, and how far a lane runs on beyond a column."""
_ROUNDING = 56.0
"""How far before a corner an edge may begin to turn."""
_TURN, _SHARED = 30.0, 90.0
"""What it costs to change lanes, and to share one, in units of length."""
_SCOPE = 80.0
"""How far above or below its ends an edge looks for a lane at first."""
_MOST_ROUTED = 300
"""Further edges do not go round the cards in their way."""


@dataclass(frozen=True)
class Cards:
    """Nodes of `sizes`, each with the node that is its card's `head` and its `row`: 0 for a head.

    Methods take a mask `on` of the nodes that are drawn, which includes their heads.
    """

    sizes: Floats
    head: Ints
    row: Ints

    def stacked(self, positions: Floats, on: Bools) -> Floats:
        """Put the rows that are drawn under their heads.

        >>> cards = Cards(np.full((3, 2), 20.0), np.zeros(3, dtype=int), np.arange(3))
        >>> cards.stacked(np.zeros((3, 2)), np.array([True, False, True]))[2].tolist()
        [0.0, 20.0]
        """
        order, height = np.lexsort((self.row, self.head)), self.sizes[:, 1] * on
        middle = np.empty(len(order))
        middle[order] = np.cumsum(height[order]) - height[order] / 2
        below = positions[self.head] + np.outer(middle - middle[self.head], [0, 1])
        return np.where(on[:, None], below, positions)

    def laid_out(
        self, on: Bools, pairs: Ints, page: Floats, fixed: Floats | None, flow: Floats
    ) -> Floats:
        """Place whole cards from left to right, as `lay_out` does nodes. Others are left at 0.

        `pairs`, `page`, `fixed` and `flow` are the arguments of `lay_out`, in terms of nodes.
        """
        heads, sizes, drop = self._outlines(on)
        kept = None if fixed is None else fixed[heads] + drop
        ends = np.searchsorted(heads, self.head[pairs])
        centres = lay_out(sizes, ends, page, kept, flow, across=True)
        if fixed is not None:  # a card that gained rows may have grown into another
            grew = np.isin(heads, self.head[on & np.isnan(fixed[:, 0])])
            centres = separate(centres, sizes, grew, clearance=1.0)
        positions = np.zeros_like(self.sizes)
        positions[heads] = centres - drop
        return self.stacked(positions, on)

    def routes(self, positions: Floats, on: Bools, pairs: Ints, shown: int) -> list[Bends]:
        """Lead edges from side to side, by free lanes. The first `shown` fan out at their ends.

        `pairs` has the two nodes of each edge. One within a column loops on its left.
        """
        heads, sizes, drop = self._outlines(on)
        lanes = _Lanes(positions[heads] + drop, sizes)
        centres, card = (positions @ [1, 1j])[pairs], np.searchsorted(heads, self.head[pairs])
        x, own = positions[heads, 0], sizes[:, 0] / 2
        half = np.where(np.abs(x[:, None] - x) < 1, own, 0).max(axis=1)[card]  # that of its column
        apart = np.diff(centres.real)[:, 0]
        # Arrays have a row for each edge, and a column for each end. A side of -1 is the left.
        is_beside = np.abs(apart) >= half.sum(axis=1) + _LEAVING + _LANDING
        sides = np.where(is_beside[:, None], np.outer(np.sign(apart), [1, -1]), -1)
        is_loop = card[:, 0] == card[:, 1]
        half[is_loop] = own[card[is_loop]]
        turns = centres + sides * (half + np.array([_LEAVING, _LANDING]))
        width, height = self.sizes[pairs].transpose(2, 0, 1)
        room = np.where(sizes[card, 1] == height, [0.7, 1.5], 0.7) * height  # round a lone head
        opposite = centres.imag[:, ::-1] * np.where(is_beside[:, None], 1, -1)  # arcs nest
        shifts = _fanned((2 * pairs + (sides > 0))[:shown], opposite[:shown], room[:shown])
        turns[:shown] += 1j * shifts * (np.abs(turns - centres) / (width / 2))[:shown]
        courses = []
        for number, (first, last) in enumerate(turns.tolist()):
            if not is_beside[number]:  # it swings out to the left, the further the longer it is
                out = min(first.real, last.real) - min(abs(last.imag - first.imag) / 6, _LANDING)
                first, last = complex(out, first.imag), complex(out, last.imag)
            way = lanes.between(first, last) if is_beside[number] and number < _MOST_ROUTED else []
            courses.append(tuple(_rounded([first, *way, last])))
        return courses

    def _outlines(self, on: Bools) -> tuple[Ints, Floats, Floats]:
        """Return the drawn heads, their cards' sizes, and the way from a head to its middle."""
        heads = np.unique(self.head[on])
        heights = np.bincount(self.head, self.sizes[:, 1] * on)[heads]
        drop = np.outer(heights - self.sizes[heads, 1], [0, 0.5])
        return heads, np.column_stack([self.sizes[heads, 0], heights]), drop


def _fanned(ports: Ints, opposite: Floats, room: Floats) -> Floats:
    """Spread the ends that share a port over its `room`, in the order of their `opposite` ends.

    Each argument, and the shifts that are returned, have two ends for each edge.
    """
    order = np.lexsort((opposite.ravel(), ports.ravel()))
    place = cumcount(ports.ravel()[order])[np.argsort(order)].reshape(-1, 2)
    others = np.bincount(ports.ravel())[ports] - 1
    return np.asarray(np.minimum(_APART, room / np.maximum(others, 1)) * (place - others / 2))


class _Lanes:
    """Finds level ways through columns of boxes. Earlier edges get the better lanes."""

    def __init__(self, centres: Floats, sizes: Floats) -> None:
        order = np.argsort(centres[:, 0] - sizes[:, 0] / 2)
        self._low, self._high = (centres - sizes / 2)[order], (centres + sizes / 2)[order]
        self._taken = np.empty((0, 3))  # from x, to x, at y

    def between(self, first: complex, last: complex, scope: float = _SCOPE) -> list[complex]:
        """Return the corners of the cheapest way between two points, by dynamic programming.

        It strays at most `scope` above or below them, unless there is no such way.
        """
        if first.real > last.real:
            return self.between(last, first)[::-1]
        ends = [first.imag, last.imag]
        top, bottom = min(ends) - scope, max(ends) + scope
        is_near = (self._high > [first.real, top - _CLEAR]) & (
            self._low < [last.real, bottom + _CLEAR]
        )
        inside = np.flatnonzero(is_near.all(axis=1))
        if not len(inside):
            return []
        low, high = self._low[inside], self._high[inside]
        reach = np.maximum.accumulate(high[:, 0])
        starts = np.flatnonzero(np.append(True, low[1:, 0] > reach[:-1] + 2 * _OVERSHOOT))
        step = max(_LANE, (bottom - top) / 200)
        y = np.append(ends, step * np.arange(np.ceil(top / step), bottom / step))
        rise = np.abs(y[:, None] - y)
        change = rise + rise**2 / 2_000 + _TURN * (rise > 0)
        cost, steps = np.where(np.arange(len(y)) == 0, 0.0, np.inf), []
        for start, stop in pairwise([*starts, len(inside)]):
            left, right = max(low[start, 0], first.real), min(reach[stop - 1], last.real)
            own = slice(start, stop)
            blocked = (y > low[own, 1:] - _CLEAR) & (y < high[own, 1:] + _CLEAR)
            taken = self._taken[(self._taken[:, 0] < right) & (self._taken[:, 1] > left), 2:]
            total = cost[:, None] + change
            steps.append((left, right, total.argmin(axis=0)))
            cost = total.min(axis=0) + _SHARED * (np.abs(y - taken) < _LANE - 1).sum(axis=0)
            cost[blocked.any(axis=0)] = np.inf
        if np.isinf(cost).all():
            return self.between(first, last, 2 * scope)
        lane, corners = int((cost + change[:, 1]).argmin()), list[complex]()
        for left, right, before in reversed(steps):
            self._taken = np.vstack([self._taken, [left, right, y[lane]]])
            span = max(left - _OVERSHOOT, first.real), min(right + _OVERSHOOT, last.real)
            corners, lane = [*(complex(x, y[lane]) for x in span), *corners], before[lane]
        return corners


def _rounded(corners: list[complex]) -> Iterator[complex]:
    """Yield bends that follow a way closely: its corners, and points along its long steps."""
    triples = zip(corners, corners[1:], corners[2:], strict=False)
    level = (a.imag == b.imag == c.imag for a, b, c in triples)
    turning = [b for b, is_level in zip(corners[1:-1], level, strict=True) if not is_level]
    for a, b in pairwise([corners[0], *turning, corners[-1]]):
        yield from [a] * (a != b)
        if abs(b - a) > 2.2 * _ROUNDING:
            step = _ROUNDING * (b - a) / abs(b - a)
            yield from (a + step, b - step)
    yield corners[-1]
