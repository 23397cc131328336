"""`reduce`: keep the measured nodes, and link them by mean first-passage time."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Unpack

import numpy as np
import pandas as pd

from cyplugin.analyses.common.matching import read_inputs
from cyplugin.analyses.common.recording import implements
from cyplugin.analyses.reduce import METHOD, REDUCE, Method
from cyplugin.analyses.reduce.measured import Measured, find_measured
from cyplugin.analyses.reduce.view import drawing_to_reduce_on, on_drawing, reduced_view
from cyplugin.base.errors import InputError
from cyplugin.base.options import Progress
from cyplugin.base.options.methods import GAMMA, PERMUTATIONS, RESTART
from cyplugin.base.options.networks import DIRECTION
from cyplugin.base.options.tables import COLUMNS, VALUES
from cyplugin.base.wording import say
from cyplugin.inputs.networks.reading import NetworkLike
from cyplugin.inputs.options import Reading
from cyplugin.inputs.tables.readers import MeasuredLike, ValuesLike
from cyplugin.model.drawing import Drawing
from cyplugin.model.facts.walks import FluxFacts, ReductionFacts
from cyplugin.model.flux_scores import Scores, Shuffles, convergence_errors, extremes_of, score
from cyplugin.model.measurements import measurement_table
from cyplugin.model.network import Network
from cyplugin.model.network.routes import evidence_columns, route_column, signed_route_column
from cyplugin.model.summary import Summary
from cyplugin.model.values import Values
from cyplugin.result import Findings, Result
from cyplugin.views.view import View
from engine.base import silent
from engine.graph import Edges
from engine.reduction import Links, Reduction, reduce_links
from engine.routes import likeliest_routes
from engine.statistics.correlation import correlations
from engine.walk import Walk


@implements(REDUCE)
def reduce(
    network: NetworkLike,
    values: "ValuesLike | None" = None,
    *,
    measured: MeasuredLike | None = None,
    selected: bool = False,
    weight: str | None = None,
    method: Method = METHOD.default,
    gamma: float = GAMMA.default,
    restart: float = RESTART.default,
    show: str | None = None,
    keep_layout: bool | None = None,
    permutations: int = 0,
    seed: int = 0,
    progress: Progress = silent,
    **reading: Unpack[Reading],
) -> Result:
    """Reduce a network to its measured nodes, and score the edges if there are values.

    The measured nodes are `measured`, else those `selected` in Cytoscape, else those with a value.
    A table of more than 50 samples is a cohort, which gives each edge a `correlation` instead of
    flux.

    Returns
    -------
    A `Result` with a row for each measured node, and one for each ordered pair that is kept.

    Examples
    --------
    >>> edges = pd.DataFrame({"source": ["ATM", "CHEK2"], "target": ["CHEK2", "TP53"]})
    >>> cyplugin.reduce(edges, measured=["ATM", "TP53"]).edges[["route", "passage_time", "direct"]]
                      route  passage_time  direct
    0  ATM -> CHEK2 -> TP53           2.0   False
    """
    matcher, data = read_inputs(network, values, reading)
    if permutations and (data is None or data.facts.cohort):
        raise InputError(
            say(
                "{} tests flux, which needs the values of a condition. Give them with {} and "
                "{}, or leave out {}.",
                PERMUTATIONS,
                VALUES,
                COLUMNS,
                PERMUTATIONS,
            ),
        )
    shown = data.shown(show) if data else 0
    panel = find_measured(matcher, data, measured, selected)
    drawing = drawing_to_reduce_on(panel.network, keep_layout)
    found = reduce_panel(panel, panel.links(weight, progress), data, method, gamma, progress)
    found = replace(found, drawing=drawing)
    if data and not data.facts.cohort:
        found = found.with_flux(shown, restart, Shuffles(permutations, seed), progress)
    return Result(
        found.edge_table(), found.node_table(), found.summary(weight), found.network, found
    )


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
        """Compute flux on the kept edges, each weighted by its share.

        `shown` is the condition to draw, `restart` the walk's restart probability, and `shuffles`
        the permutation test.
        """
        assert self.data is not None
        reduction, kept, nodes = self.reduction, self.reduction.kept, self.panel.nodes
        source, target = reduction.source[kept], reduction.target[kept]
        arcs = Edges(len(nodes), source, target, np.ones(len(source), bool), reduction.share[kept])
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
            notes.append(
                say(
                    "No edge joins the measured nodes. If edges run both ways, use {}.",
                    DIRECTION.set_to("undirected"),
                )
            )
        return Summary(
            command="reduce",
            network=self.network.facts(weight),
            values=self.data.facts if self.data else None,
            reduction=self.facts,
            flux=self._flux_facts(),
            notes=notes,
            analyses=self.scores.analyses() if self.scores else [],
        )

    def _flux_facts(self) -> FluxFacts | None:
        if not (self.scores and self.data):
            return None
        scores, reduction, nodes = self.scores, self.reduction, self.panel.nodes
        ends = np.column_stack([reduction.source, reduction.target])[reduction.kept]
        order = np.argsort(-scores.flux[scores.shown].round(9), kind="stable")
        extremes = extremes_of(self.data, scores.shown, nodes[ends[order]], nodes)
        return replace(scores.facts(on_reduced_network=True), extremes=extremes)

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

    def measurements(self) -> pd.DataFrame | None:
        """List the change in each row of the values."""
        return measurement_table(self.data.data) if self.data else None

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
    """Choose the edges of the reduced network.

    Parameters
    ----------
    panel
        The measured nodes.
    links
        The random walk's first passages between them.
    data
        The values, if any. A cohort's give each edge a correlation.
    method, gamma
        As in `reduce`.
    """
    with convergence_errors():
        reduction = reduce_links(links, method, gamma, progress)
    pairs = _pair_table(panel, reduction, data)
    kept, count = reduction.kept, len(panel.nodes)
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
            "route": pd.array(route_column(reduction.route, network.names), dtype=str),
            "sign": reduction.sign,
            "signed_route": signed_route_column(network, reduction.route, network.names),
        }
    )
    table = table.assign(**evidence_columns(network, reduction.route))
    if data and data.facts.cohort:
        r = correlations(data.log2, *ends)
        table["correlation"] = np.where(data.share_a_feature(*ends), np.nan, r)
    return table


def find_routes(network: Network, walk: Walk, source: str, target: str, count: int) -> pd.DataFrame:
    """Return the `count` likeliest routes of `walk` between two measured nodes, by their names."""
    names = list(network.names[walk.nodes[walk.hidden :]])
    if source == target or not {source, target} <= set(names):
        raise InputError("Name two different measured nodes.")
    routes, chance, sign = likeliest_routes(walk, names.index(source), names.index(target), count)
    evidence = {"references": ""} | evidence_columns(network, routes)
    return pd.DataFrame(
        {
            "route": route_column(routes, network.names),
            "probability": chance,
            "sign": sign,
            **evidence,
            "rows": [route.tolist() for route in routes],
        }
    )
