"""The source network, and how its edges were read."""

from collections import Counter
from dataclasses import dataclass
from itertools import compress

from cyplugin.base.wording import Line, counted, listing
from cyplugin.model.network.interactions import UNKNOWN, UNTYPED, Decision

_WORDS = ("directed", "undirected", "activating", "inhibiting", "transcriptional")
_SIGNS = ("1", "-1")


@dataclass(frozen=True)
class NetworkFacts:
    """A network's size, and the decision on each type of edge."""

    name: str
    nodes: int
    edges: int
    interactions: list[Decision]
    weight: str | None
    notes: list[str]
    """What was made of drawing aids and of names that repeat."""
    read_as: list[str]
    """The layout that was recognised, and what was done to its rows."""

    def lines(self) -> list[Line]:
        """Describe the network and how each type of edge is read."""
        size = f"{counted(self.nodes, 'node')}, {counted(self.edges, 'edge')}"
        lines = [("Network", f"{self.name}: {size}{self._weighted}")]
        lines += [("Read as", "; ".join(self.read_as))] * bool(self.read_as)
        edges = self._totals() if all(map(_speaks_for_itself, self.interactions)) else self._types()
        lines += [("" if place else "Edges", line) for place, line in enumerate(edges)]
        return lines + [("Nodes", note) for note in self.notes]

    def methods(self) -> str:
        """Describe the network for a paper."""
        directed = sum(decision.edges for decision in self.interactions if decision.directed)
        ways = {0: "all undirected", self.edges: "all directed"}
        way = ways.get(directed, f"{directed:,} directed")
        size = f"{counted(self.nodes, 'node')} and {counted(self.edges, 'edge')}"
        done = "; ".join([*self.read_as, *self.notes])
        notes = f"; as read: {done}" if done else ""
        return f"The network ({self.name}{notes}) had {size} ({way}){self._weighted}."

    def _totals(self) -> list[str]:
        counts = Counter[str]()
        for decision in self.interactions:
            counts.update(dict.fromkeys(_words(decision), decision.edges))
        said = [f"{counts[word]:,} {word}" for word in _WORDS if counts[word]]
        return [", ".join(said)] * bool(said)

    def _types(self) -> list[str]:
        alike: dict[str, list[Decision]] = {}
        for decision in self.interactions:
            alike.setdefault(_reading(decision), []).append(decision)
        lines = []
        for reading, decisions in alike.items():
            types = listing(dict.fromkeys(d.type or UNTYPED for d in decisions), 3)
            count = sum(decision.edges for decision in decisions)
            edges = f"{count:,} of type {types}" if types != UNTYPED else f"{count:,}"
            lines.append(f"{edges} {reading}")
        return lines

    @property
    def _weighted(self) -> str:
        return f", weighted by {self.weight}" if self.weight else ""


def _speaks_for_itself(decision: Decision) -> bool:
    """Tell edges whose direction the network states from those whose type was interpreted."""
    return decision.because == "column" or (
        decision.type in _SIGNS and decision.because == "format"
    )


def _words(decision: Decision) -> list[str]:
    holds = decision.directed, not decision.directed, decision.sign > 0, decision.sign < 0
    return list(compress(_WORDS, [*holds, decision.transcriptional]))


def _reading(decision: Decision) -> str:
    if decision.because == UNKNOWN:
        return "of unknown direction"
    like_others = ", like the other types" * (decision.because == "other types")
    return f"read as {', '.join(_words(decision))}{like_others}"
