"""`get`: download, list, update and remove public resources."""

from collections.abc import Sequence
from dataclasses import dataclass

from cyplugin.base.errors import DownloadError, InputError
from cyplugin.base.options import Download, Progress
from cyplugin.base.signatures import PROGRESS, takes
from cyplugin.base.wording import Message, say
from cyplugin.model.origins import Version
from cyplugin.resources import NAMES, REMOVE, UPDATE, cache
from cyplugin.resources.catalogue import GROUPS, RESOURCES, Resource, named, without_cutoff
from engine.base import silent


@dataclass(frozen=True)
class Status:
    """A resource, and its state in the cache."""

    name: str
    title: str
    about: str
    licence: str
    version: Version | None
    """The one that runs use, if it has been fetched."""
    bytes: int
    """What all its versions take on disk."""
    changed: bool
    """Whether this call fetched a new version, or removed it."""


@takes(NAMES, UPDATE, REMOVE, PROGRESS)
def get(
    names: str | Sequence[str] | None = None,
    *,
    update: bool = False,
    remove: bool = False,
    progress: Progress = silent,
) -> list[Status]:
    """Fetch public networks, pathways, gene names or sequences. With no name, list them.

    An analysis fetches the network that it is given by name, so this is needed only for `genes`
    and `sequences`, to work offline later, or to update.

    Returns
    -------
    For each resource its `name`, `title`, `about`, `licence`, `bytes` and `version`, which is
    None until it is fetched, and then has the `date`, `sha256` and `citation`.

    Examples
    --------
    >>> [status.name for status in cyplugin.get()][:3]
    ['omnipath', 'omnipath-sites', 'collectri']
    """
    asked = [names] if isinstance(names, str) else list(names or ())
    if remove and (update or not asked):
        raise InputError(say("{} takes the names of what to remove, and no {}.", REMOVE, UPDATE))
    if asked:
        chosen = _resources(asked, with_companions=not remove)
    else:
        chosen = cache.held() if update else [*RESOURCES.values(), *cache.held()]
    before = {resource.name: cache.current(resource) for resource in chosen}
    chosen = list(map(named, before))
    if remove:
        for resource in chosen:
            cache.remove(resource)
    elif asked or update:
        _fetch_all([r for r in chosen if update or not before[r.name]], progress, update)
    return [_status(resource, before[resource.name]) for resource in chosen]


def _resources(names: list[str], *, with_companions: bool) -> list[Resource]:
    """Take names as the analyses do, such as "omnipath+string:400"."""
    parts = (part.strip() for joined in names for part in str(joined).split("+"))
    return [
        found for part in parts for found in resources_of(part, with_companions=with_companions)
    ]


def resources_of(name: str, *, with_companions: bool = True) -> list[Resource]:
    """List the resources that a name stands for: a group's members, or one and its companions."""
    if group := GROUPS.get(name.lower()):
        needed = resources_of(group.needs) if group.needs and with_companions else []
        return [*map(named, group.members), *needed]
    resource = named(without_cutoff(name))
    return [resource, *map(named, resource.companions if with_companions else ())]


def is_cached(name: str) -> bool:
    """Return True if nothing is left to download for a name."""
    return all(map(cache.current, resources_of(name)))


def licences_of(name: str) -> str:
    """List the licences of all that a name would download."""
    return "; ".join(dict.fromkeys(resource.licence for resource in resources_of(name)))


def missing_downloads(message: str) -> list[Download]:
    """List the downloads that a message recommends, and that the user does not have yet."""
    mentioned = (part for part in Message(message).parts if isinstance(part, Download))
    return [download for download in dict.fromkeys(mentioned) if not is_cached(download.name)]


def _fetch_all(resources: list[Resource], progress: Progress, update: bool) -> None:
    """Download every resource, and then raise one error that lists all that failed."""
    failures = []
    for resource in resources:
        from cyplugin.resources.download import fetch  # requests is slow to import

        try:
            fetch(resource, progress, update=update)
        except DownloadError as error:
            failures.append(str(error))
    if failures:
        raise DownloadError(" ".join(failures))


def _status(resource: Resource, before: cache.CachedFile | None) -> Status:
    now = cache.current(resource)
    facts = resource.name, resource.title, resource.about, resource.licence
    return Status(*facts, now.version if now else None, cache.size(resource), now != before)
