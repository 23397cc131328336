"""The summary of a run: what it read, decided and found, as data and in words.

Each step contributes its `Facts`, which give the findings, the full account and the methods.
"""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any, Protocol

from cyplugin.base.options.delivery import SHOW
from cyplugin.base.options.methods import PERMUTATIONS
from cyplugin.base.wording import Line, Message, Namer, as_columns, counted, listing, say, worded
from cyplugin.model.facts.assay import ValueFacts
from cyplugin.model.facts.samples import Confounding, GroupFacts
from cyplugin.model.facts.statements import (
    NOT_A_TEST,
    Statement,
    in_order,
    joined,
    largest_changes,
    note,
    under_headings,
)
from cyplugin.model.network import NetworkFacts
from cyplugin.model.origins import Version
from cyplugin.model.samples import SampleFlag, SampleQuality

REDUCTION_PAPER = "Arodz, 2020, doi:10.1007/978-3-030-50420-5_40"
NETWALK_PAPER = "Komurov, White and Ram, 2010, doi:10.1371/journal.pcbi.1000889"
_LIBRARIES = ("Python", "NumPy", "SciPy", "pandas")
_COMPARISON_METHODS = {
    "shortest-path": "with a shortest path that avoids other measured nodes",
    "connectivity": "joined by any path that avoids other measured nodes",
    "direct": "that the network joins directly",
}

_UNCLIPPED = 1_000
"""Up to this many values, the 0.1 and 99.9 percentiles are the extremes themselves."""


class Facts(Protocol):
    """The facts of one step, as a dataclass of plain data."""

    def statements(self) -> list[Statement]:
        """Return the few things that a reader must know of the step."""

    def lines(self) -> list[Line]:
        """Return a heading and a sentence for each fact."""

    def methods(self) -> str:
        """Return the step's sentences for the methods paragraph."""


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


@dataclass(frozen=True)
class RepetitionFacts:
    """What differs between a saved run and its repetition."""

    changed_tables: list[str]
    """The files that differ by more than their last digits. With none, the run has repeated."""
    identical: bool
    """Whether even those digits are the same."""
    corrections: dict[str, list[str]]
    """What a later release corrected, each with the changed tables that it bears on."""
    changed_inputs: list[str]
    changed_versions: list[str]

    def statements(self) -> list[Statement]:
        """Add nothing: that a run repeats is no finding of the study."""
        return []

    def lines(self) -> list[Line]:
        """Say whether the tables are the same and, if not, what else changed."""
        lines = [("Changed", listing(self.changed_inputs))] if self.changed_inputs else []
        if not self.changed_tables:
            alike = "is identical to" if self.identical else "agrees to five decimals with"
            return [*lines, ("Repeated", f"every table {alike} the first run's")]
        versions = f". That used {listing(self.changed_versions)}" * bool(self.changed_versions)
        differ = f"not identical to the first run: {listing(self.changed_tables)}{versions}"
        why = [("Corrected", f"{listing(own)}: {what}") for what, own in self.corrections.items()]
        return [*lines, ("Repeated", differ), *why]

    def methods(self) -> str:
        """Add nothing: a paper describes the analysis, not its repetition."""
        return ""


@dataclass(frozen=True)
class ResourceFacts:
    """The versions that one run used."""

    versions: list[Version]

    def statements(self) -> list[Statement]:
        """Add nothing: the methods credit them."""
        return []

    def lines(self) -> list[Line]:
        """Name them with their licences and dates. A group's were shown when it was fetched."""
        titles: dict[str, list[str]] = {}
        for version in self.versions:
            if not version.group:
                titles.setdefault(version.licence, []).append(version.title)
        named = [f"{', '.join(alike)} (licence: {licence})" for licence, alike in titles.items()]
        named += dict.fromkeys(version.group for version in self.versions if version.group)
        days = sorted({version.date for version in self.versions})
        when = " to ".join(dict.fromkeys([days[0], days[-1]]))
        return [("Resources", f"{'; '.join(named)}; fetched {when}")]

    def methods(self) -> str:
        """Cite each, and say which version it was."""
        return f"Public resources were {', '.join(map(_cited, self.versions))}."


