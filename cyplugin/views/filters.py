"""Which of a view's edges and nodes to show. Nothing is recomputed.

`outputs/page/script/filtering.js` does the same in the browser, and a test holds it to this.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypedDict

import numpy as np
import pandas as pd

from cyplugin.base.errors import InputError
from cyplugin.base.options.filters import DIRECT, FILTERS, Changed, Direct
from cyplugin.base.options.methods import PERMUTATIONS
from cyplugin.base.wording import counted, listing
from cyplugin.model.cells import text
from cyplugin.model.drawing import Box, Drawing
from cyplugin.views import captions
from cyplugin.views.view import Side, View
from engine.base import Bools, Floats, Ints


class Filter(TypedDict, total=False):
    """What to show. An empty filter shows the view as it opened."""

    rank: float | None
    top: int | None
    bottom: int | None
    min_flux: float | None
    max_flux: float | None
    max_fdr: float | None
    direct: Direct
    types: Sequence[str] | None
    gene: str | None
    changed: Changed | None
    hide_lonely: bool
    condition: str | None


@dataclass(frozen=True, repr=False)
class Shown:
    """A view, in the chosen condition and captioned for a filter, and what of it passes that."""

    view: View
    edges: Bools
    nodes: Bools
    is_arranged: bool = False
    """Whether the view has a place for each of these nodes, even those that it opens without."""

    def __repr__(self) -> str:
        nodes = counted(int(self.nodes.sum()), "node")
        return f"{', '.join(self.view.caption)}, on {nodes} ({self.view.full_title})"

    def positions(self, fixed: Floats | None = None) -> Floats:
        """Place the nodes that are shown. Those whose row of `fixed` is not NaN stay there.

        Without `fixed`, nothing moves unless the filter has revealed nodes that had no place.
        """
        view = self.view
        if fixed is None and (self.is_arranged or view.shown_nodes[self.nodes].all()):
            return view.positions
        positions = np.array(view.positions if fixed is None else np.nan_to_num(fixed))
        own = None if fixed is None else fixed[self.nodes]
        positions[self.nodes] = self._cut_out().positions_around(own)
        return positions

    def as_view(self, positions: Floats | None = None) -> View:
        """Make a view of only what is shown."""
        view, placed = self.view, self.positions() if positions is None else positions
        if view.drawing:  # its marks go by their rows
            drawing = self._thinned(view.drawing)
            return replace(view, shown=self.edges, drawing=drawing, placed=placed)
        return replace(self._cut_out(), placed=placed[self.nodes])

    def _cut_out(self) -> View:
        view = self.view
        nodes = view.nodes[self.nodes].drop(columns=["on_demand", "edge_count"], errors="ignore")
        return replace(
            view,
            nodes=nodes.reset_index(drop=True),
            edges=without_openings(view)[self.edges].reset_index(drop=True),
            pairs=(np.cumsum(self.nodes) - 1)[view.pairs[self.edges]],
            shown=np.ones(self.edges.sum(), dtype=bool),
            curated=None,
            placed=None,
            ends=None,
        )

    def _thinned(self, drawing: Drawing) -> Drawing:
        marks = (
            mark
            for mark in drawing.marks
            if not isinstance(mark, Box) or mark.node is None or self.nodes[mark.node]
        )
        return replace(drawing, marks=tuple(marks))


def apply(view: View, wanted: Filter) -> Shown:
    """Choose edges by rank and directness, narrow them down, then take the highest or lowest.

    Unless a rank is given, one gene's edges and the highest or lowest are chosen from all.
    """
    if (condition := wanted.get("condition")) is not None:
        view = with_ranks(with_fdr(view.in_condition(condition)))
    centre = named(view, gene) if (gene := wanted.get("gene")) else None
    counts, rank = _counts(view, wanted), None if view.ends else wanted.get("rank")
    from_all = rank is None and (bool(counts) or centre is not None)
    tests = list(_tests(view, wanted))
    edges = _by_rank(view, np.inf if from_all else rank, wanted.get("direct", DIRECT.default))
    edges = np.logical_and.reduce([edges, *tests])
    if centre is not None:
        edges &= touching(view, centre)
    narrowed = bool(tests) or rank is not None or wanted.get("direct", "by-rank") != "by-rank"
    if counts:
        depth = depth_of(view) if centre is None else len(edges)
        taken = {side: extreme(view, side, edges, depth)[:count] for side, count in counts.items()}
        edges = np.isin(np.arange(len(edges)), np.concatenate(list(taken.values())))
        counts = {side: len(rows) for side, rows in taken.items()}

    caption = opening_caption(view)
    if narrowed or centre is not None:
        caption = captions.of_filtered(view, edges, centre, narrowed=narrowed or bool(counts))
    elif counts:
        caption = captions.of_extremes(view, counts, len(falling(view)))
    nodes = _staying(view, wanted, centre) | np.isin(np.arange(len(view.nodes)), view.pairs[edges])
    title = captions.title_of(view, counts)
    return Shown(replace(view, title=title, caption=caption, placed=view.positions), edges, nodes)


def distinct(views: Sequence[View]) -> list[View]:
    """Leave out the view of the lowest edges where that of the highest can switch to them."""
    return [view for view in views if not (view.ends and view.ends.side == "lowest")]


def with_fdr(view: View) -> View:
    """Copy the shown condition's FDR, if there is one, to the column that filters read.

    An edge without one gets 1, since an empty cell fails every slider in Cytoscape.
    """
    column = view.condition and view.condition.column("fdr")
    if column not in view.edges:
        return view
    return replace(view, edges=view.edges.assign(fdr=view.edges[column].fillna(1.0)))


def _counts(view: View, wanted: Filter) -> dict[Side, int]:
    """Say how many of the highest and of the lowest edges to take, if not all."""
    asked: dict[Side, int | None] = {"highest": wanted.get("top"), "lowest": wanted.get("bottom")}
    counts = {side: count for side, count in asked.items() if count is not None}
    if counts or view.ends is None:
        return counts
    if (rank := wanted.get("rank")) is not None:
        return {view.ends.side: int(min(rank, view.ends.total))}
    count = view.ends.opening(view.ends.side, str(view.condition))
    return {} if wanted.get("gene") else {view.ends.side: count}


def _by_rank(view: View, last: float | None, which: Direct) -> Bools:
    if view.ends:
        return np.ones(len(view.edges), dtype=bool)
    rank = view.edges["rank"].to_numpy(dtype=float)
    first = opening(view)
    chosen = first if last is None else np.where(np.isnan(rank), first, rank <= last)
    if "direct" not in view.edges:
        return chosen
    direct = view.edges["direct"].to_numpy(dtype=bool)
    if which == "only":
        return direct
    return np.asarray(chosen | (direct & (which == "all" or last == np.inf)))


def _tests(view: View, wanted: Filter) -> Iterator[Bools]:
    """Yield the edges that pass each further test that is asked for."""
    if types := wanted.get("types"):
        yield of_types(view, types)
    if (max_fdr := wanted.get("max_fdr")) is not None:
        yield significant(view, max_fdr)
    if (least := wanted.get("min_flux")) is not None:
        yield flux_of(view) >= least
    if (most := wanted.get("max_flux")) is not None:
        yield flux_of(view) <= most
    if which := wanted.get("changed"):
        yield changed(view)[view.pairs].sum(axis=1) >= (2 if which == "both" else 1)


def _staying(view: View, wanted: Filter, centre: Bools | None) -> Bools:
    """Mark the nodes that are shown even with no edge. A drawing keeps its boxes."""
    stays = view.staying & (not wanted.get("hide_lonely"))
    if view.is_painted:
        return stays if centre is None else stays | centre
    if centre is not None:
        return centre
    return stays & changed(view) if wanted.get("changed") else stays


def shown_in(views: Sequence[View], state: Mapping[str, Any]) -> Shown:
    """Return what the page shows in a state, with its nodes where they are on the screen.

    `view` is a place in `views`, `filter` a `Filter`, and `places` has x and y by a node's row.
    """
    wanted = state.get("filter", {})
    for option in FILTERS:
        option.check(wanted.get(option.name, option.default))
    try:
        shown = apply(views[state.get("view", 0)], wanted)
        if not state.get("places"):
            return shown
        view, positions = shown.view, np.array(shown.view.positions)
        for row, (x, y) in state["places"].items():
            positions[int(row)] = x, y
    except (LookupError, TypeError):
        raise InputError("The page shows another result than this one. Reload it.") from None
    return replace(shown, is_arranged=True, view=replace(view, placed=positions))


def types_of(view: View) -> list[str]:
    """List the interaction types in a view."""
    cells = set(text(view.edges["type"])) if "type" in view.edges else set()
    return sorted({kind for cell in cells for kind in cell.split("|") if kind})


def changed_nodes(view: View) -> Bools | None:
    """Mark the nodes that changed in the shown condition, if the view knows that."""
    condition = view.condition
    flags = view.nodes.get(condition.column("changed")) if condition else None
    return view.changed(condition) if condition and flags is not None and flags.count() else None


def named(view: View, gene: str) -> Bools:
    """Mark the nodes that go by a name, a label, or a label's first word.

    A drawing's captions and shapes have no label, and go by nothing.
    """
    wanted = gene.strip().casefold()
    found = np.array(
        [
            wanted in (name.casefold(), label.casefold(), label.casefold().partition(" ")[0])
            for name, label in zip(text(view.nodes["name"]), text(view.nodes["label"]), strict=True)
        ]
    )
    found &= text(view.nodes["label"]) != ""
    if not found.any():
        raise InputError(f"The view has no node called {gene!r}.")
    return found


def touching(view: View, centre: Bools) -> Bools:
    """Mark the edges of some nodes and, in a drawing, of the groups that those are in."""
    found = np.asarray(centre[view.pairs].any(axis=1))
    if "members" in view.edges:
        names = set(view.nodes["label"][centre])
        found |= [not names.isdisjoint(cell.split("|")) for cell in text(view.edges["members"])]
    return found


def of_types(view: View, types: Sequence[str]) -> Bools:
    """Mark the edges of some interaction types."""
    known = {kind.casefold() for kind in types_of(view)}
    wanted = {kind.strip().casefold() for kind in ([types] if isinstance(types, str) else types)}
    if unknown := wanted - known:
        types = listing(types_of(view), 30)
        raise InputError(f"The view has no type {listing(unknown)}. Its types are: {types}.")
    cells = text(view.edges["type"])
    fitting = {cell for cell in set(cells) if wanted.intersection(cell.casefold().split("|"))}
    return np.array([cell in fitting for cell in cells], dtype=bool)


def significant(view: View, max_fdr: float) -> Bools:
    """Mark the edges that are significant in the shown condition."""
    if "fdr" not in view.edges:
        raise InputError(
            "The view has no FDR to filter by. Run it again with replicates, or with ",
            PERMUTATIONS.set_to(500),
            ".",
        )
    return view.edges["fdr"].to_numpy(dtype=float) <= max_fdr


def changed(view: View) -> Bools:
    """Mark the nodes that changed, or refuse."""
    if (found := changed_nodes(view)) is None:
        raise InputError("The view does not say which nodes changed. Run it again with values.")
    return found


def flux_of(view: View) -> Floats:
    """Return the numbers that colour the edges, less the digits that only rounding decides."""
    if view.colouring is None:
        raise InputError("The view has no flux to filter by. Run it again with values.")
    return view.edges[view.colouring.edge_column].to_numpy(dtype=float).round(9)


def tie_order(view: View) -> Ints:
    """Rank the edges in a way that does not depend on their rows, which differ in Cytoscape."""
    if view.ends:
        return np.argsort(np.argsort(view.edges["row"].to_numpy()))
    name_order = np.argsort(np.argsort(text(view.nodes["name"]), kind="stable"))
    return np.argsort(np.lexsort(name_order[view.pairs].T)[::-1])


def falling(view: View) -> Ints:
    """List the edges that have a flux, from the highest to the lowest."""
    flux = flux_of(view)
    return np.lexsort((tie_order(view), -flux))[: np.count_nonzero(~np.isnan(flux))]


def depth_of(view: View) -> int:
    """Tell how far, from either end, the order of a view's edges is that of the whole result."""
    return view.ends.depths[str(view.condition)] if view.ends else len(view.edges)


