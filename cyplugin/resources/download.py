"""Download a resource into the cache, from its provider or a mirror.

A download is kept only if it passes `verification`, so the cache never holds an error page or a
truncated file.
"""

import os
import re
import shutil
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import BinaryIO
from urllib.request import url2pathname

import pooch
import requests

from cyplugin.base import limits
from cyplugin.base.errors import DownloadError
from cyplugin.base.options import Progress
from cyplugin.resources import cache
from cyplugin.resources.cache import CachedFile
from cyplugin.resources.catalogue import RESOURCES, Resource
from cyplugin.resources.verification import (
    CUT_SHORT,
    TooLargeError,
    UnusableError,
    check_against_cached,
    unterminated_last_row,
    verified_hash,
)

_CHUNK_BYTES = 8192


class AbsentError(UnusableError):
    """The provider or the mirror has no such file."""


def fetch(resource: Resource, progress: Progress, *, update: bool = False) -> CachedFile:
    """Return the current version of a resource, downloading it if it is not cached.

    With `update`, download it in any case, and make the new version the current one.
    """
    with cache.locked(resource, partial(_waiting, resource, progress)):
        if update or not (copy := cache.current(resource)):
            copy = _fetch_and_verify(resource, progress, update=update)
            cache.make_current(copy)
        return copy


def fetch_without_switching(resource: Resource, progress: Progress) -> CachedFile:
    """Download the provider's version into the cache, without making it the current one."""
    with cache.locked(resource, partial(_waiting, resource, progress)):
        return _fetch_and_verify(resource, progress, update=False)


def _waiting(resource: Resource, progress: Progress) -> None:
    progress(f"Waiting for another download of {resource.title}", 0)


def _fetch_and_verify(resource: Resource, progress: Progress, *, update: bool) -> CachedFile:
    places = (cache.inbox() / name for name in _file_names(resource))
    by_hand = next(filter(Path.is_file, places), None)
    with cache.incoming(resource) as path:
        try:
            if by_hand:
                _copy_file(by_hand, path)
                source = "a file saved by hand"
            else:
                source = _download_or_extract(resource, path, progress, update)
            sha256 = verified_hash(path, resource)
            check_against_cached(path, resource)
            copy = cache.store(resource, path, sha256, source)
        except UnusableError as error:
            raise _failure(resource, by_hand, error) from None
    if by_hand:
        by_hand.unlink()  # it has moved into the cache
    return copy


def _download_or_extract(resource: Resource, path: Path, progress: Progress, update: bool) -> str:
    """Write a resource to `path`, and return its source.

    A single pathway is extracted from the cached WikiPathways archive if there is one, except on an
    `update`. A mirror may have only that archive.
    """
    whole = RESOURCES.get(resource.within or "")
    if whole and not update and (archive := cache.current(whole)):
        with suppress(AbsentError):
            return _extract(resource, archive, path)
    report = partial(progress, f"Downloading {resource.title}")
    report(0)
    try:
        return _download(resource, path, report)
    except AbsentError:
        if whole and mirror():
            with suppress(DownloadError):
                return _extract(resource, fetch(whole, progress), path)
        raise


def _extract(resource: Resource, archive: CachedFile, path: Path) -> str:
    from cyplugin.inputs.networks.pathway_collection import by_id

    if not (opened := by_id([archive.read()]).get(resource.name)):
        raise AbsentError(f"it has no {resource.file}")
    path.write_bytes(opened().content)
    return archive.version.source


def _failure(resource: Resource, by_hand: Path | None, reason: UnusableError) -> DownloadError:
    place = "the mirror in CYFLUX_MIRROR" if mirror() else "its provider"
    problem = f"{resource.title} could not be fetched from {by_hand or place}: {reason}."
    if isinstance(reason, TooLargeError):
        return DownloadError(problem)
    with suppress(OSError):
        cache.inbox().mkdir(exist_ok=True)
    what = f"the human archive from {resource.address}" if resource.link else resource.address
    path = cache.inbox() / _file_names(resource)[0]
    return DownloadError(f"{problem} To fetch it by hand, save {what} as {path} and try again.")


def mirror() -> str | None:
    """Return the folder or URL that stands for the providers, if there is one."""
    return os.environ.get("CYFLUX_MIRROR") or None


