"""A view's legend, its caption and the rest of its drawing, as Cytoscape's annotations.

An annotation is a string of `key=value` pairs joined by bars.
"""

import uuid
from collections.abc import Iterable, Iterator
from dataclasses import replace
from math import degrees
from typing import Any

import numpy as np

from cyplugin.inputs.drawings.cx2 import CAPTION, HEADING, LEGEND
from cyplugin.model.drawing import Box, Drawing, Label, Line, Mark, geometry, opacity
from cyplugin.outputs.cx2.visual_properties import font_of, is_a_node
from cyplugin.views import legend
from cyplugin.views.primitives import Path, Primitive, Text, corners_of, extent, primitives
from cyplugin.views.view import View
from engine.base import Floats
from engine.layout.geometry import bounds

_TYPES = "org.cytoscape.view.presentation.annotations."
GROUP = _TYPES + "GroupAnnotation"
_GAP = 50
_SCALES = 1, 1.5, 2, 3, 4, 6, 8, 12
# The format has no escapes, so the user's text gets look-alikes of its two separators.
_LOOK_ALIKES = str.maketrans({"|": "\u00a6", "=": "\uff1d"})

Fields = dict[str, Any]


def annotations(view: View, seed: str) -> list[str]:
    """Write all annotations of a view. The legend's are members of one group.

    Cytoscape finds an annotation by its UUID in any view. They are derived from `seed`, which must
    therefore differ between views.
    """
    drawing = view.drawing and view.drawing.moved(view.positions, view.pairs.tolist())
    behind, in_front = map(_of_marks, _decoration(drawing)) if drawing else ([], [])
    low, high = picture_bounds(view)
    scale = legend_scale(view)
    corner, above = legend_places(low, high, scale)
    members = [
        _moved(_fields(mark.placed(0j, scale)), corner)
        | {"name": HEADING if getattr(mark, "is_heading", False) else LEGEND}
        for mark in legend.legend(replace(view, caption=[]), hidden=True).marks
    ]
    caption = _fields(legend.Text(0, 0, caption_of(view)).placed(0j, scale)) | {"name": CAPTION}
    group = [{"type": GROUP, "name": LEGEND, "x": corner.real, "y": corner.imag}] * bool(members)
    caption |= {"x": above.real, "y": above.imag}
    canvases = {"background": behind, "foreground": [*in_front, *members, *group, caption]}
    for canvas, notes in canvases.items():
        for z, fields in enumerate(reversed(notes)):
            identity = uuid.uuid5(uuid.NAMESPACE_OID, f"{seed} {canvas} {z}")
            fields.update(canvas=canvas, z=z, uuid=str(identity))
    for fields in group:
        fields["memberUUIDs"] = ",".join(member["uuid"] for member in members)
    written = (
        "|".join(f"{key}={value}" for key, value in fields.items())
        for notes in canvases.values()
        for fields in reversed(notes)
    )
    return [*(drawing.images if drawing else ()), *written]


def picture_bounds(view: View) -> tuple[Floats, Floats]:
    """Return the top left and bottom right corners of what a view opens on."""
    if view.drawing:
        low, high = extent(view.drawing.moved(view.positions, view.pairs.tolist()))
        return low, high
    return bounds(view.positions[view.shown_nodes], view.sizes[view.shown_nodes])


def legend_scale(view: View) -> float:
    """Choose how much to enlarge the legend, so that it can be read beside the whole picture."""
    low, high = picture_bounds(view)
    return float(_SCALES[np.searchsorted(_SCALES[1:], max(high - low) / 1000)])


def legend_places(low: Floats, high: Floats, scale: float) -> tuple[complex, complex]:
    """Return the top left corners of the legend, beside a picture, and of the caption, above it.

    `low` and `high` are the picture's corners, and `scale` is the legend's.
    """
    gap = _GAP * scale
    beside = complex(round(high[0] + gap), round(low[1]))
    return beside, complex(round(low[0]), round(low[1] - 0.7 * gap))


