"""Match the sites that rows name to those that the network knows."""

import tomllib
from collections import defaultdict
from dataclasses import dataclass
from importlib.resources import files
from itertools import chain

import numpy as np
import pandas as pd

from cyplugin.analyses.explain.prior import Knowledge
from cyplugin.inputs.genes.accounting import PANEL
from cyplugin.model.measurements import Features
from engine.base import Floats, Ints

NEARBY = 5
"""How many residues an antibody's numbering may be off."""

_ALIASES, _EFFECTS = (
    tomllib.loads(files(__package__).joinpath(name).read_text(encoding="utf-8"))
    for name in ("aliases.toml", "effects.toml")
)


@dataclass(frozen=True)
class SiteMatch:
    """Each pair of a row and a protein, with each known site that the row measures there."""

    pair: Ints
    site: Ints
    renumbered: list[str]
    """Such as "RPS6KB1 T389 as T412"."""


def are_antibodies(features: Features) -> bool:
    """Tell a panel: a small table that has total proteins beside its sites, or writes pS473."""
    modified = features.kinds == "site"
    if len(features) > PANEL or not modified.any():
        return False
    written = zip(features.labels[modified], features.sites[modified], strict=True)
    named = [any(f"p{site}" in label for own in sites for site in own) for label, sites in written]
    return bool(modified.mean() < 0.9 or np.mean(named) > 0.5)


def match_sites(known: Knowledge, features: Features, row: Ints, protein: Ints) -> SiteMatch:
    """Match exactly. Only an antibody's site may go by an alias or a number nearby."""
    labels, loosely = known.network.labels.to_numpy(), are_antibodies(features)
    sites_of = defaultdict[int, dict[str, int]](dict)
    for site, key in enumerate(
        zip(known.prior.site_protein.tolist(), known.site_names, strict=True)
    ):
        sites_of[key[0]][key[1]] = site
    pairs = np.flatnonzero((features.kinds[row] == "site") & np.isin(protein, list(sites_of)))
    found, renumbered = [], []
    rows = features.genes[row[pairs]], features.sites[row[pairs]]
    for pair, node, genes, sites in zip(
        pairs.tolist(), protein[pairs].tolist(), *rows, strict=True
    ):
        gene, own = labels[node], sites_of[node]
        if not loosely and own.keys().isdisjoint(chain.from_iterable(sites)):
            continue
        for name in _named(genes, sites, gene):
            for taken in _numberings(gene, name, own) if loosely else own.keys() & {name}:
                found.append((pair, own[taken]))
                renumbered += [f"{gene} {name} as {taken}"] * (taken != name)
    pair_of, site_of = np.array(found, dtype=np.intp).reshape(-1, 2).T
    return SiteMatch(pair_of, site_of, list(dict.fromkeys(renumbered)))


def usual_effects(features: Features, row: Ints, genes: np.ndarray) -> Floats:
    """Look up what the sites of some rows do to their `genes`, in the list of common ones."""
    effects = np.zeros(len(row))
    for way, listed in ((1, _EFFECTS["activates"]), (-1, _EFFECTS["inhibits"])):
        for pair in np.flatnonzero(pd.Index(genes).isin(listed)).tolist():
            k, gene = row[pair], genes[pair]
            named = _named(features.genes[k], features.sites[k], gene)
            names = {*named, *map(_ALIASES.get(gene, {}).get, named)}
            effects[pair] += way * (not names.isdisjoint(listed[gene].split()))
    return effects


def _named(genes: tuple[str, ...], sites: tuple[tuple[str, ...], ...], gene: str) -> list[str]:
    """List a row's sites on one gene or, if it calls that by another name, on any."""
    own = [its for name, its in zip(genes, sites, strict=False) if name == gene] or sites
    return list(dict.fromkeys(site for its in own for site in its))


def _numberings(gene: str, site: str, known: dict[str, int]) -> list[str]:
    """Find a site as it is written and under its listed alias, or else the only one nearby.

    >>> _numberings("RPS6KB1", "T389", {"T390": 0, "T412": 1}), _numberings("X", "S7", {"S9": 0})
    (['T412'], ['S9'])
    """
    alias = _ALIASES.get(gene.upper(), {}).get(site)
    if alias or site in known:
        return [name for name in (site, alias) if name in known]
    near = [s for s in known if s[0] == site[0] and abs(int(s[1:]) - int(site[1:])) <= NEARBY]
    return near if len(near) == 1 else []
