"""What a run read, decided and kept: as data, and in words."""

from dataclasses import asdict, dataclass, field
from typing import Any, Protocol

from cyplugin.errors import listing
from cyplugin.interactions import Decision


@dataclass(frozen=True)
class NetworkFacts:
    """The source network, and how its edges were read."""

    name: str
    nodes: int
    edges: int
    interactions: list[Decision]
    weight: str | None
    notes: list[str]
    """What was made of drawing aids and of names that repeat."""


@dataclass(frozen=True)
class ValueFacts:
    """How measurements were matched and read."""

    table: str
    rows: int
    key: str | None
    """The table's identifier column, or None if the values are node columns."""
    node_column: str
    id_map: str | None
    matched_rows: int
    averaged_rows: int
    passed_over: int
    """How often an antibody or site was not used, because its node has a better one."""
    collapse: str
    nodes_with_a_value: int
    unmatched_examples: list[str]
    dates: list[str]
    """Identifiers that a spreadsheet turned into dates."""
    looks_like_antibodies: bool
    conditions: list[str]
    cohort: bool
    scales: list[str]
    scale_reason: str
    control: str | None


@dataclass(frozen=True)
class ReductionFacts:
    """What a reduction kept."""

    method: str
    measured: int
    measured_from: str
    not_found: list[str]
    linked_pairs: int
    kept: int
    direct: int
    dropped_direct: int
    unconnected: int
    correlated: int | None
    """For a cohort, how many kept edges have a correlation."""


@dataclass(frozen=True)
class FluxFacts:
    """How the edges were scored."""

    scored: int
    reversed: int
    median: dict[str, float]
    shown: str
    """The condition that colours the views."""


class Analysis(Protocol):
    """The facts of a further step, as a dataclass of plain data."""

    def lines(self) -> list[tuple[str, str]]:
        """Return a heading and a sentence for each fact."""

    def methods(self) -> str:
        """Return the step's sentences for the methods paragraph."""


@dataclass(frozen=True)
class Summary:
    """The facts of one run. Printing it gives a few lines of text."""

    command: str
    network: NetworkFacts
    values: ValueFacts | None
    reduction: ReductionFacts | None
    flux: FluxFacts | None
    notes: list[str] = field(default_factory=list)
    analyses: list[Analysis] = field(default_factory=list)

    def to_dict(self) -> dict[str, Any]:
        """Return the facts as plain data, fit for JSON."""
        return asdict(self)

    def lines(self) -> list[tuple[str, str]]:
        """Return a heading and a sentence for each fact."""
        lines = network_lines(self.network)
        if self.values:
            lines += _value_lines(self.values)
        if self.reduction:
            two_way = not all(decision.directed for decision in self.network.interactions)
            lines += _reduction_lines(self.reduction, two_way=two_way)
        if self.flux:
            lines.append(("Flux", _flux_sentence(self.flux, self.command)))
        lines += [line for analysis in self.analyses for line in analysis.lines()]
        return lines + [("Note", note) for note in self.notes]

    def __str__(self) -> str:
        return as_columns(self.lines())


def as_columns(lines: list[tuple[str, str]]) -> str:
    """Write headings and sentences side by side."""
    return "\n".join(f"{heading:<10}{sentence}" for heading, sentence in lines)


def counted(count: int, noun: str) -> str:
    """Write a count with its noun.

    >>> counted(1, "edge"), counted(1200, "edge")
    ('1 edge', '1,200 edges')
    """
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def network_lines(facts: NetworkFacts) -> list[tuple[str, str]]:
    """Describe a network and how each type of edge is read."""
    size = f"{counted(facts.nodes, 'node')}, {counted(facts.edges, 'edge')}"
    weighted = f", weighted by {facts.weight}" if facts.weight else ""
    alike: dict[str, list[Decision]] = {}
    for decision in facts.interactions:
        alike.setdefault(_reading(decision), []).append(decision)
    lines = [("Network", f"{facts.name}: {size}{weighted}")]
    for reading, decisions in alike.items():
        types = listing(dict.fromkeys(filter(None, (decision.type for decision in decisions))), 3)
        count = sum(decision.edges for decision in decisions)
        heading = "Edges" if len(lines) == 1 else ""
        lines.append(
            (heading, f"{count:,} {f'of type {types} ' if types else ''}read as {reading}")
        )
    return lines + [("Nodes", note) for note in facts.notes]


