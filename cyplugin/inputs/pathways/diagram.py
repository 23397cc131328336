"""The notation of drawn pathways: molecules, groups, anchors, arrowheads and phosphates.

WikiPathways comes in three forms. A GPML file names each line's anchors and each box's group.
Cytoscape's import "as a network" splits lines at their anchors and ties members to their group
with untyped edges. Its import "as a pathway" keeps neither, so both are found by position.
KEGG has groups but no anchors.
"""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from itertools import product
from typing import NamedTuple

import numpy as np

from cyplugin.base.errors import InputError
from cyplugin.base.wording import counted
from cyplugin.model import vocabulary
from cyplugin.model.cells import column_text, parse_numbers, text
from cyplugin.model.drawing import Drawing
from cyplugin.model.network import Network
from cyplugin.model.origins import CytoscapeOrigin
from cyplugin.model.sites import Site, sites_in
from engine.base import Bools, Floats, Ints

ANCHORS, GROUP = "Anchors", "GroupRef"
"""The edge and node columns in which the GPML reader gives `GraphID`s."""

_FI_ENDS = {">": "activates", "<": "activates", "|": "inhibits"}


@dataclass(frozen=True)
class Line:
    """One interaction, from box to box."""

    source: int
    target: int
    type: str
    rows: tuple[int, ...]
    """The drawn edges that make it up."""
    anchors: tuple[int, ...] = ()


@dataclass
class Diagram:
    """A drawn network's molecules and interactions, and the members of its groups."""

    drawn: Network
    is_molecule: Bools
    lines: list[Line]
    boxes: Floats | None = None
    """x, y, width and height, where a curator chose them."""
    members: dict[int, list[int]] = field(default_factory=lambda: defaultdict(list))
    notes: list[str] = field(default_factory=list)


def has_notation(network: Network) -> bool:
    """Return True if the network may have groups, anchors or labels among its nodes."""
    has_subtypes = vocabulary.first("subtype_column", network.edges.columns)
    if is_curated(network) or states_its_heads(network) or has_subtypes:
        return True
    return bool(of_type(network, "decoration_type").any())


def states_its_heads(drawn: Network) -> bool:
    """Return True if columns name the arrowheads at both ends of each line."""
    kinds = ("end_arrow_column", "two_ended_column")
    return any(vocabulary.first(kind, drawn.edges.columns) for kind in kinds)


def is_curated(network: Network) -> bool:
    """Return True for a pathway of WikiPathways, KEGG or NDEx, where equal names are one gene."""
    return vocabulary.first("curated_column", network.nodes.columns) is not None


def is_diagram(drawn: Network) -> bool:
    """Return True for a pathway of WikiPathways or KEGG, whose boxes a curator placed."""
    return vocabulary.first("diagram_column", drawn.nodes.columns) is not None


def molecules(drawn: Network) -> Bools:
    """Mark the boxes that are molecules, as opposed to anchors, groups, labels and shapes."""
    aid = of_type(drawn, "anchor_type", "group_type", "decoration_type")
    if is_curated(drawn) and vocabulary.first("end_arrow_column", drawn.edges.columns):
        # Of WikiPathways' boxes, only molecules have both a name and a type or an ID.
        types = column_text(drawn.nodes, "node_type_column")
        is_bare = (types == "") & (column_text(drawn.nodes, "curated_column") == "")
        is_shape = np.isin(cells_of(drawn, "IsGPMLShape"), ["True", "true"])
        aid |= is_bare | is_shape | (cells_of(drawn, "name") == "")
    return ~aid


def processes(drawn: Network) -> Bools:
    """Mark the nodes that no table measures, such as other pathways and phenotypes."""
    return of_type(drawn, "process_type")


def of_type(network: Network, *kinds: str) -> Bools:
    """Mark the nodes whose type is of some of the vocabulary's kinds."""
    types = column_text(network.nodes, "node_type_column")
    return np.isin(types, [t for t in set(types) for kind in kinds if vocabulary.is_a(kind, t)])


