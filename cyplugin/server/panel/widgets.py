"""The small pieces that the page is made of."""

import re
from collections.abc import Iterable
from typing import Any

from dash import dcc, html

from cyplugin import options

_CONTROLS = {
    "--data": "Measurements",
    "--measured": "List of measured nodes",
    "--selected": "Use the nodes selected in Cytoscape",
    "--id-map": "ID map",
    "--column": "Conditions",
    "--key": "Identifier column",
    "--sheet": "Sheet",
    "--scale": "Scale",
    "--control": "Compare with",
    "--collapse": "Antibodies and sites",
    "--direction": "Direction",
    "--weight": "Edge weights",
    "--keep-layout": "Also paint my own drawing",
    "--permutations": "Shuffles for significance",
    "--show": "Condition",
    "`cyflux flux`": "Score all edges",
    "`cyflux reduce`": "Reduce",
}
_OPTION = re.compile(f"({'|'.join(map(re.escape, _CONTROLS))})(?: (ratio|log2|undirected|[0-9]+))?")


def in_the_panels_words(message: str) -> str:
    """Name controls where a message names the command line's options.

    >>> in_the_panels_words("Say which with --scale ratio, or use --sheet.")
    'Say which with “Scale: ratio”, or use “Sheet”.'
    """
    return _OPTION.sub(_as_control, message)


def _as_control(match: re.Match[str]) -> str:
    option, value = match.groups()
    return f"“{_CONTROLS[option]}: {value}”" if value else f"“{_CONTROLS[option]}”"


def label_of(option: str) -> str:
    """Return the label of the control that stands for an option."""
    return _CONTROLS[option]


def field(label: str, control: Any, **attributes: Any) -> html.Div:
    """Put a label over a control."""
    return html.Div([html.Label(label), control], className="field", **attributes)


def grid(*fields: html.Div, **attributes: Any) -> html.Div:
    """Put fields in two columns."""
    return html.Div(fields, className="grid", **attributes)


def choice(
    identity: Any, values: Iterable[str] = (), *, empty: str = "automatic", multi: bool = False
) -> dcc.Dropdown:
    """Make a list to choose from, which starts empty."""
    return dcc.Dropdown(list(values), id=identity, placeholder=empty, multi=multi)


def switch(identity: str, label: str, *, on: bool = False) -> dcc.Checklist:
    """Make a checkbox, whose value is a list that is empty when it is off."""
    return dcc.Checklist({"on": label}, ["on"] if on else [], id=identity, className="switch")


def number(identity: str, value: float | None = None, **limits: Any) -> dcc.Input:
    """Make a box for a number."""
    return dcc.Input(value, id=identity, type="number", **limits)


def drop_zone(role: str, prompt: str) -> html.Div:
    """Make a place to drop a file, with the name of the file that it holds."""
    zone = dcc.Upload(
        html.Div(prompt),
        id={"upload": role},
        className="drop",
        className_active="drop active",
        max_size=options.MAX_UPLOAD_BYTES,
    )
    remove = html.Button("Remove", id={"remove": role}, className="link")
    held = html.Div([html.Span(id={"file": role}), remove], className="held")
    limit: dict[str, Any] = {"data-max-bytes": options.MAX_UPLOAD_BYTES}  # for panel.js
    return html.Div([zone, held], id=f"{role}-file", **limit)


def summary_table(lines: Iterable[tuple[str, str]]) -> html.Dl:
    """Show a summary's headings and sentences."""
    pairs = ((html.Dt(heading), html.Dd(in_the_panels_words(text))) for heading, text in lines)
    return html.Dl([part for pair in pairs for part in pair], className="summary")
