"""What the user has changed in a result, found by comparing it with how CyFlux left it.

A filter keeps these changes, and a result that has any is never replaced or removed.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import orjson
import pandas as pd

from cyplugin.bridge import layout
from cyplugin.bridge.markers import Cells, State, digest
from cyplugin.bridge.network_view import Annotation, Kind, NetworkView
from cyplugin.bridge.styles import style_hash
from cyplugin.bridge.tables import BOOKKEEPING
from cyplugin.inputs.drawings.cx2 import CAPTION, HEADING, LEGEND
from cyplugin.model.cells import NAMESPACE
from cyplugin.outputs.cx2.tables import cells, element_tables
from cyplugin.views.filters import Shown
from engine.base import Bools

ID = NAMESPACE + "id"
"""The column that gives a node's or an edge's row in the view. The user's own have none."""
KINDS: tuple[Kind, Kind] = ("node", "edge")

_SET_BY_FILTERS = {"NODE_VISIBILITY", "EDGE_VISIBILITY", "EDGE_CONTROL_POINTS"}

Suids = dict[Kind, dict[int, int]]
"""The SUID of each node and edge in the network, by its row in the view."""


@dataclass(frozen=True, eq=False)
class Contents:
    """What a result's network holds under a filter.

    That is the nodes that are `shown`, and all edges between them: Cytoscape's Filter panel can
    reveal the hidden ones. A painted drawing stays whole, and hides its nodes.
    """

    shown: Shown

    @cached_property
    def rows(self) -> dict[Kind, set[int]]:
        """The rows of the view that are in the network."""
        view = self.shown.view
        nodes: Bools = self.shown.nodes | view.is_painted
        masks = {"node": nodes, "edge": nodes[view.pairs].all(axis=1)}
        return {kind: set(np.flatnonzero(masks[kind]).tolist()) for kind in KINDS}

    @cached_property
    def tables(self) -> dict[Kind, pd.DataFrame]:
        """The cells of every node and edge of the view. The sliders start at what is shown."""
        tables = element_tables(replace(self.shown.view, shown=self.shown.edges))
        return {
            kind: table.copy().reset_index(drop=True).assign(**{ID: np.arange(len(table))})
            for kind, table in zip(KINDS, tables, strict=True)
        }

    def cells(self, kind: Kind, rows: list[int]) -> Iterator[Cells]:
        """Yield the cells that some nodes or edges have."""
        table = self.tables[kind].iloc[rows]
        for record in cells(table):
            yield {
                k: cell for k, cell in zip(table.columns, record, strict=True) if cell is not None
            }


