"""Krylov solvers that advance many right-hand sides with one sparse product a step.

Each column of a block is its own linear system. The solvers stop when every entry of the residual
is within `allowed`, or when they run out of steps. They promise nothing: callers prove the
accuracy they need from the true residual.
"""

from collections.abc import Callable

import numpy as np

from engine.base import Bools, Floats

Operator = Callable[[Floats], Floats]

BLOCK = 16
"""Systems solved together: enough to share the reading of the matrix, few enough for cache."""

MAX_PRODUCTS = 900
_STRIDE = 3
"""BiCGSTAB's own arithmetic outweighs a very sparse product, so it works on I - M ** 3."""


def solve(step: Operator, rhs: Floats, allowed: Floats, *, symmetric: bool) -> Floats:
    """Approximate the x for which x - M x is `rhs`, column by column. `step` multiplies by M.

    >>> moves = np.array([[0.0, 0.5], [0.5, 0.0]])
    >>> solve(moves.dot, np.array([[3.0], [0.0]]), np.full((2, 1), 1e-12), symmetric=True).ravel()
    array([4., 2.])
    """
    bound = dot(allowed, allowed)

    def unfinished(residual: Floats, norm: Floats) -> Bools:
        too_large = norm > bound  # implies that some entry is too large, and costs nothing
        if too_large.any():
            return too_large | (norm > 1e-8 * bound)
        return np.asarray((np.abs(residual) > allowed).any(axis=0))

    def apply(x: Floats) -> Floats:
        moved = x
        for _ in range(1 if symmetric else _STRIDE):
            moved = step(moved)
        return np.subtract(x, moved, out=moved)

    with np.errstate(all="ignore"):
        if symmetric:
            return _conjugate_gradient(apply, rhs, unfinished)
        # (I - M)(I + M + M^2) = I - M^3, so both systems have the same residual.
        x = strided = _bicgstab(apply, rhs, unfinished)
        for _ in range(_STRIDE - 1):
            x = strided + step(x)
        return x


def dot(left: Floats, right: Floats) -> Floats:
    """Return the dot product of each pair of columns."""
    return np.asarray(np.einsum("ij,ij->j", left, right))


def _conjugate_gradient(
    apply: Operator, rhs: Floats, unfinished: Callable[[Floats, Floats], Bools]
) -> Floats:
    x, residual, direction = np.zeros_like(rhs), rhs.copy(), rhs.copy()
    norm = dot(residual, residual)
    for _ in range(MAX_PRODUCTS):
        active = unfinished(residual, norm)
        if not active.any():
            break
        image = apply(direction)
        step = _ratio(norm, dot(direction, image), active)
        image *= step
        residual -= image
        x += np.multiply(direction, step, out=image)
        previous, norm = norm, dot(residual, residual)
        direction *= _ratio(norm, previous, active)
        direction += residual
    return x


def _bicgstab(
    apply: Operator, rhs: Floats, unfinished: Callable[[Floats, Floats], Bools]
) -> Floats:
    # The textbook shadow vector, the right-hand side, breaks down at once when that is sparse.
    noise = np.random.default_rng(0).uniform(-0.5, 0.5, len(rhs))
    shadow = noise.astype(rhs.dtype).repeat(rhs.shape[1]).reshape(rhs.shape)
    x, residual, direction = np.zeros_like(rhs), rhs.copy(), rhs.copy()
    rho = dot(shadow, residual)
    for _ in range(MAX_PRODUCTS // (2 * _STRIDE)):
        active = unfinished(residual, dot(residual, residual))
        if not active.any():
            break
        image = apply(direction)
        alpha = _ratio(rho, dot(shadow, image), active)
        residual -= alpha * image
        smoothed = apply(residual)
        omega = _ratio(dot(smoothed, residual), dot(smoothed, smoothed), active)
        x += alpha * direction + omega * residual
        residual -= omega * smoothed
        previous, rho = rho, dot(shadow, residual)
        direction -= omega * image
        direction *= _ratio(rho * alpha, previous * omega, active)
        direction += residual
    return x


def _ratio(above: Floats, below: Floats, active: Bools) -> Floats:
    return np.where(active & (below != 0), above / below, 0.0)
