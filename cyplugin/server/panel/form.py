"""The screen on which a run is set up: data, question, network, and a check of all three."""

import uuid
from itertools import groupby
from typing import Any

from dash import ALL, Dash, Input, Output, State, ctx, dcc, html, set_props
from dash.development.base_component import Component

from cyplugin.analyses import ANALYSES
from cyplugin.analyses.reduce import REDUCE
from cyplugin.base.errors import CyFluxError
from cyplugin.base.options import DOWNLOADS, Option
from cyplugin.base.options.networks import NETWORK
from cyplugin.base.options.tables import COLUMNS, MEASURED, SELECTED, VALUES
from cyplugin.base.wording import Message
from cyplugin.resources.get import missing_downloads
from cyplugin.server.panel import controls, home, inputs, public_resources, sample_table
from cyplugin.server.panel.addresses import ADDRESS, in_pane, redraw, run_at
from cyplugin.server.panel.widgets import (
    button,
    check_again,
    clicked,
    hint,
    in_the_panels_words,
    named,
    summary_table,
    top_bar,
)
from cyplugin.server.runs.bench import Bench
from cyplugin.server.runs.downloads import Downloads
from cyplugin.server.runs.preflight import OFFERED, Check, check
from cyplugin.server.runs.setup import Setup
from cyplugin.server.runs.store import Run
from cyplugin.server.runs.uploads import add_pasted

_OPTIONS = {"option": ALL}
_ANYWAY = "Run anyway"


def screen(run: Run, bench: Bench, failure: str | None) -> html.Main:
    """Build the form. `failure` is why the run stopped, if it just did."""
    bench.follow_current_network(run)
    setup, downloads = run.setup, bench.downloads
    data, question = (
        _step("Your data", *inputs.data(run)),
        _step("Your question", _questions(setup)),
    )
    network = html.Div(_network_step(setup, downloads), id="network")
    last = html.Div(_check_step(setup, downloads, failure), id="last")
    if in_pane():  # where the network is already chosen, and this is the first screen
        columns = [html.Div([network, data, question]), last, home.earlier_results(bench, run)]
    else:
        columns = [html.Div([data, question]), html.Div([network, last])]
    parts = [top_bar(html.H1("New analysis")), html.Div(columns, className="columns")]
    return html.Main([*parts, *public_resources.clock(downloads)], id="form")


def register(app: Dash, bench: Bench) -> None:
    """Keep each choice as it is made, and check the inputs whenever one changes."""
    for part in (inputs, public_resources, sample_table):
        part.register(app, bench)

    @app.callback(
        Output("sources", "children"),
        Output("network", "children"),
        Output("last", "children"),
        Input("question", "value"),
        ADDRESS,
    )
    def ask(question: str, address: str) -> tuple[object, object, object]:
        """Redraw the other steps. Redrawing the questions too would undo a key pressed since."""
        with run_at(bench.runs, address).editing() as setup:
            setup.question = ANALYSES[question].name
        steps = _network_step(setup, bench.downloads), _check_step(setup, bench.downloads, None)
        return inputs.sources(setup), *steps

    @app.callback(Input(_OPTIONS, "value"), ADDRESS)
    def choose(_: object, address: str) -> None:
        if _keep_choices(run_at(bench.runs, address), ctx.inputs_list[0]):
            check_again()

    @app.callback(
        Output("found", "children"),
        Input("unchecked", "data"),
        State("failure", "data"),
        ADDRESS,
        prevent_initial_call=False,
    )
    def report(_: object, failure: dict[str, Any] | None, address: str) -> Component:
        run = run_at(bench.runs, address)
        setup, found = run.setup, check(run, bench.cytoscape)
        _ask_about(setup, found, failure or _question(found.problem or found.advice or ""))
        return summary_table(found.lines)

    @app.callback(
        Input("run", "n_clicks"),
        State(_OPTIONS, "value"),
        State("question", "value"),
        State("run", "children"),
        State("design", "data"),
        State("pasted", "value"),
        ADDRESS,
    )
    def start(
        _: object,
        __: object,
        question: str,
        label: str,
        design: dict[str, Any],
        pasted: str,
        address: str,
    ) -> None:
        """Store the whole form first, since the click can overtake the last change."""
        clicked()
        run = run_at(bench.runs, address)
        with run.editing() as setup:
            setup.question = ANALYSES[question].name
        _keep_choices(run, ctx.states_list[0])
        sample_table.keep_design(run, design)
        if pasted.strip() and pasted != setup.pasted:
            add_pasted(run, pasted)
        is_unwarned = run.setup.command is REDUCE and label != _ANYWAY
        if is_unwarned and check(run, bench.cytoscape).advice:  # the click came before the check
            check_again()
            return
        bench.start(run)
        set_props("problem", {"children": None})
        redraw()

    app.clientside_callback(
        "clicks => String(clicks % 2 === 1)",
        Output("all", "aria-expanded"),
        Input("all", "n_clicks"),
    )


