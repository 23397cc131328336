"""Expanding the complexes that a network names after their members, such as ITGA5_ITGB1."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

import numpy as np
import pandas as pd

from cyplugin.base import limits
from cyplugin.base.errors import InputError
from cyplugin.base.wording import counted
from cyplugin.inputs.networks import layouts
from cyplugin.model import vocabulary
from cyplugin.model.cells import text
from cyplugin.model.network import Drawn, Network
from engine.base import Ints
from engine.graph import incidence

_MEMBER = re.compile(r"CHEBI[_:]\d+|[A-Za-z][^_]+")
_UBIQUITIN = {"UBB", "UBC", "UBA52", "RPS27A"}


def open_complexes(network: Network) -> Network:
    """Replace each complex by its members, where the layout names complexes after them.

    Edges that then say the same become one. A protein that carries ubiquitin is no complex, and its
    edges are left out: OmniPath has one from every loaded E2 to every E3, which tell of neither.
    """
    if network.drawn or not any(layout.complexes for layout in layouts.of(network)):
        return network
    nodes, names = network.nodes, network.names.to_numpy()
    ids = text(nodes["accession"]) if "accession" in nodes else np.full(len(names), "COMPLEX:")
    groups = [
        _members(name) if "_" in name and accession.startswith("COMPLEX:") else [name]
        for name, accession in zip(names.tolist(), ids.tolist(), strict=True)
    ]
    if not (is_complex := np.array([len(group) > 1 for group in groups])).any():
        return network
    groups = [[] if len(group) == 2 and _UBIQUITIN & set(group) else group for group in groups]
    single = np.flatnonzero(~is_complex)
    if len(set(names[single])) < len(single):
        return network  # nodes of one name, as Cytoscape allows, cannot be told apart

    # The new nodes are the old ones that are no complex, and then any further members.
    codes, all_names = pd.factorize(np.array([*names[single], *chain(*groups)], dtype=object))
    sizes = np.array([len(group) for group in groups])
    row, source, target = _member_pairs(network, codes[len(single) :], sizes)
    edge, edges, first = _without_repeats(network, row, source * len(all_names) + target)
    described = nodes.iloc[single].reset_index(drop=True).reindex(range(len(all_names)))
    node_of = np.full(len(names), -1)
    node_of[single] = codes[: len(single)]
    return replace(
        network,
        nodes=described.assign(name=all_names),
        edges=edges,
        source=source[first],
        target=target[first],
        drawn=Drawn(network, node_of, np.column_stack([row, edge])),
        read_as=(*network.read_as, *_account(network, sizes)),
    )


def _member_pairs(network: Network, members: Ints, sizes: Ints) -> tuple[Ints, Ints, Ints]:
    """Join each member of an edge's source to each member of its target.

    `members` lists the new nodes of each old node in turn, and `sizes` says how many each has.
    Returns, for each new edge, its row in `network.edges`, its source and its target.
    """
    counts = sizes[network.source] * sizes[network.target]
    if counts.sum() > limits.MAX_EDGES:
        raise InputError(
            f"With its complexes opened, {network.name} has more than the limit of "
            f"{limits.MAX_EDGES:,} edges."
        )
    row = np.repeat(np.arange(len(counts)), counts)
    old_source, old_target = network.source[row], network.target[row]
    within_edge = np.arange(len(row)) - (np.cumsum(counts) - counts)[row]
    of_source, of_target = np.divmod(within_edge, sizes[old_target])
    starts = np.cumsum(sizes) - sizes
    source = members[starts[old_source] + of_source]
    target = members[starts[old_target] + of_target]
    # A complex that acts on its own member does not make that member act on itself.
    kept = (source != target) | (counts[row] == 1)
    return row[kept], source[kept], target[kept]


def _account(network: Network, sizes: Ints) -> Iterator[str]:
    """Say what was done to `network`, whose nodes have `sizes` members, for `Network.read_as`."""
    if opened := int((sizes > 1).sum()):
        noun = "complex" if opened == 1 else "complexes"
        yield f"the edges of {opened:,} {noun} reach each member"
    if loaded := int((sizes[network.pairs] == 0).any(axis=1).sum()):
        yield f"{counted(loaded, 'edge')} of enzymes loaded with ubiquitin left out"


def _without_repeats(network: Network, row: Ints, pair: Ints) -> tuple[Ints, pd.DataFrame, Ints]:
    """Merge the opened edges that say the same of a pair of members, and pool their evidence.

    Each has its `row` in `network.edges`, and a number for its `pair` of ends. Returns the merged
    edge of each, the table of merged edges, and the first opened edge of each of those.
    """
    keys = network.edges.filter(["doubtful", "disputed"]).assign(
        meaning=network.interactions.group, sites=network.effects.site_list
    )
    keys = keys.iloc[row].assign(pair=pair)
    edge = np.asarray(keys.groupby(list(keys), sort=False, dropna=False).ngroup(), dtype=np.intp)
    first = np.unique(edge, return_index=True)[1]
    edges = network.edges.iloc[row[first]].reset_index(drop=True)
    merged = np.bincount(edge) > 1
    pooled = network.evidence.pooled(incidence(edge, row, (len(first), len(network.edges)))[merged])
    for kind, field in (("reference_column", "papers"), ("database_column", "databases")):
        if column := vocabulary.first(kind, edges.columns):
            cells = edges[column].to_numpy(dtype=object, copy=True)
            cells[merged] = [";".join(getattr(evidence, field)) for evidence in pooled]
            edges[column] = cells
    return edge, edges, first


def _members(name: str) -> list[str]:
    """Split the name of a complex.

    >>> _members("ITGA5_ITGB1"), _members("C4B_2")
    (['ITGA5', 'ITGB1'], ['C4B_2'])
    """
    members = list(dict.fromkeys(_MEMBER.findall(name.removeprefix("COMPLEX:"))))
    return members if len(members) > 1 else [name]
