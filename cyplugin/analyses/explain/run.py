"""The public function."""

from dataclasses import dataclass, replace
from typing import Unpack

import pandas as pd

from cyplugin.analyses.common.matching import read_inputs
from cyplugin.analyses.common.recording import implements
from cyplugin.analyses.common.scoring import with_conditions
from cyplugin.analyses.explain import EXPLAIN
from cyplugin.analyses.explain.features import Placed
from cyplugin.analyses.explain.nodes import Nodes
from cyplugin.analyses.explain.perturbations import Genes, perturbations
from cyplugin.analyses.explain.prior import knowledge_of
from cyplugin.analyses.explain.regulators import ranked, score_regulators, targets_of
from cyplugin.analyses.explain.response import respond
from cyplugin.analyses.explain.routes import Routed, route
from cyplugin.analyses.explain.summary import summary_of
from cyplugin.analyses.explain.views import Pictures
from cyplugin.base.options import Progress
from cyplugin.inputs.networks.reading import NetworkLike
from cyplugin.inputs.options import Reading
from cyplugin.inputs.tables.readers import ValuesLike
from cyplugin.result import Result
from cyplugin.result.findings import Findings
from cyplugin.views.drawings.painting import drawing_for
from cyplugin.views.view import View
from engine.base import silent


@implements(EXPLAIN)
def explain(
    network: NetworkLike,
    values: "ValuesLike | None" = None,
    *,
    inhibited: Genes = None,
    activated: Genes = None,
    sources: Genes = None,
    targets: Genes = None,
    top: int | None = None,
    show: str | None = None,
    keep_layout: bool | None = None,
    seed: int = 0,
    progress: Progress = silent,
    **reading: Unpack[Reading],
) -> Result:
    """Find the regulators and the known links that account for what changed.

    Each row of the table is a node of its own, so a protein's sites can move apart.

    Returns
    -------
    A `Result` whose edges join rows, regulators and perturbations, each with a verdict for every
    condition. Its table `regulators` ranks the transcription factors and kinases. With
    `sources` and `targets`, it has the table `routes`.

    Examples
    --------
    >>> edges = pd.DataFrame(
    ...     [("PDPK1", "AKT1", 1, "T308"), ("AKT1", "GSK3B", -1, "S9")],
    ...     columns=["source", "target", "sign", "site"],
    ... )
    >>> result = cyplugin.explain(edges, {"AKT1_pT308": -2.0, "GSK3B_pS9": -1.0}, scale="log2")
    >>> result.edges[["route", "verdict_value"]]
                                 route verdict_value
    0  AKT1 pT308 -> AKT1 -> GSK3B pS9        agrees
    """
    matcher, data = read_inputs(network, values, reading)
    data = with_conditions(matcher.network, data)
    shown, drawing = data.shown(show), drawing_for(data.network, keep_layout)
    known = perturbations(matcher, data, inhibited, activated)
    placed = Placed.of(knowledge_of(data.network), data)
    regulators = [score_regulators(placed, own) for own in targets_of(placed)]
    nodes = Nodes.joined([placed.nodes(), *(kind.nodes for kind in regulators), known])
    response = respond(placed.known, data, nodes, progress)
    shown = response.best_explained if show is None else shown
    routed = route(matcher, data, (sources, targets), shown, progress)
    tables = {"regulators": ranked(regulators, data.conditions, shown)}
    summary = summary_of(placed, response, tables["regulators"], shown, seed)
    if routed:
        tables["routes"] = routed.table
        summary = replace(summary, analyses=[*summary.analyses, routed.facts()])
    found = Explained(Pictures(response, shown, top, drawing), routed)
    return Result(response.edge_table, response.node_table, summary, data.network, found, tables)


@dataclass(frozen=True)
class Explained(Findings):
    """What the views are made from."""

    pictures: Pictures
    routed: Routed | None

    def views(self) -> list[View]:
        """Return the routes, the painted drawing, the links between changes and the regulators."""
        routes = [self.routed.view()] if self.routed else []
        return routes + self.pictures.views()

    def matches(self) -> pd.DataFrame:
        """Say what became of each row of the values."""
        table = self.pictures.response.data.outcomes()
        return table.replace(
            {"outcome": dict.fromkeys(["averaged", "another row was chosen"], "used")}
        )
