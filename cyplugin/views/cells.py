"""The cells that the style reads: labels, widths, colours, heads and tooltips."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from cyplugin.model.condition import Condition
from cyplugin.model.drawing import Label
from cyplugin.model.drawing.lettering import width_of
from cyplugin.views import style
from engine.base import Bools, Floats
from engine.statistics.agreement import predicted

_MAX_LABEL = 26
_WIDER_FONT = 1.08
"""Gene symbols take this much more room where Arial is missing."""


def node_columns(
    table: pd.DataFrame, labels: Iterable[str], condition: Condition | None
) -> pd.DataFrame:
    """Add what the style reads to the rows of a result's node table."""
    full = [" ".join(label.split()) for label in labels]
    short = [text if len(text) <= _MAX_LABEL else text[: _MAX_LABEL - 1] + "…" for text in full]
    size = _WIDER_FONT * style.default("NODE_LABEL_FONT_SIZE")
    widths = [float(max(44, round(12 + width_of(Label(text, size))))) for text in short]
    nodes = table.reset_index(drop=True).assign(label=short, width=widths)
    if "role" in nodes:  # those shapes are narrower at the corners
        nodes["width"] += 16 * nodes["role"].isin(["regulator", "perturbation"])
    # A fixed first word keeps Cytoscape from reading a name as HTML.
    tips = [
        f"Node: {label}" if label == name else f"Node: {label} ({name})"
        for label, name in zip(full, nodes["name"], strict=True)
    ]
    if "measured_by" in nodes:
        tips = [
            f"{tip}, by {by}" if by else tip
            for tip, by in zip(tips, nodes["measured_by"], strict=True)
        ]
    colours = value_columns(nodes[condition.column("value")]) if condition else {}
    return nodes.assign(**colours, tooltip=tips)


def value_columns(value: pd.Series) -> dict[str, np.ndarray]:
    """Return the columns that colour nodes by these log2 values."""
    numbers = value.to_numpy(dtype=float)
    return {"value": numbers.clip(-100, 100), "has_value": ~np.isnan(numbers)}


def heads(sign: Floats, directed: Bools) -> np.ndarray:
    """Name the head of each edge. Signs of routes that mostly disagree get a neutral one."""
    way = predicted(sign)
    signed = np.select([way > 0, way < 0], ["activates", "inhibits"], "unsigned")
    return np.where(directed, signed, "none")


def route_tips(routes: Iterable[Iterable[str]], directed: Bools) -> np.ndarray:
    """Write each edge's tooltip."""
    steps = zip(routes, directed, strict=True)
    tips = ["Route: " + (" → " if one_way else " \u2013 ").join(route) for route, one_way in steps]
    return np.array(tips, dtype=object)
