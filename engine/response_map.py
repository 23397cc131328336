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
from engine.graph import Edges, entries, marking, pairs_alike, reached_from, scale_rows
from engine.reduction import Links, without_shortcuts
from engine.routes import Routes, most_probable_routes
from engine.statistics.agreement import predicted
from engine.walk import Walk

_LEANING = 0.25


class Role(IntEnum):
    """What a feature tells of a protein."""

    SITE = 0
    AMOUNT = 1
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
    """What is known: arrays with an entry for each arc between proteins and each site of it."""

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
    transcribes: Bools
    site_protein: Ints
    site_effect: Floats
    """1 if the site activates its protein, -1 if it inhibits, and 0 if that is unknown."""


@dataclass(frozen=True)
class Readouts:
    """Pairs of a feature and a protein that it tells of, and of a feature and a known site."""

    count: int
    feature: Ints
    protein: Ints
    role: Ints
    effect: Floats
    """The sign with which the feature bears on the protein's activity."""
    site_feature: Ints
    site: Ints

    @classmethod
    def of_activities(cls, feature: Ints, protein: Ints, role: Role) -> "Readouts":
        """Make features that are the activities of some proteins."""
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
    """Its nodes are the activities, the amounts, the sites and then the features."""

    proteins: int
    features: Ints
    arcs: Matrix
    signs: Matrix

    @cached_property
    def is_feature(self) -> Bools:
        """Which nodes are features."""
        return np.isin(np.arange(self.arcs.shape[0]), self.features)


def wire(prior: Prior, readouts: Readouts) -> Wiring:
    """Build the graph, with the features in it."""
    n, sites = prior.proteins, 2 * prior.proteins + np.arange(len(prior.site_protein))
    first = 2 * n + len(sites)
    feature, protein, role = first + readouts.feature, readouts.protein, readouts.role
    known, head, sign = _acting(prior, readouts, first)
    tail = np.concatenate([prior.source[known], n + np.arange(n), sites])
    head = np.concatenate([head, np.arange(n), prior.site_protein])
    sign = np.concatenate([sign, np.ones(n), prior.site_effect])
    weight = np.append(prior.weight[known], np.ones(n + len(sites)))

    size, factors = first + readouts.count, role == Role.FACTOR
    acts = (role != Role.RNA) & (role != Role.IDLE)
    copied, factor = pairs_alike(head, protein[factors], size)
    tail = np.concatenate([tail, tail[copied], feature[acts]])
    head = np.concatenate([head, feature[factors][factor], protein[acts]])
    sign = np.concatenate([sign, sign[copied], readouts.effect[acts]])
    weight = np.concatenate([weight, weight[copied], np.ones(acts.sum())])
    edges = Edges(size, tail, head, np.ones(len(tail), dtype=bool), weight)
    return Wiring(n, np.arange(first, size), edges.adjacency(), edges.arc_signs(sign))


def _acting(prior: Prior, readouts: Readouts, first: int) -> tuple[Ints, Ints, Floats]:
    """Point the prior's arcs at what they act on, or at the features that measure that.

    Returns the place in the prior, the head and the sign of each new arc.
    """
    n, role = prior.proteins, readouts.role
    transcripts = first  # they are no nodes, so any numbers past the sites' will do
    has_rna = np.bincount(readouts.protein[role == Role.RNA], minlength=n) > 0
    start = np.select(
        [prior.transcribes & has_rna[prior.target], prior.on_amount], [transcripts, n], 0
    )
    head = np.where(prior.site >= 0, 2 * n + prior.site, start + prior.target)

    starts = {Role.RNA: transcripts, Role.AMOUNT: n, Role.MARKER: 0}
    takes = np.isin(role, list(starts))
    place = readouts.protein + np.select([role == own for own in starts], list(starts.values()))
    taken = np.append(place[takes], 2 * n + readouts.site)
    taker = first + np.append(readouts.feature[takes], readouts.site_feature)
    turn = np.append(
        np.where(role == Role.MARKER, readouts.effect, 1.0)[takes], np.ones(len(readouts.site))
    )
    outward = np.flatnonzero(head != prior.source)
    arc, by = pairs_alike(head[outward], taken, transcripts + n)
    arc, free = outward[arc], np.delete(outward, arc)
    return (
        np.append(free, arc),
        np.append(head[free], taker[by]),
        np.append(prior.sign[free], prior.sign[arc] * turn[by]),
    )


@dataclass(frozen=True)
class FeatureEdges:
    """Parallel arrays, in order of source and target."""

    source: Ints
    target: Ints
    direct: Bools
    share: Floats
    sign: Floats
    route: Routes
    """The proteins whose activity carries the edge, on its likeliest route."""

    def take(self, rows: Ints) -> "FeatureEdges":
        """Keep some edges."""
        ends, scores = (self.source[rows], self.target[rows]), (self.share[rows], self.sign[rows])
        return FeatureEdges(*ends, self.direct[rows], *scores, self.route.take(rows))


