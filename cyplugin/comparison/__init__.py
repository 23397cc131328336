"""`compare`: how edge flux differs between conditions."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from cyplugin import options
from cyplugin.comparison.clusters import cluster_edges
from cyplugin.comparison.contrast import COLUMN, Contrast
from cyplugin.comparison.facts import ClusterFacts
from cyplugin.enrichment import with_enrichment
from cyplugin.errors import InputError
from cyplugin.options import Collapse, Progress, Scale
from cyplugin.readers.files import Source
from cyplugin.readers.gmt import read_gmt
from cyplugin.readers.measurements import ValuesLike
from cyplugin.readers.networks import NetworkLike
from cyplugin.record import recorded
from cyplugin.result import Result
from cyplugin.scores import find_condition
from cyplugin.scoring import flux
from cyplugin.summary import Analysis
from cyplugin.views.scored import ScoredNetwork
from engine.base import silent

MAX_CLUSTERS = 20


@recorded
def compare(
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
    clusters: int = 6,
    contrast: Sequence[str] | None = None,
    gene_sets: Source | None = None,
    progress: Progress = silent,
) -> Result:
    """Cluster the edges that stand out in some condition by how their flux changes.

    Values are read, and edges scored, as by `flux`. The `top` highest and lowest edges of each
    condition are cut into at most `clusters` clusters, each with a view. `contrast` names two
    conditions, for a view of the first minus the second. `gene_sets` is a GMT file to test each
    cluster against.

    >>> edges = pd.DataFrame({"source": ["TP53"] * 3, "target": ["BAX", "BBC3", "MDM2"]})
    >>> values = pd.DataFrame({"2h": [0, 0, 3], "8h": [2, 2, 0]}, index=["BAX", "BBC3", "MDM2"])
    >>> compare(edges, values, scale="log2", clusters=2).edges[["target", "cluster"]]
      target  cluster
    0    BAX        2
    1   BBC3        2
    2   MDM2        1
    """
    if not 1 <= clusters <= MAX_CLUSTERS:
        raise InputError(f"clusters must be from 1 to {MAX_CLUSTERS}, not {clusters}.")
    if contrast is not None and (isinstance(contrast, str) or len(contrast) != 2):
        raise InputError("contrast takes two conditions, such as ('treated', 'untreated').")
    sets = None if gene_sets is None else read_gmt(gene_sets)
    result = flux(
        network,
        values,
        columns=columns,
        key=key,
        sheet=sheet,
        id_map=id_map,
        collapse=collapse,
        scale=scale,
        control=control,
        weight=weight,
        restart=restart,
        top=top,
        progress=progress,
    )
    scored = result.scored
    assert scored is not None
    conditions = scored.scores.conditions
    if len(conditions) < 2:
        raise InputError(
            f"There is only one condition, {conditions[0]}. Name two or more with --column, or "
            "use `cyflux flux`."
        )
    difference = _contrast(scored, contrast, top) if contrast else None
    progress("Clustering", 0)
    clustering = cluster_edges(scored, top, clusters)

    added = pd.DataFrame({"cluster": clustering.column()})
    facts = ClusterFacts(top, len(conditions), len(clustering.rows), clustering.clusters)
    analyses: list[Analysis] = [facts]
    groups = {cluster.name: clustering.nodes_of(cluster) for cluster in clustering.clusters}
    if difference:
        added[COLUMN] = difference.flux
        analyses.append(difference.facts)
        groups |= difference.groups()
    parameters = {name: value for name, value in result.parameters.items() if name != "keep_layout"}
    result = replace(
        result,
        edges=result.edges.join(added),
        summary=replace(result.summary, command="compare", analyses=analyses),
        parameters=parameters | {"clusters": clusters, "contrast": contrast},
        tables={"clusters": clustering.table()},
        charts={"heatmap": clustering.heatmap},
        all_conditions=False,  # the heatmap shows those
        make_views=lambda: ([difference.view()] if difference else []) + clustering.views(top),
        scored=replace(scored, added=added),
    )
    return result if sets is None else with_enrichment(result, sets, groups)


def _contrast(scored: ScoredNetwork, names: Sequence[str], top: int) -> Contrast:
    conditions = scored.scores.conditions
    first, second = (find_condition(conditions, name, "--contrast") for name in names)
    return Contrast(scored, first, second, top)
