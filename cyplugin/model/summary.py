"""The summary of a run: what it read, decided and found, as data and in words.

Each step contributes its `Facts`, which give the findings, the full account and the methods.
"""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any, Protocol

from cyplugin.base.wording import Line, Namer, as_columns, listing, worded
from cyplugin.model.facts.assay import ValueFacts
from cyplugin.model.facts.samples import Confounding, GroupFacts
from cyplugin.model.facts.statements import (
    Statement,
    in_order,
    note,
    under_headings,
)
from cyplugin.model.facts.walks import FluxFacts, ReductionFacts
from cyplugin.model.network.facts import NetworkFacts
from cyplugin.model.origins import Version
from cyplugin.model.samples import SampleFlag, SampleQuality

_LIBRARIES = ("Python", "NumPy", "SciPy", "pandas")


class Facts(Protocol):
    """The facts of one step, as a dataclass of plain data."""

    def statements(self) -> list[Statement]:
        """Return the few things that a reader must know of the step."""

    def lines(self) -> list[Line]:
        """Return a heading and a sentence for each fact."""

    def methods(self) -> str:
        """Return the step's sentences for the methods paragraph."""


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
