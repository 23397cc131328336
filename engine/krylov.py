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
_FOLD, _WORTH_FOLDING = 16, 100_000
_STRIDE = 3
"""BiCGSTAB's own arithmetic outweighs a very sparse product, so it works on I - M ** 3."""


def solve(step: Operator, rhs: Floats, allowed: Floats, *, symmetric: bool) -> Floats:
    """Approximate the x for which x - M x is `rhs`, column by column.

    Parameters
    ----------
    step
        Multiplies a block of columns by M.
    rhs
        A right-hand side in each column.
    allowed
        The largest acceptable residual, entry by entry.
    symmetric
        Whether M is. Conjugate gradients are used if so, and BiCGSTAB if not.

    Examples
    --------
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
        return np.ascontiguousarray(np.subtract(x, moved, out=moved))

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
    if not _is_worth_folding(left):
        return np.asarray(np.einsum("ij,ij->j", left, right))
    sums = [np.einsum("ij,ij->j", a, b) for a, b in zip(_folded(left), _folded(right), strict=True)]
    return np.asarray(np.concatenate(sums).reshape(-1, left.shape[1]).sum(axis=0))


def _times(block: Floats, factors: Floats, out: Floats) -> Floats:
    """Multiply each column by its factor, into an array in C order."""
    if not _is_worth_folding(block):
        return np.multiply(block, factors, out=out)
    for part, result in zip(_folded(block), _folded(out), strict=True):
        np.multiply(part, np.tile(factors, part.shape[1] // len(factors)), out=result)
    return out


def _is_worth_folding(block: Floats) -> bool:
    """NumPy takes twice as long over many short rows as over fewer long ones."""
    return block.shape[1] > 1 and block.size > _WORTH_FOLDING


def _folded(block: Floats) -> list[Floats]:
    """Lay rows side by side. Those that are left over come second."""
    whole = len(block) - len(block) % _FOLD
    return [block[:whole].reshape(-1, _FOLD * block.shape[1]), block[whole:]]


def _conjugate_gradient(
    apply: Operator, rhs: Floats, unfinished: Callable[[Floats, Floats], Bools]
) -> Floats:
    """Solve `apply(x) = rhs` for a symmetric positive definite operator.

    `unfinished` takes the residuals and their squared norms, and marks the columns to go on with.
    """
    x, residual, direction = np.zeros_like(rhs), rhs.copy(), rhs.copy()
    norm = dot(residual, residual)
    for _ in range(MAX_PRODUCTS):
        active = unfinished(residual, norm)
        if not active.any():
            break
        image = apply(direction)
        step = _ratio(norm, dot(direction, image), active)
        residual -= _times(image, step, out=image)
        x += _times(direction, step, out=image)
        previous, norm = norm, dot(residual, residual)
        _times(direction, _ratio(norm, previous, active), out=direction)
        direction += residual
    return x


def _bicgstab(
    apply: Operator, rhs: Floats, unfinished: Callable[[Floats, Floats], Bools]
) -> Floats:
    """Solve `apply(x) = rhs` for any operator. The arguments are `_conjugate_gradient`'s."""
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
    """Divide in the `active` columns, and give the others 0, so that they take no step."""
    return np.where(active & (below != 0), above / below, 0.0)
