"""Kept against dropped edges: how well their ends correlate in a cohort, as data and in words."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import islice

import numpy as np
import pandas as pd

from cyplugin.analyses.reduce.measured import Measured
from cyplugin.base.options import Progress
from cyplugin.base.wording import Line, counted
from cyplugin.model.facts.statements import Statement, joined
from cyplugin.model.flux_scores import convergence_errors
from cyplugin.model.values import Values
from cyplugin.views.view import View
from engine.base import Bools, Floats, Ints, Matrix, silent
from engine.reduction import Links, without_shortcuts
from engine.statistics.correlation import SMALLEST_P, correlation_evidence, shuffled_p, welch_p
from engine.statistics.shuffles import shuffles

_LEVEL = 0.05
_THINNING = {
    "rank 1": "thinning to rank 1",
    "opening view": "thinning to the opening view",
}

GAMMAS = (0.5, 0.8, 0.9, 0.95, 0.99, 0.999)
"""The values that stability is measured across, beside the run's own."""


@dataclass(frozen=True)
class Contrast:
    """The kept edges of one comparison against its dropped ones: a row of `validation.tsv`."""

    comparison: str
    edges: int
    kept: int
    """How many kept edges have a correlation. `dropped` counts likewise."""
    dropped: int
    kept_log_p: float | None
    """The mean of -log10 p."""
    dropped_log_p: float | None
    kept_abs_r: float | None
    dropped_abs_r: float | None
    p_value: float | None
    """The share of shuffles in which kept edges lead by as much, or None if a group is empty."""
    paper_welch_p: float | None
    """What the paper's test gives, which takes edges to be independent."""

    @property
    def label(self) -> str:
        """What a sentence calls the comparison."""
        return _THINNING.get(self.comparison, f"{self.comparison} edges")

    @property
    def verdict(self) -> str:
        """The p-value, as it is printed."""
        return "not tested" if self.p_value is None else f"p = {self.p_value:.2g}"

    @property
    def welch(self) -> str:
        """The paper's statistic as it is printed, if there is one."""
        if self.paper_welch_p is None:
            return ""
        return (
            f"{self.paper_welch_p:.2g}" if self.paper_welch_p >= SMALLEST_P else f"< {SMALLEST_P:g}"
        )

    def sentence(self) -> str:
        """Give the counts, the means and the test."""
        counts = f"{self.label}, {self.kept:,} kept against {self.dropped:,} dropped"
        if self.p_value is None:
            return f"{counts}: too few to test"
        return (
            f"{counts}: mean -log10 p {self.kept_log_p:.2f} against {self.dropped_log_p:.2f}, "
            f"mean |r| {self.kept_abs_r:.3f} against {self.dropped_abs_r:.3f}, {self.verdict}"
        )


@dataclass(frozen=True)
class Overlap:
    """The edges at one value of gamma, against the run's own: a row of `stability.tsv`."""

    gamma: float
    edges: int
    gained: int
    lost: int
    jaccard: float


