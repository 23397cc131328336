"""Signs that samples are not independent: single cells, and technical replicates of one animal.

A test that counts these as replicates finds every difference between animals significant (Hurlbert,
Ecol Monogr 54(2), 1984; Squair and others, Nat Commun 12:5692, 2021).
"""

import numpy as np
import scipy

from engine.base import Floats, Ints
from engine.graph import incidence
from engine.statistics.design import Design, gene_means, without_blocks, zero_filled
from engine.statistics.sample_quality import LEAST_GENES, MOST_PAIRED

FEWEST_CELLS, FEWEST_GENES = 30, 1_000
DROPOUT = 0.1
"""A cell lacks this share of the most abundant quarter of genes. A bulk sample has them all."""
GAP = 3.0
"""The least ratio of a squared distance between animals to one between technical replicates."""
SHARED = 0.6
"""A correlation of residuals above which samples of two groups have a batch in common."""

_MOST_GENES = 2_000


def are_single_cells(values: Floats) -> bool:
    """Return True if many samples have zeros even among the most abundant genes.

    Parameters
    ----------
    values
        Counts or other abundances, or their `log1p`, samples by genes.
    """
    if len(values) < FEWEST_CELLS or values.shape[1] < FEWEST_GENES:
        return False
    abundant = np.argsort(-zero_filled(values).sum(axis=0))[: values.shape[1] // 4]
    return bool(np.median((values[:, abundant] == 0).mean(axis=1)) > DROPOUT)


def technical_replicates(values: Floats, design: Design) -> Ints | None:
    """Find sets of samples that are far more alike than the rest of their group.

    The distance of two samples is their median squared difference in the more abundant genes,
    which sex and counting noise leave alone. Sets must stand apart by `GAP`, hold most samples, and
    occur in two groups. Batches make such sets too, but the same ones in each group.

    Parameters
    ----------
    values
        Log2 values, samples by genes.
    design
        The group and blocks of each sample.

    Returns
    -------
    A number for each sample, which those of one set share. None if there are no such sets.
    """
    values, group = values[:, np.isfinite(values).all(axis=0)], design.group
    if values.shape[1] < LEAST_GENES or len(values) > MOST_PAIRED:
        return None
    count = np.clip(values.shape[1] // 2, LEAST_GENES, _MOST_GENES)
    values = values[:, np.argsort(-gene_means(values), kind="stable")[:count]]
    residuals = without_blocks(values, design)
    for label in np.unique(group):
        residuals[group == label] -= residuals[group == label].mean(axis=0)
    first, second = np.nonzero(np.triu(group == group[:, None], 1))
    distance = np.array(
        [np.median((residuals[a] - residuals[b]) ** 2) for a, b in zip(first, second, strict=True)]
    )
    steps = np.unique(distance)
    for bound in steps[:-1][steps[1:] > GAP * steps[:-1]][::-1]:
        near = distance <= bound
        links = incidence(first[near], second[near], (len(group), len(group)))
        sets = scipy.sparse.csgraph.connected_components(links, directed=False)[1]
        if _split_the_groups(sets, group) and not _recur(residuals, group):
            return np.asarray(sets)
    return None


def _split_the_groups(sets: Ints, group: Ints) -> bool:
    """Return True if most samples are in a set, and two groups have several sets each."""
    sizes = np.bincount(sets)
    of_several = np.unique(sets, return_index=True)[1][sizes > 1]
    split = np.bincount(group[of_several]) > 1
    return bool((sizes[sets] > 1).mean() > 2 / 3 and split.sum() > 1)


def _recur(residuals: Floats, group: Ints) -> bool:
    """Return True if most samples deviate from their group as some sample of another group does."""
    signs = np.sign(residuals)  # so that a few erratic genes have no more say than others
    correlation = np.sin(np.pi / 2 * signs @ signs.T / signs.shape[1])
    return bool(np.median(np.where(group != group[:, None], correlation, 0).max(axis=1)) > SHARED)
