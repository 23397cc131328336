"""How many known links agree with the changes, against what shuffled values give."""

from dataclasses import dataclass

import numpy as np

from cyplugin.analyses.explain.nodes import MEASURED_KINDS
from cyplugin.analyses.explain.response import Response
from cyplugin.model.experiment import Experiment
from cyplugin.model.facts.statements import Statement
from engine.base import Bools, Floats
from engine.statistics import false_discovery_rates
from engine.statistics.agreement import agreement

_FDR_LEVEL = 0.05


@dataclass(frozen=True)
class Agreement:
    """The numbers of agreeing and conflicting edges, and those expected from shuffled values."""

    agreeing: int
    conflicting: int
    agreeing_by_chance: float
    conflicting_by_chance: float
    p: float | None
    """None for bare ratios: like samples differ along known links too, and agree with them."""
    fdr: float | None
    """Adjusted across conditions, since the summary starts with the best of them."""

    @property
    def claim(self) -> str:
        """Say whether the agreement is more than chance gives, if that can be told."""
        if self.p is None or self.fdr is None:
            return "With no replicates or p-values, that is a count, not a test"
        claim = "more agreement than" if self.fdr <= _FDR_LEVEL else "within what"
        adjusted = f"; FDR {self.fdr:.2g} across conditions" * (self.fdr > self.p)
        return f"That is {claim} chance gives (p = {self.p:.2g}{adjusted})"

    def statement(self) -> Statement:
        """Say how many links agree, against chance."""
        text = (
            f"Of the known direct links between changes, {self.agreeing:,} agree with them and "
            f"{self.conflicting:,} conflict, where shuffled values give "
            f"{self.agreeing_by_chance:,.1f} and {self.conflicting_by_chance:,.1f}."
        )
        return Statement("How sure", f"{text} {self.claim}.")

    @property
    def is_chance(self) -> bool:
        """Whether the test finds no more agreement than shuffled values give."""
        return self.fdr is not None and self.fdr > _FDR_LEVEL

    def __str__(self) -> str:
        by_chance = f"{self.agreeing_by_chance:,.1f} and {self.conflicting_by_chance:,.1f}"
        return f"{self.agreeing:,} agree and {self.conflicting:,} conflict (shuffled: {by_chance})"


def between_proteins(response: Response) -> Bools:
    """Mark the edges between different proteins, since one protein's sites move together."""
    return ~response.nodes.share_a_protein(response.edges.source, response.edges.target)


def agreement_counts(response: Response, tested: Bools, seed: int) -> list[Agreement]:
    """Count, in each condition, the `tested` edges that agree and conflict.

    The p-value is the larger of two: against values shuffled among the proteins on those edges,
    and for any row's having changed at all.
    """
    nodes, edges = response.nodes, response.edges
    joined = np.union1d(edges.source[tested], edges.target[tested])
    shuffled, group = joined[nodes.are(*MEASURED_KINDS)[joined]], np.full(len(nodes), -1)
    group[shuffled] = nodes.genes[shuffled]
    ends = edges.source[tested], edges.target[tested]
    assay = nodes.kinds if len(response.data.assays) > 1 else None
    found = agreement(
        nodes.moves, *ends, edges.sign[tested], group, seed, response.responses, assay
    )
    p = np.maximum(found.p, _any_change(response.data.experiment))
    tests = (np.where(np.isnan(p), np.array(None), q) for q in (p, *false_discovery_rates(p[None])))
    arrays = found.agreeing, found.conflicting, *found.by_chance.T, *tests
    return list(map(Agreement, *(array.tolist() for array in arrays)))


def _any_change(experiment: Experiment) -> Floats:
    """Test in each condition that no row changed, by Simes's rule. Bare ratios make it NaN."""
    least = [
        experiment.in_all_conditions(own, false_discovery_rates(own.unadjusted_p), 1.0)
        for own in experiment.assays
    ]
    each = [np.fmin.reduce(own, axis=1) for own in least]
    return np.asarray(np.min(each, axis=0) * len(each)).clip(max=1)
