"""From a path to bytes, and from bytes to text."""

import csv
import gzip
import hashlib
import io
import os
import zlib
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path, PurePath
from zipfile import ZipInfo

import charset_normalizer
from typing_extensions import TypeIs

from cyplugin.base import limits
from cyplugin.base.errors import InputError
from cyplugin.model.origins import FileOrigin

PathLike = str | os.PathLike[str]

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_WORKBOOKS = (b"\xd0\xcf\x11\xe0", b"PK\x03\x04", b"<")


@dataclass(frozen=True)
class File:
    """The contents of a file, unzipped."""

    origin: FileOrigin
    stem: str
    suffix: str
    content: bytes

    @property
    def name(self) -> str:
        """The file's name, without its folder."""
        return self.origin.name

    @property
    def line_ends(self) -> int:
        """How many lines there are, counted without decoding them."""
        return self.content.count(b"\n") or self.content.count(b"\r")

    def text(self) -> str:
        """Decode the contents, with every kind of line end as a newline."""
        # Gene names are no language. With no sample to judge, the first encoding that fits wins.
        fit = charset_normalizer.from_bytes(
            self.content, cp_isolation=_ENCODINGS, steps=1, chunk_size=1, threshold=99
        ).best()
        if fit is None or "\0" in str(fit):
            raise InputError(f"{self.name} is not a text file. Save it as CSV or TSV.")
        text = str(fit).lstrip("\ufeff")
        return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


Source = PathLike | File
"""A file on disk, or one that is already in memory."""


def check_unzipped_size(name: str, members: Iterable[ZipInfo]) -> None:
    """Refuse members of a zip that together are larger than a file may be."""
    if sum(member.file_size for member in members) > limits.MAX_FILE_BYTES:
        raise too_large_error(name)


def too_large_error(name: str, limit: int | None = None) -> InputError:
    """Say that a file is past the limit of all files, or past another."""
    megabytes = (limit or limits.MAX_FILE_BYTES) // 10**6
    return InputError(f"{name} holds more than the limit of {megabytes:,} MB.")


def read_file(path: Source) -> File:
    """Read a file, gzipped or not."""
    if isinstance(path, File):
        return path
    path = Path(path).expanduser()
    try:
        if path.stat().st_size > limits.MAX_FILE_BYTES:
            raise too_large_error(path.name)
        return unpack(path.name, path.read_bytes(), str(path.parent.resolve() / path.name))
    except FileNotFoundError:
        raise InputError(f"There is no file called {path}.") from None
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from None


def unpack(name: str, packed: bytes, path: str | None = None) -> File:
    """Make a `File` from bytes, unzipping them if need be. `name` only gives the format."""
    inner, content = PurePath(name), packed
    if inner.suffix.lower() == ".gz":
        try:
            with gzip.open(io.BytesIO(packed)) as stream:
                inner, content = inner.with_suffix(""), stream.read(limits.MAX_FILE_BYTES + 1)
        except (gzip.BadGzipFile, EOFError, zlib.error):
            raise InputError(f"{name} is not a whole gzip file. Download it again.") from None
    if len(content) > limits.MAX_FILE_BYTES:
        raise too_large_error(name)
    if not content.strip():
        raise InputError(f"{name} is empty.")
    origin = FileOrigin(name, hashlib.sha256(packed).hexdigest(), path)
    suffix = inner.suffix.lower()
    if suffix == ".xls" and not content.startswith(_WORKBOOKS):  # many tools call their text so
        suffix = ".txt"
    return File(origin, inner.stem, suffix, content)


def is_file(source: object) -> TypeIs[Source]:
    """Return True for a path or a file, and False for a table, graph or list in memory."""
    return isinstance(source, str | os.PathLike | File)


def split_line(line: str, separator: str | None) -> list[str]:
    """Split at a separator or else at spaces, and take off the quotes that R or Excel adds.

    >>> split_line('"p53 tetramer" pd BAX', None), split_line('"5 prime, BAX', ",")
    (['p53 tetramer', 'pd', 'BAX'], ['"5 prime', 'BAX'])
    """
    cells = line.split(separator)
    if '"' in line:
        with suppress(csv.Error):  # a lone quotation mark is text
            mark = separator or " "
            (cells,) = csv.reader([line], delimiter=mark, skipinitialspace=True, strict=True)
    return list(map(str.strip, cells))
