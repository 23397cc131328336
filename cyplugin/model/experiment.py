"""An experiment as it was read from the user's tables, with no regard to any network.

An `Experiment` has an `Assay` for each table. An assay has a `Feature` for each row, and holds
their changes in each `Condition`.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from itertools import chain, repeat
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd

from cyplugin.base.errors import InputError
from cyplugin.base.options import Option
from cyplugin.base.options.tables import Organism
from cyplugin.base.wording import listing
from cyplugin.model.facts.assay import AssayFacts
from cyplugin.model.sites import Site
from engine.base import Bools, Floats, Ints
from engine.statistics.design import Design
from engine.statistics.gene_sets import unadjusted

Kind = Literal["rna", "protein", "site"]
"""What a feature measures. "site" stands for any modified form of a protein."""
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
    "protein",
    "beyond",
    "beyond_p",
    "beyond_fdr",
    "changed_beyond",
    "target_mean",
    "leader",
    "score",
    "up",
    "down",
    "verdict",
    "rank",
    "opens",
]

KIND_NAMES = {"rna": "RNA", "protein": "protein", "site": "sites"}

_MOSTLY = 0.9

PANEL = 1_000
"""The most features that a panel of antibodies has."""


@dataclass(frozen=True)
class Condition:
    """A treatment, time point or sample. Result tables have a column for each of its quantities."""

    name: str
    title: str = field(default="", compare=False)
    """What pictures and findings call it: "EGF" where its column is "log2FC_EGF"."""

    def __str__(self) -> str:
        return self.name

    def column(self, quantity: Quantity) -> str:
        """Return the name of the column that holds one quantity in this condition.

        >>> Condition("4 h").column("flux")
        'flux_4 h'
        """
        return f"{quantity}_{self.name}"


class Feature(NamedTuple):
    """What one row of a table measures."""

    identifier: str
    """The cell of the table's identifier column."""
    label: str
    """What tells a gene's features apart, such as "Akt_pS473". Repeats of one thing share it."""
    kind: Kind
    genes: tuple[str, ...]
    """The genes that the row names, as symbols if an ID map has those."""
    sites: tuple[tuple[Site, ...], ...]
    """The sites on each of those genes. Empty if the row names none."""
    modification: str
    """The label's own words for a modified form, such as "pS473" or "cleaved"."""
    effect: int
    """1 if the site activates its protein, -1 if it inhibits it, 0 if the inputs do not say."""
    accession: str
    """The UniProt accession, with any isoform, whose positions `sites[0]` has, or empty."""
    windows: tuple[str, ...]
    """The residues around each of `sites[0]`, centred on it, in capitals. Empty if unstated."""
    species: Organism | None
    """None if nothing tells it."""

    def sites_on(self, gene: str) -> list[Site]:
        """Return the sites on one gene or, if the row calls that by another name, on any."""
        if len(self.sites) == 1:
            return list(self.sites[0])
        own = [sites for name, sites in zip(self.genes, self.sites, strict=False) if name == gene]
        return list(dict.fromkeys(chain.from_iterable(own or self.sites)))


@dataclass(frozen=True)
class Features:
    """A sequence of `Feature`, stored as an array for each of its fields.

    In a long table, all the rows of one gene or site make one feature.
    """

    identifiers: np.ndarray
    labels: np.ndarray
    kinds: np.ndarray
    genes: np.ndarray
    sites: np.ndarray
    modifications: np.ndarray
    effects: Ints
    accessions: np.ndarray
    windows: np.ndarray
    row_numbers: "pd.Index[int]"
    """The line of the file on which each feature first occurs."""
    symbols: np.ndarray
    """The cells of the table's column of gene symbols, if it has one beside its identifiers."""
    distinct: bool
    """Whether a gene's features are different antibodies or sites, and not repeats of the gene."""
    species: Organism | None = None

    def __len__(self) -> int:
        return len(self.identifiers)

    def __iter__(self) -> Iterator[Feature]:
        names = self.identifiers, self.labels, self.kinds, self.genes
        sites = self.sites, self.modifications, self.effects.tolist(), self.accessions, self.windows
        return map(Feature._make, zip(*names, *sites, repeat(self.species), strict=False))

    def take(self, rows: Ints) -> "Features":
        """Return the features at some positions."""
        columns = (f.name for f in fields(self) if f.name not in ("distinct", "species"))
        return replace(self, **{name: getattr(self, name)[rows] for name in columns})

    @cached_property
    def is_site(self) -> Bools:
        """Which features measure a modified form."""
        return np.asarray(self.kinds == "site")

    @cached_property
    def are_antibodies(self) -> bool:
        """Whether this is a panel: few features, with total proteins or names such as pS473."""
        if len(self) > PANEL or not self.is_site.any():
            return False
        spelled_so = [
            any(f"p{site}" in feature.label for site in chain(*feature.sites))
            for feature in self.take(np.flatnonzero(self.is_site))
        ]
        return bool(self.is_site.mean() < _MOSTLY or np.mean(spelled_so) > 0.5)

    def positions(self) -> Ints:
        """Return the position of each feature's first site: 0 if unstated, -1 if unmodified."""
        firsts = (next((site.position for site in chain(*sites)), 0) for sites in self.sites)
        return np.where(self.is_site, np.fromiter(firsts, np.intp, len(self)), -1)


