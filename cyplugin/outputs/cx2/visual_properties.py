"""How a view looks, in the terms of CX2: its style, and the bypasses of single nodes and edges."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import dropwhile, pairwise
from math import degrees
from typing import Any

import numpy as np
import orjson
import pandas as pd

from cyplugin.inputs.drawings.cx2 import Looks
from cyplugin.inputs.drawings.gpml import way_of
from cyplugin.model.cells import NAMESPACE, text
from cyplugin.model.drawing import WHITE, Box, Drawing, Label, Line, geometry, opacity
from cyplugin.model.drawing.connectors import border
from cyplugin.model.drawing.geometry import POLYGONS
from cyplugin.views import style
from cyplugin.views.columns import in_cytoscape
from cyplugin.views.picture import bends
from cyplugin.views.primitives import BAR_COLOUR, BAR_HEIGHT, BAR_WIDTH
from cyplugin.views.style import Mapping, Style
from cyplugin.views.view import View
from cyplugin.views.visual_properties import fitted_style, node_looks, stripes, styled_nodes

LAYER = "layer"
"""The node column that stacks a drawing's boxes. Cytoscape ignores a node's own z."""

_MAPPED = {"NODE_BACKGROUND_COLOR", "EDGE_LINE_COLOR", "NODE_LABEL", "NODE_TOOLTIP", "EDGE_TOOLTIP"}
"""What a drawing takes from its columns. It says all else itself."""
_MAPPED_IF_PAINTED = "NODE_BORDER_WIDTH", "NODE_CUSTOMGRAPHICS_1", "NODE_CUSTOMGRAPHICS_2"
_SEAM = 1e-4
"""A gradient's stops must differ."""
_SHAPES = (*POLYGONS, "ellipse", "round-rectangle", "none")
_NEAREST_SHAPES = {"pentagon": "hexagon", "wedge": "triangle", "chamfered": "octagon"}
_NEAREST_HEADS = {
    "open_delta": "triangle",
    "cross_open_delta": "triangle-cross",
    "open_circle": "circle",
    "transcription": "triangle",
    "cleavage": "diamond",
    "bond": "square",
    "cup": "circle",
    "fork": "diamond",
    "branch-left": "none",
    "branch-right": "none",
    "gap": "none",
}
"""All are filled: Cytoscape draws an open head as a hairline, which vanishes on a whole pathway."""
_EDGE_COLOURS = "EDGE_LINE_COLOR", "EDGE_UNSELECTED_PAINT"
"""The second reaches the heads."""
_HEAD, _HEAD_ROOM, _NEAR_ENOUGH = 5.5, 15.0, 6.0
_MOST_BENDS = 60
"""Cytoscape draws no edge with more than 64."""


@dataclass(frozen=True)
class Appearance:
    """A view's style, and the properties in which single elements depart from it."""

    style: dict[str, Any]
    """The aspect `visualProperties`."""
    node_bypasses: dict[int, Looks]
    """By the node's row."""
    edge_bypasses: dict[int, Looks]
    """By the edge's row."""


def appearance(view: View) -> Appearance:
    """Describe how a view looks with its nodes at its `positions`. Nothing is hidden by filters."""
    if view.drawing:
        return _as_drawn(view, view.drawing.moved(view.positions, view.pairs.tolist()))
    return Appearance(_style_aspect(fitted_style(view)), {}, {})


def bend_bypasses(view: View, *, hidden: bool = False) -> dict[int, Looks]:
    """Route the shown edges around the nodes, and return the bends of those that need some.

    With `hidden`, the first edges that a filter would reveal are routed too.
    """
    centres = (view.positions @ [1, 1j])[view.pairs].tolist()
    return {
        row: {"EDGE_CONTROL_POINTS": _handles(course, *centres[row])}
        for row, course in bends(view, hidden=hidden).items()
        if course
    }


