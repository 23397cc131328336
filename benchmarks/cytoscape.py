"""From pull to view in the Cytoscape at CYFLUX_CYTOSCAPE. It removes the networks that it makes."""

import os
import time
from unittest import mock

import pandas as pd
import requests

import cyplugin
from benchmarks.common import CONDITION, DATA, STRING, TIME_COURSE, best_of, heading, row
from tests.desktop import Desktop


def run():
    """Time a large network against Cytoscape's own share, and a small one against a script."""
    if not (url := os.environ.get("CYFLUX_CYTOSCAPE")):
        return
    heading("Flux in Cytoscape, from pull to view", "network", "CyFlux", "against", "time", "ratio")
    desktop = Desktop(url)
    earlier_filter = desktop.filter()
    try:
        _small(desktop)
        _large(desktop)
    finally:
        desktop.tidy_up(earlier_filter)


def _open(desktop, path):
    network = cyplugin.read_network(path)
    kinds = network.edges.get("interaction", ["pp"] * len(network.edges))
    ends = zip(network.source.tolist(), network.target.tolist(), kinds, strict=True)
    names = list(network.names)
    edges = [
        (a, b, {"interaction": kind, "name": f"{names[a]} ({kind}) {names[b]}"})
        for a, b, kind in ends
    ]
    return desktop.open([{"name": name} for name in names], edges, name=path.stem)


def _small(desktop):
    values = pd.read_csv(DATA / "cytoscape" / "galExpData.csv", index_col=0)["gal1RGexp"]
    for _ in range(2):  # the first round warms both sides up
        source = _open(desktop, DATA / "cytoscape" / "galFiltered.sif")
        ours, _ = best_of(1, lambda: cyplugin.flux(cyplugin.pull(desktop.url), values).push())
    theirs, _ = best_of(1, lambda: _by_script(desktop, source, values))
    against = "py4cytoscape's high-level calls"
    row("galFiltered", f"{ours:.2f} s", against, f"{theirs:.2f} s", f"{theirs / ours:.1f}x faster")


def _by_script(desktop, source, values):
    """Make the same columns and two views, without their legends, arrowheads and filter."""
    import py4cytoscape as p4c  # CyFlux has imported it by now, without its log folder

    at = {"base_url": desktop.url}
    edges = p4c.get_table_columns("edge", network=source, **at)
    graph = p4c.create_networkx_from_network(source, **at)
    result = cyplugin.flux(graph, values)
    p4c.load_table_data(result.nodes, "name", network=source, **at)
    flux = pd.DataFrame({"SUID": edges.index, "flux": result.edges.iloc[:, -1].to_numpy()})
    p4c.load_table_data(flux, "SUID", "edge", "SUID", network=source, **at)
    for view in result.views:
        title, names = f"{desktop.tag} {view.kind}", view.nodes["name"].to_numpy()
        lines = view.edges.assign(source=names[view.pairs[:, 0]], target=names[view.pairs[:, 1]])
        nodes = view.nodes[["name", "value"]].rename(columns={"name": "id"})
        lines = lines[["source", "target", "relative_flux"]]
        suid = p4c.create_network_from_data_frames(nodes, lines, title, title, **at)
        p4c.create_visual_style(title, **at)
        styled = at | {"style_name": title, "network": suid}
        scale = [-1, 0, 1], ["#0000FF", "#FFFFFF", "#FF0000"]
        p4c.set_node_label_mapping("name", **styled)
        p4c.set_node_color_mapping("value", *scale, **styled)
        p4c.set_edge_color_mapping("relative_flux", *scale, **styled)
        p4c.set_visual_style(title, suid, **at)


def _large(desktop):
    values = pd.read_csv(TIME_COURSE, sep="\t", index_col=0)[CONDITION]
    desktop.call("DELETE", f"networks/{_open(desktop, STRING)}/views")
    waits, send = [], requests.Session.send

    def timed_send(*arguments, **options):
        start = time.perf_counter()
        try:
            return send(*arguments, **options)
        finally:
            waits.append(time.perf_counter() - start)

    with mock.patch.object(requests.Session, "send", timed_send):
        ours, _ = best_of(1, lambda: cyplugin.flux(cyplugin.pull(desktop.url), values).push())
    against = f"Cytoscape's own time for the {len(waits)} requests"
    row(
        "STRING",
        f"{ours:.2f} s",
        against,
        f"{sum(waits):.2f} s",
        f"{ours / sum(waits):.2f}x as long",
    )
