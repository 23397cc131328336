"""The form's last step: what was read, what is asked, and only the controls that answer it."""

import uuid
from typing import Any

from dash import Dash, Input, Output, dcc, html, set_props
from dash.development.base_component import Component

from cyplugin.base.errors import CyFluxError
from cyplugin.base.options.tables import COLUMNS, MEASURED, SELECTED, VALUES
from cyplugin.server.panel import controls, groups
from cyplugin.server.panel.addresses import ADDRESS, run_at
from cyplugin.server.panel.widgets import hint, in_the_panels_words, summary_table
from cyplugin.server.runs.bench import Bench
from cyplugin.server.runs.preflight import OFFERED, Check, check
from cyplugin.server.runs.setup import Setup

ANYWAY = "Run anyway"


def questions(failure: str | None) -> list[Component]:
    """Make the places for what the check asks, and for the `failure` of the last attempt."""
    words = in_the_panels_words(failure or "")
    return [
        dcc.Store("unchecked", data=_news(CyFluxError(failure or "").options)),
        html.P(id="asking", className="question", role="status"),
        html.P(words, id="failure", className="question", role="alert"),
    ]


def findings() -> Component:
    """Make the place for what the check has read."""
    found = html.Div(hint("Reading your files…"), id="found")
    faded = {"visibility": "visible", "opacity": 0.4}
    return dcc.Loading(found, type="circle", overlay_style=faded)


def again() -> None:
    """Check anew, since a choice has changed."""
    set_props("unchecked", {"data": _news([])})
    set_props("failure", {"children": None})
    set_props("problem", {"children": None})


def register(app: Dash, bench: Bench) -> None:
    """Check whenever the form appears or changes."""

    @app.callback(
        Output("found", "children"), Input("unchecked", "data"), ADDRESS, prevent_initial_call=False
    )
    def report(unchecked: dict[str, Any], address: str) -> Component:
        run = run_at(bench.runs, address)
        setup, found = run.setup, check(run, bench.cytoscape)
        question = found.problem or found.advice or ""
        asked = [*unchecked["asked"], *CyFluxError(question).options]
        if VALUES not in setup.command.options:  # then other files are all that it works from
            asked += [option.name for option in setup.command.options if option.is_file]
        elif not setup.files_of(VALUES) and not setup.files_of(MEASURED):
            asked += [COLUMNS.name] * bool(found.offers.get("columns"))
            asked += [SELECTED.name] * bool(setup.pulled)
        _fit_controls(setup, found, asked)
        groups.offer(setup, found.offers.get("samples", []), asked)
        set_props("asking", {"children": in_the_panels_words(question)})
        label = ANYWAY if found.advice and not found.problem else "Run"
        set_props("run", {"children": label, "className": "" if question else "main"})
        return summary_table(found.lines)


def _news(asked: list[str]) -> dict[str, Any]:
    return {"at": uuid.uuid4().hex, "asked": asked}


def _fit_controls(setup: Setup, found: Check, asked: list[str]) -> None:
    for option in controls.options_of(setup.command):
        chosen = setup.choices.get(option.name)
        look = "asked" if option.name in asked else "" if chosen is None else "chosen"
        set_props({"field": option.name}, {"className": f"field {look}"})
        if option.name in OFFERED:
            offered = [*found.offers.get(OFFERED[option.name], []), *controls.as_listed(chosen)]
            empty = "choose" if look == "asked" else controls.AUTOMATIC
            fitted = {"options": list(dict.fromkeys(offered)), "placeholder": empty}
            set_props({"option": option.name}, fitted)
