"""A chooser of folders, for saving from Cytoscape's side pane, whose browser has none."""

from pathlib import Path

import platformdirs
from dash import ALL, Dash, Input, Output, dcc, html, set_props

from cyplugin.base.errors import OutputError
from cyplugin.server.panel.widgets import button, clicked, named

_MOST_LISTED = 200


def chooser(last: Path | None) -> html.Div:
    """Make a box with a folder's path, above the folders in it. It opens on the `last` one used."""
    usual = filter(None, [last, platformdirs.user_documents_path(), Path.home()])
    box = dcc.Input(id="folder", value=str(next(filter(Path.is_dir, usual))), debounce=True)
    return html.Div([named("In a new folder inside", box), html.Div(id="folders")], id="chooser")


def chosen(path: str) -> Path:
    """Return the folder at a path that the user has typed or clicked."""
    folder = Path(path.strip()).expanduser()
    if not (folder.is_absolute() and folder.is_dir()):
        raise OutputError(f"There is no folder {path}. Choose one that exists.")
    return folder


def register(app: Dash) -> None:
    """List the chosen folder's own, and go into one that is clicked."""

    @app.callback(
        Output("folders", "children"), Input("folder", "value"), prevent_initial_call=False
    )
    def list_folders(path: str) -> list[html.Button]:
        folder = chosen(path)
        inside = (one for one in folder.iterdir() if not one.name.startswith(".") and one.is_dir())
        first = sorted(inside, key=lambda one: one.name.casefold())[:_MOST_LISTED]
        up = [button("↑ Up", {"folder": str(folder.parent)})] if folder != folder.parent else []
        return up + [button(one.name, {"folder": str(one)}) for one in first]

    @app.callback(Input({"folder": ALL}, "n_clicks"))
    def enter(_: object) -> None:
        set_props("folder", {"value": clicked()["folder"]})
