"""`augment`: merge networks, and add edges between genes of similar function."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Unpack

import numpy as np
import pandas as pd

from cyplugin.analyses.augment import AUGMENT, GO, OTHERS, PATHWAYS, THRESHOLD
from cyplugin.analyses.augment.similar_genes import similar_genes
from cyplugin.analyses.common.recording import implements
from cyplugin.base.errors import InputError
from cyplugin.base.limits import MAX_VIEW_EDGES
from cyplugin.base.options import Progress
from cyplugin.base.options.networks import INTERACTIONS
from cyplugin.base.wording import Line, counted, listing, say
from cyplugin.inputs.files import Source
from cyplugin.inputs.gene_sets import read_gmt
from cyplugin.inputs.networks import merging
from cyplugin.inputs.networks.merging import measures
from cyplugin.inputs.networks.reading import EdgeReading, NetworkLike, as_network
from cyplugin.model.cells import text, unique_headers
from cyplugin.model.facts.statements import Statement
from cyplugin.model.network import Network
from cyplugin.model.network.evidence import DATABASES
from cyplugin.model.network.interactions import UNTYPED, is_same
from cyplugin.model.network.molecules import PROTEIN
from cyplugin.model.network.routes import edge_routes
from cyplugin.model.summary import Facts, Summary
from cyplugin.resources.genes import genes_of
from cyplugin.resources.networks import read_network
from cyplugin.result import Findings, Result
from cyplugin.views.columns import heads, node_columns, route_tips
from cyplugin.views.view import View
from engine.base import Bools, Floats, Ints, silent

MAX_VIEW_NODES = 500
_NEIGHBOURS = 16
_RADIUS = 270.0
_COLOURS = ("#4D4D4D", "#E69F00", "#0072B2", "#009E73", "#CC79A7", "#56B4E9", "#D55E00")
"""Grey, then colours from Okabe and Ito's palette for colour-blind readers."""


@implements(AUGMENT)
def augment(
    network: NetworkLike,
    *,
    others: "NetworkLike | Sequence[NetworkLike] | None" = None,
    go: Source | Sequence[Source] | None = None,
    pathways: Source | Sequence[Source] | None = None,
    threshold: float = THRESHOLD.default,
    all_genes: bool = False,
    gene: str | None = None,
    progress: Progress = silent,
    **reading: Unpack[EdgeReading],
) -> Result:
    """Merge a network with others, and link the genes that are alike in function.

    Two genes are linked if they share a pathway, or if the product of their shared GO terms'
    fractions of all annotated genes is below `threshold`. The options for edges apply to the first
    network, and `interactions` also to the edges of others whose direction nothing says.

    Returns
    -------
    A `Result` whose `network` is the widened one, for `flux` or `reduce`.

    Examples
    --------
    >>> kinases = pd.DataFrame({"kinase": ["ATM"], "substrate": ["TP53"]})
    >>> factors = pd.DataFrame({"tf": ["TP53"], "target": ["BAX"]})
    >>> cyplugin.augment(kinases, others=[factors]).edges[["source", "target", "transcriptional"]]
      source target  transcriptional
    0    ATM   TP53            False
    1   TP53    BAX             True
    """
    terms, pathway_sets = list(map(read_gmt, _listed(go))), list(map(read_gmt, _listed(pathways)))
    if not (terms or pathway_sets or _listed(others)):
        raise InputError("There is nothing to add. Give ", OTHERS, ", ", GO, " or ", PATHWAYS, ".")
    networks, titles = read_networks(network, _listed(others), reading)
    names = merging.common_names(
        networks, list(map(genes_of, networks)) if len(networks) > 1 else []
    )
    nodes = merging.node_rows(networks, names)
    tables = list(map(merging.edge_rows, networks, names, titles))
    analyses: list[Facts] = []

    # Nodes without an edge count here, since similarity can give them one.
    merged = Network.of_nodes(" + ".join(titles), nodes)
    for files, cut in ((terms, threshold), (pathway_sets, None)):
        if files:
            table, facts = similar_genes(merged, files, cut, all_genes=all_genes, progress=progress)
            tables.append(table)
            analyses.append(facts)
    edges = pd.concat(tables, ignore_index=True)
    widened = merging.from_rows(f"{titles[0]}, widened", nodes, edges)
    edges = edges.drop(columns=DATABASES, errors="ignore")
    edges = edges.assign(**widened.evidence.columns(), **end_columns(widened))
    centre = find_centre(widened, gene)

    notes = [
        f"{title}: {note}"
        for title, part in zip(titles, networks, strict=True)
        for note in part.notes
    ]
    if unlinked := int((~nodes["name"].isin(widened.names)).sum()):
        notes.append(f"{counted(unlinked, 'node')} with no edge left out")
    size = widened.facts()
    merge = replace(merge_facts(titles, networks, names), nodes=size.nodes, edges=size.edges)
    summary = Summary("augment", size, notes=notes, analyses=[merge, *analyses])
    return Result(edges, node_table(widened), summary, widened, Widened(widened, centre))


