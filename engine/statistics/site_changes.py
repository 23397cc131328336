"""A site's change beyond that of its protein.

Reference: Kohler et al., Mol Cell Proteomics 22(1), 2023 (MSstatsPTM).
"""

from dataclasses import dataclass

import numpy as np
import scipy.special

from engine.base import Floats

_LEAST_Z = 1.0
"""Below this, a change over its z value is a ratio of two roundings, and no standard error."""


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
