"""The style, applied: how each node and edge looks where Cytoscape is not there to draw it."""

import pandas as pd

from cyplugin.views import style
from cyplugin.views.view import View


def node_looks(view: View) -> pd.DataFrame:
    """Return each node's `colour` and `border`."""
    limit = view.colouring.value_limit if view.colouring else None
    return pd.DataFrame(
        {
            "colour": style.evaluate("NODE_BACKGROUND_COLOR", view.nodes, limit=limit),
            "border": style.evaluate("NODE_BORDER_STYLE", view.nodes),
        }
    )


def edge_colours(view: View) -> list[str]:
    """Return each edge's colour."""
    scale = (view.colouring.edge_column, view.colouring.edge_limit) if view.colouring else ()
    return style.evaluate("EDGE_LINE_COLOR", view.edges, *scale)


def edge_looks(view: View) -> pd.DataFrame:
    """Return each edge's `colour`, `width`, `line` and `head`, in the terms of Cytoscape.js."""
    return pd.DataFrame(
        {
            "colour": edge_colours(view),
            "width": style.evaluate("EDGE_WIDTH", view.edges),
            "line": style.evaluate("EDGE_LINE_STYLE", view.edges),
            "head": style.evaluate("EDGE_TARGET_ARROW_SHAPE", view.edges),
        }
    )
