"""A network, whether read from a file, taken from Python or pulled from Cytoscape."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import numpy as np
import pandas as pd

from cyplugin.base.errors import InputError
from cyplugin.base.limits import MAX_EDGES
from cyplugin.base.options.networks import DIRECTION, INTERACTIONS, WEIGHT
from cyplugin.base.options.tables import MEASURED
from cyplugin.base.wording import counted, listing, say
from cyplugin.model import vocabulary
from cyplugin.model.cells import find_column, is_true, text, to_numbers, words_of
from cyplugin.model.drawing import Drawing
from cyplugin.model.network.evidence import EdgeEvidence
from cyplugin.model.network.facts import NetworkFacts
from cyplugin.model.network.interactions import UNTYPED, Choices, Interactions, interpret
from cyplugin.model.network.mechanisms import Effects, read_effects
from cyplugin.model.network.molecules import Molecules, read_molecules
from cyplugin.model.origins import CytoscapeOrigin, FileOrigin, KeptOrigin, NamedOrigin
from cyplugin.model.vocabulary import Meaning
from engine.base import Bools, Floats, Ints
from engine.graph import Edges


@dataclass(frozen=True)
class Drawn:
    """The boxes and lines that a pathway's nodes and edges were made from."""

    network: "Network"
    node_of: Ints
    """For each box, its node, or -1 for a drawing aid."""
    edge_of: Ints
    """Pairs of a line and an edge that runs along it."""


