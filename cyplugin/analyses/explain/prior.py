"""Prior knowledge: a network's signed arcs, its modification sites, and what each site does.

Verdicts and regulators rest on these arcs, so predicted and disputed knowledge stops here.
"""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from cyplugin.base.package_data import packaged_toml
from cyplugin.model.network import Network
from cyplugin.model.network.mechanisms import (
    DEPHOSPHORYLATION,
    OTHER,
    PHOSPHORYLATION,
    TRANSCRIPTION,
    Effects,
)
from cyplugin.model.sites import Site, sites_in
from engine.base import Bools, Floats, Ints, Matrix
from engine.graph import incidence
from engine.response_map import Prior
from engine.statistics.agreement import predicted

USUAL_EFFECTS = {
    (gene, site): sign
    for sign, word in ((1, "activates"), (-1, "inhibits"))
    for gene, sites in packaged_toml(__package__, "effects.toml")[word].items()
    for site in sites_in(sites)
}
"""For well-known sites, 1 if they activate their protein and -1 if they inhibit it."""

_TYROSINE, _SERINE, _BOTH = 1.0, -1.0, 0.0
_FAMILIES = {
    kind: re.compile(packaged_toml(__package__, "enzymes.toml")[key], re.IGNORECASE | re.VERBOSE)
    for kind, key in ((_BOTH, "both"), (_TYROSINE, "tyrosine"), (_SERINE, "serine_threonine"))
}
"""For each kind of residue, a pattern for the well-known enzymes that act on it."""


@dataclass(frozen=True)
class PriorKnowledge:
    """A network in the form that the response map is built from."""

    network: Network
    arcs: Prior
    """The directed arcs between proteins, and each site's protein and effect, as arrays."""
    edges: Matrix
    """Arcs by the rows of `network.edges`: the parallel edges that each arc stands for."""
    papers: Ints
    """The number of distinct papers of each arc."""
    sites: list[Site]
    """The sites that the arcs modify, in the order of `arcs.site_protein`."""
    doubtful_edges: int
    """The number of edges that were left out as predicted or implausible."""

    @cached_property
    def databases(self) -> Ints:
        """The number of curated databases that have each arc. Any other network counts as one."""
        return np.maximum(self.network.evidence.count(self.edges, lambda edge: edge.curated), 1)

    @cached_property
    def states_effect(self) -> Bools:
        """Mask of the arcs with an edge that has a sign of its own, as SIGNOR's sites do."""
        return np.asarray(self.edges @ np.abs(self.network.interactions.sign) > 0)

    def references(self, arcs: Ints) -> np.ndarray:
        """Return the distinct PubMed IDs of each of some arcs, joined by semicolons."""
        evidence, edges = self.network.evidence, self.edges[arcs]
        of_edges = evidence.map(lambda edge: ";".join(edge.papers), object)
        cited, has_several = of_edges[edges.indices[edges.indptr[:-1]]], np.diff(edges.indptr) > 1
        cited[has_several] = [";".join(one.papers) for one in evidence.pooled(edges[has_several])]
        return np.asarray(cited)


def prior_knowledge(network: Network) -> PriorKnowledge:
    """Convert a network's edges to directed arcs, each weighted by its distinct papers.

    An edge of a kinase or phosphatase gives an arc for each site that it names. Any other edge
    gives one arc, or two if it is undirected. Edges that say the same share one arc. An edge that
    only says that one protein acts on another's activity is left out if a parallel edge names the
    site, and lends it its sign, unless that has been reported both ways.
    """
    network.require_direction()
    phosphate = _phosphate_change(network.effects)
    is_trusted = ~network.flags("doubtful")

    # Links to sites: an edge has one for each residue that it names.
    site_edges, residue, residues = network.effects.each_site(is_trusted & (phosphate != 0))
    fits = _fits_its_enzyme(network, site_edges, residue, residues)
    is_trusted[np.setdiff1d(site_edges, site_edges[fits])] = False
    site_edges, residue = site_edges[fits], residue[fits]
    site, keys = pd.factorize(network.target[site_edges] * len(residues) + residue)
    site_protein, site_residue = np.divmod(keys, max(len(residues), 1))
    sites = [residues[k] for k in site_residue.tolist()]

    # Links to whole proteins: the other edges, unless a parallel one names the site.
    interactions, effects = network.interactions, network.effects
    pair = network.source * len(network.nodes) + network.target
    on_activity = ~effects.on_amount | (phosphate != 0)
    sign = np.where(_is_disputed(network, pair, on_activity), 0.0, interactions.sign)
    is_via_site = np.isin(pair, pair[site_edges]) & on_activity & interactions.directed
    plain_edges, plain_ends = network.arcs(np.flatnonzero(is_trusted & ~is_via_site))

    # Links that agree in every column become one arc.
    edge = np.append(site_edges, plain_edges)
    ends = np.vstack([network.pairs[site_edges], plain_ends])
    links = pd.DataFrame(ends, columns=["source", "target"]).assign(
        sign=np.append(phosphate[site_edges], sign[plain_edges]),
        site=np.append(site, np.full(len(plain_edges), -1)),
        on_amount=np.append(np.zeros(len(site), dtype=bool), effects.on_amount[plain_edges]),
        transcribes=effects.mechanism[edge] == TRANSCRIPTION,
    )
    arc = np.asarray(links.groupby(list(links), sort=False).ngroup(), dtype=np.intp)
    first_link = np.unique(arc, return_index=True)[1]
    edges = incidence(arc, edge, (len(first_link), len(pair)))
    papers = network.evidence.count(edges, lambda edge: edge.papers)

    site_arcs = first_link[first_link < len(site)]
    genes = network.labels[site_protein].str.upper()
    parallel_effect = _sign_of_pair(pair, sign, is_via_site) * phosphate
    arcs = Prior(
        proteins=len(network.nodes),
        **{name: links[name].to_numpy()[first_link] for name in links.columns},
        weight=np.maximum(papers, 1.0),
        site_protein=site_protein,
        site_effect=_site_effects(
            stated=(site, (interactions.sign * phosphate)[site_edges]),
            usual=np.array([USUAL_EFFECTS.get(key, 0) for key in zip(genes, sites, strict=True)]),
            borrowed=(site[site_arcs], parallel_effect[site_edges[site_arcs]]),
        ),
    )
    return PriorKnowledge(network, arcs, edges, papers, sites, int((~is_trusted).sum()))


