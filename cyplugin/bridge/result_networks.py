"""Opening the views of a run in Cytoscape: all of them, or none.

Each gets a collection of its own, since a network that the user makes from a selection takes the
style of its collection's first network. An earlier result is removed only once all are whole.
"""

from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count
from uuid import uuid4

import numpy as np
import pandas as pd

from cyplugin.base.errors import CytoscapeError
from cyplugin.base.interrupts import uninterrupted
from cyplugin.bridge import layout, styles
from cyplugin.bridge.client import Cytoscape
from cyplugin.bridge.filter_panel import create_filters
from cyplugin.bridge.history import History
from cyplugin.bridge.markers import (
    State,
    digest,
    mark,
    marked_with,
    markers,
    packed_view,
    source_marker,
    store_view,
    unpacked_view,
)
from cyplugin.bridge.network_view import Kind, NetworkView
from cyplugin.bridge.open_view import ONE_CHANGE, OpenView, open_results, rows_by_suid
from cyplugin.bridge.tables import write_columns
from cyplugin.bridge.user_edits import KINDS, Contents, bypasses_hash
from cyplugin.outputs.cx2.annotations import (
    annotations,
    legend_places,
    legend_scale,
    picture_bounds,
)
from cyplugin.outputs.cx2.document import document_of
from cyplugin.outputs.cx2.visual_properties import Appearance, appearance, bend_bypasses
from cyplugin.views import filters
from cyplugin.views.columns import from_cytoscape, in_cytoscape
from cyplugin.views.view import View

_INCOMPLETE = "Incomplete: "
"""Starts the name of a network until its run's views are all whole."""
_LOCAL = [
    in_cytoscape(name)
    for name in (
        *("value", "has_value", "changed", "stripes", "stripe_marks"),
        *("relative_flux", "fdr", "verdict", "rank", "first_view", "detail", "flux_percentile"),
        "papers_up_to_10",
    )
]
"""The columns that filters rewrite. Imported columns are shared by a collection, so a filter would
recolour the networks that the user has made from a selection."""


@dataclass(frozen=True)
class Opened:
    """One view in Cytoscape."""

    title: str
    suid: int
    new: bool
    """False if an identical run had already made it."""
    replaces: int | None = None
    """The SUID of the earlier view of the same data that it took the place of."""

    @property
    def outcome(self) -> str:
        """What happened, in a word."""
        return "Updated" if self.replaces else "Opened" if self.new else "Unchanged"


def open_views(cytoscape: Cytoscape, views: list[View], made_from: int | str) -> list[Opened]:
    """Open every view, or none, and bring the first to the front.

    `made_from` is the source network's SUID, or else its name.
    """
    with opening_views(cytoscape, views, made_from) as opened:
        return opened


@contextmanager
def opening_views(
    cytoscape: Cytoscape, views: list[View], made_from: int | str
) -> Iterator[list[Opened]]:
    """Do as `open_views`, with a block that must succeed too before earlier results are removed."""
    with ONE_CHANGE:
        names, current = cytoscape.names(), cytoscape.current_network()
        had_styles = set(cytoscape.get("styles"))
        steps = list(_plan(cytoscape, views, made_from, names, current))
        new = [step for step in steps if isinstance(step, _NewResult)]
        outdated = [result.replaces for result in new if result.replaces]
        try:
            found_styles = _styles(cytoscape, new)  # first, which spares the panels a rebuild
            # Cytoscape's panels are slow to turn to a network, so the first view is made last.
            for result in reversed(new):
                result.build(cytoscape, *found_styles[result.style_key])
            if steps and not isinstance(steps[0], _NewResult):
                steps[0].bring_to_front()
            if new:
                create_filters(cytoscape)
            yield [_opened(step) for step in steps]
            for result in new:
                mark(cytoscape, result.suid, result.title, run=result.run, state=result.state)
        except BaseException as error:
            with uninterrupted(), suppress(CytoscapeError):
                _take_back(cytoscape, new, names, had_styles, current)
            if outdated and isinstance(error, CytoscapeError):
                raise CytoscapeError(
                    error.message, " Your earlier results are as they were."
                ) from None
            raise
        try:
            with uninterrupted():
                remove(cytoscape, outdated, keeping=[name for name, _ in found_styles.values()])
        except CytoscapeError as error:
            note = " The new results are whole, but the earlier ones may still be open beside them."
            raise CytoscapeError(error.message, note) from None