def _as_drawn(view: View, drawing: Drawing) -> Appearance:
    """Copy a curator's drawing. Only the colours that show data come from the columns."""
    fitted, mapped = fitted_style(view), {*_MAPPED, *_MAPPED_IF_PAINTED}
    aspect = _style_aspect({k: its if k in mapped else its.unmapped() for k, its in fitted.items()})
    by_layer = {"attribute": in_cytoscape(LAYER), "type": "double"}
    aspect["nodeMapping"]["NODE_Z_LOCATION"] = {"type": "PASSTHROUGH", "definition": by_layer}
    nodes = [_box_properties(drawing.nodes.get(row)) for row in range(len(view.nodes))]
    for looks, label in zip(nodes, text(view.nodes["label"]), strict=True):
        if looks.get("NODE_LABEL") == label:
            del looks["NODE_LABEL"]
    for row, box in drawing.nodes.items():
        if box.painted and fitted["NODE_BORDER_WIDTH"].mapping:  # which marks what changed
            del nodes[row]["NODE_BORDER_WIDTH"]
    edges = [
        _line_properties(drawing.edges.get(row), drawing.nodes.get(a), drawing.nodes.get(b))
        for row, (a, b) in enumerate(view.pairs.tolist())
    ]
    bypasses = []
    for kind, own in (("node", nodes), ("edge", edges)):
        usual, others = _split_defaults(own)
        aspect["default"][kind] |= usual
        bypasses.append({row: looks for row, looks in enumerate(others) if looks})
    return Appearance(aspect, *bypasses)


def _style_aspect(fitted: Style) -> dict[str, Any]:
    aspect: dict[str, Any] = {"default": {"network": {}, "node": {}, "edge": {}}}
    aspect |= {"nodeMapping": {}, "edgeMapping": {}}
    for name, its in fitted.items():
        if "CUSTOMGRAPHICS" not in name:  # CX2 has no word for "none" there
            aspect["default"][its.kind][name] = its.default
        if its.mapping:
            aspect[f"{its.kind}Mapping"][name] = _mapping(its.mapping)
    return aspect


def editor_properties() -> dict[str, Any]:
    """Return the aspect `visualEditorProperties`: the style's switches."""
    detail = "NETWORK_FORCE_HIGH_DETAIL"  # or Cytoscape drops the labels of a large view
    return style.dependencies() | {detail: style.default(detail)}


def _mapping(mapping: Mapping) -> dict[str, Any]:
    definition: dict[str, Any] = {
        "attribute": NAMESPACE + mapping.column,
        "type": mapping.column_type,
    }
    if mapping.kind == "discrete":
        definition["map"] = [{"v": cell, "vp": value} for cell, value in mapping.entries]
    elif mapping.kind == "continuous":
        ends = [None, *mapping.entries, None]
        definition["map"] = [
            {"includeMin": low is not None, "includeMax": high is not None}
            | ({"min": low[0], "minVPValue": low[1]} if low else {})
            | ({"max": high[0], "maxVPValue": high[1]} if high else {})
            for low, high in pairwise(ends)
        ]
    return {"type": mapping.kind.upper(), "definition": definition}


def colour_columns(view: View) -> pd.DataFrame:
    """Return the node columns that follow the shown condition. Stripes are written as charts."""
    nodes = styled_nodes(view).filter(["value", "has_value", "changed"])
    if stripes(view):
        looks = node_looks(view)
        nodes = nodes.assign(
            stripes=[_gradient(look.fills) for look in looks],
            stripe_marks=[_bars(look.marked) for look in looks],
        )
    return nodes


def _gradient(fills: tuple[str, ...]) -> str:
    if len(fills) < 2:
        return ""
    stops = np.linspace(0, 1, len(fills) + 1).repeat(2)[1:-1] + np.tile([0, -_SEAM], len(fills))
    return _chart(
        "LinearGradient",
        gradientFractions=stops.round(5).tolist(),
        gradientColors=np.repeat(fills, 2).tolist(),
    )


