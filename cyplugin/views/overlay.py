"""Edges between some of a network's nodes, drawn over its faded drawing.

An edge that the curator drew is that line. Any other is a new one, from the box or group at which
its route begins to the one at which it ends. Edges that share those ends share one line.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd

from cyplugin.model.drawing import Box, Drawing, Line, Mark
from cyplugin.model.drawing.connectors import around, crossed
from cyplugin.model.experiment import Condition
from cyplugin.model.network import Network
from cyplugin.model.values import Values
from cyplugin.views import emphasis
from cyplugin.views.columns import node_columns, readings_of
from cyplugin.views.painting import (
    as_drawn,
    named,
    on_boxes,
    value_table,
    view_of,
    with_sites,
)
from cyplugin.views.pooling import on_lines, routes_on_lines, with_parts
from cyplugin.views.view import View
from engine.base import Ints


def overlaid(
    network: Network,
    drawing: Drawing,
    view: View,
    nodes: Ints,
    paths: Sequence[Sequence[int]],
    data: Values | None,
) -> View:
    """Draw the edges that a view shows over the drawing.

    `nodes` are the rows of the network that come forward, with their values. Each of the view's
    edges has a path through the network's rows, of one step if the edge is direct.
    """
    drawn, finder = as_drawn(network).network, _Finder(network, drawing)
    new: dict[tuple[int, int, str], int] = {}
    line_and_edge = []
    for edge, (route, head) in enumerate(zip(paths, view.edges["head"], strict=True)):
        if len(route) == 2 and view.edges["line"].iat[edge] == "direct":
            line_and_edge += [(line, edge) for line in finder.lines[route[0], route[1]]]
        elif len(route) > 2 and view.shown[edge] and (ends := finder.ends(route)):
            line_and_edge += [(len(drawn.edges) + new.setdefault((*ends, head), len(new)), edge)]
    count, pairs = len(drawn.edges) + len(new), np.array([key[:2] for key in new], dtype=np.intp)
    edges = view.edges.drop(columns=["share", "direct", "show_all_direct"], errors="ignore")
    links = np.array(line_and_edge, dtype=np.intp).reshape(-1, 2)
    lines = on_lines(edges, links, count)
    boxes = _boxes(network, drawing, np.unique(nodes), data, view.condition)

    thickness, has_values = emphasis.thickness_for(drawing), "value" in boxes
    front = [
        emphasis.measured(named(box, boxes), thickness, has_values=has_values)
        for row, box in drawing.nodes.items()
        if pd.notna(boxes["label"].iat[row])
    ]
    used = {line for line, _ in line_and_edge}
    direct = [replace(line, style="solid") for row, line in drawing.edges.items() if row in used]
    back = [box for box in drawing.nodes.values() if box.label.text]
    courses = around([(drawing.nodes[a], drawing.nodes[b]) for a, b, _ in new], front, back)
    added = [Line(c, style="dashed", edge=row) for row, c in enumerate(courses, len(drawn.edges))]
    over = [emphasis.scored(line, thickness) for line in (*added, *direct)]
    marks = _stacked(drawing, over, front)
    pairs = np.vstack([drawn.pairs, pairs.reshape(-1, 2)])
    title = f"{view.title}, on its drawing"
    node_of = as_drawn(network).node_of
    painted = replace(
        view_of(network, replace(drawing, marks=marks), title, boxes, lines, pairs, view.colouring),
        readings=readings_of(data, np.where(np.isin(node_of, nodes), node_of, -1)),
        routes=routes_on_lines(view.routes, edges, links, count),
    )
    rows, part = np.unique(links[:, 1], return_inverse=True)
    return with_parts(painted, view, rows, np.column_stack([links[:, 0], part]))


def _boxes(
    network: Network, drawing: Drawing, nodes: Ints, data: Values | None, shown: Condition | None
) -> pd.DataFrame:
    """Return a view's columns for each box. Only those that come forward have a `label`."""
    labels = (data or network).labels[nodes]
    table = value_table(data) if data and shown else pd.DataFrame({"name": network.names})
    boxes = on_boxes(network, node_columns(table.iloc[nodes], labels, shown).set_axis(nodes))
    return with_sites(boxes, data, drawing, shown)[0] if data and shown else boxes


def _stacked(drawing: Drawing, lines: list[Line], boxes: list[Box]) -> tuple[Mark, ...]:
    """Put lines and boxes over the rest, but for what sits on those boxes."""
    edges, nodes = {line.edge for line in lines}, {box.node: box for box in boxes}
    back: list[Mark] = []
    front: list[Mark] = []
    passed: list[Box] = []
    # Cytoscape draws every edge behind every node, where it would seem to end there.
    see_through = crossed([line.points for line in lines], list(drawing.nodes.values()))
    for mark in drawing.marks:
        if isinstance(mark, Line):
            back += [] if mark.edge in edges else [emphasis.faded(mark)]
        elif mark.node in nodes:
            front.append(nodes[mark.node])
            passed.append(mark)
        else:
            is_on_top = any(mark.width < box.width and box.holds(mark.centre, 1) for box in passed)
            fills = () if mark in see_through and not is_on_top else mark.fills
            (front if is_on_top else back).append(emphasis.faded(replace(mark, fills=fills)))
    return (*back, *lines, *emphasis.in_sight(front, drawing))


class _Finder:
    """Finds the lines and boxes by which a route runs through a drawing."""

    def __init__(self, network: Network, drawing: Drawing) -> None:
        drawn, directed = as_drawn(network), network.interactions.directed
        self.drawing, self.pairs = drawing, drawn.network.pairs.tolist()
        self.joined = {end for pair in self.pairs for end in pair}
        self.lines: dict[tuple[int, int], list[int]] = defaultdict(list)
        self.boxes: dict[int, list[int]] = defaultdict(list)
        for line, edge in drawn.edge_of.tolist():
            a, b = network.pairs[edge].tolist()
            for step in {(a, b)} if directed[edge] else {(a, b), (b, a)}:
                self.lines[step].append(line)
        for box, node in enumerate(drawn.node_of.tolist()):
            self.boxes[node] += [box] * (box in drawing.nodes)

    def ends(self, route: Sequence[int]) -> tuple[int, int] | None:
        """Return the nearest two of the boxes or groups at which a route may begin and end."""
        first, last = route[0], route[-1]
        starts = self._on(self.lines[first, route[1]], first)
        stops = self._on(self.lines[route[-2], last], last)
        apart = [(a, b) for a, b in product(starts, stops) if not self._overlap(a, b)]
        place = {row: box.centre for row, box in self.drawing.nodes.items()}
        pairs = apart or product(self.boxes[first], self.boxes[last])
        return min(pairs, key=lambda pair: abs(place[pair[0]] - place[pair[1]]), default=None)

    def _on(self, lines: list[int], node: int) -> list[int]:
        """List the ends of some lines that are, or hold, a box of the node. Else list its boxes."""
        own = self.boxes[node]
        ends = (end for line in lines for end in self.pairs[line] if end in self.drawing.nodes)
        holding = [end for end in ends if any(self._holds(end, box) for box in own)]
        return holding or [box for box in own if box in self.joined] or own

    def _holds(self, outer: int, inner: int) -> bool:
        return self.drawing.nodes[outer].holds(self.drawing.nodes[inner].centre)

    def _overlap(self, a: int, b: int) -> bool:
        return self._holds(a, b) or self._holds(b, a)
