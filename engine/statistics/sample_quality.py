"""How alike the samples of an experiment are, and which of them do not fit their group.

All rests on the mean squared difference between two samples, over the genes that vary most, once
the effects of blocks are taken out. Genes are chosen without regard to groups, and samples are
judged by medians, so that one wrong label does not hide another.
"""

from dataclasses import dataclass

import numpy as np

from engine.base import Bools, Floats, Ints
from engine.graph import groups
from engine.statistics.design import Design, as_missing, gene_means, zero_filled
from engine.statistics.linear_model import compare_groups

VARIABLE_GENES = 500
"""As many as limma's `plotMDS` and DESeq2's `plotPCA` take."""
LEAST_GENES = 50
"""With fewer, chance alone makes samples look alike or not, and none is judged."""
CROSSED=.7
NEARER, APART, FARTHER = 1.5, 3.0, 5.0
"""Ratios of squared distances: from which a sample resembles another group, and fits none."""
SHALLOW, SPARSE = 0.1, 1 / 3
"""A sample needs this share of the usual reads, and of the usual number of values."""

_BACKFITS = 5


@dataclass(frozen=True)
class Likeness:
    """Arrays with a row for each sample."""

    correlation: Floats
    """Pearson's, with each other sample, over all the genes that both have."""
    distance: Floats
    """The mean squared difference from each other sample, or NaN if they share too few genes."""
    components: Floats
    """The scores on the first two principal components."""
    explained: Floats
    """The share of the variance that each of those has."""


def likeness(values: Floats, design: Design) -> Likeness:
    """Compare all samples with each other. `values` are log2, samples by genes."""
    values = as_missing(values[:, np.isfinite(values).any(axis=0)])
    present = np.isfinite(values)
    adjusted = _without_blocks(values, design)
    centred = adjusted - gene_means(adjusted)
    # Sums, not means, of squares: a gene that few samples have says little of them all.
    variable = np.argsort(-np.nansum(centred**2, axis=0), kind="stable")[:VARIABLE_GENES]
    filled = zero_filled(centred[:, variable])
    shared, _, squares, products = _pairwise_sums(filled, present[:, variable])
    enough = np.where(shared >= LEAST_GENES, shared, np.nan)
    variances, axes = np.linalg.eigh(products)
    variances, axes = variances[:-3:-1].clip(min=0), axes[:, :-3:-1]
    return Likeness(
        _correlations(values, present),
        (squares + squares.T - 2 * products) / enough,
        axes * np.where(axes[0] > 0, -1, 1) * np.sqrt(variances),
        variances / (np.trace(products) or 1.0),
    )


def misfits(distance: Floats, group: Ints) -> tuple[Ints, Bools]:
    """Find the samples that resemble another group, and those that are unlike any.

    A sample resembles another group if it is `NEARER` to most of that than to its own, and about
    as near as that group's members are to each other. It is an outlier if it is `FARTHER` from its
    own group than replicates are from each other. It takes two others of its group to judge one.

    Returns
    -------
    The other group that each sample resembles, or -1, and which samples are outliers.

    Examples
    --------
    >>> places = np.array([0.0, 0.1, 5.1, 5.0, 5.2, 4.9])
    >>> misfits((places - places[:, None]) ** 2 + 1, np.array([0, 0, 0, 1, 1, 1]))[0]
    array([-1, -1,  1, -1, -1, -1])
    """
    distance = np.where(np.eye(len(group), dtype=bool), np.nan, distance)
    members = groups(group)
    usual = _median(distance[group == group[:, None]], "lower")
    resembles, outlying = np.full(len(group), -1), np.zeros(len(group), dtype=bool)
    for sample, (row, its) in enumerate(zip(distance, group, strict=True)):
        mates = np.setdiff1d(members[its], sample)
        own = _median(row[mates], "lower")
        among_mates = _median(distance[np.ix_(mates, mates)], "lower")
        others = np.array([_median(row[rows], "higher") for rows in members])
        if own > APART * among_mates and (NEARER * others < own).any():
            resembles[sample] = np.nanargmin(others)
        else:
            outlying[sample] = own > FARTHER * np.maximum(usual, among_mates) > 0
    return resembles, outlying


def crossing_over(values: Floats, design: Design) -> Ints:
    """Return the other group that each sample belongs to by the genes that tell groups apart, or -1.

    Those genes are found without the sample. On each, it lies at 0 if it is like the rest of its
    group and at 1 if it is like the other, and its median must pass `CROSSED`. This finds a wrong
    label where the groups differ in too few genes to set the distances between samples.
    """
    values = _without_blocks(values[:, np.isfinite(values).any(axis=0)], design)
    found, each = np.full(len(values), -1), np.eye(len(design.sizes))
    for sample in np.flatnonzero(design.sizes[design.group] > 2):
        own, rest = design.group[sample], np.arange(len(values)) != sample
        test = compare_groups(values[rest], Design(design.group[rest], weights=each - each[own]))
        offset = values[sample] - gene_means(values[rest & (design.group == own)])
        places = np.zeros(len(each))
        for other, (change, fdr) in enumerate(zip(test.change, test.fdr, strict=True)):
            genes = (fdr <= 0.05) & ~np.isnan(offset)
            if genes.sum() >= LEAST_GENES:
                places[other] = np.median(offset[genes] / change[genes])
        PL.append(places.max())
        found[sample] = places.argmax() if places.max() > CROSSED else -1
    return found

PL=[]

def far_below(amounts: Floats, group: Ints, share: float) -> Bools:
    """Mark the samples with less than a `share` of the median, of all samples and of their group.

    >>> far_below(np.array([90.0, 100, 2, 110, 5, 4]), np.array([0, 0, 0, 0, 1, 1]), 0.1)
    array([False, False,  True, False, False, False])
    """
    own = np.array([np.median(amounts[group == its]) for its in group])
    return np.asarray((amounts < share * np.minimum(own, np.median(amounts))) | (amounts == 0))


def _median(distances: Floats, side: str) -> float:
    """Return the "lower" or "higher" median of what is known, or NaN for fewer than two."""
    known = np.sort(distances[~np.isnan(distances)])
    return float(known[(len(known) - (side == "lower")) // 2]) if len(known) > 1 else np.nan


def _without_blocks(values: Floats, design: Design) -> Floats:
    """Subtract the effects of blocks and batches, and keep those of groups, by backfitting."""

    def means(table: Floats, labels: Ints) -> Floats:
        return np.array([gene_means(table[rows]) for rows in groups(labels)])[labels]

    factors = [factor for factor in (design.block, *design.batches) if factor is not None]
    for factor in factors * _BACKFITS:
        values = values - means(values - means(values, design.group), factor)
    return values


def _pairwise_sums(filled: Floats, present: Bools) -> tuple[Floats, Floats, Floats, Floats]:
    """Sum 1, x, x^2 and xy over the genes that each two samples have."""
    has = present.T.astype(float)
    return has.T @ has, filled @ has, filled**2 @ has, filled @ filled.T


def _correlations(values: Floats, present: Bools) -> Floats:
    centred = zero_filled(values - gene_means(values.T)[:, None])
    shared, sums, squares, products = _pairwise_sums(centred, present)
    with np.errstate(invalid="ignore", divide="ignore"):
        spread = squares - sums**2 / shared
        return as_missing((products - sums * sums.T / shared) / np.sqrt(spread * spread.T))
