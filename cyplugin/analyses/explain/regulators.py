"""The activity of transcription factors, kinases and phosphatases, inferred from their targets."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from cyplugin.analyses.explain.features import MatchedFeatures
from cyplugin.analyses.explain.nodes import FACTOR, KINASE, Nodes, condition_columns
from cyplugin.model.experiment import Condition, Quantity, is_flat
from engine.base import Bools, Floats, Ints, Matrix
from engine.graph import marking, occurrence
from engine.response_map import Readouts, Role
from engine.statistics import false_discovery_rates
from engine.statistics.design import zero_filled
from engine.statistics.gene_sets import simes
from engine.statistics.regulators import (
    ECHO,
    FACTOR_TARGETS,
    KINASE_TARGETS,
    activity,
    against_other_genes,
    compare_activity,
    damped,
    group_echoes,
    in_direction,
    link_weights,
    target_means,
)

MIN_TARGETS = {FACTOR: FACTOR_TARGETS, KINASE: KINASE_TARGETS}
"""The number of measured targets that a regulator of each kind needs in order to be scored."""

HALF_TRUSTED = {FACTOR: 50.0, KINASE: 10.0}
"""The evidence at which a regulator of each kind keeps half of its squared t value."""

REPRESSED = 0.5
"""The share of its weight that a factor's target keeps if it is repressed. Such targets follow
their factor less reliably than activated ones do."""

_MIN_CHANGED_PROTEINS = 2
"""A regulator stands out only if it has changed targets on this many proteins."""

_FAINT, _FAINT_SHARE = 2.0, 1 / 3
"""An activity below both this value and this share of the largest is too faint to lead."""

_PHOSPHATASE = "phosphatase"
_TRANSCRIPTOME = 10_000
"""A table with values for this many RNAs leaves empty only the genes that were not detected."""
_MEMBER = re.compile(r"\d+[A-Z]?$|(?<=[A-Z]{3})[A-Z]$")
"""What follows the root symbol of a family, as in TP53, STAT5A and CEBPB."""

_QUANTITIES: tuple[Quantity, ...] = ("activity", "p", "fdr", "leader", "target_mean", "value")
_OF_TARGETS = ["sign", "weight", "papers", "databases"]


@dataclass(frozen=True)
class Regulons:
    """The regulators of one kind that have enough measured targets in one assay, and those targets.

    A target is a gene or a site. Its several probes, peptides or orthologues count once.
    """

    matched: MatchedFeatures
    kind: str
    """`FACTOR`, or `KINASE`, which includes phosphatases."""
    proteins: Ints
    """The regulators' rows in `network.nodes`."""
    links: pd.DataFrame
    """For each `regulator` and each `row` of the table that measures a target of it: the target's
    `protein`, and the link's `arc`, `sign`, `weight`, `papers` and `databases`."""
    weights: Matrix
    """Regulators by targets: each link's signed weight."""
    target_of_row: Matrix
    """Rows of the table by targets. Every gene or site with a value is one, regulated or not."""

    @cached_property
    def names(self) -> np.ndarray:
        """What the network calls each regulator."""
        return np.asarray(self.matched.prior.network.labels[self.proteins], dtype=object)

    @cached_property
    def is_phosphatase(self) -> Bools:
        """Mask of the enzymes that mostly remove what they act on."""
        return np.asarray((self.weights.sum(axis=1) < 0) & (self.kind != FACTOR))

    def by_target(self, values: Floats) -> Floats:
        """Average `values`, which has a column for each row of the table, within each target."""
        target = self.target_of_row
        with np.errstate(invalid="ignore"):
            return np.asarray(zero_filled(values) @ target / (np.isfinite(values) @ target))

    def values(self) -> Floats:
        """Return the shrunken changes that regulators are scored on, conditions by targets."""
        assay = self.matched.data.assay
        # Shrinkage can flatten a condition in which nothing changed. That still gets its ranking.
        rows = np.where(is_flat(assay.shrunken)[:, None], assay.change, assay.shrunken)
        values = self.by_target(rows)
        return damped(values, self.by_target(assay.change)) if self.kind == KINASE else values

    @cached_property
    def target_mean(self) -> Floats:
        """Conditions by regulators: the weighted mean of the targets' signed, shrunken changes."""
        return target_means(self.weights, self.by_target(self.matched.data.assay.shrunken))

    @cached_property
    def own_change(self) -> Floats:
        """Conditions by regulators: its own RNA's or protein's change, if one row measures that."""
        matched, change = self.matched, self.matched.data.assay.change
        is_total = matched.kinds[matched.row] != "site"
        rows = pd.Series(matched.row[is_total], matched.protein[is_total])
        row = rows[~rows.index.duplicated(keep=False)].reindex(self.proteins, fill_value=-1)
        return np.where(row >= 0, change[:, row], np.nan)

    @cached_property
    def undetected(self) -> Bools:
        """Mask of the factors that a transcriptome lists without a value, as too scarce."""
        matched, links = self.matched, self.matched.data.matched
        detected = np.count_nonzero(matched.data.assay.has_value & (matched.kinds == "rna"))
        is_empty = np.isin(self.proteins, links.node) & ~links.node_has_value[self.proteins]
        return np.asarray(is_empty & (detected >= _TRANSCRIPTOME))

    def changed_proteins(self, way: Floats) -> Ints:
        """Count the proteins whose changes imply that a regulator went its `way` in a condition."""
        assay, links = self.matched.data.assay, self.links
        regulator, row = links["regulator"].to_numpy(), links["row"].to_numpy()
        size = self.matched.prior.arcs.proteins
        pair, pairs = pd.factorize(regulator * size + links["protein"].to_numpy())
        implied = assay.change[:, row] * links["sign"].to_numpy() * way[:, regulator] > 0
        supporting = (np.bincount(pair, one, len(pairs)) for one in implied & assay.changed[:, row])
        return np.array([np.bincount(pairs // size, one > 0, way.shape[1]) for one in supporting])


def measured_regulons(matched: MatchedFeatures) -> list[Regulons]:
    """Return the regulons of factors and of enzymes, leaving out a kind that has none."""
    return list(filter(None, (_regulons(matched, kind) for kind in (FACTOR, KINASE))))


def _regulons(matched: MatchedFeatures, kind: str) -> Regulons | None:
    """Find the factors' targets among RNA and proteins, or the enzymes' targets among sites."""
    is_site = matched.kinds == "site"
    rows = np.flatnonzero((is_site == (kind == KINASE)) & matched.data.assay.has_value)
    if len(rows) == 0:
        return None
    pairs = pd.DataFrame({"row": matched.row, "protein": matched.protein, "head": matched.protein})
    if kind == KINASE:
        pairs = pairs.iloc[matched.sites.pair].assign(head=matched.sites.site)
    pairs = pairs[pairs["row"].isin(rows)]

    # A row that the network lacks is a target of its own, and is part of the background.
    identity = -1 - np.arange(len(is_site))
    identity[pairs["row"]] = pairs["head"]
    target, targets = pd.factorize(identity[rows])
    links = _weighted_arcs(matched, kind).merge(pairs)
    links["target"] = target[np.searchsorted(rows, links["row"])]

    # Of several links to one target, the best supported of those with their net sign speaks.
    signed = links["sign"] * links["weight"]
    net = signed.groupby([links["source"], links["target"]]).transform("sum")
    links = links[net * signed > 0].sort_values("weight", ascending=False, kind="stable")
    links = links.drop_duplicates(["source", "row"])
    is_best = occurrence((links["source"] * len(targets) + links["target"]).to_numpy()) == 0
    proteins = np.flatnonzero(np.bincount(links["source"][is_best]) >= MIN_TARGETS[kind])
    if len(proteins) == 0:
        return None
    links = links.assign(regulator=pd.Index(proteins).get_indexer(pd.Index(links["source"])))
    best = links[is_best & (links["regulator"] >= 0)]
    weights = Matrix(
        (best["sign"] * best["weight"], (best["regulator"], best["target"])),
        shape=(len(proteins), len(targets)),
    )
    links = links.loc[links["regulator"] >= 0, ["regulator", "row", "protein", "arc", *_OF_TARGETS]]
    target_of_row = marking(rows, target, (len(is_site), len(targets)))
    return Regulons(matched, kind, proteins, links, weights, target_of_row)


def _weighted_arcs(matched: MatchedFeatures, kind: str) -> pd.DataFrame:
    """List the arcs from factors to other genes or from enzymes to sites, weighted by evidence."""
    prior, arcs = matched.prior, matched.prior.arcs
    if kind == FACTOR:
        regulates, head = arcs.transcribes & (arcs.source != arcs.target), arcs.target
        support = 1 + np.log(prior.papers.clip(1))
    else:
        regulates, head = arcs.site >= 0, arcs.site
        support = np.sqrt(prior.databases * (1 + np.log1p(prior.papers))) + prior.states_effect
    sign = arcs.sign if arcs.sign[regulates].any() else 1  # with no signs at all, all activate
    table = pd.DataFrame({"source": arcs.source, "head": head, "sign": np.sign(sign).astype(int)})
    table = table.assign(papers=prior.papers, databases=prior.databases)
    table = table.take(np.flatnonzero(regulates))
    weight = link_weights(support[regulates], head[regulates])
    if kind == FACTOR:
        weight[table["sign"] < 0] *= REPRESSED
    return table.assign(arc=table.index, weight=weight)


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
        arrays = self.activity, self.p, self.fdr, self.leader_names, regulons.target_mean
        numbers = dict(zip(_QUANTITIES, (*arrays, regulons.own_change), strict=True))
        table = pd.DataFrame(about).join(
            condition_columns(regulons.matched.data.conditions, numbers)
        )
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
        assay, weights = matched.data.assay, regulons.weights[regulators]
        proteins, names = regulons.proteins[regulators], regulons.names[regulators]
        about = {"name": names + " activity", "genes": names, "kind": regulons.kind}
        role = Role.FACTOR if regulons.kind == FACTOR else Role.CAUSE
        samples = assay.change[:0]
        if replicates := assay.replicates:
            samples = replicates.design.against_control(replicates.log2)
        return Nodes(
            about=pd.DataFrame(about | {"label": matched.labels[proteins]}),
            readouts=Readouts.of_activities(np.arange(len(regulators)), proteins, role),
            value=regulons.own_change[:, regulators],
            shrunken=regulons.target_mean[:, regulators],
            moves=self.moves[:, regulators],
            p=np.full((len(self.p), len(regulators)), np.nan),
            fdr=self.fdr[:, regulators],
            activity=self.activity[:, regulators],
            leader=self.leader_names[:, regulators],
            echoed_by=self.echoes(regulators),
            samples=target_means(weights, regulons.by_target(samples)),
        )


def score_regulators(regulons: Regulons) -> ScoredRegulators:
    """Rank the regulators by their targets' changes, test them, and group their echoes."""
    assay, values = regulons.matched.data.assay, regulons.values()
    fit = activity(regulons.weights, values, least_targets=MIN_TARGETS[regulons.kind])
    t = fit.shrunken(HALF_TRUSTED[regulons.kind])
    more_than_others = against_other_genes(regulons.weights, values, t)
    p = np.maximum(more_than_others, _changed_at_all(regulons, t))
    fdr = false_discovery_rates(p)

    is_bare = ~(assay.tested | assay.has_raw_p)[:, None]
    deciding = np.where(is_bare, false_discovery_rates(more_than_others), fdr)
    stands_out = deciding <= assay.facts.changed_fdr
    stands_out &= regulons.changed_proteins(t) >= _MIN_CHANGED_PROTEINS
    stands_out &= not regulons.matched.data.matched.features.are_antibodies  # a biased background
    leader = _leaders(regulons, values, t, stands_out)
    return ScoredRegulators(regulons, t, fit.targets, p, fdr, stands_out, leader)


def _leaders(regulons: Regulons, values: Floats, t: Floats, stands_out: Bools) -> Ints:
    """Group the regulators under those that stand out, given their activities `t` on `values`."""
    matched, kind, weights = regulons.matched, regulons.kind, regulons.weights
    # When MEK is switched on, ERK's sites rise, and so ERK's phosphatases only seem to be off.
    tier = np.where(regulons.undetected, np.inf, regulons.is_phosphatase)
    roots = [_MEMBER.sub("", name.upper()) for name in matched.labels[regulons.proteins]]
    family = pd.factorize(np.array(roots))[0] if kind == FACTOR else np.arange(len(roots))
    leader = np.full(t.shape, -1)
    for k in np.flatnonzero(stands_out.any(axis=1)):
        size = np.abs(t[k])
        is_faint = size < min(_FAINT, _FAINT_SHARE * size[stands_out[k]].max())
        own = np.flatnonzero(stands_out[k] | (size >= ECHO))
        tiers = np.where(stands_out[k] & ~is_faint, tier, np.inf)[own]
        among = group_echoes(weights[own].sign(), values[k], t[k, own], tiers, family[own])
        leader[k, own] = np.append(own, -1)[among]
    return leader


def _changed_at_all(regulons: Regulons, way: Floats) -> Floats:
    """Test whether each regulator's targets changed, by their own p-values and between samples.

    The first finds a few large changes, even among missing values, and the second many small
    ones. With replicates the better counts, doubled.
    """
    assay = regulons.matched.data.assay
    regulator, row = regulons.links[["regulator", "row"]].to_numpy().T
    rows_of = marking(regulator, row, (len(regulons.proteins), len(assay.features)))
    p = np.array([simes(rows_of, own) for own in assay.unadjusted_p])
    if (replicates := assay.replicates) is None:
        return p
    test = compare_activity(
        regulons.weights, regulons.by_target(replicates.log2), replicates.design
    )
    return np.asarray(2 * np.fmin(p, in_direction(test.p, test.change, way))).clip(max=1)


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
    """Make some regulators' rows of `targets.tsv`, each one's weightiest target first.

    `about` describes the nodes of the response map, from the first of their assay on.
    """
    regulons = scored.regulons
    links = regulons.links.sort_values("regulator", kind="stable")
    links = links[scored.is_scored[links["regulator"]]]
    nodes = about.iloc[np.searchsorted(np.unique(regulons.matched.row), links["row"])]
    ends = {"target": nodes["name"].to_numpy(), "label": nodes["label"].to_numpy()}
    table = pd.DataFrame({"regulator": regulons.names[links["regulator"]]} | ends, links.index)
    references = regulons.matched.prior.references(links["arc"].to_numpy())
    return table.join(links[_OF_TARGETS]).assign(references=references).reset_index(drop=True)
