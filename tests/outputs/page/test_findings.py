"""The first screen, and the plots that lead from it into the result."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from matplotlib.image import imread
from playwright.sync_api import expect

import cyplugin
from cyplugin.outputs.folder.migration import upgrade_view
from cyplugin.outputs.page.saved import page_of
from tests.inputs.gpml import box, gene_list, line, pathway, point
from tests.outputs.page.actions import data_in, find, number, place_of, report_of, rows_of, visit
from tests.samples import PATHWAY, VALUES, write

POINT = """async (name) => {
    const { volcano } = (await started).findings;
    const [x, y] = volcano.placeOf(volcano.rowsOf.get(name)[0]);
    return { x, y };
}"""
MARKED = "started.then(({ findings: { volcano: v } }) => v.marked().map((k) => v.data.name[k]))"


@pytest.fixture(scope="module")
def regulated():
    """Invented: 30 factors with 12 targets each. F0's rise with time, and ECHO shares ten."""
    rng, genes = np.random.default_rng(0), [f"T{k}" for k in range(360)]
    links = [(f"F{k // 12}", gene, 1) for k, gene in enumerate(genes)]
    links += [("ECHO", gene, 1) for gene in [*genes[:10], genes[40]]]
    edges = pd.DataFrame(links, columns=["source", "target", "sign"])
    edges = edges.assign(type="transcriptional", references="11;22")
    values = pd.DataFrame(rng.normal(0, 0.2, (360, 3)), genes, ["2h", "12h", "30min"])
    values.iloc[:12] += [2, 3, 1]
    return cyplugin.explain(edges, values.rename_axis("gene"), scale="log2", measures="rna")


def test_it_opens_on_the_findings_which_name_no_file_or_option(page):
    table = write("mine.csv", "gene,drug\nA,2\nB,-1\nC,1\n")
    result = cyplugin.explain(write("n.sif", "A activates B\nA activates C"), table)
    visit(page, report_of(result), "findings")
    page.reload()
    assert "A and C rose most in drug" in (said := page.inner_text("main"))
    assert "were taken as" in page.inner_text("#assumptions")
    assert not re.search(r"mine\.csv|n\.sif|“", said)
    assert not page.is_visible("#log")
    page.get_by_role("button", name="Explore the picture").click()
    assert page.inner_text("#colours").startswith("Red went up and blue went down")


def test_the_maker_can_still_read_how_her_files_were_read(page):
    folder = cyplugin.reduce(PATHWAY, VALUES).save("out")
    assert VALUES.name in (folder / "summary.txt").read_text(encoding="utf-8")
    visit(page, page_of(folder), "findings")
    page.get_by_text("How the data were read").click()
    assert VALUES.name in page.inner_text("main")


def test_an_echo_stands_under_its_leader_and_times_are_in_order(page, regulated):
    visit(page, report_of(regulated), "findings")
    assert page.locator(".upright").all_text_contents() == ["30min", "2h", "12h"]
    table = regulated.tables["regulators"].set_index("name")
    for time in ("30min", "12h"):
        page.get_by_label("Plots of").select_option(time)
        rows = rows_of(page, "#ranked")
        names = [row[0] for row in rows]
        assert names[:2] == ["F0", "ECHO"]
        assert page.locator(".echo .link").all_inner_texts() == ["ECHO"]
        activity = list(table[f"activity_{time}"][names])
        assert [number(row[2]) for row in rows] == pytest.approx(activity, abs=0.006)
    activities = [
        name for name in data_in(page.content())["tables"][0]["columns"] if "Activity" in name
    ]
    assert activities == ["Activity, 30min", "Activity, 2h", "Activity, 12h"]
    page.locator(".heat").nth(1).click()
    assert page.inner_text("h1").endswith("2h")
    assert page.inner_text("#details h2") == "F0"


