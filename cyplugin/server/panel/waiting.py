"""The screen of a run that is being computed."""

from dash import Dash, Input, dcc, html, set_props

from cyplugin.server.jobs import Job
from cyplugin.server.panel.addresses import ADDRESS, redraw, run_at
from cyplugin.server.panel.widgets import button, clicked, hint, marks, top_bar
from cyplugin.server.runs.bench import Bench
from cyplugin.server.runs.store import Run, describe


def screen(run: Run, job: Job) -> html.Main:
    """Build the screen."""
    entry = describe(run)
    parts = [
        html.H1(entry.question),
        html.P(entry.inputs),
        html.Progress(id="bar", max="1", **marks(aria_label="Progress")),
        html.P(job.message, id="stage", role="status"),
        button("Cancel", "cancel"),
        hint("You can close this page, or begin another analysis. The run goes on, and is saved."),
        dcc.Interval(id="job-clock", interval=200),
    ]
    return html.Main([top_bar(), html.Div(parts, className="centre")], id="waiting")


def register(app: Dash, bench: Bench) -> None:
    """Follow the job, until it ends or is cancelled."""

    @app.callback(Input("job-clock", "n_intervals"), ADDRESS)
    def watch(_: object, address: str) -> None:
        job = bench.job(run_at(bench.runs, address))
        if job and job.state == "processing":
            set_props("stage", {"children": job.message})
            set_props("bar", {"value": f"{job.done:.3f}" if job.done else None})
        else:
            set_props("job-clock", {"disabled": True})
            redraw()

    @app.callback(Input("cancel", "n_clicks"), ADDRESS)
    def cancel(_: object, address: str) -> None:
        clicked()
        bench.cancel(run_at(bench.runs, address))
        redraw()
