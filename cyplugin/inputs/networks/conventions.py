"""Convert other tools' conventions to CyFlux's own, for tables, graph files and pulls alike."""

import re
from collections.abc import Mapping
from dataclasses import replace
from itertools import chain

import numpy as np
import pandas as pd

from cyplugin.base import limits
from cyplugin.base.errors import InputError
from cyplugin.base.wording import counted
from cyplugin.inputs.networks import layouts
from cyplugin.inputs.networks.layouts import Layout, column_of
from cyplugin.model import vocabulary
from cyplugin.model.cells import column_text, sample, text, words_of
from cyplugin.model.network import Drawn, Network
from cyplugin.model.network.interactions import has_default_type, type_column
from cyplugin.model.network.molecules import CHEMICAL
from engine.base import Bools, Ints
from engine.graph import marking

ARROW = re.compile(r"[<|]?-+[>|]?")
_CHEMICALS = ("CHEBI:", "chebi:", "CID:", "CIDm", "CIDs", "-1.CID", "HMDB0")
_TWO_ENDED = "FI Direction"
"""The column in which a diagram has a head at either end of each line."""


def as_laid_out(network: Network, layout: Layout) -> Network:
    """Add the standard columns, such as `transcriptional`, that the table's `layout` implies."""
    edges, nodes = network.edges, network.nodes
    types = vocabulary.first("type_column", edges.columns)
    if layout.imported and types and has_default_type(edges[types]):
        edges = edges.drop(columns=types)
    columns = dict(layout.constants)
    if vocabulary.first("mechanism_column", edges.columns):
        columns.pop("mechanism", None)
    columns |= {new: edges[column_of(edges, old)[0]] for new, old in layout.copies.items()}
    if layout.transcriptional_where:
        columns["transcriptional"] = layouts.rows_matching(edges, layout.transcriptional_where)
    marks = {
        "doubtful": _doubtful(network, layout),
        "disputed": _where(edges, layout.disputed_where),
    }
    columns |= {name: rows.astype(int) for name, rows in marks.items() if rows.any()}
    if columns:
        edges = edges.drop(columns=column_of(edges, *columns)).assign(**columns)
    if layout.names and (found := column_of(nodes, layout.names)):
        nodes = nodes.assign(name=network.names_or(text(nodes[found[0]])))
    read_as = (layout.name, *network.read_as)
    return replace(network, nodes=nodes, edges=edges, stated=layout.stated, read_as=read_as)


def _where(edges: pd.DataFrame, patterns: Mapping[str, str]) -> Bools:
    return layouts.rows_matching(edges, patterns) & bool(patterns)


def _doubtful(network: Network, layout: Layout) -> Bools:
    """Mark the rows that the `layout` does not trust to name an enzyme of their site."""
    marks = _where(network.edges, layout.doubtful_where)
    if layout.curated_only and network.evidence.has_databases:
        marks |= network.evidence.map(lambda edge: not edge.curated, bool)
    if layout.enzyme_where:
        is_none = np.array([bool(layouts.NO_ENZYMES.fullmatch(k)) for k in network.labels], bool)
        marks |= is_none[network.source] & _where(network.edges, layout.enzyme_where)
    return marks


def recognised(network: Network) -> Network:
    """Apply the layout that the edge columns match, unless the table's header already gave one."""
    if any(layout.reader != "cytoscape" for layout in layouts.of(network)):
        return network
    layout = layouts.by_edge_columns(network.edges)
    return network if layout is None else as_laid_out(network, layout)


def with_chemicals(network: Network) -> Network:
    """Give a type to the nodes that are named as chemicals are, such as CHEBI:15422."""
    names = list(map(str, network.nodes["name"].tolist()))
    if not any(map(" ".join(names).__contains__, _CHEMICALS)):
        return network
    is_chemical = np.array([name.startswith(_CHEMICALS) for name in names], dtype=bool)
    column = vocabulary.first("node_type_column", network.nodes.columns) or "type"
    types = column_text(network.nodes, "node_type_column")
    types[is_chemical & (types == "")] = CHEMICAL
    return replace(network, nodes=network.nodes.assign(**{column: types}))


def pointing_forward(network: Network) -> Network:
    """Handle the rows that point from their target to their source, such as "<-" or "bound by"."""
    edges = network.edges
    if vocabulary.first("two_ended_column", edges.columns):
        return network
    types = type_column(edges, network.choices)
    for column in filter(None, [vocabulary.first("direction_column", edges.columns), types]):
        words = set(sample(edges[column]))
        if words - {"-"} and all(map(ARROW.fullmatch, words)):
            return replace(network, edges=edges.rename(columns={column: _TWO_ENDED}))
    return network if types is None else in_active_voice(network, types)


