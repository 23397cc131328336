"""Sets of genes, and which nodes of a network are in them."""

from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np
import pandas as pd

from cyplugin.base.errors import InputError
from cyplugin.base.options import GET_GENES
from cyplugin.base.wording import listing, say
from cyplugin.inputs.files import Source, is_file, read_file, split_line
from cyplugin.inputs.genes.identifiers import kind_of
from cyplugin.inputs.genes.matching import Matcher
from cyplugin.inputs.tables.table import Table
from engine.base import Matrix
from engine.graph import incidence


@dataclass(frozen=True)
class GeneSets:
    """Named sets of genes, such as GO terms or pathways."""

    name: str
    sets: dict[str, list[str]]

    @cached_property
    def genes(self) -> "pd.Index[str]":
        """Every gene that is in a set, once."""
        index: pd.Index[str] = pd.Index(dict.fromkeys(chain(*self.sets.values())), dtype=str)
        return index

    @cached_property
    def annotation(self) -> Matrix:
        """Genes by sets: 1 where the gene is in the set."""
        rows = self.genes.get_indexer(pd.Index(chain(*self.sets.values()), dtype=str))
        columns = np.repeat(np.arange(len(self.sets)), list(map(len, self.sets.values())))
        return incidence(rows, columns, (len(self.genes), len(self.sets))).sign()

    def nodes_of_genes(self, matcher: Matcher) -> Matrix:
        """Return nodes by genes: 1 where the node is the gene, or a family that holds it."""
        network, table = matcher.network, Table(self.name, pd.DataFrame({"gene": self.genes}))
        try:
            match = matcher.match(table, "gene")
        except InputError:
            theirs, ours = list(self.genes[:200]), list(network.labels[:200])
            raise InputError(
                f"Almost no gene in {self.name} is a node of {network.name}. It has "
                f"{kind_of(theirs)} such as {listing(theirs[:4])}, and the nodes have "
                f"{kind_of(ours)} such as {listing(ours[:4])}. Use a GMT file of the same species "
                "and kind of identifier.",
                "" if matcher.genes else say(" For human and mouse, {} is enough.", GET_GENES),
            ) from None
        return incidence(match.nodes, match.rows, (len(network.nodes), len(self.genes))).sign()

    def membership(self, matcher: Matcher) -> Matrix:
        """Return nodes by sets, in the order of `sets`: 1 where the node is in the set."""
        return (self.nodes_of_genes(matcher) @ self.annotation).sign()


def read_gmt(source: Source | GeneSets) -> GeneSets:
    """Read a GMT file, gzipped or not. Lines that repeat a name add to its set."""
    if isinstance(source, GeneSets):
        return source
    if not is_file(source):
        raise InputError("Gene sets are given as the path of a GMT file.")
    file = read_file(source)
    sets: dict[str, list[str]] = {}
    for number, line in enumerate(file.text().split("\n"), start=1):
        cells = split_line(line, "\t")
        if not any(cells) or cells[0].startswith("#"):
            continue
        if len(cells) < 2 or not cells[0]:
            raise InputError(
                f"Line {number} of {file.name} is not GMT, which has a set's name, a description "
                "and then its genes, with tabs between them."
            )
        sets.setdefault(cells[0], []).extend(filter(None, cells[2:]))
    sets = {name: list(dict.fromkeys(genes)) for name, genes in sets.items() if genes}
    if not sets:
        raise InputError(
            f"{file.name} has no genes. In GMT they follow a set's name and a description, with "
            "tabs between them."
        )
    return GeneSets(file.name, sets)
