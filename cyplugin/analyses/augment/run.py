"""`augment`: merge networks, and add edges between genes of similar function."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Unpack

import numpy as np
import pandas as pd

from cyplugin.analyses.augment import AUGMENT, GO, OTHERS, PATHWAYS, THRESHOLD
from cyplugin.analyses.augment.similar_genes import similar_genes
from cyplugin.analyses.augment.source_networks import (
    merge_facts,
    read_networks,
)
from cyplugin.analyses.augment.view import (
    find_centre,
    widened_view,
)
from cyplugin.analyses.common.recording import implements
from cyplugin.base.errors import InputError
from cyplugin.base.options import Progress
from cyplugin.base.wording import counted
from cyplugin.inputs.files import Source
from cyplugin.inputs.gene_sets import read_gmt
from cyplugin.inputs.networks import merging
from cyplugin.inputs.networks.merging import measures
from cyplugin.inputs.networks.reading import EdgeReading, NetworkLike
from cyplugin.model.cells import text
from cyplugin.model.network import Network
from cyplugin.model.network.evidence import DATABASES
from cyplugin.model.network.molecules import PROTEIN
from cyplugin.model.summary import Facts, Summary
from cyplugin.resources.genes import genes_of
from cyplugin.result import Findings, Result
from cyplugin.views.view import View
from engine.base import silent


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
