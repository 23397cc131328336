"""The style, applied: how each node and edge looks where Cytoscape is not there to draw it."""

import pandas as pd

from cyplugin.views import style
from cyplugin.views.lines import with_lines
from cyplugin.views.view import View
from engine.base import Ints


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
