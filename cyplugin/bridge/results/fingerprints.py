"""Hashes of a result as CyFlux left it, by which a change of the user's is noticed.

There is one for each part that a filter changes, so that a filter need not read the rest.
"""

import hashlib
import json
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import orjson
import pandas as pd

from cyplugin.bridge.markers import Markers, digest
from cyplugin.bridge.network_view import Snapshot
from cyplugin.bridge.tables import Tables
from cyplugin.inputs.drawings.cx2 import CAPTION, HEADING, aspects_of
from cyplugin.model.cells import NAMESPACE
from cyplugin.outputs.cx2.document import cells
from cyplugin.outputs.cx2.visual_properties import OF_CONDITION
from cyplugin.views.storage import PARKED
from engine.base import Bools

Fingerprints = dict[str, str]

_BY_CONDITION = [NAMESPACE + name for name in OF_CONDITION]
_INCIDENTAL = {"SUID", "selected", "name", "shared_name"}
_SET_BY_FILTERS = {"NODE_VISIBILITY", "EDGE_VISIBILITY", "EDGE_CONTROL_POINTS", "EDGE_CURVED"}


def noted(markers: Markers) -> Fingerprints:
    """Return those that a result has. One that is never to be removed has none."""
    return dict(json.loads(markers.get("left") or "{}"))


def take(name: str, snapshot: Snapshot) -> Iterator[tuple[str, str]]:
    """Hash each part as it is now, the cheapest first."""
    yield "name", digest(name)
    tables = snapshot.tables
    yield "places", of_places(snapshot, tables)
    yield "colours", of_colours(tables)
    yield "shown", of_shown(tables, *snapshot.visible_among(tables), labels_in(snapshot))
    yield "contents", _of_contents(snapshot)
    yield "looks", _of_looks(snapshot)


def of_colours(tables: Tables) -> str:
    """Hash the cells that follow the condition."""
    return digest([_of_cells(t.filter(["name", *_BY_CONDITION])) for t in tables.both])


def of_places(snapshot: Snapshot, tables: Tables) -> str:
    """Hash positions and bends, and which nodes are parked."""
    nodes = tables.nodes.filter(["name", NAMESPACE + PARKED])
    places = [_rounded(snapshot.places[suid]) for suid in tables.node_suids.tolist()]
    bends = [_rounded(_numbers(snapshot.bends[suid])) for suid in tables.edge_suids.tolist()]
    edges = tables.edges.filter(["name"])
    return digest([_of_cells(nodes.assign(at=places)), _of_cells(edges.assign(at=bends))])


def of_shown(tables: Tables, nodes: Bools, edges: Bools, labels: Mapping[str, str]) -> str:
    """Hash what is visible, and the texts of the caption and the heading."""
    marked = zip(tables.both, (nodes, edges), strict=True)
    return digest([sorted(labels.items()), *(_of_cells(t.filter(["name"])[m]) for t, m in marked)])


def labels_in(snapshot: Snapshot) -> dict[str, str]:
    """Return the texts that a filter rewrites, by the names of their annotations."""
    return {note["name"]: note.get("text", "") for note in snapshot.notes if _is_label(note)}


def _is_label(note: Mapping[str, str]) -> bool:
    return note.get("name") in (CAPTION, HEADING)


def _of_contents(snapshot: Snapshot) -> str:
    """Hash the other cells and annotations."""
    moving = [*_BY_CONDITION, NAMESPACE + PARKED]
    others = (table.drop(columns=moving, errors="ignore") for table in snapshot.tables.both)
    own = {
        name: cell
        for name, cell in snapshot.json["data"].items()
        if cell != "" and name not in _INCIDENTAL and not name.startswith(("cyflux_", "__"))
    }
    notes = (its | {"z": ""} | ({"text": ""} if _is_label(its) else {}) for its in snapshot.notes)
    return digest([_unordered([own]), _unordered(notes), *map(_of_cells, others)])


def _of_looks(snapshot: Snapshot) -> str:
    """Hash the style, the bypasses and the groups."""
    cytoscape, size = snapshot.cytoscape, 10 * len(snapshot.visible)
    aspects = aspects_of(cytoscape.get(f"{snapshot.path}.cx", size=size, version=2))
    bypasses = [
        kept
        for bypass in (*aspects.get("nodeBypasses", ()), *aspects.get("edgeBypasses", ()))
        if (kept := {k: v for k, v in bypass["v"].items() if k not in _SET_BY_FILTERS})
    ]
    (style,) = aspects["visualProperties"]
    for mapping in (*style["nodeMapping"].values(), *style["edgeMapping"].values()):
        mapping["definition"]["map"] = _unordered(mapping["definition"].get("map", ()))
    switches = aspects["visualEditorProperties"][0]["properties"]
    locks = sorted(name for name, value in switches.items() if value is True)
    groups = len(cytoscape.get(f"networks/{snapshot.network}/groups"))
    return digest([_unordered([style]), locks, _unordered(bypasses), groups])


def _of_cells(table: pd.DataFrame) -> str:
    """Hash rows in any order. A reopened session has no cell where there was an empty one."""
    filled = table.mask(table.eq("")).dropna(axis=1, how="all").sort_index(axis=1)
    return digest([len(table), list(filled), _unordered(cells(filled))])


def _numbers(bends: str | None) -> list[float]:
    return [float(number) for number in bends.replace("|", ",").split(",")] if bends else []


def _rounded(numbers: Iterable[float]) -> str:
    return " ".join(str(round(100 * number)) for number in numbers)


def _unordered(items: Iterable[Any]) -> str:
    texts = sorted(orjson.dumps(item, option=orjson.OPT_SORT_KEYS) for item in items)
    return hashlib.sha256(b"".join(texts)).hexdigest()
