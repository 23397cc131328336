"""A network reduced to its measured nodes: its tables and its facts."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from cyplugin.analyses.reduce import Method
from cyplugin.analyses.reduce.measured import Measured
from cyplugin.analyses.reduce.routes import find_routes, written
from cyplugin.analyses.reduce.view import on_drawing, reduced_view
from cyplugin.base.options import Progress
from cyplugin.model.drawing import Drawing
from cyplugin.model.facts.reduction import ReductionFacts
from cyplugin.model.flux_scores import Scores, Shuffles, convergence_errors, score
from cyplugin.model.network import Network
from cyplugin.model.references import route_references
from cyplugin.model.summary import Summary
from cyplugin.model.values import Values
from cyplugin.result.findings import Findings
from cyplugin.views.view import View
from engine.graph import Edges
from engine.reduction import Links, Reduction, reduce_links
from engine.statistics.correlation import correlations
from engine.walk import Walk


@dataclass(frozen=True)
class Reduced(Findings):
    """What a reduction kept, and the values on it."""

    panel: Measured
    walk: Walk
    reduction: Reduction
    pairs: pd.DataFrame
    """A row for each pair of `reduction`, dropped ones included."""
    facts: ReductionFacts
    data: Values | None
    scores: Scores | None = None
    drawing: Drawing | None = None

    @property
    def network(self) -> Network:
        """The source network."""
        return self.panel.network

    def with_flux(
        self, shown: int, restart: float, shuffles: Shuffles, progress: Progress
    ) -> "Reduced":
        """Score the kept edges, each weighted by its share."""
        assert self.data is not None
        reduction, kept, nodes = self.reduction, self.reduction.kept, self.panel.nodes
        ends, directed = (reduction.source[kept], reduction.target[kept]), np.ones(kept.sum(), bool)
        arcs = Edges(len(nodes), *ends, directed, reduction.share[kept])
        scores = score(arcs, self.data, shown, restart, progress, shuffles, nodes)
        return replace(self, scores=scores)

    def edge_table(self) -> pd.DataFrame:
        """Make `edges.tsv`."""
        table = self.pairs[self.reduction.kept].reset_index(drop=True)
        return table.join(self.scores.edge_columns()) if self.scores else table

    def node_table(self) -> pd.DataFrame:
        """Make `nodes.tsv`."""
        nodes = self.panel.nodes
        provenance = self.data.provenance(nodes) if self.data else {}
        table = pd.DataFrame({"name": self.network.names[nodes]} | provenance)
        if self.data and self.scores:
            return table.join([self.scores.node_columns(), self.data.change_columns(nodes)])
        return table

    def summary(self, weight: str | None) -> Summary:
        """Summarise the run."""
        notes = self.panel.notes()
        if not self.facts.kept:
            notes.append("No edge joins the measured nodes. Check how direction was read, above.")
        return Summary(
            command="reduce",
            network=self.network.facts(weight),
            values=self.data.facts if self.data else None,
            reduction=self.facts,
            flux=self.scores.facts(on_reduced_network=True) if self.scores else None,
            notes=notes,
            analyses=self.scores.analyses() if self.scores else [],
        )

    @cached_property
    def view(self) -> View:
        """The picture of the reduced network alone."""
        tables = self.node_table(), self.pairs
        return reduced_view(
            self.network, self.data, self.panel.nodes, *tables, self.reduction, self.scores
        )

    def views(self) -> list[View]:
        """Return the picture, after the same on the network's own drawing."""
        if self.drawing is None:
            return [self.view]
        parts = self.view, self.panel.nodes, self.reduction, self.data
        return [on_drawing(self.network, self.drawing, *parts), self.view]

    def matches(self) -> pd.DataFrame | None:
        """Say what became of each row of the values."""
        return self.data.outcomes(self.panel.nodes) if self.data else None

    def routes(self, source: str, target: str, count: int) -> pd.DataFrame:
        """List the likeliest routes behind an edge."""
        return find_routes(self.network, self.walk, source, target, count)


def reduce_panel(
    panel: Measured,
    links: Links,
    data: Values | None,
    method: Method,
    gamma: float,
    progress: Progress,
) -> Reduced:
    """Choose edges among the `links` of the measured nodes."""
    with convergence_errors():
        reduction = reduce_links(links, method, gamma, progress)
    pairs, kept, count = _pair_table(panel, reduction, data), reduction.kept, len(panel.nodes)
    ends = np.append(reduction.source[kept], reduction.target[kept])
    facts = ReductionFacts(
        method=method,
        gamma=gamma,
        measured=count,
        measured_from=panel.chosen_by,
        not_found=panel.not_found,
        linked_pairs=int(links.linked.sum()),
        kept=int(kept.sum()),
        direct=int(reduction.direct[kept].sum()),
        dropped_direct=int((~kept).sum()),
        unconnected=int((np.bincount(ends, minlength=count) == 0).sum()),
        two_way=not panel.network.interactions.directed.all(),
        correlated=int(pairs["correlation"][kept].count()) if "correlation" in pairs else None,
    )
    return Reduced(panel, links.walk, reduction, pairs, facts, data)


def _pair_table(panel: Measured, reduction: Reduction, data: Values | None) -> pd.DataFrame:
    network = panel.network
    ends = panel.nodes[reduction.source], panel.nodes[reduction.target]
    table = pd.DataFrame(
        {
            "source": network.names[ends[0]],
            "target": network.names[ends[1]],
            "passage_time": reduction.passage_time,
            "share": reduction.share,
            "rank": reduction.rank,
            "direct": reduction.direct,
            "route": pd.array(written(network, reduction.route), dtype=str),
            "sign": reduction.sign,
        }
    )
    if (references := route_references(network, reduction.route)) is not None:
        table["references"] = references
    if data and data.facts.cohort:
        r = correlations(data.log2, *ends)
        table["correlation"] = np.where(data.rows.feed_both(*ends), np.nan, r)
    return table
