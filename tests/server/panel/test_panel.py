"""The panel in real Chromium."""

import time
from pathlib import Path

import numpy as np
import pandas as pd
from playwright.sync_api import expect

import cyplugin
from cyplugin.base import limits
from cyplugin.server import Server
from tests.samples import PATHWAY, VALUES, write
from tests.server.panel.actions import eventually, finish, in_menu, pick, set_up, table_in, viewer

CLICK_EDGE = """async (route) => {
    const app = await started;
    const { routes, steps } = app.stage.scene.view.edges;
    const names = (own) => [steps[own[0]].source, ...own.map((k) => steps[k].target)];
    const row = routes.findIndex((own) => names(own).join(" -> ").match(route));
    app.select({ kind: "edge", row });
}"""


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def test_the_example_keeps_its_filter_through_a_restart_and_downloads_as_shown(page, closed_url):
    with Server(0, closed_url) as server:
        page.goto(server.first_page)
        button(page, "Try an example").click()
        viewer(page).get_by_text("More filters").click()
        viewer(page).get_by_label("Only the highest").press_sequentially("3\n")
        (run,) = server.bench.runs
        eventually(lambda: run.read("screen").get("filter", {}).get("top") == 3)
    expect(page.locator("#stopped")).to_be_visible()

    with Server(int(server.address.split(":")[-1]), closed_url):
        expect(page.locator("#stopped")).to_be_hidden()
        page.get_by_role("link", name="CyFlux").click()
        page.reload()
        page.get_by_role("link", name=VALUES.name).click()
        expect(viewer(page).locator("#caption")).to_contain_text("he 3 highest")
        with page.expect_download() as download:
            in_menu(page, "Download", "What is on screen")
        top = cyplugin.reduce(PATHWAY, VALUES).edges.nlargest(3, "flux_invented_log2FC")
        assert set(table_in(download.value.path(), "edges.tsv")["route"]) == set(top["route"])
        in_menu(page, "Cytoscape", "Open in Cytoscape")
        expect(page.locator("#problem")).to_contain_text("Cytoscape is not running")


def test_two_files_and_groups_by_mouse_give_the_result_of_a_sample_sheet(page, closed_url):
    genes, samples = list(cyplugin.read_network(PATHWAY).names), ["s1", "s2", "s3", "<b>s4"]
    counts = pd.DataFrame(np.random.default_rng(0).poisson(500, (52, 4)), genes, samples)
    counts.iloc[:20, 1::2] *= 4
    table = write("counts.csv", counts.rename_axis("gene").to_csv())
    sheet = pd.DataFrame({"sample": samples, "group": ["control", "treated"] * 2})
    with Server(0, closed_url) as server:
        page.goto(server.first_page)
        pick(page, "drop your files", table, PATHWAY)
        page.get_by_text("Where does my response lie").click()
        expect(page.locator("#asking")).to_contain_text("“Sample sheet”")
        expect(page.get_by_label("Restart", exact=True)).to_be_hidden()
        for sample, group in sheet.to_numpy():
            page.get_by_label(f"Group of {sample}").select_option(label=group)
        expect(page.locator("#asking")).to_be_hidden()
        expect(page.locator("#found")).to_contain_text("Matched")
        button(page, "Show all options").click()
        page.get_by_label("Restart", exact=True).fill("0.2")
        button(page, "Run").click()
        viewer(page)
        (run,) = server.bench.runs
        expected = cyplugin.flux(PATHWAY, table, samples=sheet, restart=0.2).edges["flux_treated"]
        assert np.allclose(pd.read_table(run.result / "edges.tsv")["flux_treated"], expected)

        button(page, "Change").click()
        expect(page.get_by_label("Restart", exact=True)).to_have_value("0.2")
        with write("huge.tsv", "").open("wb") as sparse:
            sparse.truncate(limits.MAX_UPLOAD_BYTES + 1)
        pick(page, "Drop your files", Path("huge.tsv"))
        expect(page.locator("#problem")).to_contain_text("huge.tsv is past the limit of 100 MB")
        page.get_by_role("button", name="Remove counts").click()
        expect(page.locator("#files li")).to_have_count(1)
        pick(page, "Drop your files", VALUES)
        expect(page.locator("#found")).to_contain_text(VALUES.name)
        expect(page.locator("#groups")).to_be_hidden()
        expect(page.get_by_label("Restart", exact=True)).to_have_value("0.2")


