"""The links that the regulators' view draws: from the leading regulators to their targets."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from cyplugin.analyses.explain.nodes import FACTOR, KINASE, PERTURBATION, Nodes
from cyplugin.analyses.explain.regulators import ScoredRegulators
from cyplugin.analyses.explain.response import MOST_PROTEINS, Response, response_map
from cyplugin.base.errors import InputError
from cyplugin.base.wording import listing
from engine.base import Ints, silent
from engine.graph import is_first, occurrence

_ECHOES = 3
_EACH_WAY = 4
"""How many regulators that went up are drawn, and how many that went down."""


def targets_in_order(response: Response, condition: int) -> Ints:
    """Rank the edges from the leading regulators to their changed targets, one for each protein.

    At first each protein comes once, under the most active regulator that it agrees with. The more
    active a regulator is, the more targets it gets.
    """
    edges, nodes, moves = response.edges, response.nodes, response.nodes.moves[condition]
    activity = np.where(nodes.leads(condition), nodes.activity[condition], 0.0)
    leads = np.zeros(len(nodes), dtype=bool)
    for way in (1, -1):
        leads[nodes.highest(way * activity, _EACH_WAY)] = True
    is_changed_row = (response.responses[condition] != 0) & ~nodes.are(FACTOR, KINASE)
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


def remarks(nodes: Nodes, drawn: Ints, condition: int) -> list[str]:
    """Caption the regulators among the `drawn` nodes: how sure they are, and their echoes."""
    rows = np.flatnonzero(nodes.are(FACTOR, KINASE) & np.isin(np.arange(len(nodes)), drawn))
    rows = rows[np.argsort(-np.abs(nodes.activity[condition, rows]), kind="stable")]
    rows = rows[~np.isnan(nodes.activity[condition, rows])]
    fdr, labels, said = nodes.fdr[condition, rows], nodes.about["label"], []
    if np.isnan(fdr).any():
        said.append("a ranking, not a test: there are no replicates or p-values")
    elif len(rows) == 1:
        said.append(f"activity {nodes.activity[condition, rows[0]]:+.1f}, FDR {fdr[0]:.2g}")
    if len(rows) == 1 and not nodes.leads(condition)[rows[0]]:
        leader = nodes.leader[condition, rows[0]]
        said.append(f"an echo of {leader}" if leader else "it does not stand out")
    echoed = ((labels[row], nodes.echoes(condition, row)) for row in rows)
    return said + [f"{name} is echoed by {listing(own, _ECHOES)}" for name, own in echoed if own]


def with_targets(scored: Sequence[ScoredRegulators], name: str) -> tuple[Response, list[Ints]]:
    """Map one regulator and all its measured targets, and rank those links in each condition.

    Targets that changed come first, and then those that add most to the score, either way.
    """
    kinds = [kind for kind in scored if name in kind.regulons.names]
    if not kinds:
        raise InputError(f"{name} has too few measured targets to be ranked or drawn.")
    regulons = kinds[0].regulons
    regulator, matched = np.flatnonzero(regulons.names == name)[:1], regulons.matched
    links = regulons.links[regulons.links["regulator"] == regulator[0]].sort_values("row")
    is_target = np.isin(matched.row, links["row"])
    on_target, place = is_target[matched.sites.pair], np.cumsum(is_target) - 1
    sites = replace(
        matched.sites, pair=place[matched.sites.pair[on_target]], site=matched.sites.site[on_target]
    )
    rows = replace(
        matched, row=matched.row[is_target], protein=matched.protein[is_target], sites=sites
    )
    nodes = Nodes.joined([rows.nodes(), kinds[0].as_nodes(regulator)])
    response = response_map(matched.prior, matched.data, nodes, silent)
    edges = response.edges
    own = np.flatnonzero(edges.direct & (edges.source == len(links)))
    target = edges.target[own]
    size = np.abs(np.nan_to_num(nodes.shrunken[:, target])) * links["weight"].to_numpy()[target]
    is_still = nodes.moves[:, target] == 0
    return response, [own[np.lexsort(keys)] for keys in zip(-size, is_still, strict=True)]


def causes(response: Response, condition: int) -> Ints:
    """List the short edges from perturbations to regulators, to the most active first."""
    edges, nodes = response.edges, response.nodes
    joins = nodes.are(PERTURBATION)[edges.source] & nodes.are(FACTOR)[edges.target]
    is_short = np.diff(edges.route.bounds) <= MOST_PROTEINS
    rows = np.flatnonzero(joins & is_short & (response.verdicts[condition] != 0))
    return rows[np.argsort(-np.abs(nodes.activity[condition, edges.target[rows]]), kind="stable")]
