"""Cytoscape's side pane: in Chromium under CyBrowser's name, and in its own engine, JavaFX."""

import webbrowser
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

import cyplugin
from cyplugin import example
from cyplugin.server import Server
from cyplugin.server.panel.addresses import address_of
from cyplugin.server.runs.bench import Bench
from cyplugin.server.runs.excerpt import zipped
from cyplugin.server.runs.uploads import add_files
from tests.desktop import Desktop
from tests.inputs.gpml import gene_list
from tests.samples import PATHWAY, VALUES, dense_case, write, write_case
from tests.server.panel.actions import eventually, finish, in_menu, set_up, viewer


@pytest.fixture
def pane(page, server):
    agent = {"userAgent": "CyBrowser"}
    page.context.new_cdp_session(page).send("Network.setUserAgentOverride", agent)
    page.set_viewport_size({"width": 200, "height": 800})
    return page


def address(server, run):
    return server.first_page.replace("/?", address_of(run) + "?")


def time_course(server, desktop):
    network, values = dense_case()
    files = write_case(desktop.tag, network, values)
    return finish(server.bench, set_up(server.bench, "reduce", *files)), values


def regulons():
    """Invented: 20 factors with 12 targets each, of which those of F0 rise."""
    genes, rng = [f"T{k}" for k in range(240)], np.random.default_rng(0)
    edges = pd.DataFrame({"tf": [f"F{k // 12}" for k in range(240)], "target": genes, "sign": 1})
    values = pd.DataFrame({"gene": genes, "log2FoldChange": rng.normal(0, 0.1, 240)})
    values.loc[:11, "log2FoldChange"] += 2
    return edges, values


def colours(desktop, suid):
    return {row["name"]: row["cyflux::value"] for row in desktop.visible(suid, "node")}


def opened(desktop):
    eventually(desktop.networks)
    return max(desktop.networks())


def test_its_controls_drive_cytoscape_and_it_reads_the_selection(pane, server, desktop):
    run, values = time_course(server, desktop)
    pane.goto(address(server, run))
    controls, suid = viewer(pane), opened(desktop)
    expect(controls.locator("#canvas")).to_be_hidden()
    expect(pane.locator("#result")).not_to_have_class("busy")

    controls.get_by_label("Condition").select_option("4h")
    eventually(lambda: colours(desktop, suid) == values["4h"].to_dict())
    desktop.select(suid, {"G3"})
    expect(controls.locator("#details-title")).to_have_text("G3")
    expect(controls.locator("#details")).to_contain_text(f"{abs(values.at['G3', '2h']):g}")

    controls.get_by_role("button", name="Show all its edges").click()
    eventually(lambda: all("G3" in row["name"].split() for row in desktop.visible(suid, "edge")))
    controls.locator("#details .links button").first.click()
    eventually(lambda: sum(row["selected"] for row in desktop.rows(suid, "edge")) == 1)

    cyplugin.filter(desktop.url, top=4)
    expect(controls.locator("#caption")).to_contain_text("he 4 highest")


def test_a_click_on_another_result_brings_its_controls(pane, server, desktop):
    source = desktop.open_pathway()
    theirs = cyplugin.reduce(cyplugin.pull(desktop.url), VALUES).push(desktop.url).networks[0].suid
    cyplugin.filter(desktop.url, top=3)
    pane.goto(server.first_page)
    expect(viewer(pane).locator("#caption")).to_contain_text("he 3 highest")

    run, _ = time_course(server, desktop)
    server.bench.link(run).open({})
    expect(pane.locator("#result > h1")).to_contain_text("t.csv")
    viewer(pane)
    desktop.click(theirs)
    expect(pane.frame_locator("#viewer").locator("#caption")).to_contain_text("he 3 highest")

    desktop.click(source)
    pane.get_by_role("button", name="Show it again").click()
    eventually(lambda: desktop.current() == theirs)
    expect(pane.locator("#elsewhere")).to_be_hidden()


