"""Which pairs no chain of other pairs beats: shortest paths between all measured nodes."""

from functools import partial

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from engine.base import Bools, Floats, Progress, silent
from engine.cores import in_blocks
from engine.ranking import TIE

DENSE = 0.2
"""The share of linked pairs from which arithmetic on whole rows beats a search."""

_STAGE = "Choosing edges"
_SOURCES = 128
_ROWS = 32


def without_shortcuts(times: Floats, progress: Progress = silent) -> Bools:
    """Keep the pairs of finite time that no chain of such pairs beats.

    >>> without_shortcuts(np.array([[np.inf, 1, 3], [np.inf, np.inf, 1], [np.inf] * 3]))[0]
    array([False,  True, False])
    """
    linked = np.isfinite(times)
    shortest = _floyd_warshall if linked.mean() >= DENSE else _dijkstra
    return np.asarray(linked & (times <= shortest(times, progress) * (1 + TIE)))


def _dijkstra(times: Floats, progress: Progress) -> Floats:
    graph, rows = sparse.csr_array(np.where(np.isfinite(times), times, 0.0)), []
    for start in range(0, len(times), _SOURCES):
        progress(_STAGE, start / len(times))
        sources = np.arange(start, min(start + _SOURCES, len(times)))
        rows.append(csgraph.dijkstra(graph, indices=sources))
    return np.concatenate(rows)


def _floyd_warshall(times: Floats, progress: Progress) -> Floats:
    """Take a few stops at a time, so that rows stay in cache, and cores can share them out."""
    shortest = times.copy()

    def go_by(first: int, stops: Floats, rows: slice) -> None:
        block = shortest[rows]
        chains = np.empty_like(block)
        for stop, onward in enumerate(stops, start=first):
            np.minimum(block, np.add(block[:, stop, None], onward, out=chains), out=block)

    for first in range(0, len(times), _ROWS):
        stops = slice(first, first + _ROWS)
        go_by(first, shortest[stops], stops)
        for _ in in_blocks(partial(go_by, first, shortest[stops].copy()), len(times), _ROWS):
            progress(_STAGE, first / len(times))
    return shortest
