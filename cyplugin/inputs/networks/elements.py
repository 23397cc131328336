"""What the readers of graph formats share: from nodes and edges with IDs to a `Network`."""

import re
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple
from xml.etree.ElementTree import Element

import numpy as np
from defusedxml import DefusedXmlException, ElementTree

from cyplugin.base import limits
from cyplugin.base.errors import InputError
from cyplugin.inputs.drawings.sketch import sketch_of
from cyplugin.inputs.files import File, too_large_error
from cyplugin.model.cells import table_of
from cyplugin.model.drawing import Later
from cyplugin.model.network import Network
from cyplugin.model.vocabulary import Meaning


class Extent(NamedTuple):
    """A node's centre and size. NaN is what the file does not say."""

    x: float = np.nan
    y: float = np.nan
    width: float = np.nan
    height: float = np.nan


@dataclass
class Elements:
    """Nodes by their ID, and edges with the IDs of their ends."""

    nodes: dict[Hashable, dict[str, Any]] = field(default_factory=dict)
    edges: list[tuple[Hashable, Hashable, dict[str, Any]]] = field(default_factory=list)
    boxes: dict[Hashable, Extent] = field(default_factory=dict)

    def network(self, file: File, name: str | None, stated: Meaning | None = None) -> Network:
        """Make the network, with a drawing if every node has a place."""
        row = {node: k for k, node in enumerate(self.nodes)}
        try:
            ends = np.array([(row[a], row[b]) for a, b, _ in self.edges], dtype=np.intp)
        except KeyError as error:
            raise InputError(f"An edge in {file.name} ends at {error}, which is no node.") from None
        nodes = table_of(list(self.nodes.values()))
        source, target = ends.reshape(-1, 2).T
        network = Network(
            name=" ".join(str(name or file.stem).split()),
            nodes=nodes if "name" in nodes else nodes.assign(name=""),
            edges=table_of([cells for _, _, cells in self.edges]),
            source=source,
            target=target,
            stated=stated or Meaning(),
            origin=file.origin,
        )
        boxes = np.array([self.boxes.get(node, Extent()) for node in self.nodes], dtype=float)
        if len(boxes) == 0 or not np.isfinite(boxes[:, :2]).all():
            return network
        return replace(network, load_drawing=Later(partial(sketch_of, network, boxes)))


if TYPE_CHECKING:
    import networkx as nx


def from_networkx(graph: "nx.Graph[Any]") -> Network:
    """Take a graph's nodes as names, and its attributes as columns."""
    rows = {node: row for row, node in enumerate(graph)}
    edges = list(graph.edges(data=True))
    ends = [(rows[source], rows[target]) for source, target, _ in edges]
    source, target = np.array(ends, dtype=np.intp).reshape(-1, 2).T
    nodes = table_of([data | {"name": str(node)} for node, data in graph.nodes(data=True)])
    columns = table_of([data for _, _, data in edges])
    if not graph.is_directed():
        columns["directed"] = False  # whatever its type: which end comes first is chance
    return Network(
        name=str(graph.name or "network"),
        nodes=nodes,
        edges=columns,
        source=source,
        target=target,
        stated=Meaning(directed=graph.is_directed()),
    )


THEN_PULL = "and use Cytoscape's current network in place of the file"
"""Ends the advice on a file that only Cytoscape can read, in words that suit every front end."""

_PATHWAY = re.compile(rb"<(\w+:)?[Pp]athway\s")
_DAMAGE = (
    ValueError,
    LookupError,
    TypeError,
    AttributeError,
    OverflowError,
    RecursionError,
    SyntaxError,
)


def xml_root(file: File) -> Element:
    """Parse XML. A pathway that is too large is refused unparsed."""
    if len(file.content) > limits.MAX_PATHWAY_BYTES and _PATHWAY.search(file.content, 0, 10_000):
        raise too_large_error(f"The pathway {file.name}", limits.MAX_PATHWAY_BYTES)
    root: Element = ElementTree.fromstring(file.text().lstrip())
    return root


@contextmanager
def damage_errors(file: File) -> Iterator[None]:
    """Report what goes wrong in reading JSON or XML as a fault of the file."""
    try:
        yield
    except InputError:
        raise
    except DefusedXmlException:
        raise InputError(
            f"{file.name} declares XML entities, which CyFlux does not read."
        ) from None
    except _DAMAGE:
        raise damaged_error(file) from None


def damaged_error(file: File) -> InputError:
    """Say that a file is not what its name says."""
    return InputError(f"{file.name} is damaged or cut short, or is not a {file.suffix} file.")
