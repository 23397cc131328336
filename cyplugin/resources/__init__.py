"""Public networks, pathways and gene tables by name, and the cache that keeps them."""

from collections.abc import Callable
from typing import Any

from cyplugin.base.options import Command, Option

NAMES = Option(
    "names",
    list[str],
    None,
    "Resources",
    "What to fetch, such as omnipath, genes or WP707.",
    spelling="",
    metavar="NAME",
)
UPDATE = Option(
    "update",
    bool,
    False,
    "Update",
    "Download today's version; with no name, of all that were fetched. Saved runs keep theirs.",
)
REMOVE = Option("remove", bool, False, "Remove", "Delete every version from the cache.")


def _load() -> Callable[..., Any]:
    from cyplugin.resources.get import get

    return get


GET = Command(
    "get",
    "Resources",
    "Fetch public networks, pathways or gene names. With no name, list them.",
    (NAMES, UPDATE, REMOVE),
    _load,
)
