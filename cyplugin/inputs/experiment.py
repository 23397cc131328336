"""Put measurements on the nodes of a network, as `Values`."""

import re
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from cyplugin.base.errors import InputError
from cyplugin.base.options.tables import COLLAPSE, SHEET, Collapse
from cyplugin.base.wording import listing, say
from cyplugin.inputs.assays.assay import measure, measure_nodes
from cyplugin.inputs.assays.column_roles import Columns
from cyplugin.inputs.genes.identifiers import DATE, genes_in, kind_of
from cyplugin.inputs.genes.matching import Match, Matcher
from cyplugin.inputs.options import Reading, names_in
from cyplugin.inputs.tables.readers import ValuesLike, read_values
from cyplugin.inputs.tables.table import Table
from cyplugin.model.cells import are_words, as_one_text, column_text
from cyplugin.model.experiment import Features, Measurements
from cyplugin.model.facts.matching import GeneFacts, ValueFacts
from cyplugin.model.matches import Links, Rows
from cyplugin.model.network.molecules import PROTEIN
from cyplugin.model.sites import modification_in
from cyplugin.model.values import Values
from engine.base import Bools, Floats, Ints


@dataclass(frozen=True)
class Collapsed:
    """Which links of a match give the nodes their values."""

    match: Match
    used: Bools
    count: int
    """The number of nodes."""
    chosen: Ints | None
    """For each node, a row of its antibody or site, or -1. None if rows are not of that kind."""
    choices: Ints
    """How many antibodies or sites each node had to choose from, and at least 1."""

    def mean(self, table: Floats) -> Floats:
        """Average rows on their nodes. A family's members count alike."""
        match, used = self.match, self.used
        values = _means(table, match.rows[used], match.slots[used], len(match.node_of))
        if len(match.node_of) > self.count:
            return _means(values, np.arange(len(match.node_of)), match.node_of, self.count)
        return values

    def least(self, table: Floats) -> Floats:
        """Give each node the least value of its rows."""
        match, used = self.match, self.used
        least = np.full((len(table), self.count), np.nan)
        for row, result in zip(table, least, strict=True):
            np.fmin.at(result, match.nodes[used], row[match.rows[used]])
        return least


def node_values(matcher: Matcher, values: "ValuesLike | None", reading: Reading) -> Values | None:
    """Take values from a table or, with none, from the named node columns."""
    network, how = matcher.network, reading.get("collapse", COLLAPSE.default)
    if values is not None:
        match = fitting_sheet(
            matcher, read_values(values, reading.get("sheet")), reading.get("key")
        )
        measurements = measure(match.table, match.key, matcher.id_map, reading)
        is_wide = len(measurements.features) == len(match.identifiers)
        data = place(measurements, matcher, how, match if is_wide else None)
    elif names_in(reading.get("columns")):
        rows, own = np.arange(len(network.nodes)), Table(network.name, network.nodes)
        match = Match(own, "", "name", network.names.to_numpy(), rows, rows, rows)
        data = place(measure_nodes(network, reading), matcher, how, match)
    else:
        return None
    # A long table of markers can have a group with none among the nodes.
    empty = np.isnan(data.log2).all(axis=1)
    if empty.all() if data.facts.cohort or data.facts.by else empty.any():
        name = data.conditions[int(np.argmax(empty))]
        raise InputError(f"The column {name} has no value for any node of {network.name}.")
    return data


def place(
    measurements: Measurements,
    matcher: Matcher,
    how: Collapse = COLLAPSE.default,
    match: Match | None = None,
) -> Values:
    """Give the matcher's nodes their values, however few have one. `match` saves matching again."""
    features, replicates = measurements.features, measurements.replicates
    match = match or matcher.link(measurements.facts.table, features.identifiers)
    if features.distinct:
        match = match.in_any_case()
    if how == "auto":  # in a cohort nothing changes, and a site varies more than its protein
        how = "total" if measurements.facts.cohort else "strongest"
    collapsed, species = collapse(measurements, match, how), two_species(matcher, features, match)
    log2, nodes = collapsed.mean(measurements.change), match.nodes
    unshrunken = measurements.shrunken is measurements.change
    rows = Rows(
        numbers=features.numbers,
        identifiers=features.identifiers,
        has_value=measurements.has_value,
        links=Links(match.rows, nodes, collapsed.used, match.slots != nodes),
        dates=list(filter(DATE.fullmatch, match.unmatched[~are_words(match.unmatched)])),
        rejected=measurements.rejected,
    )
    chosen, has_value = collapsed.chosen, np.asarray(~np.isnan(log2).all(axis=0))
    return Values(
        network=matcher.network,
        measurements=_without_site_numbers(measurements) if species else measurements,
        log2=log2,
        shrunken=log2 if unshrunken else collapsed.mean(measurements.shrunken),
        fdr=None if measurements.fdr is None else collapsed.least(measurements.fdr),
        replicates=replicates and replace(replicates, log2=collapsed.mean(replicates.log2)),
        choices=collapsed.choices,
        labels=_labels(matcher, features, collapsed),
        measured_by=None if chosen is None else np.append(features.labels, "")[chosen],
        rows=rows,
        facts=_facts(matcher, measurements, collapsed, how, has_value, rows.dates, species),
    )


