"""Turn a run's setup into the arguments of its analysis."""

from pathlib import Path
from typing import Any

import pandas as pd

import cyplugin
from cyplugin.base.errors import CytoscapeError, InputError
from cyplugin.base.options import tables
from cyplugin.base.options.networks import NETWORK
from cyplugin.base.options.tables import BLOCK, CONTROL, GROUP, SAMPLES, SELECTED, UNIT
from cyplugin.base.wording import listing
from cyplugin.bridge.client import Cytoscape
from cyplugin.bridge.desktop import with_current_selection
from cyplugin.bridge.markers import markers, source_of
from cyplugin.inputs.files import read_file
from cyplugin.model.network import Network
from cyplugin.server.runs.setup import Setup
from cyplugin.server.runs.store import Run
from cyplugin.server.runs.uploads import describes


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
