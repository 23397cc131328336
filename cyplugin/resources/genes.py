"""The gene table: HGNC, mouse genes and orthologues. Every run uses it once it is cached."""

from collections.abc import Iterable
from functools import lru_cache

import numpy as np

from cyplugin.base.errors import InputError
from cyplugin.base.options import GET_GENES
from cyplugin.base.options.tables import ID_MAP
from cyplugin.base.wording import say
from cyplugin.inputs.genes.gene_table import Genes, build_genes
from cyplugin.inputs.genes.identifiers import kind_of
from cyplugin.inputs.genes.node_genes import NodeGenes, node_genes
from cyplugin.model import vocabulary
from cyplugin.model.cells import text
from cyplugin.model.network import Network
from cyplugin.model.network.molecules import PROTEIN
from cyplugin.resources.cache import CachedFile
from cyplugin.resources.catalogue import GROUPS
from cyplugin.resources.parsed import parsed
from cyplugin.resources.versions import cached, is_rerun, note, using
from engine.base import Bools, silent

PARTS = GROUPS["genes"].members


def genes_of(network: Network) -> NodeGenes | None:
    """Identify a network's nodes as genes. Returns None without the gene table, or any match."""
    if not (copies := held(PARTS)):
        return None
    if genes := node_genes(_table(tuple(copies)), network):
        for copy in copies:
            note(copy.version)
    return genes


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
            say("For human or mouse, use {} once. For other species, give {}.", GET_GENES, ID_MAP),
        )


@lru_cache(maxsize=1)
def _table(copies: tuple[CachedFile, ...]) -> Genes:
    def build() -> dict[str, np.ndarray]:
        return vars(build_genes(*(copy.read() for copy in copies)))

    return Genes(**parsed("genes", copies, build))


def held(names: Iterable[str]) -> list[CachedFile]:
    """Return the cached files of these resources, or an empty list if any is missing.

    Their use is not recorded: the caller does that if they turn out to matter.
    """
    with using(silent):
        copies = list(map(cached, names))
    return list(filter(None, copies)) if all(copies) else []
