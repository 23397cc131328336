"""The steps that give a run its inputs: files, pasted genes, and the network in Cytoscape."""

from dash import ALL, Dash, Input, State, ctx, dcc, html, set_props
from dash.development.base_component import Component

from cyplugin.base.options.networks import NETWORK
from cyplugin.base.options.tables import COLUMNS
from cyplugin.server.panel.addresses import ADDRESS, in_pane, redraw, run_at
from cyplugin.server.panel.widgets import button, clicked, file_button, hint, named
from cyplugin.server.runs.arguments import current_network
from cyplugin.server.runs.bench import Bench
from cyplugin.server.runs.setup import ROLES, Setup
from cyplugin.server.runs.store import Run
from cyplugin.server.runs.uploads import add_pasted

_UNUSED = "not used"


def data(run: Run) -> list[Component]:
    """Make the step that takes files, pasted genes, or columns of the network."""
    setup = run.setup
    box = dcc.Textarea(
        id="pasted",
        value=setup.pasted,
        placeholder="TP53 2.1\nMDM2 1.4\nMYC -0.8",
        rows=5,
        spellCheck=False,
        persistence=run.id,  # or each redraw of the form would erase what is typed
        persistence_type="memory",
    )
    paste = [
        html.Summary("Or paste genes"),
        named("One gene a line, alone or with its log2 fold change", box),
        button("Use these genes", "paste"),
    ]
    invitation = "Choose a table…" if in_pane() else "Drop your files here, or click to choose them"
    return [
        file_button(invitation, look="drop"),
        hint(
            "Fold changes, counts or intensities, as CSV, TSV or Excel. A table for each "
            "assay, a sample sheet and a network can come along."
        ),
        html.Div(sources(setup), id="sources"),
        html.Details(paste),
    ]


def sources(setup: Setup) -> list[Component]:
    """List the files with their roles and, while there is no table, the network's columns."""
    files = html.Ul([_file(setup, name) for name in setup.files], id="files")
    if not setup.uses_node_columns:
        return [files]
    chosen = setup.choices.get(COLUMNS.name, [])
    ticks = dcc.Checklist(chosen, chosen, id={"option": COLUMNS.name})
    return [files, named("Or the network's columns", ticks, id="node-columns", hidden=not chosen)]


def network(setup: Setup, public: list[Component]) -> list[Component]:
    """Make the step that chooses a network. It folds up once there is one."""
    name, where = setup.network_name, " in Cytoscape" if setup.pulled else ""
    using = [html.B(name), html.Span(where), html.Span("Change", className="change")]
    buttons = [
        button("The one open in Cytoscape", "pull"),
        file_button("A file of my own", NETWORK.name),
    ]
    parts = [
        html.Summary(using if name else None, id="using"),
        html.Div(buttons, className="buttons"),
        *public,
    ]
    clock = dcc.Interval(id="network-clock", interval=700, disabled=not setup.follows)
    return [
        html.Details(parts, open=not name),
        clock,
        dcc.Store("shown-network", data=setup.pulled),
    ]


def register(app: Dash, bench: Bench) -> None:
    """Connect the controls. Files themselves arrive by `transfers`."""

    @app.callback(Input("paste", "n_clicks"), State("pasted", "value"), ADDRESS)
    def paste(_: object, text: str, address: str) -> None:
        clicked()
        add_pasted(run_at(bench.runs, address), text)
        redraw()

    @app.callback(Input({"role": ALL}, "value"), ADDRESS)
    def assign(roles: list[str], address: str) -> None:
        run = run_at(bench.runs, address)
        for control, role in zip(ctx.inputs_list[0], roles, strict=True):
            name, role = control["id"]["role"], "" if role == _UNUSED else role
            if run.setup.files.get(name, role) != role:
                with run.editing() as setup:
                    setup.assign(name, role)
                return redraw()
        return None

    @app.callback(Input({"remove": ALL}, "n_clicks"), ADDRESS)
    def remove(_: object, address: str) -> None:
        name = clicked()["remove"]
        with run_at(bench.runs, address).editing() as setup:
            setup.assign(name, None)
        redraw()

    @app.callback(Input("pull", "n_clicks"), ADDRESS)
    def pull(_: object, address: str) -> None:
        clicked()
        current = current_network(bench.cytoscape)
        with run_at(bench.runs, address).editing() as setup:
            setup.take_network(pulled=current)
            setup.follows = in_pane()
        set_props("problem", {"children": None})
        redraw()

    @app.callback(Input("network-clock", "n_intervals"), State("shown-network", "data"), ADDRESS)
    def follow(_: object, shown: list[object] | None, address: str) -> None:
        run = run_at(bench.runs, address)
        bench.follow_current_network(run)
        if run.setup.follows and list(run.setup.pulled or ()) != (shown or []):
            redraw()


def _file(setup: Setup, name: str) -> html.Li:
    role, taken = setup.files[name], {option.name for option in setup.command.options}
    roles = {key: option.label for key, option in ROLES.items() if key in {*taken, role}}
    note = "Not used for this question." if role else "Not used. If it is an input, say which."
    title = html.B([name, html.Small(f" {note}" if role not in taken else "")])
    choice = dcc.Dropdown(
        roles | {_UNUSED: _UNUSED},
        role or _UNUSED,
        id={"role": name},
        clearable=False,
        searchable=False,
    )
    remove = button("Remove", {"remove": name}, "link", aria_label=f"Remove {name}")
    return html.Li([title, named(f"Use {name} as", choice, seen=False), remove])
