"""An assay's features as nodes of the response map. None is merged with another."""

import tomllib
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from importlib.resources import files
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from cyplugin.analyses.explain.nodes import Nodes
from cyplugin.analyses.explain.prior import USUAL_EFFECTS, PriorKnowledge, consensus_sign
from cyplugin.base.errors import InputError
from cyplugin.base.options import GET_SEQUENCES
from cyplugin.base.options.tables import SPECIES
from cyplugin.base.wording import say
from cyplugin.model.experiment import Features, on_or_off
from cyplugin.model.matches import MatchedAssay, MatchedExperiment
from cyplugin.model.sites import Site, sites_in
from cyplugin.resources.versions import is_rerun
from engine.base import Floats, Ints
from engine.response_map import Prior, Readouts, Role

_MOST_NAMED = 3
_MOSTLY = 0.9
_EFFECT_WORDS = np.array(["", "activates", "inhibits"], dtype=object)


@dataclass(frozen=True)
class SiteMatch:
    """Links from (feature, protein) pairs to the known sites that they measure."""

    pair: Ints
    site: Ints
    renumbered: list[str]
    """Such as "RPS6KB1 T389 as T412"."""


@dataclass(frozen=True)
class MatchedFeatures:
    """An assay's features, paired with the network's proteins and known sites."""

    prior: PriorKnowledge
    data: MatchedExperiment
    kinds: np.ndarray
    """Each row's: "rna", "protein" or "site"."""
    row: Ints
    protein: Ints
    """With `row`, the pairs of a row that has a value and a protein that it names."""
    link: Ints
    """Each pair's position among the links of `data.matched`."""
    sites: SiteMatch

    @classmethod
    def of(cls, prior: PriorKnowledge, data: MatchedExperiment) -> "MatchedFeatures":
        """Pair each feature that has a value with its proteins, and with their known sites."""
        matched, features = data.matched, data.matched.features
        used = np.flatnonzero(matched.is_measured)
        used = used[np.lexsort((matched.node[used], matched.feature[used]))]
        row, protein = matched.feature[used], matched.node[used]
        sites = match_sites(prior, matched, used)
        return cls(prior, data, features.kinds, row, protein, used, sites)

    @property
    def labels(self) -> np.ndarray:
        """What to call each protein: by the table's symbol, where the network has only IDs."""
        return self.data.matched.labels.to_numpy()

    @property
    def roles(self) -> Ints:
        """The `Role` of each pair: whether it measures a site, an amount, RNA or activity."""
        return _roles(self.prior.arcs, self.kinds[self.row], self.protein)

    def nodes(self) -> Nodes:
        """Make a node of each feature that has a value and matches a protein."""
        found, prior, sites = self.data.assay, self.prior.arcs, self.sites
        rows, feature = np.unique(self.row, return_inverse=True)
        features, is_site = self.data.matched.features.take(rows), self.kinds[rows] == "site"
        proteins = self.prior.network.labels.to_numpy()[self.protein]
        effect = consensus_sign(sites.pair, prior.site_effect[sites.site], len(feature))
        if len(prior.site_protein) == 0:
            effect = usual_effects(self.data.matched.sites[self.link], self.labels[self.protein])
        effect = np.where(features.effects[feature] == 0, effect, features.effects[feature])
        # An antibody's site does the same to each paralogue, whichever the network knows it of.
        shared = consensus_sign(feature, effect, len(rows))
        effect = np.where(is_site[feature], np.where(effect == 0, shared[feature], effect), 1.0)
        genes = _listed(feature, proteins, len(rows))
        symbols = _grouped(feature, self.labels[self.protein], len(rows))
        about = pd.DataFrame(
            {"name": features.labels, "genes": genes, "kind": self.kinds[rows]}
        ).assign(label=_labels(features, symbols, self.data.matched.features.are_antibodies))
        if self.data.matched.facts.placement.renumbered:
            links = _grouped(feature, self.link, len(rows))
            about["label"] += list(map(self.data.matched.renumbering, links))
        if is_site.any():
            named = np.array(list(map(str, self.prior.sites)), dtype=object)[sites.site]
            about["known_sites"] = _listed(feature[sites.pair], named, len(rows))
            about["effect"] = _EFFECT_WORDS[(shared * is_site).astype(np.intp)]
        value, nothing = found.change[:, rows], np.full((len(found.change), len(rows)), np.nan)
        about["label"] += on_or_off(value)
        # Most sites of a phosphoproteome are unknown. Those that stay as they are lead nowhere.
        roles, is_still = self.roles, found.changed.sum(axis=0)[self.row] == 0
        is_unknown = (effect == 0) & (np.bincount(sites.pair, minlength=len(feature)) == 0)
        roles[(roles == Role.SITE) & is_unknown & is_still] = Role.IDLE
        pairs = feature, self.protein, roles, effect
        return Nodes(
            about=about,
            readouts=Readouts(len(rows), *pairs, feature[sites.pair], sites.site),
            value=value,
            shrunken=found.shrunken[:, rows],
            moves=np.where(found.changed[:, rows], np.sign(value), 0.0),
            p=nothing if found.raw_p is None else found.raw_p[:, rows],
            fdr=nothing if found.fdr is None else found.fdr[:, rows],
            activity=nothing,
            leader=np.full(value.shape, "", dtype=object),
            echoed_by=np.full(value.shape, None),
            samples=found.replicates.log2[:, rows] if found.replicates else nothing[:0],
        )


