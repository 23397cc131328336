"""Match the identifiers in a table to the nodes of a network."""

from dataclasses import dataclass
from itertools import repeat

import numpy as np
import pandas as pd

from cyplugin import vocabulary
from cyplugin.cells import find_column, holds_numbers, text
from cyplugin.errors import InputError, listing
from cyplugin.network import Network
from cyplugin.readers.measurements import Table
from engine.base import Ints

_ALMOST_NOTHING = 0.02


@dataclass(frozen=True)
class Match:
    """Which rows belong to which nodes: `row_group` and `node_group` agree, and -1 is none."""

    key: str
    node_column: str
    row_group: Ints
    node_group: Ints
    unmatched: np.ndarray

    @property
    def identifiers(self) -> int:
        """How many different identifiers found a node."""
        return int(self.node_group.max(initial=-1)) + 1


def match_table(network: Network, table: Table, key: str | None = None) -> Match:
    """Match on the table column and node column that agree best."""
    keys = [find_column(table.cells, key, table.name)] if key else _candidates(table.cells)
    columns = dict.fromkeys(["name", *_candidates(network.nodes)])
    node_names = {column: text(network.nodes[column]) for column in columns}
    row_names = {key: text(table.cells[key]) for key in keys}
    best = max(
        (
            Match(key, column, *_match(rows, nodes))
            for key, rows in row_names.items()
            for column, nodes in node_names.items()
        ),
        key=lambda match: match.identifiers,
    )
    if best.identifiers <= _ALMOST_NOTHING * min(len(table.cells), len(network.nodes)):
        examples = best.unmatched[:4] if len(best.unmatched) else ["(none)"]
        amount = "Almost nothing" if best.identifiers else "Nothing"
        raise InputError(
            f"{amount} in {table.name} matches a node of {network.name}. It has identifiers "
            f"such as {listing(examples)}, and the nodes are called "
            f"{listing(network.labels[:4])}. Both must use the same kind of identifier, with "
            "one row for each gene or protein."
        )
    return best


def match_list(network: Network, table: Table) -> Match:
    """Match a list of names. A cell that names no node may name several: "AKT1 AKT2"."""
    known = {
        name.casefold()
        for column in _candidates(network.nodes)
        for name in text(network.nodes[column])
    }

    def names(cells: pd.Series) -> pd.Series:
        split = ([cell] if cell.casefold() in known else cell.split() for cell in text(cells))
        return pd.Series([name for parts in split for name in parts], dtype=object)

    cells = pd.DataFrame({column: names(cells) for column, cells in table.cells.items()})
    return match_table(network, Table(table.name, cells))


def _candidates(table: pd.DataFrame) -> list[str]:
    """List the columns that could hold identifiers."""
    return [
        column
        for position, column in enumerate(table.columns)
        if position == 0
        or vocabulary.is_a("identifier_column", column)
        or not (
            column.startswith("cyflux::")
            or table[column].dtype == bool
            or holds_numbers(table[column])
        )
    ]


def _match(rows: np.ndarray, nodes: np.ndarray) -> tuple[Ints, Ints, np.ndarray]:
    """Match exactly, then let the rows that are left match in any letter case."""
    codes, names = pd.factorize(np.concatenate([nodes, rows]))
    node_codes, found = codes[: len(nodes)], codes[len(nodes) :]
    count = node_codes.max() + 1  # codes below this are the names of nodes
    named = rows != ""
    left = np.flatnonzero((found >= count) & named)
    found[(found >= count) | ~named] = -1
    used = np.zeros(count + 1, dtype=bool)
    used[found] = True
    # Only nodes without an exact row are open, so that "Cat" is not averaged into CAT.
    free = np.flatnonzero(~used[:count])
    folded = dict(zip(map(str.casefold, names[free]), free.tolist(), strict=True))
    found[left] = list(map(folded.get, map(str.casefold, rows[left]), repeat(-1)))
    used[found], used[-1] = True, False
    group = np.where(used, np.cumsum(used) - 1, -1)
    return group[found], group[node_codes], rows[(found < 0) & named]
