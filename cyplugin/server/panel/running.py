"""Start a run, show its progress, and send its result to Cytoscape."""

from functools import partial

from dash import Dash, Input, Output, State, set_props

import cyplugin
from cyplugin.bridge.client import Cytoscape
from cyplugin.bridge.desktop import with_current_selection
from cyplugin.bridge.live import OpenView
from cyplugin.errors import CytoscapeError, InputError
from cyplugin.network import CytoscapeOrigin, Network
from cyplugin.options import Progress
from cyplugin.result import Result
from cyplugin.server.jobs import Jobs
from cyplugin.server.panel.form import Form, controls, corrected, reading
from cyplugin.server.panel.widgets import in_the_panels_words
from cyplugin.server.panel.workspace import KEY, Outcome, Workspace, Workspaces

_OPTIONS = ("command", "weight", "selected", "edge-count", "keep-layout", "permutations", "send")


def register(app: Dash, workspaces: Workspaces, jobs: Jobs) -> None:
    """Connect the choice of command, Run and Cancel."""
    app.clientside_callback(
        "command => [command !== 'reduce', command !== 'flux']",
        Output("reduce-options", "hidden"),
        Output("flux-options", "hidden"),
        Input("command", "value"),
    )

    @app.callback(
        inputs={"_": Input("run", "n_clicks")},
        state={"form": controls(State, *_OPTIONS), "key": KEY},
    )
    def run(_: object, form: Form, key: str) -> None:
        space = workspaces[key]
        if space.network is None:
            raise InputError("Choose a network first.")
        space.job = jobs.start(partial(_run, space, space.network, form))
        set_props("problem", {"children": None})
        _show_running(True)

    @app.callback(Input("job-clock", "n_intervals"), KEY)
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

    @app.callback(Input("cancel", "n_clicks"), KEY)
    def cancel(_: object, key: str) -> None:
        if job := workspaces[key].job:
            job.cancel()


def _show_running(running: bool) -> None:
    set_props("running", {"hidden": not running})
    set_props("run", {"disabled": running})
    set_props("job-clock", {"disabled": not running})


def _run(space: Workspace, network: Network, form: Form, progress: Progress) -> Outcome:
    result = _compute(space, corrected(network, form), form, progress)
    progress("Drawing", 0)
    outcome = Outcome([view for view in result.views if not view.drawing], network.name, result)
    if form["send"]:
        progress("Sending to Cytoscape", 0)
        try:
            pushed, cytoscape = result.push(space.cytoscape), Cytoscape(space.cytoscape)
            outcome.notes = [line for line in pushed.lines() if line[0] == "Note"]
            opened = pushed.networks[-len(outcome.views) :]  # a painted drawing comes first
            outcome.open_views = {k: OpenView(cytoscape, one.suid) for k, one in enumerate(opened)}
        except CytoscapeError as error:
            outcome.not_sent = str(error)
    return outcome


def _compute(space: Workspace, network: Network, form: Form, progress: Progress) -> Result:
    common = reading(space, form)
    common.update(weight=form["weight"], permutations=form["permutations"] or 0, progress=progress)
    if form["command"] == "flux":
        top, keep_layout = int(form["edge-count"] or 0), bool(form["keep-layout"])
        return cyplugin.flux(network, top=top, keep_layout=keep_layout, **common)
    measured, selected = space.files.get("measured"), bool(form["selected"])
    if selected and isinstance(network.origin, CytoscapeOrigin):
        network = with_current_selection(network)  # she selects after taking the network
    return cyplugin.reduce(network, measured=measured, selected=selected, **common)
