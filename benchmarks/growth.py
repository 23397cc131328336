"""How time and memory grow with ten times the input, on generated graphs of several shapes."""

import tracemalloc

import numpy as np
import pandas as pd

import cyplugin
from benchmarks.common import best_of, generated, heading, row

NODES, MEASURED, CONDITIONS = 2_500, 30, 5


def _directed(nodes):
    return generated(nodes, 8 * nodes, seed=1)


def _mixed(nodes):
    kinds = np.random.default_rng(2).choice(["activates", "inhibits", "pp"], 8 * nodes)
    return _directed(nodes).assign(interaction=kinds)


def _weighted(nodes):
    weights = np.random.default_rng(3).lognormal(0, 1.5, 8 * nodes)
    return _directed(nodes).assign(interaction="pp", weight=weights)


def _grid(nodes):
    grid = np.arange(int(nodes**0.5) ** 2).reshape(-1, int(nodes**0.5))
    source, target = np.append(grid[1:], grid[:, 1:]), np.append(grid[:-1], grid[:, :-1])
    return _named(source, target).assign(interaction="pp")


def _islands(nodes):
    source = np.arange(nodes).repeat(4)
    return _named(source, source // 50 * 50 + np.random.default_rng(4).integers(50, size=4 * nodes))


def _named(source, target):
    return pd.DataFrame({"source": source, "target": target}).map("n{}".format)


SHAPES = {
    "directed": _directed,
    "mixed, signed": _mixed,
    "weighted": _weighted,
    "grid": _grid,
    "many components": _islands,
}


def run():
    """Grow one thing at a time."""
    columns = "graph", "run", "ten times the", "before", "after", "time", "memory"
    heading(f"Growth from {NODES:,} nodes, {MEASURED} measured, {CONDITIONS} conditions", *columns)
    for name, shape in SHAPES.items():
        small, large = (cyplugin.read_network(shape(nodes)) for nodes in (NODES, 10 * NODES))
        for work in (_flux, _reduce):
            _compare(name, work, "nodes and edges", (small, 1), (large, 1))
        if shape is _directed:
            _compare(name, _flux, "conditions", (large, 1), (large, 10))
            _compare(name, _reduce, "measured nodes", (small, 1), (small, 10))


def _flux(network, times):
    numbers = np.random.default_rng(5).normal(size=(len(network.nodes), CONDITIONS * times))
    values = pd.DataFrame(numbers, network.names).add_prefix("condition ")
    return lambda: cyplugin.flux(network, values, scale="log2", weight=_weight(network))


def _reduce(network, times):
    measured = np.random.default_rng(6).choice(network.names, MEASURED * times, replace=False)
    return lambda: cyplugin.reduce(network, measured=measured, weight=_weight(network))


def _weight(network):
    return "weight" if "weight" in network.edges else None


def _compare(name, work, grown, before, after):
    (short, little), (long, much) = _cost(work(*before)), _cost(work(*after))
    ratios = f"{long / short:.0f}x", f"{much / little:.0f}x"
    row(name, f"`{work.__name__[1:]}`", grown, f"{short:.2f} s", f"{long:.2f} s", *ratios)


def _cost(job):
    tracemalloc.start()
    job()
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return best_of(1, job)[0], peak
