"""What the viewer says of a node or an edge, and how it writes tables and the legend."""

import pandas as pd
import pytest
from matplotlib.image import imread

import cyplugin
from cyplugin.outputs.page.document import page as page_for
from cyplugin.outputs.page.report import Report
from tests.inputs.gpml import box, group, line, pathway, point
from tests.outputs.page.actions import find, report_of, rows_of, visit
from tests.samples import write

EDGE = pd.DataFrame({"source": ["AKT1"], "target": ["TSC2"]})
VALUES = {"AKT1": 1.5, "TSC2": -2.0}
LAST_COLUMN = """canvas => [...new Set(
    canvas.getContext("2d").getImageData(canvas.width - 1, 0, 1, canvas.height).data
)]"""


def test_a_node_lists_each_site_in_each_condition(page):
    rows = ["antibody,x,y", "AKT1|Akt_pT308,2,", "AKT1|Akt=all,0.1,-1", "TSC2|TSC2,2,0"]
    visit(page, report_of(cyplugin.reduce(EDGE, write("t.csv", "\n".join(rows)), scale="log2")))
    find(page, "AKT1")
    assert rows_of(page, "#details")[2:4] == [
        ["Akt=all", "0.10", "\u22121*"],
        ["Akt_pT308", "2*", ""],
    ]


def test_a_long_list_of_papers_is_folded(page):
    edges = EDGE.assign(references=";".join(map(str, range(1001, 1041))))
    visit(page, report_of(cyplugin.reduce(edges, VALUES)))
    find(page, "AKT1")
    page.locator("#details .links button").click()
    assert page.locator("#details a:visible").count() == 12
    page.get_by_text("28 more").click()
    assert page.locator("#details a:visible").count() == 40


def test_a_drawings_caption_is_no_node(page):
    arrow = line(point(80, 50, "AKT1", 1), point(170, 50, "TSC2", -1, "Arrow"))
    parts = box("AKT1", 50, 50), box("TSC2", 200, 50), box("Legend", 50, 150, "Label"), arrow
    result = cyplugin.flux(pathway(*parts), VALUES)
    assert "Legend" in set(result.views[0].nodes["name"])
    visit(page, report_of(result))
    find(page, "Legend")
    assert "No such node" in page.inner_text("#toolbar")
    with pytest.raises(cyplugin.InputError, match="no node called"):
        cyplugin.figure(result, gene="Legend")


@pytest.mark.parametrize("analysis", [cyplugin.flux, cyplugin.reduce])
def test_a_curators_bar_is_named_as_inhibition_and_a_group_by_its_members(page, analysis):
    pair = box("B", 50, 150, group="pair"), box("C", 50, 170, group="pair"), group("pair")
    bar = line(point(80, 50, "AKT1", 1), point(170, 50, "TSC2", -1, "TBar"))
    arrow = line(point(50, 60, "AKT1", 1j), point(50, 130, "pair", -1j, "Arrow"))
    drawing = pathway(box("AKT1", 50, 50), box("TSC2", 200, 50), *pair, bar, arrow)
    visit(page, report_of(analysis(drawing, VALUES | {"B": 1.0, "C": 2.0})))
    find(page, "AKT1")
    links = page.locator("#details .links button")
    assert sorted(links.all_inner_texts()) == ["AKT1 → B, C (pooled from 2)", "AKT1 ⊣ TSC2"]
    links.get_by_text("TSC2").click()
    assert "AKT1 inhibits TSC2." in page.inner_text("#details")


@pytest.mark.parametrize(("typed", "name"), [("yes", "a"), ("0.0015", "a"), ("-2.35", "b")])
def test_a_table_is_searched_as_it_is_written(page, typed, name):
    table = pd.DataFrame({"name": ["a", "b"], "x": [0.00149, -2.348], "z": [True, False]})
    visit(page, page_for(Report([], {"some": table})))
    page.get_by_label("Find in this table").fill(typed)
    assert [row[0] for row in rows_of(page, "#table")] == [name]


def test_a_font_wider_than_arial_cuts_off_neither_the_legend_nor_a_saved_heading(page, monkeypatch):
    monkeypatch.setattr("cyplugin.outputs.page.marks._FAMILIES", {})  # leaves monospace
    visit(page, report_of(cyplugin.reduce(write("wide" * 25 + ".sif", "AKT1 pp TSC2"), VALUES)))
    assert page.locator("#legend").evaluate(LAST_COLUMN) == [255]
    with page.expect_download() as started:
        page.get_by_role("button", name="Save as PNG").click()
    assert (imread(started.value.path(), "png")[:, -30:] == 1).all()
