"""Where a chain leaves its hidden states, found by iteration and proved by a bound on the error.

With L = I - (moves among hidden states), B the moves out of them and C the moves in, we want
C L^-1 B. Given X ~ L^-1 B and Y ~ C L^-1 with residuals R and S, the estimate C X + Y R is off by
S L^-1 R: a product of two small terms, so both solves can stop halfway. On an undirected network Y
is X transposed.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy import sparse

from engine import krylov
from engine.base import Floats, Matrix
from engine.cores import in_blocks
from engine.graph import scale_rows

_FIRST_TOLERANCE = 1e-5


def iterate(
    chain: Matrix,
    weights: Floats,
    allowed_error: Callable[[Floats], Floats],
    report: Callable[[float], None],
    *,
    symmetric: bool,
) -> Floats | None:
    """Return what eliminating the hidden states would, or None if its accuracy cannot be shown.

    The hidden states come first, and `weights` has the total weight of each. A move can be
    negative. `allowed_error` says how far each entry of an outcome may be off.
    """
    hidden = len(weights)
    # Two-sided scaling keeps an undirected network symmetric; one-sided makes rows sum to 1.
    left = weights**-0.5 if symmetric else 1 / weights
    right = sparse.diags_array(1 / (left * weights))
    moves = sparse.csr_array(scale_rows(chain[:hidden, :hidden], left) @ right)
    exits = scale_rows(chain[:hidden, hidden:], left).T.tocsr()
    entries = sparse.csr_array(chain[hidden:, :hidden] @ right)
    inverse_norm = _longest_stay(abs(moves), left * weights, symmetric)
    if inverse_norm is None:
        return None

    forward = _Systems.unsolved(moves, exits, symmetric)
    backward = forward if symmetric else _Systems.unsolved(moves.T.tocsr(), entries, symmetric)
    count, tolerance = entries.shape[0], _FIRST_TOLERANCE
    for precision in (np.float32, np.float32, np.float64, np.float64):
        forward.improve(tolerance, precision, report)
        if symmetric:
            sizes = np.linalg.norm(forward.residual, axis=1)
            error = inverse_norm * np.outer(sizes[:count], sizes)
        else:
            backward.improve(tolerance, precision, report)
            sizes = np.abs(backward.residual).sum(axis=1), np.abs(forward.residual).max(axis=1)
            error = inverse_norm * np.outer(*sizes)
        outcome: Floats = chain[hidden:, hidden:] + entries @ forward.x.T
        # The correction is costly, and too small to change whether the error is allowed.
        excess = np.max(error / np.abs(allowed_error(outcome)), where=error != 0, initial=0.0)
        if excess <= 1:
            outcome += backward.x[:count] @ forward.residual.T
            if np.all(error <= allowed_error(outcome)):
                return outcome
        # The error falls with the square of the tolerance.
        tolerance *= float(np.clip(np.nan_to_num(0.3 / np.sqrt(excess)), 1e-4, 0.3))
    return None


def _longest_stay(moves: Matrix, unit: Floats, symmetric: bool) -> float | None:
    """Bound the expected stay among hidden states, and with it the norm of L^-1."""
    stay = _Systems.unsolved(moves, sparse.csr_array(unit[None]), symmetric)
    stay.improve(1e-3, np.float64, lambda _: None)
    return 2 * float((stay.x / unit).max()) if np.all(np.abs(stay.residual) < unit / 2) else None


@dataclass(frozen=True)
class _Systems:
    """The equations x - moves x = rhs, one in each row, as far as they are solved."""

    moves: Matrix
    rhs: Matrix
    symmetric: bool
    x: Floats
    residual: Floats

    @classmethod
    def unsolved(cls, moves: Matrix, rhs: Matrix, symmetric: bool) -> "_Systems":
        return cls(moves, rhs, symmetric, np.zeros(rhs.shape), rhs.toarray())

    def improve(
        self, tolerance: float, precision: type[np.floating], report: Callable[[float], None]
    ) -> None:
        """Bring each residual down to `tolerance` times its right-hand side, if that can be done.

        Single precision is faster, and gains up to five digits. The residual is exact either way.
        """
        working = self.moves.astype(precision, copy=False)
        improve = partial(self._improve_block, working, tolerance)
        width = krylov.BLOCK * (2 if precision is np.float32 else 1)  # as many bytes
        for done in in_blocks(improve, len(self.x), width):
            report(done)

    def _improve_block(self, working: Matrix, tolerance: float, rows: slice) -> None:
        rhs, left = self.rhs[rows].T.toarray(order="C"), self.residual[rows].T
        size, whole = np.abs(left).max(axis=0), np.abs(self.rhs[rows]).max(axis=1).toarray()
        size[size == 0] = 1.0
        scaled = (left / size).astype(working.dtype, order="C")
        allowed = np.zeros_like(scaled)
        allowed += np.clip(tolerance * whole / size, 100 * np.finfo(scaled.dtype).eps, 2.0)
        change = krylov.solve(working.dot, scaled, allowed, symmetric=self.symmetric)
        x = size * np.where(np.isfinite(change).all(axis=0), change, 0) + self.x[rows].T
        self.x[rows], self.residual[rows] = x.T, (rhs - (x - self.moves @ x)).T
