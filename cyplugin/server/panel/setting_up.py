"""The first half of the page: load inputs, preview how they are read, and run."""

import base64
import re
import uuid
from functools import partial
from typing import Any

from dash import ALL, Dash, Input, Output, State, ctx, html, set_props

import cyplugin
from cyplugin.bridge.client import Cytoscape
from cyplugin.bridge.desktop import with_current_selection
from cyplugin.bridge.live import OpenView
from cyplugin.errors import CytoscapeError, InputError
from cyplugin.interactions import READINGS
from cyplugin.network import CytoscapeOrigin, Network
from cyplugin.options import Progress
from cyplugin.readers.files import File, unpack
from cyplugin.server.jobs import Jobs
from cyplugin.server.panel.widgets import choice, field, in_the_panels_words, summary_table
from cyplugin.server.panel.workspace import Outcome, Workspace, Workspaces

_WORKSPACE = State("workspace", "data")
_READING = ("columns", "key", "sheet", "scale", "control", "collapse")
_OF_THE_RUN = ("command", "weight", "selected", "edge-count", "keep-layout", "permutations", "send")
_MOST_TYPES = 24


def register(app: Dash, workspaces: Workspaces, jobs: Jobs) -> None:
    """Connect the controls."""

    def controls(kind: Any, names: tuple[str, ...]) -> dict[str, Any]:
        found = {name: kind(name, "value") for name in (*_READING, "direction", *names)}
        return found | {"types": kind({"type": ALL}, "value")}

    @app.callback(
        Input({"upload": ALL}, "contents"),
        Input({"remove": ALL}, "n_clicks"),
        Input("pull", "n_clicks"),
        State({"upload": ALL}, "filename"),
        _WORKSPACE,
        prevent_initial_call=True,
    )
    def load(contents: list[str | None], _: object, __: object, names: list[str], key: str) -> None:
        space, trigger = workspaces[key], ctx.triggered_id
        if trigger == "pull":
            _take(space, "network", cyplugin.pull(space.cytoscape))
        elif "remove" in trigger:
            _take(space, trigger["remove"], None)
        else:
            place = [upload["id"] for upload in ctx.inputs_list[0]].index(trigger)
            if content := contents[place]:
                set_props(dict(trigger), {"contents": None})  # so that it can be dropped again
                name = re.split(r"[/\\]", names[place])[-1]
                _take(
                    space,
                    trigger["upload"],
                    unpack(name, base64.b64decode(content.partition(",")[2])),
                )

    @app.callback(
        output=Output("preview", "children"),
        inputs={"_": Input("inputs", "data"), "form": controls(Input, ())},
        state={"key": _WORKSPACE},
        prevent_initial_call=True,
    )
    def preview(_: object, form: dict[str, Any], key: str) -> object:
        space = workspaces[key]
        if space.network is None:
            return "Choose a network first."
        found = cyplugin.preview(
            _network(space, form), space.files.get("values"), **_reading(space, form)
        )
        offers = {"sheet": found.sheets, "key": found.keys, "weight": found.weights}
        for name, offered in (
            offers | {"columns": found.columns, "control": found.columns}
        ).items():
            set_props(name, {"options": offered})
        if found.problem:
            set_props("corrections", {"open": True})
        question = html.P(in_the_panels_words(found.problem or ""), className="question")
        return [summary_table(found.summary.lines()), question]

    @app.callback(
        inputs={"_": Input("run", "n_clicks")},
        state={"form": controls(State, _OF_THE_RUN), "key": _WORKSPACE},
        prevent_initial_call=True,
    )
    def run(_: object, form: dict[str, Any], key: str) -> None:
        space = workspaces[key]
        if space.network is None:
            raise InputError("Choose a network first.")
        space.job = jobs.start(partial(_run, space, form))
        set_props("problem", {"children": None})
        _show_running(True)

    @app.callback(Input("job-clock", "n_intervals"), _WORKSPACE, prevent_initial_call=True)
    def watch(_: object, key: str) -> None:
        space = workspaces[key]
        if (job := space.job) and job.state == "processing":
            set_props("stage", {"children": job.message})
            set_props("bar", {"value": f"{job.done:.3f}"})
            return
        _show_running(False)
        if job and job.state == "failed":
            set_props("problem", {"children": in_the_panels_words(job.message)})
        elif job:
            space.outcome = job.result
            jobs.discard(job)
            set_props("result", {"data": job.id})

    @app.callback(Input("cancel", "n_clicks"), _WORKSPACE, prevent_initial_call=True)
    def cancel(_: object, key: str) -> None:
        if job := workspaces[key].job:
            job.cancel()

    app.clientside_callback(
        "() => null",
        Output("problem", "children"),
        Input("problem", "n_clicks"),
        prevent_initial_call=True,
    )
    app.clientside_callback(
        "command => [command !== 'reduce', command !== 'flux']",
        Output("reduce-options", "hidden"),
        Output("flux-options", "hidden"),
        Input("command", "value"),
    )


