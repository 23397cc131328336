"""`cyflux filter` and `cyplugin.filter`. Expectations come from the result's own table."""

import re
from dataclasses import replace
from itertools import combinations

import pytest

import cyplugin
from cyplugin.bridge.client import Cytoscape
from cyplugin.bridge.open_view import OpenView
from cyplugin.outputs.cx2.document import to_cx2
from tests.desktop import Desktop
from tests.samples import PATHWAY, VALUES, dense_case


@pytest.fixture
def pushed(desktop):
    network, values = dense_case()
    result = cyplugin.reduce(
        replace(cyplugin.read_network(network), name=desktop.tag), values, show="1h"
    )
    return result, result.push(desktop.url).networks[0].suid


def routes(desktop, suid):
    return {row["cyflux::route"] for row in desktop.visible(suid, "edge")}


def test_each_filter_shows_what_the_table_says(desktop, pushed):
    result, suid = pushed
    edges, first, positions = result.edges, routes(desktop, suid), desktop.positions(suid)
    relative = edges["flux_1h"] - edges["flux_1h"].median()
    around = (edges["source"] == "G3") | (edges["target"] == "G3")
    for options, expected in (
        ({"rank": 5}, edges[edges["rank"] <= 5]),
        ({"rank": edges["rank"].min()}, edges[edges["rank"] == 1]),
        ({"rank": 99, "top": 7}, edges.nlargest(7, "flux_1h")),
        ({"rank": 99, "bottom": 4, "condition": "4H"}, edges.nsmallest(4, "flux_4h")),
        (
            {"rank": 99, "min_flux": 0.5, "max_flux": 2, "condition": "1h"},
            edges[relative.between(0.5, 2)],
        ),
        ({"rank": 99, "types": ["indirect"]}, edges[~edges["direct"]]),
        ({"rank": 6, "gene": "g3"}, edges[around & (edges["rank"] <= 6)]),
    ):
        shown = cyplugin.filter(desktop.url, **options)
        assert routes(desktop, suid) == set(expected["route"]), options
        assert shown.edges.sum() == len(expected)
    names = {row["name"] for row in desktop.visible(suid, "node")}
    assert names == {*expected["source"], *expected["target"]}

    facts = result.summary.reduction
    cyplugin.filter(desktop.url, direct="only")
    assert len(routes(desktop, suid)) == facts.direct + facts.dropped_direct
    cyplugin.filter(desktop.url)
    assert (routes(desktop, suid), len(desktop.visible(suid, "node"))) == (first, 20)
    assert desktop.positions(suid) == positions


def test_a_condition_recolours_and_renames_but_a_rerun_shows_what_it_was_asked(
    desktop, pushed, cyflux
):
    result, suid = pushed
    run = cyflux("filter", "--condition", "2h", "--top", 3, "--url", desktop.url)
    assert "the 3 highest of" in run.stdout
    assert desktop.networks()[suid].endswith(", 2h")
    assert all(
        row["cyflux::value"] == row["cyflux::value_2h"] for row in desktop.rows(suid, "node")
    )
    median = result.edges["flux_2h"].median()
    for row in desktop.visible(suid, "edge"):
        assert row["cyflux::relative_flux"] == pytest.approx(row["cyflux::flux_2h"] - median)
    assert result.push(desktop.url).networks[0].new


def test_the_users_own_network_is_never_filtered(desktop, cyflux):
    suid = desktop.open_pathway()
    before = desktop.everything_of_the_user(suid)
    assert "is not a CyFlux result" in cyflux("filter", "--rank", 1, "--url", desktop.url).stderr
    assert desktop.everything_of_the_user(suid) == before


@pytest.mark.usefixtures("pushed")
def test_unknown_choices_list_the_known(desktop):
    for options, message in (
        ({"condition": "9h"}, "1h, 2h, 4h"),
        ({"types": ["binds"]}, "activates, indirect, inhibits"),
        ({"gene": "TP53"}, "no node called"),
    ):
        with pytest.raises(cyplugin.InputError, match=message):
            cyplugin.filter(desktop.url, **options)


def test_requests_do_not_grow_with_the_change_and_the_legend_follows(standin):
    suid = cyplugin.reduce(*dense_case(), show="1h").push(standin.url).networks[0].suid
    counts = []
    for options in ({"rank": 1}, {"top": 1, "condition": "2h"}, {"rank": 99, "condition": "4h"}):
        standin.log.clear()
        cyplugin.filter(standin.url, **options)
        counts.append(len(standin.log))
    assert counts[1] == counts[2]
    assert "4h" in {note.get("text") for note in Desktop(standin.url).notes(suid)}


@pytest.fixture
def flux_view(desktop):
    network, values = dense_case()
    result = cyplugin.flux(
        replace(cyplugin.read_network(network), name=desktop.tag), values, top=8, show="1h"
    )
    return result.edges.query("source != target"), result.push(desktop.url).networks[0].suid


