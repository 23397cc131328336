"""The activity of transcription factors, kinases and phosphatases, inferred from their targets."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from cyplugin.analyses.explain.nodes import FACTOR, KINASE, Nodes, condition_columns
from cyplugin.analyses.explain.regulons import LINK_COLUMNS, MIN_TARGETS, Regulons
from cyplugin.model.experiment import Condition, Quantity
from engine.base import Bools, Floats, Ints
from engine.graph import incidence
from engine.response_map import Readouts, Role
from engine.statistics import false_discovery_rates
from engine.statistics.gene_sets import simes
from engine.statistics.regulators import (
    ECHO,
    activity,
    against_other_genes,
    compare_activity,
    group_echoes,
    in_direction,
    target_means,
)

HALF_TRUSTED = {FACTOR: 50.0, KINASE: 10.0}
"""The evidence at which a regulator of each kind keeps half of its squared t value."""

_MIN_CHANGED_PROTEINS = 2
"""A regulator stands out only if it has changed targets on this many proteins."""

_FAINT, _FAINT_SHARE = 2.0, 1 / 3
"""An activity below both this value and this share of the largest is too faint to lead."""

_PHOSPHATASE = "phosphatase"
_MEMBER = re.compile(r"\d+[A-Z]?$|(?<=[A-Z]{3})[A-Z]$")
"""What follows the root symbol of a family, as in TP53, STAT5A and CEBPB."""

_QUANTITIES: tuple[Quantity, ...] = ("activity", "p", "fdr", "leader", "target_mean", "value")


@dataclass(frozen=True)
class ScoredRegulators:
    """The regulators of one kind in one assay. Each array is of conditions by regulators."""

    regulons: Regulons
    activity: Floats
    targets: Ints
    """How many are measured."""
    p: Floats
    """The larger of the two tests' p-values, or NaN in a condition of bare ratios."""
    fdr: Floats
    stands_out: Bools
    """Whether it passes both tests or, in a condition of bare ratios, is high in the ranking."""
    leader: Ints
    """The regulator that accounts for it, itself if it leads, or -1. Only one that stands out
    leads, but any can be an echo."""

    @cached_property
    def is_scored(self) -> Bools:
        """Mask of the regulators that have an activity in some condition."""
        return np.asarray(~np.isnan(self.activity).all(axis=0))

    @cached_property
    def leader_names(self) -> np.ndarray:
        """`leader` by name, and empty for none."""
        return np.asarray(np.append(self.regulons.names, "")[self.leader])

    @property
    def table(self) -> pd.DataFrame:
        """Their rows of `regulators.tsv`."""
        regulons = self.regulons
        about = {
            "name": regulons.names,
            "kind": np.where(regulons.is_phosphatase, _PHOSPHATASE, regulons.kind),
            "targets": self.targets.max(axis=0),
            "undetected": regulons.undetected,
        }
        arrays: dict[Quantity, np.ndarray] = {
            "activity": self.activity,
            "p": self.p,
            "fdr": self.fdr,
            "leader": self.leader_names,
            "target_mean": regulons.target_mean,
            "value": regulons.expression_change,
        }
        conditions = regulons.matched.data.conditions
        table = pd.DataFrame(about).join(condition_columns(conditions, arrays))
        return table.iloc[np.flatnonzero(self.is_scored)]

    @property
    def nodes(self) -> Nodes:
        """Those that stand out in some condition, as nodes of the response map."""
        return self.as_nodes(np.flatnonzero(self.moves.any(axis=0)))

    @cached_property
    def moves(self) -> Floats:
        """1 for one that stands out as more active, -1 as less active, and else 0."""
        return np.where(self.stands_out & (self.leader >= 0), np.sign(self.activity), 0.0)

    def echoes(self, regulators: Ints) -> np.ndarray:
        """List for each of these regulators the labels of its echoes, the most active first."""
        labels = self.regulons.matched.labels[self.regulons.proteins]
        echoes = np.full(self.leader.shape, None)
        for k, leader in enumerate(self.leader):
            order = np.argsort(-np.abs(self.activity[k]), kind="stable")
            for head in np.unique(leader[leader >= 0]):
                echoes[k, head] = list(labels[order[(leader[order] == head) & (order != head)]])
        return echoes[:, regulators]

    def as_nodes(self, regulators: Ints) -> Nodes:
        """Make a node of the activity of each of these regulators."""
        regulons, matched = self.regulons, self.regulons.matched
        proteins, names = regulons.proteins[regulators], regulons.names[regulators]
        about = {"name": names + " activity", "genes": names, "kind": regulons.kind}
        role = Role.FACTOR if regulons.kind == FACTOR else Role.CAUSE
        samples = None
        if replicates := matched.data.assay.replicates:
            changes = regulons.by_target(replicates.design.against_control(replicates.log2))
            samples = target_means(regulons.weights[regulators], changes)
        return Nodes.of(
            pd.DataFrame(about | {"label": matched.labels[proteins]}),
            Readouts.of_activities(np.arange(len(regulators)), proteins, role),
            regulons.expression_change[:, regulators],
            shrunken=regulons.target_mean[:, regulators],
            moves=self.moves[:, regulators],
            fdr=self.fdr[:, regulators],
            activity=self.activity[:, regulators],
            leader=self.leader_names[:, regulators],
            echoed_by=self.echoes(regulators),
            samples=samples,
        )


