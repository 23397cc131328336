"""The gene table: genes, orthologues and protein sequences. Runs use what of it is cached."""

from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache, partial

import numpy as np
import pandas as pd

from cyplugin.base.errors import InputError
from cyplugin.base.options import GET_GENES
from cyplugin.base.options.tables import ID_MAP
from cyplugin.base.wording import say
from cyplugin.inputs.genes.gene_table import SPECIES, Genes, build_genes, protein_genes
from cyplugin.inputs.genes.identifiers import kind_of
from cyplugin.inputs.genes.node_genes import NodeGenes, node_genes
from cyplugin.inputs.genes.sequences import Sequences, build_sequences, read_fasta
from cyplugin.model import vocabulary
from cyplugin.model.cells import text
from cyplugin.model.network import Network
from cyplugin.model.network.molecules import PROTEIN
from cyplugin.resources.cache import CachedFile
from cyplugin.resources.catalogue import GROUPS
from cyplugin.resources.parsed import parsed
from cyplugin.resources.versions import cached, is_rerun, note, using
from engine.base import Bools, silent

*PARTS, _RAT = GROUPS["genes"].members
"""The table works without the last, which earlier releases did not fetch."""


def genes_of(network: Network) -> NodeGenes | None:
    """Identify a network's nodes as genes. Returns None without the gene table, or any match."""
    if not (copies := held(PARTS)):
        return None
    parts, proteomes = (*copies, *held([_RAT])), tuple(held(GROUPS["sequences"].members))
    if (genes := node_genes(_table(parts, proteomes), network)) is None:
        return None
    for copy in (*parts, *proteomes):
        note(copy.version)
    return replace(genes, sequences=partial(_sequences, parts, proteomes)) if proteomes else genes


def require_gene_table(
    network: Network, column: str, matched: Bools, table: str, identifiers: Iterable[str]
) -> None:
    """Raise if some genes of a pathway can be matched only through the missing gene table.

    Curators give each box an ID from any database. A table of Entrez IDs then reaches only the
    boxes that happen to have one, and the rest would pass for genes that were not measured. A
    rerun is exempt, since it uses no resource that its first run lacked.

    Parameters
    ----------
    network
        A pathway, or the molecules of a collection.
    column
        The node column that the table was matched to.
    matched
        Which nodes got a value.
    table, identifiers
        The table's name, and the identifier of each of its rows.
    """
    if not vocabulary.is_a("xref_column", column) or held(PARTS) or is_rerun():
        return
    kind, ids = kind_of(identifiers), text(network.nodes[column])
    missed = ids[~matched & (network.molecules.kind == PROTEIN) & (ids != "")]
    if count := sum(kind_of([one]) != kind for one in missed):
        raise InputError(
            f"{table} has {kind}, but {network.name} knows {count:,} of its genes by other IDs, "
            "so their values would be missed. ",
            say(
                "For human, mouse or rat, use {} once. For other species, give {}.",
                GET_GENES,
                ID_MAP,
            ),
        )


@lru_cache(maxsize=1)
def _table(parts: tuple[CachedFile, ...], proteomes: tuple[CachedFile, ...]) -> Genes:
    def build() -> dict[str, np.ndarray]:
        hgnc, mouse, hcop, string, *rat = (copy.read() for copy in parts)
        proteins = [read_fasta(copy.read()) for copy in proteomes]
        return vars(build_genes(hgnc, mouse, hcop, string, next(iter(rat), None), proteins))

    return Genes(**parsed("genes", [*proteomes, *parts], build))


@lru_cache(maxsize=1)
def _sequences(parts: tuple[CachedFile, ...], proteomes: tuple[CachedFile, ...]) -> Sequences:
    def build() -> dict[str, np.ndarray]:
        table, proteins = _table(parts, proteomes), [read_fasta(copy.read()) for copy in proteomes]
        genes = np.concatenate(list(map(partial(protein_genes, table), proteins, SPECIES)))
        return vars(build_sequences(pd.concat(proteins), genes, len(table.symbols)))

    return Sequences(**parsed("sequences", [*proteomes, *parts], build))


def held(names: Iterable[str]) -> list[CachedFile]:
    """Return the cached files of these resources, or an empty list if any is missing.

    Their use is not recorded: the caller does that if they turn out to matter.
    """
    with using(silent):
        copies = list(map(cached, names))
    return list(filter(None, copies)) if all(copies) else []
