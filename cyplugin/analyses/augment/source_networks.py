"""The networks that `augment` merges: reading them, and summarising their overlap."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import pandas as pd

from cyplugin.base.errors import InputError
from cyplugin.base.options.networks import INTERACTIONS
from cyplugin.base.wording import Line, counted, listing, say
from cyplugin.inputs.networks.reading import EdgeReading, NetworkLike, as_network
from cyplugin.model.cells import unique_headers
from cyplugin.model.facts.statements import Statement
from cyplugin.model.network import Network
from cyplugin.model.network.interactions import UNTYPED, is_same
from cyplugin.resources.networks import read_network


def read_networks(
    network: NetworkLike, others: Sequence[NetworkLike], reading: EdgeReading
) -> tuple[list[Network], list[str]]:
    """Read `network` with the edge options in `reading`, and then `others`. Title each."""
    stated = reading.get("interactions") or {}
    first = as_network(network, reading | {"interactions": None})
    later = list(map(read_network, others))
    titles = unique_headers([part.name for part in (first, *later)])
    undecided = list(map(_undecided_types, later, titles[1:]))

    # The first network would refuse an entry for a type that only a later one has.
    first_types = [decision.type for decision in first.interactions.decisions]
    later_types = [
        name for types in undecided for name in types.values() if name not in first_types
    ]
    for_first = {
        kind: how for kind, how in stated.items() if not any(is_same(kind, t) for t in later_types)
    }
    first = read_network(first, interactions=for_first or None)
    first.require_direction()
    later = [
        _with_directions(part, types, stated) for part, types in zip(later, undecided, strict=True)
    ]
    return [first, *later], titles


def _undecided_types(network: Network, title: str) -> dict[str, str]:
    """Map the types of unknown direction to their names here: untyped edges take the title."""
    return {d.type or UNTYPED: d.type or title for d in network.interactions.undecided}


def _with_directions(
    network: Network, undecided: Mapping[str, str], stated: Mapping[str, str]
) -> Network:
    """Apply the `interactions` that the user `stated` to a network's `_undecided_types`."""
    answers = {
        kind: how for kind, n in undecided.items() for k, how in stated.items() if is_same(k, n)
    }
    network = read_network(network, interactions={**network.choices.interactions, **answers})
    if left := [undecided[decision.type or UNTYPED] for decision in network.interactions.undecided]:
        raise InputError(
            f"Nothing says whether the edges of {network.name} are directed, and the result "
            f"depends on it. Call the type {listing(dict.fromkeys(left))} ",
            say("directed or undirected with {}.", INTERACTIONS),
        )
    return network


@dataclass(frozen=True)
class Part:
    """One of the networks that were merged."""

    name: str
    nodes: int
    edges: int
    shared_nodes: int
    """How many of its nodes an earlier network has too."""
    read_as: list[str]

    def __str__(self) -> str:
        size = f"{counted(self.nodes, 'node')}, {counted(self.edges, 'edge')}"
        return f"{self.name} ({'; '.join([size, *self.read_as])})"


@dataclass(frozen=True)
class MergeFacts:
    """The networks that the widened one was made from."""

    parts: list[Part]
    nodes: int = 0
    edges: int = 0
    """The size of the widened network."""

    def statements(self) -> list[Statement]:
        """Say how far the networks overlap, since those with other names do not meet."""
        overlaps = [
            Statement(
                "Found",
                f"Network {number} brought {counted(part.edges, 'edge')}, and shares "
                f"{part.shared_nodes:,} of its {counted(part.nodes, 'node')} with those before it.",
                f"It is {part.name}.",
            )
            for number, part in enumerate(self.parts[1:], start=2)
        ]
        first = self.parts[0]
        text = (
            f"The network grew from {counted(first.nodes, 'node')} and "
            f"{counted(first.edges, 'edge')} to {self.nodes:,} and {self.edges:,}."
        )
        return [Statement("Found", text), *overlaps]

    def lines(self) -> list[Line]:
        """Give each network's size, and its overlap with those before it."""
        first, *others = self.parts
        return [("From", str(first))] + [
            ("", f"{part}; {part.shared_nodes:,} of its nodes were there already")
            for part in others
        ]

    def methods(self) -> str:
        """Name the networks, with their sizes."""
        *first, last = map(str, self.parts)
        if not first:
            return f"It was made by widening {last}."
        return (
            f"It was made by merging {', '.join(first)} and {last} on node names, keeping each "
            "edge's type, direction and sign."
        )


def merge_facts(
    titles: list[str], networks: list[Network], names: list["pd.Index[str]"]
) -> MergeFacts:
    """Count each network's nodes and edges."""
    parts, known = [], set[str]()
    for title, network, own in zip(titles, networks, map(set, names), strict=True):
        parts.append(
            Part(title, len(own), len(network.edges), len(own & known), [*network.read_as])
        )
        known |= own
    return MergeFacts(parts)
