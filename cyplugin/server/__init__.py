"""`cyflux serve`: the panel and the Apps-menu service, on this computer only."""

import logging
import mimetypes
import socket
import threading
import webbrowser
from contextlib import suppress
from pathlib import Path
from typing import Self

import requests
from flask import Flask, Response, jsonify, request
from werkzeug.serving import make_server

from cyplugin.base.errors import CytoscapeError, InputError
from cyplugin.base.options.delivery import PORT
from cyplugin.base.wording import Line
from cyplugin.bridge import desktop
from cyplugin.bridge.client import Cytoscape
from cyplugin.server import service
from cyplugin.server.access import Tokens, require_token
from cyplugin.server.guard import guard
from cyplugin.server.menu import ENTRIES, VERSION
from cyplugin.server.panel import add_panel
from cyplugin.server.panel.addresses import address_of, run_at
from cyplugin.server.panel.pane import Pane
from cyplugin.server.runs.bench import Bench
from cyplugin.server.runs.importing import open_folder
from cyplugin.server.runs.store import Runs

_HOST = "127.0.0.1"


class Server:
    """The server, running for the length of a `with` block. Port 0 takes any free one."""

    def __init__(self, port: int, cytoscape: str | None, results: Path | None = None) -> None:
        try:
            listener = socket.create_server((_HOST, port))
        except OSError:
            problem = f"Port {port} is in use by another program or account."
            raise InputError(f"{problem} Choose another with ", PORT, ".") from None
        with listener:
            port = listener.getsockname()[1]
            self.address, self.cytoscape = f"http://{_HOST}:{port}", cytoscape
            self.bench = Bench(cytoscape)
            self._path = _path_of(results)
            self._tokens = Tokens(self.bench.runs.home, port)
            self.first_page = _with_token(self.address + self._path, self._tokens.lasting)
            # On Windows these come from the registry, where any program can change them.
            mimetypes.add_type("text/javascript", ".js")
            mimetypes.add_type("text/css", ".css")
            app = Flask(__name__, static_folder=None)
            guard(app, port)
            require_token(app, self._tokens, port)
            app.register_blueprint(service.blueprint())
            self._pane = Pane(self.bench)
            add_panel(app, self.bench, self._pane)
            app.post("/show")(self._show_again)
            logging.getLogger("werkzeug").setLevel(logging.CRITICAL)
            self._http = make_server(_HOST, port, app, threaded=True, fd=listener.fileno())
        self._thread = threading.Thread(target=self._http.serve_forever, args=[0.05], daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._http.shutdown()
        self._thread.join()
        self.bench.close()

    def announce(self, *, open_panel: bool) -> list[Line]:
        """Join Cytoscape's Apps menu and open the panel, where possible. Say what happened."""
        urls = {entry.name: f"{self.address}/apps/{kind}" for kind, entry in ENTRIES.items()}
        in_menu, lines = False, self.show(self._path) if open_panel else []
        with suppress(CytoscapeError):
            cytoscape = Cytoscape(self.cytoscape)
            in_menu = all(
                desktop.install_service(cytoscape, name, VERSION, url) for name, url in urls.items()
            )
        how = (
            "To add CyFlux, install the Desktop Service App in Cytoscape and run this again. In "
            f"Cytoscape Web, add these as service apps: {' '.join(urls.values())}"
        )
        return [*lines, ("Apps menu", "Look under Apps > CyFlux" if in_menu else how)]

    def wait(self) -> None:
        """Serve until Ctrl-C."""
        with suppress(KeyboardInterrupt):
            while self._thread.is_alive():
                self._thread.join(0.5)  # Windows cannot interrupt a wait without end

    def show(self, path: str) -> list[Line]:
        """Open a page in Cytoscape's side pane or, failing that, in the browser. Say which."""
        page = self.address + path
        has_started = self._pane.show(_with_token(page, self._tokens.for_one_use()))
        if has_started:
            return [("", "It is open in Cytoscape's side pane")]
        webbrowser.open(_with_token(page, self._tokens.for_one_use()))
        failed = "Cytoscape's side pane did not start, so it is open in your browser"
        return [] if has_started is None else [("", failed)]

    def _show_again(self) -> Response:
        """Open the page of a run, or the first one, for a second `cyflux serve`."""
        path = request.form["path"]
        return jsonify(self.show(path if path == "/" else address_of(run_at(Runs(), path))))


def show_running(port: int, results: Path | None, *, open_panel: bool) -> list[Line]:
    """Open this account's panel, if that is running on a port already, and say where it is."""
    address, tokens = f"http://{_HOST}:{port}", Tokens(Runs().home, port)
    test, is_taken = tokens.for_one_use(), False
    with requests.Session() as session:
        session.trust_env = False
        with suppress(requests.RequestException):
            asked = _with_token(f"{address}/alive", test)
            is_taken = session.get(asked, timeout=2, allow_redirects=False).is_redirect
        if tokens.spend(test) or not is_taken:  # only this account's server could have used it up
            return []
        path = _path_of(results)
        where = session.post(f"{address}/show", {"path": path}).json() if open_panel else []
    first = ("Panel", _with_token(address + path, tokens.lasting))
    return [first, ("", "It was running already"), *map(tuple, where)]


def _path_of(results: Path | None) -> str:
    return address_of(open_folder(Runs(), results)) if results else "/"


def _with_token(page: str, token: str) -> str:
    return f"{page}?token={token}"
