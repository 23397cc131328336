"""The part of a network on which a walk between measured nodes takes place."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from engine.base import Bools, Floats, Ints, Matrix
from engine.graph import reached_from, square


@dataclass(frozen=True)
class Walk:
    """The measured nodes and the unmeasured ("hidden") ones between them, hidden ones first."""

    nodes: Ints
    """Each node's number in the whole network."""
    hidden: int
    measured: int
    arcs: Matrix
    signs: Matrix

    @classmethod
    def between(cls, measured: Ints, arcs: Matrix, signs: Matrix) -> "Walk":
        """Drop the nodes that lie on no path from a measured node to a measured node."""
        on_the_way = reached_from(arcs, measured) & reached_from(arcs.T.tocsr(), measured)
        on_the_way[measured] = False
        nodes = np.concatenate([np.flatnonzero(on_the_way), measured])
        hidden = len(nodes) - len(measured)
        return cls(nodes, hidden, len(measured), arcs[nodes][:, nodes], signs[nodes][:, nodes])

    @cached_property
    def total_weight(self) -> Floats:
        """The sum of the arcs that leave each node."""
        return np.asarray(self.arcs.sum(axis=1))

    @cached_property
    def one_leg(self) -> Matrix:
        """The arcs, with an extra node for each measured one that takes over its incoming arcs.

        Paths in this graph end at the first measured node that they meet.
        """
        size = self.hidden + 2 * self.measured
        heads = self.arcs.indices
        heads = np.where(heads >= self.hidden, heads + self.measured, heads).astype(np.int32)
        indptr = np.pad(self.arcs.indptr, (0, self.measured), mode="edge").astype(np.int32)
        return sparse.csr_array((self.arcs.data, heads, indptr), shape=(size, size))

    def linked(self) -> Bools:
        """Mark the pairs of measured nodes joined by a path with no other measured node on it."""
        count, part = csgraph.connected_components(self.one_leg, connection="strong")
        arcs = self.one_leg.tocoo()
        across = part[arcs.row] != part[arcs.col]
        condensed = square(count, part[arcs.row[across]], part[arcs.col[across]], arcs.data[across])
        starts, ends = np.split(part[self.hidden :], 2)
        linked = np.zeros((self.measured, self.measured), dtype=bool)
        for source, start in enumerate(starts):
            reached = np.zeros(count, dtype=bool)
            reached[csgraph.breadth_first_order(condensed, start, return_predecessors=False)] = True
            linked[source] = reached[ends]
        np.fill_diagonal(linked, False)
        return linked
