"""`flux`: edge flux on a whole network."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

import pandas as pd

from cyplugin import options
from cyplugin.cells import numeric_columns
from cyplugin.drawing import Drawing
from cyplugin.enrichment import with_gene_sets
from cyplugin.errors import InputError, listing
from cyplugin.network import Network
from cyplugin.options import Collapse, Progress, Scale
from cyplugin.readers.files import Source
from cyplugin.readers.gmt import read_gmt
from cyplugin.readers.measurements import ValuesLike
from cyplugin.readers.networks import NetworkLike, read_network
from cyplugin.record import recorded
from cyplugin.references import edge_references
from cyplugin.result import Result
from cyplugin.scores import check_restart, find_condition, score
from cyplugin.significance import Shuffles
from cyplugin.summary import Summary, counted
from cyplugin.values import Reading, node_values
from cyplugin.views.scored import ScoredNetwork
from engine.base import silent

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_MAX_DRAWING = 200_000
"""Cytoscape makes no view of this many nodes and edges."""


@recorded
def flux(
    network: NetworkLike,
    values: "ValuesLike | None" = None,
    *,
    columns: str | Sequence[str] | None = None,
    key: str | None = None,
    sheet: str | None = None,
    id_map: Source | pd.DataFrame | None = None,
    collapse: Collapse = "auto",
    scale: Scale | None = None,
    control: str | None = None,
    weight: str | None = None,
    restart: float = options.RESTART,
    top: int = options.TOP,
    show: str | None = None,
    keep_layout: bool = False,
    gene_sets: Source | None = None,
    permutations: int = 0,
    seed: int = 0,
    progress: Progress = silent,
) -> Result:
    """Score every edge of a network by how much the values draw a random walk along it.

    `values` is a path, Series, DataFrame or dict. `sheet` and `key` name its sheet and identifier
    column, and `id_map` is a table that translates those identifiers. `columns` picks conditions
    or, with no `values`, the network's node columns. `scale` says what the numbers are, `control`
    names a column to compare the others with, and `collapse` chooses among a node's antibodies or
    sites. `weight` names an edge column. The views hold the `top` highest and lowest edges of the
    condition `show`; `keep_layout` adds a painted copy of the network's own drawing.
    `gene_sets` is a GMT file to test the genes of both views against.
    `permutations` shuffles of the values, drawn from `seed`, give each edge a p-value and an FDR.

    >>> edges = pd.DataFrame({"source": ["TP53", "TP53"], "target": ["BAX", "MDM2"]})
    >>> flux(edges, {"BAX": 1.0, "MDM2": 3.0}, scale="log2").edges.round(2)
      source target  flux_value
    0   TP53    BAX       -1.33
    1   TP53   MDM2        0.67
    """
    check_restart(restart)
    shuffles = Shuffles(permutations, seed)
    if not 1 <= top <= options.MAX_VIEW_EDGES:
        raise InputError(f"top must be from 1 to {options.MAX_VIEW_EDGES:,}, not {top}.")
    sets = None if gene_sets is None else read_gmt(gene_sets)
    network = read_network(network)
    reading = Reading(columns, key, sheet, scale, control, id_map, collapse)
    data = node_values(network, values, reading)
    if data is None:
        raise InputError(_ask_for_values(network))
    if data.table.cohort:
        raise InputError(
            f"{data.facts.table} is a cohort of {len(data.conditions):,} samples. Choose "
            "conditions with --column, or use `cyflux reduce` for correlations."
        )
    shown = find_condition(data.conditions, show, "--show")
    drawing = _drawing(network) if keep_layout else None

    arcs = network.arrays(weight, reverse_transcription=True)
    scores = score(arcs, data.conditions, shown, data.log2, restart, progress, shuffles)
    nodes = pd.DataFrame({"name": network.names} | data.provenance(slice(None)))
    nodes = nodes.join(scores.node_columns())
    facts = scores.facts(int(network.interactions.transcriptional.sum()))
    unscored = len(network.edges) - facts.scored
    notes = [f"No flux for {counted(unscored, 'edge')} of weight 0."] if unscored else []
    scored = ScoredNetwork(network, data, nodes, scores)
    result = Result(
        edges=_edge_table(network).join(scores.edge_columns()),
        nodes=nodes,
        summary=Summary(
            "flux", network.facts(weight), data.facts, None, facts, notes, scores.analyses()
        ),
        parameters={"restart": restart, "weight": weight, "top": top, "keep_layout": keep_layout}
        | shuffles.parameters()
        | reading.parameters(),
        network=network,
        inputs={"values": data.origin, "id_map": reading.map_file},
        make_matches=lambda: data.outcomes(slice(None)),
        make_views=lambda: scored.views(top, drawing),
        scored=scored,
        charts={"cutoffs": partial(_cutoffs, scored, top)},
    )
    return result if sets is None else with_gene_sets(result, sets)


def _edge_table(network: Network) -> pd.DataFrame:
    names = network.names
    table = pd.DataFrame({"source": names[network.source], "target": names[network.target]})
    if type_column := network.interactions.type_column:
        table["interaction"] = network.edges[type_column]
    if (references := edge_references(network)) is not None:
        table["references"] = references
    return table


def _cutoffs(scored: ScoredNetwork, top: int, width: float) -> "Figure":
    from cyplugin.figures.cutoffs import draw_cutoffs  # matplotlib is slow to import

    return draw_cutoffs(scored, top, width)


def _ask_for_values(network: Network) -> str:
    numeric = numeric_columns(network.nodes)
    offer = f" The nodes have numbers in {listing(numeric, 40)}." if numeric else ""
    return f"Flux needs values: give a table with --data, or node columns with --column.{offer}"


def _drawing(network: Network) -> Drawing:
    if network.load_drawing is None:
        raise InputError(
            f"{network.name} has no drawing to keep. --keep-layout needs a network in Cytoscape, "
            "or a file with positions."
        )
    if len(network.nodes) + len(network.edges) >= _MAX_DRAWING:
        raise InputError(f"--keep-layout works below {_MAX_DRAWING:,} nodes and edges together.")
    return network.load_drawing()
