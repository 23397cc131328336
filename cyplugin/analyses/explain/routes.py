"""Routes between two sets of genes (`--from` and `--to`): shortest paths by evidence and data."""

from dataclasses import dataclass
from itertools import product

import numpy as np
import pandas as pd
from scipy import sparse

from cyplugin.analyses.common.scored import ScoredNetwork, score_network
from cyplugin.analyses.explain import SOURCES, TARGETS
from cyplugin.analyses.explain.perturbations import GeneNames, find_genes
from cyplugin.base.errors import InputError
from cyplugin.base.limits import MAX_ROUTE_PAIRS
from cyplugin.base.options import Progress
from cyplugin.base.options.methods import RESTART
from cyplugin.base.wording import Line, counted, listing, say
from cyplugin.inputs.genes.identifiers import join
from cyplugin.inputs.genes.matching import Matcher
from cyplugin.inputs.options import names_in
from cyplugin.model.facts.statements import Statement, joined
from cyplugin.model.matches import MatchedExperiment
from cyplugin.model.network import Network
from cyplugin.model.network.routes import evidence_columns, route_column, signed_route_column
from cyplugin.model.values import Values, collapse
from cyplugin.views.view import View
from engine.base import Floats, Ints, Matrix
from engine.flux import clipped_log_ratios
from engine.graph import incidence, square
from engine.routes import Routes, cheapest_routes

_ROUTE_COUNT = 10
"""Divided among the pairs of a source and a target. Each pair gets at least one."""

_TIE_BREAK = 1e-5
_UNSIGNED_COST = 5
"""How many times more a step costs if nobody reports its sign."""
_HUB_POWER, _PAPER_OFFSET = 0.25, 0.3
"""The constants of `_evidence_costs`."""
_SIGNS = {1: "activating", -1: "inhibiting", 0: "unsigned"}


@dataclass(frozen=True)
class RouteFacts:
    """The summary's part on routes: their ends, their count by sign, and the best one."""

    sources: list[str]
    targets: list[str]
    signs: dict[str, int]
    best: str
    by_papers: bool = False
    """Whether the network has papers, which then set the cost of a step."""

    def statements(self) -> list[Statement]:
        """Give the best route."""
        ends = f"from {joined(self.sources)} to {joined(self.targets)}"
        signs = joined(f"{count} {sign}" for sign, count in self.signs.items())
        text = f"The best route {ends} is {self.best}. Those listed ({signs}) are hypotheses."
        return [Statement("Found", text)]

    def lines(self) -> list[Line]:
        """Count the routes by their sign."""
        signs = ", ".join(f"{count} {sign}" for sign, count in self.signs.items())
        found = f"From {listing(self.sources)} to {listing(self.targets)}: {signs}"
        return [("Routes", f"{found}. These are hypotheses. The best is {self.best}")]

    def methods(self) -> str:
        """Describe the search for a paper."""
        cost = "1 / (1 + |log2 ratio|) of the node that it reaches"
        if self.by_papers:
            cost = (
                f"k^{_HUB_POWER} / (distinct papers + {_PAPER_OFFSET}), with k the number of steps "
                "from its source, "
                f"times {_UNSIGNED_COST} if it has no sign, and times the mean of 1 and {cost}"
            )
        return (
            f"Routes from {listing(self.sources)} to {listing(self.targets)} were the shortest "
            f"paths, with a step costing {cost}."
        )


@dataclass(frozen=True)
class BestRoutes:
    """The routes that were found, and the scored network that they are drawn from."""

    scored: ScoredNetwork
    table: pd.DataFrame
    """`routes.tsv`, the best first."""
    paths: Routes

    def facts(self) -> RouteFacts:
        """Summarise the routes."""
        table = self.table
        signs = {word: int((table["sign"] == sign).sum()) for sign, word in _SIGNS.items()}
        sources, targets = (list(dict.fromkeys(table[end])) for end in ("source", "target"))
        signs = {word: count for word, count in signs.items() if count}
        return RouteFacts(sources, targets, signs, table["signed_route"][0], "papers" in table)

    def view(self) -> View:
        """Return a view of the routes' edges, ranked in the order of the routes."""
        network, size = self.scored.network, len(self.scored.nodes)
        edge, ends = network.arcs(self.scored.lines)
        _, tail, head = self.paths.steps()
        step, arc = join(tail * size + head, ends @ [size, 1])
        rows = pd.unique(edge[arc[np.unique(step, return_index=True)[1]]])
        caption = [f"the {counted(len(self.paths), 'best route')}"]
        return self.scored.view("routes", f"Routes: {network.name}", rows, len(rows), caption)