def caption_of(view: View) -> str:
    """Write a view's caption on one line. Cytoscape would fill an empty one with "Text"."""
    return as_text("; ".join(view.caption)) or " "


def as_text(text: str) -> str:
    """Make the user's text fit for an annotation."""
    return text.translate(_LOOK_ALIKES)


def _decoration(drawing: Drawing) -> tuple[list[Mark], list[Mark]]:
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


def _of_marks(marks: Iterable[Mark]) -> list[Fields]:
    return [_fields(part) | {"name": "Drawing"} for mark in marks for part in primitives(mark)]


def _moved(fields: Fields, by: complex) -> Fields:
    """Shift an annotation that has been rounded already, so that it is the same anywhere."""
    place = complex(fields["x"], fields["y"]) + by
    return fields | {"x": round(place.real, 2), "y": round(place.imag, 2)}


def _fields(part: Primitive) -> Fields:
    return _text(part) if isinstance(part, Text) else _shape(part)


def _text(part: Text) -> Fields:
    label, (top_left, top_right, bottom_right, _) = part.label, corners_of(part)
    size = complex(abs(top_right - top_left), abs(bottom_right - top_right))
    corner = (top_left + bottom_right - size) / 2
    fields: Fields = {
        "type": _TYPES + "TextAnnotation",
        "text": as_text(label.text),
        "x": round(corner.real, 1),
        "y": round(corner.imag, 1),
        "fontFamily": font_of(label),
        "fontSize": max(round(label.size), 1),
        "fontStyle": label.bold + 2 * label.italic,
        "color": _java_colour(label.colour),
        "rotation": round(degrees(label.rotation), 2),
    }
    if label.align != "center":
        return fields
    # Only text in a box is centred, whichever font Cytoscape finds. It is cut off at that box.
    room = {"x": round(corner.real - size.real / 2, 1), "width": round(2 * size.real, 1)}
    box = {"height": round(size.imag, 1), "shapeType": "RECTANGLE", "edgeThickness": 0.0}
    return fields | room | box | {"type": _TYPES + "BoundedTextAnnotation"}


def _shape(part: Path) -> Fields:
    across, down = [p.real for p in part.points], [p.imag for p in part.points]
    corner = complex(min(across), min(down))
    size = complex(max(max(across) - corner.real, 1), max(max(down) - corner.imag, 1))
    fields: Fields = {"type": _TYPES + "ShapeAnnotation", "edgeThickness": round(part.thickness, 2)}
    for name, colour in (("fill", part.fill), ("edge", part.colour or part.fill)):
        if colour:
            percent = round(100 * opacity(colour), 1)
            fields |= {f"{name}Color": _java_colour(colour), f"{name}Opacity": percent}
    if len(part.points) == 5 and len({*across}) == len({*down}) == 2 and not part.dashes:
        fields["shapeType"] = "RECTANGLE"
    else:
        # Cytoscape stretches a path over the box, less its border. The last move fixes its size.
        path = " ".join([*_steps(part, corner), f"M {size.real:.2f} {size.imag:.2f}"])
        fields |= {"shapeType": "CUSTOM", "customShape": f"NZ {path}"}
        corner, size = corner - part.thickness * (1 + 1j), size + part.thickness * (1 + 1j)
    box = {"x": corner.real, "y": corner.imag, "width": size.real, "height": size.imag}
    return fields | {name: round(value, 2) for name, value in box.items()}


def _steps(part: Path, origin: complex) -> Iterator[str]:
    """Write a path's strokes. An annotation's line is solid, so each dash is one."""
    for stroke in geometry.dashed(part.points, part.dashes) if part.dashes else [part.points]:
        points = (f"{(p - origin).real:.2f} {(p - origin).imag:.2f}" for p in stroke)
        is_closed = len(stroke) > 2 and stroke[0] == stroke[-1]
        yield f"M {' L '.join(points)}{' Z' if is_closed else ''}"


def _java_colour(colour: str) -> int:
    """Write an opaque colour as Java does: a signed 32-bit ARGB number."""
    return int(colour[1:7], 16) - 0x1000000
