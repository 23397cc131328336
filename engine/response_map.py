"""The response map: a network with sites as nodes, reduced to the features that were measured.

A protein has a node for its activity, one for its amount and one for each of its sites:

    enzyme's activity -> site -> activity          factor's activity -> amount -> activity

A *feature* is something measured, such as one row of a table. It takes the place of the sites or
amounts that it measures. `wire` builds this graph, and `feature_edges` finds the signed edges
between its features.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

import numpy as np
from scipy import sparse

from engine.base import Bools, Floats, Ints, Matrix, Progress, silent
from engine.graph import Edges, entries, incidence, inner_join, reached_from, scale_rows
from engine.reduction import Links, without_shortcuts
from engine.routes import Routes, most_probable_routes
from engine.statistics.agreement import predicted
from engine.walk import Walk

_MIN_MEAN_SIGN = 0.25
"""How far the mean sign of all routes must go the likeliest route's way to confirm it."""


class Role(IntEnum):
    """What a feature tells of a protein."""

    SITE = 0
    """A modified site, such as a phosphosite."""
    AMOUNT = 1
    """The total protein."""
    RNA = 2
    """It follows transcription alone, and says nothing of activity."""
    MARKER = 3
    """It stands for the whole protein, in a network that does not say how its edges act."""
    CAUSE = 4
    """An activity that nothing in the graph explains: a perturbation, or a kinase's."""
    FACTOR = 5
    """An activity that the protein's own regulators may explain."""
    IDLE = 6
    """It tells nothing, and gets no arc."""


@dataclass(frozen=True)
class Prior:
    """The prior knowledge network, as arrays with an entry for each arc between two proteins.

    An arc that acts on several sites has an entry for each. The last two arrays are by site.
    """

    proteins: int
    source: Ints
    target: Ints
    sign: Floats
    """For an arc with a site, 1 if it adds the group and -1 if it removes it."""
    weight: Floats
    """How well it is supported, from 1 up."""
    site: Ints
    """A place in `site_protein`, or -1."""
    on_amount: Bools
    """Whether it changes the target's amount, by transcription or degradation."""
    transcribes: Bools
    site_protein: Ints
    """The protein that each known site lies on."""
    site_effect: Floats
    """1 if the site activates its protein, -1 if it inhibits, and 0 if that is unknown."""


@dataclass(frozen=True)
class Readouts:
    """What each feature measures.

    Attributes
    ----------
    count
        The number of features.
    feature, protein
        Pairs of a feature and a protein that it measures. A feature can measure several.
    role
        The `Role` of each such pair.
    effect
        For each pair, 1 if more of the feature means a more active protein, -1 if a less active
        one, and 0 if that is unknown.
    site_feature, site
        Pairs of a feature and a site of the `Prior` that it measures.
    """

    count: int
    feature: Ints
    protein: Ints
    role: Ints
    effect: Floats
    site_feature: Ints
    site: Ints

    @classmethod
    def of_activities(cls, feature: Ints, protein: Ints, role: Role) -> "Readouts":
        """Make features that are activities: `feature[k]` is that of `protein[k]`, with `role`."""
        roles, none = np.full(len(feature), role), feature[:0]
        return cls(len(set(feature)), feature, protein, roles, np.ones(len(feature)), none, none)

    @classmethod
    def joined(cls, parts: Sequence["Readouts"]) -> "Readouts":
        """Put the features of several sets one after another."""
        starts = np.cumsum([0, *(part.count for part in parts)])
        arrays = (
            (start + p.feature, p.protein, p.role, p.effect, start + p.site_feature, p.site)
            for start, p in zip(starts, parts, strict=False)
        )
        return cls(int(starts[-1]), *map(np.concatenate, zip(*arrays, strict=True)))


@dataclass(frozen=True)
class Wiring:
    """The graph of a response map. Its nodes are the activities, amounts, sites and features.

    Attributes
    ----------
    proteins
        The number of proteins. Node k is the activity of protein k, and `proteins` + k its amount.
    features
        The node of each feature.
    arcs, signs
        The weight and the sign (1, -1 or no entry) of each arc.
    """

    proteins: int
    features: Ints
    arcs: Matrix
    signs: Matrix

    @cached_property
    def is_feature(self) -> Bools:
        """Which nodes are features."""
        return np.isin(np.arange(self.arcs.shape[0]), self.features)


