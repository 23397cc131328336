"""Make a view in Cytoscape follow the page, skipping changes that are already out of date."""

import threading

from cyplugin.bridge.live import OpenView
from cyplugin.server.jobs import explain
from cyplugin.views.filtering import Filter


class Follower:
    """Sends only the newest filter, so that a drag never builds a queue."""

    def __init__(self) -> None:
        self.problem: str | None = None
        self._waiting: tuple[OpenView, Filter] | None = None
        self._lock = threading.Lock()
        self._busy = self._to_front = False

    def follow(self, view: OpenView, wanted: Filter, *, to_front: bool) -> None:
        """Ask for a filter, and return at once."""
        with self._lock:
            self._waiting = view, wanted
            self._to_front |= to_front
            if not self._busy:
                self._busy = True
                threading.Thread(target=self._send, daemon=True).start()

    def _send(self) -> None:
        while change := self._next():
            view, wanted = change
            try:
                if self._to_front:
                    self._to_front = False
                    view.bring_to_front()
                view.show(wanted)
                self.problem = None
            except Exception as error:
                self.problem = explain(error)

    def _next(self) -> tuple[OpenView, Filter] | None:
        with self._lock:
            change, self._waiting = self._waiting, None
            self._busy = change is not None
            return change
