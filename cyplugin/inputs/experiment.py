"""Read the user's tables as an `Experiment`, and link its features to the nodes of a network."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from cyplugin.base.errors import InputError
from cyplugin.base.options.tables import COLLAPSE, EXCLUDE, Collapse
from cyplugin.base.wording import listing
from cyplugin.inputs.assays.assay import read_assay, read_node_assay
from cyplugin.inputs.assays.joining import joined
from cyplugin.inputs.assays.sheet_choice import match_sheet
from cyplugin.inputs.assays.table_options import tables_with_options
from cyplugin.inputs.genes.gene_table import gene_of
from cyplugin.inputs.genes.identifiers import DATE, kind_of
from cyplugin.inputs.genes.matching import Match, Matcher
from cyplugin.inputs.genes.site_placement import corrected_match, place_sites
from cyplugin.inputs.genes.species import has_bare_antibody_names
from cyplugin.inputs.options import Reading, names_in
from cyplugin.inputs.tables.readers import ValuesLike
from cyplugin.inputs.tables.table import Table
from cyplugin.model.cells import are_words, as_one_text, column_text
from cyplugin.model.experiment import PANEL, Assay, Experiment, Features
from cyplugin.model.facts.assay import GeneFacts, ValueFacts
from cyplugin.model.matches import MatchedAssay, MatchedExperiment
from cyplugin.model.network.molecules import PROTEIN
from engine.base import Bools, Ints

_EXAMPLES = 4
_OBSCURE = re.compile(r"(?i);|^mir")
"""Protein groups and microRNAs make poor examples."""
_LANDMARKS = re.compile(r"(?i)\0(?:TR?P53|AKT1|MAPK1|EGFR|CDKN1A|GAPDH|7157|22059)(?![A-Z\d])")
"""A table of human or mouse genes has some of these, and one of yeast's has none."""


def read_experiment(
    matcher: Matcher, values: "ValuesLike | None", reading: Reading
) -> MatchedExperiment | None:
    """Read the user's measurements, and link them to a network.

    Parameters
    ----------
    matcher
        Holds the network, which also decides a table's sheet and identifier column: those that
        match it best.
    values
        The table, or a list of one for each assay. Without any, the node columns that `reading`
        names are taken.
    reading
        The user's options.

    Returns
    -------
    None if there is neither a table nor a column.
    """
    network, read = matcher.network, list[tuple[Assay, Match | None]]()
    for sheets, own in tables_with_options(values, reading):
        match = match_sheet(matcher, sheets, own)
        assay = read_assay(match, matcher, own)
        is_long = len(assay.features) < len(match.identifiers)  # its rows are not its features
        read.append((assay, None if is_long else match))
    if not read and names_in(reading.get("columns")):
        rows, table = np.arange(len(network.nodes)), Table(network.name, network.nodes)
        match = Match(table, "", "name", network.names.to_numpy(), rows, rows, rows)
        read.append((read_node_assay(network, reading), match))
    if not read:
        return None
    assays, matches = zip(*read, strict=True)
    gone = {name for its in assays if its.facts.groups for name in its.facts.groups.excluded}
    if unknown := [name for name in names_in(reading.get("exclude")) if name not in gone]:
        samples = listing((n for its in assays if its.replicates for n in its.replicates.names), 40)
        known = f" They are: {samples}." * bool(samples)
        raise InputError(EXCLUDE, f": no group has a sample called {listing(unknown)}.{known}")
    rule = reading.get("collapse", COLLAPSE.default)
    data = match_experiment(joined(list(assays)), matcher, rule, matches)
    for matched in data.assays:
        assay = matched.assay
        # A long table of markers can have a group with none among the nodes.
        empty = np.isnan(assay.change[:, matched.feature]).all(axis=1)
        if empty.all() if assay.facts.cohort or assay.facts.by else empty.any():
            name = assay.facts.conditions[int(np.argmax(empty))]
            name += f" of {assay.facts.table}" * (len(assays) > 1)
            raise InputError(f"The column {name} has no value for any node of {network.name}.")
    return data


def match_experiment(
    experiment: Experiment, matcher: Matcher, rule: Collapse, matches: Sequence[Match | None]
) -> MatchedExperiment:
    """Link an experiment's features to a network's nodes, however few of them match.

    Parameters
    ----------
    experiment
        What was measured.
    matcher
        Holds the network, the ID map and the gene table.
    rule
        How `collapse` is to choose among a node's antibodies or sites.
    matches
        For each assay, the match of its identifiers if the caller has it already, or else None.
    """
    assays = (
        _link(assay, matcher, rule, match or matcher.link(assay.name, assay.features.identifiers))
        for assay, match in zip(experiment.assays, matches, strict=True)
    )
    return MatchedExperiment(experiment, matcher.network, tuple(assays))