def wire(prior: Prior, readouts: Readouts) -> Wiring:
    """Build the graph of activities, amounts and sites, with the features in their places."""
    n = prior.proteins
    sites = 2 * n + np.arange(len(prior.site_protein))
    first = 2 * n + len(sites)  # the node of the first feature
    feature, protein, role = first + readouts.feature, readouts.protein, readouts.role

    # The prior's arcs, then amount -> activity for each protein, then site -> activity.
    known, head, sign = _prior_arcs(prior, readouts, first)
    tail = np.concatenate([prior.source[known], n + np.arange(n), sites])
    head = np.concatenate([head, np.arange(n), prior.site_protein])
    sign = np.concatenate([sign, np.ones(n), prior.site_effect])
    weight = np.append(prior.weight[known], np.ones(n + len(sites)))

    # A factor's feature gets a copy of each arc into its protein. Then feature -> activity.
    size = first + readouts.count
    factors = role == Role.FACTOR
    acts = (role != Role.RNA) & (role != Role.IDLE)
    copied, factor = inner_join(head, protein[factors], size)
    tail = np.concatenate([tail, tail[copied], feature[acts]])
    head = np.concatenate([head, feature[factors][factor], protein[acts]])
    sign = np.concatenate([sign, sign[copied], readouts.effect[acts]])
    weight = np.concatenate([weight, weight[copied], np.ones(acts.sum())])
    edges = Edges(size, tail, head, np.ones(len(tail), dtype=bool), weight)
    return Wiring(n, np.arange(first, size), edges.adjacency(), edges.arc_signs(sign))


def _prior_arcs(prior: Prior, readouts: Readouts, first: int) -> tuple[Ints, Ints, Floats]:
    """Point the prior's arcs at what they act on, or at the features that measure that.

    `first` is the node of the first feature. Returns, for each new arc, its entry in the prior, its
    head and its sign.
    """
    n, role = prior.proteins, readouts.role
    transcripts = first  # they are no nodes, so any numbers past the sites' will do
    has_rna = np.bincount(readouts.protein[role == Role.RNA], minlength=n) > 0
    start = np.select(
        [prior.transcribes & has_rna[prior.target], prior.on_amount], [transcripts, n], 0
    )
    head = np.where(prior.site >= 0, 2 * n + prior.site, start + prior.target)

    # A feature replaces the transcript, amount, activity or sites that it measures.
    starts = {Role.RNA: transcripts, Role.AMOUNT: n, Role.MARKER: 0}
    replaces = np.isin(role, list(starts))
    place = readouts.protein + np.select([role == kind for kind in starts], list(starts.values()))
    replaced = np.append(place[replaces], 2 * n + readouts.site)
    replacement = first + np.append(readouts.feature[replaces], readouts.site_feature)
    flip = np.append(
        np.where(role == Role.MARKER, readouts.effect, 1.0)[replaces], np.ones(len(readouts.site))
    )
    outward = np.flatnonzero(head != prior.source)
    arc, by = inner_join(head[outward], replaced, transcripts + n)
    arc, free = outward[arc], np.delete(outward, arc)
    return (
        np.append(free, arc),
        np.append(head[free], replacement[by]),
        np.append(prior.sign[free], prior.sign[arc] * flip[by]),
    )


@dataclass(frozen=True)
class FeatureEdges:
    """The edges between features, as parallel arrays in order of source and target.

    Attributes
    ----------
    source, target
        Features.
    direct
        Whether the edge runs through a single protein.
    share
        The fraction of the walks from the source that first meet the target.
    sign
        1 if more of the source should raise the target, and -1 if it should lower it. A direct edge
        has 0 if that is unknown or its routes disagree. A longer one can have a mean in between.
    route
        The proteins whose activity carries the edge, on its likeliest route.
    """

    source: Ints
    target: Ints
    direct: Bools
    share: Floats
    sign: Floats
    route: Routes

    def take(self, rows: Ints) -> "FeatureEdges":
        """Keep some edges."""
        ends, scores = (self.source[rows], self.target[rows]), (self.share[rows], self.sign[rows])
        return FeatureEdges(*ends, self.direct[rows], *scores, self.route.take(rows))


def feature_edges(
    wiring: Wiring, walked: Ints, beside: Ints, gamma: float, progress: Progress = silent
) -> FeatureEdges:
    """Find every direct edge between features, and the longer ones by reducing the graph.

    A direct edge with an end that is not walked has the share of its direct routes alone.

    Parameters
    ----------
    wiring
        The graph, from `wire`.
    walked
        The features between which longer edges are sought. A walk ends at any other feature too,
        but gives no edge to it.
    beside
        Features that repeat a part of the graph, such as a factor's activity. No walk enters them.
    gamma
        The reduction's chance that a feature holds the walker for another step.
    """
    count = len(wiring.features)
    direct = _direct_edges(wiring)
    links = Links.of(_walk_between(wiring, walked, beside), progress=progress)
    kept = without_shortcuts(links.times(gamma, progress))
    chance = links.landings.probability
    onward = chance.sum(axis=1, where=links.linked)

    # A direct edge between walked features takes the walk's share, and is not found again.
    place = np.full(count, -1)
    place[walked] = np.arange(len(walked))
    both = np.flatnonzero((place[direct.source] >= 0) & (place[direct.target] >= 0))
    start, end = place[direct.source[both]], place[direct.target[both]]
    share = direct.share.copy()
    share[both] = chance[start, end] / onward[start]
    kept[start, end] = False

    start, end = np.nonzero(kept[:-1, :-1])  # the last is the sink of `_walk_between`
    routes = most_probable_routes(links.walk, start, end, progress)
    source, target = np.append(direct.source, walked[start]), np.append(direct.target, walked[end])
    return FeatureEdges(
        source=source,
        target=target,
        direct=np.arange(len(source)) < len(share),
        share=np.append(share, chance[start, end] / onward[start]),
        sign=np.append(
            direct.sign, _indirect_signs(links.landings.sign[start, end], routes, wiring)
        ),
        route=Routes.joined([direct.route, routes.through(routes.nodes < wiring.proteins)]),
    ).take(np.argsort(source * count + target))


