"""Which rows of a table are which nodes of a network."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from cyplugin.inputs.tables.table import Table
from cyplugin.inputs.values.identifiers import fold
from cyplugin.inputs.values.lookup import join
from cyplugin.model.genes import Species
from engine.base import Bools, Ints


@dataclass(frozen=True)
class Match:
    """Links between the rows of a table and *slots*: the nodes, then the members of families."""

    table: Table
    key: str
    node_column: str
    identifiers: np.ndarray
    rows: Ints
    slots: Ints
    node_of: Ints
    """The node that each slot is, or is a member of."""
    species: Species | None = None
    """Whose genes the rows are, if the gene table knows them."""
    by_gene: Bools | None = None
    """Which links only the gene table made, if it knows the rows."""

    @cached_property
    def nodes(self) -> Ints:
        """The node of each link."""
        return self.node_of[self.slots]

    @cached_property
    def score(self) -> int:
        """Count the nodes matched, but no more than the identifiers that matched them."""
        nodes = np.count_nonzero(np.bincount(self.nodes))
        return min(int(nodes), len(set(self.identifiers[self.rows].tolist())))

    @cached_property
    def matched(self) -> Bools:
        """Which rows found a node."""
        return np.bincount(self.rows, minlength=len(self.identifiers)) > 0

    @cached_property
    def unmatched(self) -> np.ndarray:
        """The identifiers that found no node."""
        return np.asarray(self.identifiers[~self.matched & (self.identifiers != "")])

    def in_any_case(self) -> Self:
        """Let "egfr" follow "EGFR". In a table of sites, it is no rival but one more row."""
        lost = np.flatnonzero(~self.matched)
        names = pd.factorize(self.identifiers[self.rows])[0]
        once = np.unique(names * len(self.node_of) + self.slots, return_index=True)[1]
        row, link = join(fold(self.identifiers[lost]), fold(self.identifiers[self.rows[once]]))
        links = np.append(np.arange(len(self.rows)), once[link])
        return replace(
            self,
            rows=np.append(self.rows, lost[row]),
            slots=self.slots[links],
            by_gene=None if self.by_gene is None else self.by_gene[links],
        )