def _take(space: Workspace, role: str, given: File | Network | None) -> None:
    """Hold a new input, and clear the choices that were about the one before."""
    if role == "network":
        space.network = None if given is None else cyplugin.read_network(given)
        decisions = space.network.interactions.decisions if space.network else []
        types = list(dict.fromkeys(filter(None, (d.type for d in decisions))))[:_MOST_TYPES]
        rows = [
            field(f"Type {kind}", choice({"type": kind}, READINGS, multi=True)) for kind in types
        ]
        set_props("types", {"children": rows})
        set_props("weight", {"value": None})
    elif isinstance(given, File):
        space.files[role] = given
    else:
        space.files.pop(role, None)
    if role == "values" or (role == "network" and "values" not in space.files):
        for name in ("columns", "key", "sheet", "control", "scale"):
            set_props(name, {"value": None})
    set_props({"file": role}, {"children": given.name if given else None})
    set_props("problem", {"children": None})
    set_props("inputs", {"data": uuid.uuid4().hex})


def _show_running(running: bool) -> None:
    set_props("running", {"hidden": not running})
    set_props("run", {"disabled": running})
    set_props("job-clock", {"disabled": not running})


def _network(space: Workspace, form: dict[str, Any]) -> Network:
    assert space.network is not None
    types = dict.fromkeys(filter(None, (d.type for d in space.network.interactions.decisions)))
    said = {kind: ",".join(how) for kind, how in zip(types, form["types"], strict=False) if how}
    return cyplugin.read_network(
        space.network, direction=form["direction"] or "auto", interactions=said
    )


def _reading(space: Workspace, form: dict[str, Any]) -> dict[str, Any]:
    return {name: form[name] for name in _READING if form[name]} | {
        "id_map": space.files.get("id_map")
    }


def _run(space: Workspace, form: dict[str, Any], progress: Progress) -> Outcome:
    network = _network(space, form)
    common: dict[str, Any] = _reading(space, form) | {
        "weight": form["weight"],
        "permutations": form["permutations"] or 0,
        "progress": progress,
    }
    values = space.files.get("values")
    if form["command"] == "reduce":
        if form["selected"] and isinstance(network.origin, CytoscapeOrigin):
            network = with_current_selection(network)  # she selects after taking the network
        measured = space.files.get("measured")
        result = cyplugin.reduce(
            network, values, measured=measured, selected=bool(form["selected"]), **common
        )
    else:
        top, keep_layout = int(form["edge-count"] or 0), bool(form["keep-layout"])
        result = cyplugin.flux(network, values, top=top, keep_layout=keep_layout, **common)

    progress("Drawing", 0)
    outcome = Outcome([view for view in result.views if not view.drawing], network.name, result)
    if form["send"]:
        progress("Sending to Cytoscape", 0)
        try:
            pushed = result.push(space.cytoscape)
            outcome.notes = [line for line in pushed.lines() if line[0] == "Note"]
            opened = pushed.networks[-len(outcome.views) :]
            cytoscape = Cytoscape(space.cytoscape)
            outcome.open_views = {
                k: OpenView(cytoscape, view.suid) for k, view in enumerate(opened)
            }
        except CytoscapeError as error:
            outcome.not_sent = str(error)
    return outcome
