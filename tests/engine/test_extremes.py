"""Extreme ratios and parameters through the public functions, against exact fractions."""

from fractions import Fraction

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cyplugin
from engine.graph import Edges
from tests.engine import reference

KINDS = {"directed": st.just(True), "undirected": st.just(False), "mixed": st.booleans()}
EXPONENTS = {1: st.floats(-1, 1), 12: st.floats(-12, 12) | st.sampled_from([-12, 12])}


@st.composite
def cases(draw, kind, decades):
    """Edges that touch every node, and a ratio for each node."""
    node = st.integers(0, 7)
    rows = draw(st.lists(st.tuples(node, node, KINDS[kind]), min_size=4, max_size=14))
    rows = np.array([(0, 1, rows[0][2]), *rows])
    nodes, ends = np.unique(rows[:, :2].ravel(), return_inverse=True)
    exponents = draw(st.lists(EXPONENTS[decades], min_size=len(nodes), max_size=len(nodes)))
    return Edges(len(nodes), ends[::2], ends[1::2], rows[:, 2] > 0), 10.0 ** np.array(exponents)


def names(nodes):
    return [f"G{node}" for node in nodes]


def network_of(edges):
    ends = {"source": names(edges.source), "target": names(edges.target)}
    return pd.DataFrame(ends | {"directed": edges.directed})


def exact_walk(graph, ratios, restart):
    """The share of time at each node, and on each arc."""
    w, q, nodes = list(map(Fraction, ratios)), Fraction(restart), range(len(graph))
    moves = [[Fraction(1, len(graph))] * len(graph) for _ in nodes]
    for a in (a for a in graph if graph[a]):
        pulls = {b: Fraction(data["weight"]) * w[b] for b, data in graph[a].items()}
        moves[a] = [pulls.get(b, 0) / sum(pulls.values()) for b in nodes]
    system = [
        [(a == b) - (1 - q) * moves[a][b] for a in nodes] + [q * w[b] / sum(w)] for b in nodes
    ]
    g = np.array(reference.solve_exactly(system), dtype=float)[:, 0]
    return g, g[:, None] * np.array(moves, dtype=float)


def assert_exact_flux(result, graph, ratios, restart, source, target, directed):
    (g, e), (g0, e0) = (exact_walk(graph, w, restart) for w in (ratios, [1] * len(graph)))
    flow, baseline = (x[source, target] + np.where(directed, 0, x[target, source]) for x in (e, e0))
    visits = result.nodes.set_index("name")["visits_value"][names(range(len(graph)))]
    assert list(visits) == pytest.approx(np.log2(g / g0), abs=1e-6)
    assert list(result.edges["flux_value"]) == pytest.approx(np.log2(flow / baseline), abs=1e-6)


def check_flux(edges, ratios, restart):
    values = dict(zip(names(range(edges.size)), ratios, strict=True))
    result = cyplugin.flux(network_of(edges), values, scale="ratio", restart=restart)
    arcs = edges.source, edges.target, edges.directed
    assert_exact_flux(result, reference.digraph(edges), ratios, restart, *arcs)


def check_reduce(edges, ratios, gamma, restart):
    """The first two thirds of the nodes are measured."""
    measured = list(range(max(2, 2 * edges.size // 3)))
    values = dict(zip(names(measured), ratios, strict=False))
    result = cyplugin.reduce(network_of(edges), values, scale="ratio", gamma=gamma, restart=restart)
    source, target = (result.edges[end].str[1:].astype(int) for end in ("source", "target"))
    pairs = list(zip(source, target, strict=True))

    graph = reference.digraph(edges)
    times = reference.passage_times(graph, measured, gamma, reference.exact_times_from)
    assert set(pairs) == reference.kept_pairs(times)
    assert list(result.edges["passage_time"]) == pytest.approx([times[p] for p in pairs], rel=1e-6)

    landing = reference.exact_landings(graph, measured)
    reduced = nx.empty_graph(measured, nx.DiGraph)
    for a, b in pairs:
        reduced.add_edge(
            a, b, weight=landing[a, b] / sum(landing[a, k] for k in measured if k != a)
        )
    assert_exact_flux(result, reduced, ratios[: len(measured)], restart, source, target, True)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(("decades", "restart"), [(12, 0.01), (1, 1e-6), (12, 1e-6)])
@settings(max_examples=12)
@given(st.data())
def test_flux(kind, decades, restart, data):
    check_flux(*data.draw(cases(kind, decades)), restart)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    ("decades", "gamma", "restart"),
    [(12, 0.99, 0.01), (1, 0.999999, 0.01), (1, 0.99, 1e-6), (12, 0.999999, 1e-6)],
)
@settings(max_examples=8)
@given(st.data())
def test_reduce(kind, decades, gamma, restart, data):
    check_reduce(*data.draw(cases(kind, decades)), gamma, restart)