def test_it_saves_as_arranged_where_the_user_says_and_over_nothing(pane, server, desktop):
    run, _ = time_course(server, desktop)
    (paper := Path("my paper").absolute()).mkdir()
    pane.goto(address(server, run))
    viewer(pane)
    expect(pane.locator("#result")).not_to_have_class("busy")
    desktop.move(opened(desktop), "G3", 4000, -700)

    pane.locator("summary", has_text="Save").click()
    pane.locator("#folder").fill(str(Path.cwd()))
    pane.keyboard.press("Enter")
    pane.get_by_role("button", name="my paper").click()
    expect(pane.locator("#folder")).to_have_value(str(paper))
    pane.get_by_role("button", name="What is on screen").click()
    expect(pane.locator("#done")).to_contain_text("_figure")
    (figure,) = paper.iterdir()
    assert {"network.pdf", "edges.tsv", "methods.md"} < {path.name for path in figure.iterdir()}
    assert '"x":4000.0,"y":-700.0' in (figure / "network.cx2").read_text()

    for name in (run.file_stem, f"{run.file_stem}-2"):
        in_menu(pane, "Save", "The whole result")
        expect(pane.locator("#done")).to_have_text(f"Saved in {paper / name}")
        saved, own = (pd.read_table(folder / "edges.tsv") for folder in (paper / name, run.result))
        assert saved.equals(own)


def test_a_ranked_pathway_is_drawn_on_a_click_even_after_a_restart(pane, server, desktop):
    sizes = pd.read_csv(VALUES, index_col=0, comment="#").iloc[:, 0].abs().sort_values()
    genes = {"Growth": sizes.index[:8], "Damage": sizes.index[-8:]}
    for name, its in genes.items():
        gene_list(f"{name} {desktop.tag}", its)
    earlier = Bench(desktop.url)
    run = set_up(earlier, "pathways", VALUES, paint=1)
    add_files(run, {"pathways.zip": zipped(Path("pathways"))}, "collection")
    finish(earlier, run)
    pane.goto(address(server, run))
    first = opened(desktop)
    pane.frame_locator("#viewer").get_by_role("button", name="Growth").click()
    expect(pane.frame_locator("#viewer").locator("#title")).to_contain_text("Growth")
    eventually(lambda: "Growth" in desktop.networks().get(desktop.current(), ""))
    expect(pane.locator("#result")).not_to_have_class("busy")
    assert "Damage" in desktop.networks()[first]
    assert len(server.bench.link(run).saved.views) == 2


def test_a_click_on_any_regulator_has_cytoscape_show_its_targets(pane, server, desktop):
    edges, values = regulons()
    files = (
        write(f"{desktop.tag}.csv", edges.to_csv(index=False)),
        write("t.csv", values.to_csv(index=False)),
    )
    run = finish(server.bench, set_up(server.bench, "explain", *files))
    pane.goto(address(server, run))
    opened(desktop)
    controls = pane.frame_locator("#viewer")

    def shown():
        return {row["name"].split()[0] for row in desktop.visible(desktop.current(), "node")}

    for name in ("F3", "F7", "F0", "F3"):  # only F0 stands out, and has a view from the start
        expect(pane.locator("#result")).not_to_have_class("busy")
        controls.get_by_label("Find in the ranking").fill(name)
        controls.locator("#ranked").get_by_role("button", name=name, exact=True).click()
        own = {name, *edges["target"][edges["tf"] == name]}
        eventually(lambda own=own: shown() == own)
        expect(controls.locator("#details-title")).to_have_text(name)
        expect(controls.locator("#findings")).to_be_visible()
    assert len(server.bench.link(run).saved.views) == 3


def test_a_paper_opens_in_the_users_browser(pane, server, desktop, monkeypatch):
    monkeypatch.setattr(webbrowser, "open", (pages := []).append)
    network = write(f"{desktop.tag}.csv", "source,target,sign,references\nTP53,BAX,1,7834749\n")
    run = finish(server.bench, set_up(server.bench, "reduce", network, example.VALUES))
    pane.goto(address(server, run))
    controls, suid = viewer(pane), opened(desktop)
    expect(pane.locator("#result")).not_to_have_class("busy")
    desktop.call("PUT", f"networks/{suid}/edges/selected", list(desktop.visible_edges(suid)))
    controls.get_by_role("button", name="7834749").click()
    eventually(lambda: pages == ["https://pubmed.ncbi.nlm.nih.gov/7834749/"])


