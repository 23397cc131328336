"""The activity of transcription factors and kinases, read from their targets."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from cyplugin.analyses.explain.features import Placed, are_antibodies
from cyplugin.analyses.explain.nodes import FACTOR, KINASE, Nodes, columns
from cyplugin.model.experiment import Condition
from engine.base import Bools, Floats, Ints, Matrix
from engine.graph import marking, square
from engine.response_map import Readouts, Role
from engine.statistics.design import zero_filled
from engine.statistics.regulators import (
    FACTOR_TARGETS,
    KINASE_TARGETS,
    activity,
    compare_activity,
    target_means,
)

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


_LEAST_CHANGED = 2
"""To stand out, a regulator needs changed targets on this many proteins. One gene is no sign."""
_PHOSPHATASE = "phosphatase"
_TIE = 1 + 1e-9
"""Two enzymes with the same sites are equally active, but for rounding."""


@dataclass(frozen=True)
class Regulators:
    """The regulators of one kind that have enough measured targets."""

    table: pd.DataFrame
    """Their rows of `regulators.tsv`."""
    nodes: Nodes
    """Those that stand out in some condition."""


def score_regulators(placed: Placed, own: Targets) -> Regulators:
    """Take p-values from the replicates where there are any, and else from the regression."""
    found, kind, protein, targets = placed.data.measurements, own.kind, own.protein, own.signs
    least = LEAST_TARGETS[kind]
    shrunken, replicates = own.of(found.shrunken), found.replicates
    fit = activity(targets, shrunken, least_targets=least)
    p, fdr, samples = fit.p, fit.fdr, shrunken[:0]
    if replicates:
        samples = own.of(replicates.design.against_control(replicates.log2))
        test = compare_activity(targets, samples, replicates.design, least_targets=least)
        p, fdr = test.p, test.fdr
    names = placed.known.network.labels[protein]
    removes = (targets.sum(axis=1) < 0) & (kind != FACTOR)
    kinds = np.where(removes, _PHOSPHATASE, kind)
    table = _table(names, kinds, fit.targets.max(axis=0), found.conditions, [fit.t, p, fdr])

    stands_out = np.where(fit.t > 0, own.changed[0], own.changed[1]) >= _LEAST_CHANGED
    stands_out &= fit.fdr <= found.facts.changed_fdr
    stands_out &= not are_antibodies(found.features)  # a panel is no fair sample to rank against
    if removes.any():
        changes = own.of(np.where(found.changed, found.change, 0.0))
        for marks, t, change in zip(stands_out, fit.t, changes, strict=True):
            marks &= ~_mirrors_kinases(targets, removes, np.where(marks, t, 0.0), change)
    out = np.flatnonzero(stands_out.any(axis=0))
    value, role = (
        target_means(targets[out], shrunken),
        Role.FACTOR if kind == FACTOR else Role.CAUSE,
    )
    about = {"name": names[out] + " activity", "genes": names[out], "kind": kind}
    nodes = Nodes(
        about=pd.DataFrame(about | {"label": placed.labels[protein[out]]}),
        readouts=Readouts.of_activities(np.arange(len(out)), protein[out], role),
        value=value,
        shrunken=value,
        moves=np.where(stands_out, np.sign(fit.t), 0.0)[:, out],
        fdr=fdr[:, out] if replicates else np.full(value.shape, np.nan),
        activity=fit.t[:, out],
        samples=target_means(targets[out], samples),
    )
    return Regulators(table.iloc[np.flatnonzero(~np.isnan(fit.t).all(axis=0))], nodes)


def _mirrors_kinases(targets: Matrix, removes: Bools, t: Floats, change: Floats) -> Bools:
    """Mark the phosphatases whose changed sites are accounted for by kinases that are as active.

    When MEK is switched on, ERK's sites rise, and so its phosphatases only seem to be off.
    """
    arcs = targets.tocoo()
    push = t[arcs.row] * arcs.data * np.sign(np.nan_to_num(change))[arcs.col]
    by_kinase = np.zeros(targets.shape[1])
    np.maximum.at(by_kinase, arcs.col, push * ~removes[arcs.row])
    is_own = push > by_kinase[arcs.col] * _TIE
    return np.asarray(removes & (np.bincount(arcs.row, is_own, len(t)) < _LEAST_CHANGED))


def ranked(kinds: list[Regulators], conditions: list[Condition], shown: int) -> pd.DataFrame:
    """Make `regulators.tsv`, from the most active in the shown condition to the least."""
    if not kinds:
        none = np.zeros((len(conditions), 0))
        return _table(pd.Index([], dtype=str), FACTOR, np.zeros(0, np.intp), conditions, [none] * 3)
    table = pd.concat([kind.table for kind in kinds])
    by = conditions[shown].column("activity")
    return table.sort_values(by, ascending=False, kind="stable", ignore_index=True)


def _table(
    names: "pd.Index[str]",
    kind: "str | np.ndarray",
    targets: Ints,
    conditions: list[Condition],
    of: list[Floats],
) -> pd.DataFrame:
    table = pd.DataFrame({"name": names, "kind": kind, "targets": targets})
    return table.join(columns(conditions, {"activity": of[0], "p": of[1], "fdr": of[2]}))
