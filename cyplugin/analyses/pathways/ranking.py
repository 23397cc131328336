"""Test and rank a collection's pathways: `pathways.tsv`, and the summary's facts about it."""

from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
import pandas as pd

from cyplugin.analyses.pathways import SHOW
from cyplugin.base.errors import InputError
from cyplugin.base.options.methods import RESTART
from cyplugin.base.wording import Line, counted, listing, without_endings
from cyplugin.inputs.genes.matching import Matcher
from cyplugin.inputs.networks.pathway_collection import Collection
from cyplugin.model.experiment import Experiment, find_condition
from cyplugin.model.facts.statements import NOT_A_TEST, Statement, joined, note
from cyplugin.model.facts.walks import NETWALK_PAPER
from cyplugin.model.matches import MatchedAssay
from cyplugin.model.network.facts import NetworkFacts
from cyplugin.model.values import Values
from engine.base import Floats, Ints, Matrix
from engine.graph import incidence
from engine.statistics.gene_sets import (
    CORRELATION,
    LEAST_GENES,
    Ranking,
    best_of,
    best_ranking,
    rank_pathways,
)

_ENOUGH_PATHWAYS = 100
"""From this many pathways on, the background is the genes that are in some pathway. Those are
better studied than the table's other genes, and more highly expressed."""
_LEADING = 10
"""How many of a pathway's most changed genes `pathways.tsv` names."""
_LISTED, _NAMED = 5, 3
"""How many of the best pathways the summary lists, and how many the findings name."""


@dataclass(frozen=True)
class AssayRanking:
    """The test of each pathway in one assay. Rows that name the same genes count as one.

    Arrays have a row for each condition of the whole experiment.
    """

    links: MatchedAssay
    gene_of: Ints
    """The gene of each row of the table."""
    members: Matrix
    """Pathways by measured genes."""
    size: Floats
    """How much each row changed, or NaN if it takes no part."""
    moves: Floats
    """1 for a row that rose, -1 for one that fell, and else 0."""
    found: Ranking

    @classmethod
    def of(cls, collection: Collection, links: MatchedAssay, whole: Experiment) -> "AssayRanking":
        """Test every pathway of `collection` in an assay of the experiment `whole`."""
        assay = links.assay
        gene_of = pd.factorize(assay.features.genes)[0]
        has_value = assay.has_value[links.feature]
        shape = len(collection.molecules), gene_of.max() + 1
        genes = incidence(links.node[has_value], gene_of[links.feature[has_value]], shape)
        members = (collection.members @ genes).sign()
        least = [assay.facts.least_change(bool(tested)) for tested in assay.tested]
        size = (np.abs(assay.shrunken) - np.array(least)[:, None]).clip(min=0)
        if len(collection.titles) >= _ENOUGH_PATHWAYS:
            size[:, (members.sum(axis=0) == 0)[gene_of]] = np.nan
        rows_of = incidence(gene_of, np.arange(len(gene_of)), (shape[1], len(gene_of)))
        found = rank_pathways(members, rows_of, size, assay.unadjusted_p)
        spread = partial(whole.in_all_conditions, assay)
        moves = spread(np.where(assay.changed, np.sign(assay.change), 0.0), 0.0)
        found = Ranking(spread(found.score), spread(found.p), spread(found.fdr))
        return cls(links, gene_of, members, spread(size), moves, found)

    def changed(self, sign: int) -> np.ndarray:
        """Count each pathway's genes that have a row which changed one way."""
        genes = [np.bincount(self.gene_of, marks) > 0 for marks in self.moves == sign]
        return np.asarray(self.members @ np.transpose(genes), dtype=int).T

    def leading(self, labels: np.ndarray, condition: Ints) -> list[str]:
        """Name, by the nodes' `labels`, the genes that changed most in each pathway's condition."""
        count = self.members.shape[1]
        names, sizes = np.empty(count, dtype=object), np.zeros((len(self.size), count))
        names[self.gene_of[self.links.feature]] = labels[self.links.node]
        conditions, rows = np.nonzero(self.moves)
        np.fmax.at(sizes, (conditions, self.gene_of[rows]), self.size[conditions, rows])
        leading = []
        members = np.split(self.members.indices, self.members.indptr[1:-1])
        for genes, size in zip(members, (sizes[k] for k in condition), strict=True):
            first = genes[np.argsort(-size[genes], kind="stable")[:_LEADING]]
            leading.append(", ".join(dict.fromkeys(names[first[size[first] > 0]])))
        return leading


