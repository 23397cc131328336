"""Functional-similarity edges among the nodes of a network, from GO terms or pathways."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from cyplugin.analyses.augment import THRESHOLD
from cyplugin.analyses.common.matching import matcher_of
from cyplugin.base.errors import InputError
from cyplugin.base.limits import MAX_COMPARISONS, MAX_SIMILAR_PAIRS
from cyplugin.base.options import Progress
from cyplugin.base.wording import Line, Message, counted, without_endings
from cyplugin.inputs.gene_sets import GeneSets
from cyplugin.inputs.genes.identifiers import join
from cyplugin.model.facts.statements import Statement
from cyplugin.model.network import Network
from engine import similarity
from engine.base import Ints, Matrix, TooManyPairsError


@dataclass(frozen=True)
class SimilarityFacts:
    """The edges that came from one kind of annotation."""

    files: str
    sets: int
    genes: int
    matched_genes: int
    threshold: float | None
    """For GO terms. Pathways have none."""
    edges: int

    def statements(self) -> list[Statement]:
        """Count the edges, and say what they are not."""
        shared = "a pathway" if self.threshold is None else "specific Gene Ontology terms"
        text = f"Genes that share {shared} were joined by {counted(self.edges, 'new edge')}."
        caution = "Edges of similarity are no evidence that two genes interact."
        return [Statement("Found", text), Statement("How sure", caution)]

    def lines(self) -> list[Line]:
        """Say how many edges were added, and from what."""
        rule = "a pathway" if self.threshold is None else f"GO terms (product < {self.threshold:g})"
        sentence = (
            f"{counted(self.edges, 'edge')} between genes that share {rule}; the network had "
            f"{self.matched_genes:,} of the {counted(self.genes, 'gene')} in {self.files}"
        )
        return [("Similar", sentence)]

    def methods(self) -> str:
        """State the rule, with its numbers."""
        source = without_endings(self.files)
        rule = (
            f"that shared a pathway ({source}; {counted(self.sets, 'pathway')})"
            if self.threshold is None
            else f"for which the product, over their shared Gene Ontology terms ({source}; "
            f"{counted(self.sets, 'term')}), of each term's fraction of the {self.genes:,} "
            f"annotated genes was below {self.threshold:g}"
        )
        added = counted(self.edges, "undirected functional-similarity edge")
        return f"We added {added} between genes {rule}."


def similar_genes(
    network: Network,
    files: Sequence[GeneSets],
    threshold: float | None,
    *,
    all_genes: bool,
    progress: Progress,
) -> tuple[pd.DataFrame, SimilarityFacts]:
    """Return undirected edges between genes that share GO terms or pathways, and their summary.

    Parameters
    ----------
    network
        The nodes to link.
    files
        The gene sets, which are pooled.
    threshold
        For GO terms, the product of the shared terms' frequencies below which genes are linked.
        None links any two genes that share a set.
    all_genes
        Also link the annotated genes that the network lacks.
    """
    sets = _together(files)
    nodes, genes = sets.nodes_of_genes(matcher_of(network)).nonzero()
    names, matched = network.names.to_numpy()[nodes], len(np.unique(genes))
    if all_genes:
        new = np.setdiff1d(np.arange(len(sets.genes)), genes)
        names, genes = np.append(names, sets.genes[new]), np.append(genes, new)
    used, gene_of_name = np.unique(genes, return_inverse=True)
    members, sizes = sets.annotation[used], sets.annotation.sum(axis=0)
    pairs = _gene_pairs(sets, members, threshold, progress)
    smallest = similarity.smallest_shared(members, sizes, pairs)
    node_of_name, node_names = pd.factorize(names, sort=True)
    source, target, pair = _node_pairs(pairs, gene_of_name, node_of_name)
    edges = pd.DataFrame(
        {
            "source": node_names[source],
            "target": node_names[target],
            "interaction": "shared-pathway" if threshold is None else "shared-go-terms",
            "directed": False,
            "sign": 0,
            "transcriptional": False,
            "origin": "pathways" if threshold is None else "GO terms",
            "gene_set": np.array(list(sets.sets), dtype=object)[smallest[pair]],
        }
    )
    counts = len(sets.sets), len(sets.genes), matched
    return edges, SimilarityFacts(sets.name, *counts, threshold, len(edges))


def _together(files: Sequence[GeneSets]) -> GeneSets:
    sets: dict[str, list[str]] = {}
    for file in files:
        for name, genes in file.sets.items():
            sets.setdefault(name, []).extend(genes)
    return GeneSets(" and ".join(file.name for file in files), sets)


def _node_pairs(pairs: Ints, gene_of_name: Ints, node_of_name: Ints) -> tuple[Ints, Ints, Ints]:
    """Return each linked pair of nodes once, with the first pair of genes that links it.

    A gene can be several nodes, and a family's node several genes.
    """
    pair, first = join(pairs[:, 0], gene_of_name)
    kept, second = join(pairs[pair, 1], gene_of_name)
    low, high = np.sort([node_of_name[first[kept]], node_of_name[second]], axis=0)
    _, once = np.unique(low * len(node_of_name) + high, return_index=True)
    once = once[low[once] != high[once]]
    return low[once], high[once], pair[kept[once]]


def _gene_pairs(
    sets: GeneSets, members: Matrix, threshold: float | None, progress: Progress
) -> Ints:
    """Return the similar pairs of genes, or raise an error if there are too many.

    `members` is genes by `sets`, and `threshold` is as for `similar_genes`.
    """
    advice = (
        "Leave out the largest sets."
        if threshold is None
        else Message(
            "Use direct annotations, without the terms above them, or a lower ", THRESHOLD, "."
        )
    )
    present = members.sum(axis=0)
    if present @ (present - 1) / 2 > MAX_COMPARISONS:
        raise InputError(
            f"The sets in {sets.name} hold more than the limit of {MAX_COMPARISONS:,} pairs of "
            "genes to compare. Leave out the largest sets."
        )
    try:
        if threshold is None:
            return similarity.sharing_a_set(members, MAX_SIMILAR_PAIRS, progress)
        shares = sets.annotation.sum(axis=0) / len(sets.genes)
        return similarity.similar_by_terms(members, shares, threshold, MAX_SIMILAR_PAIRS, progress)
    except TooManyPairsError:
        raise InputError(
            f"{sets.name} links more than the limit of {MAX_SIMILAR_PAIRS:,} pairs of genes. ",
            advice,
        ) from None
