"""Expand a drawn pathway into a network of molecules, with no groups or anchors."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd
from scipy.sparse import csgraph

from cyplugin.base.errors import InputError
from cyplugin.base.limits import MAX_PATHWAY_EDGES
from cyplugin.base.wording import counted
from cyplugin.inputs.pathways.diagram import (
    KEGG_GENES,
    Diagram,
    Line,
    has_notation,
    in_keggscapes_columns,
    is_curated,
    is_diagram,
    kegg_gene_lists,
    kegg_notes,
    molecules,
    read_diagram,
)
from cyplugin.model import vocabulary
from cyplugin.model.cells import column_text, text
from cyplugin.model.network import Drawn, Network
from engine.base import Ints
from engine.graph import square


def as_meant(drawn: Network, groups: Iterable[list[int]] = ()) -> Network:
    """Resolve anchors, groups, labels, repeated boxes and two-headed lines, if there are any.

    `groups` yields the rows in each of Cytoscape's own groups, and is read only if they matter.
    """
    drawn = in_keggscapes_columns(drawn)
    if len(drawn.source) == 0 and not is_diagram(drawn):
        raise InputError(f"The network {drawn.name} has no edges.")
    return expand(read_diagram(drawn, groups)) if has_notation(drawn) else drawn


def molecule_names(drawn: Network) -> list[str]:
    """List what a network's boxes are called, but for its drawing aids."""
    return list(drawn.labels[molecules(drawn)])


_SYMBOL = re.compile(r"[A-Z][A-Z\d-]+")


def expand(diagram: Diagram) -> Network:
    """Give each molecule one node, and each line an edge for every pair of molecules it joins."""
    drawn = diagram.drawn
    names = _names(drawn)
    node_of = _merge(diagram, names)
    boxes = np.flatnonzero(node_of >= 0)
    first_box = boxes[np.unique(node_of[boxes], return_index=True)[1]]
    nodes = drawn.nodes.assign(name=names).iloc[boxes].groupby(node_of[boxes]).first()
    table, edge_of = _edges(diagram, node_of)
    columns = drawn.edges.drop(columns=vocabulary.best("type_column", drawn.edges.columns))
    return replace(
        drawn,
        nodes=nodes.reset_index(drop=True),
        edges=columns.iloc[table["row"]].reset_index(drop=True).assign(interaction=table["type"]),
        source=table["source"].to_numpy(np.intp),
        target=table["target"].to_numpy(np.intp),
        drawn=Drawn(drawn, node_of, edge_of),
        positions=None if diagram.boxes is None else diagram.boxes[first_box, :2],
        notes=(*drawn.notes, *_report(diagram, merged=len(boxes) - len(nodes)), *diagram.notes),
    )


def _edges(diagram: Diagram, node_of: Ints) -> tuple[pd.DataFrame, Ints]:
    """Return the edges between the nodes in `node_of`, and all pairs of a drawn row and an edge."""
    reach = _Reach(diagram)
    edges: list[tuple[int, int, str, int]] = []
    edge_of = []
    for line in diagram.lines:
        plain = diagram.is_molecule[line.source] and diagram.is_molecule[line.target]
        sources, targets = list(reach.sources(line.source)), list(reach.targets(line))
        if len(edges) + len(sources) * len(targets) > MAX_PATHWAY_EDGES:
            raise InputError(
                f"With its groups opened, the pathway {diagram.drawn.name} has more than the "
                f"limit of {MAX_PATHWAY_EDGES:,} edges. Split its largest groups, or give an edge "
                "table."
            )
        for source, (target, kind) in product(sources, targets):
            # A complex that releases its own member does not make that member act on itself.
            if plain or node_of[source] != node_of[target]:
                edge_of += [(row, len(edges)) for row in line.rows]
                edges.append((node_of[source], node_of[target], kind, line.rows[0]))
    table = pd.DataFrame(edges, columns=["source", "target", "type", "row"])
    return table, np.array(edge_of, dtype=np.intp).reshape(-1, 2)


def _names(drawn: Network) -> np.ndarray:
    """Return the name of each box on one line, or its label where KEGG names it by a number."""
    labels = column_text(drawn.nodes, "kegg_label_column")
    pairs = zip(labels, text(drawn.nodes["name"]), strict=True)
    names = [" ".join((label.rstrip(".") or name).split()) for label, name in pairs]
    return np.array(names, dtype=object)


