"""A filter removes nodes and edges from a result, and loses nothing that the user did to them."""

from dataclasses import replace

import pytest

import cyplugin
from cyplugin.bridge.client import Cytoscape
from cyplugin.bridge.open_view import OpenView
from tests.desktop import Desktop
from tests.samples import dense_case

AWAY, BACK = {"bottom": 2, "condition": "4h"}, {"condition": "1h"}


def open_flux(desktop):
    network, values = dense_case()
    result = cyplugin.flux(
        replace(cyplugin.read_network(network), name=desktop.tag), values, top=8, show="1h"
    )
    return result.push(desktop.url).networks[0].suid


@pytest.fixture
def suid(desktop):
    return open_flux(desktop)


def by_name(desktop, suid, kind):
    return {row["name"]: row for row in desktop.rows(suid, kind)}


def look(desktop, suid, kind, name):
    found = desktop.get(f"{desktop.view(suid)}/{kind}s", visualProperty=name)
    return {element["SUID"]: element["view"][0]["value"] for element in found}


def note(desktop, suid, name):
    return next(its for its in desktop.notes(suid) if its["name"] == name)


@pytest.mark.parametrize("kind", ["node", "edge"])
def test_her_cells_come_back_with_their_elements(desktop, suid, kind):
    column = {"name": "mine", "type": "String"}
    desktop.call("POST", f"networks/{suid}/tables/default{kind}/columns", column)
    first = by_name(desktop, suid, kind)
    for name, row in first.items():
        desktop.edit(suid, kind, row["SUID"], {"mine": f"about {name}"})
    cyplugin.filter(desktop.url, **AWAY)
    assert first.keys() - by_name(desktop, suid, kind).keys()
    cyplugin.filter(desktop.url, **BACK)
    found = {name: row.get("mine") for name, row in by_name(desktop, suid, kind).items()}
    assert found == {name: f"about {name}" for name in first}


def test_nodes_with_her_bypass_or_her_edge_are_hidden_rather_than_removed(desktop, suid):
    shown = cyplugin.filter(desktop.url, **AWAY)
    staying = set(shown.view.nodes["name"][shown.nodes])
    cyplugin.filter(desktop.url, **BACK)
    nodes = by_name(desktop, suid, "node")
    a, b, c, *_ = (row["SUID"] for name, row in nodes.items() if name not in staying)
    green = [{"SUID": a, "view": [{"visualProperty": "NODE_FILL_COLOR", "value": "#00FF00"}]}]
    desktop.call("PUT", f"{desktop.view(suid)}/nodes", green, bypass="true")
    (edge,) = desktop.call("POST", f"networks/{suid}/edges", [{"source": b, "target": c}])

    cyplugin.filter(desktop.url, **AWAY)
    assert {row["name"] for row in desktop.visible(suid, "node")} == staying
    assert len(desktop.rows(suid, "node")) == len(staying) + 3
    cyplugin.filter(desktop.url, **BACK)
    assert {a, b, c} <= {row["SUID"] for row in desktop.visible(suid, "node")}
    assert edge["SUID"] in desktop.visible_edges(suid)


def test_what_she_deleted_stays_deleted_and_what_she_bent_stays_bent(desktop, suid):
    gone = desktop.rows(suid, "node")[-1]
    desktop.call("DELETE", f"networks/{suid}/nodes/{gone['SUID']}")
    desktop.bypass(suid, "edge", "EDGE_BEND", "0.6,0.8,0.5")
    bent, first = desktop.visible(suid, "edge")[0]["name"], set(by_name(desktop, suid, "node"))
    for wanted in (AWAY, BACK):
        cyplugin.filter(desktop.url, **wanted)
    assert set(by_name(desktop, suid, "node")) == first
    bend = look(desktop, suid, "edge", "EDGE_BEND")[by_name(desktop, suid, "edge")[bent]["SUID"]]
    assert list(map(float, bend.split(","))) == pytest.approx([0.6, 0.8, 0.5])


def test_her_caption_returns_with_its_picture_and_her_legend_stays_put(desktop, suid):
    caption = note(desktop, suid, "CyFlux caption")
    hers = {"uuidOrName": caption["uuid"], "newName": caption["name"], "text": "Figure 2"}
    desktop.call("POST", "commands/annotation/update text", hers)
    (group,) = (its for its in desktop.notes(suid) if its["type"].endswith("GroupAnnotation"))
    moved = {"uuidOrName": group["uuid"], "x": -900.0, "y": -900.0}
    desktop.call("POST", "commands/annotation/update group", moved)
    place = note(desktop, suid, "CyFlux heading")["x"]

    cyplugin.filter(desktop.url, **AWAY)
    assert note(desktop, suid, "CyFlux caption")["text"].startswith("the 2 lowest")
    cyplugin.filter(desktop.url, **BACK)
    assert note(desktop, suid, "CyFlux caption")["text"] == "Figure 2"
    assert note(desktop, suid, "CyFlux heading")["x"] == place


def test_a_filter_that_failed_says_so_and_the_next_sets_all_right(standin):
    desktop = Desktop(standin.url)
    suid = open_flux(desktop)

    def picture():
        edges = [{**row, "SUID": 0} for row in desktop.visible(suid, "edge")]
        cells = {row["name"]: row.get("cyflux::value") for row in desktop.rows(suid, "node")}
        return sorted(edges, key=lambda row: row["cyflux::id"]), cells, desktop.positions(suid)

    first = picture()
    standin.fault = lambda _, path: 500 if path == "commands/vizmap/apply" else None
    with pytest.raises(cyplugin.CytoscapeError, match="only a part of this filter"):
        cyplugin.filter(desktop.url, **AWAY)
    standin.fault = lambda *_: None
    OpenView(Cytoscape(desktop.url), suid).show(BACK)
    now = picture()
    assert [row["name"] for row in now[0]] == [row["name"] for row in first[0]]
    assert now[1:] == first[1:]


def test_each_picture_returns_as_she_arranged_it(desktop, suid):
    arranged = []
    for k, wanted in enumerate((BACK, {"bottom": 30, "condition": "4h"})):
        cyplugin.filter(desktop.url, **wanted)
        desktop.move(suid, desktop.rows(suid, "node")[0]["name"], -300.0, 100.0 * k)
        arranged.append((wanted, desktop.positions(suid)))
    assert arranged[0][1].keys() & arranged[1][1].keys()
    for wanted, positions in arranged:
        cyplugin.filter(desktop.url, **wanted)
        assert desktop.positions(suid) == positions
