"""The result folder: written whole or not at all, and only over CyFlux's own unchanged files."""

import errno
import hashlib
import json
import shutil
import time
import uuid
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import chain, count
from pathlib import Path
from typing import Any

from cyplugin.base.errors import OutputError
from cyplugin.base.interrupts import uninterrupted
from cyplugin.base.options.delivery import FOLDER
from cyplugin.base.wording import listing, say

FORMAT = 1
RECORD = "run.json"
PAGE = "report.html"
SUMMARY = "summary.txt"
FILES = ("edges.tsv", "nodes.tsv", "methods.md", PAGE, RECORD)
"""What every result folder holds."""

_LOCK = ".cyflux.lock"
_LOCK_SECONDS = 30.0
_STAGING_SECONDS = 24 * 3600.0
"""A staging folder that is older than this was left by a run that crashed."""


def folder_of(record: Path) -> Path:
    """Return a result folder, given that, or the record or the report in it."""
    return record.parent if record.name in (RECORD, PAGE) else record


def check_folder(folder: Path, names: Iterable[str] = FILES) -> None:
    """Refuse a folder that cannot be written, or in which `names` would replace a user's files."""
    with _output_errors(folder):
        if folder.is_dir():
            with _locked(folder):
                _replaceable(folder, names)
        elif folder.exists():
            raise OutputError(
                f"{folder} is a file, not a folder. Choose another with ", FOLDER, "."
            )


def write_folder(
    folder: Path,
    writers: Mapping[str, Callable[[Path], object]],
    record: dict[str, Any],
    *,
    replace: bool = True,
    inputs: Iterable[Path] = (),
) -> Path:
    """Write each file, and `record` with their hashes, and return the folder.

    Parameters
    ----------
    folder
        Where to write.
    writers
        For each file's name, a function that writes it to the path that it is given.
    record
        The contents of `run.json`.
    replace
        Whether to replace an earlier result. If not, a folder that exists is left alone, and the
        new one gets a number after its name.
    inputs
        The files that the run read. It is an error to replace one.
    """
    names = [RECORD, *writers]
    if replace:
        check_folder(folder, names)
    with _output_errors(folder), _staging(folder if replace else folder.absolute().parent) as new:
        for name, write in writers.items():
            write(new / name)
        record = {"cyflux_format": FORMAT, **record, "files": {n: _hash(new / n) for n in writers}}
        (new / RECORD).write_text(json.dumps(record, indent=2) + "\n", encoding="utf-8")
        if not replace:
            numbered = (Path(f"{folder}-{k}") for k in count(2))
            return next(path for path in chain([folder], numbered) if _rename_if_free(new, path))
        if not _rename_if_free(new, folder):
            with _locked(folder):
                old = _replaceable(folder, names)
                _refuse_to_replace_inputs(inputs, folder, old)
                # The old record leaves last and the new one comes first, so that even after a
                # power cut the next run knows every file here as CyFlux's own.
                moves = [(folder / name, new.parent / name) for name in reversed(old)]
                _move_all(moves + [(new / name, folder / name) for name in names])
    return folder


def _refuse_to_replace_inputs(inputs: Iterable[Path], folder: Path, replaced: list[str]) -> None:
    """Raise an error if any of the `replaced` files in `folder` is among the run's `inputs`."""
    read = [path for path in inputs if path.exists()]
    if lost := [name for name in replaced if any(map((folder / name).samefile, read))]:
        raise OutputError(
            f"This run read {listing(lost)} from {folder}, and saving there would replace it. ",
            say("Nothing was replaced. Choose another folder with {}.", FOLDER),
        )


@contextmanager
def _output_errors(folder: Path) -> Iterator[None]:
    """Report a failure to write in `folder` as an `OutputError`, with advice."""
    try:
        yield
    except OSError as error:
        advice = "Close any of its files that are open, or choose"
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            advice = "Free some space, or choose"
        elif error.errno == errno.EROFS:
            advice = "Choose"
        raise OutputError(
            f"The results could not be saved in {folder}: {error.strerror or error}. "
            f"{advice} another folder with ",
            FOLDER,
            ".",
        ) from None


@contextmanager
def _staging(folder: Path) -> Iterator[Path]:
    """Yield an empty folder on the same disk, so that moving files out cannot run out of room."""
    home = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    for left in home.glob(".cyflux-" + "[0-9a-f]" * 32):
        if _older(left, _STAGING_SECONDS):
            shutil.rmtree(left, ignore_errors=True)
    staging = home / f".cyflux-{uuid.uuid4().hex}"
    try:
        (staging / "new").mkdir(parents=True)
        yield staging / "new"
    finally:
        with uninterrupted():
            shutil.rmtree(staging, ignore_errors=True)


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """Wait until no other run is checking or swapping the folder's files, and keep others out."""
    from filelock import SoftFileLock, Timeout  # slow to import, and not needed for a new folder

    try:
        with uninterrupted(), SoftFileLock(folder / _LOCK, timeout=_LOCK_SECONDS):
            yield
    except Timeout:  # the lock of a run that crashed on this computer is taken over at once
        raise OutputError(
            f"Another run is saving in {folder}. If none is, delete {folder / _LOCK}."
        ) from None


def _older(path: Path, seconds: float) -> bool:
    try:
        return abs(time.time() - path.lstat().st_mtime) > seconds  # a server's clock may be ahead
    except FileNotFoundError:
        return False


def _rename_if_free(new: Path, folder: Path) -> bool:
    """Rename `new` to `folder`, unless that exists, or another run has just made it."""
    if _present(folder):
        return False
    folder.parent.mkdir(parents=True, exist_ok=True)
    try:
        new.rename(folder)
    except OSError:
        if folder.exists():
            return False
        raise
    return True


def _replaceable(folder: Path, names: Iterable[str]) -> list[str]:
    """List CyFlux's own files in the folder, and refuse if any of `names` is the user's."""
    ours = _own_files(folder)
    if theirs := [name for name in names if name not in ours and _present(folder / name)]:
        raise OutputError(
            f"{folder} holds {listing(theirs)}, which CyFlux did not write or which changed "
            "since. Nothing was replaced. Choose another folder with ",
            FOLDER,
            ".",
        )
    return ours


def _move_all(moves: list[tuple[Path, Path]]) -> None:
    done: list[tuple[Path, Path]] = []
    try:
        for origin, destination in moves:
            origin.rename(destination)
            done.append((origin, destination))
    except BaseException:
        for origin, destination in reversed(done):
            destination.rename(origin)
        raise


def _own_files(folder: Path) -> list[str]:
    """List the record in the folder, and the files that still have the hash it gives them."""
    try:
        record = json.loads((folder / RECORD).read_bytes())
        hashes = dict(record["files"]) if "cyflux_format" in record else None
    except (FileNotFoundError, ValueError, TypeError, KeyError):
        hashes = None
    if hashes is None:
        return []
    listed = (path for path in folder.iterdir() if path.name in hashes and path.is_file())
    return [RECORD, *(path.name for path in listed if _hash(path) == hashes[path.name])]


def _present(path: Path) -> bool:
    return path.exists() or path.is_symlink()


def _hash(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