def test_one_flux_view_shows_either_end_of_any_condition(desktop, flux_view):
    edges, suid = flux_view
    for options, word, condition in (
        ({"condition": "4h"}, "highest", "4h"),
        ({"bottom": 8}, "lowest", "4h"),
        ({"condition": "2h", "top": 8}, "highest", "2h"),
    ):
        cyplugin.filter(desktop.url, top=2)
        cyplugin.filter(desktop.url, **options)
        column = f"flux_{condition}"
        expected = edges.nlargest(8, column) if word == "highest" else edges.nsmallest(8, column)
        rows = desktop.visible(suid, "edge")
        flux = sorted(row[f"cyflux::{column}"] for row in rows)
        assert flux == pytest.approx(sorted(expected[column]))
        nodes = {row["name"]: row for row in desktop.visible(suid, "node")}
        assert set(nodes) == {*expected["source"], *expected["target"]}
        assert desktop.networks()[suid] == f"{word.title()} flux: {desktop.tag}, {condition}"
        notes = {note["name"]: note for note in desktop.notes(suid)}
        assert notes["CyFlux heading"]["text"] == condition
        assert re.fullmatch(
            rf"the 8 {word} of \d+ edges in {condition}", notes["CyFlux caption"]["text"]
        )

        places = desktop.positions(suid)
        assert max(places[name][0] for name in nodes) < float(notes["CyFlux heading"]["x"])
        for a, b in combinations(nodes, 2):
            across, down = (abs(p - q) for p, q in zip(places[a], places[b], strict=True))
            assert (
                across >= (nodes[a]["cyflux::width"] + nodes[b]["cyflux::width"]) / 2 or down >= 28
            )
    details = {row["SUID"] for row in desktop.rows(suid, "edge") if row["cyflux::detail"] <= 50}
    assert details == desktop.visible_edges(suid)
    assert len(desktop.rows(suid, "node")) == len(nodes)  # so Show All reveals no stray node


def test_filters_keep_the_users_name_and_positions_even_of_nodes_that_left(desktop, flux_view):
    _, suid = flux_view
    first = [row["name"] for row in desktop.visible(suid, "node")]
    desktop.move(suid, first[0], -500.0, -300.0)
    desktop.rename(suid, f"{desktop.tag} figure 2")
    theirs = {name: desktop.positions(suid)[name] for name in first}
    for options in ({"bottom": 8, "condition": "2h"}, {"condition": "1h"}):
        cyplugin.filter(desktop.url, **options)
    assert theirs[first[0]] == (-500, -300)
    assert desktop.positions(suid).items() >= theirs.items()
    assert {row["name"] for row in desktop.visible(suid, "node")} == set(first)
    assert desktop.networks()[suid] == f"{desktop.tag} figure 2"


def test_a_push_waits_until_new_nodes_are_in_the_view(standin):
    standin.session.late_views = 3
    result = cyplugin.reduce(*dense_case())
    placed = standin.session.networks[result.push(standin.url).networks[0].suid].positions
    assert sorted(map(list, placed.values())) == sorted(result.views[0].positions.tolist())


def test_a_zoom_that_cytoscape_skipped_is_asked_for_again(standin):
    standin.session.skipped_fits = 2
    suid = cyplugin.reduce(*dense_case()).push(standin.url).networks[0].suid
    assert standin.session.networks[suid].fits == 3


def test_the_selection_and_the_filter_are_read_in_rows_of_the_pushed_view(desktop):
    result = cyplugin.flux(*dense_case(), top=8, show="1h")
    suid, (view, *_) = result.push(desktop.url).networks[0].suid, result.views
    OpenView(Cytoscape(desktop.url), suid).show({"bottom": 3, "condition": "4H"})

    found = OpenView(Cytoscape(desktop.url), suid)  # as in a session that was reopened
    assert found.wanted == {"bottom": 3, "condition": "4h"}
    assert list(found.view.nodes["name"]) == list(view.nodes["name"])
    edge = int(view.edges["flux_4h"].idxmin())
    ends = sorted(view.pairs[edge].tolist())
    found.select(ends, [edge])
    selected = {row["name"] for row in desktop.rows(suid, "node") if row["selected"]}
    assert selected == set(view.nodes["name"][ends])
    assert OpenView(Cytoscape(desktop.url), suid).selected() == (ends, [edge])
    desktop.move(suid, view.nodes["name"][ends[0]], -70.0, 30.0)
    assert found.arranged()[ends[0]].tolist() == [-70, 30]


def test_a_result_without_its_stored_view_is_explained_and_left_alone(desktop):
    """Release 0.4.0 pushed what a CX2 file holds."""
    view = replace(cyplugin.reduce(PATHWAY, VALUES).views[0], title=desktop.tag)
    document = to_cx2(view, view.positions, {"run": "of 0.4.0"})
    suid = desktop.call("POST", "networks", document, format="cx2", collection="old")["networkSUID"]
    desktop.click(suid)
    with pytest.raises(cyplugin.CytoscapeError, match=r"earlier CyFlux.*Run the analysis again"):
        cyplugin.filter(desktop.url, top=3)
    cyplugin.clean(desktop.url)
    assert suid in desktop.networks()
