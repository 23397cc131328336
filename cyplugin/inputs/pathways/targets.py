"""Which of a pathway's arrows lead from a transcription factor to its target."""

from dataclasses import replace

import numpy as np

from cyplugin.base.wording import counted
from cyplugin.inputs.genes.matching import Matcher
from cyplugin.inputs.pathways.diagram import is_diagram
from cyplugin.model import vocabulary
from cyplugin.model.network import Network
from engine.base import Bools
from engine.graph import marking, square


def open_arrows(network: Network) -> Bools:
    """Mark the lines of a curated pathway that could mean transcription, but do not say so."""
    if not is_diagram(network) or vocabulary.first("transcriptional_column", network.edges.columns):
        return np.zeros(len(network.edges), dtype=bool)
    read = network.interactions
    is_plain = np.array([vocabulary.is_a("plain_arrow_type", row.type) for row in read.rows], bool)
    is_open = is_plain[read.group] & ~read.transcriptional
    return np.asarray(is_open & (network.choices.transcriptional is None))


def with_targets(matcher: Matcher, factors: Network) -> Network:
    """Mark as transcriptional the open arrows that `factors` has too, with the same sign."""
    network = matcher.network
    match = matcher.link(factors.name, np.asarray(factors.names, dtype=object))
    shape = len(network.nodes), len(factors.nodes)
    is_gene = marking(match.nodes, match.rows, shape)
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
