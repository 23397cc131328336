"""Styles and bypasses. They come as CX2 has them, and CyREST has other names and values."""

import re
from collections.abc import Collection
from string import digits
from typing import Any

import orjson

from cyplugin.bridge.client import Cytoscape
from cyplugin.bridge.markers import digest
from cyplugin.outputs.cx2.tables import addressable
from cyplugin.views import style
from cyplugin.views.style import CX2_NAMES, CX2_VALUES
from cyplugin.views.view import View

_NAMES = {cx2: cyrest for cyrest, cx2 in CX2_NAMES.items()} | {
    "NODE_BORDER_OPACITY": "NODE_BORDER_TRANSPARENCY",
    "NODE_LABEL_OPACITY": "NODE_LABEL_TRANSPARENCY",
    "NODE_VISIBILITY": "NODE_VISIBLE",
    "EDGE_LABEL_OPACITY": "EDGE_LABEL_TRANSPARENCY",
    "EDGE_LABEL_MAX_WIDTH": "EDGE_LABEL_WIDTH",
    "EDGE_CONTROL_POINTS": "EDGE_BEND",
    "EDGE_VISIBILITY": "EDGE_VISIBLE",
}
_WORDS = {cx2: cyrest for cyrest, cx2 in CX2_VALUES.items()} | {
    "double": "PARALLEL_LINES",
    "triangle-cross": "CROSS_DELTA",
}
_COMPASS = {"top": "N", "bottom": "S", "left": "W", "right": "E", "center": ""}


def style_name(view: View) -> str:
    """Name a view's style after its kind and colour scales, as "CyFlux reduced (nodes ±2)"."""
    subject = view.title if view.is_painted else view.kind.rstrip(digits + "-")
    colours = view.colouring
    limits = {"nodes": colours.value_limit, "edges": colours.edge_limit} if colours else {}
    scales = " ".join(f"{kind} ±{limit:g}" for kind, limit in limits.items() if limit)
    return addressable(f"CyFlux {subject}" + (f" ({scales})" if scales else ""))


def add_style(cytoscape: Cytoscape, name: str, aspect: dict[str, Any]) -> str:
    """Make a style from CX2's aspect `visualProperties`, and return the name that it got."""
    defaults = {k: value for kind in aspect["default"].values() for k, value in kind.items()}
    mappings = aspect["nodeMapping"] | aspect["edgeMapping"]
    body = {
        "title": name,
        "defaults": [{"visualProperty": k, "value": v} for k, v in in_cyrest(defaults).items()],
        "mappings": [_mapping(k, **mapping) for k, mapping in mappings.items()],
    }
    name = str(cytoscape.post("styles", body)["title"])
    switches = [
        {"visualPropertyDependency": switch, "enabled": value}
        for switch, value in style.dependencies().items()
    ]
    cytoscape.put(f"styles/{name}/dependencies", switches)
    return name


def is_named_after(name: str, asked: str) -> bool:
    """Return True if Cytoscape may have given `name` to a style that was to be called `asked`."""
    return re.fullmatch(re.escape(asked) + r"(_\d+)?", name) is not None


def style_hash(cytoscape: Cytoscape, name: str) -> str:
    """Hash a style as Cytoscape has it now, with its name. A name of the user's gives no hash."""
    if name != addressable(name):
        return ""
    found = cytoscape.get(f"styles/{name}")
    for mapping in found["mappings"]:
        del mapping["mappingColumnType"]  # a reopened session has "Number" for "Double"
        mapping["map"] = _sorted(mapping.get("map", ()))
    switches = cytoscape.get(f"styles/{name}/dependencies")
    return digest([name, *map(_sorted, (found["defaults"], found["mappings"], switches))])


def delete_unused(cytoscape: Cytoscape, names: Collection[str]) -> None:
    """Delete those of some styles that no view has."""
    networks = cytoscape.get("networks") if names else ()
    used = {cytoscape.style_of(suid, view) for suid in networks for view in cytoscape.views(suid)}
    for name in set(names) - used:
        cytoscape.delete("styles", name)


def in_cyrest(properties: dict[str, Any]) -> dict[str, str]:
    """Translate visual properties, with their values.

    >>> in_cyrest({"EDGE_OPACITY": 0.4})
    {'EDGE_TRANSPARENCY': '102'}
    """
    return {_NAMES.get(name, name): _text(name, value) for name, value in properties.items()}


def _sorted(items: Collection[Any]) -> list[str]:
    return sorted(orjson.dumps(item, option=orjson.OPT_SORT_KEYS).decode() for item in items)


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
