"""Make styles in Cytoscape.

A style could travel inside the CX2 of its view. But Cytoscape then rebuilds its Style panel several
times for each view, which takes many times as long as the rest of a push.
"""

import re
from typing import Any

from cyplugin.bridge.client import Cytoscape
from cyplugin.views.style import NAMESPACE, Mapping, Style, dependencies


def style_title(view_title: str) -> str:
    """Name a style after a view, in characters that can be part of an address.

    >>> style_title("Reduced: a/b, 5% O2")
    'CyFlux Reduced: a b, 5 O2'
    """
    return " ".join(["CyFlux", *re.findall(r"[\w,:()-]+", view_title, re.ASCII)])


def create_style(cytoscape: Cytoscape, title: str, style: Style) -> None:
    """Add a style, under a title that no other has."""
    defaults = [{"visualProperty": its.name, "value": its.default} for its in style.values()]
    mappings = [_mapping(its.name, its.mapping) for its in style.values() if its.mapping]
    cytoscape.post("styles", {"title": title, "defaults": defaults, "mappings": mappings})
    switches = [{"visualPropertyDependency": k, "enabled": on} for k, on in dependencies().items()]
    cytoscape.put(f"styles/{title}/dependencies", switches)


def _mapping(name: str, mapping: Mapping) -> dict[str, Any]:
    body: dict[str, Any] = {
        "visualProperty": name,
        "mappingType": mapping.kind,
        "mappingColumn": NAMESPACE + mapping.column,
        "mappingColumnType": mapping.column_type.capitalize(),
    }
    if mapping.kind == "discrete":
        body["map"] = [{"key": cell, "value": value} for cell, value in mapping.entries]
    elif mapping.kind == "continuous":
        body["points"] = [
            {"value": float(stop)} | dict.fromkeys(("lesser", "equal", "greater"), value)
            for stop, value in mapping.entries
        ]
    return body
