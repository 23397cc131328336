"""One value for each node of a network, collapsed from the features that match it.

Repeated features of one gene, such as probes, are averaged. Different antibodies or sites can move
in opposite directions, so one of them is chosen. So is one of the assays that measure a gene.
"""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from operator import add
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from cyplugin.base.options.delivery import SHOW
from cyplugin.model.experiment import (
    KIND_NAMES,
    Assay,
    Condition,
    Experiment,
    Feature,
    Replicates,
    find_condition,
    is_flat,
    on_or_off,
)
from cyplugin.model.facts.assay import ValueFacts
from cyplugin.model.matches import MatchedAssay, MatchedExperiment
from cyplugin.model.network import Network
from cyplugin.model.time_course import is_time_course
from engine.base import Bools, Floats, Ints, Matrix
from engine.graph import incidence
from engine.statistics.design import as_missing

_PREFERRED_KINDS = {"total": ("protein", "rna"), "site": ("site", "protein")}
_ENTRY = re.compile(r"(.*)=(-?inf|-?\d+(?:\.\d+)?(?:e[+-]\d+)?)?(\*?)", re.DOTALL)


class Reading(NamedTuple):
    """A node's value by one antibody or site, or in one condition."""

    name: str
    value: float
    changed: bool


Readings = tuple[Reading, ...]


@dataclass(frozen=True)
class NodeValues:
    """What a walk takes: arrays with a row for each condition and a column for each node."""

    conditions: list[Condition]
    log2: Floats
    """The user's own numbers, which nodes show. NaN is a missing value."""
    shrunken: Floats
    """The same, with uncertain ones pulled towards 0."""
    replicates: Replicates | None
    choices: Ints
    """How many antibodies or sites each node's value was chosen from, and at least 1."""


@dataclass(frozen=True)
class AssayValues(NodeValues):
    """One assay collapsed onto the nodes of a network, in its own conditions."""

    matched: MatchedAssay
    used: Bools
    """Which links of `matched` gave their node its value."""
    p: Floats | None
    """The least `Assay.p` of the features that gave a node its value."""
    labels: "pd.Index[str]"
    """What to call each node in a picture, with any site that was chosen for it."""
    measured_by: np.ndarray | None
    """Each node's antibody or site, if the table tells those apart."""
    facts: ValueFacts

    @property
    def assay(self) -> Assay:
        """The features' own values."""
        return self.matched.assay

    @cached_property
    def changed(self) -> Bools:
        """Which nodes changed in each condition."""
        return self.assay.count_as_changed(self.log2, self.p)

    @cached_property
    def kinds(self) -> np.ndarray:
        """Whether each node's value is of "rna", "protein" or a "site"."""
        kinds, matched = np.full(len(self.labels), "", dtype=object), self.matched
        kinds[matched.node[self.used]] = self.assay.features.kinds[matched.feature[self.used]]
        return kinds

    def readings(self, nodes: Ints, label: str) -> dict[Condition, list[Readings]]:
        """Return all antibodies and sites of some nodes: the total, then along the protein.

        Each condition has a list with an entry for each node. If the features are not antibodies
        or sites, a node's only reading is called `label`.
        """
        assay, matched = self.assay, self.matched
        links = np.isin(matched.node, nodes) & matched.is_measured
        links &= self.used | assay.features.distinct
        rows = matched.feature[links]
        features = matched.features.take(rows)
        names = features.labels if features.distinct else np.full(len(rows), label, dtype=object)
        keys = [matched.node[links], features.positions(), names]
        means = pd.DataFrame(assay.change[:, rows].T).groupby(keys).mean()
        p = assay.p
        if p is not None:
            p = pd.DataFrame(p[:, rows].T).groupby(keys).min().to_numpy().T
        log2, groups, found = means.to_numpy().T, means.index.tolist(), {}
        changed = assay.count_as_changed(log2, p).tolist()
        for condition, *columns in zip(self.conditions, log2.tolist(), changed, strict=True):
            by_node: dict[int, list[Reading]] = {node: [] for node in nodes.tolist()}
            for (node, _, name), *numbers in zip(groups, *columns, strict=True):
                by_node[node].append(Reading(name, *numbers))
            found[condition] = list(map(tuple, by_node.values()))
        return found


