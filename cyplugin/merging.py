"""Several networks as one, with a table of edges that says how each is read."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from cyplugin.errors import InputError, listing
from cyplugin.interactions import UNTYPED
from cyplugin.network import Network
from cyplugin.references import edge_references
from cyplugin.values.identifiers import kind_of
from cyplugin.views.style import NAMESPACE


def common_names(networks: Sequence[Network]) -> list["pd.Index[str]"]:
    """Call each network's nodes by their labels or their names, whichever the others know more."""
    chosen: list[pd.Index[str]] = []
    for position, network in enumerate(networks):
        later = (names for other in networks[position + 1 :] for names in _namings(other))
        known = set[str]().union(*chosen, *later)
        chosen.append(max(_namings(network), key=lambda names: len(known.intersection(names))))
    for network, names in zip(networks[1:], chosen[1:], strict=True):
        if kind_of(names) != kind_of(chosen[0]) and not names.isin(chosen[0]).any():
            raise InputError(
                f"{network.name} has {kind_of(names)} such as {listing(names[:4])}, but "
                f"{networks[0].name} has {kind_of(chosen[0])} such as {listing(chosen[0][:4])}. "
                "Give networks with the same kind of identifier."
            )
    return chosen


def edge_rows(network: Network, names: "pd.Index[str]", title: str) -> pd.DataFrame:
    """Spell out a network's edges. Those without a type take its `title` for one."""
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
    references = edge_references(network)
    return rows if references is None else rows.assign(references=references)


def node_rows(networks: Sequence[Network], names: Sequence["pd.Index[str]"]) -> pd.DataFrame:
    """Give each name one row, with the first cell that any network has in each column."""
    tables = [
        network.nodes.assign(name=own, original_name=network.names)
        for network, own in zip(networks, names, strict=True)
    ]
    nodes = pd.concat(tables).groupby("name", sort=False, as_index=False).first()
    return nodes.loc[:, [not column.startswith(NAMESPACE) for column in nodes.columns]]


def as_network(name: str, nodes: pd.DataFrame, edges: pd.DataFrame) -> Network:
    """Make a network of `edges`, whose nodes have the columns of `nodes` where that has them."""
    codes, names = pd.factorize(edges[["source", "target"]].to_numpy().ravel())
    described = nodes.set_index("name").reindex(pd.Index(names, name="name")).reset_index()
    source, target = codes.reshape(-1, 2).T
    return Network(name, described, edges.drop(columns=["source", "target"]), source, target)


def _namings(network: Network) -> tuple["pd.Index[str]", "pd.Index[str]"]:
    return network.labels, network.names
