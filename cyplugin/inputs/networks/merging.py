"""Merge networks, keeping the direction, sign, sites and evidence of each edge."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pandas as pd

from cyplugin.base.errors import InputError
from cyplugin.base.options import GET_GENES
from cyplugin.base.wording import counted, listing, say
from cyplugin.inputs.genes.identifiers import kind_of
from cyplugin.inputs.genes.node_genes import NodeGenes
from cyplugin.model import vocabulary
from cyplugin.model.cells import numeric_columns, to_numbers, unique_headers
from cyplugin.model.network import Network
from cyplugin.model.network.evidence import DATABASES
from cyplugin.model.network.interactions import UNKNOWN, UNTYPED
from cyplugin.model.network.mechanisms import OTHER, TRANSCRIPTION
from engine.base import Floats

_NO_MEASURES: tuple[str, ...] = ("identifier", "xref", "reference", "modified_position", "own")
_NO_MEASURES += ("type", "sign", "directed", "transcriptional")
"""The kinds of column whose numbers measure nothing."""


def joined(name: str, networks: Sequence[Network], genes: Sequence[NodeGenes | None]) -> Network:
    """Merge `networks` on their node names into one called `name`.

    `genes` is as in `common_names`. An unknown direction stays unknown.
    """
    titles, names = unique_headers([part.name for part in networks]), common_names(networks, genes)
    edges = pd.concat(map(edge_rows, networks, names, titles), ignore_index=True)
    edges["interaction"] = edges["interaction"].replace(name, UNTYPED)  # the whole is no type
    nodes = node_rows(networks, names).drop(columns="original_name")
    parts = list(zip(titles, networks, strict=True))
    return replace(
        from_rows(name, nodes, edges),
        notes=tuple(f"{title}: {note}" for title, part in parts for note in part.notes),
        read_as=tuple(_described(part, title) for title, part in parts),
    )


def _described(network: Network, title: str) -> str:
    done = f" ({', '.join(network.read_as)})" if network.read_as else ""
    return f"{counted(len(network.edges), 'edge')} of {title}{done}"


def common_names(
    networks: Sequence[Network], genes: Sequence[NodeGenes | None]
) -> list["pd.Index[str]"]:
    """Call each network's nodes by their labels or their names, whichever the others know more.

    `genes` has those of each network, or is empty. A gene is then called as it first was.
    """
    chosen: list[pd.Index[str]] = []
    for position, network in enumerate(networks):
        later = (names for other in networks[position + 1 :] for names in _namings(other))
        known = set[str]().union(*chosen, *later)
        chosen.append(max(_namings(network), key=lambda names: len(known.intersection(names))))
    chosen = list(_by_gene(chosen, genes)) if genes else chosen
    for network, names in zip(networks[1:], chosen[1:], strict=True):
        if kind_of(names) != kind_of(chosen[0]) and not names.isin(chosen[0]).any():
            raise InputError(
                f"{network.name} has {kind_of(names)} such as {listing(names[:4])}, but "
                f"{networks[0].name} has {kind_of(chosen[0])} such as {listing(chosen[0][:4])}. "
                "Give networks with the same kind of identifier.",
                "" if any(genes) else say(" For human and mouse, {} is enough.", GET_GENES),
            )
    return chosen


def _by_gene(
    names: Sequence["pd.Index[str]"], genes: Sequence[NodeGenes | None]
) -> Iterator["pd.Index[str]"]:
    """Rename the nodes whose gene, but not whose name, an earlier network has."""
    first: dict[tuple[str, str], str] = {}
    taken = set[str]()
    for node_names, known in zip(names, genes, strict=True):
        if known:
            node_genes = [(known.species, symbol) for symbol in known.symbols]
            pairs = list(zip(node_names, node_genes, strict=True))
            node_names = pd.Index([n if n in taken else first.get(gene, n) for n, gene in pairs])
            first = {gene: name for name, gene in reversed(pairs) if gene[1]} | first
        taken.update(node_names)
        yield node_names


def edge_rows(network: Network, names: "pd.Index[str]", title: str) -> pd.DataFrame:
    """Return a network's edges in standard columns, with `names` for its nodes.

    `title` is their `origin`, and the type of those that have none.
    """
    read = network.interactions
    rows = pd.DataFrame(
        {
            "source": names[network.source],
            "target": names[network.target],
            "interaction": np.where(read.words == UNTYPED, title, read.words)[read.group],
            "directed": read.directed,
            "sign": read.sign.astype(int),
            "transcriptional": read.transcriptional,
            "origin": title,
        }
    )
    if read.undecided:
        rows["directed"] = np.where(read.in_doubt, UNKNOWN, read.directed.astype(str))
    if network.evidence.has_papers:
        rows["references"] = network.evidence.map(lambda one: ";".join(one.papers), object)
    if network.evidence.has_databases:
        rows[DATABASES] = network.evidence.map(lambda one: ";".join(one.databases), object)
    rows = rows.assign(**_effects(network))
    return rows.assign(**{k: v for k, v in measures(network.edges).items() if k not in rows})


def _effects(network: Network) -> dict[str, np.ndarray]:
    """Return the columns of mechanisms and sites, unless they add nothing to `transcriptional`."""
    effects = network.effects
    on_amount = effects.on_amount & ~network.interactions.transcriptional
    is_plain = np.isin(effects.mechanism, [OTHER, TRANSCRIPTION]) & ~effects.has_site
    if is_plain.all() and not on_amount.any():
        return {}
    affects = np.where(effects.on_amount, "amount", "activity")
    return {"mechanism": effects.mechanism, "affects": affects, "sites": effects.sites}


def node_rows(networks: Sequence[Network], names: Sequence["pd.Index[str]"]) -> pd.DataFrame:
    """Give each name one row, with the first cell that any network has in each column."""
    tables = [
        _in_common_words(network.nodes).assign(name=common, original_name=network.names)
        for network, common in zip(networks, names, strict=True)
    ]
    nodes = pd.concat(tables).groupby("name", sort=False, as_index=False).first()
    return nodes.loc[:, [not vocabulary.is_a("own_column", column) for column in nodes.columns]]


def _in_common_words(nodes: pd.DataFrame) -> pd.DataFrame:
    """Rename the columns of node types and members to `type` and `members`."""
    for kind, name in (("node_type_column", "type"), ("member_column", "members")):
        if (column := vocabulary.first(kind, nodes.columns)) not in (None, name):
            taken = {other: f"{other} (2)" for other in nodes.columns if other.lower() == name}
            nodes = nodes.rename(columns=taken | {column: name})
    return nodes


def from_rows(name: str, nodes: pd.DataFrame, edges: pd.DataFrame) -> Network:
    """Make a network of `edges`, whose nodes have the columns of `nodes` where that has them."""
    codes, names = pd.factorize(edges[["source", "target"]].to_numpy().ravel())
    described = nodes.set_index("name").reindex(pd.Index(names, name="name")).reset_index()
    source, target = codes.reshape(-1, 2).T
    return Network(name, described, edges.drop(columns=["source", "target"]), source, target)


def measures(table: pd.DataFrame) -> dict[str, Floats]:
    """Return the columns that hold nothing but numbers, such as weights and fold changes."""
    measures = {}
    for name in numeric_columns(table):
        is_other = any(vocabulary.is_a(f"{kind}_column", name) for kind in _NO_MEASURES)
        if not (is_other or name == "SUID"):
            with suppress(InputError):
                measures[name] = to_numbers(table[name])
    return measures


def _namings(network: Network) -> tuple["pd.Index[str]", "pd.Index[str]"]:
    return network.labels, network.names
