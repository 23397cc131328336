"""`flux`: score every edge, and show the highest, the lowest and the network's own drawing.

The views of the highest and the lowest hold the same edges, so that a filter can show either end
of any condition.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Unpack

import numpy as np
import pandas as pd

from cyplugin.analyses.common.enrichment import Groups, with_enrichment
from cyplugin.analyses.common.matching import conditions_of
from cyplugin.analyses.common.recording import implements
from cyplugin.analyses.common.scored import ScoredNetwork, edge_table, score_network, summary_of
from cyplugin.analyses.flux import FLUX
from cyplugin.base.limits import MAX_VIEW_EDGES
from cyplugin.base.options import Progress
from cyplugin.base.options.methods import RESTART, TOP
from cyplugin.inputs.files import Source
from cyplugin.inputs.gene_sets import read_gmt
from cyplugin.inputs.networks.reading import NetworkLike
from cyplugin.inputs.options import Reading
from cyplugin.inputs.tables.readers import ValuesLike
from cyplugin.model.drawing import Drawing
from cyplugin.model.flux_scores import Shuffles
from cyplugin.model.measurements import measurement_table
from cyplugin.model.summary import Summary
from cyplugin.model.values import Values
from cyplugin.outputs.folder.contents import Chart
from cyplugin.result import Findings, Result
from cyplugin.views.captions import extremes_caption, flux_titles
from cyplugin.views.colour_scales import Colouring, colouring
from cyplugin.views.columns import SourceColumns
from cyplugin.views.painting import drawing_for, layout_notes, value_table, values_view
from cyplugin.views.view import Opening, Side, View
from engine.base import Ints, silent
from engine.clustering import both_ends

if TYPE_CHECKING:
    from matplotlib.figure import Figure


_FURTHER_EXTREMES = 1_000
"""Where a network is too large to hold, each end is at least this deep over all conditions."""
_FURTHER_AROUND = 2_000
"""And this many more edges are held, for showing one gene's."""


@implements(FLUX)
def flux(
    network: NetworkLike,
    values: "ValuesLike | None" = None,
    *,
    weight: str | None = None,
    restart: float = RESTART.default,
    top: int = TOP.default,
    show: str | None = None,
    keep_layout: bool | None = None,
    gene_sets: Source | None = None,
    permutations: int = 0,
    seed: int = 0,
    progress: Progress = silent,
    **reading: Unpack[Reading],
) -> Result:
    """Score every edge of a network by how much the values draw a random walk along it.

    Returns
    -------
    A `Result` with a row for each node and each edge, and views of the highest and lowest edges.
    The network's own drawing comes before those. With `gene_sets`, it has the table `enrichment`,
    for the genes of the highest and the lowest edges.

    Examples
    --------
    >>> edges = pd.DataFrame({"source": ["TP53", "TP53"], "target": ["BAX", "MDM2"]})
    >>> cyplugin.flux(edges, {"BAX": 1.0, "MDM2": 3.0}, scale="log2").edges.round(2)
      source target  flux_value
    0   TP53    BAX       -1.33
    1   TP53   MDM2        0.67
    """
    sets = None if gene_sets is None else read_gmt(gene_sets)
    data = conditions_of(network, values, reading)
    shown = data.shown(show)
    drawing = drawing_for(data.network, keep_layout)
    if drawing and len(data.network.edges) == 0:
        return _without_flux(data, shown, drawing)
    scored = score_network(data, weight, shown, restart, progress, Shuffles(permutations, seed))
    found = ExtremeEdges(scored, top, drawing)
    summary = summary_of("flux", scored, weight)
    summary = replace(summary, notes=summary.notes + layout_notes(data.network, keep_layout))
    result = Result(edge_table(scored), scored.nodes, summary, data.network, found)
    if sets is None:
        return result
    return with_enrichment(result, scored, sets, [found.groups()], seed, progress)


