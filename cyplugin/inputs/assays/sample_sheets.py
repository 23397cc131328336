"""Groups that a sample sheet gives."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
import pandas as pd

from cyplugin.base import limits
from cyplugin.base.errors import InputError
from cyplugin.base.options.tables import CONTROL, GROUP
from cyplugin.base.wording import listing, say
from cyplugin.inputs.assays.sample_groups import Groups, controls_among, evident_control, grouped
from cyplugin.inputs.files import File, Source, is_file, read_file, too_large_error
from cyplugin.inputs.tables import workbook
from cyplugin.inputs.tables.delimited import read_grid
from cyplugin.inputs.tables.headers import HEAD_ROWS, rows_under, unnamed
from cyplugin.inputs.tables.readers import as_pandas, with_index
from cyplugin.model import vocabulary
from cyplugin.model.cells import find_column, text

_MISSING = ["", "NA", "N/A", "n/a", "#N/A", "NaN", "nan"]


@dataclass(frozen=True)
class Sheet:
    """What is known of the samples: text, indexed by their names in the table of measurements."""

    name: str
    cells: pd.DataFrame
    absent: tuple[str, ...] = ()
    """The sheet's other samples."""

    @classmethod
    def of(cls, name: str, cells: pd.DataFrame, absent: tuple[str, ...] = ()) -> "Sheet":
        """Make a sheet from cells of any type."""
        columns = {name: _one_spelling(text(cells[name])) for name in cells}
        words = pd.DataFrame(columns, cells.index, dtype=object)
        return cls(name, words.mask(words.isin(_MISSING), ""), absent)

    def grouping_columns(self) -> list[str]:
        """List the columns that could be groups: those that join some samples, but not all."""
        counts = self.cells.mask(self.cells == "").nunique()
        joining = counts[(counts > 1) & (counts < (self.cells != "").sum())].index
        return [str(name) for name in (joining if len(joining) else counts[counts > 1].index)]

    def levels(self, group: list[str], block: str | None) -> tuple[list[str], "pd.Series[str]"]:
        """Return the columns of groups, and each sample's level. An empty cell leaves one out."""
        block = block and find_column(self.cells, block, self.name)
        columns = [find_column(self.cells, name, self.name) for name in group]
        columns = columns or [self._evident_column(block)]
        cells = self.cells[(self.cells[[*columns, block] if block else columns] != "").all(axis=1)]
        levels = list(map("_".join, cells[columns].to_numpy()))
        order = sorted(range(len(cells)), key=lambda k: _order(levels[k]))
        return columns, pd.Series(levels, cells.index, dtype=object).iloc[order]

    def groups(
        self, group: list[str], block: str | None, said: list[str], wanted: list[str]
    ) -> Groups:
        """Compare the levels of the `group` columns with the control that was `said`."""
        columns, level_of = self.levels(group, block)
        levels = list(level_of.unique())
        controls = controls_among(levels, said or evident_control(levels))
        if not controls:
            problem = f"has no group called {listing(said)}" if said else "does not name a control"
            groups = f"{self.name} {problem}. Its groups are: {listing(levels, 40)}. "
            raise InputError(groups, "Choose one with ", CONTROL, ".")
        pairs = self.cells[find_column(self.cells, block, self.name)] if block else None
        found = grouped(
            dict(zip(level_of.index, level_of, strict=True)), controls, wanted, self.name, pairs
        )
        if found.facts is None:
            return found
        stated = [*columns, *filter(None, [found.facts.block])]
        used = Sheet(self.name, self.cells.loc[found.samples].drop(columns=stated))
        pooled = [name for name in used.grouping_columns() if used._recurs(name, level_of)]
        return replace(found, facts=replace(found.facts, pooled=pooled, absent=list(self.absent)))

    def _evident_column(self, block: str | None) -> str:
        """Choose the only column that could be the groups, or the only one that is called so."""
        columns = [name for name in self.grouping_columns() if name != block]
        likely = [name for name in columns if not vocabulary.is_a("block_column", name)] or columns
        if len(likely) == 1:
            return likely[0]
        if len(called := vocabulary.best("group_column", likely)) == 1:
            return called[0]
        offers = [
            f"{name} ({listing(filter(None, self.cells[name].unique()), 3)})" for name in likely
        ]
        raise InputError(
            f"Say which column of {self.name} has the groups, with ",
            say("{}. To cross two, such as treatment and time, name both.", GROUP),
            f" It has {'; '.join(offers[:12])}." if offers else "",
        )

    def _recurs(self, column: str, level_of: "pd.Series[str]") -> bool:
        """Tell whether a column splits a group, into parts that other groups have too."""
        pairs = pd.DataFrame({"part": self.cells[column], "level": level_of}).dropna()
        pairs = pairs[pairs["part"] != ""].drop_duplicates()
        return bool(pairs["level"].duplicated().any() and pairs["part"].duplicated().any())


def _one_spelling(cells: np.ndarray) -> list[str]:
    """Spell Drug and drug as most cells do. Genotypes such as AA and Aa stay apart."""

    def key(cell: str) -> str:
        folded = " ".join(unicodedata.normalize("NFKC", cell).casefold().split()).rstrip(".,")
        return cell if len(set(folded) - {"/"}) < 2 or cell in _MISSING else folded

    usual = {key(cell): cell for cell, _ in reversed(Counter(cells).most_common())}
    return [usual[key(cell)] for cell in cells]


def _order(level: str) -> list[tuple[str, float]]:
    """Sort Day4 before Day12."""
    parts = re.findall(r"(\D*)(\d+(?:\.\d+)?)?", level.casefold())
    return [(word, float(number or -1)) for word, number in parts]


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