@dataclass(frozen=True)
class Replicates:
    """The samples behind the conditions. Contrast k of the design is condition k."""

    names: list[str]
    log2: Floats
    """Normalised values, with a row for each sample. NaN is a missing value."""
    design: Design


@dataclass(frozen=True)
class Assay:
    """One table of measurements.

    Arrays have a row for each condition, or each sample of a cohort, and a column for each
    feature. NaN is a missing value.
    """

    name: str
    """What to call it in a title."""
    features: Features
    conditions: list[Condition]
    change: Floats
    """The user's own log2 ratios. Infinite for a feature that only one of two groups has."""
    shrunken: Floats
    """What analyses compute on: the changes, with uncertain ones pulled towards 0."""
    error: Floats | None
    """The standard error of each change, if any condition has them."""
    fdr: Floats | None
    """Adjusted p-values, if any condition has them."""
    raw_p: Floats | None
    """The table's unadjusted p-values, in the conditions that have no adjusted ones."""
    replicates: Replicates | None
    kind_assumed: bool
    """Whether nothing but a guess says if its features are RNA or protein."""
    rejected: pd.DataFrame | None
    """The rows that were set aside, such as decoys, as lines of `matches.tsv`."""
    facts: AssayFacts

    @cached_property
    def kind(self) -> Kind:
        """What it measures: sites if it has any, or else RNA or protein."""
        return "site" if self.features.is_site.any() else self.features.kinds[0]

    @property
    def noun(self) -> str:
        """What a sentence calls one of its features."""
        if self.kind == "site":
            return "site" if self.features.is_site.mean() > _MOSTLY else "protein or site"
        return "protein" if self.kind == "protein" and not self.kind_assumed else "gene"

    @cached_property
    def has_value(self) -> Bools:
        """Which features have a value in some condition."""
        return np.asarray(~np.isnan(self.change).all(axis=0))

    @cached_property
    def tested(self) -> Bools:
        """Which conditions have adjusted p-values."""
        return self._conditions_with(self.fdr)

    @cached_property
    def has_raw_p(self) -> Bools:
        """Which conditions have only unadjusted p-values."""
        return self._conditions_with(self.raw_p)

    @cached_property
    def p(self) -> Floats | None:
        """The p-values that decide what changed: adjusted ones, or else raw ones."""
        if self.fdr is None or self.raw_p is None:
            return self.raw_p if self.fdr is None else self.fdr
        return np.where(self.tested[:, None], self.fdr, self.raw_p)

    @cached_property
    def unadjusted_p(self) -> Floats:
        """Each change's own p-value, or NaN. Where only adjusted ones are known, an upper bound."""
        p = np.full(self.change.shape, np.nan) if self.raw_p is None else self.raw_p.copy()
        if self.fdr is not None and self.tested.any():
            p[self.tested] = list(map(unadjusted, self.fdr[self.tested]))
        return p

    @cached_property
    def changed(self) -> Bools:
        """Which features changed in each condition."""
        return self.count_as_changed(self.change, self.p)

    def count_as_changed(self, change: Floats, p: Floats | None) -> Bools:
        """Apply the user's thresholds to log2 ratios and their `p`, a row for each condition.

        A raw p-value lets noise through, so the ratio must then be as large as with no p-value.
        """
        least = np.array([self.facts.least_change(bool(tested)) for tested in self.tested])
        changed = (np.abs(change) >= least[:, None]) & (change != 0)
        if p is not None:
            has_p = self.tested | self.has_raw_p
            changed[has_p] &= p[has_p] <= self.facts.changed_fdr
        return np.asarray(changed | np.isinf(change))

    def _conditions_with(self, table: Floats | None) -> Bools:
        if table is None:
            return np.zeros(len(self.conditions), dtype=bool)
        return np.asarray(~np.isnan(table).all(axis=1))


