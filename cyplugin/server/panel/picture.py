"""A view as the page's own network picture needs it."""

import base64
from typing import Any

import numpy as np
from dash import html

from cyplugin.views import style
from cyplugin.views.looks import edge_colours, edge_looks, node_looks
from cyplugin.views.view import View
from engine.base import Bools

_BINS = 40


def stylesheet() -> list[dict[str, Any]]:
    """Return the style for Cytoscape.js, which reads what `elements` puts in each element."""
    node = {
        "shape": style.default("NODE_SHAPE"),
        "width": "data(width)",
        "height": style.default("NODE_HEIGHT"),
        "label": "data(label)",
        "font-size": style.default("NODE_LABEL_FONT_SIZE"),
        "color": style.default("NODE_LABEL_COLOR"),
        "text-valign": "center",
        "background-color": "data(colour)",
        "border-style": "data(border)",
        "border-width": style.default("NODE_BORDER_WIDTH"),
        "border-color": style.default("NODE_BORDER_COLOR"),
    }
    edge = {
        "curve-style": "bezier",
        "width": "data(width)",
        "line-style": "data(line)",
        "line-color": "data(colour)",
        "target-arrow-color": "data(colour)",
        "target-arrow-shape": "data(head)",
    }
    chosen = {"underlay-color": "#F2C200", "underlay-opacity": 0.6, "underlay-padding": 7}
    rules = {"node": node, "edge": edge, ".chosen": chosen}
    return [{"selector": selector, "style": rule} for selector, rule in rules.items()]


def elements(view: View) -> dict[str, list[dict[str, Any]]]:
    """Return every node and edge. Their IDs are their rows."""
    nodes = node_looks(view).assign(label=view.nodes["label"], width=view.nodes["width"])
    return {
        "nodes": [
            {"data": cells | {"id": f"n{row}"}, "position": {"x": x, "y": y}}
            for row, (cells, (x, y)) in enumerate(
                zip(nodes.to_dict("records"), view.positions.tolist(), strict=True)
            )
        ],
        "edges": [
            {"data": cells | {"id": f"e{row}", "source": f"n{a}", "target": f"n{b}"}}
            for row, (cells, (a, b)) in enumerate(
                zip(edge_looks(view).to_dict("records"), view.pairs.tolist(), strict=True)
            )
        ],
    }


def colours(view: View) -> dict[str, list[Any]]:
    """Return what changes with the condition."""
    return {"nodes": node_looks(view).to_dict("records"), "edges": edge_colours(view)}


def as_digits(marks: Bools) -> str:
    """Pack marks for the page, as a 0 or 1 for each."""
    return (marks.astype(np.uint8) + ord("0")).tobytes().decode()


def legend_image(view: View) -> str:
    """Return the legend as the address of an image, in which text cannot become markup."""
    from cyplugin.writers.figure import legend_svg  # matplotlib is slow to import

    return "data:image/svg+xml;base64," + base64.b64encode(legend_svg(view)).decode()


def flux_span(view: View) -> float:
    """Return how far from 0 the flux slider must reach, in any condition."""
    if view.colouring is None or not view.colouring.medians:
        return 1.0
    medians = view.colouring.medians
    flux = view.edges[[f"flux_{name}" for name in medians]].to_numpy(dtype=float)
    return float(
        np.ceil(np.nan_to_num(np.abs(flux - list(medians.values()))).max(initial=0.1) * 2) / 2
    )


def histogram(view: View, span: float) -> list[html.Div]:
    """Return bars, in the colours of the edges that they count."""
    if view.colouring is None:
        return []
    column = view.colouring.edge_column
    counts, ends = np.histogram(view.edges[column].dropna(), _BINS, (-span, span))
    middles = view.edges.iloc[:0, :0].assign(middle=(ends[1:] + ends[:-1]) / 2)
    fills = style.evaluate("EDGE_LINE_COLOR", middles, "middle", view.colouring.edge_limit)
    heights = 100 * np.sqrt(counts / max(1, counts.max()))
    return [
        html.Div(style={"height": f"{height:.0f}%", "background": fill})
        for height, fill in zip(heights, fills, strict=True)
    ]
