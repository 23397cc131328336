"""Krylov solvers that advance many right-hand sides with one sparse product a step.

Each row of a block is its own linear system. The solvers stop when every entry of the residual
is within `allowed`, or when they run out of steps. They promise nothing: callers prove the
accuracy they need from the true residual.
"""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import numpy as np

from engine.base import Bools, Floats

Operator = Callable[[Floats], Floats]
T = TypeVar("T")

MAX_STEPS = 600
BLOCK_ROWS = 16
"""Systems in one block: enough to share the cost of reading the matrix, few enough for cache."""

THREADED_ARCS = 50_000
"""Below this, products are too short for threads to pay."""


def in_blocks(solve: Callable[[slice], T], count: int, arcs: int) -> Iterator[T]:
    """Call `solve` on consecutive slices of `count` systems, on several cores where that pays."""
    workers = min(os.cpu_count() or 1, 8) if arcs >= THREADED_ARCS else 1
    rounds = -(-count // (BLOCK_ROWS * workers))
    width = -(-count // (rounds * workers))
    pool = ThreadPoolExecutor(workers)
    try:
        yield from pool.map(solve, (slice(k, k + width) for k in range(0, count, width)))
    finally:
        pool.shutdown(cancel_futures=True)


def solve(apply: Operator, rhs: Floats, allowed: Floats, *, symmetric: bool) -> Floats:
    """Approximate the x for which `apply(x)` is `rhs`, row by row.

    >>> matrix = np.array([[2.0, -1.0], [-1.0, 2.0]])
    >>> solve(lambda x: x @ matrix, np.array([[1.0, 0.0]]), np.full((1, 2), 1e-12), symmetric=True)
    array([[0.66666667, 0.33333333]])
    """
    bound = _dot(allowed, allowed)

    def unfinished(residual: Floats, norm: Floats) -> Bools:
        too_large = norm > bound  # implies that some entry is too large, and costs nothing
        if too_large.any():
            return too_large | (norm > 1e-8 * bound)
        return np.asarray((np.abs(residual) > allowed).any(axis=1, keepdims=True))

    with np.errstate(all="ignore"):
        return (_conjugate_gradient if symmetric else _bicgstab)(apply, rhs, unfinished)


def _conjugate_gradient(
    apply: Operator, rhs: Floats, unfinished: Callable[[Floats, Floats], Bools]
) -> Floats:
    x, residual, direction = np.zeros_like(rhs), rhs.copy(), rhs.copy()
    norm = _dot(residual, residual)
    for _ in range(MAX_STEPS):
        active = unfinished(residual, norm)
        if not active.any():
            break
        image = apply(direction)
        step = _ratio(norm, _dot(direction, image), active)
        image *= step
        residual -= image
        x += np.multiply(direction, step, out=image)
        previous, norm = norm, _dot(residual, residual)
        direction *= _ratio(norm, previous, active)
        direction += residual
    return x


def _bicgstab(
    apply: Operator, rhs: Floats, unfinished: Callable[[Floats, Floats], Bools]
) -> Floats:
    # The textbook shadow vector, the right-hand side, breaks down at once when that is sparse.
    shadow = np.broadcast_to(np.random.default_rng(0).normal(size=rhs.shape[1]), rhs.shape)
    x, residual, direction = np.zeros_like(rhs), rhs.copy(), rhs.copy()
    rho = _dot(shadow, residual)
    for _ in range(MAX_STEPS // 2):
        active = unfinished(residual, _dot(residual, residual))
        if not active.any():
            break
        image = apply(direction)
        alpha = _ratio(rho, _dot(shadow, image), active)
        residual -= alpha * image
        smoothed = apply(residual)
        omega = _ratio(_dot(smoothed, residual), _dot(smoothed, smoothed), active)
        x += alpha * direction + omega * residual
        residual -= omega * smoothed
        previous, rho = rho, _dot(shadow, residual)
        direction -= omega * image
        direction *= _ratio(rho * alpha, previous * omega, active)
        direction += residual
    return x


def _dot(left: Floats, right: Floats) -> Floats:
    return np.asarray(np.einsum("ij,ij->i", left, right))[:, None]


def _ratio(above: Floats, below: Floats, active: Bools) -> Floats:
    return np.where(active & (below != 0), above / below, 0.0)