def score_regulators(regulons: Regulons) -> ScoredRegulators:
    """Rank the regulators by their targets' changes, test them, and group their echoes."""
    assay, values = regulons.matched.data.assay, regulons.values()
    fit = activity(regulons.weights, values, least_targets=MIN_TARGETS[regulons.kind])
    t = fit.shrunken(HALF_TRUSTED[regulons.kind])
    more_than_others = against_other_genes(regulons.weights, values, t)
    p = np.maximum(more_than_others, _self_contained_test(regulons, t))
    fdr = false_discovery_rates(p)

    is_untested = ~(assay.tested | assay.has_raw_p)[:, None]
    deciding = np.where(is_untested, false_discovery_rates(more_than_others), fdr)
    stands_out = deciding <= assay.facts.changed_fdr
    stands_out &= regulons.changed_proteins(t) >= _MIN_CHANGED_PROTEINS
    if assay.features.are_antibodies:  # a chosen panel is a biased background
        stands_out[:] = False
    leader = _leaders(regulons, values, t, stands_out)
    return ScoredRegulators(regulons, t, fit.targets, p, fdr, stands_out, leader)


def _leaders(regulons: Regulons, values: Floats, t: Floats, stands_out: Bools) -> Ints:
    """Return `ScoredRegulators.leader`: the regulators grouped under those that stand out.

    Parameters
    ----------
    regulons
        The regulators and their targets.
    values
        Conditions by targets: the changes that were scored.
    t, stands_out
        Conditions by regulators: the activities, and which of them are significant.
    """
    matched, kind, weights = regulons.matched, regulons.kind, regulons.weights
    # When MEK is switched on, ERK's sites rise, and so ERK's phosphatases only seem to be off.
    tier = np.where(regulons.undetected, np.inf, regulons.is_phosphatase)
    roots = [_MEMBER.sub("", name.upper()) for name in matched.labels[regulons.proteins]]
    family = pd.factorize(np.array(roots))[0] if kind == FACTOR else np.arange(len(roots))
    leader = np.full(t.shape, -1)
    for k in np.flatnonzero(stands_out.any(axis=1)):
        size = np.abs(t[k])
        is_faint = size < min(_FAINT, _FAINT_SHARE * size[stands_out[k]].max())
        active = np.flatnonzero(stands_out[k] | (size >= ECHO))
        tiers = np.where(stands_out[k] & ~is_faint, tier, np.inf)[active]
        among = group_echoes(weights[active].sign(), values[k], t[k, active], tiers, family[active])
        leader[k, active] = np.where(among >= 0, active[among], -1)
    return leader


def _self_contained_test(regulons: Regulons, direction: Floats) -> Floats:
    """Test whether each regulator's targets changed, by their own p-values and between samples.

    The first finds a few large changes, even among missing values, and the second many small
    ones. With replicates the smaller p-value counts, doubled. `direction` has the sign of each
    regulator's activity in each condition.
    """
    assay = regulons.matched.data.assay
    regulator, row = regulons.links[["regulator", "row"]].to_numpy().T
    rows_of = incidence(regulator, row, (len(regulons.proteins), len(assay.features)))
    p = np.array([simes(rows_of, row_p) for row_p in assay.unadjusted_p])
    if (replicates := assay.replicates) is None:
        return p
    test = compare_activity(
        regulons.weights, regulons.by_target(replicates.log2), replicates.design
    )
    return np.asarray(2 * np.fmin(p, in_direction(test.p, test.change, direction))).clip(max=1)


def regulator_table(
    parts: Sequence[pd.DataFrame], conditions: list[Condition], shown: int
) -> pd.DataFrame:
    """Join the `parts` of `regulators.tsv`, the most active in `conditions[shown]` first."""
    about = {"name": pd.Index([], dtype=str), "kind": FACTOR, "targets": 0, "undetected": False}
    none = condition_columns(conditions, dict.fromkeys(_QUANTITIES, np.zeros((len(conditions), 0))))
    table = pd.concat(parts) if parts else pd.DataFrame(about)
    others = table.columns.difference([*about, *none.columns])
    table = table.reindex(columns=[*about, *others, *none.columns])
    by = conditions[shown].column("activity")
    return table.sort_values(by, ascending=False, kind="stable", ignore_index=True)


def target_table(scored: ScoredRegulators, about: pd.DataFrame) -> pd.DataFrame:
    """Make some regulators' rows of `targets.tsv`, each one's targets by decreasing weight.

    `about` describes the nodes of the response map, from the first of their assay on.
    """
    regulons = scored.regulons
    links = regulons.links.sort_values("regulator", kind="stable")
    links = links[scored.is_scored[links["regulator"]]]
    nodes = about.iloc[np.searchsorted(regulons.matched.node_rows, links["row"])]
    ends = {"target": nodes["name"].to_numpy(), "label": nodes["label"].to_numpy()}
    table = pd.DataFrame({"regulator": regulons.names[links["regulator"]]} | ends, links.index)
    references = regulons.matched.prior.references(links["arc"].to_numpy())
    return table.join(links[LINK_COLUMNS]).assign(references=references).reset_index(drop=True)
