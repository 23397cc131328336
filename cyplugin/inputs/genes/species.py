"""Tell the species of a table or a network: by its IDs, its sites' residues, or its symbols."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd
import scipy.special

from cyplugin.base.options.tables import Organism
from cyplugin.inputs.genes.gene_table import SPECIES, Genes, gene_of, species_of
from cyplugin.inputs.genes.identifiers import Names, genes_in, kind_of
from cyplugin.inputs.genes.matching import Matcher
from cyplugin.inputs.genes.node_genes import NodeGenes
from cyplugin.model.cells import as_one_text, text
from cyplugin.model.experiment import PANEL, Features
from cyplugin.model.network import Network
from cyplugin.model.sites import Site
from engine.base import Ints

_SAMPLE, _FEW = 1_000, 0.1
_SPELLINGS: dict[Organism, str] = {"human": r"[A-Z][A-Z\d]{2,}", "rodent": r"[A-Z][a-z][a-z\d]+"}
_MARKS: dict[Organism, re.Pattern[str]] = {
    "mouse": re.compile(r"_MOUSE\b|\0(?:ENSMUS|Trp[567]3|Gm\d{3}|H2-|\w+Rik\b)"),
    "rat": re.compile(r"_RAT\b|\0(?:ENSRNO|RGD\d{6}|RT1-|AABR\d)"),
}
"""Names that only one rodent has. Most symbols are the same in mouse, rat and hamster."""
_LEAST_FIT, _ENOUGH_SITES = 0.65, 30
"""Over 80% of a table's sites fit its own species' sequences, and about half a relative's."""
_NEAR, _MOST_NEAR_MISSES, _CHANCE, _MOST_SITES = 3, 0.25, 0.01, 20_000
"""Of the sites on or this near a known human one, up to 21% miss it in human tables, and 34% or
more in rodents'."""


