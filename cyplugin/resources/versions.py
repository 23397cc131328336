"""Track which version of each resource a run uses, so that `rerun` can use the same ones."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field

from cyplugin.base.errors import DownloadError, InputError
from cyplugin.base.options import Progress
from cyplugin.model.origins import Version
from cyplugin.resources import cache
from cyplugin.resources.cache import CachedFile
from cyplugin.resources.catalogue import named
from engine.base import silent


@dataclass(frozen=True)
class Usage:
    """The resources that one run has used, and where it reports progress."""

    progress: Progress = silent
    pinned: Mapping[str, CachedFile] | None = None
    """In a rerun, the versions that the first run used. No other resource then counts as cached."""
    used: dict[str, Version] = field(default_factory=dict)


_USAGE: ContextVar[Usage | None] = ContextVar("use", default=None)


@contextmanager
def using(progress: Progress, pinned: Mapping[str, CachedFile] | None = None) -> Iterator[Usage]:
    """Collect the resources that the block uses.

    `pinned` gives the versions to use, by name, as `rerun` does. A nested block inherits them.
    """
    use = Usage(progress, _usage().pinned if pinned is None else pinned)
    token = _USAGE.set(use)
    try:
        yield use
    finally:
        _USAGE.reset(token)


def cached(name: str) -> CachedFile | None:
    """Return a resource if it is in the cache, and record its use. Nothing is downloaded."""
    resource, pinned = named(name), _usage().pinned
    copy = cache.current(resource) if pinned is None else pinned.get(resource.name)
    if copy:
        note(copy.version)
    return copy


def require(name: str) -> CachedFile:
    """Return a resource that the user asked for, downloading it if needed, and record its use."""
    if copy := cached(name) or cache.current(named(name)):
        note(copy.version)
        return copy
    from cyplugin.resources.download import fetch  # requests is slow to import

    copy = fetch(named(name), _usage().progress)
    note(copy.version)
    return copy


def note(version: Version) -> None:
    """Record that the current run used this version."""
    _usage().used.setdefault(version.name, version)


def is_rerun() -> bool:
    """Return True if the current run repeats a saved one, with that one's resources."""
    return _usage().pinned is not None


def report_stage(stage: str) -> None:
    """Report the start of a slow step to the current run's progress callback."""
    _usage().progress(stage, 0)


def _usage() -> Usage:
    return _USAGE.get() or Usage()


def as_before(
    versions: Iterable[Version], progress: Progress
) -> tuple[dict[str, CachedFile], list[str]]:
    """Find the `versions` that a saved run used, in the cache or at their providers.

    Returns the files by resource name, and a description of each version that could not be found
    and was replaced by another.
    """
    found = [(version, _same_or_current(version, progress)) for version in versions]
    lost = [str(version) for version, copy in found if copy.version.sha256 != version.sha256]
    return {version.name: copy for version, copy in found}, lost


def _same_or_current(version: Version, progress: Progress) -> CachedFile:
    resource = named(version.name)
    if copy := cache.exactly(resource, version.sha256):
        return copy
    from cyplugin.resources.download import fetch_without_switching  # requests is slow to import

    try:
        return fetch_without_switching(resource, progress)
    except DownloadError as error:
        if copy := cache.current(resource):
            return copy
        raise InputError(f"This run used {version}, which is not here. ", error.message) from None
