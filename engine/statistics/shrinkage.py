"""Pull uncertain changes towards zero, by as much as the whole table suggests.

The true changes follow a mixture of normals N(0, v_k) on a fixed grid that starts at v = 0, and an
estimate b adds noise of its standard error s. With L_k = N(b; 0, v_k + s^2), the weights w
maximise the sum of log(L w) over the genes, and the posterior mean is

    b sum_k w_k L_k v_k / (v_k + s^2) / sum_k w_k L_k

The grid and the lean towards no change are those of ashr with `mixcompdist = "normal"`.

Reference: Stephens, Biostatistics 18(2), 2017, doi:10.1093/biostatistics/kxw041.
"""

import numpy as np

from engine.base import Bools, ConvergenceError, Floats

_UNCHANGED = 9
"""Imagined genes that surely did not change. They settle what the table leaves open."""
_MAX_WIDTHS = 64
_EXACT, _BOUNDLESS = 1e-10, 1e10
"""Errors and changes beyond these count as zero and as infinite, so no square overflows."""
_TOLERANCE, _MAX_STEPS = 1e-9, 200


def shrunken(change: Floats, error: Floats) -> Floats:
    """Return the posterior mean of each change, with a prior fitted to each condition.

    A change stays as it is if it is missing or infinite or its error is 0, and otherwise becomes 0
    if its error is infinite. One that lacks its error takes the row's median error. None of these
    has a say in the prior, and a row with no others stays as it is.

    Parameters
    ----------
    change
        Log2 changes, conditions by genes.
    error
        Their standard errors.

    Examples
    --------
    >>> shrunken(np.array([[4.0, 4.0, 0.1, np.nan]]), np.array([[0.1, 5.0, 0.1, 0.1]])).round(1)
    array([[4. , 0.1, 0. , nan]])
    """
    result = change.astype(float)
    for row, errors in zip(result, np.abs(error), strict=True):
        finite = np.abs(row) < _BOUNDLESS
        row[finite & (errors >= _BOUNDLESS)] = 0.0
        usable = finite & (errors > _EXACT) & (errors < _BOUNDLESS)
        if usable.any():
            genes = usable | (finite & np.isnan(errors))
            filled = np.where(usable, errors, np.median(errors[usable]))
            row[genes] = _posterior_means(row[genes], filled[genes], usable[genes])
    return result


def _posterior_means(change: Floats, error: Floats, fitted: Bools) -> Floats:
    """Shrink each `change` by its `error`, under a prior learnt from the genes marked `fitted`."""
    prior = _prior_grid(change[fitted], error[fitted])[:, None] ** 2
    precision = 1 / (prior + error**2)
    likelihood = np.log(precision) - change**2 * precision
    likelihood -= likelihood.max(axis=0)
    likelihood = np.exp(likelihood.clip(min=-200) / 2)  # subnormal numbers are slow
    weights = _mixture_weights(likelihood.compress(fitted, axis=1))
    kept = (weights * prior.ravel()) @ (likelihood * precision) / (weights @ likelihood)
    return np.asarray(change * kept)


def _prior_grid(change: Floats, error: Floats) -> Floats:
    """Return 0, and steps of sqrt(2) from well below any error to well above any change."""
    low, excess = error.min() / 10, np.max(change**2 - error**2)
    high = max(2 * np.sqrt(excess), low) if excess > 0 else 8 * low
    steps = int(np.ceil(2 * np.log2(high / low) - 1e-9))
    return np.append(0.0, high * np.exp2(np.linspace(-steps / 2, 0, min(steps + 1, _MAX_WIDTHS))))


def _mixture_weights(likelihood: Floats) -> Floats:
    """Maximise mean(log(w L)) - sum(w) over w >= 0, whose best w adds up to 1.

    EM takes thousands of steps, as neighbouring widths are so alike. This is Newton's method on
    the conditions gradient = z and w z = mu, with mu falling to 0 (primal-dual interior point).
    """
    count, genes = likelihood.shape
    unchanged = np.zeros((count, _UNCHANGED))
    unchanged[0] = 1.0
    likelihood, genes = np.hstack([likelihood, unchanged]), genes + _UNCHANGED
    w, z, scaled = np.full(count, 1 / count), np.ones(count), np.empty_like(likelihood)
    for _ in range(_MAX_STEPS):
        np.multiply(likelihood, 1 / (w @ likelihood), out=scaled)
        gradient = 1 - scaled.mean(axis=1)
        if max(w @ z, np.abs(gradient - z).max()) < _TOLERANCE:
            return np.where((w < z) & (w * genes < 0.5), 0.0, w)  # those on their way to 0
        mu = max(w @ z, np.abs(w * (gradient - z)).sum()) / count / 10
        dw = np.linalg.solve(scaled @ scaled.T / genes + np.diag(z / w), mu / w - gradient)
        dz = (mu - z * dw) / w - z
        w, z = _damped_step(w, dw), _damped_step(z, dz)
    raise ConvergenceError("The prior for shrinking the changes was not found.")


def _damped_step(positive: Floats, step: Floats) -> Floats:
    """Take as much of a step as leaves every entry a twentieth of its size."""
    return np.asarray(positive + step / max(1.0, np.max(-step / positive) / 0.95))