def cells_of(network: Network, column: str) -> np.ndarray:
    """Return a node column as text, which is empty if there is no such column."""
    missing = np.full(len(network.nodes), "", dtype=object)
    return text(network.nodes[column]) if column in network.nodes else missing


def line_ends(drawn: Network) -> tuple[np.ndarray, np.ndarray]:
    """Return the interaction type at the start of each drawn line, and that at its end."""
    edges = drawn.edges
    subtypes, types = column_text(edges, "subtype_column"), column_text(edges, "type_column")
    starts, ends = column_text(edges, "start_arrow_column"), column_text(edges, "end_arrow_column")
    if vocabulary.first("two_ended_column", edges.columns):
        symbols = column_text(edges, "two_ended_column")
        starts[:] = [_FI_ENDS.get(symbol[:1], "binds") for symbol in symbols]
        ends[:] = [_FI_ENDS.get(symbol[-1:], "binds") for symbol in symbols]
    return starts, np.select([ends != "", subtypes != ""], [ends, subtypes], types)


KEGG_GENES, KEGG_LABEL, KEGG_TYPE = "KEGG_ID", "KEGG_NODE_LABEL_LIST_FIRST", "KEGG_NODE_TYPE"
KEGG_SUBTYPES = "KEGG_EDGE_SUBTYPES"
KEGG_IDENTITY, KEGG_GROUP = "Entry_id", "Group"
"""The node columns that tie a box to its complex, where those are known."""

_KEGG_BOX = [f"KEGG_NODE_{name}" for name in ("X", "Y", "WIDTH", "HEIGHT")]


def in_keggscapes_columns(drawn: Network) -> Network:
    """Add KEGGscape's columns to a network from CyKEGGParser. Any other stays as it is."""
    nodes, edges = drawn.nodes, drawn.edges
    if not ({KEGG_IDENTITY, "Label", "Type"} <= set(nodes) and "SubType1" in edges):
        return drawn
    genes = nodes["name"].str.split().str.join("|")
    both = zip(*(text(cells) for _, cells in edges.filter(like="SubType").items()), strict=True)
    return replace(
        drawn,
        nodes=nodes.assign(
            **{KEGG_GENES: genes, KEGG_LABEL: nodes["Label"], KEGG_TYPE: nodes["Type"]}
        ),
        edges=edges.assign(**{KEGG_SUBTYPES: ["|".join(filter(None, two)) for two in both]}),
    )


def kegg_boxes(drawn: Network) -> Floats | None:
    """Return KEGG's own boxes, which KEGGscape keeps as text wherever the user moves the nodes."""
    if not set(_KEGG_BOX) <= set(drawn.nodes):
        return None
    return np.column_stack([parse_numbers(drawn.nodes[name])[0] for name in _KEGG_BOX])


def kegg_gene_lists(drawn: Network) -> np.ndarray:
    """Return the genes or compounds of each box, in an order that makes equal lists equal."""
    cells = text(drawn.nodes[KEGG_GENES])
    return np.array(["|".join(sorted(cell.split("|"))) for cell in cells], dtype=object)


def kegg_notes(drawn: Network) -> list[str]:
    """Say how a table reaches all the genes of a box, if some box has several."""
    if KEGG_GENES not in drawn.nodes:
        return []
    is_gene = text(drawn.nodes[KEGG_TYPE]) == "gene"
    count = sum("|" in genes for genes in set(kegg_gene_lists(drawn)[is_gene]))
    how = "all match by Entrez ID or the gene table, and only the first by spelling"
    return [f"{counted(count, 'node')} of several genes: {how}"] if count else []


_MOST_BOXES = 2_000
"""Nobody arranged a larger network by hand."""


