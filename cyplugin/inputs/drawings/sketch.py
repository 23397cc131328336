"""A plain drawing for a file that gives positions, but no style that CyFlux reads."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from cyplugin.inputs.pathways.diagram import line_ends, molecules, processes, states_its_heads
from cyplugin.model import vocabulary
from cyplugin.model.cells import text
from cyplugin.model.drawing import WHITE, Box, Drawing, Label, Line, shrunk, width_of
from cyplugin.model.drawing.connectors import around, fanned, joined
from cyplugin.model.network import Network
from engine.base import Floats

_FONT, _HEIGHT = 12.0, 20.0
_MOST_ROUTED = 200
"""A pathway has no more lines. In a larger network, detours take long and clear up little."""
_INK, _FRAME = "#4D4D4D", "#BBBBBB"


def sketch_of(network: Network, boxes: Floats) -> Drawing:
    """Draw molecules as boxes, groups as frames and edges with the heads that they mean.

    `boxes` has each node's x, y, width and height. Sizes may be NaN.
    """
    labels = network.labels if network.labels is not network.names else text(network.nodes["name"])
    fitting = np.array([[width_of(Label(label, _FONT)) + _FONT, _HEIGHT] for label in labels])
    is_sized, is_molecule = ~np.isnan(boxes[:, 2] + boxes[:, 3]), molecules(network)
    shrink = 1.0 if is_sized.all() else _room(boxes[is_molecule, :2], fitting[is_molecule])
    sizes = np.where(is_sized[:, None], boxes[:, 2:], fitting * shrink).tolist()
    marks, is_process = [], processes(network)
    for row, (centre, label) in enumerate(
        zip((boxes[:, :2] @ [1, 1j]).tolist(), labels, strict=True)
    ):
        width, height = sizes[row]
        name = shrunk(Label(label, _FONT * (1 if is_sized[row] else shrink)), width)
        box = Box(centre, width, height, fills=(WHITE,), colour=_INK, label=name, node=row)
        if is_process[row]:  # or it would pass for a molecule that did not change
            box = replace(box, shape="round-rectangle", corner=height / 2, colour=_FRAME)
        marks.append(box if is_molecule[row] else _aid(box, is_sized[row]))
    order = sorted(marks, key=lambda box: (bool(box.label.text), not box.fills))
    return Drawing((*_lines(network, marks, shrink), *order))


def _lines(network: Network, boxes: list[Box], head_size: float) -> Iterator[Line]:
    """Draw each edge. Those with the same ends and heads share a course."""
    kinds = list(
        zip(network.source.tolist(), network.target.tolist(), *line_heads(network), strict=True)
    )
    distinct = list(dict.fromkeys(kinds))
    ends = [(boxes[a], boxes[b]) for a, b, *_ in distinct]
    if len(ends) <= _MOST_ROUTED:
        courses = around(ends, [box for box in boxes if box.fills])
    else:
        courses = [joined(*two, bends) for two, bends in zip(ends, fanned(ends), strict=True)]
    course_of = dict(zip(distinct, courses, strict=True))
    for row, kind in enumerate(kinds):
        yield Line(course_of[kind], _INK, start=kind[2], end=kind[3], head_size=head_size, edge=row)


def _room(positions: Floats, sizes: Floats) -> float:
    """Return the factor on the boxes' sizes at which nine in ten are clear of their neighbour."""
    from scipy.spatial import KDTree  # slow to import

    if len(positions) < 2:
        return 1.0
    scaled = positions / np.median(sizes, axis=0)
    gaps = KDTree(scaled).query(scaled, k=2, p=np.inf)[0][:, 1]
    return float(np.clip(0.9 * np.quantile(gaps, 0.1), 0.3, 1.5))


def _aid(box: Box, is_sized: bool) -> Box:
    """Draw text as it is, an empty box as a frame, and anything else not at all."""
    if box.label.text:
        return replace(box, shape="none", fills=())
    if is_sized and min(box.width, box.height) > _HEIGHT:
        return replace(box, fills=(), colour=_FRAME)
    return replace(box, shape="none", fills=(), width=1, height=1)


def line_heads(network: Network) -> tuple[list[str], list[str]]:
    """Return the arrowheads that a network's columns call for, at each line's start and end."""
    if states_its_heads(network):
        meanings = (map(vocabulary.interaction, words) for words in line_ends(network))
        starts, ends = ([head_for(m.directed, m.sign) for m in side] for side in meanings)
        return starts, ends
    read = network.interactions
    return ["none"] * len(network.source), list(map(head_for, read.directed, read.sign))


def head_for(directed: bool | None, sign: float) -> str:
    """Name the head that shows a direction and a sign."""
    if not directed:
        return "none"
    return "tee" if sign < 0 else "triangle"
