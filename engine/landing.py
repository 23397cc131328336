"""Where a walk that leaves a measured node next lands on one, and after how many steps.

    Q = P_WW + P_WU (I - P_UU)^-1 P_UW        tau = 1 + P_WU (I - P_UU)^-1 1

This is most of the cost of a reduction. States that are cheap to eliminate go first. What is
left of a pathway, a signalling network or a lattice is eliminated too. What is left of an
interactome would fill in, so it is solved iteratively, and that answer counts only if a bound
on its error shows each probability, however small, to be right.
"""

from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from engine import krylov
from engine.base import Bools, ConvergenceError, Floats, Matrix, Progress, silent
from engine.elimination import eliminate_dense, eliminate_sparse, total_weights
from engine.graph import is_symmetric, scale_rows
from engine.walk import Walk

STAGE = "Following the walk between measured nodes"
ACCURACY = 1e-9
DIRECT_WIDTH = 1_500
"""The widest cut through the network, in states, at which elimination beats iteration."""

_FIRST_TOLERANCE = 1e-5

MAX_DENSE_STATES = 12_000
"""Dense elimination of this many states takes about 2 GB."""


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
    """Solve the walk. `linked` marks the probabilities that graph search shows to be positive."""
    progress(STAGE, 0.0)
    chain, hidden = _chain(walk)
    moves = chain[:, : chain.shape[0]]
    symmetric = is_symmetric(moves, moves.T.tocsr())
    chain, hidden = eliminate_sparse(chain, hidden, max_fill=8)
    outcome = None
    if hidden > DIRECT_WIDTH and _width(chain[:hidden, :hidden]) > DIRECT_WIDTH:
        outcome = _iterate(chain, hidden, linked, symmetric, progress)
    if outcome is None:
        outcome = _eliminate(chain, hidden)

    total = walk.total_weight[walk.hidden :, None]
    outcome = outcome / np.where(total > 0, total, 1.0)
    by_sign = outcome[:, :-1].reshape(walk.measured, -1, walk.measured)
    probability = np.maximum(by_sign.sum(axis=1), 0.0)
    sign = np.zeros_like(probability)
    np.divide(by_sign[:, 0] - by_sign[:, -1], probability, out=sign, where=probability > 0)
    return Landings(probability, np.maximum(outcome[:, -1], 1.0), sign.round(9) + 0.0)


def _chain(walk: Walk) -> tuple[Matrix, int]:
    """Write the walk as a chain whose exits are the measured nodes; count its hidden states.

    With signs, each node becomes two states, for a positive and a negative product so far. A
    negative arc changes sides, and an unsigned one goes half to each, which averages to 0.
    """
    cost = sparse.csr_array(walk.total_weight[:, None])
    if walk.signs.count_nonzero() == 0:
        return sparse.hstack([walk.arcs, cost], format="csr"), walk.hidden
    signed = walk.arcs.multiply(walk.signs)
    same, other = (walk.arcs + signed) / 2, (walk.arcs - signed) / 2
    doubled = sparse.block_array([[same, other, cost], [other, same, cost]], format="csr")
    size = walk.hidden + walk.measured
    hidden, measured = np.arange(walk.hidden), np.arange(walk.hidden, size)
    rows = np.concatenate([hidden, size + hidden, measured])
    return doubled[rows][:, np.concatenate([rows, size + measured, [2 * size]])], 2 * walk.hidden


def _width(arcs: Matrix) -> int:
    """Estimate the size of the dense block that elimination ends in: the widest search front."""
    hub = int(np.argmax(np.diff(arcs.indptr)))
    depth = csgraph.dijkstra(arcs, directed=False, indices=hub, unweighted=True)
    return int(np.bincount(depth[np.isfinite(depth)].astype(int)).max())


def _eliminate(chain: Matrix, hidden: int) -> Floats:
    chain, hidden = eliminate_sparse(chain, hidden, max_fill=np.inf)
    if hidden > MAX_DENSE_STATES:
        raise ConvergenceError(
            "the iterative solver did not converge, and the network is too large and too "
            "densely knit to solve directly"
        )
    return eliminate_dense(chain.toarray(), hidden)


