"""The results that are open in Cytoscape: what they hold, and whether the user changed them."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
import pandas as pd

from cyplugin.bridge.client import Cytoscape
from cyplugin.bridge.columns import write_columns
from cyplugin.bridge.markers import Markers, layout_hash, results
from cyplugin.bridge.results import fingerprints
from cyplugin.bridge.results.building import is_our_style
from cyplugin.bridge.results.snapshot import Snapshot
from cyplugin.bridge.tables import Tables, as_read
from cyplugin.model.cells import NAMESPACE
from cyplugin.outputs.folder.migration import upgrade_description
from cyplugin.views.storage import PARKED, restore
from cyplugin.views.view import View
from engine.base import Bools, Floats


@dataclass(frozen=True, eq=False)
class OpenResult:
    """One result, as it was when each part of it was first asked for."""

    cytoscape: Cytoscape
    suid: int
    markers: Markers
    known: Tables | None = None
    """Its tables as CyFlux last saw and wrote them, which saves reading a large view again."""

    @cached_property
    def views(self) -> list[int]:
        """The SUIDs of its views. The user may have closed ours, or added one."""
        return self.cytoscape.views(self.suid)

    @cached_property
    def snapshot(self) -> Snapshot:
        """Its first view."""
        return Snapshot(self.cytoscape, self.suid, self.views[0])

    @cached_property
    def tables(self) -> Tables:
        """Its nodes and edges."""
        if known := self.known:
            suids = {*known.node_suids.tolist(), *known.edge_suids.tolist()}
            if suids == self.snapshot.visible.keys():
                return known
        return self.snapshot.tables

    def write(self, kind: Literal["node", "edge"], columns: pd.DataFrame) -> None:
        """Set `cyflux::` columns of all nodes or edges, in Cytoscape and in `tables`."""
        own, is_node = self.tables, kind == "node"
        suids, table = (own.node_suids, own.nodes) if is_node else (own.edge_suids, own.edges)
        write_columns(self.cytoscape, f"networks/{self.suid}/tables/default{kind}", suids, columns)
        for name, column in columns.items():
            table[f"{NAMESPACE}{name}"] = as_read(column)

    @cached_property
    def view(self) -> View:
        """The view that it was made from, in its present condition and positions."""
        tables = self.tables
        about = upgrade_description(self.markers["about"], tables.edges)
        return restore(about, tables.nodes, tables.edges, tables.pairs, self.places)

    @property
    def places(self) -> Floats:
        """The position of each node."""
        places = self.snapshot.places
        return np.reshape([places[suid] for suid in self.tables.node_suids.tolist()], (-1, 2))

    @property
    def placed(self) -> Bools:
        """The nodes that are in the picture, or were before a filter hid them."""
        parked = self.tables.nodes.get(NAMESPACE + PARKED, [None] * len(self.tables.nodes))
        return np.array([cell is not True for cell in parked], dtype=bool)

    @property
    def has_our_layout(self) -> bool:
        """Whether CyFlux chose every position."""
        return self.markers.get("layout") == layout_hash(self.places)

    @cached_property
    def is_unchanged(self) -> bool:
        """Whether it is just as CyFlux left it. One that has no hashes never is."""
        left = fingerprints.noted(self.markers)
        if not left or len(self.views) != 1 or not is_our_style(self.style):
            return False
        return all(now in left.items() for now in fingerprints.take(self.name, self.snapshot))

    @property
    def name(self) -> str:
        """What the Network panel calls it."""
        return str(self.markers["name"])

    @cached_property
    def style(self) -> str:
        """The name of its style."""
        return self.cytoscape.style_of(self.suid, self.views[0])


def open_results(cytoscape: Cytoscape, made_from: int | str | None = None) -> list[OpenResult]:
    """List all results, or those of the source with this SUID or else this name."""
    return [OpenResult(cytoscape, *found) for found in results(cytoscape, made_from).items()]


def remove(cytoscape: Cytoscape, unchanged: Collection[OpenResult]) -> None:
    """Delete results, and those of their styles that no other view has."""
    styles = {result.style for result in unchanged}
    # The current one goes last, or Cytoscape would turn to one that is being deleted.
    current = cytoscape.current_network() if unchanged else None
    for result in sorted(unchanged, key=lambda result: result.suid == current):
        cytoscape.delete("networks", result.suid)
    for style in styles.difference(styles_in_use(cytoscape) if styles else ()):
        cytoscape.delete("styles", style)


def styles_in_use(cytoscape: Cytoscape) -> list[str]:
    """Name the style of each view in the session."""
    networks = cytoscape.get("networks")
    return [cytoscape.style_of(suid, view) for suid in networks for view in cytoscape.views(suid)]
