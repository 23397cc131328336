"""An assay's features as nodes of the response map. None is merged with another."""

from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from cyplugin.analyses.explain.known_sites import SiteMatch, match_sites, usual_effects
from cyplugin.analyses.explain.nodes import Nodes
from cyplugin.analyses.explain.prior import PriorKnowledge, consensus_sign
from cyplugin.model.experiment import Assay, Experiment, on_or_off
from cyplugin.model.matches import MatchedExperiment
from cyplugin.model.measurements import feature_labels
from engine.base import Floats, Ints
from engine.response_map import Prior, Readouts, Role

_EFFECT_WORDS = np.array(["", "activates", "inhibits"], dtype=object)
"""Indexed by a site's effect: 0, 1 or -1."""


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

    @property
    def node_rows(self) -> Ints:
        """The rows of the table that become nodes, in the order of `nodes`."""
        return np.unique(self.row)

    def restricted_to(self, rows: Ints) -> "MatchedFeatures":
        """Keep only the pairs of some `rows` of the table."""
        is_kept = np.isin(self.row, rows)
        return replace(
            self,
            row=self.row[is_kept],
            protein=self.protein[is_kept],
            link=self.link[is_kept],
            sites=self.sites.restricted_to(is_kept),
        )

    def with_values(self, assay: Assay) -> "MatchedFeatures":
        """Keep the pairs, but take the values from another `assay` of the same features."""
        matched = replace(self.data.matched, assay=assay)
        data = replace(self.data, experiment=Experiment((assay,)), assays=(matched,))
        return replace(self, data=data)

    def nodes(self) -> Nodes:
        """Make a node of each feature that has a value and matches a protein."""
        assay, sites = self.data.assay, self.sites
        rows, node = np.unique(self.row, return_inverse=True)
        effect, node_effect = self._effects(rows, node)

        # Most sites of a phosphoproteome are unknown. Those that stay as they are lead nowhere.
        is_unchanged = ~assay.changed[:, self.row].any(axis=0)
        is_unknown = (effect == 0) & (np.bincount(sites.pair, minlength=len(node)) == 0)
        roles = self.roles
        roles[(roles == Role.SITE) & is_unknown & is_unchanged] = Role.IDLE

        value = assay.change[:, rows]
        return Nodes.of(
            self._describe(rows, node, node_effect),
            Readouts(len(rows), node, self.protein, roles, effect, node[sites.pair], sites.site),
            value,
            shrunken=assay.shrunken[:, rows],
            moves=np.where(assay.changed[:, rows], np.sign(value), 0.0),
            p=None if assay.raw_p is None else assay.raw_p[:, rows],
            fdr=None if assay.fdr is None else assay.fdr[:, rows],
            samples=assay.replicates.log2[:, rows] if assay.replicates else None,
        )

    def _effects(self, rows: Ints, node: Ints) -> tuple[Floats, Floats]:
        """Return the effect on its protein's activity of each pair, and of each node's site.

        It is 1 for activation, -1 for inhibition and 0 if unknown. The user's annotation overrules
        the network. `rows` is `node_rows`, and `node` each pair's position in it.
        """
        matched, arcs = self.data.matched, self.prior.arcs
        if len(arcs.site_protein):
            effect = consensus_sign(self.sites.pair, arcs.site_effect[self.sites.site], len(node))
        else:
            effect = usual_effects(matched.sites[self.link], self.labels[self.protein])
        annotated = matched.features.effects[self.row]
        effect = np.where(annotated == 0, effect, annotated)
        # An antibody's site does the same to each paralogue, whichever the network knows it of.
        shared = consensus_sign(node, effect, len(rows))
        effect = np.where(effect == 0, shared[node], effect)
        is_site = self.kinds[rows] == "site"
        return np.where(is_site[node], effect, 1.0), np.where(is_site, shared, 0.0)

    def _describe(self, rows: Ints, node: Ints, node_effect: Floats) -> pd.DataFrame:
        """Make `Nodes.about`. The arguments are those of `_effects`, and its second result."""
        matched, count = self.data.matched, len(rows)
        features = matched.features.take(rows)
        genes = _listed(node, self.prior.network.labels.to_numpy()[self.protein], count)
        symbols = _grouped(node, self.labels[self.protein], count)
        about = pd.DataFrame({"name": features.labels, "genes": genes, "kind": self.kinds[rows]})
        about["label"] = feature_labels(features, symbols, matched.features.are_antibodies)
        if matched.facts.placement.renumbered:
            about["label"] += list(map(matched.renumbering, _grouped(node, self.link, count)))
        about["label"] += on_or_off(self.data.assay.change[:, rows])
        if (self.kinds[rows] == "site").any():
            names = np.array(list(map(str, self.prior.sites)), dtype=object)[self.sites.site]
            about["known_sites"] = _listed(node[self.sites.pair], names, count)
            about["effect"] = _EFFECT_WORDS[node_effect.astype(np.intp)]
        return about


def _roles(prior: Prior, kinds: np.ndarray, protein: Ints) -> Ints:
    """Return the `Role` of measurements of these `kinds`, each on its `protein`.

    If the network has no arcs onto sites or amounts, such a measurement stands for its protein.
    """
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
