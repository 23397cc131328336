"""The view of a reduced network."""

from dataclasses import dataclass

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
from engine.edge_ranking import opening_edges
from engine.graph import entries, square
from engine.reduction import Reduction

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
    lines = _Lines.of(network, reduction, edges, len(measured))
    flux = _flux_of(lines, scores) if scores else None
    held = _held(lines, flux)
    rows = lines.pair[held]
    table = edges.iloc[rows].drop(columns=["source", "target"]).reset_index(drop=True)
    table = table.assign(
        share=lines.share[held],
        rank=lines.rank[held],
        direct=lines.direct[held],
        line=np.select([~lines.kept, lines.direct], ["dropped", "direct"], "indirect")[held],
        head=heads(reduction.sign[rows], lines.directed[held]),
        type=interaction_types(network, measured[lines.ends[held]], lines.direct[held]),
    )
    colours = None
    if data and data.facts.cohort:
        table["no_correlation"] = table["correlation"].isna()
        colours = _correlation_colours(data, table["correlation"].to_numpy()[lines.shown[held]])
    elif data and scores and flux is not None:
        middle = medians(flux[:, lines.kept])
        relative = flux[scores.shown, held] - middle[scores.shown]
        table = table.join(scores.columns("flux", flux[:, held])).assign(relative_flux=relative)
        for name, column in scores.test_columns().items():
            of_pairs = np.full(len(edges), np.nan)
            of_pairs[reduction.kept] = column
            table[name] = np.fmin(of_pairs[rows], of_pairs[lines.reverse[held]])
        colours = colouring(data, scores.shown, scores.values, flux[:, lines.shown], middle)
    routes = routes_along(network, (reduction.route[row] for row in rows), labels)
    table["tooltip"] = route_tips(routes)

    view = View(
        kind="reduced",
        title=f"Reduced: {network.name}",
        nodes=node_columns(nodes, labels[measured], scores.condition if scores else None)
        .assign(edge_count=np.bincount(lines.ends.ravel(), minlength=len(measured)))
        .join(own_columns(network.nodes, measured)),
        edges=table,
        pairs=lines.ends[held],
        shown=lines.shown[held],
        caption=_caption(lines, held),
        colouring=colours,
        readings=readings_of(data, measured),
        routes=routes,
        curated=_curated(network, measured),
    )
    return view.with_filter_columns()


@dataclass(frozen=True)
class _Lines:
    """The lines of the picture, as parallel arrays. A two-way pair shares one with its reverse."""

    pair: Ints
    """The row in the reduction of the better of its pairs."""
    reverse: Ints
    """That of its other pair, or `pair` again if it has only one."""
    ends: Ints
    """Its source and target, as positions among the measured nodes."""
    directed: Bools
    kept: Bools
    direct: Bools
    share: Floats
    rank: Floats
    """NaN for a line that the method dropped."""
    shown: Bools
    """Whether the view opens on it."""

    @classmethod
    def of(cls, network: Network, reduction: Reduction, edges: pd.DataFrame, size: int) -> "_Lines":
        """Make the lines between `size` measured nodes. The rest is as for `reduced_view`."""
        two_way = _two_way(network, reduction)
        pair, reverse = _merge_reverses(reduction, two_way, size)
        ends = np.column_stack([reduction.source[pair], reduction.target[pair]])
        kept, direct = reduction.kept[pair], reduction.direct[pair] | reduction.direct[reverse]
        share = np.maximum(reduction.share[pair], reduction.share[reverse])
        rank = np.where(kept, reduction.rank[pair], np.nan)
        papers = edges["papers"].to_numpy()[pair] if "papers" in edges else np.zeros_like(pair)
        shown = _opening(size, ends, kept, direct, share, papers * direct)
        return cls(pair, reverse, ends, ~two_way[pair], kept, direct, share, rank, shown)


def _flux_of(lines: _Lines, scores: Scores) -> Floats:
    """Return the flux, conditions by lines, summed over both ways. A dropped line has NaN."""
    flux = np.full((len(scores.conditions), len(lines.pair)), np.nan)
    source, target = lines.ends[lines.kept].T
    both_ways = (lines.reverse != lines.pair)[lines.kept]
    flux[:, lines.kept] = scores.flow.flux(source, target, both_ways)
    return flux


def _held(lines: _Lines, flux: Floats | None) -> Ints:
    """Choose as many lines as a view can hold: the shown, then the direct and the extreme ones."""
    is_sought = lines.direct.copy()
    if flux is not None:
        kept = np.flatnonzero(lines.kept)
        is_sought[kept[extremes(flux[:, kept], _EXTREMES // len(flux))]] = True
    order = np.lexsort((-lines.share, lines.rank, ~lines.direct, ~is_sought, ~lines.shown))
    return np.sort(order[:MAX_VIEW_EDGES])


def _correlation_colours(data: Values, correlations: Floats) -> Colouring:
    """Fit the colours to the `correlations` of the shown lines in a cohort."""
    limit = min(1.0, scale_limit(correlations[None]))
    samples = f"{len(data.conditions):,} samples"
    return Colouring(samples, "correlation", limit, experiment=data.experiment.name)


def _caption(lines: _Lines, held: Ints) -> list[str]:
    """Say how many lines are shown of those that were kept, and of the direct ones."""
    kept, direct = lines.kept, lines.direct
    shown = lines.shown & np.isin(np.arange(len(kept)), held)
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
    """Draw the edges of `reduced_view` over the network's own drawing.

    Parameters
    ----------
    network, drawing
        The source network, and its drawing.
    view
        The result of `reduced_view`.
    measured, reduction, data
        As for `reduced_view`.
    """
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


def _merge_reverses(reduction: Reduction, two_way: Bools, size: int) -> tuple[Ints, Ints]:
    """Merge two-way pairs with their reverse. Return each line's better pair, and its other one.

    A line of only one pair has that as its other pair too.
    """
    source, target = reduction.source, reduction.target
    low, high = np.minimum(source, target), np.maximum(source, target)
    line = np.where(two_way, -1 - (low * size + high), source * size + target)
    order = np.lexsort((-reduction.share, reduction.rank, ~reduction.kept, line))
    _, first, count = np.unique(line[order], return_index=True, return_counts=True)
    better, other = order[first], order[first + count - 1]
    other = np.where(reduction.kept[other] == reduction.kept[better], other, better)
    return np.sort(better), other[np.argsort(better)]
