"""From an Excel or OpenDocument workbook to a grid of cells for each sheet."""

import io
import re
import zipfile
import zlib

import numpy as np
import pandas as pd

from cyplugin import options
from cyplugin.errors import InputError, listing
from cyplugin.readers.files import File, too_large_error
from cyplugin.readers.grid import MAX_CELLS, trimmed

SUFFIXES = (".xlsx", ".xlsm", ".xls", ".xlsb", ".ods")


def read_sheets(file: File, sheet: str | None = None) -> dict[str, pd.DataFrame]:
    """Return the named sheet, or all that have cells, as text indexed by row number."""
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        _check_size(file)
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(file.content))
        names = workbook.sheet_names
        chosen = [
            name
            for name in names
            if sheet is None or name.strip().casefold() == sheet.strip().casefold()
        ]
        if not chosen:
            raise InputError(
                f"{file.name} has no sheet called {sheet!r}. Its sheets are: {listing(names, 30)}."
            )
        rows = {
            name: workbook.get_sheet_by_name(name, load_merged_cells=False).to_python(
                skip_empty_area=False
            )
            for name in chosen
        }
    except (CalamineError, zipfile.BadZipFile, zlib.error):
        raise InputError(
            f"{file.name} is damaged, locked by a password, or not a workbook. Open it in your "
            "spreadsheet program, and save it again."
        ) from None
    grids = {
        name: trimmed(pd.DataFrame(np.vectorize(_text, [object])(np.array(cells, dtype=object))))
        for name, cells in rows.items()
        if cells
    }
    if not any(grid.size for grid in grids.values()):
        raise InputError(f"{file.name} is empty.")
    return {name: grid for name, grid in grids.items() if grid.size}


def _text(cell: object) -> str:
    return str(int(cell)) if isinstance(cell, float) and cell.is_integer() else str(cell)


def _check_size(file: File) -> None:
    """Refuse what unpacks too large, or has one cell so far out that its grid would."""
    if not zipfile.is_zipfile(io.BytesIO(file.content)):
        return
    with zipfile.ZipFile(io.BytesIO(file.content)) as archive:
        if sum(member.file_size for member in archive.infolist()) > options.MAX_FILE_BYTES:
            raise too_large_error(file.name)
        for name in archive.namelist():
            if name.startswith("xl/worksheets/") and name.endswith(".xml"):
                content = archive.read(name)
                letters = set(re.findall(rb' r="([A-Z]{2,3})\d', content)) or {b"Z"}
                last = max(letters, key=lambda column: (len(column), column))
                width = sum((letter - 64) * 26**k for k, letter in enumerate(reversed(last)))
                height = max(map(int, re.findall(rb' r="(\d{1,8})"', content)), default=0)
                if width * height > MAX_CELLS:
                    raise InputError(
                        f"A sheet of {file.name} spans more than {MAX_CELLS:,} cells. Copy the "
                        "table alone to a new workbook, or save it as CSV."
                    )
