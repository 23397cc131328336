"""The reduction against the paper's literal method, and against the fast form on sparse LU."""

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph
from scipy.sparse.linalg import splu

import cyplugin
from benchmarks.common import INTACT, OMNIPATH, PANEL, STRING, Cost, cost_of, heading, row
from tests.engine import reference

SOURCES = 3


def run():
    """Make both comparisons."""
    _against_the_paper()
    columns = "network", "`cyplugin.reduce`", "sparse LU", "ratio", "largest difference in share"
    heading("Reduction of interactomes: seconds of CPU (on the clock)", *columns)
    for name, path in (("STRING", STRING), ("IntAct", INTACT)):
        row(name, *_against_lu(cyplugin.read_network(path)))


def _against_lu(network):
    seconds, result = cost_of(3, lambda: cyplugin.reduce(network, measured=PANEL))
    measured = network.names.get_indexer(result.nodes["name"])
    arcs = network.arrays(None).adjacency()
    direct, landings = cost_of(1, lambda: _landings_by_lu(arcs, measured))
    np.fill_diagonal(landings, 0)
    place = {name: k for k, name in enumerate(result.nodes["name"])}
    source, target = (result.edges[end].map(place) for end in ("source", "target"))
    shares = landings[source, target] / landings.sum(axis=1)[source]
    error = np.abs(shares / result.edges["share"] - 1).max()
    return seconds, direct, direct.over(seconds), f"{error:.0e}"


def _landings_by_lu(arcs, measured):
    """Solve for Q alone, which is nearly all the cost of the fast form."""
    _, part = csgraph.connected_components(arcs, directed=False)
    hidden = np.setdiff1d(np.flatnonzero(np.isin(part, part[measured])), measured)
    moves = sparse.diags_array(1 / arcs.sum(axis=1)) @ arcs
    factors = splu(
        (sparse.eye_array(len(hidden)) - moves[hidden][:, hidden]).tocsc(),
        permc_spec="MMD_AT_PLUS_A",
        diag_pivot_thresh=0.0,
        options={"SymmetricMode": True},
    )
    onward = factors.solve(moves[hidden][:, measured].toarray())
    return moves[measured][:, measured].toarray() + moves[measured][:, hidden] @ onward


def _against_the_paper():
    """Time the literal method for a few sources, and scale to all that have an edge."""
    network = cyplugin.read_network(OMNIPATH)
    seconds, result = cost_of(5, lambda: cyplugin.reduce(network, measured=PANEL))

    node = {name: k for k, name in enumerate(network.names)}
    measured = [node[name] for name in result.nodes["name"]]
    graph = reference.digraph(network.arrays(None))
    sources = result.edges["source"].unique()
    literal, error = [], 0.0
    for name in np.random.default_rng(0).choice(sources, SOURCES, replace=False):
        nodes, rows = reference.chain_for_source(graph, measured, node[name], 0.99)
        arguments = nodes, np.array(rows), measured, node[name]
        taken, times = cost_of(1, lambda arguments=arguments: reference.equation_2(*arguments))
        literal.append(taken)
        for edge in result.edges[result.edges["source"] == name].itertuples():
            error = max(error, abs(edge.passage_time / times[node[name], node[edge.target]] - 1))
    scaled = Cost(*np.mean(literal, axis=0) * len(sources))

    columns = "`cyplugin.reduce`", "literal method", "ratio", "largest relative difference"
    heading(f"Reduction of OmniPath to {len(measured)} nodes", *columns)
    row(seconds, scaled, scaled.over(seconds), f"{error:.0e}")
