"""The controls that set up a run, read as arguments of the public functions."""

from typing import Any

from dash import ALL, Input, State

import cyplugin
from cyplugin.network import Network
from cyplugin.server.panel.workspace import Workspace

Form = dict[str, Any]
"""The values of some controls, by their IDs."""

_READING = ("columns", "key", "sheet", "scale", "control", "collapse")


def controls(role: type[Input | State], *others: str) -> dict[str, Input | State]:
    """Ask for the controls that say how to read the inputs, and for some `others`."""
    named = {name: role(name, "value") for name in (*_READING, "direction", *others)}
    return named | {"types": role({"type": ALL}, "value")}


def interaction_types(network: Network) -> list[str]:
    """List a network's types in the order of their controls."""
    types = (decision.type for decision in network.interactions.decisions)
    return list(dict.fromkeys(filter(None, types)))


def corrected(network: Network, form: Form) -> Network:
    """Read a network's edges as the form says."""
    choices = zip(interaction_types(network), form["types"], strict=False)
    said = {kind: ",".join(how) for kind, how in choices if how}
    return cyplugin.read_network(network, direction=form["direction"] or "auto", interactions=said)


def reading(space: Workspace, form: Form) -> dict[str, Any]:
    """Return the measurements, and the arguments that say how to read them."""
    files = {role: space.files.get(role) for role in ("values", "id_map")}
    return files | {name: form[name] for name in _READING if form[name]}