def _link(assay: Assay, matcher: Matcher, rule: Collapse, match: Match) -> MatchedAssay:
    """Turn the match of an assay's identifiers into links, with the facts for the summary."""
    network, features = matcher.network, assay.features
    match = corrected_match(match, matcher, features)
    if features.distinct:
        match = match.in_any_case()
    if rule == "auto":  # in a cohort nothing changes, and a site varies more than its protein
        rule = "total" if assay.facts.cohort else "strongest"
    unmatched, is_panel = match.unmatched, len(features) <= PANEL
    dates = list(filter(DATE.fullmatch, unmatched[~are_words(unmatched)]))
    has_value = np.bincount(match.nodes, assay.has_value[match.rows], len(network.nodes)) > 0
    missing = np.flatnonzero(
        ~has_value & ~matcher.is_chemical & (network.molecules.kind == PROTEIN)
    )
    hubs = network.labels[missing[np.argsort(-network.degrees[missing], kind="stable")[:10]]]
    sites, placement = place_sites(match, matcher, features)
    facts = ValueFacts(
        **vars(assay.facts),
        node_column=match.node_column,
        id_map=matcher.id_map.table.name if matcher.id_map else None,
        matched_rows=int(match.matched.sum()),
        empty_rows=int((match.matched & ~assay.has_value).sum()),
        collapse=rule,
        nodes_with_a_value=int(has_value.sum()),
        genes_without=len(missing),
        genes_without_examples=list(hubs),
        unmatched_examples=list(dict.fromkeys(unmatched[:50]))[:5] if is_panel else [],
        dates=dates[:50],
        looks_like_antibodies=has_bare_antibody_names(features)
        and not matcher.id_map
        and 3 * len(unmatched) > len(features),
        placement=placement,
        genes=_gene_facts(matcher, match, has_value, missing),
    )
    member = (match.slots - len(network.nodes)).clip(min=-1)
    labels = _node_labels(matcher, features, match)
    names = labels, _feature_symbols(matcher, features, match, labels)
    return MatchedAssay(assay, match.rows, match.nodes, member, sites, *names, dates, facts)


def _feature_symbols(
    matcher: Matcher, features: Features, match: Match, labels: "pd.Index[str]"
) -> np.ndarray:
    """Name the genes of bare IDs: as the table does, else the gene table, else their node."""
    symbols = np.full(len(features), "", dtype=object)
    if kind_of([genes[0] for genes in features.genes[:200] if genes]) == "names":
        return symbols
    is_own = match.slots < len(labels)  # and not a family's
    symbols[match.rows[is_own]] = labels.to_numpy()[match.slots[is_own]]
    if matcher.genes and match.species:
        genes = gene_of(matcher.genes.table, match.identifiers, match.species)
        symbols[genes >= 0] = matcher.genes.table.symbols_of(genes[genes >= 0])
    return np.where(features.symbols == "", symbols, features.symbols)


def _node_labels(matcher: Matcher, features: Features, match: Match) -> "pd.Index[str]":
    """Return the network's labels, with symbols from the gene table or the assay for bare IDs."""
    network, genes = matcher.network, matcher.genes
    labels = network.labels
    if genes and genes.label_is_id.any():
        return labels.where(~genes.label_is_id | (genes.symbols == ""), genes.symbols)
    if labels is not network.names or not features.symbols.any():
        return labels
    if (genes or match.node_column != "name") and kind_of(network.names[:200]) == "names":
        return labels  # which are gene symbols already
    symbols = np.full(len(match.node_of), "", dtype=object)
    symbols[match.slots] = features.symbols[match.rows]
    return network.names_or(symbols[: len(labels)])


def _gene_facts(matcher: Matcher, match: Match, has_value: Bools, without: Ints) -> GeneFacts:
    """Count the nodes that owe their value to the gene table or, of those `without` one, might."""
    if matcher.genes is None:
        return GeneFacts(could_match=_could_match(matcher, match, without))
    disputes = tuple(matcher.genes.disputes.values())
    if match.by_gene is None:
        return GeneFacts(disputes=disputes)
    labels, nodes = matcher.network.labels, match.nodes
    links = np.flatnonzero(match.by_gene & (labels[nodes] != match.identifiers[match.rows]))
    links = links[has_value[nodes[links]]]
    nodes, first = np.unique(nodes[links], return_index=True)
    rows = match.rows[links[first]]
    degree = matcher.network.degrees[nodes]
    is_obscure = np.array([bool(_OBSCURE.search(name)) for name in match.identifiers[rows]], bool)
    shown = np.lexsort((-degree, is_obscure))[:_EXAMPLES]
    examples = tuple(f"{labels[nodes[k]]} = {match.identifiers[rows[k]]}" for k in shown)
    return GeneFacts(len(nodes), examples, disputes)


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
