"""How long `report.html` takes to write, and to redraw after a filter or a condition."""

import shutil
import tempfile
from pathlib import Path

import numpy as np
from playwright.sync_api import sync_playwright

import cyplugin
from benchmarks.common import (
    CONDITION,
    OMNIPATH,
    PANEL,
    PATHWAY,
    STRING,
    TIME_COURSE,
    cost_of,
    heading,
    own_cache,
    row,
)
from cyplugin.outputs.page.document import page
from cyplugin.outputs.page.report import Report
from cyplugin.result import all_tables

# Reading a pixel back makes the browser finish drawing.
REDRAW = """async (filters) => {
    const app = await started;
    app.open("picture");
    const times = [];
    for (const filter of filters) {
        await new Promise((done) => setTimeout(done, 100));
        const start = performance.now();
        app.filter(filter);
        await createImageBitmap(app.stage.canvas, 0, 0, 1, 1);
        times.push([performance.now() - start, app.stage.scene.edges.length]);
    }
    return times.slice(1);
}"""


def run():
    """Time the largest views, in a window of 1280 by 800."""
    results = {
        "WP707, one condition": lambda: cyplugin.flux(PATHWAY, TIME_COURSE, columns=CONDITION),
        "OmniPath reduced": lambda: cyplugin.reduce(OMNIPATH, TIME_COURSE, measured=PANEL),
        "STRING, one condition": lambda: cyplugin.flux(STRING, TIME_COURSE, columns=CONDITION),
        "STRING, 31 conditions": lambda: cyplugin.flux(STRING, TIME_COURSE),
        "Regulators, 31 conditions": lambda: cyplugin.explain("collectri", TIME_COURSE),
    }
    with tempfile.TemporaryDirectory() as scratch, own_cache():
        heading("Writing report.html", "result", "size", "seconds: CPU (clock)", "of the run")
        pages = {name: _write(name, work, Path(scratch) / name) for name, work in results.items()}
        _redraw(pages)


def _write(name, work, folder):
    def saved():
        (result := work()).save(folder)
        return result

    whole, result = cost_of(2, saved)
    tables = all_tables(result)
    own, text = cost_of(2, lambda: page(Report.of(result.views, tables, result.summary)))
    row(name, f"{len(text) / 1e6:.2f} MB", own, f"{own.cpu / whole.cpu:.0%}")
    return folder / "report.html", list(map(str, result.views[0].conditions))


def _redraw(pages):
    (reduced, conditions), (string, _) = pages["OmniPath reduced"], pages["STRING, 31 conditions"]
    each = [{"condition": name} for name in conditions]
    cases = {
        "reduced: a filter": (reduced, [{"top": count} for count in range(4985, 5001)]),
        "reduced: a condition": (reduced, [its | {"top": 5000} for its in each]),
        "STRING: a condition, laid out anew": (string, each),
        "regulators: a condition, with its plots": (pages["Regulators, 31 conditions"][0], each),
    }
    heading("Redrawing report.html", "change", "edges drawn", "median (slowest)")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for name, (path, filters) in cases.items():
            tab = browser.new_page(viewport={"width": 1280, "height": 800})
            tab.goto(path.as_uri())
            times, edges = np.transpose(tab.evaluate(REDRAW, filters))
            row(name, f"{edges.max():,.0f}", f"{np.median(times):.0f} ms ({times.max():.0f})")
