"""`augment`: a network widened by other networks, and by genes that are alike in function."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from cyplugin import merging
from cyplugin.cells import unique_headers
from cyplugin.errors import InputError, listing
from cyplugin.network import FileOrigin, Network
from cyplugin.options import Progress
from cyplugin.readers.files import Source
from cyplugin.readers.gmt import read_gmt
from cyplugin.readers.networks import NetworkLike, read_network
from cyplugin.record import recorded
from cyplugin.result import Result
from cyplugin.similar_genes import similar_genes
from cyplugin.summary import Analysis, Summary, counted
from cyplugin.views.widened import find_centre, widened_view
from engine.base import silent


@recorded
def augment(
    network: NetworkLike,
    *,
    others: "NetworkLike | Sequence[NetworkLike] | None" = None,
    go: Source | Sequence[Source] | None = None,
    pathways: Source | Sequence[Source] | None = None,
    threshold: float = 0.001,
    all_genes: bool = False,
    gene: str | None = None,
    progress: Progress = silent,
) -> Result:
    """Merge a network with `others`, and link the genes that are alike in function.

    `go` and `pathways` are GMT files. Two genes are linked if they share a pathway, or if the
    product of their shared GO terms' fractions of all annotated genes is below `threshold`.
    `all_genes` also links the annotated genes that no network has. The view shows the neighbours
    of `gene`, if one is named. The result's `network` is the widened one, for `flux` or `reduce`.

    >>> kinases = pd.DataFrame({"kinase": ["ATM"], "substrate": ["TP53"]})
    >>> factors = pd.DataFrame({"tf": ["TP53"], "target": ["BAX"]})
    >>> augment(kinases, others=[factors]).edges[["source", "target", "transcriptional"]]
      source target  transcriptional
    0    ATM   TP53            False
    1   TP53    BAX             True
    """
    if not 0 < threshold < 1:
        raise InputError(f"threshold must be above 0 and below 1, not {threshold}.")
    terms, routes = list(map(read_gmt, _listed(go))), list(map(read_gmt, _listed(pathways)))
    if not (terms or routes or _listed(others)):
        raise InputError("There is nothing to add. Give --with, --go or --pathways.")
    networks = [read_network(source) for source in (network, *_listed(others))]
    titles = unique_headers([part.name for part in networks])
    names = merging.common_names(networks)
    nodes = merging.node_rows(networks, names)
    tables = list(map(merging.edge_rows, networks, names, titles))
    analyses: list[Analysis] = [merging.merge_facts(titles, names, tables)]

    # Nodes without an edge count here, since similarity can give them one.
    no_ends = np.empty(0, dtype=np.intp)
    merged = Network(" + ".join(titles), nodes, pd.DataFrame(), no_ends, no_ends)
    for files, cut in ((terms, threshold), (routes, None)):
        if files:
            table, facts = similar_genes(merged, files, cut, all_genes=all_genes, progress=progress)
            tables.append(table)
            analyses.append(facts)
    edges = pd.concat(tables, ignore_index=True)
    widened = merging.as_network(f"{titles[0]}, widened", nodes, edges)
    centre = find_centre(widened, gene)

    notes = [
        f"{title}: {note}"
        for title, part in zip(titles, networks, strict=True)
        for note in _notes(part, title)
    ]
    if unlinked := int((~nodes["name"].isin(widened.names)).sum()):
        notes.append(f"{counted(unlinked, 'node')} with no edge left out")
    return Result(
        edges=edges,
        nodes=merging.node_table(widened),
        summary=Summary("augment", widened.facts(), None, None, None, notes, analyses),
        parameters={"threshold": threshold, "all_genes": all_genes, "gene": gene},
        network=widened,
        inputs=_files(network=networks[:1], other=networks[1:], go=terms, pathways=routes),
        make_views=lambda: [widened_view(widened, centre)],
        make_matches=None,
    )


def _listed(given: object) -> list[Any]:
    if isinstance(given, list | tuple):
        return list(given)
    return [] if given is None else [given]


def _notes(network: Network, title: str) -> list[str]:
    """Pass on a network's notes, and the guesses that its spelled-out edges no longer show."""
    decisions = network.interactions.decisions
    guessed = dict.fromkeys(d.type or title for d in decisions if d.because == "assumed")
    doubt = (
        f"edges of type {listing(guessed, 3)} were assumed to be directed. If they are not, give "
        "flux or reduce --interaction TYPE=undirected"
    )
    return [*network.notes, doubt] if guessed else list(network.notes)


def _files(**roles: Sequence[Any]) -> dict[str, FileOrigin | None]:
    return {
        f"{role}_{number}" if len(sources) > 1 else role: source.origin
        for role, sources in roles.items()
        for number, source in enumerate(sources, start=1)
        if isinstance(source.origin, FileOrigin)
    }
