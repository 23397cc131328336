"""From read counts or intensities to log2 values that can be compared between samples.

Counts are filtered and scaled as by edgeR (`filterByExpr`, TMM, `cpm`). Intensities, which may have
missing values, are aligned by their medians. Arrays are samples by genes.

References: Robinson and Oshlack, Genome Biol 11:R25, 2010, doi:10.1186/gb-2010-11-3-r25;
Chen, Lun and Smyth, F1000Research 5:1438, 2016, doi:10.12688/f1000research.8987.2.
"""

import numpy as np
import scipy

from engine.base import Bools, Floats
from engine.graph import groups
from engine.statistics.design import Design, as_missing, gene_means

MIN_COUNT, MIN_TOTAL = 10, 15
PRIOR_COUNT = 2.0
"""Added to every count, so that 0 reads against 2 is not an infinite change."""

BY_CHANCE = 0.2
"""The false discovery rate among the genes that are called on or off."""

_NEARLY_ALL = 0.75
_LARGE_GROUP, _LARGE_GROUP_SHARE = 10, 0.7
_RATIO_TRIM, _ABUNDANCE_TRIM = 0.3, 0.05


def normalised_counts(counts: Floats, design: Design) -> Floats:
    """Return log2 counts per million, by library composition. No count may be negative.

    Genes that are barely detected get NaN, and so does a sample with no reads in the others.

    >>> counts = np.array([[100.0, 300, 1], [200, 600, 0]])
    >>> normalised_counts(counts, Design(np.array([0, 1]))).round(2)
    array([[17.94, 19.51,   nan],
           [17.94, 19.51,   nan]])
    """
    genes = detected_counts(counts, design)
    samples = (counts[:, genes] > 0).any(axis=1)
    values, kept = np.full(counts.shape, np.nan), np.ix_(samples, genes)
    if samples.any():
        values[kept] = log_cpm(counts[kept], library_sizes(counts[kept]))
    return values


def detected_counts(counts: Floats, design: Design) -> Bools:
    """Mark the genes with about 10 reads in as many samples as the smallest group has.

    Reads are scaled to the median library, and a group's samples beyond the tenth count 0.7.
    The rule does not ask which samples they are, so it favours no outcome of a test.
    """
    totals = np.nansum(counts, axis=1, keepdims=True, dtype=float)
    if not totals.any():
        return np.zeros(counts.shape[1], dtype=bool)
    smallest = design.sizes[design.group].min()
    needed = min(smallest, _LARGE_GROUP + (smallest - _LARGE_GROUP) * _LARGE_GROUP_SHARE)
    enough = (counts > 0) & (counts >= MIN_COUNT * (totals / np.median(totals[totals > 0])))
    return np.asarray((enough.sum(axis=0) >= needed) & (np.nansum(counts, axis=0) >= MIN_TOTAL))


def library_sizes(counts: Floats) -> Floats:
    """Return each sample's total times its TMM factor. Every sample must have reads.

    One gene takes half of the second library, whose other genes are then not called halved:

    >>> sizes = library_sizes(np.array([[10.0, 20, 30, 40, 100], [5, 10, 15, 20, 150]]))
    >>> round(float(sizes[1] / sizes[0]), 6)
    0.5
    """
    counts = np.nan_to_num(counts[:, (counts > 0).any(axis=0)])
    totals = counts.sum(axis=1, dtype=float)
    quartiles = np.quantile(counts, 0.75, axis=1) / totals
    if np.median(quartiles) > 0:
        reference = counts[np.abs(quartiles - quartiles.mean()).argmin()]
    else:
        reference = counts[np.sqrt(counts).sum(axis=1).argmax()]
    factors = np.array([_trimmed_mean_ratio(sample, reference) for sample in counts])
    return np.asarray(totals * np.exp2(factors - factors.mean()))


def log_cpm(counts: Floats, sizes: Floats) -> Floats:
    """Return log2(1e6 (count + c) / (size + 2 c)), with the prior count c in step with the size."""
    prior = PRIOR_COUNT * sizes / sizes.mean()
    return np.asarray(np.log2((counts + prior[:, None]) * (1e6 / (sizes + 2 * prior))[:, None]))


