"""The steps that give a run its inputs: files, pasted genes, and the network in Cytoscape."""

from dash import ALL, Dash, Input, State, ctx, dcc, html, set_props
from dash.development.base_component import Component

from cyplugin.base.options.networks import NETWORK
from cyplugin.bridge.client import Cytoscape
from cyplugin.bridge.markers import markers, source_of
from cyplugin.server.panel.addresses import ADDRESS, redraw, run_at
from cyplugin.server.panel.widgets import button, clicked, file_button, hint, named
from cyplugin.server.runs.bench import Bench
from cyplugin.server.runs.setup import ROLES, Setup
from cyplugin.server.runs.uploads import add_pasted

_UNUSED = "not used"


def data(setup: Setup) -> list[Component]:
    """Make the step that takes files and pasted genes."""
    example = "TP53 2.1\nMDM2 1.4\nMYC -0.8"
    box = dcc.Textarea(id="pasted", value="", placeholder=example, rows=5, spellCheck=False)
    paste = [
        html.Summary("Or paste genes"),
        named("One gene a line, alone or with its log2 fold change", box),
        button("Use these genes", "paste"),
    ]
    return [
        file_button("Drop your files here, or click to choose them", look="drop"),
        hint(
            "Fold changes, counts or intensities, as CSV, TSV or Excel. A sample sheet and a "
            "network can come along."
        ),
        html.Ul(files(setup), id="files"),
        html.Details(paste, open=False),
    ]


def files(setup: Setup) -> list[html.Li]:
    """List the files, each with the roles that it could have for the question."""
    return [_file(setup, name) for name in setup.files]


def network(setup: Setup, public: list[Component]) -> list[Component]:
    """Make the step that chooses a network. It folds up once there is one."""
    name, where = setup.network_name, " in Cytoscape" if setup.pulled else ""
    using = [html.B(name), html.Span(where), html.Span("Change", className="change")]
    own = [
        button("The one open in Cytoscape", "pull"),
        file_button("A file of my own", NETWORK.name),
    ]
    parts = [
        html.Summary(using if name else None, id="using"),
        *public,
        html.Div(own, className="buttons"),
    ]
    return [html.Details(parts, open=not name)]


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
        cytoscape = Cytoscape(bench.cytoscape)
        suid = source_of(cytoscape, cytoscape.require_network())
        with run_at(bench.runs, address).editing() as setup:
            setup.take_network(pulled=(suid, markers(cytoscape, suid)["name"]))
        set_props("problem", {"children": None})
        redraw()


def _file(setup: Setup, name: str) -> html.Li:
    role, taken = setup.files[name], {option.name for option in setup.command.options}
    roles = {key: option.label for key, option in ROLES.items() if key in {*taken, role}}
    is_idle = bool(role) and role not in taken
    title = html.B([name, html.Small(" Not used for this question." * is_idle)])
    choice = dcc.Dropdown(
        roles | {_UNUSED: _UNUSED},
        role or _UNUSED,
        id={"role": name},
        clearable=False,
        searchable=False,
    )
    remove = button("Remove", {"remove": name}, "link", aria_label=f"Remove {name}")
    return html.Li([title, named(f"Use {name} as", choice, seen=False), remove])
