"""How each edge acts on its target, in the same words whatever the source."""

import re
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain

import numpy as np
import pandas as pd

from cyplugin.model import vocabulary
from cyplugin.model.cells import column_text, words_of
from cyplugin.model.network.interactions import Interactions, Row
from cyplugin.model.sites import Site, sites_in
from engine.base import Bools, Ints

PHOSPHORYLATION, DEPHOSPHORYLATION = "phosphorylation", "dephosphorylation"
TRANSCRIPTION, AMOUNT, OTHER = "transcription", "amount", "other"


@dataclass(frozen=True)
class Effects:
    """What a network says of each edge beyond its direction and sign."""

    mechanism: np.ndarray
    """`PHOSPHORYLATION`, `DEPHOSPHORYLATION`, `TRANSCRIPTION`, `AMOUNT` or `OTHER`.

    `AMOUNT` is any other way to change how much there is: degradation, stability or translation.
    """
    on_amount: Bools
    """Whether the sign refers to the target's amount, and not to its activity."""
    site_lists: list[tuple[Site, ...]]
    """The distinct lists of sites that edges modify on their targets. The first is empty."""
    site_list: Ints
    """For each edge, its place in `site_lists`."""

    @property
    def has_site(self) -> Bools:
        """Mask of the edges that name a site."""
        return self.site_list > 0

    @property
    def sites(self) -> np.ndarray:
        """Each edge's sites as a table has them: "S473", "T202;Y204" or ""."""
        cells = [";".join(map(str, sites)) for sites in self.site_lists]
        return np.asarray(np.array(cells, dtype=object)[self.site_list])

    def each_site(self, among: Bools) -> tuple[Ints, Ints, list[Site]]:
        """List every pair of an edge in the mask `among` and a site that it modifies.

        Returns the pairs' edges, their sites as places in a list, and that list of distinct sites.
        """
        place: dict[Site, int] = {}
        places = [[place.setdefault(s, len(place)) for s in sites] for sites in self.site_lists]
        edges = np.flatnonzero(among & self.has_site)
        listed = [places[k] for k in self.site_list[edges].tolist()]
        sites = np.fromiter(chain.from_iterable(listed), np.intp)
        return np.repeat(edges, list(map(len, listed))), sites, list(place)


def read_effects(edges: pd.DataFrame, read: Interactions) -> Effects:
    """Read the mechanisms and sites of `edges`, whose types and signs are in `read`.

    An undirected edge has no target, and so has no effect on one.
    """
    example = np.unique(read.group, return_index=True)[1]
    signs, transcribes = read.sign[example], read.transcriptional[example]
    mechanism = np.array(list(map(_mechanism, read.rows, signs, transcribes)), dtype=object)
    mechanism[~read.directed[example]] = OTHER
    by_type = np.array([_mentions("amount_type", row) for row in read.rows], dtype=bool)
    on_amount = (by_type | np.isin(mechanism, [TRANSCRIPTION, AMOUNT]))[read.group]
    on_amount |= words_of(edges, vocabulary.first("affected_column", edges.columns)).where(
        lambda cell: vocabulary.is_a("amount_type", cell)
    )
    codes, sites = _sites(edges)
    return Effects(mechanism[read.group], on_amount & read.directed, sites, codes * read.directed)


def _mechanism(row: Row, sign: float, is_transcriptional: bool) -> str:
    """Classify a group of edges by its cells (`row`) and by how those were interpreted."""
    if is_transcriptional:
        return TRANSCRIPTION
    for kind in (DEPHOSPHORYLATION, PHOSPHORYLATION, AMOUNT, OTHER):
        if _mentions(f"{kind}_mechanism", row):
            return kind
    # Ubiquitin that lowers its target is taken to degrade it, unless the effect is on activity.
    is_tagged = (
        sign < 0 and _mentions("tagging_mechanism", row) and not _mentions("activity_type", row)
    )
    return AMOUNT if is_tagged else OTHER


def _mentions(kind: str, row: Row) -> bool:
    """Return True if the type, sign or mechanism in `row` is a word of the vocabulary's `kind`."""
    cells = row.type, row.sign, row.mechanism
    return any(vocabulary.is_a(kind, word) for cell in cells for word in vocabulary.parts(cell))


def _sites(edges: pd.DataFrame) -> tuple[Ints, list[tuple[Site, ...]]]:
    """Parse the column of sites, or those of residue and position, as `Effects` holds them."""
    sites = column_text(edges, "modified_site_column")
    residues = column_text(edges, "modified_residue_column")
    codes, numbers = words_of(edges, vocabulary.first("modified_position_column", edges.columns))
    positions = np.array(list(map(_position, numbers)), dtype=object)[codes]
    codes, cells = pd.factorize(sites + residues + positions)
    place: dict[tuple[Site, ...], int] = {(): 0}
    lists = (tuple(dict.fromkeys(sites_in(cell, any_residue=True))) for cell in cells)
    places = np.array([place.setdefault(one, len(place)) for one in lists], dtype=np.intp)
    return places[codes], list(place)


def _position(number: str) -> str:
    """Undo a spreadsheet's formatting of a position in a sequence.

    >>> _position("1,333"), _position("4.73E+02"), _position("9.0")
    ('1333', '473', '9')
    """
    digits = re.sub(r"(?<=\d)\D(?=\d{3}$)", "", number)
    with suppress(ValueError):
        return f"{float(digits):.0f}"
    return digits
