"""Edge flux in each condition, with its p-values from permutations or from replicates."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np
import pandas as pd

import engine.base
from cyplugin.base.errors import ConvergenceError, InputError
from cyplugin.base.options import Progress
from cyplugin.base.options.methods import PERMUTATIONS, RESTART
from cyplugin.base.wording import Line, Message, counted, listing
from cyplugin.model.experiment import Condition, Quantity
from cyplugin.model.facts.statements import Statement, joined, note
from cyplugin.model.facts.walks import Extremes, FluxFacts
from cyplugin.model.summary import Facts
from cyplugin.model.values import NodeValues, Values
from engine.base import Floats, Ints, on_all_cores
from engine.flux import Flow, clipped_log_ratios, steady_flow, with_flux
from engine.graph import Edges
from engine.statistics import false_discovery_rates
from engine.statistics.design import Design
from engine.statistics.edge_flux import LEAST_CHANGE, MIN_INDIRECT, PILOTS, compare_edges, p_values

LEVEL = 0.05
"""The false discovery rate at which the summary counts edges."""
_ADVISED = 200
_MOST_NODES, _MOST_EDGES = 3, 3


def _count_significant(fdr: Floats, conditions: list[Condition]) -> dict[str, int]:
    """Count the edges that reach `LEVEL` in each condition. `fdr` is conditions by edges."""
    return dict(zip(map(str, conditions), (fdr <= LEVEL).sum(axis=1).tolist(), strict=True))


def _passing(significant: dict[str, int], tested: int) -> str:
    level = f"at an FDR of {LEVEL:g}"
    if not any(significant.values()):
        return f"no link's flux is significant {level}"
    if len(significant) == 1:
        return (
            f"the flux of {sum(significant.values()):,} of {tested:,} links is significant {level}"
        )
    counts = joined(f"{count:,} in {name}" for name, count in significant.items())
    return f"the links whose flux is significant {level} are, of {tested:,}, {counts}"


@dataclass(frozen=True)
class Shuffles:
    """How often to shuffle the values, if at all."""

    permutations: int = 0
    seed: int = 0


@dataclass(frozen=True)
class SignificanceFacts:
    """What was tested, and how many edges pass in each condition."""

    permutations: int
    seed: int
    tested: int
    level: float
    significant: dict[str, int]

    def statements(self) -> list[Statement]:
        """Count the edges that pass."""
        against = f"Against {counted(self.permutations, 'shuffle')} of the values"
        text = f"{against}, {_passing(self.significant, self.tested)}."
        text += " That tests whether changed nodes are linked, and not whether they changed."
        said = [Statement("How sure", text)]
        if self.permutations < _ADVISED:
            said.append(note(f"So few shuffles miss edges. Use at least {_ADVISED}."))
        return said

    def lines(self) -> list[Line]:
        """Return a heading and a sentence for each fact."""
        counts = listing((f"{count:,} in {name}" for name, count in self.significant.items()), 6)
        sentence = (
            f"{counted(self.permutations, 'shuffle')} of the values among the nodes that have one. "
            f"Of {counted(self.tested, 'edge')}, at FDR {self.level:g}: {counts}"
        )
        if self.permutations < _ADVISED:
            sentence += f". So few shuffles miss edges; use at least {_ADVISED}"
        elif not any(self.significant.values()):
            sentence += ". The test asks whether changed nodes are linked, not whether they changed"
        return [("Tested", sentence)]

    def methods(self) -> str:
        """Return the step's sentences for the methods paragraph."""
        counts = ", ".join(f"{count:,} in {name}" for name, count in self.significant.items())
        return (
            "Edge flux was tested against the null hypothesis that values are placed at random "
            f"among the nodes that have one, with {counted(self.permutations, 'permutation')} "
            f"(seed {self.seed}). Flux was centred on the median of the edges with as many "
            "measured ends, and standardised by each edge's mean and standard deviation in "
            f"{PILOTS} further permutations. Two-sided p-values (twice the smaller tail) came from "
            "the null distribution pooled over edges with as many measured ends and a similar "
            "standard deviation; an edge with no measured end got p = 1 unless its flux differed "
            f"from the null mean by at least {MIN_INDIRECT:g}. P-values were adjusted within each "
            f"condition by the Benjamini-Hochberg method. Of {counted(self.tested, 'edge')}, the "
            f"number at a false discovery rate of {self.level:g} was {counts}."
        )


@dataclass(frozen=True)
class Significance:
    """Arrays with a row for each condition, and NaN for an edge that has no flux."""

    shuffles: Shuffles
    p: Floats
    fdr: Floats

    def facts(self, conditions: list[Condition]) -> SignificanceFacts:
        """Summarise the tests."""
        return SignificanceFacts(
            permutations=self.shuffles.permutations,
            seed=self.shuffles.seed,
            tested=int((~np.isnan(self.p[0])).sum()),
            level=LEVEL,
            significant=_count_significant(self.fdr, conditions),
        )


