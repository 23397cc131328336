"""Filters: which of a view's edges and nodes to show. Nothing is recomputed. Start at `apply`.

`outputs/page/script/filtering.js` does the same in the browser, and a test holds it to this.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import compress
from typing import Any, TypedDict

import numpy as np

from cyplugin.base.errors import InputError
from cyplugin.base.options.filters import DIRECT, FILTERS, Changed, Direct
from cyplugin.base.options.methods import PERMUTATIONS
from cyplugin.base.wording import counted, listing
from cyplugin.model.cells import text
from cyplugin.model.drawing import Box
from cyplugin.views import captions
from cyplugin.views.view import Side, View
from cyplugin.views.visual_properties import with_plain_lines
from engine.base import Bools, Floats


class Filter(TypedDict, total=False):
    """What to show. An empty filter shows the view's `opening`."""

    rank: float | None
    top: int | None
    bottom: int | None
    min_flux: float | None
    max_flux: float | None
    max_fdr: float | None
    min_papers: int | None
    direct: Direct
    types: Sequence[str] | None
    gene: str | None
    changed: Changed | None
    hide_lonely: bool
    condition: str | None


@dataclass(frozen=True, repr=False)
class Shown:
    """The `edges` and `nodes` that pass a filter, and their `view`, captioned to match."""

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
            return self.stacked(view.positions)
        positions = np.array(view.positions if fixed is None else np.nan_to_num(fixed))
        own = None if fixed is None else fixed[self.nodes]
        positions[self.nodes] = self._subgraph().positions_around(own)
        return positions

    def stacked(self, positions: Floats) -> Floats:
        """Close the gaps that hidden rows leave in cards, and bring rows to a head that moved."""
        return self.view.cards.stacked(positions, self.nodes) if self.view.cards else positions

    def as_view(self, positions: Floats | None = None) -> View:
        """Return a view of only what is shown. `positions` has a row for each node of the whole."""
        view, placed = self.view, self.positions() if positions is None else positions
        if view.drawing is None:
            return replace(self._subgraph(), placed=placed[self.nodes])
        marks = tuple(  # they refer to rows, so the tables stay whole
            mark
            for mark in view.drawing.marks
            if not isinstance(mark, Box) or mark.node is None or self.nodes[mark.node]
        )
        drawing = replace(view.drawing, marks=marks)
        return replace(view, shown=self.edges, drawing=drawing, placed=placed)

    def _subgraph(self) -> View:
        view = self.view
        nodes = view.nodes[self.nodes].drop(columns=["on_demand", "edge_count"], errors="ignore")
        return View(
            kind=view.kind,
            title=view.title,
            nodes=nodes.reset_index(drop=True),
            edges=view.edges[self.edges].reset_index(drop=True),
            pairs=(np.cumsum(self.nodes) - 1)[view.pairs[self.edges]],
            shown=np.ones(self.edges.sum(), dtype=bool),
            caption=view.caption,
            colouring=view.colouring,
            readings={c: list(compress(its, self.nodes)) for c, its in view.readings.items()},
            routes=list(compress(view.routes, self.edges)),
            is_painted=view.is_painted,
        )


