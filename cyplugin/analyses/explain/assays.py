"""The rows and regulators of each assay, which is scored by itself."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from cyplugin.analyses.explain.features import MatchedFeatures
from cyplugin.analyses.explain.nodes import Nodes
from cyplugin.analyses.explain.prior import PriorKnowledge
from cyplugin.analyses.explain.protein_levels import AdjustedSites, adjusted_sites
from cyplugin.analyses.explain.regulators import (
    ScoredRegulators,
    measured_regulons,
    score_regulators,
    target_table,
)
from cyplugin.model.experiment import Assay, Experiment
from cyplugin.model.matches import MatchedExperiment
from engine.base import Bools, Ints


@dataclass(frozen=True)
class ScoredAssays:
    """What the assays bring to the response map, in all of the experiment's conditions."""

    matched: list[MatchedFeatures]
    regulators: list[ScoredRegulators]
    tables: list[pd.DataFrame]
    """For each of `regulators`, its rows of `regulators.tsv`."""
    first_nodes: list[int]
    """For each of `regulators`, where its assay's rows begin among the nodes."""
    nodes: list[Nodes]
    """Those of the rows, and then those of the regulators."""
    adjusted: dict[int, AdjustedSites]
    """By the assay's position, its sites beside their proteins, if those were measured."""

    def follows(self, experiment: Experiment, count: int) -> Bools:
        """Mark, among the `count` joined nodes, the sites that only follow their protein."""
        follows = np.zeros((len(experiment.conditions), count), dtype=bool)
        for sites, rows, nodes in self._site_nodes():
            follows[:, nodes] = experiment.in_all_conditions(sites.own, sites.follows, 0)[:, rows]
        return follows

    def with_site_columns(self, nodes: pd.DataFrame) -> pd.DataFrame:
        """Add to `nodes.tsv` each site's change beyond its protein."""
        parts = [sites.columns(rows).set_axis(own) for sites, rows, own in self._site_nodes()]
        return nodes.join(pd.concat(parts)) if parts else nodes

    def site_table(self) -> pd.DataFrame:
        """Make `sites.tsv`."""
        tables = [own.table().assign(table=own.own.facts.table) for own in self.adjusted.values()]
        return pd.concat(tables, ignore_index=True)

    def _site_nodes(self) -> Iterator[tuple[AdjustedSites, Ints, Ints]]:
        """Yield each of `adjusted` with the rows that are nodes, and their places among all."""
        for k, sites in self.adjusted.items():
            rows = np.unique(self.matched[k].row)
            yield sites, rows, sum(map(len, self.nodes[:k])) + np.arange(len(rows))

    def target_table(self, nodes: Nodes) -> pd.DataFrame:
        """Make `targets.tsv`, with each target called as it is among the joined `nodes`."""
        parts = zip(self.regulators, self.first_nodes, strict=True)
        return pd.concat(
            [target_table(own, nodes.about[k:]) for own, k in parts], ignore_index=True
        )


def scored_assays(prior: PriorKnowledge, data: MatchedExperiment) -> ScoredAssays:
    """Match each assay's rows to the network, and score the regulators that it speaks for.

    Proteins speak for transcription factors only where no RNA does. Enzymes are scored on each
    site's change beyond its protein's.
    """
    experiment, each = data.experiment, [MatchedFeatures.of(prior, own) for own in data.each]
    has_rna = any(assay.kind == "rna" for assay in experiment.assays)
    rows, regulators, tables, first_nodes, activities = [], [], [], [], []
    adjusted = {
        k: sites for k, own in enumerate(data.assays) if (sites := adjusted_sites(own, data))
    }
    for k, (matched, assay) in enumerate(zip(each, experiment.assays, strict=True)):
        rows.append(matched.nodes().within(experiment, assay))
        if assay.kind == "protein" and has_rna:
            continue
        evidence = _with_assay(matched, adjusted[k].beyond) if k in adjusted else matched
        for scored in map(score_regulators, measured_regulons(evidence)):
            regulators.append(scored)
            named = {"assay": experiment.labels[k]} if len(each) > 1 else {}
            tables.append(scored.table.assign(**named))
            first_nodes.append(sum(map(len, rows[:-1])))
            activities.append(scored.nodes.within(experiment, assay))
    return ScoredAssays(each, regulators, tables, first_nodes, rows + activities, adjusted)


def _with_assay(matched: MatchedFeatures, assay: Assay) -> MatchedFeatures:
    """Give the same features other values."""
    links = replace(matched.data.matched, assay=assay)
    data = replace(matched.data, experiment=Experiment((assay,)), assays=(links,))
    return replace(matched, data=data)