def _trimmed_mean_ratio(sample: Floats, reference: Floats) -> float:
    """Average the log2 ratios of the genes of middling ratio and abundance, by their precision."""
    pair = np.array([sample, reference], dtype=float)
    totals, pair = pair.sum(axis=1, keepdims=True), pair[:, (pair > 0).all(axis=0)]
    shares = pair / totals
    ratio, abundance = np.log2(shares[0] / shares[1]), np.log2(shares).sum(axis=0)
    variance = (1 / pair - 1 / totals).sum(axis=0)
    kept = _middle(ratio, _RATIO_TRIM) & _middle(abundance, _ABUNDANCE_TRIM) & (variance > 0)
    return float(np.average(ratio[kept], weights=1 / variance[kept])) if kept.any() else 0.0


def _middle(values: Floats, trim: float) -> Bools:
    """Mark all but a share `trim` at each end. Equal values stay or go by their mean rank."""
    _, place, ties = np.unique(values, return_inverse=True, return_counts=True)
    rank, cut = (ties.cumsum() - (ties - 1) / 2)[place], int(len(values) * trim)
    return np.asarray((rank >= cut + 1) & (rank <= len(values) - cut))


def normalised_intensities(values: Floats, design: Design) -> Floats:
    """Align the medians of log2 intensities, and give NaN to genes that are barely detected."""
    return median_aligned(np.where(detected_intensities(values, design), values, np.nan))


def detected_intensities(values: Floats, design: Design) -> Bools:
    """Mark the genes that some group has in more than half of its samples, and in two at least.

    >>> values = np.array([[1.0, 1.0], [1.0, np.nan], [np.nan, 1.0], [np.nan, np.nan]])
    >>> detected_intensities(values, Design(np.array([0, 0, 1, 1])))
    array([ True, False])
    """
    found = np.array([np.isfinite(values[rows]).sum(axis=0) for rows in groups(design.group)])
    return np.asarray(((found >= 2) & (2 * found > design.sizes[:, None])).any(axis=0))


def in_one_group_only(values: Floats, design: Design) -> Floats:
    """Find the genes that nearly all samples of one group have, and none of the group beside it.

    Values also go missing at random, and faint ones most often. So genes are taken from the
    brightest down, for as long as shuffled labels would give at most a `BY_CHANCE` share as many.

    Returns
    -------
    Contrasts by genes: 1 where a gene is on in the first group, -1 where it is off, and else 0. A
    contrast of more or fewer than two groups has none.

    Examples
    --------
    >>> values = np.array([[np.nan, 5.0, 7]] * 3 + [[4.0, 5, np.nan]] * 3)
    >>> in_one_group_only(values, Design(np.repeat([0, 1], 3)))
    array([[ 1.,  0., -1.]])
    """
    found = np.zeros((len(design.contrasts), values.shape[1]))
    for row, weights in zip(found, design.contrasts, strict=True):
        if sorted(weights[weights != 0]) != [-1, 1]:
            continue
        sides = [values[weights[design.group] == sign] for sign in (1, -1)]
        counts = np.array([np.isfinite(side).sum(axis=0) for side in sides])
        sizes, total = np.array([[len(side)] for side in sides]), counts.sum(axis=0)
        enough = (total >= _NEARLY_ALL * sizes) & (sizes.min() > 1)
        alone = enough & (counts == total)
        comb = scipy.special.comb
        chance = (enough * comb(sizes, total)).sum(axis=0) / comb(sizes.sum(), total)
        order = np.argsort(-gene_means(np.vstack(sides)), kind="stable")
        holds = chance[order].cumsum() <= BY_CHANCE * alone.any(axis=0)[order].cumsum()
        taken = order[: np.flatnonzero(holds).max(initial=-1) + 1]
        row[taken] = 1.0 * alone[0, taken] - alone[1, taken]
    return found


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
        shifts[samples] = [np.median(values[k, at]) - np.median(means[at]) for k, at in genes]
        values -= (shifts - shifts[samples].mean())[:, None]
    return values
