"""The public function."""

from dataclasses import replace
from typing import Unpack

from cyplugin.analyses.common.matching import read_inputs
from cyplugin.analyses.common.recording import implements
from cyplugin.analyses.reduce import METHOD, REDUCE, Method
from cyplugin.analyses.reduce.measured import find_measured
from cyplugin.analyses.reduce.reduced import reduce_panel
from cyplugin.analyses.reduce.view import drawing_to_reduce_on
from cyplugin.base.errors import InputError
from cyplugin.base.options import Progress
from cyplugin.base.options.methods import GAMMA, PERMUTATIONS, RESTART
from cyplugin.base.options.tables import COLUMNS, VALUES
from cyplugin.base.wording import say
from cyplugin.inputs.networks.reading import NetworkLike
from cyplugin.inputs.reading import Reading
from cyplugin.inputs.tables.measurements import MeasuredLike, ValuesLike
from cyplugin.model.flux_scores import Shuffles
from cyplugin.result import Result
from engine.base import silent


@implements(REDUCE)
def reduce(
    network: NetworkLike,
    values: "ValuesLike | None" = None,
    *,
    measured: MeasuredLike | None = None,
    selected: bool = False,
    weight: str | None = None,
    method: Method = METHOD.default,
    gamma: float = GAMMA.default,
    restart: float = RESTART.default,
    show: str | None = None,
    keep_layout: bool | None = None,
    permutations: int = 0,
    seed: int = 0,
    progress: Progress = silent,
    **reading: Unpack[Reading],
) -> Result:
    """Reduce a network to its measured nodes, and score the edges if there are values.

    The measured nodes are `measured`, else those `selected` in Cytoscape, else those with a value.
    A table of more than 50 samples is a cohort, which gives each edge a `correlation` instead of
    flux.

    Returns
    -------
    A `Result` with a row for each measured node, and one for each ordered pair that is kept.

    Examples
    --------
    >>> edges = pd.DataFrame({"source": ["ATM", "CHEK2"], "target": ["CHEK2", "TP53"]})
    >>> cyplugin.reduce(edges, measured=["ATM", "TP53"]).edges[["route", "passage_time", "direct"]]
                      route  passage_time  direct
    0  ATM -> CHEK2 -> TP53           2.0   False
    """
    matcher, data = read_inputs(network, values, reading)
    if permutations and (data is None or data.facts.cohort):
        raise InputError(
            say(
                "{} tests flux, which needs the values of a condition. Give them with {} and "
                "{}, or leave out {}.",
                PERMUTATIONS,
                VALUES,
                COLUMNS,
                PERMUTATIONS,
            ),
        )
    shown = data.shown(show) if data else 0
    panel = find_measured(matcher, data, measured, selected)
    drawing = drawing_to_reduce_on(panel.network, keep_layout)
    found = reduce_panel(panel, panel.links(weight, progress), data, method, gamma, progress)
    found = replace(found, drawing=drawing)
    if data and not data.facts.cohort:
        found = found.with_flux(shown, restart, Shuffles(permutations, seed), progress)
    return Result(
        found.edge_table(), found.node_table(), found.summary(weight), found.network, found
    )