@dataclass(frozen=True)
class ValidationFacts:
    """How a reduction fared against a cohort."""

    samples: int
    gamma: float
    undirected: bool
    untested: int
    """How many linked pairs have no correlation."""
    shuffles: int
    seed: int
    contrasts: list[Contrast]
    stability: list[Overlap]

    def statements(self) -> list[Statement]:
        """Say in which comparisons kept edges correlate better."""
        tested = [row for row in self.contrasts if row.p_value is not None]
        if not tested:
            return [Statement("Found", "Too few edges were kept or dropped to compare them.")]
        said = []
        for is_better, verdict in ((True, "better"), (False, "no better")):
            rows = [
                f"{row.label} ({row.verdict})"
                for row in tested
                if (row.p_value is not None and row.p_value <= _LEVEL) == is_better
            ]
            if rows:
                text = f"Kept edges correlate {verdict} than dropped ones for {joined(rows)}."
                said.append(Statement("Found", text))
        shuffles = f"Each p is from {self.shuffles:,} shuffles of the gene labels, unadjusted."
        return [*said, Statement("How sure", shuffles)]

    def lines(self) -> list[Line]:
        """Return a heading and a sentence for each fact."""
        once = "; a pair counts once" if self.undirected else ""
        question = (
            f"Do kept edges correlate better than dropped ones? (against {self.shuffles:,} "
            f"shuffles of the gene labels{once})"
        )
        lines = [("Test", question), *(("", row.sentence()) for row in self.contrasts)]
        if self.untested:
            lines.append(("", f"{counted(self.untested, 'pair')} left out, with no correlation"))
        if welch := self._welch():
            caution = "The paper's Welch test, which also finds differences in noise"
            lines.append(("", f"{caution}: {welch}"))
        overlaps = f"Jaccard index with the edges at other values of gamma: {self._overlaps()}"
        return [*lines, ("Stability", overlaps)]

    def methods(self) -> str:
        """Return the sentences for the methods paragraph."""
        once = ", each undirected pair counting once" if self.undirected else ""
        left_out = welch = ""
        if self.untested:
            left_out = (
                f" We left out {counted(self.untested, 'linked pair')} whose ends shared a "
                "measurement or had too few varying values."
            )
        if self._welch():
            welch = (
                " The one-sided Welch test of the original paper, which treats edges as "
                "independent and is therefore not calibrated, is given for comparison only "
                f"({self._welch()})."
            )
        return (
            "To validate the reduction, the two ends of each edge were correlated across "
            f"{self.samples:,} samples (Pearson){once}.{left_out} Among the edges of each "
            "comparison method, and for thinning by rank, the mean -log10 p of the correlation "
            f"(with p no less than {SMALLEST_P:g}) was compared between kept and dropped edges. "
            f"One-sided p-values for the difference came from {self.shuffles:,} permutations of "
            f"the gene labels (seed {self.seed}), in which genes that shared a measurement moved "
            "together, without correction for multiple tests "
            f"({'; '.join(row.sentence() for row in self.contrasts)}).{welch} The Jaccard index of "
            f"the kept edges with those at other values of gamma was {self._overlaps()}."
        )

    def _welch(self) -> str:
        return ", ".join(f"{row.comparison} {row.welch}" for row in self.contrasts if row.welch)

    def _overlaps(self) -> str:
        others = (row for row in self.stability if row.gamma != self.gamma)
        return ", ".join(f"{row.jaccard:.2f} at {row.gamma:g}" for row in others)


def shuffles_for(pairs: int) -> int:
    """Choose how often to shuffle. Each time looks up every pair."""
    return 9_999 if pairs <= 5_000 else 999


@dataclass(frozen=True)
class Cohort:
    """Matrices with a row for each measured node."""

    node_rows: Matrix
    """The rows of the table that each takes its values from."""
    r: Floats
    log_p: Floats

    @classmethod
    def of(cls, data: Values, nodes: Ints) -> "Cohort":
        """Correlate every two nodes, since a shuffle can make an edge of any two."""
        node_rows = data.sources(nodes)
        return cls(node_rows, *correlation_evidence(data.log2[:, nodes], node_rows))

    def contrasts(
        self,
        ends: Ints,
        splits: Mapping[str, tuple[Bools, Bools]],
        seed: int,
        progress: Progress = silent,
    ) -> list[Contrast]:
        """Compare the kept with the dropped pairs of each split, all in the same shuffles.

        `ends` has the two nodes of each pair, and `splits` is the result of `Pairs.splits`.
        """
        donors = np.array(list(islice(shuffles(self.node_rows, seed), shuffles_for(len(ends)))))
        p = shuffled_p(self.log_p, ends, list(splits.values()), donors, progress)
        return [
            self._contrast(name, ends[kept], ends[dropped], p_value)
            for (name, (kept, dropped)), p_value in zip(splits.items(), p, strict=True)
        ]

    def _contrast(self, name: str, kept: Ints, dropped: Ints, p_value: float) -> Contrast:
        """Summarise one comparison. `kept` and `dropped` have the two nodes of each pair."""
        high, low = (_of_tested(self.log_p, ends) for ends in (kept, dropped))
        return Contrast(
            comparison=name,
            edges=len(kept) + len(dropped),
            kept=len(high),
            dropped=len(low),
            kept_log_p=_mean(high),
            dropped_log_p=_mean(low),
            kept_abs_r=_mean(np.abs(_of_tested(self.r, kept))),
            dropped_abs_r=_mean(np.abs(_of_tested(self.r, dropped))),
            p_value=_known(p_value),
            paper_welch_p=_known(welch_p(high, low)),
        )


