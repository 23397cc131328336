"""Edge flux and node visits of a random walk biased by data (NetWalk).

    p_ij = a_ij w_j / (A w)_i        g = (1 - q) g P + q w / sum(w)        e_ij = g_i p_ij

Flux is log2(e / e0) and visits are log2(g / g0), where e0 and g0 belong to w = 1. Since
g P = w * A^T y with y = g / A w, all conditions share one matrix.

What jumps from the nodes with no way out is solved for apart from what restarts, and the two are
added. That can triple the error of 1e-7, which keeps a flux within 2 * 3e-7 / ln 2 < 1e-6.

Reference: Komurov, White and Ram, PLoS Comput Biol 6(8), 2010, doi:10.1371/journal.pcbi.1000889.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from engine import krylov
from engine.base import Bools, Floats, Ints, Matrix, Progress, in_blocks, silent
from engine.graph import Edges, entries
from engine.steady_state import LARGE, BalanceEquations

_SMALL = 5_000
"""With fewer arcs than this, calls cost more than products."""
_EDGES_IN_CACHE = 16_000

_WORK, _FEWEST_STEPS, _MOST_STEPS = 400_000, 4, 32
"""A small network, where the walk's slower modes matter more, can afford more steps."""
_SINGLE_RANGE = 1e12
"""Single precision is faster, and holds the flows unless ratios times weights span more."""


def clipped_log_ratios(log_ratios: Floats) -> Floats:
    """Clip each row's values to their 0.1 and 99.9 percentiles, and set missing ones to 0.

    Infinite values take the row's lowest or highest finite one.

    >>> clipped_log_ratios(np.array([[-np.inf, -1.0, np.nan, 2.0]]))
    array([[-1., -1.,  0.,  2.]])
    """
    clipped = np.zeros(log_ratios.shape)
    for row, result in zip(log_ratios, clipped, strict=True):
        present = np.flatnonzero(~np.isnan(row))
        values = row.take(present)
        ordered = np.sort(values)
        finite = ordered[np.isfinite(ordered)]
        if len(finite):
            outliers = (len(ordered) - 1) // 1000
            limits = ordered[[outliers, -1 - outliers]].clip(finite[0], finite[-1])
            result[present] = values.clip(*limits)
    return clipped


def with_flux(edges: Edges) -> Bools | slice:
    """Select the edges that have a flux: all but those of weight zero."""
    return slice(None) if edges.weight is None else edges.weight > 0


@dataclass(frozen=True)
class Flow:
    """The steady state of the walk. Row 0 of each array is the baseline; conditions follow."""

    arcs: Matrix
    symmetric: bool
    ratios: Floats
    """w."""
    occupancy: Floats
    """g."""
    per_weight: Floats
    """g / A w, so that e_ij is `per_weight[i] * a_ij * ratios[j]`."""

    def visits(self) -> Floats:
        """Return the relative visits of each node, with a row for each condition."""
        return np.asarray(np.log2(self.occupancy[1:] / self.occupancy[0]))

    def flux(self, tail: Ints, head: Ints, both_ways: Bools) -> Floats:
        """Return the flux of some edges, with a row for each condition.

        Parameters
        ----------
        tail, head
            The ends of each edge, in the direction of the walk.
        both_ways
            Marks the undirected edges, whose two arcs are summed.
        """
        flux = np.empty((len(self.ratios) - 1, len(tail)))

        def fill(part: slice) -> None:
            tails, heads = tail[part], head[part]
            back = self.reverse_weight(tails, heads, both_ways[part])
            states = zip(self.per_weight, self.ratios, strict=True)
            flows = (_edge_flow(*state, tails, heads, back) for state in states)
            baseline = next(flows)
            for row, flow in zip(flux[:, part], flows, strict=True):
                np.log2(flow / baseline, out=row)

        list(in_blocks(fill, len(tail), _EDGES_IN_CACHE))
        return flux

    def reverse_weight(self, tail: Ints, head: Ints, both_ways: Bools) -> Floats:
        """Return a_ji / a_ij for the edges that go `both_ways`, and 0 for the others."""
        back = both_ways.astype(float)
        if not self.symmetric:
            ends = tail[both_ways], head[both_ways]
            back[both_ways] = entries(self.arcs, *ends[::-1]) / entries(self.arcs, *ends)
        return back


def _edge_flow(per_weight: Floats, ratios: Floats, tail: Ints, head: Ints, back: Floats) -> Floats:
    """Return the flow along each edge in one condition, divided by a_ij.

    `per_weight` and `ratios` are rows of a `Flow`, and `back` is its `reverse_weight`.
    """
    flow = per_weight.take(tail) * ratios.take(head)
    if back.any():
        flow += back * per_weight.take(head) * ratios.take(tail)
    return flow


@dataclass(frozen=True)
class _Transitions:
    """The arcs of a walk, with its self-loops and its nodes with no way out set apart."""

    onward: Matrix
    loops: Floats
    stuck: Bools

    @classmethod
    def of(cls, arcs: Matrix) -> "_Transitions":
        """Split an adjacency matrix."""
        loops = arcs.diagonal()
        onward = arcs - sparse.diags_array(loops, format="csr") if loops.any() else arcs
        return cls(onward, loops, np.diff(arcs.indptr) == 0)

    def gains(self, w: Floats, restart: float) -> tuple[Floats, Floats]:
        """Return, for columns of ratios, what turns inflow into y, and y into g."""
        leaving, looping = self.onward @ w, self.loops[:, None] * w
        leaving[self.stuck] = 1.0
        # A self-loop only lengthens the stay, so it goes into the gain.
        return w / (leaving + restart * looping), leaving + looping


