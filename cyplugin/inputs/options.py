"""The keyword options, shared by the public functions, that say how to read the inputs."""

from collections.abc import Iterable, Sequence
from typing import TypedDict

import pandas as pd

from cyplugin.base.options.tables import Collapse, Measures, Organism, Scale
from cyplugin.inputs.files import Source
from cyplugin.inputs.networks.reading import EdgeReading


class _Rows(TypedDict, total=False):
    key: str | None
    sheet: str | None
    id_map: Source | pd.DataFrame | None
    by: str | None
    collapse: Collapse
    scale: Scale | None
    measures: Measures | None
    species: Organism | None


class TableReading(_Rows, total=False):
    """How to read a table's rows, what its conditions are, and what counts as a change."""

    columns: str | Sequence[str] | None
    control: str | Sequence[str] | None
    samples: Source | pd.DataFrame | None
    group: str | Sequence[str] | None
    block: str | Sequence[str] | None
    unit: str | None
    exclude: str | Sequence[str] | None
    changed_fdr: float
    changed_log2: float | None
    unshrunken: bool


class RowReading(EdgeReading, _Rows, total=False):
    """How to read a network's edges and a table's rows."""


class Reading(RowReading, TableReading, total=False):
    """All options for reading a network and a table."""


def names_in(given: object) -> list[str]:
    """Return what a repeatable option was given: nothing, one name or several.

    >>> names_in(None), names_in(0), names_in(("a", "b", "a"))
    ([], ['0'], ['a', 'b'])
    """
    several = given if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    return list(dict.fromkeys(str(name) for name in several if name not in (None, "")))
