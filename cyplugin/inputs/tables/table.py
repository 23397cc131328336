"""A table with named columns, and the rows that its own maker marks as false."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from cyplugin.model import vocabulary
from cyplugin.model.cells import (
    NAMESPACE,
    holds_numbers,
    numeric_columns,
    parse_numbers,
    text,
    unique_headers,
)
from cyplugin.model.vocabulary.tables import Layout, layout_of, named
from engine.base import Bools

MIN_LOCALISATION = 0.75
_FALSE_PROTEINS = ("CON__", "REV__", "contam_", "rev_", "Cont_", "cRAP-")
TALLY = "a tally, not a gene"
_TALLIES = [
    *("__no_feature", "__ambiguous", "__too_low_aQual", "__not_aligned", "__alignment_not_unique"),
    *("N_unmapped", "N_multimapping", "N_noFeature", "N_ambiguous"),
]
"""HTSeq and STAR list these among the genes."""
_TOTAL, _MANY_ROWS = re.compile(r"(?i)\s*(grand )?(total|sum)s?:?\s*"), 100


@dataclass(frozen=True)
class Table:
    """Named columns, any of which may hold identifiers."""

    name: str
    cells: pd.DataFrame
    sheet: str | None = None
    layout: Layout = field(default_factory=Layout)
    rejected: pd.DataFrame | None = None
    """The rows that were set aside, as lines of `matches.tsv`."""
    samples: pd.DataFrame | None = None
    """What the table itself says of its samples, if it had a row for each."""

    def transposed(self) -> "Table":
        """Turn a table that has a column for each gene. Its first words name the samples."""
        numeric = numeric_columns(self.cells)
        first = self.cells.columns[0]
        if first in numeric and (first == "column 1" or vocabulary.is_a("sample_column", first)):
            numeric.remove(first)
        words = self.cells.drop(columns=numeric)
        numbered = [f"sample {k + 1}" for k in range(len(self.cells))]
        # Where groups stand before the samples' own names, the latter are the headers.
        names = sorted((text(words[name]) for name in words), key=lambda cells: -len(set(cells)))
        headers = unique_headers(["gene", *(names[0] if names else numbered)])
        numbers = self.cells.columns.get_indexer(pd.Index(numeric)) + 1  # in place of line numbers
        turned = pd.DataFrame(self.cells[numeric].to_numpy().T, numbers, headers[1:])
        turned.insert(0, "gene", np.array(numeric, dtype=object))
        return replace(self, cells=turned, samples=words.set_axis(headers[1:]))


def recognised(table: Table) -> Table:
    """Look a table's layout up. Set aside decoys, tallies, untested rows and doubtful sites."""
    cells = table.cells
    table = replace(table, layout=layout_of(cells.columns))
    outcome = np.full(len(cells), "", dtype=object)
    for reason, marked in _faults(table):
        outcome[marked] = reason
    marked = outcome != ""
    if not marked.any():
        return table
    kinds = ("symbol_column", "identifier_column")
    key = next(filter(None, (vocabulary.first(kind, cells.columns) for kind in kinds)), None)
    rejected = {
        "row": cells.index[marked],
        "identifier": text(cells[key or cells.columns[0]])[marked],
        "node": "",
        "outcome": outcome[marked],
    }
    return replace(table, cells=cells[~marked], rejected=pd.DataFrame(rejected))


def _faults(table: Table) -> Iterator[tuple[str, Bools]]:
    cells, headers = table.cells, table.cells.columns
    if table.layout.tested:
        column, fine = table.layout.tested
        yield "not tested", text(cells[named(column, headers)[0]]) != fine
    if header := vocabulary.first("localisation_column", headers):
        chance = parse_numbers(cells[header])[0]
        whole = 100 if (chance > 1.5).any() else 1
        yield "site not localised", chance < MIN_LOCALISATION * whole
    for header in vocabulary.best("rejected_column", headers):
        flags = pd.Series(text(cells[header])).isin(["+", "TRUE", "True"])
        yield "decoy or contaminant", flags.to_numpy()
    for header in vocabulary.best("accession_column", headers):
        marks = [name.startswith(_FALSE_PROTEINS) for name in text(cells[header])]
        yield "decoy or contaminant", np.array(marks, dtype=bool)
    if len(cells) >= _MANY_ROWS:
        yield TALLY, _tallies(cells.iloc[:, 0])


def _tallies(names: pd.Series) -> Bools:
    """Mark the counts of unassigned reads, and a last row of totals. They sway the scaling."""
    marks = names.isin(_TALLIES).to_numpy(copy=True)
    last = names.iloc[-1]
    marks[-1] |= bool(_TOTAL.fullmatch(str(last))) and (names == last).sum() == 1
    return np.asarray(marks)


_UNNAMED = ("column 1", "Unnamed: 0", "X", "index")


def name_columns(cells: pd.DataFrame) -> list[str]:
    """List the columns that hold words, or are named as identifiers."""
    return [
        column
        for column in cells.columns
        if not column.startswith(NAMESPACE)
        and not vocabulary.is_a("member_column", column)
        and cells[column].dtype != bool
        and (
            any(vocabulary.is_a(kind, column) for kind in ("identifier_column", "xref_column"))
            or not holds_numbers(cells[column])
        )
    ]


def keys_of(table: Table) -> list[str]:
    """List a table's candidates. The first column is one, unless it only numbers the rows."""
    cells = table.cells
    if own := named(table.layout.key, cells.columns):
        symbols = [name for name in cells.columns if vocabulary.is_a("symbol_column", name)]
        return list(dict.fromkeys([*symbols, *own]))
    first, *others = dict.fromkeys([cells.columns[0], *name_columns(cells)])
    others = [name for name in others if not counts_rows(cells[name])]
    copied = first in _UNNAMED and any(_made_unique(cells[first], cells[name]) for name in others)
    return others if others and (copied or counts_rows(cells[first])) else [first, *others]


def counts_rows(cells: pd.Series) -> bool:
    """Tell the row numbers that R and pandas write, and any column that counts from 0 or 1."""
    if cells.name in _UNNAMED[:3]:
        return all(cell.isdigit() and int(cell) <= 2 * len(cells) for cell in text(cells))
    if len(cells) < 10 or str(cells.iloc[0]) not in ("0", "1"):
        return False
    return bool((text(cells) == (np.arange(len(cells)) + int(cells.iloc[0])).astype(str)).all())


def _made_unique(row_names: pd.Series, names: pd.Series) -> bool:
    """Tell R's row names, in which a second KLF1 is KLF11, from the names that they repeat."""
    pairs = list(zip(text(row_names), text(names), strict=True))
    return all(name and own.startswith(name) for own, name in pairs) and any(
        own[len(name) :].lstrip(".").isdigit() for own, name in pairs
    )
