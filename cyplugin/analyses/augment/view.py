"""The view of a widened network: all of it, or one node's neighbours."""

import numpy as np
import pandas as pd

from cyplugin.base.errors import InputError
from cyplugin.base.limits import MAX_VIEW_EDGES
from cyplugin.base.wording import counted
from cyplugin.model.network import Network
from cyplugin.model.network.routes import edge_routes
from cyplugin.views.columns import heads, node_columns, route_tips
from cyplugin.views.view import View
from engine.base import Bools, Floats, Ints

MAX_VIEW_NODES = 500
_NEIGHBOURS = 16
_RADIUS = 270.0
_COLOURS = ("#4D4D4D", "#E69F00", "#0072B2", "#009E73", "#CC79A7", "#56B4E9", "#D55E00")
"""Grey, then colours from Okabe and Ito's palette for colour-blind readers."""


def find_centre(network: Network, gene: str | None) -> int | None:
    """Choose the node whose neighbours are shown, or None to show the whole network."""
    if gene is not None:
        for wanted, names in ((gene, network.names), (gene.upper(), network.labels.str.upper())):
            if wanted.strip() in names:
                return int(np.argmax(names == wanted.strip()))
        raise InputError(f"The widened network has no node called {gene!r}.")
    if len(network.nodes) <= MAX_VIEW_NODES and len(network.edges) <= MAX_VIEW_EDGES:
        return None
    return int(np.argmax(network.degrees))


def widened_view(network: Network, centre: int | None) -> View:
    """Colour each edge by the network or annotation that it came from."""
    pairs = network.pairs
    origin, origins = pd.factorize(network.edges["origin"])
    size = counted(len(pairs), "edge")
    if centre is None:
        rows, shown, caption = np.arange(len(pairs)), np.ones(len(pairs), dtype=bool), [size]
    else:
        rows, shown = _around(centre, pairs, origin)
        near, every = (
            len(np.union1d(ends, centre)) - 1
            for ends in (pairs[rows], pairs[(pairs == centre).any(axis=1)])
        )
        caption = [
            f"{network.labels[centre]} and {near} of its {counted(every, 'neighbour')}",
            f"edges.tsv has all {size}",
        ]
    nodes, read = np.unique(pairs[rows]), network.interactions
    colours = np.resize(_COLOURS, len(origins))
    tips = route_tips(edge_routes(network, rows))
    about = network.edges.iloc[rows].filter(["origin", "gene_set"]).fillna("")
    edges = about.reset_index(drop=True).assign(
        **network.evidence.columns(network.evidence.take(rows)),
        type=read.types(rows),
        colour=colours[origin[rows]],
        head=heads(read.sign[rows], read.directed[rows]),
        rank=np.where(shown, 1.0, 2.0),
        tooltip=tips + [f" ({', '.join(filter(None, cells))})" for cells in about.to_numpy()],
    )
    names = pd.DataFrame({"name": network.names[nodes]})
    return View(
        kind="widened",
        title=network.name,
        nodes=node_columns(names, network.labels[nodes], None),
        edges=edges,
        pairs=np.searchsorted(nodes, pairs[rows]),
        shown=shown,
        caption=caption,
        colouring=None,
        curated=None if centre is None else _ring(nodes != centre),
    )


def _ring(outer: Bools) -> Floats:
    """Put the neighbours around their centre, so that no edge to it passes behind a node."""
    angles = 2 * np.pi * np.cumsum(outer) / max(1, outer.sum())
    return np.asarray(_RADIUS * outer[:, None] * np.column_stack([np.sin(angles), -np.cos(angles)]))


def _around(centre: int, pairs: Ints, origin: Ints) -> tuple[Ints, Bools]:
    """Take neighbours from each origin in turn. Edges among them wait, hidden, for the slider."""
    touching = (pairs == centre).any(axis=1)
    own = pd.DataFrame({"node": pairs[touching].sum(axis=1) - centre, "origin": origin[touching]})
    own = own[own["node"] != centre].drop_duplicates()
    turn = np.argsort(own.groupby("origin").cumcount(), kind="stable")
    nodes = np.append(pd.unique(own["node"].to_numpy()[turn])[:_NEIGHBOURS], centre)
    rows = np.flatnonzero(np.isin(pairs, nodes).all(axis=1))
    rows = np.sort(rows[np.argsort(~touching[rows], kind="stable")][:MAX_VIEW_EDGES])
    return rows, touching[rows]
