"""Resources as a run uses them: each is noted for its record, and a repeat gets the same ones."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field

from cyplugin.base.options import Progress
from cyplugin.model.summary import Version
from cyplugin.resources import cache
from cyplugin.resources.cache import Copy
from cyplugin.resources.catalogue import named
from engine.base import silent


@dataclass(frozen=True)
class Use:
    """What one run takes from the cache."""

    progress: Progress = silent
    pinned: Mapping[str, Copy] | None = None
    """In a repeat, what the first run used. Nothing else is then at hand."""
    used: dict[str, Version] = field(default_factory=dict)


_USE: ContextVar[Use | None] = ContextVar("use", default=None)


@contextmanager
def using(progress: Progress, pinned: Mapping[str, Copy] | None = None) -> Iterator[Use]:
    """Note the resources that the block uses. Within a repeat, its versions still hold."""
    use = Use(progress, _use().pinned if pinned is None else pinned)
    token = _USE.set(use)
    try:
        yield use
    finally:
        _USE.reset(token)


def at_hand(name: str) -> Copy | None:
    """Return a resource if the user has it. Nothing is downloaded."""
    resource, pinned = named(name), _use().pinned
    copy = cache.current(resource) if pinned is None else pinned.get(resource.name)
    if copy:
        note(copy.version)
    return copy


def need(name: str) -> Copy:
    """Return a resource that the user has named, and download it if it is not at hand."""
    if copy := at_hand(name) or cache.current(named(name)):
        note(copy.version)
        return copy
    from cyplugin.resources.fetching import fetch  # requests is slow to import

    copy = fetch(named(name), _use().progress)
    note(copy.version)
    return copy


def note(version: Version) -> None:
    """Enter a resource in the record of the run."""
    _use().used.setdefault(version.name, version)


def announce(stage: str) -> None:
    """Tell the run's user of a slow step."""
    _use().progress(stage, 0)


def _use() -> Use:
    return _USE.get() or Use()
