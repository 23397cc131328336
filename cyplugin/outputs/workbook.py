"""Tables as the sheets of an Excel workbook, in which text is never a formula, link or date.

XlsxWriter makes the workbook with its headers. It takes a call for each cell, which would triple
the time of a run on STRING, so the rows are written here, a column at a time, as ECMA-376 has them.
"""

import io
import re
from collections.abc import Iterator, Mapping
from datetime import datetime
from html import escape
from numbers import Real
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
import pandas as pd
import xlsxwriter
from xlsxwriter.utility import xl_col_to_name, xl_range

from cyplugin.outputs.tsv import as_json, in_chunks

_ROWS = 1_048_575
"""What a sheet holds under its header."""
_CHARACTERS = 32_767
"""What a cell holds."""
_UNWRITABLE = re.compile(r"[\0-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_EMPTY = "/>"


def write_workbook(tables: Mapping[str, pd.DataFrame], path: Path) -> None:
    """Write a sheet for each table. One that is too long goes on over further sheets."""
    sheets = {
        name if part == 1 else f"{name} {part}": table.iloc[start : start + _ROWS]
        for name, table in tables.items()
        for part, start in enumerate(range(0, max(len(table), 1), _ROWS), start=1)
    }
    rows = {f"xl/worksheets/sheet{k}.xml": table for k, table in enumerate(sheets.values(), 1)}
    # Zipped in memory: a half-written archive on a full disk fails again when it is collected.
    packed = io.BytesIO()
    with ZipFile(_headers(sheets)) as frame, ZipFile(packed, "w", ZIP_DEFLATED, True, 1) as book:
        for name in frame.namelist():
            xml = frame.read(name).decode()
            with book.open(name, "w") as member:
                for text in _filled(xml, rows[name]) if name in rows else [xml]:
                    member.write(text.encode(errors="replace"))
    path.write_bytes(packed.getbuffer())


def _headers(sheets: Mapping[str, pd.DataFrame]) -> io.BytesIO:
    with xlsxwriter.Workbook(stream := io.BytesIO(), {"in_memory": True}) as book:
        book.set_properties({"created": datetime(2000, 1, 1)})  # so that a rerun is identical
        bold = book.add_format({"bold": True})
        for name, table in sheets.items():
            sheet = book.add_worksheet(name)
            sheet.freeze_panes(1, 0)
            for column, header in enumerate(table.columns):
                sheet.set_column(column, column, max(12, len(header) + 2))
                sheet.write_string(0, column, header, bold)
    return stream


def _filled(sheet: str, table: pd.DataFrame) -> Iterator[str]:
    """Yield a sheet's XML with the table's rows after its header."""
    before, end, after = sheet.partition("</sheetData>")
    whole = xl_range(0, 0, len(table), table.shape[1] - 1)
    yield re.sub(r'(?<=<dimension ref=")[^"]*', whole, before)
    for start, chunk in in_chunks(table):
        numbers = np.array([f'{row + 2}"' for row in range(start, start + len(chunk))], object)
        pieces = ['<row r="', numbers, ">"]
        for place, (_, column) in enumerate(chunk.items()):
            pieces += [f'<c r="{xl_col_to_name(place)}', numbers, _cells(column)]
        grid = np.empty((len(chunk), len(pieces) + 1), dtype=object)
        for place, piece in enumerate([*pieces, "</row>"]):
            grid[:, place] = piece
        yield "".join(grid.ravel().tolist())
    yield end + after


def _cells(column: pd.Series) -> np.ndarray:
    """Write what follows each cell's address."""
    if column.dtype == object and pd.api.types.infer_dtype(column) != "string":
        return np.array([_cell(value) for value in column], dtype=object)  # True is not 1 here
    if column.dtype != np.float64:
        codes, different = pd.factorize(column)
        return np.asarray(np.array([*map(_cell, different.tolist()), _EMPTY], dtype=object)[codes])
    numbers = column.to_numpy()
    texts = as_json(numbers)[1:-1].split(",")
    cells = np.array([f"><v>{text}</v></c>" for text in texts], dtype=object)
    cells[np.isnan(numbers)] = _EMPTY
    cells[np.isinf(numbers)] = [_cell(number) for number in numbers[np.isinf(numbers)]]
    return cells


def _cell(value: Any) -> str:
    if isinstance(value, bool | np.bool_):
        return f' t="b"><v>{int(value)}</v></c>'
    if isinstance(value, Real) and np.isfinite(float(value)):
        return f"><v>{value}</v></c>"
    if pd.isna(value) or value == "":
        return _EMPTY
    text = _UNWRITABLE.sub(lambda mark: f"_x{ord(mark[0]):04X}_", str(value)[:_CHARACTERS])
    return f' t="inlineStr"><is><t xml:space="preserve">{escape(text, False)}</t></is></c>'