def _iterate(
    chain: Matrix, hidden: int, linked: Bools, symmetric: bool, progress: Progress
) -> Floats | None:
    """Return what `_eliminate` would, or None if its accuracy cannot be shown.

    With L = I - (moves among hidden states), we want C L^-1 B. Given X ~ L^-1 B and
    Y ~ C L^-1 with residuals R and S, the estimate C X + Y R is off by S L^-1 R: a product of
    two small terms, so both solves can stop halfway. On an undirected network Y is X transposed.
    """
    weights = total_weights(chain)[:hidden]
    # Two-sided scaling keeps an undirected network symmetric; one-sided makes rows sum to 1.
    left = weights**-0.5 if symmetric else 1 / weights
    right = sparse.diags_array(1 / (left * weights))
    moves = sparse.csr_array(scale_rows(chain[:hidden, :hidden], left) @ right)
    exits = scale_rows(chain[:hidden, hidden:], left).T.toarray(order="C")
    entries = (chain[hidden:, :hidden] @ right).toarray()
    immediate = chain[hidden:, hidden:].toarray()
    count = len(entries)

    # The longest expected stay among hidden states bounds the norm of L^-1.
    unit = (left * weights)[None, :]
    stay, slack = _solve(
        moves, unit, np.zeros_like(unit), silent, tolerance=1e-3, symmetric=symmetric
    )
    if not np.all(np.abs(slack) < 0.5 * unit):
        return None
    inverse_norm = 2 * float((stay / unit).max())

    forward, backward = np.zeros_like(exits), np.zeros_like(entries)
    tolerance = _FIRST_TOLERANCE
    for rough in (True, True, False, False):
        solve = partial(_solve, tolerance=tolerance, symmetric=symmetric, rough=rough)
        forward, residual = solve(moves, exits, forward, progress)
        if symmetric:
            backward = forward[:count]
            sizes = np.linalg.norm(residual, axis=1)
            error = inverse_norm * np.outer(sizes[:count], sizes)
        else:
            backward, dual = solve(moves.T.tocsr(), entries, backward, progress)
            error = inverse_norm * np.outer(np.abs(dual).sum(axis=1), np.abs(residual).max(axis=1))
        outcome: Floats = immediate + entries @ forward.T + backward @ residual.T
        wrong, size = (part[:, :-1].reshape(count, -1, count).sum(1) for part in (error, outcome))
        wrong, size = (
            np.append(wrong[linked], error[:, -1]),
            np.append(size[linked], outcome[:, -1]),
        )
        if np.all(wrong <= ACCURACY * size):
            return outcome
        # The error falls with the square of the tolerance.
        excess = np.max(wrong / (ACCURACY * np.abs(size)))
        tolerance *= float(np.clip(np.nan_to_num(0.3 / np.sqrt(excess)), 1e-4, 0.3))
    return None


def _solve(
    moves: Matrix,
    rhs: Floats,
    guess: Floats,
    progress: Progress,
    *,
    tolerance: float,
    symmetric: bool,
    rough: bool = False,
) -> tuple[Floats, Floats]:
    """Improve `guess`, in place, towards x - moves x = rhs. Return it and its true residual.

    A `rough` improvement is found in single precision, which is faster and gains up to five
    digits. The residual is in double precision either way.
    """
    residual = np.empty_like(rhs)
    working = moves.astype(np.float32 if rough else np.float64, copy=False)

    def solve_block(rows: slice) -> int:
        x, wanted = (np.ascontiguousarray(part[rows].T) for part in (guess, rhs))
        left = wanted - (x - moves @ x) if x.any() else wanted
        size, whole = (np.abs(part).max(axis=0) for part in (left, wanted))
        size[size == 0] = 1.0
        scaled = (left / size).astype(working.dtype)
        allowed = np.zeros_like(scaled)
        allowed += np.clip(tolerance * whole / size, 1e-5 if rough else 1e-13, 2.0)
        change = krylov.solve(working.dot, scaled, allowed, symmetric=symmetric)
        x = x + size * np.where(np.isfinite(change).all(axis=0), change, 0)
        guess[rows], residual[rows] = x.T, (wanted - (x - moves @ x)).T
        return int(rows.stop)

    for done in krylov.in_blocks(solve_block, len(rhs), krylov.BLOCK):
        progress(STAGE, min(1.0, done / len(rhs)))
    return guess, residual