def _without_site_numbers(measurements: Measurements) -> Measurements:
    """Keep sites from meeting another species' by number: the mouse's p53 S18 is human S15."""
    sites = np.empty_like(measurements.features.sites)
    sites.fill(())
    return replace(measurements, features=replace(measurements.features, sites=sites))


def _labels(matcher: Matcher, features: Features, collapsed: Collapsed) -> "pd.Index[str]":
    """Take the network's labels, or else gene symbols, and add the chosen sites."""
    network, genes = matcher.network, matcher.genes
    labels, match = network.labels, collapsed.match
    if genes and genes.label_is_id.any():
        labels = labels.where(~genes.label_is_id | (genes.symbols == ""), genes.symbols)
    elif labels is network.names and features.symbols.any() and not _are_symbols(matcher, match):
        symbols = np.full(len(match.node_of), "", dtype=object)
        symbols[match.slots] = features.symbols[match.rows]
        labels = network.names_or(symbols[: len(labels)])
    if collapsed.chosen is None:
        return labels
    sites = ("" if row < 0 else _site(features, row) for row in collapsed.chosen)
    return pd.Index([f"{label} {site}".strip() for label, site in zip(labels, sites, strict=True)])


def _are_symbols(matcher: Matcher, match: Match) -> bool:
    """Tell whether the nodes' own names are gene symbols, which the table's do not better."""
    is_known = matcher.genes is not None or match.node_column != "name"
    return is_known and kind_of(matcher.network.names[:200]) == "names"


def _site(features: Features, row: int) -> str:
    if features.kinds[row] != "site":
        return ""
    label, sites = features.labels[row], features.sites[row]
    return modification_in(label) or "/".join(sites[0] if sites else ()) or label.rpartition(" ")[2]


def _facts(
    matcher: Matcher,
    measurements: Measurements,
    collapsed: Collapsed,
    how: Collapse,
    has_value: Bools,
    dates: list[str],
    species: tuple[str, str] | None,
) -> ValueFacts:
    match, used, network = collapsed.match, collapsed.used, matcher.network
    unmatched, features = match.unmatched, measurements.features
    no_gene = matcher.is_chemical | (network.molecules.kind != PROTEIN)
    without = np.flatnonzero(~has_value & ~no_gene)
    hubs = network.labels[without[np.argsort(-network.degrees[without], kind="stable")[:10]]]
    return ValueFacts(
        **vars(measurements.facts),
        node_column=match.node_column,
        id_map=matcher.id_map.table.name if matcher.id_map else None,
        matched_rows=int(match.matched.sum()),
        empty_rows=int((match.matched & ~measurements.has_value).sum()),
        averaged_rows=int(used.sum() - np.count_nonzero(np.bincount(match.slots[used]))),
        passed_over=int((~used & measurements.has_value[match.rows]).sum()),
        collapse=how,
        nodes_with_a_value=int(has_value.sum()),
        genes_without=len(without),
        genes_without_examples=list(hubs),
        unmatched_examples=list(dict.fromkeys(unmatched[:50]))[: 5 * (len(features) <= PANEL)],
        dates=dates[:50],
        looks_like_antibodies=features.distinct
        and len(features) <= PANEL
        and not matcher.id_map
        and (features.labels == features.identifiers).all().item()
        and 3 * len(unmatched) > len(features),
        species=species,
        by_orthologue=bool(species and match.species),
        genes=gene_facts(matcher, match, without),
    )


def fitting_sheet(matcher: Matcher, sheets: list[Table], key: str | None) -> Match:
    """Match the one sheet that has measurements for these nodes."""
    if len(sheets) == 1:
        return matcher.match(sheets[0], key)
    fitting, problems = [], []
    for sheet in sheets:
        try:
            match = matcher.match(sheet, key)
            Columns(match.table, [match.key]).evident()
            fitting.append(match)
        except InputError as error:
            problems.append(error)
    if len(fitting) > 1:
        names = listing((match.table.sheet for match in fitting), 30)
        problem = f"Several sheets have measurements: {names}. "
        raise InputError(problem, say("Choose one with {}.", SHEET))
    if not fitting:
        raise problems[0]
    return fitting[0]


PANEL = 1_000
"""A larger table is no panel of antibodies, and most of its rows are expected to have no node."""
_EXAMPLES = 4
_OBSCURE = re.compile(r"(?i);|^mir")
"""Protein groups and microRNAs make poor examples."""
_SPELLINGS = {"human": r"[A-Z][A-Z\d]{2,}", "mouse or rat": r"[A-Z][a-z][a-z\d]+"}
_LANDMARKS = re.compile(r"(?i)\0(?:TR?P53|AKT1|MAPK1|EGFR|CDKN1A|GAPDH|7157|22059)(?![A-Z\d])")
"""A table of human or mouse genes has some of these, and one of yeast's has none."""


