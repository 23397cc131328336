"""Why an edge of a reduced network is there: the likeliest routes behind it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from cyplugin.errors import InputError
from cyplugin.network import Network
from cyplugin.references import edge_references, route_references
from engine.base import Ints, Matrix
from engine.graph import entries
from engine.routes import likeliest_routes
from engine.walk import Walk


@dataclass(frozen=True)
class RouteFinder:
    """Finds routes between the measured nodes of one run."""

    network: Network
    measured: Ints
    weight: str | None

    def __call__(self, source: str, target: str, count: int) -> pd.DataFrame:
        """Return what `Result.routes` does."""
        names = list(self.network.names[self.measured])
        if source == target or not {source, target} <= set(names) or not 1 <= count <= 100:
            raise InputError("Name two different measured nodes, and ask for 1 to 100 routes.")
        walk, signs = self._walk
        found = likeliest_routes(walk, names.index(source), names.index(target), count)
        routes, cited = [route for route, _ in found], edge_references(self.network)
        return pd.DataFrame(
            {
                "route": [" -> ".join(self.network.names[route]) for route in routes],
                "probability": [probability for _, probability in found],
                "sign": [np.prod(entries(signs, route[:-1], route[1:])) + 0.0 for route in routes],
                "references": ""
                if cited is None
                else route_references(self.network, cited, routes),
                "rows": [route.tolist() for route in routes],
            }
        )

    @cached_property
    def _walk(self) -> tuple[Walk, Matrix]:
        edges = self.network.arrays(self.weight)
        signs = edges.arc_signs(self.network.interactions.sign)
        return Walk.between(self.measured, edges.adjacency(), signs), signs