def read_diagram(drawn: Network, groups: Iterable[list[int]] = ()) -> Diagram:
    """Sort boxes into molecules and aids, and find each group's members and each anchor's line.

    `groups` has the rows in each of Cytoscape's own groups.
    """
    diagram = Diagram(drawn, molecules(drawn), _lines(drawn), _curators_boxes(drawn))
    if ANCHORS in drawn.edges:
        _from_columns(diagram)
    elif "Target Arrow Shape" in drawn.edges or "Target_Arrow_Shape" in drawn.edges:
        _from_split_lines(diagram)
    elif KEGG_TYPE in drawn.nodes:
        _from_kegg(diagram, groups)
    elif not diagram.is_molecule.all():
        _from_positions(diagram)
    return diagram


def _curators_boxes(drawn: Network) -> Floats | None:
    if not is_curated(drawn) or drawn.load_drawing is None or len(drawn.nodes) > _MOST_BOXES:
        return None
    try:
        return drawn.load_drawing().boxes(len(drawn.nodes))
    except InputError:  # the network has no view
        return None


def _lines(drawn: Network) -> list[Line]:
    """Give each arrowhead a line of its own, pointing its way."""
    starts, ends = line_ends(drawn)
    lines = []
    for row, (a, b) in enumerate(zip(drawn.source.tolist(), drawn.target.tolist(), strict=True)):
        forward = ends[row]
        backward = bool(vocabulary.interaction(starts[row]).directed)
        if not backward or vocabulary.interaction(forward).directed:
            lines.append(Line(a, b, forward, (row,)))
        if backward:
            lines.append(Line(b, a, starts[row], (row,)))
    return lines


def _from_columns(diagram: Diagram) -> None:
    """Read groups and anchors from the columns that the GPML reader writes."""
    drawn = diagram.drawn
    box = _members_by_id(diagram, "GraphID", GROUP)
    anchors = text(drawn.edges[ANCHORS])
    diagram.lines = [
        replace(line, anchors=tuple(box[a] for a in anchors[line.rows[0]].split("|") if a in box))
        for line in diagram.lines
    ]


def _members_by_id(diagram: Diagram, identities: str, groups: str) -> dict[str, int]:
    """Put each box into its group, given the columns of `identities` and of `groups`.

    Return the row of each identity.
    """
    drawn = diagram.drawn
    box = {identity: row for row, identity in enumerate(cells_of(drawn, identities)) if identity}
    for row, group in enumerate(cells_of(drawn, groups)):
        if group in box and not diagram.is_molecule[box[group]]:
            diagram.members[box[group]].append(row)
    return box


def _from_kegg(diagram: Diagram, groups: Iterable[list[int]]) -> None:
    """Find each complex's members: by ID, else in Cytoscape's groups, else within its frame."""
    drawn, members = diagram.drawn, diagram.members
    _members_by_id(diagram, KEGG_IDENTITY, KEGG_GROUP)
    is_frame, boxes = of_type(drawn, "group_type"), kegg_boxes(drawn)
    for rows in groups:
        frames = [row for row in rows if is_frame[row]]
        if len(frames) == 1 < len(rows):
            members[frames[0]] = [row for row in rows if not is_frame[row]]
    for frame in np.flatnonzero(is_frame).tolist():
        if frame in members or boxes is None:
            continue
        if (held := inside(boxes, frame) & diagram.is_molecule).any():
            members[frame] = np.flatnonzero(held).tolist()
    is_frame[list(members)] = False
    advice = "a complex with no members in the network, and were left out. Expand its groups"
    _note_loose_lines(diagram, is_frame, advice)


def _from_split_lines(diagram: Diagram) -> None:
    """Join each line's segments again. They repeat its type, and were made one after another."""
    drawn, origin = diagram.drawn, diagram.drawn.origin
    made = origin.edge_suids if isinstance(origin, CytoscapeOrigin) else range(len(drawn.edges))

    def gap(joint: tuple[Line, Line]) -> float:
        before, after = joint
        return abs(made[after.rows[0]] - made[before.rows[-1]] - 0.5)

    is_group = of_type(drawn, "group_type")
    lines = []
    for line in diagram.lines:
        if not line.type and is_group[line.target]:
            diagram.members[line.target].append(line.source)
        else:
            lines.append(line)
    for anchor in np.flatnonzero(of_type(drawn, "anchor_type")).tolist():
        arriving = [line for line in lines if line.target == anchor != line.source]
        leaving = [line for line in lines if line.source == anchor]
        joints = [
            (before, after)
            for before, after in product(arriving, leaving)
            if after.type == before.type and after.target != before.source
        ]
        if joints:
            before, after = min(joints, key=gap)
            anchors = (*before.anchors, anchor, *after.anchors)
            whole = Line(before.source, after.target, after.type, before.rows + after.rows, anchors)
            lines = [line for line in lines if line not in (before, after)] + [whole]
    diagram.lines = lines


