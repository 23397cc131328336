"""Measurements as log2 values on the nodes of a network."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from cyplugin.base.options.delivery import SHOW
from cyplugin.model.experiment import Condition, Measurements, Replicates, find_condition, is_flat
from cyplugin.model.facts.matching import ValueFacts
from cyplugin.model.matches import Rows
from cyplugin.model.network import Network
from engine.base import Bools, Floats, Ints


@dataclass(frozen=True)
class Values:
    """Arrays with a row for each condition and a column for each node. NaN is no value."""

    network: Network
    measurements: Measurements
    """Every row of the table. `rows.links` pairs those with their nodes."""
    log2: Floats
    """The user's own numbers, which nodes show."""
    shrunken: Floats
    """What the walk takes."""
    fdr: Floats | None
    """The least adjusted p-value of the rows that gave a node its value."""
    replicates: Replicates | None
    choices: Ints
    """How many antibodies or sites each node's value was chosen from, and at least 1."""
    labels: "pd.Index[str]"
    """What to call each node in a picture, with any site that was chosen for it."""
    measured_by: np.ndarray | None
    """Each node's antibody or site, if the table tells those apart."""
    rows: Rows
    facts: ValueFacts

    @property
    def conditions(self) -> list[Condition]:
        """The conditions, or the samples of a cohort."""
        return self.measurements.conditions

    @cached_property
    def has_value(self) -> Bools:
        """Which nodes have a value in some condition."""
        return np.asarray(~np.isnan(self.log2).all(axis=0))

    @cached_property
    def varying(self) -> Bools:
        """The conditions in which the walk has some node to prefer."""
        return np.asarray((np.abs(self.shrunken) > 0).any(axis=1) & ~is_flat(self.shrunken))

    def shown(self, name: str | None) -> int:
        """Find the condition to show: the one that is named, else the first that varies."""
        if name is None:
            return int(np.argmax(self.varying))
        return find_condition(self.conditions, name, SHOW)

    def change_columns(self, nodes: Ints | slice = slice(None)) -> pd.DataFrame:
        """Return the node table's columns of FDRs, of what changed, and of every row's value."""
        measurements = self.measurements
        changed = measurements.count_as_changed(self.log2, self.fdr)
        columns: dict[str, object] = {}
        for k, condition in enumerate(self.conditions):
            if self.fdr is not None and measurements.tested[k]:
                columns[condition.column("fdr")] = self.fdr[k, nodes]
        for condition, marks in zip(self.conditions, changed, strict=True):
            columns[condition.column("changed")] = pd.array(marks[nodes], dtype="boolean")
        if measurements.features.distinct:
            columns |= self._row_columns(np.arange(len(self.network.nodes))[nodes])
        return pd.DataFrame(columns)

    def _row_columns(self, nodes: Ints) -> dict[str, "pd.Series[str]"]:
        """Write all of each node's antibodies and sites: the total, then along the protein."""
        links, measurements = self.rows.links, self.measurements
        own = np.isin(links.node, nodes) & measurements.has_value[links.row]
        rows, features, fdr = links.row[own], measurements.features, measurements.fdr
        labels = np.array(features.labels[rows], dtype=object)
        keys = [links.node[own], features.places(rows), labels]
        means = pd.DataFrame(measurements.change[:, rows].T).groupby(keys).mean()
        least = (
            None if fdr is None else pd.DataFrame(fdr[:, rows].T).groupby(keys).min().to_numpy().T
        )
        changed = measurements.count_as_changed(means.to_numpy().T, least)
        columns = {}
        for condition, values, stars in zip(
            self.conditions, means.to_numpy().T, changed, strict=True
        ):
            cells: dict[int, list[Reading]] = {node: [] for node in nodes.tolist()}
            for (node, _, label), value, star in zip(
                means.index, values.tolist(), stars.tolist(), strict=True
            ):
                cells[node].append(Reading(label, value, star))
            columns[condition.column("rows")] = pd.Series(map(as_cell, cells.values()), dtype=str)
        return columns

    def provenance(self, nodes: Ints | slice = slice(None)) -> dict[str, np.ndarray]:
        """Return the node table's `measured_by` column, if rows are antibodies or sites."""
        return {} if self.measured_by is None else {"measured_by": self.measured_by[nodes]}

    def outcomes(self, nodes: Ints | slice = slice(None)) -> pd.DataFrame:
        """Say what became of every row, given the nodes that are in the result."""
        in_result = np.zeros(len(self.network.nodes), dtype=bool)
        in_result[nodes] = True
        return self.rows.outcomes(self.network.names, in_result)


_ENTRY = re.compile(r"(.*)=(-?inf|-?\d+(?:\.\d+)?(?:e[+-]\d+)?)?(\*?)", re.DOTALL)


class Reading(NamedTuple):
    """A node's value by one antibody or site, or in one condition."""

    name: str
    value: float
    changed: bool


def as_cell(readings: Iterable[Reading]) -> str:
    """Write readings. A star marks a change.

    >>> as_cell([Reading("Akt", math.nan, False), Reading("S473; T308", -2.84, True)])
    'Akt=; S473, T308=-2.84*'
    """
    return "; ".join(
        f"{name.replace(';', ',')}={value:.4g}".removesuffix("nan") + "*" * changed
        for name, value, changed in readings
    )


def from_cell(cell: str) -> list[Reading]:
    """Undo `as_cell`. An entry that was edited out of shape has no value.

    >>> [tuple(one) for one in from_cell("a=b=1e-05*; Akt=high")]
    [('a=b', 1e-05, True), ('Akt=high', nan, False)]
    """
    return [_reading(entry) for entry in cell.split("; ") if entry]


def _reading(entry: str) -> Reading:
    name, value, star = found.groups() if (found := _ENTRY.fullmatch(entry)) else (entry, "", "")
    return Reading(name, float(value) if value else math.nan, bool(star))
