"""Which columns of a table could identify its rows."""

import numpy as np
import pandas as pd

from cyplugin.inputs.tables.table import Table
from cyplugin.model import vocabulary
from cyplugin.model.cells import NAMESPACE, holds_numbers, text
from cyplugin.model.vocabulary.tables import named

_UNNAMED = ("column 1", "Unnamed: 0", "X", "index")


def name_columns(cells: pd.DataFrame) -> list[str]:
    """List the columns that hold words, or are named as identifiers."""
    return [
        column
        for column in cells.columns
        if not column.startswith(NAMESPACE)
        and not vocabulary.is_a("member_column", column)
        and cells[column].dtype != bool
        and (
            any(vocabulary.is_a(kind, column) for kind in ("identifier_column", "xref_column"))
            or not holds_numbers(cells[column])
        )
    ]


def keys_of(table: Table) -> list[str]:
    """List a table's candidates. The first column is one, unless it only numbers the rows."""
    cells = table.cells
    if own := named(table.layout.key, cells.columns):
        symbols = [name for name in cells.columns if vocabulary.is_a("symbol_column", name)]
        return list(dict.fromkeys([*symbols, *own]))
    first, *others = dict.fromkeys([cells.columns[0], *name_columns(cells)])
    others = [name for name in others if not counts_rows(cells[name])]
    copied = first in _UNNAMED and any(_made_unique(cells[first], cells[name]) for name in others)
    return others if others and (copied or counts_rows(cells[first])) else [first, *others]


def counts_rows(cells: pd.Series) -> bool:
    """Tell the row numbers that R and pandas write, and any column that counts from 0 or 1."""
    if cells.name in _UNNAMED[:3]:
        return all(cell.isdigit() and int(cell) <= 2 * len(cells) for cell in text(cells))
    if len(cells) < 10 or str(cells.iloc[0]) not in ("0", "1"):
        return False
    return bool((text(cells) == (np.arange(len(cells)) + int(cells.iloc[0])).astype(str)).all())


def _made_unique(row_names: pd.Series, names: pd.Series) -> bool:
    """Tell R's row names, in which a second KLF1 is KLF11, from the names that they repeat."""
    pairs = list(zip(text(row_names), text(names), strict=True))
    return all(name and own.startswith(name) for own, name in pairs) and any(
        own[len(name) :].lstrip(".").isdigit() for own, name in pairs
    )
