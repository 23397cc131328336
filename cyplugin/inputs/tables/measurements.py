"""Read the user's tables: measurements, and maps of identifiers."""

from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

import pandas as pd

from cyplugin.base import limits
from cyplugin.base.errors import InputError
from cyplugin.inputs.files import File, Source, is_file, read_file
from cyplugin.inputs.tables import workbook
from cyplugin.inputs.tables.grid import SEPARATORS, read_grid
from cyplugin.inputs.tables.headers import measurement_columns
from cyplugin.inputs.tables.matrix import read_matrix
from cyplugin.inputs.tables.objects import as_pandas, with_index
from cyplugin.inputs.tables.table import Table, recognised
from cyplugin.inputs.tables.turned import turned_table
from cyplugin.model.cells import unique_headers

ValuesLike: TypeAlias = "Source | pd.Series | pd.DataFrame | Mapping[Any, float]"
MeasuredLike: TypeAlias = Source | Iterable[object]

UNNAMED = "the table"


def read_values(values: ValuesLike, sheet: str | None = None) -> list[Table]:
    """Read measurements: one table, or one for each sheet of a workbook that has numbers.

    The index of a Series or DataFrame counts as its first column.
    """
    if is_file(values):
        return _read_tables(read_file(values), sheet)
    values = pd.Series(values) if isinstance(values, Mapping) else as_pandas(values)
    if isinstance(values, pd.Series):
        values = values.to_frame("value" if values.name is None else values.name)
    if not isinstance(values, pd.DataFrame):
        raise InputError("Values are a path, a Series, a DataFrame, an AnnData or a dict.")
    _check_rows(UNNAMED, len(values))
    return [recognised(Table(UNNAMED, with_index(values)))]


def read_id_map(source: Source | pd.DataFrame) -> Table:
    """Read a table of identifiers. Its first row is a header, and may be an entry too."""
    if not is_file(source):
        return Table("the ID map", with_index(as_pandas(source)))
    file = read_file(source)
    grid = first_grid(file)
    grid = grid[((grid != "").sum(axis=1) > 1).cummax()]
    if grid.empty:
        raise InputError(f"{file.name} is no ID map: it needs at least two columns.")
    return Table(file.name, grid.set_axis(unique_headers(list(grid.iloc[0])), axis=1))


def first_grid(file: File, separators: str = SEPARATORS) -> pd.DataFrame:
    """Return the cells of a text file, or of a workbook's first sheet."""
    if file.suffix in workbook.SUFFIXES:
        return next(iter(workbook.read_sheets(file).values()))
    return read_grid(file, separators)


def _read_tables(file: File, sheet: str | None) -> list[Table]:
    if file.suffix not in workbook.SUFFIXES:
        _check_rows(file.name, file.line_ends - 1)
        if (cells := read_matrix(file)) is not None:
            return [recognised(Table(file.name, cells))]
        return [_table(file, read_grid(file))]
    tables, problems = [], []
    for name, grid in workbook.read_sheets(file, sheet).items():
        try:
            tables.append(_table(file, grid, name))
        except InputError as problem:
            problems.append(problem)
    if not tables:
        raise problems[0]
    return tables


def _check_rows(name: str, rows: int) -> None:
    if rows > limits.MAX_ROWS:
        raise InputError(
            f"{name} has more than the limit of {limits.MAX_ROWS:,} rows. Give each gene or site "
            "one row, and each sample a column."
        )


def _table(file: File, grid: pd.DataFrame, sheet: str | None = None) -> Table:
    title = file.name if sheet is None else f"{file.name}, sheet {sheet}"
    if turned := turned_table(grid, title, sheet):
        return turned
    cells = measurement_columns(grid, title)
    if file.suffix == ".rnk":  # GSEA's rankings have no header, and can hold any statistic
        cells = cells.rename(columns={"column 2": "rank metric"})
    return recognised(Table(title, cells, sheet))
