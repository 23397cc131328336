"""Taking a result in Cytoscape from one filter to the next, in a fixed number of requests."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np

from cyplugin.bridge import layout
from cyplugin.bridge.markers import Cells
from cyplugin.bridge.network_view import Kind
from cyplugin.bridge.tables import add_columns, column_types, write_rows
from cyplugin.bridge.user_edits import KINDS, Contents, Edits
from cyplugin.model.cells import NAMESPACE
from cyplugin.outputs.cx2.tables import cells, column_type
from engine.base import Floats


class FilterChange:
    """The step from what `edits` found to the contents `after`.

    `plan` only reads Cytoscape, and puts what is the user's into the state. So the state can be
    stored before `carry_out` removes anything. Both update the state and SUIDs of `edits`.
    """

    def __init__(self, edits: Edits, after: Contents) -> None:
        self._edits, self._after = edits, after
        self._target, self._state, self._suids = edits.target, edits.state, edits.suids
        self._own_cells = {"node": edits.state.own_node_cells, "edge": edits.state.own_edge_cells}
        self._leaving: dict[Kind, set[int]] = {}
        self._coming: dict[Kind, list[int]] = {}
        self._hidden: set[int] = set()
        self._positions: Floats | None = None
        self._bends: dict[int, str] = {}

    def plan(self) -> None:
        """Decide what leaves, what comes and where everything goes."""
        edits, state, shown = self._edits, self._state, self._after.shown
        self._note_deletions()
        if not state.is_unfinished and (reworded := edits.reworded()):
            state.own_texts |= reworded
            state.is_edited = True
        before = edits.contents.shown
        is_same = np.array_equal(shown.nodes, before.nodes)
        is_same &= np.array_equal(shown.view.shown, before.view.shown)
        if shown.view.is_painted or (is_same and not state.is_unfinished):
            self._choose_elements()
            return
        on_screen = {row: at for row, at in edits.places.items() if row not in state.hidden}
        self._note_arrangement(on_screen)
        with ThreadPoolExecutor(1) as pool:  # choosing mostly waits for Cytoscape
            choosing = pool.submit(self._choose_elements)
            self._positions = layout.node_positions(shown, on_screen, state.arrangements)
            self._bends = layout.edge_bends(shown, self._positions) | state.own_bends
            choosing.result()

    def carry_out(self) -> None:
        """Change the network."""
        target, state, suids, shown = self._target, self._state, self._suids, self._after.shown
        # First, since these requests wait for any drawing that Cytoscape has to do.
        layout.update_legend(target, self._edits.annotations, state, shown, self._positions)
        target.remove(*([suids[kind].pop(row) for row in self._leaving[kind]] for kind in KINDS))
        is_restyled = False
        for kind in KINDS:
            staying = list(suids[kind])
            suids[kind] |= zip(self._coming[kind], self._add(kind), strict=True)
            is_restyled |= self._write_cells(kind, staying)
            if kind == "node":
                self._set_nodes()
        self._set_edges()
        if is_restyled:  # Cytoscape does that itself only later, and only to the current view
            target.apply_style(target.style())
        if self._positions is not None and shown.nodes.any():
            target.fit()

    def _note_deletions(self) -> None:
        """Remember what the user deleted, unless that was undone."""
        state, pairs = self._state, self._after.shown.view.pairs
        nodes, edges = (set() if state.is_unfinished else self._edits.deleted(k) for k in KINDS)
        state.is_edited |= bool(nodes or edges)
        state.deleted_nodes = sorted({*state.deleted_nodes, *nodes} - self._suids["node"].keys())
        edges = {row for row in edges if nodes.isdisjoint(pairs[row].tolist())}
        state.deleted_edges = sorted({*state.deleted_edges, *edges} - self._suids["edge"].keys())

    def _note_arrangement(self, on_screen: dict[int, list[float]]) -> None:
        """Remember the picture on screen, if the user has worked on its layout."""
        edits, state = self._edits, self._state
        if state.is_unfinished:
            return
        state.own_bends |= edits.bent_edges
        if edits.moved_nodes or edits.bent_edges or (edits.is_annotated and not state.arrangements):
            others = [
                earlier for earlier in state.arrangements if earlier.keys() - on_screen.keys()
            ]
            state.arrangements = [on_screen, *others]
            state.is_edited = True

    def _choose_elements(self) -> None:
        """Remove what is no longer shown. Hide it instead, if it could not come back as it is."""
        edits, state, suids, shown = self._edits, self._state, self._suids, self._after.shown
        pairs, rows = shown.view.pairs, self._after.rows
        orphans = np.flatnonzero(np.isin(pairs, state.deleted_nodes).any(axis=1)).tolist()
        deleted = {"node": set(state.deleted_nodes), "edge": {*state.deleted_edges, *orphans}}
        for kind in KINDS:
            self._coming[kind] = sorted(rows[kind] - suids[kind].keys() - deleted[kind])
            leaving = suids[kind].keys() - rows[kind]
            self._leaving[kind] = leaving - edits.customised(kind) if leaving else leaving
        kept_edges = list(suids["edge"].keys() - self._leaving["edge"])
        self._leaving["node"] -= set(pairs[kept_edges].ravel().tolist())
        for kind in KINDS:
            if edited := edits.own_cells(kind, sorted(self._leaving[kind])):
                self._own_cells[kind] |= edited
                state.is_edited = True

        unseen = {row for row in suids["node"] if not shown.nodes[row]}
        by_hand = edits.hidden_by_hand() if unseen else set()
        self._leaving["node"] -= by_hand
        self._hidden = unseen - self._leaving["node"] - by_hand

    def _add(self, kind: Kind) -> list[int]:
        view, rows, nodes = self._after.shown.view, self._coming[kind], self._suids["node"]
        if kind == "node":
            return self._target.add(kind, view.nodes["name"].iloc[rows].tolist())
        ends = [{"source": nodes[a], "target": nodes[b]} for a, b in view.pairs[rows].tolist()]
        return self._target.add(kind, ends)

    def _write_cells(self, kind: Kind, staying: list[int]) -> bool:
        """Fill new elements, and update the `staying`. Return True if anything was written."""
        cytoscape, path, suids = self._target.cytoscape, self._target.table(kind), self._suids[kind]
        before, after = self._edits.contents.tables[kind], self._after.tables[kind]
        restored = {
            k: self._own_cells[kind].pop(k)
            for k in self._coming[kind]
            if k in self._own_cells[kind]
        }
        if new := {name: column_type(after[name]) for name in after.columns if name not in before}:
            add_columns(cytoscape, path, new, column_types(cytoscape, path), len(suids))
        if restored:  # writing to a column that the user has since deleted would bring it back
            known = column_types(cytoscape, path)
            restored = {
                row: {k: v for k, v in row_cells.items() if k in known}
                for row, row_cells in restored.items()
            }
        fresh = zip(self._coming[kind], self._after.cells(kind, self._coming[kind]), strict=True)
        rows: list[Cells] = [
            row_cells | restored.get(row, {}) | {"SUID": suids[row]} for row, row_cells in fresh
        ]

        names = [
            name
            for name in after.columns.union(before.columns)
            if not (name in before and name in after and before[name].equals(after[name]))
            or (self._state.is_unfinished and name.startswith(NAMESPACE))
        ]
        if names:
            changed = after.reindex(index=staying, columns=names)
            for row, record in zip(staying, cells(changed), strict=True):
                rows.append(dict(zip(names, record, strict=True), SUID=suids[row]))
        write_rows(cytoscape, path, rows, 1 + len(after.columns))
        return bool(rows)

    def _set_nodes(self) -> None:
        """Move, hide and reveal nodes."""
        state, suids, positions = self._state, self._suids["node"], self._positions
        if positions is not None:
            now, on = self._edits.places, self._after.shown.nodes
            state.places = {row: positions[row].tolist() if on[row] else now[row] for row in suids}
            self._target.move({suids[k]: at for k, at in state.places.items() if at != now.get(k)})
        rows = self._hidden | (suids.keys() & state.hidden)
        visible = {suids[row]: {"NODE_VISIBLE": row not in self._hidden} for row in rows}
        self._target.bypass("node", visible)
        state.hidden = sorted(self._hidden)

    def _set_edges(self) -> None:
        """Bend, hide and reveal edges. Bypasses hide them, which the Filter panel can lift."""
        state, suids, shown = self._state, self._suids["edge"], self._after.shown.edges
        visible = self._target.values("edge", "EDGE_VISIBLE", len(suids))
        coming = set(self._coming["edge"])
        changes: dict[int, dict[str, object]] = {row: {} for row in suids}
        for row, suid in suids.items():
            if visible.get(suid, True) != shown[row]:
                changes[row]["EDGE_VISIBLE"] = bool(shown[row])
        if self._positions is not None:
            for row in suids:
                bend = self._bends.get(row, "")
                now = "" if row in coming else state.bends.get(row, "")
                if bend != now or state.is_unfinished:
                    changes[row]["EDGE_BEND"] = bend
            state.bends = {row: bend for row, bend in self._bends.items() if row in suids}
        self._target.bypass("edge", {suids[row]: properties for row, properties in changes.items()})
