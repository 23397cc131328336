"""Say what the gene table did for a match, or could do, and whether species differ."""

import re

import numpy as np

from cyplugin.inputs.values.identifiers import kind_of
from cyplugin.inputs.values.labels import genes_in
from cyplugin.inputs.values.match import Match
from cyplugin.inputs.values.matching import Matcher
from cyplugin.model.cells import as_one_text, column_text
from cyplugin.model.facts.genes import GeneFacts
from cyplugin.model.measurements import Features
from engine.base import Ints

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