def _from_positions(diagram: Diagram) -> None:
    """Take a close frame as a group, a dot on a line as its anchor, and a state as its molecule."""
    drawn, boxes = diagram.drawn, diagram.boxes
    is_plain = ~diagram.is_molecule & (cells_of(drawn, "IsGPMLShape") == "")
    is_named = (cells_of(drawn, "name") != "") & ~of_type(drawn, "group_type")
    unplaced = is_plain & ~is_named
    if boxes is not None:
        for box in np.flatnonzero(is_plain).tolist():
            if is_named[box] or is_box(boxes[box]):  # if it holds nothing, it is a label
                held = (carrying if is_named[box] else framed)(boxes, box)
                rows = np.flatnonzero(held & diagram.is_molecule).tolist()
                if len(rows) == 1 or (rows and not is_named[box]):
                    diagram.members[box] = rows
                unplaced[box] = False
        _anchors_by_position(diagram, boxes, unplaced)
    advice = "a point that could not be placed, and were left out. To keep them, give CyFlux the "
    _note_loose_lines(diagram, unplaced, advice + "pathway's GPML file")


def _anchors_by_position(diagram: Diagram, boxes: Floats, unplaced: Bools) -> None:
    drawn = diagram.drawn
    connectors = column_text(drawn.edges, "connector_column")
    straight = np.flatnonzero(np.isin(connectors, ["", "Straight"]))
    anchors = defaultdict(list)
    for dot in np.intersect1d(np.flatnonzero(unplaced), drawn.pairs).tolist():
        if (host := line_through(boxes, dot, drawn.pairs[straight])) is not None:
            anchors[straight[host]].append(dot)
            unplaced[dot] = False
    diagram.lines = [replace(line, anchors=tuple(anchors[line.rows[0]])) for line in diagram.lines]


def _note_loose_lines(diagram: Diagram, unplaced: Bools, advice: str) -> None:
    loose = unplaced[diagram.drawn.pairs]
    if cut := np.count_nonzero(loose[:, 0] != loose[:, 1]):
        diagram.notes.append(f"{cut} of its lines end on {advice}")


GROUP_MARGINS = {"Group": 8.0, "Complex": 12.0}
"""How far PathVisio draws a frame from its members."""

_DOT = 10.0
"""An anchor is no larger than this."""
_EXACT = 0.15
_SIDES = np.repeat([-1j, 1, 1j, -1], 3)
_PORTS = _SIDES * (1 + 1j * np.tile([-0.5, 0, 0.5], 4))
"""On a box of half-width and half-height 1."""


def is_box(box: Floats) -> bool:
    """Return True if a box (x, y, width, height) is known to be larger than an anchor."""
    return bool(box[2:].max() > _DOT)


def inside(boxes: Floats, outer: int, margin: float = 0) -> Bools:
    """Mark the `boxes` that lie within `boxes[outer]`, at least `margin` from its border."""
    reach = np.abs(boxes[:, :2] - boxes[outer, :2]) + np.nan_to_num(boxes[:, 2:]) / 2
    within = (reach <= boxes[outer, 2:] / 2 - margin + 1).all(axis=1)
    return np.asarray(within & (np.arange(len(boxes)) != outer))


