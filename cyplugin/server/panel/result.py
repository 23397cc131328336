"""The screen of a finished run: the viewer, under a strip of what can be done with it."""

from typing import Any

from dash import Dash, Input, Output, State, dcc, html, set_props
from dash.dcc.express import send_bytes

from cyplugin.analyses.reduce import REDUCE
from cyplugin.model.cells import text
from cyplugin.outputs.page.document import SANDBOX
from cyplugin.outputs.page.views import found_routes
from cyplugin.server.panel.addresses import ADDRESS, address_of, go_to, run_at
from cyplugin.server.panel.widgets import button, clicked, in_the_panels_words, menu, top_bar
from cyplugin.server.runs.bench import Bench
from cyplugin.server.runs.excerpt import download, zipped
from cyplugin.server.runs.link import Link
from cyplugin.server.runs.store import Run, describe

_ROUTES = 4
_Message = dict[str, Any]


def screen(run: Run, link: Link) -> html.Main:
    """Build the screen."""
    entry, has_views = describe(run), any(run.result.glob("*.cx2"))
    downloads = [
        _action("What is on screen", "Figures, tables and methods", "shown", hidden=not has_views),
        _action("The whole result", "Every table, and a page to send", "whole"),
    ]
    in_cytoscape = [
        _action("Open in Cytoscape", "Its view then follows this page", "open"),
        _action("Keep as a new network", "Only what is on screen", "keep"),
    ]
    bar = top_bar(
        html.H1(entry.inputs, title=f"{entry.question} {entry.inputs}"),
        button(
            "Change",
            "again",
            title="Change the files or options, as a new run",
            hidden=not run.read("setup"),
        ),
        menu("Download", downloads),
        menu("Cytoscape", in_cytoscape, hidden=not has_views),
    )
    notes = [
        html.Span(_status(link), id="link", role="status"),
        html.Span(id="done", role="status"),
        button("Select this edge's routes in Cytoscape", "select", "link", hidden=True),
    ]
    parts = [
        bar,
        html.Iframe(
            id="viewer", src=f"{address_of(run)}/viewer", title="The result", sandbox=SANDBOX
        ),
        html.Footer(notes),
        *(dcc.Store(name) for name in ("request", "selection", "routes")),
        dcc.Download(id="download"),
        dcc.Interval(id="link-clock", interval=2000, disabled=not link.is_open),
    ]
    return html.Main(parts, id="result", key=run.id)


def register(app: Dash, bench: Bench) -> None:
    """Connect the buttons. Each request brings the state of its own page."""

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
            set_props("done", {"children": _act(run, bench.link(run), request)})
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
        routes = [route["route"].split(" -> ") for route in found["routes"]]
        bench.link(run_at(bench.runs, address)).select(routes)
        set_props("done", {"children": "Selected in the source network."})

    app.clientside_callback(
        "said => { if (said?.routes[0].probability) viewer.contentWindow.postMessage(said, '*'); }",
        Input("routes", "data"),
    )


def _action(title: str, about: str, name: str, **attributes: Any) -> html.Button:
    """Make a button at which `panel.js` sends a request."""
    return button([html.B(title), html.Small(about)], name, data_request=name, **attributes)


def _act(run: Run, link: Link, request: _Message) -> str:
    what, state = request["what"], request["state"]
    if what == "keep":
        return f"Kept in Cytoscape as “{link.keep(state).title}”."
    if what == "open":
        link.open(state)
        return ""
    content = download(run.result, state) if what == "shown" else zipped(run.result)
    name = f"cyflux-{run.created:%Y-%m-%d-%H%M}-{what}.zip"
    set_props("download", {"data": send_bytes(content, name)})
    return ""


def _routes(bench: Bench, run: Run, selection: _Message) -> list[dict[Any, Any]]:
    """Find an edge's likeliest routes. A saved result knows only the first."""
    edges = bench.link(run).saved.views[selection["view"]].edges
    source, target = selection["names"]
    stored = text(edges["route"])[selection["row"]] if "route" in edges else ""
    if stored and (result := bench.result(run)) and result.summary.command == REDUCE.name:
        return found_routes(result.routes(source, target, _ROUTES), result.network)
    return [{"route": stored or f"{source} -> {target}"}]


def _status(link: Link) -> str:
    if link.problem:
        return f"Cytoscape: {in_the_panels_words(link.problem)}"
    return "Cytoscape follows this page." if link.is_open else ""