def test_a_named_network_is_one_click_and_a_reload_keeps_cancel(page, closed_url, monkeypatch):
    def endless(*, progress, **_):
        for _ in range(6000):
            progress("Thinking hard", 0.4)
            time.sleep(0.01)

    write("CollecTRI_regulons.csv", "source,target,weight\nTP53,MDM2,1\nTP53,BAX,1\n")
    monkeypatch.setenv("CYFLUX_MIRROR", str(Path.cwd()))
    monkeypatch.setattr("cyplugin.analyses.explain.run.explain", endless)
    with Server(0, closed_url) as server:
        page.goto(server.first_page)
        button(page, "Start with my data").click()
        page.get_by_text("Or paste genes").click()
        page.get_by_label("One gene a line").fill("TP53 2.1\nMDM2 -1.4")
        assert not any(status.version for status in cyplugin.get())
        page.get_by_role("button", name="CollecTRI").click()
        expect(page.locator("#using")).to_contain_text("CollecTRI")
        button(page, "Use these genes").click()  # the box has kept its text
        expect(page.locator("#found")).to_contain_text("2 nodes with a value")
        button(page, "Run").click()
        expect(page.locator("#stage")).to_have_text("Thinking hard")
        page.reload()
        button(page, "Cancel").click()
        expect(page.locator("#using")).to_contain_text("CollecTRI")


def test_run_takes_genes_that_were_pasted_and_not_confirmed(page, closed_url):
    with Server(0, closed_url) as server:
        page.goto(server.first_page)
        pick(page, "drop your files", VALUES, PATHWAY)
        page.get_by_text("How are the proteins that I measured").click()
        expect(page.locator("#found")).to_contain_text("20 nodes with a value")
        page.get_by_text("Or paste genes").click()
        page.get_by_label("One gene a line").fill("TP53 AKT1 MTOR")
        button(page, "Run").click()
        viewer(page)
        (run,) = server.bench.runs
        assert set(pd.read_table(run.result / "nodes.tsv")["name"]) == {"TP53", "AKT1", "MTOR"}
        button(page, "Change").click()
        expect(page.get_by_label("One gene a line")).to_have_value("TP53 AKT1 MTOR")


def test_an_edge_of_cytoscapes_network_selects_its_routes_there(page, server, desktop):
    source = desktop.open_pathway()
    page.goto(server.first_page)
    pick(page, "drop your files", VALUES)
    page.get_by_text("How are the proteins").click()
    expect(page.get_by_label("Gamma", exact=True)).to_be_attached()
    button(page, "The one open in Cytoscape").click()
    expect(page.locator("#found")).to_contain_text("52 nodes")
    button(page, "Run").click()
    viewer(page).evaluate(CLICK_EDGE, "^EGFR.*MAPK1$")
    # EGFR has two ways out and KRAS three, so each route is taken once in six walks.
    expect(viewer(page).locator("#details").get_by_text("0.17")).to_have_count(2)
    page.click("#select")
    expect(page.locator("#done")).to_contain_text("Selected")
    selected = {row["name"] for row in desktop.rows(source, "node") if row["selected"]}
    assert selected == {"EGFR", "GRB2", "SOS1", "KRAS", "BRAF", "RAF1", "MAP2K1", "MAPK1"}
    expect(page.locator("#link")).to_have_text("Cytoscape follows this page.")


def test_a_download_before_the_viewer_has_started_has_no_other_runs_filter(page, server):
    runs = [finish(server.bench, set_up(server.bench, "reduce", PATHWAY, VALUES)) for _ in "ab"]
    runs[0].write("screen", {"filter": {"top": 3}})
    page.goto(server.first_page)
    page.click(f"a[href$='{runs[0].id}']")
    expect(viewer(page).locator("#caption")).to_contain_text("he 3 highest")
    page.route("**/viewer", lambda slow: slow.fulfill(body=""))
    page.get_by_role("link", name="CyFlux").click()
    page.click(f"a[href$='{runs[1].id}']")
    with page.expect_download() as download:
        in_menu(page, "Download", "What is on screen")
    edges = table_in(download.value.path(), "edges.tsv")
    assert len(edges) == len(pd.read_table(runs[1].result / "edges.tsv"))