@dataclass(frozen=True)
class Ranked:
    """The test of each pathway in each condition, by the assay in which it stands out most."""

    collection: Collection
    data: Values
    assays: list[AssayRanking]
    found: Ranking
    chosen: int | None
    """The condition that the user asked to go by."""

    @classmethod
    def of(cls, collection: Collection, data: Values, show: str | None) -> "Ranked":
        """Test every pathway of `collection`, to whose molecules `data` was matched.

        `show` names the condition to order by. By default each pathway goes by its best.
        """
        chosen = None if show is None else find_condition(data.conditions, show, SHOW)
        assays = [
            AssayRanking.of(collection, values.matched, data.experiment) for values in data.assays
        ]
        found = best_ranking([assay.found for assay in assays])
        if np.isnan(found.score).all():
            raise InputError(
                f"No pathway in {collection.name} has {LEAST_GENES} or more genes with a value in "
                f"{data.facts.table}, and others beside them to be compared with."
            )
        return cls(collection, data, assays, found, chosen)

    @cached_property
    def tested(self) -> int:
        """How many pathways have a score. They come first."""
        return int((~np.isnan(self.found.score).all(axis=0)).sum())

    @cached_property
    def condition(self) -> Ints:
        """For each pathway, the condition that it goes by: the chosen one, or else its best."""
        if self.chosen is not None:
            return np.full(len(self.collection.titles), self.chosen)
        return best_of(self.found.p, self.found.score)

    @cached_property
    def order(self) -> Ints:
        """The pathways, best first."""
        cells = self.condition, np.arange(len(self.condition))
        is_untested = np.isnan(self.found.score).all(axis=0)
        return np.lexsort((-self.found.score[cells], self.found.p[cells], is_untested))

    @property
    def shown(self) -> int:
        """The condition of the best pathway."""
        return int(self.condition[self.order[0]])

    @cached_property
    def standings(self) -> list[str]:
        """Each scored pathway's FDR in words or, for bare ratios, its score. The best is first."""
        conditions, best = self.data.conditions, self.order[: self.tested]
        cells = self.condition[best], best
        numbers = zip(self.found.fdr[cells], self.found.score[cells], cells[0], strict=True)
        return [
            (f"score {score:.1f}, not tested" if np.isnan(fdr) else f"FDR {fdr:.2g}")
            + (f" in {conditions[k]}" if len(conditions) > 1 else "")
            for fdr, score, k in numbers
        ]

    def table(self, matcher: Matcher) -> pd.DataFrame:
        """Make `pathways.tsv`."""
        found, collection, assays = self.found, self.collection, self.assays
        cells = self.condition, np.arange(len(self.condition))
        best = best_of(  # each pathway's assay
            np.array([assay.found.p[cells] for assay in assays]),
            np.array([assay.found.score[cells] for assay in assays]),
        )
        labels = np.asarray(matcher.network.labels, dtype=object)
        if matcher.genes:
            labels = np.where(matcher.genes.symbols == "", labels, matcher.genes.symbols)
        genes = np.choose(best, [assay.members.sum(axis=1).astype(int) for assay in assays])
        columns = {"id": [*collection.files], "name": collection.titles, "genes": genes}
        quantities = {"fdr": found.fdr, "p": found.p, "score": found.score}
        for way, sign in (("up", 1), ("down", -1)):
            quantities[way] = np.choose(best, [assay.changed(sign) for assay in assays])
        if len(assays) > 1:
            names = self.data.experiment.labels
            columns["assay"] = [names[k] for k in best]
            quantities |= {
                f"{k}_fdr": assay.found.fdr for k, assay in zip(names, assays, strict=True)
            }
        for quantity, rows in quantities.items():
            for condition, row in zip(self.data.conditions, rows, strict=True):
                columns[f"{quantity}_{condition}"] = row
        leading = [assay.leading(labels, self.condition) for assay in assays]
        columns["leading"] = [leading[k][row] for row, k in enumerate(best)]
        return pd.DataFrame(columns).iloc[self.order].reset_index(drop=True)


@dataclass(frozen=True)
class CollectionFacts(NetworkFacts):
    """The size of the collection, whose distinct molecules count as the network's nodes."""

    pathways: int

    @classmethod
    def of(cls, collection: Collection) -> "CollectionFacts":
        """Count a collection's pathways and molecules."""
        nodes = len(collection.molecules)
        return cls(collection.name, nodes, 0, [], None, [], [], len(collection.titles))

    def statements(self) -> list[Statement]:
        """Name the collection."""
        return [note(f"The collection is {self.name}: {self._size}.")]

    def lines(self) -> list[Line]:
        """Return the summary's line about the collection."""
        return [("Pathways", f"{self.name}: {self._size}")]

    def methods(self) -> str:
        """Return the methods paragraph's sentence about the collection."""
        return f"The network was the collection {without_endings(self.name)}: {self._size}."

    @property
    def _size(self) -> str:
        return f"{counted(self.pathways, 'pathway')}, with {counted(self.nodes, 'different node')}"


