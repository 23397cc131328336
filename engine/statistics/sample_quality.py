"""How alike the samples of an experiment are, and which of them do not fit their group.

Samples are compared on the genes that vary most, once the effects of blocks are taken out. Those
genes are chosen without regard to groups, and samples are judged by medians, so that one wrong
label does not hide another.
"""

from dataclasses import dataclass

import numpy as np

from engine.base import Bools, Floats, Ints
from engine.graph import groups
from engine.statistics.design import Design, as_missing, gene_means, without_blocks, zero_filled
from engine.statistics.linear_model import compare_groups

VARIABLE_GENES = 500
"""For distances and principal components: as many as limma's `plotMDS` takes."""
LEAST_GENES = 50
"""With fewer, chance alone makes samples look alike or not, and none is judged."""
APART, NEARER, FARTHER = 3.0, 1.5, 5.0
"""Ratios of squared distances, which `misfits` explains."""
CROSSED = 0.9
"""How far a sample must lie from its own group towards another, for `crossing_over`."""
SHALLOW, SPARSE = 0.1, 1 / 3
"""A sample needs this share of the usual reads, or of the usual number of values."""
MOST_PAIRED = 200
"""With more samples, those checks are skipped whose time grows faster than a matrix product's."""

_REFITTED_GENES = 2_000
_DIFFERING_FDR = 0.05
"""`crossing_over` tests this many of the most variable genes, and goes by those at this FDR."""
_COHORT, _COMPACT = 8, 0.15
"""From this size on, a group's median distance from 0 must put `CROSSED` four deviations out."""
_LARGE_GROUP = 30
"""From this size on, one sample has no say in the median distance within its group."""


@dataclass(frozen=True)
class Likeness:
    """Arrays with a row for each sample."""

    correlation: Floats
    """Pearson's, with each other sample, over all the genes that both have."""
    components: Floats
    """The scores on the first two principal components."""
    explained: Floats
    """The share of the variance that each of those has."""
    resembles: Ints
    """The other group that the sample looks like, or -1."""
    outlying: Bools
    """Whether it is unlike its own group, and like no other."""
    discordant: Ints
    """If it disagrees with the only other sample of its group, the nearest group. Else -1."""


def likeness(values: Floats, design: Design, judged: Bools) -> Likeness:
    """Compare all samples with each other.

    Parameters
    ----------
    values
        Log2 values, samples by genes.
    design
        The group and blocks of each sample.
    judged
        The samples that are not known to have failed. Only they enter the distances.
    """
    values = as_missing(values[:, np.isfinite(values).any(axis=0)])
    variable = _most_variable(values, design)[:, :VARIABLE_GENES]
    variances, axes = np.linalg.eigh(zero_filled(variable) @ zero_filled(variable).T)
    first, axes = variances[::-1][:2].clip(min=0), axes[:, ::-1][:, :2]  # the largest two
    sound = _most_variable(np.where(judged[:, None], values, np.nan), design)
    distance = _distances(sound[:, :VARIABLE_GENES])
    resembles, outlying = misfits(distance, design.group)
    if len(values) <= MOST_PAIRED:
        crossed = crossing_over(sound[:, :_REFITTED_GENES], design.group)
        resembles = np.where(resembles < 0, crossed, resembles)
    return Likeness(
        _correlations(values),
        axes * np.where(axes[0] > 0, -1, 1) * np.sqrt(first),  # an axis has no sign of its own
        first / (variances.sum() or 1.0),
        resembles,
        outlying & (resembles < 0),
        discordant_duplicates(distance, design.group),
    )


