"""The reduction of OmniPath against the paper's literal method."""

import numpy as np

import cyplugin
from benchmarks.common import OMNIPATH, PANEL, best_of, heading, row
from tests.engine import reference

SOURCES = 5


def run():
    """Time the literal method for a few sources, and scale to all that have an edge."""
    network = cyplugin.read_network(OMNIPATH)
    seconds, result = best_of(5, lambda: cyplugin.reduce(network, measured=PANEL))

    node = {name: k for k, name in enumerate(network.names)}
    measured = [node[name] for name in result.nodes["name"]]
    graph = reference.digraph(network.arrays(None))
    sources = result.edges["source"].unique()
    literal, error = [], 0.0
    for name in np.random.default_rng(0).choice(sources, SOURCES, replace=False):
        nodes, rows = reference.chain_for_source(graph, measured, node[name], 0.99)
        arguments = nodes, np.array(rows), measured, node[name]
        taken, times = best_of(1, lambda arguments=arguments: reference.equation_2(*arguments))
        literal.append(taken)
        for edge in result.edges[result.edges["source"] == name].itertuples():
            error = max(error, abs(edge.passage_time / times[node[name], node[edge.target]] - 1))
    scaled = np.mean(literal) * len(sources)

    columns = "`cyplugin.reduce`", "literal method", "ratio", "largest relative difference"
    heading(f"Reduction of OmniPath to {len(measured)} nodes", *columns)
    row(f"{seconds:.3f} s", f"{scaled:.0f} s", f"{scaled / seconds:,.0f}x", f"{error:.0e}")
