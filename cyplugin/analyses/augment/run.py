"""The public function."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Unpack

import pandas as pd

from cyplugin.analyses.augment import AUGMENT, GO, OTHERS, PATHWAYS, THRESHOLD, describing
from cyplugin.analyses.augment.parts import read_parts
from cyplugin.analyses.augment.similar_genes import similar_genes
from cyplugin.analyses.augment.view import find_centre, widened_view
from cyplugin.analyses.common.recording import implements
from cyplugin.base.errors import InputError
from cyplugin.base.options import Progress
from cyplugin.base.wording import counted
from cyplugin.inputs.files import Source
from cyplugin.inputs.gene_sets import read_gmt
from cyplugin.inputs.networks import merging
from cyplugin.inputs.networks.reading import EdgeReading, NetworkLike
from cyplugin.model.network import Network
from cyplugin.model.summary import Facts, Summary
from cyplugin.resources.genes import genes_of
from cyplugin.result import Result
from cyplugin.result.findings import Findings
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
    terms, routes = list(map(read_gmt, _listed(go))), list(map(read_gmt, _listed(pathways)))
    if not (terms or routes or _listed(others)):
        raise InputError("There is nothing to add. Give ", OTHERS, ", ", GO, " or ", PATHWAYS, ".")
    networks, titles = read_parts(network, _listed(others), reading)
    names = merging.common_names(
        networks, list(map(genes_of, networks)) if len(networks) > 1 else []
    )
    nodes = merging.node_rows(networks, names)
    tables = list(map(merging.edge_rows, networks, names, titles))
    analyses: list[Facts] = [describing.merge_facts(titles, networks, names)]

    # Nodes without an edge count here, since similarity can give them one.
    merged = Network.of_nodes(" + ".join(titles), nodes)
    for files, cut in ((terms, threshold), (routes, None)):
        if files:
            table, facts = similar_genes(merged, files, cut, all_genes=all_genes, progress=progress)
            tables.append(table)
            analyses.append(facts)
    edges = pd.concat(tables, ignore_index=True)
    widened = merging.from_rows(f"{titles[0]}, widened", nodes, edges)
    edges = edges.assign(**describing.end_columns(widened))
    centre = find_centre(widened, gene)

    notes = [
        f"{title}: {note}"
        for title, part in zip(titles, networks, strict=True)
        for note in part.notes
    ]
    if unlinked := int((~nodes["name"].isin(widened.names)).sum()):
        notes.append(f"{counted(unlinked, 'node')} with no edge left out")
    summary = Summary("augment", widened.facts(), notes=notes, analyses=analyses)
    return Result(edges, describing.node_table(widened), summary, widened, Widened(widened, centre))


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
