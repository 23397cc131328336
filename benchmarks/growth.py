"""How CPU time and memory grow with ten times the input, on generated inputs."""

import tempfile
import tracemalloc
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pandas as pd

import cyplugin
from benchmarks.common import DATA, SIGNOR, cost_of, generated, heading, row
from benchmarks.invented import single_cells, write_experiment, write_gpml, write_kgml
from benchmarks.species import all_sites, proteome

NODES, MEASURED, CONDITIONS = 2_500, 30, 5
SITES, SAMPLES, BOXES, CELLS = 10_000, 12, 100, 10_000
_COLUMNS = "run", "ten times the", "before", "after", "time", "memory"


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
    _graphs()
    with tempfile.TemporaryDirectory() as folder:
        _files(Path(folder))
    _studies()


def _graphs():
    columns = "graph", *_COLUMNS
    heading(f"Growth from {NODES:,} nodes, {MEASURED} measured, {CONDITIONS} conditions", *columns)
    for name, shape in SHAPES.items():
        small, large = (cyplugin.read_network(shape(nodes)) for nodes in (NODES, 10 * NODES))
        for work in (_flux, _reduce):
            _compare(name, work, "nodes and edges", (small, 1), (large, 1))
        if shape is _directed:
            _compare(name, _flux, "conditions", (large, 1), (large, 10))
            _compare(name, _reduce, "measured nodes", (small, 1), (small, 10))


def _files(folder):
    columns = "input", *_COLUMNS
    heading(f"Growth from {SITES:,} sites, {SAMPLES} samples, {BOXES} boxes", *columns)
    usual = folder, SITES, SAMPLES
    _compare("phosphosites", _explain, "sites", usual, (folder, 10 * SITES, SAMPLES))
    _compare("phosphosites", _explain, "samples", usual, (folder, SITES, 10 * SAMPLES))
    for name, write in (("GPML", write_gpml), ("KGML", write_kgml)):
        sizes = ((write(folder, boxes), boxes) for boxes in (BOXES, 10 * BOXES))
        _compare(name, _save, "boxes and lines", *sizes)


def _studies():
    heading(f"Growth from {SITES:,} sites or {CELLS:,} cells", "input", *_COLUMNS)
    cyplugin.get(["sequences", "omnipath", "collectri"])
    mouse = all_sites(proteome(DATA, "mouse"))
    _compare("mouse sites", _explain_mouse, "sites", (mouse, SITES), (mouse, 10 * SITES))
    if find_spec("anndata"):
        _compare("AnnData", _explain_cells, "cells", (CELLS,), (10 * CELLS,))
    else:
        print("\nSkipped single cells: anndata is not installed.")


def _explain_mouse(sites, count):
    """Explain rodent sites, each of which is first placed on the human protein."""
    changes = np.random.default_rng(8).standard_t(3, count) / 4
    table = sites.sample(count, random_state=0).assign(log2FC=changes)
    return lambda: cyplugin.explain("omnipath", table)


def _explain_cells(cells):
    data = single_cells(cells, list(proteome(DATA, "human")))
    return lambda: cyplugin.explain("collectri", data, group="arm", unit="donor")


def _explain(folder, sites, samples):
    own = Path(tempfile.mkdtemp(dir=folder))
    table, sheet = write_experiment(own, sites, samples, groups=2, digits=8)
    return lambda: cyplugin.explain(SIGNOR, table, samples=sheet)


def _save(path, boxes):
    """Run `flux` on a pathway, and save the result with its drawing and report."""
    values = {f"G{k}": x for k, x in enumerate(np.random.default_rng(7).normal(size=boxes))}
    return lambda: cyplugin.flux(path, values, scale="log2").save(path.with_name("results"))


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
    small = work(*before)
    small()  # or the imports would count
    (short, little), (long, much) = _cost(small), _cost(work(*after))
    ratios = f"{long / short:.0f}x", f"{much / little:.0f}x"
    row(
        name,
        f"`{work.__name__.split('_')[1]}`",
        grown,
        f"{short:.2f} s",
        f"{long:.2f} s",
        *ratios,
    )


def _cost(job):
    tracemalloc.start()
    job()
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return cost_of(1, job)[0].cpu, peak