def _indirect_signs(mean: Floats, routes: Routes, wiring: Wiring) -> Floats:
    """Return the sign of each longer edge: the `mean` over its routes, or its likeliest route's.

    The many weak routes of a dense network cancel out, and draw every mean towards 0. So where arcs
    have weights, a mean that predicts nothing but leans the likeliest route's way becomes that
    route's sign.
    """
    if (wiring.arcs.data == 1).all():
        return mean
    likeliest = routes.products(wiring.signs)
    return np.where((likeliest * mean >= _MIN_MEAN_SIGN) & (predicted(mean) == 0), likeliest, mean)


def _direct_edges(wiring: Wiring) -> FeatureEdges:
    """Find the edges feature -> a protein's activity -> feature.

    An edge that runs through several proteins has the sign that its signed routes agree on, or 0.
    """
    features, count = wiring.features, len(wiring.features)
    useful = reached_from(wiring.arcs.T.tocsr(), features)
    arcs = wiring.arcs @ sparse.diags_array(useful * 1.0)
    chance = scale_rows(arcs, 1 / np.maximum(arcs.sum(axis=1), 1.0))
    signed = chance.multiply(wiring.signs).tocsr()
    first = chance[features][:, : wiring.proteins].tocoo()
    reach = _activity_to_features(chance, wiring)[first.col].tocoo()
    loop = first.row[reach.row] == reach.col
    step, target = reach.row[~loop], reach.col[~loop].astype(np.intp)
    source, protein = first.row[step].astype(np.intp), first.col[step].astype(np.intp)
    weight = first.data[step] * reach.data[~loop]
    route_sign = entries(signed, features[source], protein)
    route_sign *= entries(_activity_to_features(signed, wiring), protein, target)

    # Each pair of features takes its likeliest signed route, and sums up all its routes.
    order = np.lexsort((protein, -weight, route_sign == 0, source * count + target))
    _, best, pair = np.unique(
        (source * count + target)[order], return_index=True, return_inverse=True
    )
    share, up, down = (
        np.bincount(pair, part[order]) for part in (weight, route_sign > 0, route_sign < 0)
    )
    best = order[best]
    return FeatureEdges(
        source=source[best],
        target=target[best],
        direct=np.ones(len(best), dtype=bool),
        share=share.astype(float),
        sign=(up > 0) * 1.0 - (down > 0),
        route=Routes(protein[best], np.arange(len(best) + 1)),
    )


def _activity_to_features(chance: Matrix, wiring: Wiring) -> Matrix:
    """Sum the paths from each activity to each feature: one arc, or two by a site or amount.

    `chance` has a number for each arc of `wiring`, and these are multiplied along a path.
    """
    first = chance.shape[0] - len(wiring.features)
    acting, between = chance[: wiring.proteins], slice(wiring.proteins, first)
    return sparse.csr_array(acting[:, first:] + acting[:, between] @ chance[between, first:])


def _walk_between(wiring: Wiring, walked: Ints, beside: Ints) -> Walk:
    """Make the walk between the `walked` features, with the others merged into one last sink.

    The features `beside` get no incoming arc, as `feature_edges` explains.
    """
    size = wiring.arcs.shape[0]
    into = np.where(wiring.is_feature, size, np.arange(size))
    into[wiring.features[walked]] = wiring.features[walked]
    stays = np.flatnonzero(into < size)
    arrives = np.delete(np.arange(size), wiring.features[beside])
    rows = incidence(stays, stays, (size + 1, size))
    columns = incidence(arrives, into[arrives], (size, size + 1))
    arcs, signs = (rows @ wiring.arcs @ columns).tocoo(), rows @ wiring.signs @ columns
    tail, head = arcs.row.astype(np.intp), arcs.col.astype(np.intp)
    edges = Edges(size + 1, tail, head, np.ones(len(tail), dtype=bool), arcs.data)
    measured = np.append(wiring.features[walked], size)
    return Walk.between(edges, measured, np.sign(entries(signs, tail, head)))