def _cited(version: Version) -> str:
    where = "" if "://" in version.source else f" from {version.source}"
    retrieved = f"retrieved on {version.date}{where}"
    return f"{version.title} ({version.citation}; {retrieved}; SHA-256 {version.sha256[:12]})"


@dataclass(frozen=True)
class Summary:
    """The facts of one run. Printing it gives a few lines of text."""

    command: str
    network: NetworkFacts
    values: ValueFacts | None = None
    reduction: ReductionFacts | None = None
    flux: FluxFacts | None = None
    notes: list[str] = field(default_factory=list)
    analyses: list[Facts] = field(default_factory=list)
    repetition: RepetitionFacts | None = None
    resources: list[Version] = field(default_factory=list)

    def __str__(self) -> str:
        return as_columns(self.lines())

    @property
    def flags(self) -> list[SampleFlag | Confounding]:
        """The samples that do not fit their groups, and the batches that coincide with groups."""
        found: list[SampleFlag | Confounding] = []
        for groups in self.groups.values():
            found += [*groups.flags, *groups.confounded]
        return list(dict.fromkeys(found))

    @property
    def samples(self) -> dict[str, SampleQuality]:
        """The quality of the samples of each table that has replicates."""
        return {name: groups.quality for name, groups in self.groups.items() if groups.quality}

    def to_dict(self, name: Namer = str) -> dict[str, Any]:
        """Return the facts as plain data, fit for JSON."""
        return asdict(self, dict_factory=_without_arrays) | {
            "flags": [asdict(flag) | {"problem": flag.problem} for flag in self.flags],
            "notes": [worded(its, name) for its in self.notes],
            "findings": [
                {"topic": its.topic, "text": its.text, "advice": worded(its.advice, name)}
                for its in self.statements()
            ],
        }

    def statements(self) -> list[Statement]:
        """Return the findings in the order of reading: faulty samples first, assumptions last."""
        tables = self.values.tables.values() if self.values else ()
        nothing_changed = not any(any(table.changed.values()) for table in tables)
        said = [
            statement
            for step in self._steps
            for statement in step.statements()
            if step is self.values or not (nothing_changed and statement.topic == "Changed")
        ]
        return in_order([*(flag.statement() for flag in self.flags), *said, *map(note, self.notes)])

    def findings(self) -> list[Line]:
        """Return the findings under headings, with advice for the person who made the run."""
        repeated = self.repetition.lines() if self.repetition else []
        return under_headings(self.statements()) + repeated

    def lines(self) -> list[Line]:
        """Return a heading and a sentence for each fact, so that they end on the findings."""
        steps = sorted(self._steps, key=lambda step: not isinstance(step, ResourceFacts))
        lines = [("Check", flag.statement().in_full) for flag in self.flags]
        lines += [line for step in steps for line in step.lines()]
        return lines + [("Note", its) for its in self.notes]

    def paragraph(self, versions: Mapping[str, str]) -> str:
        """Describe what was done, and nothing that was not, as a paper would."""
        others = ", ".join(f"{name} {versions[name.lower()]}" for name in _LIBRARIES)
        software = f"The analysis used CyFlux {versions['cyflux']} ({others})."
        return " ".join(" ".join([software, *(step.methods() for step in self._steps)]).split())

    @property
    def groups(self) -> dict[str, GroupFacts]:
        """The design of each table that has one, by its assay's name if there are several."""
        tables = self.values.tables if self.values else {}
        return {name: facts.groups for name, facts in tables.items() if facts.groups}

    @property
    def _steps(self) -> list[Facts]:
        usual: list[Facts | None] = [self.network, self.values, self.reduction, self.flux]
        credits = ResourceFacts(self.resources) if self.resources else None
        return list(filter(None, [*usual, *self.analyses, credits, self.repetition]))


def _without_arrays(fields: list[tuple[str, Any]]) -> dict[str, Any]:
    return {name: value for name, value in fields if name != "quality"}
