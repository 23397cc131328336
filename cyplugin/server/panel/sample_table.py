"""A table in which each sample is given a group, pair and batch, in place of a sample sheet.

`sample_table.js` draws it, since a Dash component for each cell would be too slow.
"""

from typing import Any

from dash import ClientsideFunction, Dash, Input, State, dcc, html, set_props

from cyplugin.base.options.tables import CONTROL, EXCLUDE, SAMPLES
from cyplugin.base.wording import listing
from cyplugin.outputs.folder.reading import read_record
from cyplugin.server.panel.addresses import ADDRESS, go_to, run_at
from cyplugin.server.panel.widgets import button, check_again, clicked, hint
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


def warnings(run: Run) -> list[html.Div]:
    """Make a strip for a result's flags, with a button that runs it again without those samples."""
    if not (flags := _flags(run)):
        return []
    found = [" ".join(filter(None, [flag.get("sample"), flag["problem"]])) for flag in flags]
    samples = _flagged_samples(run)
    again = button(
        f"Run again without {listing(samples, 2)}",
        "leave-out",
        "link",
        hidden=not (samples and run.read("setup")),
    )
    text = html.P(f"Check your samples. {'; '.join(found[:4])}.")
    return [html.Div([text, again], id="flags", role="alert")]


def _flags(run: Run) -> list[dict[str, Any]]:
    return list(read_record(run.result)["summary"].get("flags", []))


def _flagged_samples(run: Run) -> list[str]:
    return list(dict.fromkeys(flag["sample"] for flag in _flags(run) if "sample" in flag))


def register(app: Dash, bench: Bench) -> None:
    """Draw the table, keep the design as it is assigned, and offer to leave samples out."""
    app.clientside_callback(
        ClientsideFunction("samples", "draw"), Input("samples", "data"), State("design", "data")
    )

    @app.callback(Input("design", "data"), ADDRESS)
    def assign(design: dict[str, Any], address: str) -> None:
        if keep_design(run_at(bench.runs, address), design):
            check_again()

    @app.callback(Input("leave-out", "n_clicks"), ADDRESS)
    def leave_out(_: object, address: str) -> None:
        clicked()
        earlier = run_at(bench.runs, address)
        run = bench.runs.like(earlier)
        with run.editing() as setup:
            already = setup.choices.get(EXCLUDE.name, [])
            setup.choices[EXCLUDE.name] = [*already, *_flagged_samples(earlier)]
        bench.start(run)
        go_to(run)


def keep_design(run: Run, design: dict[str, Any]) -> bool:
    """Store what the table holds. Return True if that changes the run."""
    before, chosen = run.setup, (design["groups"], design["pairs"], design["batches"])
    unassigned = [list(group) for group in _FIRST_GROUPS]
    if chosen == (before.groups or unassigned, before.pairs, before.batches):
        return False
    with run.editing() as setup:
        setup.groups, setup.pairs, setup.batches = chosen
    return True
