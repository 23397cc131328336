"""The style, applied: how each node and edge looks where Cytoscape is not there to draw it."""

from dataclasses import replace

import pandas as pd

from cyplugin.views import style
from cyplugin.views.lines import with_lines
from cyplugin.views.style import Mapping, Style
from cyplugin.views.view import View
from engine.base import Ints


def fitted_style(view: View) -> Style:
    """Stretch the colour scales to a view, and drop the mappings that it has no column for."""
    columns = {"node": view.nodes.columns, "edge": with_lines(view).columns}
    readings: dict[str, tuple[str | None, float | None]] = {}
    if colours := view.colouring:
        readings["NODE_BACKGROUND_COLOR"] = None, colours.value_limit
        readings["EDGE_LINE_COLOR"] = colours.edge_column, colours.edge_limit
    fitted = {}
    for name, its in style.properties().items():
        mapping = its.mapping and its.mapping.reading(*readings.get(name, (None, None)))
        if name == "EDGE_LINE_COLOR" and "colour" in view.edges:  # its edges bring their own
            mapping = Mapping("passthrough", "colour", "string")
        readable = mapping and mapping.column in columns[its.kind]
        fitted[name] = replace(its, mapping=mapping if readable else None)
    return fitted


def node_looks(view: View) -> pd.DataFrame:
    """Return each node's `colour` and `border`."""
    limit = view.colouring.value_limit if view.colouring else None
    return pd.DataFrame(
        {
            "colour": style.evaluate("NODE_BACKGROUND_COLOR", view.nodes, limit=limit),
            "border": style.evaluate("NODE_BORDER_STYLE", view.nodes),
        }
    )


def edge_colours(view: View, rows: Ints | slice = slice(None)) -> list[str]:
    """Return the colours of some edges."""
    if "colour" in view.edges:
        return list(view.edges["colour"].iloc[rows])
    if view.colouring is None:
        return [style.default("EDGE_LINE_COLOR")] * len(view.pairs[rows])
    column, limit = view.colouring.edge_column, view.colouring.edge_limit
    return style.evaluate("EDGE_LINE_COLOR", view.edges.filter([column]).iloc[rows], column, limit)


def edge_looks(view: View) -> pd.DataFrame:
    """Return each edge's `colour`, `width`, `line` and `head`."""
    return pd.DataFrame(
        {
            "colour": edge_colours(view),
            "width": style.evaluate("EDGE_WIDTH", view.edges),
            "line": style.evaluate("EDGE_LINE_STYLE", with_lines(view)),
            "head": style.evaluate("EDGE_TARGET_ARROW_SHAPE", view.edges),
        }
    )
