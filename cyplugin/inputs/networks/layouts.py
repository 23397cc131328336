"""The catalogue of other tools' edge tables, and how one is recognised."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from cyplugin.base.package_data import packaged_toml
from cyplugin.model import vocabulary
from cyplugin.model.cells import unique_headers, words_of
from cyplugin.model.network import Network
from cyplugin.model.vocabulary import Meaning
from engine.base import Bools

_CATALOGUE = packaged_toml(__package__, "layouts.toml")


@dataclass(frozen=True)
class Layout:
    """One kind of edge table: how it is known, and how it is read."""

    name: str
    header: Sequence[str] = ()
    """The columns that its maker always writes. A table has them all, and may have more."""
    ordered: bool = False
    """Whether they must be in that order."""
    cells: Mapping[str, str] = field(default_factory=dict)
    """For some columns, a pattern that their cells match, in any letter case."""
    widths: Sequence[int] = (0, 0)
    """If it can come without a header, the least and most columns that it then has.

    It is then known by `cells`, with its columns in the order of `header`.
    """
    any_header: bool = False
    """Whether its makers each write a header of their own."""
    imported: bool = False
    """Whether it is known in Cytoscape too, by its columns other than the ends."""

    reader: str | None = None
    """A function of `dialects`, which turns it into a plain table first."""
    source: Sequence[str] = ()
    target: Sequence[str] = ()
    """The columns that name an end. Where the first is missing or empty, the next does."""
    nodes: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """Node columns, each from a column for the source and one for the target."""
    names: str | None = None
    """The node column that has the nodes' true names."""
    skip: Mapping[str, str] = field(default_factory=dict)
    """Rows that match all of these patterns are no edges."""
    skipped: str = ""
    """Says which rows those are."""
    species: Sequence[str] = ()
    """Only rows with the commonest species in all of these columns are read."""
    both_ways: bool = False
    """Whether it may list each undirected pair twice."""
    complexes: bool = False
    """Whether a name such as ITGA5_ITGB1 is a complex, whose edges reach each member."""

    database: str | None = None
    """The database that all its edges are from, unless a column names each edge's own."""
    directed: bool | None = None
    transcriptional: bool = False
    transcriptional_where: Mapping[str, str] = field(default_factory=dict)
    doubtful_where: Mapping[str, str] = field(default_factory=dict)
    """Rows that match may not act on their site as they say. They get a 1 in `doubtful`."""
    curated_only: bool = False
    """Whether a row is doubtful unless a curated database is among those that it names."""
    enzyme_where: Mapping[str, str] = field(default_factory=dict)
    """Rows that match are doubtful if their source is one of `NO_ENZYMES`."""
    disputed_where: Mapping[str, str] = field(default_factory=dict)
    """Rows that match have been reported with both signs. They get a 1 in `disputed`."""
    copies: Mapping[str, str] = field(default_factory=dict)
    """Edge columns that CyFlux reads, each from a column of the table."""
    constants: Mapping[str, Any] = field(default_factory=dict)
    """Edge columns that CyFlux reads, each with the same cell for all edges."""

    @property
    def stated(self) -> Meaning:
        """What it says of all edges."""
        return Meaning(
            directed=self.directed, transcriptional=self.transcriptional, database=self.database
        )


LAYOUTS = [Layout(**entry) for entry in _CATALOGUE["layouts"]]
NO_ENZYMES = re.compile(_CATALOGUE["no_enzymes"], re.IGNORECASE | re.VERBOSE)
"""The proteins that databases credit with phosphosites, though they are no such enzyme."""


def column_of(table: pd.DataFrame, *words: str) -> list[str]:
    """Return those of some columns that a table has, however it spells them."""
    spelled = {vocabulary.plain(str(column)): column for column in table.columns[::-1]}
    spelled |= {column: column for column in table.columns}
    return [spelled[word] for word in words if word in spelled]


def rows_matching(table: pd.DataFrame, patterns: Mapping[str, str]) -> Bools:
    """Mark the rows whose cells match all the patterns."""
    marks = np.ones(len(table), dtype=bool)
    for word, pattern in patterns.items():
        column = next(iter(column_of(table, word)), None)
        marks &= words_of(table, column).where(re.compile(pattern, re.IGNORECASE).fullmatch)
    return marks


def with_header(headers: Iterable[object]) -> Iterator[Layout]:
    """Find the layouts that have these headers."""
    words = [vocabulary.plain(str(header)[:200]) for header in headers]
    for layout in LAYOUTS:
        found = [word for word in words if word in layout.header]
        is_whole = found == layout.header if layout.ordered else set(found) == set(layout.header)
        if layout.source and is_whole:
            yield layout


def by_header(table: pd.DataFrame) -> Layout | None:
    """Recognise a table by its header, and by its cells where that is not enough."""
    return next((layout for layout in with_header(table.columns) if _fits(layout, table)), None)


def by_cells(grid: pd.DataFrame) -> tuple[pd.DataFrame, Layout] | None:
    """Recognise a table without a header, and give it one. `grid` has its columns by number."""
    width = int(grid.columns[-1]) + 1
    some = grid.iloc[:: 1 + len(grid) // 200]
    some = some[(some != "").sum(axis=1) > 1]  # a lone cell is a remark
    for layout in LAYOUTS:
        least, most = layout.widths
        if not least <= width <= most:
            continue
        for first in range(1 + layout.any_header):
            rows = _under_header(some.iloc[first:], layout, width)
            if len(rows) and rows_matching(rows, layout.cells).all():
                return _under_header(grid.iloc[first:], layout, width), layout
    return None


def by_edge_columns(edges: pd.DataFrame) -> Layout | None:
    """Recognise a network that an app made, or that Cytoscape imported from a known table."""
    for layout in LAYOUTS:
        attributes = [
            word for word in layout.header if word not in (*layout.source, *layout.target)
        ]
        if (
            layout.imported
            and len(column_of(edges, *attributes)) == len(attributes)
            and _fits(layout, edges)
        ):
            return layout
    return None


def of(network: Network) -> list[Layout]:
    """List the known layouts that a network was read as."""
    return [layout for layout in LAYOUTS if layout.name in network.read_as]


def _fits(layout: Layout, table: pd.DataFrame) -> bool:
    """Check some rows. With a header to go by, a cell may be empty."""
    some = table.iloc[:: 1 + len(table) // 200]
    patterns = {word: f"(?:{pattern})?" for word, pattern in layout.cells.items()}
    return bool(rows_matching(some, patterns).all())


def _under_header(grid: pd.DataFrame, layout: Layout, width: int) -> pd.DataFrame:
    """Name the columns by their place. Those that were left out as empty come back."""
    headers = unique_headers([*layout.header, *[""] * (width - len(layout.header))])
    return grid.reindex(columns=range(len(headers)), fill_value="").set_axis(headers, axis=1)
