"""The activity of transcription factors and kinases, read from their targets (decoupler's ULM).

The values of all n measured genes are regressed on a regulator's signed targets, with 0 for the
other genes. Its activity is the t value of the slope. With r the correlation of the two,

    t = r sqrt((n - 2) / (1 - r^2))

so sparse products give the sums for all regulators and conditions at once.

Reference: Badia-i-Mompel et al., Bioinform Adv 2(1), 2022, doi:10.1093/bioadv/vbac016.
"""

from dataclasses import dataclass

import numpy as np
import scipy

from engine.base import Floats, Ints, Matrix
from engine.statistics import false_discovery_rates
from engine.statistics.design import Design, gene_means, zero_filled
from engine.statistics.linear_model import Comparison, compare_groups

FACTOR_TARGETS, KINASE_TARGETS = 5, 3
"""The measured targets that a regulator needs."""

_ROUNDING = 1e-12
"""A spread below this share of the sum of squares belongs to values that are equal."""


@dataclass(frozen=True)
class Activity:
    """Arrays with a row for each condition and a column for each regulator."""

    t: Floats
    """NaN for a regulator with too few measured targets."""
    p: Floats
    fdr: Floats
    """Over the scored regulators of one row."""
    targets: Ints
    """How many are measured."""


def activity(targets: Matrix, values: Floats, *, least_targets: int = FACTOR_TARGETS) -> Activity:
    """Score every regulator in every condition by a univariate linear model.

    Parameters
    ----------
    targets
        Regulators by genes: the sign or signed weight of each target.
    values
        Conditions by genes. It should hold every measured gene, whether or not it is anyone's
        target. NaN and infinite values are missing.
    least_targets
        A regulator with fewer measured targets gets NaN.

    Examples
    --------
    >>> targets = Matrix(np.array([[1.0, 1, -1, 0, 0]]))
    >>> activity(targets, np.array([[2.0, 1, -2, 0, 0.5]]), least_targets=3).t.round(2)
    array([[5.1]])
    """
    means, present = gene_means(values.T), np.isfinite(values)
    centred = zero_filled(values - means[:, None])
    n, value_spread = present.sum(axis=1), (centred**2).sum(axis=1)
    sums, squares, measured = (
        part @ present.T.astype(float) for part in (targets, targets * targets, targets != 0)
    )
    with np.errstate(invalid="ignore", divide="ignore"):
        target_spread = squares - sums**2 / n
        r = targets @ centred.T / np.sqrt(target_spread * value_spread)
        t = r * np.sqrt((n - 2) / np.maximum(1 - r * r, np.finfo(float).eps))
    varies = (target_spread > _ROUNDING * squares) & (value_spread > _ROUNDING * n * means**2)
    t = np.where(varies & (measured >= least_targets) & (n > 2), t, np.nan).T
    p = 2 * scipy.special.stdtr(n[:, None] - 2, -np.abs(t))
    return Activity(t, p, false_discovery_rates(p), measured.T.astype(np.intp))


def target_means(targets: Matrix, values: Floats) -> Floats:
    """Return the mean signed change of each regulator's targets, relative to the mean gene.

    The arguments are those of `activity`, and the result is conditions by regulators.

    >>> target_means(Matrix(np.array([[1.0, -1, 0, 0]])), np.array([[3.0, -1, -2, np.nan]]))
    array([[2.]])
    """
    centred = values.T - gene_means(values.T)
    with np.errstate(invalid="ignore"):
        return np.asarray(targets @ zero_filled(centred) / (abs(targets) @ np.isfinite(centred))).T


def compare_activity(
    targets: Matrix, values: Floats, design: Design, *, least_targets: int = FACTOR_TARGETS
) -> Comparison:
    """Score regulators in each sample against the controls' mean, and test between the groups.

    Parameters
    ----------
    targets, least_targets
        As for `activity`.
    values
        Log2 values, samples by genes.
    design
        The group and block of each sample.
    """
    scores = activity(targets, design.against_control(values), least_targets=least_targets)
    return compare_groups(scores.t, design)