@pytest.mark.parametrize("address", ["", "#controls"])
def test_every_regulator_shows_its_targets_with_their_values_and_evidence(page, regulated, address):
    page.set_viewport_size({"width": 150 if address else 1280, "height": 700})
    visit(page, report_of(regulated), "findings")
    page.goto(page.url + address)
    page.reload()
    page.get_by_label("Plots of").select_option("2h")
    page.click("#ranking-more")
    values = regulated.nodes.set_index("name")["value_2h"]
    for name, links in regulated.tables["targets"].groupby("regulator"):
        page.locator("#ranked").get_by_text(name, exact=True).dispatch_event("click")
        rows = {row[0].removeprefix("→ "): row[1:] for row in rows_of(page, "#targets")}
        assert set(rows) == set(links["target"]) == set(page.evaluate(MARKED))
        shown = [number(cells[0]) for cells in rows.values()]
        assert shown == pytest.approx(list(values[list(rows)]), abs=0.006)
        assert {cells[1] for cells in rows.values()} == {"2"}
    assert page.evaluate("findings.scrollWidth <= innerWidth")
    page.locator("#targets").get_by_title("List the papers").first.click()
    assert page.inner_text("#targets .cited").split() == ["PubMed:", "11", "22"]


def test_a_laptops_first_screen_has_the_bars_or_else_the_picture(page, regulated):
    page.set_viewport_size({"width": 1280, "height": 640})
    visit(page, report_of(regulated), "findings")
    expect(page.locator("#ranked .link").nth(5)).to_be_in_viewport()
    visit(page, report_of(cyplugin.reduce(PATHWAY, VALUES)), "findings")
    expect(page.locator("#thumbnail")).to_be_in_viewport(ratio=0.9)
    assert "purple lines" in page.inner_text("#preview")
    page.click("#thumbnail")
    assert page.is_visible("#canvas")


def test_the_pane_opens_on_the_answer_and_its_controls_stay_where_they_are(page, regulated):
    page.set_viewport_size({"width": 320, "height": 700})
    visit(page, report_of(regulated), "findings")
    page.goto(page.url + "#controls")
    page.reload()
    assert page.inner_text("#findings").startswith("Found")
    tabs = page.locator("nav").bounding_box()
    page.click("#picture-tab")
    menu, caption = page.get_by_label("Condition"), page.inner_text("#caption")
    place = menu.bounding_box()
    page.get_by_label("Around one gene").fill("T1")
    page.keyboard.press("Enter")
    assert page.inner_text("#caption") != caption
    assert (page.locator("nav").bounding_box(), menu.bounding_box()) == (tabs, place)


def test_an_earlier_folders_regulator_does_not_give_its_targets_mean_as_its_own(regulated):
    view = regulated.views[0]
    is_regulator = view.nodes["activity_2h"].notna()
    nodes = view.nodes.assign(value_2h=view.nodes["value_2h"].mask(is_regulator, 0.59))
    values = upgrade_view(replace(view, nodes=nodes, routes=[]), None).nodes["value_2h"]
    assert is_regulator.any()
    assert values.equals(nodes["value_2h"].mask(is_regulator))


def test_the_volcano_and_the_picture_select_in_each_other(page):
    edges = pd.DataFrame({"source": [*"AAB"], "target": [*"BCC"]})
    table = "gene,log2FoldChange,padj\nA,2,1e-9\nB,-1,0.001\nC,0.3,0.5\n"
    visit(page, report_of(cyplugin.reduce(edges, write("t.csv", table))))
    assert page.text_content("#volcano-caption").startswith("1 went up (red) and 1 down (blue)")
    a, b, c = (page.evaluate(POINT, name) for name in "ABC")
    assert b["x"] < c["x"] < a["x"]
    assert a["y"] < b["y"] < c["y"]
    page.click("#points", position=b)
    assert page.evaluate("started.then(app => app.stage.selection)") == {"kind": "node", "row": 1}
    page.mouse.click(*place_of(page, "A"))
    assert page.evaluate(MARKED) == ["A"]


