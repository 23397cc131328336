"""A drawing as Cytoscape shows it: from CX2's positions, style, bends and annotations."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from math import inf, radians
from typing import TYPE_CHECKING, Any

from cyplugin.model.drawing import (
    BLACK,
    LINE_HEIGHT,
    WHITE,
    Box,
    Drawing,
    Label,
    Line,
    Mark,
    width_of,
    wrapped,
)
from cyplugin.model.drawing.connectors import fanned, joined
from cyplugin.model.drawing.geometry import POLYGONS, Points, bezier

Document = list[dict[str, Any]]
"""A list of aspects."""
_STYLES = {"solid": "solid", "dotted": "dotted", "dot": "dotted", "double": "double"}
_SIZES = "NODE_WIDTH", "NODE_HEIGHT"
_SIDES = {"left": -1, "top": -1, "right": 1, "bottom": 1}
Looks = dict[str, Any]
"""Visual properties, by their names in CX2."""
LEGEND, HEADING, CAPTION = "CyFlux legend", "CyFlux heading", "CyFlux caption"
"""The names of the annotations that make up a view's legend. They are no part of its drawing."""
_SHAPES = {
    "roundedrectangle": "round-rectangle",
    "v": "vee",
    "star5": "pentagon",
    "star6": "hexagon",
}
_NO_HEAD, _TEE = "5", "8"
Fields = dict[str, str]


def aspects_of(document: Document) -> dict[str, Any]:
    """Return the contents of each aspect, by its name."""
    return {name: content for aspect in document for name, content in aspect.items()}


if TYPE_CHECKING:
    from ndex2.cx2 import CX2Network


def drawing_of(cx: "CX2Network", node_rows: dict[int, int], edge_rows: dict[int, int]) -> Drawing:
    """Read the drawing, given the node or edge that each of the document's ids stands for."""
    style = cx.get_visual_properties() or {}
    editor, *_ = cx.get_opaque_aspect("visualEditorProperties") or [{}]
    is_square = editor.get("properties", {}).get("nodeSizeLocked", False)
    sizes = [style.get("nodeMapping", {}).get(name) for name in _SIZES]
    if is_square and sizes[0] != sizes[1]:  # then these are left over, and Cytoscape ignores them
        style = style | {
            "nodeMapping": {k: v for k, v in style["nodeMapping"].items() if k not in _SIZES}
        }
    boxes, layers = {}, {}
    for identity, node in cx.get_nodes().items():
        usual = {} if style else {"NODE_LABEL": node["v"].get("name")}
        looks = usual | looks_of(node["v"], style, "node", cx.get_node_bypasses().get(identity, {}))
        if looks.get("NODE_VISIBILITY") != "none":
            place = complex(node["x"], node["y"])
            boxes[identity] = _box(looks, place, node_rows.get(identity), is_square=is_square)
            layers[identity] = number(looks, "NODE_Z_LOCATION", node.get("z") or 0)

    edges = {
        k: edge for k, edge in cx.get_edges().items() if {edge["s"], edge["t"]} <= boxes.keys()
    }
    ends, lines = [(boxes[edge["s"]], boxes[edge["t"]]) for edge in edges.values()], []
    for (identity, edge), (a, b), bends in zip(edges.items(), ends, fanned(ends), strict=True):
        looks = looks_of(edge["v"], style, "edge", cx.get_edge_bypasses().get(identity, {}))
        if looks.get("EDGE_VISIBILITY") != "none":
            lines.append(_line(looks, a, b, bends, edge_rows.get(identity)))

    behind, in_front, images = annotation_marks(
        cx.get_network_attributes().get("__Annotations", ())
    )
    nodes = (boxes[identity] for identity in sorted(boxes, key=layers.__getitem__))
    return Drawing((*behind, *lines, *nodes, *in_front), images)


