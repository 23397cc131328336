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
from cyplugin.readers.grid import HEAD_ROWS, read_grid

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
    """Find the header: the last row of words above the first row of numbers."""
    numeric = [k for k in range(grid.shape[1]) if holds_numbers(grid.iloc[len(grid) // 2 :, k])]
    if grid.shape[1] < 2 or not numeric:
        raise InputError(
            f"{name} has no column of numbers beside its identifiers. "
            "If it only lists the measured nodes, give it with --measured."
        )
    head = grid.head(HEAD_ROWS)
    numbers, words = (
        np.array(part)
        for part in zip(*(parse_numbers(head.iloc[:, k]) for k in numeric), strict=True)
    )
    is_data = (~np.isnan(numbers)).sum(axis=0) > words.sum(axis=0)
    first_data = int(np.argmax(is_data)) if is_data.any() else len(head)
    worded = np.flatnonzero(words[:, :first_data].any(axis=0))
    if len(worded):
        position = int(worded[np.argmax(words[:, worded].sum(axis=0) + worded / len(head))])
    elif _is_header(grid.iloc[first_data - 1 if first_data else 0]):
        position = max(first_data - 1, 0)
    elif _is_header(grid.iloc[first_data]):
        position = first_data
    else:
        return grid.iloc[first_data:].set_axis(unique_headers([""] * grid.shape[1]), axis=1)
    header, body = list(grid.iloc[position]), grid.iloc[position + 1 :]
    body = body[(body != header).any(axis=1)]
    if header[-1] == "" and header[0] != "" and (body.iloc[:, -1] != "").mean() > 0.5:
        header = ["", *header[:-1]]  # R writes no header above its row names
    return body.set_axis(unique_headers(header), axis=1)


def _is_header(row: pd.Series) -> bool:
    """Tell a header that has no words above its numbers, such as `gene, 0, 2, 24`."""
    first = row.iloc[0]
    named = vocabulary.is_a("identifier_column", first) or vocabulary.is_a("label_column", first)
    return bool(named or first == "" or (len(row) == 2 and vocabulary.stated_scale(first)))
