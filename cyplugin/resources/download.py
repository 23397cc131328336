"""Bring a resource from its provider, or from the mirror that stands for all providers."""

import os
import re
import shutil
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import BinaryIO
from urllib.request import url2pathname

import pooch
import requests

from cyplugin.base import limits
from cyplugin.resources.catalogue import Resource
from cyplugin.resources.checking import TooLargeError, UnusableError

_CHUNK_BYTES = 8192


class AbsentError(UnusableError):
    """The provider or the mirror has no such file."""


def mirror() -> str | None:
    """Return the folder or URL that stands for the providers, if there is one."""
    return os.environ.get("CYFLUX_MIRROR") or None


def download(resource: Resource, path: Path, report: Callable[[float], None]) -> str:
    """Write a resource to `path`, and return where it came from, for the record."""
    if place := mirror():
        return f"{_from_mirror(place, resource, path, report)} of a mirror"
    address = resource.address
    if resource.link:
        _get(address, path, report)
        if not (links := re.findall(resource.link, path.read_text("utf-8", errors="replace"))):
            raise UnusableError("its page no longer lists the file")
        address += max(links)
    _get(address, path, report, computed=resource.computed)
    return address


def _from_mirror(
    place: str, resource: Resource, path: Path, report: Callable[[float], None]
) -> str:
    for name in file_names(resource):
        with suppress(AbsentError):
            if re.match("https?://", place, re.IGNORECASE):
                _get(f"{place.rstrip('/')}/{name}", path, report)
            else:
                folder = url2pathname(place[7:]) if place.startswith("file://") else place
                copy(Path(folder).expanduser() / name, path)
            return name
    raise AbsentError(f"it has no {resource.file}")


def file_names(resource: Resource) -> list[str]:
    """List what a resource may be called in a folder, the likeliest first."""
    endings = (".gz", "") if resource.address.endswith(".gz") else ("", ".gz")
    return [name + ending for name in (resource.file, *resource.also) for ending in endings]


def copy(source: Path, path: Path) -> None:
    """Take a file from a folder, under the same limit as a download."""
    if not source.is_file():
        raise AbsentError
    if source.stat().st_size > limits.MAX_FILE_BYTES:
        raise TooLargeError(limits.MAX_FILE_BYTES)
    shutil.copyfile(source, path)


def _get(url: str, path: Path, report: Callable[[float], None], *, computed: bool = False) -> None:
    patience = limits.MAX_COMPUTING_SECONDS if computed else limits.MAX_SILENT_SECONDS
    timeout = limits.MAX_SILENT_SECONDS, patience
    try:
        with path.open("wb") as file:
            meter = _Meter(file, report)
            pooch.HTTPDownloader(meter, _CHUNK_BYTES, timeout=timeout)(url, file, None)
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


@dataclass
class _Meter:
    """Stands for pooch's progress bar, and stops a download that is too large or too slow."""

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
