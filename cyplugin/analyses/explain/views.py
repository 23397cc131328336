"""The pictures of a response: links between what changed, and regulators with their targets."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from cyplugin.analyses.explain.cards import ProteinCards
from cyplugin.analyses.explain.nodes import FACTOR, KINASE, PERTURBATION
from cyplugin.analyses.explain.regulator_view import remarks, targets_in_order
from cyplugin.analyses.explain.response import MOST_PROTEINS, Response
from cyplugin.base.limits import MAX_VIEW_EDGES
from cyplugin.model.drawing import Drawing
from cyplugin.model.values import collapse
from cyplugin.views.captions import links_caption
from cyplugin.views.colour_scales import Colouring, colouring
from cyplugin.views.columns import heads, node_columns, route_tips
from cyplugin.views.overlay import overlaid
from cyplugin.views.painting import values_view
from cyplugin.views.view import Opening, View
from engine.base import Bools, Floats, Ints
from engine.graph import cumcount, is_first

_ROLES = {FACTOR: "regulator", KINASE: "regulator", PERTURBATION: "perturbation"}
_MOST_UNLINKED = 20
"""With no edge to draw, this many of the largest changes are drawn alone."""
_HIDDEN_EDGES = 1_000
"""How many more edges wait for a filter."""

_MOST_NODES, _MOST_EDGES, _MOST_LONGER = 50, 60, 8
"""What one page holds. Longer routes are hypotheses, and must not crowd it."""
_EDGES_PER_NODE = 1.8
_PER_CARD = 0.55
"""A page holds this many cards, and links between them, for each plain node and edge."""
_LINKS_PER_TURN = 6
"""After so many links from one protein, the others get their turn."""


@dataclass(frozen=True)
class Pictures:
    """The views of a response map in the condition `shown`, with `top` links or a page's worth."""

    response: Response
    shown: int
    top: int | None
    drawing: Drawing | None

    def views(self) -> list[View]:
        """Return the response map and the regulators' view, after any painted drawing.

        The map comes first unless none of its links has a verdict. The first is also drawn over
        the network's own drawing.
        """
        response = self.response
        conditions = range(len(response.conditions))
        kinds = {"response": links_in_order, "regulators": targets_in_order}
        ranked = [(kind, [of(response, k) for k in conditions]) for kind, of in kinds.items()]
        ranked = [(kind, own) for kind, own in ranked if any(map(len, own))] or ranked[:1]
        if not response.verdicts[:, np.concatenate(ranked[0][1])].any():
            ranked.reverse()
        views, rows = zip(*(self.view(*choice) for choice in ranked), strict=True)
        if self.drawing is None:
            return list(views)
        data = collapse(response.data)  # a drawing has one box for each gene
        if not response.verdicts[:, rows[0]].any():
            return [values_view(data, self.shown, self.drawing), *views]
        paths = response.paths(rows[0])
        forward = np.append(np.flatnonzero(data.has_value), paths.nodes)
        routes = [path.tolist() for path in paths]
        return [overlaid(data.network, self.drawing, views[0], forward, routes, data), *views]

    def view(self, kind: str, ranked: list[Ints]) -> tuple[View, Ints]:
        """Return a view that opens on a page of edges, and the response's rows that it holds.

        Parameters
        ----------
        kind
            "response", "regulators", or "regulator" for a single one with all its targets.
        ranked
            For each condition, its edges from best to worst.
        """
        response, edges = self.response, self.response.edges
        has_cards = kind == "response" and bool(response.nodes.are("site").any())
        card = self._cards.card if has_cards else None
        first = [own[: self.top or page_capacity(response, own, card)] for own in ranked]
        # A condition with nothing to draw shows that on the edges of another.
        usual = first[self.shown] if len(first[self.shown]) else max(first, key=len)
        first = [own if len(own) else usual for own in first]
        drawn = pd.unique(np.concatenate([usual, *first]))
        last = (own[-1:] for own in ranked)  # whose rank tells a caption how many there are
        rows = pd.unique(np.concatenate([drawn, *last, ranked[self.shown], *ranked]))
        rows = rows[: min(len(drawn) + _HIDDEN_EDGES, MAX_VIEW_EDGES)]
        pairs = np.column_stack([edges.source[rows], edges.target[rows]])
        nodes = np.unique(pairs) if len(rows) else self._largest()
        opening = np.unique(pairs[: len(drawn)]) if len(rows) else nodes
        has_cards = has_cards and len(nodes) > 0
        if has_cards:
            nodes, opening = map(self._cards.completed, (nodes, opening))
        colours = self._colouring(opening, drawn)
        ranks = np.array([pd.Index(own).get_indexer(pd.Index(rows)) + 1.0 for own in ranked])
        ranks[ranks == 0] = np.nan
        openings = {}
        for k, (condition, rank) in enumerate(zip(response.conditions, ranks, strict=True)):
            opens = np.isin(rows, first[k])
            caption = self._caption(kind, k, opens, rank)
            caption += remarks(response.nodes, pairs[opens].ravel(), k)
            openings[condition.name] = Opening(opens, rank, caption)
        view = View(
            kind=kind,
            title=f"{kind.title()}: {response.network.name}",
            nodes=(self._nodes(nodes) if len(nodes) else self._notice()).assign(
                on_demand=len(rows) > 0
            ),
            edges=self._edges(rows, colours).assign(rank=ranks[self.shown]),
            pairs=np.searchsorted(nodes, pairs),
            shown=np.isin(rows, usual),
            caption=openings[colours.heading].caption,
            colouring=colours,
            openings=openings,
            routes=response.routes(rows),
        )
        return (self._cards.drawn(view, nodes) if has_cards else view).with_filter_columns(), rows

    def _caption(self, kind: str, condition: int, opens: Bools, rank: Floats) -> list[str]:
        """Say what a view of some `kind` shows in one condition.

        `opens` marks the view's edges that it opens on there, and `rank` has the rank of each.
        """
        conditions = self.response.conditions
        if kind != "regulator" and not self.response.nodes.moves[condition].any():
            return [f"nothing in the network changed in {conditions[condition].title}"]
        which = "to its measured targets" if kind == "regulator" else "between changes"
        named = conditions[condition] if len(conditions) > 1 else None
        caption = [links_caption(opens, rank, named, which)]
        return caption if len(opens) else [*caption, "the largest changes stand alone"]

    @cached_property
    def _cards(self) -> ProteinCards:
        return ProteinCards(self.response)

    def _largest(self) -> Ints:
        """Return the nodes with the largest changes, for a view that has no edges."""
        nodes = self.response.nodes
        size = np.abs(np.nan_to_num(nodes.shrunken[self.shown]))
        order = np.lexsort((-size, nodes.moves[self.shown] == 0))
        return np.sort(order[nodes.moves[:, order].any(axis=0)][:_MOST_UNLINKED])

    def _nodes(self, rows: Ints) -> pd.DataFrame:
        table, labels = self.response.node_table.iloc[rows], self.response.nodes.about["label"]
        table = table.assign(role=[_ROLES.get(kind, "feature") for kind in table["kind"]])
        ends = np.append(self.response.edges.source, self.response.edges.target)
        table["edge_count"] = np.bincount(ends, minlength=len(labels))[rows]
        return node_columns(table, labels.iloc[rows], self.response.conditions[self.shown])

    def _notice(self) -> pd.DataFrame:
        """Make the one box of a view in which nothing changed. An empty canvas would not say so."""
        types = self.response.node_table.dtypes.items()
        blank = {name: {"b": False, "f": np.nan}.get(own.kind, "") for name, own in types}
        table = pd.DataFrame([blank]).assign(name="Nothing changed", role="feature", edge_count=0)
        return node_columns(table, table["name"], self.response.conditions[self.shown])

    def _edges(self, rows: Ints, colours: Colouring) -> pd.DataFrame:
        response, directed = self.response, np.ones(len(rows), dtype=bool)
        table = response.edge_table.iloc[rows].reset_index(drop=True)
        condition = response.conditions[self.shown]
        line = np.where(table["direct"], "direct", "indirect")
        return table.drop(columns=["source", "target", "share"]).assign(
            line=line,
            type=line,
            head=heads(response.edges.sign[rows], directed),
            relative_flux=table[condition.column("flux")] - colours.medians[condition.name],
            tooltip=route_tips(response.routes(rows)),
        )

    def _colouring(self, nodes: Ints, edges: Ints) -> Colouring:
        data, scores, of = self.response.data, self.response.scores, self.response.nodes
        flux = scores.flux[:, edges] if scores else np.zeros((len(data.conditions), 0))
        medians = scores.median if scores else np.zeros(len(flux))
        values = of.value[:, nodes[~of.are(*_ROLES)[nodes]]]
        strongest = np.nanmax(np.abs(of.activity[:, nodes]), initial=1.0)
        colours = colouring(data, self.shown, values, flux, medians)
        return replace(colours, activity_limit=float(round(strongest)))