def feature_edges(
    wiring: Wiring, walked: Ints, beside: Ints, gamma: float, progress: Progress = silent
) -> FeatureEdges:
    """Find every direct edge, and reduce the graph to the `walked` features for the longer ones.

    A walk ends at any other feature, except those that stand `beside` the graph and repeat a part
    of it. A direct edge with an end that is not walked has the share of its direct routes alone.
    """
    direct, count = _direct(wiring), len(wiring.features)
    links = Links.of(_walk(wiring, walked, beside), progress=progress)
    chance, kept = links.landings.probability, without_shortcuts(links.times(gamma, progress))
    onward = chance.sum(axis=1, where=links.linked)
    place = np.full(count, -1)
    place[walked] = np.arange(len(walked))
    both = np.flatnonzero((place[direct.source] >= 0) & (place[direct.target] >= 0))
    start, end = place[direct.source[both]], place[direct.target[both]]
    share = direct.share.copy()
    share[both] = chance[start, end] / onward[start]
    kept[start, end] = False

    start, end = np.nonzero(kept[:-1, :-1])
    routes = most_probable_routes(links.walk, start, end, progress)
    source, target = np.append(direct.source, walked[start]), np.append(direct.target, walked[end])
    return FeatureEdges(
        source=source,
        target=target,
        direct=np.arange(len(source)) < len(share),
        share=np.append(share, chance[start, end] / onward[start]),
        sign=np.append(direct.sign, _confirmed(links.landings.sign[start, end], routes, wiring)),
        route=Routes.joined([direct.route, routes.through(routes.nodes < wiring.proteins)]),
    ).take(np.argsort(source * count + target))


def _confirmed(mean: Floats, routes: Routes, wiring: Wiring) -> Floats:
    """Where arcs have weights, give an edge its likeliest route's sign if the mean leans that way.

    The many weak routes of a dense network cancel out, and draw every mean towards 0.
    """
    if (wiring.arcs.data == 1).all():
        return mean
    own = routes.products(wiring.signs)
    return np.where((own * mean >= _LEANING) & (predicted(mean) == 0), own, mean)


def _direct(wiring: Wiring) -> FeatureEdges:
    """Step from each feature to its proteins' activities, and on to features past no other one."""
    features, count = wiring.features, len(wiring.features)
    useful = reached_from(wiring.arcs.T.tocsr(), features)
    arcs = wiring.arcs @ sparse.diags_array(useful * 1.0)
    chance = scale_rows(arcs, 1 / np.maximum(arcs.sum(axis=1), 1.0))
    signed = chance.multiply(wiring.signs).tocsr()
    first = chance[features][:, : wiring.proteins].tocoo()
    reach = _onward(chance, wiring)[first.col].tocoo()
    loop = first.row[reach.row] == reach.col
    step, target = reach.row[~loop], reach.col[~loop].astype(np.intp)
    source, protein = first.row[step].astype(np.intp), first.col[step].astype(np.intp)
    weight = first.data[step] * reach.data[~loop]
    lean = entries(signed, features[source], protein)
    lean *= entries(_onward(signed, wiring), protein, target)

    order = np.lexsort((protein, -weight, lean == 0, source * count + target))
    _, best, pair = np.unique(
        (source * count + target)[order], return_index=True, return_inverse=True
    )
    share, up, down = (np.bincount(pair, part[order]) for part in (weight, lean > 0, lean < 0))
    best = order[best]
    return FeatureEdges(
        source=source[best],
        target=target[best],
        direct=np.ones(len(best), dtype=bool),
        share=share.astype(float),
        sign=(up > 0) * 1.0 - (down > 0),
        route=Routes(protein[best], np.arange(len(best) + 1)),
    )


def _onward(chance: Matrix, wiring: Wiring) -> Matrix:
    """Go from each activity to the features, at once or by an unmeasured site or amount."""
    first = chance.shape[0] - len(wiring.features)
    acting, between = chance[: wiring.proteins], slice(wiring.proteins, first)
    return sparse.csr_array(acting[:, first:] + acting[:, between] @ chance[between, first:])


def _walk(wiring: Wiring, walked: Ints, beside: Ints) -> Walk:
    """Merge the features that are not walked into one last node, which has no way out."""
    size = wiring.arcs.shape[0]
    into = np.where(wiring.is_feature, size, np.arange(size))
    into[wiring.features[walked]] = wiring.features[walked]
    stays, arrives = (
        np.flatnonzero(into < size),
        np.delete(np.arange(size), wiring.features[beside]),
    )
    rows = marking(stays, stays, (size + 1, size))
    columns = marking(arrives, into[arrives], (size, size + 1))
    arcs, signs = (rows @ wiring.arcs @ columns).tocoo(), rows @ wiring.signs @ columns
    tail, head = arcs.row.astype(np.intp), arcs.col.astype(np.intp)
    edges = Edges(size + 1, tail, head, np.ones(len(tail), dtype=bool), arcs.data)
    measured = np.append(wiring.features[walked], size)
    return Walk.between(edges, measured, np.sign(entries(signs, tail, head)))
