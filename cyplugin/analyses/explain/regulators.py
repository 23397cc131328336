"""The activity of transcription factors, kinases and phosphatases, inferred from their targets."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from cyplugin.analyses.explain.features import MatchedFeatures
from cyplugin.analyses.explain.nodes import FACTOR, KINASE, Nodes, condition_columns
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

MIN_TARGETS = {FACTOR: FACTOR_TARGETS, KINASE: KINASE_TARGETS}
"""The number of measured targets that a regulator of each kind needs in order to be scored."""

_MIN_CHANGED_PROTEINS = 2
"""A regulator enters the response map only if it has changed targets on this many proteins."""

_PHOSPHATASE = "phosphatase"
_ROUNDING = 1 + 1e-9
"""Two enzymes with the same sites are equally active, up to this factor."""


@dataclass(frozen=True)
class Regulons:
    """The regulators of one kind that have enough measured targets, and those targets.

    A target is a gene or a site. Its several probes, peptides or orthologues count once.
    """

    kind: str
    """`FACTOR`, or `KINASE`, which includes phosphatases."""
    regulators: Ints
    """Their rows in `network.nodes`."""
    signs: Matrix
    """Regulators by targets: 1 where it raises the target, and -1 where it lowers it."""
    features: Ints
    """The rows of the table that measure such genes or sites, whether or not they are regulated."""
    target_of_feature: Matrix
    """`features` by targets: 1 where the feature measures the target."""
    changed_proteins: Ints
    """Shape (2, conditions, regulators). See `_count_changed_proteins`."""

    def average_by_target(self, values: Floats) -> Floats:
        """Average `values`, which has a column for each row of the table, within each target."""
        measured, target = values.take(self.features, axis=1), self.target_of_feature
        if target.shape[1] == len(self.features):
            return measured
        with np.errstate(invalid="ignore"):
            return np.asarray(zero_filled(measured) @ target / (np.isfinite(measured) @ target))


@dataclass(frozen=True)
class ScoredRegulators:
    """The activities of the regulators of one kind."""

    table: pd.DataFrame
    """Their rows of `regulators.tsv`."""
    nodes: Nodes
    """Those whose activity changed in some condition, as nodes of the response map."""


def measured_regulons(matched: MatchedFeatures) -> list[Regulons]:
    """Return the regulons of factors and of enzymes, leaving out a kind that has none."""
    return list(filter(None, (_regulons(matched, kind) for kind in (FACTOR, KINASE))))


def _regulons(matched: MatchedFeatures, kind: str) -> Regulons | None:
    """Find the factors' targets among RNA and proteins, or the enzymes' targets among sites."""
    arcs, is_site = matched.prior.arcs, matched.kinds == "site"
    # Each `feature` measures one `measured` gene or site, numbered like the arcs' `head`.
    if kind == FACTOR:
        regulating, head, is_eligible = arcs.transcribes, arcs.target, ~is_site
        feature, measured = matched.row, matched.protein
    else:
        regulating, head, is_eligible = arcs.site >= 0, arcs.site, is_site
        feature, measured = matched.row[matched.sites.pair], matched.sites.site
    features = np.flatnonzero(is_eligible & matched.data.assay.has_value)
    if not regulating.any() or len(features) == 0:
        return None

    # A feature that the network lacks is a target of its own, and is part of the background.
    size = max(arcs.proteins, len(arcs.site_protein))
    identity = size + np.arange(len(is_eligible))
    identity[feature] = measured
    target, targets = pd.factorize(identity[features])
    target_of_feature = marking(np.arange(len(features)), target, (len(features), len(targets)))

    sign = arcs.sign[regulating]
    sign = sign if sign.any() else np.ones(len(sign))  # in a network with no signs, all activate
    regulation = square(size, arcs.source[regulating], head[regulating], sign)
    is_measured_by = marking(measured, feature, (size, len(is_eligible)))
    feature_signs = (regulation @ is_measured_by)[:, features].sign()
    signs = (feature_signs @ target_of_feature).sign()
    regulators = np.flatnonzero((signs != 0).sum(axis=1) >= MIN_TARGETS[kind])
    if len(regulators) == 0:
        return None
    changed = _count_changed_proteins(matched, features, feature_signs[regulators])
    return Regulons(kind, regulators, signs[regulators], features, target_of_feature, changed)


def _count_changed_proteins(matched: MatchedFeatures, features: Ints, signs: Matrix) -> Ints:
    """Count the proteins whose changes imply that a regulator is more active, and less active.

    Parameters
    ----------
    matched
        The table's changes, and the protein of each row.
    features
        Rows of the table.
    signs
        Regulators by `features`: the sign with which each acts on each.

    Returns
    -------
    The counts for more and for less activity, each as an array of conditions by regulators.
    """
    assay, arcs = matched.data.assay, signs.tocoo()
    protein_of = np.zeros(len(matched.kinds), dtype=np.intp)
    protein_of[matched.row] = matched.protein
    feature, size = features[arcs.col], matched.prior.arcs.proteins
    pair, pairs = pd.factorize(arcs.row.astype(np.intp) * size + protein_of[feature])
    implied = np.where(assay.changed[:, feature], assay.change[:, feature] * arcs.data, 0.0)

    def count(supports: Bools) -> Ints:
        regulators = pairs[np.bincount(pair, supports, len(pairs)) > 0] // size
        return np.bincount(regulators, minlength=signs.shape[0])

    return np.array([list(map(count, implied > 0)), list(map(count, implied < 0))])


def score_regulators(matched: MatchedFeatures, regulons: Regulons) -> ScoredRegulators:
    """Score each regulator by the t value of a regression of all changes on its signed targets.

    With replicates, p-values compare each sample's activity between the groups. Without, they are
    those of the regression.
    """
    assay, kind, signs = matched.data.assay, regulons.kind, regulons.signs
    changes, replicates = regulons.average_by_target(assay.shrunken), assay.replicates
    fit = activity(signs, changes, least_targets=MIN_TARGETS[kind])
    p, fdr, samples = fit.p, fit.fdr, changes[:0]
    if replicates:
        samples = regulons.average_by_target(replicates.design.against_control(replicates.log2))
        test = compare_activity(signs, samples, replicates.design, least_targets=MIN_TARGETS[kind])
        p, fdr = test.p, test.fdr
    names = matched.prior.network.labels[regulons.regulators]
    is_phosphatase = (signs.sum(axis=1) < 0) & (kind != FACTOR)
    kinds = np.where(is_phosphatase, _PHOSPHATASE, kind)
    table = pd.DataFrame({"name": names, "kind": kinds, "targets": fit.targets.max(axis=0)})
    table = table.join(condition_columns(assay.conditions, {"activity": fit.t, "p": p, "fdr": fdr}))

    for_more, for_less = regulons.changed_proteins
    changed = np.where(fit.t > 0, for_more, for_less) >= _MIN_CHANGED_PROTEINS
    changed &= fit.fdr <= assay.facts.changed_fdr
    changed &= not matched.data.matched.features.are_antibodies  # too biased for a background
    if is_phosphatase.any():
        site_changes = regulons.average_by_target(np.where(assay.changed, assay.change, 0.0))
        for marks, t, change in zip(changed, fit.t, site_changes, strict=True):
            marks &= ~_explained_by_kinases(signs, is_phosphatase, np.where(marks, t, 0.0), change)
    kept = np.flatnonzero(changed.any(axis=0))
    proteins, value = regulons.regulators[kept], target_means(signs[kept], changes)
    about = {"name": names[kept] + " activity", "genes": names[kept], "kind": kind}
    role = Role.FACTOR if kind == FACTOR else Role.CAUSE
    nodes = Nodes(
        about=pd.DataFrame(about | {"label": matched.labels[proteins]}),
        readouts=Readouts.of_activities(np.arange(len(kept)), proteins, role),
        value=value,
        shrunken=value,
        moves=np.where(changed, np.sign(fit.t), 0.0)[:, kept],
        fdr=fdr[:, kept] if replicates else np.full(value.shape, np.nan),
        activity=fit.t[:, kept],
        samples=target_means(signs[kept], samples),
    )
    return ScoredRegulators(table.iloc[np.flatnonzero(~np.isnan(fit.t).all(axis=0))], nodes)


def _explained_by_kinases(signs: Matrix, is_phosphatase: Bools, t: Floats, change: Floats) -> Bools:
    """Mark the phosphatases whose changed sites are explained by kinases that score as highly.

    When MEK is switched on, ERK's sites rise, and so ERK's phosphatases only seem to be off.

    Parameters
    ----------
    signs
        Enzymes by sites: 1 for a kinase's site, and -1 for a phosphatase's.
    is_phosphatase
        A mask of the enzymes.
    t
        Each enzyme's activity in one condition, or 0 if it did not change.
    change
        Each site's log2 ratio in that condition, or 0 if it did not change.
    """
    arcs = signs.tocoo()
    support = t[arcs.row] * arcs.data * np.sign(np.nan_to_num(change))[arcs.col]
    best_kinase = np.zeros(signs.shape[1])
    np.maximum.at(best_kinase, arcs.col, support * ~is_phosphatase[arcs.row])
    unexplained = np.bincount(arcs.row, support > best_kinase[arcs.col] * _ROUNDING, len(t))
    return np.asarray(is_phosphatase & (unexplained < _MIN_CHANGED_PROTEINS))


def regulator_table(
    scored: list[ScoredRegulators], conditions: list[Condition], shown: int
) -> pd.DataFrame:
    """Make `regulators.tsv` of all kinds, the most active in `conditions[shown]` first."""
    if not scored:
        none = np.zeros((len(conditions), 0))
        empty = pd.DataFrame({"name": pd.Index([], dtype=str), "kind": FACTOR, "targets": 0})
        return empty.join(condition_columns(conditions, {"activity": none, "p": none, "fdr": none}))
    table = pd.concat([kind.table for kind in scored])
    by = conditions[shown].column("activity")
    return table.sort_values(by, ascending=False, kind="stable", ignore_index=True)
