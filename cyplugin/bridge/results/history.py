"""What earlier runs left in Cytoscape: the same view, one to replace, or positions to keep."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from cyplugin.bridge.markers import run_hash
from cyplugin.bridge.results.open_result import OpenResult
from cyplugin.views.storage import describe
from cyplugin.views.view import View
from engine.base import Floats, Ints

MOSTLY = 0.8
"""Two pictures that share this much of their nodes are worth keeping alike."""


@dataclass(frozen=True)
class History:
    """A view that is about to open, and the open results of its source."""

    view: View
    of_source: list[OpenResult]

    @cached_property
    def earlier(self) -> list[OpenResult]:
        """Those of its kind that have a view, the newest first."""
        found = (r for r in self.of_source if r.markers["view"] == self.view.kind and r.views)
        return sorted(found, key=lambda result: -result.markers.get("serial", 0))

    @property
    def next_serial(self) -> int:
        """The place of a new view among these."""
        return 1 + (int(self.earlier[0].markers.get("serial", 0)) if self.earlier else 0)

    @cached_property
    def run(self) -> str:
        """The hash of what the view shows."""
        return run_hash(self.view)

    @cached_property
    def same(self) -> OpenResult | None:
        """The one that an identical run made, unless it has been filtered since."""
        wanted = {"run": self.run, "about": describe(self.view)}
        alike = (result for result in self.earlier if wanted.items() <= result.markers.items())
        return next((result for result in alike if not result.markers.get("filter")), None)

    @cached_property
    def outdated(self) -> OpenResult | None:
        """One of the same data, with other options, that the user has not changed."""
        titled = (r for r in self.earlier if r.markers.get("title") == self.view.title)
        return next((r for r in titled if r.is_unchanged and self._has_same_data(r.view)), None)

    def positions(self, current: int | None) -> tuple[Floats, bool]:
        """Place the nodes where an earlier view has them, and tell whether CyFlux chose it all.

        That view is the same one, else the `current` one, else the last. Positions that the user
        set are always kept. Those that CyFlux chose are kept if most nodes are the same, so that
        the two pictures compare at a glance.
        """
        view, earlier = self.view, self.earlier
        if not earlier or view.placed is not None:
            return view.positions, True
        result = self.same or next((r for r in earlier if r.suid == current), earlier[0])
        placed, is_ours = result.placed, result.has_our_layout
        row = _rows(view.nodes["name"], result.tables.nodes["name"][placed])
        row[~view.shown_nodes] = -1
        shared = (row >= 0).sum() / max(view.shown_nodes.sum(), placed.sum())
        if is_ours and (view.drawing or shared < MOSTLY):
            return view.positions, True
        fixed = np.vstack([result.places[placed], [np.nan, np.nan]])[row]
        return view.positions_around(fixed), is_ours

    def _has_same_data(self, other: View) -> bool:
        """Tell whether one view has most nodes of the other, with the same values."""
        view = self.view
        if view.conditions != other.conditions:
            return False
        row = _rows(view.nodes["name"], other.nodes["name"])
        columns = [condition.column("value") for condition in view.conditions]
        ours, theirs = (v.nodes.reindex(columns=columns).to_numpy(float) for v in (view, other))
        shared = row >= 0
        is_mostly_shared = shared.sum() >= MOSTLY * min(len(ours), len(theirs))
        return is_mostly_shared and np.allclose(ours[shared], theirs[row[shared]], equal_nan=True)


def _rows(names: Iterable[str], among: Iterable[str]) -> Ints:
    """Find each name among others, or give -1. Those that repeat are paired in their order."""

    def keys(texts: Iterable[str]) -> pd.MultiIndex:
        series = pd.Series(list(texts), dtype=object).fillna("")
        return pd.MultiIndex.from_arrays([series, series.groupby(series).cumcount()])

    return keys(among).get_indexer(keys(names))
