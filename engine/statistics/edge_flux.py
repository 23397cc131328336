"""P-values for edge flux: between groups of replicates, or else against permuted values."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from engine.base import Floats, Ints, Progress, silent
from engine.flux import clipped_log_ratios, steady_flow, with_flux
from engine.graph import Edges, groups
from engine.statistics.design import Design, gene_means
from engine.statistics.linear_model import Comparison, fit_groups, moderated_test

LEAST_CHANGE = 0.25
"""An edge can vary so little that a 1% change stands out. It has to exceed this."""

_MIN_REPLICATE_SPREAD = 1e-5
"""Above the solver's error, so that rounding is never taken for the noise of the samples."""

PILOTS = 64
MIN_INDIRECT = 0.25
"""An edge with no measured end can vary so little that a 1% change stands out. It needs this."""

_BLOCK_CELLS = 4_000_000
"""The most fluxes to hold at once, which keeps memory independent of N."""
_MAX_BLOCK = 256
_MIN_NULL_SPREAD = 1e-3
"""Far above the solver's error, so that rounding is never taken for a signal."""
_MAX_SPREAD_CLASSES = 8
_MIN_STRATUM = 500
_BINS_PER_SIDE, _BINS_PER_UNIT = 4096, 256
"""Bins of asinh z, about 0.4% wide in the tails. Fluxes in one bin count as ties."""


def compare_edges(
    edges: Edges,
    values: Floats,
    design: Design,
    *,
    restart: float = 0.01,
    progress: Progress = silent,
) -> Comparison:
    """Test which edges carry more or less flux in each group of replicates than in the controls.

    Flux is solved for each sample against the mean of the controls, and centred on that sample's
    median. Each edge is then tested as a gene is, against `LEAST_CHANGE`.

    Parameters
    ----------
    edges
        The network, in the direction of the walk.
    values
        Log2 values, samples by nodes.
    design
        The group and block of each sample.
    restart
        The walk's chance to restart.

    Returns
    -------
    A column for each edge. One that weighs zero or has no measured end gets NaN. One whose flux is
    the same in all replicates gets a change, but no test.

    Examples
    --------
    >>> fan = Edges(4, np.zeros(3, dtype=int), np.array([1, 2, 3]), np.ones(3, dtype=bool))
    >>> noise = np.random.default_rng(0).normal(0, 0.1, (6, 4))
    >>> design = Design(np.array([0, 0, 0, 1, 1, 1]))
    >>> compare_edges(fan, noise + np.outer(design.group, [0, 2, 0, 0]), design).fdr < 0.05
    array([[ True, False, False]])
    """
    flux = sample_flux(edges, design.against_control(values), restart=restart, progress=progress)
    fit = fit_groups(flux, design)
    still = (fit.freedom > 0) & (fit.variance < _MIN_REPLICATE_SPREAD**2)
    fit = replace(
        fit,
        variance=np.where(still, 0.0, fit.variance),
        unscaled=np.where(still, np.nan, fit.unscaled),
    )
    return moderated_test(fit, None, LEAST_CHANGE)


def sample_flux(
    edges: Edges, log_ratios: Floats, *, restart: float = 0.01, progress: Progress = silent
) -> Floats:
    """Return each sample's flux less its median, or NaN where the sample lacks a measured end.

    `log_ratios` is samples by nodes. The walk needs a value where one sample has none, and takes
    the node's mean over all samples. The mean of the sample's own group would make the edges nearby
    look surer than they are.
    """
    means, used = gene_means(log_ratios), with_flux(edges)
    present, measured = np.isfinite(log_ratios), ~np.isnan(means)
    tail, head = edges.source[used], edges.target[used]
    ratios = np.exp2(clipped_log_ratios(np.where(present, log_ratios, means)))
    flow = steady_flow(edges.adjacency(), ratios, restart=restart, progress=progress)
    solved = flow.flux(tail, head, ~edges.directed[used])
    has_measured_end = measured[tail] | measured[head]
    flux = np.full((len(log_ratios), len(edges.source)), np.nan)
    for result, row, lacks in zip(flux, solved, measured & ~present, strict=True):
        known = has_measured_end & ~lacks[tail] & ~lacks[head]
        result[used] = np.where(known, row - np.median(row), np.nan) if len(row) else row
    return flux


