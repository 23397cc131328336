"""Which gene sets the genes of a group of edges are enriched for, against shuffled runs."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np
import pandas as pd
from scipy import sparse

from cyplugin.analyses.common.matching import matcher_of
from cyplugin.analyses.common.scored import ScoredNetwork
from cyplugin.base.errors import InputError
from cyplugin.base.options import Progress
from cyplugin.base.wording import Line, counted, without_endings
from cyplugin.inputs.gene_sets import GeneSets
from cyplugin.model.facts.statements import Statement, joined
from cyplugin.model.values import Values
from cyplugin.result import Result
from engine.base import Floats, Ints, Matrix, in_blocks
from engine.flux import rough_flux
from engine.statistics.gene_sets import Overlaps, over_representation
from engine.statistics.shuffles import shuffles

MIN_SET_SIZE = 3
"""A set with fewer measured genes is not tested."""
FDR = 0.05
_BEST = 3
_SHUFFLES, _FEWER_SHUFFLES = 199, 99
_LARGE_RUN = 500_000
"""With more edges times conditions than this, the fewer shuffles are run."""


@dataclass(frozen=True)
class Groups:
    """Groups of edges of one kind, such as clusters, and the rule that chose them."""

    edges: dict[str, Ints]
    """Each group's edges, as rows of the network."""
    conditions: list[int]
    """The conditions that the rule looks at."""
    rule: Callable[[Floats], Sequence[Ints]]
    """Given the flux of the network's `lines` in those, list the columns of each group."""


@dataclass(frozen=True)
class EnrichmentFacts:
    """What was tested, and what came out best."""

    file: str
    sets: int
    tested: int
    background: int
    shuffles: int
    seed: int
    best: dict[str, dict[str, float]]
    """For each group, its best significant sets with their FDR."""

    def statements(self) -> list[Statement]:
        """Name each group's best sets."""
        said = [
            f"Over-represented gene sets ({group}): "
            f"{joined(f'{name} (FDR {fdr:.2g})' for name, fdr in best.items())}."
            for group, best in self.best.items()
            if best
        ]
        none = f"No gene set is over-represented at an FDR of {FDR:g}."
        return [Statement("Found", text) for text in said or [none]]

    def lines(self) -> list[Line]:
        """Return a heading and a sentence for each fact."""
        tested = (
            f"{self.tested:,} of {self.sets:,} in {self.file} tested, against {self.shuffles} "
            f"shuffles of {counted(self.background, 'measured gene')}"
        )
        lines = [("Gene sets", tested)]
        for group, best in self.best.items():
            found = ", ".join(f"{name} (FDR {fdr:.2g})" for name, fdr in best.items())
            lines.append(("", f"{group}: {found or f'none at FDR {FDR}'}"))
        return lines

    def methods(self) -> str:
        """Describe the test for a paper."""
        return (
            f"The measured genes of each of {counted(len(self.best), 'group')} of edges were "
            f"tested for over-representation of the {counted(self.tested, 'gene set')} in "
            f"{without_endings(self.file)} "
            f"that had at least {MIN_SET_SIZE} of the network's {self.background:,} "
            f"measured genes. The groups were chosen anew in each of {self.shuffles} permutations "
            f"of the gene labels (seed {self.seed}), from an approximation of their flux. A set's "
            "p-value was the upper tail of a negative binomial distribution fitted to its own "
            "overlaps in all runs, with mean and variance proportional to the size of the group. "
            "False discovery rates, over all sets and groups, were estimated from the p-values of "
            "the permuted runs."
        )