@dataclass(frozen=True)
class Widened(Findings):
    """A widened network, and the node whose neighbours stand for it if it is large."""

    network: Network
    centre: int | None

    def views(self) -> list[View]:
        """Make the one picture."""
        return [widened_view(self.network, self.centre)]


def _listed(given: object) -> list[Any]:
    if isinstance(given, list | tuple):
        return list(given)
    return [] if given is None else [given]


def read_networks(
    network: NetworkLike, others: Sequence[NetworkLike], reading: EdgeReading
) -> tuple[list[Network], list[str]]:
    """Read `network` with the edge options in `reading`, and then `others`. Title each."""
    said = reading.get("interactions") or {}
    first = as_network(network, reading | {"interactions": None})
    later = list(map(read_network, others))
    titles = unique_headers([part.name for part in (first, *later)])

    asked = list(map(_undecided_types, later, titles[1:]))
    own = [decision.type for decision in first.interactions.decisions]
    for_later = [name for types in asked for name in types.values() if name not in own]
    for_first = {k: how for k, how in said.items() if not any(is_same(k, n) for n in for_later)}
    first = read_network(first, interactions=for_first or None)
    first.require_direction()
    return [
        first,
        *(_with_directions(*part, said) for part in zip(later, asked, strict=True)),
    ], titles


def _undecided_types(network: Network, title: str) -> dict[str, str]:
    """Map the types of unknown direction to their names here: untyped edges take the title."""
    return {d.type or UNTYPED: d.type or title for d in network.interactions.undecided}


