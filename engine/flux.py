"""Edge flux and node visits of a random walk biased by data (NetWalk).

    p_ij = a_ij w_j / (A w)_i        g = (1 - q) g P + q w / sum(w)        e_ij = g_i p_ij

Flux is log2(e / e0) and visits are log2(g / g0), where e0 and g0 belong to w = 1. Since
g P = w * A^T (g / A w), each condition only rescales the rows and columns of one matrix.

Reference: Komurov, White and Ram, PLoS Comput Biol 6(8), 2010, doi:10.1371/journal.pcbi.1000889.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import splu

from engine import krylov
from engine.base import Bools, ConvergenceError, Floats, Ints, Matrix, Progress, silent
from engine.graph import Edges, entries, is_symmetric

ACCURACY = 3e-7
"""The relative error allowed in g and in g0, which keeps a flux within 2 * 3e-7 / ln 2 < 1e-6."""

_BLOCK_ENTRIES = 100_000
"""Conditions are solved together while their matrices fit a core's cache."""


def clipped_log_ratios(log_ratios: Floats) -> Floats:
    """Clip each row's values to their 0.1 and 99.9 percentiles, and set missing ones to 0.

    Infinite values take the row's lowest or highest finite one.

    >>> clipped_log_ratios(np.array([[-np.inf, -1.0, np.nan, 2.0]]))
    array([[-1., -1.,  0.,  2.]])
    """
    clipped = np.zeros_like(log_ratios)
    for row, result in zip(log_ratios, clipped, strict=True):
        finite, present = row[np.isfinite(row)], ~np.isnan(row)
        if len(finite):
            values = np.clip(row[present], finite.min(), finite.max())
            low = np.quantile(values, 0.001, method="lower")
            high = np.quantile(values, 0.999, method="higher")
            result[present] = np.clip(values, low, high)
    return clipped


def carrying(edges: Edges) -> Bools | slice:
    """Select the edges that have a flux. One that weighs zero carries nothing."""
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
        """Return the flux from `tail` to `head`, or of both arcs together, for each condition."""
        back = both_ways.astype(float)  # a_ji / a_ij, which is all that the ratio depends on
        if not self.symmetric:
            ends = tail[both_ways], head[both_ways]
            back[both_ways] = entries(self.arcs, *ends[::-1]) / entries(self.arcs, *ends)
        flow = np.empty((len(self.ratios), len(tail)))
        for row, per_weight, ratios in zip(flow, self.per_weight, self.ratios, strict=True):
            row[:] = per_weight[tail] * ratios[head] + back * per_weight[head] * ratios[tail]
        flow[1:] /= flow[0]
        return np.log2(flow[1:], out=flow[1:])


