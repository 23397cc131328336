"""Build a CX2 document's network in a collection of results, one part a request.

Importing the document would be shorter. But each import makes a collection and a style of its
own, and has Cytoscape rebuild its Style panel several times, which takes seconds.
"""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from cyplugin.bridge import styles
from cyplugin.bridge.client import Cytoscape
from cyplugin.bridge.markers import digest
from cyplugin.bridge.network_view import Snapshot
from cyplugin.bridge.results.notes import Notes
from cyplugin.bridge.tables import add_columns, column_types, write_rows
from cyplugin.inputs.drawings.cx2 import Document, aspects_of, fields_of
from cyplugin.model.cells import NAMESPACE

_STYLE = "CyFlux"
"""Cytoscape numbers further styles of this name."""

_NOTES = "__Annotations"
_TABLES = {"network": "networkAttributes", "node": "nodes", "edge": "edges"}


@dataclass(frozen=True)
class Blueprint:
    """A document that `to_cx2` wrote, whose ids are the rows of its nodes and edges."""

    aspects: dict[str, Any]

    @classmethod
    def of(cls, document: Document) -> "Blueprint":
        """Take a document apart."""
        return cls(aspects_of(document))

    @cached_property
    def style_hash(self) -> str:
        """The same for all documents that can share a style."""
        return digest(self.aspects["visualProperties"])

    @cached_property
    def notes(self) -> Notes:
        """Its annotations."""
        return Notes(list(map(fields_of, self.aspects["networkAttributes"][0][_NOTES])))

    @cached_property
    def frame(self) -> str:
        """The same for all documents that can take each other's place in one network."""
        unscaled = [its for its in self._style["mappings"] if its not in self._scales]
        columns = self._types("nodes"), self._types("edges")
        return digest([self.notes.frame, columns, self._style["defaults"], unscaled])

    @property
    def width(self) -> int:
        """How many columns its nodes and edges have."""
        return len(self._types("nodes")) + len(self._types("edges"))

    def start(self, cytoscape: Cytoscape, title: str, collection: str, *, exists: bool) -> int:
        """Make a network with nothing but its annotations, which only a new view takes in bulk."""
        row = {"name": title, _NOTES: self.aspects["networkAttributes"][0][_NOTES]}
        if exists:
            body: object = {"data": row, "elements": {"nodes": [], "edges": []}}
            reply = cytoscape.post("networks", body, collection=collection)
        else:  # that request could join the user's current collection, and rename it
            reply = cytoscape.post("networks", _empty(row), collection=collection, format="cx2")
        return int(reply["networkSUID"])

    def refill(self, target: Snapshot, shift: complex) -> None:
        """Replace the contents of a network with the same `frame`, whose legend lies shifted."""
        target.cytoscape.empty(target.network)
        self.fill(target, shift)
        for note, text, place in self.notes.rewordings(Notes(target.notes), shift):
            styles.reword(target, note, text, place)

    def fill(self, target: Snapshot, shift: complex = 0j) -> None:
        """Add the nodes and edges, with their cells, positions and bypasses."""
        cytoscape, path = target.cytoscape, f"networks/{target.network}"
        nodes, edges = self.aspects["nodes"], self.aspects.get("edges", [])
        for kind, aspect in _TABLES.items():
            table, types = f"{path}/tables/default{kind}", self._types(aspect)
            add_columns(cytoscape, table, types, column_types(cytoscape, table), 1)
        row = {k: v for k, v in self.aspects["networkAttributes"][0].items() if NAMESPACE in k}
        self._write(target, "network", [row | {"SUID": target.network}])

        node_suids = _add(cytoscape, f"{path}/nodes", [node["v"]["name"] for node in nodes])
        places = ((node["x"] + shift.real, node["y"] + shift.imag) for node in nodes)
        styles.move(target, dict(zip(node_suids, places, strict=True)))
        ends = [
            {"source": node_suids[edge["s"]], "target": node_suids[edge["t"]]}
            | {"interaction": edge["v"].get("interaction", "")}
            for edge in edges
        ]
        edge_suids = _add(cytoscape, f"{path}/edges", ends)
        for kind, elements, suids in (("node", nodes, node_suids), ("edge", edges, edge_suids)):
            bypasses = self.aspects.get(f"{kind}Bypasses", ())
            styles.bypass(target, kind, {suids[own["id"]]: own["v"] for own in bypasses})
            self._write(target, kind, [e["v"] | {"SUID": suids[e["id"]]} for e in elements])

    def rescale(self, cytoscape: Cytoscape, style: str) -> None:
        """Turn the style of a network with the same `frame` into its own."""
        cytoscape.post(f"styles/{style}/mappings", self._scales)

    def add_style(self, cytoscape: Cytoscape) -> str:
        """Make its style, and return the name that it got."""
        name = str(cytoscape.post("styles", {"title": _STYLE, **self._style})["title"])
        switches = [
            {"visualPropertyDependency": switch, "enabled": value}
            for switch, value in self.aspects["visualEditorProperties"][0]["properties"].items()
            if not switch.startswith("NETWORK_")
        ]
        cytoscape.put(f"styles/{name}/dependencies", switches)
        return name

    @cached_property
    def _style(self) -> dict[str, Any]:
        return styles.style_of(self.aspects["visualProperties"][0])

    @cached_property
    def _scales(self) -> list[dict[str, Any]]:
        return [its for its in self._style["mappings"] if its["mappingType"] == "continuous"]

    def _types(self, aspect: str) -> dict[str, str]:
        declared = self.aspects["attributeDeclarations"][0].get(aspect, {})
        return {name: its["d"] for name, its in declared.items() if name != _NOTES}

    def _write(self, target: Snapshot, kind: str, rows: list[dict[str, Any]]) -> None:
        path = f"networks/{target.network}/tables/default{kind}"
        write_rows(target.cytoscape, path, rows, 1 + len(self._types(_TABLES[kind])))


def is_our_style(name: str) -> bool:
    """Tell the styles that CyFlux names from one that the user copied or renamed."""
    return re.fullmatch(rf"{_STYLE}(_\d+)?", name) is not None


def _add(cytoscape: Cytoscape, path: str, elements: list[Any]) -> list[int]:
    made = cytoscape.post(path, elements, size=10 * len(elements)) if elements else ()
    return [element["SUID"] for element in made]


def _empty(row: dict[str, Any]) -> Document:
    declared = {"name": {"d": "string"}, _NOTES: {"d": "list_of_string"}}
    aspects = {
        "attributeDeclarations": [{"networkAttributes": declared}],
        "networkAttributes": [row],
        "nodes": [],
    }
    return [
        {"CXVersion": "2.0", "hasFragments": False},
        {"metaData": [{"name": name} for name in aspects]},
        *({name: content} for name, content in aspects.items()),
        {"status": [{"error": "", "success": True}]},
    ]
