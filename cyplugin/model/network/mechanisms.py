"""How each edge acts on its target, in the same words whatever the source."""

import re
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pandas as pd

from cyplugin.model import vocabulary
from cyplugin.model.cells import column_text, words_of
from cyplugin.model.network.interactions import Interactions, Row
from cyplugin.model.sites import sites_in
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
    """Whether the sign speaks of the target's amount, and not of its activity."""
    sites: np.ndarray
    """The residues of the target that are modified, as in "S473" or "T202;Y204", or ""."""


def read_effects(edges: pd.DataFrame, read: Interactions) -> Effects:
    """Gather the effects. An undirected edge has no target, and so has none."""
    example = np.unique(read.group, return_index=True)[1]
    signs, transcribes = read.sign[example], read.transcriptional[example]
    mechanism = np.array(list(map(_mechanism, read.rows, signs, transcribes)), dtype=object)
    mechanism[~read.directed[example]] = OTHER
    by_type = np.array([_says("amount_type", row) for row in read.rows], dtype=bool)
    on_amount = (by_type | np.isin(mechanism, [TRANSCRIPTION, AMOUNT]))[read.group]
    on_amount |= words_of(edges, vocabulary.first("affected_column", edges.columns)).where(
        lambda cell: vocabulary.is_a("amount_type", cell)
    )
    codes, sites = _sites(edges)
    return Effects(
        mechanism[read.group], on_amount & read.directed, np.where(read.directed, sites[codes], "")
    )


def _mechanism(row: Row, sign: float, is_transcriptional: bool) -> str:
    if is_transcriptional:
        return TRANSCRIPTION
    for kind in (DEPHOSPHORYLATION, PHOSPHORYLATION, AMOUNT, OTHER):
        if _says(f"{kind}_mechanism", row):
            return kind
    # Ubiquitin that lowers its target is taken to degrade it, unless the effect is on activity.
    is_tagged = sign < 0 and _says("tagging_mechanism", row) and not _says("activity_type", row)
    return AMOUNT if is_tagged else OTHER


def _says(kind: str, row: Row) -> bool:
    cells = row.type, row.sign, row.mechanism
    return any(vocabulary.is_a(kind, word) for cell in cells for word in vocabulary.parts(cell))


def _sites(edges: pd.DataFrame) -> tuple[Ints, np.ndarray]:
    """Read the sites from one column, or from those of their residue and its number."""
    sites = column_text(edges, "modified_site_column")
    residues = column_text(edges, "modified_residue_column")
    codes, numbers = words_of(edges, vocabulary.first("modified_position_column", edges.columns))
    positions = np.array(list(map(_whole, numbers)), dtype=object)[codes]
    codes, cells = pd.factorize(sites + residues + positions)
    found = (dict.fromkeys(map(str, sites_in(cell, any_residue=True))) for cell in cells)
    return codes, np.array(list(map(";".join, found)), dtype=object)


def _whole(number: str) -> str:
    """Write a position as a spreadsheet got it.

    >>> _whole("1,333"), _whole("4.73E+02"), _whole("9.0")
    ('1333', '473', '9')
    """
    digits = re.sub(r"(?<=\d)\D(?=\d{3}$)", "", number)
    with suppress(ValueError):
        return f"{float(digits):.0f}"
    return digits
