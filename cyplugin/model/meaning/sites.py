"""Modified residues, however they are spelled."""

import re

_LETTERS = {"SER": "S", "THR": "T", "TYR": "Y", "LYS": "K", "ARG": "R", "HIS": "H", "ASP": "D"}
_LETTERS |= {"CYS": "C", "ASN": "N", "GLN": "Q", "GLU": "E", "PRO": "P", "GLY": "G", "MET": "M"}
_LETTERS |= {"ALA": "A", "ILE": "I", "LEU": "L", "PHE": "F", "TRP": "W", "VAL": "V"}
_SITE = re.compile(rf"((?i:{'|'.join(_LETTERS)})|[{''.join(_LETTERS.values())}sty])[ -]?(\d+)")

IN_LABELS = re.compile(r"(?<![A-Z\d])(?:(?:Ser|Thr|Tyr|Lys|[STYK])-?\d+[a-z]?)+(?![A-Z\d])")
"""Among genes and samples, where P53, H3 and t24 are no sites."""
ANY_RESIDUE = re.compile(rf"(?<![A-Za-z])p?{_SITE.pattern}(?![A-Za-z\d])")
"""In a network's column that holds nothing but sites."""


def sites_in(cell: str, spelling: re.Pattern[str] = IN_LABELS) -> tuple[str, ...]:
    """List the sites in some text, each as a letter and a position.

    >>> sites_in("pT202_Y204"), sites_in("Ser473"), sites_in("1xPhospho [S15(100)]")
    (('T202', 'Y204'), ('S473',), ('S15',))
    >>> sites_in("Asp 175|s9", ANY_RESIDUE), sites_in("CPX-12", ANY_RESIDUE), sites_in("P53")
    (('D175', 'S9'), (), ())
    """
    found = (site for run in spelling.finditer(cell) for site in _SITE.findall(run[0]))
    return tuple(_LETTERS.get(name.upper(), name.upper()) + position for name, position in found)
