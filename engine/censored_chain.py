"""The random walk watched only on the measured nodes (a censored chain, or stochastic complement).

With W the measured nodes and U the unmeasured (hidden) ones, a walk that leaves W next lands on it
with the probabilities Q, after tau steps on average:

    Q = P_WW + P_WU (I - P_UU)^-1 P_UW        tau = 1 + P_WU (I - P_UU)^-1 1

This is most of the cost of a reduction. States that are cheap to eliminate go first. What is left
of a pathway, a signalling network or a lattice is eliminated too. What is left of an interactome
would fill in, so it is solved iteratively, and that answer counts only if a bound on its error
shows each probability, however small, to be right.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from engine import krylov
from engine.base import Bools, ConvergenceError, Floats, Matrix, Progress, in_blocks
from engine.graph import is_symmetric, scale_rows
from engine.state_elimination import eliminate_dense, eliminate_sparse, total_weights
from engine.walk import Walk

ACCURACY = 1e-9
DIRECT_WIDTH = 1_500
"""The widest cut through the network, in states, at which elimination beats iteration."""

MAX_DENSE_STATES = 12_000
"""Dense elimination of this many states takes about 2 GB."""

_SIGNED_COST = 40_000
"""The multiplications of dense elimination that take as long as iterating one pair's sign."""

_CHEAP_FILL = 40
"""The most entries that eliminating a state may add before the solver is chosen."""

Sums = tuple[Floats, Floats]
"""Q with tau as its last column, and Q with signs, both times each node's total weight."""

_FIRST_TOLERANCE = 1e-5


@dataclass(frozen=True)
class Landings:
    """The walk, watched only on the measured nodes."""

    probability: Floats
    """Q: from each measured node, the chance that the walk next lands on each one."""
    steps: Floats
    """tau: the expected number of steps until it lands."""
    sign: Floats
    """The mean product of arc signs on the way, or 0 where there is no way."""


def next_landings(walk: Walk, linked: Bools, progress: Progress) -> Landings:
    """Compute Q, tau and the mean sign between every two measured nodes.

    `linked` marks the entries of Q that graph search shows to be positive, which must be accurate.
    """
    report = partial(progress, "Following the walk between measured nodes")
    report(0.0)
    chain, hidden = eliminate_sparse(*_as_chain(walk), max_fill=_CHEAP_FILL)
    sums, widest = None, _widest_to_eliminate(walk)
    if hidden > widest and _cut_width(chain[:hidden, :hidden]) > widest:
        sums = _iterate_walk(walk, chain, hidden, linked, report)
    plain, signed = sums or _eliminate(chain, hidden)

    total = walk.total_weight[walk.hidden :, None]
    chance = np.maximum(plain[:, :-1], 0.0)
    sign = np.divide(signed, chance, out=np.zeros_like(chance), where=chance > 0)
    plain = np.maximum(plain, 0.0) / np.where(total > 0, total, 1.0)
    return Landings(plain[:, :-1], np.maximum(plain[:, -1], 1.0), sign.round(9) + 0.0)


def _as_chain(walk: Walk) -> tuple[Matrix, int]:
    """Write the walk as a chain whose exits are the measured nodes; count its hidden states.

    With signs, each node becomes two states, for a positive and a negative product so far. A
    negative arc changes sides, and an unsigned one goes half to each, which averages to 0.
    """
    if walk.signed_arcs.nnz == 0:
        return _with_costs(walk, walk.arcs), walk.hidden
    same, other = (walk.arcs + walk.signed_arcs) / 2, (walk.arcs - walk.signed_arcs) / 2
    sides = [_with_costs(walk, sparse.hstack(arcs)) for arcs in ([same, other], [other, same])]
    size = walk.hidden + walk.measured
    hidden, measured = np.arange(walk.hidden), np.arange(walk.hidden, size)
    rows = np.concatenate([hidden, size + hidden, measured])
    columns = np.concatenate([rows, size + measured, [2 * size]])
    return sparse.vstack(sides, format="csr")[rows][:, columns], 2 * walk.hidden


