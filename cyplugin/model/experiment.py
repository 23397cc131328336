"""A condition of the experiment, and what its columns are called."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any, Literal

import numpy as np
import pandas as pd

from cyplugin.base.errors import InputError
from cyplugin.base.options import Option
from cyplugin.base.wording import listing
from cyplugin.model.facts.assay import MeasurementFacts
from engine.base import Bools, Floats, Ints
from engine.statistics.design import Design

Quantity = Literal[
    "value",
    "visits",
    "flux",
    "relative_flux",
    "p",
    "fdr",
    "changed",
    "rows",
    "activity",
    "verdict",
    "rank",
    "opens",
]


@dataclass(frozen=True)
class Condition:
    """A treatment, time or sample. Tables have a column for each of its quantities."""

    name: str
    title: str = field(default="", compare=False)
    """What pictures and findings call it: "EGF" where its column is "log2FC_EGF"."""

    def __str__(self) -> str:
        return self.name

    def column(self, quantity: Quantity) -> str:
        """Name the column of one quantity.

        >>> Condition("4 h").column("flux")
        'flux_4 h'
        """
        return f"{quantity}_{self.name}"


def find_condition(conditions: Sequence[Condition], name: str | None, option: Option[Any]) -> int:
    """Find a condition by its name or else its title, in any letter case, or the first."""
    if name is None:
        return 0
    spellings = [c.name for c in conditions] + [c.title or c.name for c in conditions]
    for place, spelling in enumerate(spellings):
        if spelling.strip().casefold() == str(name).strip().casefold():
            return place % len(conditions)
    raise InputError(
        option, f": there is no condition called {name!r}. They are: {listing(conditions, 40)}."
    )


@dataclass(frozen=True)
class Features:
    """What was measured: arrays with a cell for each row.

    A long table has one feature for all the rows of a gene or site, numbered after the first.
    """

    numbers: "pd.Index[int]"
    """The row's number in the file."""
    identifiers: np.ndarray
    """The cell of the identifier column."""
    symbols: np.ndarray
    """The cell of the table's column of gene symbols, if that is another one. Else empty."""
    labels: np.ndarray
    """What tells a gene's rows apart, such as "Akt_pS473". Repeats of one thing share it."""
    genes: np.ndarray
    """A tuple of the genes that the row names, as symbols if an ID map has those."""
    sites: np.ndarray
    """For each of those genes, a tuple of sites such as "S473". Empty if the row names none."""
    effects: Ints
    """1 if the site activates its protein, -1 if it inhibits, and 0 if the inputs do not say."""
    kinds: np.ndarray
    """Each is "rna", "protein", "unknown" or "site", which stands for any modified form."""
    distinct: bool
    """Whether rows are antibodies or sites, which can move in opposite directions."""

    def __len__(self) -> int:
        return len(self.numbers)

    def places(self, rows: Ints) -> Ints:
        """Return where on its protein each row's first site lies: 0 if unnamed, -1 for no site."""
        firsts = (next((site for its in sites for site in its), "") for sites in self.sites[rows])
        places = [int("".join(filter(str.isdecimal, site))[:9] or 0) for site in firsts]
        return np.where(self.kinds[rows] == "site", np.array(places, dtype=np.intp), -1)

    def take(self, rows: Ints) -> "Features":
        """Keep some rows."""
        arrays = (field.name for field in fields(self) if field.name != "distinct")
        return replace(self, **{name: getattr(self, name)[rows] for name in arrays})


@dataclass(frozen=True)
class Replicates:
    """The samples behind the conditions. Group k + 1 of the design is condition k."""

    names: list[str]
    log2: Floats
    """Normalised values, with a row for each sample. NaN is no value."""
    design: Design


@dataclass(frozen=True)
class Measurements:
    """Arrays with a row for each condition, or sample of a cohort, and a column for each feature.

    NaN is no value, and no value is infinite.
    """

    name: str
    """What to call the experiment in a title."""
    features: Features
    conditions: list[Condition]
    change: Floats
    """The user's own log2 ratios."""
    shrunken: Floats
    """What to compute on: the changes, with uncertain ones pulled towards 0."""
    error: Floats | None
    """The standard error of each change, if any condition has them."""
    fdr: Floats | None
    """Adjusted p-values, if any condition has them."""
    replicates: Replicates | None
    rejected: pd.DataFrame | None
    """The rows that were set aside, such as decoys, as lines of `matches.tsv`."""
    facts: MeasurementFacts

    @cached_property
    def has_value(self) -> Bools:
        """Which features have a value in some condition."""
        return np.asarray(~np.isnan(self.change).all(axis=0))

    @cached_property
    def tested(self) -> Bools:
        """Which conditions have adjusted p-values."""
        if self.fdr is None:
            return np.zeros(len(self.conditions), dtype=bool)
        return np.asarray(~np.isnan(self.fdr).all(axis=1))

    @cached_property
    def changed(self) -> Bools:
        """Which features changed in each condition."""
        return self.count_as_changed(self.change, self.fdr)

    def count_as_changed(self, change: Floats, fdr: Floats | None) -> Bools:
        """Apply the user's thresholds to values that have a row for each condition."""
        facts = self.facts
        least = np.array([facts.least_change(bool(tested)) for tested in self.tested])
        changed = (np.abs(change) >= least[:, None]) & (change != 0)
        if fdr is not None:
            changed[self.tested] &= fdr[self.tested] <= facts.changed_fdr
        return np.asarray(changed)


def is_flat(values: Floats) -> Bools:
    """Mark the rows that have several values, all the same.

    >>> is_flat(np.array([[0, 0, np.nan], [0, 1, 1], [1, np.nan, np.nan]])).tolist()
    [True, False, False]
    """
    spread = np.fmax.reduce(values, axis=1) - np.fmin.reduce(values, axis=1)
    return np.asarray((spread < 1e-12) & ((~np.isnan(values)).sum(axis=1) > 1))
