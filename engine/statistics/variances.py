"""The prior that lets genes share what they know of their variances.

If a variance s^2 has d degrees of freedom, and the true ones follow s0^2 d0 / chi^2(d0), then

    e = log s^2 - digamma(d / 2) + log(d / 2)

has mean log s0^2 - digamma(d0 / 2) + log(d0 / 2) and variance trigamma(d / 2) + trigamma(d0 / 2).
Matching both gives d0 and s0^2. With a trend, the mean is a natural cubic spline.

References: Smyth, Stat Appl Genet Mol Biol 3(1), 2004, doi:10.2202/1544-6115.1027;
Law, Chen, Shi and Smyth, Genome Biol 15:R29, 2014, doi:10.1186/gb-2014-15-2-r29.
"""

import numpy as np
import scipy  # which loads `special` only once that is used

from engine.base import Floats, Ints

_ROUNDING = 1e-20
"""A variance below this belongs to values that are equal."""
_FLOOR = 1e-5
"""Of the median variance. The logarithm of a smaller one would outweigh all others."""
_GENES_FOR_KNOTS = 0, 3, 6, 30
"""How many genes a trend needs for its first, second, third and fourth knot, as in limma."""


def moderated(
    variance: Floats, freedom: Ints, level: Floats | None = None
) -> tuple[Floats, Floats]:
    """Return each gene's posterior variance, (d0 s0^2 + d s^2) / (d0 + d), and its d0 + d.

    With `level`, s0^2 follows it. Genes of equal values have no say in the prior, although they
    do in limma: a few imputed rows would switch moderation off for all. If no gene varies, all
    get NaN.

    These differ less than chance alone would make them, so all take their mean:

    >>> moderated(np.array([0.9, 1.0, 1.1]), np.array([4, 4, 4]))
    (array([1., 1., 1.]), array([12., 12., 12.]))
    """
    varies = variance > _ROUNDING
    if varies.sum() < 2:
        return np.where(varies, variance, np.nan), np.where(varies, freedom, np.nan)
    floored = np.maximum(variance[varies], _FLOOR * np.median(variance[varies]))
    half, kind = np.arange(1, freedom.max() + 1) / 2, freedom[varies] - 1
    e = np.log(floored) + (np.log(half) - scipy.special.digamma(half))[kind]
    basis = np.ones((1, len(variance))) if level is None else _spline(level, level[varies])
    known = basis[:, varies]
    weights, _, rank, _ = np.linalg.lstsq(known @ known.T, known @ e)
    mean = weights @ basis
    spread = np.sum((e - mean[varies]) ** 2) / (len(e) - rank)
    excess = spread - scipy.special.polygamma(1, half)[kind].mean()

    pooled = float(freedom[varies].sum())  # all that there is to share
    if excess <= 0:
        prior = np.exp(mean) if len(basis) > 1 else np.full(len(mean), floored.mean())
        return prior, np.full(len(mean), pooled)
    d0 = 2 * _inverse_trigamma(excess)
    prior = np.exp(mean + scipy.special.digamma(d0 / 2) - np.log(d0 / 2))
    return (d0 * prior + freedom * variance) / (d0 + freedom), np.minimum(d0 + freedom, pooled)


def _spline(level: Floats, known: Floats) -> Floats:
    """Return rows that span the natural cubic splines with knots at even quantiles of `known`."""
    count = sum(len(known) >= genes for genes in _GENES_FOR_KNOTS)
    knots = np.unique(np.quantile(known, np.linspace(0, 1, count)))
    if len(knots) < 2:
        return np.ones((1, len(level)))
    x, knots = ((points - knots[0]) / np.ptp(knots) for points in (level, knots[:, None]))
    beyond = np.maximum(x - knots, 0)
    cubes = beyond * beyond * beyond
    bends = (cubes[:-1] - cubes[-1]) / (1 - knots[:-1])
    return np.vstack([np.ones(len(x)), x, bends[:-1] - bends[-1]])


def _inverse_trigamma(target: float) -> float:
    """Solve by Newton's method on 1 / trigamma, which is convex and close to y - 1/2."""
    y, step = 0.5 + 1 / target, np.inf
    while step > 1e-10 * y:
        value, slope = scipy.special.polygamma([1, 2], y)
        step = value * (value / target - 1) / slope
        y -= step
    return y
