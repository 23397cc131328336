"""The activity of transcription factors and kinases, read from their targets."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from cyplugin.analyses.explain.nodes import FACTOR, Nodes, columns
from cyplugin.analyses.explain.rows import Placed
from cyplugin.analyses.explain.sites import are_antibodies
from cyplugin.analyses.explain.targets import LEAST_TARGETS, Targets
from cyplugin.model.condition import Condition
from engine.base import Bools, Floats, Ints, Matrix
from engine.response_map import Readouts, Role
from engine.statistics.regulators import (
    activity,
    compare_activity,
    target_means,
)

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
