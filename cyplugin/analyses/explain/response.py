"""The response map: its edges, their flux, and whether the data agree with them."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np
import pandas as pd

from cyplugin.analyses.explain.nodes import FACTOR, KINASE, Nodes, columns
from cyplugin.analyses.explain.prior import Knowledge
from cyplugin.base.options import Progress
from cyplugin.base.options.methods import GAMMA, RESTART
from cyplugin.model.condition import Condition, Quantity
from cyplugin.model.network import Network
from cyplugin.model.network.routes import route_references
from cyplugin.model.scoring.scores import Scores, convergence_errors, score
from cyplugin.model.values import Values
from engine.base import Bools, Floats, Ints
from engine.graph import Edges, entries, marking, pairs_alike
from engine.response.agreement import verdicts
from engine.response.edges import FeatureEdges, feature_edges
from engine.response.wiring import Wiring, wire
from engine.routes import Routes

MOST_WALKED = 300
"""Longer routes grow with the square of the nodes. Past this, only half as many nodes get them."""

MOST_PROTEINS = 3
"""On a longer route, an edge is not drawn and cites nothing."""

_VERDICTS = np.array(["", "agrees", "conflicts"], dtype=object)


@dataclass(frozen=True)
class Response:
    """Nodes, the edges between them, and the flux on those if there are any."""

    network: Network
    data: Values
    nodes: Nodes
    edges: FeatureEdges
    scores: Scores | None
    walked: int | None
    """How many nodes longer routes were sought between, unless that is all of them."""

    @property
    def conditions(self) -> list[Condition]:
        """The conditions of the table."""
        return self.data.conditions

    @cached_property
    def verdicts(self) -> Floats:
        """In each condition, 1 for an edge that agrees and -1 for one that conflicts."""
        return verdicts(self.nodes.moves, self.edges.source, self.edges.target, self.edges.sign)

    @property
    def best_explained(self) -> int:
        """The condition in which agreeing direct edges lead conflicting ones by most."""
        return int(np.argmax(self.verdicts[:, self.edges.direct].sum(axis=1)))

    @cached_property
    def inferred(self) -> Bools:
        """The edges of regulators, whose activity was read from their own targets."""
        is_regulator = self.nodes.are(FACTOR, KINASE)
        return np.asarray(is_regulator[self.edges.source] | is_regulator[self.edges.target])

    @cached_property
    def node_table(self) -> pd.DataFrame:
        """`nodes.tsv`."""
        nodes, conditions = self.nodes, self.conditions
        parts = [columns(conditions, {"value": nodes.value})]
        parts.append(columns(conditions, {"fdr": nodes.fdr}).dropna(axis=1, how="all"))
        parts.append(columns(conditions, {"changed": nodes.moves != 0}))
        if nodes.are(FACTOR, KINASE).any():
            parts.append(columns(conditions, {"activity": nodes.activity}))
        return pd.concat([nodes.about.drop(columns="label").fillna(""), *parts], axis=1)

    @cached_property
    def edge_table(self) -> pd.DataFrame:
        """`edges.tsv`."""
        edges, about = self.edges, self.nodes.about
        genes, names = about["genes"].to_numpy(), about["name"].to_numpy()
        table = pd.DataFrame(
            {
                "source": genes[edges.source],
                "target": genes[edges.target],
                "source_feature": names[edges.source],
                "target_feature": names[edges.target],
                "direct": edges.direct,
                "route": [" -> ".join(route) for route in self.routes()],
                "sign": edges.sign,
                "share": edges.share,
            }
        )
        short = np.flatnonzero(np.diff(edges.route.bounds) <= MOST_PROTEINS)
        if (cells := route_references(self.network, self.paths(short))) is not None:
            table["references"] = pd.Series(cells, short).reindex(table.index, fill_value="")
        judged = columns(self.conditions, {"verdict": _VERDICTS[self.verdicts.astype(np.intp)]})
        if self.scores:
            return table.join([self.scores.edge_columns(), judged])
        quantities: list[Quantity] = ["flux", "p", "fdr"] if self.data.replicates else ["flux"]
        return table.join(
            [columns(self.conditions, dict.fromkeys(quantities, self.verdicts)), judged]
        )

    def paths(self, rows: Ints) -> Routes:
        """Follow some edges through the network: their proteins, and then their target's."""
        edges, readouts = self.edges.take(rows), self.nodes.readouts
        edge, pair = pairs_alike(edges.target, readouts.feature, len(self.nodes))
        last, protein = edges.route.nodes[edges.route.bounds[1:] - 1][edge], readouts.protein[pair]
        is_next = entries(self.network.arrays(None).adjacency(), last, protein) > 0
        end = np.zeros(len(rows), dtype=np.intp)
        end[edge[is_next]] = protein[is_next]
        nodes = np.insert(edges.route.nodes, edges.route.bounds[1:], end)
        return Routes(nodes, edges.route.bounds + np.arange(len(rows) + 1))

    def routes(self, rows: Ints | None = None) -> list[list[str]]:
        """List the steps of some edges: the source, the proteins between, and the target."""
        edges = self.edges if rows is None else self.edges.take(rows)
        names = self.nodes.about["label"].to_numpy()
        proteins = self.network.labels.to_numpy()[edges.route.nodes].tolist()
        steps = names[edges.source], pairwise(edges.route.bounds.tolist()), names[edges.target]
        return [
            [a, *proteins[start + (proteins[start] == a) : end], b]
            for a, (start, end), b in zip(*steps, strict=True)
        ]