def in_active_voice(network: Network, column: str) -> Network:
    """Turn "SRC activated by EGFR" into "EGFR activated SRC". `column` has the types."""
    codes, types = words_of(network.edges, column)
    is_passive = np.array([vocabulary.is_a("passive_type", word) for word in types], dtype=bool)
    if not is_passive.any():
        return network
    types[is_passive] = [re.sub(r"(?i)^is[\W_]|[\W_]by$", "", word) for word in types[is_passive]]
    source, target = np.where(is_passive[codes], network.pairs.T[::-1], network.pairs.T)
    edges = network.edges.assign(**{column: types[codes]})
    return replace(network, edges=edges, source=source, target=target)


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
    groups = [[] if len(own) == 2 and _UBIQUITIN & set(own) else own for own in groups]
    sizes = np.array(list(map(len, groups)))
    single = np.flatnonzero(~is_complex)
    listed, all_names = pd.factorize(np.array([*names[single], *chain(*groups)], dtype=object))
    if len(set(names[single])) < len(single):
        return network  # nodes of one name, as Cytoscape allows, cannot be told apart
    member, first = listed[len(single) :], np.cumsum(sizes) - sizes

    pairs = sizes[network.source] * sizes[network.target]
    if pairs.sum() > limits.MAX_EDGES:
        raise InputError(
            f"With its complexes opened, {network.name} has more than the limit of "
            f"{limits.MAX_EDGES:,} edges."
        )
    row = np.repeat(np.arange(len(pairs)), pairs)
    a, b = network.source[row], network.target[row]
    of_a, of_b = np.divmod(np.arange(len(row)) - (np.cumsum(pairs) - pairs)[row], sizes[b])
    source, target = member[first[a] + of_a], member[first[b] + of_b]
    # A complex that acts on its own member does not make that member act on itself.
    kept = (source != target) | (pairs[row] == 1)
    row, source, target = row[kept], source[kept], target[kept]
    edge, edges, once = _without_repeats(network, row, source * len(all_names) + target)
    own = nodes.iloc[single].reset_index(drop=True).reindex(range(len(all_names)))
    node_of = np.full(len(names), -1)
    node_of[single] = member[first[single]]
    opened, loaded = int((sizes > 1).sum()), int((pairs == 0).sum())
    done = {
        f"the edges of {opened:,} complex{'es' * (opened > 1)} reach each member": opened,
        f"{counted(loaded, 'edge')} of enzymes loaded with ubiquitin left out": loaded,
    }
    return replace(
        network,
        nodes=own.assign(name=all_names),
        edges=edges,
        source=source[once],
        target=target[once],
        drawn=Drawn(network, node_of, np.column_stack([row, edge])),
        read_as=(*network.read_as, *filter(done.get, done)),
    )


def _without_repeats(network: Network, row: Ints, pair: Ints) -> tuple[Ints, pd.DataFrame, Ints]:
    """Merge the opened edges that say the same of a pair of members, and pool their evidence.

    Each has its `row` in `network.edges`, and a number for its `pair` of ends. Returns the merged
    edge of each, the table of merged edges, and the first opened edge of each of those.
    """
    said = network.edges.filter(["doubtful", "disputed"]).assign(
        meaning=network.interactions.group, sites=network.effects.site_list
    )
    said = said.iloc[row].assign(pair=pair)
    edge = np.asarray(said.groupby(list(said), sort=False, dropna=False).ngroup(), dtype=np.intp)
    once = np.unique(edge, return_index=True)[1]
    edges, merged = network.edges.iloc[row[once]].reset_index(drop=True), np.bincount(edge) > 1
    pooled = network.evidence.pooled(marking(edge, row, (len(once), len(network.edges)))[merged])
    for kind, field in (("reference_column", "papers"), ("database_column", "databases")):
        if column := vocabulary.first(kind, edges.columns):
            cells = edges[column].to_numpy(dtype=object, copy=True)
            cells[merged] = [";".join(getattr(evidence, field)) for evidence in pooled]
            edges[column] = cells
    return edge, edges, once


def _members(name: str) -> list[str]:
    """Split the name of a complex.

    >>> _members("ITGA5_ITGB1"), _members("C4B_2")
    (['ITGA5', 'ITGB1'], ['C4B_2'])
    """
    members = list(dict.fromkeys(_MEMBER.findall(name.removeprefix("COMPLEX:"))))
    return members if len(members) > 1 else [name]