def remove(
    cytoscape: Cytoscape, results: Collection[OpenView], keeping: Collection[str] = ()
) -> None:
    """Delete `results`, and their styles unless another view has them or they are in `keeping`."""
    names = {result.target().style() for result in results}
    # The current one goes last, or Cytoscape would turn to one that is being deleted.
    current = cytoscape.current_network() if results else None
    for result in sorted(results, key=lambda result: result.suid == current):
        cytoscape.delete("networks", result.suid)
    styles.delete_unused(cytoscape, names.difference(keeping))


@dataclass(eq=False)
class _NewResult:
    """A network to build for a `view` that has its positions."""

    view: View
    title: str
    run: str
    markers: dict[str, str | int]
    is_arranged: bool
    """Whether the user chose the positions, in an earlier result."""
    replaces: OpenView | None
    suid: int = 0
    state: str = ""
    """Like `suid`, this is known once the network is built."""

    @property
    def collection_name(self) -> str:
        """What the Network panel shows above it."""
        return f"CyFlux: {self.view.title}"

    @cached_property
    def appearance(self) -> Appearance:
        """Its style and, in a drawing, its bypasses."""
        return appearance(self.view)

    @cached_property
    def style_key(self) -> str:
        """The same for all views that can share a style."""
        return digest([styles.style_name(self.view), self.appearance.style])

    def build(self, cytoscape: Cytoscape, style: str, style_hash: str) -> None:
        """Make the network in a `style`, under a name that says that it is incomplete."""
        view, packed = self.view, packed_view(self.view)
        # Later, the network is compared with the stored view, so its cells come from that too.
        contents = Contents(filters.apply(unpacked_view(packed), {}))
        target, bypasses = self._import(cytoscape, contents), self._bypasses(contents)
        for kind in KINDS:
            rows, by_row = rows_by_suid(target, kind), bypasses[kind]
            table = contents.tables[kind].filter(_LOCAL).take(np.array([*rows.values()], np.intp))
            suids = np.array([*rows], np.intp)
            write_columns(
                cytoscape, target.table(kind), suids, table.rename(columns=from_cytoscape)
            )
            target.bypass(kind, {suid: by_row[row] for suid, row in rows.items() if row in by_row})
        target.apply_style(style)
        store_view(cytoscape, self.suid, self.collection_name, packed)

        notes, places = target.annotations(), view.positions.tolist()
        corner, _ = legend_places(*picture_bounds(view), legend_scale(view))
        state = State(self.title, places={row: places[row] for row in contents.rows["node"]})
        state.arrangements = [state.places] if self.is_arranged else []
        state.bends = {
            k: properties["EDGE_BEND"]
            for k, properties in bypasses["edge"].items()
            if "EDGE_BEND" in properties
        }
        state.anchors = layout.anchors_of(notes) | {"corner": [corner.real, corner.imag]}
        state.hashes = {
            "style": style_hash,
            "annotations": layout.annotations_hash(notes),
            "bypasses": bypasses_hash(target.export(len(view.edges)) if view.drawing else {}),
        }
        self.state = state.packed()
        if state.places:
            target.fit()

    def _import(self, cytoscape: Cytoscape, contents: Contents) -> NetworkView:
        """Import the nodes, edges and annotations. A style in the file would be one more copy."""
        view = self.view
        tables = {
            k: table.drop(columns=_LOCAL, errors="ignore") for k, table in contents.tables.items()
        }
        nodes, edges = (tables[kind].iloc[sorted(contents.rows[kind])] for kind in KINDS)
        row = self.markers | {"style": self.style_key, "run": "", "state": ""}
        network = pd.DataFrame([row]).rename(columns=in_cytoscape).assign(name=self.title)
        notes = annotations(contents.shown.view, seed=uuid4().hex)
        pairs, positions = view.pairs[edges.index], view.positions[nodes.index]
        document = document_of(network, nodes, edges, pairs, positions, notes)
        names = {"title": _INCOMPLETE + self.title, "collection": self.collection_name}
        with uninterrupted():  # Cytoscape would make it after CyFlux had tidied up
            reply = cytoscape.post("networks", document, size=edges.size, format="cx2", **names)
        self.suid = int(reply["networkSUID"])
        if not (views := cytoscape.views(self.suid)):  # Cytoscape only logs a failure to draw
            raise CytoscapeError(f"Cytoscape could not draw {self.title}. Restart it, and retry.")
        return NetworkView(cytoscape, self.suid, views[0])

    def _bypasses(self, contents: Contents) -> dict[Kind, dict[int, dict[str, str]]]:
        view, looks = self.view, self.appearance
        edges = looks.edge_bypasses if view.drawing else bend_bypasses(view, hidden=True)
        for row in contents.rows["edge"] & set(np.flatnonzero(~contents.shown.edges).tolist()):
            edges[row] = edges.get(row, {}) | {"EDGE_VISIBILITY": "none"}
        return {
            kind: {row: styles.in_cyrest(properties) for row, properties in by_row.items()}
            for kind, by_row in zip(KINDS, (looks.node_bypasses, edges), strict=True)
        }


