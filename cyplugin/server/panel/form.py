"""The screen on which a run is set up: data, question, network, check."""

from itertools import groupby
from typing import Any

from dash import ALL, Dash, Input, Output, State, ctx, dcc, html, set_props
from dash.development.base_component import Component

from cyplugin.analyses import ANALYSES
from cyplugin.analyses.reduce import REDUCE
from cyplugin.base.options import Option
from cyplugin.base.options.networks import NETWORK
from cyplugin.server.panel import checking, controls, groups, inputs, search, shelf
from cyplugin.server.panel.addresses import ADDRESS, redraw, run_at
from cyplugin.server.panel.widgets import button, clicked, named, top_bar
from cyplugin.server.runs.bench import Bench
from cyplugin.server.runs.downloads import Downloads
from cyplugin.server.runs.preflight import check
from cyplugin.server.runs.setup import Setup
from cyplugin.server.runs.store import Run

_OPTIONS = {"option": ALL}


def screen(run: Run, bench: Bench, failure: str | None) -> html.Main:
    """Build the form. `failure` is why the run stopped, if it just did."""
    setup, downloads = run.setup, bench.downloads
    first = [_step("Your data", *inputs.data(setup)), _step("Your question", _questions(setup))]
    columns = [html.Div(first), html.Div(_last_steps(setup, downloads, failure), id="last")]
    parts = [top_bar(html.H1("New analysis")), html.Div(columns, className="columns")]
    return html.Main([*parts, *shelf.clock(downloads)], id="form")


def register(app: Dash, bench: Bench) -> None:
    """Keep each choice as it is made."""
    for part in (inputs, shelf, search, groups, checking):
        part.register(app, bench)

    @app.callback(
        Output("files", "children"), Output("last", "children"), Input("question", "value"), ADDRESS
    )
    def ask(question: str, address: str) -> tuple[object, object]:
        """Leave the questions themselves alone, or a slow reply would undo the next key."""
        with run_at(bench.runs, address).editing() as setup:
            setup.question = ANALYSES[question].name
        return inputs.files(setup), _last_steps(setup, bench.downloads, None)

    @app.callback(Input(_OPTIONS, "value"), ADDRESS)
    def choose(_: object, address: str) -> None:
        if _keep_choices(run_at(bench.runs, address), ctx.inputs_list[0]):
            checking.again()

    @app.callback(
        Input("run", "n_clicks"),
        State(_OPTIONS, "value"),
        State("question", "value"),
        State("run", "children"),
        ADDRESS,
    )
    def start(_: object, __: object, question: str, label: str, address: str) -> None:
        clicked()
        run = run_at(bench.runs, address)
        with run.editing() as setup:
            setup.question = ANALYSES[question].name
        _keep_choices(run, ctx.states_list[0])
        is_unwarned = setup.command is REDUCE and label != checking.ANYWAY
        if is_unwarned and check(run, bench.cytoscape).advice:  # the click came before the check
            checking.again()
            return
        bench.start(run)
        set_props("problem", {"children": None})
        redraw()

    app.clientside_callback(
        "clicks => String(clicks % 2 === 1)",
        Output("all", "aria-expanded"),
        Input("all", "n_clicks"),
    )


def _last_steps(setup: Setup, downloads: Downloads, failure: str | None) -> list[html.Section]:
    """Make the steps that depend on the question."""
    if NETWORK in setup.command.options:
        public = [*shelf.networks(setup, downloads), *search.pathways(setup, downloads)]
        third = _step("The network", *inputs.network(setup, public))
    else:
        third = _step("The pathways", *shelf.all_pathways(setup, downloads))
    last = [*checking.questions(failure), *_options(setup), checking.findings()]
    last += [*shelf.gene_names(downloads), button("Run", "run", "main")]
    return [third, _step("Check, and run", *last)]


def _step(title: str, *parts: Component) -> html.Section:
    return html.Section([html.H2(title), *parts])


def _questions(setup: Setup) -> Component:
    offers = [
        {
            "value": name,
            "label": [
                html.B(command.question),
                html.Small([html.I(f"{command.label}. "), command.help]),
            ],
        }
        for name, command in ANALYSES.items()
    ]
    choice = dcc.RadioItems(offers, setup.question, id="question")
    return named("Your question", choice, seen=False)


def _options(setup: Setup) -> list[Component]:
    """Make every option's control. Only those that are asked for, or were changed, are seen."""
    parts: list[Component] = [groups.editor(setup)]
    for group, options in groupby(controls.options_of(setup.command), lambda option: option.group):
        parts += [html.H3(group), *(controls.field(o, setup.choices.get(o.name)) for o in options)]
    return [
        button("Show all options", "all", "link", aria_expanded="false"),
        html.Div(parts, id="options"),
    ]


def _keep_choices(run: Run, shown: list[dict[str, Any]]) -> bool:
    """Store what the controls hold, and say whether that is news."""
    before = run.setup
    declared: dict[str, Option[Any]] = {option.name: option for option in before.command.options}
    values = {control["id"]["option"]: control.get("value") for control in shown}
    read = {name: controls.read(declared[name], values[name]) for name in values.keys() & declared}
    choices = {name: value for name, value in (before.choices | read).items() if value is not None}
    if choices != before.choices:
        with run.editing() as setup:
            setup.choices = choices
    return choices != before.choices
