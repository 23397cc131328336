"""The screen of a finished run: the viewer, under a strip of what can be done with it.

In Cytoscape's side pane the viewer shows its controls alone, and Cytoscape draws the picture.
"""

import tempfile
import webbrowser
from pathlib import Path
from typing import Any

from dash import Dash, Input, Output, State, dcc, html, set_props
from dash.dcc.express import send_bytes

from cyplugin.analyses.reduce import REDUCE
from cyplugin.outputs.page.document import SANDBOX
from cyplugin.outputs.page.views import found_routes
from cyplugin.result import ranked_view
from cyplugin.server.panel import folders, sample_table
from cyplugin.server.panel.addresses import ADDRESS, address_of, go_to, in_pane, redraw, run_at
from cyplugin.server.panel.widgets import button, clicked, in_the_panels_words, menu, top_bar
from cyplugin.server.runs.bench import Bench
from cyplugin.server.runs.excerpt import copy_result, write_shown, zipped
from cyplugin.server.runs.link import Link
from cyplugin.server.runs.store import Run, describe
from cyplugin.views.storage import step_as_data

_ROUTES = 4
_PUBMED = "https://pubmed.ncbi.nlm.nih.gov/{:d}/"
_Message = dict[str, Any]


def screen(run: Run, bench: Bench) -> html.Main:
    """Build the screen."""
    link, entry, has_views = bench.link(run), describe(run), any(run.result.glob("*.cx2"))
    saving = [
        _action("What is on screen", "Figures, tables and methods", "shown", hidden=not has_views),
        _action("The whole result", "Every table, and a page to send", "whole"),
    ]
    keep = _action("Keep as a new network", "Only what is shown", "keep", hidden=not has_views)
    change = button(
        "Change",
        "again",
        title="Change the files or options, as a new run",
        hidden=not run.read("setup"),
    )
    title = html.H1(entry.inputs, title=f"{entry.question} {entry.inputs}")
    source = f"{address_of(run)}/viewer?views={len(link.saved.views) if has_views else 0}"
    if in_pane():  # CyBrowser cannot download, so the server saves where the user says
        source += "#controls"
        new = dcc.Link("New", href="/", className="name", title="Another analysis, or an earlier")
        chooser = folders.chooser(bench.last_folder)
        top = [
            html.Header([new, change, menu("Save", [chooser, *saving, keep])]),
            title,
            _elsewhere(),
        ]
    else:
        opening = _action("Open in Cytoscape", "Its view then follows this page", "open")
        in_cytoscape = menu("Cytoscape", [opening, keep], hidden=not has_views)
        top = [top_bar(title, change, menu("Download", saving), in_cytoscape)]
    notes = [
        html.Span(_status(link), id="link", role="status"),
        html.Span(id="done", role="status"),
        button("Select this edge's routes in the source network", "select", "link", hidden=True),
    ]
    parts = [
        *top,
        *sample_table.warnings(run),
        html.Iframe(id="viewer", key=source, src=source, title="The result", sandbox=SANDBOX),
        html.Footer(notes),
        *(dcc.Store(name) for name in ("request", "selection", "routes")),
        dcc.Download(id="download"),
        dcc.Interval(id="link-clock", interval=2000, disabled=not link.is_open),
    ]
    return html.Main(parts, id="result", key=run.id)


