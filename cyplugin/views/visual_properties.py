"""The style, applied: the fill, outline, colour and arrowhead of each node and edge.

A node with several values, for its sites or for the conditions, gets a stripe for each.
"""

from dataclasses import replace
from itertools import islice
from typing import NamedTuple

import numpy as np
import pandas as pd

from cyplugin.base.options.delivery import Stripes
from cyplugin.model import vocabulary
from cyplugin.model.cells import text
from cyplugin.model.experiment import Condition
from cyplugin.model.network.interactions import TRANSCRIPTIONAL
from cyplugin.model.time_course import seconds
from cyplugin.model.values import Reading
from cyplugin.views import style
from cyplugin.views.columns import value_columns
from cyplugin.views.style import Mapping, Style
from cyplugin.views.view import View, once_per_view

NO_SCORE = "#D2D2D2"
"""The colour of an edge without a score, among edges that have one."""
_VERDICTS = (("agrees", "#2B2B2B"), ("conflicts", "#E69F00"), ("untested", "#BDBDBD"))


MEANINGS = {
    "direct": "direct",
    "indirect": "via unmeasured nodes",
    "dropped": "direct, but not kept",
    "interaction": "interaction",
    "transcription": "transcriptional",
    "similarity": "functional similarity",
}
"""What the legend says of each value in the column `line`."""

_TIME_POINTS = range(3, 13)


class NodeLook(NamedTuple):
    """The fields of a `Box` that the style decides. The last four are of its outline."""

    fills: tuple[str, ...]
    marked: tuple[bool, ...]
    shape: str
    style: str
    colour: str
    thickness: float


@once_per_view
def styled_nodes(view: View) -> pd.DataFrame:
    """Return a view's nodes, with the columns that the style reads in the shown condition."""
    nodes, condition, columns = view.nodes, view.condition, dict[str, np.ndarray]()
    if condition and condition.column("activity") in nodes:
        columns |= value_columns(view.node_values(condition))
    if condition and condition.column("changed") in nodes:
        columns["changed"] = view.changed(condition).copy()
        columns["changed"][list(stripes(view))] = False  # these are marked one by one
    return nodes.assign(**columns) if columns else nodes


@once_per_view
def styled_edges(view: View) -> pd.DataFrame:
    """Return a view's edges, with the columns that the style reads in the shown condition."""
    edges, column = with_lines(view), view.condition and view.condition.column("verdict")
    if "verdict" not in edges and column not in edges:
        return edges
    verdicts = text(edges[column]) if column in edges else np.full(len(edges), "")
    return edges.assign(verdict=np.where(verdicts == "", "untested", verdicts))


@once_per_view
def fitted_style(view: View) -> Style:
    """Stretch the colour scales to a view, and drop the mappings that it has no column for."""
    columns = {"node": styled_nodes(view).columns, "edge": styled_edges(view).columns}
    if stripes(view):
        columns["node"] = columns["node"].union(["stripes", "stripe_marks"])
    fitted = dict(style.properties())
    if colours := view.colouring:
        fill, ink = fitted["NODE_BACKGROUND_COLOR"], fitted["EDGE_LINE_COLOR"]
        assert fill.mapping is not None
        assert ink.mapping is not None
        fills = fill.mapping.reading(None, colours.value_limit)
        inks = ink.mapping.reading(colours.edge_column, colours.edge_limit)
        if "verdict" in columns["edge"]:
            inks = Mapping("discrete", "verdict", "string", _VERDICTS)
        fitted["NODE_BACKGROUND_COLOR"] = replace(fill, mapping=fills)
        fitted["EDGE_LINE_COLOR"] = replace(ink, default=NO_SCORE, mapping=inks)
    if view.cards:  # a row does not repeat its protein's name, and a bare head lacks no value
        label, own = fitted["NODE_LABEL"], Mapping("passthrough", "card_text", "string")
        fitted["NODE_LABEL"] = replace(label, mapping=own)
        fitted["NODE_BORDER_STYLE"] = fitted["NODE_BORDER_STYLE"].unmapped()
    if "colour" in view.edges:  # its edges bring their own
        own = Mapping("passthrough", "colour", "string")
        fitted["EDGE_LINE_COLOR"] = replace(fitted["EDGE_LINE_COLOR"], mapping=own)
    return {
        name: its.unmapped() if its.mapping and its.mapping.column not in columns[its.kind] else its
        for name, its in fitted.items()
    }


