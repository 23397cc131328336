"""What the boxes and lines of a drawn network stand for, going by their own columns."""

from collections import defaultdict
from dataclasses import dataclass, field, replace

import numpy as np

from cyplugin.base.wording import counted
from cyplugin.model import vocabulary
from cyplugin.model.cells import column_text, parse_numbers, text
from cyplugin.model.network import Network
from engine.base import Bools, Floats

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
    """A drawn network, understood."""

    drawn: Network
    is_molecule: Bools
    lines: list[Line]
    boxes: Floats | None = None
    """x, y, width and height, where a curator chose them."""
    members: dict[int, list[int]] = field(default_factory=lambda: defaultdict(list))
    notes: list[str] = field(default_factory=list)


def has_notation(network: Network) -> bool:
    """Tell, cheaply, whether a network's rows could be anything but plain nodes and edges."""
    has_subtypes = vocabulary.first("subtype_column", network.edges.columns)
    if is_curated(network) or states_its_heads(network) or has_subtypes:
        return True
    return bool(of_type(network, "decoration_type").any())


def states_its_heads(drawn: Network) -> bool:
    """Tell whether columns name the heads at both ends of each line."""
    kinds = ("end_arrow_column", "two_ended_column")
    return any(vocabulary.first(kind, drawn.edges.columns) for kind in kinds)


def is_curated(network: Network) -> bool:
    """Tell a pathway from WikiPathways, KEGG or NDEx, in which a repeated name is one gene."""
    return vocabulary.first("curated_column", network.nodes.columns) is not None


def is_diagram(drawn: Network) -> bool:
    """Tell a pathway from WikiPathways or KEGG, each box of which a curator placed."""
    return vocabulary.first("diagram_column", drawn.nodes.columns) is not None


def molecules(drawn: Network) -> Bools:
    """Mark the boxes that are no drawing aids."""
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