def _of_tested(matrix: Floats, ends: Ints) -> Floats:
    cells: Floats = matrix[*ends.T]
    return cells[~np.isnan(cells)]


def _mean(numbers: Floats) -> float | None:
    return float(numbers.mean()) if len(numbers) else None


def _known(number: float) -> float | None:
    return None if np.isnan(number) else float(number)


@dataclass(frozen=True)
class Pairs:
    """The edges of the connectivity method, of which every other method's are a part."""

    table: pd.DataFrame
    """As in `pairs.tsv`."""
    ends: Ints
    """Each pair's two rows among the measured nodes."""
    undirected: bool
    """Whether the network is, so that a pair has one row for both its ways."""
    by_gamma: dict[float, Bools]

    def methods(self) -> dict[str, Bools]:
        """Mark the edges of each comparison method."""
        return {
            "connectivity": np.ones(len(self.table), dtype=bool),
            "shortest-path": self.table["shortest_path"].to_numpy(),
            "direct": self.table["direct"].to_numpy(),
        }

    def splits(self) -> dict[str, tuple[Bools, Bools]]:
        """Mark the kept and the dropped edges of each comparison."""
        kept, shown = self.table["kept"].to_numpy(), self.table["shown"].to_numpy()
        first = self.table["rank"].to_numpy(dtype=float, na_value=np.nan) == 1
        splits = {name: (own & kept, own & ~kept) for name, own in self.methods().items()}
        splits["rank 1"] = first, kept & ~first
        if (kept & ~shown).any():
            splits["opening view"] = shown, kept & ~shown
        return splits

    def stability(self) -> list[Overlap]:
        """Compare the kept edges with those at each value of gamma."""
        kept = self.table["kept"].to_numpy()
        return [
            Overlap(
                gamma=gamma,
                edges=int(other.sum()),
                gained=int((other & ~kept).sum()),
                lost=int((kept & ~other).sum()),
                jaccard=float((kept & other).sum() / (kept | other).sum()),
            )
            for gamma, other in self.by_gamma.items()
        ]


def linked_pairs(
    panel: Measured,
    cohort: Cohort,
    links: Links,
    kept: pd.DataFrame,
    view: View,
    gamma: float,
    progress: Progress,
) -> Pairs:
    """Describe every linked pair: which methods keep it, and how well its ends correlate.

    Parameters
    ----------
    panel, links
        The measured nodes, and the walk's first passages between them.
    cohort
        The correlations between those nodes.
    kept, view
        The edge table and the view of the reduction.
    gamma
        The value that the reduction was made with.
    """
    network, nodes, gammas = panel.network, panel.nodes, sorted({*GAMMAS, gamma})
    kept_at: dict[float, Bools] = {}
    with convergence_errors():
        for other in gammas:
            progress("Trying other values of gamma", len(kept_at) / len(gammas))
            kept_at[other] = without_shortcuts(links.times(other))
    own = kept_at[gamma]
    rank = np.full(own.shape, np.nan)
    rank[own] = kept["rank"]  # both run through the pairs in the order of `nodes`

    shown, (tail, head) = np.zeros_like(own), view.pairs[view.shown].T
    two_way = ~view.directed[view.shown]
    shown[tail, head] = shown[head[two_way], tail[two_way]] = True

    undirected = not network.interactions.directed.any()
    source, target = np.nonzero(np.triu(links.linked) if undirected else links.linked)

    def of_pairs(mask: Bools) -> Bools:
        return np.asarray((mask | mask.T if undirected else mask)[source, target])

    ranks = (np.fmin(rank, rank.T) if undirected else rank)[source, target]
    by_gamma = {other: of_pairs(mask) for other, mask in kept_at.items()}
    table = pd.DataFrame(
        {
            "source": network.names[nodes[source]],
            "target": network.names[nodes[target]],
            "kept": by_gamma[gamma],
            "rank": pd.array(ranks, dtype="Int64"),
            "shown": of_pairs(shown & own),
            "shortest_path": of_pairs(links.shortest_path),
            "direct": of_pairs(links.direct),
            "stability": np.mean(list(by_gamma.values()), axis=0),
            "correlation": cohort.r[source, target],
            "log_p": cohort.log_p[source, target],
        }
    )
    return Pairs(table, np.column_stack([source, target]), undirected, by_gamma)
