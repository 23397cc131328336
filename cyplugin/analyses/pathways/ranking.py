"""From a table that is matched to a collection, to `pathways.tsv`."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from cyplugin.analyses.pathways import SHOW
from cyplugin.base.errors import InputError
from cyplugin.inputs.pathways.collection import Collection
from cyplugin.inputs.values.matching import Matcher
from cyplugin.model.condition import find_condition
from cyplugin.model.values import Values
from engine.base import Floats, Ints, Matrix
from engine.graph import marking
from engine.statistics.gene_sets import LEAST_GENES, Ranking, rank_pathways

_ENOUGH_PATHWAYS = 100
"""So many have genes enough to compare each with. Those are better studied than the table's others,
and more highly expressed."""
_LEADING = 10


@dataclass(frozen=True)
class Ranked:
    """A collection's pathways, tested. A gene is all the rows that name the same genes."""

    collection: Collection
    data: Values
    gene_of: Ints
    """For each row."""
    members: Matrix
    """Pathways by measured genes."""
    size: Floats
    """How much each row changed in each condition, or NaN if it takes no part."""
    found: Ranking
    chosen: int | None
    """The condition that the user asked to go by."""

    @classmethod
    def of(cls, collection: Collection, data: Values, show: str | None) -> "Ranked":
        """Test every pathway in every condition."""
        measurements, links = data.measurements, data.rows.links
        chosen = None if show is None else find_condition(data.conditions, show, SHOW)
        gene_of = pd.factorize(measurements.features.genes)[0]
        has_value = measurements.has_value[links.row]
        shape = len(collection.molecules), gene_of.max() + 1
        genes = marking(links.node[has_value], gene_of[links.row[has_value]], shape)
        members = (collection.members @ genes).sign()
        least = [measurements.facts.least_change(bool(tested)) for tested in measurements.tested]
        size = (np.abs(measurements.shrunken) - np.array(least)[:, None]).clip(min=0)
        if len(collection.titles) >= _ENOUGH_PATHWAYS:
            size[:, (members.sum(axis=0) == 0)[gene_of]] = np.nan
        fdr = np.full_like(size, np.nan) if measurements.fdr is None else measurements.fdr
        rows_of = marking(gene_of, np.arange(len(gene_of)), (shape[1], len(gene_of)))
        found = rank_pathways(members, rows_of, size, fdr)
        if np.isnan(found.p).all():
            raise InputError(
                f"No pathway in {collection.name} has {LEAST_GENES} or more genes with a value in "
                f"{data.facts.table}, and others beside them to be compared with."
            )
        return cls(collection, data, gene_of, members, size, found, chosen)

    @cached_property
    def tested(self) -> int:
        """How many pathways have a p-value. They come first."""
        return int((~np.isnan(self.found.p).all(axis=0)).sum())

    @cached_property
    def condition(self) -> Ints:
        """For each pathway, the condition that it goes by: the chosen one, or else its best."""
        if self.chosen is not None:
            return np.full(len(self.collection.titles), self.chosen)
        return np.asarray(np.nan_to_num(self.found.p, nan=2).argmin(axis=0))

    @cached_property
    def order(self) -> Ints:
        """The pathways, best first."""
        cells = self.condition, np.arange(len(self.condition))
        is_untested = np.isnan(self.found.p).all(axis=0)
        return np.lexsort((-self.found.score[cells], self.found.p[cells], is_untested))

    @property
    def shown(self) -> int:
        """The condition of the best pathway."""
        return int(self.condition[self.order[0]])

    @cached_property
    def standings(self) -> list[str]:
        """Each tested pathway's FDR in words, best first."""
        conditions, best = self.data.conditions, self.order[: self.tested]
        return [
            f"FDR {self.found.fdr[k, row]:.2g}" + f" in {conditions[k]}" * (len(conditions) > 1)
            for row, k in zip(best, self.condition[best], strict=True)
        ]

    def table(self, matcher: Matcher) -> pd.DataFrame:
        """Make `pathways.tsv`."""
        found, collection = self.found, self.collection
        columns = {"id": [*collection.files], "name": collection.titles}
        table = pd.DataFrame(columns).assign(genes=self.members.sum(axis=1).astype(int))
        quantities = {"fdr": found.fdr, "p": found.p, "score": found.score}
        quantities |= {"up": self._changed(1), "down": self._changed(-1)}
        numbers = {
            f"{quantity}_{condition}": row
            for quantity, rows in quantities.items()
            for condition, row in zip(self.data.conditions, rows, strict=True)
        }
        table = table.join(pd.DataFrame(numbers | {"leading": self._leading(matcher)}))
        return table.iloc[self.order].reset_index(drop=True)

    def _changed(self, sign: int) -> np.ndarray:
        """Count each pathway's genes that have a row which changed one way."""
        measurements = self.data.measurements
        rows = measurements.changed & (sign * measurements.change > 0)
        genes = [np.bincount(self.gene_of, marks) > 0 for marks in rows]
        return np.asarray(self.members @ np.transpose(genes), dtype=int).T

    def _leading(self, matcher: Matcher) -> list[str]:
        """Name the genes that changed most in each pathway's condition."""
        links, labels = self.data.rows.links, np.asarray(matcher.network.labels, dtype=object)
        if matcher.genes:
            labels = np.where(matcher.genes.symbols == "", labels, matcher.genes.symbols)
        count = self.members.shape[1]
        names, sizes = np.empty(count, dtype=object), np.zeros((len(self.size), count))
        names[self.gene_of[links.row]] = labels[links.node]
        conditions, rows = np.nonzero(self.data.measurements.changed)
        np.fmax.at(sizes, (conditions, self.gene_of[rows]), self.size[conditions, rows])
        leading = []
        members = np.split(self.members.indices, self.members.indptr[1:-1])
        for genes, size in zip(members, (sizes[k] for k in self.condition), strict=True):
            first = genes[np.argsort(-size[genes], kind="stable")[:_LEADING]]
            leading.append(", ".join(dict.fromkeys(names[first[size[first] > 0]])))
        return leading
