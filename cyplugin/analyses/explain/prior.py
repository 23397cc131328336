"""What a network knows of sites and their effects, as the engine takes it."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from cyplugin.model import vocabulary
from cyplugin.model.cells import column_text, is_true, words_of
from cyplugin.model.network import Network
from cyplugin.model.network.mechanisms import (
    DEPHOSPHORYLATION,
    OTHER,
    PHOSPHORYLATION,
    TRANSCRIPTION,
)
from engine.base import Bools, Floats, Ints
from engine.response_map import Prior
from engine.statistics.agreement import predicted


@dataclass(frozen=True)
class Knowledge:
    """A network, with its sites numbered."""

    network: Network
    prior: Prior
    site_names: np.ndarray
    """Such as "S473", for each of the prior's sites."""
    doubtful: int
    """How many edges were left out."""


def knowledge_of(network: Network) -> Knowledge:
    """Give each edge an arc for each site that it names, or else for each way that it leads."""
    network.require_direction()
    read, effects, size = network.interactions, network.effects, len(network.nodes)
    adds = _adds(effects.mechanism, effects.sites)
    doubtful = words_of(network.edges, vocabulary.first("doubtful_column", network.edges.columns))
    is_sure = ~doubtful.where(is_true)
    edge, names = _one_site_each(np.where(is_sure & (adds != 0), effects.sites, ""))
    codes, words = pd.factorize(names)
    site, keys = pd.factorize(network.target[edge] * len(words) + codes)
    site_protein, name = np.divmod(keys, max(len(words), 1))

    pair = network.source * size + network.target
    on_activity = ~effects.on_amount | (adds != 0)
    is_vague = np.isin(pair, pair[edge]) & on_activity & read.directed
    plain = np.flatnonzero(is_sure & ~is_vague)
    back = plain[~read.directed[plain]]
    rows = np.concatenate([edge, plain, back])
    source, target = np.concatenate(
        [network.pairs[np.append(edge, plain)], network.pairs[back, ::-1]]
    ).T
    cited = column_text(network.edges, "reference_column")
    papers = np.fromiter((cell.count(";") + 1 for cell in cited), float, len(cited))
    prior = Prior(
        proteins=size,
        source=source,
        target=target,
        sign=np.append(adds[edge], read.sign[rows[len(edge) :]]),
        weight=papers[rows],
        site=np.pad(site, (0, len(rows) - len(edge)), constant_values=-1),
        on_amount=effects.on_amount[rows],
        transcribes=effects.mechanism[rows] == TRANSCRIPTION,
        site_protein=site_protein,
        site_effect=_effects(network, edge, site, adds[edge], is_vague, papers[edge]),
    )
    return Knowledge(network, prior, np.asarray(words, dtype=object)[name], int((~is_sure).sum()))


def _adds(mechanism: np.ndarray, sites: np.ndarray) -> Floats:
    """Return 1 for a kinase and -1 for a phosphatase. Sites with no mechanism are a kinase's."""
    adds = (mechanism == PHOSPHORYLATION) * 1.0 - (mechanism == DEPHOSPHORYLATION)
    return np.asarray(adds if adds.any() else ((mechanism == OTHER) & (sites != "")) * 1.0)


def _one_site_each(cells: np.ndarray) -> tuple[Ints, np.ndarray]:
    edges = np.flatnonzero(cells != "")
    counts = [cell.count(";") + 1 for cell in cells[edges]]
    names = ";".join(cells[edges]).split(";") if len(edges) else []
    return np.repeat(edges, counts), np.array(names, dtype=object)


def _effects(
    network: Network, edge: Ints, site: Ints, adds: Floats, is_vague: Bools, papers: Floats
) -> Floats:
    """Go by the signs of a site's edges: a kinase that inhibits does so by an inhibiting site.

    If none has a sign, each takes that of the other edges between its two proteins. Where those
    disagree, their papers decide.
    """
    sign, pairs = network.interactions.sign, network.pairs @ [len(network.nodes), 1]
    pair, borrowed = pd.factorize(pairs[is_vague])[0], np.zeros(len(sign))
    borrowed[is_vague] = mean_sign(pair, sign[is_vague])[pair]
    own, by_vote, by_papers = (
        mean_sign(site, signs * adds)
        for signs in (sign[edge], borrowed[edge], borrowed[edge] * papers)
    )
    return np.select(
        [np.bincount(site, sign[edge] != 0) > 0, by_vote != 0], [own, by_vote], by_papers
    )


def mean_sign(group: Ints, signs: Floats, count: int = 0) -> Floats:
    """Return the sign that has three quarters of each group's weight, if one has.

    >>> mean_sign(np.array([0, 0, 1, 1]), np.array([-1.0, 0, 1, -1]))
    array([-1.,  0.])
    """
    total, signed = (np.bincount(group, part, count) for part in (signs, np.abs(signs)))
    return predicted(total / np.maximum(signed, 1))
