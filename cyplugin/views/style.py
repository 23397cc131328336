"""The style in `styles/cyflux.xml`, in CX2's terms and stretched to a view's data."""

from collections.abc import Container, Mapping
from functools import cache
from importlib.resources import files
from itertools import pairwise
from typing import Any
from xml.etree import ElementTree

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

NAMESPACE = "cyflux::"

_CX2_NAMES = {
    "NETWORK_BACKGROUND_PAINT": "NETWORK_BACKGROUND_COLOR",
    "NODE_FILL_COLOR": "NODE_BACKGROUND_COLOR",
    "NODE_TRANSPARENCY": "NODE_BACKGROUND_OPACITY",
    "NODE_BORDER_PAINT": "NODE_BORDER_COLOR",
    "NODE_BORDER_STROKE": "NODE_BORDER_STYLE",
    "NODE_LABEL_WIDTH": "NODE_LABEL_MAX_WIDTH",
    "EDGE_UNSELECTED_PAINT": "EDGE_LINE_COLOR",
    "EDGE_TRANSPARENCY": "EDGE_OPACITY",
    "EDGE_LINE_TYPE": "EDGE_LINE_STYLE",
}
_CX2_VALUES = {
    "true": True,
    "false": False,
    "ROUND_RECTANGLE": "round-rectangle",
    "LONG_DASH": "dashed",
    "DOT": "dotted",
    "DELTA": "triangle",
    "T": "tee",
}


def default(name: str) -> Any:
    """Return the default of a visual property, by its CX2 name."""
    return _value(_properties()[name].attrib["default"], name)


def evaluate(
    name: str, table: pd.DataFrame, column: str | None = None, limit: float | None = None
) -> list[Any]:
    """Apply a property's mapping to a view's table, as Cytoscape would.

    `column` is read in place of the mapping's own, and a continuous mapping ends at `limit`.
    """
    mapping = _properties()[name][0]
    column = column or mapping.attrib["attributeName"].removeprefix(NAMESPACE)
    if column not in table:
        return [default(name)] * len(table)
    if mapping.tag == "discreteMapping":
        entries = {_value(e.attrib["attributeValue"]): _value(e.attrib["value"]) for e in mapping}
        return [
            entries.get(cell, default(name)) for cell in table[column].astype(object).fillna("")
        ]
    stops, values = zip(*_points(mapping), strict=True)
    cells = table[column].to_numpy(dtype=float) * (stops[-1] / limit if limit else 1.0)
    known = np.nan_to_num(cells)
    if isinstance(values[0], str):
        channels = np.array([list(bytes.fromhex(colour[1:])) for colour in values]).T
        red, green, blue = (np.interp(known, stops, c).round().astype(int) for c in channels)
        mapped = list(map("#{:06X}".format, (red << 16 | green << 8 | blue).tolist()))
    else:
        mapped = np.interp(known, stops, values).round(2).tolist()
    return [
        default(name) if gap else value for gap, value in zip(np.isnan(cells), mapped, strict=True)
    ]


def visual_properties(
    node_columns: Container[str],
    edge_columns: Container[str],
    limits: Mapping[str, float | None],
    edge_colour: str,
) -> dict[str, Any]:
    """Return CX2's `visualProperties`, with the mappings whose columns exist.

    `limits` says, for some columns, at which value their mapping ends. `edge_colour` is the
    column that colours edges.
    """
    style: dict[str, Any] = {"default": {"network": {}, "node": {}, "edge": {}}}
    style["nodeMapping"], style["edgeMapping"] = {}, {}
    for name, element in _properties().items():
        kind = name.split("_")[0].lower()
        style["default"][kind][name] = default(name)
        for mapping in element:
            column = mapping.attrib["attributeName"].removeprefix(NAMESPACE)
            column = edge_colour if name == "EDGE_LINE_COLOR" else column
            if column in (node_columns if kind == "node" else edge_columns):
                style[f"{kind}Mapping"][name] = _mapping(mapping, column, limits.get(column))
    if "colour" in edge_columns:  # a view without values, whose edges bring their own
        own = {"attribute": NAMESPACE + "colour", "type": "string"}
        style["edgeMapping"]["EDGE_LINE_COLOR"] = {"type": "PASSTHROUGH", "definition": own}
    return style


def editor_properties() -> dict[str, Any]:
    """Return CX2's `visualEditorProperties`."""
    pairs = (element.attrib for element in _document().iter("dependency"))
    detail = "NETWORK_FORCE_HIGH_DETAIL"  # or Cytoscape drops the labels of a large view
    return {pair["name"]: _value(pair["value"]) for pair in pairs} | {detail: default(detail)}


@cache
def _document() -> ElementTree.Element:
    return ElementTree.fromstring(files("styles").joinpath("cyflux.xml").read_bytes())


@cache
def _properties() -> dict[str, ElementTree.Element]:
    named = ((element.attrib["name"], element) for element in _document().iter("visualProperty"))
    return {_CX2_NAMES.get(name, name): element for name, element in named}


def _value(text: str, name: str = "") -> Any:
    if text.isdigit():
        return int(text) / 255 if name.endswith("OPACITY") else int(text)
    if text[:1].isdigit():
        return float(text)
    return _CX2_VALUES.get(text, text if text.startswith("#") else text.lower())


def _points(mapping: ElementTree.Element) -> list[tuple[float, Any]]:
    return [(float(p.attrib["attrValue"]), _value(p.attrib["equalValue"])) for p in mapping]


def _mapping(mapping: ElementTree.Element, column: str, limit: float | None) -> dict[str, Any]:
    kind = mapping.tag.removesuffix("Mapping").upper()
    definition: dict[str, Any] = {
        "attribute": NAMESPACE + column,
        "type": mapping.attrib["attributeType"].replace("float", "double"),
    }
    if kind == "DISCRETE":
        entries = (entry.attrib for entry in mapping)
        definition["map"] = [
            {"v": _value(entry["attributeValue"]), "vp": _value(entry["value"])}
            for entry in entries
        ]
    elif kind == "CONTINUOUS":
        points = _points(mapping)
        stretch = limit / points[-1][0] if limit else 1.0
        ends = [None, *((stop * stretch, value) for stop, value in points), None]
        definition["map"] = [
            {"includeMin": low is not None, "includeMax": high is not None}
            | ({"min": low[0], "minVPValue": low[1]} if low else {})
            | ({"max": high[0], "maxVPValue": high[1]} if high else {})
            for low, high in pairwise(ends)
        ]
    return {"type": kind, "definition": definition}


def ramp(visual_property: str, places: ArrayLike) -> list[str]:
    """Return the colours at some places on a colour scale, which runs from -1 to 1."""
    return evaluate(visual_property, pd.DataFrame({"ramp": places}), "ramp", 1.0)