def apply(view: View, wanted: Filter) -> Shown:
    """Return what a view shows under a filter.

    Edges are chosen by rank and directness, narrowed by the other criteria, and then cut to the
    highest or lowest. What the filter leaves open comes from the view's `Opening`. Unless a rank
    is given, one gene's edges and the highest or lowest are chosen from all that the view holds.
    In a drawing, the criteria and counts go by the edges that its lines stand for.
    """
    if (condition := wanted.get("condition")) is not None:
        view = view.in_condition(condition)
    opening, direct = view.opening, wanted.get("direct", DIRECT.default)
    centre = view.whole_cards(_nodes_called(view, gene)) if (gene := wanted.get("gene")) else None
    counts, rank = _counts(view, wanted), None if opening.rank is None else wanted.get("rank")
    from_all = rank is None and (bool(counts) or centre is not None)
    edges = _by_rank(view, np.inf if from_all else rank, direct)
    if centre is not None:
        edges = edges & _incident(view, centre)
    edges, whole = view.once(edges), view.parts or view
    passing = _parts_on(view, edges, gene, is_cut=rank is not None) if view.parts else edges
    among = int(passing.sum())
    criteria = list(_criteria(whole, wanted))
    passing = np.logical_and.reduce([passing, *criteria])
    if counts:
        # Only the ends of the whole order are sure, unless the view has all of the gene's edges.
        is_whole = centre is not None and not captions.edges_lacking(view, centre)
        depth, chosen = None if is_whole else opening.depth, passing & False
        for side, count in counts.items():
            order = whole.edges_by_flux(side)[:depth]
            taken = order[passing[order]][:count]
            chosen[taken], counts[side] = True, len(taken)
        passing = chosen
    if view.parts is None:
        edges = passing
    elif criteria or counts:
        line, part = view.line_and_part.T
        edges = edges & np.isin(np.arange(len(edges)), line[passing[part]])

    narrowed = bool(criteria) or rank is not None or direct != DIRECT.default
    if centre is not None:
        ends = {} if narrowed else counts
        is_cut = narrowed or bool(counts)
        count = among if ends else int(passing.sum())
        caption = captions.gene_caption(view, centre, count, ends, narrowed=is_cut)
    elif narrowed:
        caption = [f"{counted(int(passing.sum()), 'edge')} after filtering"]
    else:
        caption = captions.extremes_caption(view, counts) if counts else opening.caption
    if view.parts:
        is_filtered = centre is not None or narrowed or counts
        caption = caption + captions.lines_caption(view, edges, passing) * bool(is_filtered)
        view = replace(view, parts=replace(view.parts, shown=passing), placed=view.positions)
    nodes = _staying(view, wanted, centre) | view.endpoints(edges)
    title = captions.title_of(view, counts)
    return Shown(replace(view, title=title, caption=caption, placed=view.positions), edges, nodes)


def shown_in(views: Sequence[View], state: Mapping[str, Any]) -> Shown:
    """Return what the page shows in a `state`, with its nodes where they are on the screen.

    The state's `view` is an index of `views`, its `filter` a `Filter`, and its `places` has x and
    y by a node's row. Any `frame` has the two corners that the user has zoomed to in a drawing.
    With `plain_lines`, edges are not coloured by flux.
    """
    wanted = state.get("filter", {})
    for option in FILTERS:
        option.check(wanted.get(option.name, option.default))
    try:
        view = views[state.get("view", 0)]
        if view.drawing and state.get("frame"):
            view = replace(view, frame=np.array(state["frame"], dtype=float).reshape(2, 2))
        shown = apply(with_plain_lines(view) if state.get("plain_lines") else view, wanted)
        if not state.get("places"):
            return shown
        view, positions = shown.view, np.array(shown.view.positions)
        for row, (x, y) in state["places"].items():
            positions[int(row)] = x, y
    except (LookupError, TypeError, ValueError):
        raise InputError("The page shows another result than this one. Reload it.") from None
    return replace(shown, is_arranged=True, view=replace(view, placed=positions))


def distinct(views: Sequence[View]) -> list[View]:
    """Leave out each view that a filter can turn an earlier one into, as the lowest edges."""
    return [
        view
        for k, view in enumerate(views)
        if not any(view.title in captions.titles(other) - {other.title} for other in views[:k])
    ]


def types_of(view: View) -> list[str]:
    """Return the interaction types in a view, sorted."""
    cells = set(text(view.edges["type"])) if "type" in view.edges else set()
    return sorted({kind for cell in cells for kind in cell.split("|") if kind})


def genes_of(view: View) -> list[list[str]]:
    """List each node's genes, where nodes are rows of the user's table, such as antibodies."""
    cells = text(view.nodes["genes"]) if "genes" in view.nodes else [""] * len(view.nodes)
    return [cell.split() for cell in cells]


def changed_nodes(view: View) -> Bools | None:
    """Mark the nodes that changed in the current condition. Return None if the view cannot tell."""
    condition = view.condition
    flags = view.nodes.get(condition.column("changed")) if condition else None
    if not condition or flags is None or not flags.count():
        return None
    changed = view.changed(condition)
    if view.cards:  # whose edges leave the head, for whichever row changed
        return changed | np.isin(np.arange(len(changed)), view.cards.head[changed])
    return changed


def _counts(view: View, wanted: Filter) -> dict[Side, int]:
    """Return how many of the highest and of the lowest edges to keep. Empty keeps all."""
    asked: dict[Side, int | None] = {"highest": wanted.get("top"), "lowest": wanted.get("bottom")}
    if counts := {side: count for side, count in asked.items() if count is not None}:
        return counts
    if (rank := wanted.get("rank")) is not None:  # where ranks go by flux, that is a count
        return dict.fromkeys(view.opening.counts, int(min(rank, len(view.edges))))
    return {} if wanted.get("gene") else dict(view.opening.counts)


