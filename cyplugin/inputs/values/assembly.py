"""Put measurements on the nodes of a network, as `Values`."""

from dataclasses import replace

import numpy as np
import pandas as pd

from cyplugin.base.errors import InputError
from cyplugin.base.options.tables import COLLAPSE, Collapse
from cyplugin.inputs.genes.accounting import PANEL, gene_facts, two_species
from cyplugin.inputs.measuring.measure import measure, measure_nodes
from cyplugin.inputs.reading import Reading, names_in
from cyplugin.inputs.tables.measurements import ValuesLike, read_values
from cyplugin.inputs.tables.table import Table
from cyplugin.inputs.values.collapse import Collapsed, collapse
from cyplugin.inputs.values.identifiers import DATE, kind_of
from cyplugin.inputs.values.match import Match
from cyplugin.inputs.values.matching import Matcher
from cyplugin.inputs.values.sheets import fitting_sheet
from cyplugin.inputs.values.sites import site_of
from cyplugin.model.cells import are_words
from cyplugin.model.facts.values import ValueFacts
from cyplugin.model.measurements import Features, Measurements
from cyplugin.model.network.molecules import PROTEIN
from cyplugin.model.rows import Links, Rows
from cyplugin.model.values import Values
from engine.base import Bools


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
    return site_of(label) or "/".join(sites[0] if sites else ()) or label.rpartition(" ")[2]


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