def links_in_order(response: Response, condition: int) -> Ints:
    """Rank the edges between changed measurements by tier, and then the strongest first.

    Of the edges from one protein's card to one node, only the first is ranked. Tier
    0: direct and signed, once for each pair of proteins. 1: the likeliest longer route to a protein
    that those leave unexplained. 2: the other signed direct edges. 3: unsigned ones. 4: the rest.
    """
    edges, moves = response.edges, response.nodes.moves[condition]
    card = ProteinCards(response).card
    length, size = np.diff(edges.route.bounds), response.nodes.sizes(condition)
    is_drawable = (edges.direct | (response.verdicts[condition] != 0)) & ~response.inferred
    is_on_site = edges.direct & response.nodes.are("site")[edges.target]
    is_drawable &= (card[edges.source] != card[edges.target]) | is_on_site
    changed = (moves[edges.source] != 0) & response.ends_on_response[condition]
    rows = np.flatnonzero(is_drawable & changed & (length <= MOST_PROTEINS))
    strength = size[edges.source[rows]] * size[edges.target[rows]]
    rows = rows[np.lexsort((-strength, -edges.share[rows] * ~edges.direct[rows]))]
    direct, verdict = edges.direct[rows], response.verdicts[condition, rows]
    source, target = card[edges.source[rows]], card[edges.target[rows]]
    signed, apart = direct & (verdict != 0), source != target
    first = is_first(signed & apart, source * len(card) + target)
    needed = is_first(~direct & apart & ~np.isin(target, target[first & (verdict > 0)]), target)
    tier = np.select([first, needed, signed, direct], [0, 1, 2, 3], 4)
    order = np.lexsort((cumcount(5 * source + tier) // _LINKS_PER_TURN, tier))
    rows, tier = rows[order], tier[order]
    onto_rna = response.nodes.are("rna")[edges.target[rows]]  # so many that they must take turns
    rows = rows[np.lexsort((cumcount(2 * tier + onto_rna), tier))]
    named = pd.factorize(response.nodes.about["label"])[0]  # two peptides can have one site
    rows = rows[cumcount(card[edges.source[rows]] * len(card) + named[edges.target[rows]]) == 0]
    is_longer = ~edges.direct[rows]
    is_crowding = is_longer & (np.cumsum(is_longer) > _MOST_LONGER)
    return np.append(rows[~is_crowding], rows[is_crowding])


def page_capacity(response: Response, rows: Ints, card: Ints | None = None) -> int:
    """Count how many of the edges in `rows`, from the first, fit on a page.

    `card` is the protein card of each node, if the view draws cards.
    """
    edges = response.edges
    ends, share = np.column_stack([edges.source[rows], edges.target[rows]]), 1.0
    if card is not None:  # whose sides have no room for a second hypothesis
        ends, share = card[ends], _PER_CARD
        is_second = ~edges.direct[rows] & ~is_first(~edges.direct[rows], ends[:, 1])
        stop = np.append(is_second, True).argmax()
        rows, ends = rows[:stop], ends[:stop]
    nodes, longer = np.cumsum(cumcount(ends.ravel()) == 0)[1::2], np.cumsum(~edges.direct[rows])
    count = np.arange(1, len(rows) + 1)
    room = np.clip(_EDGES_PER_NODE * nodes, _MOST_EDGES // 3, share * _MOST_EDGES)
    fits = (nodes <= share * _MOST_NODES) & (longer <= _MOST_LONGER) & (count <= room)
    return int(count[fits].max(initial=0))
