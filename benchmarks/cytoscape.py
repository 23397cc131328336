"""From pull to view in the Cytoscape at CYFLUX_CYTOSCAPE. It removes the networks that it makes."""

import os
import time
from functools import partial
from unittest import mock

import pandas as pd
import requests

import cyplugin
from benchmarks.common import CONDITION, DATA, STRING, TIME_COURSE, best_of, heading, row
from benchmarks.scripted import flux_by_script
from tests.desktop import Desktop

SMALL = DATA / "cytoscape" / "galFiltered.sif"


def run():
    """Time a large network against Cytoscape's own share, and a small one against a script."""
    if not (url := os.environ.get("CYFLUX_CYTOSCAPE")):
        return
    heading("Flux in Cytoscape, from pull to view", "network", "what", "time", "/ CyFlux")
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
    suid = desktop.open([{"name": name} for name in names], edges, name=path.stem)
    time.sleep(3)  # Cytoscape goes on drawing after it has answered
    return suid


def _small(desktop):
    values = pd.read_csv(DATA / "cytoscape" / "galExpData.csv", index_col=0)["gal1RGexp"]
    for _ in range(2):  # the first round warms Cytoscape up
        _clear(desktop)
        _open(desktop, SMALL)
        ours, waits = _pull_to_view(desktop, values)
    _report("galFiltered", ours, waits)

    import py4cytoscape  # CyFlux has imported it by now, without its log folder

    for name, whole in (("the same views", True), ("colours and labels only", False)):
        _clear(desktop)
        source = _open(desktop, SMALL)
        script = partial(flux_by_script, py4cytoscape, desktop.url, source, values, desktop.tag)
        theirs, _ = best_of(1, partial(script, whole=whole))
        row("galFiltered", f"py4cytoscape, {name}", f"{theirs:.2f} s", f"{theirs / ours:.1f}x")
    desktop.call("POST", "commands/filter/delete", {"name": desktop.tag})


def _large(desktop):
    _clear(desktop)
    source = _open(desktop, STRING)
    desktop.call("DELETE", f"networks/{source}/views")
    time.sleep(3)
    desktop.click(source)
    values = pd.read_csv(TIME_COURSE, sep="\t", index_col=0)[CONDITION]
    _report("STRING", *_pull_to_view(desktop, values))


def _clear(desktop):
    """Cytoscape slows down with every style in its session."""
    desktop.tidy_up(None)


def _pull_to_view(desktop, values):
    """Time CyFlux, and the part of that time in which it waits for Cytoscape."""
    waits, send = [], requests.Session.send

    def timed_send(*arguments, **options):
        seconds, reply = best_of(1, partial(send, *arguments, **options))
        waits.append(seconds)
        return reply

    with mock.patch.object(requests.Session, "send", timed_send):
        seconds, _ = best_of(1, lambda: cyplugin.flux(cyplugin.pull(desktop.url), values).push())
    return seconds, waits


def _report(name, seconds, waits):
    row(name, "CyFlux", f"{seconds:.2f} s", "")
    own = f"of that, Cytoscape's own time for {len(waits)} requests"
    row(name, own, f"{sum(waits):.2f} s", f"{sum(waits) / seconds:.2f}x")
