"""The links that the regulators' view draws: from the leading regulators to their targets."""

from collections.abc import Sequence

import numpy as np

from cyplugin.analyses.explain.nodes import FACTOR, KINASE, PERTURBATION, Nodes
from cyplugin.analyses.explain.regulators import ScoredRegulators
from cyplugin.analyses.explain.response import MOST_PROTEINS, Response, response_map
from cyplugin.base.errors import InputError
from cyplugin.base.wording import listing
from engine.base import Ints, silent
from engine.graph import cumcount, is_first

_MOST_ECHOES = 3
_TIERS = 3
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
    onto_change = response.ends_on_response[condition] & ~nodes.are(FACTOR, KINASE)[edges.target]
    rows = np.flatnonzero(edges.direct & leads[edges.source] & onto_change)
    source, target, sign = edges.source[rows], edges.target[rows], edges.sign[rows]
    weight = activity[source] ** 2
    size = nodes.sizes(condition)[target]
    agrees = moves[source] * moves[target] * np.where(sign == 0, 1, sign) > 0
    gene = nodes.genes[target]
    order = np.lexsort((-size, ~agrees, -weight))
    order = order[cumcount((source * len(nodes) + gene)[order]) == 0]
    # Tier 0: a protein's first agreeing edge. 1: the other agreeing ones. 2: conflicts.
    tier = np.select([is_first(agrees[order], gene[order]), agrees[order]], [0, 1], 2)
    # Within a tier, regulators share the places in proportion to their weights (D'Hondt's rule).
    claim = weight[order] / (1 + cumcount(_TIERS * source[order] + tier))
    first = causes(response, condition)
    return np.append(first[leads[edges.target[first]]], rows[order[np.lexsort((-claim, tier))]])


def remarks(nodes: Nodes, drawn: Ints, condition: int) -> list[str]:
    """Caption the regulators among the `drawn` nodes: how sure they are, and their echoes."""
    rows = np.flatnonzero(nodes.are(FACTOR, KINASE) & np.isin(np.arange(len(nodes)), drawn))
    rows = rows[np.argsort(-np.abs(nodes.activity[condition, rows]), kind="stable")]
    rows = rows[~np.isnan(nodes.activity[condition, rows])]
    fdr, labels = nodes.fdr[condition, rows], nodes.about["label"]
    captions = []
    if np.isnan(fdr).any():
        captions.append("a ranking, not a test: there are no replicates or p-values")
    elif len(rows) == 1:
        captions.append(f"activity {nodes.activity[condition, rows[0]]:+.1f}, FDR {fdr[0]:.2g}")
    if len(rows) == 1 and not nodes.leads(condition)[rows[0]]:
        leader = nodes.leader[condition, rows[0]]
        captions.append(f"an echo of {leader}" if leader else "it does not stand out")
    for row in rows:
        if echoes := nodes.echoes(condition, row):
            captions.append(f"{labels[row]} is echoed by {listing(echoes, _MOST_ECHOES)}")
    return captions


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
    targets = matched.restricted_to(links["row"].to_numpy())
    nodes = Nodes.joined([targets.nodes(), kinds[0].as_nodes(regulator)])
    response = response_map(matched.prior, matched.data, nodes, silent)
    edges = response.edges
    rows = np.flatnonzero(edges.direct & (edges.source == len(nodes) - 1))  # from the regulator
    target = edges.target[rows]
    size = np.abs(np.nan_to_num(nodes.shrunken[:, target])) * links["weight"].to_numpy()[target]
    is_unchanged = nodes.moves[:, target] == 0
    return response, [rows[np.lexsort(keys)] for keys in zip(-size, is_unchanged, strict=True)]


def causes(response: Response, condition: int) -> Ints:
    """List the short edges from perturbations to regulators, to the most active first."""
    edges, nodes = response.edges, response.nodes
    joins = nodes.are(PERTURBATION)[edges.source] & nodes.are(FACTOR)[edges.target]
    is_short = np.diff(edges.route.bounds) <= MOST_PROTEINS
    rows = np.flatnonzero(joins & is_short & (response.verdicts[condition] != 0))
    return rows[np.argsort(-np.abs(nodes.activity[condition, edges.target[rows]]), kind="stable")]
