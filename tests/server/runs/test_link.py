"""What the panel does in Cytoscape: open, follow, keep and select routes."""

import os
from itertools import pairwise

import pytest

import cyplugin
from cyplugin.base.errors import CytoscapeError
from cyplugin.bridge.client import Cytoscape
from cyplugin.outputs.folder.reading import read_views
from cyplugin.server.runs.bench import Bench
from cyplugin.server.runs.importing import open_current
from tests.samples import PATHWAY, VALUES, dense_case, write, write_case
from tests.server.panel.actions import eventually, finish, set_up


@pytest.fixture
def bench(desktop):
    return Bench(desktop.url)


def routes_in(desktop, suid):
    return {row["cyflux::route"] for row in desktop.visible(suid, "edge")}


def test_an_opened_view_follows_even_after_a_restart_and_what_is_kept_does_not(bench, desktop):
    files = write_case(desktop.tag, *dense_case())
    run, edges = finish(bench, set_up(bench, "reduce", *files)), cyplugin.reduce(*files).edges
    assert desktop.networks() == {}

    def highest(count, condition):
        state = {"filter": {"condition": condition, "top": count, "rank": 99}}
        return state, set(edges.nlargest(count, f"flux_{condition}")["route"])

    state, routes = highest(6, "1h")
    bench.link(run).open(state)
    (suid,) = desktop.networks()
    eventually(lambda: routes_in(desktop, suid) == routes)

    link, (state, routes) = Bench(desktop.url).link(run), highest(4, "4h")
    link.follow(state)
    eventually(lambda: routes_in(desktop, suid) == routes)
    assert all(r["cyflux::value"] == r["cyflux::value_4h"] for r in desktop.rows(suid, "node"))

    kept = link.keep(state).suid
    assert desktop.positions(kept).items() <= desktop.positions(suid).items()
    state, fewer = highest(2, "2h")
    link.open(state | {"places": {"0": [-500, -400]}})
    moved = link.saved.views[0].nodes["name"][0]
    eventually(lambda: desktop.positions(suid)[moved] == (-500, -400))
    assert routes_in(desktop, suid) == fewer
    assert (set(desktop.networks()), routes_in(desktop, kept)) == ({suid, kept}, routes)

    desktop.call("DELETE", f"networks/{suid}")
    link.follow(state)
    eventually(lambda: not link.is_open)


def test_a_pulled_network_gets_its_result_and_its_routes_selected(bench, desktop):
    source, run = desktop.open_pathway(), set_up(bench, "reduce", VALUES)
    with run.editing() as setup:
        setup.take_network(pulled=(source, desktop.tag))
    finish(bench, run)
    assert open_current(bench.runs, Cytoscape(desktop.url)) == run

    Bench(desktop.url).link(run).select_steps(
        list(pairwise(["EGFR", "GRB2", "SOS1", "KRAS", "RAF1"]))
    )
    selected = {row["name"] for row in desktop.rows(source, "node") if row["selected"]}
    assert selected == {"EGFR", "GRB2", "SOS1", "KRAS", "RAF1"}
    assert sum(row["selected"] for row in desktop.rows(source, "edge")) == 4
    desktop.call("DELETE", f"networks/{source}")
    with pytest.raises(CytoscapeError, match="is not open"):
        bench.link(run).select_steps([("EGFR", "GRB2")])


def test_a_push_that_fails_in_any_way_is_reported_and_the_result_kept(bench, desktop, monkeypatch):
    def exhausted(*arguments):
        raise MemoryError

    monkeypatch.setattr("cyplugin.server.runs.link.push", exhausted)
    source, run = desktop.open_pathway(), set_up(bench, "reduce", VALUES)
    with run.editing() as setup:
        setup.take_network(pulled=(source, desktop.tag))
    finish(bench, run)
    assert (run.result / "edges.tsv").is_file()
    assert "memory" in bench.link(run).problem


def test_a_result_that_only_cytoscape_has_opens_as_it_is_arranged(bench, desktop):
    result = cyplugin.reduce(write(f"{desktop.tag}.sif", PATHWAY.read_text()), VALUES)
    suid = result.push(desktop.url).networks[0].suid
    desktop.move(suid, "EGFR", 900, 700)
    cyplugin.filter(desktop.url, top=5)
    run = open_current(bench.runs, Cytoscape(desktop.url))
    assert run.read("screen") == {"filter": {"top": 5}}
    (view,) = read_views(run.result)
    assert view.positions[view.nodes["name"] == "EGFR"].tolist() == [[900, 700]]
    bench.link(run).follow({"filter": {"top": 3}})
    top = result.edges.nlargest(3, "flux_invented_log2FC")
    eventually(lambda: routes_in(desktop, suid) == set(top["route"]))


@pytest.mark.skipif("CYFLUX_CYTOSCAPE" not in os.environ, reason="the stand-in exports no style")
def test_a_drawing_that_only_cytoscape_has_opens_as_a_drawing(bench, desktop, shared):
    gpml = (shared / "data/cytoscape/WP707_dna_damage_response.gpml").read_text("utf-8")
    pathway = write("p.gpml", gpml.replace('Name="DNA damage', f'Name="{desktop.tag}', 1))
    cyplugin.flux(pathway, VALUES).push(desktop.url)
    (view,) = read_views(open_current(bench.runs, Cytoscape(desktop.url)).result)
    assert {"TP53", "ATM"} <= {box.label.text for box in view.drawing.nodes.values()}


def test_closing_waits_until_cytoscape_shows_the_last_state(bench, desktop):
    files = write_case(desktop.tag, *dense_case())
    link = bench.link(finish(bench, set_up(bench, "reduce", *files)))
    link.open({})
    for count in (6, 3):
        link.follow({"filter": {"top": count, "rank": 99}})
    bench.close()
    assert not link.is_busy
    (suid,) = desktop.networks()
    assert len(desktop.visible(suid, "edge")) == 3
