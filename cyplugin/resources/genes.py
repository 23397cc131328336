"""The gene table: HGNC, mouse genes and orthologues. Every run uses it once it is cached."""

from collections.abc import Iterable
from functools import lru_cache

import numpy as np

from cyplugin.inputs.genes.building import build_genes
from cyplugin.inputs.genes.nodes import NodeGenes, node_genes
from cyplugin.model.genes import Genes
from cyplugin.model.network import Network
from cyplugin.resources.cache import CachedFile
from cyplugin.resources.catalogue import GROUPS
from cyplugin.resources.parsed import parsed
from cyplugin.resources.versions import cached, note, using
from engine.base import silent

PARTS = GROUPS["genes"].members


def genes_of(network: Network) -> NodeGenes | None:
    """Identify a network's nodes as genes. Returns None without the gene table, or any match."""
    if not (copies := held(PARTS)):
        return None
    if genes := node_genes(_table(tuple(copies)), network):
        for copy in copies:
            note(copy.version)
    return genes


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
