"""Over-representation of gene sets in groups of genes, against the groups of shuffled runs.

Genes that a network joins tend to share sets, so a group taken from edges overlaps sets far more
unevenly than a random draw of genes would. Each set therefore gets its own null: a negative
binomial, whose mean and variance per gene of a group are those of its overlaps in all runs.

That tail can still be too thin, so the false discovery rate does not rest on it. It is the mean
number of tests in a run that reach a p-value, over the number that do so in the real run. The real
run counts as one more shuffle in both steps, so that under the null all runs are alike.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import scipy  # which loads `special` only once that is used

from engine.base import Floats, Ints, Matrix
from engine.statistics.tails import false_discovery_rates

_UNSEEN = 0.5
"""Added to each set's total overlap, so that one that no run met has a mean above 0."""
_POISSON = 1 + 1e-6
"""The least variance over mean. At 1 the negative binomial is the Poisson distribution."""


@dataclass(frozen=True)
class Overlaps:
    """Arrays with a row for each group of the real run, and a column for each set."""

    overlap: Ints
    expected: Floats
    p: Floats
    fdr: Floats


def over_representation(membership: Matrix, runs: Sequence[Matrix], kind: Ints) -> Overlaps:
    """Test each set in each group of the first run. The other runs are shuffled ones.

    `membership` is genes by sets, and a run is groups by genes. Groups of one `kind`, such as a
    run's clusters, have no counterparts in particular in another run, and so share their null.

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

    tails = (_tail(o, rate * size, dispersion) for o, size in zip(overlaps(), sizes, strict=True))
    p = next(tails)
    as_small = _at_most(p, p) + sum(_at_most(tail, p) for tail in tails)
    fdr = false_discovery_rates(as_small.reshape(1, -1) / (len(runs) * p.size)).reshape(p.shape)
    return Overlaps(next(overlaps()).astype(np.intp), rate * sizes[0], p, np.maximum(fdr, p))


def _tail(count: Floats, mean: Floats, dispersion: Floats) -> Floats:
    """Return the negative binomial chance of at least `count`, if variance is dispersion * mean."""
    tail, some = np.ones(count.shape), count > 0
    excess = dispersion[some] - 1
    tail[some] = scipy.special.betainc(count[some], mean[some] / excess, excess / (excess + 1))
    return tail


def _at_most(numbers: Floats, limits: Floats) -> Ints:
    """Count the numbers that are at most each limit."""
    return np.searchsorted(np.sort(numbers, axis=None), limits, side="right")
