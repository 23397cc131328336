"""How time and memory grow with ten times the input, on generated graphs, tables and pathways."""

import tempfile
import tracemalloc
from pathlib import Path

import numpy as np
import pandas as pd

import cyplugin
from benchmarks.common import best_of, generated, heading, row
from benchmarks.explain import SIGNOR, write_experiment

NODES, MEASURED, CONDITIONS = 2_500, 30, 5
SITES, SAMPLES, BOXES = 10_000, 12, 100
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


def write_gpml(folder, boxes):
    """Write a pathway whose boxes lie on a grid, each with arrows to the next and the one below."""
    places, pairs = _drawn(boxes)
    nodes = (
        f'<DataNode TextLabel="G{k}" GraphId="n{k}" Type="GeneProduct">'
        f'<Graphics CenterX="{x}" CenterY="{y}" Width="70" Height="20"/></DataNode>'
        for k, (x, y) in enumerate(places)
    )
    point = '<Point X="{}" Y="{}" GraphRef="n{}" RelX="0" RelY="{}" ArrowHead="{}"/>'.format
    lines = (
        f"<Interaction><Graphics>{point(*places[a], a, 1, 'Line')}"
        f"{point(*places[b], b, -1, 'Arrow')}</Graphics></Interaction>"
        for a, b in pairs
    )
    root = '<Pathway xmlns="http://pathvisio.org/GPML/2013a" Name="grid">'
    (path := folder / f"{boxes}.gpml").write_text("".join([root, *nodes, *lines, "</Pathway>"]))
    return path


def write_kgml(folder, boxes):
    """Write the same pathway as KEGG would."""
    places, pairs = _drawn(boxes)
    entries = (
        f'<entry id="{k}" name="hsa:{k}" type="gene">'
        f'<graphics name="G{k}" type="rectangle" x="{x}" y="{y}" width="46" height="17"/></entry>'
        for k, (x, y) in enumerate(places)
    )
    lines = (
        f'<relation entry1="{a}" entry2="{b}" type="PPrel"><subtype name="activation"/></relation>'
        for a, b in pairs
    )
    text = "".join(['<pathway title="grid">', *entries, *lines, "</pathway>"])
    (path := folder / f"{boxes}.kgml").write_text(text)
    return path


def _drawn(boxes):
    side = int(boxes**0.5)
    places = [(100 + 120 * (k % side), 100 + 70 * (k // side)) for k in range(boxes)]
    return places, [(k, k + step) for step in (1, side) for k in range(boxes - step)]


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
        f"`{work.__name__[1:]}`",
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
    return best_of(1, job)[0], peak
