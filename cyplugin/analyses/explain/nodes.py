"""The nodes of the response map: rows of the table, regulators and perturbations."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from cyplugin.model.experiment import Assay, Condition, Experiment, Quantity
from engine.base import Bools, Floats, Ints, Matrix
from engine.graph import cumcount, incidence
from engine.response_map import Readouts

MEASURED_KINDS = ("rna", "protein", "site")
"""The kinds of node that are rows of a table."""
FACTOR, KINASE, PERTURBATION = "factor", "kinase", "perturbation"
"""The other kinds."""

_BLANKS: dict[str, Any] = {
    "value": np.nan,
    "shrunken": np.nan,
    "moves": 0.0,
    "p": np.nan,
    "fdr": np.nan,
    "follows_protein": False,
    "activity": np.nan,
    "leader": np.array("", dtype=object),
    "echoed_by": None,
}
"""What each array of `Nodes` holds where it does not apply, or a node's assay lacks a condition."""
_ARRAYS = (*_BLANKS, "samples")


@dataclass(frozen=True)
class Nodes:
    """The nodes of a response map. Each array is of conditions by nodes, but for `samples`."""

    about: pd.DataFrame
    """`name`, `genes`, `kind` and `label`; with sites, also `known_sites` and `effect`."""
    readouts: Readouts
    """The proteins and sites of the network that each node measures."""
    value: Floats
    """In each condition, a log2 ratio. A regulator's is that of its own RNA or protein."""
    shrunken: Floats
    """`value`, shrunk towards 0 by its standard error. A regulator's is its targets' mean."""
    moves: Floats
    """1 for up, -1 for down and 0 for no change."""
    p: Floats
    """The table's unadjusted p-value, where it has no adjusted one. Else NaN."""
    fdr: Floats
    """Of the change, or NaN if it was not tested."""
    follows_protein: Bools
    """Whether it is a site that changed only because the amount of its protein did."""
    activity: Floats
    """A regulator's activity, and NaN for any other node."""
    leader: np.ndarray
    """The regulator that accounts for this one, or itself if it leads. Else empty."""
    echoed_by: np.ndarray
    """For a leader, the list that `echoes` returns. Else None."""
    samples: Floats
    """A log2 value in each sample. It has no rows without replicates."""

    @classmethod
    def of(
        cls, about: pd.DataFrame, readouts: Readouts, value: Floats, **arrays: np.ndarray | None
    ) -> "Nodes":
        """Make nodes from the fields that apply to them. Other `arrays` are left blank."""
        fields: dict[str, Any] = {k: np.full(value.shape, fill) for k, fill in _BLANKS.items()}
        fields |= {"value": value, "samples": value[:0]}
        fields |= {name: array for name, array in arrays.items() if array is not None}
        return cls(about, readouts, **fields)

    @classmethod
    def joined(cls, parts: Sequence["Nodes"]) -> "Nodes":
        """Concatenate several sets of nodes. A name that repeats gets a number, as in "AKT (2)"."""
        about = pd.concat([part.about for part in parts], ignore_index=True)
        repeat = about.groupby("name", sort=False).cumcount().to_numpy()
        about["name"] += np.array([f" ({k + 1})" if k else "" for k in repeat], dtype=str)
        arrays = {name: np.hstack([getattr(part, name) for part in parts]) for name in _ARRAYS}
        return cls(about, Readouts.joined([part.readouts for part in parts]), **arrays)

    def aligned(self, experiment: Experiment, assay: Assay) -> "Nodes":
        """Align the nodes of one `assay` to the conditions and samples of the whole `experiment`.

        Beside other assays, RNA is labelled as such, or it would pass for the protein.
        """
        if len(experiment.assays) == 1:
            return self
        about = self.about.assign(label=self.about["label"] + np.where(self.are("rna"), " RNA", ""))
        arrays: dict[str, Any] = {
            name: experiment.in_all_conditions(assay, getattr(self, name), fill)
            for name, fill in _BLANKS.items()
        }
        samples = self.samples if experiment.replicates else self.samples[:0]
        return replace(self, about=about, samples=samples, **arrays)

    def __len__(self) -> int:
        return len(self.about)

    @cached_property
    def genes(self) -> Ints:
        """For each node, an integer that is the same for nodes of the same genes."""
        return pd.factorize(self.about["genes"])[0]

    @cached_property
    def kinds(self) -> Ints:
        """For each node, an integer that is the same for nodes of the same kind."""
        return pd.factorize(self.about["kind"])[0]

    @cached_property
    def follows_treatment(self) -> Bools:
        """Conditions by nodes: whether it changed and is of a protein that the treatment acts on.

        A change against the treatment is not marked. It is feedback, which other links may explain.
        """
        of = self.readouts
        treated = np.where(self.are(PERTURBATION), self.moves, 0.0) @ self._proteins
        push, move = treated[:, of.protein], self.moves[:, of.feature]
        condition, pair = np.nonzero((push * move != 0) & (push * move * of.effect >= 0))
        follows = np.zeros(self.moves.shape, dtype=bool)
        follows[condition, of.feature[pair]] = True
        return follows

    def share_a_protein(self, first: Ints, second: Ints) -> Bools:
        """Mark the pairs of nodes, `first[k]` and `second[k]`, that are of one protein."""
        return np.asarray(self._proteins[first].multiply(self._proteins[second]).sum(axis=1) > 0)

    @cached_property
    def _proteins(self) -> Matrix:
        """Nodes by the network's proteins, with 1 for each that a node measures."""
        of = self.readouts
        return incidence(of.feature, of.protein, (len(self), of.protein.max(initial=0) + 1))

    def highest(self, values: Floats, count: int) -> Ints:
        """Return the `count` nodes with the largest positive `values`, each kind in turn.

        Kinds differ in scale: a factor's t value outdoes a kinase's, and RNA moves more than sites.
        """
        rows = np.flatnonzero(values > 0)
        rows = rows[np.argsort(-values[rows], kind="stable")]
        return rows[np.sort(np.argsort(cumcount(self.kinds[rows]), kind="stable")[:count])]

    def are(self, *kinds: str) -> Bools:
        """Return a mask of the nodes that are of any of these kinds."""
        return self.about["kind"].isin(kinds).to_numpy()

    def leads(self, condition: int) -> Bools:
        """Mark the regulators that stand out in a condition, and are no other's echo."""
        return np.asarray(self.leader[condition] == self.about["genes"].to_numpy())

    def echoes(self, condition: int, row: int) -> list[str]:
        """Name the other regulators that the one in `row` accounts for, the most active first."""
        return self.echoed_by[condition, row] or []

    def sizes(self, condition: int) -> Floats:
        """Return each node's absolute change, for ranking. Perturbations outrank all others."""
        size: Floats = np.abs(np.nan_to_num(self.shrunken[condition]))
        size[self.are(PERTURBATION)] = 2 * size.max(initial=1.0)
        return size


def condition_columns(
    conditions: list[Condition], arrays: Mapping[Quantity, np.ndarray]
) -> pd.DataFrame:
    """Make a table with a column for each quantity in each condition, such as `fdr_EGF`.

    `arrays` has, for each quantity, an array with a row for each of `conditions`.
    """
    return pd.DataFrame(
        {
            condition.column(quantity): row
            for quantity, rows in arrays.items()
            for condition, row in zip(conditions, rows, strict=True)
        }
    )
