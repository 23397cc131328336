"""Check that a downloaded file is complete and has the expected format."""

import hashlib
import json
import re
import zipfile
from contextlib import suppress
from io import BufferedIOBase
from pathlib import Path

from defusedxml import ElementTree

from cyplugin.base import limits
from cyplugin.resources import cache
from cyplugin.resources.cache import is_gzipped
from cyplugin.resources.catalogue import Resource

_BLOCK = 1 << 20
_BOM = b"\xef\xbb\xbf"
CUT_SHORT = "it is damaged or cut short"
_DOCUMENTS = (".json", ".cx2", ".gpml", ".zip")
"""The formats whose parser notices a missing end. Any other file is made of lines."""


class UnusableError(Exception):
    """The download is not the expected file. The message is a clause that says why."""


class TooLargeError(UnusableError):
    """The file exceeds a size limit, so downloading it by hand would not help."""

    def __init__(self, limit: int) -> None:
        super().__init__(f"it holds more than the limit of {limit // 10**6:,} MB")


def verified_hash(path: Path, resource: Resource) -> str:
    """Verify a file's format and size, and return the SHA-256 of its unzipped contents."""
    limit = _size_limit(resource)
    try:
        with cache.unzipped(path) as stream:
            head = tail = stream.read(_BLOCK)
            _check_beginning(head.removeprefix(_BOM), resource)
            digest = hashlib.sha256(head)
            while block := stream.read(_BLOCK):
                if stream.tell() > limit:
                    raise TooLargeError(limit)
                digest.update(block)
                tail = tail[-_BLOCK:] + block
        with cache.unzipped(path) as stream:
            _check_end(stream, head, tail, Path(resource.file).suffix)
    except (*cache.DAMAGE, ValueError, SyntaxError, zipfile.BadZipFile):
        raise UnusableError(CUT_SHORT) from None
    return digest.hexdigest()


def unterminated_last_row(path: Path, resource: Resource) -> bytes:
    """Return what follows the last line end of a plain table.

    That alone proves nothing, since OmniPath does not end its last row.
    """
    if resource.file.endswith(_DOCUMENTS) or is_gzipped(path):
        return b""
    with path.open("rb") as stream:
        stream.seek(max(0, path.stat().st_size - _BLOCK))
        return stream.read().rpartition(b"\n")[2]


def check_against_cached(path: Path, resource: Resource) -> None:
    """Refuse a table whose last row is only the beginning of a row of the version in use."""
    if (last := unterminated_last_row(path, resource)) and (held := cache.current(resource)):
        with suppress(*cache.DAMAGE), cache.unzipped(held.path) as rows:
            like_it = {row.rstrip(b"\r\n") for row in rows if row.startswith(last)}
            if like_it and last not in like_it:
                raise UnusableError(CUT_SHORT)


def _size_limit(resource: Resource) -> int:
    """Return the size limit of the resource's reader: a larger file could never be used."""
    if resource.streamed:
        return limits.MAX_STREAMED_BYTES
    return limits.MAX_PATHWAY_BYTES if resource.file.endswith(".gpml") else limits.MAX_FILE_BYTES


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
    """Raise the parser's error, or `EOFError` for a table, if the file is truncated.

    `head` and `tail` are its first and last bytes, and `suffix` gives its format.
    """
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