def _box(looks: Looks, centre: complex, node: int | None, *, is_square: bool) -> Box:
    width = abs(number(looks, "NODE_WIDTH", 75))
    height = width if is_square else abs(number(looks, "NODE_HEIGHT", 35))
    shape = str(looks.get("NODE_SHAPE", "round-rectangle")).lower()
    shape = "round-rectangle" if "round" in shape else shape.replace("circle", "ellipse")
    inside = colour(looks, "NODE_BACKGROUND_COLOR", WHITE, "NODE_BACKGROUND_OPACITY")
    return Box(
        centre=centre,
        width=width,
        height=height,
        shape=shape if shape in (*POLYGONS, "ellipse", "round-rectangle") else "rectangle",
        fills=() if inside[7:] == "00" else (inside,),
        colour=colour(looks, "NODE_BORDER_COLOR", BLACK, "NODE_BORDER_OPACITY"),
        thickness=number(looks, "NODE_BORDER_WIDTH", 1),
        style=_style(looks.get("NODE_BORDER_STYLE")),
        label=_label(looks, "NODE", complex(width, height) / 2),
        corner=min(width, height) / 4,
        node=node,
    )


def _line(looks: Looks, a: Box, b: Box, usual_bends: list[complex], edge: int | None) -> Line:
    # Cytoscape's CX2 has the cosine under "sin", and the sine under "cos".
    turns = [p["ratio"] * complex(p["sin"], p["cos"]) for p in looks.get("EDGE_CONTROL_POINTS", ())]
    bends = [a.centre + (b.centre - a.centre) * turn for turn in turns if a is not b]
    is_curved = not bends or str(looks.get("EDGE_CURVED", True)).lower() == "true"
    thickness = number(looks, "EDGE_WIDTH", 2)
    return Line(
        points=joined(a, b, bends or usual_bends, curved=is_curved),
        colour=colour(looks, "EDGE_LINE_COLOR", "#848484", "EDGE_OPACITY"),
        thickness=thickness,
        style=_style(looks.get("EDGE_LINE_STYLE")),
        start=str(looks.get("EDGE_SOURCE_ARROW_SHAPE", "none")).lower(),
        end=str(looks.get("EDGE_TARGET_ARROW_SHAPE", "none")).lower(),
        head_size=number(looks, "EDGE_TARGET_ARROW_SIZE", 6) / 6,
        label=_label(looks, "EDGE", 0j),
        edge=edge,
    )


def _style(name: object) -> str:
    """Cytoscape's further patterns are drawn as dashes."""
    return _STYLES.get(str(name or "solid").lower(), "dashed")


def _label(looks: Looks, kind: str, half: complex) -> Label:
    text = looks.get(f"{kind}_LABEL")
    if text in (None, ""):
        return Label()
    face, place = (_parts(looks.get(f"{kind}_LABEL_{name}")) for name in ("FONT_FACE", "POSITION"))
    font = " ".join(map(str, face.values())).lower()
    across, down = (_SIDES.get(place.get(f"{k}_ANCHOR", ""), 0) for k in ("HORIZONTAL", "VERTICAL"))
    margin = complex(number(place, "MARGIN_X", 0), number(place, "MARGIN_Y", 0))
    label = Label(
        text=str(text),
        size=max(number(looks, f"{kind}_LABEL_FONT_SIZE", 12), 1),
        colour=colour(looks, f"{kind}_LABEL_COLOR", BLACK, f"{kind}_LABEL_OPACITY"),
        bold="bold" in font,
        italic="italic" in font,
        family=face.get("FONT_FAMILY", "sans-serif"),
        offset=complex(across * half.real, down * half.imag) + margin,
        align=place.get("HORIZONTAL_ALIGN", "center"),
        valign=place.get("VERTICAL_ALIGN", "center"),
        rotation=radians(number(looks, f"{kind}_LABEL_ROTATION", 0)),
    )
    return wrapped(label, number(looks, f"{kind}_LABEL_MAX_WIDTH", 200))


def _parts(value: object) -> Looks:
    """Return the parts of a font or a position, which a column of text may have set."""
    return value if isinstance(value, dict) else {"text": value}


