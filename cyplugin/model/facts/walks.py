"""The summary's facts on the two random walks: the reduction, and edge flux."""

from dataclasses import dataclass

from cyplugin.base.options.delivery import SHOW
from cyplugin.base.options.methods import PERMUTATIONS
from cyplugin.base.wording import Line, Message, counted, listing, say
from cyplugin.model.facts.statements import (
    NOT_A_TEST,
    Statement,
    joined,
    largest_changes,
    note,
)

REDUCTION_PAPER = "Arodz, 2020, doi:10.1007/978-3-030-50420-5_40"
NETWALK_PAPER = "Komurov, White and Ram, 2010, doi:10.1371/journal.pcbi.1000889"
_COMPARISON_METHODS = {
    "shortest-path": "with a shortest path that avoids other measured nodes",
    "connectivity": "joined by any path that avoids other measured nodes",
    "direct": "that the network joins directly",
}

_UNCLIPPED = 1_000
"""Up to this many values, the 0.1 and 99.9 percentiles are the extremes themselves."""


@dataclass(frozen=True)
class ReductionFacts:
    """The measured nodes, and the edges between them."""

    method: str
    gamma: float
    measured: int
    measured_from: str
    not_found: list[str]
    linked_pairs: int
    kept: int
    direct: int
    dropped_direct: int
    unconnected: int
    two_way: bool
    """Whether the network has undirected edges."""
    correlated: int | None
    """For a cohort, how many kept edges have a correlation."""

    def statements(self) -> list[Statement]:
        """Say how the measured nodes are linked."""
        nodes = f"the {self.measured:,} measured nodes"
        text = f"No edge joins {nodes}."
        if self.kept:
            text = (
                f"The network joins {nodes} by {counted(self.kept, 'edge')}: {self.direct:,} "
                f"direct, and {self.kept - self.direct:,} through nodes that were not measured."
            )
            text += " An undirected pair counts once each way." * self.two_way
            text += f" It leaves {self.unconnected:,} unconnected." * bool(self.unconnected)
        lacking = [note(f"Not in the network: {joined(self.not_found, 20)}.")]
        return [Statement("Found", text), *lacking * bool(self.not_found)]

    def lines(self) -> list[Line]:
        """Count the nodes and the edges."""
        measured = f"{counted(self.measured, 'node')}, from {self.measured_from}"
        if self.not_found:
            measured += f". Not in the network: {listing(self.not_found, 20)}"
        kept = (
            f"{counted(self.kept, 'edge')} of {self.linked_pairs:,} possible, by the {self.method} "
            f"method: {self.direct:,} direct, {self.kept - self.direct:,} through unmeasured nodes"
        )
        if self.two_way:
            kept += " (each way counts; the view draws an undirected pair as one line)"
        if self.dropped_direct:
            kept += f". {counted(self.dropped_direct, 'direct edge')} dropped"
        if self.unconnected:
            kept += f". {counted(self.unconnected, 'node')} left unconnected"
        lines = [("Measured", measured), ("Kept", kept)]
        if self.correlated is not None:
            edges = counted(self.correlated, "edge")
            lines.append(("Cohort", f"{edges} with a correlation across samples"))
        return lines

    def methods(self) -> str:
        """Describe the reduction for a paper."""
        reduced = f"The network was reduced to its {self.measured:,} measured nodes"
        if self.method == "passage":
            sentences = [
                f"{reduced} by the mean first-passage times of a semi-lazy random walk "
                f"(\u03b3 = {self.gamma:g}; {REDUCTION_PAPER}).",
                "Departing from the published method, only pairs joined by a path free of other "
                f"measured nodes ({self.linked_pairs:,} ordered pairs) could be kept or displace "
                "another, and a walk trapped in a dead end of any size returned to its start.",
            ]
        else:
            sentences = [f"{reduced} by keeping the pairs {_COMPARISON_METHODS[self.method]}."]
        sentences += [
            f"This kept {counted(self.kept, 'directed edge')}, {self.direct:,} of them direct and "
            f"{self.kept - self.direct:,} through unmeasured nodes.",
            "For display, CyFlux ranks edges by the share of their source's signal that they "
            "carry, and signs an indirect edge by the probability-weighted mean over its routes.",
        ]
        if self.correlated is not None:
            edges = counted(self.correlated, "edge")
            sentences.append(f"Pearson's correlation across samples was computed along {edges}.")
        return " ".join(sentences)


