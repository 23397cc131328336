"""Replicates give a p-value and a false discovery rate for each edge's flux."""

from dataclasses import dataclass

import numpy as np

from cyplugin.base.options import Progress
from cyplugin.base.wording import Line, counted, listing
from cyplugin.model.experiment import Condition
from cyplugin.model.scoring.significance import LEVEL
from engine.base import Floats, Ints
from engine.graph import Edges
from engine.statistics.design import Design
from engine.statistics.edges import LEAST_CHANGE, compare_edges
from engine.statistics.tails import false_discovery_rates


@dataclass(frozen=True)
class ReplicationFacts:
    """What was tested, and how many edges pass in each condition."""

    samples: int
    tested: int
    level: float
    significant: dict[str, int]
    chose_rows: bool
    """Whether some nodes took the best of several antibodies or sites."""

    def lines(self) -> list[Line]:
        """Count the significant edges."""
        counts = listing((f"{count:,} in {name}" for name, count in self.significant.items()), 6)
        edges = counted(self.tested, "edge")
        return [
            ("Tested", f"{edges}, between the groups of samples. At FDR {self.level:g}: {counts}")
        ]

    def methods(self) -> str:
        """Describe the test for a paper."""
        counts = ", ".join(f"{count:,} in {name}" for name, count in self.significant.items())
        choices = (
            "multiplied by the number of pairs of antibodies or sites that an edge's ends were "
            "chosen from, and "
        )
        return (
            f"Flux was also computed for each of {self.samples:,} samples against the mean of the "
            "controls, centred on its median, and compared between groups by a moderated t-test "
            f"against a least change of {LEAST_CHANGE:g} (McCarthy and Smyth, 2009, "
            f"doi:10.1093/bioinformatics/btp053). P-values were {choices * self.chose_rows}"
            "adjusted within each condition by the Benjamini-Hochberg method. Of "
            f"{counted(self.tested, 'edge')}, the number at a false discovery rate of "
            f"{self.level:g} was {counts}."
        )


@dataclass(frozen=True)
class Replication:
    """Arrays with a row for each condition, and NaN for an edge that could not be tested."""

    p: Floats
    fdr: Floats
    samples: int
    chose_rows: bool

    def facts(self, conditions: list[Condition]) -> ReplicationFacts:
        """Summarise the tests."""
        passing = (self.fdr <= LEVEL).sum(axis=1).tolist()
        significant = dict(zip(map(str, conditions), passing, strict=True))
        tested = int((~np.isnan(self.p)).any(axis=0).sum())
        return ReplicationFacts(self.samples, tested, LEVEL, significant, self.chose_rows)


def replication(
    edges: Edges, log2: Floats, design: Design, choices: Ints, restart: float, progress: Progress
) -> Replication:
    """Test every edge between the groups, from each sample's values on the nodes.

    The best of a node's sites would look changed in noise, so p pays for its `choices`.
    """
    test = compare_edges(edges, log2, design, restart=restart, progress=progress)
    p = np.minimum(test.p * (choices[edges.source] * choices[edges.target]), 1.0)
    return Replication(p, false_discovery_rates(p), len(log2), bool((choices > 1).any()))