@dataclass(frozen=True)
class Edits:
    """One look at a result. Each part is fetched when it is first needed.

    `state`, `contents` and `suids` say how CyFlux left it, and which of its elements are there now.
    """

    target: NetworkView
    state: State
    contents: Contents
    suids: Suids

    def exist(self) -> bool:
        """Return True if the user has changed anything but the name. Cheap tests go first."""
        target, state, shown = self.target, self.state, self.contents.shown
        if state.is_edited or state.is_unfinished or self.moved_nodes or self.reworded():
            return True
        anchors = layout.anchors_of(self.annotations)
        (row,) = target.cytoscape.get(f"{target.table('network')}/rows")
        return (
            any(self.deleted(kind) or self._has_others(kind) for kind in KINDS)
            or any(_is_the_users(name) and cell != "" for name, cell in row.items())
            or layout.annotations_hash(self.annotations) != state.hashes["annotations"]
            or not all(layout.is_same_place(at, state.anchors[k]) for k, at in anchors.items())
            or style_hash(target.cytoscape, target.style()) != state.hashes["style"]
            or self._visible("edge") != set(np.flatnonzero(shown.edges).tolist())
            or self._visible("node") != self._nodes_meant_to_be_seen()
            or bool(self.bent_edges or target.grouped_nodes())
            or any(self.own_cells(kind, list(self.suids[kind])) for kind in KINDS)
            or bypasses_hash(self._export) != state.hashes["bypasses"]
        )

    @cached_property
    def annotations(self) -> list[Annotation]:
        """All that the view has now."""
        return self.target.annotations()

    @property
    def is_annotated(self) -> bool:
        """Whether the user has added annotations, which may point at nodes."""
        return any(note.get("name") not in (LEGEND, HEADING, CAPTION) for note in self.annotations)

    @cached_property
    def places(self) -> dict[int, list[float]]:
        """Where the nodes are now, by row."""
        found = self.target.places(len(self.suids["node"]))
        return {row: found[suid] for row, suid in self.suids["node"].items() if suid in found}

    @property
    def moved_nodes(self) -> list[int]:
        """The nodes that are not where CyFlux put them."""
        left = self.state.places
        return [k for k, at in self.places.items() if not layout.is_same_place(at, left.get(k, at))]

    @cached_property
    def bent_edges(self) -> dict[int, str]:
        """The bends that are not those that CyFlux set, by row."""
        found = self.target.values("edge", "EDGE_BEND", len(self.suids["edge"]))
        left = self.state.bends
        now = {row: found.get(suid) or "" for row, suid in self.suids["edge"].items()}
        bent = (row for row, bend in now.items() if bend != left.get(row, ""))
        return {row: now[row] for row in bent if not layout.is_same_bend(now[row], left.get(row))}

    def deleted(self, kind: Kind) -> set[int]:
        """Return the nodes or edges that should be in the network, and are not."""
        return self.contents.rows[kind] - self.suids[kind].keys()

    def reworded(self) -> dict[str, str]:
        """Return the user's new words for the caption or the heading, by CyFlux's own."""
        ours, earlier = layout.texts_of(self.contents.shown.view), self.state.own_texts
        return {
            text: note.get("text", "")
            for note in self.annotations
            if (text := ours.get(note.get("name", "")))
            and note.get("text", "").strip() != earlier.get(text, text).strip()
        }

    def own_cells(self, kind: Kind, rows: list[int]) -> dict[int, Cells]:
        """Return the cells of some nodes or edges that the user has filled, edited or emptied."""
        found = {}
        for row, ours in zip(rows, self.contents.cells(kind, rows), strict=True):
            now = self._rows(kind).get(self.suids[kind][row], {})
            names = (now.keys() | ours.keys()) - BOOKKEEPING
            if self.state.is_unfinished:  # CyFlux's cells may be those of another filter
                names = {name for name in names if not name.startswith(NAMESPACE)}
            # A reopened session has no cell where there was an empty one.
            if edited := {k: now.get(k) for k in names if now.get(k, "") != ours.get(k, "")}:
                found[row] = edited
        return found

    def customised(self, kind: Kind) -> set[int]:
        """Return the elements that could not come back as they are, once they were removed.

        They have a bypass of the user's or, if they are nodes, a group or an edge of the user's.
        """
        export = self._export
        row_of = {
            element["id"]: element.get("v", {}).get(ID) for element in export.get(f"{kind}s", ())
        }
        bypasses = export.get(f"{kind}Bypasses", ())
        found = {
            row_of.get(bypass["id"]) for bypass in bypasses if bypass["v"].keys() - _SET_BY_FILTERS
        }
        if kind == "node":
            added = (edge for edge in export.get("edges", ()) if ID not in edge.get("v", {}))
            found |= {row_of.get(edge[end]) for edge in added for end in "st"}
            grouped = self.target.grouped_nodes()
            found |= {row for row, suid in self.suids[kind].items() if suid in grouped}
        return self.suids[kind].keys() & found

    def hidden_by_hand(self) -> set[int]:
        """Return the nodes that are hidden, but not by a filter."""
        return self.suids["node"].keys() - self._visible("node") - set(self.state.hidden)

    def _nodes_meant_to_be_seen(self) -> set[int]:
        shown = self.contents.shown
        rows = set(np.flatnonzero(shown.nodes).tolist())
        return rows & shown.view.drawing.nodes.keys() if shown.view.drawing else rows

    def _visible(self, kind: Kind) -> set[int]:
        found = self.target.values(kind, f"{kind.upper()}_VISIBLE", len(self.suids[kind]))
        return {row for row, suid in self.suids[kind].items() if found.get(suid)}

    def _has_others(self, kind: Kind) -> bool:
        return len(self._rows(kind)) > len(self.contents.rows[kind])

    def _rows(self, kind: Kind) -> dict[int, Cells]:
        return self._node_rows if kind == "node" else self._edge_rows

    @cached_property
    def _node_rows(self) -> dict[int, Cells]:
        return self._read_rows("node")

    @cached_property
    def _edge_rows(self) -> dict[int, Cells]:
        return self._read_rows("edge")

    def _read_rows(self, kind: Kind) -> dict[int, Cells]:
        path, size = f"{self.target.table(kind)}/rows", 10 * len(self.suids[kind])
        return {row["SUID"]: row for row in self.target.cytoscape.get(path, size=size)}

    @cached_property
    def _export(self) -> dict[str, Any]:
        return self.target.export(len(self.suids["edge"]))


def bypasses_hash(export: Mapping[str, Any]) -> str:
    """Hash the bypasses that no filter sets, given the aspects of a view's CX2."""
    bypasses = (bypass["v"] for kind in KINDS for bypass in export.get(f"{kind}Bypasses", ()))
    others = ({k: v for k, v in bypass.items() if k not in _SET_BY_FILTERS} for bypass in bypasses)
    return digest(
        sorted(orjson.dumps(bypass, option=orjson.OPT_SORT_KEYS) for bypass in others if bypass)
    )


def _is_the_users(column: str) -> bool:
    return column not in {"name", *BOOKKEEPING} and not column.startswith((NAMESPACE, "__"))