@dataclass(frozen=True)
class RankingFacts:
    """The test, and its outcome."""

    tested: int
    background: int
    """How many genes the pathways' own were compared with, those included."""
    fdr: float
    found: int
    """How many pathways reach that FDR in some condition."""
    best: list[str]
    without_p: list[str]
    """The conditions whose rows have no p-values."""
    assays: int
    conditions: int
    painted: int
    with_flux: int

    @classmethod
    def of(cls, ranked: Ranked, painted: int, with_flux: int) -> "RankingFacts":
        """Summarise a ranking. Of the `painted` pathways, `with_flux` have edge flux."""
        data, fdr, ids = ranked.data, ranked.found.fdr, list(ranked.collection.files)
        first = zip(ranked.order, ranked.standings[:_LISTED], strict=False)
        best = [f"{ranked.collection.titles[k]} ({ids[k]}), {standing}" for k, standing in first]
        return cls(
            tested=ranked.tested,
            background=max(
                len(np.unique(assay.gene_of[~np.isnan(assay.size).all(axis=0)]))
                for assay in ranked.assays
            ),
            fdr=data.facts.changed_fdr,
            found=int((fdr <= data.facts.changed_fdr).any(axis=0).sum()),
            best=best,
            without_p=[
                c.name for c, row in zip(data.conditions, fdr, strict=True) if np.isnan(row).all()
            ],
            assays=len(ranked.assays),
            conditions=len(data.conditions),
            painted=painted,
            with_flux=with_flux,
        )

    def statements(self) -> list[Statement]:
        """Name the best pathways, unless the test finds none."""
        of, level = counted(self.tested, "pathway"), f"at an FDR of {self.fdr:g}"
        is_tested = len(self.without_p) < self.conditions
        if is_tested and not self.found:
            text = f"Of {of}, none is significant {level}, so their order is only a ranking."
            return [Statement("Found", text)]
        best = "; ".join(self.best[: min(self.found or _NAMED, _NAMED)])
        said = [Statement("Found", f"The pathways whose genes changed most are: {best}.")]
        if is_tested:
            where = " in some condition" if self.conditions > 1 else ""
            text = f"Of {of}, {self.found:,} changed more than other genes did{where}, {level}."
            said.append(Statement("How sure", text + " Pathways that share genes rank together."))
        if self.without_p:
            where = f"In {joined(self.without_p)}, with" if is_tested else "With"
            text = f"{where} no replicates or p-values, the order of pathways is {NOT_A_TEST}."
            said.append(Statement("How sure", text))
        return said

    def lines(self) -> list[Line]:
        """Count the findings, and list the best."""
        tested = f"{counted(self.tested, 'pathway')} with {LEAST_GENES} or more measured genes"
        if len(self.without_p) < self.conditions:
            tested += f"; {self.found or 'none'} at an FDR of {self.fdr:g} or less"
            if self.conditions > 1:
                tested += " in any condition"
        if self.without_p:
            tested += f". {self._untested}"
        best = [("" if place else "Best", one) for place, one in enumerate(self.best)]
        return [("Ranked", tested), *best]

    @property
    def _untested(self) -> str:
        where = listing(self.without_p, 3)
        return f"With no replicates or p-values in {where}, this is a ranking, not a test"

    def methods(self) -> str:
        """Describe the test for a paper."""
        sentences = [
            f"The {counted(self.tested, 'pathway')} with at least {LEAST_GENES} measured genes "
            "were scored by the sum of their genes' normal scores of absolute change, among "
            f"{counted(self.background, 'gene')}, allowing for a correlation of {CORRELATION} "
            "between genes (Wu and Smyth, 2012, doi:10.1093/nar/gks461)."
        ]
        if len(self.without_p) < self.conditions:
            sentences.append(
                "A pathway took the larger of that score's p-value and Simes's combination of its "
                "rows' own (Simes, 1986, doi:10.1093/biomet/73.3.751). P-values were adjusted by "
                "Benjamini and Hochberg's method in each condition."
            )
        if self.assays > 1:
            sentences.append(
                "Each assay was tested by itself, and a pathway took its least p-value, multiplied "
                "by the number of assays that tested it."
            )
        if self.without_p:
            sentences.append(f"{self._untested}.")
        if self.with_flux:
            sentences.append(
                f"On {self.with_flux} of the {self.painted} painted pathways, lines were coloured "
                f"by edge flux ({NETWALK_PAPER}; restart probability {RESTART.default}), which "
                "took no part in the ranking."
            )
        return " ".join(sentences)
