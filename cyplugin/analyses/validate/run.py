"""`validate`: test whether the edges that `reduce` keeps correlate better in a cohort."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Unpack, cast

import pandas as pd

from cyplugin.analyses.common.matching import read_inputs
from cyplugin.analyses.common.recording import implements
from cyplugin.analyses.reduce import REDUCE
from cyplugin.analyses.reduce.measured import find_measured
from cyplugin.analyses.reduce.run import Reduced, reduce_panel
from cyplugin.analyses.validate import VALIDATE
from cyplugin.analyses.validate.comparison import (
    Cohort,
    Contrast,
    Pairs,
    ValidationFacts,
    linked_pairs,
    shuffles_for,
)
from cyplugin.base.errors import InputError
from cyplugin.base.limits import MAX_CONDITIONS
from cyplugin.base.options import Progress
from cyplugin.base.options.methods import GAMMA, SEED
from cyplugin.base.options.tables import VALUES
from cyplugin.base.wording import counted, say
from cyplugin.inputs.networks.reading import NetworkLike
from cyplugin.inputs.options import Reading, RowReading
from cyplugin.inputs.tables.readers import MeasuredLike, ValuesLike
from cyplugin.outputs.folder.contents import Chart
from cyplugin.result import Findings, Result
from cyplugin.views.view import View
from engine.base import silent
from engine.statistics.correlation import MIN_SAMPLES

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_NEEDS = f"Validation needs a cohort of more than {MAX_CONDITIONS} samples, but"


@implements(VALIDATE)
def validate(
    network: NetworkLike,
    values: "ValuesLike | None" = None,
    *,
    measured: MeasuredLike | None = None,
    selected: bool = False,
    weight: str | None = None,
    gamma: float = GAMMA.default,
    seed: int = SEED.default,
    progress: Progress = silent,
    **reading: Unpack[RowReading],
) -> Result:
    """Reduce a network, and compare correlation in a cohort along kept and dropped edges.

    `values` is a table of more than 50 samples. P-values come from shuffling which gene has which
    of its rows.

    Returns
    -------
    A `Result` like that of `reduce`, with the tables `validation` (the comparisons), `stability`
    (the edges at other values of gamma) and `pairs` (every linked pair).

    Examples
    --------
    >>> result = cyplugin.validate("network.sif", "cohort.csv")
    >>> list(result.tables["validation"]["comparison"])
    ['connectivity', 'shortest-path', 'direct', 'rank 1']
    """
    matcher, data = read_inputs(network, values, cast(Reading, reading))
    if data is None:
        raise InputError(f"{_NEEDS} none was given. Give its table with ", VALUES, ".")
    if not data.facts.cohort:
        samples = counted(len(data.conditions), "sample")
        raise InputError(
            f"{_NEEDS} {data.facts.table} has {samples}. For so few, use ", REDUCE, "."
        )
    panel = find_measured(matcher, data, measured, selected)
    links = panel.links(weight, progress)
    reduced = reduce_panel(panel, links, data, "passage", gamma, progress)
    if not reduced.facts.correlated:
        raise InputError(
            "There is nothing to validate: no edge joins two measured nodes that have their own, "
            f"varying values in {MIN_SAMPLES} samples or more. ",
            say("Check the matches and the edges with {}.", REDUCE),
        )
    edges, cohort = reduced.edge_table(), Cohort.of(data, panel.nodes)
    pairs = linked_pairs(panel, cohort, links, edges, reduced.view, gamma, progress)
    facts = ValidationFacts(
        samples=len(data.conditions),
        gamma=gamma,
        undirected=pairs.undirected,
        untested=int(pairs.table["correlation"].isna().sum()),
        shuffles=shuffles_for(len(pairs.ends)),
        seed=seed,
        contrasts=cohort.contrasts(pairs.ends, pairs.splits(), seed, progress),
        stability=pairs.stability(),
    )
    summary = replace(reduced.summary(weight), command="validate", analyses=[facts])
    tables = {
        "validation": pd.DataFrame(facts.contrasts),
        "stability": pd.DataFrame(facts.stability),
        "pairs": pairs.table,
    }
    found = Validation(reduced, pairs, facts.contrasts)
    return Result(edges, reduced.node_table(), summary, data.network, found, tables)


@dataclass(frozen=True)
class Validation(Findings):
    """A reduction, and all the pairs that it chose among."""

    reduced: Reduced
    pairs: Pairs
    contrasts: list[Contrast]

    def views(self) -> list[View]:
        """Return the reduction's picture."""
        return self.reduced.views()

    def matches(self) -> pd.DataFrame | None:
        """Say what became of each row of the values."""
        return self.reduced.matches()

    def measurements(self) -> pd.DataFrame | None:
        """List the change in each row of the values."""
        return self.reduced.measurements()

    def routes(self, source: str, target: str, count: int) -> pd.DataFrame:
        """List the likeliest routes behind an edge."""
        return self.reduced.routes(source, target, count)

    def charts(self) -> dict[str, Chart]:
        """Return the methods' networks, above the correlations."""
        return {"validation": self._chart}

    def _chart(self, width: float) -> "Figure":
        from cyplugin.analyses.validate.chart import validation_figure  # loads matplotlib

        return validation_figure(self.reduced.view, self.pairs, self.contrasts, width)
