"""Put a resource into the cache, whole or not at all."""

from contextlib import suppress
from functools import partial
from pathlib import Path

from cyplugin.base.errors import DownloadError
from cyplugin.base.options import Progress
from cyplugin.resources import cache, download
from cyplugin.resources.cache import Copy
from cyplugin.resources.catalogue import RESOURCES, Resource
from cyplugin.resources.checking import TooLargeError, UnusableError, checked_hash


def fetch(resource: Resource, progress: Progress, *, update: bool = False) -> Copy:
    """Return the version that runs use. Download one if there is none, or to `update` it."""
    with cache.locked(resource, partial(_waiting, resource, progress)):
        if update or not (copy := cache.current(resource)):
            copy = _receive(resource, progress, update=update)
            cache.make_current(copy)
        return copy


def fetch_aside(resource: Resource, progress: Progress) -> Copy:
    """Download the provider's version, and leave the one that runs use as it is."""
    with cache.locked(resource, partial(_waiting, resource, progress)):
        return _receive(resource, progress, update=False)


def _waiting(resource: Resource, progress: Progress) -> None:
    progress(f"Waiting for another download of {resource.title}", 0)


def _receive(resource: Resource, progress: Progress, *, update: bool) -> Copy:
    places = (cache.inbox() / name for name in download.file_names(resource))
    by_hand = next(filter(Path.is_file, places), None)
    with cache.incoming(resource) as path:
        try:
            if by_hand:
                download.copy(by_hand, path)
            source = "a file saved by hand" if by_hand else _bring(resource, path, progress, update)
            copy = cache.store(resource, path, checked_hash(path, resource), source)
        except UnusableError as error:
            raise _failure(resource, by_hand, error) from None
    if by_hand:
        by_hand.unlink()  # it has moved into the cache
    return copy


def _bring(resource: Resource, path: Path, progress: Progress, update: bool) -> str:
    """Take a pathway from the archive if that is at hand. A mirror may have only the archive."""
    whole = RESOURCES.get(resource.within or "")
    if whole and not update and (archive := cache.current(whole)):
        with suppress(download.AbsentError):
            return _extract(resource, archive, path)
    report = partial(progress, f"Downloading {resource.title}")
    report(0)
    try:
        return download.download(resource, path, report)
    except download.AbsentError:
        if whole and download.mirror():
            with suppress(DownloadError):
                return _extract(resource, fetch(whole, progress), path)
        raise


def _extract(resource: Resource, archive: Copy, path: Path) -> str:
    from cyplugin.inputs.networks.pathway_collection import by_id

    if not (opened := by_id([archive.read()]).get(resource.name)):
        raise download.AbsentError(f"it has no {resource.file}")
    path.write_bytes(opened().content)
    return archive.version.source


def _failure(resource: Resource, by_hand: Path | None, reason: UnusableError) -> DownloadError:
    place = "the mirror in CYFLUX_MIRROR" if download.mirror() else "its provider"
    problem = f"{resource.title} could not be fetched from {by_hand or place}: {reason}."
    if isinstance(reason, TooLargeError):
        return DownloadError(problem)
    with suppress(OSError):
        cache.inbox().mkdir(exist_ok=True)
    what = f"the human archive from {resource.address}" if resource.link else resource.address
    path = cache.inbox() / download.file_names(resource)[0]
    return DownloadError(f"{problem} To fetch it by hand, save {what} as {path} and try again.")
