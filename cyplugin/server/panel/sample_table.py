"""A table in which each sample is given a group, pair and batch, in place of a sample sheet.

`sample_table.js` draws it, since a Dash component for each cell would be too slow.
"""

from typing import Any

from dash import ClientsideFunction, Dash, Input, State, dcc, html, set_props

from cyplugin.base.options.tables import CONTROL, SAMPLES
from cyplugin.server.panel.addresses import ADDRESS, run_at
from cyplugin.server.panel.widgets import check_again, hint
from cyplugin.server.runs.bench import Bench
from cyplugin.server.runs.setup import Setup
from cyplugin.server.runs.store import Run

_FIRST_GROUPS: list[tuple[str, list[str]]] = [("control", []), ("treated", [])]


def editor(setup: Setup) -> html.Div:
    """Make the editor, which stays hidden until the data are known to have samples."""
    design = {
        "groups": setup.groups or _FIRST_GROUPS,
        "pairs": setup.pairs,
        "batches": setup.batches,
    }
    parts = [
        html.B("Assign samples to groups"),
        dcc.Store("samples", data=[]),
        dcc.Store("design", data=design),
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
    is_asked = CONTROL.name in asked or SAMPLES.name in asked
    is_hidden = not is_useful or not (setup.groups or len(samples) > 1)
    look = "chosen" if setup.groups or is_asked else ""
    set_props("groups", {"hidden": is_hidden, "className": f"field {look}"})
    set_props("samples", {"data": samples or [s for _, members in setup.groups for s in members]})


def register(app: Dash, bench: Bench) -> None:
    """Draw the table, and keep the design as it is assigned."""
    app.clientside_callback(
        ClientsideFunction("samples", "draw"), Input("samples", "data"), State("design", "data")
    )

    @app.callback(Input("design", "data"), ADDRESS)
    def assign(design: dict[str, Any], address: str) -> None:
        if keep_design(run_at(bench.runs, address), design):
            check_again()


def keep_design(run: Run, design: dict[str, Any]) -> bool:
    """Store what the table holds. Return True if that changes the run."""
    before, chosen = run.setup, (design["groups"], design["pairs"], design["batches"])
    unassigned = [list(group) for group in _FIRST_GROUPS]
    if chosen == (before.groups or unassigned, before.pairs, before.batches):
        return False
    with run.editing() as setup:
        setup.groups, setup.pairs, setup.batches = chosen
    return True
