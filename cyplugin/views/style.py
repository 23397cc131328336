"""The style in `styles/cyflux.xml`. Properties and their values go by their names in CX2."""

from dataclasses import dataclass, replace
from functools import cache
from importlib.resources import files
from typing import Any
from xml.etree import ElementTree

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from cyplugin.model.cells import NAMESPACE

CX2_NAMES = {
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
CX2_VALUES = {
    "true": True,
    "false": False,
    "ROUND_RECTANGLE": "round-rectangle",
    "LONG_DASH": "dashed",
    "DOT": "dotted",
    "DELTA": "triangle",
    "T": "tee",
}
_FONTS = {
    f"SansSerif.{face},plain,15": {
        "FONT_FAMILY": "sans-serif",
        "FONT_STYLE": "normal",
        "FONT_WEIGHT": weight,
        "FONT_NAME": f"SansSerif.{face}",
    }
    for face, weight in (("plain", "normal"), ("bold", "bold"))
}


@dataclass(frozen=True)
class Mapping:
    """How a column sets a property."""

    kind: str
    """"passthrough", "discrete" or "continuous"."""
    column: str
    column_type: str
    entries: tuple[tuple[Any, Any], ...] = ()
    """The cells of a discrete mapping or the stops of a continuous one, each with its value."""

    def reading(self, column: str | None, limit: float | None) -> "Mapping":
        """Read another column, or stretch a continuous mapping until it ends at `limit`."""
        entries = self.entries
        if limit and self.kind == "continuous":
            stretch = limit / entries[-1][0]
            entries = tuple((stop * stretch, value) for stop, value in entries)
        return replace(self, column=column or self.column, entries=entries)


@dataclass(frozen=True)
class Property:
    """A visual property."""

    kind: str
    """What it applies to: "network", "node" or "edge"."""
    default: Any
    mapping: Mapping | None

    def of(self, table: pd.DataFrame) -> list[Any]:
        """Return its value for each row of a view's table, as Cytoscape would."""
        mapping, usual = self.mapping, self.default
        if mapping is None or mapping.column not in table:
            return [usual] * len(table)
        cells = table[mapping.column]
        if mapping.kind == "passthrough":
            return list(cells)
        if mapping.kind == "discrete":
            value_for = dict(mapping.entries)
            return [value_for.get(cell, usual) for cell in cells.tolist()]
        numbers = cells.to_numpy(dtype=float)
        mapped = _interpolated(np.nan_to_num(numbers), mapping)
        return list(np.where(np.isnan(numbers), usual, mapped).tolist())

    def unmapped(self) -> "Property":
        """Return it with nothing but its default."""
        return replace(self, mapping=None)


Style = dict[str, Property]


@cache
def properties() -> Style:
    """Read the style."""
    style = {}
    for element in _document().iter("visualProperty"):
        name, mapping = element.attrib["name"], next(map(_mapping, element), None)
        name = CX2_NAMES.get(name, name)
        usual = _value(element.attrib["default"], name)
        style[name] = Property(name.split("_")[0].lower(), usual, mapping)
    return style


def dependencies() -> dict[str, bool]:
    """Return the style's switches, such as whether arrowheads take their edge's colour."""
    found = (element.attrib for element in _document().iter("dependency"))
    return {switch["name"]: switch["value"] == "true" for switch in found}


def default(name: str) -> Any:
    """Return the default of a visual property."""
    return properties()[name].default


def evaluate(
    name: str, table: pd.DataFrame, column: str | None = None, limit: float | None = None
) -> list[Any]:
    """Apply a property of the style to a table.

    `column` is read in place of the mapping's own, and a continuous mapping ends at `limit`.
    """
    its = properties()[name]
    return replace(its, mapping=its.mapping and its.mapping.reading(column, limit)).of(table)


def ramp(name: str, places: ArrayLike) -> list[str]:
    """Return the colours at some places on a colour scale, which runs from -1 to 1."""
    return evaluate(name, pd.DataFrame({"ramp": places}), "ramp", 1.0)


def _interpolated(numbers: np.ndarray, mapping: Mapping) -> np.ndarray:
    stops, values = zip(*mapping.entries, strict=True)
    if not isinstance(values[0], str):
        return np.array(np.interp(numbers, stops, values).round(2), dtype=object)
    channels = np.array([list(bytes.fromhex(colour[1:])) for colour in values]).T
    red, green, blue = (np.interp(numbers, stops, c).round().astype(int) for c in channels)
    colours, which = np.unique(red << 16 | green << 8 | blue, return_inverse=True)
    return np.asarray(np.array([f"#{colour:06X}" for colour in colours.tolist()], object)[which])


@cache
def _document() -> ElementTree.Element:
    return ElementTree.fromstring(files("styles").joinpath("cyflux.xml").read_bytes())


def _mapping(element: ElementTree.Element) -> Mapping:
    kind = element.tag.removesuffix("Mapping")
    found = [entry.attrib for entry in element]
    if kind == "discrete":
        entries = [(_value(entry["attributeValue"]), _value(entry["value"])) for entry in found]
    else:
        entries = [(float(entry["attrValue"]), _value(entry["equalValue"])) for entry in found]
    return Mapping(
        kind=kind,
        column=element.attrib["attributeName"].removeprefix(NAMESPACE),
        column_type=element.attrib["attributeType"].replace("float", "double"),
        entries=tuple(entries),
    )


def _value(text: str, name: str = "") -> Any:
    """Read a cell or value of the style file, for the property `name`.

    >>> _value("255", "EDGE_OPACITY"), _value("1.5"), _value("DELTA"), _value("SOLID")
    (1.0, 1.5, 'triangle', 'solid')
    """
    if text.isdigit():
        return int(text) / 255 if name.endswith("OPACITY") else int(text)
    if text[:1].isdigit():
        return float(text)
    return (CX2_VALUES | _FONTS).get(text, text if text.startswith("#") else text.lower())
