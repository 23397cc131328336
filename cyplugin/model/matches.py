"""The rows of a table of measurements, and what became of each: `matches.tsv`."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from engine.base import Bools, Ints, Matrix
from engine.graph import marking


@dataclass(frozen=True)
class Links:
    """The pairs of a row and a node that it matched, as parallel arrays."""

    row: Ints
    node: Ints
    used: Bools
    """Whether the row gave the node a value."""
    of_member: Bools
    """Whether the node is a family, and the row one of its members."""


@dataclass(frozen=True)
class Rows:
    """Arrays with a cell for each row of the table."""

    numbers: "pd.Index[int]"
    identifiers: np.ndarray
    has_value: Bools
    links: Links
    dates: list[str]
    """The identifiers that match nothing because a spreadsheet turned them into dates."""
    rejected: pd.DataFrame | None
    """Further rows, which the table's own maker marked as false, as lines of `matches.tsv`."""

    def fed(self, wanted: Ints) -> Matrix:
        """Return the `wanted` nodes by rows: 1 where the node takes values from the row."""
        links = self.links
        nodes, rows = links.node[links.used], links.row[links.used]
        shape = 1 + np.append(nodes, wanted).max(), len(self.identifiers)
        return marking(nodes, rows, shape)[wanted].sign()

    def feed_both(self, first: Ints, second: Ints) -> Bools:
        """Mark the pairs of nodes that one row feeds both."""
        return np.asarray(self.fed(first).multiply(self.fed(second)).sum(axis=1) > 0)

    def outcomes(self, names: "pd.Index[str]", in_result: Bools) -> pd.DataFrame:
        """List each row once for each node that it matched, or once if it matched none."""
        links = self.links
        reasons = {
            "no value": ~self.has_value[links.row],
            "another row was chosen": ~links.used,
            "node not measured": ~in_result[links.node],
            "member of a family": links.of_member,
            "averaged": np.bincount(links.node[links.used], minlength=len(names))[links.node] > 1,
        }
        linked = np.select(list(reasons.values()), list(reasons), "used")
        lost = np.setdiff1d(np.arange(len(self.identifiers)), links.row)
        known = {"": "no identifier"} | dict.fromkeys(self.dates, "turned into a date")
        why = [known.get(name, "no node") for name in self.identifiers[lost]]
        rows = np.concatenate([links.row, lost])
        no_nodes = np.full(len(lost), "", dtype=object)
        table = pd.DataFrame(
            {
                "row": self.numbers[rows],
                "identifier": self.identifiers[rows],
                "node": np.concatenate([names.to_numpy()[links.node], no_nodes]),
                "outcome": np.concatenate([linked.astype(object), np.array(why, dtype=object)]),
            }
        )
        table = pd.concat([table.iloc[np.argsort(rows, kind="stable")], self.rejected])
        return table.reset_index(drop=True)
