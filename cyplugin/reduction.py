"""`reduce`: the network of the measured nodes."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial

import numpy as np
import pandas as pd

from cyplugin import options
from cyplugin.errors import InputError
from cyplugin.measured import Measured, find_measured
from cyplugin.options import Collapse, Method, Progress, Scale
from cyplugin.readers.files import Source
from cyplugin.readers.measurements import MeasuredLike, ValuesLike
from cyplugin.readers.networks import NetworkLike, read_network
from cyplugin.record import recorded
from cyplugin.references import edge_references, route_references
from cyplugin.result import Result
from cyplugin.routes import find_routes, written
from cyplugin.scores import Scores, check_restart, convergence_errors, find_condition, score
from cyplugin.significance import Shuffles
from cyplugin.summary import ReductionFacts, Summary
from cyplugin.values import Reading, Values, node_values
from cyplugin.views.reduced import reduced_view
from engine.base import silent
from engine.correlation import correlations
from engine.graph import Edges
from engine.links import Links
from engine.reduction import Reduction, reduce_links


@dataclass(frozen=True)
class Settings:
    """How to reduce a network and score what is kept."""

    method: Method = "passage"
    gamma: float = options.GAMMA
    restart: float = options.RESTART
    weight: str | None = None
    shuffles: Shuffles = field(default_factory=Shuffles)

    def __post_init__(self) -> None:
        options.check_choice("method", self.method, Method)
        if not 0 <= self.gamma < 1:
            raise InputError(f"gamma must be at least 0 and below 1, not {self.gamma}.")
        check_restart(self.restart)

    def parameters(self) -> dict[str, object]:
        """Return what `run.json` records of this."""
        named = ("method", "gamma", "restart", "weight")
        return {name: getattr(self, name) for name in named} | self.shuffles.parameters()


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
    settings = Settings(method, gamma, restart, weight, Shuffles(permutations, seed))
    network = read_network(network)
    reading = Reading(columns, key, sheet, scale, control, id_map, collapse)
    data = node_values(network, values, reading)
    if permutations and (data is None or data.table.cohort):
        raise InputError(
            "--permutations tests flux, which needs the values of a condition. Give them with "
            "--data and --column, or leave out --permutations."
        )
    shown = find_condition(data.conditions, show, "--show") if data else 0
    panel = find_measured(network, data, reading, measured, selected)
    return reduced(panel, panel.links(weight, progress), data, reading, settings, progress, shown)


def reduced(
    panel: Measured,
    links: Links,
    data: Values | None,
    reading: Reading,
    settings: Settings,
    progress: Progress,
    shown: int = 0,
) -> Result:
    """Choose edges among the `links` of the measured nodes, and put the values on them."""
    network, nodes = panel.network, panel.nodes
    with convergence_errors():
        reduction = reduce_links(links, settings.method, settings.gamma, progress)
    pairs = _pair_table(panel, reduction, data)
    edge_table = pairs[reduction.kept].reset_index(drop=True)
    node_table = pd.DataFrame(
        {"name": network.names[nodes]} | (data.provenance(nodes) if data else {})
    )
    scores = None
    if data and not data.table.cohort:
        scores = _score(panel, reduction, data, settings, progress, shown)
        node_table = node_table.join(scores.node_columns())
        edge_table = edge_table.join(scores.edge_columns())

    notes = panel.notes()
    if edge_table.empty:
        notes.append("No edge joins the measured nodes. Check how direction was read, above.")
    return Result(
        edges=edge_table,
        nodes=node_table,
        summary=Summary(
            command="reduce",
            network=network.facts(settings.weight),
            values=data.facts if data else None,
            reduction=_facts(panel, links, reduction, edge_table, settings.method),
            flux=scores.facts(reversed_edges=0) if scores else None,
            notes=notes,
            analyses=scores.analyses() if scores else [],
        ),
        parameters=settings.parameters() | reading.parameters(),
        network=network,
        inputs={
            "values": data.origin if data else None,
            "measured": panel.list_file,
            "id_map": reading.map_file,
        },
        find_routes=partial(find_routes, network, links.walk),
        make_matches=partial(data.outcomes, nodes) if data else None,
        make_views=lambda: [
            reduced_view(network, data, nodes, node_table, pairs, reduction, scores)
        ],
    )


def _pair_table(panel: Measured, reduction: Reduction, data: Values | None) -> pd.DataFrame:
    network = panel.network
    ends = panel.nodes[reduction.source], panel.nodes[reduction.target]
    table = pd.DataFrame(
        {
            "source": network.names[ends[0]],
            "target": network.names[ends[1]],
            "passage_time": reduction.passage_time,
            "share": reduction.share,
            "rank": reduction.rank,
            "direct": reduction.direct,
            "route": pd.array(written(network, reduction.route), dtype=str),
            "sign": reduction.sign,
        }
    )
    if (references := edge_references(network)) is not None:
        table["references"] = route_references(network, references, reduction.route)
    if data and data.table.cohort:
        r = correlations(data.log2, *ends)
        table["correlation"] = np.where(data.share_a_row(*ends), np.nan, r)
    return table


def _score(
    panel: Measured,
    reduction: Reduction,
    data: Values,
    settings: Settings,
    progress: Progress,
    shown: int,
) -> Scores:
    """Score the kept edges, each weighted by its share."""
    kept, log2 = reduction.kept, data.log2[:, panel.nodes]
    ends, directed = (reduction.source[kept], reduction.target[kept]), np.ones(kept.sum(), bool)
    arcs = Edges(len(panel.nodes), *ends, directed, reduction.share[kept])
    return score(arcs, data.conditions, shown, log2, settings.restart, progress, settings.shuffles)


def _facts(
    panel: Measured, links: Links, reduction: Reduction, edges: pd.DataFrame, method: Method
) -> ReductionFacts:
    kept, count = reduction.kept, len(panel.nodes)
    ends = np.append(reduction.source[kept], reduction.target[kept])
    return ReductionFacts(
        method=method,
        measured=count,
        measured_from=panel.chosen_by,
        not_found=panel.not_found,
        linked_pairs=int(links.linked.sum()),
        kept=len(edges),
        direct=int(edges["direct"].sum()),
        dropped_direct=int((~kept).sum()),
        unconnected=int((np.bincount(ends, minlength=count) == 0).sum()),
        correlated=int(edges["correlation"].count()) if "correlation" in edges else None,
    )
