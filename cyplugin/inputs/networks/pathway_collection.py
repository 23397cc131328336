"""Many GPML pathways, indexed by what is on their boxes."""

import os
import re
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from io import BytesIO
from pathlib import Path, PurePosixPath
from zipfile import BadZipFile, ZipFile

import numpy as np
import pandas as pd

from cyplugin.base import limits
from cyplugin.base.errors import InputError
from cyplugin.base.options import Progress
from cyplugin.inputs.drawings.gpml import items_of
from cyplugin.inputs.files import File, check_unzipped_size, read_file, too_large_error, unpack
from cyplugin.inputs.networks.elements import damage_errors, xml_root
from cyplugin.model import vocabulary
from cyplugin.model.cells import unique_headers
from cyplugin.model.network import Network
from engine.base import Matrix
from engine.graph import incidence

Opener = Callable[[], File]

_GPML = re.compile(r"(?i)[^.].*\.gpml(\.gz)?")
_ID = re.compile(r"(?:^|_)(WP\d+)(?![A-Za-z\d])")
_BOX = {"name": "textlabel", "Type": "type", "XrefId": "id", "XrefDatasource": "database"}


@dataclass(frozen=True)
class Collection:
    """Pathways, and the molecules that each has a box for."""

    name: str
    files: Mapping[str, Opener]
    """By the pathway's ID, in the order of `titles`."""
    titles: list[str]
    molecules: pd.DataFrame
    """Every different box, with the columns that a pathway's nodes have."""
    boxes: pd.DataFrame
    """The rows of a `pathway` and of a `molecule` in it."""

    @cached_property
    def network(self) -> Network:
        """The molecules as nodes with no edges, for a table to be matched to."""
        return Network.of_nodes(self.name, self.molecules)

    @cached_property
    def members(self) -> Matrix:
        """Pathways by molecules: above 0 where the pathway has the molecule."""
        pathway, molecule = self.boxes[["pathway", "molecule"]].to_numpy().T
        return incidence(pathway, molecule, (len(self.titles), len(self.molecules)))


def gpml_in(folder: Path) -> list[Path]:
    """List the GPML files in a folder and below it."""
    found = sorted(
        Path(parent, name)
        for parent, _, names in os.walk(folder)
        for name in filter(_GPML.fullmatch, names)
    )
    if not found:
        raise InputError(f"There is no GPML file in {folder}.")
    _check_count(len(found), str(folder))
    if sum(path.stat().st_size for path in found if path.exists()) > limits.MAX_FILE_BYTES:
        raise too_large_error(f"The folder of pathways {folder}")
    return found


def by_id(files: Sequence[File]) -> dict[str, Opener]:
    """Call pathways by the WP number in their file's name, or else by that name. Open zips."""
    found = [pair for file in files for pair in _pathways_in(file)]
    if not found:
        raise InputError(f"There is no GPML file in {files[0].name}.")
    _check_count(len(found), files[0].name)
    ids = [
        match[1] if (match := _ID.search(name)) else name.rsplit(".gpml")[0] for name, _ in found
    ]
    return dict(zip(unique_headers(ids), (opener for _, opener in found), strict=True))


def index(files: Mapping[str, Opener], progress: Progress) -> dict[str, object]:
    """Read the `titles`, `molecules` and `boxes` of a `Collection`."""
    titles, boxes = list[str](), list[tuple[int, int]]()
    molecules: dict[tuple[str, ...], int] = {}
    for row, (identity, opener) in enumerate(files.items()):
        progress("Indexing the pathways, once", row / len(files))
        title, found = _read(opener())
        titles.append(" ".join(title.split()) or identity)
        boxes += [(row, molecules.setdefault(box, len(molecules))) for box in found]
    return {
        "titles": titles,
        "molecules": pd.DataFrame(molecules.keys(), columns=list(_BOX), dtype=object),
        "boxes": pd.DataFrame(boxes, columns=["pathway", "molecule"], dtype=np.intp),
    }


def _check_count(count: int, place: str) -> None:
    if count > limits.MAX_PATHWAYS:
        raise InputError(f"{place} has more than the limit of {limits.MAX_PATHWAYS:,} pathways.")


def _read(file: File) -> tuple[str, list[tuple[str, ...]]]:
    with damage_errors(file):
        root = xml_root(file)
        if root.tag.rpartition("}")[2] != "Pathway":
            raise InputError(f"{file.name} is no GPML pathway.")
        boxes = [
            tuple(" ".join(item.get(name).split()) for name in _BOX.values())
            for item in items_of(root, ("DataNode",))
            if not vocabulary.is_a("process_type", item.get("type"))
        ]
    return root.get("Name") or root.get("title", ""), [box for box in boxes if box[0]]


def _pathways_in(file: File) -> Iterator[tuple[str, Opener]]:
    if not file.content.startswith(b"PK"):
        yield file.name, partial(read_file, file)
        return
    try:
        archive = _Archive(file)
    except BadZipFile:
        raise InputError(f"{file.name} is not a whole zip file. Download it again.") from None
    check_unzipped_size(file.name, archive.infolist())
    for member in sorted(archive.namelist()):
        if _GPML.fullmatch(name := PurePosixPath(member).name):
            yield name, partial(archive.unpacked, member)


class _Archive(ZipFile):
    """A zip file in memory. It can be pickled, as a result that paints on demand must be."""

    def __init__(self, file: File) -> None:
        super().__init__(BytesIO(file.content))
        self._file = file

    def __reduce__(self) -> tuple[type["_Archive"], tuple[File]]:
        return _Archive, (self._file,)

    def unpacked(self, member: str) -> File:
        try:
            return unpack(PurePosixPath(member).name, self.read(member))
        except (BadZipFile, zlib.error, RuntimeError):
            raise InputError(f"{self._file.name} is damaged, or needs a password.") from None
