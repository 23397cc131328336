"""The lines of a drawing that stand for several edges, such as an arrow to a group.

Such a line is coloured by the mean of its edges. The view keeps those edges as its `parts`, so that
filters, counts and tables go by each edge's own numbers.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import get_args

import numpy as np
import pandas as pd

from cyplugin.base.wording import listing
from cyplugin.model.experiment import Quantity
from cyplugin.model.network.routes import Route
from cyplugin.views.view import View
from cyplugin.views.visual_properties import styled_edges
from engine.base import Ints

_NODE_COLUMNS = ("name", "label", "genes")
_EDGE_COLUMNS = ("head", "type", "line", "direct", "rank", "relative_flux", "correlation", "fdr")
_EVIDENCE = ("papers", "databases")


def on_lines(edges: pd.DataFrame, line_and_edge: Ints, count: int) -> pd.DataFrame:
    """Give each of `count` lines the mean of its edges' numbers, and the best of their tests.

    Words are those of its best edge. `line_and_edge` has a row for each line and each row of
    `edges` that it stands for.
    """
    if "rank" in edges:
        line_and_edge = line_and_edge[np.argsort(edges["rank"].to_numpy()[line_and_edge[:, 1]])]
    line, edge = line_and_edge.T

    def summary(name: str) -> str:
        if edges[name].dtype.kind != "f":
            return "first"
        return "min" if name == "rank" or name.partition("_")[0] in ("p", "fdr") else "mean"

    how = {name: summary(name) for name in edges.columns}
    lines: pd.DataFrame = edges.iloc[edge].groupby(line).agg(how)
    return lines.reindex(range(count))


def routes_on_lines(
    routes: Sequence[Route | None], edges: pd.DataFrame, line_and_edge: Ints, count: int
) -> list[Route | None]:
    """Give each line the route of its best edge. The other arguments are those of `on_lines`."""
    rows = edges.filter(["rank"]).assign(row=np.arange(len(edges)))
    best = on_lines(rows, line_and_edge, count)["row"]
    return [None if pd.isna(row) else routes[int(row)] for row in best]


def with_parts(view: View, whole: View, rows: Ints, line_and_part: Ints) -> View:
    """Give the view of a drawing the edges that its lines stand for.

    Parameters
    ----------
    whole, rows
        A view of the network's own nodes and edges, and the rows of its edges that are to be the
        parts. Some may have no line, as those between the members of a complex.
    line_and_part
        A row for each line and each place in `rows` that it stands for.
    """
    nodes, pairs = np.unique(whole.pairs[rows], return_inverse=True)
    numbers = [c.column(quantity) for c in whole.conditions for quantity in get_args(Quantity)]
    parts = View(
        kind="parts",
        title="",
        nodes=whole.nodes.iloc[nodes].filter([*_NODE_COLUMNS, *numbers]).reset_index(drop=True),
        edges=whole.edges.iloc[rows]
        .filter([*_EDGE_COLUMNS, *_EVIDENCE, *numbers])
        .reset_index(drop=True),
        pairs=pairs.reshape(-1, 2),
        shown=np.ones(len(rows), dtype=bool),
        caption=[],
        colouring=whole.colouring,
        routes=[whole.routes[row] for row in rows],
        placed=np.zeros((len(nodes), 2)),
    )
    names = [route.signed_text for route in parts.routes if route]
    own: list[list[int]] = [[] for _ in view.pairs]
    for line, part in np.unique(line_and_part, axis=0).tolist():
        own[line].append(part)
    lines = view.edges.assign(parts=["|".join(map(str, its)) for its in own])
    if "tooltip" in lines:
        lines["tooltip"] = [
            f"Pooled from {len(its)} edges: {listing(names[k] for k in its)}" if its[1:] else tip
            for its, tip in zip(own, lines["tooltip"], strict=True)
        ]
    is_mean = "relative_flux" in lines and "verdict" not in styled_edges(view)
    if is_mean and lines["relative_flux"][[len(its) > 1 for its in own]].count():
        view = replace(view, caption=[*view.caption, "a line to a group has its edges' mean flux"])
    return replace(view, edges=lines, parts=parts.with_filter_columns())