def _download(resource: Resource, path: Path, report: Callable[[float], None]) -> str:
    """Write a resource to `path`, and return where it came from, for the record."""
    if place := mirror():
        return f"{_from_mirror(place, resource, path, report)} of a mirror"
    address = resource.address
    if resource.link:
        _get(address, path, report)
        if not (links := re.findall(resource.link, path.read_text("utf-8", errors="replace"))):
            raise UnusableError("its page no longer lists the file")
        address += max(links)
    _get(address, path, report, resource)
    return address


def _from_mirror(
    place: str, resource: Resource, path: Path, report: Callable[[float], None]
) -> str:
    """Write a resource to `path` from the mirror at `place`, and return its file name there."""
    for name in _file_names(resource):
        with suppress(AbsentError):
            if re.match("https?://", place, re.IGNORECASE):
                _get(f"{place.rstrip('/')}/{name}", path, report, resource)
            else:
                folder = url2pathname(place[7:]) if place.startswith("file://") else place
                _copy_file(Path(folder).expanduser() / name, path)
            return name
    raise AbsentError(f"it has no {resource.file}")


def _file_names(resource: Resource) -> list[str]:
    """List the file names that a resource may have in a folder, the likeliest first."""
    endings = (".gz", "") if resource.address.endswith(".gz") else ("", ".gz")
    return [name + ending for name in (resource.file, *resource.also) for ending in endings]


def _copy_file(source: Path, path: Path) -> None:
    """Take a file from a folder, under the same limit as a download."""
    if not source.is_file():
        raise AbsentError
    if source.stat().st_size > limits.MAX_FILE_BYTES:
        raise TooLargeError(limits.MAX_FILE_BYTES)
    shutil.copyfile(source, path)


def _get(
    url: str, path: Path, report: Callable[[float], None], resource: Resource | None = None
) -> None:
    """Write the reply from `url` to `path`. It is the file of `resource`, or else a page."""
    is_slow = resource and resource.computed and not mirror()
    patience = limits.MAX_COMPUTING_SECONDS if is_slow else limits.MAX_SILENT_SECONDS
    replies = list[requests.Response]()
    options = {
        "timeout": (limits.MAX_SILENT_SECONDS, patience),
        "headers": {"User-Agent": f"CyFlux/{version('cyflux')}"},  # Zenodo refuses the default
        "hooks": {"response": lambda reply, **_: replies.append(reply)},
    }
    try:
        with path.open("wb") as file:
            meter = _ByteCounter(file, report)
            pooch.HTTPDownloader(meter, _CHUNK_BYTES, **options)(url, file, None)
    except requests.HTTPError as error:
        status = error.response.status_code
        kind = AbsentError if status == requests.codes.not_found else UnusableError
        raise kind(f"the server answered with error {status}") from None
    except requests.exceptions.SSLError:
        raise UnusableError("the server's certificate is not trusted") from None
    except requests.TooManyRedirects:
        raise UnusableError("the server redirects in a circle") from None
    except (requests.RequestException, ValueError):
        began = path.stat().st_size or meter.total
        raise UnusableError("the reply broke off" if began else "there was no answer") from None
    marks_its_end = any(k in replies[-1].headers for k in ("Content-Length", "Transfer-Encoding"))
    if resource and not marks_its_end and unterminated_last_row(path, resource):
        raise UnusableError(CUT_SHORT)


@dataclass
class _ByteCounter:
    """A stand-in for pooch's progress bar, which aborts a download that is too large or slow."""

    file: BinaryIO
    report: Callable[[float], None]
    total: int = 0
    start: float = field(default_factory=time.monotonic)

    def update(self, _: int) -> None:
        size = self.file.tell()
        if max(size, self.total) > limits.MAX_FILE_BYTES:
            raise TooLargeError(limits.MAX_FILE_BYTES)
        if time.monotonic() - self.start > limits.MAX_DOWNLOAD_SECONDS:
            raise UnusableError(f"it took more than {limits.MAX_DOWNLOAD_SECONDS // 60} minutes")
        self.report(min(size / self.total, 1) if self.total else 0)

    def reset(self) -> None:
        """Do nothing, as at `close`."""

    close = reset
