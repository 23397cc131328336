"""What can be fetched, and the names that it goes by."""

import re
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from importlib.resources import files
from typing import Literal

from cyplugin.base.errors import InputError


@dataclass(frozen=True)
class Resource:
    """One file that a provider serves."""

    name: str
    title: str
    about: str
    address: str
    file: str
    """What it is called, unzipped, in the cache and in a mirror."""
    licence: str
    citation: str
    kind: Literal["network", "pathways", "table"] = "table"
    columns: Sequence[str] = ()
    """Some words of its first line, which tell it from an error page."""
    separator: str | None = None
    """What lies between those words, if its reader needs them just as the provider writes them."""
    streamed: bool = False
    """Whether it is read in pieces, and so may be larger than a file that is read whole."""
    begins: str = ""
    """If it has no header, a pattern for its first bytes."""
    link: str | None = None
    """If `address` is only a page that lists the file, a pattern for the file's name there."""
    computed: bool = False
    """Whether the provider makes it on request, and so may be slow to begin."""
    also: Sequence[str] = ()
    """Other names that it may have in a mirror."""
    companions: Sequence[str] = ()
    """The resources that `get` fetches with it."""
    within: str | None = None
    """The archive that holds it too."""
    layout: str | None = None
    """How to read its edges, if its releases do not all have the columns that tell."""
    stray_quotes: bool = False
    """Whether, between tabs, a quotation mark is only text."""


@dataclass(frozen=True)
class Group:
    """Several resources under one name."""

    title: str
    about: str
    members: Sequence[str]


_CATALOGUE = tomllib.loads(files(__package__).joinpath("catalogue.toml").read_text("utf-8"))
RESOURCES = {name: Resource(name, **entry) for name, entry in _CATALOGUE["resources"].items()}
GROUPS = {name: Group(**entry) for name, entry in _CATALOGUE["groups"].items()}
_SERIES = [Resource(pattern, **entry) for pattern, entry in _CATALOGUE["series"].items()]


def find(name: str) -> Resource | None:
    """Look a name up, in any letter case.

    >>> find("OmniPath").name, find("wp707").file, find("table.csv")
    ('omnipath', 'WP707.gpml', None)
    """
    for series in _SERIES:
        for spelled in (name.lower(), name.upper()):
            if re.fullmatch(series.name, spelled, re.ASCII):
                return _one_of(series, spelled)
    return RESOURCES.get(name.lower())


def named(name: str) -> Resource:
    """Look a name up, or say which names there are."""
    if resource := find(name):
        return resource
    raise InputError(f"No resource is called {name!r}. {advice(name, with_tables=True)}")


def group_title(resource: Resource) -> str:
    """Name the group that a resource is in, if any."""
    return next((group.title for group in GROUPS.values() if resource.name in group.members), "")


def without_cutoff(name: str) -> str:
    """Take STRING's cut-off from its name.

    >>> without_cutoff("string:400"), without_cutoff("c:edges")
    ('string', 'c:edges')
    """
    return re.sub(r"(?is)(?<=^string):.*", "", name)


def advice(name: str, *, with_tables: bool = False) -> str:
    """Say what to give in place of a name that is not known."""
    for pattern, reason in _CATALOGUE["brought"].items():
        if re.fullmatch(pattern, name, re.IGNORECASE):
            return str(reason)
    names = [resource.name for resource in RESOURCES.values() if resource.kind == "network"]
    if with_tables:
        names = list(dict.fromkeys([*names, *GROUPS, *RESOURCES]))
    if close := get_close_matches(name.lower(), names, n=1, cutoff=0.75):
        return f"Did you mean {close[0]}?"
    return f"The names are {', '.join(names)}, WikiPathways IDs such as WP707, and NDEx UUIDs."


def _one_of(series: Resource, name: str) -> Resource:
    title, address, file = (
        text.replace("{}", name) for text in (series.title, series.address, series.file)
    )
    return replace(series, name=name, title=title, address=address, file=file)