@dataclass(frozen=True)
class Background:
    """The measured genes of a network, and the sets that have enough of them."""

    genes: np.ndarray
    sets: np.ndarray
    membership: Matrix
    """Genes by sets."""
    ends: Ints
    """The two genes of each edge, or -1 for an end that is not measured."""

    @classmethod
    def of(cls, data: Values, sets: GeneSets) -> "Background":
        """Match the sets to the nodes that have a value. Nodes of one name are one gene."""
        network = data.network
        genes = pd.Series(network.names)[data.has_value].drop_duplicates()
        membership = sets.membership(matcher_of(network))[genes.index.to_numpy()]
        tested = np.flatnonzero(membership.sum(axis=0) >= MIN_SET_SIZE)
        if len(tested) == 0:
            raise InputError(
                f"No set in {sets.name} has {MIN_SET_SIZE} or more measured genes of "
                f"{network.name}. Use gene sets of the same species and kind of identifier."
            )
        names = np.array(list(sets.sets), dtype=object)[tested]
        ends = pd.Index(genes).get_indexer(network.names)[network.pairs]
        return cls(genes.to_numpy(), names, membership[:, tested], ends)

    def test(self, kinds: Sequence[Groups], shuffled: list[list[Ints]]) -> Overlaps:
        """Test every set in every group, against the groups of `shuffled` runs."""
        real = [edges for kind in kinds for edges in kind.edges.values()]
        runs = [self._genes_of(groups) for groups in (real, *shuffled)]
        kind_of = np.repeat(range(len(kinds)), [len(kind.edges) for kind in kinds])
        return over_representation(self.membership, runs, kind_of)

    def table(self, found: Overlaps, row: int, edges: Ints) -> pd.DataFrame:
        """List the sets that share a gene with one group's `edges`, best first."""
        genes = self._genes_of([edges]).indices
        names, shared = self.genes[genes], self.membership[genes].T.tolil().rows
        table = pd.DataFrame(
            {
                "gene_set": self.sets,
                "overlap": found.overlap[row],
                "expected": found.expected[row],
                "set_size": self.membership.sum(axis=0).astype(int),
                "group_size": len(genes),
                "p": found.p[row],
                "fdr": found.fdr[row],
                "genes": ["|".join(sorted(names[rows])) for rows in shared],
            }
        )
        return table[table["overlap"] > 0].sort_values("p", kind="stable")

    def _genes_of(self, groups: list[Ints]) -> Matrix:
        genes = np.arange(len(self.genes))
        return sparse.csr_array([np.isin(genes, self.ends[edges]) for edges in groups], dtype=float)


def with_enrichment(
    result: Result,
    scored: ScoredNetwork,
    sets: GeneSets,
    kinds: Sequence[Groups],
    seed: int,
    progress: Progress,
) -> Result:
    """Add the table `enrichment`, and its summary.

    Parameters
    ----------
    result, scored
        The result of the run, and the flux behind it.
    sets
        The gene sets to test.
    kinds
        The groups of edges to test them in.
    seed
        Of the shuffles.
    """
    background = Background.of(scored.data, sets)
    shuffled = shuffled_groups(scored, kinds, seed, progress)
    found = background.test(kinds, shuffled)
    groups = enumerate(group for kind in kinds for group in kind.edges.items())
    tables = {name: background.table(found, row, edges) for row, (name, edges) in groups}
    facts = EnrichmentFacts(
        file=sets.name,
        sets=len(sets.sets),
        tested=len(background.sets),
        background=len(background.genes),
        shuffles=len(shuffled),
        seed=seed,
        best={
            group: dict(table.loc[table["fdr"] <= FDR, ["gene_set", "fdr"]].to_numpy()[:_BEST])
            for group, table in tables.items()
        },
    )
    table = pd.concat(tables, names=["group"]).reset_index("group").reset_index(drop=True)
    return replace(
        result,
        summary=replace(result.summary, analyses=[*result.summary.analyses, facts]),
        tables=result.tables | {"enrichment": table},
    )


def shuffled_groups(
    scored: ScoredNetwork, kinds: Sequence[Groups], seed: int, progress: Progress
) -> list[list[Ints]]:
    """Shuffle, walk and apply each rule again. Return the edges of the groups of each shuffle.

    A gene's values in all conditions move together, among the genes that have any. The arguments
    are those of `with_enrichment`.
    """
    scores, lines = scored.scores, scored.lines
    conditions = np.unique(np.concatenate([kind.conditions for kind in kinds]))
    ratios = scores.flow.ratios[1 + conditions]  # as the walk took them
    moving = np.flatnonzero(~np.isnan(scores.values[conditions]).all(axis=0))
    count = _SHUFFLES if len(conditions) * len(lines) <= _LARGE_RUN else _FEWER_SHUFFLES
    # A block with no peer would keep its values in place, and hide a finding.
    donors = list(islice(shuffles(scored.data.sources(moving), seed, max_block=1), count))
    arcs = scored.network.arrays(None, reverse_transcription=True)
    ends = arcs.source[lines], arcs.target[lines], ~arcs.directed[lines]
    flux_of = rough_flux(scores.flow, scores.restart, *ends)
    found: list[list[Ints]] = [[] for _ in donors]

    def run(block: slice) -> None:
        for donor, groups in zip(donors[block], found[block], strict=True):
            shuffled = ratios.copy()
            shuffled[:, moving] = ratios[:, moving[donor]]
            flux = flux_of(shuffled)
            for kind in kinds:
                chosen = kind.rule(flux[np.searchsorted(conditions, kind.conditions)])
                groups += [lines[columns] for columns in chosen]

    progress("Shuffling gene labels", 0)
    for done in in_blocks(run, count, 1):
        progress("Shuffling gene labels", done)
    return found
