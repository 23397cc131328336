"""Which samples of an experiment belong together."""

from dataclasses import dataclass

import numpy as np

from engine.base import Floats, Ints


@dataclass(frozen=True)
class Design:
    """Arrays with an entry for each sample.

    >>> Design(np.array([0, 0, 0, 1, 1, 2])).sizes
    array([3, 2, 1])
    """

    group: Ints
    """0 for the control, and 1, 2 and so on for the groups that are compared with it."""
    block: Ints | None = None
    """Samples with the same number share a baseline: a patient, a batch or a pair."""

    @property
    def sizes(self) -> Ints:
        """The number of samples in each group."""
        return np.bincount(self.group)

    def against_control(self, values: Floats) -> Floats:
        """Subtract each gene's mean in the controls. A gene that no control has becomes NaN.

        >>> Design(np.array([0, 0, 1])).against_control(np.array([[1.0], [3.0], [7.0]])).ravel()
        array([-1.,  1.,  5.])
        """
        return as_missing(values) - gene_means(values[self.group == 0])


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
