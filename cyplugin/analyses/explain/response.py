"""The response map: its edges, their flux, and whether the data agree with them."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise, repeat

import numpy as np
import pandas as pd

from cyplugin.analyses.explain.nodes import FACTOR, KINASE, Nodes, condition_columns
from cyplugin.analyses.explain.prior import PriorKnowledge
from cyplugin.base.options import Progress
from cyplugin.base.options.methods import GAMMA, RESTART
from cyplugin.model.experiment import Condition, Quantity
from cyplugin.model.flux_scores import Scores, convergence_errors, score
from cyplugin.model.matches import MatchedExperiment
from cyplugin.model.network import Network
from cyplugin.model.network.evidence import Evidence
from cyplugin.model.network.routes import (
    Route,
    Step,
    evidence_columns,
    format_route,
    format_signed,
    routes_along,
)
from cyplugin.model.values import NodeValues
from engine.base import Bools, Floats, Ints, Matrix
from engine.graph import Edges, entries, incidence, inner_join
from engine.response_map import FeatureEdges, Wiring, feature_edges, wire
from engine.routes import Routes
from engine.statistics.agreement import verdicts

MAX_REDUCED_NODES = 300
"""Indirect edges grow with the square of the nodes. A larger map gets them for half this many."""

MOST_PROTEINS = 3
"""An edge whose route has more proteins is not drawn, and cites no papers."""

_VERDICTS = np.array(["", "agrees", "conflicts"], dtype=object)
"""Indexed by a verdict: 0, 1 or -1."""

_INFERRED_FIRST = 1_000
"""More than any log2 change: it ranks regulators and perturbations above all features."""


@dataclass(frozen=True)
class Response:
    """The response map: measured features and regulators, and the known links between them."""

    prior: PriorKnowledge
    data: MatchedExperiment
    nodes: Nodes
    wiring: Wiring
    """The graph of activities, amounts and sites that the edges were found in."""
    edges: FeatureEdges
    scores: Scores | None
    """The flux on the edges, if there are any."""
    walked: int | None
    """The number of nodes that indirect edges were sought between, or None for all of them."""

    @property
    def network(self) -> Network:
        """The network that the links are from."""
        return self.prior.network

    @property
    def conditions(self) -> list[Condition]:
        """The conditions of the table."""
        return self.data.conditions

    @cached_property
    def verdicts(self) -> Floats:
        """Conditions by edges: 1 where the data agree with an edge, -1 where they conflict."""
        edges = self.edges
        judged = verdicts(self.nodes.moves, edges.source, edges.target, edges.sign)
        return np.where(self.ends_on_response, judged, 0.0)

    @property
    def responses(self) -> Floats:
        """The moves that another protein can account for.

        Left out are a site's that follows its protein, and those of the treatment's own targets.
        """
        return self.nodes.moves * ~(self.nodes.follows_protein | self.nodes.follows_treatment)

    @cached_property
    def ends_on_response(self) -> Bools:
        """Conditions by edges: whether the target has a change that the edge can account for.

        A treated protein still accounts for its own sites, as in autophosphorylation.
        """
        nodes, source, target = self.nodes, self.edges.source, self.edges.target
        is_treated = (nodes.follows_treatment & ~nodes.follows_protein)[:, target]
        is_own = is_treated & nodes.share_a_protein(source, target)
        return np.asarray((self.responses != 0)[:, target] | is_own)

    @property
    def opening_condition(self) -> int:
        """The condition with the largest excess of agreeing over conflicting direct edges.

        Of equals, it is the one in which most nodes changed. One in which none did comes last.
        """
        changed = np.count_nonzero(self.nodes.moves, axis=1)
        excess = self.verdicts[:, self.edges.direct].sum(axis=1)
        return int(np.lexsort((-changed, -excess, changed == 0))[0])

    @cached_property
    def inferred(self) -> Bools:
        """Mask of the edges that touch a regulator, whose activity is inferred from its targets."""
        is_regulator = self.nodes.are(FACTOR, KINASE)
        return np.asarray(is_regulator[self.edges.source] | is_regulator[self.edges.target])

    @cached_property
    def node_table(self) -> pd.DataFrame:
        """`nodes.tsv`."""
        nodes, conditions = self.nodes, self.conditions
        parts = [condition_columns(conditions, {"value": nodes.value})]
        tests = condition_columns(conditions, {"p": nodes.p, "fdr": nodes.fdr})
        parts.append(tests.dropna(axis=1, how="all"))
        parts.append(condition_columns(conditions, {"changed": nodes.moves != 0}))
        if nodes.are(FACTOR, KINASE).any():
            pooled = np.where(nodes.are(FACTOR, KINASE), nodes.shrunken, np.nan)
            parts.append(condition_columns(conditions, {"activity": nodes.activity}))
            parts.append(condition_columns(conditions, {"target_mean": pooled}))
            parts.append(condition_columns(conditions, {"leader": nodes.leader}))
        return pd.concat([nodes.about.drop(columns="label").fillna(""), *parts], axis=1)

    @cached_property
    def edge_table(self) -> pd.DataFrame:
        """`edges.tsv`."""
        edges, about = self.edges, self.nodes.about
        genes, names = about["genes"].to_numpy(), about["name"].to_numpy()
        labels = self.route_labels()
        table = pd.DataFrame(
            {
                "source": genes[edges.source],
                "target": genes[edges.target],
                "source_feature": names[edges.source],
                "target_feature": names[edges.target],
                "direct": edges.direct,
                "route": list(map(format_route, labels)),
                "sign": edges.sign,
                "share": edges.share,
                "signed_route": list(map(format_signed, labels, self._signs(edges, labels))),
            }
        )
        if self.network.evidence.is_known:
            routes = self._between_proteins(np.arange(len(table)))
            table = table.assign(**evidence_columns(self.network, routes))
        if "references" in table:
            table.loc[np.diff(edges.route.bounds) > MOST_PROTEINS, "references"] = ""
        judged = condition_columns(
            self.conditions, {"verdict": _VERDICTS[self.verdicts.astype(np.intp)]}
        )
        if self.scores:
            return table.join([self.scores.edge_columns(), judged])
        # With no edges, the empty table still has the columns of flux.
        quantities: list[Quantity] = ["flux"]
        if self.data.experiment.replicates:
            quantities += ["p", "fdr"]
        empty = condition_columns(self.conditions, dict.fromkeys(quantities, self.verdicts))
        return table.join([empty, judged])

    def paths(self, rows: Ints) -> Routes:
        """Return the network's nodes along each edge in `rows`, ending on its target's protein."""
        edges, readouts = self.edges.take(rows), self.nodes.readouts
        edge, pair = inner_join(edges.target, readouts.feature, len(self.nodes))
        last, protein = edges.route.nodes[edges.route.bounds[1:] - 1][edge], readouts.protein[pair]
        is_next = entries(self.network.arrays(None).adjacency(), last, protein) > 0
        end = np.zeros(len(rows), dtype=np.intp)
        end[edge[is_next]] = protein[is_next]
        nodes = np.insert(edges.route.nodes, edges.route.bounds[1:], end)
        return Routes(nodes, edges.route.bounds + np.arange(len(rows) + 1))

    def route_labels(self, rows: Ints | None = None) -> list[list[str]]:
        """List the labels along the edges in `rows`, or along all: source, proteins, target."""
        edges = self.edges if rows is None else self.edges.take(rows)
        names = self.nodes.about["label"].to_numpy()
        proteins = self.network.labels.to_numpy()[edges.route.nodes].tolist()
        bounds = pairwise(edges.route.bounds.tolist())
        routes = []
        for source, (start, end), target in zip(
            names[edges.source], bounds, names[edges.target], strict=True
        ):
            first = start + 1 if proteins[start] == source else start  # not "AKT1 -> AKT1"
            routes.append([source, *proteins[first:end], target])
        return routes

    def routes(self, rows: Ints) -> list[Route]:
        """Return the route of each edge in `rows`, with the sign and evidence of every step."""
        labels = self.route_labels(rows)
        signs = self._signs(self.edges.take(rows), labels)
        routes = []
        for names, sign, cited in zip(labels, signs, self._between_proteins(rows), strict=True):
            # The step from a source to its own protein, where there is one, needs no evidence.
            evidence = [Evidence(), *(step.evidence for step in cited.steps)][-len(sign) :]
            routes.append(Route(tuple(map(Step, names, names[1:], repeat(True), sign, evidence))))
        return routes

    def _between_proteins(self, rows: Ints) -> list[Route]:
        """Return the routes along `paths`, with a step onto a site citing that site's evidence.

        Where its databases cite no paper for the site, it keeps the papers of the two proteins.
        """
        edges, prior = self.edges.take(rows), self.prior
        routes = routes_along(self.network, self.paths(rows), self.network.names)
        enzyme = edges.route.nodes[edges.route.bounds[1:] - 1]
        onto = _arcs_onto(prior, self.nodes)[edges.target].tocoo()
        is_by_enzyme = prior.arcs.source[onto.col] == enzyme[onto.row]
        places, place = np.unique(onto.row[is_by_enzyme], return_inverse=True)
        arcs = incidence(place, onto.col[is_by_enzyme], (len(places), onto.shape[1]))
        for k, of_site in zip(
            places, self.network.evidence.pooled(arcs @ prior.edges), strict=True
        ):
            *first, last = routes[k].steps
            evidence = replace(of_site, papers=of_site.papers or last.evidence.papers)
            routes[k] = Route((*first, replace(last, evidence=evidence)))
        return routes

    def _signs(self, edges: FeatureEdges, labels: list[list[str]]) -> list[list[int]]:
        """Return the signs of the steps between the `route_labels` of some edges.

        The first step leads from the source to its protein's activity, with the site's effect as
        its sign. A step onto a site is positive if it adds the modification.
        """
        features, nodes, bounds = self.wiring.features, edges.route.nodes, edges.route.bounds
        tail = np.insert(nodes, bounds[:-1], features[edges.source])
        head = np.insert(nodes, bounds[1:], features[edges.target])
        signs, starts = _step_signs(self.wiring, tail, head), bounds + np.arange(len(bounds))
        each = (signs[start:end] for start, end in pairwise(starts.tolist()))
        # Where `route_labels` has merged a source with its protein, their two steps become one.
        return [
            [steps[0] * steps[1], *steps[2:]] if len(names) == len(steps) else steps
            for names, steps in zip(labels, each, strict=True)
        ]


def response_map(
    prior: PriorKnowledge, data: MatchedExperiment, nodes: Nodes, progress: Progress
) -> Response:
    """Reduce the network to the links between `nodes`, and compute the flux on those links.

    Parameters
    ----------
    prior
        The network's arcs and sites.
    data
        The table, for its conditions and the design of its replicates.
    nodes
        The measured features, the regulators and the perturbations.
    """
    wiring = wire(prior.arcs, nodes.readouts)
    is_kinase = nodes.are(KINASE)
    candidates = np.flatnonzero(~is_kinase & _is_connected(wiring))
    walked = _most_changed(nodes, candidates) if len(candidates) > MAX_REDUCED_NODES else candidates
    with convergence_errors():
        edges = feature_edges(wiring, walked, np.flatnonzero(is_kinase), GAMMA.default, progress)
    edges = edges.take(np.flatnonzero(~_measure_one_site(prior, nodes, edges)))
    is_masked = (edges.sign < 0) & _share_a_kinase(prior, nodes, edges)
    edges = replace(edges, sign=np.where(is_masked, 0.0, edges.sign))
    scores = _flux(data, nodes, edges, progress) if len(edges.source) else None
    count = len(walked) if len(walked) < len(candidates) else None
    return Response(prior, data, nodes, wiring, edges, scores, count)


def _step_signs(wiring: Wiring, tail: Ints, head: Ints) -> list[int]:
    """Return the sign from each `tail` to its `head`, at once or by an unmeasured site or amount.

    It is 0 where those ways disagree.
    """
    signs, hidden = wiring.signs, slice(wiring.proteins, wiring.features[0])
    at_once = entries(signs, tail, head)
    tails, row = np.unique(tail, return_inverse=True)  # a hub is the tail of thousands
    first, second = signs[tails][:, hidden], signs[hidden]
    net, ways = entries(first @ second, row, head), entries(abs(first) @ abs(second), row, head)
    up, down = ((at_once == way) | (ways + way * net > 0) for way in (1, -1))
    return list(map(int, np.subtract(up, down, dtype=int)))


def _is_connected(wiring: Wiring) -> Bools:
    """Mark the features that have an incoming arc, or whose protein has an outgoing one."""
    acts = np.diff(wiring.arcs.indptr) > 0
    ways = wiring.arcs[wiring.features] @ acts + wiring.arcs.sum(axis=0)[wiring.features]
    return np.asarray(ways > 0)


def _most_changed(nodes: Nodes, candidates: Ints) -> Ints:
    """Pick the `candidates` to seek indirect edges between: regulators, then the largest changes.

    RNA is left out, since no route starts from it.
    """
    strength = np.where(nodes.moves != 0, np.abs(nodes.shrunken), 0.0).max(axis=0)
    strength[~nodes.are("rna", "protein", "site")] += _INFERRED_FIRST
    candidates = candidates[(strength[candidates] > 0) & ~nodes.are("rna")[candidates]]
    return np.sort(
        candidates[np.argsort(-strength[candidates], kind="stable")[: MAX_REDUCED_NODES // 2]]
    )


def _measure_one_site(prior: PriorKnowledge, nodes: Nodes, edges: FeatureEdges) -> Bools:
    """Mark the edges between two measurements of one site, which agree whatever happened."""
    pairs = nodes.readouts.site_feature, nodes.readouts.site
    sites = incidence(*pairs, (len(nodes), len(prior.sites)))
    return entries(sites @ sites.T, edges.source, edges.target) > 0


def _arcs_onto(prior: PriorKnowledge, nodes: Nodes) -> Matrix:
    """Return a matrix of nodes by the prior's arcs, marking those that modify a node's sites."""
    arcs, readouts = np.flatnonzero(prior.arcs.site >= 0), nodes.readouts
    pair, arc = inner_join(readouts.site, prior.arcs.site[arcs], len(prior.sites))
    return incidence(readouts.site_feature[pair], arcs[arc], (len(nodes), len(prior.arcs.site)))


def _share_a_kinase(prior: PriorKnowledge, nodes: Nodes, edges: FeatureEdges) -> Bools:
    """Mark the edges whose ends are both sites of one kinase.

    That kinase moves them together, so an edge that would move them apart predicts nothing.
    """
    adds = np.flatnonzero(prior.arcs.sign > 0)
    source = incidence(adds, prior.arcs.source[adds], (len(prior.arcs.site), prior.arcs.proteins))
    kinases = _arcs_onto(prior, nodes) @ source
    return np.asarray(kinases[edges.source].multiply(kinases[edges.target]).sum(axis=1) > 0)


def _flux(data: MatchedExperiment, nodes: Nodes, edges: FeatureEdges, progress: Progress) -> Scores:
    """Compute edge flux on the nodes that have an edge, with each edge weighted by its share."""
    joined, ends = np.unique([edges.source, edges.target], return_inverse=True)
    source, target = ends.reshape(2, -1)
    arcs = Edges(len(joined), source, target, np.ones(len(source), dtype=bool), edges.share)
    replicates = data.experiment.replicates
    on_nodes = NodeValues(
        conditions=data.conditions,
        log2=nodes.value,
        shrunken=nodes.shrunken,
        replicates=replicates and replace(replicates, log2=nodes.samples),
        choices=np.ones(len(nodes), dtype=np.intp),
    )
    return score(arcs, on_nodes, 0, RESTART.default, progress, nodes=joined)
