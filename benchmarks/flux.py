"""Flux against the PageRank of igraph and scikit-network.

CyFlux is timed through `cyplugin.flux` on a freshly read network: matching, building the matrix,
solving and making the tables. The peers are handed their weighted graphs, and only their solves
count. Their solvers are tried at the loosest tolerance at which they are accurate, and the fastest
one is taken. They treat a node with no way out differently, so they get a self-loop on each, which
spares them the second solve that CyFlux makes.
"""

from dataclasses import replace
from functools import partial

import igraph
import numpy as np
import pandas as pd
from scipy import sparse
from sknetwork.ranking import PageRank

import cyplugin
from benchmarks.common import (
    CONDITION,
    INTACT,
    OMNIPATH,
    STRING,
    TIME_COURSE,
    Cost,
    cost_of,
    generated,
    heading,
    row,
)
from engine.flux import clipped_log_ratios, steady_flow

ACCURATE = 1e-6
TOLERANCES = 1e-7, 1e-8, 1e-9, 1e-10, 1e-11, 1e-12


def run():
    """Compare on three real networks and a generated one."""
    course = pd.read_csv(TIME_COURSE, sep="\t", index_col=0)
    signalling = pd.read_csv(OMNIPATH, sep="\t")[["source", "target"]]
    invented = course.set_axis([f"n{k}" for k in range(len(course))])
    cases = [
        ("STRING", STRING, course[[CONDITION]]),
        ("IntAct", INTACT, course[[CONDITION]]),
        ("OmniPath", signalling, course[[CONDITION]]),
        ("generated, directed", generated(30_000, 300_000), invented[[CONDITION]]),
        ("STRING", STRING, course),
        ("OmniPath", signalling, course),
    ]
    columns = (
        "network",
        "conditions",
        "CyFlux",
        "its walk alone",
        "fastest accurate peer",
        "its time",
    )
    heading("Flux: seconds of CPU (on the clock)", *columns, "peer / CyFlux", "peer / walk")
    for name, source, values in cases:
        row(name, values.shape[1], *_compare(cyplugin.read_network(source), values))


def _compare(network, values):
    repeats = 7 if len(network.edges) * values.shape[1] < 1_000_000 else 3
    run = partial(cyplugin.flux, values=values, scale="log2")
    whole, result = cost_of(repeats, lambda: run(replace(network)))
    ratios = np.exp2(clipped_log_ratios(result.nodes.filter(like="value_").to_numpy().T))
    edges = network.arrays(None)
    arcs, undirected = edges.adjacency(), not edges.directed.any()
    walk, _ = cost_of(repeats, lambda: steady_flow(arcs, ratios, undirected=undirected))

    arcs += sparse.diags_array((arcs.sum(axis=1) == 0) * 1.0)
    ratios = np.vstack([np.ones(arcs.shape[0]), ratios])
    name, prepare = _fastest_accurate(arcs, ratios[0], ratios[-1])
    peer = Cost(*np.sum([cost_of(repeats, prepare(arcs, w))[0] for w in ratios], axis=0))
    return whole, walk, name, peer, peer.over(whole), peer.over(walk)


def _fastest_accurate(arcs, baseline, w):
    exact = np.log2(_power_iteration(arcs, w) / _power_iteration(arcs, baseline))
    solvers = {f"igraph, {name}": [partial(_igraph, name)] for name in ("prpack", "arpack")}
    for name in ("lanczos", "bicgstab", "piteration", "diteration"):
        solvers[f"scikit-network, {name}"] = [partial(_sknetwork, name, tol) for tol in TOLERANCES]
    accurate = []
    for name, settings in solvers.items():
        for prepare in settings:
            (one, before), (other, after) = (cost_of(2, prepare(arcs, r)) for r in (baseline, w))
            seconds = one.cpu + other.cpu
            if accurate and seconds > 2 * min(accurate)[0]:
                break
            with np.errstate(all="ignore"):
                if np.abs(np.log2(after / before) - exact).max() <= ACCURATE:
                    accurate.append((seconds, name, prepare))
                    break
    return min(accurate)[1:]


def _power_iteration(arcs, w):
    g, outflow, reverse = w / w.sum(), arcs @ w, arcs.T.tocsr()
    for _ in range(4000):  # 0.99 ** 4000 is 3e-18
        g = 0.99 * w * (reverse @ (g / outflow)) + 0.01 * w / w.sum()
    return g


def _igraph(solver, arcs, w):
    tail, head = arcs.nonzero()
    graph = igraph.Graph(len(w), np.column_stack([tail, head]), directed=True)
    how = {"reset": w.tolist(), "weights": w[head].tolist(), "implementation": solver}
    return lambda: np.array(graph.personalized_pagerank(damping=0.99, **how))


def _sknetwork(solver, tolerance, arcs, w):
    weighted = sparse.csr_matrix(arcs @ sparse.diags_array(w))
    ranking = PageRank(damping_factor=0.99, solver=solver, n_iter=3000, tol=tolerance)
    return lambda: ranking.fit_predict(weighted, weights=w)
