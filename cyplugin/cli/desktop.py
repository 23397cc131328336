"""The commands that work on the desktop: in Cytoscape, or in the panel."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

import cyplugin
from cyplugin.base.options import Option
from cyplugin.base.options.delivery import (
    JSON,
    PORT,
    URL,
)
from cyplugin.base.options.filters import FILTERS
from cyplugin.cli import terminal
from cyplugin.cli.declaring import subcommand
from cyplugin.cli.delivery import ready

RESULTS = Option(
    "results", Path, None, "Result", "A result folder to show.", spelling="", metavar="RESULTS"
)
OPEN = Option("open_panel", bool, True, "Open", "Open the panel.", spelling="--open")
SHORTCUT = Option(
    "shortcut", bool, False, "Launcher", "Put a launcher for the panel on the desktop, and stop."
)


@subcommand(URL, JSON)
def doctor(url: str | None, as_json: bool) -> None:
    """Check the connection to Cytoscape, and describe its current network."""
    from cyplugin.bridge.client import Cytoscape

    cytoscape = Cytoscape(url)
    if not as_json:
        terminal.print_lines([("Cytoscape", f"{cytoscape.version} answers at {cytoscape.url}")])
    cytoscape.require_network()

    from cyplugin.bridge.doctor import examine

    diagnosis = examine(cytoscape)
    if as_json:
        terminal.print_json(asdict(diagnosis))
    else:
        terminal.print_lines(diagnosis.lines())


@subcommand(*FILTERS, URL)
def filter(url: str | None, **wanted: Any) -> None:
    """Change what the result that is open in Cytoscape shows. With no options, reset it."""
    ready(url)
    terminal.print_lines([("Showing", str(cyplugin.filter(url, **wanted)))])


@subcommand(URL, JSON)
def clean(url: str | None, as_json: bool) -> None:
    """Remove from Cytoscape the CyFlux results that you have not changed, with their styles."""
    cleaned = cyplugin.clean(url)
    if as_json:
        terminal.print_json(asdict(cleaned))
    else:
        terminal.print_lines(cleaned.lines())


@subcommand(RESULTS, PORT, OPEN, SHORTCUT, URL)
def serve(
    results: Path | None, port: int, open_panel: bool, shortcut: bool, url: str | None
) -> None:
    """Start the panel, and add CyFlux to Cytoscape's Apps menu. Stop it with Ctrl-C."""
    from cyplugin.server import Server, show_running
    from cyplugin.server.shortcut import make_shortcut

    PORT.check(port)
    if shortcut:
        launcher = make_shortcut([PORT.flag, str(port), *([URL.flag, url] if url else [])])
        terminal.print_lines([("Launcher", f"Double-click {launcher} to start the panel")])
        return
    if address := show_running(port, results, open_panel=open_panel):
        terminal.print_lines([("Panel", address), ("", "It was running already")])
        return
    with Server(port, url, results) as server:
        terminal.print_lines(
            [("Panel", server.first_page), *server.announce(open_panel=open_panel)]
        )
        print("Leave this window open. Press Ctrl-C to stop.", flush=True)
        server.wait()
