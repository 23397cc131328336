"""P-values of t statistics, and their false discovery rates.

Reference: Benjamini and Hochberg, J R Stat Soc B 57(1), 1995.
"""

import numpy as np
import scipy
from numpy.polynomial import Chebyshev

from engine.base import Floats

_NEAR, _DEGREE = 8.0, 20
"""Up to this |t|, a polynomial of this degree gives the tail to 1e-9, relatively."""


def t_tail(t: Floats, freedom: Floats) -> Floats:
    """Return the chance that Student's t is above `t`.

    The exact function would take half the time of a test. Genes with no missing values share the
    most degrees of freedom, so for them the tail's logarithm is interpolated in asinh |t|.

    >>> t_tail(np.array([0.0, 1.0]), np.array([5.0, 1.0])).round(9)
    array([0.5 , 0.25])
    """
    most = np.nanmax(freedom, initial=1.0)
    log_tail = Chebyshev.interpolate(
        lambda u: np.log(scipy.special.stdtr(most, -np.sinh(u))), _DEGREE, [0, np.arcsinh(_NEAR)]
    )
    usual = (freedom == most) & (np.abs(t) <= _NEAR)
    tail, near = np.empty(t.shape), t[usual]
    beyond = np.exp(log_tail(np.arcsinh(np.abs(near)))).clip(max=0.5)
    tail[usual] = np.where(near < 0, 1 - beyond, beyond)
    tail[~usual] = scipy.special.stdtr(np.broadcast_to(freedom, t.shape)[~usual], -t[~usual])
    return tail


def false_discovery_rates(p: Floats) -> Floats:
    """Adjust each row: the i-th smallest of m gets the least p_j m / j for j >= i.

    NaN stays NaN, and does not count as a test.

    >>> false_discovery_rates(np.array([[0.01, np.nan, 0.04, 0.03]]))
    array([[0.03,  nan, 0.04, 0.04]])
    """
    rates = np.full(p.shape, np.nan)
    for row, result in zip(p, rates, strict=True):
        tested = np.flatnonzero(~np.isnan(row))
        falling = tested[np.argsort(-row[tested])]
        scaled = row[falling] * (len(tested) / np.arange(len(tested), 0, -1))
        result[falling] = np.minimum.accumulate(scaled)
    return rates
