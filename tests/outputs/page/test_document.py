"""What the file holds, and that every result has one."""

import html
import re
from pathlib import Path

import pandas as pd
import pytest

import cyplugin
from cyplugin.outputs.page import report
from cyplugin.outputs.page.saved import page_of
from tests.outputs.folder.test_released import FOLDERS, RELEASED
from tests.outputs.page.actions import data_in, find, report_of, rows_of, visit
from tests.samples import PATHWAY, VALUES, dense_case, write

MARKUP = "</script><img src=x onerror=alert(1)>$data"


def test_names_stay_text(page):
    network = pd.DataFrame({"source": [MARKUP, "B"], "target": ["B", "C"], "type": MARKUP})
    values = pd.DataFrame({"gene": [MARKUP, "B", "C"], "<b>1": [2, 0, 1], "toString": [0, 3, 1]})
    visit(page, report_of(cyplugin.flux(network, values, scale="log2")))
    find(page, MARKUP)
    assert MARKUP in page.inner_text("#details")
    assert [row[0] for row in rows_of(page, "#details")][:2] == ["<b>1", "toString"]
    for tab in ("Tables", "Findings", "Methods"):
        page.get_by_role("tab", name=tab).click()
    assert page.locator("img, b:not(.upright)").count() == 0


def test_it_holds_nothing_that_it_does_not_show(tmp_path):
    edges = "source,target,lab_note\nA,B,unpublished\nB,C,unpublished\nC,A,unpublished\n"
    table = "gene,log2FC\nA,1\nB,-2\nC,0.5\n" + "".join(f"ELSE{k},{k}.25\n" for k in range(9))
    text = report_of(cyplugin.flux(write("n.csv", edges), write("t.csv", table)))
    data = data_in(text)
    assert [row[1] for row in data["matches"]["rows"]] == ["A", "B", "C"]
    for private in ("unpublished", "ELSE8", str(tmp_path)):
        assert private not in text + str(data)


def test_a_folder_gives_the_page_that_its_run_wrote():
    saved = data_in(report_of(cyplugin.reduce(*dense_case())))
    again = data_in(page_of(Path("out"))) | {"log": []}
    for old, new in zip(saved.pop("views"), again.pop("views"), strict=True):
        for before, now in zip(old["conditions"], new["conditions"], strict=True):
            assert now.pop("flux") == pytest.approx(before.pop("flux"), abs=1e-8)
        assert new == old
    assert again == saved


def test_no_message_names_a_flag_or_a_keyword():
    summary = data_in(page_of(cyplugin.flux(PATHWAY, {"TP53": 1.0, "MDM2": -1.0}).save("out")))[
        "log"
    ]
    assert "“" in str(summary)
    assert not re.search("`|--", str(summary))


def test_a_long_table_is_cut_and_says_so(page, monkeypatch):
    monkeypatch.setattr(report, "MAX_PAGE_CELLS", 40)
    result = cyplugin.compare(*dense_case())
    visit(page, report_of(result))
    page.get_by_role("tab", name="Tables").click()
    page.get_by_role("button", name="Clusters").click()
    total, width = result.tables["clusters"].shape
    assert len(rows_of(page, "#table")) == 40 // width
    assert f"first {40 // width} of {total}" in page.inner_text("#table-count")


def test_a_result_with_no_view_opens_on_its_findings_and_has_its_tables(page):
    result = cyplugin.flux(PATHWAY, {"TP53": 0.0, "MDM2": 0.0}, scale="log2")
    visit(page, report_of(result))
    assert "No node stands out" in page.inner_text("#sentences")
    page.get_by_role("tab", name="Tables").click()
    assert len(rows_of(page, "#table")) == len(result.edges)
    assert not page.get_by_role("tab", name="Picture").is_visible()


def test_a_notebook_shows_the_viewer_and_the_summary(page):
    result = cyplugin.reduce(PATHWAY, VALUES)
    page.set_content(result._repr_html_())
    page.frame_locator("iframe").get_by_role("button", name="Explore the picture").click()
    caption = page.frame_locator("iframe").locator("#caption:not(:empty)")
    assert caption.inner_text().lower() == "; ".join(result.views[0].caption)
    assert page.inner_text("pre") == html.unescape(str(result.summary))


@pytest.mark.parametrize("name", FOLDERS)
def test_a_folder_of_an_earlier_release_opens_whole(page, name):
    folder = RELEASED / name
    visit(page, text := page_of(folder))
    views = data_in(text)["views"]
    switches_to_lowest = name >= "0.3" and (folder / "lowest.cx2").exists()
    assert len(views) == len(list(folder.glob("*.cx2"))) - switches_to_lowest
    for view in views:
        if len(views) > 1:
            page.get_by_label("View", exact=True).select_option(view["name"])
        assert page.inner_text("h1").startswith(view["title"])
        find(page, label := next(filter(None, view["nodes"]["label"])))
        assert page.inner_text("#details h2") == label
    page.get_by_role("tab", name="Methods").click()
    assert page.inner_text("#methods p") == (folder / "methods.md").read_text("utf-8").strip()


def test_charts_that_were_saved_as_svg_are_shown(page):
    folder = cyplugin.flux(PATHWAY, VALUES).save("out", figure="svg")
    visit(page, text := (folder / "report.html").read_text("utf-8"))
    page.get_by_role("tab", name="Charts").click()
    page.wait_for_function("document.images.length === 1 && document.images[0].naturalWidth")
    assert data_in(page_of(folder))["charts"] == data_in(text)["charts"]


def test_a_table_that_was_edited_or_deleted_is_read_or_left_out():
    folder = cyplugin.compare(*dense_case()).save("out")
    (folder / "matches.tsv").unlink()
    (clusters := folder / "clusters.tsv").write_text(clusters.read_text("utf-8"), "utf-16")
    (table,) = data_in(page_of(folder))["tables"]
    assert table["columns"][:2] == ["Cluster", "Source"]
    (folder / "network.cx2").write_text("{}")
    with pytest.raises(cyplugin.InputError):
        page_of(folder)
