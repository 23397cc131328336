"""How options and commands are declared.

One declaration gives the flag and help of the command line, the panel's control, the check on a
value, the entry in `run.json` and the text of the reference. Options that several layers share
are declared in this package, and an analysis declares its own beside its `Command`.
"""

import operator
from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass, replace
from numbers import Integral, Real
from pathlib import Path
from typing import Any, Generic, Literal, Self, TypeAlias, TypeVar, get_args, get_origin

from cyplugin.base.errors import InputError
from cyplugin.base.wording import listing

_Default = TypeVar("_Default")

Progress: TypeAlias = Callable[[str, float], None]
"""Called with the name of the current stage and the fraction of it that is done."""

PER_TABLE = "With several tables, it can be given once for each."


@dataclass(frozen=True)
class Option(Generic[_Default]):
    """One choice that the user can make."""

    name: str
    """The keyword in Python and in `run.json`."""
    kind: Any
    """The type of what the command line takes. `Path` marks a file."""
    default: _Default
    label: str
    """What the panel calls it."""
    help: str
    _: KW_ONLY
    group: str = "Options"
    spelling: str | None = None
    """The flag, if that is not the name with dashes. Empty for a positional argument."""
    metavar: str | None = None
    at_least: float | None = None
    above: float | None = None
    at_most: float | None = None
    below: float | None = None
    value: object = None
    """The value that a message suggests."""
    required: bool = False
    by_name: Literal["network", "gene sets", "pathways"] | None = None
    """What a public resource gives, if its name can stand for the file."""
    per_table: bool = False
    """Whether it also takes a list, with an entry for each table of measurements."""

    def __str__(self) -> str:
        return f"`{self.name}`" if self.value is None else f"`{self.name}={self.value!r}`"

    @property
    def flag(self) -> str:
        """What the command line calls it."""
        return "--" + self.name.replace("_", "-") if self.spelling is None else self.spelling

    @property
    def choices(self) -> tuple[str, ...]:
        """The words that it takes, if only some will do."""
        return get_args(self.kind) if get_origin(self.kind) is Literal else ()

    @property
    def span(self) -> str:
        """The numbers that it takes, in words."""
        return " and ".join(f"{words} {bound:,}" for words, _, bound in self._bounds)

    @property
    def negation(self) -> str | None:
        """The flag that turns a switch off, where leaving it out does not."""
        return f"--no-{self.flag[2:]}" if self.kind is bool and self.default is not False else None

    @property
    def is_file(self) -> bool:
        """Whether text that is given for it is a path."""
        return self.kind in (Path, list[Path])

    @property
    def is_repeatable(self) -> bool:
        """Whether the command line takes it several times."""
        return get_origin(self.kind) in (list, dict)

    def set_to(self, value: object) -> Self:
        """Mention the option with a value."""
        return replace(self, value=value)

    def defaulting_to(self, default: object) -> "Option[Any]":
        """Give the option another default, for one command."""
        option: Option[Any] = self
        return replace(option, default=default)

    def is_set_by(self, value: object) -> bool:
        """Return True unless a value is empty or the default."""
        return value not in (None, self.default, [])

    def check(self, value: object) -> None:
        """Refuse a word that is not among the choices, or a number that is out of bounds."""
        if self.per_table and isinstance(value, list | tuple):
            for one in value:
                self.check(one)
            return
        if value is None and self.default is None:
            return
        if self.choices and value not in self.choices:
            raise InputError(self, f" must be one of {listing(self.choices, 9)}, not {value!r}.")
        if self.kind in (int, float):
            number, noun = (Integral, "a whole number") if self.kind is int else (Real, "a number")
            if not (
                isinstance(value, number) and all(holds(value, x) for _, holds, x in self._bounds)
            ):
                needed = ", ".join(filter(None, [noun, self.span]))
                raise InputError(self, f" must be {needed}, not {value!r}.")

    @property
    def _bounds(self) -> list[tuple[str, Callable[[Any, Any], Any], float]]:
        stated = (
            ("at least", operator.ge, self.at_least),
            ("above", operator.gt, self.above),
            ("at most", operator.le, self.at_most),
            ("below", operator.lt, self.below),
        )
        return [(words, holds, bound) for words, holds, bound in stated if bound is not None]


@dataclass(frozen=True)
class Command:
    """An analysis, as the front ends know it before its code is loaded."""

    name: str
    label: str
    """What the panel calls it."""
    help: str
    options: tuple[Option[Any], ...]
    load: Callable[[], Callable[..., Any]]
    """Imports the public function, and returns it."""
    _: KW_ONLY
    question: str = ""
    """What a biologist asks that it answers. The panel offers it by this."""
    figure: str | None = None
    """The format in which the command line draws its figures unasked."""
    folder: Path | None = None
    """Where the command line always saves, if it has a folder of its own."""
    with_companions: bool = False
    """Whether a network by name comes with the sites and factor targets that go with it."""

    def __str__(self) -> str:
        return f"`cyplugin.{self.name}`"


@dataclass(frozen=True)
class Download:
    """A public resource, as a message suggests fetching it."""

    name: str
    label: str
    """What the panel calls it."""

    def __str__(self) -> str:
        return f"`cyplugin.get({self.name!r})`"


GET_GENES = Download("genes", "Get gene names")
GET_SEQUENCES = Download("sequences", "Get protein sequences")
DOWNLOADS = {
    GET_GENES: "To match Ensembl, Entrez and UniProt IDs, old symbols, and mouse and rat genes",
    GET_SEQUENCES: "To place the sites of mouse, rat and isoforms, and match rodents' UniProt IDs",
}
"""What the forms offer to download, and what for."""

Mention: TypeAlias = Option[Any] | Command | Download
