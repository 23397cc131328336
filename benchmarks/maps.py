"""How readable the computed maps are, beside Graphviz's own layouts of the same edges."""

import time
from dataclasses import replace

import numpy as np
from pygraphviz import AGraph

import cyplugin
from benchmarks.common import COHORT, DATA, NUTLIN, OMNIPATH, PANEL, STRING, heading, row
from cyplugin.model.drawing import geometry
from cyplugin.views.filters import apply
from cyplugin.views.picture import picture
from cyplugin.views.primitives import extent
from tests.figures.geometry import crossings, under_nodes

TUMOURS = DATA / "kinase_rppa" / "tcga_brca_rppa_410.tsv.gz"
SIGNOR = DATA / "networks" / "signor_direct.tsv.gz"
NETWORKS = {
    "OmniPath": OMNIPATH,
    "OmniPath, with references": DATA / "providers" / "omnipath_interactions.tsv.gz",
    "SIGNOR": SIGNOR,
    "STRING": STRING,
    "kinases": DATA / "kinase_rppa" / "comKSI.csv",
}
COHORTS = {"410 tumours": (TUMOURS, PANEL), "876 tumours": (COHORT, None)}
FONT, ROOM = 15, np.array([510, 570])
"""The size of a label in a view, and a picture's part of the page in points."""


def ours(view):
    """Return the lines, the nodes' positions and the size of the whole."""
    drawing = picture(view := replace(view, placed=None))
    return [line.points for line in drawing.edges.values()], view.positions, extent(drawing)


def graphviz(view, program):
    """Return the same for one of Graphviz's layouts, with its routed edges."""
    graph = AGraph(directed=True, strict=False, splines="true", overlap="false", sep="+7")
    graph.node_attr.update(shape="box", fixedsize="true", label="")
    graph.edge_attr.update(dir="none")
    for node, (width, height) in enumerate(view.sizes / 72):
        graph.add_node(node, width=width, height=height)
    graph.add_edges_from(view.pairs.tolist())
    graph.layout(program)

    def points(element):
        return [complex(*map(float, point.split(","))) for point in element.attr["pos"].split()]

    lines = []
    for a, b in view.pairs.tolist():
        controls = points(graph.get_edge(a, b))
        pieces = (geometry.bezier(*controls[k : k + 4]) for k in range(0, len(controls) - 1, 3))
        lines.append(geometry.distinct([point for piece in pieces for point in piece]))
    centres = np.array([points(node) for node in graph.nodes()]).view(float)
    return lines, centres, np.array(graph.graph_attr["bb"].split(","), dtype=float).reshape(2, 2)


def _views():
    for name in ("OmniPath", "kinases"):
        yield f"{name}, RPPA", cyplugin.reduce(NETWORKS[name], TUMOURS, id_map=PANEL)
    yield "STRING, highest flux", cyplugin.flux(STRING, NUTLIN)
    yield (
        "SIGNOR, AKT inhibited",
        cyplugin.explain(SIGNOR, DATA / "perturbation" / "korkut_single_drugs.tsv", show="AKTi"),
    )


def _layouts():
    heading("Opening views", "view", "layout", "crossings", "under a node", "label, pt", "CPU s")
    for name, result in _views():
        view = apply(result.views[0], {}).as_view()
        name += f": {len(view.nodes)} nodes, {len(view.edges)} edges"
        for program in ("CyFlux", "dot", "neato"):
            start = time.process_time()
            lines, centres, corners = ours(view) if program == "CyFlux" else graphviz(view, program)
            seconds, label = (
                time.process_time() - start,
                min(8, *FONT * ROOM / np.ptp(corners, axis=0)),
            )
            under = under_nodes(lines, view.pairs, centres, view.sizes)
            row(name, program, crossings(lines), under, f"{label:.1f}", f"{seconds:.2f}")
            name = ""


def _correlations():
    heading("Mean absolute correlation", "network", "cohort", "opening view", "by rank alone")
    for name, network in NETWORKS.items():
        for cohort, (table, id_map) in COHORTS.items():
            (view,) = cyplugin.reduce(network, table, id_map=id_map).views
            ranks, budget = view.edges["rank"].dropna().sort_values(), 3 * len(view.nodes)
            last = np.inf if len(ranks) <= budget else max(1, ranks.iloc[budget] - 1)
            chosen = (view.edges[rows] for rows in (view.shown, view.edges["rank"] <= last))
            row(name, cohort, *map(_described, chosen))


def _described(edges):
    r = edges["correlation"].abs()
    return f"{r.mean():.3f} ± {r.sem():.3f} ({edges['direct'].sum()} direct of {len(edges)})"


def run():
    """Print both tables."""
    _layouts()
    _correlations()