def framed(boxes: Floats, frame: int) -> Bools:
    """Mark the `boxes` that `boxes[frame]` encloses with exactly the margin of a group's frame."""
    for margin in GROUP_MARGINS.values():
        held = inside(boxes, frame, margin)
        offsets, halves = boxes[held, :2] - boxes[frame, :2], boxes[held, 2:] / 2
        reach = np.stack([halves + offsets, halves - offsets], axis=1)
        if (reach > boxes[frame, 2:] / 2 - margin - 1).any(axis=0).all():  # on every side
            return held
    return np.zeros(len(boxes), dtype=bool)


def carrying(boxes: Floats, state: int) -> Bools:
    """Mark the `boxes` that have the smaller `boxes[state]`, such as a phosphate, on them."""
    covers = np.abs(boxes[:, :2] - boxes[state, :2]) <= boxes[:, 2:] / 2 + _EXACT
    return np.asarray(covers.all(axis=1) & (boxes[:, 2] > boxes[state, 2]))


def line_through(boxes: Floats, dot: int, pairs: Ints) -> int | None:
    """Return the row of `pairs` whose straight line passes through `boxes[dot]`.

    `pairs` has the boxes at the ends of each line. Return None unless exactly one line does.
    """
    halves = np.where(boxes[:, 2:].max(axis=1, keepdims=True) > _DOT, boxes[:, 2:] / 2, 0)
    ports = halves[:, :1] * _PORTS.real + 1j * halves[:, 1:] * _PORTS.imag
    ports += ((boxes[:, :2] - boxes[dot, :2]) @ [1, 1j])[:, None]  # as seen from the dot
    faces_it = ((ports / _SIDES).real < 0) | ~halves.any(axis=1, keepdims=True)
    ports[~faces_it] = np.nan
    start, end = ports[pairs[:, 0], :, None], ports[pairs[:, 1], None, :]
    turn = start.conj() * end
    passes = (turn.real < 0) & (np.abs(turn.imag) <= _EXACT * np.abs(end - start))
    found = np.flatnonzero(passes.any(axis=(1, 2)) & (pairs != dot).all(axis=1))
    return int(found[0]) if len(np.unique(pairs[found], axis=0)) == 1 else None


OWNER, POSITION = "StateOf", "position"
"""The node columns of a state's molecule, by its `GraphID`, and of its site, such as "ser473"."""


class Phosphate(NamedTuple):
    """A state and its molecule, as rows of the drawn network."""

    state: int
    owner: int
    site: Site | None
    """None if the drawing does not say."""


def phosphates(drawn: Network, drawing: Drawing) -> list[Phosphate]:
    """List the states that are phosphates. Without a column, one is on the only box it touches."""
    is_molecule, boxes = molecules(drawn), drawing.boxes(len(drawn.nodes))
    row_of = {identity: row for row, identity in enumerate(cells_of(drawn, "GraphID")) if identity}
    labels, owners, positions = (cells_of(drawn, column) for column in ("name", OWNER, POSITION))
    found = []
    for row in np.flatnonzero(~is_molecule).tolist():
        if (
            sites := _phosphosites(labels[row], positions[row])
        ) is None or row not in drawing.nodes:
            continue
        if owners[row] in row_of:
            under = [row_of[owners[row]]]
        else:
            under = np.flatnonzero(carrying(boxes, row) & is_molecule).tolist()
        if len(under) == 1 and is_molecule[under[0]]:
            found.append(Phosphate(row, under[0], next(iter(sites), None)))
    return found


def _phosphosites(label: str, position: str) -> tuple[Site, ...] | None:
    """Return a phosphate's one site, or none if it is not stated. None means another kind of state.

    >>> _phosphosites("P", "tyr705"), _phosphosites("P", ""), _phosphosites("Ub", "thr308")
    ((Site(residue='Y', position=705),), (), None)
    """
    is_bare = re.fullmatch(r"[Pp]\d?", label.strip())
    sites = sites_in(position.capitalize() if is_bare or not label else label)
    if len(sites) == 1 and sites[0].is_phosphosite:
        return sites
    return () if is_bare and not position else None
