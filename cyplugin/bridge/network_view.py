"""A view as Cytoscape has it now."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from cyplugin.bridge.client import Cytoscape
from cyplugin.bridge.tables import Tables, count_of, read_json, tables_of
from engine.base import Bools


@dataclass(frozen=True)
class Snapshot:
    """Each part is fetched when it is first needed, and then kept."""

    cytoscape: Cytoscape
    network: int
    view: int

    @property
    def path(self) -> str:
        """Where CyREST has the view."""
        return f"networks/{self.network}/views/{self.view}"

    def again(self) -> "Snapshot":
        """Forget what was fetched."""
        return Snapshot(self.cytoscape, self.network, self.view)

    @cached_property
    def json(self) -> dict[str, Any]:
        """The elements, with all their cells. In a large view this is slow."""
        return read_json(self.cytoscape, self.network)

    @cached_property
    def tables(self) -> Tables:
        """Those cells as tables."""
        return tables_of(self.cytoscape, self.json, lambda _: True)

    @cached_property
    def places(self) -> dict[int, tuple[float, float]]:
        """Each node's position, by SUID."""
        across, down = (self._values("nodes", f"NODE_{axis}_LOCATION") for axis in "XY")
        return {suid: (x, down[suid]) for suid, x in across.items()}

    @cached_property
    def visible(self) -> dict[int, bool]:
        """Whether each node and edge is shown, by SUID."""
        return self._values("nodes", "NODE_VISIBLE") | self._values("edges", "EDGE_VISIBLE")

    def visible_among(self, tables: Tables) -> tuple[Bools, Bools]:
        """Mark the nodes and the edges that are shown."""
        nodes, edges = (
            np.fromiter(map(self.visible.__getitem__, suids.tolist()), dtype=bool)
            for suids in (tables.node_suids, tables.edge_suids)
        )
        return nodes, edges

    @cached_property
    def bends(self) -> dict[int, str]:
        """The bends of each edge, by SUID."""
        return self._values("edges", "EDGE_BEND")

    @cached_property
    def notes(self) -> list[dict[str, str]]:
        """The annotations. The network's own column of them is only written with the session."""
        reply = self.cytoscape.post("commands/annotation/list", {"view": f"SUID:{self.view}"})
        return list(reply["data"])

    @cached_property
    def _counts(self) -> dict[str, int]:
        return {kind: count_of(self.cytoscape, self.network, kind) for kind in ("nodes", "edges")}

    def _values(self, kind: str, name: str) -> dict[int, Any]:
        if not (count := self._counts[kind]):  # Cytoscape takes that for an error
            return {}
        found = self.cytoscape.get(f"{self.path}/{kind}", size=count, visualProperty=name)
        return {element["SUID"]: element["view"][0]["value"] for element in found}
