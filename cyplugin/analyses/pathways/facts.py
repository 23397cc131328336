"""What was ranked, how, and what came first."""

from dataclasses import dataclass

import numpy as np

from cyplugin.analyses.pathways.painting import Painted
from cyplugin.analyses.pathways.ranking import Ranked
from cyplugin.base.options.methods import RESTART
from cyplugin.base.wording import Line, counted, listing
from cyplugin.inputs.pathways.collection import Collection
from cyplugin.model.facts.network import NetworkFacts
from engine.statistics.gene_sets import CORRELATION, LEAST_GENES

_LISTED = 5


@dataclass(frozen=True)
class CollectionFacts(NetworkFacts):
    """The pathways, whose different boxes stand in for a network's nodes."""

    pathways: int

    @classmethod
    def of(cls, collection: Collection) -> "CollectionFacts":
        """Count them."""
        nodes = len(collection.molecules)
        return cls(collection.name, nodes, 0, [], None, [], [], len(collection.titles))

    def lines(self) -> list[Line]:
        """Give their number."""
        return [("Pathways", f"{self.name}: {self._size}")]

    def methods(self) -> str:
        """Describe them for a paper."""
        return f"The network was the collection {self.name}: {self._size}."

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
    conditions: int
    painted: int
    with_flux: int

    @classmethod
    def of(cls, ranked: Ranked, painted: list[Painted]) -> "RankingFacts":
        """Gather them."""
        data, fdr, ids = ranked.data, ranked.found.fdr, list(ranked.collection.files)
        first = zip(ranked.order, ranked.standings[:_LISTED], strict=False)
        best = [f"{ranked.collection.titles[k]} ({ids[k]}), {standing}" for k, standing in first]
        return cls(
            tested=ranked.tested,
            background=len(np.unique(ranked.gene_of[~np.isnan(ranked.size).all(axis=0)])),
            fdr=data.facts.changed_fdr,
            found=int((fdr <= data.facts.changed_fdr).any(axis=0).sum()),
            best=best,
            without_p=[c.name for c in data.conditions if c.name not in data.facts.tested],
            conditions=len(data.conditions),
            painted=len(painted),
            with_flux=sum(one.scored is not None for one in painted),
        )

    def lines(self) -> list[Line]:
        """Count the findings, and list the best."""
        tested = f"{counted(self.tested, 'pathway')} with {LEAST_GENES} or more measured genes"
        found = f"{self.found or 'none'} at an FDR of {self.fdr:g} or less"
        lines = [("Ranked", f"{tested}; {found}" + " in any condition" * (self.conditions > 1))]
        lines += [("" if place else "Best", one) for place, one in enumerate(self.best)]
        if self.without_p:
            warning = (
                f"With no replicates or p-values in {listing(self.without_p, 3)}, the FDR is "
                "against shuffled genes only. A pathway of noisy genes can reach it by chance"
            )
            lines.append(("Warning", warning))
        return lines

    def methods(self) -> str:
        """Describe the test for a paper."""
        sentences = [
            f"The {counted(self.tested, 'pathway')} with at least {LEAST_GENES} measured genes "
            "were tested by the sum of their genes' normal scores of absolute change, among "
            f"{counted(self.background, 'gene')}, allowing for a correlation of {CORRELATION} "
            "between genes (Wu and Smyth, 2012, doi:10.1093/nar/gks461)."
        ]
        if len(self.without_p) < self.conditions:
            sentences.append(
                "Where rows had p-values, a pathway took the larger of that test's p-value and "
                "Simes's combination of its rows' (Simes, 1986, doi:10.1093/biomet/73.3.751)."
            )
        sentences.append(
            "P-values were adjusted by Benjamini and Hochberg's method in each condition."
        )
        if self.with_flux:
            sentences.append(
                f"On {self.with_flux} of the {self.painted} painted pathways, edge flux was "
                f"computed with a restart probability of {RESTART.default}."
            )
        return " ".join(sentences)