def node_looks(view: View) -> list[NodeLook]:
    """Return how each node looks."""
    fitted, nodes, striped = fitted_style(view), styled_nodes(view), stripes(view)
    fill = fitted["NODE_BACKGROUND_COLOR"]
    fills: list[tuple[str, ...]] = [(colour,) for colour in fill.of(nodes)]
    marked: list[tuple[bool, ...]] = [()] * len(nodes)
    if values := [stripe.value for its in striped.values() for stripe in its]:
        paints = iter(fill.of(pd.DataFrame({"value": values})))
        for row, its in striped.items():
            fills[row], marked[row] = tuple(islice(paints, len(its))), tuple(s.changed for s in its)
    outline = "NODE_SHAPE", "NODE_BORDER_STYLE", "NODE_BORDER_COLOR", "NODE_BORDER_WIDTH"
    return list(map(NodeLook, fills, marked, *(fitted[name].of(nodes) for name in outline)))


@once_per_view
def edge_colours(view: View) -> list[str]:
    """Return each edge's colour."""
    return fitted_style(view)["EDGE_LINE_COLOR"].of(styled_edges(view))


def edge_looks(view: View) -> pd.DataFrame:
    """Return each edge's `colour`, `thickness`, `style` and `end`: fields of a `Line`."""
    fitted, edges = fitted_style(view), styled_edges(view)
    names = {
        "colour": "EDGE_LINE_COLOR",
        "thickness": "EDGE_WIDTH",
        "style": "EDGE_LINE_STYLE",
        "end": "EDGE_TARGET_ARROW_SHAPE",
    }
    return pd.DataFrame({look: fitted[name].of(edges) for look, name in names.items()})


def with_lines(view: View) -> pd.DataFrame:
    """Return a view's edges, with the column `line` if some are not plain interactions.

    A painted drawing keeps its own lines.
    """
    edges = view.edges
    if view.drawing or "line" in edges or "type" not in edges:
        return edges
    types = text(edges["type"])
    line_of = {kind: _line(kind) for kind in set(types)}
    if set(line_of.values()) <= {"interaction"}:
        return edges
    return edges.assign(line=[line_of[kind] for kind in types])


def _line(kind: str) -> str:
    if TRANSCRIPTIONAL in kind.split("|"):
        return "transcription"
    return "similarity" if vocabulary.is_a("similarity_type", kind) else "interaction"


@once_per_view
def stripes(view: View) -> dict[int, list[Reading]]:
    """Return the stripes of each node that has several, from left to right."""
    if conditions := striped_conditions(view):
        return _of_conditions(view, conditions)
    if view.colouring is None or view.colouring.stripes == "none":
        return {}
    readings = view.readings.get(view.colouring.heading, ())
    return {row: list(its) for row, its in enumerate(readings) if len(its) > 1}


def with_stripes(view: View, how: Stripes) -> View:
    """Choose what a view's nodes have a stripe for."""
    if view.colouring is None or view.colouring.stripes == how:
        return view
    return replace(view, colouring=replace(view.colouring, stripes=how))


def with_plain_lines(view: View) -> View:
    """Give all edges one colour in place of their scores'. Verdicts keep theirs."""
    if view.colouring is None or "verdict" in styled_edges(view):
        return view
    return replace(view, edges=view.edges.assign(colour=style.default("EDGE_LINE_COLOR")))


def striped_conditions(view: View) -> list[Condition]:
    """List the conditions that are stripes: on request, or if they make a short time course."""
    conditions, how = view.conditions, view.colouring and view.colouring.stripes
    times = seconds([condition.name for condition in conditions])
    is_course = how == "auto" and times and len(conditions) in _TIME_POINTS
    if len(conditions) < 2 or not (is_course or how == "conditions"):
        return []
    return [conditions[k] for k in np.argsort(times, kind="stable")] if times else conditions


def _of_conditions(view: View, conditions: list[Condition]) -> dict[int, list[Reading]]:
    assert view.colouring is not None
    names = [view.colouring.title_of(condition.name) for condition in conditions]
    values = np.column_stack([view.node_values(condition) for condition in conditions])
    changed = np.column_stack([view.changed(condition) for condition in conditions])
    return {
        row: list(map(Reading, names, values[row].tolist(), changed[row].tolist()))
        for row in np.flatnonzero(pd.notna(values).any(axis=1)).tolist()
    }
