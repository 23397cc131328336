"""Collections of pathways, from WikiPathways or the user's files: index, gene sets and search."""

import html
import json
import os
import re
from collections.abc import Sequence
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import Any

import numpy as np

from cyplugin.base.errors import InputError
from cyplugin.base.options import Progress
from cyplugin.inputs.files import File, Source, is_file
from cyplugin.inputs.gene_sets import GeneSets
from cyplugin.inputs.networks.pathway_collection import Collection, by_id, gpml_in, index
from cyplugin.model.network.molecules import PROTEIN
from cyplugin.resources import cache
from cyplugin.resources.catalogue import find
from cyplugin.resources.genes import genes_of
from cyplugin.resources.parsed import cache_parsed, parsed
from cyplugin.resources.versions import require
from engine.base import silent

NAME, SEARCH_LIST = "wikipathways", "wikipathways-index"
_SEARCHED = "id", "name", "species", "datanodes"


def is_named(given: object) -> bool:
    """Return True if `given` is the name "wikipathways", and no file or folder is called so."""
    is_text = isinstance(given, str | os.PathLike)
    return is_text and str(given).lower() == NAME and not Path(str(given)).exists()


def files_of(given: Source | Sequence[Source] | None) -> list[Source] | None:
    """Expand files and folders to a list of GPML files. Returns None for WikiPathways."""
    if given is None or is_named(given):
        return None
    files = list[Source]()
    for one in [given] if is_file(given) else given:
        folder = None if isinstance(one, File) else Path(one).expanduser()
        if folder and not folder.exists() and find(folder.name):
            raise InputError(
                f"{one} is one network, and a ranking takes many pathways. Leave it out to rank "
                "all of WikiPathways, or give a folder of GPML files."
            )
        files += gpml_in(folder) if folder and folder.is_dir() else [one]
    if not files:
        raise InputError("The list of pathways is empty.")
    return files


def wikipathways(progress: Progress = silent) -> Collection:
    """Return all human pathways of WikiPathways, downloading and indexing them at first use."""
    copy = require(NAME)
    files = by_id([copy.read()])
    found: dict[str, Any] = parsed("index", [copy], lambda: index(files, progress))
    return Collection(copy.version.title, files, **found)


def own_pathways(given: Sequence[File], progress: Progress) -> Collection:
    """Index the user's GPML files or zips. The index is cached until the files change."""
    files, places = by_id(given), [file.origin.path or "" for file in given]
    place = os.path.commonpath(places) if all(places) else "pathways"
    contents = "".join(file.name + file.origin.sha256 for file in given)
    stem, version = (sha256(os.fsencode(text)).hexdigest()[:12] for text in (place, contents))
    with suppress(OSError):
        (cache.root() / "indexes").mkdir(parents=True, exist_ok=True)
    found: dict[str, Any] = cache_parsed(
        cache.root() / "indexes" / stem, version, lambda: index(files, progress)
    )
    return Collection(Path(place).name, files, **found)


def pathway_sets(progress: Progress = silent) -> GeneSets:
    """Return WikiPathways as gene sets: of current symbols if the gene table is at hand."""
    found = wikipathways(progress)
    network, genes = found.network, genes_of(found.network)
    names = genes.symbols if genes else np.asarray(network.names, dtype=object)
    names = np.where(network.molecules.kind == PROTEIN, names, "")
    members = np.split(found.members.indices, found.members.indptr[1:-1])
    sets = {
        f"{title} ({identity})": list(dict.fromkeys(filter(None, names[rows])))
        for identity, title, rows in zip(found.files, found.titles, members, strict=True)
    }
    return GeneSets(found.name, {name: symbols for name, symbols in sets.items() if symbols})


def search(text: str) -> list[tuple[str, str]]:
    """List the ID and name of the human pathways that match every word of `text`, best first.

    A word matches a pathway's whole ID, a whole word of its name, any part of its name, or the
    whole label of a box, and they rank in that order. The search runs on WikiPathways' own list,
    which is downloaded whole.
    """
    words = text.casefold().replace(",", " ").split()
    if not words:
        return []
    hits = []
    for entry in json.loads(require(SEARCH_LIST).read().content)["pathwayInfo"]:
        identity, name, species, boxes = (html.unescape(entry.get(key) or "") for key in _SEARCHED)
        labels = boxes.casefold().split(", ")
        ranks = [_match_rank(word, identity.casefold(), name.casefold(), labels) for word in words]
        if species == "Homo sapiens" and -1 not in ranks:
            hits.append((sorted(ranks, reverse=True), len(name), identity, name))
    return [(identity, name) for *_, identity, name in sorted(hits)]


def _match_rank(word: str, identity: str, name: str, labels: list[str]) -> int:
    """Return how well a word matches a pathway, from 0 for its ID, or -1 if it does not.

    The pathway has an `identity`, a `name` and the `labels` of its boxes, all in lower case.
    """
    is_whole_word = re.search(rf"(?<!\w){re.escape(word)}(?!\w)", name) is not None
    matches = [word == identity, is_whole_word, word in name, word in labels]
    return matches.index(True) if any(matches) else -1
