"""The linked pairs of measured nodes, and the rules that choose among them.

Reference: Arodz, LNCS 12139, 2020, doi:10.1007/978-3-030-50420-5_40.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.base import Bools, ConvergenceError, Floats, Progress, TooManyPairsError, silent
from engine.landing import Landings, next_landings
from engine.passage import passage_times
from engine.routes import on_shortest_paths
from engine.walk import Walk


@dataclass(frozen=True)
class Links:
    """A solved walk. Its arrays have a row and a column for each measured node."""

    walk: Walk
    linked: Bools
    landings: Landings

    @classmethod
    def of(cls, walk: Walk, max_pairs: float = np.inf, progress: Progress = silent) -> "Links":
        """Solve a walk, which is most of the work, and is the same for every rule and gamma."""
        linked = walk.linked()
        if linked.sum() > max_pairs:
            raise TooManyPairsError(int(linked.sum()))
        with np.errstate(all="ignore"):  # `times` refuses what underflows
            return cls(walk, linked, next_landings(walk, linked, progress))

    @cached_property
    def direct(self) -> Bools:
        """The pairs that an arc joins."""
        hidden = self.walk.hidden
        return np.asarray(self.linked & (self.walk.arcs[hidden:, hidden:] > 0).toarray())

    @cached_property
    def shortest_path(self) -> Bools:
        """The pairs with a shortest path that avoids other measured nodes."""
        return self.linked & on_shortest_paths(self.walk)

    def times(self, gamma: float, progress: Progress = silent) -> Floats:
        """Return the passage times of the linked pairs, and infinity for the others."""
        chance, steps = self.landings.probability, self.landings.steps
        arc_counts = np.diff(self.walk.arcs.indptr)[self.walk.hidden :].astype(np.intp)
        with np.errstate(all="ignore"):
            times = passage_times(chance, steps, self.linked, arc_counts, gamma, progress)
        if not np.all((chance > 0) & (times > 0) & np.isfinite(times), where=self.linked):
            raise ConvergenceError(
                "some measured nodes are joined only by routes too improbable to compute with "
                "(below about 1e-300)"
            )
        return times
