"""The activity of transcription factors and kinases, read from their targets (decoupler's ULM).

The values of all n measured genes are regressed on a regulator's signed weights, with 0 for the
genes that are not its targets. Its activity is the t value of the slope. With r their correlation,

    t = r sqrt((n - 2) / (1 - r^2))

so sparse products give the sums for all regulators and conditions at once. Genes are not
independent, so t ranks regulators and is no test. A finding must pass two:
`against_other_genes`, and one of whether its targets changed at all.

Reference: Badia-i-Mompel et al., Bioinform Adv 2(1), 2022, doi:10.1093/bioadv/vbac016.
"""

from dataclasses import dataclass

import numpy as np
import scipy

from engine.base import Bools, Floats, Ints, Matrix
from engine.statistics.design import Design, gene_means, zero_filled
from engine.statistics.gene_sets import normal_scores
from engine.statistics.linear_model import Comparison, compare_groups

FACTOR_TARGETS = 5
"""The number of measured targets that a transcription factor needs in order to be scored."""

KINASE_TARGETS = 2
"""The same for a kinase or phosphatase, of whose sites far fewer are known."""

SPECIFICITY = 2
"""The power of a link's share of the best support for its target, in `link_weights`."""

ECHO = 3.0
"""A regulator whose |t| falls below this once stronger ones are regressed out is their echo."""

RELATED = 0.1
"""The least correlation of two regulators' weights for them to count as one family."""

LEAST_FALL = 0.4
"""The share of its t that a regulator must lose to others, in order to be an echo."""

_ROUNDING = 1e-12
"""A spread below this share of the sum of squares belongs to values that are equal."""
_MAD_TO_SD = 1.4826
"""The standard deviation of a normal distribution, in median absolute deviations."""


@dataclass(frozen=True)
class Activity:
    """Arrays with a row for each condition and a column for each regulator."""

    t: Floats
    """NaN for a regulator with too few measured targets."""
    targets: Ints
    """How many are measured."""
    evidence: Floats
    """The sum of their squared weights."""

    def shrunken(self, half: float) -> Floats:
        """Return t sqrt(e / (e + `half`)), where e is the `evidence`.

        Of hundreds of regulators with a few doubtful targets, one always scores by luck.
        """
        return np.asarray(self.t * np.sqrt(self.evidence / (self.evidence + half)))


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
    present = np.isfinite(values)
    n = present.sum(axis=1)
    means = gene_means(values.T)
    centred = zero_filled(values - means[:, None])
    value_spread = (centred**2).sum(axis=1)
    sums, squares, measured = (
        part @ present.T.astype(float) for part in (targets, targets * targets, targets != 0)
    )
    with np.errstate(invalid="ignore", divide="ignore"):
        target_spread = squares - sums**2 / n
        t = _t_value(targets @ centred.T / np.sqrt(target_spread * value_spread), n)
    varies = (target_spread > _ROUNDING * squares) & (value_spread > _ROUNDING * n * means**2)
    t = np.where(varies & (measured >= least_targets) & (n > 2), t, np.nan).T
    return Activity(t, measured.T.astype(np.intp), squares.T)


def _t_value(r: Floats, n: Ints | int) -> Floats:
    """Convert a correlation `r` of `n` pairs to the t value of the regression's slope."""
    return np.asarray(r * np.sqrt((n - 2) / np.maximum(1 - r * r, np.finfo(float).eps)))


def link_weights(support: Floats, target: Ints) -> Floats:
    """Weigh each link by its `support` s, as s (s / b)^2, where b is the best for its `target`.

    A gene that is better known as another regulator's target says little about this one.

    >>> link_weights(np.array([1.0, 2, 1]), np.array([0, 0, 1]))
    array([0.25, 2.  , 1.  ])
    """
    best = np.zeros(target.max(initial=0) + 1)
    np.maximum.at(best, target, support)
    return np.asarray(support * (support / best[target]) ** SPECIFICITY)


def damped(values: Floats, raw: Floats) -> Floats:
    """Return asinh(z / 2) of the robust z-scores of `values`, so that outliers weigh less.

    Both arrays are conditions by genes. The scale is that of the `raw` changes, since shrinkage
    pulls most values to 0.
    """
    result = values.copy()
    for row, changes in zip(result, raw, strict=True):
        finite = changes[np.isfinite(changes)]
        spread = _MAD_TO_SD * np.median(np.abs(finite - np.median(finite))) if len(finite) else 0.0
        if spread > 0:
            row[:] = np.arcsinh((row - np.nanmedian(row)) / (2 * spread))
    return result


def target_means(targets: Matrix, values: Floats) -> Floats:
    """Return the weighted mean of each regulator's signed targets, relative to the mean gene.

    The arguments are those of `activity`, and the result is conditions by regulators.

    >>> target_means(Matrix(np.array([[1.0, -1, 0, 0]])), np.array([[3.0, -1, -2, np.nan]]))
    array([[2.]])
    """
    centred = values.T - gene_means(values.T)
    with np.errstate(invalid="ignore"):
        return np.asarray(targets @ zero_filled(centred) / (abs(targets) @ np.isfinite(centred))).T


