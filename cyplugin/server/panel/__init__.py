"""The panel: a local page for running CyFlux with the mouse. It shows what `runs` holds."""

from pathlib import Path

from dash import Dash, Input, Output, dcc, html, set_props
from dash.exceptions import PreventUpdate
from flask import Flask

from cyplugin.base import limits
from cyplugin.base.errors import InputError
from cyplugin.server.jobs import message_of
from cyplugin.server.panel import form, home, result, waiting
from cyplugin.server.panel.addresses import run_at
from cyplugin.server.panel.pane import Pane
from cyplugin.server.panel.transfers import transfers
from cyplugin.server.panel.widgets import button, in_the_panels_words, marks
from cyplugin.server.runs.bench import Bench

_STOPPED = (
    "CyFlux has stopped. Your work is saved: start CyFlux again, and this page will carry on."
)


def add_panel(server: Flask, bench: Bench, pane: Pane) -> None:
    """Serve the panel at the root of `server`."""
    app = Dash(
        __name__,
        server=False,
        title="CyFlux",
        update_title="",
        assets_folder=str(Path(__file__).with_name("assets")),
        on_error=_show_error,
        prevent_initial_callbacks=True,
        suppress_callback_exceptions=True,  # each screen has controls of its own
    )
    app.index_string = app.index_string.replace("<html>", '<html lang="en">')
    app.layout = _frame()
    app.clientside_callback(
        "() => null",
        Output("problem", "children"),
        Input("dismiss", "n_clicks"),
        Input("address", "pathname"),
    )

    @app.callback(
        Output("screen", "children"), Input("address", "pathname"), Input("revision", "data")
    )
    def show(address: str, _: object) -> html.Main:
        try:
            return home.screen(bench) if address == "/" else _screen_of(bench, address)
        except InputError as error:
            _show_error(error)
            return home.screen(bench)

    for part in (home, form, waiting, result):
        part.register(app, bench)
    server.register_blueprint(transfers(bench))
    server.register_blueprint(pane.register(app))
    app.init_app(server)


def _frame() -> html.Div:
    alert = [html.Span(id="problem", role="alert"), button("Close", "dismiss", "link")]
    return html.Div(
        [
            dcc.Location("address", refresh=False),
            dcc.Store("revision"),
            dcc.Store("clicked-result"),
            html.Div(alert, className="banner"),
            html.Div(_STOPPED, id="stopped", className="banner", role="alert", hidden=True),
            html.Div(id="screen"),
        ],
        id="page",
        **marks(data_max_bytes=limits.MAX_UPLOAD_BYTES),
    )


def _screen_of(bench: Bench, address: str) -> html.Main:
    run = run_at(bench.runs, address)
    job = bench.job(run)
    if job and job.state == "processing":
        return waiting.screen(run, job)
    if run.result.exists():
        return result.screen(run, bench)
    if job:
        bench.cancel(run)
    return form.screen(run, bench, job.message if job else None)


def _show_error(error: Exception) -> None:
    """Put any error in the page, and leave all else there as it is."""
    if not isinstance(error, PreventUpdate):
        set_props("problem", {"children": in_the_panels_words(message_of(error))})