@dataclass(frozen=True)
class Experiment:
    """The assays of one study. Conditions of the same name are the same."""

    assays: tuple[Assay, ...]

    @property
    def name(self) -> str:
        """What to call it in a title."""
        names = [assay.name for assay in self.assays]
        return shared_words(names) or " and ".join(names)

    @cached_property
    def labels(self) -> list[str]:
        """What to call each assay: by what it measures or, if another does too, by its name."""
        kinds = [assay.kind for assay in self.assays]
        labels = [
            KIND_NAMES[assay.kind] if kinds.count(assay.kind) == 1 else assay.name
            for assay in self.assays
        ]
        return [f"{its} {k}" if labels.count(its) > 1 else its for k, its in enumerate(labels, 1)]

    @cached_property
    def conditions(self) -> list[Condition]:
        """The conditions of all assays, or the samples of a cohort."""
        return list(dict.fromkeys(c for assay in self.assays for c in assay.conditions))

    @cached_property
    def replicates(self) -> Replicates | None:
        """The first assay's replicates, if every assay has the same samples in the same groups."""
        first = self.assays[0].replicates
        alike = first and all(
            (own := assay.replicates)
            and (own.names, assay.conditions) == (first.names, self.conditions)
            and np.array_equal(own.design.group, first.design.group)
            for assay in self.assays
        )
        return first if alike else None

    def in_all_conditions(self, assay: Assay, rows: np.ndarray, fill: Any = np.nan) -> np.ndarray:
        """Put an assay's `rows` in the order of all conditions, and `fill` those it lacks."""
        if assay.conditions == self.conditions:
            return rows
        place = {condition: k for k, condition in enumerate(self.conditions)}
        whole = np.full((len(place), rows.shape[1]), fill, dtype=rows.dtype)
        whole[[place[condition] for condition in assay.conditions]] = rows
        return whole

    @property
    def scale_assumed(self) -> bool:
        """Whether some table's numbers were taken as log2 only because some are negative."""
        return any(assay.facts.scale_reason == "assumed" for assay in self.assays)


def find_condition(conditions: Sequence[Condition], name: str | None, option: Option[Any]) -> int:
    """Return the position of a condition.

    Parameters
    ----------
    conditions
        Those to choose from.
    name
        A condition's name or else its title, in any letter case. None means the first.
    option
        The option that gave the name, for the error if there is no such condition.
    """
    if name is None:
        return 0
    spellings = [c.name for c in conditions] + [c.title or c.name for c in conditions]
    for place, spelling in enumerate(spellings):
        if spelling.strip().casefold() == str(name).strip().casefold():
            return place % len(conditions)
    raise InputError(
        option, f": there is no condition called {name!r}. They are: {listing(conditions, 40)}."
    )


def shared_words(names: list[str]) -> str:
    """Return the words of the first name that all the others have too.

    >>> shared_words(["mouse pancreas sites", "Mouse pancreas proteins"])
    'mouse pancreas'
    """
    others = [name.casefold().split() for name in names[1:]]
    return " ".join(w for w in names[0].split(" ") if all(w.casefold() in own for own in others))


def on_or_off(change: Floats) -> np.ndarray:
    """Return an ending for the label of each column whose changes are all infinite, one way.

    >>> on_or_off(np.array([[np.inf, -np.inf, np.inf], [np.nan, -np.inf, 2.0]])).tolist()
    [' (on)', ' (off)', '']
    """
    on, off = np.fmin.reduce(change) == np.inf, np.fmax.reduce(change) == -np.inf
    return np.select([on, off], [" (on)", " (off)"], "").astype(object)


def is_flat(values: Floats) -> Bools:
    """Mark the rows that have several values, all the same.

    >>> is_flat(np.array([[0, 0, np.nan], [0, 1, 1], [1, np.nan, np.nan]])).tolist()
    [True, False, False]
    """
    spread = np.fmax.reduce(values, axis=1) - np.fmin.reduce(values, axis=1)
    return np.asarray((spread < 1e-12) & ((~np.isnan(values)).sum(axis=1) > 1))