def table_species(features: Features, matcher: Matcher) -> Organism | None:
    """Return the species of a table's rows, or None if nothing tells it.

    `matcher` brings the network and, if the user has them, the gene table and the sequences.
    """
    nodes, has_sites = matcher.genes, features.is_site.any()
    # An antibody is called Akt, and mostly numbered as for human, whatever it is used on.
    is_bare = has_bare_antibody_names(features) and (features.are_antibodies or not has_sites)
    sample = features.take(np.arange(0, len(features), 1 + len(features) // _SAMPLE))
    genes = np.array([own[0] if own else "" for own in sample.genes], dtype=object)
    if nodes is None:
        written = [gene for name in sample.identifiers for gene in genes_in(name)]
        species = _by_spelling(written, features.identifiers.tolist())
        species = None if is_bare else species or _by_spelling(genes.tolist(), [])
        is_foreign = species == "human" and (
            _are_foreign(genes, sample.accessions, matcher.network)
            or _miss_known_sites(features, matcher.network)
        )
        return "other" if is_foreign else species
    accessions = sample.accessions[sample.accessions != ""]
    if species := _by_gene_table(nodes.table, accessions):
        return species
    # An ID map may have replaced the genes by another species'.
    columns = [genes] if is_bare and matcher.id_map else [features.identifiers, genes]
    species = next(filter(None, (_by_gene_table(nodes.table, own) for own in columns)), None)
    if not has_sites or (features.are_antibodies and species == "human"):
        return species
    if nodes.sequences:
        sites = [(g, own[0][0]) for g, own in zip(genes, sample.sites, strict=True) if any(own[:1])]
        return _by_residues(nodes, sites, species)
    accessions = accessions if len(accessions) else sample.identifiers
    if species != "human":
        return species
    if kind_of(accessions) == "UniProt accessions":
        return species if _by_gene_table(nodes.table, accessions) else "other"
    return "other" if _miss_known_sites(features, matcher.network) else species


def network_species(network: Network, nodes: NodeGenes | None, matched: Ints) -> Organism | None:
    """Return the species whose numbering a network's sites have, or None if nothing tells it.

    Without the gene table, the labels of the `matched` nodes tell, since those are genes.
    """
    labels = np.asarray(network.labels, dtype=object)
    if nodes is None:
        symbols = labels[matched[:: 1 + len(matched) // _SAMPLE]].tolist()
        return _by_spelling(symbols, symbols)
    if nodes.species == "human":
        return "human"
    species = _by_gene_table(nodes.table, labels) or nodes.species
    if nodes.sequences is None:
        return species
    edges, site, sites = network.effects.each_site(network.effects.has_site)
    genes = nodes.symbols[network.target[edges]]
    return _by_residues(nodes, [(g, sites[k]) for g, k in zip(genes, site, strict=True)], species)


def differ(first: Organism | None, second: Organism | None) -> bool:
    """Return True if two species are known to differ.

    >>> differ("mouse", "rat"), differ("rodent", "rat"), differ("rodent", "human")
    (True, False, True)
    """
    both = {first, second}
    return len(both) == 2 and None not in both and ("rodent" not in both or "human" in both)


def has_bare_antibody_names(features: Features) -> bool:
    """Return True for a panel whose identifiers are the antibodies' names, with no genes beside."""
    is_panel = features.distinct and len(features) <= PANEL
    return is_panel and bool((features.labels == features.identifiers).all())


def _are_foreign(genes: np.ndarray, accessions: np.ndarray, network: Network) -> bool:
    """Return True if a network has many of some `genes`, but under other `accessions`."""
    shared = accessions[pd.Index(genes).isin(network.labels) & (accessions != "")]
    if len(shared) < _ENOUGH_SITES:
        return False
    columns = (text(cells) for _, cells in network.nodes.items())
    known = {name for own in columns if kind_of(own) == "UniProt accessions" for name in own}
    same = sum(accession.partition("-")[0] in known for accession in shared)
    return bool(known) and same < _FEW * len(shared)


def _miss_known_sites(features: Features, network: Network) -> bool:
    """Return True if too many sites lie just beside the network's, as another species' do.

    An orthologue is often a few residues longer or shorter, which shifts the numbers of its sites.
    """
    rows = np.flatnonzero(features.is_site)
    if len(rows) < _ENOUGH_SITES or features.are_antibodies:
        return False
    edges, site, sites = network.effects.each_site(network.effects.has_site)
    targets = network.labels[network.target[edges]]
    known = {(gene, sites[k]) for gene, k in zip(targets, site, strict=True)}
    sample = features.take(rows[:: 1 + len(rows) // _MOST_SITES])
    stated = {(row.genes[0], row.sites[0][0]) for row in sample if any(row.sites[:1])}
    misses = sum(
        any(
            (gene, Site(own.residue, own.position + shift)) in known
            for shift in range(-_NEAR, _NEAR + 1)
        )
        for gene, own in stated - known
    )
    count = misses + len(stated & known)
    return bool(scipy.special.bdtrc(misses - 1, count, _MOST_NEAR_MISSES) < _CHANCE)


def _by_marks(names: Sequence[str]) -> Organism | None:
    whole = as_one_text(names)
    counts = {species: len(marks.findall(whole)) for species, marks in _MARKS.items()}
    return max(counts, key=counts.__getitem__) if any(counts.values()) else None


def _by_spelling(symbols: list[str], names: Sequence[str]) -> Organism | None:
    """Go by the letter case of `symbols`, and by the marks of a rodent among all `names`."""
    marked = _by_marks(names)
    if kind_of(symbols) != "names":
        return marked
    for species, symbol in _SPELLINGS.items():
        if len(list(filter(re.compile(symbol).fullmatch, symbols))) > max(2, 0.7 * len(symbols)):
            return species if species == "human" else marked or species
    return marked


def _by_gene_table(table: Genes, names: np.ndarray) -> Organism | None:
    species = species_of(table, Names(names, genes_in))
    if species in (None, "human") or kind_of(filter(None, names)) != "names":
        return species
    return _by_marks(names.tolist()) or "rodent"


def _by_residues(
    nodes: NodeGenes, sites: list[tuple[str, Site]], named: Organism | None
) -> Organism | None:
    """Return the species whose proteins have the stated residues, whatever the symbols' case.

    `sites` are pairs of a gene and a site on it. The species that their names suggest, `named`,
    stands unless another clearly fits better, or none fits.
    """
    assert nodes.sequences is not None
    if not sites or named is None:
        return named
    sequences, names = nodes.sequences(), np.array([gene for gene, _ in sites], dtype=object)
    stated = np.array([(ord(site.residue), site.position) for _, site in sites])
    known, fits = pd.DataFrame(), pd.DataFrame()
    for species in SPECIES:
        proteins = sequences.of_gene[gene_of(nodes.table, names, species)]
        known[species] = proteins >= 0
        fits[species] = sequences.at(proteins, stated[:, 1]) == stated[:, 0]
    best = named if named in SPECIES else "mouse"
    for rival in SPECIES:
        differing = known[best] & known[rival] & (fits[best] != fits[rival])
        wins, losses = (int(fits[species][differing].sum()) for species in (rival, best))
        best = rival if wins > 2 * losses + 2 * (named != "rodent" or rival == "human") else best
    count, fitting = known[best].sum(), fits[best].sum()
    return "other" if count >= _ENOUGH_SITES and fitting < _LEAST_FIT * count else best