@dataclass(frozen=True)
class ReplicationFacts:
    """What was tested, and how many edges pass in each condition."""

    samples: int
    tested: int
    level: float
    significant: dict[str, int]
    chose_rows: bool
    """Whether some nodes took the best of several antibodies or sites."""

    def statements(self) -> list[Statement]:
        """Count the edges that pass."""
        passing = _passing(self.significant, self.tested)
        return [Statement("How sure", f"Tested between replicates, {passing}.")]

    def lines(self) -> list[Line]:
        """Count the significant edges."""
        counts = listing((f"{count:,} in {name}" for name, count in self.significant.items()), 6)
        edges = counted(self.tested, "edge")
        return [
            ("Tested", f"{edges}, between the groups of samples. At FDR {self.level:g}: {counts}")
        ]

    def methods(self) -> str:
        """Describe the test for a paper."""
        counts = ", ".join(f"{count:,} in {name}" for name, count in self.significant.items())
        choices = ""
        if self.chose_rows:
            choices = (
                "multiplied by the number of pairs of antibodies or sites that an edge's ends were "
                "chosen from, and "
            )
        return (
            f"Flux was also computed for each of {self.samples:,} samples against the mean of the "
            "controls, centred on its median, and compared between groups by a moderated t-test "
            f"against a least change of {LEAST_CHANGE:g} (McCarthy and Smyth, 2009, "
            f"doi:10.1093/bioinformatics/btp053). P-values were {choices}"
            "adjusted within each condition by the Benjamini-Hochberg method. Of "
            f"{counted(self.tested, 'edge')}, the number at a false discovery rate of "
            f"{self.level:g} was {counts}."
        )


@dataclass(frozen=True)
class Replication:
    """Arrays with a row for each condition, and NaN for an edge that could not be tested."""

    p: Floats
    fdr: Floats
    samples: int
    chose_rows: bool

    def facts(self, conditions: list[Condition]) -> ReplicationFacts:
        """Summarise the tests."""
        significant = _count_significant(self.fdr, conditions)
        tested = int((~np.isnan(self.p)).any(axis=0).sum())
        return ReplicationFacts(self.samples, tested, LEVEL, significant, self.chose_rows)


@dataclass(frozen=True)
class Scores:
    """Arrays with a row for each condition."""

    conditions: list[Condition]
    shown: int
    values: Floats
    """The user's own, which are not always those that the walk took."""
    flux: Floats
    median: Floats
    flow: Flow
    restart: float
    significance: Significance | Replication | None = None

    @property
    def condition(self) -> Condition:
        """The condition that colours the views."""
        return self.conditions[self.shown]

    def columns(self, quantity: Quantity, table: Floats) -> pd.DataFrame:
        """Make a column of each row of `table`, named after its condition."""
        names = [condition.column(quantity) for condition in self.conditions]
        return pd.DataFrame(table.T, columns=names, copy=True)  # the user may edit a table in place

    def node_columns(self) -> pd.DataFrame:
        """Return the value and visits columns of the node table."""
        return self.columns("value", self.values).join(self.columns("visits", self.flow.visits()))

    def edge_columns(self, rows: Ints | slice = slice(None)) -> pd.DataFrame:
        """Return the flux columns of the edge table, and those of the tests."""
        return self.columns("flux", self.flux[:, rows]).join(self.test_columns(rows))

    def test_columns(self, rows: Ints | slice = slice(None)) -> pd.DataFrame:
        """Return the p and FDR columns, if the edges were tested."""
        tests = self.significance
        if tests is None:
            return pd.DataFrame()
        return self.columns("p", tests.p[:, rows]).join(self.columns("fdr", tests.fdr[:, rows]))

    def test_names(self) -> list[str]:
        """Name the p and FDR columns, which an earlier run may have where this one has none."""
        return [name for c in self.conditions for name in (c.column("p"), c.column("fdr"))]

    def analyses(self) -> list[Facts]:
        """Summarise the tests, if the edges were tested."""
        return [self.significance.facts(self.conditions)] if self.significance else []

    def facts(self, *, reversed_edges: int = 0, on_reduced_network: bool = False) -> FluxFacts:
        """Summarise the scores."""
        has_value = ~np.isnan(self.values).all(axis=0)
        return FluxFacts(
            scored=int((~np.isnan(self.flux[0])).sum()),
            reversed=reversed_edges,
            median=dict(zip(map(str, self.conditions), self.median.tolist(), strict=True)),
            shown=self.condition.name,
            restart=self.restart,
            nodes_with_a_value=int(has_value.sum()),
            nodes_without=int((~has_value).sum()),
            on_reduced_network=on_reduced_network,
            is_tested=self.significance is not None,
        )


