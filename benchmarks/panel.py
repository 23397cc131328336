"""How long the panel takes to show a saved result, and Cytoscape to follow a change in it.

With a Cytoscape that has CyBrowser, also how long its side pane takes from *Run* to a result.
`benchmarks/page.py` times the redrawing, which asks nothing of the server.
"""

import json
import os
import queue
import shutil
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

import numpy as np
from playwright.sync_api import sync_playwright

import cyplugin
from benchmarks.common import DATA, OMNIPATH, PANEL, TIME_COURSE, heading, row
from cyplugin.bridge.client import Cytoscape
from cyplugin.bridge.open_view import OpenView
from cyplugin.server import Server
from cyplugin.server.panel.addresses import address_of
from cyplugin.server.runs.link import Link
from tests.desktop import Desktop

STEPS = 8
GAL_FILTERED = DATA / "cytoscape" / "galFiltered.cx2"
GAL_COLUMNS = ["gal1RGexp", "gal4RGexp", "gal80Rexp"]


def run():
    """Use the OmniPath reduction, with Cytoscape if CYFLUX_CYTOSCAPE gives its address."""
    url, result = (
        os.environ.get("CYFLUX_CYTOSCAPE"),
        cyplugin.reduce(OMNIPATH, TIME_COURSE, measured=PANEL),
    )
    conditions = result.views[0].conditions[1 : STEPS + 1]
    changes = {
        "a filter, until Cytoscape has it": [{"rank": 2 + step % 8} for step in range(STEPS)],
        "a condition, until Cytoscape has it": [{"condition": its.name} for its in conditions],
    }
    with (
        tempfile.TemporaryDirectory() as scratch,
        patch.dict(os.environ, CYFLUX_RUNS=scratch),
        Server(0, url or "", result.save(Path(scratch, "saved"))) as server,
        sync_playwright() as playwright,
    ):
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        heading("The panel", "step", "median (slowest)")
        row("a reload, until the result is back", _spread([_load(page, server) for _ in range(5)]))
        for name, filters in changes.items():
            row(name, _spread(_followed(page, filters)) if url else "not run")
    if url and Cytoscape(url).has_commands("cybrowser"):
        _side_pane(url)


def _side_pane(url):
    """Time `flux` on galFiltered's own columns, from each click until Cytoscape has the view."""
    with (
        tempfile.TemporaryDirectory() as scratch,
        patch.dict(os.environ, CYFLUX_RUNS=scratch),
        Desktop(url).borrowed() as desktop,
        Server(0, url) as server,
        _ends_of(Link, "push") as pushes,
        _ends_of(OpenView, "show") as switches,
    ):

        def timed(script, ends):
            time.sleep(3)  # Cytoscape goes on drawing after it has answered
            start = time.perf_counter()
            desktop.call("POST", "commands/cybrowser/send", {"id": "CyFlux", "script": script})
            return ends.get(timeout=60) - start

        times, document = [], json.loads(GAL_FILTERED.read_text("utf-8"))
        for _ in range(3):
            desktop.tidy_up()
            suid = desktop.call("POST", "networks", document, format="cx2", collection=desktop.tag)
            with (run := server.bench.runs.new()).editing() as setup:
                setup.take_network(pulled=(suid["networkSUID"], "galFiltered.sif"))
                setup.question, setup.choices = "flux", {"columns": GAL_COLUMNS}
            server.show(address_of(run))
            times.append(timed("document.getElementById('run').click()", pushes))
        row("side pane: *Run*, until Cytoscape has galFiltered's result", _spread(times))
        switch = """fetch(location.pathname + '/screen', {{method: 'PUT',
            headers: {{'Content-Type': 'application/json'}}, body: JSON.stringify({})}})"""
        states = ({"filter": {"condition": name}} for name in GAL_COLUMNS[::-1] * 3)
        times = [timed(switch.format(json.dumps(state)), switches) for state in states]
        row("side pane: a condition, until Cytoscape has it", _spread(times))


@contextmanager
def _ends_of(owner, name):
    """Yield a queue that gets the time at which each call of a method ends."""
    ends, method = queue.SimpleQueue(), getattr(owner, name)

    def timed(*arguments):
        result = method(*arguments)
        ends.put(time.perf_counter())
        return result

    with patch.object(owner, name, timed):
        yield ends


def _load(page, server):
    start = time.perf_counter()
    page.goto(server.first_page)
    page.frame_locator("#viewer").locator("#caption:not(:empty)").wait_for(state="attached")
    return time.perf_counter() - start


def _followed(page, filters):
    times = []
    with _ends_of(OpenView, "show") as finished:
        page.locator("#open").dispatch_event("click")
        page.get_by_text("Cytoscape follows this page.").wait_for(timeout=120_000)
        for wanted in filters:
            start = time.perf_counter()
            page.frames[-1].evaluate("async (wanted) => (await started).filter(wanted)", wanted)
            times.append(finished.get(timeout=60) - start)
    return times


def _spread(seconds):
    return f"{1000 * np.median(seconds):.0f} ms ({1000 * max(seconds):.0f})"
