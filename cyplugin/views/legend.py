"""What a legend is made of: lines of text and small shapes, one below the other."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from textwrap import wrap
from typing import Any

import numpy as np
import pandas as pd

from cyplugin.model.drawing import ASCENT, Box, Label, Line, Mark, geometry, width_of
from cyplugin.views import emphasis, primitives, style
from cyplugin.views.colour_scales import Colouring
from cyplugin.views.columns import EFFECT_MARKS, INFINITE
from cyplugin.views.picture import feedback
from cyplugin.views.primitives import Path, Primitive
from cyplugin.views.view import View
from cyplugin.views.visual_properties import (
    MEANINGS,
    NO_SCORE,
    edge_colours,
    fitted_style,
    striped_conditions,
    stripes,
    styled_edges,
    styled_nodes,
)

WIDTH = 230.0
MIDDLE = 8
"""How far the middle of a line of text lies below its top."""

_FONT, _LINE, _LETTERS = 13, 18, 34
_BAR_WIDTH, _BAR_STEPS = 178, 21
_SAMPLE, _SAMPLE_HEIGHT, _INDENT = 34, 14, 42
_INK, _SAMPLE_INK = "#333333", "#737373"


__all__ = ["MIDDLE", "WIDTH", "Legend", "Shape", "Text", "flux_key", "legend", "sections"]
_HEADS = {"activates": "activates", "inhibits": "inhibits", "unsigned": "sign unknown"}
_OF_LEVELS = _HEADS | {"activates": "raises", "inhibits": "lowers"}  # the site may inhibit
_OF_BOTH = _HEADS | {
    "activates": "activates; dashed: raises",
    "inhibits": "inhibits; dashed: lowers",
}
_VERDICTS = {
    "agrees": "agrees with the data",
    "conflicts": "conflicts with the data",
    "untested": "unsigned, or an end unchanged",
}
_ROLES = {"regulator": "regulator", "perturbation": "known perturbation"}
"""What the legend says of each value in the columns `head`, `verdict` and `role`."""


@dataclass(frozen=True)
class Text:
    """A line of text, placed by its top left corner."""

    x: float
    y: float
    text: str
    bold: bool = False
    size: float = _FONT
    colour: str = _INK
    is_heading: bool = False

    def placed(self, origin: complex, scale: float) -> Primitive:
        """Return it as part of a drawing."""
        label = Label(self.text, self.size * scale, self.colour, self.bold, align="left")
        return primitives.Text(origin + scale * complex(self.x, self.y + ASCENT * self.size), label)


@dataclass(frozen=True)
class Shape:
    """A filled polygon."""

    corners: list[tuple[float, float]]
    fill: str

    def placed(self, origin: complex, scale: float) -> Primitive:
        """Return it as part of a drawing."""
        points = [origin + scale * complex(*corner) for corner in self.corners]
        return Path((*points, points[0]), self.fill)


@dataclass
class Legend:
    """Marks in the legend's own coordinates, from its top left corner."""

    marks: list[Text | Shape] = field(default_factory=list)
    height: float = 0.0

    @property
    def width(self) -> float:
        """How far its text reaches."""
        texts = (mark for mark in self.marks if isinstance(mark, Text))
        return max((t.x + width_of(Label(t.text, t.size, bold=t.bold)) for t in texts), default=0)

    def heading(self, text: str) -> None:
        """Add the one line that names the shown condition."""
        self.marks.append(Text(0, self.height, text, bold=True, is_heading=True))
        self.height += _LINE

    def write(self, text: str, *, x: float = 0, bold: bool = False) -> None:
        """Add lines of text."""
        for line in wrap(text, _LETTERS - round(x / 7), max_lines=12):
            self.marks.append(Text(x, self.height, line, bold))
            self.height += _LINE

    def append(self, other: "Legend") -> None:
        """Add another legend below this one."""
        down = self.height + 0.6 * _LINE * bool(self.marks)
        self.marks += [
            replace(m, y=m.y + down)
            if isinstance(m, Text)
            else Shape([(x, y + down) for x, y in m.corners], m.fill)
            for m in other.marks
        ]
        self.height = down + other.height

    def colour_bar(self, visual_property: str, limit: float, middle: str = "0") -> None:
        """Add a colour scale with its three ticks."""
        colours = style.ramp(visual_property, np.linspace(-1, 1, _BAR_STEPS))
        centre = complex(_BAR_WIDTH / 2, self.height + MIDDLE)
        self._draw(Box(centre, _BAR_WIDTH, 12, fills=tuple(colours), thickness=0))
        self.height += _LINE - 2
        for anchor, tick in ((0, f"≤ \u2212{limit:g}"), (0.5, middle), (1, f"≥ +{limit:g}")):
            left = anchor * (_BAR_WIDTH - width_of(Label(tick, _FONT)))
            self.marks.append(Text(left, self.height, tick))
        self.height += _LINE

    def node(self, text: str, *fills: str, **look: Any) -> None:
        """Add a sample of a node with its meaning. `look` has further fields of a `Box`."""
        usual = {
            "colour": style.default("NODE_BORDER_COLOR"),
            "thickness": style.default("NODE_BORDER_WIDTH"),
        }
        box = Box(complex(_SAMPLE / 2 + 1, self.height + MIDDLE), _SAMPLE, _SAMPLE_HEIGHT)
        self._draw(replace(box, fills=fills, **usual | look))
        self.write(text, x=_INDENT)

    def edge(
        self, text: str, *, width: float = 2, line: str = "solid", head: str = "none", ink: str = ""
    ) -> None:
        """Add a sample of an edge with its meaning."""
        ends = (1j * (self.height + MIDDLE), _SAMPLE + 1j * (self.height + MIDDLE))
        self._draw(Line(ends, ink or _SAMPLE_INK, width, line, end=head, head_size=0.9))
        self.write(text, x=_INDENT)

    def arc(self, text: str) -> None:
        """Add a sample of an edge that swings upwards."""
        course = (1j * self.height + np.array([3 + 15j, 30 + 15j, _SAMPLE - 2 + 1j])).tolist()
        self._draw(Line(geometry.bezier(*course), _SAMPLE_INK, 2))
        self.write(text, x=_INDENT)

    def wedge(self, text: str) -> None:
        """Add a sample of an edge that widens."""
        y = self.height + MIDDLE
        corners = [(0, y - 0.5), (_SAMPLE, y - 3.5), (_SAMPLE, y + 3.5), (0.0, y + 0.5)]
        self.marks.append(Shape(corners, _SAMPLE_INK))
        self.write(text, x=_INDENT)

    def _draw(self, mark: Mark) -> None:
        """Add a mark as polygons, its strokes included."""
        for part in primitives.primitives(mark):
            assert isinstance(part, Path)
            shapes = [(part.points[:-1], part.fill)] if part.fill else []
            if part.colour:
                strokes = (
                    geometry.dashed(part.points, part.dashes) if part.dashes else [part.points]
                )
                for stroke in strokes:
                    left, right = (geometry.beside(stroke, s * part.thickness / 2) for s in (-1, 1))
                    shapes.append(((*left, *reversed(right)), part.colour))
            self.marks += [Shape([(p.real, p.imag) for p in at], fill) for at, fill in shapes]


