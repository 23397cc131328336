"""What is on the page."""

import uuid
from typing import Any, get_args

import dash_cytoscape
from dash import dcc, html

from cyplugin import options
from cyplugin.server.panel.picture import stylesheet
from cyplugin.server.panel.widgets import choice, drop_zone, field, grid, label_of, number, switch

_LIVE: dict[str, Any] = {"updatemode": "drag", "allow_direct_input": False}


def page(*, has_result: bool) -> html.Div:
    """Build the page. Each load gets a workspace of its own."""
    stores = ("loaded", "filters-reset", "drawn", "scene", "edge", "keep")
    return html.Div(
        [
            dcc.Store("workspace", data=uuid.uuid4().hex),
            dcc.Store("result", data="saved" if has_result else None),
            *map(dcc.Store, stores),
            dcc.Download(id="download"),
            dcc.Interval(id="job-clock", interval=200, disabled=True),
            dcc.Interval(id="link-clock", interval=1500, disabled=True),
            html.Div(id="problem", role="alert"),
            html.Div([html.H1("CyFlux"), _setup(is_open=not has_result)], id="start"),
            _picture(),
            _filters(),
        ],
        id="page",
    )


def _setup(*, is_open: bool) -> html.Details:
    def option(name: str, control: Any) -> html.Div:
        return field(label_of(name), control)

    reading = grid(
        option("--sheet", choice("sheet")),
        option("--key", choice("key")),
        option("--scale", choice("scale", get_args(options.Scale))),
        option("--control", choice("control", empty="nothing")),
        option("--collapse", choice("collapse", get_args(options.Collapse)[1:])),
        option("--direction", choice("direction", get_args(options.Direction)[1:])),
        option("--weight", choice("weight", empty="none")),
    )
    id_map = option("--id-map", drop_zone("id_map", "Drop a table of aliases or antibodies"))
    corrections = [html.Summary("Correct how they are read"), reading, grid(id="types"), id_map]
    reduce = [
        option("--measured", drop_zone("measured", "Drop a list, if not all nodes with a value")),
        switch("selected", label_of("--selected")),
    ]
    flux = [
        field("Highest and lowest edges to show", number("edge-count", options.TOP, min=1, step=1)),
        switch("keep-layout", label_of("--keep-layout")),
    ]
    progress = [html.Progress(id="bar", max="1"), html.Span(id="stage")]
    commands = {"reduce": "Reduce to my measured nodes", "flux": "Score all edges"}
    return html.Details(
        [
            html.Summary("Network and measurements"),
            html.H2("1. Network"),
            html.Button("Use the network open in Cytoscape", id="pull"),
            drop_zone("network", "or drop a network or pathway file"),
            html.H2(f"2. {label_of('--data')}"),
            drop_zone("values", "Drop a table, or choose node columns below"),
            option("--column", choice("columns", multi=True)),
            html.H2("3. Check"),
            html.Div("Choose a network first.", id="preview"),
            html.Details(corrections, id="corrections"),
            html.H2("4. Run"),
            dcc.RadioItems(commands, "reduce", id="command"),
            html.Div(reduce, id="reduce-options"),
            html.Div(flux, id="flux-options", hidden=True),
            option("--permutations", number("permutations", placeholder="none; try 500")),
            switch("send", "Open the result in Cytoscape too", on=True),
            html.Button("Run", id="run"),
            html.Div([*progress, html.Button("Cancel", id="cancel")], id="running", hidden=True),
        ],
        id="setup",
        open=is_open,
    )


def _picture() -> html.Div:
    canvas = dash_cytoscape.Cytoscape(
        id="canvas",
        elements=[],
        layout={"name": "preset", "fit": False},
        stylesheet=stylesheet(),
        style={"position": "absolute", "inset": 0},
        autoRefreshLayout=False,
        autounselectify=True,
        responsive=False,
    )
    heading = [html.Span(id="count"), html.Button("Fit", id="fit", className="link")]
    frame = html.Div([canvas, html.P("Your result will appear here.", id="empty")], id="frame")
    parts = [
        html.Div(heading, id="above"),
        html.Div([frame, html.Img(id="legend", alt="")], id="stage-row"),
        html.Div(id="why"),
        html.Button(id="select", hidden=True),
    ]
    return html.Div(parts, id="picture")


def _filters() -> html.Div:
    directness = {"by-rank": "By detail", "all": "All direct too", "only": "Direct only"}
    direct = dcc.RadioItems(directness, "by-rank", id="direct", inline=True)
    levels = {"all": "Any"} | {level: level for level in ("0.25", "0.1", "0.05", "0.01")}
    time = html.Div(dcc.Slider(0, 1, 1, value=0, id="time", marks=None, **_LIVE), id="time-box")
    flux = [
        html.Label(id="range-label"),
        html.Div(id="histogram"),
        dcc.RangeSlider(-1, 1, 0.05, id="range", marks=None, **_LIVE),
        grid(
            field("Only the highest", number("top", min=0, step=1, placeholder="all")),
            field("Only the lowest", number("bottom", min=0, step=1, placeholder="all")),
        ),
    ]
    keep = html.Button("Keep as a new network", id="keep-network")
    parts = [
        html.Div(dcc.RadioItems([], id="view", inline=True), id="view-box"),
        field(label_of("--show"), html.Div([choice("condition"), time]), id="condition-box"),
        field("Detail (rank)", dcc.Slider(1, 2, 1, value=1, id="rank", **_LIVE)),
        html.Div(flux, id="flux-box"),
        field("FDR at most", dcc.RadioItems(levels, "all", id="fdr", inline=True), id="fdr-box"),
        field("Direct edges", direct, id="direct-box"),
        grid(
            field("Interaction types", choice("kinds", empty="all", multi=True)),
            field("Around one gene", choice("gene", empty="search")),
        ),
        switch("lonely", "Hide nodes left without edges"),
        html.Div([keep, html.Button("Download", id="keep-file")], className="buttons"),
        html.P(id="kept", role="status"),
        html.P(id="link", role="status"),
        html.Details([html.Summary("About this run"), html.Div(id="about")], id="about-box"),
    ]
    return html.Div(parts, id="filters", hidden=True)
