"""How long a slider takes to reach the page, and Cytoscape, on the OmniPath reduction."""

import os
import queue
import shutil
import time
from unittest.mock import patch

import numpy as np
from playwright.sync_api import sync_playwright

from benchmarks.common import OMNIPATH, PANEL, TIME_COURSE, heading, row
from cyplugin.bridge.live import OpenView
from cyplugin.server import Server

MOVES = ["ArrowRight"] * 8 + ["ArrowLeft"] * 8
# From the key going down until the page has applied the change, and until it has redrawn.
WATCH = """() => { window.taken = new Promise(done => {
    document.addEventListener("keydown", () => {
        const start = performance.now();
        new MutationObserver((_, observer) => {
            observer.disconnect();
            const applied = performance.now() - start;
            cy.one("render", () => done([applied, performance.now() - start]));
        }).observe(document.getElementById("count"), { childList: true });
    }, { once: true, capture: true });
}) }"""


def run():
    """Move two sliders, with Cytoscape following if CYFLUX_CYTOSCAPE gives its address."""
    url = os.environ.get("CYFLUX_CYTOSCAPE")
    finished, show = queue.SimpleQueue(), OpenView.show

    def timed_show(view, wanted):
        show(view, wanted)
        finished.put(time.perf_counter())

    with (
        patch.object(OpenView, "show", timed_show),
        Server(0, url or "") as server,
        sync_playwright() as playwright,
    ):
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto(server.address)
        _reduce(page, send=bool(url))
        columns = "slider", "applied in the page", "redrawn", "taken by Cytoscape"
        heading(f"The panel: median (slowest) of {len(MOVES)} steps", *columns)
        for name, control in (("detail, ranks 2 to 10", "rank"), ("time course", "time")):
            page.locator(f"#{control} [role=slider]").focus()
            steps = [_step(page, key, finished if url else None) for key in MOVES]
            row(name, *map(_milliseconds, zip(*steps, strict=True)))


def _reduce(page, *, send):
    for role, path in (("network", OMNIPATH), ("values", TIME_COURSE), ("measured", PANEL)):
        page.set_input_files(f"#{role}-file input", path)
        page.wait_for_selector(f"#{role}-file .held span:not(:empty)")
    page.get_by_label("Open the result in Cytoscape too").set_checked(send)
    page.click("#run")
    page.wait_for_selector("#count:not(:empty)", timeout=120_000)
    page.wait_for_timeout(5000)


def _step(page, key, finished):
    """Press a key. Return the milliseconds until it is applied, redrawn and in Cytoscape."""
    while finished and not finished.empty():
        finished.get()
    page.evaluate(WATCH)
    start = time.perf_counter()
    page.keyboard.press(key)
    applied, redrawn = page.evaluate("window.taken")
    taken = 1000 * (finished.get(timeout=60) - start) if finished else None
    page.wait_for_timeout(700)
    return applied, redrawn, taken


def _milliseconds(times):
    return "not run" if None in times else f"{np.median(times):.0f} ms ({max(times):.0f})"