def _fits_its_enzyme(network: Network, edges: Ints, residue: Ints, residues: list[Site]) -> Bools:
    """Mark the links to sites that are of the kind of residue that their enzyme acts on.

    Databases have ERK1 on STAT3's Y705 because a paper saw that site follow ERK1. An enzyme acts on
    tyrosine, or on serine and threonine, as its family does. If that is not listed, most of its
    distinct sites decide.

    Parameters
    ----------
    network
        The network, for the enzymes and their names.
    edges, residue, residues
        The links, as `Effects.each_site` gives them.
    """
    enzyme = network.source[edges]
    kind = np.array([_TYROSINE if site.residue == "Y" else _SERINE for site in residues])[residue]
    is_distinct = ~pd.MultiIndex.from_arrays([enzyme, network.target[edges], residue]).duplicated()
    usual = np.sign(np.bincount(enzyme[is_distinct], kind[is_distinct], len(network.nodes)))
    for node in np.unique(enzyme).tolist():
        name = network.labels[node]
        listed = (acts_on for acts_on, family in _FAMILIES.items() if family.fullmatch(name))
        usual[node] = next(listed, usual[node])
    return np.asarray(usual[enzyme] != -kind)


def _is_disputed(network: Network, pair: Ints, on_activity: Bools) -> Bools:
    """Mark the edges `on_activity` whose `pair` of nodes has been reported with both signs.

    Edges with a site are no such reports, since one kinase can activate by one site and inhibit by
    another. A dispute among OmniPath's sources is settled if a joined network, such as SIGNOR, has
    the sign of their consensus, and no other.
    """
    sign = network.interactions.sign * (on_activity & ~network.effects.has_site)
    both_ways = np.intersect1d(pair[sign > 0], pair[sign < 0])
    is_split, is_signed = network.flags("disputed"), (sign != 0) & ~network.flags("doubtful")
    settled = np.intersect1d(pair[is_signed & is_split], pair[is_signed & ~is_split])
    return np.isin(pair, np.append(both_ways, np.setdiff1d(pair[is_split], settled))) & on_activity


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


def _site_effects(
    stated: tuple[Ints, Floats], usual: Floats, borrowed: tuple[Ints, Floats]
) -> Floats:
    """Return 1 for each site that activates its protein, -1 if it inhibits, and 0 if unknown.

    A kinase that inhibits its substrate does so through an inhibiting site, and a phosphatase that
    inhibits does so through an activating one. The first argument with an answer decides.

    Parameters
    ----------
    stated
        The site of each edge that names one, and the effect that the edge's own sign implies.
    usual
        Each site's entry in `USUAL_EFFECTS`, or 0.
    borrowed
        The site of each enzyme's arc, and the effect that the parallel edges imply. These count
        only for a site with no sign of its own, and only where none contradicts another.
    """
    site, votes = borrowed
    up, down = (np.bincount(site, votes == way, len(usual)) > 0 for way in (1, -1))
    has_sign = np.bincount(stated[0], stated[1] != 0, len(usual)) > 0
    consensus = consensus_sign(*stated)
    return np.select([consensus != 0, usual != 0, ~has_sign], [consensus, usual, up * 1.0 - down])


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
