"""Give a table's sites the numbers that they have on a network's proteins.

Only half of a rodent's sites have their human number, and isoforms and paralogues differ too. So a
site is placed by the residues around it: the table's own window, or else its protein's sequence.
"""

from dataclasses import replace
from itertools import chain, pairwise

import numpy as np
import pandas as pd

from cyplugin.base import limits
from cyplugin.base.errors import InputError
from cyplugin.base.options.tables import Organism
from cyplugin.inputs.genes.gene_table import SPECIES, counterparts, gene_of, keys_of
from cyplugin.inputs.genes.matching import Match, Matcher
from cyplugin.inputs.genes.node_genes import NodeGenes
from cyplugin.inputs.genes.sequences import Sequences
from cyplugin.inputs.genes.species import differ, network_species
from cyplugin.model.experiment import PANEL, Feature, Features
from cyplugin.model.facts.species import SpeciesFacts
from cyplugin.model.sites import Site
from engine.alignment import FLANK, LEAST_AGREEMENT, WIDTH, Residues, place_windows, windows_at
from engine.base import Bools, Ints, TooManyPairsError


def corrected_match(match: Match, matcher: Matcher, features: Features) -> Match:
    """Match a table's rows anew where their sites or their species show them to be other genes.

    TRP53 is p53 once the table is known to be the mouse's. The antibody PDK1_pS241 is to PDPK1,
    which is also called PDK1, because the gene PDK1 has no serine at 241.
    """
    nodes, name, species = matcher.genes, match.table.name, features.species
    if nodes is None or matcher.id_map or not match.key:
        return match
    if species in SPECIES and species != match.species and match.species == "human":
        return matcher.link(name, match.identifiers, species)
    if nodes.sequences and features.are_antibodies and species in ("human", None):
        meant = _meant_by_aliases(nodes, nodes.sequences(), features)
        if meant:
            pairs = zip(match.identifiers, features.genes, strict=True)
            names = np.array([own and meant.get(genes, own) for own, genes in pairs], dtype=object)
            return replace(matcher.link(name, names), identifiers=match.identifiers)
    return match


def _meant_by_aliases(
    nodes: NodeGenes, sequences: Sequences, features: Features
) -> dict[tuple[str, ...], str]:
    """Find the names of several genes of which only one has the stated sites, and its symbol."""
    meant: dict[tuple[str, ...], str] = {}
    for feature in features:
        if len(feature.genes) == 1 and any(feature.sites):
            found = nodes.table.called(keys_of(feature.genes))
            genes = found.gene[nodes.table.are_of("human", found.gene)]
            proteins = sequences.of_gene[genes]
            fits = np.ones(len(genes), dtype=bool)
            for site in feature.sites[0]:
                fits &= sequences.at(proteins, np.array(site.position)) == ord(site.residue)
            own = gene_of(nodes.table, np.array(feature.genes, dtype=object), "human")[0]
            if fits.sum() == 1 and sequences.of_gene[own] >= 0 and genes[fits][0] != own:
                meant[feature.genes] = nodes.table.symbols_of(genes[fits])[0]
    return meant


def place_sites(
    match: Match, matcher: Matcher, features: Features
) -> tuple[np.ndarray, SpeciesFacts]:
    """Place the sites of each link between a row and a node on the node's protein.

    Returns
    -------
    For each link a tuple of those sites that have a counterpart, and the facts for the summary.
    """
    nodes, labels = matcher.genes, matcher.network.labels.to_numpy()[match.nodes]
    species = features.species, network_species(matcher.network, nodes, match.nodes)
    is_foreign = differ(*species)
    facts = SpeciesFacts(*species, is_foreign, by_orthologue=bool(is_foreign and match.species))
    placed = np.empty(len(match.rows), dtype=object)
    placed.fill(())
    links = np.flatnonzero(features.is_site[match.rows])
    if nodes and nodes.sequences:
        _check_limit(len(links), limits.MAX_PLACED_SITES, "sites on the network's proteins")
    rows = list(features.take(match.rows[links]))
    stated = list(map(Feature.sites_on, rows, labels[links]))
    count = sum(map(len, stated))
    if count == 0:  # as of peptides that have yet to be found in their proteins
        lacking = len(links) > PANEL and not (nodes and nodes.sequences)
        return placed, replace(facts, lacks_sequences=lacking)
    if nodes and nodes.sequences and (is_foreign or not features.are_antibodies):
        genes = nodes.named.firsts(len(match.node_of))[match.slots[links]]
        sites = _by_sequence(nodes, rows, stated, genes, facts)
        moved = sum(len(set(new).difference(old)) for new, old in zip(sites, stated, strict=True))
        facts = replace(facts, sites=count, renumbered=moved)
    else:
        sites = [
            () if is_foreign or _is_paralogue(row, gene) else tuple(own)
            for row, gene, own in zip(rows, labels[links], stated, strict=True)
        ]
        facts = replace(facts, lacks_sequences=is_foreign or len(features) > PANEL)
    placed[links] = np.fromiter(sites, dtype=object, count=len(sites))
    return placed, replace(facts, withheld=count - sum(map(len, sites)))


