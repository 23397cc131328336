"""Reading and changing one network view in Cytoscape, with one request for many elements."""

import time
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from math import isclose
from typing import Any, Literal

from cyplugin.base.errors import CytoscapeError
from cyplugin.bridge.client import Cytoscape
from cyplugin.inputs.drawings.cx2 import aspects_of

Kind = Literal["node", "edge"]
Annotation = dict[str, str]
Properties = Mapping[str, object]
"""Visual properties, by their names in CyREST."""

_PAUSE_SECONDS, _PATIENCE_SECONDS = 0.02, 8
_ZOOM = "NETWORK_SCALE_FACTOR"
_NOT_IN_VIEW = "for updating view because: HTTP 404"
_NO_ELEMENT = "SUID:0"
"""In a command, an empty list of nodes or edges can mean all."""


@dataclass(frozen=True)
class NetworkView:
    """A `network` and one `view` of it, by their SUIDs. Nodes and edges go by SUID too."""

    cytoscape: Cytoscape
    network: int
    view: int

    @property
    def path(self) -> str:
        """Where CyREST has the view."""
        return f"networks/{self.network}/views/{self.view}"

    def table(self, kind: Kind | Literal["network"]) -> str:
        """Return where CyREST has one of the network's tables."""
        return f"networks/{self.network}/tables/default{kind}"

    def column(self, kind: Kind, name: str) -> list[Any]:
        """Read a column. All columns of a table come in the same order of rows."""
        return list(self.cytoscape.get(f"{self.table(kind)}/columns/{name}")["values"])

    def values(self, kind: Kind, visual_property: str, count: int) -> dict[int, Any]:
        """Read one visual property of all nodes or edges, of which there are about `count`."""
        if not count:
            return {}  # Cytoscape would take the request for an error
        path = f"{self.path}/{kind}s"
        found = self.cytoscape.get(path, size=count, visualProperty=visual_property)
        return {element["SUID"]: element["view"][0].get("value") for element in found}

    def places(self, count: int) -> dict[int, list[float]]:
        """Read the x and y of all nodes, of which there are about `count`."""
        across, down = (self.values("node", f"NODE_{axis}_LOCATION", count) for axis in "XY")
        return {suid: [x, down[suid]] for suid, x in across.items() if suid in down}

    def annotations(self) -> list[Annotation]:
        """List the annotations. The network's own column of them is only written on saving."""
        reply = self.cytoscape.post("commands/annotation/list", {"view": f"SUID:{self.view}"})
        return list(reply["data"])

    def export(self, count: int) -> dict[str, Any]:
        """Return the aspects of a view of `count` edges as CX2: only that has all bypasses."""
        return aspects_of(self.cytoscape.get(f"{self.path}.cx", size=10 * count, version=2))

    def grouped_nodes(self) -> set[int]:
        """Return the nodes that are in a group."""
        groups = self.cytoscape.get(f"networks/{self.network}/groups")
        return {node for group in groups for node in group["nodes"]}

    def style(self) -> str:
        """Return the name of the view's style."""
        return self.cytoscape.style_of(self.network, self.view)

    def add(self, kind: Kind, elements: Sequence[object]) -> list[int]:
        """Add nodes by their names, or edges by `source` and `target`, and return their SUIDs."""
        path = f"networks/{self.network}/{kind}s"
        made = self.cytoscape.post(path, elements, size=10 * len(elements)) if elements else ()
        return [element["SUID"] for element in made]

    def remove(self, nodes: Collection[int], edges: Collection[int]) -> None:
        """Delete some nodes and edges."""
        if nodes or edges:
            lists = {
                name: ",".join(f"SUID:{suid}" for suid in suids) or _NO_ELEMENT
                for name, suids in (("nodeList", nodes), ("edgeList", edges))
            }
            chosen = {"network": f"SUID:{self.network}", **lists}
            self.cytoscape.post("commands/network/delete", chosen, size=10 * len(edges))

    def move(self, places: Mapping[int, Sequence[float]]) -> None:
        """Give nodes an x and a y."""
        at = {k: {"NODE_X_LOCATION": x, "NODE_Y_LOCATION": y} for k, (x, y) in places.items()}
        self._set("node", at, bypass="false")

    def bypass(self, kind: Kind, properties: Mapping[int, Properties]) -> None:
        """Give nodes or edges visual properties of their own, which the style cannot undo."""
        self._set(kind, properties, bypass="true")

    def update_annotation(
        self, kind: Literal["text", "group"], annotation: Annotation, **changes: object
    ) -> None:
        """Change the `text`, `x` or `y` of an annotation."""
        # Without a name, the annotation would be named after its new text.
        which = {"uuidOrName": annotation["uuid"], "newName": annotation["name"]}
        self.cytoscape.post(f"commands/annotation/update {kind}", which | changes)

    def apply_style(self, name: str) -> None:
        """Give the view a style. The request `apply/styles` would restyle the current one too."""
        chosen = {"network": f"SUID:{self.network}", "styles": name}
        self.cytoscape.post("commands/vizmap/apply", chosen)

    def fit(self) -> None:
        """Zoom to the whole picture, which must have a node.

        Cytoscape skips that in silence while it restyles a view, and until the view is on screen.
        So the zoom is nudged, and the request is repeated until the zoom has changed.
        """
        cytoscape, path = self.cytoscape, f"{self.path}/network"
        nudged = 1.001 * cytoscape.get(f"{path}/{_ZOOM}")["value"]
        cytoscape.put(path, [{"visualProperty": _ZOOM, "value": nudged}])
        for _ in _attempts():
            cytoscape.get(f"apply/fit/{self.network}")
            if not isclose(cytoscape.get(f"{path}/{_ZOOM}")["value"], nudged, rel_tol=1e-5):
                return

    def _set(self, kind: Kind, properties: Mapping[int, Properties], bypass: str) -> None:
        """Try for some seconds: Cytoscape can answer before new elements are in the view."""
        body = [
            {"SUID": suid, "view": [{"visualProperty": k, "value": v} for k, v in values.items()]}
            for suid, values in properties.items()
            if values
        ]
        for is_last in _attempts() if body else ():
            try:
                self.cytoscape.put(f"{self.path}/{kind}s", body, size=10 * len(body), bypass=bypass)
            except CytoscapeError as error:
                if is_last or _NOT_IN_VIEW not in error.message:
                    raise
            else:
                return


def _attempts() -> Iterator[bool]:
    """Pace the tries of something for some seconds, saying of each whether it is the last."""
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while time.monotonic() <= deadline:
        yield False
        time.sleep(_PAUSE_SECONDS)
    yield True
