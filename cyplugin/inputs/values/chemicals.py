"""Keep genes and metabolites apart, where their names differ in letter case or not at all."""

import re

import numpy as np

from cyplugin.model.network import Network
from cyplugin.model.network.molecules import CHEMICAL
from engine.base import Bools

_LIKE_GENES = ["cAMP", "cGMP", "Ca2+"]
"""Metabolites in any network or table, which would pass for genes."""
_GENE = re.compile(r"[A-Z\d-]+|[A-Z][a-z\d]{1,4}")


def chemical_nodes(network: Network) -> Bools:
    """Mark the metabolites and drugs."""
    return np.asarray((network.molecules.kind == CHEMICAL) | network.names.isin(_LIKE_GENES))


def plausible(names: np.ndarray, nodes: np.ndarray, is_chemical: Bools) -> Bools:
    """Mark the links of a row's name and a node's that do not join a gene and a metabolite.

    A name such as PC or CAMP is a metabolite's only if it is spelled as the node's, in a table
    that has other metabolites or no genes.
    """
    fine = np.ones(len(names), dtype=bool)
    for name in _LIKE_GENES:
        fine &= is_chemical | (names != name)
    links = np.flatnonzero(is_chemical)
    like_gene = np.array([bool(_GENE.fullmatch(name)) for name in names[links]], dtype=bool)
    has_chemicals = not like_gene.all() or is_chemical.all()
    fine[links[like_gene]] = has_chemicals & (names == nodes)[links[like_gene]]
    return fine
