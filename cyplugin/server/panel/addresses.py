"""The page's address says which run it shows, so the server keeps nothing for a page."""

import uuid

from dash import State, set_props
from flask import request

from cyplugin.server.runs.store import Run, Runs

ADDRESS = State("address", "pathname")
"""Tells a callback which page it serves."""

_RUNS = "/runs/"


def address_of(run: Run) -> str:
    """Return the path of a run's page."""
    return _RUNS + run.id


def run_at(runs: Runs, address: str) -> Run:
    """Find the run that a page shows."""
    return runs[address.removeprefix(_RUNS)]


def in_pane() -> bool:
    """Return True if the request comes from Cytoscape's side pane."""
    return "CyBrowser" in request.user_agent.string


def go_to(run: Run) -> None:
    """Show another run."""
    set_props("address", {"pathname": address_of(run)})


def redraw() -> None:
    """Show the page as the run now is."""
    set_props("revision", {"data": uuid.uuid4().hex})
