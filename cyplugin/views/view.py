"""One picture of a result: which nodes and edges, and the columns that the style reads."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, wraps
from typing import Literal, TypeVar
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd

from cyplugin.base.errors import InputError
from cyplugin.base.options.filters import CONDITION
from cyplugin.model.drawing import Drawing
from cyplugin.model.experiment import Condition, find_condition
from cyplugin.views import style
from cyplugin.views.colour_scales import Colouring
from cyplugin.views.columns import value_columns
from engine.base import Bools, Floats, Ints
from engine.layout import lay_out
from engine.layout.geometry import spread, with_others_below

Side = Literal["highest", "lowest"]


_MOST_FLOWING = 60
PAINTED = "drawing"
"""The kind of a view that paints a drawing. Several in one result are numbered."""
PAGE = np.array([1230.0, 1330.0])
"""How wide and high a view can be, for labels of 6 points on a journal's page."""
_Found = TypeVar("_Found")


@dataclass(frozen=True)
class Ends:
    """Marks a view that holds both ends of every condition's ranking, and says how deep."""

    side: Side
    """The end that it opens on."""
    network: str
    total: int
    """How many edges were ranked."""
    top: int
    """How many it opens on, if the network has enough for both ends."""
    depths: dict[str, int]
    """For each condition, how many edges of either end it is sure to hold."""

    def opening(self, side: Side, condition: str) -> int:
        """Count the edges to open on. A small network's are shared out between the ends.

        >>> Ends("highest", "n", 5, 100, {"4 h": 5}).opening("lowest", "4 h")
        2
        """
        return min(self.top, (self.total + (side == "highest")) // 2, self.depths[condition])


@dataclass(frozen=True, eq=False)
class View:
    """A picture of a result."""

    kind: str
    """"reduced", "highest", "lowest", "drawing", "contrast", "cluster-1" and so on."""
    title: str
    nodes: pd.DataFrame
    """`name`, and the columns that Cytoscape gets in the `cyflux::` namespace."""
    edges: pd.DataFrame
    """The columns that Cytoscape gets in the `cyflux::` namespace."""
    pairs: Ints
    """The rows of `nodes` that each edge joins."""
    shown: Bools
    """The edges that are visible. A filter reveals the others."""
    caption: list[str]
    colouring: Colouring | None
    drawing: Drawing | None = None
    """The network's own drawing, ready for its colours, if this view paints that."""
    curated: Floats | None = None
    """Where a curator put each node, if that arrangement is to be kept."""
    placed: Floats | None = None
    """Where the nodes already are, in a view that was saved or is open."""
    ends: Ends | None = None
    """Set if it holds the highest and the lowest edges of every condition."""

    @property
    def is_painted(self) -> bool:
        """Whether it is the network's own drawing. Read from Cytoscape, it has no `drawing`."""
        return self.kind.startswith(PAINTED)

    @property
    def full_title(self) -> str:
        """The title, with the condition that is shown."""
        colours = self.colouring
        return f"{self.title}, {colours.title}" if colours and colours.medians else self.title

    @property
    def conditions(self) -> list[Condition]:
        """The conditions that can colour this view."""
        return self.colouring.conditions if self.colouring else []

    @property
    def condition(self) -> Condition | None:
        """The one that does."""
        return Condition(self.colouring.heading) if self.colouring and self.conditions else None

    def in_condition(self, name: str) -> "View":
        """Colour the same nodes and edges by another condition, on the same scales."""
        if self.colouring is None or not self.conditions:
            raise InputError(f"The view {self.title!r} has no conditions to switch between.")
        condition = self.conditions[find_condition(self.conditions, name, CONDITION)]
        if condition == self.condition:
            return self
        return replace(
            self,
            nodes=self.nodes.assign(**value_columns(self.nodes[condition.column("value")])),
            edges=self.edges.assign(relative_flux=self.relative_flux(condition)),
            colouring=replace(self.colouring, heading=condition.name),
            placed=self.positions,
        )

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

    @property
    def directed(self) -> Bools:
        """The edges that have a direction."""
        return np.asarray(self.edges.get("head", np.full(len(self.edges), "none")) != "none")

    @property
    def flow(self) -> Floats | None:
        """How much each shown edge should point down, if the view is small and directed."""
        is_small = len(np.unique(self.pairs[self.shown])) <= _MOST_FLOWING
        if not is_small or 4 * self.directed[self.shown].sum() <= 3 * self.shown.sum():
            return None
        weights = np.where(self.edges.get("direct", True), 3.0, 1.0)
        return np.where(self.directed, weights, 0.1)[self.shown]

    @property
    def staying(self) -> Bools:
        """The nodes that need no edge to be shown: all but those `on_demand`."""
        return ~np.asarray(self.nodes.get("on_demand", np.zeros(len(self.nodes))), dtype=bool)

    @property
    def shown_nodes(self) -> Bools:
        """The nodes that are visible."""
        return self.staying | np.isin(np.arange(len(self.nodes)), self.pairs[self.shown])

    @cached_property
    def sizes(self) -> Floats:
        """Each node's width and height."""
        heights = np.full(len(self.nodes), style.default("NODE_HEIGHT"))
        return np.column_stack([self.nodes["width"], heights])

    @cached_property
    def positions(self) -> Floats:
        """Where each node goes, unless the user has placed some."""
        return self.positions_around(None) if self.placed is None else self.placed

    def positions_around(self, fixed: Floats | None) -> Floats:
        """Lay out the nodes whose row in `fixed` is NaN, and keep the others where they are."""
        if self.drawing:
            positions = np.nan_to_num(self.drawing.boxes(len(self.nodes))[:, :2])
        elif self.curated is not None and fixed is None:
            positions = spread(self.curated, self.sizes).round(1)
        else:
            on = self.shown_nodes
            pairs = (np.cumsum(on) - 1)[self.pairs[self.shown]]
            own = None if fixed is None else fixed[on]
            drawn = lay_out(self.sizes[on], pairs, PAGE, own, self.flow)
            positions = with_others_below(drawn, self.sizes, on).round(1)
        return positions if fixed is None else np.where(np.isnan(fixed), positions, fixed)


def once_per_view(work: Callable[[View], _Found]) -> Callable[[View], _Found]:
    """Keep what a function returns for as long as its view lives. Callers must not change it."""
    found: WeakKeyDictionary[View, _Found] = WeakKeyDictionary()

    @wraps(work)
    def remembering(view: View) -> _Found:
        if view not in found:
            found[view] = work(view)
        return found[view]

    return remembering