def looks_of(cells: dict[str, Any], style: dict[str, Any], kind: str, bypass: Looks) -> Looks:
    """Apply the defaults, then the mappings, then the bypasses, to one "node" or "edge"."""
    looks = dict(style.get("default", {}).get(kind, {}))
    for name, mapping in style.get(f"{kind}Mapping", {}).items():
        rule = mapping["definition"]
        value = _mapped(cells.get(rule["attribute"]), mapping["type"], rule.get("map", ()))
        if value is not None:
            looks[name] = value
    return looks | bypass


def number(looks: Looks, name: str, usual: float) -> float:
    """Read a property that a column of text may have set, as KEGGscape's do."""
    with suppress(KeyError, TypeError, ValueError):
        if abs(value := float(looks[name])) < 1e7:
            return value
    return usual


def colour(looks: Looks, name: str, usual: str, opacity: str = "") -> str:
    """Read a colour, with the opacity that another property gives it."""
    text, share = str(looks.get(name)), min(max(number(looks, opacity, 1), 0), 1)
    text = text.upper() if _channels(text) else usual
    return text if share == 1 else f"{text}{round(255 * share):02X}"


def _mapped(cell: Any, kind: str, entries: list[dict[str, Any]]) -> Any:
    if kind == "PASSTHROUGH":
        return cell
    if kind == "DISCRETE":
        cells = cell if isinstance(cell, list) else [cell]
        return next((entry["vp"] for entry in entries if entry["v"] in cells), None)
    if not isinstance(cell, int | float):
        return None
    bounded_first = sorted(entries, key=lambda entry: "min" not in entry or "max" not in entry)
    for entry in bounded_first:
        low, high = entry.get("min", -inf), entry.get("max", inf)
        if low <= cell <= high:
            first, last = entry.get("minVPValue"), entry.get("maxVPValue")
            if first is None or last is None or low == high:
                return last if first is None else first
            return _between(first, last, (cell - low) / (high - low))
    return None


def _between(first: Any, last: Any, share: float) -> Any:
    if isinstance(first, int | float) and isinstance(last, int | float):
        return first + (last - first) * share
    if (a := _channels(first)) and (b := _channels(last)):
        return "#" + bytes(round(p + (q - p) * share) for p, q in zip(a, b, strict=True)).hex()
    return first


def _channels(text: object) -> bytes | None:
    with suppress(ValueError):
        if isinstance(text, str) and len(text) == 7 and text[0] == "#":
            return bytes.fromhex(text[1:])
    return None


def fields_of(annotation: str) -> Fields:
    """Read an annotation."""
    return dict(field.split("=", 1) for field in annotation.split("|") if "=" in field)


def annotation_marks(annotations: Iterable[str]) -> tuple[list[Mark], list[Mark], tuple[str, ...]]:
    """Return the marks behind the network, those in front of it, and the images as they came."""
    ours = LEGEND, HEADING, CAPTION
    notes = [f for f in map(fields_of, annotations) if f.get("name") not in ours]
    notes.sort(key=lambda fields: -number(fields, "z", 0))
    boxes = {fields.get("uuid"): _annotation_box(fields) for fields in notes}
    canvases: dict[bool, list[Mark]] = {True: [], False: []}
    for fields in notes:
        marks = canvases[fields.get("canvas") == "background"]
        if _is(fields, "Arrow"):
            marks += _arrow(fields, boxes)
        elif _is(fields, "Text") or _is(fields, "Shape"):
            marks.append(_annotation_box(fields))
    images = tuple(text for text in annotations if _is(fields_of(text), "Image"))
    return canvases[True], canvases[False], images


def _is(fields: Fields, kind: str) -> bool:
    return fields.get("type", "").endswith(f"{kind}Annotation")


