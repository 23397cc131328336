"""Scoring each assay of an experiment separately, and joining their nodes and tables."""

from dataclasses import dataclass, replace

import pandas as pd

from cyplugin.analyses.explain.features import MatchedFeatures
from cyplugin.analyses.explain.nodes import Nodes
from cyplugin.analyses.explain.prior import PriorKnowledge
from cyplugin.analyses.explain.protein_levels import (
    AdjustedSites,
    adjusted_sites,
    require_unadjusted,
)
from cyplugin.analyses.explain.regulators import ScoredRegulators, score_regulators, target_table
from cyplugin.analyses.explain.regulons import measured_regulons
from cyplugin.model.experiment import Experiment
from cyplugin.model.matches import MatchedExperiment


@dataclass(frozen=True)
class ScoredAssay:
    """One assay, matched to the network, with the regulators that were scored on it."""

    matched: MatchedFeatures
    adjusted: AdjustedSites | None
    """Its sites beside their proteins, if those were measured."""
    regulators: list[ScoredRegulators]
    first_node: int
    """Where its features begin among the nodes of the response map."""

    def feature_nodes(self) -> Nodes:
        """Make the nodes of its features, in its own conditions."""
        nodes = self.matched.nodes()
        if self.adjusted is None:
            return nodes
        return replace(nodes, follows_protein=self.adjusted.follows[:, self.matched.node_rows])


@dataclass(frozen=True)
class ScoredAssays:
    """What the assays of an experiment bring to the response map and to the result's tables."""

    experiment: Experiment
    assays: list[ScoredAssay]

    @property
    def matched(self) -> list[MatchedFeatures]:
        """The features of each assay."""
        return [assay.matched for assay in self.assays]

    @property
    def regulators(self) -> list[ScoredRegulators]:
        """The factors and the enzymes of each assay."""
        return [scored for assay in self.assays for scored in assay.regulators]

    @property
    def adjusted(self) -> list[AdjustedSites]:
        """The sites of each assay whose proteins were measured too."""
        return [assay.adjusted for assay in self.assays if assay.adjusted]

    def nodes(self) -> list[Nodes]:
        """Make the nodes of all features and then of all regulators, in all conditions."""
        features, regulators = [], []
        for scored, assay in zip(self.assays, self.experiment.assays, strict=True):
            features.append(scored.feature_nodes().aligned(self.experiment, assay))
            regulators += [kind.nodes.aligned(self.experiment, assay) for kind in scored.regulators]
        return features + regulators

    def regulator_tables(self) -> list[pd.DataFrame]:
        """Make the parts of `regulators.tsv`. With several assays, a column names each one's."""
        return [
            scored.table.assign(assay=label) if len(self.assays) > 1 else scored.table
            for assay, label in zip(self.assays, self.experiment.labels, strict=True)
            for scored in assay.regulators
        ]

    def target_table(self, nodes: Nodes) -> pd.DataFrame:
        """Make `targets.tsv`, with each target called as it is among the joined `nodes`."""
        tables = [
            target_table(scored, nodes.about[assay.first_node :])
            for assay in self.assays
            for scored in assay.regulators
        ]
        return pd.concat(tables, ignore_index=True)

    def node_names(self, nodes: Nodes) -> list[pd.DataFrame]:
        """Give each assay's features the names and labels that they have among the `nodes`."""
        tables = []
        for assay in self.assays:
            rows = assay.matched.node_rows
            own = nodes.about[["name", "label"]][assay.first_node :][: len(rows)]
            tables.append(own.assign(nodes=own["name"]).set_axis(pd.Index(rows)))
        return tables

    def site_table(self) -> pd.DataFrame:
        """Make `sites.tsv`."""
        named = zip(self.assays, self.experiment.labels, strict=True)
        tables = [own.adjusted.table().assign(table=label) for own, label in named if own.adjusted]
        return pd.concat(tables, ignore_index=True)

    def with_site_columns(self, nodes: pd.DataFrame) -> pd.DataFrame:
        """Add to `nodes.tsv` each site's change beyond its protein."""
        parts = []
        for assay in self.assays:
            if assay.adjusted:
                columns = assay.adjusted.columns(assay.matched.node_rows)
                parts.append(columns.set_axis(columns.index + assay.first_node))
        return nodes.join(pd.concat(parts)) if parts else nodes


def scored_assays(
    prior: PriorKnowledge, data: MatchedExperiment, protein_normalised: bool | None = None
) -> ScoredAssays:
    """Match each assay's features to the network, and score regulators on them.

    Transcription factors are scored on RNA, and on proteins only if there is no RNA. Enzymes are
    scored on each site's change beyond its protein's, which it is already if `protein_normalised`.
    """
    has_rna = any(assay.kind == "rna" for assay in data.experiment.assays)
    assays, first_node = [], 0
    for single in data.each:
        matched = MatchedFeatures.of(prior, single)
        adjusted = None if protein_normalised else adjusted_sites(single.matched, data)
        if adjusted and protein_normalised is None:
            require_unadjusted(adjusted)
        regulators = []
        if not (single.assay.kind == "protein" and has_rna):
            evidence = matched.with_values(adjusted.beyond) if adjusted else matched
            regulators = [score_regulators(regulons) for regulons in measured_regulons(evidence)]
        assays.append(ScoredAssay(matched, adjusted, regulators, first_node))
        first_node += len(matched.node_rows)
    return ScoredAssays(data.experiment, assays)
