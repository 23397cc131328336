"""The view of a reduced network."""

import numpy as np
import pandas as pd

from cyplugin.base.limits import MAX_VIEW_EDGES
from cyplugin.base.wording import counted
from cyplugin.inputs.pathways.diagram import is_diagram
from cyplugin.model.drawing import Drawing
from cyplugin.model.flux_scores import Scores, medians
from cyplugin.model.network import Network
from cyplugin.model.network.routes import interaction_types, routes_along
from cyplugin.model.values import Values
from cyplugin.views.colour_scales import Colouring, colouring, scale_limit
from cyplugin.views.columns import heads, node_columns, own_columns, readings_of, route_tips
from cyplugin.views.overlay import overlaid
from cyplugin.views.painting import as_drawn, drawing_for
from cyplugin.views.view import View
from engine.base import Bools, Floats, Ints
from engine.clustering import extremes
from engine.graph import entries, square
from engine.reduction import Reduction, opening_edges

_SMALL_PANEL, _WELL_STUDIED = 30, 10
"""Up to this many measured nodes, a view also opens on edges that have this many papers."""
_EXTREMES = 1_000
"""A view that cannot hold all edges has this many of either end, over all conditions."""


def reduced_view(
    network: Network,
    data: Values | None,
    measured: Ints,
    nodes: pd.DataFrame,
    edges: pd.DataFrame,
    reduction: Reduction,
    scores: Scores | None,
) -> View:
    """Draw the best edges, and carry the next ones hidden. A dropped direct edge needs papers.

    Parameters
    ----------
    network, data
        The source network, and its values if there are any.
    measured
        The measured nodes, as rows of `network.nodes`.
    nodes
        `nodes.tsv`, with a row for each of them.
    edges
        A row for each pair of `reduction`, dropped ones included.
    reduction, scores
        The pairs, and the flux on those that were kept, if there are conditions.
    """
    labels = data.labels if data else network.labels

    # One line stands for a pair, or for a two-way pair (`lead`) and its reverse (`twin`).
    two_way = _two_way(network, reduction)
    lead, twin = _lines(reduction, two_way, len(measured))
    kept, direct = reduction.kept[lead], reduction.direct[lead] | reduction.direct[twin]
    rank = np.where(kept, reduction.rank[lead], np.nan)
    share = np.maximum(reduction.share[lead], reduction.share[twin])
    ends = np.column_stack([reduction.source[lead], reduction.target[lead]])
    papers = edges["papers"].to_numpy()[lead] if "papers" in edges else np.zeros(len(lead), np.intp)
    shown = _opening(len(measured), ends, kept, direct, share, papers * direct)

    # The view can hold only so many lines.
    flux = np.full((len(scores.conditions) if scores else 0, len(lead)), np.nan)
    sought = direct.copy()  # room is made first for what a biologist will look for
    if scores:
        flux[:, kept] = scores.flow.flux(ends[kept, 0], ends[kept, 1], (twin != lead)[kept])
        sought[np.flatnonzero(kept)[extremes(flux[:, kept], _EXTREMES // len(flux))]] = True
    held = np.sort(np.lexsort((-share, rank, ~direct, ~sought, ~shown))[:MAX_VIEW_EDGES])

    rows, one_way = lead[held], ~two_way[lead[held]]
    lines = edges.iloc[rows].drop(columns=["source", "target"]).reset_index(drop=True)
    lines = lines.assign(
        share=share[held],
        rank=rank[held],
        direct=direct[held],
        line=np.select([~kept[held], direct[held]], ["dropped", "direct"], "indirect"),
        head=heads(reduction.sign[rows], one_way),
        type=interaction_types(network, measured[ends[held]], direct[held]),
    )
    colours = None
    if data and data.facts.cohort:
        lines["no_correlation"] = lines["correlation"].isna()
        colours = Colouring(
            f"{len(data.conditions):,} samples",
            "correlation",
            min(1.0, scale_limit(lines["correlation"].to_numpy()[None, shown[held]])),
            experiment=data.experiment.name,
        )
    elif data and scores:
        middle = medians(flux[:, kept])
        relative = flux[scores.shown, held] - middle[scores.shown]
        lines = lines.join(scores.columns("flux", flux[:, held])).assign(relative_flux=relative)
        for name, column in scores.test_columns().items():
            of_pairs = np.full(len(edges), np.nan)
            of_pairs[reduction.kept] = column
            lines[name] = np.fmin(of_pairs[rows], of_pairs[twin[held]])  # the better of both ways
        colours = colouring(data, scores.shown, scores.values, flux[:, shown], middle)
    routes = routes_along(network, (reduction.route[row] for row in rows), labels)
    lines["tooltip"] = route_tips(routes)

    view = View(
        kind="reduced",
        title=f"Reduced: {network.name}",
        nodes=node_columns(nodes, labels[measured], scores.condition if scores else None)
        .assign(edge_count=np.bincount(ends.ravel(), minlength=len(measured)))
        .join(own_columns(network.nodes, measured)),
        edges=lines,
        pairs=ends[held],
        shown=shown[held],
        caption=_caption(np.isin(np.arange(len(lead)), held[shown[held]]), kept, direct),
        colouring=colours,
        readings=readings_of(data, measured),
        routes=routes,
        curated=_curated(network, measured),
    )
    return view.with_filter_columns()


def _caption(shown: Bools, kept: Bools, direct: Bools) -> list[str]:
    """Say how many lines are `shown` of those that were `kept`, and of the `direct` ones."""
    visible, total = int((shown & kept).sum()), counted(int(kept.sum()), "edge")
    caption = [total if visible == kept.sum() else f"opens on {visible:,} of {total}"]
    if restored := int((shown & ~kept).sum()):
        caption.append(f"also {counted(restored, 'well-documented edge')} that the method dropped")
    if hidden := int((direct & ~shown).sum()):
        caption.append(f"{counted(hidden, 'direct edge')} hidden")
    return caption


def _opening(
    size: int, ends: Ints, kept: Bools, direct: Bools, share: Floats, papers: Ints
) -> Bools:
    """Mark the lines to open on, with textbook edges that the method dropped, as KRAS -> BRAF.

    A dropped edge competes if it has more papers than its reverse, which is often its echo. A small
    panel also has room for the best studied of those that lose.

    Parameters
    ----------
    size, ends
        The number of measured nodes, and the two that each line joins.
    kept, direct, share, papers
        Those of each line. An indirect one has no papers.
    """
    source, target = ends.T
    leads = papers > entries(square(size, target, source, papers.astype(float)), source, target)
    shown = kept | leads
    shown[shown] = opening_edges(
        size, source[shown], target[shown], share[shown], direct[shown], papers[shown]
    )
    if size <= _SMALL_PANEL:
        waiting = np.flatnonzero(leads & ~shown & (papers >= _WELL_STUDIED))
        shown[waiting[np.argsort(-papers[waiting], kind="stable")[:size]]] = True
    return shown


def drawing_to_reduce_on(network: Network, keep_layout: bool | None) -> Drawing | None:
    """Return the drawing for the backdrop. Unless the user has chosen, only a curator's will do."""
    is_wanted = keep_layout or is_diagram(as_drawn(network).network)
    return drawing_for(network, keep_layout) if is_wanted else None


def on_drawing(
    network: Network,
    drawing: Drawing,
    view: View,
    measured: Ints,
    reduction: Reduction,
    data: Values | None,
) -> View:
    """Draw the edges of `reduced_view` over the network's own drawing."""
    pairs = zip(reduction.source.tolist(), reduction.target.tolist(), strict=True)
    row_of = {pair: row for row, pair in enumerate(pairs)}
    routes = [
        measured[[a, b]].tolist() if is_direct else reduction.route[row_of[a, b]].tolist()
        for (a, b), is_direct in zip(view.pairs.tolist(), view.edges["direct"], strict=True)
    ]
    return overlaid(network, drawing, view, measured, routes, data)


def _curated(network: Network, measured: Ints) -> Floats | None:
    if network.positions is None or np.isnan(network.positions[measured]).any():
        return None
    return network.positions[measured]


def _two_way(network: Network, reduction: Reduction) -> Bools:
    """Mark the pairs whose route has only undirected edges, so that an arrow would mislead."""
    undirected = ~network.interactions.directed
    if undirected.all() or not undirected.any():
        return np.full(len(reduction.route), undirected.all())
    size, source, target = len(network.nodes), network.source, network.target
    route, tail, head = reduction.route.steps()
    one_way = np.isin(tail * size + head, (source * size + target)[~undirected])
    return ~np.isin(np.arange(len(reduction.route)), route[one_way])


def _lines(reduction: Reduction, two_way: Bools, size: int) -> tuple[Ints, Ints]:
    """Merge two-way pairs with their reverse. Return each line's better pair, and its other one.

    A line of only one pair has that as its other pair too.
    """
    source, target = reduction.source, reduction.target
    low, high = np.minimum(source, target), np.maximum(source, target)
    line = np.where(two_way, -1 - (low * size + high), source * size + target)
    order = np.lexsort((-reduction.share, reduction.rank, ~reduction.kept, line))
    _, first, count = np.unique(line[order], return_index=True, return_counts=True)
    lead, twin = order[first], order[first + count - 1]
    twin = np.where(reduction.kept[twin] == reduction.kept[lead], twin, lead)
    return np.sort(lead), twin[np.argsort(lead)]
