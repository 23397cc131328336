"""What a run read, decided and kept: as data, and in words."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any, Protocol

from cyplugin.base.wording import Line, Namer, as_columns, worded
from cyplugin.model.facts.flux import FluxFacts
from cyplugin.model.facts.reduction import ReductionFacts
from cyplugin.model.facts.repetition import RepetitionFacts
from cyplugin.model.facts.resources import ResourceFacts, Version
from cyplugin.model.facts.values import ValueFacts
from cyplugin.model.network.facts import NetworkFacts

_REDUCTION = "Arodz, 2020, doi:10.1007/978-3-030-50420-5_40"
_NETWALK = "Komurov, White and Ram, 2010, doi:10.1371/journal.pcbi.1000889"
_LIBRARIES = ("Python", "NumPy", "SciPy", "pandas")


class Facts(Protocol):
    """The facts of one step, as a dataclass of plain data."""

    def lines(self) -> list[Line]:
        """Return a heading and a sentence for each fact."""

    def methods(self) -> str:
        """Return the step's sentences for the methods paragraph."""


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

    def to_dict(self, name: Namer = str) -> dict[str, Any]:
        """Return the facts as plain data, fit for JSON."""
        return asdict(self) | {"notes": [worded(note, name) for note in self.notes]}

    def lines(self) -> list[Line]:
        """Return a heading and a sentence for each fact, so that they end on the findings."""
        steps = sorted(self._steps, key=lambda step: not isinstance(step, ResourceFacts))
        lines = [line for step in steps for line in step.lines()]
        return lines + [("Note", note) for note in self.notes]

    def paragraph(self, versions: Mapping[str, str]) -> str:
        """Describe what was done, and nothing that was not, as a paper would."""
        others = ", ".join(f"{name} {versions[name.lower()]}" for name in _LIBRARIES)
        software = (
            f"Networks were analysed with CyFlux {versions['cyflux']} ({others}), which implements "
            f"reduction by mean first-passage time ({_REDUCTION}) and NetWalk edge flux "
            f"({_NETWALK})."
        )
        return " ".join(" ".join([software, *(step.methods() for step in self._steps)]).split())

    @property
    def _steps(self) -> list[Facts]:
        usual: list[Facts | None] = [self.network, self.values, self.reduction, self.flux]
        credits = ResourceFacts(self.resources) if self.resources else None
        return list(filter(None, [*usual, *self.analyses, credits, self.repetition]))
