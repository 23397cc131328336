"""Tables of measurements, and lists of measured nodes."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from cyplugin import vocabulary
from cyplugin.cells import holds_numbers, parse_numbers, unique_headers
from cyplugin.errors import InputError
from cyplugin.network import FileOrigin
from cyplugin.readers.files import PathLike, read_file
from cyplugin.readers.grid import HEAD_ROWS, read_grid, rows_under

ValuesLike: TypeAlias = "PathLike | pd.Series | pd.DataFrame | Mapping[Any, float]"
MeasuredLike: TypeAlias = PathLike | Iterable[object]


@dataclass(frozen=True)
class Table:
    """Named columns, any of which may hold identifiers."""

    name: str
    cells: pd.DataFrame
    origin: FileOrigin | None = None


def read_values(values: ValuesLike) -> Table:
    """Read measurements. The index of a Series or DataFrame counts as its first column."""
    if isinstance(values, str | os.PathLike):
        file = read_file(values)
        return Table(file.name, _under_header(read_grid(file), file.name), file.origin)
    if isinstance(values, Mapping):
        values = pd.Series(values)
    if isinstance(values, pd.Series):
        values = values.to_frame("value" if values.name is None else values.name)
    if not isinstance(values, pd.DataFrame):
        raise InputError("Values are a path, a Series, a DataFrame or a dict.")
    has_identifiers = not all(map(pd.api.types.is_numeric_dtype, values.dtypes))
    if not (
        has_identifiers and pd.api.types.is_integer_dtype(values.index) and not values.index.name
    ):
        names = [name or "index" for name in values.index.names]
        values = values.reset_index(names=names, allow_duplicates=True)
    return Table("the table", values.set_axis(unique_headers(list(values.columns)), axis=1))


def read_list(measured: MeasuredLike) -> Table:
    """Read names: from a file with one on each line or all on one, or from a table's columns."""
    if not isinstance(measured, str | os.PathLike):
        return Table("the measured list", pd.DataFrame({"name": list(measured)}, dtype=object))
    file = read_file(measured)
    grid = read_grid(file, separators="\t;,")
    cells = grid.T if len(grid) == 1 else grid
    return Table(
        file.name, cells.set_axis(unique_headers([""] * cells.shape[1]), axis=1), file.origin
    )


def _under_header(grid: pd.DataFrame, name: str) -> pd.DataFrame:
    """Find the header, past any title: the row with the most words above the numbers."""
    lower_half = grid.iloc[len(grid) // 2 :]
    numeric = [k for k in range(grid.shape[1]) if holds_numbers(lower_half.iloc[:, k])]
    if grid.shape[1] < 2 or not numeric:
        raise InputError(
            f"{name} has no column of numbers beside its identifiers. "
            "If it only lists the measured nodes, give it with --measured."
        )
    head = grid.head(HEAD_ROWS).iloc[:, numeric].to_numpy()
    numbers, words = (part.reshape(head.shape) for part in parse_numbers(pd.Series(head.ravel())))
    word_count = words.sum(axis=1)
    is_data = (~np.isnan(numbers)).sum(axis=1) > word_count
    # One line of a title can hold a number. Two such lines are data.
    word_count[np.cumsum(is_data) > 1] = 0
    if word_count.any():
        first, *later = np.flatnonzero(word_count == word_count.max())
        above_the_data = [row for row in later if not is_data[first:row].any()]
        return rows_under(grid, int(max([first, *above_the_data])))
    first_data = int(np.argmax(is_data))
    corner = grid.iloc[first_data, 0]  # in a header such as "gene, 0, 2, 24"
    if corner == "" or vocabulary.is_a("identifier_column", corner):
        return rows_under(grid, first_data)
    return grid.iloc[first_data:].set_axis(unique_headers([""] * grid.shape[1]), axis=1)
