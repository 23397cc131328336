"""The nodes of the response map: rows of the table, regulators and perturbations."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from cyplugin.model.experiment import Condition, Quantity
from engine.base import Bools, Floats, Ints
from engine.response_map import Readouts

FACTOR, KINASE, PERTURBATION = "factor", "kinase", "perturbation"
"""The kinds of node beside those of rows: "rna", "protein" and "site"."""


@dataclass(frozen=True)
class Nodes:
    """A table with a row for each node, and arrays with a column for each."""

    about: pd.DataFrame
    """`name`, `genes`, `kind`, and `label` for pictures. Rows of sites add more."""
    readouts: Readouts
    value: Floats
    """In each condition, a log2 ratio. A regulator's is the mean of its targets'."""
    shrunken: Floats
    moves: Floats
    """1 for up, -1 for down and 0 for no change."""
    fdr: Floats
    activity: Floats
    samples: Floats
    """A log2 value in each sample. It has no rows without replicates."""

    @classmethod
    def joined(cls, parts: Sequence["Nodes"]) -> "Nodes":
        """Put several sets of nodes one after another, and number the names that repeat."""
        about = pd.concat([part.about for part in parts], ignore_index=True)
        repeat = about.groupby("name", sort=False).cumcount().to_numpy()
        about.loc[repeat > 0, "name"] += [f" ({k + 1})" for k in repeat[repeat > 0]]
        names = "value", "shrunken", "moves", "fdr", "activity", "samples"
        arrays = (np.hstack([getattr(part, name) for part in parts]) for name in names)
        return cls(about, Readouts.joined([part.readouts for part in parts]), *arrays)

    def __len__(self) -> int:
        return len(self.about)

    @cached_property
    def genes(self) -> Ints:
        """A number that the nodes of the same genes share."""
        return pd.factorize(self.about["genes"])[0]

    def are(self, *kinds: str) -> Bools:
        """Mark the nodes of some kinds."""
        return self.about["kind"].isin(kinds).to_numpy()


def columns(conditions: list[Condition], arrays: Mapping[Quantity, np.ndarray]) -> pd.DataFrame:
    """Make a column of each row of each array, named after its quantity and its condition."""
    return pd.DataFrame(
        {
            condition.column(quantity): row
            for quantity, rows in arrays.items()
            for condition, row in zip(conditions, rows, strict=True)
        }
    )
