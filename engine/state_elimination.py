"""Subtraction-free elimination of states from a random walk.

A *chain* is a matrix with a row for each state. Its first columns hold the weights of the moves
to those same states, the next ones the weights of leaving through each exit, and the last one
the cost of a step (times the row's total weight). Eliminating a state reroutes every move into
it. Its pivot is the sum of its ways out, where Gaussian elimination would subtract its way back
from 1. Only positive numbers are ever added, so a probability of 1e-200 is as accurate as one
of 0.5.

Reference: Grassmann, Taksar and Heyman, Operations Research 33(5), 1985.
"""

import numpy as np
from scipy import sparse

from engine.base import Bools, Floats, Matrix
from engine.graph import scale_rows

_FAINT = 2.0**-200

_ROUND_COST = 600
"""How many multiplications of dense elimination take as long as one entry of a sparse round."""


def eliminate_dense(chain: Floats, count: int) -> Floats:
    """Eliminate the first `count` states of a chain, or of each chain in a stack.

    State 1 always moves to state 0, which leaves with probability 1/2 a step: 1 + 2 steps in all.

    >>> eliminate_dense(np.array([[0.5, 0.0, 0.5, 1.0], [1.0, 0.0, 0.0, 1.0]]), 1)
    array([[0., 1., 3.]])
    """
    if count == 0:
        return chain
    return _reroute(chain[..., count:, :], _outcomes(chain[..., :count, :]))


def expected_visits(chain: Floats) -> Floats:
    """Return how often a walk from each state is at each state, before it takes the one exit.

    Each state gets an exit of its own, too faint to change the walk, whose chance counts its
    visits. A state with no moves is an exit as it is.

    >>> expected_visits(np.array([[0.5, 0.25, 0.25, 1.0], [0.0, 0.0, 1.0, 1.0]]))
    array([[2. , 0.5],
           [0. , 1. ]])
    """
    is_moving = chain[:, :-2].any(axis=1)
    moving, still = np.flatnonzero(is_moving), np.flatnonzero(~is_moving)
    moves, exits = (chain[np.ix_(moving, part)] for part in (moving, np.r_[still, -2, -1]))
    ends = _outcomes(np.hstack([moves, np.diag(np.full(len(moving), _FAINT)), exits]))
    ends[:, : len(moving)] /= _FAINT
    visits = np.eye(len(chain))
    visits[np.ix_(moving, np.append(moving, still))] = ends[:, :-2]
    return visits


def _outcomes(chain: Floats) -> Floats:
    """Return, from each state, the probability of each exit and the expected cost until then."""
    count = chain.shape[-2]
    if count == 1:
        return np.asarray(chain[..., 1:] / chain[..., 1:-1].sum(axis=-1, keepdims=True))
    first = _outcomes(chain[..., : count // 2, :])
    second = _outcomes(_reroute(chain[..., count // 2 :, :], first))
    return np.concatenate([_reroute(first, second), second], axis=-2)


def _reroute(rows: Floats, outcomes: Floats) -> Floats:
    """Replace the moves of `rows` into the first states by where those states' `outcomes` lead."""
    count = outcomes.shape[-2]
    # On stacks of tiny matrices, matmul spends its time on calls.
    rerouted = rows[..., :1] * outcomes if count == 1 else rows[..., :count] @ outcomes
    rerouted += rows[..., count:]
    return rerouted


def eliminate_sparse(chain: Matrix, count: int, *, max_fill: float) -> tuple[Matrix, int]:
    """Eliminate as many states as can go while the chain stays sparse.

    States go in rounds, no two neighbours in one round.

    Parameters
    ----------
    chain
        A sparse chain.
    count
        Only the first `count` states may be eliminated.
    max_fill
        The most entries that eliminating one state may add.

    Returns
    -------
    The smaller chain, in which those first states have no move to themselves, and how many of them
    remain.
    """
    tie_breaker = np.random.default_rng(0)
    chain = _without_loops(chain, count)
    while count > 0:
        chosen = _cheap_independent_states(chain, count, max_fill, tie_breaker.random(count))
        removed = int(chosen.sum())
        if removed * count**2 < _ROUND_COST * (chain.nnz + 10_000) or removed < count / 200:
            break
        rest = np.ones(chain.shape[1], dtype=bool)
        rest[:count] = ~chosen
        gone = np.flatnonzero(chosen)
        leaving, staying = chain[gone][:, rest], chain[rest[: chain.shape[0]]]
        outcomes = scale_rows(leaving, 1 / total_weights(leaving))
        count -= removed
        chain = _without_loops(staying[:, rest] + staying[:, gone] @ outcomes, count)
    return chain, count


def total_weights(chain: Matrix) -> Floats:
    """Sum each row's moves and exits."""
    return np.asarray(chain @ np.append(np.ones(chain.shape[1] - 1), 0.0))


def _without_loops(chain: Matrix, count: int) -> Matrix:
    row = np.repeat(np.arange(chain.shape[0]), np.diff(chain.indptr))
    data = np.where((chain.indices == row) & (row < count), 0.0, chain.data)
    chain = sparse.csr_array((data, chain.indices, chain.indptr), shape=chain.shape, copy=True)
    chain.eliminate_zeros()
    return chain


def _cheap_independent_states(chain: Matrix, count: int, max_fill: float, jitter: Floats) -> Bools:
    """Mark states that add few entries, no two of them neighbours. `jitter` breaks ties.

    The other arguments are those of `eliminate_sparse`.
    """
    ways_out = np.diff(chain.indptr[: count + 1]).astype(float) - 1
    ways_in = np.bincount(chain.indices, minlength=count)[:count]
    fill = ways_in * ways_out - ways_in - ways_out
    candidate = fill <= min(max_fill, max(8.0, float(np.quantile(fill, 0.4))))
    states = np.flatnonzero(candidate)
    between = chain[states][:, states].tocoo()
    tail, head = states[between.row], states[between.col]
    price = fill + jitter
    candidate[np.where(price[tail] > price[head], tail, head)] = False
    return np.asarray(candidate)
