"""The summary's part on the network: its size, and how each type of edge was read."""

from collections import Counter
from dataclasses import dataclass
from itertools import compress

from cyplugin.base.options.networks import INTERACTIONS
from cyplugin.base.wording import Line, counted, listing, say
from cyplugin.model.facts.statements import Statement, joined, note
from cyplugin.model.network.interactions import UNKNOWN, UNTYPED, Decision

_EDGE_WORDS = ("directed", "undirected", "activating", "inhibiting", "transcriptional")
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

    def statements(self) -> list[Statement]:
        """Name the network, and the types of edge whose direction was a guess."""
        size = f"{counted(self.nodes, 'node')} and {counted(self.edges, 'edge')}"
        said = [note(f"The network is {self.name}, with {size}{self._weighted}.")]
        if guessed := [kind for kind in self.interactions if kind.because == "other types"]:
            edges = counted(sum(kind.edges for kind in guessed), "edge")
            way = "directed" if guessed[0].directed else "undirected"
            types = joined(dict.fromkeys(kind.type or UNTYPED for kind in guessed), 3)
            text = (
                f"The direction of {edges} ({types}) is not stated. Like the rest, they are {way}."
            )
            said.append(Statement("Assumed", text, say("If not, use {}.", INTERACTIONS)))
        return said

    def lines(self) -> list[Line]:
        """Describe the network and how each type of edge is read."""
        size = f"{counted(self.nodes, 'node')}, {counted(self.edges, 'edge')}"
        lines = [("Network", f"{self.name}: {size}{self._weighted}")]
        if self.read_as:
            lines.append(("Read as", "; ".join(self.read_as)))
        edges = self._totals() if all(map(_is_explicit, self.interactions)) else self._types()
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
        said = [f"{counts[word]:,} {word}" for word in _EDGE_WORDS if counts[word]]
        return [", ".join(said)] if said else []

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


def _is_explicit(decision: Decision) -> bool:
    """Return True if the network states the direction, so that no type had to be interpreted."""
    return decision.because == "column" or (
        decision.type in _SIGNS and decision.because == "format"
    )


def _words(decision: Decision) -> list[str]:
    holds = decision.directed, not decision.directed, decision.sign > 0, decision.sign < 0
    return list(compress(_EDGE_WORDS, [*holds, decision.transcriptional]))


def _reading(decision: Decision) -> str:
    if decision.because == UNKNOWN:
        return "of unknown direction"
    like_others = ", like the other types" if decision.because == "other types" else ""
    return f"read as {', '.join(_words(decision))}{like_others}"
