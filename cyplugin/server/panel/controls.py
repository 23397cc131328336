"""A control for each declared option, and its value back as the option takes it."""

from typing import Any, get_origin

from dash import dcc, html
from dash.development.base_component import Component

from cyplugin.analyses.pathways import COLLECTION
from cyplugin.base.options import Option
from cyplugin.base.options.networks import NETWORK
from cyplugin.base.options.tables import COLUMNS, VALUES
from cyplugin.resources.catalogue import RESOURCES
from cyplugin.server.panel.widgets import file_button, hint, named
from cyplugin.server.runs.preflight import OFFERED
from cyplugin.server.runs.setup import Setup

_STEPS = (NETWORK.name, VALUES.name, COLLECTION.name)
_PUBLIC: dict[str | None, str] = {"network": "network", "gene sets": "pathways"}
AUTOMATIC = "automatic"
_ANSWERS = {AUTOMATIC: None, "yes": True, "no": False}


def options_of(setup: Setup) -> list[Option[Any]]:
    """List the options that have no step of their own in the form, group by group."""
    elsewhere = [*_STEPS, COLUMNS.name] if setup.uses_node_columns else _STEPS
    options = [o for o in setup.command.options if o.name not in elsewhere]
    groups = list(dict.fromkeys(option.group for option in options))
    return sorted(options, key=lambda option: groups.index(option.group))


def field(option: Option[Any], setup: Setup) -> html.Div:
    """Make an option's control, or one for each table, with its name and help."""
    chosen, parts = setup.choices.get(option.name), list[Component]()
    for identity, table in identities(option, setup).items():
        value = chosen[len(parts)] if table and chosen else chosen
        control = (
            _file_control(option, value) if option.is_file else _control(option, identity, value)
        )
        label = f"{option.label}: {table}" if table else option.label
        parts.append(control if _is_switch(option) else named(label, control))
    return html.Div([*parts, hint(option.help)], id={"field": option.name}, className="field")


def identities(option: Option[Any], setup: Setup) -> dict[str, str | None]:
    """Return the ID of each of an option's controls, with its table if there is one for each."""
    tables = setup.files_of(VALUES)
    if option.is_file or not option.per_table or len(tables) < 2:
        return {option.name: None}
    return {f"{option.name}-{number}": table for number, table in enumerate(tables)}


def choices_in(shown: dict[str, Any], setup: Setup) -> dict[str, object]:
    """Read the values of the `shown` controls, which go by their IDs, as the options take them."""
    found: dict[str, object] = {}
    for option in setup.command.options:
        if (wanted := identities(option, setup)).keys() <= shown.keys():
            each = [read(option, shown[identity]) for identity in wanted]
            found[option.name] = each if len(each) > 1 and any(each) else each[0]
    return found


def as_listed(chosen: Any) -> list[str]:
    """Return what an option was given as the entries of a list."""
    if isinstance(chosen, dict):
        return [f"{kind} = {how}" for kind, hows in chosen.items() for how in hows.split(",")]
    return list(filter(None, chosen or ())) if not isinstance(chosen, str) else [chosen]


def read(option: Option[Any], value: Any) -> object:
    """Return a control's value as the option takes it. None stands for the default."""
    if option.kind is bool:
        value = bool(value) if _is_switch(option) else _ANSWERS[value]
    elif value in (None, "", []) or (option.choices and value == AUTOMATIC):
        return None
    elif option.is_file:
        value = value if option.is_repeatable else value[0]
    elif option.kind in (int, float):
        value = _number(option, value)
    elif get_origin(option.kind) is dict:
        pairs = [entry.rsplit(" = ", 1) for entry in value]
        value = {kind: ",".join(how for k, how in pairs if k == kind) for kind, _ in pairs}
    elif _takes_several(option) and isinstance(value, str):
        value = [name.strip() for name in value.split(",") if name.strip()]
    return None if value == option.default else value


def _file_control(option: Option[Any], chosen: Any) -> Component:
    """Ask for a file, and offer the public resources that can stand for one."""
    pick = file_button("Choose a file", option.name, aria_label=f"Choose a file: {option.label}")
    public = {
        name: f"{one.title} (downloaded at the run; licence: {one.licence})"
        for name, one in RESOURCES.items()
        if one.kind == _PUBLIC.get(option.by_name)
    }
    ticks = dcc.Checklist(public, as_listed(chosen), id={"option": option.name})
    return html.Div([pick, ticks]) if public else pick


def _control(option: Option[Any], name: str, chosen: Any) -> Component:
    identity, value = {"option": name}, option.default if chosen is None else chosen
    if _is_switch(option):
        return dcc.Checklist({"on": option.label}, ["on"] if value else [], id=identity)
    if option.kind is bool:
        answer = next(word for word, meaning in _ANSWERS.items() if meaning is value)
        return dcc.RadioItems(list(_ANSWERS), answer, id=identity, inline=True)
    if option.choices:
        words = [AUTOMATIC, *option.choices] if option.default is None else list(option.choices)
        return dcc.RadioItems(words, value or AUTOMATIC, id=identity, inline=True)
    if option.name in OFFERED:
        listed, several = as_listed(chosen), _takes_several(option)
        value = listed if several else chosen
        return dcc.Dropdown(listed, value, id=identity, multi=several, placeholder=AUTOMATIC)
    if _takes_several(option):
        example = "names, with commas between them"
        return dcc.Input(
            ", ".join(as_listed(chosen)), id=identity, placeholder=example, debounce=True
        )
    usual = "" if option.default is None else str(option.default)
    return dcc.Input(
        "" if chosen is None else chosen, id=identity, placeholder=usual, debounce=True
    )


def _number(option: Option[Any], typed: object) -> object:
    """Read a number. A box of the type "number" would take a slip for the default, unseen."""
    try:
        number = option.kind(str(typed))
    except ValueError:
        number = typed
    option.check(number)
    return number


def _is_switch(option: Option[Any]) -> bool:
    return option.kind is bool and option.default is not None


def _takes_several(option: Option[Any]) -> bool:
    return get_origin(option.kind) in (list, dict, tuple)
