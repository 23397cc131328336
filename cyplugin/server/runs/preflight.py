"""Turn a run's setup into the analysis's arguments, and check them before the run starts."""

import inspect
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd

import cyplugin
from cyplugin.analyses.compare import CONTRAST
from cyplugin.analyses.explain import EXPLAIN
from cyplugin.analyses.flux import FLUX
from cyplugin.analyses.pathways import COLLECTION
from cyplugin.analyses.preview.run import Preview
from cyplugin.analyses.reduce import REDUCE
from cyplugin.base import limits
from cyplugin.base.errors import CyFluxError, CytoscapeError, InputError
from cyplugin.base.options import delivery, networks, tables
from cyplugin.base.options.networks import NETWORK
from cyplugin.base.options.tables import BLOCK, CONTROL, GROUP, NONE, SAMPLES, SELECTED, UNIT
from cyplugin.base.wording import Line, listing, say
from cyplugin.bridge.client import Cytoscape
from cyplugin.bridge.desktop import with_current_selection
from cyplugin.bridge.markers import markers, source_of
from cyplugin.inputs.files import read_file
from cyplugin.inputs.networks.reading import NetworkLike
from cyplugin.model.network import Network
from cyplugin.model.network.interactions import READINGS
from cyplugin.resources import pathways
from cyplugin.resources.get import is_cached
from cyplugin.resources.networks import by_name
from cyplugin.resources.pathways import own_pathways, wikipathways
from cyplugin.server.runs.setup import Setup
from cyplugin.server.runs.store import Run
from cyplugin.server.runs.uploads import describes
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


def arguments(run: Run, setup: Setup, cytoscape: str | None) -> dict[str, Any]:
    """Return the files and choices that the chosen analysis takes, as keywords."""
    options = setup.command.options
    given = {o.name: setup.choices[o.name] for o in options if o.name in setup.choices}
    for option in options:
        if paths := [run.inputs / name for name in setup.files_of(option)]:
            given[option.name] = (
                [*paths, *given.get(option.name, ())] if option.is_repeatable else paths[0]
            )
    if tables.VALUES in options and len(several := setup.files_of(tables.VALUES)) > 1:
        given[tables.VALUES.name] = [run.inputs / name for name in several]
        if SAMPLES in options and len(sheets := setup.files_of(SAMPLES)) > 1:
            given[SAMPLES.name] = [_sheet_of(run, name, sheets) for name in several]
    if NETWORK in options and setup.named:
        given[NETWORK.name] = "+".join(setup.named)
    if NETWORK in options and setup.pulled:
        network = _pull(cytoscape, *setup.pulled)
        given[NETWORK.name] = with_current_selection(network) if SELECTED.name in given else network
    return given


def _sheet_of(run: Run, table: str, sheets: list[str]) -> Path | None:
    """Find, among the run's sample `sheets`, the latest that lists the samples of a `table`."""
    paths, measured = (run.inputs / name for name in sheets[::-1]), read_file(run.inputs / table)
    return next((path for path in paths if describes(read_file(path), measured)), None)


def missing_network(setup: Setup) -> str | None:
    """Ask for a network or for pathways, if the run has none to match the data to."""
    if NETWORK in setup.command.options:
        return None if setup.network_name else "Choose a network."
    is_there = setup.files_of(COLLECTION) or is_cached(pathways.NAME)
    return None if is_there else "Click WikiPathways to download it, or add pathways of your own."


def missing_values(setup: Setup) -> str | None:
    """Ask for data, if the analysis has neither values nor a list of nodes to work from."""
    given = {*setup.files.values(), *setup.choices}
    sources = [
        tables.VALUES,
        tables.MEASURED,
        SELECTED,
        *[tables.COLUMNS] * setup.uses_node_columns,
    ]
    taken = [option.name for option in sources if option in setup.command.options]
    if not taken or given.intersection(taken):
        return None
    columns = ", or tick the network's columns that hold them" * setup.uses_node_columns
    return f"Add a table of your measurements{columns}."


def sample_sheet(setup: Setup) -> dict[str, Any]:
    """Return the design that was assigned by mouse, if any, as a sample sheet's keywords.

    They are defaults: a control or a column that the user chose among the options comes first.
    """
    assigned = {"group": setup.groups, "second factor": setup.second}
    factors = {
        column: [(name.strip(), samples) for name, samples in levels if samples]
        for column, levels in assigned.items()
        if any(samples for _, samples in levels)
    }
    if "group" not in factors or SAMPLES not in setup.command.options:
        return {}
    for column, levels in factors.items():
        if len(levels) < 2 or not (assigned[column][0][1] or CONTROL.name in setup.choices):
            other = "group" if column == "group" else f"level of the {column}"
            raise InputError(f"Choose samples for the control, and for at least one other {other}.")
    names = [name.casefold() for levels in factors.values() for name, _ in levels]
    if len(set(names) - {""}) < len(names):
        raise InputError("Give each group a name of its own.")
    columns = {
        column: {sample: name for name, samples in levels for sample in samples}
        for column, levels in factors.items()
    } | {"pair": setup.pairs, "batch": setup.batches, "animal": setup.animals}
    sheet = pd.DataFrame({"sample": list(columns["group"])})
    for column, cells in columns.items():
        without = [sample for sample in sheet["sample"] if sample not in cells]
        if not without:
            sheet[column] = sheet["sample"].map(cells)
        elif len(without) < len(sheet):
            raise InputError(
                f"Give every sample its {column}, or none. Missing: {listing(without)}."
            )
    return {
        SAMPLES.name: sheet,
        GROUP.name: list(factors),
        CONTROL.name: [levels[0][0] for levels in factors.values()],
        BLOCK.name: [column for column in ("pair", "batch") if column in sheet] or None,
        UNIT.name: "animal" if "animal" in sheet else None,
    }


def current_network(cytoscape: str | None) -> tuple[int, str]:
    """Return the SUID and name of Cytoscape's current network or, for a result, of its source."""
    client = Cytoscape(cytoscape)
    suid = source_of(client, client.require_network())
    return suid, " ".join(str(markers(client, suid)["name"] or "unnamed").split())


def _pull(cytoscape: str | None, suid: int, name: str) -> Network:
    """Read the network as it is now. After Cytoscape's restart, its SUID may be another's."""
    is_open = suid in Cytoscape(cytoscape).names()
    if not is_open or (network := cyplugin.pull(cytoscape, network=suid)).name != name:
        raise CytoscapeError(f"{name} is no longer open in Cytoscape. Choose the network again.")
    return network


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
