"""The link between a run and Cytoscape, which keeps the viewer and the run's views there in step.

A view is known in Cytoscape by a hash in its network table, which outlasts the SUIDs of a session.
"""

import threading
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cached_property
from itertools import product
from typing import Any

import numpy as np

import cyplugin
from cyplugin.base.errors import CytoscapeError
from cyplugin.bridge.client import Cytoscape
from cyplugin.bridge.desktop import select_routes
from cyplugin.bridge.markers import KEPT, SOURCE, marked_with, markers
from cyplugin.bridge.open_view import ONE_CHANGE, OpenView
from cyplugin.bridge.push import push
from cyplugin.bridge.result_networks import Opened, open_views
from cyplugin.outputs.folder.reading import Saved, read_results, read_views
from cyplugin.outputs.page.report import Report
from cyplugin.result import Result
from cyplugin.server.jobs import message_of
from cyplugin.server.runs.excerpt import on_screen, write_view
from cyplugin.server.runs.store import Run
from cyplugin.views.filters import Filter, Shown
from cyplugin.views.view import View

State = Mapping[str, Any]
"""What the viewer shows. See `cyplugin.views.filters.shown_in`."""
Selection = Mapping[str, Any]
"""The `kind` ("node" or "edge") and `row` of one element of a `view`, which is an index."""


class Link:
    """One run's views in Cytoscape. Each is opened there when the viewer first shows it."""

    def __init__(self, url: str | None, run: Run) -> None:
        self._url, self._run, self._sender = url, run, LatestOnly(self._show)
        self._places: dict[int, Mapping[str, list[float]]] = {}
        self._open: dict[int, OpenView] = {}
        self._note = ""

    @cached_property
    def saved(self) -> Saved:
        """The result's own views, and after them those that `add` has drawn since."""
        saved = read_results(self._run.result)
        folders = sorted(self._run.folder.glob("drawn/[0-9]*"), key=lambda path: int(path.name))
        return replace(saved, views=[*saved.views, *(read_views(path)[0] for path in folders)])

    @property
    def is_open(self) -> bool:
        """Whether the run was opened in Cytoscape, and is not known to have gone from there."""
        return bool(self._run.read("cytoscape"))

    @property
    def is_busy(self) -> bool:
        """Whether Cytoscape has yet to catch up with the viewer."""
        return self._sender.is_busy

    @property
    def problem(self) -> str:
        """Why Cytoscape does not show what the viewer does, if so."""
        return self._sender.problem or self._note

    def add(self, view: View) -> int:
        """Keep one more view with the run, such as a ranked pathway's, and return its index.

        Its kind gets a number unless it has one, since that tells a run's views apart in Cytoscape.
        """
        index = len(self.saved.views)
        if not view.kind[-1].isdigit():
            view = replace(view, kind=f"{view.kind}-{index}")
        folder = write_view(self._run.folder / "drawn" / str(index), Report([view]), {})
        self.saved.views.extend(read_views(folder))
        return index

    def push(self, result: Result) -> None:
        """Open a new result's first view, and write its columns to the network it came from."""
        try:
            with ONE_CHANGE:
                pushed = push(result.views[:1], result.network, result.source_columns, self._url)
                self._remember(Cytoscape(self._url), pushed.networks)
            self._note = dict(pushed.lines()).get("Note", "")
        except Exception as error:  # whatever it is, the result is still saved and shown
            self._note = message_of(error)

    def open(self, state: State) -> None:
        """Have Cytoscape show a state. A view that shows it already is only brought forward."""
        cytoscape, self._open = Cytoscape(self._url), {}  # it may have been started anew
        open_view = self._find(cytoscape, state) or self._open_view(cytoscape, state)
        open_view.bring_to_front()
        if state.get("places") or self._filter_of(state) != self._filter_in(open_view, state):
            self.follow(state)

    def follow(self, state: State) -> None:
        """Have Cytoscape show a state if the run is open there, and return at once."""
        if self.is_open:
            self._sender.send(state)

    def catch_up(self) -> None:
        """Wait until Cytoscape shows the last state that it was to follow."""
        self._sender.wait()

    def state_of(self, cytoscape: Cytoscape, suid: int, mark: str | None) -> State | None:
        """Return the state that a network shows, with its `selection`, if it is one of this run's.

        `mark` is the hash in the network's table.
        """
        kinds = {run: kind for kind, run in self._run.read("cytoscape").items()}
        if mark not in kinds:
            return None
        index = [view.kind for view in self.saved.views].index(kinds[mark])
        open_view = self._view_at(cytoscape, suid)
        nodes, edges = open_view.selected()
        kind, rows = ("node", nodes) if len(nodes) == 1 else ("edge", edges)
        is_one = len(rows) == 1 and len(nodes) <= 2  # Cytoscape may select an edge's ends with it
        return {
            "view": index,
            "filter": self._filter_in(open_view, {"view": index}),
            "selection": {"kind": kind, "row": int(rows[0])} if is_one else None,
        }

    def adopt(self, cytoscape: Cytoscape, suid: int) -> None:
        """Have the viewer open on what one of this run's networks shows."""
        self._open = {}
        if state := self.state_of(cytoscape, suid, markers(cytoscape, suid).get("run")):
            self._run.write("screen", {"view": state["view"], "filter": state["filter"]})

    def shown(self, state: State) -> Shown:
        """Return what a state shows. Nodes are where Cytoscape has them, unless the page says."""
        shown = on_screen(self.saved.views, state)
        if state.get("places") or not self.is_open:
            return shown
        try:
            open_view = self._find(Cytoscape(self._url), state)
        except CytoscapeError:  # it has been closed since
            return shown
        if open_view is None:
            return shown
        view = replace(shown.view, placed=open_view.arranged())
        return replace(shown, view=view, is_arranged=True)

    def keep(self, state: State) -> Opened:
        """Open what is shown as a network of its own, which no longer follows the viewer."""
        cytoscape, view = Cytoscape(self._url), self.shown(state).as_view()
        kept = replace(view, kind=KEPT, title=f"Kept from {view.title}")
        return open_views(cytoscape, [kept], self._source(cytoscape))[0]

    def select(self, state: State, selection: Selection | None) -> None:
        """Select one node or edge, or nothing, in the view that a state shows."""
        if open_view := self._find(Cytoscape(self._url), state):
            rows = {selection["kind"]: [selection["row"]]} if selection else {}
            open_view.select(rows.get("node", []), rows.get("edge", []))

    def select_steps(self, steps: list[tuple[str, str]]) -> None:
        """Select steps in the source network, each given by the names or labels of its ends."""
        source = self._source(Cytoscape(self._url))
        if isinstance(source, str):
            raise CytoscapeError(f"The source network, {source}, is not open in Cytoscape.")
        network = cyplugin.pull(self._url, network=source)
        ends = {name for step in steps for name in step}
        rows = {n: np.flatnonzero((network.names == n) | (network.labels == n)) for n in ends}
        found = (pair for tail, head in steps for pair in product(rows[tail], rows[head]))
        if not (pairs := [[int(tail), int(head)] for tail, head in found]):
            raise CytoscapeError(f"{network.name} has no nodes with the names along this route.")
        select_routes(network, pairs)

    def _show(self, state: State) -> None:
        cytoscape = Cytoscape(self._url)
        if (open_view := self._find(cytoscape, state)) is None:
            if not any(_with_hash(cytoscape, run) for run in self._run.read("cytoscape").values()):
                self._run.write("cytoscape", {})  # the user has closed all its views
                return
            open_view = self._open_view(cytoscape, state)
        open_view.bring_to_front()
        view = open_view.show(self._filter_of(state)).view
        # Only what moved in the page is moved, so that an arrangement in Cytoscape stays.
        now, before = state.get("places", {}), self._places.get(open_view.suid, {})
        rows = [int(row) for row in now | before if now.get(row) != before.get(row)]
        if rows:
            open_view.move({k: now.get(str(k), view.positions[k].tolist()) for k in rows})
        self._places[open_view.suid] = now

    def _view_of(self, state: State) -> View:
        return self.saved.views[state.get("view", 0)]

    def _filter_of(self, state: State) -> Filter:
        """Return a state's filter, with the condition that the viewer takes if none is named."""
        condition = self._view_of(state).condition
        usual: Filter = {"condition": condition.name} if condition else {}
        return usual | state.get("filter", {})  # type: ignore[no-any-return]

    def _filter_in(self, open_view: OpenView, state: State) -> Filter:
        return self._filter_of({**state, "filter": open_view.wanted})

    def _find(self, cytoscape: Cytoscape, state: State) -> OpenView | None:
        """Find the view that a state shows."""
        mark = self._run.read("cytoscape").get(self._view_of(state).kind)
        suid = _with_hash(cytoscape, mark)
        return self._view_at(cytoscape, suid) if suid else None

    def _view_at(self, cytoscape: Cytoscape, suid: int) -> OpenView:
        if suid not in self._open:
            self._open[suid] = OpenView(cytoscape, suid)
        return self._open[suid]

    def _open_view(self, cytoscape: Cytoscape, state: State) -> OpenView:
        with ONE_CHANGE:
            opened = open_views(cytoscape, [self._view_of(state)], self._source(cytoscape))
            self._remember(cytoscape, opened)
        self._note = ""
        return self._view_at(cytoscape, opened[0].suid)

    def _remember(self, cytoscape: Cytoscape, opened: list[Opened]) -> None:
        found = [markers(cytoscape, network.suid) for network in opened]
        hashes = {row["view"]: row["run"] for row in found}
        self._run.write("cytoscape", self._run.read("cytoscape") | hashes)

    def _source(self, cytoscape: Cytoscape) -> int | str:
        """Return the source network's SUID, if that is open, and else its name."""
        names = cytoscape.names()
        for mark in self._run.read("cytoscape").values():
            suid = _with_hash(cytoscape, mark)
            if suid and (source := markers(cytoscape, suid).get(SOURCE, 0)) in names:
                return int(source)
        pulled = self._run.setup.pulled
        return pulled[0] if pulled and names.get(pulled[0]) == pulled[1] else self.saved.source


