"""The measured targets of transcription factors and of kinases."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from cyplugin.analyses.explain.nodes import FACTOR, KINASE
from cyplugin.analyses.explain.rows import Placed
from engine.base import Bools, Floats, Ints, Matrix
from engine.graph import marking, square
from engine.statistics.design import zero_filled
from engine.statistics.regulators import FACTOR_TARGETS, KINASE_TARGETS

LEAST_TARGETS = {FACTOR: FACTOR_TARGETS, KINASE: KINASE_TARGETS}


@dataclass(frozen=True)
class Targets:
    """The regulators of one kind that have enough measured targets.

    A target is a gene or a site: its several probes, peptides or orthologues count once.
    """

    kind: str
    protein: Ints
    signs: Matrix
    """A row for each regulator, and a column for each measured gene or site."""
    rows: Ints
    members: Matrix
    """For each of those rows of the table, its gene or site."""
    changed: Ints
    """By condition and regulator, how many proteins' changes say that it went up; then down."""

    def of(self, values: Floats) -> Floats:
        """Turn values with a column for each row of the table into those of genes or sites."""
        own = values.take(self.rows, axis=1)
        if self.members.shape[1] == len(self.rows):
            return own
        with np.errstate(invalid="ignore"):
            return np.asarray(zero_filled(own) @ self.members / (np.isfinite(own) @ self.members))


def targets_of(placed: Placed) -> list[Targets]:
    """Find the factors' targets among amounts and RNA, and the enzymes' among sites."""
    prior, is_site = placed.known.prior, placed.kinds == "site"
    transcribes, modifies = np.flatnonzero(prior.transcribes), np.flatnonzero(prior.site >= 0)
    on_sites = placed.row[placed.sites.pair], placed.sites.site
    found = (
        _targets(placed, FACTOR, transcribes, prior.target, ~is_site, placed.row, placed.protein),
        _targets(placed, KINASE, modifies, prior.site, is_site, *on_sites),
    )
    return list(filter(None, found))


def _targets(
    placed: Placed, kind: str, arcs: Ints, head: Ints, is_own: Bools, row: Ints, place: Ints
) -> Targets | None:
    """Follow some `arcs` of the prior. Each `row` measures a `place` among their heads."""
    prior, rows = placed.known.prior, np.flatnonzero(is_own & placed.data.measurements.has_value)
    if len(arcs) == 0 or len(rows) == 0:
        return None
    size = max(prior.proteins, len(prior.site_protein))
    key = size + np.arange(len(is_own))
    key[row] = place
    unit, units = pd.factorize(key[rows])
    members = marking(np.arange(len(rows)), unit, (len(rows), len(units)))
    sign = prior.sign[arcs] if prior.sign[arcs].any() else np.ones(len(arcs))  # a bare list
    known = square(size, prior.source[arcs], head[arcs], sign)
    by_row = (known @ marking(place, row, (size, len(is_own))))[:, rows].sign()
    signs = (by_row @ members).sign()
    if len(protein := np.flatnonzero((signs != 0).sum(axis=1) >= LEAST_TARGETS[kind])) == 0:
        return None
    changed = _changed(placed, rows, by_row[protein])
    return Targets(kind, protein, signs[protein], rows, members, changed)


def _changed(placed: Placed, rows: Ints, targets: Matrix) -> Ints:
    """Count the proteins whose changes say that each regulator went up, and then down."""
    found, arcs = placed.data.measurements, targets.tocoo()
    protein_of = np.zeros(len(placed.kinds), dtype=np.intp)
    protein_of[placed.row] = placed.protein
    row, size = rows[arcs.col], placed.known.prior.proteins
    pair, pairs = pd.factorize(arcs.row.astype(np.intp) * size + protein_of[row])
    says = np.where(found.changed[:, row], found.change[:, row] * arcs.data, 0.0)

    def count(marks: Bools) -> Ints:
        owners = pairs[np.bincount(pair, marks, len(pairs)) > 0] // size
        return np.bincount(owners, minlength=targets.shape[0])

    return np.array([list(map(count, says > 0)), list(map(count, says < 0))])
