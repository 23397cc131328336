"""Read delimited text as a grid of cells, before any row is taken as the header."""

import csv
import io
import re
from collections import Counter
from itertools import groupby
from typing import Any

import numpy as np
import pandas as pd

from cyplugin.base.errors import InputError
from cyplugin.base.limits import MAX_CELLS, MAX_COLUMNS
from cyplugin.inputs.files import File
from cyplugin.model import vocabulary
from cyplugin.model.cells import unique_headers

SEPARATORS = "\t;,| "

_OPEN = "a quotation mark is not closed"


def read_grid(file: File, separators: str = SEPARATORS) -> pd.DataFrame:
    """Return the cells as text, indexed by line number, without empty rows or columns."""
    content = file.text()
    separator, width = dialect(file, content, separators)
    try:
        grid = pd.read_csv(
            io.BytesIO(content.encode()),
            sep=separator,
            names=range(width),
            index_col=False,
            dtype=object,
            na_filter=False,
            skip_blank_lines=False,
            skipinitialspace=True,
        )
    except pd.errors.ParserError as error:
        line = re.search(r"in line (\d+)", str(error))
        raise _irregular(file, f"line {line[1]} has too many cells" if line else _OPEN) from None
    grid = trimmed(grid)
    if grid.empty:
        raise InputError(f"{file.name} is empty.")
    return grid


def dialect(file: File, content: str, separators: str = SEPARATORS) -> tuple[str, int]:
    """Find the separator, and how many cells a line has at most."""
    sample = [line for line in content[:2_000_000].split("\n", 300)[:300] if line.strip()]
    bare = [line.rstrip(" \r") for line in sample]
    separator = max(separators, key=lambda mark: _fit(mark, [_cells(line, mark) for line in bare]))
    width = max((len(_cells(line, separator)) for line in sample), default=1)
    if width > MAX_COLUMNS:
        raise InputError(f"{file.name} has more than {MAX_COLUMNS:,} columns.")
    if width * content.count("\n") > max(MAX_CELLS, 2 * len(content)):
        raise _irregular(file, f"one line has {width:,} cells, and most have far fewer")
    return separator, width


def _irregular(file: File, cause: str) -> InputError:
    return InputError(f"{file.name} is not a regular table: {cause}.")


def trimmed(grid: pd.DataFrame) -> pd.DataFrame:
    """Drop the empty rows and columns. The others keep their line numbers."""
    grid = grid.set_axis(grid.index + 1)
    filled = grid.to_numpy() != ""
    for row in np.flatnonzero(filled.sum(axis=1) == 1):
        filled[row] = [bool(cell.strip()) for cell in grid.iloc[row]]
    return grid.iloc[np.flatnonzero(filled.any(axis=1)), np.flatnonzero(filled.any(axis=0))]


def _cells(line: str, separator: str) -> list[str]:
    try:
        return next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    except csv.Error:  # it takes no cell of 128 KB, which a wide row is under another separator
        return line.split(separator)


def _fit(separator: str, rows: list[list[str]]) -> tuple[float, bool, int]:
    """Score a separator by how many rows it cuts into the same number of cells.

    One that only occurs inside cells can do that too, but its run of rows lacks the header.
    """
    rows = [row for row in rows if not row[0].startswith("#")] or rows
    widths = Counter(len(row) for row in rows if len(row) > 1)
    if not widths:
        return 0.0, False, 0
    usual, _ = widths.most_common(1)[0]
    # A header can be one cell short, and so can a row whose last cell is empty.
    regular = [len(row) > 1 and abs(len(row) - usual) <= 1 for row in rows]
    longest = max(len(list(run)) for is_regular, run in groupby(regular) if is_regular)
    return round(sum(regular) / len(rows), 1), separator == "\t", longest


_LEAST_LINES, _LEAST_COLUMNS, _HEAD = 2_000, 8, 200
_GAPS = ["", "NA", "NaN", "nan"]
_LEVELS = 20
"""A column with no more different cells in its first rows may name doses or times."""


def read_matrix(file: File) -> pd.DataFrame | None:
    """Return the named columns, or None unless the file is plainly a header above many numbers."""
    if file.line_ends < _LEAST_LINES:
        return None
    content = file.text()
    separator, width = dialect(file, content)
    if width <= _LEAST_COLUMNS:
        return None
    data = content.encode()
    rules: dict[str, Any] = {"sep": separator, "names": range(width), "index_col": False}
    rules |= {"keep_default_na": False, "skip_blank_lines": False, "skipinitialspace": True}
    try:
        head = pd.read_csv(io.BytesIO(data), nrows=_HEAD, dtype=object, **rules)
        header, numeric = list(head.iloc[0]), [k for k in range(1, width) if _measures(head[k])]
        if len(numeric) < _LEAST_COLUMNS or "" in header[1:] or len(set(header)) < width:
            return None
        kinds = dict.fromkeys(range(width), object) | dict.fromkeys(numeric, float)
        gaps: dict[Any, list[str]] = dict.fromkeys(numeric, _GAPS)
        body: pd.DataFrame = pd.read_csv(
            io.BytesIO(data), skiprows=1, dtype=kinds, na_values=gaps, **rules
        )
    except ValueError:  # the reader of text copes with it, or says what is wrong
        return None
    body.index += 2
    bare = body.drop(columns=numeric)[body[numeric].isna().all(axis=1)]
    empty = [line for line, *cells in bare.itertuples() if not "".join(cells).strip()]
    return body.drop(index=empty).set_axis(unique_headers(header), axis=1)


def _measures(cells: pd.Series) -> bool:
    """Return True for a column that has a text header above numbers that vary."""
    header, below = cells.iloc[0], cells.iloc[1:]
    is_number = pd.to_numeric(cells, errors="coerce").notna()
    is_named = not is_number.iloc[0] and not vocabulary.is_a("identifier_column", header)
    is_plain = bool((is_number.iloc[1:] | below.isin(_GAPS)).all())
    return is_named and is_plain and below.nunique() > _LEVELS
