"""Convert other tools' conventions to CyFlux's own, for tables, graph files and pulls alike."""

import re
from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from cyplugin.inputs.networks import layouts
from cyplugin.inputs.networks.layouts import Layout, column_of
from cyplugin.model import vocabulary
from cyplugin.model.cells import column_text, sample, text, words_of
from cyplugin.model.network import Network
from cyplugin.model.network.interactions import has_default_type, type_column
from cyplugin.model.network.molecules import CHEMICAL
from engine.base import Bools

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
