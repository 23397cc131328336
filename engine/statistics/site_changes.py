"""A site's change beyond that of its protein.

Reference: Kohler et al., Mol Cell Proteomics 22(1), 2023 (MSstatsPTM).
"""

from dataclasses import dataclass

import numpy as np
import scipy.special

from engine.base import Floats
from engine.graph import groups

_LEAST_Z = 1.0
"""Below this, a change over its z value is a ratio of two roundings, and no standard error."""
_FEWEST_PROTEINS, _CALM_SHARE, _OPPOSING_SLOPE, _CHANCE = 30, 0.8, -0.25, 0.001
_TWOFOLD, _FEWEST_MOVED, _FLAT, _MOSTLY = 1.0, 5, 1 / 3, 0.8


@dataclass(frozen=True)
class Difference:
    """Arrays of conditions by sites. Without errors, `error` and `p` are NaN."""

    change: Floats
    error: Floats
    p: Floats


def beyond_protein(
    site: Floats, site_error: Floats, protein: Floats, protein_error: Floats
) -> Difference:
    """Subtract from each site's log2 change its protein's, and add their variances.

    The two-sided p-value is that of a normal distribution, for which `normal_errors` makes the
    errors fit. A protein with no error is taken to be as uncertain as its site.

    >>> found = beyond_protein(*np.array([[[2.0]], [[0.3]], [[1.0]], [[0.4]]]))
    >>> found.change.item(), found.error.item(), round(found.p.item(), 4)
    (1.0, 0.5, 0.0455)
    """
    change = site - protein
    error = np.hypot(site_error, np.where(np.isnan(protein_error), site_error, protein_error))
    z = np.abs(change) / error.clip(min=np.finfo(float).eps)
    return Difference(change, error, 2 * scipy.special.ndtr(-z))


def look_protein_normalised(site: Floats, protein: Floats) -> bool:
    """Return True if sites look as they do once their proteins' changes were subtracted.

    As measured, a site follows its protein's true change and ignores its error, so the slope is
    between 0 and 1. Subtraction lowers that by 1. It shows best among the proteins that changed
    least, whose changes are mostly error, so those are also tested by themselves. Where proteins
    have hardly any error, it shows in sites that stay flat while their proteins double or halve.

    Parameters
    ----------
    site, protein
        The log2 changes of sites and of their proteins, conditions by sites. NaN if unknown.
    """
    from scipy.stats import spearmanr  # which is slow to import

    for own, of_protein in zip(site, protein, strict=True):
        paired = np.flatnonzero(np.isfinite(own) & np.isfinite(of_protein))
        amount, which = np.unique(of_protein[paired], return_inverse=True)
        signal = np.array([np.median(own[rows]) for rows in map(paired.take, groups(which))])
        is_flat = (np.abs(signal) < _FLAT * np.abs(amount))[np.abs(amount) >= _TWOFOLD]
        if len(is_flat) >= _FEWEST_MOVED and is_flat.mean() > _MOSTLY:
            return True
        if len(amount) < _FEWEST_PROTEINS:
            continue
        calmest_first = np.argsort(np.abs(amount - np.median(amount)))
        for rows in calmest_first, calmest_first[: int(_CALM_SHARE * len(amount))]:
            x, y = amount[rows], signal[rows]
            is_steep = np.cov(x, y)[0, 1] < _OPPOSING_SLOPE * x.var(ddof=1)
            if is_steep and spearmanr(x, y, alternative="less").pvalue < _CHANCE / (2 * len(site)):
                return True
    return False


def normal_errors(change: Floats, error: Floats | None, p: Floats) -> Floats:
    """Return the standard errors with which a normal distribution gives the changes their `p`.

    These allow for the few degrees of freedom of a t-test, and serve tables that state no errors.
    None is less than a stated one. Where neither is known, it is the median of its condition's.

    Parameters
    ----------
    change
        Log2 changes, conditions by genes.
    error
        The standard errors that the table states, if any.
    p
        Two-sided, unadjusted p-values, or NaN.

    Examples
    --------
    >>> normal_errors(np.array([[1.96, 0.0]]), None, np.array([[0.05, 1.0]])).round(2)
    array([[1., 1.]])
    """
    z = -scipy.special.ndtri(p.clip(min=np.finfo(float).tiny) / 2)
    implied = np.abs(change) / np.where(z >= _LEAST_Z, z, np.nan)
    found = implied if error is None else np.fmax(implied, error)
    for row, is_tested in zip(found, ~np.isnan(p), strict=True):
        if not (unknown := np.isnan(row)).all():
            row[unknown & is_tested] = np.median(row[~unknown])
    return np.asarray(found)