def test_the_volcano_has_the_rows_that_the_network_lacks_without_their_names(page):
    table = write("t.csv", "gene,log2FoldChange,padj\nA,2,1e-9\nB,-1,0.001\nLONE,-3,1e-20\n")
    visit(page, report_of(cyplugin.reduce(pd.DataFrame({"source": ["A"], "target": ["B"]}), table)))
    assert page.text_content("#volcano-caption").startswith(
        "1 went up (red) and 2 down (blue), among 3 measurements. Pale ones are not in the network"
    )
    assert page.evaluate("started.then(app => app.findings.volcano.placeOf(2))") == [46, 8]
    assert "LONE" not in page.content()


@pytest.mark.parametrize(("fdr", "is_said"), [(0.9, True), (0.01, False)])
def test_colours_without_a_change_are_said_to_be_so(page, fdr, is_said):
    table = write("t.csv", f"gene,log2FoldChange,padj\nA,2,{fdr}\nB,-1,0.7\n")
    visit(page, report_of(cyplugin.reduce(pd.DataFrame({"source": ["A"], "target": ["B"]}), table)))
    assert ("of these counts as changed" in page.inner_text("#caption")) == is_said
    page.click("#findings-tab")
    assert ("of these counts as changed" in page.inner_text("#preview")) == is_said


def test_when_nothing_changed_every_plot_and_the_picture_say_so(page):
    genes = [f"T{k}" for k in range(120)]
    edges = pd.DataFrame({"source": [f"F{k // 12}" for k in range(120)], "target": genes})
    noise = np.random.default_rng(0).normal(0, 0.2, 120)
    table = pd.DataFrame({"gene": genes, "log2FoldChange": noise, "padj": 0.9})
    visit(page, report_of(cyplugin.explain(edges.assign(sign=1, type="transcriptional"), table)))
    assert page.inner_text("#caption").startswith("Nothing in the network changed")
    assert page.inner_text("#volcano-caption").startswith("Nothing changed, among 120")
    assert "None stands out" in page.inner_text("#ranking-caption")
    assert not page.is_visible("#colours")


def test_a_ranked_pathway_opens_its_drawing(page):
    sizes = pd.read_csv(VALUES, index_col=0, comment="#").iloc[:, 0].abs().sort_values()
    files = [gene_list("Growth", sizes.index[:8]), gene_list("Damage", sizes.index[-8:])]
    result = cyplugin.pathways(VALUES, files)
    visit(page, report_of(result), "findings")
    scores = result.tables["pathways"].filter(like="score_").iloc[:, 0]
    assert [number(row[2]) for row in rows_of(page, "#ranked")] == pytest.approx(scores, abs=0.006)
    page.get_by_role("button", name="Growth").click()
    assert page.inner_text("h1").startswith("Growth")
    assert page.is_visible("#canvas")


def test_a_gene_is_found_where_its_antibody_is_drawn(page):
    edges = pd.DataFrame({"source": ["TP53"], "target": ["BAX"], "sign": [1]})
    table = write("t.csv", "antibody,drug\nTP53|p53,2\nBAX|Bax,1\nATM|ATM_pS1981,-1\n")
    visit(page, report_of(cyplugin.explain(edges, table)))
    find(page, "TP53")
    assert page.inner_text("#details h2") == "p53"


def test_a_box_that_was_moved_off_the_board_is_saved(page):
    arrow = line(point(80, 50, "A", 1), point(170, 50, "B", -1, "Arrow"))
    drawing = pathway(box("A", 50, 50), box("B", 200, 50), arrow)
    visit(page, report_of(cyplugin.flux(drawing, {"A": 1.0, "B": -2.0})))
    page.evaluate("started.then(app => app.show({ moved: { 0: { 1: [200, 900] } } }))")
    with page.expect_download() as started:
        page.get_by_role("button", name="Save as PNG").click()
    picture = imread(started.value.path(), "png")
    is_blue = picture[..., 2] - picture[..., 0] > 0.3
    assert np.flatnonzero(is_blue.any(axis=1)).max() > 3 * 850
