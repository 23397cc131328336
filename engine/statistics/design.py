"""Which samples of an experiment belong together, and which of their groups are compared."""

from dataclasses import dataclass, replace

import numpy as np

from engine.base import Floats, Ints, Matrix
from engine.graph import groups

_BACKFITS = 5


@dataclass(frozen=True)
class Design:
    """The model `~ 0 + group + block + batches`, with the contrasts to test in it.

    >>> design = Design(np.array([0, 0, 0, 1, 1, 2]))
    >>> design.sizes, design.contrasts.tolist()
    (array([3, 2, 1]), [[-1.0, 1.0, 0.0], [-1.0, 0.0, 1.0]])
    """

    group: Ints
    """Each sample's group, numbered from 0. With crossed factors, a group is a combination."""
    block: Ints | None = None
    """Samples with the same number share a baseline: a patient, a batch or a pair."""
    batches: tuple[Ints, ...] = ()
    """Further factors that add to the baseline. These, unlike `block`, should have few levels."""
    weights: Floats | None = None
    """The `contrasts`, unless they are each group minus group 0."""
    controls: int = 1
    """How many of the first groups are controls. With none, the values are log ratios already."""

    @property
    def sizes(self) -> Ints:
        """The number of samples in each group."""
        return np.bincount(self.group)

    @property
    def contrasts(self) -> Floats:
        """A row for each comparison, with the weight of each group's mean in it."""
        each = np.eye(len(self.sizes))
        return each[1:] - each[0] if self.weights is None else self.weights

    def testing(self, contrasts: Floats) -> "Design":
        """Return the same model with other contrasts."""
        return replace(self, weights=contrasts)

    def against_control(self, values: Floats) -> Floats:
        """Subtract each gene's mean in the controls. A gene that no control has becomes NaN.

        >>> Design(np.array([0, 0, 1])).against_control(np.array([[1.0], [3.0], [7.0]])).ravel()
        array([-1.,  1.,  5.])
        """
        baseline = gene_means(values[self.group < self.controls]) if self.controls else 0.0
        return as_missing(values) - baseline


def without_blocks(values: Floats, design: Design) -> Floats:
    """Return a copy of `values`, samples by genes, with blocks and batches removed by backfitting.

    >>> pairs = Design(np.array([0, 1, 0, 1]), np.array([0, 0, 1, 1]))
    >>> without_blocks(np.array([[0.0], [2], [10], [12]]), pairs).ravel()
    array([5., 7., 5., 7.])
    """

    def means(table: Floats, labels: Ints) -> Floats:
        return np.array([gene_means(table[rows]) for rows in groups(labels)])[labels]

    values = values.copy()
    factors = [factor for factor in (design.block, *design.batches) if factor is not None]
    for factor in factors * _BACKFITS:
        values -= means(values - means(values, design.group), factor)
    return values


def as_missing(values: Floats) -> Floats:
    """Return a copy with NaN for what is infinite, such as the logarithm of an intensity of 0."""
    return np.where(np.isinf(values), np.nan, values)


def zero_filled(values: Floats) -> Floats:
    """Return a copy with 0 for what is not finite.

    >>> zero_filled(np.array([-2.0, np.nan, np.inf, 3.0]))
    array([-2.,  0.,  0.,  3.])
    """
    return np.where(np.isfinite(values), values, 0.0)


def gene_means(values: Floats) -> Floats:
    """Return the mean of each column's finite values, or NaN if it has none."""
    with np.errstate(invalid="ignore"):
        return np.asarray(zero_filled(values).sum(axis=0) / np.isfinite(values).sum(axis=0))


def pooled_means(values: Floats, membership: Matrix) -> Floats:
    """Average the finite values in each set of columns. A set that has none gets NaN.

    Parameters
    ----------
    values
        Samples or conditions by features.
    membership
        Features by sets, with 1 where a feature belongs to a set.

    Examples
    --------
    >>> pooled_means(np.array([[1.0, 3, np.nan]]), Matrix(np.array([[1.0, 0], [1, 0], [1, 1]])))
    array([[ 2., nan]])
    """
    with np.errstate(invalid="ignore"):
        return np.asarray(zero_filled(values) @ membership / (np.isfinite(values) @ membership))
