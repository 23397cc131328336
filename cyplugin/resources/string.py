"""Read STRING's links above a score cut-off, in chunks, with genes as the nodes' names."""

import re
from csv import QUOTE_NONE
from functools import partial

import numpy as np
import pandas as pd

from cyplugin.base.errors import InputError
from cyplugin.model.network import Network
from cyplugin.model.vocabulary import Meaning
from cyplugin.resources.cache import CachedFile
from cyplugin.resources.parsed import parsed
from cyplugin.resources.versions import report_stage

NAME, NAMES = "string", "string-names"

_HIGH_CONFIDENCE, _BEST_SCORE = 700, 1000
_ENDS, _SCORE = ["protein1", "protein2"], "combined_score"
_NAMING = {"#string_protein_id": "id", "preferred_name": "name"}
_ROWS_AT_ONCE = 500_000
_BITS = 21
"""A link is packed into one 64-bit integer, with this many bits for each end and its score."""


def cutoff_in(name: str) -> int:
    """Return the score cut-off in a name, given as in STRING's files (400) or on its site (0.4).

    >>> cutoff_in("string"), cutoff_in("string:400"), cutoff_in("string:0.9")
    (700, 400, 900)
    """
    _, colon, typed = name.partition(":")
    if not colon:
        return _HIGH_CONFIDENCE
    if re.fullmatch(r"0?\.\d{1,3}|1\.0+", typed):
        return round(float(typed) * _BEST_SCORE)
    if re.fullmatch(r"\d{3}", typed):
        return int(typed)
    raise InputError(
        f"STRING's cut-off is a score of three digits, as in string:400, or a fraction, as in "
        f"string:0.4, not {typed!r}."
    )


def read_string(links: CachedFile, names: CachedFile, cutoff: int) -> Network:
    """Build the network of the `links` that score at least `cutoff`, named by the `names` table."""
    try:
        ids, pairs = parsed("pairs", [links], partial(_pairs, links))
    except (ValueError, OverflowError):
        raise InputError(f"{links.version} has rows that are no links. Update it.") from None
    kept = pairs[pairs[_SCORE] >= cutoff]
    if kept.empty:
        raise InputError(
            f"No link of STRING scores {cutoff} or more. The best scores {pairs[_SCORE].max()}."
        )
    ends, proteins = pd.factorize(kept[_ENDS].to_numpy().ravel())
    genes = parsed("names", [names], partial(_genes, names)).set_index("id")["name"]
    accessions = pd.Series(ids[proteins])
    return Network(
        "STRING",
        pd.DataFrame({"name": accessions.map(genes).fillna(accessions), "accession": accessions}),
        pd.DataFrame({_SCORE: kept[_SCORE].to_numpy(dtype=int)}),
        source=ends[::2],
        target=ends[1::2],
        stated=Meaning(directed=False, database="STRING"),
        read_as=(f"links with a combined score of {cutoff} or more",),
    )


def _pairs(links: CachedFile) -> tuple[np.ndarray, pd.DataFrame]:
    """Return the protein IDs, and a table of each pair's two indices and best score."""
    place, blocks = dict[str, int](), []
    kinds = dict.fromkeys(_ENDS, "category") | {_SCORE: "uint16"}
    report_stage("Reading STRING for the first time")
    with pd.read_csv(
        links.path, sep=" ", usecols=[*kinds], dtype=kinds, na_filter=False, chunksize=_ROWS_AT_ONCE
    ) as reader:
        for rows in reader:
            a, b = (_places(rows[end], place) for end in _ENDS)
            pair = np.minimum(a, b) << _BITS | np.maximum(a, b)
            blocks.append(pair << _BITS | rows[_SCORE].to_numpy())
    # With a row in one number, sorting brings a pair's rows together, the best last.
    packed = np.concatenate(blocks)
    blocks.clear()
    packed.sort()
    packed = packed[np.append((packed[1:] ^ packed[:-1]) >= 2**_BITS, True)]
    small = np.min_scalar_type(max(len(place), _BEST_SCORE))
    columns = (((packed >> k * _BITS) % 2**_BITS).astype(small) for k in (2, 1, 0))
    return np.array([*place], dtype=object), pd.DataFrame(dict(zip(kinds, columns, strict=True)))


def _places(ids: pd.Series, place: dict[str, int]) -> np.ndarray:
    known = [place.setdefault(name, len(place)) for name in ids.cat.categories]
    return np.array(known, dtype=np.int64)[ids.cat.codes]


def _genes(names: CachedFile) -> pd.DataFrame:
    table = pd.read_table(
        names.path, usecols=[*_NAMING], dtype=str, na_filter=False, quoting=QUOTE_NONE
    )
    return table.rename(columns=_NAMING).drop_duplicates("id")
