"""What a validation found: as data, and in words."""

from dataclasses import dataclass

from cyplugin.base.wording import Line, counted
from engine.statistics.correlation import SMALLEST_P

_THINNING = {
    "rank 1": "thinning to rank 1",
    "opening view": "thinning to the opening view",
}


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
        name = _THINNING.get(self.comparison, f"{self.comparison} edges")
        counts = f"{name}, {self.kept:,} kept against {self.dropped:,} dropped"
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

    def lines(self) -> list[Line]:
        """Return a heading and a sentence for each fact."""
        question = (
            f"Do kept edges correlate better than dropped ones? (against {self.shuffles:,} "
            f"shuffles of the gene labels{'; a pair counts once' * self.undirected})"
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
        once = ", each undirected pair counting once" * self.undirected
        left_out = (
            f" We left out {counted(self.untested, 'linked pair')} whose ends shared a "
            "measurement or had too few varying values."
        ) * bool(self.untested)
        welch = (
            " The one-sided Welch test of the original paper, which treats edges as independent "
            f"and is therefore not calibrated, is given for comparison only ({self._welch()})."
        ) * bool(self._welch())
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
