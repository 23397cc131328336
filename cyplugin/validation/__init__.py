"""`validate`: whether the edges that a reduction keeps correlate better than those it drops."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

import pandas as pd

from cyplugin import options
from cyplugin.errors import InputError
from cyplugin.measured import find_measured
from cyplugin.options import Collapse, Progress, Scale
from cyplugin.readers.files import Source
from cyplugin.readers.measurements import MeasuredLike, ValuesLike
from cyplugin.readers.networks import NetworkLike, read_network
from cyplugin.record import recorded
from cyplugin.reduction import Settings, reduced
from cyplugin.result import Result
from cyplugin.summary import counted
from cyplugin.validation.facts import ValidationFacts
from cyplugin.validation.pairs import Pairs, linked_pairs
from cyplugin.values import Reading, node_values
from cyplugin.views.view import View
from engine.base import silent
from engine.correlation import MIN_SAMPLES

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@recorded
def validate(
    network: NetworkLike,
    values: "ValuesLike | None" = None,
    *,
    measured: MeasuredLike | None = None,
    selected: bool = False,
    key: str | None = None,
    sheet: str | None = None,
    id_map: Source | pd.DataFrame | None = None,
    collapse: Collapse = "auto",
    scale: Scale | None = None,
    weight: str | None = None,
    gamma: float = options.GAMMA,
    progress: Progress = silent,
) -> Result:
    """Reduce a network, and compare correlation in a cohort along kept and dropped edges.

    `values` is a table of more than 50 samples, and the options are those of `reduce`. The result
    is that of `reduce`, with the tables `validation` (the comparisons), `stability` (the edges at
    other values of gamma) and `pairs` (every linked pair), and the chart `validation`.
    """
    settings = Settings(gamma=gamma, weight=weight)
    network = read_network(network)
    reading = Reading(key=key, sheet=sheet, scale=scale, id_map=id_map, collapse=collapse)
    data = node_values(network, values, reading)
    if data is None or not data.table.cohort:
        found = (
            f"{data.facts.table} has {counted(len(data.conditions), 'sample')}. For so few, use "
            "`cyflux reduce`."
            if data
            else "none was given. Give its table with --data."
        )
        raise InputError(
            f"Validation needs a cohort of more than {options.MAX_CONDITIONS} samples, but {found}"
        )
    panel = find_measured(network, data, reading, measured, selected)
    links = panel.links(weight, progress)
    result = reduced(panel, links, data, reading, settings, progress)
    if result.edges["correlation"].isna().all():
        raise InputError(
            "There is nothing to validate: no edge joins two measured nodes that have their own, "
            f"varying values in {MIN_SAMPLES} samples or more. Check the matches and the edges "
            "with `cyflux reduce`."
        )
    (view,) = result.views
    pairs = linked_pairs(data, panel.nodes, links, result.edges, view, gamma, progress)
    facts = ValidationFacts(
        samples=len(data.conditions),
        gamma=gamma,
        undirected=pairs.undirected,
        untested=int(pairs.table["correlation"].isna().sum()),
        contrasts=pairs.contrasts(),
        stability=pairs.stability(),
    )
    summary = result.summary
    return replace(
        result,
        summary=replace(summary, command="validate", analyses=[*summary.analyses, facts]),
        make_views=lambda: [view],
        tables={
            "validation": pd.DataFrame(facts.contrasts),
            "stability": pd.DataFrame(facts.stability),
            "pairs": pairs.table,
        },
        charts={"validation": partial(_chart, view, pairs)},
    )


def _chart(view: View, pairs: Pairs, width: float) -> "Figure":
    from cyplugin.figures.validation import validation_figure  # matplotlib is slow to import

    return validation_figure(view, pairs, width)
