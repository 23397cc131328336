"""A drawing in Cytoscape's terms: the looks of nodes and edges, and annotations for all else."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import dropwhile
from math import degrees

import orjson

from cyplugin.inputs.drawings.cx2 import Looks
from cyplugin.inputs.drawings.gpml import way_of
from cyplugin.model.drawing import WHITE, Box, Drawing, Label, Line, Mark, geometry, opacity
from cyplugin.model.drawing.connectors import border
from cyplugin.model.drawing.geometry import POLYGONS
from cyplugin.outputs.cx2.annotations import font_of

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


def is_a_node(box: Box) -> bool:
    """Tell whether a Cytoscape node can look like a box. If not, an annotation stands in."""
    return box.painted or (box.shape in _SHAPES and not box.rotation)


def node_looks(box: Box | None) -> Looks:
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


def edge_looks(line: Line | None, source: Box | None, target: Box | None) -> Looks:
    """Return an edge's visual properties. The style gives the colour of one that is painted."""
    if line is None or source is None or target is None:
        return {}
    bends = handles(_bends(line, source, target), source.centre, target.centre)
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


def handles(bends: Sequence[complex], source: complex, target: complex) -> list[dict[str, float]]:
    """Write an edge's bends as Cytoscape holds them: relative to its ends, so that they follow."""
    turns = [(bend - source) / (target - source) for bend in bends if source != target]
    # Cytoscape's CX2 has the cosine under "sin", and the sine under "cos".
    return [
        {"sin": geometry.unit(t).real, "cos": geometry.unit(t).imag, "ratio": abs(t)} for t in turns
    ]


def with_defaults(looks: list[Looks], mapped: set[str]) -> tuple[Looks, list[Looks]]:
    """Make each property's commonest value its default, and the others bypasses.

    Properties that the style has `mapped` stay bypasses, as do those that only some elements have.
    """
    full = [own for own in looks if len(own) > 1]
    names = [name for name in (full[0] if full else ()) if all(name in own for own in full)]
    usual = {
        name: orjson.loads(Counter(orjson.dumps(own[name]) for own in full).most_common(1)[0][0])
        for name in names
        if name not in mapped
    }
    return usual, [{k: v for k, v in own.items() if usual.get(k) != v} for own in looks]


def decoration(drawing: Drawing) -> tuple[list[Mark], list[Mark]]:
    """List what no node or edge can show: the marks behind the network, and those in front."""
    behind: list[Mark] = []
    in_front: list[Mark] = []
    filled: list[Box] = []
    for mark in drawing.marks:
        if isinstance(mark, Line):
            behind += [mark] * (mark.edge is None)
        elif mark.node is not None and is_a_node(mark):
            filled += [mark] * bool(mark.fills)
        else:
            is_on_top = any(box.holds(mark.centre, 1) and box.width >= mark.width for box in filled)
            bare = mark if mark.node is None else replace(mark, label=Label())
            (in_front if is_on_top else behind).append(bare)
    return behind, in_front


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