def _with_costs(walk: Walk, arcs: Matrix) -> Matrix:
    return sparse.hstack([arcs, sparse.csr_array(walk.total_weight[:, None])], format="csr")


def _widest_to_eliminate(walk: Walk) -> float:
    """Allow a wider cut with signs, which are iterated for each measured and each hidden node."""
    work = _SIGNED_COST * walk.measured * walk.hidden if walk.signed_arcs.nnz else 0
    return float(np.clip(np.cbrt(work), DIRECT_WIDTH, 3 * DIRECT_WIDTH))


def _cut_width(arcs: Matrix) -> int:
    """Estimate the size of the dense block that elimination ends in: the widest search front."""
    hub = int(np.argmax(np.diff(arcs.indptr)))
    depth = csgraph.dijkstra(arcs, directed=False, indices=hub, unweighted=True)
    return int(np.bincount(depth[np.isfinite(depth)].astype(int)).max())


def _eliminate(chain: Matrix, hidden: int) -> Sums:
    chain, hidden = eliminate_sparse(chain, hidden, max_fill=np.inf)
    if hidden > MAX_DENSE_STATES:
        raise ConvergenceError(
            "the iterative solver did not converge, and the network is too large and too "
            "densely knit to solve directly"
        )
    outcome = eliminate_dense(chain.toarray(), hidden)
    sides = outcome[:, :-1].reshape(len(outcome), -1, len(outcome))
    return np.column_stack([sides.sum(axis=1), outcome[:, -1]]), sides[:, 0] - sides[:, -1]


def _iterate_walk(
    walk: Walk, chain: Matrix, hidden: int, linked: Bools, report: Callable[[float], None]
) -> Sums | None:
    """Solve by iteration, or return None if the answer's accuracy cannot be shown.

    `chain` is the walk after cheap eliminations, with `hidden` states left, and `linked` marks the
    measured pairs that some path joins. Plain and signed arcs are solved one after the other, which
    costs less than a chain with two states a node.
    """
    if walk.signed_arcs.nnz:
        chain, hidden = eliminate_sparse(
            _with_costs(walk, walk.arcs), walk.hidden, max_fill=_CHEAP_FILL
        )
    needed = np.column_stack([linked, np.ones(walk.measured, dtype=bool)])

    def allowed_error(outcome: Floats) -> Floats:
        return np.where(needed, ACCURACY * outcome, np.inf)

    weights, symmetric = total_weights(chain)[:hidden], is_symmetric(walk.arcs)
    plain = _iterate_chain(chain, weights, allowed_error, report, symmetric=symmetric)
    if plain is None or walk.signed_arcs.nnz == 0:
        return None if plain is None else (plain, np.zeros(linked.shape))
    allowed, weights = allowed_error(plain)[:, :-1], walk.total_weight[: walk.hidden]
    symmetric = is_symmetric(walk.signed_arcs)
    signed = _iterate_chain(
        walk.signed_arcs, weights, lambda _: allowed, report, symmetric=symmetric
    )
    return None if signed is None else (plain, signed)


def _iterate_chain(
    chain: Matrix,
    weights: Floats,
    allowed_error: Callable[[Floats], Floats],
    report: Callable[[float], None],
    *,
    symmetric: bool,
) -> Floats | None:
    """Return what eliminating the hidden states would, or None if its accuracy cannot be shown.

    With L = I - (moves among hidden states), B the moves out of them and C the moves in, we want C
    L^-1 B. Given X ~ L^-1 B and Y ~ C L^-1 with residuals R and S, the estimate C X + Y R is off by
    S L^-1 R: a product of two small terms, so both solves can stop halfway.

    Parameters
    ----------
    chain
        As in `state_elimination`, with the hidden states first. A move can be negative.
    weights
        The total weight of each hidden state.
    allowed_error
        Given an outcome, says how far each of its entries may be off.
    report
        Called with the fraction of a round that is done.
    symmetric
        Whether the network is undirected, so that Y is X transposed.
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
    """Bound the expected stay among hidden states, and with it the norm of L^-1.

    `moves` are the scaled moves among hidden states, and `unit` is a vector of ones in that
    scaling. Returns None if the bound cannot be shown.
    """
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
