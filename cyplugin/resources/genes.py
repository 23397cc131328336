"""The gene table, which every run uses once the user has fetched it."""

from collections.abc import Iterable
from functools import lru_cache

import numpy as np

from cyplugin.inputs.genes.gene_table import Genes, build_genes
from cyplugin.inputs.genes.node_genes import NodeGenes, node_genes
from cyplugin.model.network import Network
from cyplugin.resources.cache import Copy
from cyplugin.resources.catalogue import GROUPS
from cyplugin.resources.parsed import parsed
from cyplugin.resources.using import at_hand, note, using
from engine.base import silent

PARTS = GROUPS["genes"].members


def genes_of(network: Network) -> NodeGenes | None:
    """Identify a network's nodes, if the user has the gene table and they are in it."""
    if not (copies := held(PARTS)):
        return None
    if genes := node_genes(_table(tuple(copies)), network):
        for copy in copies:
            note(copy.version)
    return genes


@lru_cache(maxsize=1)
def _table(copies: tuple[Copy, ...]) -> Genes:
    def build() -> dict[str, np.ndarray]:
        return vars(build_genes(*(copy.read() for copy in copies)))

    return Genes(**parsed("genes", copies, build))


def held(names: Iterable[str]) -> list[Copy]:
    """Return all of some resources or none, and keep them out of the record until they serve."""
    with using(silent):
        copies = list(map(at_hand, names))
    return list(filter(None, copies)) if all(copies) else []