def extremes_of(
    data: Values, shown: int, ranked: Ints, nodes: Ints | slice = slice(None)
) -> Extremes:
    """Name the largest changes among `nodes` in the condition `shown`, and the extreme edges.

    `ranked` has the two ends of each edge, from the highest flux to the lowest.
    """
    labels = data.labels.to_numpy()
    change = np.where(data.changed[shown], data.shrunken[shown], 0.0)
    order = np.arange(len(labels))[nodes][np.argsort(-np.abs(change[nodes]), kind="stable")]
    order = order[change[order] != 0]
    sources = data.sources(order)  # one antibody to AKT1, AKT2 and AKT3 is one change
    order = order[~pd.Index(sources.indices[sources.indptr[:-1]]).duplicated()]
    up, down = (pd.unique(labels[order[way * change[order] > 0]]) for way in (1, -1))
    half = (len(ranked) + 1) // 2
    highest, lowest = (_first_links(labels, own) for own in (ranked[:half], ranked[half:][::-1]))
    return Extremes(
        data.conditions[shown].title,
        list(up[:_MOST_NODES]),
        list(down[:_MOST_NODES]),
        highest,
        lowest,
    )


def _first_links(labels: np.ndarray, edges: Ints) -> list[tuple[str, str]]:
    """Name the ends of the first few edges. A pair of names counts once, whichever way it runs."""
    links: dict[frozenset[str], tuple[str, str]] = {}
    for source, target in (labels[ends] for ends in edges):
        links.setdefault(frozenset((source, target)), (source, target))
        if len(links) == _MOST_EDGES:
            break
    return list(links.values())


def score(
    edges: Edges,
    data: NodeValues,
    shown: int,
    restart: float,
    progress: Progress,
    shuffles: Shuffles | None = None,
    nodes: Ints | slice = slice(None),
) -> Scores:
    """Score the edges among some `nodes`, and test them if there are replicates or `shuffles`.

    Parameters
    ----------
    edges
        The graph to walk. An edge that weighs zero gets no flux.
    data
        The values of the network's nodes in each condition.
    shown
        The position of the condition that colours the views.
    restart
        The walk's restart probability.
    shuffles
        The permutation test to make, if any.
    nodes
        For each node of `edges`, its column in `data`. By default they are the same.
    """
    walked, replicates = data.shrunken[:, nodes], data.replicates
    if replicates and shuffles and shuffles.permutations:
        problem = "The table has replicates, which test the edges better than shuffles. "
        raise InputError(problem, "Leave out ", PERMUTATIONS, ".")
    ratios = np.exp2(clipped_log_ratios(walked))
    tests: Significance | Replication | None = None
    with convergence_errors(Message(" Try a larger ", RESTART, ".")):
        arcs, undirected = edges.adjacency(), not edges.directed.any()
        flow = steady_flow(arcs, ratios, restart=restart, undirected=undirected, progress=progress)
        if replicates:
            samples, choices = replicates.log2[:, nodes], data.choices[nodes]
            tests = replication(edges, samples, replicates.design, choices, restart, progress)
        elif shuffles and shuffles.permutations:
            tests = significance(edges, walked, shuffles, restart, progress)
    used = with_flux(edges)
    flux = carried = flow.flux(edges.source[used], edges.target[used], ~edges.directed[used])
    if carried.shape[1] < len(edges.source):
        flux = np.full((len(walked), len(edges.source)), np.nan)
        flux[:, used] = carried
    return Scores(
        data.conditions, shown, data.log2[:, nodes], flux, medians(carried), flow, restart, tests
    )


def significance(
    edges: Edges, log2: Floats, shuffles: Shuffles, restart: float, progress: Progress
) -> Significance:
    """Test every edge, and adjust each condition's p-values by Benjamini and Hochberg's method.

    `log2` is conditions by nodes, and its values are shuffled among the nodes that have one.
    The other arguments are those of `score`.
    """
    p = p_values(
        edges, log2, shuffles.permutations, seed=shuffles.seed, restart=restart, progress=progress
    )
    return Significance(shuffles, p, false_discovery_rates(p))


def replication(
    edges: Edges, log2: Floats, design: Design, choices: Ints, restart: float, progress: Progress
) -> Replication:
    """Test every edge between the groups, from each sample's values on the nodes.

    `log2` is samples by nodes. `choices` counts the antibodies or sites that each node's value was
    chosen from. The best of several would look changed in noise, so p is multiplied by those of an
    edge's two ends (Bonferroni).
    """
    test = compare_edges(edges, log2, design, restart=restart, progress=progress)
    p = np.minimum(test.p * (choices[edges.source] * choices[edges.target]), 1.0)
    return Replication(p, false_discovery_rates(p), len(log2), bool((choices > 1).any()))


def medians(flux: Floats) -> Floats:
    """Return each condition's median flux, or 0 if there are no edges."""
    if flux.size == 0:
        return np.zeros(len(flux))
    return np.fromiter(on_all_cores(np.median, list(flux)), float)


@contextmanager
def convergence_errors(advice: str = "") -> Iterator[None]:
    """Report the engine's failure to converge as a CyFlux error."""
    try:
        yield
    except engine.base.ConvergenceError as error:
        raise ConvergenceError(f"There is no result: {error}.", advice) from None