def _roles(prior: Prior, kinds: np.ndarray, protein: Ints) -> Ints:
    """Where a network cannot reach a site or an amount, let that stand for its whole protein."""
    is_site, is_total = kinds == "site", kinds == "protein"
    role = np.select([is_site, is_total], [Role.SITE, Role.AMOUNT], Role.RNA)
    if len(prior.site_protein) == 0:
        role[is_site] = Role.MARKER
        if not prior.on_amount.any():
            role[is_total & ~np.isin(protein, protein[is_site])] = Role.MARKER
    return role


def _grouped(owner: Ints, words: np.ndarray, count: int) -> list[list[Any]]:
    """List the distinct `words` of each owner from 0 to `count` - 1. `owner` is sorted."""
    bounds, flat = np.searchsorted(owner, np.arange(count + 1)).tolist(), words.tolist()
    return [list(dict.fromkeys(flat[start:end])) for start, end in pairwise(bounds)]


def _listed(owner: Ints, words: np.ndarray, count: int) -> np.ndarray:
    """Return `_grouped` as cells of a table, with spaces between the words."""
    return np.array(list(map(" ".join, _grouped(owner, words, count))), dtype=object)


def _labels(features: Features, genes: list[list[str]], antibodies: bool) -> list[str]:
    """Label an antibody by its name, and any other feature by its `genes` and sites."""
    if antibodies:
        return [label.replace("_", " ") for label in features.labels]
    ends = ("/".join(map(str, one.sites[0])) if one.sites else one.modification for one in features)
    labels = [f"{_group_label(own)} {end}".strip() for own, end in zip(genes, ends, strict=True)]
    # One site on peptides with one and with two phosphates is two features, such as "S235_M2".
    forms = pd.Series(features.modifications).groupby(labels).transform("nunique").to_numpy()
    for k in np.flatnonzero((forms > 1) & (features.modifications != "")):
        labels[k] = f"{_group_label(genes[k])} {features.modifications[k].replace('_', ' ')}"
    return labels


def _group_label(genes: list[str]) -> str:
    """Name a protein group so that it fits in a box.

    >>> _group_label(["AKT1", "AKT2", "AKT3"]), _group_label(["H2BC4", "H2BC5", "H2BC9", "H2BC12"])
    ('AKT1/AKT2/AKT3', 'H2BC4/H2BC5/...')
    """
    return "/".join(genes if len(genes) <= _MOST_NAMED else [*genes[: _MOST_NAMED - 1], "..."])


NEARBY = 5
"""How many residues an antibody's numbering may be off."""

_ALIASES = tomllib.loads(files(__package__).joinpath("aliases.toml").read_text(encoding="utf-8"))


def match_sites(prior: PriorKnowledge, matched: MatchedAssay, links: Ints) -> SiteMatch:
    """Find the network's sites that some `links` between a feature and a node measure.

    Sites match exactly. Only an antibody's may go by a listed alias, or by a number nearby.
    """
    labels, placement = prior.network.labels.to_numpy(), matched.facts.placement
    loosely = matched.features.are_antibodies and not placement.differ
    sites_of = defaultdict[int, dict[Site, int]](dict)
    for number, node in enumerate(prior.arcs.site_protein.tolist()):
        sites_of[node][prior.sites[number]] = number
    protein, sites = matched.node[links], matched.sites[links]
    pairs = np.flatnonzero(np.isin(protein, list(sites_of)))
    found, renumbered = [], []
    for pair, node, placed in zip(
        pairs.tolist(), protein[pairs].tolist(), sites[pairs], strict=True
    ):
        gene, own = labels[node], sites_of[node]
        for site in placed:
            for taken in _numberings(gene, site, own) if loosely else [site] * (site in own):
                found.append((pair, own[taken]))
                renumbered += [f"{gene} {site} as {taken}"] * (taken != site)
    pair_of, site_of = np.array(found, dtype=np.intp).reshape(-1, 2).T
    return SiteMatch(pair_of, site_of, list(dict.fromkeys(renumbered)))


def usual_effects(sites: np.ndarray, genes: np.ndarray) -> Floats:
    """Return 1 for each gene whose `sites` activate it, and -1 if they inhibit it.

    Only the well-known sites of `effects.toml` count. The rest get 0.
    """
    effects = np.zeros(len(genes))
    for k in np.flatnonzero(pd.Index(genes).isin([gene for gene, _ in USUAL_EFFECTS])):
        own = {*sites[k], *(alias for site in sites[k] for alias in _aliases(genes[k], site))}
        effects[k] = sum({USUAL_EFFECTS.get((genes[k], site), 0) for site in own})
    return effects


def require_sequences(prior: PriorKnowledge, data: MatchedExperiment) -> None:
    """Raise if all rows are sites of another species, and the sequences to place them are missing.

    A rerun is exempt, since it uses no resource that its first run lacked.
    """
    for matched in data.assays:
        facts, is_site = matched.facts.placement, matched.features.is_site
        if not (facts.differ and facts.lacks_sequences and is_site.mean() > _MOSTLY):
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
