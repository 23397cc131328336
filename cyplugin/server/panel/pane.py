"""The panel as Cytoscape's side pane: opening it there, and following what the user clicks."""

import threading
from typing import Any

from dash import Dash, Input
from flask import Blueprint, Response, jsonify, request

from cyplugin.base.errors import CytoscapeError
from cyplugin.bridge import desktop
from cyplugin.bridge.client import Cytoscape
from cyplugin.bridge.markers import markers
from cyplugin.bridge.open_view import ONE_CHANGE
from cyplugin.server.panel.addresses import go_to, run_at
from cyplugin.server.runs.bench import Bench
from cyplugin.server.runs.importing import open_current

SECONDS_TO_START = 15.0


class Pane:
    """Cytoscape's side pane. Its page asks what Cytoscape shows, several times a second."""

    def __init__(self, bench: Bench) -> None:
        self._bench = bench
        self._has_started = threading.Event()
        self._cytoscape: Cytoscape | None = None

    def show(self, url: str) -> bool | None:
        """Open a page in the pane, and return whether it started. None means there is no pane."""
        self._has_started.clear()
        try:
            if not desktop.show_page(Cytoscape(self._bench.cytoscape), url):
                return None
        except CytoscapeError:
            return None
        return self._has_started.wait(SECONDS_TO_START)

    def register(self, app: Dash) -> Blueprint:
        """Connect the page's script, and return the routes that it calls."""
        routes = Blueprint("pane", __name__)

        @routes.post("/pane/started")
        def started() -> Response:
            self._has_started.set()
            return jsonify({})

        @routes.get("/pane/current")
        def current() -> Response:
            try:
                return jsonify(self._current(request.args.get("address")))
            except CytoscapeError:  # a session is being opened, or the network has just gone
                self._cytoscape = None
                return jsonify(None)

        @app.callback(Input("clicked-result", "data"))
        def follow_click(_: object) -> None:
            cytoscape = Cytoscape(self._bench.cytoscape)
            with ONE_CHANGE:  # or a run that is opening it would not yet know it as its own
                run = open_current(self._bench.runs, cytoscape)
            self._bench.link(run).adopt(cytoscape, cytoscape.require_network())
            go_to(run)

        return routes

    def _current(self, address: str | None) -> dict[str, Any] | None:
        """Describe the current network, or return None while Cytoscape is catching up.

        `address` is that of the result in the pane, if any. If the network is one of its views,
        `state` says how it is filtered, and what is selected in it.
        """
        link = self._bench.link(run_at(self._bench.runs, address)) if address else None
        if link and link.is_busy:
            return None
        cytoscape = self._cytoscape = self._cytoscape or Cytoscape(self._bench.cytoscape)
        suid = cytoscape.current_network()
        found = markers(cytoscape, suid) if suid else {}
        return {
            "network": suid,
            "is_result": bool(found.get("state")),  # not while it is being built
            "state": link.state_of(cytoscape, suid, found.get("run")) if link and suid else None,
        }