def _with_directions(
    network: Network, asked: Mapping[str, str], said: Mapping[str, str]
) -> Network:
    """Apply the user's `interactions` (`said`) to the undecided types (`asked`) of a network."""
    answers = {kind: how for kind, n in asked.items() for k, how in said.items() if is_same(k, n)}
    network = read_network(network, interactions={**network.choices.interactions, **answers})
    if left := [asked[decision.type or UNTYPED] for decision in network.interactions.undecided]:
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
        said = [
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
        return [Statement("Found", text), *said]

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


def end_columns(network: Network) -> dict[str, np.ndarray]:
    """Return the kinds and members of the edges' ends, so that `edges.tsv` can be read alone."""
    kinds, members = network.molecules.kind, network.molecules.members
    columns = {"type": kinds} if (kinds != PROTEIN).any() else {}
    if any(members):
        columns["members"] = np.array(list(map("|".join, members)), dtype=object)
    ends = {"source": network.source, "target": network.target}
    return {f"{end}_{k}": cells[rows] for k, cells in columns.items() for end, rows in ends.items()}


def node_table(network: Network) -> pd.DataFrame:
    """List the nodes with their number of edges, and then with their own columns."""
    own = network.nodes.drop(columns=["name", "edges"], errors="ignore")
    if (own["original_name"].fillna(network.nodes["name"]) == network.names).all():
        del own["original_name"]
    columns = {str(name): text(cells) for name, cells in own.items()} | measures(own)
    return pd.DataFrame({"name": network.names, "edges": network.degrees} | columns)


def find_centre(network: Network, gene: str | None) -> int | None:
    """Choose the node whose neighbours are shown, or None to show the whole network."""
    if gene is not None:
        for wanted, names in ((gene, network.names), (gene.upper(), network.labels.str.upper())):
            if wanted.strip() in names:
                return int(np.argmax(names == wanted.strip()))
        raise InputError(f"The widened network has no node called {gene!r}.")
    if len(network.nodes) <= MAX_VIEW_NODES and len(network.edges) <= MAX_VIEW_EDGES:
        return None
    return int(np.argmax(network.degrees))


def widened_view(network: Network, centre: int | None) -> View:
    """Colour each edge by the network or annotation that it came from."""
    pairs = network.pairs
    origin, origins = pd.factorize(network.edges["origin"])
    size = counted(len(pairs), "edge")
    if centre is None:
        rows, shown, caption = np.arange(len(pairs)), np.ones(len(pairs), dtype=bool), [size]
    else:
        rows, shown = _around(centre, pairs, origin)
        near, every = (
            len(np.union1d(ends, centre)) - 1
            for ends in (pairs[rows], pairs[(pairs == centre).any(axis=1)])
        )
        caption = [
            f"{network.labels[centre]} and {near} of its {counted(every, 'neighbour')}",
            f"edges.tsv has all {size}",
        ]
    nodes, read = np.unique(pairs[rows]), network.interactions
    colours = np.resize(_COLOURS, len(origins))
    tips = route_tips(edge_routes(network, rows))
    about = network.edges.iloc[rows].filter(["origin", "gene_set"]).fillna("")
    edges = about.reset_index(drop=True).assign(
        **network.evidence.columns(network.evidence.take(rows)),
        type=read.types(rows),
        colour=colours[origin[rows]],
        head=heads(read.sign[rows], read.directed[rows]),
        rank=np.where(shown, 1.0, 2.0),
        tooltip=tips + [f" ({', '.join(filter(None, cells))})" for cells in about.to_numpy()],
    )
    names = pd.DataFrame({"name": network.names[nodes]})
    return View(
        kind="widened",
        title=network.name,
        nodes=node_columns(names, network.labels[nodes], None),
        edges=edges,
        pairs=np.searchsorted(nodes, pairs[rows]),
        shown=shown,
        caption=caption,
        colouring=None,
        curated=None if centre is None else _ring(nodes != centre),
    )


def _ring(outer: Bools) -> Floats:
    """Put the neighbours around their centre, so that no edge to it passes behind a node."""
    angles = 2 * np.pi * np.cumsum(outer) / max(1, outer.sum())
    return np.asarray(_RADIUS * outer[:, None] * np.column_stack([np.sin(angles), -np.cos(angles)]))


def _around(centre: int, pairs: Ints, origin: Ints) -> tuple[Ints, Bools]:
    """Take neighbours from each origin in turn. Edges among them wait, hidden, for the slider."""
    touching = (pairs == centre).any(axis=1)
    own = pd.DataFrame({"node": pairs[touching].sum(axis=1) - centre, "origin": origin[touching]})
    own = own[own["node"] != centre].drop_duplicates()
    turn = np.argsort(own.groupby("origin").cumcount(), kind="stable")
    nodes = np.append(pd.unique(own["node"].to_numpy()[turn])[:_NEIGHBOURS], centre)
    rows = np.flatnonzero(np.isin(pairs, nodes).all(axis=1))
    rows = np.sort(rows[np.argsort(~touching[rows], kind="stable")][:MAX_VIEW_EDGES])
    return rows, touching[rows]