@dataclass(frozen=True)
class Values(NodeValues):
    """An experiment collapsed onto the nodes of a network. `collapse` makes one."""

    data: MatchedExperiment
    assays: tuple[AssayValues, ...]
    chosen: Ints
    """Which of `assays` gives each node its value."""
    changed: Bools
    labels: "pd.Index[str]"
    """What to call each node in a picture, with any site or assay that was chosen for it."""
    measured_by: np.ndarray | None
    """Each node's antibody, site or assay, if there are such to tell apart."""
    facts: ValueFacts

    @property
    def experiment(self) -> Experiment:
        """The features' own values."""
        return self.data.experiment

    @property
    def network(self) -> Network:
        """The network whose nodes have these values."""
        return self.data.network

    @cached_property
    def has_value(self) -> Bools:
        """Which nodes have a value in some condition."""
        return np.asarray(~np.isnan(self.log2).all(axis=0))

    @cached_property
    def varying(self) -> Bools:
        """The conditions in which the walk has some node to prefer."""
        return np.asarray((np.abs(self.shrunken) > 0).any(axis=1) & ~is_flat(self.shrunken))

    def shown(self, name: str | None) -> int:
        """Return the condition to show: the one that is named, or else the first that varies.

        In a time course, or if no node changed in that first one, it is the one in which most did.
        """
        if name is not None:
            return find_condition(self.conditions, name, SHOW)
        first = int(np.argmax(self.varying))
        changed = self.changed.sum(axis=1) * self.varying
        if changed.any() and (is_time_course(self.conditions) or not changed[first]):
            return int(np.argmax(changed))
        return first

    def sources(self, nodes: Ints) -> Matrix:
        """Return a matrix of `nodes` by features: 1 where the node takes values from one."""
        parts = []
        for own, used in zip(self.assays, self._used, strict=True):
            shape = len(self.network.nodes), len(own.assay.features)
            parts.append(incidence(own.matched.node[used], own.matched.feature[used], shape)[nodes])
        return sparse.hstack(parts, format="csr").sign()

    def share_a_feature(self, first: Ints, second: Ints) -> Bools:
        """Mark the pairs of nodes, one from each array, that take values from the same feature."""
        return np.asarray(self.sources(first).multiply(self.sources(second)).sum(axis=1) > 0)

    def readings(self, nodes: Ints | slice = slice(None)) -> dict[Condition, list[Readings]]:
        """Return all that was measured of some nodes: RNA, protein, then sites along the protein.

        Each condition has a list with an entry for each node. The result is empty unless there
        are antibodies, sites or several assays.
        """
        if len(self.assays) == 1 and not self.assays[0].assay.features.distinct:
            return {}
        nodes = np.arange(len(self.network.nodes))[nodes]
        found = {condition: list[Readings]([()] * len(nodes)) for condition in self.conditions}
        labelled = zip(self.assays, self.experiment.labels, strict=True)
        for own, label in sorted(labelled, key=lambda one: [*KIND_NAMES].index(one[0].assay.kind)):
            for condition, readings in own.readings(nodes, label).items():
                found[condition] = list(map(add, found[condition], readings))
        return found

    def change_columns(self, nodes: Ints | slice = slice(None)) -> pd.DataFrame:
        """Return the node table's columns of p-values, of what changed, and of all `readings`."""
        columns: dict[str, Any] = {}
        for number, own in enumerate(self.assays):
            for k, condition in enumerate(own.conditions):
                if own.p is not None and (own.assay.tested[k] or own.assay.has_raw_p[k]):
                    name = condition.column("fdr" if own.assay.tested[k] else "p")
                    takes_it = self.chosen[nodes] == number
                    columns[name] = np.where(takes_it, own.p[k, nodes], columns.get(name, np.nan))
        for condition, marks in zip(self.conditions, self.changed, strict=True):
            columns[condition.column("changed")] = pd.array(marks[nodes], dtype="boolean")
        for condition, readings in self.readings(nodes).items():
            columns[condition.column("rows")] = pd.Series(map(as_cell, readings), dtype=str)
        return pd.DataFrame(columns)

    def provenance(self, nodes: Ints | slice = slice(None)) -> dict[str, np.ndarray]:
        """Return the node table's `measured_by` column, if a gene can have several values."""
        return {} if self.measured_by is None else {"measured_by": self.measured_by[nodes]}

    def outcomes(self, nodes: Ints | slice = slice(None)) -> pd.DataFrame:
        """Return `matches.tsv`, given the nodes that are in the result."""
        count, reasons = len(self.network.nodes), []
        for own, used in zip(self.assays, self._used, strict=True):
            node = own.matched.node
            why = {
                "another row was chosen": ~used,
                "node not measured": ~np.isin(node, np.arange(count)[nodes]),
                "member of a family": own.matched.member >= 0,
                "averaged": np.bincount(node[used], minlength=count)[node] > 1,
            }
            reasons.append(why)
        return self.data.outcomes(reasons)

    @cached_property
    def _used(self) -> list[Bools]:
        """For each assay, the links that gave their node its value."""
        return [
            own.used & (self.chosen[own.matched.node] == k) for k, own in enumerate(self.assays)
        ]


