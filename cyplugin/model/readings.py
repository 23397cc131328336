"""Several values of one node, and the one cell in which tables, CX2 and Cytoscape keep them."""

import math
import re
from collections.abc import Iterable
from typing import NamedTuple

_ENTRY = re.compile(r"(.*)=(-?inf|-?\d+(?:\.\d+)?(?:e[+-]\d+)?)?(\*?)", re.DOTALL)


class Reading(NamedTuple):
    """A node's value by one antibody or site, or in one condition."""

    name: str
    value: float
    changed: bool


def as_cell(readings: Iterable[Reading]) -> str:
    """Write readings. A star marks a change.

    >>> as_cell([Reading("Akt", math.nan, False), Reading("S473; T308", -2.84, True)])
    'Akt=; S473, T308=-2.84*'
    """
    return "; ".join(
        f"{name.replace(';', ',')}={value:.4g}".removesuffix("nan") + "*" * changed
        for name, value, changed in readings
    )


def from_cell(cell: str) -> list[Reading]:
    """Undo `as_cell`. An entry that was edited out of shape has no value.

    >>> [tuple(one) for one in from_cell("a=b=1e-05*; Akt=high")]
    [('a=b', 1e-05, True), ('Akt=high', nan, False)]
    """
    return [_reading(entry) for entry in cell.split("; ") if entry]


def _reading(entry: str) -> Reading:
    name, value, star = found.groups() if (found := _ENTRY.fullmatch(entry)) else (entry, "", "")
    return Reading(name, float(value) if value else math.nan, bool(star))
