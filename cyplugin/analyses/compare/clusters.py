"""The edges that stand out in some condition, in clusters: their tables, views and heatmap."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from cyplugin.analyses.common.enrichment import Groups
from cyplugin.analyses.common.scored import ScoredNetwork
from cyplugin.base.errors import InputError
from cyplugin.base.limits import MAX_CLUSTERED
from cyplugin.base.options.methods import TOP
from cyplugin.base.wording import Line, counted
from cyplugin.model.experiment import Condition
from cyplugin.model.facts.statements import Statement, joined
from cyplugin.views.colour_scales import Colouring, colouring, scale_limit
from cyplugin.views.view import View
from engine.base import Floats, Ints
from engine.clustering import Tree, extremes, rough_ward, ward

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_LEADING = 5


@dataclass(frozen=True)
class Cluster:
    """Edges whose flux changes alike across the conditions."""

    number: int
    edges: int
    leading: list[str]
    """The nodes whose edges in the cluster carry most relative flux, in `condition`."""
    condition: str
    """Where its mean relative flux is furthest from 0."""
    condition_title: str
    mean: float
    """That mean."""

    @property
    def name(self) -> str:
        """What tables and views call it."""
        return f"cluster {self.number}"

    @property
    def peak(self) -> str:
        """Say where it is most extreme."""
        return f"{'highest' if self.mean >= 0 else 'lowest'} in {self.condition_title}"


@dataclass(frozen=True)
class ClusterFacts:
    """How the edges were chosen and clustered."""

    top: int
    conditions: int
    edges: int
    clusters: list[Cluster]

    def statements(self) -> list[Statement]:
        """Say where each cluster lies and when it peaks."""
        edges = f"The {counted(self.edges, 'link')} with the most extreme flux"
        said = [
            f"{edges} were sorted into {counted(len(self.clusters), 'cluster')} of like course."
        ]
        said += [
            f"Cluster {own.number}, around {joined(own.leading)}, is {own.peak}."
            for own in self.clusters
        ]
        unsure = Statement("How sure", "The clusters describe the data, and were not tested.")
        return [*(Statement("Found", text) for text in said), unsure]

    def lines(self) -> list[Line]:
        """Return a heading and a sentence for each fact."""
        chosen = (
            f"{len(self.clusters)}, by Ward's method, of the {counted(self.edges, 'edge')} that "
            f"are among the {self.top:,} highest or lowest of a condition"
        )
        return [("Clusters", chosen)] + [
            (
                "",
                f"{cluster.name}: {', '.join(cluster.leading)} ({counted(cluster.edges, 'edge')}), "
                f"{cluster.peak} ({cluster.mean:+.1f})",
            )
            for cluster in self.clusters
        ]

    def methods(self) -> str:
        """Describe the clustering for a paper."""
        return (
            f"The {counted(self.edges, 'edge')} that were among the {self.top:,} highest or "
            f"{self.top:,} lowest of any of the {self.conditions} conditions were clustered by "
            "Ward's method on the Euclidean distances between their median-centred fluxes, and "
            f"the tree was cut into {counted(len(self.clusters), 'cluster')}."
        )


@dataclass(frozen=True)
class Clustering:
    """Some edges of a scored network, and their dendrogram."""

    scored: ScoredNetwork
    rows: Ints
    """The edges, as rows of the network. Of parallel ones, only the first is here."""
    relative: Floats
    """Their flux less the median, with a row for each condition."""
    tree: Tree

    @cached_property
    def clusters(self) -> list[Cluster]:
        """Each cluster's size, leading nodes and most extreme condition."""
        return [self._describe(number) for number in range(1, self.tree.cluster.max() + 1)]

    def groups(self, top: int) -> Groups:
        """Return the clusters' edges, and how to pool and cluster those of other flux."""

        def rule(flux: Floats) -> list[Ints]:
            pool = extremes(flux, top)
            cluster = rough_ward(flux[:, pool], len(self.clusters))  # centring moves no distance
            return [pool[cluster == own.number] for own in self.clusters]

        edges = {own.name: self.rows[self.tree.cluster == own.number] for own in self.clusters}
        return Groups(edges, list(range(len(self.relative))), rule)

    def column(self) -> "pd.Series[int]":
        """Return the cluster of every edge of the network, or none. Parallel edges share one."""
        line_of = self.scored.line_of
        numbers = pd.Series(self.tree.cluster, line_of[self.rows], dtype="Int64")
        shared = numbers.reindex(line_of).reset_index(drop=True)
        return shared.mask(np.isnan(self.scored.relative))

    def table(self) -> pd.DataFrame:
        """Return the heatmap's numbers: a row for each edge, from left to right."""
        source, target = self.scored.network.names.to_numpy()[self._ends.T]
        columns = {"cluster": self.tree.cluster, "source": source, "target": target}
        table = pd.DataFrame(columns).join(
            self.scored.scores.columns("relative_flux", self.relative)
        )
        return table.iloc[self.tree.order].reset_index(drop=True)

    def views(self, top: int) -> list[View]:
        """Show the `top` strongest edges of each cluster, where that cluster is most extreme."""
        return [self._view(cluster, top) for cluster in self.clusters]

    def heatmap(self, width: float) -> "Figure":
        """Draw the heatmap, `width` points wide."""
        from cyplugin.analyses.compare.heatmap import heatmap  # matplotlib is slow to import

        relative = pd.DataFrame(self.relative, [c.title for c in self.scored.data.conditions])
        return heatmap(relative, self.tree, self.clusters, self.colours.edge_limit, width)

    @cached_property
    def _ends(self) -> Ints:
        return self.scored.network.pairs[self.rows]

    @cached_property
    def colours(self) -> Colouring:
        """One pair of scales for the heatmap and every view."""
        scores = self.scored.scores
        values, flux = scores.values[:, np.unique(self._ends)], scores.flux[:, self.rows]
        colours = colouring(self.scored.data, scores.shown, values, flux, scores.median)
        # Fitted to the strongest condition, the scale would leave the rest of the heatmap grey.
        return replace(colours, edge_limit=scale_limit(self.relative.reshape(1, -1), 0.95))

    def _describe(self, number: int) -> Cluster:
        members = self.tree.cluster == number
        means = self.relative[:, members].mean(axis=1).round(9)
        peak = int(np.abs(means).argmax())
        ends = self._ends[members].ravel()
        labels = self.scored.data.labels[ends]
        strength = pd.Series(np.abs(self.relative[peak, members]).repeat(2), labels)
        leading = strength.groupby(level=0).sum().round(9).nlargest(_LEADING).index.tolist()
        condition, size = self.scored.data.conditions[peak], int(members.sum())
        return Cluster(number, size, leading, condition.name, condition.title, float(means[peak]))

    def _view(self, cluster: Cluster, top: int) -> View:
        scores = self.scored.scores
        peak = scores.conditions.index(Condition(cluster.condition))
        members = np.flatnonzero(self.tree.cluster == cluster.number)
        strength = np.copysign(1, cluster.mean) * self.relative[peak, members].round(9)
        ranked = self.rows[members[np.argsort(-strength, kind="stable")]]
        some = f"the {top:,} strongest of " if top < cluster.edges else ""
        caption = f"{cluster.name}: {some}{counted(cluster.edges, 'edge')}, {cluster.peak}"
        view = replace(self.scored, scores=replace(scores, shown=peak)).view(
            f"cluster-{cluster.number}",
            f"Cluster {cluster.number}: {self.scored.network.name}",
            ranked,
            top,
            [caption],
        )
        return replace(view, colouring=replace(self.colours, heading=cluster.condition))


def cluster_edges(scored: ScoredNetwork, top: int, clusters: int) -> Clustering:
    """Cluster the `top` highest and lowest edges of every condition by their centred flux."""
    scores, lines = scored.scores, scored.lines
    rows = lines[extremes(scores.flux[:, lines], top)]
    if len(rows) < 2:
        raise InputError(f"{scored.network.name} has fewer than two edges to cluster.")
    if len(rows) > MAX_CLUSTERED:
        raise InputError(
            f"The {top:,} highest and lowest edges of each condition make {len(rows):,} in all, "
            f"and at most {MAX_CLUSTERED:,} can be clustered. Lower ",
            TOP,
            ", or use fewer conditions.",
        )
    relative = scores.flux[:, rows] - scores.median[:, None]
    return Clustering(scored, rows, relative, ward(relative, clusters))