def compare_activity(targets: Matrix, values: Floats, design: Design) -> Comparison:
    """Test between groups of samples whether each regulator's targets move at all.

    A sample's score is its `target_means`, scaled so that few targets and many are equally noisy,
    as the moderated test assumes. `values` are log2, samples by genes.
    """
    scale = abs(targets).sum(axis=1) / np.sqrt((targets * targets).sum(axis=1).clip(_ROUNDING))
    return compare_groups(scale * target_means(targets, design.against_control(values)), design)


def against_other_genes(targets: Matrix, values: Floats, direction: Floats) -> Floats:
    """Return the p-values of a competitive test: whether targets move more than other genes.

    The weighted sum of normal scores of rank is nearly normal however the values are distributed.
    `targets` and `values` are as for `activity`, and `direction` as for `in_direction`.
    """
    z = activity(targets, np.array(list(map(normal_scores, values))), least_targets=1).t
    n = np.isfinite(values).sum(axis=1, keepdims=True)
    return in_direction(2 * scipy.special.stdtr(n - 2, -np.abs(z)), z, direction)


def in_direction(p: Floats, change: Floats, direction: Floats) -> Floats:
    """Keep a two-sided `p` where its `change` has the sign of `direction`, and else return 1.

    It is NaN where `direction` or `p` is.
    """
    return np.where(np.isnan(direction + p), np.nan, np.where(change * direction > 0, p, 1.0))


def group_echoes(
    targets: Matrix, values: Floats, strength: Floats, tier: Floats, family: Ints
) -> Ints:
    """Group regulators that rise together because they share targets, under the one that leads.

    The strongest leads. It is regressed out of the values' normal scores and of the others'
    weights. Those whose t then falls by `LEAST_FALL` to below `ECHO` are its echoes, as are its
    relatives that move its way. This repeats with the one that has most strength left.

    Parameters
    ----------
    targets
        The regulators to group, by genes, as for `activity`.
    values
        The change of each gene in one condition.
    strength
        Each regulator's signed activity.
    tier
        One of a higher tier leads only if none of a lower one is left. With infinity it never does.
    family
        A label that relatives share. They must also share targets, as `RELATED` says.

    Returns
    -------
    For each regulator the position of its leader, which may be itself, or -1 if it has none.

    Examples
    --------
    >>> targets = Matrix(np.array([[1.0] * 3 + [0] * 27, [1] * 6 + [0] * 24]))
    >>> values = np.r_[[3.0] * 6, np.linspace(-1, 1, 24)]
    >>> group_echoes(targets, values, np.array([4.0, 12]), np.zeros(2), np.arange(2))
    array([1, 1])
    """
    residual, n = _correlations(targets, values)
    is_related = (family[:, None] == family) & (residual[:-1, :-1] >= RELATED)
    is_related &= np.outer(strength, strength) > 0

    def remaining_t() -> Floats:
        spread = residual.diagonal().clip(_ROUNDING)
        r = residual[:-1, -1] / np.sqrt(spread[:-1] * spread[-1])
        return _t_value(r * np.sign(strength), n)

    leader = np.full(len(strength), -1)
    t = initial_t = remaining_t()
    share_lost = np.zeros(len(strength))
    largest_fall = np.zeros(len(strength))  # in t, on regressing out any one leader
    fell_to = np.full(len(strength), -1)  # that leader
    while (free := np.flatnonzero((leader < 0) & np.isfinite(tier))).size:
        strength_left = np.abs(strength) * (1 - share_lost)
        best = free[np.lexsort((-strength_left[free], tier[free]))[0]]
        leader[(leader < 0) & is_related[best]] = best
        # One step of Gaussian elimination leaves the covariances given `best`.
        residual -= np.outer(residual[best], residual[best]) / max(residual[best, best], _ROUNDING)
        previous_t, t = t, remaining_t()
        fell_to[previous_t - t > largest_fall] = best
        largest_fall = np.maximum(largest_fall, previous_t - t)
        share_lost = (initial_t - t) / np.maximum(initial_t, ECHO)
        is_echo: Bools = (leader < 0) & (t < ECHO) & (share_lost > LEAST_FALL)
        leader[is_echo] = fell_to[is_echo]
    return leader


def _correlations(targets: Matrix, values: Floats) -> tuple[Floats, int]:
    """Correlate the regulators' weights and, in the last row, the normal scores of `values`.

    Returns the matrix, and the number of genes with a value, over which it was taken.
    """
    present = np.isfinite(values)
    n = int(present.sum())
    rows = scipy.sparse.vstack([targets[:, present], normal_scores(values)[None, present]])
    sums = rows.sum(axis=1)
    products = (rows @ rows.T).toarray() - np.outer(sums, sums) / n
    return products / np.sqrt(np.outer(products.diagonal(), products.diagonal())), n