def respond(known: Knowledge, data: Values, nodes: Nodes, progress: Progress) -> Response:
    """Reduce the network to the nodes, and score the edges."""
    wiring, beside = wire(known.prior, nodes.readouts), nodes.are(KINASE)
    candidates = np.flatnonzero(~beside & _is_wired(wiring))
    walked = _strongest(nodes, candidates) if len(candidates) > MOST_WALKED else candidates
    with convergence_errors():
        edges = feature_edges(wiring, walked, np.flatnonzero(beside), GAMMA.default, progress)
    edges = edges.take(np.flatnonzero(~_share_a_site(known, nodes, edges)))
    scores = _flux(data, nodes, edges, progress) if len(edges.source) else None
    count = len(walked) if len(walked) < len(candidates) else None
    return Response(known.network, data, nodes, edges, scores, count)


def _is_wired(wiring: Wiring) -> Bools:
    """Mark the features that an arc reaches, or whose protein acts on something."""
    acts = np.diff(wiring.arcs.indptr) > 0
    ways = wiring.arcs[wiring.features] @ acts + wiring.arcs.sum(axis=0)[wiring.features]
    return np.asarray(ways > 0)


def _strongest(nodes: Nodes, candidates: Ints) -> Ints:
    """Choose the nodes that changed most. RNA leads nowhere, and so has its direct edges only."""
    strength = np.where(nodes.moves != 0, np.abs(nodes.shrunken), 0.0).max(axis=0)
    strength[~nodes.are("rna", "protein", "site")] += 1_000
    candidates = candidates[(strength[candidates] > 0) & ~nodes.are("rna")[candidates]]
    return np.sort(candidates[np.argsort(-strength[candidates], kind="stable")[: MOST_WALKED // 2]])


def _share_a_site(known: Knowledge, nodes: Nodes, edges: FeatureEdges) -> Bools:
    """Mark the edges between two measurements of one site, which agree whatever happened."""
    pairs = nodes.readouts.site_feature, nodes.readouts.site
    sites = marking(*pairs, (len(nodes), len(known.site_names)))
    return entries(sites @ sites.T, edges.source, edges.target) > 0


def _flux(data: Values, nodes: Nodes, edges: FeatureEdges, progress: Progress) -> Scores:
    """Walk the nodes that have an edge, with each edge weighted by its share."""
    joined, ends = np.unique([edges.source, edges.target], return_inverse=True)
    source, target = ends.reshape(2, -1)
    arcs = Edges(len(joined), source, target, np.ones(len(source), dtype=bool), edges.share)
    on_nodes = replace(
        data,
        log2=nodes.value,
        shrunken=nodes.shrunken,
        replicates=data.replicates and replace(data.replicates, log2=nodes.samples),
        choices=np.ones(len(nodes), dtype=np.intp),
    )
    return score(arcs, on_nodes, 0, RESTART.default, progress, nodes=joined)