def steady_flow(
    arcs: Matrix,
    ratios: Floats,
    *,
    restart: float = 0.01,
    undirected: bool = False,
    progress: Progress = silent,
) -> Flow:
    """Solve the biased walk in each condition, and the unbiased one.

    Parameters
    ----------
    arcs
        The adjacency matrix A.
    ratios
        The positive w, with a row for each condition and a column for each node.
    restart
        The chance q, in (0, 1), that the walk restarts.
    undirected
        True if `arcs` is known to be symmetric, which saves finding it out.

    Examples
    --------
    From node 0 the walker picks node 1, up fourfold, four times as often as node 2:

    >>> fork = sparse.csr_array(np.array([[0.0, 1, 1], [0, 0, 0], [0, 0, 0]]))
    >>> flow = steady_flow(fork, np.array([[1.0, 4.0, 1.0]]))
    >>> to_1, to_2 = flow.flux(np.array([0, 0]), np.array([1, 2]), np.zeros(2, dtype=bool))[0]
    >>> round(float(to_1 - to_2), 6)
    2.0
    """
    ratios = np.vstack([np.ones(arcs.shape[0]), ratios])
    moves = _Transitions.of(arcs)
    balance, stuck = BalanceEquations.of(moves.onward, restart, undirected), moves.stuck
    occupancy, per_weight = np.empty((2, *ratios.shape))

    def solve_block(rows: slice) -> None:
        w = np.ascontiguousarray(ratios[rows].T)
        gain, outflow = moves.gains(w, restart)
        inflows = [np.ones_like(w), *([1 / (len(w) * w)] if stuck.any() else [])]
        y, *of_jumps = balance.solve((1 - restart) * gain, inflows)
        y *= restart / (1 - restart) / w.sum(axis=0)
        for jumped in of_jumps:
            # Of what jumps, this share restarts before it is stuck again.
            escapes = restart / (1 - restart) * krylov.dot(jumped, outflow)
            y += jumped * (y[stuck].sum(axis=0) / escapes)
        occupancy[rows], per_weight[rows] = (y * outflow).T, y.T

    progress("Scoring edges", 0.0)
    for done in in_blocks(solve_block, len(ratios), _block_width(arcs, len(ratios))):
        progress("Scoring edges", done)
    return Flow(arcs, balance.symmetric, ratios, occupancy, per_weight)


def _block_width(arcs: Matrix, count: int) -> int:
    """Choose how many conditions to solve together."""
    if count <= 12 and arcs.nnz > LARGE:
        return 1  # a product with a few columns is slower than as many products with one
    return max(krylov.BLOCK, krylov.BLOCK * _SMALL // (arcs.nnz + arcs.shape[0]))


def rough_flux(
    flow: Flow, restart: float, tail: Ints, head: Ints, both_ways: Bools
) -> Callable[[Floats], Floats]:
    """Make a fast approximation of flux, for shuffled runs that need only its extremes.

    It takes a few steps from the baseline's steady state times w, which is nearly right on an
    undirected network. On a directed one an edge stands out by what lies a few steps upstream. On
    STRING, OmniPath and CollecTRI, about 97 of the 100 highest or lowest edges are those of the
    exact solution.

    Parameters
    ----------
    flow
        The exact solution for the real data.
    restart
        The q that it was solved with.
    tail, head, both_ways
        The edges to score, as for `Flow.flux`.

    Returns
    -------
    A function from rows of the ratios of `flow`, shuffled, to rows of flux.
    """
    weights = flow.arcs.data / flow.arcs.data.max()
    span = flow.ratios.max() / flow.ratios.min() / weights.min()
    precision: Any = np.float32 if span < _SINGLE_RANGE else np.float64
    moves = _Transitions.of((flow.arcs / flow.arcs.data.max()).astype(precision))
    inward = moves.onward.T.tocsr()
    steps = int(np.clip(_WORK // flow.arcs.nnz, _FEWEST_STEPS, _MOST_STEPS))
    outflow = moves.gains(np.ones((len(moves.stuck), 1), precision), restart)[1]
    start = flow.occupancy[0, :, None].astype(precision) / outflow
    back = flow.reverse_weight(tail, head, both_ways).astype(precision)
    baseline = _edge_flow(start[:, 0], np.ones(len(start), precision), tail, head, back)

    def flux_of(ratios: Floats) -> Floats:
        w = np.ascontiguousarray(ratios.T, precision)
        gain, outflow = moves.gains(w, restart)
        y, restarts, jumps = start * w, restart / w.sum(axis=0), 1 / (len(w) * w)
        for _ in range(steps):
            y *= (1 - restart) / np.einsum("ij,ij->j", y, outflow)
            y = gain * (inward @ y + y[moves.stuck].sum(axis=0) * jumps + restarts)
        flux = np.empty((len(ratios), len(tail)), precision)
        for row, per_weight, ratio in zip(flux, y.T.copy(), ratios.astype(precision), strict=True):
            np.log2(_edge_flow(per_weight, ratio, tail, head, back) / baseline, out=row)
        return flux

    return flux_of