def legend(view: View, *, hidden: bool = False) -> Legend:
    """Name, caption and explain a view. With `hidden`, also what a filter would reveal."""
    key = Legend()
    if view.colouring:
        key.heading(view.colouring.title)
    for line in view.caption:
        key.write(line)
    for section in sections([view], hidden=hidden):
        key.append(section)
    return key


def sections(panels: Sequence[View], *, hidden: bool = False) -> list[Legend]:
    """Explain what any of some views on the same scales shows, in parts that each have a title."""
    view = panels[0]
    nodes = pd.concat([styled_nodes(v)[v.shown_nodes | hidden] for v in panels])
    edges = pd.concat(
        [styled_edges(v).assign(colour=edge_colours(v))[v.shown | hidden] for v in panels]
    )
    can_switch = hidden and "verdict" in edges and len(edges) > 0 and len(view.conditions) > 1
    parts = [
        *_node_colours(view.colouring, nodes),
        _node_marks(panels, nodes),
        _site_effects(nodes),
        _edge_colours(view, _every_verdict(view) if can_switch else edges),
        _lines(edges, has_feedback=any(feedback(panel).any() for panel in panels)),
        _heads(_cells(edges, "head"), _head_meanings(view, edges)),
    ]
    return [part for part in parts if any(isinstance(m, Shape) or m.x for m in part.marks)]