def collapse(data: MatchedExperiment) -> Values:
    """Give each node one value in each condition, by the rule in `data.facts.collapse`.

    A node takes all its values from one assay, so that unlike things are never averaged.
    """
    assays, experiment = tuple(map(_collapse_assay, data.assays)), data.experiment
    chosen, first = _best_assays(assays), assays[0]

    def pick(arrays: list[np.ndarray]) -> np.ndarray:
        return arrays[0] if len(arrays) == 1 else np.choose(chosen, arrays)

    def in_conditions(name: str, fill: float = np.nan) -> np.ndarray:
        return pick([experiment.in_all_conditions(a.assay, getattr(a, name), fill) for a in assays])

    labels, measured_by, choices, taking = first.labels, first.measured_by, first.choices, None
    if len(assays) > 1:
        has_value = [own.matched.node_has_value for own in assays]
        choices = np.sum([a.choices * has for a, has in zip(assays, has_value, strict=True)], 0)
        names = [_naming(*pair) for pair in zip(assays, experiment.labels, strict=True)]
        labels, measured_by = pd.Index(pick([n[0] for n in names])), pick([n[1] for n in names])
        taking = np.bincount(chosen[choices > 0], minlength=len(assays)).tolist()
    samples = [own.replicates.log2 for own in assays if own.replicates]
    return Values(
        conditions=data.conditions,
        log2=in_conditions("log2"),
        shrunken=in_conditions("shrunken"),
        replicates=experiment.replicates and replace(experiment.replicates, log2=pick(samples)),
        choices=choices.clip(1),
        data=data,
        assays=assays,
        chosen=chosen,
        changed=in_conditions("changed", False),
        labels=labels,
        measured_by=measured_by,
        facts=data.facts_of([own.facts for own in assays], taking),
    )


def _best_assays(assays: tuple[AssayValues, ...]) -> Ints:
    """Choose each node's assay: by the kind that the rule prefers, then by how much it changed."""
    if len(assays) == 1:
        return np.zeros(len(assays[0].labels), dtype=np.intp)
    preferred = _PREFERRED_KINDS.get(assays[0].facts.collapse, ())
    keys = [
        [-np.fmax.reduce(np.abs(own.shrunken)) for own in assays],
        [~own.changed.any(axis=0) for own in assays],
        *([own.kinds != kind for own in assays] for kind in reversed(preferred)),
        [~own.matched.node_has_value for own in assays],
    ]
    return np.asarray(np.lexsort(np.array(keys, dtype=float), axis=0)[0])


def _naming(own: AssayValues, label: str) -> tuple[np.ndarray, np.ndarray]:
    """Return each node's label and `measured_by`, were it to take the assay called `label`."""
    labels, by = own.labels.to_numpy(dtype=object), np.where(own.kinds == "", "", label)
    if own.measured_by is not None:
        by = np.where(own.measured_by == "", by, own.measured_by)
    return np.where(own.kinds == "rna", labels + " RNA", labels), by.astype(object)


def _collapse_assay(matched: MatchedAssay) -> AssayValues:
    """Collapse one assay. A family with no feature of its own takes the mean of its members."""
    assay, count = matched.assay, len(matched.labels)
    node, is_member, used = matched.node, matched.member >= 0, matched.is_measured.copy()
    gene = np.where(is_member, count + matched.member, node)
    labels, choices, measured_by = matched.labels, np.ones(count, dtype=np.intp), None
    if matched.facts.collapse != "mean" and assay.features.distinct:
        is_best, candidates = _best_features(matched, gene)
        used &= is_best
        choices = np.bincount(candidates, minlength=count)[:count].clip(1)
        chosen = used & ~is_member
        measured_by, sites = np.full((2, count), "", dtype=object)
        features = matched.features.take(matched.feature[chosen])
        measured_by[node[chosen]] = features.labels
        moved = (matched.renumbering([link]) for link in np.flatnonzero(chosen).tolist())
        sites[node[chosen]] = list(map(str.__add__, map(_site_label, features), moved))
        labels = pd.Index([" ".join(parts).strip() for parts in zip(labels, sites, strict=True)])
    used &= ~(is_member & np.isin(node, node[used & ~is_member]))
    feature = matched.feature[used]
    genes, first, group = np.unique(gene[used], return_index=True, return_inverse=True)

    def mean(table: Floats) -> Floats:
        if not is_member.any():
            return _group_means(table, feature, node[used], count)
        by_gene = _group_means(table, feature, group, len(genes))
        return _group_means(by_gene, np.arange(len(genes)), node[used][first], count)

    log2, replicates, p = mean(assay.change), assay.replicates, None
    if assay.facts.switched:  # a gene with several rows goes by those that have a ratio
        ratios = mean(as_missing(assay.change))
        log2 = np.where(np.isnan(ratios), log2, ratios)
        labels = labels + on_or_off(log2)
    if assay.p is not None:
        p = np.full_like(log2, np.nan)
        for by_node, by_feature in zip(p, assay.p, strict=True):
            np.fmin.at(by_node, node[used], by_feature[feature])
    return AssayValues(
        conditions=assay.conditions,
        log2=log2,
        shrunken=log2 if assay.shrunken is assay.change else mean(assay.shrunken),
        replicates=replicates and replace(replicates, log2=mean(replicates.log2)),
        choices=choices,
        matched=matched,
        used=used,
        p=p,
        labels=labels,
        measured_by=measured_by,
        facts=replace(
            matched.facts,
            averaged_rows=len(feature) - len(genes),
            passed_over=int((matched.is_measured & ~used).sum()),
        ),
    )


