"""Shuffled gene labels: the null for everything built on edges, since edges share nodes.

One row of a table can feed several nodes, such as an antibody to AKT1, 2 and 3. Those tend to have
the same neighbours, so a shuffle that parted them would vary less than noise does. Nodes with the
same rows are therefore one *unit*, and units that share some rows are one *block*, which changes
places only with a block of as many units. A mean of several rows is smoother than one row, and
hubs have more antibodies, so single units too change places only with those of as many rows.
"""

from collections.abc import Iterator

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from engine.base import Ints, Matrix

MAX_BLOCK = 8
"""A larger block is a chain of overlapping families. It would have no peer, so its units part."""
_MANY_ROWS = 4
"""Units with this many rows or more count as alike."""


def shuffles(fed: Matrix, seed: int, max_block: int = MAX_BLOCK) -> Iterator[Ints]:
    """Yield without end, for each node, the node whose values it takes.

    `fed` has a 1 where a node takes its values from a row. A node with no row keeps its own.

    >>> fed = Matrix(np.array([[1, 0], [1, 0], [0, 0], [0, 1]]))
    >>> drawn = shuffles(fed, seed=0)
    >>> sorted({tuple(next(drawn).tolist()) for _ in range(20)})
    [(0, 0, 2, 3), (3, 3, 2, 0)]
    """
    generator, first = np.random.default_rng(seed), _first_of_unit(fed)
    units = np.unique(first[np.diff(fed.indptr) > 0])
    peers = [units[blocks] for blocks in _peers(fed[units], max_block)]
    while True:
        donor = np.arange(len(first))
        for blocks in peers:
            donor[blocks] = blocks[generator.permutation(len(blocks))]
        yield donor[first]


def _first_of_unit(fed: Matrix) -> Ints:
    """Return, for each node, the first node that has the same rows, or itself if it has none."""
    first: dict[tuple[int, ...], int] = {}
    nodes = enumerate(fed.sorted_indices().tolil().rows)
    return np.array([first.setdefault(tuple(rows), k) if rows else k for k, rows in nodes])


def _peers(fed: Matrix, max_block: int) -> list[Ints]:
    """Return an array for each kind of block, with the units of one block in each row."""
    joined = sparse.block_array([[None, fed], [fed.T, None]])
    block = csgraph.connected_components(joined, directed=False)[1][: fed.shape[0]]
    size = np.bincount(block)[block]
    size[size > max_block] = 1
    kind = np.where(size == 1, -np.diff(fed.indptr).clip(max=_MANY_ROWS), size)
    order = np.argsort(block, kind="stable")
    return [order[kind[order] == own].reshape(-1, max(own, 1)) for own in np.unique(kind)]
