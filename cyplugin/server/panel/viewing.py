"""The second half of the page: show a view, and filter it."""

import re
import uuid
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from dash import ClientsideFunction, Dash, Input, Output, State, ctx, no_update, set_props
from flask import Response, after_this_request

from cyplugin.server.panel import picture
from cyplugin.server.panel.widgets import summary_table
from cyplugin.server.panel.workspace import Outcome, Workspaces
from cyplugin.views import filtering
from cyplugin.views.filtering import Filter
from cyplugin.views.view import View

_WORKSPACE = State("workspace", "data")
_CONTROLS = (
    "rank",
    "range",
    "top",
    "bottom",
    "direct",
    "kinds",
    "gene",
    "lonely",
    "condition",
    "fdr",
)
_TIME = re.compile(
    r"(?i)\d[ _]?(s|sec|m|min|h|hrs?|hours?|d|days?)(?![a-z])|(?<![a-z])(t|day)[ _]?\d"
)


def register(app: Dash, workspaces: Workspaces) -> None:
    """Connect the controls."""

    @app.callback(Input("result", "data"), _WORKSPACE)
    def offer_views(result: str | None, key: str) -> None:
        if result is None:
            return
        outcome = workspaces[key].require_outcome()
        kinds = {
            f"{k} {result}": f"{view.kind.capitalize()} flux"
            for k, view in enumerate(outcome.views)
        }
        set_props("view", {"options": kinds, "value": next(iter(kinds))})
        set_props("view-box", {"hidden": len(kinds) == 1})
        set_props("about-box", {"hidden": outcome.result is None})
        if outcome.result:
            lines = outcome.result.summary.lines() + outcome.notes
            set_props("about", {"children": summary_table(lines)})
        set_props("link", {"children": _link_status(outcome, None)})
        set_props("link-clock", {"disabled": not outcome.open_views})

    @app.callback(
        Output("drawn", "data"), Input("view", "value"), _WORKSPACE, prevent_initial_call=True
    )
    def draw(chosen: str, key: str) -> dict[str, Any]:
        outcome = workspaces[key].require_outcome()
        view = outcome.views[place_of(chosen)]
        _reset_controls(view)
        for name in ("why", "kept"):
            set_props(name, {"children": None})
        set_props("legend", {"src": picture.legend_image(view)})
        set_props("filters", {"hidden": False})
        set_props("empty", {"hidden": True})
        set_props("inputs-of-view", {"data": uuid.uuid4().hex})
        return picture.elements(view) | {"view": chosen}

    @app.callback(
        output=Output("scene", "data"),
        inputs={
            "form": {name: Input(name, "value") for name in _CONTROLS},
            "_": Input("inputs-of-view", "data"),
        },
        state={"chosen": State("view", "value"), "span": State("range", "max"), "key": _WORKSPACE},
        prevent_initial_call=True,
    )
    def narrow(
        form: dict[str, Any], _: object, chosen: str | None, span: float, key: str
    ) -> object:
        if chosen is None:
            return no_update
        space = workspaces[key]
        outcome, wanted = space.require_outcome(), _filter(form, span)
        space.shown = shown = filtering.apply(outcome.views[place_of(chosen)], wanted)
        if open_view := outcome.open_views.get(place_of(chosen)):
            is_new = "inputs-of-view.data" in ctx.triggered_prop_ids
            # Afterwards, so that the page's reply does not share a core with Cytoscape's.
            _after_the_reply(partial(space.follower.follow, open_view, wanted, to_front=is_new))
        return picture.scene(shown, span) | {"view": chosen}

    @app.callback(
        Output("link", "children"),
        Input("link-clock", "n_intervals"),
        _WORKSPACE,
        prevent_initial_call=True,
    )
    def report_link(_: object, key: str) -> str:
        space = workspaces[key]
        return _link_status(space.require_outcome(), space.follower.problem)

    app.clientside_callback(
        ClientsideFunction("cyflux", "show"),
        Input("drawn", "data"),
        Input("scene", "data"),
        prevent_initial_call=True,
    )
    app.clientside_callback(
        ClientsideFunction("cyflux", "fit"), Input("fit", "n_clicks"), prevent_initial_call=True
    )
    app.clientside_callback(
        ClientsideFunction("cyflux", "linkTime"),
        Output("condition", "value"),
        Output("time", "value"),
        Input("condition", "value"),
        Input("time", "value"),
        State("condition", "options"),
        prevent_initial_call=True,
    )


def place_of(chosen: str) -> int:
    """Read the value of the view switch: the view's place, then which result it belongs to."""
    return int(chosen.partition(" ")[0])


def _after_the_reply(action: Callable[[], None]) -> None:
    @after_this_request
    def on_close(response: Response) -> Response:
        response.call_on_close(action)
        return response


def _reset_controls(view: View) -> None:
    ranks, conditions, span = (
        view.edges["rank"].to_numpy(dtype=float),
        view.conditions,
        picture.flux_span(view),
    )
    first, last = (int(np.nan_to_num(part).max(initial=1)) for part in (ranks[view.shown], ranks))
    condition = view.colouring.heading if view.colouring and conditions else None
    is_course = len(conditions) > 2 and all(map(_TIME.search, conditions))
    scale = (
        "Correlation"
        if view.colouring and not conditions
        else "Flux, relative to the median (log2)"
    )
    marks = {rank: f"{rank:,}" for rank in (1, last)}
    settings: dict[str, dict[str, Any]] = {
        "rank": {"max": max(2, last), "value": first, "marks": marks, "disabled": last == 1},
        "range": {
            "min": -span,
            "max": span,
            "value": [-span, span],
            "marks": {x: f"{x:+g}" if x else "0" for x in (-span, 0, span)},
        },
        "range-label": {"children": scale},
        "flux-box": {"hidden": view.colouring is None},
        "top": {"value": None},
        "bottom": {"value": None},
        "fdr": {"value": "all"},
        "fdr-box": {"hidden": "fdr" not in view.edges},
        "direct": {"value": "by-rank"},
        "direct-box": {"hidden": "direct" not in view.edges},
        "kinds": {"options": filtering.types_of(view), "value": []},
        "gene": {
            "options": dict(zip(view.nodes["name"], view.nodes["label"], strict=True)),
            "value": None,
        },
        "condition": {"options": conditions, "value": condition, "clearable": False},
        "condition-box": {"hidden": len(conditions) < 2},
        "time": {
            "max": max(1, len(conditions) - 1),
            "value": conditions.index(condition) if condition else 0,
        },
        "time-box": {"hidden": not is_course},
    }
    for name, properties in settings.items():
        set_props(name, properties)


def _filter(form: dict[str, Any], span: float) -> Filter:
    low, high = form["range"] or (-span, span)
    return Filter(
        rank=form["rank"],
        direct=form["direct"],
        min_flux=low if low > -span else None,
        max_flux=high if high < span else None,
        types=form["kinds"] or (),
        gene=form["gene"],
        top=None if form["top"] is None else int(form["top"]),
        bottom=None if form["bottom"] is None else int(form["bottom"]),
        hide_lonely=bool(form["lonely"]),
        condition=form["condition"],
        max_fdr=None if form["fdr"] == "all" else float(form["fdr"]),
    )


def _link_status(outcome: Outcome, problem: str | None) -> str:
    if outcome.not_sent:
        return f"Shown here only. {outcome.not_sent}"
    if problem:
        return f"Cytoscape is not following. {problem}"
    return "Cytoscape's view follows these controls." if outcome.open_views else ""
