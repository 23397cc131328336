"""Edge flux by condition, on a whole network or on a reduced one."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np
import pandas as pd

import engine.base
from cyplugin.base.errors import ConvergenceError, InputError
from cyplugin.base.options import Progress
from cyplugin.base.options.methods import PERMUTATIONS, RESTART
from cyplugin.base.wording import Message
from cyplugin.model.experiment import Condition, Quantity
from cyplugin.model.facts.flux import FluxFacts
from cyplugin.model.scoring.replication import Replication, replication
from cyplugin.model.scoring.significance import Shuffles, Significance, significance
from cyplugin.model.summary import Facts
from cyplugin.model.values import Values
from engine.base import Floats, Ints
from engine.cores import on_all_cores
from engine.flux import Flow, carrying, clipped_log_ratios, median, steady_flow
from engine.graph import Edges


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
        )


def score(
    edges: Edges,
    data: Values,
    shown: int,
    restart: float,
    progress: Progress,
    shuffles: Shuffles | None = None,
    nodes: Ints | slice = slice(None),
) -> Scores:
    """Score the edges among some `nodes`, and test them if there are replicates or `shuffles`.

    An edge that weighs zero gets no flux.
    """
    walked, replicates = data.shrunken[:, nodes], data.replicates
    if replicates and shuffles and shuffles.permutations:
        problem = f"{data.facts.table} has replicates, which test the edges better than shuffles. "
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
    used = carrying(edges)
    flux = carried = flow.flux(edges.source[used], edges.target[used], ~edges.directed[used])
    if carried.shape[1] < len(edges.source):
        flux = np.full((len(walked), len(edges.source)), np.nan)
        flux[:, used] = carried
    return Scores(
        data.conditions, shown, data.log2[:, nodes], flux, medians(carried), flow, restart, tests
    )


def medians(flux: Floats) -> Floats:
    """Return each condition's median flux."""
    return np.array(list(on_all_cores(median, list(flux))))


@contextmanager
def convergence_errors(advice: str = "") -> Iterator[None]:
    """Report the engine's failure to converge as a CyFlux error."""
    try:
        yield
    except engine.base.ConvergenceError as error:
        raise ConvergenceError(f"There is no result: {error}.", advice) from None
