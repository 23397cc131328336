"""`explain`, from the inputs to the result.

| step | module |
|---|---|
| convert the network to signed arcs and sites | `prior` |
| match the table's rows to proteins and sites | `features`, `known_sites` |
| infer the activity of factors and kinases | `regulons`, `regulators` |
| take out of each site's change that of its protein | `protein_levels` |
| do all that within each assay | `assays` |
| add what the treatment is known to act on | `perturbations` |
| link all those `nodes`, and judge each link | `response` |
| search between the genes that the user names | `routes` |
| report and draw | `summary`, `views` |
"""

from dataclasses import dataclass, replace
from typing import Unpack

import pandas as pd

from cyplugin.analyses.common.matching import matched_experiment, matcher_for, require_conditions
from cyplugin.analyses.common.recording import implements
from cyplugin.analyses.explain import EXPLAIN
from cyplugin.analyses.explain.assays import ScoredAssays, scored_assays
from cyplugin.analyses.explain.known_sites import require_sequences
from cyplugin.analyses.explain.nodes import Nodes
from cyplugin.analyses.explain.perturbations import GeneNames, perturbation_nodes
from cyplugin.analyses.explain.prior import prior_knowledge
from cyplugin.analyses.explain.regulator_view import with_targets
from cyplugin.analyses.explain.regulators import regulator_table
from cyplugin.analyses.explain.response import response_map
from cyplugin.analyses.explain.routes import BestRoutes, best_routes
from cyplugin.analyses.explain.summary import summary_of
from cyplugin.analyses.explain.views import Pictures
from cyplugin.base.options import Progress
from cyplugin.base.options.delivery import SHOW
from cyplugin.inputs.networks.reading import NetworkLike
from cyplugin.inputs.options import Reading
from cyplugin.inputs.tables.readers import ValuesLike
from cyplugin.model.experiment import find_condition
from cyplugin.model.measurements import measurement_table
from cyplugin.result import Findings, Result
from cyplugin.views.painting import drawing_for, layout_notes
from cyplugin.views.view import View
from engine.base import silent


@implements(EXPLAIN)
def explain(
    network: NetworkLike,
    values: "ValuesLike | None" = None,
    *,
    inhibited: GeneNames = None,
    activated: GeneNames = None,
    sources: GeneNames = None,
    targets: GeneNames = None,
    protein_normalised: bool | None = None,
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
    condition. Its table `regulators` ranks the transcription factors and kinases, and `targets`
    lists what each was scored on. With `sources` and `targets`, it has the table `routes`.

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
    matcher = matcher_for(network, reading)
    data = require_conditions(matcher.network, matched_experiment(matcher, values, reading))
    shown = find_condition(data.conditions, show, SHOW)
    drawing = drawing_for(data.network, keep_layout)
    perturbed = perturbation_nodes(matcher, data, inhibited, activated)
    prior = prior_knowledge(data.network)
    require_sequences(prior, data)

    assays = scored_assays(prior, data, protein_normalised)
    response = response_map(prior, data, Nodes.joined([*assays.nodes(), perturbed]), progress)
    if show is None:
        shown = response.opening_condition
    routed = best_routes(matcher, data, (sources, targets), shown, progress)

    tables = {"regulators": regulator_table(assays.regulator_tables(), data.conditions, shown)}
    if assays.regulators:
        tables["targets"] = assays.target_table(response.nodes)
    summary = summary_of(assays.matched, response, tables["regulators"], shown, seed)
    summary = replace(summary, notes=summary.notes + layout_notes(data.network, keep_layout))
    if assays.adjusted:
        tables["sites"] = assays.site_table()
        beyond = [sites.facts() for sites in assays.adjusted]
        summary = replace(summary, analyses=[*beyond, *summary.analyses])
    if routed:
        tables["routes"] = routed.table
        summary = replace(summary, analyses=[*summary.analyses, routed.facts()])
    found = Explained(Pictures(response, shown, top, drawing), routed, assays)
    nodes = assays.with_site_columns(response.node_table)
    return Result(response.edge_table, nodes, summary, data.network, found, tables)


@dataclass(frozen=True)
class Explained(Findings):
    """The findings of `explain`, from which its views are made on demand."""

    pictures: Pictures
    routed: BestRoutes | None
    assays: ScoredAssays

    def views(self) -> list[View]:
        """Return the routes, the painted drawing, the links between changes and the regulators."""
        routes = [self.routed.view()] if self.routed else []
        return routes + self.pictures.views()

    def ranked_view(self, name: str) -> View:
        """Draw any regulator of `regulators.tsv` with its measured targets."""
        response, ranked = with_targets(self.assays.regulators, name)
        wanted = self.pictures.response.conditions[self.pictures.shown]
        shown = response.conditions.index(wanted) if wanted in response.conditions else 0
        view, _ = Pictures(response, shown, self.pictures.top, None).view("regulator", ranked)
        title = f"Targets of {name}"
        if self.assays.adjusted and response.nodes.are("site").any():
            title += ", beyond their proteins"
        return replace(view, title=title)

    def matches(self) -> pd.DataFrame:
        """Say what became of each row of the values."""
        return self.pictures.response.data.outcomes()

    def measurements(self) -> pd.DataFrame | None:
        """List the change in each row of the values."""
        response = self.pictures.response
        return measurement_table(response.data, self.assays.node_names(response.nodes))
