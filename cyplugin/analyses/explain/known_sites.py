"""Matching measured sites to the sites that a network knows, and what well-known sites do."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from cyplugin.analyses.explain.prior import USUAL_EFFECTS, PriorKnowledge
from cyplugin.base.errors import InputError
from cyplugin.base.options import GET_SEQUENCES
from cyplugin.base.options.tables import SPECIES
from cyplugin.base.package_data import packaged_toml
from cyplugin.base.wording import say
from cyplugin.model.matches import MatchedAssay, MatchedExperiment
from cyplugin.model.sites import Site, sites_in
from cyplugin.resources.versions import is_rerun
from engine.base import Bools, Floats, Ints

NEARBY = 5
"""How many residues an antibody's numbering may be off."""

_MOSTLY_SITES = 0.9
"""With more than this share of sites, a table has too few other rows to be worth analysing."""

_ALIASES = packaged_toml(__package__, "aliases.toml")


@dataclass(frozen=True)
class SiteMatch:
    """Links from (feature, protein) pairs to the known sites that they measure."""

    pair: Ints
    site: Ints
    """With `pair`, the position of a pair, and that of its site in `PriorKnowledge.sites`."""
    renumbered: list[str]
    """Such as "RPS6KB1 T389 as T412"."""

    def restricted_to(self, is_kept: Bools) -> "SiteMatch":
        """Keep the links of the pairs in a mask, and number those pairs anew."""
        position, links = np.cumsum(is_kept) - 1, is_kept[self.pair]
        return replace(self, pair=position[self.pair[links]], site=self.site[links])


def match_sites(prior: PriorKnowledge, matched: MatchedAssay, links: Ints) -> SiteMatch:
    """Find the network's sites that some `links` between a feature and a node measure.

    Sites match exactly. Only an antibody's may go by a listed alias, or by a number nearby.

    Parameters
    ----------
    prior
        The network's sites.
    matched
        The assay, with its sites in the numbering of the network's proteins.
    links
        Positions among the links of `matched`. They are the pairs of the result.
    """
    genes = prior.network.labels.to_numpy()
    is_loose = matched.features.are_antibodies and not matched.facts.placement.differ
    sites_of = defaultdict[int, dict[Site, int]](dict)
    for number, node in enumerate(prior.arcs.site_protein.tolist()):
        sites_of[node][prior.sites[number]] = number
    protein, measured = matched.node[links], matched.sites[links]
    pairs = np.flatnonzero(np.isin(protein, list(sites_of)))
    found, renumbered = [], []
    for pair, node in zip(pairs.tolist(), protein[pairs].tolist(), strict=True):
        gene, known = genes[node], sites_of[node]
        for site in measured[pair]:
            for match in _numberings(gene, site, known) if is_loose else [site]:
                if match in known:
                    found.append((pair, known[match]))
                if match != site:
                    renumbered.append(f"{gene} {site} as {match}")
    pair_of, site_of = np.array(found, dtype=np.intp).reshape(-1, 2).T
    return SiteMatch(pair_of, site_of, list(dict.fromkeys(renumbered)))


def usual_effects(sites: np.ndarray, genes: np.ndarray) -> Floats:
    """Return 1 for each gene whose `sites` activate it, and -1 if they inhibit it.

    Only the well-known sites of `effects.toml` count. The rest get 0.
    """
    effects = np.zeros(len(genes))
    for k in np.flatnonzero(pd.Index(genes).isin([gene for gene, _ in USUAL_EFFECTS])):
        aliases = (alias for site in sites[k] for alias in _aliases(genes[k], site))
        effects[k] = sum({USUAL_EFFECTS.get((genes[k], site), 0) for site in (*sites[k], *aliases)})
    return effects


def require_sequences(prior: PriorKnowledge, data: MatchedExperiment) -> None:
    """Raise if all rows are sites of another species, and the sequences to place them are missing.

    A rerun is exempt, since it uses no resource that its first run lacked.
    """
    for matched in data.assays:
        facts, is_site = matched.facts.placement, matched.features.is_site
        if not (facts.differ and facts.lacks_sequences and is_site.mean() > _MOSTLY_SITES):
            return
    if prior.sites and not is_rerun():
        raise InputError(
            f"The sites in {data.facts.table} are of another species than those of "
            f"{data.network.name}, which numbers them differently. ",
            say("To place them by sequence, use {} once. ", GET_SEQUENCES),
            say("If the species is the same, give {}.", SPECIES),
        )


def _aliases(gene: str, site: Site) -> tuple[Site, ...]:
    """Return the number that databases give to a site which antibodies number otherwise."""
    return sites_in(_ALIASES.get(gene.upper(), {}).get(str(site), ""))


def _numberings(gene: str, site: Site, known: Collection[Site]) -> list[Site]:
    """Find a site among the `known` as written and by its alias, or else the only one nearby.

    >>> _numberings("RPS6KB1", Site("T", 389), sites_in("T390 T412"))
    [Site(residue='T', position=412)]
    >>> _numberings("X", Site("S", 7), sites_in("S9"))
    [Site(residue='S', position=9)]
    """
    aliases = _aliases(gene, site)
    if aliases or site in known:
        return [one for one in (site, *aliases) if one in known]
    near = [
        one
        for one in known
        if one.residue == site.residue and abs(one.position - site.position) <= NEARBY
    ]
    return near if len(near) == 1 else []