def _merge(diagram: Diagram, names: np.ndarray) -> Ints:
    """Return each box's node, or -1. In a pathway, boxes of one name or database ID are one."""
    boxes = np.flatnonzero(diagram.is_molecule)
    node = np.arange(len(boxes))
    if is_curated(diagram.drawn):
        firsts = []  # for each box, the first that shares each of its identities
        for keys in _identities(diagram.drawn, names):
            seen: dict[str, int] = {}
            firsts += [seen.setdefault(key, k) if key else k for k, key in enumerate(keys[boxes])]
        rows = np.resize(node, len(firsts))
        same = square(len(boxes), rows, np.array(firsts, dtype=np.intp), np.ones(len(firsts)))
        node = csgraph.connected_components(same, directed=False)[1]
    node_of = np.full(len(names), -1)
    node_of[boxes] = node
    return node_of


def _identities(drawn: Network, names: np.ndarray) -> list[np.ndarray]:
    if KEGG_GENES in drawn.nodes:  # a box of several genes is named after the first, but is not it
        return [kegg_gene_lists(drawn)]
    sources = drawn.nodes.filter(regex="(?i)xrefdatasource")
    xrefs = column_text(drawn.nodes, "xref_column")
    if sources.shape[1]:
        xrefs = np.where(xrefs == "", "", text(sources.iloc[:, 0]) + ":" + xrefs)
    return [names, _unless_copied(xrefs, names)]


def _unless_copied(xrefs: np.ndarray, names: np.ndarray) -> np.ndarray:
    """Drop the IDs of boxes that have different symbols, such as JUN and JUNB, and share one.

    A curator who copies a box often keeps its ID. Merged, each would show the other's value.
    """
    symbols = defaultdict(set)
    for xref, name in zip(xrefs, names, strict=True):
        if _SYMBOL.fullmatch(name):
            symbols[xref].add(name.replace("-", ""))
    return np.where([len(symbols[xref]) > 1 for xref in xrefs], "", xrefs)


class _Reach:
    """Follows a line's ends through groups and anchors to molecules."""

    def __init__(self, diagram: Diagram) -> None:
        self.diagram = diagram
        self.hosts: dict[int, list[Line]] = defaultdict(list)
        self.leaving: dict[int, list[Line]] = defaultdict(list)
        for line in diagram.lines:
            self.leaving[line.source].append(line)
            for anchor in line.anchors:
                self.hosts[anchor].append(line)

    def sources(self, start: int) -> Iterator[int]:
        """Find who acts: each member of a group, and for a branch the source of its main line."""
        waiting, seen = [start], {start}
        while waiting:
            box = waiting.pop(0)
            if self.diagram.is_molecule[box]:
                yield box
                continue
            behind = [*self.diagram.members.get(box, ()), *(h.source for h in self.hosts[box])]
            waiting += [other for other in behind if other not in seen]
            seen.update(behind)

    def targets(self, line: Line) -> Iterator[tuple[int, str]]:
        """Find who is acted on: each member of a group, and the products of an anchor's line."""
        waiting = [(line.target, line.type)]
        seen = set(waiting)
        while waiting:
            box, kind = waiting.pop(0)
            if self.diagram.is_molecule[box]:
                yield box, kind
                continue
            onward = [
                later
                for host in self.hosts[box]
                for later in (host, *(b for anchor in host.anchors for b in self.leaving[anchor]))
                if later is not line
            ]
            ahead = [(member, kind) for member in self.diagram.members.get(box, ())]
            ahead += [(later.target, _acting_on(kind, later.type)) for later in onward]
            waiting += [step for step in dict.fromkeys(ahead) if step not in seen]
            seen.update(ahead)


def _acting_on(kind: str, host: str) -> str:
    """Name the effect, on a line's product, of something that acts on the line.

    >>> _acting_on("mim-catalysis", "Arrow"), _acting_on("TBar", "TBar"), _acting_on("Line", "TBar")
    ('mim-catalysis', 'mim-stimulation', 'TBar')
    """
    own = vocabulary.interaction(kind)
    if not own.directed:  # a second substrate
        return host
    if vocabulary.interaction(host).sign >= 0:
        return kind
    return {1: "mim-inhibition", -1: "mim-stimulation", 0: kind}[own.sign]


def _report(diagram: Diagram, merged: int) -> list[str]:
    anchors = len({anchor for line in diagram.lines for anchor in line.anchors})
    others = int((~diagram.is_molecule).sum()) - anchors - len(diagram.members)
    done = [
        f"{counted(count, noun)} {verb}"
        for count, noun, verb in (
            (anchors, "anchor", "contracted"),
            (len(diagram.members), "group", "opened"),
            (merged, "repeated node", "merged"),
            (others, "drawing aid", "ignored"),
        )
        if count > 0
    ]
    return [", ".join(done)] * bool(done) + kegg_notes(diagram.drawn)
