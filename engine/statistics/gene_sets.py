"""Tests of gene sets: pathways ranked by how their genes change, and over-representation."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import scipy

from engine.base import Floats, Ints, Matrix
from engine.statistics import false_discovery_rates

LEAST_GENES = 5
CORRELATION = 0.01
"""What is allowed for between any two genes of a pathway: CAMERA's default."""

_UNSEEN = 0.5
"""Added to each set's total overlap, so that one that no run met has a mean above 0."""
_POISSON = 1 + 1e-6
"""The least variance over mean. At 1 the negative binomial is the Poisson distribution."""


@dataclass(frozen=True)
class Ranking:
    """Arrays with a row for each condition and a column for each pathway. NaN is not tested."""

    score: Floats
    """How much more its genes change than others, as a z value."""
    p: Floats
    fdr: Floats


def rank_pathways(members: Matrix, rows_of: Matrix, size: Floats, row_p: Floats) -> Ranking:
    """Test whether each pathway's genes change, and change more than other genes.

    Each half guards the other. A test against other genes alone is fooled by co-expression: between
    like samples, a pathway's genes move together by chance. A test of change alone finds nearly
    every pathway once thousands of genes respond. The larger of the two p-values is one for both
    claims.

    References: Wu and Smyth, Nucleic Acids Res 40(17), 2012; Simes, Biometrika 73(3), 1986.

    Parameters
    ----------
    members
        Pathways by genes, with 1 for a member.
    rows_of
        Genes by rows of the table, with 1 where the row measures the gene.
    size
        Conditions by rows: how much each changed, or NaN.
    row_p
        Conditions by rows: each one's own unadjusted p-value. A condition that is all NaN gets
        scores and no p-values.
    """
    score = np.array([_competitive_z(members, rows_of, row) for row in size])
    rows_in = (members @ rows_of).tocsr()
    changing = np.array([simes(rows_in, row) for row in row_p])
    p = np.maximum(scipy.special.ndtr(-score), changing)
    return Ranking(score, p, false_discovery_rates(p))


def best_ranking(rankings: list[Ranking]) -> Ranking:
    """Give each pathway its least p-value among several assays, corrected by Bonferroni's rule.

    >>> one, other = np.array([[[0.01, 0.5]], [[0.2, np.nan]]])
    >>> best_ranking([Ranking(one, one, one), Ranking(other, other, other)]).p
    array([[0.02, 0.5 ]])
    """
    each, scores = np.stack([(ranking.p, ranking.score) for ranking in rankings], axis=1)
    best = best_of(each, scores)
    p = np.minimum(np.choose(best, each) * (~np.isnan(each)).sum(axis=0), 1.0)
    return Ranking(np.choose(best, scores), p, false_discovery_rates(p))


def best_of(p: Floats, score: Floats) -> Ints:
    """Return the place along the first axis of the least p-value, or else the highest score."""
    return np.asarray(np.lexsort((-score, p), axis=0)[0])


def _competitive_z(members: Matrix, rows_of: Matrix, size: Floats) -> Floats:
    """Score each pathway's genes against all others, by the sum of their normal scores.

    A gene gains nothing from having many probes or sites. `size` is that of one condition.
    """
    rows = rows_of @ (~np.isnan(size)).astype(float)
    with np.errstate(invalid="ignore", divide="ignore"):
        genes = normal_scores(rows_of @ np.nan_to_num(normal_scores(size)) / np.sqrt(rows))
        count = members @ (rows > 0).astype(float)
        others = np.count_nonzero(rows) - count
        variance = count * others / (count + others - 1) * (1 + (count - 1) * CORRELATION)
        score = members @ np.nan_to_num(genes) / np.sqrt(variance)
    return np.where((count >= LEAST_GENES) & (others > 0), score, np.nan)


def normal_scores(values: Floats) -> Floats:
    """Replace values by the normal quantiles of their ranks. Ties share the mean of theirs."""
    known = ~np.isnan(values)
    _, tie, counts = np.unique(values[known], return_inverse=True, return_counts=True)
    quantiles = scipy.special.ndtri((np.arange(len(tie)) + 0.5) / max(len(tie), 1))
    scores = np.full(len(values), np.nan)
    scores[known] = (np.bincount(np.sort(tie), quantiles) / counts)[tie]
    return scores


