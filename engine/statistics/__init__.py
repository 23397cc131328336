"""What changed in an experiment, and how surely.

Arrays have a row for each sample or condition and a column for each gene, and NaN is missing.
Anything measured can stand for a gene: a protein, a site, an edge or a regulator.
"""

import numpy as np

from engine.base import Floats


def false_discovery_rates(p: Floats) -> Floats:
    """Adjust each row of p-values by the method of Benjamini and Hochberg (1995).

    The i-th smallest of m gets the least p_j m / j for j >= i. NaN stays NaN, and does not count as
    a test, where SciPy's `false_discovery_control` would refuse it.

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
