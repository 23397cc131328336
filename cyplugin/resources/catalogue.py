"""The catalogue of public resources in `catalogue.toml`, and look-up by name."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from typing import Literal

from cyplugin.base.errors import InputError
from cyplugin.base.package_data import packaged_toml


@dataclass(frozen=True)
class Resource:
    """One file that a provider serves."""

    name: str
    title: str
    about: str
    address: str
    file: str
    """Its file name, without `.gz`, in the cache and in a mirror."""
    licence: str
    citation: str
    kind: Literal["network", "pathways", "table"] = "table"
    columns: Sequence[str] = ()
    """Column names that its header must have, which tell it from an error page."""
    separator: str | None = None
    """The header's separator, if the reader requires the provider's exact column names."""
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
    needed_for: Sequence[str] = ()
    """As a companion, the kinds of measurement that cannot be explained without it."""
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
    members: Sequence[str]
    needs: str | None = None
    """The group that `get` fetches with it."""


_CATALOGUE = packaged_toml(__package__, "catalogue.toml")
RESOURCES = {name: Resource(name, **entry) for name, entry in _CATALOGUE["resources"].items()}
GROUPS = {name: Group(**entry) for name, entry in _CATALOGUE["groups"].items()}
_SERIES = [Resource(pattern, **entry) for pattern, entry in _CATALOGUE["series"].items()]


def find(name: str) -> Resource | None:
    """Return the resource with this name, in any letter case, or None.

    >>> find("OmniPath").name, find("wp707").file, find("table.csv")
    ('omnipath', 'WP707.gpml', None)
    """
    for series in _SERIES:
        for spelled in (name.lower(), name.upper()):
            if re.fullmatch(series.name, spelled, re.ASCII):
                return _member_of_series(series, spelled)
    return RESOURCES.get(name.lower())


def named(name: str) -> Resource:
    """Return the resource with this name, or raise an error that lists the valid names."""
    if resource := find(name):
        return resource
    raise InputError(f"No resource is called {name!r}. {suggestion(name, with_tables=True)}")


def group_title(resource: Resource) -> str:
    """Return the title of the group that a resource belongs to, or an empty string."""
    return next((group.title for group in GROUPS.values() if resource.name in group.members), "")


def without_cutoff(name: str) -> str:
    """Strip STRING's score cut-off from a name.

    >>> without_cutoff("string:400"), without_cutoff("c:edges")
    ('string', 'c:edges')
    """
    return re.sub(r"(?is)(?<=^string):.*", "", name)


def suggestion(name: str, *, with_tables: bool = False) -> str:
    """Return a hint for an unknown name: the closest valid name, or a list of them.

    Only networks are suggested, unless `with_tables` adds gene tables and groups.
    """
    for pattern, reason in _CATALOGUE["brought"].items():
        if re.fullmatch(pattern, name, re.IGNORECASE):
            return str(reason)
    names = [resource.name for resource in RESOURCES.values() if resource.kind == "network"]
    if with_tables:
        names = list(dict.fromkeys([*names, *GROUPS, *RESOURCES]))
    if close := get_close_matches(name.lower(), names, n=1, cutoff=0.75):
        return f"Did you mean {close[0]}?"
    return f"The names are {', '.join(names)}, WikiPathways IDs such as WP707, and NDEx UUIDs."


def _member_of_series(series: Resource, name: str) -> Resource:
    title, address, file = (
        text.replace("{}", name) for text in (series.title, series.address, series.file)
    )
    return replace(series, name=name, title=title, address=address, file=file)