def flux_key(limit: float) -> Legend:
    """Explain the colours of relative flux, and nothing else."""
    key = _titled("Edge: relative flux (log2)")
    key.colour_bar("EDGE_LINE_COLOR", limit, "median")
    return key


def _titled(title: str) -> Legend:
    key = Legend()
    key.write(title, bold=True)
    return key


def _node_colours(colours: Colouring | None, nodes: pd.DataFrame) -> Iterator[Legend]:
    if colours is None or colours.value_limit is None:
        return
    is_regulator = nodes.filter(regex="^activity_").notna().any(axis=1)
    if nodes["value"][~is_regulator].notna().any():
        quantity = "log2 difference" if colours.contrast else "log2 ratio"
        key = _titled(f"Node: {quantity}" + " (assumed)" * colours.scale_assumed)
        key.colour_bar("NODE_BACKGROUND_COLOR", colours.value_limit)
        values = nodes.filter(["value", *(its.column("value") for its in colours.conditions)])
        if (values.abs().min(axis=1) >= INFINITE).any():  # only then does its label say so
            key.write("on, off: in one group only")
        yield key
    if is_regulator.any():
        key = _titled("Regulator: activity (t)")
        key.colour_bar("NODE_BACKGROUND_COLOR", colours.activity_limit)
        yield key


def _node_marks(panels: Sequence[View], nodes: pd.DataFrame) -> Legend:
    view, key = panels[0], _titled("Node")
    for role, meaning in _ROLES.items():
        if role in set(nodes.get("role", ())):
            key.node(meaning, "#FFFFFF", shape=_look("NODE_SHAPE", role=role))
    if "changed" in nodes and nodes["changed"].any():
        heavy = {"thickness": _look("NODE_BORDER_WIDTH", changed=True)}
        key.node("changed", "#FFFFFF", colour=_look("NODE_BORDER_COLOR", changed=True), **heavy)
    striped = [its for v in panels for row, its in stripes(v).items() if v.shown_nodes[row]]
    if striped:
        names = ", ".join(_distinctive([stripe.name for stripe in striped[0]]))
        meaning = names if striped_conditions(view) else "its measurements"
        key.node(meaning, *style.ramp("NODE_BACKGROUND_COLOR", [-0.7, 0.2, 0.8]))
    if any(stripe.changed for its in striped for stripe in its):
        key.node("changed stripe", *["#FFFFFF"] * 3, marked=(False, True, False))
    has_gap = any(pd.isna(stripe.value) for its in striped for stripe in its)
    if has_gap or ("has_value" in nodes and not nodes["has_value"].all()):
        dashed = {"style": _look("NODE_BORDER_STYLE", has_value=False)}
        border = {"colour": emphasis.UNMEASURED_BORDER} if view.drawing else dashed
        grey = style.default("NODE_BACKGROUND_COLOR")
        key.node("no value", grey, **{} if view.cards else border)
    return key


def _site_effects(nodes: pd.DataFrame) -> Legend:
    key = _titled("Site on a card")
    for effect, mark in EFFECT_MARKS.items() if "card" in nodes else ():
        if effect in _cells(nodes, "effect"):
            key.marks.append(Text(0, key.height, mark.strip()))
            key.write(f"{effect} its protein", x=24)
    return key


