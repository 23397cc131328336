"""Opening a report, and reading what it shows."""

import json
import re
from pathlib import Path

SHOWN = """async (state) => {
    const app = await started;
    app.show(state);
    const { edges, nodes, title, caption } = app.stage.scene;
    return { edges: [...edges].sort((a, b) => a - b), nodes: [...nodes], title, caption };
}"""
PLACE = """async (label) => {
    const { canvas, camera, scene } = (await started).stage;
    const row = scene.view.nodes.label.indexOf(label);
    const { left, top } = camera.window, corner = canvas.getBoundingClientRect();
    const [x, y] = [scene.boxes.x[row] - left, scene.boxes.y[row] - top];
    return [corner.left + x * camera.scale, corner.top + y * camera.scale];
}"""


def visit(page, html, tab="picture"):
    """Open a page's text as a file, and go on to a tab if it has that."""
    path = Path("page.html").resolve()
    path.write_text(html, encoding="utf-8")
    page.goto(path.as_uri())
    page.wait_for_selector("#waiting", state="detached")
    page.evaluate("id => document.querySelector(`#${id}-tab:not([hidden])`)?.click()", tab)


def report_of(result):
    return (result.save("out") / "report.html").read_text(encoding="utf-8")


def data_in(html):
    return json.loads(re.search('application/json">([^<]*)', html)[1])


def place_of(page, label):
    """Find a node on the screen."""
    return page.evaluate(PLACE, label)


def number(text):
    return float(text.replace("\u2212", "-").rstrip("*"))


def counts_in(text):
    return [int(digits.replace(",", "")) for digits in re.findall(r"\b\d[\d,]*\b", text)]


def find(page, text):
    box = page.get_by_label("Find a node")
    box.fill(text)
    box.press("Enter")


def rows_of(page, where):
    rows = page.locator(f"{where} tbody tr")
    return rows.evaluate_all("rows => rows.map(row => [...row.cells].map(c => c.textContent))")
