"""A network with flux on all its edges: scoring it, and its tables, summary and views."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress

import numpy as np
import pandas as pd

from cyplugin.base.limits import MAX_VIEW_EDGES
from cyplugin.base.options import Progress
from cyplugin.base.wording import counted, listing
from cyplugin.inputs.genes.identifiers import join
from cyplugin.model.drawing import Drawing
from cyplugin.model.flux_scores import Scores, Shuffles, extremes_of, score
from cyplugin.model.network import Network
from cyplugin.model.network.evidence import Evidence
from cyplugin.model.network.routes import edge_routes
from cyplugin.model.summary import Summary
from cyplugin.model.values import Values
from cyplugin.views.colour_scales import Colouring, colouring
from cyplugin.views.columns import (
    SourceColumns,
    heads,
    node_columns,
    own_columns,
    readings_of,
    route_tips,
)
from cyplugin.views.painting import on_boxes, painted_view
from cyplugin.views.pooling import on_lines
from cyplugin.views.view import View
from engine.base import Floats, Ints
from engine.graph import incidence


@dataclass(frozen=True)
class ScoredNetwork:
    """A whole network with its flux."""

    network: Network
    data: Values
    nodes: pd.DataFrame
    scores: Scores

    @cached_property
    def ranked(self) -> Ints:
        """The rows of `lines`, from the highest flux to the lowest."""
        return self.lines[np.argsort(-self.relative[self.lines].round(9), kind="stable")]

    def counts(self, top: int) -> tuple[int, int]:
        """Count the highest and the lowest edges. A small network's are shared out."""
        if not self.data.varying[self.scores.shown]:
            return 0, 0
        return min(top, (len(self.ranked) + 1) // 2), min(top, len(self.ranked) // 2)

    def view(self, kind: str, title: str, rows: Ints, shown_count: int, caption: list[str]) -> View:
        """Make a view of the best edges, which holds further ones among their nodes hidden.

        Parameters
        ----------
        kind, title, caption
            As in `View`.
        rows
            Entries of `lines`, in order of rank.
        shown_count
            How many of them the view opens on. The rank slider reveals the others.
        """
        nodes = np.unique(self.network.pairs[rows[:shown_count]])
        held = rows[np.isin(self.network.pairs[rows], nodes).all(axis=1)][:MAX_VIEW_EDGES]
        scores = self.scores
        values, flux = scores.values[:, nodes], scores.flux[:, rows[:shown_count]]
        colours = colouring(self.data, scores.shown, values, flux, scores.median)
        view = self.view_of_edges(held, kind, title, colours)
        return replace(view, shown=np.arange(len(held)) < shown_count, caption=caption)

    def view_of_edges(self, rows: Ints, kind: str, title: str, colours: Colouring) -> View:
        """Make a view that shows some `rows` of `lines`, ranked in that order.

        `kind`, `title` and `colours` become those of the `View`.
        """
        network, nodes = self.network, np.unique(self.network.pairs[rows])
        head = heads(self._agreed_signs(rows), network.interactions.directed[rows])
        view = View(
            kind=kind,
            title=title,
            nodes=node_columns(
                self.nodes.iloc[nodes], self.data.labels[nodes], self.scores.condition
            ).join(own_columns(network.nodes, nodes)),
            edges=self._edge_columns(rows)
            .assign(rank=np.arange(1.0, len(rows) + 1), head=head)
            .join(own_columns(network.edges, rows)),
            pairs=np.searchsorted(nodes, network.pairs[rows]),
            shown=np.ones(len(rows), dtype=bool),
            caption=[],
            colouring=colours,
            readings=readings_of(self.data, nodes),
            routes=edge_routes(network, rows, self.data.labels, self._evidence(rows)),
        )
        return view.with_filter_columns()

    @cached_property
    def relative(self) -> Floats:
        """Each edge's flux in the shown condition, less the median."""
        return np.asarray(
            self.scores.flux[self.scores.shown] - self.scores.median[self.scores.shown]
        )

    def source_columns(self, added: pd.DataFrame | None = None) -> SourceColumns:
        """Return the columns for the source network, which the style can read, and `added` ones."""
        nodes = node_columns(self.nodes, self.data.labels, self.scores.condition)
        edges = self.scores.edge_columns().assign(relative_flux=self.relative)
        nodes = nodes.drop(columns=["name", "tooltip", "width"])
        edges = pd.concat([edges, added], axis=1)
        if drawn := self.network.drawn:
            nodes = on_boxes(self.network, nodes)
            edges = on_lines(edges, drawn.edge_of, len(drawn.network.edges))
            edges["pooled_edges"] = np.bincount(drawn.edge_of[:, 0], minlength=len(edges))
        return SourceColumns(nodes, edges, self.scores.test_names())

    def painted(self, drawing: Drawing, colours: Colouring) -> View:
        """Paint the network's own drawing."""
        nodes = node_columns(self.nodes, self.data.labels, self.scores.condition)
        edges = self._edge_columns(np.arange(len(self.network.edges)))
        return painted_view(self.data, drawing, f"Flux: {self.network.name}", nodes, edges, colours)

    @cached_property
    def lines(self) -> Ints:
        """One row for each set of parallel edges that has a flux.

        A self-loop only repeats its node's value, so it counts only where there is no other edge.
        """
        scored = np.flatnonzero(~np.isnan(self.relative))
        joining = scored[self.network.source[scored] != self.network.target[scored]]
        scored = joining if len(joining) else scored
        return scored[np.unique(self.line_of[scored], return_index=True)[1]]

    @cached_property
    def line_of(self) -> Ints:
        """For each edge, a number that it shares with the edges parallel to it."""
        read, pairs = self.network.interactions, self.network.pairs
        ends = np.where(read.directed[:, None], pairs, np.sort(pairs, axis=1))
        pair = ends[:, 0] * len(self.nodes) + ends[:, 1]
        return np.asarray((pair * 2 + read.directed) * 2 + read.transcriptional)

    def _agreed_signs(self, rows: Ints) -> Floats:
        """Return the sign that the edges of each line agree on."""
        sign = np.where(np.isnan(self.relative), 0, self.network.interactions.sign)
        up, down = (np.isin(self.line_of[rows], self.line_of[sign == side]) for side in (1, -1))
        return np.subtract(up, down, dtype=float)

    def _evidence(self, rows: Ints) -> list[Evidence]:
        """Return the evidence of each edge in `rows`, pooled with that of those parallel to it."""
        if not self.network.evidence.is_known:
            return self.network.evidence.take(rows)
        place, edge = join(self.line_of[rows], self.line_of)
        return self.network.evidence.pooled(incidence(place, edge, (len(rows), len(self.line_of))))

    def _edge_columns(self, rows: Ints) -> pd.DataFrame:
        return self.scores.edge_columns(rows).assign(
            **self.network.evidence.columns(self._evidence(rows)),
            relative_flux=self.relative[rows],
            tooltip=route_tips(edge_routes(self.network, rows, self.data.labels)),
            type=self.network.interactions.types(rows),
        )


def score_network(
    data: Values,
    weight: str | None,
    shown: int,
    restart: float,
    progress: Progress,
    shuffles: Shuffles | None = None,
) -> ScoredNetwork:
    """Compute edge flux on a whole network, with its transcriptional edges reversed.

    Parameters
    ----------
    data
        The network and the values on its nodes.
    weight
        The column of edge weights, if any.
    shown
        The condition that views open on.
    restart
        The probability that the walk restarts at each step.
    progress
        Is told how far the work is.
    shuffles
        The permutation test to run, if any.
    """
    network = data.network
    arcs = network.arrays(weight, reverse_transcription=True)
    scores = score(arcs, data, shown, restart, progress, shuffles)
    nodes = pd.DataFrame({"name": network.names} | data.provenance())
    nodes = nodes.join([scores.node_columns(), data.change_columns()])
    return ScoredNetwork(network, data, nodes, scores)


def edge_table(scored: ScoredNetwork) -> pd.DataFrame:
    """Make `edges.tsv`."""
    network, names = scored.network, scored.network.names
    ends = {"source": names.array[network.source], "target": names.array[network.target]}
    table = pd.DataFrame(ends, copy=False)
    if type_column := network.interactions.type_column:
        table["interaction"] = network.edges[type_column]
    return table.assign(**network.evidence.columns()).join(scored.scores.edge_columns())


def summary_of(command: str, scored: ScoredNetwork, weight: str | None) -> Summary:
    """Summarise the inputs and the scores."""
    network, scores = scored.network, scored.scores
    facts = scores.facts(reversed_edges=int(network.interactions.transcriptional.sum()))
    ranked = scored.ranked if scored.data.varying[scores.shown] else scored.ranked[:0]
    extremes = extremes_of(scored.data, scores.shown, network.pairs[ranked])
    unscored = len(network.edges) - facts.scored
    notes = [f"No flux for {counted(unscored, 'edge')} of weight 0."] if unscored else []
    flat = compress(scores.conditions, ~scored.data.varying)
    if others := [condition for condition in flat if condition != scores.condition]:
        notes.append(f"No node stands out in {listing(others)}, so no edge is highest or lowest.")
    return Summary(
        command,
        network.facts(weight),
        scored.data.facts,
        flux=replace(facts, extremes=extremes),
        notes=notes,
        analyses=scores.analyses(),
    )
