"""Edge lists, sparse adjacency matrices, and small helpers for both.

An *edge* is a row of the user's network. An *arc* is a directed step that a walk can take.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from engine.base import Bools, Floats, Ints, Matrix


@dataclass(frozen=True)
class Edges:
    """A graph on the nodes 0 to `size` - 1, as parallel arrays with an entry for each edge."""

    size: int
    source: Ints
    target: Ints
    directed: Bools
    weight: Floats | None = None
    """Zero or more. An edge that weighs zero gives no arc."""

    def adjacency(self) -> Matrix:
        """Return the adjacency matrix: two arcs for an undirected edge, the heaviest of parallels.

        >>> path = Edges(3, np.array([0, 0, 1]), np.array([1, 1, 2]), np.array([True, True, False]))
        >>> path.adjacency().toarray()
        array([[0., 1., 0.],
               [0., 0., 1.],
               [0., 1., 0.]])
        """
        if self.weight is None:
            return self._unweighted()
        tail, head, weight = self._arcs(self.weight)
        heaviest_first = np.argsort(-weight)
        pair = tail.astype(np.int64) * self.size + head
        chosen = heaviest_first[np.unique(pair[heaviest_first], return_index=True)[1]]
        return square(self.size, tail[chosen], head[chosen], weight[chosen])

    def arc_signs(self, sign: Floats) -> Matrix:
        """Return a matrix with +1 or -1 for each arc whose signed edges agree, and 0 otherwise.

        `sign` is +1, -1 or 0 (unsigned) for each edge.
        """
        positive, negative = (self._sum((sign == side) * 1.0).sign() for side in (1, -1))
        return positive - negative

    def _unweighted(self) -> Matrix:
        """Sort the arcs as single numbers, which is several times faster than row by row."""
        bits = self.size.bit_length()
        kind: type[np.signedinteger] = np.int32 if bits < 16 else np.int64
        source, target = self.source.astype(kind), self.target.astype(kind)
        back = ~self.directed if self.directed.any() else slice(None)
        arcs = np.concatenate([source << bits | target, target[back] << bits | source[back]])
        arcs.sort()
        if len(repeats := np.flatnonzero(arcs[1:] == arcs[:-1])):
            arcs = np.delete(arcs, repeats)
        starts = np.searchsorted(arcs, np.arange(self.size + 1, dtype=kind) << bits)
        arcs &= (1 << bits) - 1
        heads = arcs.astype(np.int32, copy=False)
        parts = np.ones(len(arcs)), heads, starts.astype(np.int32)
        return sparse.csr_array(parts, shape=(self.size, self.size))

    def _arcs(self, values: Floats) -> tuple[Ints, Ints, Floats]:
        forward = slice(None) if self.weight is None else self.weight > 0
        back = ~self.directed if self.weight is None else ~self.directed & (self.weight > 0)
        return (
            np.concatenate([self.source[forward], self.target[back]]),
            np.concatenate([self.target[forward], self.source[back]]),
            np.concatenate([values[forward], values[back]]),
        )

    def _sum(self, values: Floats) -> Matrix:
        return square(self.size, *self._arcs(values))


def square(size: int, rows: Ints, columns: Ints, values: Floats) -> Matrix:
    """Build a sparse `size` by `size` matrix from coordinates, adding up repeated entries."""
    # 32-bit indices halve the memory traffic of every later product.
    where = rows.astype(np.int32), columns.astype(np.int32)
    return sparse.csr_array((values, where), shape=(size, size))


def entries(matrix: Matrix, rows: Ints, columns: Ints) -> Floats:
    """Return `matrix[rows[k], columns[k]]` for each k."""
    return np.asarray(matrix[rows, columns]) if len(rows) else np.zeros(0)


def scale_rows(matrix: Matrix, factors: Floats) -> Matrix:
    """Multiply each row by its factor."""
    data = matrix.data * np.repeat(factors, np.diff(matrix.indptr))
    return sparse.csr_array((data, matrix.indices, matrix.indptr), shape=matrix.shape)


def is_symmetric(matrix: Matrix) -> bool:
    """Return True if every arc has a reverse arc of the same weight."""
    ways_in = np.bincount(matrix.indices, minlength=matrix.shape[0])
    return np.array_equal(ways_in, np.diff(matrix.indptr)) and (matrix - matrix.T).nnz == 0


def reached_from(matrix: Matrix, starts: Ints) -> Bools:
    """Mark the nodes that some path from one of `starts` reaches, `starts` included."""
    size = matrix.shape[0]
    indices = np.concatenate([matrix.indices, starts]).astype(np.int32)
    indptr = np.concatenate([matrix.indptr, [len(indices)]]).astype(np.int32)
    rooted = sparse.csr_array((np.ones(len(indices)), indices, indptr), shape=(size + 1, size + 1))
    reached = np.zeros(size + 1, dtype=bool)
    reached[csgraph.breadth_first_order(rooted, size, return_predecessors=False)] = True
    return reached[:size]


def groups(labels: Ints) -> list[Ints]:
    """List the positions that hold each label, for labels 0, 1, 2 and so on."""
    return np.split(np.argsort(labels, kind="stable"), np.cumsum(np.bincount(labels))[:-1])


def inner_join(left: Ints, right: Ints, size: int) -> tuple[Ints, Ints]:
    """Return every (i, j) with `left[i] == right[j]`, as two arrays.

    Both arrays hold integers from 0 to `size` - 1.

    >>> inner_join(np.array([2, 0, 1]), np.array([1, 2, 1]), 3)
    (array([0, 2, 2]), array([1, 0, 2]))
    """
    if np.bincount(right, minlength=1).max() <= 1:
        place = np.full(size, -1)
        place[right] = np.arange(len(right))
        paired = np.flatnonzero(place[left] >= 0)
        return paired, place[left[paired]]
    found = incidence(right, np.arange(len(right)), (size, len(right)))[left].tocoo()
    return found.row.astype(np.intp), found.col.astype(np.intp)


def incidence(rows: Ints, columns: Ints, shape: tuple[int, int]) -> Matrix:
    """Build an incidence matrix of `shape` that counts each pair (`rows[k]`, `columns[k]`)."""
    return sparse.csr_array((np.ones(len(rows)), (rows, columns)), shape=shape)


def cumcount(keys: Ints) -> Ints:
    """Count how many equal keys come before each, as pandas' `GroupBy.cumcount` does.

    >>> cumcount(np.array([7, 3, 7]))
    array([0, 0, 1])
    """
    order, counts = np.argsort(keys, kind="stable"), np.empty(len(keys), dtype=np.intp)
    counts[order] = np.arange(len(keys)) - np.searchsorted(keys[order], keys[order])
    return counts


def is_first(among: Bools, keys: Ints) -> Bools:
    """Mark, of the entries in the mask `among`, the first that has each key."""
    return np.asarray(among & (cumcount(np.where(among, keys, -1)) == 0))
