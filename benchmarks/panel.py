"""How long the panel takes to show a saved result, and Cytoscape to follow a change in it.

`benchmarks/page.py` times the redrawing, which asks nothing of the server.
"""

import os
import queue
import shutil
import tempfile
import time
from pathlib import Path
from unittest.mock import patch

import numpy as np
from playwright.sync_api import sync_playwright

import cyplugin
from benchmarks.common import OMNIPATH, PANEL, TIME_COURSE, heading, row
from cyplugin.bridge.open_view import OpenView
from cyplugin.server import Server

STEPS = 8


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
        row("a reload, until the picture is back", _spread([_load(page, server) for _ in range(5)]))
        for name, filters in changes.items():
            row(name, _spread(_followed(page, filters)) if url else "not run")


def _load(page, server):
    start = time.perf_counter()
    page.goto(server.first_page)
    page.frame_locator("#viewer").locator("#caption:not(:empty)").wait_for()
    return time.perf_counter() - start


def _followed(page, filters):
    finished, show, times = queue.SimpleQueue(), OpenView.show, []

    def timed_show(view, wanted):
        show(view, wanted)
        finished.put(time.perf_counter())

    with patch.object(OpenView, "show", timed_show):
        page.locator("#open").dispatch_event("click")
        finished.get(timeout=120)
        for wanted in filters:
            start = time.perf_counter()
            page.frames[-1].evaluate("async (wanted) => (await started).filter(wanted)", wanted)
            times.append(finished.get(timeout=60) - start)
    return times


def _spread(seconds):
    return f"{1000 * np.median(seconds):.0f} ms ({1000 * max(seconds):.0f})"
