"""From log2 intensities with missing values to values that can be compared between samples."""

import numpy as np

from engine.base import Bools, Floats
from engine.flux import median
from engine.graph import groups
from engine.statistics.design import Design, as_missing, gene_means


def normalised(values: Floats, design: Design) -> Floats:
    """Align the samples' medians, and give NaN to the genes that are barely detected."""
    return median_aligned(np.where(detected(values, design), values, np.nan))


def detected(values: Floats, design: Design) -> Bools:
    """Mark the genes that some group has in more than half of its samples, and in two at least.

    >>> values = np.array([[1.0, 1.0], [1.0, np.nan], [np.nan, 1.0], [np.nan, np.nan]])
    >>> detected(values, Design(np.array([0, 0, 1, 1])))
    array([ True, False])
    """
    found = np.array([np.isfinite(values[rows]).sum(axis=0) for rows in groups(design.group)])
    return np.asarray(((found >= 2) & (2 * found > design.sizes[:, None])).any(axis=0))


def median_aligned(values: Floats) -> Floats:
    """Shift the samples to one median, and leave their mean level where it is.

    A faint sample lacks its faintest genes, which lifts its median. So each median is set against
    that of the same genes in the mean sample. With nothing missing, this is limma's
    `normalizeMedianValues`.

    >>> median_aligned(np.array([[1.0, 2.0, 6.0], [3.0, 4.0, 5.0]]))
    array([[2., 3., 7.],
           [2., 3., 4.]])
    """
    values, means = as_missing(values), gene_means(values)
    present = ~np.isnan(values)
    samples = np.flatnonzero(present.any(axis=1))
    if len(samples):
        genes = ((k, np.flatnonzero(present[k])) for k in samples)
        shifts = np.zeros(len(values))
        shifts[samples] = [median(values[k].take(at)) - median(means.take(at)) for k, at in genes]
        values -= (shifts - shifts[samples].mean())[:, None]
    return values