def _network_step(setup: Setup, downloads: Downloads) -> html.Section:
    if NETWORK not in setup.command.options:
        return _step("The pathways", *public_resources.all_pathways(setup, downloads))
    public = public_resources.networks(setup, downloads)
    public += public_resources.pathway_search(setup, downloads)
    return _step("The network", *inputs.network(setup, public))


def _check_step(setup: Setup, downloads: Downloads, failure: str | None) -> html.Section:
    """Make the last step. Only options that are asked for, or were changed, are seen at first.

    The sample table is above all that the check rewrites, so that it stays under the pointer.
    """
    question = _question(failure or "")
    options: list[Component] = [
        sample_table.editor(setup),
        html.P(question["text"], id="asking", className="question", role="status"),
        *public_resources.gene_resources(downloads),
    ]
    for group, members in groupby(controls.options_of(setup), lambda option: option.group):
        options += [html.H3(group), *(controls.field(option, setup) for option in members)]
    found = html.Div(hint("Reading your data…"), id="found")
    return _step(
        "Check, and run",
        dcc.Store("unchecked", data=uuid.uuid4().hex),
        dcc.Store("failure", data=question if failure else None),
        button("Show all options", "all", "link", aria_expanded="false"),
        html.Div(options, id="options"),
        dcc.Loading(found, type="circle", overlay_style={"visibility": "visible", "opacity": 0.4}),
        button("Run", "run", "main"),
    )


def _question(message: str) -> dict[str, Any]:
    """Word a problem for the page, and name the options and downloads that could settle it."""
    downloads = [download.name for download in missing_downloads(message)]
    asked = [*CyFluxError(message).options, *downloads]
    return {"text": in_the_panels_words(message), "asked": asked}


def _look(*, is_asked: bool, is_chosen: bool) -> str:
    """Return the CSS class that brings a field out of the folded options, if any."""
    if is_asked:
        return "asked"
    return "chosen" if is_chosen else ""


def _ask_about(setup: Setup, found: Check, question: dict[str, Any]) -> None:
    """Show a `question`, bring out the controls that answer it, and fill their lists."""
    asked = list(question["asked"])
    has_nodes_to_select = setup.pulled and setup.uses_node_columns
    if VALUES not in setup.command.options:  # then other files are all that it works from
        asked += [option.name for option in setup.command.options if option.is_file]
    elif has_nodes_to_select and not setup.files_of(MEASURED) and COLUMNS.name not in setup.choices:
        asked.append(SELECTED.name)
    for option in controls.options_of(setup):
        look = _look(is_asked=option.name in asked, is_chosen=option.name in setup.choices)
        set_props({"field": option.name}, {"className": f"field {look}"})
        if option.name in OFFERED:
            empty = "choose" if look == "asked" else controls.AUTOMATIC
            entries = _entries(setup, found, option)
            for identity in controls.identities(option, setup):
                set_props({"option": identity}, {"options": entries, "placeholder": empty})
    if setup.uses_node_columns:
        entries = _entries(setup, found, COLUMNS)
        set_props({"option": COLUMNS.name}, {"options": entries})
        set_props("node-columns", {"hidden": not entries})
    sample_table.offer(setup, found.offers.get("samples", []), asked)

    would_help = missing_downloads(Message(*(sentence for _, sentence in found.lines)))
    for download in DOWNLOADS:
        look = _look(is_asked=download.name in asked, is_chosen=download in would_help)
        set_props(f"get-{download.name}", {"className": f"field {look}"})
    set_props("asking", {"children": question["text"]})
    label = _ANYWAY if found.advice and not found.problem else "Run"
    set_props("run", {"children": label, "className": "" if question["text"] else "main"})


def _entries(setup: Setup, found: Check, option: Option[Any]) -> list[str]:
    """List the names that an option could take, and those that it has."""
    chosen = controls.as_listed(setup.choices.get(option.name))
    return list(dict.fromkeys([*found.offers.get(OFFERED[option.name], []), *chosen]))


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


def _keep_choices(run: Run, shown: list[dict[str, Any]]) -> bool:
    """Store the values of the `shown` controls. Return True if any has changed."""
    before = run.setup
    values = {control["id"]["option"]: control.get("value") for control in shown}
    read = controls.choices_in(values, before)
    choices = {name: value for name, value in (before.choices | read).items() if value is not None}
    if choices != before.choices:
        with run.editing() as setup:
            setup.choices = choices
    return choices != before.choices