def _bars(marked: tuple[bool, ...]) -> str:
    if not any(marked):
        return ""
    return _chart(
        "BarChart",
        values=[BAR_HEIGHT * mark for mark in marked],
        range=[0, 1],
        autoRange=False,
        colors=[BAR_COLOUR] * len(marked),
        borderWidth=0,
        separation=1 - BAR_WIDTH,
    )


def _chart(kind: str, **settings: object) -> str:
    named = {f"cy_{name}": value for name, value in settings.items()}
    return f"org.cytoscape.{kind}:{json.dumps(named, separators=(',', ':'))}"


def is_a_node(box: Box) -> bool:
    """Tell whether a Cytoscape node can look like a box. If not, an annotation stands in."""
    return box.painted or (box.shape in _SHAPES and not box.rotation)


def _box_properties(box: Box | None) -> Looks:
    """Return a node's visual properties. The style gives the fill of one that is painted."""
    if box is None:
        return {"NODE_VISIBILITY": "none"}
    is_seen = is_a_node(box) and box.shape != "none"
    fill = box.fills[0] if box.fills and is_seen else WHITE + "00"
    shape = _NEAREST_SHAPES.get(box.shape, box.shape)
    return {
        "NODE_SHAPE": shape if shape in _SHAPES and shape != "none" else "rectangle",
        "NODE_WIDTH": max(box.width, 1.0),
        "NODE_HEIGHT": max(box.height, 1.0),
        **({} if box.painted else {"NODE_BACKGROUND_COLOR": fill[:7]}),
        "NODE_BACKGROUND_OPACITY": _opacity(fill),
        "NODE_BORDER_WIDTH": float(box.thickness if is_seen else 0),
        "NODE_BORDER_COLOR": box.colour[:7],
        "NODE_BORDER_OPACITY": _opacity(box.colour),
        "NODE_BORDER_STYLE": box.style,
        **_label_looks(box.label, "NODE"),
        "NODE_LABEL_POSITION": {
            "HORIZONTAL_ALIGN": box.label.align,
            "VERTICAL_ALIGN": box.label.valign,
            "HORIZONTAL_ANCHOR": "center",
            "VERTICAL_ANCHOR": "center",
            **_place(box.label),
        },
    }


def _line_properties(line: Line | None, source: Box | None, target: Box | None) -> Looks:
    """Return an edge's visual properties. The style gives the colour of one that is painted."""
    if line is None or source is None or target is None:
        return {}
    bends = _handles(_bends(line, source, target), source.centre, target.centre)
    way = geometry.unit(target.centre - source.centre)  # a label's offset turns with its edge
    along_the_edge = replace(line.label, offset=line.label.offset / way)
    looks = {
        **({} if line.painted else dict.fromkeys(_EDGE_COLOURS, line.colour[:7])),
        "EDGE_OPACITY": 1.0 if line.painted else _opacity(line.colour),
        "EDGE_WIDTH": float(line.thickness),
        "EDGE_LINE_STYLE": line.style.replace("double", "solid"),
        "EDGE_CURVED": not bends,
        **({"EDGE_CONTROL_POINTS": bends} if bends else {}),
        **_label_looks(line.label, "EDGE"),
        "EDGE_LABEL_POSITION": {"EDGE_ANCHOR": "C", "LABEL_ANCHOR": "C", **_place(along_the_edge)},
    }
    for end, head in (("SOURCE", line.start), ("TARGET", line.end)):
        looks[f"EDGE_{end}_ARROW_SHAPE"] = _NEAREST_HEADS.get(head, head)
        looks[f"EDGE_{end}_ARROW_SIZE"] = round(_HEAD * line.head_size, 1)
    return looks


def _handles(bends: Sequence[complex], source: complex, target: complex) -> list[dict[str, float]]:
    """Write an edge's bends as Cytoscape holds them: relative to its ends, so that they follow."""
    turns = [(bend - source) / (target - source) for bend in bends if source != target]
    # Cytoscape's CX2 has the cosine under "sin", and the sine under "cos".
    return [
        {"sin": geometry.unit(t).real, "cos": geometry.unit(t).imag, "ratio": abs(t)} for t in turns
    ]


