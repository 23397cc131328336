"""Small named graphs, and seeded random ones."""

import numpy as np

from engine.graph import Edges
from engine.reduction import Links, reduce_links
from engine.walk import Walk


def reduce_network(edges, measured, sign=None, **options):
    return reduce_links(Links.of(Walk.between(edges, measured, sign)), **options)


def graph(pairs, *, directed=True, weight=None, size=None):
    source, target = np.array(pairs).T
    size = size or int(max(source.max(), target.max())) + 1
    weight = None if weight is None else np.array(weight, dtype=float)
    return Edges(size, source, target, np.full(len(source), directed), weight)


def random_case(seed, *, most=18, decades=0.5):
    """Edges, their signs and measured nodes.

    Sparse draws bring dead ends, several components and isolated measured nodes, and all draws
    bring self-loops and parallel edges. Every seventh has every node measured.
    """
    rng = np.random.default_rng(seed)
    size = int(rng.integers(3, most))
    count = int(size * rng.uniform(0.7, 3))
    source, target = rng.integers(size, size=(2, count))
    directed = rng.random(count) < [1.0, 0.0, 0.7][seed % 3]
    weight = 10 ** rng.uniform(-decades, decades, count) if seed % 2 or decades > 1 else None
    sign = rng.choice([-1.0, 0.0, 1.0], count, p=[0.3, 0.2, 0.5])
    measured = rng.permutation(size)[: size if seed % 7 == 0 else rng.integers(2, size)]
    return Edges(size, source, target, directed, weight), sign, measured


def well_mixed(size, degree, seed, *, directed_share=0.0, weighted=False):
    """An interactome in miniature: no small cut, so elimination fills in."""
    rng = np.random.default_rng(seed)
    source, target = rng.integers(size, size=(2, size * degree))
    weight = rng.uniform(0.1, 1, len(source)) if weighted else None
    return Edges(size, source, target, rng.random(len(source)) < directed_share, weight)


def by_pair(reduced, measured, column, only=None):
    pairs = zip(measured[reduced.source].tolist(), measured[reduced.target].tolist(), strict=True)
    only = reduced.kept if only is None else only
    return {
        pair: x for pair, x, ok in zip(pairs, getattr(reduced, column), only, strict=True) if ok
    }
