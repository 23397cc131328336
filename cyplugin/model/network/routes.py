"""Routes through a network: their steps, each with its sign and evidence, and their text.

A reduction can have millions of routes, so the engine keeps them as arrays of nodes, here called
*paths*. Tables are formatted from those, and a `Route` is made for each edge that is shown.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, pairwise
from math import prod
from operator import add

import numpy as np
import pandas as pd

from cyplugin.base.arrows import ARROWS, PLAIN_ARROWS, UNDIRECTED
from cyplugin.model.network import Network
from cyplugin.model.network.evidence import Evidence
from engine.base import Bools, Ints
from engine.graph import entries, incidence
from engine.routes import Routes

Pair = tuple[int, int]
"""The rows of a source node and a target node."""


@dataclass(frozen=True)
class Step:
    """One step of a route, pooled over the parallel edges between its two nodes."""

    source: str
    target: str
    directed: bool
    sign: int
    """1 if it activates, -1 if it inhibits, and 0 if it is unsigned or its edges disagree."""
    evidence: Evidence = field(default_factory=Evidence)

    @cached_property
    def references(self) -> str:
        """Its ends and papers, as "ATM -> CHEK2: 9836640", or nothing if it has no papers."""
        papers = ";".join(self.evidence.papers)
        return papers and f"{format_route([self.source, self.target])}: {papers}"


@dataclass(frozen=True)
class Route:
    """A chain of one or more steps.

    >>> route = Route((Step("AKT1", "TSC2", True, -1), Step("TSC2", "RHEB", True, -1)))
    >>> route.signed_text, route.sign
    ('AKT1 ⊣ TSC2 ⊣ RHEB', 1)
    """

    steps: tuple[Step, ...]

    @property
    def nodes(self) -> list[str]:
        """The labels of its nodes, ends included."""
        return [self.steps[0].source, *(step.target for step in self.steps)]

    @property
    def sign(self) -> int:
        """The product of its steps' signs."""
        return prod(step.sign for step in self.steps)

    @property
    def signed_text(self) -> str:
        """The route for a reader, with each step's own arrow."""
        steps = (f" {ARROWS[s.sign if s.directed else None]} {s.target}" for s in self.steps)
        return self.steps[0].source + "".join(steps)

    @property
    def references(self) -> str:
        """The steps' papers as the column `references` of a table has them."""
        return " | ".join(step.references for step in self.steps if step.references)

    @property
    def evidence(self) -> Evidence:
        """That of its step with the fewest papers, since a route is no surer than that."""
        return min((step.evidence for step in self.steps), key=lambda one: len(one.papers))


def edge_routes(
    network: Network,
    rows: Ints,
    labels: "pd.Index[str] | None" = None,
    evidence: Sequence[Evidence] | None = None,
) -> list[Route]:
    """Return a route of one step for each of the edges in `rows`.

    `labels` names the nodes in place of `network.labels`, and `evidence` replaces the edges' own.
    """
    read, names = network.interactions, np.asarray(network.labels if labels is None else labels)
    columns = (*names[network.pairs[rows].T], read.directed[rows], read.sign[rows].astype(int))
    steps = map(
        Step, *(column.tolist() for column in columns), evidence or network.evidence.take(rows)
    )
    return [Route((step,)) for step in steps]


def routes_along(
    network: Network, paths: Iterable[Sequence[int] | Ints], labels: "pd.Index[str] | None" = None
) -> list[Route]:
    """Return the route of each path, which is a list of rows of `network.nodes`.

    `labels` names the nodes. The default is `network.labels`.
    """
    pairs = [list(pairwise(np.asarray(path).tolist())) for path in paths]
    steps = steps_between(network, chain.from_iterable(pairs), labels)
    return [Route(tuple(map(steps.__getitem__, path_pairs))) for path_pairs in pairs]


def steps_between(
    network: Network, pairs: Iterable[Pair], labels: "pd.Index[str] | None" = None
) -> dict[Pair, Step]:
    """Pool the edges that lead between each of some pairs of nodes into one step.

    A pair that no edge joins gets an unsigned step with no evidence. `labels` names the nodes.
    """
    read, names = network.interactions, np.asarray(network.labels if labels is None else labels)
    rows_of = edges_between(network, pairs)
    rows = np.fromiter(chain.from_iterable(rows_of.values()), np.intp)
    evidence = dict(zip(rows.tolist(), network.evidence.take(rows), strict=True))
    steps = {}
    for (a, b), parallel in rows_of.items():
        directed = any(read.directed[row] for row in parallel)
        sign = int(sum({read.sign[row] for row in parallel}))  # opposite signs cancel
        pooled = Evidence.pooled(evidence[row] for row in parallel)
        steps[a, b] = Step(names[a], names[b], directed, sign, pooled)
    return steps


