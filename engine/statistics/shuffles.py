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


def shuffles(node_rows: Matrix, seed: int, max_block: int = MAX_BLOCK) -> Iterator[Ints]:
    """Yield shuffles without end. Each has, for every node, the node whose values it takes.

    Parameters
    ----------
    node_rows
        Nodes by rows of the table, with 1 where the node takes values from the row. A node with no
        row stays as it is.
    seed
        Of the shuffles.
    max_block
        A block of more units than this is split into its units.

    Examples
    --------
    >>> node_rows = Matrix(np.array([[1, 0], [1, 0], [0, 0], [0, 1]]))
    >>> drawn = shuffles(node_rows, seed=0)
    >>> sorted({tuple(next(drawn).tolist()) for _ in range(20)})
    [(0, 0, 2, 3), (3, 3, 2, 0)]
    """
    generator, first = np.random.default_rng(seed), _first_of_unit(node_rows)
    units = np.unique(first[np.diff(node_rows.indptr) > 0])
    peers = [units[blocks] for blocks in _exchangeable_blocks(node_rows[units], max_block)]
    while True:
        donor = np.arange(len(first))
        for blocks in peers:
            donor[blocks] = blocks[generator.permutation(len(blocks))]
        yield donor[first]


def _first_of_unit(node_rows: Matrix) -> Ints:
    """Return, for each node, the first node that has the same rows, or itself if it has none."""
    first: dict[tuple[int, ...], int] = {}
    nodes = enumerate(node_rows.sorted_indices().tolil().rows)
    return np.array([first.setdefault(tuple(rows), k) if rows else k for k, rows in nodes])


def _exchangeable_blocks(node_rows: Matrix, max_block: int) -> list[Ints]:
    """Return an array for each kind of block, with the units of one block in each row."""
    joined = sparse.block_array([[None, node_rows], [node_rows.T, None]])
    block = csgraph.connected_components(joined, directed=False)[1][: node_rows.shape[0]]
    size = np.bincount(block)[block]
    size[size > max_block] = 1
    kind = np.where(size == 1, -np.diff(node_rows.indptr).clip(max=_MANY_ROWS), size)
    order = np.argsort(block, kind="stable")
    return [order[kind[order] == label].reshape(-1, max(label, 1)) for label in np.unique(kind)]
