"""What other methods and other values of gamma would keep, and tests of correlation on edges.

Reference: Arodz, LNCS 12139, 2020, doi:10.1007/978-3-030-50420-5_40, Table 1.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse, special, stats

from engine.base import Bools, Floats, Ints, Progress, silent
from engine.correlation import correlations
from engine.graph import Edges
from engine.landing import next_landings
from engine.passage import passage_times
from engine.reduction import without_shortcuts
from engine.routes import on_shortest_paths
from engine.walk import Walk

SMALLEST_P = 1e-100
"""Smaller p-values count as this, so that a nearly perfect correlation cannot swamp a mean."""


@dataclass(frozen=True)
class Alternatives:
    """The pairs that each rule joins, as masks with a row and a column for each measured node."""

    linked: Bools
    shortest_path: Bools
    direct: Bools
    by_gamma: list[Bools]


def alternatives(
    edges: Edges, measured: Ints, gammas: Sequence[float], progress: Progress = silent
) -> Alternatives:
    """Apply every rule of `reduce_network`, with one solve of the whole network for all."""
    arcs = edges.adjacency()
    walk = Walk.between(measured, arcs, sparse.csr_array(arcs.shape))
    linked = walk.linked()
    arc_counts = np.diff(walk.arcs.indptr)[walk.hidden :].astype(np.intp)
    by_gamma = []
    with np.errstate(all="ignore"):  # as in `reduce_network`, which refuses what underflows
        landings = next_landings(walk, linked, progress)
        for done, gamma in enumerate(gammas):
            progress("Trying other values of gamma", done / len(gammas))
            times = passage_times(
                landings.probability, landings.steps, linked, arc_counts, gamma, silent
            )
            by_gamma.append(without_shortcuts(times, linked, silent))
    direct = walk.arcs[walk.hidden :, walk.hidden :].toarray() > 0
    return Alternatives(linked, linked & on_shortest_paths(walk), linked & direct, by_gamma)


def correlation_evidence(samples: Floats, first: Ints, second: Ints) -> tuple[Floats, Floats]:
    """Return Pearson's r between pairs of columns, and -log10 of its two-sided p-value."""
    r = correlations(samples, first, second)
    present = np.isfinite(samples).astype(float)
    freedom = np.maximum((present.T @ present)[first, second] - 2, 1)
    p = special.betainc(freedom / 2, 0.5, 1 - r * r)
    return r, -np.log10(np.maximum(p, SMALLEST_P))


def welch_p(higher: Floats, lower: Floats) -> float:
    """Test whether the mean of `higher` is above that of `lower`, without equal variances.

    The answer is NaN if a group has fewer than two values, or if neither varies.

    >>> round(welch_p(np.array([4.0, 5, 6]), np.array([1.0, 2, 3])), 4)
    0.0107
    """
    if min(len(higher), len(lower)) < 2 or not (np.ptp(higher) or np.ptp(lower)):
        return np.nan
    moments = (
        x for group in (higher, lower) for x in (group.mean(), group.std(ddof=1), len(group))
    )
    return float(stats.ttest_ind_from_stats(*moments, equal_var=False, alternative="greater")[1])
