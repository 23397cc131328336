"""Which of a view's edges and nodes to show. Nothing is recomputed, and nothing moves."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from cyplugin.cells import text
from cyplugin.errors import InputError, listing
from cyplugin.options import Direct, check_choice
from cyplugin.summary import counted
from cyplugin.views.view import View
from engine.base import Bools, Floats


@dataclass(frozen=True)
class Filter:
    """What to show. The default is the view as it opened."""

    rank: float | None = None
    direct: Direct = "by-rank"
    min_flux: float | None = None
    max_flux: float | None = None
    types: Sequence[str] = ()
    gene: str | None = None
    top: int | None = None
    bottom: int | None = None
    hide_lonely: bool = False
    condition: str | None = None
    max_fdr: float | None = None

    def __post_init__(self) -> None:
        check_choice("direct", self.direct, Direct)
        if min(self.top or 0, self.bottom or 0, self.rank or 0) < 0:
            raise InputError("rank, top and bottom cannot be negative.")
        if self.max_fdr is not None and not 0 <= self.max_fdr <= 1:
            raise InputError(f"max_fdr must be from 0 to 1, such as 0.05, not {self.max_fdr}.")


@dataclass(frozen=True, repr=False)
class Shown:
    """A view, in the chosen condition, and what of it passes a filter."""

    view: View
    edges: Bools
    nodes: Bools

    def __repr__(self) -> str:
        nodes, edges = counted(int(self.nodes.sum()), "node"), counted(len(self.edges), "edge")
        return f"{self.edges.sum():,} of {edges}, on {nodes} ({self.view.full_title})"

    def as_view(self, positions: Floats | None = None) -> View:
        """Make a view of only what is shown, with its nodes where they are."""
        view = self.view
        return replace(
            view,
            kind="kept",
            title=f"Kept from {view.title}",
            nodes=view.nodes[self.nodes].reset_index(drop=True),
            edges=view.edges[self.edges].reset_index(drop=True),
            pairs=(np.cumsum(self.nodes) - 1)[view.pairs[self.edges]],
            shown=np.ones(self.edges.sum(), dtype=bool),
            caption=[counted(int(self.edges.sum()), "edge")],
            drawing=None,
            placed=(view.positions if positions is None else positions)[self.nodes],
        )


def apply(view: View, wanted: Filter) -> Shown:
    """Choose edges by rank and directness, narrow them down, then take the highest or lowest."""
    if wanted.condition is not None:
        view = with_fdr(view.in_condition(wanted.condition))
    edges = _by_rank(view, wanted)
    if wanted.types:
        edges &= _of_types(view, wanted.types)
    centre = _named(view, wanted.gene) if wanted.gene else np.zeros(len(view.nodes), dtype=bool)
    if wanted.gene:
        edges &= centre[view.pairs].any(axis=1)
    if wanted.max_fdr is not None:
        edges &= _significant(view, wanted.max_fdr)
    edges = _by_flux(view, wanted, edges)
    joined = np.isin(np.arange(len(view.nodes)), view.pairs[edges])
    return Shown(view, edges, joined | centre | (not wanted.hide_lonely and not wanted.gene))


def with_fdr(view: View) -> View:
    """Copy the shown condition's FDR, if there is one, to the column that filters read.

    An edge without one gets 1, since an empty cell fails every slider in Cytoscape.
    """
    column = view.colouring and f"fdr_{view.colouring.heading}"
    if column not in view.edges:
        return view
    return replace(view, edges=view.edges.assign(fdr=view.edges[column].fillna(1.0)))


def types_of(view: View) -> list[str]:
    """List the interaction types in a view."""
    cells = set(text(view.edges["type"])) if "type" in view.edges else set()
    return sorted({kind for cell in cells for kind in cell.split("|") if kind})


def _by_rank(view: View, wanted: Filter) -> Bools:
    rank = view.edges["rank"].to_numpy(dtype=float)
    chosen = (
        view.shown
        if wanted.rank is None
        else np.where(np.isnan(rank), view.shown, rank <= wanted.rank)
    )
    if "direct" not in view.edges or wanted.direct == "by-rank":
        return chosen.copy()
    direct = view.edges["direct"].to_numpy(dtype=bool)
    return np.asarray(direct | (chosen & (wanted.direct == "all")))


def _of_types(view: View, types: Sequence[str]) -> Bools:
    known = {kind.casefold() for kind in types_of(view)}
    wanted = {kind.strip().casefold() for kind in ([types] if isinstance(types, str) else types)}
    if unknown := wanted - known:
        types = listing(types_of(view), 30)
        raise InputError(f"The view has no type {listing(unknown)}. Its types are: {types}.")
    cells = text(view.edges["type"])
    fitting = {cell for cell in set(cells) if wanted.intersection(cell.casefold().split("|"))}
    return np.array([cell in fitting for cell in cells], dtype=bool)


def _named(view: View, gene: str) -> Bools:
    wanted = gene.strip().casefold()
    named = np.array(
        [
            wanted in (name.casefold(), label.casefold(), label.casefold().partition(" ")[0])
            for name, label in zip(text(view.nodes["name"]), text(view.nodes["label"]), strict=True)
        ]
    )
    if not named.any():
        raise InputError(f"The view has no node called {gene!r}.")
    return named


def _significant(view: View, max_fdr: float) -> Bools:
    if "fdr" not in view.edges:
        raise InputError("The view has no FDR to filter by. Run it again with --permutations 500.")
    return view.edges["fdr"].to_numpy(dtype=float) <= max_fdr


def _by_flux(view: View, wanted: Filter, edges: Bools) -> Bools:
    if {wanted.min_flux, wanted.max_flux, wanted.top, wanted.bottom} == {None}:
        return edges
    if view.colouring is None:
        raise InputError("The view has no flux to filter by. Run it again with values.")
    flux = view.edges[view.colouring.edge_column].to_numpy(dtype=float).round(9)
    low = -np.inf if wanted.min_flux is None else wanted.min_flux
    high = np.inf if wanted.max_flux is None else wanted.max_flux
    rows = np.flatnonzero(edges & (flux >= low) & (flux <= high))
    if wanted.top is not None or wanted.bottom is not None:
        # Names settle ties, so that the page and Cytoscape, whose rows differ, choose alike.
        name_order = np.argsort(np.argsort(text(view.nodes["name"]), kind="stable"))
        rows = rows[np.lexsort((*name_order[view.pairs[rows]].T, flux[rows]))]
        rows = np.append(rows[: wanted.bottom or 0], rows[::-1][: wanted.top or 0])
    return np.isin(np.arange(len(edges)), rows)
