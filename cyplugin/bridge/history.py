"""What earlier runs left in Cytoscape: the same view, one to replace, or positions to keep."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from cyplugin.bridge.layout import MOSTLY
from cyplugin.bridge.markers import pack, run_hash, unpack
from cyplugin.bridge.open_view import OpenView
from cyplugin.views.view import View
from engine.base import Floats


@dataclass(frozen=True)
class History:
    """A `view` that is about to open, and the open results of its source."""

    view: View
    of_source: list[OpenView]

    @cached_property
    def earlier(self) -> list[OpenView]:
        """Those of its kind, the newest first."""
        found = (result for result in self.of_source if result.markers["view"] == self.view.kind)
        return sorted(found, key=lambda result: -result.markers.get("serial", 0))

    @cached_property
    def run(self) -> str:
        """The hash of what the view shows."""
        return run_hash(self.view)

    @property
    def markers(self) -> dict[str, str | int]:
        """The markers by which later runs will compare themselves with this view."""
        serial = 1 + (int(self.earlier[0].markers.get("serial", 0)) if self.earlier else 0)
        view = self.view
        return {
            "view": view.kind,
            "title": view.title,
            "serial": serial,
            "values": pack(self._values),
        }

    @cached_property
    def same(self) -> OpenView | None:
        """The result that an identical run made, unless it has been filtered since."""
        alike = (result for result in self.earlier if result.run == self.run)
        return next((result for result in alike if result.is_live and not result.wanted), None)

    @cached_property
    def outdated(self) -> OpenView | None:
        """A result of the same data, with other options, that the user has not changed."""
        titled = (r for r in self.earlier if r.markers.get("title") == self.view.title)
        return next((r for r in titled if self._has_same_data(r) and r.is_unchanged()), None)

    def positions(self, current: int | None) -> tuple[Floats, bool]:
        """Place the nodes where an earlier result has them. Also tell if the user chose that.

        That result is the same one, else the `current` one, else the newest. Positions that the
        user set are always kept. Those that CyFlux chose are kept if most nodes are the same, so
        that the two pictures compare at a glance.
        """
        view = self.view
        candidates = sorted(self.earlier, key=lambda result: result.suid != current)
        if view.placed is not None:
            return view.positions, False
        if not (result := self.same or next((r for r in candidates if r.is_live), None)):
            return view.positions, False
        places, is_the_users = result.arrangement()
        keys = _keys(result.view.nodes["name"])
        known = {keys[row]: place for row, place in places.items()}
        fixed = np.array([known.get(key, [np.nan] * 2) for key in _keys(view.nodes["name"])])
        fixed[~view.shown_nodes] = np.nan
        shared = np.isfinite(fixed[:, 0]).sum() / max(view.shown_nodes.sum(), len(places), 1)
        if not is_the_users and (view.drawing or shared < MOSTLY):
            return view.positions, False
        return view.positions_around(fixed), is_the_users

    @cached_property
    def _values(self) -> dict[str, Any]:
        """The view's conditions, and a hash of each node's values in them."""
        view = self.view
        columns = [condition.column("value") for condition in view.conditions]
        values = view.nodes.reindex(columns=["", *columns]).astype(float).round(6) + 0.0
        hashes = (pd.util.hash_pandas_object(values, index=False) % 2**32).tolist()
        return {
            "columns": columns,
            "nodes": dict(zip(_keys(view.nodes["name"]), hashes, strict=True)),
        }

    def _has_same_data(self, result: OpenView) -> bool:
        """Return True if one view has most nodes of the other, with the same values."""
        if not result.markers.get("values"):
            return False
        ours, earlier = self._values, unpack(result.markers["values"])
        if ours["columns"] != earlier["columns"]:
            return False
        a, b = ours["nodes"], earlier["nodes"]
        shared = a.keys() & b.keys()
        return len(shared) >= MOSTLY * min(len(a), len(b)) and all(a[k] == b[k] for k in shared)


def _keys(names: Iterable[str]) -> list[str]:
    """Return a key for each name. Names that repeat are told apart by their order."""
    series = pd.Series(list(names), dtype=object).fillna("")
    numbers = series.groupby(series).cumcount()
    return [f"{number} {name}" for name, number in zip(series, numbers, strict=True)]
