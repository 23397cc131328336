"""From pull to view in the Cytoscape at CYFLUX_CYTOSCAPE. It removes the networks that it makes."""

import os
import subprocess
import sys
import time
from functools import partial
from statistics import median
from unittest import mock

import pandas as pd
import requests

import cyplugin
from benchmarks.common import (
    CONDITION,
    DATA,
    NUTLIN,
    STRING,
    TIME_COURSE,
    best_of,
    heading,
    in_a_process,
    row,
)
from benchmarks.scripted import flux_by_script
from cyplugin.bridge.client import Cytoscape
from cyplugin.bridge.open_view import OpenView
from tests.desktop import Desktop

SMALL = DATA / "cytoscape" / "galFiltered.sif"
SMALL_VALUES = DATA / "cytoscape" / "galExpData.csv"
MANY = 25


def run():
    """Time a large network against Cytoscape's own share, and a small one against a script."""
    if not (url := os.environ.get("CYFLUX_CYTOSCAPE")):
        return
    heading("In Cytoscape", "network", "what", "time", "/ CyFlux")
    with Desktop(url).borrowed() as desktop:
        _from_the_command_line(desktop)
        _from_a_running_server(desktop)
        _small(desktop)
        _pathways(desktop)
        _large(desktop)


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
    values = pd.read_csv(SMALL_VALUES, index_col=0)["gal1RGexp"]
    ours, theirs = [], {True: [], False: []}
    for _ in range(3):  # in turns, since Cytoscape both warms up and wears out
        _clear(desktop)
        _open(desktop, SMALL)
        ours.append(_pull_to_view(desktop, values))
        for whole, times in theirs.items():
            _clear(desktop)
            script = partial(
                flux_by_script, desktop.url, _open(desktop, SMALL), values, desktop.tag
            )
            times.append(best_of(1, partial(script, whole=whole))[0])

    seconds, waits = min(ours)
    _report("galFiltered", seconds, waits)
    for name, whole in (("the same view", True), ("colours and labels only", False)):
        best = min(theirs[whole])
        row("galFiltered", f"py4cytoscape, {name}", f"{best:.2f} s", f"{best / seconds:.1f}x")


def _from_the_command_line(desktop):
    """Time whole commands, and then the switches of the view that they leave in front."""

    def flux(*options):
        command = ["flux", "--data", SMALL_VALUES, "--url", desktop.url, *options]
        run = partial(subprocess.run, check=True, capture_output=True)
        time.sleep(3)
        return best_of(1, partial(run, [sys.executable, "-m", "cyplugin", *command]))[0]

    def switch(condition):
        time.sleep(1)
        return best_of(1, partial(cyplugin.filter, desktop.url, condition=condition))[0]

    options = {"flux view alone": ["--no-keep-layout"], "with its drawing": []}
    rounds, switches = {views: [] for views in options}, {views: [] for views in options}
    for views in [*options] * 3:  # in turns, since Cytoscape both warms up and wears out
        _clear(desktop)
        _open(desktop, SMALL)
        rounds[views].append([flux(*options[views], *o) for o in ([], [], ["--restart", "0.2"])])
        switches[views] += map(switch, ("gal4RGexp", "gal80Rexp", "gal1RGexp"))
    for views, times in rounds.items():
        cases = "first run", "the same again", "another option", "switch condition, median"
        found = [*map(min, zip(*times, strict=True)), median(switches[views])]
        for case, seconds in zip(cases, found, strict=True):
            row("galFiltered", f"`cyflux flux`, {views}: {case}", f"{seconds:.2f} s", "")


def _from_a_running_server(desktop):
    """Time a first result and a switch of condition, alone and among many other results."""
    table = pd.read_csv(SMALL_VALUES, index_col=0).filter(like="exp")
    _clear(desktop)
    source = _open(desktop, SMALL)

    def run(scale):
        network = cyplugin.pull(desktop.url, network=source)
        return cyplugin.flux(network, table * scale, keep_layout=False).push().networks[0].suid

    for others in (0, MANY):
        for k in range(1, others):
            run(1 + k / 1000)  # other data, so each is a network of its own
        time.sleep(3)
        seconds, suid = best_of(1, partial(run, 1 - others / 1000))
        view, switches = OpenView(Cytoscape(desktop.url), suid), []
        for condition in [*table.columns[::-1]] * 2:
            time.sleep(1)
            switches.append(best_of(1, partial(view.show, {"condition": condition}))[0])
        for case, found in (("first result", seconds), ("switch, median", median(switches))):
            row("galFiltered", f"{others} other results open: {case}", f"{found:.2f} s", "")


def _large(desktop):
    _clear(desktop)
    source = _open(desktop, STRING)
    desktop.call("DELETE", f"networks/{source}/views")
    time.sleep(3)
    desktop.click(source)
    values = pd.read_csv(TIME_COURSE, sep="\t", index_col=0)[CONDITION]
    _report("STRING", *_pull_to_view(desktop, values))


def _pathways(desktop):
    """Time the whole command with and without Cytoscape. Its first run indexes the pathways."""
    cyplugin.get(["genes", "wikipathways"])
    command = "-m", "cyplugin", "pathways", "--data", NUTLIN, "--paint", 5
    alone, pushed, bare = in_a_process(*command, repeats=3).clock, [], []
    for _ in range(3):
        _clear(desktop)
        time.sleep(3)
        pushed.append(in_a_process(*command, "--push", "--url", desktop.url).clock)
        _clear(desktop)
        time.sleep(3)
        bare.append(best_of(1, lambda: [desktop.open([{"name": k}], [], k) for k in "abcde"])[0])
    name, seconds = "WikiPathways", min(pushed)
    row(name, "`cyflux pathways --push`, five drawings", f"{seconds:.2f} s", "")
    for what, found in ("to files alone", alone), ("five networks of one node", min(bare)):
        row(name, what, f"{found:.2f} s", f"{found / seconds:.2f}x")


def _clear(desktop):
    """Cytoscape slows down with every style in its session."""
    desktop.tidy_up()


def _pull_to_view(desktop, values):
    """Time CyFlux, and the part of that time in which it waits for Cytoscape."""
    waits, send = [], requests.Session.send

    def timed_send(*arguments, **options):
        seconds, reply = best_of(1, partial(send, *arguments, **options))
        waits.append(seconds)
        return reply

    with mock.patch.object(requests.Session, "send", timed_send):
        seconds, _ = best_of(
            1, lambda: cyplugin.flux(cyplugin.pull(desktop.url), values, keep_layout=False).push()
        )
    return seconds, waits


def _report(name, seconds, waits):
    row(name, "CyFlux", f"{seconds:.2f} s", "")
    own = f"of that, Cytoscape's own time for {len(waits)} requests"
    row(name, own, f"{sum(waits):.2f} s", f"{sum(waits) / seconds:.2f}x")
