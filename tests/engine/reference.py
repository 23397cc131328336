"""Slow, literal versions of both methods. They share no code with the engine."""

from fractions import Fraction
from itertools import pairwise

import networkx as nx
import numpy as np


def digraph(edges, sign=None):
    """One arc for parallel edges: the largest weight, and the sign if the signed ones agree."""
    graph = nx.DiGraph()
    graph.add_nodes_from(range(edges.size))
    for k, (a, b) in enumerate(zip(edges.source.tolist(), edges.target.tolist(), strict=True)):
        weight = 1.0 if edges.weight is None else float(edges.weight[k])
        for arc in [(a, b)] if edges.directed[k] else [(a, b), (b, a)]:
            if weight > 0:
                old = graph.get_edge_data(*arc, {"weight": 0, "signs": set()})
                signs = old["signs"] | (set() if sign is None else {int(sign[k])})
                graph.add_edge(*arc, weight=max(weight, old["weight"]), signs=signs)
    for _, _, data in graph.edges(data=True):
        data["sign"] = sum(data["signs"])
    return graph


def useful_part(graph, measured):
    useful = set(measured).union(*(nx.ancestors(graph, node) for node in measured))
    return graph.subgraph(useful).copy()


def chain_for_source(graph, measured, source, gamma, number=float):
    """Steps 1 to 3 of the definition: the nodes, and the transition matrix as lists."""
    graph = useful_part(graph, measured)
    graph = graph.subgraph(nx.descendants(graph, source) | {source}).copy()
    arcs = {a: {b: number(data["weight"]) for b, data in graph[a].items()} for a in graph}
    for dead_end in nx.attracting_components(graph):
        if source not in dead_end:
            for node in dead_end & set(measured):
                weights = list(arcs[node].values())
                arcs[node][source] = sum(weights) / len(weights) if weights else number(1)
    nodes = sorted(graph)
    place = {node: k for k, node in enumerate(nodes)}
    rows = []
    for node in nodes:
        hold = number(gamma) if node in measured and node != source else number(0)
        row = [number(0)] * len(nodes)
        total = sum(arcs[node].values())
        for other, weight in arcs[node].items():
            row[place[other]] = (1 - hold) * weight / total
        row[place[node]] += hold
        rows.append(row)
    return nodes, rows


def times_from(graph, measured, source, gamma):
    nodes, rows = chain_for_source(graph, measured, source, gamma)
    return equation_2(nodes, np.array(rows), measured, source) if len(nodes) > 1 else {}


def equation_2(nodes, chain, measured, source):
    """The paper's Eq. 2: one pseudo-inverse."""
    moves = np.eye(len(nodes)) - chain
    stationary = np.linalg.solve(moves.T + 1.0, np.ones(len(nodes)))
    inverse = np.linalg.pinv(stationary[:, None] * moves, rcond=1e-13)
    i = nodes.index(source)
    return {
        (source, node): inverse[j, j] - inverse[i, j] + (inverse[i] - inverse[j]) @ stationary
        for j, node in enumerate(nodes)
        if node in measured and node != source
    }


def exact_times_from(graph, measured, source, gamma):
    """H(., j) = 1 + P H(., j) off j, in exact fractions."""
    nodes, rows = chain_for_source(graph, measured, source, gamma, Fraction)
    times = {}
    for target in (set(measured) & set(nodes)) - {source}:
        rest = [k for k, node in enumerate(nodes) if node != target]
        system = [[(a == b) - rows[a][b] for b in rest] + [Fraction(1)] for a in rest]
        times[source, target] = solve_exactly(system)[rest.index(nodes.index(source))][0]
    return times


def solve_exactly(rows):
    """Gauss-Jordan on [A | B], where A needs no pivoting."""
    for k in range(len(rows)):
        rows[k] = pivot = [x / rows[k][k] if x else x for x in rows[k]]
        for other, row in enumerate(rows):
            if other != k and row[k]:
                rows[other] = [x - row[k] * p if p else x for x, p in zip(row, pivot, strict=True)]
    return [row[len(rows) :] for row in rows]


def between(graph, measured, a, b):
    return graph.subgraph(set(graph) - set(measured) | {a, b})


def linked_pairs(graph, measured):
    pairs = ((a, b) for a in measured for b in measured if a != b)
    return {(a, b) for a, b in pairs if nx.has_path(between(graph, measured, a, b), a, b)}


def shortest_path_pairs(graph, measured):
    return {
        (a, b)
        for a, b in linked_pairs(graph, measured)
        if nx.shortest_path_length(between(graph, measured, a, b), a, b)
        == nx.shortest_path_length(graph, a, b)
    }


def passage_times(graph, measured, gamma, method=times_from):
    times = {}
    for source in measured:
        times |= method(graph, measured, source, gamma)
    return {pair: float(times[pair]) for pair in linked_pairs(graph, measured)}


def kept_pairs(times):
    chains = nx.DiGraph((a, b, {"weight": time}) for (a, b), time in times.items())
    best = dict(nx.all_pairs_dijkstra_path_length(chains))
    return {(a, b) for (a, b), time in times.items() if time <= best[a][b] * (1 + 1e-9)}


def exact_landings(graph, measured, signed=False):
    """Q, or Q with each path counted by the product of its signs, in exact fractions."""
    graph = useful_part(graph, measured)
    hidden = [node for node in graph if node not in measured]

    def move(a, b):
        if b not in graph[a]:
            return Fraction(0)
        total = sum(Fraction(data["weight"]) for data in graph[a].values())
        return Fraction(graph[a][b]["weight"]) / total * (graph[a][b]["sign"] if signed else 1)

    system = [
        [(a == b) - move(a, b) for b in hidden] + [move(a, b) for b in measured] for a in hidden
    ]
    onward = dict(zip(hidden, solve_exactly(system), strict=True))
    return {
        (a, b): move(a, b) + sum(move(a, via) * onward[via][k] for via in hidden)
        for a in measured
        for k, b in enumerate(measured)
    }


def route_probability(graph, route):
    return np.prod(
        [graph[a][b]["weight"] / graph.out_degree(a, "weight") for a, b in pairwise(route)]
    )


def transitions(graph, ratios):
    weighted = nx.to_numpy_array(graph, nodelist=range(len(graph))) * ratios
    total = weighted.sum(axis=1, keepdims=True)
    return np.where(total > 0, weighted / np.where(total > 0, total, 1), 1 / len(graph))


def occupancy(graph, ratios, restart):
    system = np.eye(len(graph)) - (1 - restart) * transitions(graph, ratios)
    return np.linalg.solve(system.T, restart * ratios / ratios.sum())


def flux(edges, ratios, restart=0.01):
    """The flux of each edge and the visits of each node, by two dense solves."""
    graph = digraph(edges)
    flows, visits = [], []
    for w in (ratios, np.ones(edges.size)):
        g = occupancy(graph, w, restart)
        e = g[:, None] * transitions(graph, w)
        back = np.where(edges.directed, 0, e[edges.target, edges.source])
        flows.append(e[edges.source, edges.target] + back)
        visits.append(g)
    return np.log2(flows[0] / flows[1]), np.log2(visits[0] / visits[1])