def _by_rank(view: View, last: float | None, which: Direct) -> Bools:
    """Mark the opening's edges, or those up to the `last` rank, with `which` direct ones."""
    opening = view.opening
    chosen = np.ones(len(view.edges), dtype=bool) if opening.edges is None else opening.edges
    if last is not None and opening.rank is not None:
        chosen = np.where(np.isnan(opening.rank), chosen, opening.rank <= last)
    if "direct" not in view.edges:
        return chosen
    direct = view.edges["direct"].to_numpy(dtype=bool)
    if which == "only":
        return direct if last in (None, np.inf) else direct & chosen
    return np.asarray(chosen | (direct & (which == "all" or last == np.inf)))


def _parts_on(view: View, lines: Bools, gene: str | None, *, is_cut: bool) -> Bools:
    """Mark the edges behind some `lines` of a drawing, and of those only a `gene`'s own.

    Edges that have no line are among them, unless the lines are cut off by rank.
    """
    assert view.parts is not None
    parts, (line, part) = view.parts, view.line_and_part.T
    rows = np.arange(len(parts.edges))
    found = np.isin(rows, part[lines[line]]) | (~np.isin(rows, part) & (not is_cut))
    return found & _incident(parts, called(parts, gene)) if gene else found


def _criteria(view: View, wanted: Filter) -> Iterator[Bools]:
    """Yield the edges that meet each criterion of type, FDR, flux and change that is asked for."""
    if types := wanted.get("types"):
        yield _of_types(view, types)
    if (max_fdr := wanted.get("max_fdr")) is not None:
        if "fdr" not in view.edges:
            problem = "The view has no FDR to filter by. Run it again with replicates, or with "
            raise InputError(problem, PERMUTATIONS.set_to(500), ".")
        yield view.edges["fdr"].to_numpy(dtype=float) <= max_fdr
    if (papers := wanted.get("min_papers")) is not None:
        if "papers" not in view.edges:
            raise InputError("The view has no papers to filter by. Use a network such as omnipath.")
        yield view.edges["papers"].fillna(0).to_numpy(dtype=float) >= papers
    if (least := wanted.get("min_flux")) is not None:
        yield view.edge_scores >= least
    if (most := wanted.get("max_flux")) is not None:
        yield view.edge_scores <= most
    if which := wanted.get("changed"):
        if (changed := changed_nodes(view)) is None:
            raise InputError("The view does not say which nodes changed. Run it again with values.")
        yield changed[view.pairs].sum(axis=1) >= (2 if which == "both" else 1)


def _of_types(view: View, types: Sequence[str]) -> Bools:
    known = {kind.casefold() for kind in types_of(view)}
    wanted = {kind.strip().casefold() for kind in ([types] if isinstance(types, str) else types)}
    if unknown := wanted - known:
        types = listing(types_of(view), 30)
        raise InputError(f"The view has no type {listing(unknown)}. Its types are: {types}.")
    cells = text(view.edges["type"])
    matching = {cell for cell in set(cells) if wanted.intersection(cell.casefold().split("|"))}
    return np.array([cell in matching for cell in cells], dtype=bool)


def _nodes_called(view: View, gene: str) -> Bools:
    if not (found := called(view, gene)).any():
        raise InputError(f"The view has no node called {gene!r}.")
    return found


def called(view: View, gene: str) -> Bools:
    """Mark the nodes that go by a name, a label, a label's first word or a gene, in any case.

    A drawing's captions and shapes have no label, and are never found.
    """
    wanted, labels = gene.strip().casefold(), text(view.nodes["label"])
    found = [
        bool(label) and wanted in map(str.casefold, (name, label, label.partition(" ")[0], *genes))
        for name, label, genes in zip(text(view.nodes["name"]), labels, genes_of(view), strict=True)
    ]
    return np.array(found, dtype=bool)


def _incident(view: View, nodes: Bools) -> Bools:
    """Mark the edges of some nodes and, in a drawing, of the groups that those are in."""
    found = np.asarray(nodes[view.pairs].any(axis=1))
    if "members" in view.edges:
        names = set(view.nodes["label"][nodes])
        found |= [not names.isdisjoint(cell.split("|")) for cell in text(view.edges["members"])]
    return found


def _staying(view: View, wanted: Filter, centre: Bools | None) -> Bools:
    """Mark the nodes that are shown even with no edge. A drawing keeps its boxes."""
    stays = view.staying & (not wanted.get("hide_lonely"))
    if view.is_painted:
        return stays if centre is None else stays | centre
    if centre is not None:
        return centre
    changed = changed_nodes(view) if wanted.get("changed") else None
    return stays if changed is None else stays & changed
