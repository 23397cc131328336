"""The rows and regulators of each assay, which is scored by itself."""

from dataclasses import dataclass, replace

import numpy as np

from cyplugin.analyses.explain.features import MatchedFeatures
from cyplugin.analyses.explain.nodes import Nodes, condition_columns
from cyplugin.analyses.explain.prior import PriorKnowledge
from cyplugin.analyses.explain.regulators import (
    ScoredRegulators,
    measured_regulons,
    score_regulators,
)
from cyplugin.model.matches import MatchedExperiment


@dataclass(frozen=True)
class ScoredAssays:
    """What the assays bring to the response map, in all of the experiment's conditions."""

    matched: list[MatchedFeatures]
    regulators: list[ScoredRegulators]
    nodes: list[Nodes]
    """Those of the rows, and then those of the regulators."""


def scored_assays(prior: PriorKnowledge, data: MatchedExperiment) -> ScoredAssays:
    """Match each assay's rows to the network, and score the regulators that it speaks for.

    Proteins speak for transcription factors only where no RNA does.
    """
    experiment, each = data.experiment, [MatchedFeatures.of(prior, own) for own in data.each]
    has_rna = any(assay.kind == "rna" for assay in experiment.assays)
    rows, regulators = [], []
    for matched, assay, label in zip(each, experiment.assays, experiment.labels, strict=True):
        rows.append(matched.nodes().within(experiment, assay))
        if assay.kind == "protein" and has_rna:
            continue
        absent = [c for c in experiment.conditions if c not in assay.conditions]
        for scored in (score_regulators(matched, own) for own in measured_regulons(matched)):
            table, nothing = scored.table, np.full((len(absent), len(scored.table)), np.nan)
            if len(each) > 1:
                empty = condition_columns(absent, dict.fromkeys(("activity", "p", "fdr"), nothing))
                table = table.assign(**dict.fromkeys(empty.columns, np.nan), assay=label)
            nodes = scored.nodes.within(experiment, assay)
            regulators.append(replace(scored, table=table, nodes=nodes))
    return ScoredAssays(each, regulators, [*rows, *(scored.nodes for scored in regulators)])
