"""Set visual properties. They come as CX2 has them, and CyREST has other names and values."""

import time
from collections.abc import Iterable, Iterator, Mapping
from math import isclose
from typing import Any

import orjson

from cyplugin.base.errors import CytoscapeError
from cyplugin.bridge.network_view import Snapshot
from cyplugin.bridge.results.notes import Note
from cyplugin.views.style import CX2_NAMES, CX2_VALUES

_NAMES = {theirs: own for own, theirs in CX2_NAMES.items()} | {
    "NODE_BORDER_OPACITY": "NODE_BORDER_TRANSPARENCY",
    "NODE_LABEL_OPACITY": "NODE_LABEL_TRANSPARENCY",
    "NODE_VISIBILITY": "NODE_VISIBLE",
    "EDGE_LABEL_OPACITY": "EDGE_LABEL_TRANSPARENCY",
    "EDGE_LABEL_MAX_WIDTH": "EDGE_LABEL_WIDTH",
    "EDGE_CONTROL_POINTS": "EDGE_BEND",
    "EDGE_VISIBILITY": "EDGE_VISIBLE",
}
_WORDS = {theirs: own for own, theirs in CX2_VALUES.items()} | {
    "double": "PARALLEL_LINES",
    "triangle-cross": "CROSS_DELTA",
}
_PAUSE, _PATIENCE = 0.02, 8
_ZOOM = "NETWORK_SCALE_FACTOR"
_NOT_IN_VIEW = "for updating view because: HTTP 404"
_COMPASS = {"top": "N", "bottom": "S", "left": "W", "right": "E", "center": ""}


def move(target: Snapshot, places: Mapping[int, tuple[float, float]]) -> None:
    """Put nodes, given by their SUIDs, somewhere."""
    at = {suid: {"NODE_X_LOCATION": x, "NODE_Y_LOCATION": y} for suid, (x, y) in places.items()}
    _set(target, "node", at, bypass=False)


def bypass(target: Snapshot, kind: str, looks: Mapping[int, dict[str, Any]]) -> None:
    """Give nodes or edges looks of their own, which the style cannot undo."""
    _set(target, kind, looks, bypass=True)


def apply_style(target: Snapshot, name: str) -> None:
    """Give a view a style. The request `apply/styles` would restyle the view in front as well."""
    chosen = {"network": f"SUID:{target.network}", "styles": name}
    target.cytoscape.post("commands/vizmap/apply", chosen)


def fit(target: Snapshot) -> None:
    """Zoom to the whole picture, trying for some seconds until the zoom has changed.

    Cytoscape skips that in silence while it restyles a view, and until it has put it on screen.
    The zoom is nudged first, since it may be right already.
    """
    cytoscape, path = target.cytoscape, f"{target.path}/network"
    nudged = 1.001 * cytoscape.get(f"{path}/{_ZOOM}")["value"]
    cytoscape.put(path, [{"visualProperty": _ZOOM, "value": nudged}])
    for _ in _attempts():
        cytoscape.get(f"apply/fit/{target.network}")
        if not isclose(cytoscape.get(f"{path}/{_ZOOM}")["value"], nudged, rel_tol=1e-5):
            return


def show(target: Snapshot, kind: str, visible: Mapping[int, bool], *, bypass: bool = True) -> None:
    """Show or hide nodes or edges."""
    name = f"{kind.upper()}_VISIBILITY"
    looks = {suid: {name: "element" if is_shown else "none"} for suid, is_shown in visible.items()}
    _set(target, kind, looks, bypass=bypass)


def unhide(target: Snapshot, nodes: Iterable[int]) -> None:
    """Lift the bypass that hides some nodes, and that of all their edges."""
    if listed := ",".join(f"SUID:{suid}" for suid in nodes):
        no_edges = "SUID:0"  # no list would mean all
        chosen = {"network": f"SUID:{target.network}", "nodeList": listed, "edgeList": no_edges}
        target.cytoscape.post("commands/network/show", chosen)


def reword(target: Snapshot, note: Note, text: str, place: complex | None = None) -> None:
    """Change the words of a text annotation, and perhaps its place."""
    # Without a name, the annotation would be named after its new text.
    change = {"uuidOrName": note["uuid"], "text": text, "newName": note["name"]}
    moved = {} if place is None else {"x": round(place.real, 1), "y": round(place.imag, 1)}
    target.cytoscape.post("commands/annotation/update text", change | moved)


