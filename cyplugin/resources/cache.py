"""The user's cache: a folder for each resource, and in it one for each version that was fetched.

A version's folder appears whole, by one rename, and its file never changes.
"""

import gzip
import hashlib
import json
import os
import shutil
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from datetime import date
from io import BufferedIOBase
from pathlib import Path
from typing import TYPE_CHECKING, Any

import platformdirs
from filelock import FileLock, Timeout

from cyplugin.base.errors import DownloadError
from cyplugin.base.options import Download
from cyplugin.base.wording import say
from cyplugin.model.origins import Version
from cyplugin.resources import UPDATE
from cyplugin.resources.catalogue import Resource, find, group_title

if TYPE_CHECKING:
    from cyplugin.inputs.files import File

_ABOUT, _CURRENT, _INCOMING = "about.json", "current", ".incoming"
_DIGITS = 16
DAMAGE = (EOFError, gzip.BadGzipFile, zlib.error)
"""What unzipping a damaged file raises."""


@dataclass(frozen=True)
class CachedFile:
    """One version of a resource, on disk."""

    version: Version
    path: Path
    """Its file, which ends in `.gz` if it is gzipped."""
    written: int
    """When the file was last written, which tells a mended copy from the damaged one."""

    @property
    def is_intact(self) -> bool:
        """Whether the file still has the hash that it was fetched with."""
        with suppress(*DAMAGE), unzipped(self.path) as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest() == self.version.sha256
        return False

    def read(self) -> "File":
        """Read and unzip the file. Its path is left out, so that no record names the cache."""
        from cyplugin.inputs.files import read_file  # which loads pandas

        if not self.is_intact:
            title = self.version.title
            again = say("Run {} with {}.", Download(self.version.name, f"Get {title}"), UPDATE)
            raise DownloadError(f"The copy of {title} is damaged. ", again)
        file = read_file(self.path)
        return replace(file, origin=replace(file.origin, path=None))


def root() -> Path:
    """Return the cache's folder."""
    chosen = os.environ.get("CYFLUX_CACHE")
    return Path(chosen).expanduser() if chosen else platformdirs.user_cache_path("cyflux", False)


def inbox() -> Path:
    """Return the folder for files that the user downloads by hand."""
    return root() / "by-hand"


def held() -> list[Resource]:
    """List the resources that were fetched into the cache, even if their copy is damaged."""
    found = (find(mark.parent.name) for mark in sorted(root().glob(f"*/{_CURRENT}")))
    return [resource for resource in found if resource]


def current(resource: Resource) -> CachedFile | None:
    """Return the version of a resource that new runs use, or None if it is not cached."""
    try:
        return _copy(resource, (root() / resource.name / _CURRENT).read_text())
    except (OSError, ValueError):
        return None


def exactly(resource: Resource, sha256: str) -> CachedFile | None:
    """Return the cached version with this SHA-256, or None."""
    copies = (_copy(resource, folder.name) for folder in _versions(resource))
    return next((copy for copy in copies if copy and copy.version.sha256 == sha256), None)


def size(resource: Resource) -> int:
    """Count the bytes of all its versions, with their parsed forms."""
    return sum(path.stat().st_size for folder in _versions(resource) for path in folder.iterdir())


@contextmanager
def locked(resource: Resource, waiting: Callable[[], None] = lambda: None) -> Iterator[None]:
    """Hold a resource's file lock. `waiting` is called while another process has it."""
    try:
        root().mkdir(parents=True, exist_ok=True)
        lock = FileLock(root() / f".{resource.name}.lock", timeout=0.2)
        while not lock.is_locked:
            try:
                lock.acquire()
            except Timeout:
                waiting()
        try:
            yield
        finally:
            lock.release()
    except OSError as error:
        raise DownloadError(
            f"{resource.title} cannot be kept in {root()}: {error.strerror}. Set CYFLUX_CACHE to "
            "another folder."
        ) from None


@contextmanager
def incoming(resource: Resource) -> Iterator[Path]:
    """Yield a temporary path to download to. It is deleted unless `store` takes it."""
    folder = root() / resource.name / _INCOMING
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    try:
        yield folder / resource.file
    finally:
        shutil.rmtree(folder, ignore_errors=True)
        with suppress(OSError):
            folder.parent.rmdir()


def store(resource: Resource, path: Path, sha256: str, source: str) -> CachedFile:
    """Move the download at `path` into the cache as a version, unless that is there intact.

    `sha256` is the hash of its unzipped contents, and `source` says where it came from.
    """
    if (copy := exactly(resource, sha256)) and copy.is_intact:
        return copy
    if is_gzipped(path):
        path = path.rename(f"{path}.gz")
    about: dict[str, Any] = {"file": path.name, "bytes": path.stat().st_size}
    about |= {"date": date.today().isoformat(), "sha256": sha256, "source": source}
    path.with_name(_ABOUT).write_text(json.dumps(about, indent=2))
    folder = root() / resource.name / sha256[:_DIGITS]
    shutil.rmtree(folder, ignore_errors=True)  # a damaged copy, and what was parsed from it
    return _open(resource, path.parent.rename(folder), about)


def make_current(copy: CachedFile) -> None:
    """Make this the version that new runs use."""
    folder = copy.path.parent
    mark = folder.with_name(f".{_CURRENT}")
    mark.write_text(folder.name)
    mark.replace(folder.with_name(_CURRENT))


def remove(resource: Resource) -> None:
    """Delete every version. Whatever else is in the resource's folder is the user's."""
    folder = root() / resource.name
    with locked(resource):
        (folder / _CURRENT).unlink(missing_ok=True)
        for version in _versions(resource):
            shutil.rmtree(version)
        with suppress(OSError):
            folder.rmdir()


def is_gzipped(path: Path) -> bool:
    """Return True if a file's contents are gzip. Servers and browsers unzip without renaming."""
    with path.open("rb") as stream:
        return stream.read(2) == b"\x1f\x8b"


def unzipped(path: Path) -> BufferedIOBase:
    """Open a file for reading its bytes, through gzip if it needs that."""
    return gzip.open(path) if is_gzipped(path) else path.open("rb")


def _versions(resource: Resource) -> list[Path]:
    return [*(root() / resource.name).glob("[0-9a-f]" * _DIGITS + "/")]


def _copy(resource: Resource, name: str) -> CachedFile | None:
    """Return the version in the folder `name`, or None if it is missing or was altered."""
    folder = root() / resource.name / name
    with suppress(OSError, ValueError, LookupError, TypeError):
        about = json.loads((folder / _ABOUT).read_bytes())
        if (folder / about["file"]).stat().st_size == about["bytes"]:
            return _open(resource, folder, about)
    return None


def _open(resource: Resource, folder: Path, about: dict[str, Any]) -> CachedFile:
    fetched = about["date"], about["sha256"], about["source"]
    credit = resource.licence, resource.citation, group_title(resource)
    version = Version(resource.name, resource.title, *fetched, *credit)
    path = folder / about["file"]
    return CachedFile(version, path, path.stat().st_mtime_ns)