@dataclass(frozen=True)
class ExtremeEdges(Findings):
    """The `top` highest and lowest edges of a scored network, and its own drawing."""

    scored: ScoredNetwork
    top: int
    drawing: Drawing | None

    def views(self) -> list[View]:
        """Return the painted drawing, the highest edges and the lowest."""
        return self._views

    def groups(self) -> Groups:
        """Return the highest and the lowest edges, and how to choose those of other flux."""
        order, (high, low) = self.scored.ranked, self.scored.counts(self.top)
        edges = {"highest": order[:high], "lowest": order[::-1][:low]}
        return Groups(edges, [self.scored.scores.shown], lambda flux: both_ends(flux[0], high, low))

    def matches(self) -> pd.DataFrame:
        """Say what became of each row of the values."""
        return self.scored.data.outcomes()

    def measurements(self) -> pd.DataFrame | None:
        """List the change in each row of the values."""
        return measurement_table(self.scored.data.data)

    def charts(self) -> dict[str, Chart]:
        """Return the distribution of flux."""
        return {"cutoffs": self._cutoffs}

    def source_columns(self) -> SourceColumns:
        """Return the columns for the source network."""
        return self.scored.source_columns()

    @cached_property
    def _views(self) -> list[View]:
        return flux_views(self.scored, self.top, self.drawing)

    def _cutoffs(self, width: float) -> "Figure":
        from cyplugin.analyses.flux.cutoffs import draw_cutoffs  # matplotlib is slow to import

        return draw_cutoffs(self.scored, self.top, width)


@dataclass(frozen=True)
class OnlyValues(Findings):
    """A pathway with no interactions. Its drawing can still show the values."""

    data: Values
    view: View

    def views(self) -> list[View]:
        """Return the painted drawing."""
        return [self.view]

    def matches(self) -> pd.DataFrame:
        """Say what became of each row of the values."""
        return self.data.outcomes()

    def measurements(self) -> pd.DataFrame | None:
        """List the change in each row of the values."""
        return measurement_table(self.data.data)


def _without_flux(data: Values, shown: int, drawing: Drawing) -> Result:
    network, note = data.network, "The pathway has no interactions, so there is no flux."
    summary = Summary("flux", network.facts(), data.facts, notes=[note])
    edges = pd.DataFrame(columns=["source", "target"])
    found = OnlyValues(data, values_view(data, shown, drawing))
    return Result(edges, value_table(data), summary, network, found)


def flux_views(scored: ScoredNetwork, top: int, drawing: Drawing | None) -> list[View]:
    """Paint `drawing`, and make the views of the `top` highest and lowest edges."""
    scores, lines = scored.scores, scored.lines
    depths = _depths(scored, top)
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
    pool = scored.view_of_edges(rows, "", "", colours)  # each side names its own copy, below
    pairs = scored.network.pairs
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
        counts = view.opening.counts
        view = view.with_filter_columns()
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
    """Choose further edges to hold, so that a filter can show all those of a likely gene.

    The genes with most `drawn` edges and those of the highest degree take turns. Edges that are
    `held` already are left out.
    """
    pairs = scored.network.pairs
    others = np.setdiff1d(scored.lines, held, assume_unique=True)
    times_drawn = np.bincount(pairs[drawn].ravel(), minlength=len(scored.nodes))
    degree = np.bincount(pairs[scored.lines].ravel(), minlength=len(scored.nodes))
    by_drawn, by_degree = (np.argsort(np.argsort(-k, kind="stable")) for k in (times_drawn, degree))
    place = np.minimum(2 * by_drawn, 2 * by_degree + 1)
    strength = np.abs(scored.relative[others]).round(9)
    return others[np.lexsort((-strength, place[pairs[others]].min(axis=1)))[:_FURTHER_AROUND]]


def _scales(scored: ScoredNetwork, drawn: list[Ints]) -> Colouring:
    """Fit the colours to what each condition's own pictures show."""
    scores, pairs = scored.scores, scored.network.pairs
    rows = np.unique(np.concatenate(drawn))
    nodes = np.unique(pairs[rows])
    flux = np.where([np.isin(rows, edges) for edges in drawn], scores.flux[:, rows], np.nan)
    has_node = [np.isin(nodes, pairs[edges]) for edges in drawn]
    values = np.where(has_node, scores.values[:, nodes], np.nan)
    return colouring(scored.data, scores.shown, values, flux, scores.median)
