"""Edge routing: bends that take each edge past the nodes which it does not join.

An edge stays straight if it can, else becomes a flat arc, and else takes a detour that Graphviz
finds. Its course is the curve that Cytoscape draws through its bends: a parabola around each, from
halfway to the one before to halfway to the next. Points are complex numbers, x + iy.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csgraph

from engine.base import Bools, Floats, Ints
from engine.layout import graphviz
from engine.layout.geometry import as_rows, bounds, hits

_SPACE = 4.5
"""The least distance between the middle of an arc and a box."""
_BOWS = np.array([0, 14, 26, 40, 56, 76])
"""How far aside the bend of an arc may lie. The arc itself swings out half as far."""
_BOW_SHARES = np.array([0.3, 0.4, 0.22, 0.52, 0.15])
"""Likewise for a wide arc, as shares of its length."""
_LANE = 20.0
"""The least difference in bow between two edges of the same nodes."""
_WIDEST_BOW, _BEYOND = 240.0, 10.0

Bends = tuple[complex, ...]

_CURVE_STEPS = 6

_USUAL, _WIDER, _TIGHTER = 6.0, (10.5, 15.0), (3.5, 1.5)
"""How wide a berth a detour gives the boxes."""
_CORRIDOR, _MOST_OBSTACLES = 12.0, 48
_CROWD = 300
"""After so many corners, a picture gains little from keeping them apart."""


class Router:
    """Routes edges among boxes. Earlier edges get the better courses.

    The boxes have `positions` and `sizes`. Arcs stay within their bounds, but may fill a `width`
    that those leave free.

    >>> router = Router(np.array([[0, 0], [100, 0], [200, 0], [0, 99]]), np.full((4, 2), 20), 300)
    >>> router.route(np.array([[0, 1], [0, 2]]), np.zeros(2, dtype=bool))
    [(), ((100-40j),)]
    """

    def __init__(self, positions: Floats, sizes: Floats, width: float) -> None:
        self._obstacles = _Obstacles(positions @ [1, 1j], sizes / 2 @ [1, 1j])
        self._detours = _Detours(self._obstacles)
        self._taken: dict[frozenset[int], list[complex]] = defaultdict(list)
        low, high = bounds(positions, sizes)
        spare = np.array([max(0, width - (high - low)[0]) / 2, 0]) + _BEYOND
        self._frame = low - spare, high + spare

    def route(self, pairs: Ints, wide: Bools, effort: float = np.inf) -> list[Bends]:
        """Return each edge's bends: none, those of a flat arc or those of a detour.

        Parameters
        ----------
        pairs
            The two boxes of each edge.
        wide
            Marks the edges that swing outwards, to be told from the rest.
        effort
            A budget of work, counted in about milliseconds. Once it is spent, edges stay straight.
        """
        courses: list[Bends] = [()] * len(pairs)
        centres, limit = self._obstacles.centres, self._detours.work + effort
        for row, (a, b) in enumerate(pairs.tolist()):
            limit -= 0.4 + len(centres) / 2_000
            if self._detours.work > limit:
                break
            if abs(centres[a] - centres[b]) > 1:
                siblings = self._taken[frozenset((a, b))]
                arc = self._arc(a, b, siblings, is_wide=wide[row])
                courses[row] = (self._detours.between(a, b) or ()) if arc is None else arc
                siblings.append(complex(np.mean(courses[row] or centres[[a, b]])))
        return courses

    def _arc(self, a: int, b: int, taken: list[complex], *, is_wide: bool) -> Bends | None:
        """Find the first free arc from box `a` to `b` whose bend is not yet `taken`, or None."""
        centres = self._obstacles.centres
        span, middle = centres[b] - centres[a], centres[[a, b]].mean()
        outwards = 1j * span / abs(span)
        outwards *= -1 if (outwards.conjugate() * (middle - centres.mean())).real < 0 else 1
        flat = _BOWS[: np.searchsorted(_BOWS, abs(span) / 2) + 2 * len(taken)]
        bows = np.append(np.minimum(_BOW_SHARES * abs(span), _WIDEST_BOW) if is_wide else [], flat)
        bends = middle + outwards * np.outer(bows, [1, -1]).reshape(-1, 1)
        bends = bends[(np.abs(bends - np.array(taken)) >= _LANE).all(axis=1)]
        summits = as_rows((bends[:, 0] + middle) / 2)
        bends = bends[((summits >= self._frame[0]) & (summits <= self._frame[1])).all(axis=1)]
        for some in (bends[:1], bends[1:]):  # the first is free as a rule
            free = ~self._obstacles.collisions(a, b, some, _SPACE).any(axis=1)
            for (bend,) in some[free].tolist():
                return () if bend == middle else (bend,)
        return None


@dataclass(frozen=True)
class _Obstacles:
    """Boxes, by their centres and their half sizes."""

    centres: np.ndarray
    halves: np.ndarray

    def collisions(self, a: int, b: int, bends: np.ndarray, margin: float) -> Bools:
        """Mark the boxes within `margin` of each curve from `a` to `b`, one a row of `bends`."""
        first, last = self._border(a, bends[:, :1]), self._border(b, bends[:, -1:])
        stops = np.hstack([first, (bends[:, :-1] + bends[:, 1:]) / 2, last])[..., None]
        t = np.linspace(0, 1, _CURVE_STEPS + 1)
        curves = (1 - t) ** 2 * stops[:, :-1] + 2 * t * (1 - t) * bends[..., None]
        curves = (curves + t**2 * stops[:, 1:])[..., None]
        halves, span = self.halves + margin * (1 + 1j), self.centres[b] - self.centres[a]
        # Only boxes around the straight line, as far out as the bends lie, need a closer look.
        reach = np.abs(((bends - self.centres[a]) / span).imag).max(initial=0) * abs(span)
        outer = halves + (reach + np.abs(halves[[a, b]]).max()) * (1 + 1j)
        near = hits(self.centres[a], self.centres[b], self.centres, outer)
        near[[a, b]] = False
        collisions = np.zeros((len(bends), len(near)), dtype=bool)
        steps = hits(curves[:, :, :-1], curves[:, :, 1:], self.centres[near], halves[near])
        collisions[:, near] = steps.any(axis=(1, 2))
        return collisions

    def _border(self, node: int, towards: np.ndarray) -> np.ndarray:
        way, half = towards - self.centres[node], self.halves[node]
        beyond = np.maximum(np.abs(way.real) / half.real, np.abs(way.imag) / half.imag)
        return np.asarray(self.centres[node] + way / np.maximum(beyond, 1))


class _Detours:
    """Finds one detour after the other, and counts the work in about milliseconds."""

    def __init__(self, obstacles: _Obstacles) -> None:
        self.obstacles, self.work = obstacles, 0.0
        self._corners: list[complex] = []

    def between(self, a: int, b: int) -> Bends | None:
        """Find a way, if possible by corners that no earlier one has taken."""
        ways = (self._detour(a, b, margin) for margin in (_USUAL, *_TIGHTER))
        if (way := next(filter(None, ways), None)) is None:
            return None
        if len(self._corners) < _CROWD and not self._is_free(way[0]):
            wider = filter(None, (self._detour(a, b, margin) for margin in _WIDER))
            way = next((other for other in wider if self._is_free(other[0])), way)
        self._corners += way[0].tolist()
        return way[1]

    def _is_free(self, corners: np.ndarray) -> bool:
        return bool((np.abs(corners[:, None] - np.array(self._corners)) > _USUAL / 2).all())

    def _detour(self, a: int, b: int, margin: float) -> tuple[np.ndarray, Bends] | None:
        """Ask Graphviz for corners, and round them. It is shown only the boxes that come near."""
        obstacles, ends = self.obstacles, self.obstacles.centres[[a, b]]
        near = obstacles.collisions(a, b, ends.mean()[None, None], _CORRIDOR)[0]
        while near.sum() <= _MOST_OBSTACLES:
            centres, halves = _merge_touching(
                obstacles.centres[near], obstacles.halves[near] + margin * (1 + 1j)
            )
            away = ends[:, None] - centres
            if ((abs(away.real) < halves.real + 2) & (abs(away.imag) < halves.imag + 2)).any():
                break
            self.work += 2 + len(centres) ** 2 / 75
            corners = graphviz.shortest_way(*map(as_rows, (ends, centres, 2 * halves))) @ [1, 1j]
            for bends in _rounded_corners(np.r_[ends[0], corners, ends[1]]):
                collisions = obstacles.collisions(a, b, bends[None], margin / 2)[0]
                if not collisions.any():
                    return corners, tuple(bends.tolist())
            if not (collisions & ~near).any():
                break
            near |= obstacles.collisions(a, b, bends[None], _CORRIDOR + margin)[0]
        return None


def _merge_touching(centres: np.ndarray, halves: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Join boxes that touch, which Graphviz does not route between, into larger ones."""
    away, room = centres[:, None] - centres, halves[:, None] + halves + (1.5 + 1.5j)
    touching = (np.abs(away.real) < room.real) & (np.abs(away.imag) < room.imag)
    if touching.sum() == len(centres):
        return centres, halves
    count, group = csgraph.connected_components(touching)
    low, high = np.full((count, 2), np.inf), np.full((count, 2), -np.inf)
    np.minimum.at(low, group, as_rows(centres - halves))
    np.maximum.at(high, group, as_rows(centres + halves))
    return _merge_touching((low + high) / 2 @ [1, 1j], (high - low) / 2 @ [1, 1j])


def _rounded_corners(way: np.ndarray) -> Iterator[np.ndarray]:
    """Yield bends that follow a way's corners, from the smoothest to the closest."""
    before, corners, after = way[:-2], way[1:-1], way[2:]
    if not len(corners):
        yield way.mean()[None]
        return
    yield corners + (2 * corners - before - after) / 8 * (len(corners) > 1)
    for radius in (30, 14, 5):
        sides = np.column_stack([before, after]) - corners[:, None]
        lengths = np.maximum(np.abs(sides), 1e-9)
        yield (corners[:, None] + sides / lengths * np.minimum(radius, lengths / 3)).ravel()
