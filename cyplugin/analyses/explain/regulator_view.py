"""The links that the regulators' view draws: from the leading regulators to their targets."""

import numpy as np

from cyplugin.analyses.explain.nodes import FACTOR, KINASE, PERTURBATION
from cyplugin.analyses.explain.response import MOST_PROTEINS, Response
from engine.base import Ints
from engine.graph import is_first, occurrence

_EACH_WAY = 4
"""How many regulators that went up are drawn, and how many that went down."""


def targets_in_order(response: Response, condition: int) -> Ints:
    """Rank the edges from the leading regulators to their changed targets, one for each protein.

    At first each protein comes once, under the most active regulator that it agrees with. The more
    active a regulator is, the more targets it gets.
    """
    edges, nodes, moves = response.edges, response.nodes, response.nodes.moves[condition]
    activity, leads = np.nan_to_num(nodes.activity[condition]), np.zeros(len(nodes), dtype=bool)
    for way in (1, -1):
        own = np.flatnonzero(way * activity * np.abs(moves) > 0)
        leads[own[np.argsort(-way * activity[own], kind="stable")[:_EACH_WAY]]] = True
    is_changed_row = (moves != 0) & ~nodes.are(FACTOR, KINASE)
    rows = np.flatnonzero(edges.direct & leads[edges.source] & is_changed_row[edges.target])
    source, target, sign = edges.source[rows], edges.target[rows], edges.sign[rows]
    weight, size = activity[source] ** 2, response.nodes.sizes(condition)[target]
    agrees = moves[source] * moves[target] * np.where(sign == 0, 1, sign) > 0
    gene = nodes.genes[target]
    order = np.lexsort((-size, ~agrees, -weight))
    order = order[occurrence((source * len(nodes) + gene)[order]) == 0]
    tier = np.select([is_first(agrees[order], gene[order]), agrees[order]], [0, 1], 2)
    claim = weight[order] / (1 + occurrence(3 * source[order] + tier))
    first = causes(response, condition)
    return np.append(first[leads[edges.target[first]]], rows[order[np.lexsort((-claim, tier))]])


def causes(response: Response, condition: int) -> Ints:
    """List the short edges from perturbations to regulators, to the most active first."""
    edges, nodes = response.edges, response.nodes
    joins = nodes.are(PERTURBATION)[edges.source] & nodes.are(FACTOR)[edges.target]
    is_short = np.diff(edges.route.bounds) <= MOST_PROTEINS
    rows = np.flatnonzero(joins & is_short & (response.verdicts[condition] != 0))
    return rows[np.argsort(-np.abs(nodes.activity[condition, edges.target[rows]]), kind="stable")]