@dataclass(frozen=True, eq=False, repr=False)
class Network:
    """Nodes and edges with their columns. Get one from `read_network` or `pull`.

    Nodes and edges are known by their row, since names can repeat or be missing.
    """

    name: str
    nodes: pd.DataFrame
    """A row for each node, with at least the column `name`."""
    edges: pd.DataFrame
    """A row for each edge, with its columns other than its ends."""
    source: Ints
    target: Ints
    stated: Meaning = field(default_factory=Meaning)
    """What the file's headers or format say of all edges."""
    choices: Choices = field(default_factory=Choices)
    origin: FileOrigin | NamedOrigin | CytoscapeOrigin | KeptOrigin | None = None
    load_drawing: Callable[[], Drawing] | None = None
    """Gives the drawing, as do the SUIDs in `origin`, in terms of `drawn` if there is one."""
    drawn: Drawn | None = None
    positions: Floats | None = None
    """Where a curator put each node."""
    notes: tuple[str, ...] = ()
    read_as: tuple[str, ...] = ()
    """The layout that its columns were recognised as, and what was done to its rows."""

    @classmethod
    def of_nodes(cls, name: str, nodes: pd.DataFrame) -> "Network":
        """Make a network with no edges, for names to be matched to."""
        none = np.empty(0, dtype=np.intp)
        return cls(name, nodes, pd.DataFrame(), none, none)

    def __post_init__(self) -> None:
        if len(self.source) > MAX_EDGES:
            raise InputError(f"The network {self.name} has more than {MAX_EDGES:,} edges.")

    def __repr__(self) -> str:
        return f"<Network {self.name!r}: {len(self.nodes):,} nodes, {len(self.edges):,} edges>"

    @cached_property
    def interactions(self) -> Interactions:
        """Each edge's direction and sign, and whether it is transcriptional."""
        return interpret(self.edges, self.stated, self.choices)

    @cached_property
    def effects(self) -> Effects:
        """Each edge's mechanism and sites, and whether it acts on its target's amount."""
        return read_effects(self.edges, self.interactions)

    @cached_property
    def evidence(self) -> EdgeEvidence:
        """Each edge's databases and distinct papers."""
        return EdgeEvidence(self.edges, self.stated.database)

    @cached_property
    def molecules(self) -> Molecules:
        """Each node's kind, and the members of complexes and families."""
        return read_molecules(self.nodes, self.source, self.target, self.interactions)

    @cached_property
    def pairs(self) -> Ints:
        """Each edge's source and target, side by side."""
        return np.column_stack([self.source, self.target])

    def arcs(self, rows: Ints | None = None) -> tuple[Ints, Ints]:
        """Return the arcs of the edges in `rows`, or of all: each one's edge, and its two ends.

        An undirected edge has a second arc, which leads back. Those come last.
        """
        rows = np.arange(len(self.source)) if rows is None else rows
        back = rows[~self.interactions.directed[rows]]
        return np.append(rows, back), np.vstack([self.pairs[rows], self.pairs[back, ::-1]])

    @cached_property
    def degrees(self) -> Ints:
        """How many edges end at each node."""
        count = len(self.nodes)
        return np.bincount(self.source, minlength=count) + np.bincount(self.target, minlength=count)

    @cached_property
    def names(self) -> "pd.Index[str]":
        """Each node's name. One that has none is called after its row."""
        names = text(self.nodes["name"])
        unnamed = names == ""
        names[unnamed] = [f"(node {row + 1})" for row in np.flatnonzero(unnamed)]
        index: pd.Index[str] = pd.Index(names, dtype=str)
        return index

    @cached_property
    def labels(self) -> "pd.Index[str]":
        """What to call each node in a picture: its gene symbol, where a column has that."""
        column = vocabulary.first("label_column", self.nodes.columns)
        if column is None:
            return self.names
        return self.names_or(text(self.nodes[column]))

    def flags(self, kind: Literal["doubtful", "disputed"]) -> Bools:
        """Mark the edges that are not to be trusted, or that have been reported with both signs."""
        column = vocabulary.first(f"{kind}_column", self.edges.columns)
        return words_of(self.edges, column).where(is_true)

    def names_or(self, symbols: np.ndarray) -> "pd.Index[str]":
        """Return each node's symbol, or its name where that is empty."""
        return self.names.where(symbols == "", symbols)

    @cached_property
    def selected(self) -> Bools | None:
        """Which nodes are selected, if the network came from Cytoscape."""
        if not isinstance(self.origin, CytoscapeOrigin | KeptOrigin):
            return None
        if self.drawn is None or isinstance(self.origin, KeptOrigin):
            return self.origin.selected
        return np.isin(np.arange(len(self.nodes)), self.drawn.node_of[self.origin.selected])

    def facts(self, weight: str | None = None) -> NetworkFacts:
        """Summarise the network and how its edges are read."""
        return NetworkFacts(
            name=self.name,
            nodes=len(self.nodes),
            edges=len(self.edges),
            interactions=self.interactions.decisions,
            weight=weight,
            notes=list(self.notes),
            read_as=list(self.read_as),
        )

    def require_direction(self) -> None:
        """Stop and ask, if nothing says whether some edges are directed."""
        read = self.interactions
        if not read.undecided:
            return
        count = sum(decision.edges for decision in read.undecided)
        types = list(dict.fromkeys(decision.type or UNTYPED for decision in read.undecided))
        if count < len(self.edges):
            raise InputError(
                f"Nothing gives the direction of {counted(count, 'edge')} of {self.name} "
                f"({listing(types)}), and the result depends on it. ",
                say("Call each of these types directed or undirected with {}, ", INTERACTIONS),
                say("or all edges alike with {}.", DIRECTION),
            )
        source, target = self.labels[self.pairs[0]]
        raise InputError(
            f"Nothing says whether the edges of {self.name} are directed, and the result depends "
            f"on it. If {source} acts on {target}, use ",
            DIRECTION.set_to("directed"),
            say(". If they only bind or go together, use {}.", DIRECTION.set_to("undirected")),
        )

    def digest(self) -> str:
        """Hash the names, edges, directions and signs."""
        read = self.interactions
        edges = np.array([self.source, self.target, read.directed, read.sign], dtype="<i8")
        return hashlib.sha256("\0".join(self.names).encode() + edges.tobytes()).hexdigest()

    def arrays(self, weight: str | None, *, reverse_transcription: bool = False) -> Edges:
        """Return the edges as the engine takes them.

        Parameters
        ----------
        weight
            The column of edge weights, if any.
        reverse_transcription
            Whether transcriptional edges lead from the target to its factor, as flux has them.
        """
        self.require_direction()
        source, target = self.source, self.target
        if len(source) == 0:
            raise InputError(
                f"The pathway {self.name} has no interactions between its molecules, only boxes "
                "and drawn lines. It can still name the measured nodes of another network: ",
                say("give its file with {}.", MEASURED),
            )
        if reverse_transcription and (flip := self.interactions.transcriptional).any():
            source, target = np.where(flip, target, source), np.where(flip, source, target)
        weights = None if weight is None else self._weights(weight)
        return Edges(len(self.nodes), source, target, self.interactions.directed, weights)

    def _weights(self, name: str) -> Floats:
        column = find_column(self.edges, name, f"The edges of {self.name}")
        weights = to_numbers(self.edges[column])
        unusable = ~(np.isfinite(weights) & (weights >= 0))
        if unusable.any():
            row = int(np.argmax(unusable))
            edge = f"{self.names[self.source[row]]} to {self.names[self.target[row]]}"
            found = "no value" if np.isnan(weights[row]) else f"{weights[row]:g}"
            raise InputError(
                f"Weights must be numbers from 0 up, but {column} is not on "
                f"{counted(int(unusable.sum()), 'edge')}: {edge} has {found}. ",
                say("Choose another column, or leave out {}.", WEIGHT),
            )
        if not weights.any():
            raise InputError(f"Every edge weighs 0 in the column {column}.")
        return np.asarray(weights / weights.max())
