"""The rows and regulators of each assay, which is scored by itself."""

from dataclasses import dataclass

import pandas as pd

from cyplugin.analyses.explain.features import MatchedFeatures
from cyplugin.analyses.explain.nodes import Nodes
from cyplugin.analyses.explain.prior import PriorKnowledge
from cyplugin.analyses.explain.regulators import (
    ScoredRegulators,
    measured_regulons,
    score_regulators,
    target_table,
)
from cyplugin.model.matches import MatchedExperiment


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

    def target_table(self, nodes: Nodes) -> pd.DataFrame:
        """Make `targets.tsv`, with each target called as it is among the joined `nodes`."""
        parts = zip(self.regulators, self.first_nodes, strict=True)
        return pd.concat(
            [target_table(own, nodes.about[k:]) for own, k in parts], ignore_index=True
        )


def scored_assays(prior: PriorKnowledge, data: MatchedExperiment) -> ScoredAssays:
    """Match each assay's rows to the network, and score the regulators that it speaks for.

    Proteins speak for transcription factors only where no RNA does.
    """
    experiment, each = data.experiment, [MatchedFeatures.of(prior, own) for own in data.each]
    has_rna = any(assay.kind == "rna" for assay in experiment.assays)
    rows, regulators, tables, first_nodes, activities = [], [], [], [], []
    for matched, assay, label in zip(each, experiment.assays, experiment.labels, strict=True):
        rows.append(matched.nodes().within(experiment, assay))
        if assay.kind == "protein" and has_rna:
            continue
        for scored in map(score_regulators, measured_regulons(matched)):
            regulators.append(scored)
            tables.append(scored.table.assign(assay=label) if len(each) > 1 else scored.table)
            first_nodes.append(sum(map(len, rows[:-1])))
            activities.append(scored.nodes.within(experiment, assay))
    return ScoredAssays(each, regulators, tables, first_nodes, rows + activities)