def gene_facts(matcher: Matcher, match: Match, without: Ints) -> GeneFacts:
    """Count the nodes that only the gene table matched or, of those `without` a value, might."""
    if matcher.genes is None:
        return GeneFacts(could_match=_could_match(matcher, match, without))
    disputes = tuple(matcher.genes.disputes.values())
    if match.by_gene is None:
        return GeneFacts(disputes=disputes)
    labels, nodes = matcher.network.labels, match.nodes
    links = np.flatnonzero(match.by_gene & (labels[nodes] != match.identifiers[match.rows]))
    nodes, first = np.unique(nodes[links], return_index=True)
    rows = match.rows[links[first]]
    degree = matcher.network.degrees[nodes]
    is_obscure = np.array([bool(_OBSCURE.search(name)) for name in match.identifiers[rows]], bool)
    shown = np.lexsort((-degree, is_obscure))[:_EXAMPLES]
    examples = tuple(f"{labels[nodes[k]]} = {match.identifiers[rows[k]]}" for k in shown)
    return GeneFacts(len(nodes), examples, disputes)


def two_species(matcher: Matcher, features: Features, match: Match) -> tuple[str, str] | None:
    """Name the species of the rows and of the nodes, if they differ."""
    if matcher.genes and match.species and not matcher.id_map:
        both = match.species, matcher.genes.species
        return both if len(set(both)) == 2 else None
    is_panel = features.distinct and len(features) <= PANEL
    if is_panel and (features.labels == features.identifiers).all():
        return None  # antibodies are called Akt in any species
    step = 1 + len(match.rows) // 200
    genes = [gene for name in features.identifiers[match.rows[::step]] for gene in genes_in(name)]
    labels = matcher.network.labels[match.nodes[::step]].tolist()
    found = [
        species
        for names in (genes, labels)
        for species, symbol in _SPELLINGS.items()
        if len(list(filter(re.compile(symbol).fullmatch, names))) > max(2, 0.7 * len(names))
    ]
    return (found[0], found[1]) if len(set(found)) == 2 else None


def _could_match(matcher: Matcher, match: Match, without: Ints) -> int:
    """Count the unmatched nodes: of a pathway, those with an ID. No row serves two."""
    unmatched, xrefs = match.unmatched, column_text(matcher.network.nodes, "xref_column")
    without = without[~np.isin(without, match.nodes)]
    if matcher.id_map or len(without) == 0:
        return 0
    has_ids = kind_of(unmatched) != "names"
    is_known = has_ids or _LANDMARKS.search(as_one_text(match.identifiers))
    nodes = np.count_nonzero(xrefs[without]) if xrefs.any() else len(without)
    return min(int(nodes), len(unmatched)) if is_known else 0


def collapse(measurements: Measurements, match: Match, how: Collapse) -> Collapsed:
    """Choose the rows that give each node its value."""
    count, used = int(match.node_of.max()) + 1, measurements.has_value[match.rows]
    chosen, choices = None, np.ones(len(match.node_of), dtype=np.intp)
    if how != "mean" and measurements.features.distinct:
        best, choices = _choose(measurements, match, used, how)
        used &= best
        chosen = np.full(len(match.node_of), -1)
        chosen[match.slots[used]] = match.rows[used]
        chosen = chosen[:count]
    # A family takes the mean of its members only if it has no row of its own.
    is_member, node = match.slots >= count, match.nodes
    used &= ~(is_member & np.isin(node, node[used & ~is_member]))
    return Collapsed(match, used, count, chosen, choices[:count])


def _choose(
    measurements: Measurements, match: Match, usable: Bools, how: Collapse
) -> tuple[Bools, Ints]:
    """Mark, for each slot, the links of its best antibody or site, and count those that it had."""
    codes, labels = pd.factorize(measurements.features.labels[match.rows])
    _, first, group = np.unique(
        match.slots * len(labels) + codes, return_index=True, return_inverse=True
    )

    def size(table: Floats) -> Floats:
        means = pd.DataFrame(_means(table, match.rows[usable], group[usable], len(first)))
        return (
            (means.std() if measurements.facts.cohort else means.abs().max()).fillna(0).to_numpy()
        )

    is_site = measurements.features.kinds[match.rows[first]] == "site"
    # Of two antibodies to the total protein, the one that binds fewer others is the better.
    breadth = np.where(is_site, 0, np.bincount(match.rows)[match.rows[first]])
    preferred = {"total": (breadth, is_site), "site": (breadth, ~is_site)}.get(how, ())
    sizes = -size(measurements.change), -size(measurements.shrunken)
    empty, slots = np.bincount(group, usable, len(first)) == 0, match.slots[first]
    order = np.lexsort((*sizes, *preferred, empty, slots))
    winners = order[np.unique(slots[order], return_index=True)[1]]
    return np.isin(group, winners), np.bincount(slots[~empty], minlength=len(match.node_of)).clip(1)


def _means(table: Floats, columns: Ints, groups: Ints, count: int) -> Floats:
    """Average the given columns within their groups, passing over missing values."""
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