@dataclass(frozen=True)
class Extremes:
    """The nodes that changed most in one condition, and the edges of highest and lowest flux."""

    title: str
    """What a reader calls the condition."""
    up: list[str]
    down: list[str]
    highest: list[tuple[str, str]]
    lowest: list[tuple[str, str]]

    def statements(self) -> list[Statement]:
        """Name them. Flux among nodes that did not change is no finding."""
        said = [largest_changes(self.title, self.up, self.down)]
        if not self.highest:
            text = f"No node stands out in {self.title}, so no link is highest or lowest."
            said.append(Statement("Found", text))
        sides = ("raised", "highest", self.highest), ("lowered", "lowest", self.lowest)
        for (way, end, edges), moved in zip(sides, (self.up, self.down), strict=True):
            if moved and edges:
                links = "; ".join(f"{source} to {target}" for source, target in edges)
                text = f"The links most surrounded by {way} nodes (the {end} flux) are: {links}."
                said.append(Statement("Found", text))
        return said


@dataclass(frozen=True)
class FluxFacts:
    """The walk, and its outcome in each condition."""

    scored: int
    reversed: int
    median: dict[str, float]
    shown: str | None
    """The condition that colours the views, unless each has its own."""
    restart: float
    nodes_with_a_value: int
    nodes_without: int
    on_reduced_network: bool
    is_tested: bool = False
    """Whether the edges have p-values."""
    extremes: Extremes | None = None

    def statements(self) -> list[Statement]:
        """Name the extremes, and say so if the edges were not tested."""
        said = self.extremes.statements() if self.extremes and self.scored else []
        if self.extremes and self.extremes.highest and not self.is_tested:
            advice = say("To test it, give replicates or use {}.", PERMUTATIONS)
            said.append(Statement("How sure", f"The order of the links is {NOT_A_TEST}.", advice))
        if len(self.median) > 1 and self.shown:
            said.append(note(say("For another condition than {}, use {}.", self.shown, SHOW)))
        return said

    def lines(self) -> list[Line]:
        """Count the edges and the conditions."""
        conditions = counted(len(self.median), "condition")
        sentence = f"{counted(self.scored, 'edge')} scored in {conditions}"
        if not self.on_reduced_network:
            some = f"{counted(self.reversed, 'transcriptional edge')} reversed for the walk"
            sentence += f"; {some if self.reversed else 'no edges reversed'}"
        if len(self.median) > 1 and self.shown:
            sentence += Message(f". Views are coloured by {self.shown}; choose another with ", SHOW)
        return [("Flux", sentence)]

    def methods(self) -> str:
        """Describe the scoring for a paper."""
        sentences = [
            f"Edge flux was computed for {counted(self.scored, 'edge')} as the log2 ratio of the "
            "steady flow of a random walk biased by the values (restart probability "
            f"{self.restart:g}) to that of an unbiased walk (NetWalk; {NETWALK_PAPER})."
        ]
        if self.on_reduced_network:
            sentences.append(
                "As an extension of NetWalk, the walk ran on the reduced network, with edges "
                "weighted by their share."
            )
        if self.nodes_without:
            sentences.append("Nodes without a value were given a ratio of 1.")
        if self.nodes_with_a_value > _UNCLIPPED:
            sentences.append("Values were clipped to their 0.1 and 99.9 percentiles.")
        if self.reversed:
            edges = counted(self.reversed, "edge")
            sentences.append(f"The walk took {edges} from a transcription factor in reverse.")
        return " ".join([*sentences, "Flux is shown relative to each condition's median."])
