"""Tables of measurements, and lists of measured nodes."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from cyplugin import vocabulary
from cyplugin.cells import holds_numbers, numeric_columns, parse_numbers, text, unique_headers
from cyplugin.errors import InputError
from cyplugin.network import FileOrigin
from cyplugin.pathways import molecule_names
from cyplugin.readers import workbook
from cyplugin.readers.files import File, Source, is_file, read_file
from cyplugin.readers.grid import HEAD_ROWS, SEPARATORS, read_grid, rows_under
from cyplugin.readers.networks import JSON_SUFFIXES, XML_SUFFIXES, read_as_drawn

ValuesLike: TypeAlias = "Source | pd.Series | pd.DataFrame | Mapping[Any, float]"
MeasuredLike: TypeAlias = Source | Iterable[object]


@dataclass(frozen=True)
class Table:
    """Named columns, any of which may hold identifiers."""

    name: str
    cells: pd.DataFrame
    origin: FileOrigin | None = None
    sheet: str | None = None
    rejected: pd.DataFrame | None = None
    """The rows that the table's own maker marked as false, as lines of `matches.tsv`."""

    def transposed(self) -> "Table":
        """Turn a table that has a column for each gene. Its first words name the samples."""
        numeric = numeric_columns(self.cells)
        first = self.cells.columns[0]
        if first in numeric and (first == "column 1" or vocabulary.is_a("sample_column", first)):
            numeric.remove(first)
        words = [name for name in self.cells.columns if name not in numeric]
        numbered = [f"sample {k + 1}" for k in range(len(self.cells))]
        samples = list(text(self.cells[words[0]])) if words else numbered
        cells = np.column_stack([np.array(numeric, dtype=object), self.cells[numeric].to_numpy().T])
        turned = pd.DataFrame(cells, columns=unique_headers(["gene", *samples]), dtype=object)
        return replace(
            self, cells=turned.set_axis(self.cells.columns.get_indexer(pd.Index(numeric)) + 1)
        )


def read_values(values: ValuesLike, sheet: str | None = None) -> list[Table]:
    """Read measurements: one table, or one for each sheet of a workbook that has numbers.

    The index of a Series or DataFrame counts as its first column.
    """
    if is_file(values):
        return _read_tables(read_file(values), sheet)
    if isinstance(values, Mapping):
        values = pd.Series(values)
    if isinstance(values, pd.Series):
        values = values.to_frame("value" if values.name is None else values.name)
    if not isinstance(values, pd.DataFrame):
        raise InputError("Values are a path, a Series, a DataFrame or a dict.")
    return [_without_rejects(Table("the table", _with_index(values)))]


def read_list(measured: MeasuredLike) -> Table:
    """Read names: one on each line or all on one, a table's columns, or a pathway's nodes."""
    if not is_file(measured):
        return Table("the measured list", pd.DataFrame({"name": list(measured)}, dtype=object))
    file = read_file(measured)
    if file.suffix in JSON_SUFFIXES + XML_SUFFIXES:
        cells = pd.DataFrame(molecule_names(read_as_drawn(file)))
    else:
        grid = _first_grid(file, separators="\t;,")
        cells = grid.T if len(grid) == 1 else grid
    return Table(
        file.name, cells.set_axis(unique_headers([""] * cells.shape[1]), axis=1), file.origin
    )


def read_id_map(source: Source | pd.DataFrame) -> Table:
    """Read a table of identifiers. Its first row is a header, and may be an entry too."""
    if isinstance(source, pd.DataFrame):
        return Table("the ID map", _with_index(source))
    file = read_file(source)
    grid = _first_grid(file, SEPARATORS)
    grid = grid[((grid != "").sum(axis=1) > 1).cummax()]
    if grid.empty:
        raise InputError(f"{file.name} is no ID map: it needs at least two columns.")
    return Table(file.name, grid.set_axis(unique_headers(list(grid.iloc[0])), axis=1), file.origin)


def _first_grid(file: File, separators: str) -> pd.DataFrame:
    if file.suffix in workbook.SUFFIXES:
        return next(iter(workbook.read_sheets(file).values()))
    return read_grid(file, separators)


def _with_index(frame: pd.DataFrame) -> pd.DataFrame:
    has_words = not all(map(pd.api.types.is_numeric_dtype, frame.dtypes))
    if frame.index.name or not (has_words and pd.api.types.is_integer_dtype(frame.index)):
        names = [name or "index" for name in frame.index.names]
        frame = frame.reset_index(names=names, allow_duplicates=True)
    return frame.set_axis(unique_headers(list(frame.columns)), axis=1)


def _read_tables(file: File, sheet: str | None) -> list[Table]:
    if file.suffix not in workbook.SUFFIXES:
        return [
            _without_rejects(
                Table(file.name, _under_header(read_grid(file), file.name), file.origin)
            )
        ]
    tables, problems = [], []
    for name, grid in workbook.read_sheets(file, sheet).items():
        title = f"{file.name}, sheet {name}"
        try:
            tables.append(
                _without_rejects(Table(title, _under_header(grid, title), file.origin, name))
            )
        except InputError as problem:
            problems.append(problem)
    if not tables:
        raise problems[0]
    return tables


def _without_rejects(table: Table) -> Table:
    """Set aside MaxQuant's decoys and contaminants, which carry the names of real genes."""
    cells = table.cells
    flags = [
        text(cells[name]) == "+"
        for name in cells.columns
        if vocabulary.is_a("rejected_column", name)
    ]
    if not flags:
        return table
    marked = np.any(flags, axis=0)
    names = text(cells[vocabulary.first("identifier_column", cells.columns) or cells.columns[0]])
    rejected = {
        "row": cells.index[marked],
        "identifier": names[marked],
        "node": "",
        "outcome": "decoy or contaminant",
    }
    return replace(table, cells=cells[~marked], rejected=pd.DataFrame(rejected))


def _under_header(grid: pd.DataFrame, name: str) -> pd.DataFrame:
    """Find the header, past any title: the row with the most words above the numbers."""
    grid = grid[~grid.iloc[:, 0].str.startswith("#!{")]  # Perseus's rows of column types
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
