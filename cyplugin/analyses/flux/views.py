"""The views of `flux`: its highest and lowest edges, and its own drawing.

The first two hold the same edges, so that a filter can show either end of any condition.
"""

from dataclasses import replace

import numpy as np

from cyplugin.analyses.common.scored import ScoredNetwork
from cyplugin.base.limits import MAX_VIEW_EDGES
from cyplugin.model.drawing import Drawing
from cyplugin.views.captions import extremes_caption, flux_titles
from cyplugin.views.colour_scales import Colouring, colouring
from cyplugin.views.view import Opening, Side, View
from engine.base import Ints
from engine.clustering import both_ends

_FURTHER_EXTREMES = 1_000
"""Where a network is too large to hold, each end is at least this deep over all conditions."""
_FURTHER_AROUND = 2_000
"""And this many more edges are held, for showing one gene's."""


def flux_views(scored: ScoredNetwork, top: int, drawing: Drawing | None) -> list[View]:
    """Paint `drawing`, and make the views of the `top` highest and lowest edges."""
    scores, lines, depths = scored.scores, scored.lines, _depths(scored, top)
    ranked = [
        np.stack([lines[end] for end in both_ends(flux[lines], depth, depth)])
        for flux, depth in zip(scores.flux, depths, strict=True)
    ]
    drawn = [both[:, :top].ravel() for both in ranked]
    colours = _scales(scored, drawn)
    views = [] if drawing is None else [scored.painted(drawing, colours)]
    if depths[scores.shown] == 0:
        return views

    rows = np.unique(np.concatenate([both.ravel() for both in ranked]))
    rows = np.union1d(rows, _around(scored, np.concatenate(drawn), rows))
    pool, pairs = scored.holding(rows, "", "", colours), scored.network.pairs
    edge_count = np.bincount(pairs[lines].ravel())[np.unique(pairs[rows])]
    nodes = pool.nodes.assign(edge_count=edge_count, on_demand=True)
    edges = pool.edges.assign(row=rows + 1)
    pool = replace(pool, nodes=nodes, edges=edges, total=len(lines))
    pool = replace(pool, titles=flux_titles(scored.network.name))
    sides: tuple[Side, Side] = "highest", "lowest"
    for side in sides:
        count = min(top, (len(lines) + (side == "highest")) // 2)  # a small network's are shared
        openings = {
            condition.name: Opening(counts={side: min(count, depth)}, depth=depth)
            for condition, depth in zip(scores.conditions, depths, strict=True)
        }
        view = replace(pool, kind=side, title=pool.titles[side], openings=openings)
        view, counts = view.with_filter_columns(), view.opening.counts
        if counts[side]:
            shown = view.edges["rank"].to_numpy() <= counts[side]
            views.append(replace(view, shown=shown, caption=extremes_caption(view, counts)))
    return views


def _depths(scored: ScoredNetwork, top: int) -> list[int]:
    """Say how much of each end to hold in each condition: nothing where no node stands out."""
    total, count = len(scored.lines), len(scored.scores.conditions)
    depths = np.full(count, total)
    if total > MAX_VIEW_EDGES:
        depths[:] = min(max(top, _FURTHER_EXTREMES // count), MAX_VIEW_EDGES // count)
        depths[scored.scores.shown] = min(max(top, depths[0]), total)
    return list(map(int, depths * scored.data.varying))


def _around(scored: ScoredNetwork, drawn: Ints, held: Ints) -> Ints:
    """Take further edges of the nodes that are drawn, gene by gene, the most drawn first."""
    pairs, others = scored.network.pairs, np.setdiff1d(scored.lines, held, assume_unique=True)
    times_drawn = np.bincount(pairs[drawn].ravel(), minlength=len(scored.nodes))
    place = np.argsort(np.argsort(-times_drawn, kind="stable"))
    others = others[times_drawn[pairs[others]].any(axis=1)]
    strength = np.abs(scored.relative[others]).round(9)
    return others[np.lexsort((-strength, place[pairs[others]].min(axis=1)))[:_FURTHER_AROUND]]


def _scales(scored: ScoredNetwork, drawn: list[Ints]) -> Colouring:
    """Fit the colours to what each condition's own pictures show."""
    scores, pairs = scored.scores, scored.network.pairs
    rows = np.unique(np.concatenate(drawn))
    nodes = np.unique(pairs[rows])
    flux = np.where([np.isin(rows, own) for own in drawn], scores.flux[:, rows], np.nan)
    has_node = [np.isin(nodes, pairs[own]) for own in drawn]
    values = np.where(has_node, scores.values[:, nodes], np.nan)
    return colouring(scored.data, scores.shown, values, flux, scores.median)