def _split_defaults(looks: list[Looks]) -> tuple[Looks, list[Looks]]:
    """Make each property's commonest value its default, and the others bypasses.

    Properties that the style maps stay bypasses, as do those that only some elements have.
    """
    full = [own for own in looks if len(own) > 1]
    names = [name for name in (full[0] if full else ()) if all(name in own for own in full)]
    usual = {
        name: orjson.loads(Counter(orjson.dumps(own[name]) for own in full).most_common(1)[0][0])
        for name in names
        if name not in _MAPPED
    }
    return usual, [{k: v for k, v in own.items() if usual.get(k) != v} for own in looks]


def font_of(label: Label) -> str:
    """Name one of the fonts that Java has on every system."""
    return {"serif": "Serif", "monospace": "Monospaced"}.get(label.family, "SansSerif")


def _label_looks(label: Label, kind: str) -> Looks:
    name = f"{font_of(label)}.{'bold' * label.bold + 'italic' * label.italic or 'plain'}"
    return {
        f"{kind}_LABEL": label.text,
        f"{kind}_LABEL_FONT_SIZE": max(round(label.size), 1),
        f"{kind}_LABEL_COLOR": label.colour[:7],
        f"{kind}_LABEL_OPACITY": _opacity(label.colour),
        f"{kind}_LABEL_ROTATION": degrees(label.rotation),
        f"{kind}_LABEL_MAX_WIDTH": 10_000.0,
        f"{kind}_LABEL_FONT_FACE": {
            "FONT_FAMILY": label.family,
            "FONT_STYLE": "italic" if label.italic else "normal",
            "FONT_WEIGHT": "bold" if label.bold else "normal",
            "FONT_NAME": name,
        },
    }


def _place(label: Label) -> Looks:
    across, down = float(label.offset.real), float(label.offset.imag)
    return {"MARGIN_X": across, "MARGIN_Y": down, "JUSTIFICATION": label.align}


def _opacity(colour: str) -> float:
    return round(opacity(colour), 3)


def _bends(line: Line, source: Box, target: Box) -> list[complex]:
    """Bend an edge along a line. Cytoscape aims both its ends at the middle of their boxes."""
    points = geometry.distinct(line.points)
    if len(points) < 2:
        return []
    bends = list(points[1 : -1 : 1 + len(points) // _MOST_BENDS])
    bends = _led_out(bends, source, target, line, points, line.start)
    return _led_out(bends[::-1], target, source, line, points[::-1], line.end)[::-1]


def _led_out(
    bends: list[complex], box: Box, other: Box, line: Line, course: geometry.Points, head: str
) -> list[complex]:
    """Make room for a head at the start of a course, and add a bend if the edge would miss that."""

    def beyond(distance: float) -> list[complex]:
        return list(dropwhile(lambda bend: abs(bend - course[0]) < distance, bends))

    # Cytoscape runs straight for four widths of a head, and overshoots a nearer bend.
    reach = 4 * (line.thickness + _HEAD * line.head_size)
    room = min(1.5 if head == "none" else reach, 0.7 * geometry.distances(course)[-1])
    kept = beyond(min(room, _HEAD_ROOM * line.head_size))
    if abs(border(box, kept[0] if kept else other.centre) - course[0]) <= 2:
        return kept
    return [_last_bend(box, course, room), *beyond(room)]


def _last_bend(box: Box, course: geometry.Points, room: float) -> complex:
    """Bend on the line, unless it comes in along a side and the edge would end far from it.

    Then bend straight out from its end, if the edge can meet that side squarely.
    """
    on_the_line, away = geometry.stretch(course, 0, room)[-1], course[0] - box.centre
    side = way_of(complex(away.real * box.height, away.imag * box.width))
    is_far = abs(border(box, on_the_line) - course[0]) > _NEAR_ENOUGH
    is_hooked = is_far and way_of(on_the_line - course[0]) != side == way_of(away)
    if is_hooked and not box.holds(course[0], -1):
        return course[0] + room * geometry.unit(away)
    return on_the_line
