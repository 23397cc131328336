"""The `View`: one picture of a result, and the rule for what of it is shown."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, wraps
from typing import Literal, TypeVar
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd

from cyplugin.base.errors import InputError
from cyplugin.base.options.filters import CONDITION
from cyplugin.model.cells import text
from cyplugin.model.drawing import Drawing
from cyplugin.model.experiment import Condition, find_condition
from cyplugin.model.network.routes import Route
from cyplugin.model.values import Readings
from cyplugin.views import style
from cyplugin.views.colour_scales import Colouring
from cyplugin.views.columns import value_columns
from engine.base import Bools, Floats, Ints
from engine.graph import is_first
from engine.layout import lay_out
from engine.layout.cards import Cards
from engine.layout.geometry import spread, with_others_below

Side = Literal["highest", "lowest"]
"""An end of the order of edges by flux."""

PAINTED = "drawing"
"""The `kind` of a view that paints a drawing. Several in one result are numbered."""
PAGE = np.array([1230.0, 1330.0])
"""How wide and high a view can be, for labels of 6 points on a journal's page."""

_MOST_LAYERED_NODES = 60

_T = TypeVar("_T")


@dataclass(frozen=True, eq=False)
class Opening:
    """What a view shows in one condition until a filter says otherwise.

    The rule is the same for every view: start from `edges`, then keep `counts` of them from the
    ends of their order by flux. A filter's `rank` replaces the first part, and its `top` and
    `bottom` the second.
    """

    edges: Bools | None = None
    """The edges to start from. None is all of them."""
    rank: Floats | None = None
    """Each edge's rank, or NaN. None ranks them by flux, from the end that `counts` names."""
    caption: list[str] = field(default_factory=list)
    """The caption of `edges`. That of `counts` is written when they are taken."""
    counts: Mapping[Side, int] = field(default_factory=dict)
    """How many of the highest or lowest edges to keep. Empty keeps all."""
    depth: int | None = None
    """How many of the result's highest and lowest edges the view is sure to hold, if limited."""


