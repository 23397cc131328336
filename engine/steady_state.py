"""The steady state of a walk that restarts, from its balance equations y = gain * (A^T y + inflow).

Each column of `gain` and `inflow` is its own system, and all share the matrix A, so one sparse
product moves a whole block. Nodes before and after the cycles of a directed network need no solver:
each follows from its predecessors. The rest, the *core*, is iterated until the residual at every
node bounds the error, and factorised where that fails.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import splu

from engine import krylov
from engine.base import Bools, ConvergenceError, Floats, Ints, Matrix
from engine.graph import is_symmetric

ACCURACY = 1e-7
"""The relative error allowed in each y."""

LARGE = 50_000
"""With more arcs than this, products cost far more than the calls that make them."""

_WORTH_PEELING = 0.02
"""The least share of the remaining nodes that a round must take out of the core."""

Layer = tuple[Ints, Matrix]
"""Some nodes, and their rows of A^T."""


@dataclass(frozen=True)
class BalanceEquations:
    """The nodes of a network without self-loops, in the order in which they can be solved."""

    before: list[Layer]
    core: Layer
    after: list[Layer]
    within: Matrix
    """A^T among the nodes of the core."""
    symmetric: bool
    restart: float

    @classmethod
    def of(cls, arcs: Matrix, restart: float, undirected: bool) -> "BalanceEquations":
        """Find the core, by peeling off round after round the nodes with no way in or no way out.

        Parameters
        ----------
        arcs
            The adjacency matrix A, without self-loops.
        restart
            The walk's chance to restart, on which the bound on the error depends.
        undirected
            True if `arcs` is known to be symmetric.
        """
        symmetric, size = undirected or is_symmetric(arcs), arcs.shape[0]
        reverse = arcs if symmetric else arcs.T.tocsr()
        ways_in, ways_out = np.diff(reverse.indptr), np.diff(arcs.indptr)
        before, after, left = list[Layer](), list[Layer](), np.ones(size, dtype=bool)
        while True:
            first = np.flatnonzero(left & (ways_in == 0))
            last = np.flatnonzero(left & (ways_in > 0) & (ways_out == 0))
            if len(first) + len(last) <= _WORTH_PEELING * left.sum():
                break
            before.append((first, reverse[first]))
            after.insert(0, (last, reverse[last]))
            left[first] = left[last] = False
            ways_in = ways_in - np.bincount(arcs[first].indices, minlength=size)
            ways_out = ways_out - np.bincount(after[0][1].indices, minlength=size)
        core = np.flatnonzero(left)
        into = reverse[core] if before else reverse
        within = into[:, core] if before else into
        return cls(before, (core, into), after, within, symmetric, restart)

    def solve(self, gain: Floats, inflows: list[Floats]) -> list[Floats]:
        """Return y for each of `inflows`. Those and `gain` are positive, and nodes by systems."""
        if len(inflows) == 1 or self.within.nnz > LARGE:
            return [self._solve(gain, inflow) for inflow in inflows]
        together = self._solve(np.tile(gain, len(inflows)), np.hstack(inflows))
        return np.hsplit(together, len(inflows))

    def _solve(self, gain: Floats, inflow: Floats) -> Floats:
        y = np.zeros_like(gain)
        for layer in (*self.before, self.core, *self.after):
            nodes, into = layer
            if len(nodes) == 0:
                continue
            arriving = inflow[nodes] + into @ y if self.before else inflow
            if layer is self.core:
                scale = np.sqrt(gain[nodes])  # which keeps an undirected network symmetric
                with np.errstate(all="ignore"):
                    y[nodes] = scale * self._solve_core(scale, scale * arriving)
            else:
                y[nodes] = gain[nodes] * arriving
        return y

    def _solve_core(self, scale: Floats, rhs: Floats) -> Floats:
        """Solve x - scale * A^T (scale * x) = rhs."""
        step = self._step(scale)
        x, residual, allowed = np.zeros_like(rhs), rhs, ACCURACY * rhs
        starts_roughly = self.symmetric and rhs.shape[1] > 1 and self.within.nnz > LARGE
        for attempt in range(3 + starts_roughly):
            if starts_roughly and attempt == 0:
                x = self._in_single_precision(step, scale, rhs)
            else:
                x += krylov.solve(step, residual, 0.8 * allowed, symmetric=self.symmetric)
            residual, allowed = rhs - (x - step(x)), self._allowed_residual(rhs, x)
            right: Bools = np.all((np.abs(residual) <= allowed) & (x > 0), axis=0)
            if right.all():
                return x
        for column in np.flatnonzero(~right):
            x[:, column] = self._factorise(scale[:, column], rhs[:, column])
        return x

    def _in_single_precision(self, step: krylov.Operator, scale: Floats, rhs: Floats) -> Floats:
        """Get near x in two rounds, which on a block of a large network saves a third."""
        single: type[np.floating[Any]] = np.float32
        rough = self._step(scale.astype(single))
        x, residual = np.zeros_like(rhs), rhs
        for tolerance in (1e-3, 0.7 * ACCURACY):
            left, allowed = residual.astype(single), (tolerance * rhs).astype(single)
            x += krylov.solve(rough, left, allowed, symmetric=True)
            residual = rhs - (x - step(x))
        return np.where(np.all(np.abs(residual) < rhs, axis=0), x, 0.0)

    def _allowed_residual(self, rhs: Floats, x: Floats) -> Floats:
        """Return a residual, node by node, within which every x is accurate.

        A residual of eps times `rhs` changes each x by at most eps, relatively. One of eps times x
        changes it by eps times the mean number of steps since the last restart, which is below
        1000 / q at any node whose x a float can hold.
        """
        return np.asarray(ACCURACY * np.fmax(0.9 * rhs, 1e-4 * self.restart * x))

    def _factorise(self, scale: Floats, rhs: Floats) -> Floats:
        """Solve one system of the core by sparse LU, and prove its accuracy."""
        moves = sparse.diags_array(scale) @ self.within @ sparse.diags_array(scale)
        factors = splu(
            (sparse.eye_array(len(rhs)) - moves).tocsc(),
            permc_spec="MMD_AT_PLUS_A",
            diag_pivot_thresh=0.0,
            options={"SymmetricMode": True},
        )
        x: Floats = factors.solve(rhs)
        # The inverse has no negative entry, so this bounds each error, rounding included.
        error = factors.solve(np.abs(rhs - (x - moves @ x)) + 1e-14 * x)
        if not np.all((x > 0) & (error >= 0) & (error <= ACCURACY * x)):
            raise ConvergenceError("the flux could not be computed to six decimals")
        return x

    def _step(self, scale: Floats) -> krylov.Operator:
        within = self.within.astype(scale.dtype, copy=False)
        if self.symmetric and scale.shape[1] > 1:
            within = within.T  # SciPy multiplies a block faster by columns than by rows

        def step(x: Floats) -> Floats:
            moved: Floats = within @ (scale * x)
            moved *= scale
            return moved

        return step