def _plan(
    cytoscape: Cytoscape,
    views: list[View],
    made_from: int | str,
    names: dict[int, str],
    current: int | None,
) -> Iterator[_NewResult | OpenView]:
    """Yield for each view the result that an identical run has made, or else a new one.

    `names` are those of all networks in the session, and `current` is the one in front.
    """
    free, titles = open_results(cytoscape, made_from), list(names.values())
    for view in views:
        history = History(view, list(free))
        if same := history.same:
            free.remove(same)
            yield same
            continue
        if old := history.outdated:
            free.remove(old)
            titles.remove(names[old.suid])
        numbered = (view.full_title + (f" ({copy})" if copy > 1 else "") for copy in count(1))
        titles.append(next(title for title in numbered if title not in titles))
        positions, is_arranged = history.positions(current)
        labels = source_marker(made_from) | history.markers
        placed = replace(view, placed=positions)
        yield _NewResult(placed, titles[-1], history.run, labels, is_arranged, old)


def _opened(step: _NewResult | OpenView) -> Opened:
    if isinstance(step, OpenView):
        return Opened(step.name, step.suid, False)
    return Opened(step.title, step.suid, True, step.replaces.suid if step.replaces else None)


def _styles(cytoscape: Cytoscape, new: list[_NewResult]) -> dict[str, tuple[str, str]]:
    """Find or make the styles of new results. Return the name and hash of each, by `style_key`."""
    found = {}
    for key, result in {result.style_key: result for result in new}.items():
        if not (style := _unedited_style(cytoscape, key)):
            asked = styles.style_name(result.view)
            name = styles.add_style(cytoscape, asked, result.appearance.style)
            style = name, styles.style_hash(cytoscape, name)
        found[key] = style
    return found


def _unedited_style(cytoscape: Cytoscape, key: str) -> tuple[str, str] | None:
    """Return the name and hash of an open result's style with this `key`, unless it was edited."""
    for suid in reversed(marked_with(cytoscape, "style", key)):
        if (state := markers(cytoscape, suid).get("state")) and (views := cytoscape.views(suid)):
            name = cytoscape.style_of(suid, views[0])
            if (now := styles.style_hash(cytoscape, name)) == State.unpacked(state).hashes["style"]:
                return name, now
    return None


def _take_back(
    cytoscape: Cytoscape,
    new: list[_NewResult],
    networks: Collection[int],
    had_styles: set[str],
    current: int | None,
) -> None:
    """Delete what was made for `new`, even if its reply was lost.

    `networks`, `had_styles` and `current` describe the session as it was before.
    """
    titles = {start + result.title for result in new for start in ("", _INCOMPLETE)}
    for suid, name in cytoscape.names().items():
        if name in titles and suid not in networks:
            cytoscape.delete("networks", suid)
    asked = {styles.style_name(result.view) for result in new}
    for style in set(cytoscape.get("styles")) - had_styles:
        if any(styles.is_named_after(style, name) for name in asked):
            cytoscape.delete("styles", style)
    if current is not None and current in networks:
        cytoscape.make_current(current)
