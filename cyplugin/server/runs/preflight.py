"""Check a run's inputs before it starts, and list the names that its options can take."""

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
from cyplugin.base import limits
from cyplugin.base.errors import CyFluxError
from cyplugin.base.options import Option, delivery, networks, tables
from cyplugin.base.options.networks import NETWORK
from cyplugin.base.options.tables import NONE, SELECTED
from cyplugin.base.wording import Line, say
from cyplugin.inputs.files import read_file
from cyplugin.inputs.networks.reading import NetworkLike
from cyplugin.model.network.interactions import READINGS
from cyplugin.resources import pathways
from cyplugin.resources.get import is_cached
from cyplugin.resources.networks import by_name
from cyplugin.resources.pathways import own_pathways, wikipathways
from cyplugin.server.runs.arguments import (
    arguments,
    sample_sheet,
)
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
    tables.BLOCK.name: "groups or none",
    tables.UNIT.name: "groups or none",
    tables.EXCLUDE.name: "samples",
    networks.WEIGHT.name: "weights",
    networks.INTERACTIONS.name: "readings",
    delivery.SHOW.name: "conditions",
    CONTRAST.name: "conditions",
}
"""The options that take names from the inputs, each with its list in `Check.offers`."""

_MOST_TYPES, _MOST_TO_REDUCE = 24, 1000


def missing_network(setup: Setup) -> str | None:
    """Ask for a network or for pathways, if the run has none to match the data to."""
    if NETWORK in setup.command.options:
        return None if setup.network_name else "Choose a network."
    is_there = setup.files_of(COLLECTION) or is_cached(pathways.NAME)
    return None if is_there else "Click WikiPathways to download it, or add pathways of your own."


def missing_values(setup: Setup) -> str | None:
    """Ask for data, if the analysis has neither values nor a list of nodes to work from."""
    given = {*setup.files.values(), *setup.choices}
    sources: list[Option[Any]] = [tables.VALUES, tables.MEASURED, SELECTED]
    if setup.uses_node_columns:
        sources.append(tables.COLUMNS)
    taken = [option.name for option in sources if option in setup.command.options]
    if not taken or given.intersection(taken):
        return None
    columns = ", or tick the network's columns that hold them" if setup.uses_node_columns else ""
    return f"Add a table of your measurements{columns}."


@dataclass(frozen=True)
class Check:
    """A summary of the inputs, any problem with them, and the names that options can take."""

    lines: list[Line] = field(default_factory=list)
    problem: str | None = None
    offers: dict[str, list[str]] = field(default_factory=dict)
    advice: str | None = None
    """Why another analysis would serve better, if one would."""


def check(run: Run, cytoscape: str | None) -> Check:
    """Read a run's inputs as its analysis would."""
    setup = run.setup
    problem: str | None = None
    setup.command.load()  # import it while the user is still choosing
    if advice := missing_network(setup):
        return Check(problem=advice)
    try:
        groups = sample_sheet(setup)
    except CyFluxError as error:  # the samples are still needed, to mend the groups with
        groups, problem = {}, error.message
    try:
        given = groups | arguments(run, setup, cytoscape)
        given[networks.NETWORK.name] = _network(setup, given)
        taken = inspect.signature(cyplugin.preview).parameters
        found = cyplugin.preview(**{name: given[name] for name in given.keys() & taken})
    except CyFluxError as error:
        return Check(problem=error.message)
    lines = found.lines()
    if networks.NETWORK not in setup.command.options:  # whose genes only stood for a network
        lines = found.summary.values.lines() if found.summary.values else []
    advice, values = _advice(setup, found), found.summary.values
    is_too_large = values and values.nodes_with_a_value > limits.MAX_MEASURED
    problem = problem or found.problem or (advice if is_too_large else missing_values(setup))
    return Check(lines, problem, _offers(found), advice)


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
        "controls": [*found.controls, NONE],
        "groups or none": [*found.groups, NONE],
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