def steady_flow(
    arcs: Matrix, ratios: Floats, *, restart: float = 0.01, progress: Progress = silent
) -> Flow:
    """Solve the walk for each row of positive `ratios`, with `restart` as q in (0, 1).

    From node 0 the walker picks node 1, up fourfold, four times as often as node 2:

    >>> fork = sparse.csr_array(np.array([[0.0, 1, 1], [0, 0, 0], [0, 0, 0]]))
    >>> flow = steady_flow(fork, np.array([[1.0, 4.0, 1.0]]))
    >>> to_1, to_2 = flow.flux(np.array([0, 0]), np.array([1, 2]), np.zeros(2, dtype=bool))[0]
    >>> round(float(to_1 - to_2), 6)
    2.0
    """
    ratios = np.vstack([np.ones(arcs.shape[0]), ratios])
    reverse = arcs.T.tocsr()
    symmetric = is_symmetric(arcs, reverse)

    def solve_block(rows: slice) -> tuple[Floats, Floats]:
        balance = _Balance(arcs, reverse, ratios[rows], restart, symmetric)
        occupancy = balance.solve()
        return occupancy, occupancy / balance.outflow

    progress("Scoring edges", 0.0)
    blocks = []
    width = max(1, _BLOCK_ENTRIES // (arcs.nnz + arcs.shape[0]))
    for block in krylov.in_blocks(solve_block, len(ratios), width):
        blocks.append(block)
        progress("Scoring edges", sum(len(done) for done, _ in blocks) / len(ratios))
    occupancy, per_weight = (np.concatenate(parts) for parts in zip(*blocks, strict=True))
    return Flow(arcs, symmetric, ratios, occupancy, per_weight)


class _Balance:
    """The equations g - (1 - q) g P = q w / sum(w) for a block of conditions, in x = g / scale."""

    def __init__(
        self, arcs: Matrix, reverse: Matrix, ratios: Floats, restart: float, symmetric: bool
    ) -> None:
        count, size = ratios.shape
        self.restart = restart
        self.stuck = np.flatnonzero(np.diff(arcs.indptr) == 0)
        self.outflow = np.array([arcs @ w for w in ratios])
        self.outflow[:, self.stuck] = 1.0
        self.symmetric = symmetric and len(self.stuck) == 0
        # The first scale makes the equations of an undirected network symmetric.
        self.scale = np.sqrt(ratios * self.outflow if self.symmetric else ratios)
        self.restarts = restart * ratios / ratios.sum(axis=1, keepdims=True) / self.scale
        self.jumps_to = (1 - restart) / size / self.scale
        self.jumps_from = np.zeros_like(ratios)
        self.jumps_from[:, self.stuck] = self.scale[:, self.stuck]

        # With the conditions along one diagonal, a step of all their walks is a single product.
        moves = np.repeat((1 - restart) * ratios / self.scale, np.diff(reverse.indptr), axis=1)
        moves *= (self.scale / self.outflow).take(reverse.indices, axis=1)
        moves *= reverse.data
        block = np.arange(count, dtype=np.int32)[:, None]
        indices = (reverse.indices + block * size).ravel()
        indptr = np.append(reverse.indptr[:-1] + block * reverse.nnz, np.int32(len(indices)))
        self.moves = sparse.csr_array((moves.ravel(), indices, indptr), shape=(count * size,) * 2)

    def solve(self) -> Floats:
        """Return g. Iterate where that proves accurate, and factorise where not."""
        with np.errstate(all="ignore"):
            x, residual = np.zeros_like(self.restarts), self.restarts
            for _ in range(3):
                allowed = 0.9 * self._allowed_residual(x)
                x += krylov.solve(self._step, residual, allowed, symmetric=self.symmetric)
                residual, wrong = self._check(x)
                if not wrong.any():
                    break
            else:
                for row in np.flatnonzero(wrong).tolist():
                    x[row] = self._factorise(row)
        return np.asarray(x * self.scale)

    def _step(self, x: Floats) -> Floats:
        moved: Floats = (self.moves @ x.ravel()).reshape(x.shape)
        if len(self.stuck):
            moved += self.jumps_to * krylov.dot(self.jumps_from, x)
        return moved

    def _allowed_residual(self, x: Floats) -> Floats:
        """Return a residual, node by node, within which every g is accurate.

        A residual of eps times the restarts changes each g by at most eps, relatively. One of
        eps times g changes it by eps times the mean number of steps since the last restart,
        which is below 1000 / q at any node whose g a float can hold.
        """
        return np.asarray(ACCURACY * np.fmax(0.9 * self.restarts, 1e-4 * self.restart * x))

    def _check(self, x: Floats) -> tuple[Floats, Bools]:
        residual = self.restarts - (x - self._step(x))
        right = (np.abs(residual) <= self._allowed_residual(x)) & (x > 0)
        return residual, ~right.all(axis=1)

    def _factorise(self, row: int) -> Floats:
        size = self.restarts.shape[1]
        block = slice(row * size, (row + 1) * size)
        factors = splu(
            (sparse.eye_array(size) - self.moves[block, block]).tocsc(),
            permc_spec="MMD_AT_PLUS_A",
            diag_pivot_thresh=0.0,
            options={"SymmetricMode": True},
        )
        jumped = factors.solve(self.jumps_to[row])
        # Of what jumps, this share restarts before it is stuck again.
        escapes = self.restart / (1 - self.restart) * (self.scale[row] @ jumped)

        def solve(restarts: Floats) -> Floats:
            restarted = factors.solve(restarts)
            return np.asarray(restarted + jumped * (self.jumps_from[row] @ restarted) / escapes)

        x = solve(self.restarts[row])
        residual = self._check(np.broadcast_to(x, self.restarts.shape))[0][row]
        # The inverse has no negative entry, so this bounds each error, rounding included.
        error = solve(np.abs(residual) + 1e-14 * x)
        if not np.all((x > 0) & (error >= 0) & (error <= ACCURACY * x)):
            raise ConvergenceError(
                "the flux could not be computed to six decimals; try a larger --restart"
            )
        return x