def p_values(
    edges: Edges,
    log_ratios: Floats,
    permutations: int,
    *,
    seed: int = 0,
    restart: float = 0.01,
    progress: Progress = silent,
) -> Floats:
    """Test each edge's flux against values placed at random among the nodes that have one.

    N shuffles alone cannot give an edge a p-value below 1 / (N + 1), which no correction for
    150,000 tests leaves significant. So edges share their shuffles. Pilot shuffles give each edge
    its own null mean and spread, the flux of N more is standardised by those, and an edge is ranked
    among all the standardised fluxes of its stratum: edges with as many measured ends and a similar
    spread. The p-value is twice the smaller tail, so that large rises do not mask smaller falls.

    The real data counts as one more shuffle. Under the null all N + 1 are then exchangeable, so the
    expected share of a stratum with p <= a is at most a, whatever the tails and the dependence.

    Parameters
    ----------
    edges
        The network, in the direction of the walk.
    log_ratios
        Conditions by nodes. A missing value is NaN, and is not shuffled.
    permutations, seed
        N, and the seed of the shuffles.
    restart
        The walk's chance to restart.

    Returns
    -------
    Two-sided p-values, conditions by edges. An edge that weighs zero gets NaN.
    """
    arcs, used = edges.adjacency(), with_flux(edges)
    tail, head, both_ways = edges.source[used], edges.target[used], ~edges.directed[used]
    p = np.full((len(log_ratios), len(edges.source)), np.nan)
    if not len(tail):
        return p
    count = 1 + PILOTS + permutations
    width = int(np.clip(_BLOCK_CELLS // (len(tail) + edges.size), 2, _MAX_BLOCK))

    def fluxes_of(row: int) -> Iterator[Floats]:
        permuted = _permuted_ratios(log_ratios[row], seed)
        for start in range(0, count, width):
            progress("Shuffling values", (row + start / count) / len(log_ratios))
            ratios = np.array(list(islice(permuted, min(width, count - start))))
            yield from steady_flow(arcs, ratios, restart=restart).flux(tail, head, both_ways)

    for row, has_value in enumerate(~np.isnan(log_ratios)):
        measured_ends = has_value[tail].astype(np.intp) + has_value[head]
        fluxes = _centred(fluxes_of(row), measured_ends)
        observed = next(fluxes)
        null = _NullDistribution.fit(islice(fluxes, PILOTS), measured_ends)
        faint = (measured_ends == 0) & (np.abs(observed - null.mean) < MIN_INDIRECT)
        p[row, used] = np.where(faint, 1.0, null.rank(observed, fluxes))
    progress("Shuffling values", 1.0)
    return p


def _permuted_ratios(log_ratios: Floats, seed: int) -> Iterator[Floats]:
    """Yield the ratios as measured, and then shuffles of them without end."""
    generator = np.random.default_rng(seed)
    ratios, present = np.exp2(clipped_log_ratios(log_ratios[None])[0]), ~np.isnan(log_ratios)
    while True:
        yield ratios.copy()
        ratios[present] = generator.permutation(ratios[present])


def _centred(fluxes: Iterable[Floats], measured_ends: Ints) -> Iterator[Floats]:
    """Subtract the median flux of the edges with as many measured ends.

    One median for all would move with the data, and so make the edges without any look changed.
    """
    classes = [rows for rows in groups(measured_ends) if len(rows)]
    for flux in fluxes:
        for rows in classes:
            flux[rows] -= np.median(flux[rows])
        yield flux


@dataclass(frozen=True)
class _NullDistribution:
    """Each edge's mean and standard deviation of flux in the pilot shuffles, and its stratum."""

    mean: Floats
    spread: Floats
    stratum: Ints

    @classmethod
    def fit(cls, pilots: Iterable[Floats], measured_ends: Ints) -> "_NullDistribution":
        mean, square = np.zeros((2, len(measured_ends)))
        for flux in pilots:
            mean += flux / PILOTS
            square += flux**2 / PILOTS
        spread = np.sqrt(np.maximum(square - mean**2, _MIN_NULL_SPREAD**2))
        stratum = measured_ends * _MAX_SPREAD_CLASSES
        for ends in np.unique(measured_ends):
            alike = measured_ends == ends
            classes = np.clip(alike.sum() // _MIN_STRATUM, 1, _MAX_SPREAD_CLASSES)
            limits = np.quantile(spread[alike], np.arange(1, classes) / classes)
            stratum[alike] += np.searchsorted(limits, spread[alike])
        return cls(mean, spread, stratum)

    def rank(self, observed: Floats, shuffled: Iterable[Floats]) -> Floats:
        """Return twice the share of each edge's stratum that lies as far out on the edge's side."""
        counts = np.zeros((self.stratum.max() + 1, 2 * _BINS_PER_SIDE + 1), dtype=np.int64)
        cell = self._cells(observed)
        np.add.at(counts, cell, 1)
        for flux in shuffled:
            np.add.at(counts, self._cells(flux), 1)
        up_to = counts.cumsum(axis=1)
        total = up_to[self.stratum, -1]
        tail = np.minimum(up_to[cell], total - up_to[cell] + counts[cell])
        return np.asarray(np.minimum(1.0, 2 * tail / total))

    def _cells(self, flux: Floats) -> tuple[Ints, Ints]:
        bins = np.rint(np.arcsinh((flux - self.mean) / self.spread) * _BINS_PER_UNIT)
        bins = bins.clip(-_BINS_PER_SIDE, _BINS_PER_SIDE).astype(np.intp)
        return self.stratum, bins + _BINS_PER_SIDE
