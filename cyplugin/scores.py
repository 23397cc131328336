"""Edge flux by condition name: the step that `reduce` and `flux` share."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np
import pandas as pd

import engine.base
from cyplugin.cells import find_column
from cyplugin.errors import ConvergenceError, InputError
from cyplugin.options import Progress
from cyplugin.significance import Shuffles, Significance, significance
from cyplugin.summary import Analysis, FluxFacts
from engine.base import Floats, Ints
from engine.flux import Flow, carrying, clipped_log_ratios, median, steady_flow
from engine.graph import Edges


@dataclass(frozen=True)
class Scores:
    """Arrays with a row for each condition."""

    conditions: list[str]
    shown: int
    values: Floats
    flux: Floats
    median: Floats
    flow: Flow
    significance: Significance | None = None

    @property
    def condition(self) -> str:
        """The condition that colours the views."""
        return self.conditions[self.shown]

    def columns(self, prefix: str, table: Floats) -> pd.DataFrame:
        """Make a column of each row of `table`, named after its condition."""
        names = [f"{prefix}_{name}" for name in self.conditions]
        return pd.DataFrame(table.T, columns=names, copy=True)  # the user may edit hers in place

    def node_columns(self) -> pd.DataFrame:
        """Return the value and visits columns of the node table."""
        return self.columns("value", self.values).join(self.columns("visits", self.flow.visits()))

    def edge_columns(self, rows: Ints | slice = slice(None)) -> pd.DataFrame:
        """Return the flux columns of the edge table, and those of the tests."""
        return self.columns("flux", self.flux[:, rows]).join(self.test_columns(rows))

    def test_columns(self, rows: Ints | slice = slice(None)) -> pd.DataFrame:
        """Return the p and FDR columns, if the values were shuffled."""
        tests = self.significance
        if tests is None:
            return pd.DataFrame()
        return self.columns("p", tests.p[:, rows]).join(self.columns("fdr", tests.fdr[:, rows]))

    def analyses(self) -> list[Analysis]:
        """Summarise the tests, if the values were shuffled."""
        return [self.significance.facts(self.conditions)] if self.significance else []

    def facts(self, reversed_edges: int) -> FluxFacts:
        """Summarise the scores."""
        scored = int((~np.isnan(self.flux[0])).sum())
        medians = dict(zip(self.conditions, self.median.tolist(), strict=True))
        return FluxFacts(scored, reversed_edges, medians, self.condition)


def find_condition(conditions: list[str], name: str | None, option: str) -> int:
    """Find the condition that `option` names, or else the first."""
    if name is None:
        return 0
    return conditions.index(find_column(pd.DataFrame(columns=conditions), name, option))


def check_restart(restart: float) -> None:
    """Refuse a restart probability with which the walk has no single steady state."""
    if not 0 < restart < 1:
        raise InputError(f"restart must lie between 0 and 1, not {restart}.")


def score(
    edges: Edges,
    conditions: list[str],
    shown: int,
    log2: Floats,
    restart: float,
    progress: Progress,
    shuffles: Shuffles | None = None,
) -> Scores:
    """Score every edge, and test it if there are `shuffles`. One that weighs zero gets no flux."""
    ratios = np.exp2(clipped_log_ratios(log2))
    tests = None
    with convergence_errors():
        flow = steady_flow(edges.adjacency(), ratios, restart=restart, progress=progress)
        if shuffles and shuffles.permutations:
            tests = significance(edges, log2, shuffles, restart, progress)
    used = carrying(edges)
    flux = carried = flow.flux(edges.source[used], edges.target[used], ~edges.directed[used])
    if carried.shape[1] < len(edges.source):
        flux = np.full((len(log2), len(edges.source)), np.nan)
        flux[:, used] = carried
    return Scores(conditions, shown, log2, flux, medians(carried), flow, tests)


def medians(flux: Floats) -> Floats:
    """Return each condition's median flux."""
    return np.array([median(row) for row in flux])


@contextmanager
def convergence_errors() -> Iterator[None]:
    """Report the engine's failure to converge as a CyFlux error."""
    try:
        yield
    except engine.base.ConvergenceError as error:
        raise ConvergenceError(f"There is no result: {error}.") from None
