"""Find the samples of a table in a sample sheet."""

import re
from functools import lru_cache

import numpy as np
import pandas as pd

from cyplugin.base import limits
from cyplugin.base.errors import InputError
from cyplugin.base.wording import listing
from cyplugin.inputs.files import File, Source, is_file, read_file, too_large_error
from cyplugin.inputs.measuring.sheet import Sheet
from cyplugin.inputs.tables import workbook
from cyplugin.inputs.tables.grid import read_grid
from cyplugin.inputs.tables.headers import HEAD_ROWS, rows_under, unnamed
from cyplugin.inputs.tables.objects import as_pandas, with_index
from cyplugin.model import vocabulary
from cyplugin.model.cells import text

_MOST_SEARCHED = 2_000


def read_sheet(source: Source | pd.DataFrame, pools: list[list[str]]) -> tuple[Sheet, int]:
    """Read a sample sheet, and say which of several sets of columns it describes."""
    if is_file(source):
        file = read_file(source)
        name, cells = file.name, _with_header(_grid_of(file, pools[0]), pools[0])
    elif isinstance(frame := as_pandas(source), pd.DataFrame):
        name, cells = "the sample sheet", with_index(frame)
    else:
        raise InputError("A sample sheet is a path or a DataFrame.")
    if len(cells) > limits.MAX_SHEET_ROWS or cells.size > limits.MAX_SHEET_CELLS:
        raise InputError(
            f"A sample sheet has a row for each sample, and {name} is past the limit of "
            f"{limits.MAX_SHEET_ROWS:,} rows or {limits.MAX_SHEET_CELLS:,} cells."
        )
    tried = (
        (_columns_named(text(cells[header]), pool, whole=whole), header, place)
        for place, pool in enumerate(pools)
        for whole in (True, False)
        for header in cells.columns
    )
    columns, header, place = max(tried, key=lambda found: len(set(found[0]) - {""}))
    found = columns != ""
    if len(set(columns[found])) < 2:
        raise InputError(
            f"No column of {name} names the samples of the table, which are called "
            f"{listing(pools[0], 4)}."
        )
    absent = tuple(filter(None, text(cells[header])[~found]))
    cells = cells[found].set_axis(pd.Index(columns[found])).drop(columns=header)
    cells = cells[~cells.reset_index(names=" ").duplicated().to_numpy()]
    if not cells.index.is_unique:
        twice = cells.index[cells.index.duplicated()]
        raise InputError(f"{name} has different rows for one sample: {listing(twice)}.")
    return Sheet.of(name, cells, absent), place


def _grid_of(file: File, samples: list[str]) -> pd.DataFrame:
    """Read a file. Of a workbook, take the first sheet that has samples below one another."""
    if file.suffix not in workbook.SUFFIXES:
        if len(file.content) > limits.MAX_SHEET_BYTES:
            raise too_large_error(f"The sample sheet {file.name}", limits.MAX_SHEET_BYTES)
        return read_grid(file)
    grids, known = list(workbook.read_sheets(file).values()), set(map(_plain, samples))
    listing_them = (g for g in grids if g.head(HEAD_ROWS).map(_plain).isin(known).sum().max() > 1)
    return next(listing_them, grids[0])


def _with_header(grid: pd.DataFrame, samples: list[str]) -> pd.DataFrame:
    """Take the first row that is about as full as most. R leaves its first cell out."""
    grid = grid[~grid.iloc[:, 0].str.startswith("#") | ((grid != "").sum(axis=1) > 1)]
    head = grid.head(HEAD_ROWS).to_numpy()
    filled = (head != "").sum(axis=1)
    has_sample = [any(_columns_named(row, samples, whole=True)) for row in head]
    full = filled >= max(2, np.median(filled) - 1)
    first = has_sample.index(True) if any(has_sample) else len(head)
    if first == 0:
        return unnamed(grid)
    above = np.flatnonzero(full[:first] & (filled[:first] == filled[:first].max()))
    return rows_under(grid, int(above[0]) if len(above) else min(first, len(head)) - 1)


def _columns_named(names: np.ndarray, columns: list[str], *, whole: bool) -> np.ndarray:
    """Return the one column that has each name: as its `whole` header, or as words of it."""
    plain = {column: _plain(column) for column in columns}
    if whole:
        known = {name: column for column, name in plain.items()}
        found = [name if name in plain else known.get(_plain(name), "") for name in names]
    elif len(columns) > _MOST_SEARCHED or len(set(names)) < len(names) / 2:
        found = [""] * len(names)
    else:
        having = ([c for c in columns if word in plain[c]] for word in map(_plain, names))
        found = [some[0] if len(some) == 1 else "" for some in having]
    return np.where(names == "", "", np.array(found, dtype=object))


@lru_cache(maxsize=limits.MAX_COLUMNS + limits.MAX_SHEET_ROWS)
def _plain(name: str) -> str:
    """Undo what R does to a name: dots for punctuation, and an X before a digit."""
    return "_" + re.sub(r"^x(?=\d)", "", vocabulary.plain(name)) + "_"