def _with_hash(cytoscape: Cytoscape, mark: str | None) -> int | None:
    suids = marked_with(cytoscape, "run", mark) if mark else []
    return min(suids, default=None)  # a later one is the user's copy


class LatestOnly:
    """Sends states in the background, and skips the outdated, so that a drag builds no queue."""

    def __init__(self, deliver: Callable[[State], None]) -> None:
        self.is_busy = False
        self.problem: str | None = None
        """Why the last one failed, if it did."""
        self._deliver, self._waiting = deliver, list[State]()
        self._lock = threading.Condition()

    def send(self, state: State) -> None:
        """Ask for a state, and return at once."""
        with self._lock:
            self._waiting = [state]
            if not self.is_busy:
                self.is_busy = True
                threading.Thread(target=self._work, daemon=True).start()

    def wait(self) -> None:
        """Return once the last state has been delivered, or has failed."""
        with self._lock:
            self._lock.wait_for(lambda: not self.is_busy)

    def _work(self) -> None:
        while states := self._next():
            try:
                self._deliver(*states)
                self.problem = None
            except Exception as error:
                self.problem = message_of(error)

    def _next(self) -> list[State]:
        with self._lock:
            states, self._waiting = self._waiting, []
            self.is_busy = bool(states)
            self._lock.notify_all()
            return states