def _annotation_box(fields: Fields) -> Box:
    zoom = number(fields, "zoom", 1) or 1  # sessions before Cytoscape 3.9 have one
    corner, style = (
        complex(number(fields, "x", 0), number(fields, "y", 0)),
        number(fields, "fontStyle", 0),
    )
    label = Label(
        text=fields.get("text", "").replace("\\n", "\n"),
        size=number(fields, "fontSize", 12) / zoom,
        colour=_java_colour(fields, "color") or BLACK,
        bold=style in (1, 3),
        italic=style in (2, 3),
        rotation=radians(number(fields, "rotation", 0)),
    )
    if _is(fields, ".Text"):
        size = complex(width_of(label), LINE_HEIGHT * label.size * len(label.text.split("\n")))
        label = replace(label, align="left", offset=complex(-size.real / 2))
        return Box(corner + size / 2, size.real, size.imag, "none", label=label)
    size = complex(number(fields, "width", 100), number(fields, "height", 100)) / zoom
    shape = re.sub(r"[\W_]", "", fields.get("shapeType", "rectangle").lower())
    inside = _java_colour(fields, "fillColor", "fillOpacity")
    return Box(
        centre=corner + size / 2,
        width=size.real,
        height=size.imag,
        shape=_SHAPES.get(shape, shape),
        fills=(inside,) if inside else (),
        colour=_java_colour(fields, "edgeColor", "edgeOpacity") or BLACK,
        thickness=number(fields, "edgeThickness", 1) / zoom,
        label=label,
        rotation=label.rotation,
        corner=min(size.real, size.imag) / 8,
        outline=_custom(fields.get("customShape", "")),
    )


def _custom(path: str) -> tuple[Points, ...]:
    """Read a path of moves, lines and curves, and fit it to a unit box."""
    strokes: list[list[complex]] = []
    with suppress(ValueError, IndexError):
        for command, numbers in re.findall(r"(?<!\S)([MLQCZ])((?: +[-\d]\S*)*)", path):
            xy = list(map(float, numbers.split()))
            points = list(map(complex, xy[::2], xy[1::2]))
            if command == "M":
                strokes.append(points)
            elif command in "LZ":
                strokes[-1] += points or strokes[-1][:1]
            else:
                strokes[-1] += bezier(strokes[-1][-1], *points)[1:]
    across, down = ([getattr(p, k) for stroke in strokes for p in stroke] for k in ("real", "imag"))

    def fitted(value: float, values: list[float]) -> float:
        return 2 * (value - min(values)) / (max(values) - min(values) or 1) - 1

    across, down = ([min(values, default=0), max(values, default=0)] for values in (across, down))
    return tuple(
        tuple(complex(fitted(p.real, across), fitted(p.imag, down)) for p in stroke)
        for stroke in strokes
        if len(stroke) > 1
    )


def _arrow(fields: Fields, boxes: dict[str | None, Box]) -> list[Line]:
    source, target = (boxes.get(fields.get(f"{end}Annotation", "")) for end in ("source", "target"))
    with suppress(ValueError):
        x, y = map(float, (fields.get("targetPoint") or fields.get("targetNode", "")).split(","))
        target = Box(complex(x, y), 0, 0)
    if source is None or target is None:
        return []
    start, end = (
        {_NO_HEAD: "none", _TEE: "tee"}.get(fields.get(f"{k}Type", _NO_HEAD), "triangle")
        for k in ("source", "target")
    )
    colour, thickness = (
        _java_colour(fields, "lineColor") or BLACK,
        number(fields, "lineThickness", 1),
    )
    return [Line(joined(source, target), colour, thickness, start=start, end=end)]


def _java_colour(fields: Fields, name: str, percent: str = "") -> str | None:
    """Read one of Java's colours, a signed 32-bit ARGB number. A gradient is no colour."""
    if not re.fullmatch(r"-?\d{1,10}", fields.get(name, "")):
        return None
    alpha, rgb = divmod(int(fields[name]) % 2**32, 2**24)
    alpha = round(alpha * min(max(number(fields, percent, 100), 0), 100) / 100)
    return f"#{rgb:06X}" + (f"{alpha:02X}" if alpha < 255 else "")
