"""Identifiers as people and spreadsheets write them: in any case, with prefixes and versions."""

import re
from collections.abc import Collection, Iterable
from itertools import islice

import numpy as np
import pandas as pd

from cyplugin.model.cells import as_one_text, text

_GROUPED = re.compile(r"\d{1,3}(?:[,.'\u2019\s]\d{3})+")
_MONTHS = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|mrz|mär|okt|dez"
DATE = re.compile(
    rf"(?i)\d\d?[-. ]+(?:{_MONTHS})\w*\.?(?:[-. ]\d+)?|(?:{_MONTHS})t?[-. ]\d+"
    r"|\d{4}-\d\d-\d\d(?:[ T][\d:]+)?|\d\d?[/.]\d\d?[/.]\d{4}"
)
"""What Excel makes of SEPT2 or MARCH1."""

_KINDS = {
    "Entrez IDs": r"\d+(\.0)?",
    "mouse Ensembl IDs": r"ENSMUS[A-Z]\d+(\.\d+)?",
    "Ensembl IDs": r"ENS[A-Z]*\d+(\.\d+)?",
    "STRING IDs": r"\d+\.ENSP\d+",
    "UniProt accessions": r"([OPQ]\d[A-Z\d]{3}\d|[A-NR-Z]\d([A-Z][A-Z\d]{2}\d){1,2})([-;].*)?",
    "probe IDs": r"\d+(_[a-z])?_at|ILMN_\d+",
}


def kind_of(identifiers: Iterable[str]) -> str:
    """Say what most of some identifiers are.

    >>> kind_of(["7157", "4193"]), kind_of(["TP53"])
    ('Entrez IDs', 'names')
    """
    sample = list(islice(identifiers, 200))
    for kind, pattern in _KINDS.items():
        if 2 * len(list(filter(re.compile(pattern).fullmatch, sample))) > len(sample):
            return kind
    return "names"


def fold(identifiers: Collection[str], *, loosely: bool = False) -> np.ndarray:
    """Drop what does not tell identifiers apart: case, a database's prefix, a version, ".0".

    `loosely` also drops punctuation, which R rewrites in the names of antibodies.

    >>> fold(["ENSG00000141510.18", "7157.0", "uniprot:P04637", "NKX2-5"]).tolist()
    ['ensg00000141510', '7157', 'p04637', 'nkx2-5']
    >>> fold(["X4E.BP1", "4E-BP1"], loosely=True).tolist()
    ['4ebp1', '4ebp1']
    """
    text = folded_text(as_one_text(identifiers))
    if loosely:
        text = re.sub(r"[^\w\0]+|_", "", re.sub(r"\0x(?=\d)", "\0", text))
    return np.fromiter(text.split("\0")[1:-1], dtype=object)


def folded_text(text: str) -> str:
    """Fold all the identifiers of a text that `as_one_text` made."""
    text = " ".join(text.casefold().split())
    if ":" in text:
        text = re.sub(r"\0[a-z][a-z. ]*:", "\0", text)
    if "\0ens" in text or ".0" in text:
        text = re.sub(r"\0(?:(ens[a-z]*\d+)\.\d+|(\d+)\.0+)(?=\0)", "\0\\1\\2", text)
    return text


def ungrouped(cells: np.ndarray) -> np.ndarray:
    """Read "7,157" as one number, unless an ungrouped one shows that it lists 7 and 157.

    >>> [ungrouped(np.array([cell], dtype=object))[0] for cell in ("7,157", "207,208")]
    ['7157', '207,208']
    """
    if re.search(r"\d{4}", " ".join(cells.tolist())):
        return cells
    plain = [re.sub(r"\D", "", cell) if _GROUPED.fullmatch(cell) else cell for cell in cells]
    # With three digits before every comma, as in "207,208", these may well be lists.
    is_grouped = any(cell.isdigit() and len(cell) in (4, 5) for cell in plain)
    return np.array(plain, dtype=object) if is_grouped else cells


def identifiers_in(cells: pd.Series) -> np.ndarray:
    """Read a column of names. One NA is a gene, and several are R's mark for a missing name."""
    names = ungrouped(text(cells))
    if (missing := names == "NA").sum() > 1:
        names[missing] = ""
    names[names == "-"] = ""
    return names
