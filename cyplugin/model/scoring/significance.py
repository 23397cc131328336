"""Shuffled values give a p-value and a false discovery rate for each edge's flux."""

from dataclasses import dataclass

import numpy as np

from cyplugin.base.options import Progress
from cyplugin.base.wording import Line, counted, listing
from cyplugin.model.experiment import Condition
from engine.base import Floats
from engine.graph import Edges
from engine.significance import MIN_INDIRECT, PILOTS, p_values
from engine.statistics.tails import false_discovery_rates

LEVEL = 0.05
"""The false discovery rate at which the summary counts edges."""
_ADVISED = 200


@dataclass(frozen=True)
class Shuffles:
    """How often to shuffle the values, if at all."""

    permutations: int = 0
    seed: int = 0


@dataclass(frozen=True)
class SignificanceFacts:
    """What was tested, and how many edges pass in each condition."""

    permutations: int
    seed: int
    tested: int
    level: float
    significant: dict[str, int]

    def lines(self) -> list[Line]:
        """Return a heading and a sentence for each fact."""
        counts = listing((f"{count:,} in {name}" for name, count in self.significant.items()), 6)
        sentence = (
            f"{counted(self.permutations, 'shuffle')} of the values among the nodes that have one. "
            f"Of {counted(self.tested, 'edge')}, at FDR {self.level:g}: {counts}"
        )
        if self.permutations < _ADVISED:
            sentence += f". So few shuffles miss edges; use at least {_ADVISED}"
        elif not any(self.significant.values()):
            sentence += ". The test asks whether changed nodes are linked, not whether they changed"
        return [("Tested", sentence)]

    def methods(self) -> str:
        """Return the step's sentences for the methods paragraph."""
        counts = ", ".join(f"{count:,} in {name}" for name, count in self.significant.items())
        return (
            "Edge flux was tested against the null hypothesis that values are placed at random "
            f"among the nodes that have one, with {counted(self.permutations, 'permutation')} "
            f"(seed {self.seed}). Flux was centred on the median of the edges with as many "
            "measured ends, and standardised by each edge's mean and standard deviation in "
            f"{PILOTS} further permutations. Two-sided p-values (twice the smaller tail) came from "
            "the null distribution pooled over edges with as many measured ends and a similar "
            "standard deviation; an edge with no measured end got p = 1 unless its flux differed "
            f"from the null mean by at least {MIN_INDIRECT:g}. P-values were adjusted within each "
            f"condition by the Benjamini-Hochberg method. Of {counted(self.tested, 'edge')}, the "
            f"number at a false discovery rate of {self.level:g} was {counts}."
        )


@dataclass(frozen=True)
class Significance:
    """Arrays with a row for each condition, and NaN for an edge that has no flux."""

    shuffles: Shuffles
    p: Floats
    fdr: Floats

    def facts(self, conditions: list[Condition]) -> SignificanceFacts:
        """Summarise the tests."""
        passing = (self.fdr <= LEVEL).sum(axis=1).tolist()
        return SignificanceFacts(
            permutations=self.shuffles.permutations,
            seed=self.shuffles.seed,
            tested=int((~np.isnan(self.p[0])).sum()),
            level=LEVEL,
            significant=dict(zip(map(str, conditions), passing, strict=True)),
        )


def significance(
    edges: Edges, log2: Floats, shuffles: Shuffles, restart: float, progress: Progress
) -> Significance:
    """Test every edge, and adjust each condition's p-values by Benjamini and Hochberg's method."""
    p = p_values(
        edges, log2, shuffles.permutations, seed=shuffles.seed, restart=restart, progress=progress
    )
    return Significance(shuffles, p, false_discovery_rates(p))