def _every_verdict(view: View) -> pd.DataFrame:
    """Stand in for the edges of all conditions, since a switch in Cytoscape keeps the legend."""
    edges = pd.DataFrame({"verdict": list(_VERDICTS)})
    return edges.assign(colour=fitted_style(view)["EDGE_LINE_COLOR"].of(edges))


def _edge_colours(view: View, edges: pd.DataFrame) -> Legend:
    colours = view.colouring
    if colours is None or "verdict" in edges:
        column = "origin" if colours is None else "verdict"
        key = _titled("Edge colour: origin" if colours is None else "Edge colour")
        found = dict(edges.reindex(columns=[column, "colour"]).dropna().to_numpy().tolist())
        for name in found if colours is None else filter(found.__contains__, _VERDICTS):
            key.edge(name if colours is None else _VERDICTS[name], width=5, ink=found[name])
        return key
    is_scored = edges[colours.edge_column].notna()
    if not is_scored.any() or "colour" in view.edges:  # then its lines are plain
        return Legend()
    if colours.value_limit is None:
        key, unscored = _titled("Edge: correlation"), "none: one row feeds both"
        key.colour_bar("EDGE_LINE_COLOR", colours.edge_limit)
    elif colours.contrast:
        key, unscored = _titled("Edge: differential flux (log2)"), "no flux"
        key.colour_bar("EDGE_LINE_COLOR", colours.edge_limit)
        key.write("less or more of the flow in {} than in {}".format(*colours.contrast))
    else:
        key, unscored = flux_key(colours.edge_limit), "no flux"
    if view.drawing is None and not is_scored.all():
        key.edge(unscored, width=5, ink=NO_SCORE)
    elif view.drawing and emphasis.UNSCORED_LINE in {m.colour for m in view.drawing.edges.values()}:
        key.edge("no flux", width=1, ink=emphasis.UNSCORED_LINE)
    return key


def _lines(edges: pd.DataFrame, *, has_feedback: bool) -> Legend:
    key = _titled("Edge line")
    present = _cells(edges, "line")
    kinds = [kind for kind in MEANINGS if kind in present]
    for kind in kinds if kinds not in (["interaction"], ["direct"]) else ():
        key.edge(MEANINGS[kind], line=_look("EDGE_LINE_STYLE", line=kind))
    if "share" in edges and edges["share"].nunique() > 1:
        key.wedge("share of the source's signal")
    if has_feedback:
        key.arc("upwards: feedback")
    return key


def _head_meanings(view: View, edges: pd.DataFrame) -> dict[str, str]:
    """Word the arrowheads. A drawing's own lines have the network's signs, and links a level's."""
    if "verdict" not in edges:
        return _HEADS
    if not view.is_painted:
        return _OF_LEVELS
    return _OF_BOTH if "indirect" in _cells(edges, "line") else _HEADS


def _heads(present: set[str], meanings: dict[str, str]) -> Legend:
    key = _titled("Edge end")
    for kind, meaning in meanings.items():
        if kind in present:
            key.edge(meaning, head=_look("EDGE_TARGET_ARROW_SHAPE", head=kind))
    return key


def _cells(table: pd.DataFrame, column: str) -> set[str]:
    return set(table[column].unique()) if column in table else set()


def _distinctive(names: list[str]) -> list[str]:
    """Say only once the words that all names begin with, and the control that they share.

    >>> _distinctive(["EGF-5 min", "EGF-50 min"])
    ['EGF-5 min', '50 min']
    """
    if len({name.partition(" vs ")[2] for name in names}) == 1:
        names = [*(name.partition(" vs ")[0] for name in names[:-1]), names[-1]]
    starts = (names[0][: gap.end()] for gap in re.finditer(r"[\W_]", names[0]))
    shared = max((s for s in starts if all(n.startswith(s) for n in names)), key=len, default="")
    return [names[0], *(name.removeprefix(shared) for name in names[1:])]


def _look(name: str, **cells: object) -> str:
    look: str = style.evaluate(name, pd.DataFrame([cells]))[0]
    return look
