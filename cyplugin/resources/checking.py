"""Tell a whole resource from an error page, or from one that was cut short."""

import gzip
import hashlib
import json
import re
import zipfile
import zlib
from io import BufferedIOBase
from pathlib import Path

from defusedxml import ElementTree

from cyplugin.base import limits
from cyplugin.resources.catalogue import Resource

_BLOCK = 1 << 20
_BOM = b"\xef\xbb\xbf"


class UnusableError(Exception):
    """What came is not the resource. The message is a clause that says why."""


class TooLargeError(UnusableError):
    """What came is past a limit, as it would be if it were fetched by hand."""

    def __init__(self, limit: int) -> None:
        super().__init__(f"it holds more than the limit of {limit // 10**6:,} MB")


def is_gzipped(path: Path) -> bool:
    """Go by the contents, since servers and browsers unzip without saying."""
    with path.open("rb") as stream:
        return stream.read(2) == b"\x1f\x8b"


def checked_hash(path: Path, resource: Resource) -> str:
    """Check a file, and return the SHA-256 of its contents, unzipped if it is gzipped."""
    limit = _most_bytes(resource)
    try:
        with _opened(path) as stream:
            head = tail = stream.read(_BLOCK)
            _check_beginning(head.removeprefix(_BOM), resource)
            digest = hashlib.sha256(head)
            while block := stream.read(_BLOCK):
                if stream.tell() > limit:
                    raise TooLargeError(limit)
                digest.update(block)
                tail = tail[-_BLOCK:] + block
        with _opened(path) as stream:
            _check_end(stream, head, tail, Path(resource.file).suffix)
    except (EOFError, ValueError, SyntaxError, gzip.BadGzipFile, zipfile.BadZipFile, zlib.error):
        raise UnusableError("it is damaged or cut short") from None
    return digest.hexdigest()


def _most_bytes(resource: Resource) -> int:
    """Return the limit of its reader, so that nothing is kept that no run could read."""
    if resource.streamed:
        return limits.MAX_STREAMED_BYTES
    return limits.MAX_PATHWAY_BYTES if resource.file.endswith(".gpml") else limits.MAX_FILE_BYTES


def _opened(path: Path) -> BufferedIOBase:
    return gzip.open(path) if is_gzipped(path) else path.open("rb")


def _check_beginning(head: bytes, resource: Resource) -> None:
    if not head.strip():
        raise UnusableError("it is empty")
    start = head[:4096].lstrip()
    line = start.partition(b"\n")[0].decode(errors="replace").rstrip()
    header = (
        line.split(resource.separator) if resource.separator else re.findall(r"\w+", line.lower())
    )
    if not (re.match(resource.begins.encode(), start) and set(resource.columns) <= set(header)):
        is_page = re.match(rb"\s*<(!doctype|html|head|body)", head, re.IGNORECASE)
        raise UnusableError(f"it is {'a web page' if is_page else 'something else'}, not the data")


def _check_end(stream: BufferedIOBase, head: bytes, tail: bytes, suffix: str) -> None:
    """Raise what the format's parser raises, or for a table `EOFError`."""
    if suffix in (".json", ".cx2"):
        json.load(stream)
    elif suffix == ".gpml":
        ElementTree.parse(stream)
    elif suffix == ".zip":
        with zipfile.ZipFile(stream) as archive:
            if sum(member.file_size for member in archive.filelist) > limits.MAX_FILE_BYTES:
                raise TooLargeError(limits.MAX_FILE_BYTES)
            if archive.testzip() or not archive.filelist:
                raise EOFError
    else:
        first, _, rest = head.lstrip().partition(b"\n")
        if not rest.strip():
            raise UnusableError("it has no rows")
        last = tail.rstrip(b"\r\n").rpartition(b"\n")[2]
        separator = next(filter(first.__contains__, (b"\t", b",", b";")), b" ")
        if not tail.endswith(b"\n") and last.count(separator) < first.count(separator):
            raise EOFError
