"""`compare`: cluster edges by their flux across conditions, and contrast two conditions."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Unpack

import pandas as pd

from cyplugin.analyses.common.enrichment import Groups, with_enrichment
from cyplugin.analyses.common.matching import conditions_of
from cyplugin.analyses.common.recording import implements
from cyplugin.analyses.common.scored import edge_table, score_network, summary_of
from cyplugin.analyses.compare import CLUSTERS, COMPARE, CONTRAST
from cyplugin.analyses.compare.clusters import ClusterFacts, Clustering, cluster_edges
from cyplugin.analyses.compare.contrast import Contrast, contrast_test
from cyplugin.analyses.flux import FLUX
from cyplugin.base.errors import InputError
from cyplugin.base.options import Progress
from cyplugin.base.options.methods import RESTART, SEED, TOP
from cyplugin.base.options.tables import COLUMNS
from cyplugin.base.wording import say
from cyplugin.inputs.files import Source
from cyplugin.inputs.gene_sets import read_gmt
from cyplugin.inputs.networks.reading import NetworkLike
from cyplugin.inputs.options import Reading
from cyplugin.inputs.tables.readers import ValuesLike
from cyplugin.model.experiment import find_condition
from cyplugin.model.measurements import measurement_table
from cyplugin.model.summary import Summary
from cyplugin.outputs.folder.contents import Chart
from cyplugin.result import Findings, Result
from cyplugin.views.columns import SourceColumns
from cyplugin.views.view import View
from engine.base import silent


@implements(COMPARE)
def compare(
    network: NetworkLike,
    values: "ValuesLike | None" = None,
    *,
    weight: str | None = None,
    restart: float = RESTART.default,
    top: int = TOP.default,
    clusters: int = CLUSTERS.default,
    contrast: Sequence[str] | None = None,
    gene_sets: Source | None = None,
    seed: int = SEED.default,
    progress: Progress = silent,
    **reading: Unpack[Reading],
) -> Result:
    """Cluster the edges that stand out in some condition by how their flux changes.

    Edges are scored as by `flux`. The `top` highest and lowest of each condition are cut into at
    most `clusters` clusters, each with a view of at most `top` edges.

    Returns
    -------
    A `Result` like that of `flux`, with the edge column `cluster` and the table `clusters`. With
    `gene_sets`, it has the table `enrichment`, for each cluster and each side of the `contrast`.

    Examples
    --------
    >>> edges = pd.DataFrame({"source": ["TP53"] * 3, "target": ["BAX", "BBC3", "MDM2"]})
    >>> values = pd.DataFrame({"2h": [0, 0, 3], "8h": [2, 2, 0]}, index=["BAX", "BBC3", "MDM2"])
    >>> cyplugin.compare(edges, values, scale="log2", clusters=2).edges[["target", "cluster"]]
      target  cluster
    0    BAX        2
    1   BBC3        2
    2   MDM2        1
    """
    if contrast is not None and (isinstance(contrast, str) or len(contrast) != 2):
        raise InputError(CONTRAST, " takes two conditions, such as ('treated', 'untreated').")
    sets = None if gene_sets is None else read_gmt(gene_sets)
    data = conditions_of(network, values, reading)
    if len(data.conditions) < 2:
        raise InputError(
            f"There is only one condition, {data.conditions[0]}. ",
            say("Name two or more with {}, or use {}.", COLUMNS, FLUX),
        )
    pair = [find_condition(data.conditions, name, CONTRAST) for name in contrast or ()]
    scored = score_network(data, weight, 0, restart, progress)
    test = contrast_test(scored, pair, weight, progress) if pair else None
    difference = Contrast(scored, pair[0], pair[1], top, test) if pair else None
    progress("Clustering", 0)
    found = Comparison(cluster_edges(scored, top, clusters), difference, top)
    edges, tables = edge_table(scored).join(found.added()), {"clusters": found.clustering.table()}
    result = Result(edges, scored.nodes, found.summary(weight), data.network, found, tables)
    if sets is None:
        return result
    return with_enrichment(result, scored, sets, found.groups(), seed, progress)


@dataclass(frozen=True)
class Comparison(Findings):
    """Clusters of edges, and perhaps a contrast of two conditions."""

    panel_for_each_condition = False  # the heatmap shows those

    clustering: Clustering
    contrast: Contrast | None
    top: int

    def added(self) -> pd.DataFrame:
        """Return the edge columns that a comparison adds to those of flux."""
        added = pd.DataFrame({"cluster": self.clustering.column()})
        return added.assign(**self.contrast.columns()) if self.contrast else added

    def groups(self) -> list[Groups]:
        """Return the clusters, and the sides of the contrast."""
        clusters = self.clustering.groups(self.top)
        return [clusters, self.contrast.groups()] if self.contrast else [clusters]

    def summary(self, weight: str | None) -> Summary:
        """Summarise the run."""
        clustering, summary = self.clustering, summary_of("compare", self.clustering.scored, weight)
        conditions = len(clustering.scored.scores.conditions)
        clusters = ClusterFacts(self.top, conditions, len(clustering.rows), clustering.clusters)
        return replace(
            summary,
            flux=summary.flux and replace(summary.flux, shown=None, extremes=None),
            analyses=[clusters, self.contrast.facts] if self.contrast else [clusters],
        )

    def views(self) -> list[View]:
        """Make the view of the contrast, and one for each cluster."""
        first = [self.contrast.view(self.clustering.colours)] if self.contrast else []
        return first + self.clustering.views(self.top)

    def matches(self) -> pd.DataFrame:
        """Say what became of each row of the values."""
        return self.clustering.scored.data.outcomes()

    def measurements(self) -> pd.DataFrame | None:
        """List the change in each row of the values."""
        return measurement_table(self.clustering.scored.data.data)

    def charts(self) -> dict[str, Chart]:
        """Return the heatmap."""
        return {"heatmap": self.clustering.heatmap}

    def source_columns(self) -> SourceColumns:
        """Return the columns for the source network."""
        return self.clustering.scored.source_columns(self.added())