@dataclass(frozen=True, eq=False)
class View:
    """A picture of a result: nodes and edges, shown or hidden, with the columns that style them.

    Columns such as `value`, `relative_flux`, `fdr` and `rank` are those of the current
    `condition`. `filters.apply` chooses what is shown, in any condition.
    """

    kind: str
    """Its name among the result's views: "reduced", "highest", "drawing", "cluster-1" and so on."""
    title: str
    nodes: pd.DataFrame
    """`name`, and the columns that Cytoscape gets in the `cyflux::` namespace."""
    edges: pd.DataFrame
    """The columns that Cytoscape gets in the `cyflux::` namespace."""
    pairs: Ints
    """The rows of `nodes` that each edge joins."""
    shown: Bools
    """The edges that are drawn, and that the layout is made for. A filter reveals the others."""
    caption: list[str]
    colouring: Colouring | None
    openings: Mapping[str, Opening] = field(default_factory=dict)
    """The `opening` of each condition by its name, where conditions open on different edges."""
    readings: Mapping[str, Sequence[Readings]] = field(default_factory=dict)
    """Each node's sites and antibodies, by the condition's name. Empty if the table has none."""
    routes: Sequence[Route | None] = ()
    """The steps behind each edge, with their signs and papers. Empty if they are not known."""
    parts: "View | None" = None
    """In a drawing, the edges that its lines stand for. See `pooling.py` and `line_and_part`."""
    titles: Mapping[str, str] = field(default_factory=dict)
    """Titles for showing the "highest" edges, the "lowest" or "both", where the title says so."""
    total: int | None = None
    """How many edges the whole result ranks by flux, if the view holds both ends of that order."""
    is_painted: bool = False
    """Whether its nodes are the boxes of the network's own drawing, which filters leave in."""
    drawing: Drawing | None = None
    """That drawing, ready for its colours. A view that was read from Cytoscape has none."""
    curated: Floats | None = None
    """Where the source network has each node, if that arrangement is to be kept."""
    placed: Floats | None = None
    """Where the nodes already are, in a view that was saved or is open."""
    frame: Floats | None = None
    """Two corners of the part of its drawing that a figure enlarges, if the user chose one."""

    @property
    def full_title(self) -> str:
        """The title, with the current condition."""
        colours = self.colouring
        return f"{self.title}, {colours.title}" if colours and colours.medians else self.title

    @property
    def conditions(self) -> list[Condition]:
        """The conditions that can colour this view."""
        return self.colouring.conditions if self.colouring else []

    @property
    def condition(self) -> Condition | None:
        """The condition that colours it now."""
        return Condition(self.colouring.heading) if self.colouring and self.conditions else None

    @property
    def opening(self) -> Opening:
        """What the current condition shows before any filter."""
        if self.openings:
            return self.openings[str(self.condition)]
        return Opening(self.shown, self.edges["rank"].to_numpy(dtype=float), self.caption)

    def in_condition(self, name: str) -> "View":
        """Return the same nodes and edges in another condition, on the same colour scales.

        A condition that opens on other nodes or edges shows those, in a layout of its own.
        """
        if self.colouring is None or not self.conditions:
            raise InputError(f"The view {self.title!r} has no conditions to switch between.")
        condition = self.conditions[find_condition(self.conditions, name, CONDITION)]
        if condition == self.condition:
            return self
        view = replace(
            self,
            nodes=self.nodes.assign(**value_columns(self.nodes[condition.column("value")])),
            edges=self.edges.assign(relative_flux=self.relative_flux(condition)),
            colouring=replace(self.colouring, heading=condition.name),
            parts=self.parts and self.parts.in_condition(condition.name),
        ).with_filter_columns()
        if self.openings and view.opening.edges is not None and not self.staying.all():
            view = replace(view, shown=view.opening.edges, caption=view.opening.caption)
            if (view.shown != self.shown).any() or (view.shown_nodes != self.shown_nodes).any():
                return replace(view, placed=None)
        return replace(view, placed=self.positions)

    def with_filter_columns(self) -> "View":
        """Return the view with the current condition's `fdr` and `rank` in those edge columns.

        An edge without an FDR gets 1, since an empty cell fails every slider in Cytoscape.
        """
        columns: dict[str, Floats] = {}
        if self.condition and (fdr := self.condition.column("fdr")) in self.edges:
            columns["fdr"] = self.edges[fdr].fillna(1.0).to_numpy()
        if self.openings and len(self.edges):
            rank = self.opening.rank
            columns["rank"] = self._rank_by_flux() if rank is None else rank
        return replace(self, edges=self.edges.assign(**columns)) if columns else self

    def relative_flux(self, condition: Condition) -> "pd.Series[float]":
        """Return each edge's flux in a condition, less the median of the whole result."""
        assert self.colouring is not None
        return self.edges[condition.column("flux")] - self.colouring.medians[condition.name]

    def node_values(self, condition: Condition) -> "pd.Series[float]":
        """Return what colours each node. A regulator's activity is brought to the same scale."""
        colours, values = self.colouring, self.nodes[condition.column("value")]
        if colours is None or (column := condition.column("activity")) not in self.nodes:
            return values
        activity = self.nodes[column] * (colours.value_limit or 1) / colours.activity_limit
        return activity.fillna(values)

    def changed(self, condition: Condition) -> Bools:
        """Mark the nodes that are known to have changed in a condition."""
        if (column := condition.column("changed")) not in self.nodes:
            return np.zeros(len(self.nodes), dtype=bool)
        return self.nodes[column].astype("boolean").to_numpy(dtype=bool, na_value=False)

    @cached_property
    def edge_scores(self) -> Floats:
        """The flux or correlation that colours each edge, rounded so that equal ones tie."""
        if self.colouring is None:
            raise InputError("The view has no flux to filter by. Run it again with values.")
        return self.edges[self.colouring.edge_column].to_numpy(dtype=float).round(9)

    @cached_property
    def line_and_part(self) -> Ints:
        """A row for each line and each edge of `parts` that it stands for."""
        cells = enumerate(text(self.edges["parts"]) if "parts" in self.edges else ())
        found = [(line, int(part)) for line, cell in cells for part in cell.split("|") if part]
        return np.array(found, dtype=np.intp).reshape(-1, 2)

    @cached_property
    def tie_order(self) -> Ints:
        """A rank for edges of equal flux. Their rows will not do, since Cytoscape shuffles them."""
        if "row" in self.edges:
            return np.argsort(np.argsort(self.edges["row"].to_numpy()))
        name_order = np.argsort(np.argsort(text(self.nodes["name"]), kind="stable"))
        return np.argsort(np.lexsort(name_order[self.pairs].T)[::-1])

    def edges_by_flux(self, side: Side) -> Ints:
        """Return the rows of the edges that have a score, from the highest or the lowest on."""
        scores = self.edge_scores
        falling = np.lexsort((self.tie_order, -scores))[: np.count_nonzero(~np.isnan(scores))]
        return falling if side == "highest" else falling[::-1]

    def _rank_by_flux(self) -> Floats:
        (side,) = self.opening.counts
        rank, rows = (
            np.full(len(self.edges), np.nan),
            self.edges_by_flux(side)[: self.opening.depth],
        )
        rank[rows] = np.arange(1, len(rows) + 1)
        return rank

    @property
    def directed(self) -> Bools:
        """The edges that have a direction."""
        return np.asarray(self.edges.get("head", np.full(len(self.edges), "none")) != "none")

    @property
    def flow(self) -> Floats | None:
        """How much each shown edge should point down, if the view is small and directed."""
        is_small = len(np.unique(self.pairs[self.shown])) <= _MOST_LAYERED_NODES
        is_directed = 4 * self.directed[self.shown].sum() > 3 * self.shown.sum()
        if not (self.cards or (is_small and is_directed)):
            return None
        weights = np.where(self.edges.get("direct", True), 3.0, 1.0)
        if "papers" in self.edges:  # a loop's feedback is less studied, and seldom activates
            papers = self.edges["papers"].fillna(0).to_numpy(dtype=float)
            weights = weights * (1 + papers * np.where(self.edges["head"] == "activates", 1, 0.25))
        return np.where(self.directed, weights, 0.1)[self.shown]

    @property
    def staying(self) -> Bools:
        """The nodes that are drawn even with no edge: all but those marked `on_demand`."""
        return ~np.asarray(self.nodes.get("on_demand", np.zeros(len(self.nodes))), dtype=bool)

    @property
    def shown_nodes(self) -> Bools:
        """The nodes that are drawn."""
        return self.staying | self.endpoints(self.shown)

    def endpoints(self, edges: Bools) -> Bools:
        """Mark the nodes at either end of some edges, with the rest of their cards."""
        return self.whole_cards(np.isin(np.arange(len(self.nodes)), self.pairs[edges]))

    @cached_property
    def cards(self) -> Cards | None:
        """How the nodes stack up, if they are the heads and rows of proteins' cards.

        The column `card` names each node's head, and `card_row` orders the rows. Edges leave heads.
        """
        if "card" not in self.nodes:
            return None
        head = pd.Index(self.nodes["name"]).get_indexer(pd.Index(self.nodes["card"]))
        return Cards(self.sizes, head, self.nodes["card_row"].to_numpy(dtype=np.intp))

    def whole_cards(self, nodes: Bools) -> Bools:
        """Add to some nodes the heads of their cards, and those `listed` rows that changed."""
        if self.cards is None or self.condition is None:
            return nodes
        is_listed = self.nodes["listed"].to_numpy(dtype=bool) & self.changed(self.condition)
        head = self.cards.head
        return np.asarray(
            nodes | (np.isin(head, head[nodes]) & (is_listed | (self.cards.row == 0)))
        )

    def once(self, edges: Bools) -> Bools:
        """Keep the best ranked of some edges that join the same card to the same row."""
        if self.cards is None:
            return edges
        order = np.lexsort((self.tie_order, self.edges["rank"].to_numpy(dtype=float)))
        link = self.pairs[:, 0] * len(self.nodes) + self.pairs[:, 1]
        return is_first(edges[order], link[order])[np.argsort(order)]

    @cached_property
    def sizes(self) -> Floats:
        """Each node's width and height."""
        return np.column_stack([self.nodes["width"], style.evaluate("NODE_HEIGHT", self.nodes)])

    @cached_property
    def positions(self) -> Floats:
        """Each node's x and y: where it is `placed`, or else where the layout puts it."""
        return self.positions_around(None) if self.placed is None else self.placed

    def positions_around(self, fixed: Floats | None, page: Floats = PAGE) -> Floats:
        """Lay out the nodes whose row in `fixed` is NaN, and keep the others where they are."""
        if self.drawing:
            positions = np.nan_to_num(self.drawing.boxes(len(self.nodes))[:, :2])
        elif self.curated is not None and fixed is None:
            positions = spread(self.curated, self.sizes).round(1)
        elif self.cards:
            on, flow = self.shown_nodes, np.asarray(self.flow)
            drawn = self.cards.laid_out(on, self.pairs[self.shown], page, fixed, flow)
            return with_others_below(drawn[on], self.sizes, on).round(1)
        else:
            on = self.shown_nodes
            pairs = (np.cumsum(on) - 1)[self.pairs[self.shown]]
            own = None if fixed is None else fixed[on]
            drawn = lay_out(self.sizes[on], pairs, page, own, self.flow)
            positions = with_others_below(drawn, self.sizes, on).round(1)
        return positions if fixed is None else np.where(np.isnan(fixed), positions, fixed)


def once_per_view(function: Callable[[View], _T]) -> Callable[[View], _T]:
    """Cache a function of a view for as long as the view lives. Callers must not change it."""
    cache: WeakKeyDictionary[View, _T] = WeakKeyDictionary()

    @wraps(function)
    def cached(view: View) -> _T:
        if view not in cache:
            cache[view] = function(view)
        return cache[view]

    return cached
