"""A table in which each sample is given its group, pair and batch, in place of a sample sheet.

`sample_table.js` draws it, since a Dash component for each cell would be too slow.
"""

from typing import Any

from dash import ALL, ClientsideFunction, Dash, Input, State, dcc, html, set_props

from cyplugin.base.options.tables import CONTROL, EXCLUDE, SAMPLES, UNIT
from cyplugin.base.wording import listing
from cyplugin.outputs.folder.reading import read_record
from cyplugin.server.panel.addresses import ADDRESS, go_to, run_at
from cyplugin.server.panel.widgets import button, check_again, clicked, hint
from cyplugin.server.runs.bench import Bench
from cyplugin.server.runs.setup import Setup
from cyplugin.server.runs.store import Run

_FIRST_GROUPS: list[tuple[str, list[str]]] = [("control", []), ("treated", [])]
_DESIGN = "groups", "second", "pairs", "batches", "animals"
"""The fields of `Setup` that the table edits."""
_MOST_SHOWN = 4


def editor(setup: Setup) -> html.Div:
    """Make the editor, which stays hidden until the data are known to have samples."""
    parts = [
        html.B("Assign samples to groups"),
        dcc.Store("samples", data=[]),
        dcc.Store("design", data=_design(setup)),
        hint(
            f"Groups are compared with the first, unless you set “{CONTROL.label}”. "
            "Samples in no group are left out."
        ),
        html.Div(id="sample-table"),
    ]
    return html.Div(parts, id="groups", hidden=True)


def offer(setup: Setup, samples: list[str], asked: list[str]) -> None:
    """Fill the editor with `samples`, and show it if the `asked` options are about groups."""
    is_useful = SAMPLES in setup.command.options and not setup.files_of(SAMPLES)
    is_asked = any(option.name in asked for option in (CONTROL, SAMPLES, UNIT))
    is_hidden = not is_useful or not (setup.groups or len(samples) > 1)
    look = "chosen" if setup.groups or is_asked else ""
    set_props("groups", {"hidden": is_hidden, "className": f"field {look}"})
    set_props("samples", {"data": samples or [s for _, members in setup.groups for s in members]})


def warnings(run: Run) -> list[html.Div]:
    """Make a strip for a result's flags, with a button that runs it again without those samples."""
    if not (flags := _flags(run)):
        return []
    found = [" ".join(filter(None, [flag.get("sample"), flag["problem"]])) for flag in flags]
    again = [
        button(f"Run again without {listing(samples, 2)}", {"leave-out": place}, "link")
        for place, samples in enumerate(_to_leave_out(run) if run.read("setup") else [])
    ]
    text = html.P(f"Check your samples. {'; '.join(found[:_MOST_SHOWN])}.")
    return [html.Div([text, *again], id="flags", role="alert")]


def _flags(run: Run) -> list[dict[str, Any]]:
    return list(read_record(run.result)["summary"].get("flags", []))


def _to_leave_out(run: Run) -> list[list[str]]:
    """List the samples of each button: all misfits, and then each of two that disagree."""
    faults = {flag["sample"]: flag["fault"] for flag in _flags(run) if "sample" in flag}
    misfits = [sample for sample, fault in faults.items() if fault != "discordant"]
    either = [[sample] for sample in faults if sample not in misfits]
    return ([misfits] if misfits else []) + either[:_MOST_SHOWN]


def register(app: Dash, bench: Bench) -> None:
    """Draw the table, keep the design as it is assigned, and offer to leave samples out."""
    app.clientside_callback(
        ClientsideFunction("samples", "draw"), Input("samples", "data"), State("design", "data")
    )

    @app.callback(Input("design", "data"), ADDRESS)
    def assign(design: dict[str, Any], address: str) -> None:
        if keep_design(run_at(bench.runs, address), design):
            check_again()

    @app.callback(Input({"leave-out": ALL}, "n_clicks"), ADDRESS)
    def leave_out(_: object, address: str) -> None:
        place = clicked()["leave-out"]
        earlier = run_at(bench.runs, address)
        run = bench.runs.like(earlier)
        with run.editing() as setup:
            already = setup.choices.get(EXCLUDE.name, [])
            setup.choices[EXCLUDE.name] = [*already, *_to_leave_out(earlier)[place]]
        bench.start(run)
        go_to(run)


def keep_design(run: Run, design: dict[str, Any]) -> bool:
    """Store what the table holds. Return True if that changes the run."""
    if design == _design(run.setup):
        return False
    with run.editing() as setup:
        for name in _DESIGN:
            setattr(setup, name, design[name])
    return True


def _design(setup: Setup) -> dict[str, Any]:
    """Return what the table holds, as JSON gives it back."""
    groups = [list(group) for group in setup.groups or _FIRST_GROUPS]
    return {name: getattr(setup, name) for name in _DESIGN} | {"groups": groups}
