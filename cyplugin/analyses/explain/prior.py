"""Prior knowledge: a network's signed arcs, its modification sites, and what each site does."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from cyplugin.model import vocabulary
from cyplugin.model.cells import is_true, words_of
from cyplugin.model.network import Network
from cyplugin.model.network.mechanisms import (
    DEPHOSPHORYLATION,
    OTHER,
    PHOSPHORYLATION,
    TRANSCRIPTION,
    Effects,
)
from cyplugin.model.sites import Site
from engine.base import Bools, Floats, Ints
from engine.response_map import Prior
from engine.statistics.agreement import predicted


@dataclass(frozen=True)
class PriorKnowledge:
    """A network in the form that the response map is built from."""

    network: Network
    arcs: Prior
    """The directed arcs between proteins, and each site's protein and effect, as arrays."""
    edge_of_arc: Ints
    """For each arc, its row in `network.edges`, and so in `network.evidence`."""
    sites: list[Site]
    """The sites that the arcs modify, in the order of `arcs.site_protein`."""
    doubtful_edges: int
    """The number of edges that were left out because the network marks them as doubtful."""


def prior_knowledge(network: Network) -> PriorKnowledge:
    """Convert a network's edges to directed arcs, each weighted by its distinct papers.

    An edge of a kinase or phosphatase gives an arc for each site that it names. Any other edge
    gives one arc, or two if it is undirected. An edge that only says that one protein acts on
    another's activity is left out if a parallel edge names the site, and lends it its sign.
    """
    network.require_direction()
    interactions, effects, size = network.interactions, network.effects, len(network.nodes)
    phosphate = _phosphate_change(effects)
    doubtful_column = vocabulary.first("doubtful_column", network.edges.columns)
    is_trusted = ~words_of(network.edges, doubtful_column).where(is_true)

    site_edges, residue, residues = effects.each_site(is_trusted & (phosphate != 0))
    site, keys = pd.factorize(network.target[site_edges] * len(residues) + residue)
    site_protein, site_residue = np.divmod(keys, max(len(residues), 1))

    pair = network.source * size + network.target
    on_activity = ~effects.on_amount | (phosphate != 0)
    is_via_site = np.isin(pair, pair[site_edges]) & on_activity & interactions.directed
    plain_edges = np.flatnonzero(is_trusted & ~is_via_site)
    reversed_edges = plain_edges[~interactions.directed[plain_edges]]
    edge = np.concatenate([site_edges, plain_edges, reversed_edges])
    source, target = np.concatenate(
        [network.pairs[np.append(site_edges, plain_edges)], network.pairs[reversed_edges, ::-1]]
    ).T
    weight = np.maximum(network.evidence.paper_counts, 1.0)
    arcs = Prior(
        proteins=size,
        source=source,
        target=target,
        sign=np.append(phosphate[site_edges], interactions.sign[edge[len(site_edges) :]]),
        weight=weight[edge],
        site=np.pad(site, (0, len(edge) - len(site_edges)), constant_values=-1),
        on_amount=effects.on_amount[edge],
        transcribes=effects.mechanism[edge] == TRANSCRIPTION,
        site_protein=site_protein,
        site_effect=_site_effects(
            site,
            own=(interactions.sign * phosphate)[site_edges],
            borrowed=(_sign_of_pair(pair, interactions.sign, is_via_site) * phosphate)[site_edges],
            papers=weight[site_edges],
        ),
    )
    sites = [residues[k] for k in site_residue.tolist()]
    return PriorKnowledge(network, arcs, edge, sites, int((~is_trusted).sum()))


def _phosphate_change(effects: Effects) -> Floats:
    """Return 1 for each edge that adds a phosphate, -1 for each that removes one, and else 0.

    In a network that names neither mechanism, an edge with a site is taken to be a kinase's.
    """
    mechanism = effects.mechanism
    change = (mechanism == PHOSPHORYLATION) * 1.0 - (mechanism == DEPHOSPHORYLATION)
    return np.asarray(change if change.any() else ((mechanism == OTHER) & effects.has_site) * 1.0)


def _sign_of_pair(pair: Ints, sign: Floats, among: Bools) -> Floats:
    """Give each edge in the mask `among` the consensus `sign` of those with its `pair` of nodes."""
    group, pooled = pd.factorize(pair[among])[0], np.zeros(len(sign))
    pooled[among] = consensus_sign(group, sign[among])[group]
    return pooled


def _site_effects(site: Ints, own: Floats, borrowed: Floats, papers: Floats) -> Floats:
    """Return 1 for each site that activates its protein, -1 if it inhibits, and 0 if unknown.

    A kinase that inhibits its substrate does so through an inhibiting site, and a phosphatase that
    inhibits does so through an activating one. Each argument has an entry for each arc to a site.

    Parameters
    ----------
    site
        The site that the arc modifies.
    own
        The effect that the arc's own sign implies. If any arc of a site has one, these decide.
    borrowed
        The effect that the parallel edges imply. Otherwise these decide, by a vote.
    papers
        The arc's weight in a second vote, which is held where the first has no consensus.
    """
    by_own, by_vote, by_papers = (
        consensus_sign(site, votes) for votes in (own, borrowed, borrowed * papers)
    )
    return np.select([np.bincount(site, own != 0) > 0, by_vote != 0], [by_own, by_vote], by_papers)


def consensus_sign(group: Ints, votes: Floats, count: int = 0) -> Floats:
    """Return the sign that has at least three quarters of each group's votes, or else 0.

    Parameters
    ----------
    group
        The group of each vote, from 0 up.
    votes
        Signed weights. A 0 abstains.
    count
        The least number of groups to return.

    Examples
    --------
    >>> consensus_sign(np.array([0, 0, 1, 1]), np.array([-1.0, 0, 1, -1]))
    array([-1.,  0.])
    """
    balance, total = (np.bincount(group, part, count) for part in (votes, np.abs(votes)))
    return predicted(balance / np.maximum(total, 1))
