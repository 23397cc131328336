"""The first screen: what CyFlux does, how to begin, and the earlier runs."""

from contextlib import suppress

from dash import ALL, Dash, Input, dcc, html

from cyplugin.bridge.client import Cytoscape
from cyplugin.server.panel.addresses import address_of, go_to, in_pane, redraw
from cyplugin.server.panel.widgets import button, clicked, file_button, hint, top_bar
from cyplugin.server.runs.bench import Bench
from cyplugin.server.runs.importing import open_current
from cyplugin.server.runs.store import Run, describe
from cyplugin.server.runs.uploads import add_example

_ABOUT = (
    "Give CyFlux a table of the genes, proteins or phosphosites that you measured. It lays them "
    "on a network of known interactions, finds the links that account for what changed, and "
    "draws a map to explore, open in Cytoscape and put in a paper."
)


def screen(bench: Bench) -> html.Main:
    """Build the screen. In Cytoscape's side pane, go straight on to the form."""
    if in_pane():
        go_to(bench.runs.draft())
        return html.Main(id="home")
    begin = [button("Start with my data", "new", "main"), button("Try an example", "example")]
    welcome = [
        html.H1("See what your measurements say about a network"),
        html.P(_ABOUT),
        html.Div(begin, className="buttons"),
        file_button("Or drop your files here: a table, and a network if you have one", look="drop"),
        hint("Your data stays on this computer."),
    ]
    parts = [html.Section(welcome, id="welcome"), *_results(bench)]
    return html.Main([top_bar(), html.Div(parts, className="centre")], id="home")


def earlier_results(bench: Bench, current: Run) -> html.Details:
    """Make a folded list of the runs other than the `current` one, for the side pane."""
    return html.Details([html.Summary("Earlier results"), *_results(bench, current)], id="earlier")


def _results(bench: Bench, but: Run | None = None) -> list[html.Section]:
    elsewhere = [
        file_button("A download (.zip)"),
        button("The result in Cytoscape", "from-cytoscape"),
    ]
    if not in_pane():  # which has no chooser of folders
        elsewhere.insert(0, file_button("A result folder", data_folder=True))
    rows = _rows(bench, but)
    runs = [html.H2("Your runs"), html.Ul(rows, id="runs"), hint(f"Kept in {bench.runs.home}")]
    return [
        html.Section([html.H2("Open a result"), html.Div(elsewhere, className="buttons")]),
        html.Section(runs, hidden=not rows),
    ]


def register(app: Dash, bench: Bench) -> None:
    """Connect the buttons."""

    @app.callback(Input("new", "n_clicks"))
    def begin(_: object) -> None:
        clicked()
        go_to(bench.runs.new())

    @app.callback(Input("example", "n_clicks"))
    def try_example(_: object) -> None:
        clicked()
        add_example(run := bench.runs.new())
        bench.start(run)
        go_to(run)

    @app.callback(Input("from-cytoscape", "n_clicks"))
    def take_current(_: object) -> None:
        clicked()
        go_to(open_current(bench.runs, Cytoscape(bench.cytoscape)))

    @app.callback(Input({"delete": ALL}, "n_clicks"))
    def delete(_: object) -> None:
        run = bench.runs[clicked()["delete"]]
        bench.cancel(run)
        run.delete()
        redraw()


def _rows(bench: Bench, but: Run | None = None) -> list[html.Li]:
    rows = []
    for run in filter(lambda run: run != but, bench.runs):
        with suppress(ValueError, TypeError, LookupError):  # a damaged run hides no other
            rows += _row(run, bench.status(run))
    return rows


def _row(run: Run, status: str) -> list[html.Li]:
    """Make a run's entry in the list. One that has no inputs yet gets none."""
    entry = describe(run)
    if not entry.inputs:
        return []
    when = [f"{run.created:%d %b %Y, %H:%M:%S}", html.Mark(status) if status else None]
    link = dcc.Link(
        [
            html.B(entry.inputs),
            html.Span(entry.question),
            html.Small(entry.options),
            html.Small(when),
        ],
        href=address_of(run),
    )
    sure = button("Yes, delete it", {"delete": run.id}, "danger")
    return [html.Li([link, html.Details([html.Summary("Delete"), sure])], key=run.id)]
