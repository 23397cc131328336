"""Which nodes count as measured, and the walk between them."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from cyplugin.analyses.flux import FLUX
from cyplugin.base import limits
from cyplugin.base.errors import InputError
from cyplugin.base.options import Progress
from cyplugin.base.options.tables import COLUMNS, MEASURED, SELECTED, VALUES
from cyplugin.base.wording import counted, say
from cyplugin.inputs.genes.matching import Matcher
from cyplugin.inputs.node_lists import read_list
from cyplugin.inputs.tables.readers import MeasuredLike
from cyplugin.model.flux_scores import convergence_errors
from cyplugin.model.network import Network
from cyplugin.model.values import Values
from engine.base import Bools, Ints, TooManyPairsError
from engine.reduction import Links
from engine.walk import Walk

_ALTERNATIVES = say(
    "Use {} to score the whole network, or pick the nodes that matter with {} or {}.",
    FLUX,
    MEASURED,
    SELECTED,
)


@dataclass(frozen=True)
class Measured:
    """The nodes of a network that a reduction keeps."""

    network: Network
    chosen: Bools
    chosen_by: str
    not_found: list[str] = field(default_factory=list)
    """The names in the user's list that no node has."""

    def __post_init__(self) -> None:
        count = int(self.chosen.sum())
        if count < 2:
            raise InputError(
                f"A reduction needs at least two measured nodes, but {self.chosen_by} gives "
                f"{counted(count, 'node')} of {self.network.name}."
            )
        if count > limits.MAX_MEASURED:
            raise InputError(
                f"{self._how_many}, which leaves little to reduce and is past the limit of "
                f"{limits.MAX_MEASURED:,}. ",
                _ALTERNATIVES,
            )
        # Each measured node takes a solve over all edges, and a number for every node.
        edges = len(self.network.edges)
        most = min(
            limits.MAX_MEASURED_TIMES_EDGES // max(edges, 1),
            limits.MAX_MEASURED_TIMES_NODES // len(self.chosen),
        )
        if count > most:
            raise InputError(
                f"{self._how_many}, past the limit of {most:,} for a network of this size, with "
                f"{edges:,} edges. Keep only the edges that you trust most. ",
                _ALTERNATIVES,
            )

    @cached_property
    def nodes(self) -> Ints:
        """Their rows, in order of name."""
        return self._by_name[self.chosen[self._by_name]]

    def notes(self) -> list[str]:
        """Say so if most nodes are measured."""
        most = self.chosen.mean() > 0.5
        return [f"{self._how_many}, so there is little to reduce. " + _ALTERNATIVES] if most else []

    def links(self, weight: str | None, progress: Progress) -> Links:
        """Solve the walk between the nodes."""
        edges, sign = self.network.arrays(weight), self.network.interactions.sign
        # Names, and not the order of rows, then choose among equally likely routes.
        walk = Walk.between(edges, self.nodes, sign, order=self._by_name)
        try:
            with convergence_errors():
                return Links.of(walk, limits.MAX_LINKED_PAIRS, progress)
        except TooManyPairsError as error:
            raise InputError(
                f"{self._how_many} and {error.args[0]:,} pairs of them are linked, past the limit "
                f"of {limits.MAX_LINKED_PAIRS:,}. ",
                _ALTERNATIVES,
            ) from None

    @cached_property
    def _by_name(self) -> Ints:
        return np.argsort(self.network.names, kind="stable")

    @property
    def _how_many(self) -> str:
        return f"{self.chosen.sum():,} of {len(self.chosen):,} nodes are measured"


def find_measured(
    matcher: Matcher, data: Values | None, listed: MeasuredLike | None, selected: bool
) -> Measured:
    """Take the `listed` nodes, else those `selected` in Cytoscape, else those with a value."""
    network = matcher.network
    if listed is not None and selected:
        raise InputError("Use ", MEASURED, " or ", SELECTED, ", not both.")
    if listed is not None:
        table = read_list(listed)
        match = matcher.match_list(table)
        chosen = np.isin(np.arange(len(network.nodes)), match.nodes)
        not_found = list(dict.fromkeys(match.unmatched))
        panel = Measured(network, chosen, table.name, not_found)
    elif selected:
        if network.selected is None:
            raise InputError(
                SELECTED, " needs a network in Cytoscape. For a file, use ", MEASURED, "."
            )
        panel = Measured(network, network.selected, "the selection")
    elif data:
        panel = Measured(network, data.has_value, data.facts.table)
    else:
        raise InputError(
            say(
                "Say which nodes were measured: give a table with {}, node columns with {}, a "
                "list with {}, or select them in Cytoscape and add {}.",
                VALUES,
                COLUMNS,
                MEASURED,
                SELECTED,
            ),
        )
    if data and not data.has_value[panel.nodes].any():
        raise InputError(f"None of the measured nodes has a value in {data.facts.table}.")
    return panel