def unadjusted(fdr: Floats) -> Floats:
    """Undo Benjamini and Hochberg's adjustment, to the largest p-values that it could come from.

    >>> unadjusted(np.array([0.03, np.nan, 0.04, 0.04]))
    array([0.01,  nan, 0.04, 0.04])
    """
    tested = np.sort(fdr[~np.isnan(fdr)])
    return np.asarray(fdr * np.searchsorted(tested, fdr, "right") / max(len(tested), 1))


def simes(rows_in: Matrix, p: Floats) -> Floats:
    """Test that no row of a set changes: the least p m / i, for the i-th smallest of its m.

    `rows_in` is sets by rows, and `p` has each row's p-value. If none has one, no set does.
    """
    if np.isnan(p).all():
        return np.full(rows_in.shape[0], np.nan)
    order = np.argsort(p)[: np.count_nonzero(~np.isnan(p))]
    ranked = rows_in[:, order].sorted_indices()
    counts = np.diff(ranked.indptr)
    pathway = np.repeat(np.arange(len(counts)), counts)
    place = np.arange(len(pathway)) - ranked.indptr[pathway] + 1
    least = np.ones(len(counts))
    np.minimum.at(least, pathway, p[order][ranked.indices] * counts[pathway] / place)
    return least


@dataclass(frozen=True)
class Overlaps:
    """Arrays with a row for each group of the real run, and a column for each set."""

    overlap: Ints
    expected: Floats
    p: Floats
    fdr: Floats


def over_representation(membership: Matrix, runs: Sequence[Matrix], kind: Ints) -> Overlaps:
    """Test each gene set for over-representation in groups of genes, against shuffled runs.

    Genes that a network joins tend to share sets, so a group taken from edges overlaps sets far
    more unevenly than a random draw of genes would. Each set therefore gets its own null: a
    negative binomial, whose mean and variance per gene of a group are those of its overlaps in all
    runs.

    That tail can still be too thin, so the false discovery rate does not rest on it. It is the mean
    number of tests in a run that reach a p-value, over the number that do so in the real run. The
    real run counts as one more shuffle in both steps, so that under the null all runs are alike.

    Parameters
    ----------
    membership
        Genes by sets, with 1 for a member.
    runs
        For the real run and then each shuffled one, groups by genes.
    kind
        A label for each group. Groups of one kind, such as a run's clusters, have no counterparts
        in particular in another run, and so share their null.

    Examples
    --------
    >>> genes = Matrix(np.eye(20))
    >>> found = over_representation(genes, [genes[[k]] for k in range(20)], np.array([0]))
    >>> found.expected[0, :2], found.p[0, :2].round(2), found.fdr[0, :2]
    (array([0.075, 0.075]), array([0.07, 1.  ]), array([1., 1.]))
    """

    def overlaps() -> Iterator[Floats]:
        return ((run @ membership).toarray() for run in runs)  # all at once could fill the memory

    alike = (kind[:, None] == kind) * 1.0
    sizes = np.array([run.sum(axis=1) for run in runs])[:, :, None]
    rate = (alike @ sum(overlaps()) + _UNSEEN) / (alike @ sizes.sum(axis=0)).clip(1)
    squares = sum(
        (overlap - rate * size) ** 2 / (rate * size.clip(1))
        for overlap, size in zip(overlaps(), sizes, strict=True)
    )
    dispersion = (alike @ squares / (alike @ (sizes > 0).sum(axis=0)).clip(1)).clip(_POISSON)

    tails = (
        _negative_binomial_tail(o, rate * size, dispersion)
        for o, size in zip(overlaps(), sizes, strict=True)
    )
    p = next(tails)
    as_small = _count_at_most(p, p) + sum(_count_at_most(tail, p) for tail in tails)
    fdr = false_discovery_rates(as_small.reshape(1, -1) / (len(runs) * p.size)).reshape(p.shape)
    return Overlaps(next(overlaps()).astype(np.intp), rate * sizes[0], p, np.maximum(fdr, p))


def _negative_binomial_tail(count: Floats, mean: Floats, dispersion: Floats) -> Floats:
    """Return the negative binomial chance of at least `count`, if variance is dispersion * mean."""
    tail, some = np.ones(count.shape), count > 0
    excess = dispersion[some] - 1
    tail[some] = scipy.special.betainc(count[some], mean[some] / excess, excess / (excess + 1))
    return tail


def _count_at_most(numbers: Floats, limits: Floats) -> Ints:
    """Count the numbers that are at most each limit."""
    return np.searchsorted(np.sort(numbers, axis=None), limits, side="right")
