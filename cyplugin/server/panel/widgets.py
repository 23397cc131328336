"""The small pieces that the screens are made of."""

import uuid
from collections.abc import Iterable, Sequence
from typing import Any

from dash import ctx, dcc, html, set_props
from dash.development.base_component import Component
from dash.exceptions import PreventUpdate

from cyplugin.base.wording import Line, by_label, worded


def in_the_panels_words(text: str) -> str:
    """Name controls where text mentions options or commands."""
    return worded(text, by_label)


def marks(**attributes: object) -> dict[str, Any]:
    """Spell attributes such as `aria_label` and `data_pick` as HTML does."""
    return {name.replace("_", "-"): value for name, value in attributes.items()}


def button(text: Any, identity: Any, look: str = "", **attributes: Any) -> html.Button:
    """Make a button that a callback listens to."""
    return html.Button(text, id=identity, className=look, **marks(**attributes))


def file_button(text: str, role: str = "", look: str = "", **attributes: Any) -> html.Button:
    """Make a button at which `files.js` asks for files. Without a role, each one's is guessed."""
    return html.Button(text, className=look, **marks(data_pick=role, **attributes))


def clicked() -> Any:
    """Return the ID of the button that was pressed. One that only appeared does nothing."""
    if len(ctx.triggered) != 1 or not ctx.triggered[0]["value"]:
        raise PreventUpdate
    return ctx.triggered_id


def check_again() -> None:
    """Have the form check its inputs anew, since a choice has changed."""
    set_props("unchecked", {"data": uuid.uuid4().hex})
    set_props("failure", {"data": None})
    set_props("problem", {"children": None})


def top_bar(*parts: Component) -> html.Header:
    """Make the strip at the top of a screen, which leads back to the first one."""
    name = dcc.Link("CyFlux", href="/", className="name", title="Start, and earlier runs")
    return html.Header([name, *parts])


def named(label: str, control: Component, *, seen: bool = True, **attributes: Any) -> html.Fieldset:
    """Put a name over a control. `keyboard.js` gives it to the control itself."""
    return html.Fieldset(
        [html.Legend(label, className="" if seen else "unseen"), control], **attributes
    )


def menu(title: str, buttons: Sequence[Component], **attributes: Any) -> html.Details:
    """Make a list of buttons that drops down."""
    return html.Details([html.Summary(title), html.Div(buttons)], className="menu", **attributes)


def hint(text: Any) -> html.P:
    """Make a line of small print."""
    return html.P(text, className="hint")


def summary_table(lines: Iterable[Line]) -> html.Dl:
    """Show a summary's headings and sentences."""
    pairs = ((html.Dt(heading), html.Dd(in_the_panels_words(text))) for heading, text in lines)
    return html.Dl([part for pair in pairs for part in pair], className="summary")
