"""What a run would make of its inputs, and what it would stop to ask, before it is started."""

import inspect
from dataclasses import dataclass, field
from typing import Any

import cyplugin
from cyplugin.analyses.compare import CONTRAST
from cyplugin.analyses.explain import EXPLAIN
from cyplugin.analyses.flux import FLUX
from cyplugin.analyses.pathways import COLLECTION
from cyplugin.analyses.preview.run import Preview
from cyplugin.analyses.reduce import REDUCE
from cyplugin.base.errors import CyFluxError
from cyplugin.base.options import delivery, networks, tables
from cyplugin.base.wording import Line, say
from cyplugin.inputs.files import read_file
from cyplugin.inputs.networks.reading import NetworkLike
from cyplugin.model.network.interactions import READINGS
from cyplugin.resources.networks import by_name
from cyplugin.resources.pathways import own_pathways, wikipathways
from cyplugin.server.runs.arguments import arguments, lacking, sample_sheet
from cyplugin.server.runs.setup import Setup
from cyplugin.server.runs.store import Run
from engine.base import silent

OFFERED = {
    tables.SHEET.name: "sheets",
    tables.KEY.name: "keys",
    tables.BY.name: "keys",
    tables.COLUMNS.name: "columns",
    tables.CONTROL.name: "controls",
    tables.GROUP.name: "groups",
    tables.BLOCK.name: "groups",
    networks.WEIGHT.name: "weights",
    networks.INTERACTIONS.name: "readings",
    delivery.SHOW.name: "conditions",
    CONTRAST.name: "conditions",
}
"""The options that take names from the inputs, each with its list in `Check.offers`."""

_MOST_TYPES, _MOST_TO_REDUCE = 24, 1000


@dataclass(frozen=True)
class Check:
    """What was understood, what stands in the way, and what there is to choose from."""

    lines: list[Line] = field(default_factory=list)
    problem: str | None = None
    offers: dict[str, list[str]] = field(default_factory=dict)
    advice: str | None = None
    """Why another analysis would serve better, if one would."""


def check(run: Run, cytoscape: str | None) -> Check:
    """Read a run's inputs as its analysis would."""
    setup, problem = run.setup, None
    if advice := lacking(setup):
        return Check(problem=advice)
    try:
        groups = sample_sheet(setup)
    except CyFluxError as error:  # the samples are still needed, to mend the groups with
        groups, problem = {}, error.message
    try:
        given = arguments(run, setup, cytoscape) | groups
        given[networks.NETWORK.name] = _network(setup, given)
        taken = inspect.signature(cyplugin.preview).parameters
        found = cyplugin.preview(**{name: given[name] for name in given.keys() & taken})
    except CyFluxError as error:
        return Check(problem=error.message)
    lines = found.summary.lines()
    if networks.NETWORK not in setup.command.options:  # whose genes only stood for a network
        lines = found.summary.values.lines() if found.summary.values else []
    return Check(lines, problem or found.problem, _offers(found), _advice(setup, found))


def _network(setup: Setup, given: dict[str, Any]) -> NetworkLike:
    """Return what the analysis matches the table to."""
    if networks.NETWORK in setup.command.options:
        companions = setup.command.with_companions
        return by_name(given[networks.NETWORK.name], given, with_companions=companions)
    own = given.get(COLLECTION.name)
    return (own_pathways([read_file(own)], silent) if own else wikipathways()).network


def _offers(found: Preview) -> dict[str, list[str]]:
    network, values = found.summary.network, found.summary.values
    types = list(dict.fromkeys(filter(None, (decision.type for decision in network.interactions))))
    return {name: names for name, names in vars(found).items() if isinstance(names, list)} | {
        "readings": [f"{kind} = {how}" for kind in types[:_MOST_TYPES] for how in READINGS],
        "conditions": list(values.conditions) if values else [],
    }


def _advice(setup: Setup, found: Preview) -> str | None:
    count = found.summary.values.nodes_with_a_value if found.summary.values else 0
    is_narrowed = setup.files_of(tables.MEASURED) or tables.SELECTED.name in setup.choices
    if setup.command is not REDUCE or is_narrowed or count <= _MOST_TO_REDUCE:
        return None
    return f"{count:,} nodes are measured. " + say(
        "Connecting them all is slow, and gives a picture too dense to read. For a whole "
        "transcriptome or proteome, ask “{}” or “{}”, or name the genes that matter with {}.",
        EXPLAIN.question,
        FLUX.question,
        tables.MEASURED,
    )
