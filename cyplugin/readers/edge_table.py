"""Networks as tables with a row for each edge: a delimited file or a DataFrame."""

from dataclasses import replace

import numpy as np
import pandas as pd

from cyplugin import options, vocabulary
from cyplugin.cells import holds_numbers, parse_numbers, text, unique_headers
from cyplugin.errors import InputError, listing
from cyplugin.network import Network
from cyplugin.readers import workbook
from cyplugin.readers.files import File
from cyplugin.readers.grid import HEAD_ROWS, read_grid, rows_under
from cyplugin.vocabulary import Meaning


def read_edge_table(file: File) -> Network:
    """Read an edge list, with or without a header."""
    if file.suffix in workbook.SUFFIXES:
        grids = list(workbook.read_sheets(file).values())
    else:
        check_edge_count(file, file.line_ends - 1)
        grids = [read_grid(file)]
    if len(grids) > 1:
        raise InputError(f"{file.name} has several sheets. Save the one with the edges by itself.")
    grid = grids[0]
    for position, row in enumerate(grid.head(HEAD_ROWS).to_numpy()):
        if vocabulary.endpoints(row):
            table = rows_under(grid, position)
            break
    else:
        table = _guess_header(grid, file.name)
    return replace(from_edge_frame(table, file.stem), origin=file.origin)


def check_edge_count(file: File, count: int) -> None:
    """Refuse too many edges before parsing them, which takes gigabytes."""
    if count > options.MAX_EDGES:
        raise InputError(
            f"{file.name} holds more than the limit of {options.MAX_EDGES:,} edges. Keep only "
            "the edges that you trust most."
        )


def from_edge_frame(table: pd.DataFrame, name: str) -> Network:
    """Take the ends from the columns that are named so, or else from the first two."""
    if table.shape[1] < 2:
        raise InputError(f"{name} is not an edge list: it needs a source and a target column.")
    table = table.set_axis(unique_headers(list(table.columns)), axis=1)
    first, second, stated = vocabulary.endpoints(table.columns) or (0, 1, Meaning())
    codes, cells = pd.factorize(
        table.iloc[:, [first, second]].to_numpy().ravel(), use_na_sentinel=False
    )
    stripped, names = pd.factorize(text(pd.Series(cells)))
    ends = stripped[codes].reshape(-1, 2)
    # A row with one end names a node without edges. One with a lone remark is no part of the table.
    present = (names != "")[ends]
    whole = present.all(axis=1)
    rest = table.drop(columns=table.columns[[first, second]])
    for row in np.flatnonzero(~whole).tolist():
        if present[row].any() and any(text(rest.iloc[row])):
            raise InputError(f"In {name}, the edge in row {table.index[row]} has only one end.")
    remark = np.array([" " in node or not node[:1].isalnum() for node in names], dtype=bool)
    used = ~remark
    used[ends[whole]] = True
    source, target = (np.cumsum(used) - 1)[ends[whole]].T
    nodes = pd.DataFrame({"name": names[used]})
    return Network(
        name,
        nodes,
        rest[whole].reset_index(drop=True),
        source,
        target,
        stated,
        notes=_case_notes(names[used]),
    )


def _case_notes(names: np.ndarray) -> tuple[str, ...]:
    """Point out likely slips of the shift key. They are not mended: in flies, Dl is not dl."""
    folded = pd.Series(list(map(str.casefold, names)), dtype=object)
    alike = sorted(names[folded.duplicated(keep=False)], key=str.casefold)
    note = f"Names that differ only in letter case are different nodes: {listing(alike)}"
    return (note,) if alike else ()


def _guess_header(grid: pd.DataFrame, name: str) -> pd.DataFrame:
    """Name the columns of a table whose first rows hold no known pair of headers."""
    if grid.shape[1] < 2:
        return grid
    grid = grid[(grid.iloc[:, 1] != "").cummax() & ~grid.iloc[:, 0].str.startswith("#")]
    body = grid.iloc[1:]
    numeric = [k for k in range(grid.shape[1]) if holds_numbers(body.iloc[:, k])]
    has_header = len(body) > 0 and parse_numbers(grid.iloc[0, numeric])[1].any()
    sample = (body if has_header else grid).head(1000)
    like_sif = grid.shape[1] > 2 and all(map(_is_type, sample.iloc[:, 1].unique()))
    ends = [0, 2] if like_sif else [0, 1]
    # In a table of values with two kinds of name, no name leads on to another row.
    names = sample.iloc[:, ends].to_numpy()
    apart = len(names) > 20 and len(set(names.ravel())) > 0.98 * (
        len(names) + (names[:, 0] != names[:, 1]).sum()
    )
    if (ends[1] in numeric and 0 not in numeric) or (numeric and apart):
        raise InputError(
            f"{name} looks like a table of values, not a network: where targets should be, it has "
            f"{listing(sample.iloc[:3, ends[1]])}. Give measurements with --data. If it is a "
            "network, call its columns source and target."
        )

    rest = [k for k in range(grid.shape[1]) if k not in ends]
    grid = grid.iloc[:, ends + rest]
    if has_header:
        return grid.iloc[1:].set_axis(list(grid.iloc[0]), axis=1)
    headers = ["first", "second", *(f"column {k + 1}" for k in rest)]
    if rest and (rest[0] not in numeric or set(grid.iloc[:, 2]) == {"1", "-1"}):
        headers[2] = "interaction"
    for k in range(2, len(headers)):
        if grid.iloc[:100, k].str.fullmatch(r"\d{6,8}(?:[;,|]\s*\d{6,8})*").mean() > 0.9:
            headers[k] = "references"
    return grid.set_axis(headers, axis=1)


def _is_type(word: str) -> bool:
    return vocabulary.interaction(word) != Meaning()
