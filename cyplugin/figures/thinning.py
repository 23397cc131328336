"""Fitting a view to a panel: it is laid out again, and then loses its weakest edges or modules."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

import numpy as np

from cyplugin.base.wording import counted
from cyplugin.figures.rendering import parts_of
from cyplugin.views.filters import Shown
from cyplugin.views.view import View
from engine.base import Bools, Floats
from engine.layout import has_room
from engine.layout.geometry import crossings

_BORDER = 36.0
"""What curves and outlines add to the width and height of a layout."""
_MOST_EDGES_PER_NODE, _FEW_EDGES, _MOST_CROSSINGS = 3, 80, 600
_FEWER = 0.87
"""The share of the edges that each further attempt keeps."""
_SMALLEST_MODULE, _MOST_MODULES = 4, 16


def fitted(view: View, room: Floats, *, tidy: bool) -> View:
    """Return a view of only shown elements that is at most as wide and high as `room`.

    To be `tidy`, it also has few enough crossings. One that fits stays as it is. If edges have to
    go, the caption says so.
    """
    for candidate in _candidates(view, room - _BORDER, tidy=tidy):
        is_tangled = tidy and crossings(candidate.positions, candidate.pairs) > _MOST_CROSSINGS
        if not is_tangled and (np.ptp(parts_of(candidate)[1], axis=0) <= room).all():
            return candidate
    return view


def _candidates(view: View, page: Floats, *, tidy: bool) -> Iterator[View]:
    """Yield the view, and then ever less of it, while skipping what is hopeless."""

    def may_fit(edges: Bools, nodes: Bools) -> bool:
        is_dense = tidy and edges.sum() > max(_MOST_EDGES_PER_NODE * nodes.sum(), _FEW_EDGES)
        return has_room(view.sizes[nodes], page) and not is_dense

    everything = np.ones(len(view.nodes), dtype=bool)
    if may_fit(view.shown, everything):
        yield view
        yield _laid_out(view, page)
    joined = view.endpoints(view.shown)
    # Ranks that mostly tie say little about which edges to keep.
    by_module = not has_room(view.sizes[joined], page) and 2 * view.edges["rank"].nunique() < len(
        view.edges
    )
    for edges, line in chain(_modules(view) if by_module else (), _strongest(view)):
        nodes = view.endpoints(edges)
        if not (edges.all() and nodes.all()) and may_fit(edges, nodes):
            thinned = Shown(view, edges, nodes).as_view(view.positions)
            line += f", on {nodes.sum():,} of {counted(len(nodes), 'node')}"
            yield _laid_out(replace(thinned, caption=[*view.caption, line]), page)


def _strongest(view: View) -> Iterator[tuple[Bools, str]]:
    """Yield ever fewer edges: by rank if all have one, and then by the strength of their colour."""
    rank = view.edges["rank"].to_numpy(dtype=float)
    order = np.lexsort((-_strength(view), np.zeros(len(rank)) if np.isnan(rank).any() else rank))
    count = len(order)
    while count:
        which = (
            f"the strongest {count:,} of these edges" if count < len(order) else "all these edges"
        )
        yield np.argsort(order) < count, f"thinned to fit the page: {which}"
        count = int(count * _FEWER)


def _modules(view: View) -> Iterator[tuple[Bools, str]]:
    """Yield the edges within ever fewer modules, those of the strongest colours last to go."""
    import networkx as nx  # slow to import

    found = nx.community.louvain_communities(nx.Graph(view.pairs.tolist()), resolution=2, seed=0)
    inside = [np.isin(view.pairs, list(nodes)).all(axis=1) for nodes in found]
    inside = [edges for edges in inside if edges.sum() >= _SMALLEST_MODULE]
    strength = _strength(view)
    inside.sort(key=lambda edges: (-strength[edges].mean(), -edges.sum()))
    for count in range(min(len(inside), _MOST_MODULES), 1, -1):
        which = f"the {count} {'strongest' if strength.any() else 'largest'} of {len(inside):,}"
        yield np.any(inside[:count], axis=0), f"split into modules to fit the page: {which}"


def _strength(view: View) -> Floats:
    scores = view.edges[view.colouring.edge_column] if view.colouring else np.zeros(len(view.edges))
    return np.asarray(np.abs(np.nan_to_num(scores)).round(9), dtype=float)


def _laid_out(view: View, page: Floats) -> View:
    return replace(view, placed=replace(view, curated=None).positions_around(None, page))