def _reading(decision: Decision) -> str:
    words = ["directed" if decision.directed else "undirected"]
    words += {1: ["activating"], -1: ["inhibiting"], 0: []}[decision.sign]
    words += ["transcriptional"] * decision.transcriptional
    doubt = " (assumed; if not, use --direction undirected)" * (decision.because == "assumed")
    return ", ".join(words) + doubt


def _value_lines(facts: ValueFacts) -> list[tuple[str, str]]:
    matched = f"{counted(facts.nodes_with_a_value, 'node')} with a value"
    if facts.key:
        matched += (
            f": {facts.matched_rows:,} of {counted(facts.rows, 'row')} in {facts.table} match "
            f"({facts.key} = node {facts.node_column}{f', by {facts.id_map}' * bool(facts.id_map)})"
        )
    if facts.averaged_rows:
        matched += f"; {counted(facts.averaged_rows, 'repeated row')} averaged"
    if facts.passed_over:
        taken = {
            "auto": "the total protein, else the site that changes most",
            "site": "the site that changes most, else the total protein",
        }.get(facts.collapse, "the one that changes most")
        matched += f". Of several antibodies or sites, a node takes {taken} (see --collapse)"
    if facts.unmatched_examples:
        matched += f". No node for {listing(facts.unmatched_examples, 5)}"
        matched += " and others" * (facts.rows - facts.matched_rows > 5)
    reason = {
        "option": "as you said",
        "name": "from the column name",
        "assumed": "assumed because some are negative; if not, use --scale",
        "size": "abundances, too large to be logarithms",
        "counts": "turned into log2 counts per million",
        "logarithms": "some are negative, so they are logarithms already",
        "unscaled": "add --scale ratio to take logarithms first",
    }[facts.scale_reason]
    against = f" against {facts.control}" if facts.control else ""
    scales = " and ".join(dict.fromkeys(facts.scales))
    what = (
        f"a cohort of {len(facts.conditions):,} samples"
        if facts.cohort
        else listing(facts.conditions, 4)
    )
    lines = [("Matched", matched), ("Values", f"{what}{against}, read as {scales} ({reason})")]
    if facts.dates:
        advice = "Restore their names, in a column formatted as text"
        lines.append(
            ("Warning", f"A spreadsheet turned genes into dates: {listing(facts.dates)}. {advice}")
        )
    if facts.looks_like_antibodies:
        advice = "If they name antibodies, give a table of their genes with --id-map"
        lines.append(("Warning", f"Many rows match no node. {advice}"))
    return lines


def _reduction_lines(facts: ReductionFacts, *, two_way: bool) -> list[tuple[str, str]]:
    measured = f"{counted(facts.measured, 'node')}, from {facts.measured_from}"
    if facts.not_found:
        measured += f". Not in the network: {listing(facts.not_found, 5)}"
    kept = (
        f"{counted(facts.kept, 'edge')} of {facts.linked_pairs:,} possible, by the {facts.method} "
        f"method: {facts.direct:,} direct, {facts.kept - facts.direct:,} through unmeasured nodes"
    )
    if two_way:
        kept += " (each way counts; the view draws an undirected pair as one line)"
    if facts.dropped_direct:
        kept += f". {counted(facts.dropped_direct, 'direct edge')} dropped"
    if facts.unconnected:
        kept += f". {counted(facts.unconnected, 'node')} left unconnected"
    lines = [("Measured", measured), ("Kept", kept)]
    if facts.correlated is not None:
        lines.append(
            ("Cohort", f"{counted(facts.correlated, 'edge')} with a correlation across samples")
        )
    return lines


def _flux_sentence(facts: FluxFacts, command: str) -> str:
    sentence = (
        f"{counted(facts.scored, 'edge')} scored in {counted(len(facts.median), 'condition')}"
    )
    if command != "reduce":
        some = f"{counted(facts.reversed, 'transcriptional edge')} reversed for the walk"
        sentence += f"; {some if facts.reversed else 'no edges reversed'}"
    if len(facts.median) > 1 and command != "compare":
        sentence += f". Views are coloured by {facts.shown}; choose another with --show"
    return sentence
