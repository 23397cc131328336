"""From a run's setup to the arguments of the public functions."""

from collections import Counter
from typing import Any

import pandas as pd

import cyplugin
from cyplugin.analyses.pathways import COLLECTION
from cyplugin.base.errors import CytoscapeError, InputError
from cyplugin.base.options.networks import NETWORK
from cyplugin.base.options.tables import BLOCK, CONTROL, GROUP, SAMPLES, SELECTED
from cyplugin.base.wording import listing
from cyplugin.bridge.desktop import with_current_selection
from cyplugin.model.network import Network
from cyplugin.resources import pathways
from cyplugin.server.runs.downloads import is_at_hand
from cyplugin.server.runs.setup import Setup
from cyplugin.server.runs.store import Run


def arguments(run: Run, setup: Setup, cytoscape: str | None) -> dict[str, Any]:
    """Return the files and choices that the chosen analysis takes, as keywords."""
    options = setup.command.options
    given = {o.name: setup.choices[o.name] for o in options if o.name in setup.choices}
    for option in options:
        if paths := [run.inputs / name for name in setup.files_of(option)]:
            given[option.name] = (
                [*paths, *given.get(option.name, ())] if option.is_repeatable else paths[0]
            )
    if NETWORK in options and setup.named:
        given[NETWORK.name] = "+".join(setup.named)
    if NETWORK in options and setup.pulled:
        network = _pull(cytoscape, *setup.pulled)
        given[NETWORK.name] = with_current_selection(network) if SELECTED.name in given else network
    return given


def lacking(setup: Setup) -> str | None:
    """Say what to choose before there is anything to match the data to."""
    if NETWORK in setup.command.options:
        return None if setup.network_name else "Choose a network."
    is_there = setup.files_of(COLLECTION) or is_at_hand(pathways.NAME)
    return None if is_there else "Click WikiPathways to download it, or add pathways of your own."


def sample_sheet(setup: Setup) -> dict[str, Any]:
    """Return the groups that were assigned by mouse, if any, as a sample sheet's keywords."""
    groups = [(name.strip(), samples) for name, samples in setup.groups if samples]
    if not groups or SAMPLES not in setup.command.options:
        return {}
    if len(groups) < 2 or not setup.groups[0][1]:
        raise InputError("Choose samples for the control, and for at least one other group.")
    if len({name.casefold() for name, _ in groups} - {""}) < len(groups):
        raise InputError("Give each group a name of its own.")
    rows = [(sample, name) for name, samples in groups for sample in samples]
    if twice := [sample for sample, count in Counter(s for s, _ in rows).items() if count > 1]:
        raise InputError(f"A sample can be in one group only. These are in two: {listing(twice)}.")
    sheet = pd.DataFrame(rows, columns=["sample", "group"])
    return {SAMPLES.name: sheet, GROUP.name: "group", CONTROL.name: groups[0][0], BLOCK.name: None}


def _pull(cytoscape: str | None, suid: int, name: str) -> Network:
    """Read the network as it is now. After Cytoscape's restart, its SUID may be another's."""
    network = cyplugin.pull(cytoscape, network=suid)
    if network.name != name:
        raise CytoscapeError(f"{name} is no longer open in Cytoscape. Choose the network again.")
    return network
