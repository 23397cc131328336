"""Detect transcriptional edges in networks and pathways that do not mark them."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from cyplugin.base.package_data import packaged_toml
from cyplugin.base.wording import counted
from cyplugin.inputs.pathways.diagram import is_diagram
from cyplugin.model import vocabulary
from cyplugin.model.network import Network
from engine.base import Bools
from engine.graph import incidence, square

if TYPE_CHECKING:
    from cyplugin.inputs.genes.matching import Matcher

_GENES = packaged_toml(__package__, "transcription.toml")
_WELL_STUDIED, _SIGNALLING = set(_GENES["well_studied"]), set(_GENES["signalling"])
_LEAST_FACTORS, _LEAST_SHARE = 5, 0.1


def with_factors(network: Network) -> Network:
    """Mark a directed or signed network as transcriptional, if its sources are known factors."""
    is_settled = (
        network.stated.transcriptional
        or network.stated.directed is False
        or vocabulary.first("transcriptional_column", network.edges.columns)
        or vocabulary.first("curated_column", network.nodes.columns)
    )
    if is_settled or not _only_factors_act(network):
        return network
    stated = replace(network.stated, directed=True, transcriptional=True)
    marked = replace(network, stated=stated)
    read = marked.interactions
    if not read.directed.all() or not (network.stated.directed or {1, -1} <= set(read.sign)):
        return network
    return replace(marked, read_as=(*network.read_as, "its sources are transcription factors"))


def _only_factors_act(network: Network) -> bool:
    counts, labels = np.bincount(network.source), np.asarray(network.labels)
    known = []
    for node in np.argsort(-counts)[: np.count_nonzero(counts)]:  # hubs first, to stop early
        if (name := labels[node].upper()) in _SIGNALLING:
            return False
        if name in _WELL_STUDIED:
            known.append(counts[node])
    return len(known) >= _LEAST_FACTORS and bool(sum(known) >= _LEAST_SHARE * counts.sum())


def open_arrows(network: Network) -> Bools:
    """Mark the plain arrows of a curated pathway, which may or may not mean transcription."""
    if not is_diagram(network) or vocabulary.first("transcriptional_column", network.edges.columns):
        return np.zeros(len(network.edges), dtype=bool)
    read = network.interactions
    is_plain = np.array([vocabulary.is_a("plain_arrow_type", row.type) for row in read.rows], bool)
    is_open = is_plain[read.group] & ~read.transcriptional
    return np.asarray(is_open & (network.choices.transcriptional is None))


def with_targets(matcher: "Matcher", factors: Network) -> Network:
    """Mark a pathway's plain arrows as transcriptional where a regulon has them with that sign.

    `matcher` holds the pathway, and `factors` is a network such as CollecTRI.
    """
    network = matcher.network
    match = matcher.link(factors.name, np.asarray(factors.names, dtype=object))
    shape = len(network.nodes), len(factors.nodes)
    is_gene = incidence(match.nodes, match.rows, shape)
    signs = square(shape[1], factors.source, factors.target, factors.interactions.sign)
    known = (is_gene[network.source] @ signs).multiply(is_gene[network.target]).sum(axis=1)
    is_known = open_arrows(network) & (known * network.interactions.sign > 0)
    if not is_known.any():
        return network
    arrow = counted(int(is_known.sum()), "arrow")
    return replace(
        network,
        edges=network.edges.assign(transcriptional=np.where(is_known, "true", "")),
        read_as=(*network.read_as, f"{arrow} from a factor to its target in {factors.name}"),
    )