def register(app: Dash, bench: Bench) -> None:
    """Connect the buttons. Each request brings the state of its own page."""
    folders.register(app)

    @app.callback(Input("again", "n_clicks"), ADDRESS)
    def change(_: object, address: str) -> None:
        clicked()
        go_to(bench.runs.like(run_at(bench.runs, address)))

    @app.callback(
        Input("request", "data"), ADDRESS, running=[(Output("result", "className"), "busy", "")]
    )
    def act(request: _Message | None, address: str) -> None:
        if request:
            run = run_at(bench.runs, address)
            set_props("done", {"children": _act(bench, run, request)})
            set_props("problem", {"children": None})
            set_props("link-clock", {"disabled": not bench.link(run).is_open})

    @app.callback(Output("link", "children"), Input("link-clock", "n_intervals"), ADDRESS)
    def report_link(_: object, address: str) -> str:
        return _status(bench.link(run_at(bench.runs, address)))

    @app.callback(Output("routes", "data"), Input("selection", "data"), ADDRESS)
    def find_routes(selection: _Message | None, address: str) -> _Message | None:
        run = run_at(bench.runs, address)
        is_edge = selection and selection["kind"] == "edge"
        routes = _routes(bench, run, selection) if selection and is_edge else []
        is_from_there = run.setup.pulled or (bench.link(run).is_open and not run.read("setup"))
        set_props("select", {"hidden": not (routes and is_from_there)})
        set_props("done", {"children": None})
        return {**selection, "cyflux": "routes", "routes": routes} if selection and routes else None

    @app.callback(Input("select", "n_clicks"), State("routes", "data"), ADDRESS)
    def select(_: object, found: _Message, address: str) -> None:
        clicked()
        steps = [
            (step["source"], step["target"]) for one in found["routes"] for step in one["steps"]
        ]
        bench.link(run_at(bench.runs, address)).select_steps(steps)
        set_props("done", {"children": "Selected in the source network."})

    app.clientside_callback(
        "said => { if (said?.routes[0].probability) viewer.contentWindow.postMessage(said, '*'); }",
        Input("routes", "data"),
    )


def _action(title: str, about: str, name: str, **attributes: Any) -> html.Button:
    """Make a button at which `panel.js` sends a request."""
    return button([html.B(title), html.Small(about)], name, data_request=name, **attributes)


def _elsewhere() -> html.Div:
    """Make the strip that `panel.js` shows while Cytoscape's current network is no result."""
    back = button("Show it again", "open", "link", data_request="open")
    new = dcc.Link("Analyse the current network", href="/")
    parts = [html.P("Cytoscape does not show this result."), back, new]
    return html.Div(parts, id="elsewhere", hidden=True)


def _act(bench: Bench, run: Run, request: _Message) -> str:
    """Do what the page asks for, and return what to say of it."""
    link, state = bench.link(run), request["state"]
    match request["what"]:
        case "keep":
            return f"Kept in Cytoscape as “{link.keep(state).title}”."
        case "open":
            link.open(state)
        case "select":
            link.select(state, request["selection"])
        case "paper":
            webbrowser.open(_PUBMED.format(int(request["id"])))
        case "draw":
            index = link.add(ranked_view(bench.recompute(run), request["name"]))
            drawn = {"view": index, "filter": _condition_in(state), "ranked": request["name"]}
            run.write("screen", state | drawn)
            set_props("request", {"data": None})  # or the new screen would send it again
            redraw()
        case _ if in_pane():
            bench.last_folder = folders.chosen(request["folder"])
            return f"Saved in {_write(run, link, request, bench.last_folder)}"
        case what:
            with tempfile.TemporaryDirectory() as scratch:
                content = zipped(_write(run, link, request, Path(scratch)))
            set_props("download", {"data": send_bytes(content, f"{run.file_stem}_{what}.zip")})
    return ""


def _condition_in(state: _Message) -> _Message:
    return {name: value for name, value in state.get("filter", {}).items() if name == "condition"}


def _write(run: Run, link: Link, request: _Message, parent: Path) -> Path:
    """Write what is on screen, or the whole result, as a new folder in `parent`."""
    if request["what"] == "whole":
        return copy_result(run.result, parent / run.file_stem)
    state, folder = request["state"], parent / f"{run.file_stem}_figure"
    return write_shown(run.result, link.shown(state), state.get("filter", {}), folder)


def _routes(bench: Bench, run: Run, selection: _Message) -> list[dict[Any, Any]]:
    """Find an edge's likeliest routes. A saved result knows only the first."""
    routes = bench.link(run).saved.views[selection["view"]].routes
    source, target = selection["names"]
    if not routes or (route := routes[selection["row"]]) is None:
        return [{"steps": [{"source": source, "target": target}]}]
    if (result := bench.result(run)) and result.summary.command == REDUCE.name:
        return found_routes(result.routes(source, target, _ROUTES), result.network)
    return [{"steps": list(map(step_as_data, route.steps))}]


def _status(link: Link) -> str:
    if link.problem:
        return f"Cytoscape: {in_the_panels_words(link.problem)}"
    return "Cytoscape follows this page." if link.is_open and not in_pane() else ""
