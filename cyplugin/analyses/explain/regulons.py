"""Regulons: the measured targets of each transcription factor and enzyme, with their weights."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from cyplugin.analyses.explain.features import MatchedFeatures
from cyplugin.analyses.explain.nodes import FACTOR, KINASE
from cyplugin.model.experiment import is_flat
from engine.base import Bools, Floats, Ints, Matrix
from engine.graph import cumcount, incidence
from engine.statistics.design import pooled_means
from engine.statistics.regulators import (
    FACTOR_TARGETS,
    KINASE_TARGETS,
    damped,
    link_weights,
    target_means,
)

MIN_TARGETS = {FACTOR: FACTOR_TARGETS, KINASE: KINASE_TARGETS}
"""The number of measured targets that a regulator of each kind needs in order to be scored."""

REPRESSED = 0.5
"""The share of its weight that a factor's target keeps if it is repressed. Such targets follow
their factor less reliably than activated ones do."""

_TRANSCRIPTOME = 10_000
"""A table with values for this many RNAs leaves empty only the genes that were not detected."""

LINK_COLUMNS = ["sign", "weight", "papers", "databases"]
"""The columns of `Regulons.links` that `targets.tsv` repeats."""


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
        return pooled_means(values, self.target_of_row)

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
    def expression_change(self) -> Floats:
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

    def changed_proteins(self, direction: Floats) -> Ints:
        """Count each regulator's target proteins that changed as its `direction` predicts.

        Both `direction`, of which only the sign counts, and the result are conditions by
        regulators.
        """
        assay, links = self.matched.data.assay, self.links
        regulator, row = links["regulator"].to_numpy(), links["row"].to_numpy()
        agrees = assay.change[:, row] * links["sign"].to_numpy() * direction[:, regulator] > 0
        size = self.matched.prior.arcs.proteins
        pair = regulator * size + links["protein"].to_numpy()
        return np.array(
            [
                np.bincount(np.unique(pair[supports]) // size, minlength=len(self.proteins))
                for supports in agrees & assay.changed[:, row]
            ]
        )


def measured_regulons(matched: MatchedFeatures) -> list[Regulons]:
    """Return the regulons of factors and of enzymes, leaving out a kind that has none."""
    return list(filter(None, (_regulons(matched, kind) for kind in (FACTOR, KINASE))))


def _regulons(matched: MatchedFeatures, kind: str) -> Regulons | None:
    """Find the factors' targets among RNA and proteins, or the enzymes' targets among sites."""
    is_site = matched.kinds == "site"
    rows = np.flatnonzero((is_site == (kind == KINASE)) & matched.data.assay.has_value)
    if len(rows) == 0:
        return None
    # An arc's head is a protein if it is a factor's, and a known site if it is an enzyme's.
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

    # Of several links to one target, keep the best supported of those that have their net sign.
    signed = links["sign"] * links["weight"]
    net = signed.groupby([links["source"], links["target"]]).transform("sum")
    links = links[net * signed > 0].sort_values("weight", ascending=False, kind="stable")
    links = links.drop_duplicates(["source", "row"])
    is_best = cumcount((links["source"] * len(targets) + links["target"]).to_numpy()) == 0
    proteins = np.flatnonzero(np.bincount(links["source"][is_best]) >= MIN_TARGETS[kind])
    if len(proteins) == 0:
        return None
    links = links.assign(regulator=pd.Index(proteins).get_indexer(pd.Index(links["source"])))
    best = links[is_best & (links["regulator"] >= 0)]
    weights = Matrix(
        (best["sign"] * best["weight"], (best["regulator"], best["target"])),
        shape=(len(proteins), len(targets)),
    )
    links = links.loc[
        links["regulator"] >= 0, ["regulator", "row", "protein", "arc", *LINK_COLUMNS]
    ]
    target_of_row = incidence(rows, target, (len(is_site), len(targets)))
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
