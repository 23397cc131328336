"""Requests to Cytoscape, one at a time, each tried once and given a deadline."""

import json
import logging
import re
import sys
import threading
from typing import Any
from urllib.parse import quote, urlsplit

import requests

from cyplugin.base.errors import CytoscapeError, InputError
from cyplugin.base.options.delivery import JUPYTER_BRIDGE, LOCAL_CYTOSCAPE, URL
from cyplugin.base.wording import say

OLDEST_VERSION = (3, 10, 2)
CHECK_SECONDS = 1.5
REPLY_SECONDS = 60.0
CELLS_PER_SECOND = 5_000
"""A request that carries much gets longer, at a rate far below Cytoscape's own."""

_ONE_AT_A_TIME = threading.RLock()
_LOGS = ("py4...", "py4...S")
"""py4cytoscape would write the whole of every request to these."""
_JSON = {"Content-Type": "application/json"}
_STARTING = "Cytoscape is still starting. Wait until its window is ready, then try again."
_STUCK = (
    "Cytoscape does not answer. It may be waiting in a dialog: switch to Cytoscape, answer or "
    "close the dialog, let any running task finish, then try again."
)


class NotFoundError(CytoscapeError):
    """Cytoscape has no such network, view or style."""


class Cytoscape:
    """A connection to a Cytoscape that is ready, and new enough."""

    def __init__(self, url: str | None = None) -> None:
        self.url = url if url == JUPYTER_BRIDGE else _base_url(url or LOCAL_CYTOSCAPE)
        self._session = requests.Session()
        self._session.trust_env = False  # a proxy must never see the user's data
        reply = self._check("version")
        self.version = str(reply.get("cytoscapeVersion", ""))
        if not self.version:
            raise self._stranger()
        if tuple(map(int, re.findall(r"\d+", self.version)[:3])) < OLDEST_VERSION:
            raise CytoscapeError(
                f"This is Cytoscape {self.version}, and CyFlux needs 3.10.2 or later. "
                "Install the current release from cytoscape.org."
            )
        # An app that failed to start leaves this false for good, so also ask for what we need.
        if not self._check("").get("allAppsStarted", True) and not self.has_commands("filter"):
            raise CytoscapeError(_STARTING)

    def has_commands(self, namespace: str) -> bool:
        """Tell whether the app that provides a namespace of commands is installed."""
        try:
            self._check(f"commands/{namespace}", Accept="text/plain")
        except NotFoundError:
            return False
        return True

    def current_network(self) -> int | None:
        """Return the SUID of the network that the user is looking at, if any."""
        try:
            return int(self._check("networks/currentNetwork")["data"]["networkSUID"])
        except NotFoundError:
            return None

    def require_network(self) -> int:
        """Return the SUID of the current network, or tell the user to open one."""
        suid = self.current_network()
        if suid is None:
            raise CytoscapeError(
                "Cytoscape has no current network. Open one, or click one in the Network panel, "
                "then try again."
            )
        return suid

    def make_current(self, network: int) -> None:
        """Bring a network to the front."""
        self.put("networks/currentNetwork", {"networkSUID": network})

    def names(self) -> dict[int, str]:
        """Return the name of each network, by its SUID."""
        return {row["SUID"]: row.get("name") or "" for row in self.get("networks.names")}

    def views(self, network: int) -> list[int]:
        """Return the SUIDs of a network's views."""
        try:
            return list(self.get(f"networks/{network}/views"))
        except NotFoundError:
            return []

    def collection_of(self, network: int) -> int:
        """Return the SUID of a network's collection."""
        (collection,) = self.get("collections", subsuid=network)
        return int(collection)

    def style_of(self, network: int, view: int) -> str:
        """Return the name of a view's style."""
        return str(self.get(f"networks/{network}/views/{view}/currentStyle")["title"])

    def get(self, path: str, *, size: int = 0, **parameters: object) -> Any:
        """Read something. `size` is roughly how many elements or cells Cytoscape has to handle."""
        return self._call("GET", path, size, params=parameters)

    def post(self, path: str, body: object, *, size: int = 0, **parameters: object) -> Any:
        """Create something, or run a command."""
        reply = self._call("POST", path, size, params=parameters, json=body)
        if isinstance(reply, dict) and reply.get("errors"):  # a command can fail with status 200
            raise _refusal(reply)
        return reply

    def put(self, path: str, body: object, *, size: int = 0, **parameters: object) -> Any:
        """Change something."""
        return self._call("PUT", path, size, params=parameters, json=body)

    def delete(self, kind: str, name: int | str) -> None:
        """Delete one network or style."""
        if not str(name).strip(" ."):  # Cytoscape would delete them all
            raise ValueError("nothing is named for deletion")
        self._call("DELETE", f"{kind}/{name}", size=0)

    def _call(self, method: str, path: str, size: int, **request: object) -> Any:
        with _ONE_AT_A_TIME:
            seconds = REPLY_SECONDS + size / CELLS_PER_SECOND
            text = self._send(method, path, seconds, headers=_JSON, **request)
        try:
            return json.loads(text)
        except ValueError:
            if method == "GET":
                raise CytoscapeError("Cytoscape's reply was cut short. Try again.") from None
            return None

    def _check(self, path: str, **headers: str) -> dict[str, Any]:
        try:
            text = self._send("GET", path, CHECK_SECONDS, headers=headers)
            return {} if headers else dict(json.loads(text))
        except NotFoundError:
            if path == "version":  # CyREST listens a moment before it serves
                raise self._stranger() from None
            raise
        except (ValueError, TypeError):
            raise self._stranger() from None

    def _send(self, method: str, path: str, seconds: float, **request: Any) -> str:
        path = f"/{quote(path)}".rstrip("/")
        if self.url == JUPYTER_BRIDGE:
            status, text = _send_by_relay(method, LOCAL_CYTOSCAPE + path, **request)
        else:
            status, text = self._send_directly(method, self.url + path, seconds, **request)
        if status == 503:
            raise CytoscapeError(_STARTING)
        if status == 404:
            raise NotFoundError(
                "A network that CyFlux was using is no longer open in Cytoscape. Run it again."
            )
        if status >= 300:
            try:
                reply = json.loads(text)
            except ValueError:
                reply = f"status {status}"
            raise _refusal(reply)
        return text

    def _send_directly(
        self, method: str, url: str, seconds: float, **request: Any
    ) -> tuple[int, str]:
        try:
            reply = self._session.request(
                method, url, timeout=(CHECK_SECONDS, seconds), allow_redirects=False, **request
            )
        except requests.ReadTimeout:
            raise CytoscapeError(_STUCK) from None
        except requests.RequestException:  # Windows reports a closed port as a connect timeout
            raise CytoscapeError(
                f"Cytoscape is not running at {self.url}. Start it, wait until its window is "
                "ready, then try again. To work without it, name a network file."
            ) from None
        return reply.status_code, reply.content.decode(errors="replace")

    def _stranger(self) -> CytoscapeError:
        return CytoscapeError(
            f"What answers at {self.url} is not Cytoscape, or Cytoscape is still starting. ",
            say("Wait a moment, or give Cytoscape's address with {}.", URL),
        )


