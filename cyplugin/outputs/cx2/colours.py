"""The columns that follow the shown condition. Stripes are text that Cytoscape draws as charts."""

import json

import numpy as np
import pandas as pd

from cyplugin.views.primitives import BAR_COLOUR, BAR_HEIGHT, BAR_WIDTH
from cyplugin.views.stripes import stripes
from cyplugin.views.view import View
from cyplugin.views.visual_properties import node_looks, styled_edges, styled_nodes

OF_CONDITION = (
    *("value", "has_value", "changed", "stripes", "stripe_marks"),
    *("relative_flux", "fdr", "verdict", "rank", "detail", "flux_percentile"),
)
"""All the columns of nodes and edges that a switch of condition can rewrite."""

_SEAM = 1e-4
"""A gradient's stops must differ."""


def colour_columns(view: View) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return those columns of the nodes, and of the edges."""
    nodes = styled_nodes(view).filter(["value", "has_value", "changed"])
    if stripes(view):
        looks = node_looks(view)
        nodes = nodes.assign(
            stripes=[_gradient(look.fills) for look in looks],
            stripe_marks=[_bars(look.marked) for look in looks],
        )
    return nodes, styled_edges(view).filter(["relative_flux", "fdr", "verdict"])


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