def _set(target: Snapshot, kind: str, looks: Mapping[int, dict[str, Any]], *, bypass: bool) -> None:
    """Try for some seconds: now and then Cytoscape answers before new elements are in the view."""
    body = [{"SUID": suid, "view": _properties(own)} for suid, own in looks.items()]
    if not body:
        return
    path = f"{target.path}/{kind}s"
    for is_last in _attempts():
        try:
            target.cytoscape.put(path, body, size=10 * len(body), bypass=_plain(bypass))
        except CytoscapeError as error:
            if is_last or _NOT_IN_VIEW not in error.message:
                raise
        else:
            return


def _attempts() -> Iterator[bool]:
    """Pace the tries of something for some seconds, saying of each whether it is the last."""
    deadline = time.monotonic() + _PATIENCE
    while time.monotonic() <= deadline:
        yield False
        time.sleep(_PAUSE)
    yield True


def _properties(looks: dict[str, Any]) -> list[dict[str, str]]:
    """Translate some properties with their values.

    >>> _properties({"EDGE_OPACITY": 0.4})
    [{'visualProperty': 'EDGE_TRANSPARENCY', 'value': '102'}]
    """
    return [
        {"visualProperty": _NAMES.get(name, name), "value": _text(name, value)}
        for name, value in looks.items()
    ]


def style_of(aspect: dict[str, Any]) -> dict[str, Any]:
    """Translate `visualProperties`."""
    defaults = {name: value for kind in aspect["default"].values() for name, value in kind.items()}
    mappings = aspect["nodeMapping"] | aspect["edgeMapping"]
    return {
        "defaults": _properties(defaults),
        "mappings": [_mapping(name, **mapping) for name, mapping in mappings.items()],
    }


def _mapping(name: str, type: str, definition: dict[str, Any]) -> dict[str, Any]:
    mapping: dict[str, Any] = {
        "mappingType": type.lower(),
        "mappingColumn": definition["attribute"],
        "mappingColumnType": definition["type"].capitalize(),
        "visualProperty": _NAMES.get(name, name),
    }
    if type == "DISCRETE":
        mapping["map"] = [
            {"key": _plain(entry["v"]), "value": _text(name, entry["vp"])}
            for entry in definition["map"]
        ]
    elif type == "CONTINUOUS":
        mapping["points"] = [
            {"value": part["min"]}
            | dict.fromkeys(("lesser", "equal", "greater"), _text(name, part["minVPValue"]))
            for part in definition["map"][1:]
        ]
    return mapping


def _text(name: str, value: Any) -> str:
    if name == "NODE_SHAPE":
        return str(value).upper().replace("-", "_")
    if name.endswith(("_SHAPE", "_STYLE")):
        return _WORDS.get(value, str(value).upper())
    if name.endswith("_OPACITY"):
        return str(int(value * 255 + 0.5))
    if name.endswith("_VISIBILITY"):
        return _plain(value != "none")
    if name.endswith("_FONT_FACE"):
        return f"{value['FONT_NAME']},plain,12"
    if name.endswith("_LABEL_POSITION"):
        return _label_position(value)
    if name == "EDGE_CONTROL_POINTS":
        return "|".join("{sin},{cos},{ratio}".format(**point) for point in value)
    return _plain(value)


def _label_position(place: dict[str, Any]) -> str:
    """Join the anchors of the element and of its label, the justification and the offset."""
    if "EDGE_ANCHOR" in place:
        element, label = place["EDGE_ANCHOR"], place["LABEL_ANCHOR"]
    else:
        element, label = (
            _COMPASS[place[f"VERTICAL_{part}"]] + _COMPASS[place[f"HORIZONTAL_{part}"]] or "C"
            for part in ("ANCHOR", "ALIGN")
        )
    return f"{element},{label},{place['JUSTIFICATION'][0]},{place['MARGIN_X']},{place['MARGIN_Y']}"


def _plain(value: object) -> str:
    return value if isinstance(value, str) else orjson.dumps(value).decode()