def misfits(distance: Floats, group: Ints) -> tuple[Ints, Bools]:
    """Find the samples that resemble another group, and those that are unlike any.

    A sample resembles another group if it is `APART` times as far from the rest of its own as those
    are from each other, and `NEARER` to most of the other. It is an outlier if it is `FARTHER` from
    its group than replicates are from each other. It takes two others of its group to judge one.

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
    within = [_median(distance[np.ix_(rows, rows)], "lower") for rows in members]
    resembles, outlying = np.full(len(group), -1), np.zeros(len(group), dtype=bool)
    for sample, (row, label) in enumerate(zip(distance, group, strict=True)):
        mates = np.setdiff1d(members[label], sample)
        to_mates, among_mates = _median(row[mates], "lower"), within[label]
        if len(mates) < _LARGE_GROUP:
            among_mates = _median(distance[np.ix_(mates, mates)], "lower")
        others = np.array([_median(row[rows], "higher") for rows in members])
        if to_mates > APART * among_mates and (NEARER * others < to_mates).any():
            resembles[sample] = np.nanargmin(others)
        else:
            outlying[sample] = to_mates > FARTHER * np.maximum(usual, among_mates) > 0
    return resembles, outlying


def discordant_duplicates(distance: Floats, group: Ints) -> Ints:
    """Find the groups of two whose samples disagree. Nothing shows which of them is wrong.

    They are `FARTHER` from each other than replicates usually are, and one of them is `APART` times
    as near to another group.

    Returns
    -------
    For both samples of such a group, the other group that is nearest. For the rest, -1.

    Examples
    --------
    >>> places = np.array([0.0, 0.1, 0.2, 5.0])
    >>> discordant_duplicates((places - places[:, None]) ** 2 + 1, np.array([0, 0, 1, 1]))
    array([-1, -1,  0,  0])
    """
    distance = np.where(np.eye(len(group), dtype=bool), np.nan, distance)
    members, found = groups(group), np.full(len(group), -1)
    usual = _median(distance[group == group[:, None]], "lower")
    for pair in (rows for rows in members if len(rows) == 2):
        apart = distance[pair[0], pair[1]]
        if apart > FARTHER * usual > 0:
            others = [[_median(row[rows], "higher") for rows in members] for row in distance[pair]]
            if (APART * np.array(others) < apart).any():
                found[pair] = np.nan_to_num(others, nan=np.inf).argmin(axis=1)
    return found


def crossing_over(values: Floats, group: Ints) -> Ints:
    """Return the other group that each sample fits by the genes that tell the two apart, or -1.

    Those genes are found without the sample. On each, it lies at 0 if it is like the rest of its
    group and at 1 if it is like the other, and its median must pass `CROSSED`. This finds a wrong
    label where the groups differ in too few genes to set the distances between samples. A large
    group that spreads towards the other, as patients do towards the healthy, has none to find.
    """
    sizes = np.bincount(group)
    each = np.eye(len(sizes))
    places = np.zeros((len(values), len(sizes)))
    for sample in np.flatnonzero(sizes[group] > 2):
        label, rest = group[sample], np.arange(len(values)) != sample
        others = np.delete(np.arange(len(sizes)), label)
        test = compare_groups(values[rest], Design(group[rest], weights=each[others] - each[label]))
        offset = values[sample] - gene_means(values[rest & (group == label)])
        for other, change, fdr in zip(others, test.change, test.fdr, strict=True):
            genes = (fdr <= _DIFFERING_FDR) & ~np.isnan(offset)
            if genes.sum() >= LEAST_GENES:
                places[sample, other] = np.median(offset[genes] / change[genes])
    for rows in (rows for rows in groups(group) if len(rows) >= _COHORT):
        places[rows] *= np.median(np.abs(places[rows]), axis=0) < _COMPACT
    return np.where(places.max(axis=1) > CROSSED, places.argmax(axis=1), -1)


def far_below(amounts: Floats, group: Ints, share: float) -> Bools:
    """Mark the samples with less than a `share` of the median, of all samples and of their group.

    >>> far_below(np.array([90.0, 100, 2, 110, 5, 4]), np.array([0, 0, 0, 0, 1, 1]), 0.1)
    array([False, False,  True, False, False, False])
    """
    group_median = np.array([np.median(amounts[group == label]) for label in group])
    return np.asarray(
        (amounts < share * np.minimum(group_median, np.median(amounts))) | (amounts == 0)
    )


def _median(distances: Floats, side: str) -> float:
    """Return the "lower" or "higher" median of what is known, or NaN for fewer than two."""
    known = np.sort(distances[~np.isnan(distances)])
    return float(known[(len(known) - (side == "lower")) // 2]) if len(known) > 1 else np.nan


def _most_variable(values: Floats, design: Design) -> Floats:
    """Take out blocks and batches, centre the genes, and sort them by variance."""
    values = without_blocks(values, design)
    centred = values - gene_means(values)
    # Sums, not means, of squares: a gene that few samples have says little of them all.
    return np.asarray(centred[:, np.argsort(-np.nansum(centred**2, axis=0), kind="stable")])


def _pairwise_sums(values: Floats) -> tuple[Floats, Floats, Floats, Floats]:
    """Sum 1, x, x^2 and xy over the genes that each two samples have."""
    filled, has = zero_filled(values), np.isfinite(values).T.astype(float)
    return has.T @ has, filled @ has, filled**2 @ has, filled @ filled.T


def _distances(values: Floats) -> Floats:
    """Return the mean squared differences, or NaN between samples that share too few genes."""
    shared, _, squares, products = _pairwise_sums(values)
    return (squares + squares.T - 2 * products) / np.where(shared >= LEAST_GENES, shared, np.nan)


def _correlations(values: Floats) -> Floats:
    shared, sums, squares, products = _pairwise_sums(values - gene_means(values.T)[:, None])
    with np.errstate(invalid="ignore", divide="ignore"):
        spread = squares - sums**2 / shared
        return as_missing((products - sums * sums.T / shared) / np.sqrt(spread * spread.T))
