"""The result folder: written whole or not at all, and only over CyFlux's own unchanged files."""

import hashlib
import json
import shutil
import uuid
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

from cyplugin.errors import OutputError, listing

FORMAT = 1
RECORD = "run.json"
FILES = ("edges.tsv", "nodes.tsv", "methods.md", RECORD)
"""What every result folder holds."""


def folder_of(record: Path) -> Path:
    """Return a result folder, given that or the record in it."""
    return record.parent if record.name == RECORD else record


def check_folder(folder: Path, names: Iterable[str] = FILES) -> list[str]:
    """Refuse a folder in which `names` would replace a user's files. List CyFlux's own in it."""
    try:
        if folder.exists() and not folder.is_dir():
            raise OutputError(f"{folder} is a file, not a folder. Choose another with --out.")
        ours = _own_files(folder)
        theirs = [name for name in names if name not in ours and _present(folder / name)]
    except OSError as error:
        raise OutputError(f"{folder} cannot be read: {error.strerror}.") from None
    if theirs:
        raise OutputError(
            f"{folder} holds {listing(theirs)}, which CyFlux did not write or which changed "
            "since. Nothing was replaced. Choose another folder with --out."
        )
    return ours


def write_folder(
    folder: Path, writers: Mapping[str, Callable[[Path], object]], record: dict[str, Any]
) -> None:
    """Write each file, and `record` with their hashes. An earlier result there is replaced."""
    check_folder(folder, [*writers, RECORD])
    # Staged on the same disk, so that moving the files into place cannot run out of room.
    staging = (folder if folder.exists() else folder.parent) / f".cyflux-{uuid.uuid4().hex}"
    try:
        new = staging / "new"
        new.mkdir(parents=True)
        for name, write in writers.items():
            write(new / name)
        record = {"cyflux_format": FORMAT, **record, "files": {n: _hash(new / n) for n in writers}}
        (new / RECORD).write_text(json.dumps(record, indent=2) + "\n", encoding="utf-8")
        if folder.exists():
            old = check_folder(folder, [*writers, RECORD])
            moves = [(folder / name, staging / name) for name in old]
            _move_all(moves + [(new / name, folder / name) for name in [*writers, RECORD]])
        else:
            new.rename(folder)
    except OSError as error:
        raise OutputError(
            f"The results could not be saved in {folder}: {error.strerror}. Close any of its "
            "files that are open, or choose another folder with --out."
        ) from None
    finally:
        shutil.rmtree(staging, ignore_errors=True)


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
