"""The subgraph on which a random walk between measured nodes takes place."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from engine.base import Bools, Floats, Ints, Matrix
from engine.graph import Edges, entries, reached_from, square


@dataclass(frozen=True)
class Walk:
    """The measured nodes and the unmeasured ("hidden") ones between them, hidden ones first."""

    nodes: Ints
    """Each node's number in the whole network."""
    hidden: int
    measured: int
    arcs: Matrix
    signed_arcs: Matrix
    """The arcs that have a sign, times that sign."""

    @classmethod
    def between(
        cls, edges: Edges, measured: Ints, sign: Floats | None = None, order: Ints | None = None
    ) -> "Walk":
        """Keep the nodes that lie on some path from a measured node to a measured node.

        Parameters
        ----------
        edges
            The whole network.
        measured
            The measured nodes, in the order that every later result has them.
        sign
            +1, -1 or 0 (unsigned) for each edge.
        order
            All nodes, in the order that the hidden ones should take. It settles ties between
            routes.
        """
        arcs = edges.adjacency()
        on_the_way = reached_from(arcs, measured) & reached_from(arcs.T.tocsr(), measured)
        on_the_way[measured] = False
        hidden = np.flatnonzero(on_the_way) if order is None else order[on_the_way[order]]
        nodes = np.concatenate([hidden, measured])
        arcs = arcs[nodes][:, nodes]
        arcs.sort_indices()
        signed_arcs = sparse.csr_array(arcs.shape)
        if sign is not None and sign.any():
            signed_arcs = arcs.multiply(edges.arc_signs(sign)[nodes][:, nodes])
        return cls(nodes, len(hidden), len(measured), arcs, signed_arcs)

    def signs(self, tail: Ints, head: Ints) -> Floats:
        """Return the sign of each arc from `tail` to `head`, or 0 if it has none or is absent."""
        return np.sign(entries(self.signed_arcs, tail, head))

    @cached_property
    def total_weight(self) -> Floats:
        """The sum of the arcs that leave each node."""
        return np.asarray(self.arcs.sum(axis=1))

    @cached_property
    def absorbing_arcs(self) -> Matrix:
        """The arcs, with each measured node's incoming ones redirected to an absorbing copy of it.

        The copies come last. Paths in this graph end at the first measured node that they meet.
        """
        size = self.hidden + 2 * self.measured
        heads = self.arcs.indices
        heads = np.where(heads >= self.hidden, heads + self.measured, heads).astype(np.int32)
        indptr = np.pad(self.arcs.indptr, (0, self.measured), mode="edge").astype(np.int32)
        return sparse.csr_array((self.arcs.data, heads, indptr), shape=(size, size))

    def linked(self) -> Bools:
        """Mark the pairs of measured nodes joined by a path with no other measured node on it."""
        count, part = csgraph.connected_components(self.absorbing_arcs, connection="strong")
        arcs = self.absorbing_arcs.tocoo()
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