def edges_between(network: Network, pairs: Iterable[Pair]) -> Mapping[Pair, list[int]]:
    """Return the rows of the edges, directed or not, that lead between each pair of nodes."""
    rows_of: dict[Pair, list[int]] = {pair: [] for pair in pairs}
    size, (rows, ends) = len(network.nodes), network.arcs()
    wanted = np.isin(ends @ [size, 1], [a * size + b for a, b in rows_of])
    for row, (a, b) in zip(rows[wanted].tolist(), ends[wanted].tolist(), strict=True):
        rows_of[a, b].append(row)
    return rows_of


def format_route(labels: Iterable[str]) -> str:
    """Format one route for a table, as "ATM -> CHEK2 -> TP53"."""
    return " -> ".join(labels)


def route_column(paths: Routes, labels: "pd.Index[str]") -> list[str]:
    """Format the column `route` of a table, with `labels` for the nodes of `paths`."""
    names = labels.to_numpy()[paths.nodes].tolist()
    return [format_route(names[start:end]) for start, end in pairwise(paths.bounds.tolist())]


def signed_route_column(network: Network, paths: Routes, labels: "pd.Index[str]") -> list[str]:
    """Format the column `signed_route` of a table, as "CDK4 -| RB1 -| MYC".

    A step is "->" if it activates, "-|" if it inhibits, "-?" if its sign is unknown or mixed, and
    "--" if it has no direction.
    """
    size = len(network.nodes)
    _, tail, head = paths.steps()
    rows, ends = network.arcs()
    source, target = ends.T
    sign, directed = network.interactions.sign[rows], network.interactions.directed[rows]
    up, down, one_way = (
        entries(incidence(source[mask], target[mask], (size, size)), tail, head) > 0
        for mask in (sign > 0, sign < 0, directed)
    )
    signs = np.where(one_way, np.subtract(up, down, dtype=int), UNDIRECTED)
    names, step_signs = labels.to_numpy()[paths.nodes].tolist(), signs.tolist()
    # Each path has one step less than it has nodes, so the steps of path k begin k places earlier.
    bounds = enumerate(pairwise(paths.bounds.tolist()))
    return [format_signed(names[a:b], step_signs[a - k : b - k - 1]) for k, (a, b) in bounds]


def format_signed(labels: Sequence[str], signs: Sequence[int]) -> str:
    """Format one route for the column `signed_route`.

    >>> format_signed(["CDK4", "RB1", "MYC", "TERT"], [-1, -1, 1])
    'CDK4 -| RB1 -| MYC -> TERT'
    """
    return labels[0] + "".join(map(add, map(PLAIN_ARROWS.__getitem__, signs), labels[1:]))


def evidence_columns(network: Network, routes: Routes | Sequence[Route]) -> dict[str, np.ndarray]:
    """Format the columns of `EdgeEvidence.columns` for routes, or for paths of `network`.

    `references` has every step's, as "ATM -> CHEK2: 9836640 | CHEK2 -> ...". `papers` and
    `databases` are those of `Route.evidence`.
    """
    if not network.evidence.is_known:
        return {}
    if isinstance(routes, Routes):
        routes = routes_along(network, routes, network.names)
    columns = network.evidence.columns([route.evidence for route in routes])
    if "references" in columns:
        columns["references"] = np.array([route.references for route in routes], dtype=object)
    return columns


def interaction_types(network: Network, pairs: Ints, direct: Bools) -> np.ndarray:
    """Return the types of the edges between `pairs` of nodes, joined by bars.

    A pair that is not marked as `direct` has the type "indirect".
    """
    place_of = dict(zip(map(tuple, pairs[direct].tolist()), np.flatnonzero(direct), strict=True))
    types = np.full(len(pairs), "indirect", dtype=object)
    for pair, rows in edges_between(network, place_of).items():
        kinds = network.interactions.types(np.array(rows, dtype=np.intp))
        types[place_of[pair]] = "|".join(sorted(set(kinds)))
    return types
