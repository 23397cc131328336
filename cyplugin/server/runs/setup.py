"""What the user has chosen for one run. A choice goes when the input that it was about goes."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from cyplugin.analyses import ANALYSES
from cyplugin.analyses.compare import CONTRAST
from cyplugin.analyses.explain import ACTIVATED, INHIBITED
from cyplugin.base.options import Command, Option
from cyplugin.base.options.delivery import SHOW
from cyplugin.base.options.networks import NETWORK, OF_EDGES, WEIGHT
from cyplugin.base.options.tables import COLUMNS, OF_GROUPS, OF_ROWS, SAMPLES, VALUES
from cyplugin.resources import catalogue

ROLES = {o.name: o for command in ANALYSES.values() for o in command.options if o.is_file}
"""What a file can be used as."""

_OF_THE_NETWORK = (*OF_EDGES, WEIGHT)
_OF_THE_SAMPLES = (COLUMNS, *OF_GROUPS, SHOW, CONTRAST)


@dataclass
class Setup:
    """A run's question, inputs and options, as JSON can hold them."""

    question: str = next(iter(ANALYSES))
    """The name of the analysis."""
    files: dict[str, str] = field(default_factory=dict)
    """The role of each file, by its name. An empty role leaves it unused."""
    named: list[str] = field(default_factory=list)
    """The networks that were chosen by name."""
    pulled: tuple[int, str] | None = None
    """The SUID and name of the network that was chosen in Cytoscape."""
    follows: bool = False
    """Whether `pulled` changes with Cytoscape's current network, until the run starts."""
    choices: dict[str, Any] = field(default_factory=dict)
    """The options that are not at their defaults."""
    groups: list[tuple[str, list[str]]] = field(default_factory=list)
    """The groups that were assigned by mouse, with their samples. The first is the control."""
    second: list[tuple[str, list[str]]] = field(default_factory=list)
    """In the same way, the levels of a second factor that is crossed with the groups."""
    pairs: dict[str, str] = field(default_factory=dict)
    """The pair (patient, animal) of each sample, as assigned by mouse."""
    batches: dict[str, str] = field(default_factory=dict)
    """The batch of each sample, as assigned by mouse."""
    animals: dict[str, str] = field(default_factory=dict)
    """The animal of each sample, within which a group's technical replicates are pooled."""
    pasted: str = ""
    """The text that was last taken from the box for pasting genes."""
    search: str = ""
    """The words that pathways were last looked up by."""
    started: bool = False

    @property
    def command(self) -> Command:
        """The analysis."""
        return ANALYSES[self.question]

    @property
    def network_name(self) -> str:
        """What the network is called, wherever it is from. Empty if there is none."""
        titles = [catalogue.named(name).title for name in self.named]
        return self.pulled[1] if self.pulled else " + ".join(titles or self.files_of(NETWORK))

    @property
    def uses_node_columns(self) -> bool:
        """True if the values can only be columns of the network, since no table was given."""
        takes_columns = all(option in self.command.options for option in (NETWORK, COLUMNS))
        return takes_columns and not self.files_of(VALUES)

    def files_of(self, option: Option[Any]) -> list[str]:
        """List the files that have a role."""
        return [name for name, role in self.files.items() if role == option.name]

    def assign(self, name: str, role: str | None) -> None:
        """Give a file a role, in place of the file that had it. None removes the file.

        Tables of measurements add up instead, as assays, and each can have its own sample sheet.
        """
        if role and self.files.get(name) == role:  # a corrected copy keeps the choices made for it
            return
        self._vacate(self.files.get(name))
        tables = len(self.files_of(VALUES))
        is_further_sheet = role == SAMPLES.name and 0 < len(self.files_of(SAMPLES)) < tables
        if role == VALUES.name and tables:
            self._widen(tables)
        elif role and not (ROLES[role].is_repeatable or is_further_sheet):
            self._vacate(role)
            self.files |= dict.fromkeys(self.files_of(ROLES[role]), "")
        if role is None:
            self.files.pop(name, None)
        else:
            self.files[name] = role

    def take_network(
        self, *, named: Iterable[str] = (), pulled: tuple[int, str] | None = None
    ) -> None:
        """Use networks by name, or one in Cytoscape, in place of any other."""
        self._vacate(NETWORK.name)
        self.files |= dict.fromkeys(self.files_of(NETWORK), "")
        self.named, self.pulled = list(named), pulled

    def _widen(self, tables: int) -> None:
        """Keep what was chosen for the `tables` so far, and leave the next one's to CyFlux."""
        for option in (*OF_ROWS, *OF_GROUPS):
            if option.per_table and (chosen := self.choices.get(option.name)):
                self.choices[option.name] = [*(chosen if tables > 1 else [chosen]), None]

    def _vacate(self, role: str | None) -> None:
        """Forget the choices that were about the input with this role."""
        has_table = bool(self.files_of(VALUES))
        if role == NETWORK.name:
            self.named, self.pulled, self.follows = [], None, False
            self._forget(_OF_THE_NETWORK)
        if role == VALUES.name and has_table:
            self._forget((INHIBITED, ACTIVATED))
        replaces_values = role == VALUES.name or (role == NETWORK.name and not has_table)
        if replaces_values:
            self._forget(OF_ROWS)
        if replaces_values or role == SAMPLES.name:
            self._forget(_OF_THE_SAMPLES)
            self.groups, self.second, self.pairs, self.batches, self.animals = [], [], {}, {}, {}

    def _forget(self, options: Iterable[Option[Any]]) -> None:
        for option in options:
            self.choices.pop(option.name, None)
