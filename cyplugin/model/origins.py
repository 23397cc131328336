"""Where an input came from."""

from dataclasses import dataclass, field

from engine.base import Bools, Ints


@dataclass(frozen=True)
class FileOrigin:
    """The file that an input came from."""

    name: str
    sha256: str
    path: str | None = field(default=None, compare=False)
    """Where it is on disk, unless it was dropped on the panel."""


@dataclass(frozen=True)
class Version:
    """A resource as it was on the day that it was fetched."""

    name: str
    title: str
    date: str
    sha256: str
    """Of its contents, unzipped if they came gzipped."""
    source: str
    """The address that it came from, or the file of a mirror."""
    licence: str
    citation: str
    group: str = ""
    """What it and some others are called together."""

    def __str__(self) -> str:
        return f"{self.title} of {self.date} (SHA-256 {self.sha256[:12]})"


@dataclass(frozen=True)
class NamedOrigin:
    """The resources that a network was asked for by, and the files that were joined to them."""

    parts: tuple[str | FileOrigin, ...]
    with_companions: bool
    """Whether the sites and factor targets that go with them were joined too."""
    versions: tuple[Version, ...]
    unreachable: dict[str, str] = field(default_factory=dict, compare=False)
    """The companions that could not be fetched, each with the message that says why."""


@dataclass(frozen=True)
class CytoscapeOrigin:
    """Where in Cytoscape a network came from."""

    url: str
    suid: int
    node_suids: Ints
    edge_suids: Ints
    selected: Bools


@dataclass(frozen=True)
class KeptOrigin:
    """What a result folder keeps of where a pulled network came from."""

    selected: Bools
    """For each node."""