def best_routes(
    matcher: Matcher,
    data: MatchedExperiment,
    ends: tuple[GeneNames, GeneNames],
    shown: int,
    progress: Progress,
) -> BestRoutes | None:
    """Find the cheapest routes from some genes to others, or return None if none were named.

    Parameters
    ----------
    matcher
        Finds the named genes in the network.
    data
        The experiment. A route is made of genes, so its features are collapsed onto those.
    ends
        The names of the sources, and those of the targets.
    shown
        The condition whose changes make steps cheaper.
    """
    if not any(map(names_in, ends)):
        return None
    if not all(map(names_in, ends)):
        raise InputError(say("Routes need both {} and {}.", SOURCES, TARGETS))
    network = matcher.network
    sources, targets = (
        np.unique(np.concatenate([find_genes(matcher, data, n, option) for n in names_in(given)]))
        for given, option in zip(ends, (SOURCES, TARGETS), strict=True)
    )
    pairs = [pair for pair in product(sources, targets) if pair[0] != pair[1]]
    if len(pairs) > MAX_ROUTE_PAIRS:
        problem = f"That is {len(pairs):,} pairs of genes, past the limit of {MAX_ROUTE_PAIRS}. "
        raise InputError(problem, say("Name fewer with {} and {}.", SOURCES, TARGETS))
    values = collapse(data)
    cost = _step_costs(values, shown)
    found = []
    for done, pair in enumerate(pairs):
        progress("Tracing routes", done / len(pairs))
        found.append(cheapest_routes(cost, *pair, max(1, _ROUTE_COUNT // len(pairs))))
    costs = np.concatenate([[], *(route_costs for _, route_costs in found)])
    if len(costs) == 0:
        between = (listing(network.labels[genes]) for genes in (sources, targets))
        raise InputError("No route of {} leads from {} to {}.".format(network.name, *between))
    order = np.argsort(costs, kind="stable")
    paths = Routes.joined([paths for paths, _ in found]).take(order)
    scored = score_network(values, None, shown, RESTART.default, progress)
    return BestRoutes(scored, _route_table(network, paths, costs[order]), paths)


def _step_costs(data: Values, shown: int) -> Matrix:
    """Return each arc's cost, by its evidence and its target's change in the condition `shown`.

    A change can halve the cost that papers give. Without papers it is all that there is to go by,
    and ties go to the step with more parallel edges, which has been reported more often.
    """
    network, size = data.network, len(data.network.nodes)
    edge, ends = network.arcs()
    pairs, arc = np.unique(ends @ [size, 1], return_inverse=True)
    edges = incidence(arc, edge, (len(pairs), len(network.source)))
    tail, head = np.divmod(pairs, size)
    by_data = 1 / (1 + np.abs(clipped_log_ratios(data.shrunken)[shown])[head])
    if not network.evidence.has_papers:
        return square(size, tail, head, by_data + _TIE_BREAK / (1 + edges.sum(axis=1)))
    return square(size, tail, head, _evidence_costs(network, edges, tail) * (1 + by_data) / 2)


def _evidence_costs(network: Network, edges: Matrix, tail: Ints) -> Floats:
    """Return k^¼ / (papers + 0.3) for each arc, with k the number of arcs that leave its `tail`.

    `edges` marks the network's edges that each arc stands for. Papers of doubtful sites do not
    count, since text mining credits IL6 with every paper on STAT3's phosphorylation. An arc whose
    effect nobody reports is often a binding read backwards, and costs more.
    """
    doubtful = edges @ sparse.diags_array(network.flags("doubtful") * 1.0)
    every, mined = (
        network.evidence.count(of, lambda edge: edge.papers) for of in (edges, doubtful)
    )
    is_signed = edges @ (np.abs(network.interactions.sign) + network.flags("disputed")) > 0
    cost = np.bincount(tail)[tail] ** _HUB_POWER / (every - mined + _PAPER_OFFSET)
    return np.asarray(np.where(is_signed, cost, _UNSIGNED_COST * cost))


def _route_table(network: Network, paths: Routes, costs: Floats) -> pd.DataFrame:
    labels = network.labels.to_numpy()
    signs = network.arrays(None).arc_signs(network.interactions.sign)
    table = pd.DataFrame(
        {
            "source": labels[paths.nodes[paths.bounds[:-1]]],
            "target": labels[paths.nodes[paths.bounds[1:] - 1]],
            "route": route_column(paths, network.labels),
            "sign": paths.products(signs),
            "cost": costs.round(4),
            "signed_route": signed_route_column(network, paths, network.labels),
        }
    )
    return table.assign(**evidence_columns(network, paths))
