"""From a path to bytes, and from bytes to text."""

import gzip
import hashlib
import os
import zlib
from dataclasses import dataclass
from pathlib import Path

import charset_normalizer

from cyplugin import options
from cyplugin.errors import InputError
from cyplugin.network import FileOrigin

PathLike = str | os.PathLike[str]

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
"""In order of preference. Gene names are no language, so ranking by how natural they read fails."""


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

    def text(self) -> str:
        """Decode the contents, with every kind of line end as a newline."""
        fitting = charset_normalizer.from_bytes(self.content, cp_isolation=_ENCODINGS, threshold=99)
        decoded = str(min(fitting, key=lambda fit: _ENCODINGS.index(fit.encoding), default="\0"))
        if "\0" in decoded:
            raise InputError(f"{self.name} is not a text file. Save it as CSV or TSV.")
        return decoded.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def too_large_error(name: str) -> InputError:
    """Say that a file is past the limit."""
    return InputError(
        f"{name} holds more than the limit of {options.MAX_FILE_BYTES // 10**6:,} MB."
    )


def read_file(path: PathLike) -> File:
    """Read a file, gzipped or not."""
    path = Path(path).expanduser()
    zipped = path.suffix.lower() == ".gz"
    limit = options.MAX_FILE_BYTES
    try:
        too_large = path.stat().st_size > limit
        with (gzip.open if zipped else open)(path, "rb") as stream:
            content = b"" if too_large else stream.read(limit + 1)
        if too_large or len(content) > limit:
            raise too_large_error(path.name)
        with path.open("rb") as stream:
            digest = hashlib.file_digest(stream, "sha256").hexdigest()
    except FileNotFoundError:
        raise InputError(f"There is no file called {path}.") from None
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise InputError(f"{path.name} is not a whole gzip file. Download it again.") from None
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from None
    if not content.strip():
        raise InputError(f"{path.name} is empty.")
    inner = path.with_suffix("") if zipped else path
    return File(FileOrigin(path.name, digest), inner.stem, inner.suffix.lower(), content)