def _best_features(matched: MatchedAssay, gene: Ints) -> tuple[Bools, Ints]:
    """Choose each gene's antibody or site. Features that share a label are one candidate.

    `gene` numbers the node or family member of each link. Returns the links of the winners, and
    the gene of every candidate that has a value.
    """
    assay, feature, usable = matched.assay, matched.feature, matched.is_measured
    codes, labels = pd.factorize(assay.features.labels[feature])
    _, first, group = np.unique(gene * len(labels) + codes, return_index=True, return_inverse=True)

    def size(table: Floats) -> Floats:
        means = pd.DataFrame(_group_means(table, feature[usable], group[usable], len(first)))
        return (means.std() if assay.facts.cohort else means.abs().max()).fillna(0).to_numpy()

    is_site = assay.features.is_site[feature[first]]
    # Of two antibodies to the total protein, the one that binds fewer others is the better.
    breadth = np.where(is_site, 0, np.bincount(feature)[feature[first]])
    preferences = {"total": (breadth, is_site), "site": (breadth, ~is_site)}
    preferred = preferences.get(matched.facts.collapse, ())
    empty, genes = np.bincount(group, usable, len(first)) == 0, gene[first]
    order = np.lexsort((-size(assay.change), -size(assay.shrunken), *preferred, empty, genes))
    winners = order[np.unique(genes[order], return_index=True)[1]]
    return np.isin(group, winners), genes[~empty]


def _group_means(table: Floats, columns: Ints, groups: Ints, count: int) -> Floats:
    """Average some `columns` of a table within their `groups`, 0 to `count` - 1, skipping NaN."""
    means = np.full((len(table), count), np.nan)
    alone = np.bincount(groups, minlength=count)[groups] == 1
    means[:, groups[alone]] = table[:, columns[alone]]
    shared, groups = np.unique(groups[~alone], return_inverse=True)
    with np.errstate(invalid="ignore"):
        for cells, mean in zip(table[:, columns[~alone]], means, strict=True):
            present = ~np.isnan(cells)
            totals = np.bincount(groups, np.where(present, cells, 0.0))
            mean[shared] = totals / np.bincount(groups, present)
    return means


def _site_label(feature: Feature) -> str:
    """Return what follows the gene in the label of a node that took this feature's value."""
    if feature.kind != "site":
        return ""
    sites = "/".join(map(str, feature.sites[0] if feature.sites else ()))
    return feature.modification or sites or feature.label.rpartition(" ")[2]


def as_cell(readings: Iterable[Reading]) -> str:
    """Format readings as the one cell in which tables, CX2 and Cytoscape keep them.

    A star marks a change.

    >>> as_cell([Reading("Akt", math.nan, False), Reading("S473; T308", -2.84, True)])
    'Akt=; S473, T308=-2.84*'
    """
    return "; ".join(
        f"{name.replace(';', ',')}={value:.4g}".removesuffix("nan") + ("*" if changed else "")
        for name, value, changed in readings
    )


def from_cell(cell: str) -> list[Reading]:
    """Parse a cell that `as_cell` wrote. An entry that was edited out of shape has no value.

    >>> [tuple(one) for one in from_cell("a=b=1e-05*; Akt=high")]
    [('a=b', 1e-05, True), ('Akt=high', nan, False)]
    """
    return [_reading(entry) for entry in cell.split("; ") if entry]


def _reading(entry: str) -> Reading:
    name, value, star = found.groups() if (found := _ENTRY.fullmatch(entry)) else (entry, "", "")
    return Reading(name, float(value) if value else math.nan, bool(star))