def test_a_pane_that_does_not_start_gives_way_to_the_browser(standin, http, monkeypatch):
    monkeypatch.setattr(webbrowser, "open", (pages := []).append)
    monkeypatch.setattr("cyplugin.server.panel.pane.SECONDS_TO_START", 0.05)
    standin.session.add_ons = ("cybrowser",)
    with Server(0, standin.url) as server:
        (_, said), _ = server.announce(open_panel=True)
        assert "did not start, so it is open in your browser" in said
        assert http.get(*pages).url == f"{server.address}/"


def test_in_javafx_it_starts_runs_and_follows_the_selection(side_pane, standin, monkeypatch):
    monkeypatch.setattr("cyplugin.server.panel.pane.SECONDS_TO_START", 90)
    desktop = Desktop(standin.url)
    nodes = [{"name": name, "heat": k - 1.5} for k, name in enumerate("ABCD")]
    source = desktop.open(nodes, [(k, k + 1, {"interaction": "activates"}) for k in range(3)])
    standin.session.add_ons = ("cybrowser",)
    with Server(0, standin.url) as server, ThreadPoolExecutor() as pool:
        said = pool.submit(server.announce, open_panel=True)
        eventually(lambda: standin.session.add_on_calls)
        side_pane.load(standin.session.add_on_calls[0][1]["url"])
        assert said.result()[0][1] == "It is open in Cytoscape's side pane"

        side_pane.evaluate("addEventListener('message', ({ data }) => (window.said = data))")
        side_pane.click("#node-columns label", "heat")
        side_pane.wait_for("document.querySelector('#found').innerText.includes('Matched')")
        side_pane.click("#run")
        side_pane.wait_for("window.said?.cyflux === 'ready'")
        assert desktop.current() != source
        desktop.select(desktop.current(), {"C"})
        assert side_pane.wait_for("window.said.selection.names") == ["C"]
        assert side_pane.evaluate("document.documentElement.scrollWidth <= innerWidth")


@pytest.mark.parametrize("side_pane", [320], indirect=True)
def test_in_javafx_a_regulator_lists_its_targets_and_their_papers(side_pane):
    edges, values = regulons()
    folder = cyplugin.explain(edges.assign(references="11;22"), values).save("out")
    side_pane.load((folder / "report.html").absolute().as_uri() + "#controls")
    side_pane.click("#ranked button", "F0")
    side_pane.click("#targets button.value")
    assert side_pane.wait_for("document.querySelector('.cited').innerText").split()[1:] == [
        "11",
        "22",
    ]
    assert (
        side_pane.evaluate("document.querySelectorAll('#targets td:first-child > .link').length")
        == 12
    )
    assert side_pane.evaluate("findings.scrollWidth <= innerWidth")


@pytest.mark.parametrize("side_pane", [1200], indirect=True)
def test_in_javafx_a_report_draws_and_filters(side_pane):
    folder = cyplugin.reduce(PATHWAY, VALUES).save("out")
    side_pane.load((folder / "report.html").absolute().as_uri())
    side_pane.wait_for("document.querySelector('#caption').textContent.includes('edges')")
    side_pane.click("#to-picture")
    side_pane.evaluate("started.then((app) => { app.filter({ top: 3 }); window.app = app; })")
    assert side_pane.wait_for("window.app.shown.edges.length") == 3
    coloured = """canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height)
        .data.filter((level) => level && level < 200).length"""
    assert side_pane.wait_for(coloured) > 1000
    for tab in ("tables", "findings", "methods"):
        side_pane.click(f"#{tab}-tab")
        assert side_pane.wait_for(f"document.querySelector('#{tab}').innerText.length > 100")
