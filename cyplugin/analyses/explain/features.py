"""The rows of a table as nodes of the map. None is merged with another."""

import tomllib
from collections import defaultdict
from dataclasses import dataclass
from importlib.resources import files
from itertools import chain

import numpy as np
import pandas as pd

from cyplugin.analyses.explain.nodes import Nodes
from cyplugin.analyses.explain.prior import Knowledge, mean_sign
from cyplugin.inputs.experiment import PANEL
from cyplugin.model.experiment import Features
from cyplugin.model.sites import modification_in
from cyplugin.model.values import Values
from engine.base import Floats, Ints
from engine.response_map import Prior, Readouts, Role

_MOST_PROTEINS = 5_000
"""A longer table that does not say what it measures is taken for RNA."""

_MOST_NAMED = 3
_EFFECT_WORDS = np.array(["", "activates", "inhibits"], dtype=object)


@dataclass(frozen=True)
class SiteMatch:
    """Each pair of a row and a protein, with each known site that the row measures there."""

    pair: Ints
    site: Ints
    renumbered: list[str]
    """Such as "RPS6KB1 T389 as T412"."""


@dataclass(frozen=True)
class Placed:
    """Where the rows of a table are in the network."""

    known: Knowledge
    data: Values
    kinds: np.ndarray
    """Each row's: "rna", "protein" or "site"."""
    row: Ints
    protein: Ints
    """With `row`, the pairs of a row that has a value and a protein that it names."""
    sites: SiteMatch

    @classmethod
    def of(cls, known: Knowledge, data: Values) -> "Placed":
        """Match the sites, and settle what the rows measure."""
        features, links, prior = data.measurements.features, data.rows.links, known.prior
        used = np.flatnonzero(data.measurements.has_value[links.row])
        used = used[np.lexsort((links.node[used], links.row[used]))]
        row, protein = links.row[used], links.node[used]
        is_rna = len(features) > _MOST_PROTEINS or 2 * prior.transcribes.sum() > len(prior.source)
        kinds = features.kinds.copy()
        kinds[kinds == "unknown"] = "rna" if is_rna else "protein"
        return cls(known, data, kinds, row, protein, match_sites(known, features, row, protein))

    @property
    def labels(self) -> np.ndarray:
        """What to call each protein: by the table's symbol, where the network has only IDs."""
        is_by_site = self.data.measurements.features.distinct  # those labels name a site
        return (self.known.network if is_by_site else self.data).labels.to_numpy()

    @property
    def roles(self) -> Ints:
        """What each pair tells of its protein."""
        return _roles(self.known.prior, self.kinds[self.row], self.protein)

    def nodes(self) -> Nodes:
        """Make a node of each row that has a place."""
        found, prior, sites = self.data.measurements, self.known.prior, self.sites
        rows, feature = np.unique(self.row, return_inverse=True)
        features, is_site = found.features.take(rows), self.kinds[rows] == "site"
        proteins = self.known.network.labels.to_numpy()[self.protein]
        effect = mean_sign(sites.pair, prior.site_effect[sites.site], len(feature))
        if len(prior.site_protein) == 0:
            effect = usual_effects(features, feature, proteins)
        effect = np.where(features.effects[feature] == 0, effect, features.effects[feature])
        # An antibody's site does the same to each paralogue, whichever the network knows it of.
        shared = mean_sign(feature, effect, len(rows))
        effect = np.where(is_site[feature], np.where(effect == 0, shared[feature], effect), 1.0)
        genes = _listed(feature, proteins, len(rows))
        symbols = _listed(feature, self.labels[self.protein], len(rows))
        about = pd.DataFrame(
            {"name": features.labels, "genes": genes, "kind": self.kinds[rows]}
        ).assign(label=_labels(features, symbols, are_antibodies(found.features)))
        if is_site.any():
            named = self.known.site_names[sites.site]
            about["known_sites"] = _listed(feature[sites.pair], named, len(rows))
            about["effect"] = _EFFECT_WORDS[(shared * is_site).astype(np.intp)]
        value, nothing = found.change[:, rows], np.full((len(found.change), len(rows)), np.nan)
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
            fdr=nothing if found.fdr is None else found.fdr[:, rows],
            activity=nothing,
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


def _listed(owner: Ints, words: np.ndarray, count: int) -> np.ndarray:
    """Join each owner's different words by spaces. `owner` is sorted."""
    cells = np.full(count, "", dtype=object)
    cells[owner] = words
    for k in np.flatnonzero(np.bincount(owner) > 1):
        start, end = np.searchsorted(owner, [k, k + 1])
        cells[k] = " ".join(dict.fromkeys(words[start:end]))
    return cells


def _labels(features: Features, genes: np.ndarray, antibodies: bool) -> list[str]:
    """Call an antibody by its name, and anything else by its genes and sites."""
    if antibodies:
        return [label.replace("_", " ") for label in features.labels]
    ends = (
        "/".join(sites[0]) if sites else modification_in(label) * (kind == "site")
        for sites, label, kind in zip(features.sites, features.labels, features.kinds, strict=True)
    )
    return [f"{_group(own)} {end}".strip() for own, end in zip(genes, ends, strict=True)]


def _group(genes: str) -> str:
    """Name a protein group so that it fits in a box.

    >>> _group("AKT1 AKT2 AKT3"), _group("H2BC4 H2BC5 H2BC9 H2BC12")
    ('AKT1/AKT2/AKT3', 'H2BC4/H2BC5/...')
    """
    names = genes.split(" ")
    return "/".join(names if len(names) <= _MOST_NAMED else [*names[: _MOST_NAMED - 1], "..."])


NEARBY = 5
"""How many residues an antibody's numbering may be off."""

_ALIASES, _EFFECTS = (
    tomllib.loads(files(__package__).joinpath(name).read_text(encoding="utf-8"))
    for name in ("aliases.toml", "effects.toml")
)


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