def _is_paralogue(row: Feature, gene: str) -> bool:
    """Return True if a row's position is in its first protein, and `gene` is another of them."""
    if not row.accession or len(set(row.sites)) != 1:
        return False
    return gene.casefold() in (other.casefold() for other in row.genes[1:])


def _by_sequence(
    nodes: NodeGenes,
    rows: list[Feature],
    stated: list[list[Site]],
    gene: Ints,
    facts: SpeciesFacts,
) -> list[tuple[Site, ...]]:
    """Place the `stated` sites of some `rows`, each on its `gene` of the network."""
    assert nodes.sequences is not None
    sequences = nodes.sequences()
    source, target, is_own = _proteins(nodes, sequences, rows, gene, facts)
    link = np.repeat(np.arange(len(rows)), list(map(len, stated)))
    source, target, is_own = source[link], target[link], is_own[link]
    sites = list(chain.from_iterable(stated))
    residue, position = np.array([(ord(site.residue), site.position) for site in sites]).T

    windows = _stated_windows(rows, stated)
    is_stated = windows[:, FLANK] == residue
    index = sequences.indices(source, position)
    fits = sequences.residues[index] == residue
    around = windows_at(sequences.residues, index.clip(min=FLANK))
    # On its own protein a site keeps its number, unless its window or its isoform says otherwise.
    is_isoform = np.array(["-" in row.accession for row in rows])[link]
    is_there = fits & ((windows == around).sum(axis=1) >= LEAST_AGREEMENT)
    stays = is_own & np.where(is_stated & (target >= 0), is_there, fits | ~is_isoform)
    windows[~is_stated] = around[~is_stated]
    sought = np.flatnonzero(~stays & (is_stated | fits) & (target >= 0))
    found, spans = position * stays, sequences.spans[target[sought]]
    try:
        found[sought] = place_windows(
            windows[sought], sequences.residues, spans, limits.MAX_SITE_COMPARISONS
        )
    except TooManyPairsError as error:
        _check_limit(error.args[0], limits.MAX_SITE_COMPARISONS, "residues to compare with sites")
    letters = np.where(stays, residue, sequences.at(target, found))
    for k in np.flatnonzero((found > 0) & ((found != position) | (letters != residue))).tolist():
        sites[k] = Site(chr(letters[k]), int(found[k]))
    kept = np.flatnonzero(found)
    sites, bounds = [sites[k] for k in kept.tolist()], link[kept].searchsorted(range(len(rows) + 1))
    return [tuple(sites[start:stop]) for start, stop in pairwise(bounds.tolist())]


def _proteins(
    nodes: NodeGenes, sequences: Sequences, rows: list[Feature], gene: Ints, facts: SpeciesFacts
) -> tuple[Ints, Ints, Bools]:
    """Return each row's protein and that of its node's `gene`, and mark where they are one."""
    table = nodes.table

    def protein_in(species: Organism | None) -> Ints:
        if species not in SPECIES:
            return np.full(len(gene), -1)
        return sequences.of_gene[counterparts(table, gene, species)]

    target = protein_in(facts.network if facts.network in SPECIES else nodes.species)
    source = protein_in(facts.table) if facts.differ else target
    if facts.differ and facts.table in SPECIES:  # Ins1 and Ins2 are both INS
        codes, names = pd.factorize(np.array([";".join(row.genes) for row in rows], dtype=object))
        own = gene_of(table, names, facts.table)[codes]
        is_alone = np.array([len(row.genes) == 1 for row in rows])
        source = np.where(is_alone & (own >= 0), sequences.of_gene[own], source)
    named = sequences.called([row.accession or "".join(row.genes[:1]) for row in rows])
    is_named = (named >= 0) & np.array([len(set(row.sites)) == 1 for row in rows])
    source = np.where(is_named, named, source)
    # A gene can have several proteins, and a node several genes.
    is_same_gene = (sequences.gene[named] == gene) | (gene < 0) | (sequences.gene[named] < 0)
    target = np.where(is_named & is_same_gene & (not facts.differ), named, target)
    return source, target, (source == target) & (not facts.differ)


def _stated_windows(rows: list[Feature], stated: list[list[Site]]) -> Residues:
    """Return the table's window of each site, cut or filled to `WIDTH`. Blanks stand for none."""
    texts = []
    for row, sites in zip(rows, stated, strict=True):
        own = dict(zip(row.sites[0], row.windows, strict=False)) if row.windows and sites else {}
        for site in sites:
            window = own.get(site, "")
            start = len(window) // 2 - FLANK
            window = window[max(start, 0) : start + WIDTH] * (len(window) > LEAST_AGREEMENT)
            texts.append(window.center(WIDTH))
    codes = np.frombuffer("".join(texts).encode("ascii", "replace"), np.uint8)
    return codes.reshape(-1, WIDTH).copy()


def _check_limit(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise InputError(
            f"The table has {count:,} {what}, and the limit for placing sites by sequence is "
            f"{limit:,}. Give a table with one row for each site, or with fewer sites."
        )