def _refusal(reply: Any) -> CytoscapeError:
    try:
        reason = reply["errors"][0]["message"]  # its `link` holds the user's home path
    except (LookupError, TypeError):
        reason = reply
    return CytoscapeError(f"Cytoscape refused a request: {str(reason)[:300]}")


def _base_url(url: str) -> str:
    """Complete an address as people type it.

    >>> _base_url("localhost:1235")
    'http://localhost:1235/v1'
    """
    try:
        parts = urlsplit(url if "//" in url else f"http://{url}")
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
            return f"{parts.scheme}://{parts.netloc}{parts.path.rstrip('/') or '/v1'}"
    except (ValueError, TypeError):
        pass
    raise InputError(f"{url!r} is not an address such as {LOCAL_CYTOSCAPE}.")


def _send_by_relay(method: str, url: str, **request: Any) -> tuple[int, str]:
    """Send a request through Jupyter-Bridge, with no deadline. Return its status and text."""
    # The notebook has imported py4cytoscape if it has opened a channel.
    notebook = sys.modules.get("py4cytoscape.py4cytoscape_notebook")
    if notebook is None or notebook.get_browser_client_channel() is None:
        raise CytoscapeError(
            "Jupyter-Bridge is not started. In a cell of the notebook, run "
            "IPython.display.Javascript(py4cytoscape.get_browser_client_js()), then try again."
        )
    logs = [log for log in map(logging.getLogger, _LOGS) if not log.disabled]
    try:
        for log in logs:
            log.disabled = True
        reply = notebook.do_request_jupyter_bridge(method, url, **request)
    except OSError:
        raise CytoscapeError(
            "Cytoscape does not answer through Jupyter-Bridge. Check that it is running on the "
            "computer whose browser shows this notebook."
        ) from None
    finally:
        for log in logs:
            log.disabled = False
    return int(reply.status_code), str(reply.text)