def extreme(view: View, side: Side, among: Bools, depth: int) -> Ints:
    """List some edges from one end of the order, but none that lies deeper than `depth`."""
    order = falling(view)[:: 1 if side == "highest" else -1][:depth]
    return order[among[order]]


def with_ranks(view: View) -> View:
    """Give the edges their rank in the shown condition, if that has a ranking of its own."""
    if has_own_edges(view):
        return replace(view, edges=view.edges.assign(rank=own_ranks(view)))
    if view.ends is None:
        return view
    rank = np.full(len(view.edges), np.nan)
    rows = extreme(view, view.ends.side, np.ones(len(rank), dtype=bool), depth_of(view))
    rank[rows] = np.arange(1, len(rows) + 1)
    return replace(view, edges=view.edges.assign(rank=rank))


def has_own_edges(view: View) -> bool:
    """Tell whether the edges have `opens_<condition>`, and `rank_<condition>` where ranked."""
    return view.condition is not None and view.condition.column("opens") in view.edges


def opening(view: View) -> Bools:
    """Mark the edges that the shown condition opens on."""
    if view.condition and has_own_edges(view):
        return view.edges[view.condition.column("opens")].to_numpy(dtype=bool)
    return view.shown


def own_ranks(view: View) -> "pd.Series[float]":
    """Return the shown condition's ranks, in a view that has them."""
    assert view.condition is not None
    return view.edges.reindex(columns=[view.condition.column("rank")]).iloc[:, 0].astype(float)


def without_openings(view: View) -> pd.DataFrame:
    """Return the edges, fit for a view that shows the same ones in every condition."""
    own = [c.column(quantity) for c in view.conditions for quantity in ("opens", "rank")]
    return view.edges.drop(columns=own, errors="ignore")


def opening_caption(view: View) -> list[str]:
    """Caption what the shown condition opens on. The view holds the last of its ranking too."""
    if not has_own_edges(view):
        return view.caption
    ranks = own_ranks(view).fillna(0).to_numpy()
    count, total = int(np.count_nonzero(ranks[opening(view)])), int(ranks.max(initial=0))
    links = counted(total, "link") if total else "no link"
    some = f"the first {count:,} of " * (count < total)
    where = f" in {view.colouring.title}" if view.colouring and view.conditions[1:] else ""
    return [f"{some}{links} between changes{where}", *view.caption[1:]]
