"""Make a view in Cytoscape follow the page, skipping changes that are already out of date."""

import threading
from typing import NamedTuple

from cyplugin.bridge.live import OpenView
from cyplugin.server.jobs import explain
from cyplugin.views.filtering import Filter


class _Change(NamedTuple):
    view: OpenView
    wanted: Filter
    to_front: bool


class Follower:
    """Sends only the newest filter, so that a drag never builds a queue."""

    def __init__(self) -> None:
        self.problem: str | None = None
        self._waiting: _Change | None = None
        self._lock = threading.Lock()
        self._busy = False

    def follow(self, view: OpenView, wanted: Filter, *, to_front: bool) -> None:
        """Ask for a filter, and return at once."""
        with self._lock:
            if self._waiting:
                to_front |= self._waiting.to_front
            self._waiting = _Change(view, wanted, to_front)
            if not self._busy:
                self._busy = True
                threading.Thread(target=self._send, daemon=True).start()

    def _send(self) -> None:
        while change := self._next():
            try:
                if change.to_front:
                    change.view.bring_to_front()
                change.view.show(change.wanted)
                self.problem = None
            except Exception as error:
                self.problem = explain(error)

    def _next(self) -> _Change | None:
        with self._lock:
            change, self._waiting = self._waiting, None
            self._busy = change is not None
            return change
