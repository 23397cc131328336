"""`reduce`: the network of the measured nodes."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from cyplugin import options
from cyplugin.errors import InputError
from cyplugin.network import FileOrigin, Network
from cyplugin.options import Collapse, Method, Progress, Scale
from cyplugin.readers.files import Source
from cyplugin.readers.measurements import MeasuredLike, ValuesLike, read_list
from cyplugin.readers.networks import NetworkLike, read_network
from cyplugin.record import recorded
from cyplugin.references import edge_references, route_references
from cyplugin.result import Result
from cyplugin.routes import RouteFinder
from cyplugin.scores import check_restart, convergence_errors, find_condition, score
from cyplugin.significance import Shuffles
from cyplugin.summary import ReductionFacts, Summary, counted
from cyplugin.values import Reading, Values, node_values
from cyplugin.values.matching import Matcher
from cyplugin.views.reduced import reduced_view
from engine.base import Ints, TooManyPairsError, silent
from engine.correlation import correlations
from engine.graph import Edges
from engine.reduction import Reduction, reduce_network

_ALTERNATIVES = (
    "Use `cyflux flux` to score the whole network, or pick the nodes that matter with "
    "--measured or --selected."
)


@recorded
def reduce(
    network: NetworkLike,
    values: "ValuesLike | None" = None,
    *,
    measured: MeasuredLike | None = None,
    selected: bool = False,
    columns: str | Sequence[str] | None = None,
    key: str | None = None,
    sheet: str | None = None,
    id_map: Source | pd.DataFrame | None = None,
    collapse: Collapse = "auto",
    scale: Scale | None = None,
    control: str | None = None,
    weight: str | None = None,
    method: Method = "passage",
    gamma: float = options.GAMMA,
    restart: float = options.RESTART,
    show: str | None = None,
    permutations: int = 0,
    seed: int = 0,
    progress: Progress = silent,
) -> Result:
    """Reduce a network to its measured nodes, and score the edges if there are values.

    The measured nodes are `measured` (names, or a file of them), else the nodes `selected` in
    Cytoscape, else those with a value. `gamma` is the chance that a measured node holds the
    walker for another step. A table of more than 50 samples is a cohort, which gives each edge a
    `correlation` instead of flux. The other options are those of `flux`.

    >>> edges = pd.DataFrame({"source": ["ATM", "CHEK2"], "target": ["CHEK2", "TP53"]})
    >>> reduce(edges, measured=["ATM", "TP53"]).edges[["route", "passage_time", "direct"]]
                      route  passage_time  direct
    0  ATM -> CHEK2 -> TP53           2.0   False
    """
    options.check_choice("method", method, Method)
    if not 0 <= gamma < 1:
        raise InputError(f"gamma must be at least 0 and below 1, not {gamma}.")
    check_restart(restart)
    shuffles = Shuffles(permutations, seed)
    network = read_network(network)
    reading = Reading(columns, key, sheet, scale, control, id_map, collapse)
    data = node_values(network, values, reading)
    if permutations and (data is None or data.table.cohort):
        raise InputError(
            "--permutations tests flux, which needs the values of a condition. Give them with "
            "--data and --column, or leave out --permutations."
        )
    shown = find_condition(data.conditions, show, "--show") if data else 0
    nodes, chosen_by, not_found, list_file = measured_nodes(
        network, data, reading, measured, selected
    )

    reduction = _reduce(network, nodes, weight, method, gamma, progress)
    kept = reduction.kept
    pairs = _pair_table(network, nodes, reduction)
    node_table = pd.DataFrame(
        {"name": network.names[nodes]} | (data.provenance(nodes) if data else {})
    )
    if data and np.isnan(data.log2[:, nodes]).all():
        raise InputError(f"None of the measured nodes has a value in {data.facts.table}.")
    if data and data.table.cohort:
        ends = nodes[reduction.source], nodes[reduction.target]
        pairs["correlation"] = np.where(
            data.share_a_row(*ends), np.nan, correlations(data.log2, *ends)
        )
    edge_table = pairs[kept].reset_index(drop=True)
    scores = None
    if data and not data.table.cohort:
        ends = reduction.source[kept], reduction.target[kept]
        arcs = Edges(len(nodes), *ends, np.ones(kept.sum(), dtype=bool), reduction.share[kept])
        log2 = data.log2[:, nodes]
        scores = score(arcs, data.conditions, shown, log2, restart, progress, shuffles)
        node_table = node_table.assign(**scores.node_columns())
        edge_table = edge_table.assign(**scores.edge_columns())

    facts = ReductionFacts(
        method=method,
        measured=len(nodes),
        measured_from=chosen_by,
        not_found=not_found,
        linked_pairs=reduction.linked_pairs,
        kept=len(edge_table),
        direct=int(edge_table["direct"].sum()),
        dropped_direct=int((~kept).sum()),
        unconnected=len(nodes) - len(np.union1d(reduction.source[kept], reduction.target[kept])),
        correlated=int(edge_table["correlation"].count()) if "correlation" in pairs else None,
    )
    notes = []
    if 2 * len(nodes) > len(network.nodes):
        notes.append(f"{_most(nodes, network)}, so there is little to reduce. {_ALTERNATIVES}")
    if not kept.any():
        notes.append("No edge joins the measured nodes. Check how direction was read, above.")
    flux_facts = scores.facts(reversed_edges=0) if scores else None

    return Result(
        edges=edge_table,
        nodes=node_table,
        summary=Summary(
            "reduce",
            network.facts(weight),
            data.facts if data else None,
            facts,
            flux_facts,
            notes,
            scores.analyses() if scores else [],
        ),
        parameters={"method": method, "gamma": gamma, "restart": restart, "weight": weight}
        | shuffles.parameters()
        | reading.parameters(),
        network=network,
        inputs={
            "values": data.origin if data else None,
            "measured": list_file,
            "id_map": reading.map_file,
        },
        find_routes=RouteFinder(network, nodes, weight),
        make_matches=(lambda: data.outcomes(nodes)) if data else None,
        make_views=lambda: [
            reduced_view(network, data, nodes, node_table, pairs, reduction, scores)
        ],
    )


def _reduce(
    network: Network,
    nodes: Ints,
    weight: str | None,
    method: Method,
    gamma: float,
    progress: Progress,
) -> Reduction:
    # Numbering nodes by name lets names, not the order of rows, choose among equally likely routes.
    by_name = np.argsort(network.names, kind="stable")
    number = np.argsort(by_name)
    edges = network.arrays(weight)
    try:
        with convergence_errors():
            reduction = reduce_network(
                replace(edges, source=number[edges.source], target=number[edges.target]),
                number[nodes],
                sign=network.interactions.sign,
                method=method,
                gamma=gamma,
                max_pairs=options.MAX_LINKED_PAIRS,
                progress=progress,
            )
    except TooManyPairsError as error:
        raise InputError(
            f"{_most(nodes, network)} and {error.args[0]:,} pairs of them are linked, past the "
            f"limit of {options.MAX_LINKED_PAIRS:,}. {_ALTERNATIVES}"
        ) from None
    return replace(reduction, route=[by_name[route] for route in reduction.route])


def measured_nodes(
    network: Network,
    data: Values | None,
    reading: Reading,
    measured: MeasuredLike | None,
    selected: bool,
) -> tuple[Ints, str, list[str], FileOrigin | None]:
    """Return the nodes in order of name, what chose them, the names not found and their file."""
    not_found, origin = [], None
    if measured is not None and selected:
        raise InputError("Use --measured or --selected, not both.")
    if measured is not None:
        table = read_list(measured)
        match = Matcher(network, reading.translator).match_list(table)
        chosen = np.isin(np.arange(len(network.nodes)), match.node_of[match.slots])
        chosen_by = table.name
        not_found, origin = list(dict.fromkeys(match.unmatched)), table.origin
    elif selected:
        if network.selected is None:
            raise InputError("--selected needs a network in Cytoscape. For a file, use --measured.")
        chosen, chosen_by = network.selected, "the selection"
    elif data:
        chosen, chosen_by = np.asarray((~np.isnan(data.log2)).any(axis=0)), data.facts.table
    else:
        raise InputError(
            "Say which nodes were measured: give a table with --data, node columns with "
            "--column, a list with --measured, or select them in Cytoscape and add --selected."
        )
    nodes = np.flatnonzero(chosen)
    if len(nodes) < 2:
        raise InputError(
            f"A reduction needs at least two measured nodes, but {chosen_by} gives "
            f"{counted(len(nodes), 'node')} of {network.name}."
        )
    if len(nodes) > options.MAX_MEASURED:
        raise InputError(
            f"{_most(nodes, network)}, which leaves little to reduce and is past the limit of "
            f"{options.MAX_MEASURED:,}. {_ALTERNATIVES}"
        )

    return nodes[np.argsort(network.names[nodes], kind="stable")], chosen_by, not_found, origin


def _most(nodes: Ints, network: Network) -> str:
    return f"{len(nodes):,} of {len(network.nodes):,} nodes are measured"


def _pair_table(network: Network, nodes: Ints, reduction: Reduction) -> pd.DataFrame:
    names = network.names.to_numpy()
    table = pd.DataFrame(
        {
            "source": network.names[nodes[reduction.source]],
            "target": network.names[nodes[reduction.target]],
            "passage_time": reduction.passage_time,
            "share": reduction.share,
            "rank": reduction.rank,
            "direct": reduction.direct,
            "route": pd.array([" -> ".join(names[route]) for route in reduction.route], dtype=str),
            "sign": reduction.sign,
        }
    )
    if (references := edge_references(network)) is not None:
        table["references"] = route_references(network, references, reduction.route)
    return table
