"""Whether a pathway's genes change, and change more than other genes.

Each half guards the other. A test against other genes alone is fooled by co-expression: between
like samples, a pathway's genes move together by chance. A test of change alone finds nearly every
pathway once thousands of genes respond. The larger of the two p-values is one for both claims.

References: Wu and Smyth, Nucleic Acids Res 40(17), 2012; Simes, Biometrika 73(3), 1986.
"""

from dataclasses import dataclass

import numpy as np
import scipy  # which loads `special` only once that is used

from engine.base import Floats, Matrix
from engine.statistics.tails import false_discovery_rates

LEAST_GENES = 5
CORRELATION = 0.01
"""What is allowed for between any two genes of a pathway: CAMERA's default."""


@dataclass(frozen=True)
class Ranking:
    """Arrays with a row for each condition and a column for each pathway. NaN is not tested."""

    score: Floats
    """How much more its genes change than others, as a z value."""
    p: Floats
    fdr: Floats


def rank_pathways(members: Matrix, rows_of: Matrix, size: Floats, row_fdr: Floats) -> Ranking:
    """Test pathways by genes (`members`), whose measurements are genes by rows (`rows_of`).

    `size` is how much each row changed in each condition, or NaN. A condition whose `row_fdr` is
    all NaN has only the test against other genes.
    """
    score = np.array([_against_others(members, rows_of, row) for row in size])
    rows_in = (members @ rows_of).tocsr()
    changing = np.array([_simes(rows_in, _p_values(row)) for row in row_fdr])
    p = np.maximum(scipy.special.ndtr(-score), changing)
    return Ranking(score, p, false_discovery_rates(p))


def _against_others(members: Matrix, rows_of: Matrix, size: Floats) -> Floats:
    """Sum the genes' normal scores. A gene gains nothing from having many probes or sites."""
    rows = rows_of @ (~np.isnan(size)).astype(float)
    with np.errstate(invalid="ignore", divide="ignore"):
        genes = _normal_scores(rows_of @ np.nan_to_num(_normal_scores(size)) / np.sqrt(rows))
        count = members @ (rows > 0).astype(float)
        others = np.count_nonzero(rows) - count
        variance = count * others / (count + others - 1) * (1 + (count - 1) * CORRELATION)
        score = members @ np.nan_to_num(genes) / np.sqrt(variance)
    return np.where((count >= LEAST_GENES) & (others > 0), score, np.nan)


def _normal_scores(values: Floats) -> Floats:
    """Replace values by the normal quantiles of their ranks. Ties share the mean of theirs."""
    known = ~np.isnan(values)
    _, tie, counts = np.unique(values[known], return_inverse=True, return_counts=True)
    quantiles = scipy.special.ndtri((np.arange(len(tie)) + 0.5) / max(len(tie), 1))
    scores = np.full(len(values), np.nan)
    scores[known] = (np.bincount(np.sort(tie), quantiles) / counts)[tie]
    return scores


def _p_values(fdr: Floats) -> Floats:
    """Undo Benjamini and Hochberg's adjustment, to the largest p-values that it could come from.

    >>> _p_values(np.array([0.03, np.nan, 0.04, 0.04]))
    array([0.01,  nan, 0.04, 0.04])
    """
    tested = np.sort(fdr[~np.isnan(fdr)])
    return np.asarray(fdr * np.searchsorted(tested, fdr, "right") / max(len(tested), 1))


def _simes(rows_in: Matrix, p: Floats) -> Floats:
    """Test that no row of a pathway changes: the least p m / i, for the i-th smallest of m."""
    if np.isnan(p).all():
        return np.zeros(rows_in.shape[0])
    order = np.argsort(p)[: np.count_nonzero(~np.isnan(p))]
    ranked = rows_in[:, order].sorted_indices()
    counts = np.diff(ranked.indptr)
    pathway = np.repeat(np.arange(len(counts)), counts)
    place = np.arange(len(pathway)) - ranked.indptr[pathway] + 1
    least = np.ones(len(counts))
    np.minimum.at(least, pathway, p[order][ranked.indices] * counts[pathway] / place)
    return least
