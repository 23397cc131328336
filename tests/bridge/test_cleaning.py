"""Results stay together and do not pile up, and nothing that the user touched is removed."""

import json
from dataclasses import replace

import pandas as pd
import pytest

import cyplugin
from cyplugin.bridge.client import Cytoscape
from cyplugin.bridge.open_view import OpenView
from cyplugin.bridge.result_networks import open_views
from cyplugin.views.style import dependencies
from tests.desktop import Desktop
from tests.inputs.pathways.test_pathways import imported_as_network
from tests.samples import PATHWAY, VALUES

GENES = ["ATM", "TP53", "MDM2", "AKT1", "BAX", "RB1"]


def reduce(desktop, values=VALUES, **options):
    return cyplugin.reduce(cyplugin.pull(desktop.url), values, **options).push().networks[0]


def first(desktop, suid, kind):
    return desktop.rows(suid, kind)[0]["SUID"]


def legend(desktop, suid):
    return next(note["uuid"] for note in desktop.notes(suid) if note["name"] == "CyFlux heading")


def restyle(desktop, suid):
    """Give a view a copy of its style, under a name of the user's."""
    name = f"{desktop.tag} paper"
    desktop.call("POST", "styles", desktop.get(f"styles/{desktop.style(suid)}") | {"title": name})
    switches = [{"visualPropertyDependency": k, "enabled": on} for k, on in dependencies().items()]
    desktop.call("PUT", f"styles/{name}/dependencies", switches)
    desktop.call("POST", "commands/vizmap/apply", {"network": f"SUID:{suid}", "styles": name})


CHANGES = {
    "moved": lambda d, s: d.move(s, "TP53", 12.0, -700.0),
    "renamed": lambda d, s: d.rename(s, f"{d.tag} figure 1"),
    "node recoloured": lambda d, s: d.bypass(s, "node", "NODE_FILL_COLOR", "#00FF00"),
    "edge widened": lambda d, s: d.bypass(s, "edge", "EDGE_WIDTH", 9.0),
    "edge bent": lambda d, s: d.bypass(s, "edge", "EDGE_BEND", "0.6,0.8,0.5"),
    "node hidden": lambda d, s: d.bypass(s, "node", "NODE_VISIBLE", False),
    "style edited": lambda d, s: d.call(
        "PUT",
        f"styles/{d.style(s)}/defaults",
        [{"visualProperty": "NODE_LABEL_FONT_SIZE", "value": 30}],
    ),
    "annotated": lambda d, s: d.on_view(s, "annotation/add text", text="mine", x=0, y=0),
    "legend edited": lambda d, s: d.call(
        "POST", "commands/annotation/update text", {"uuidOrName": legend(d, s), "text": "mine"}
    ),
    "cell edited": lambda d, s: d.edit(s, "node", first(d, s, "node"), {"cyflux::label": "mine"}),
    "edge renamed": lambda d, s: d.edit(s, "edge", first(d, s, "edge"), {"name": "mine"}),
    "edge deleted": lambda d, s: d.call("DELETE", f"networks/{s}/edges/{first(d, s, 'edge')}"),
    "node added": lambda d, s: d.call("POST", f"networks/{s}/nodes", ["mine"]),
    "grouped": lambda d, s: d.call(
        "POST",
        "commands/group/create",
        {"network": f"SUID:{s}", "groupName": "mine", "nodeList": f"SUID:{first(d, s, 'node')}"},
    ),
    "view closed": lambda d, s: d.call("DELETE", f"networks/{s}/views"),
}


def test_six_runs_leave_a_network_and_a_style_for_each_question(desktop, cyflux):
    source = desktop.open_pathway()
    theirs, styles = desktop.everything_of_the_user(source), desktop.styles()
    common = "--data", VALUES, "--no-keep-layout", "--url", desktop.url
    printed = [cyflux("flux", "--top", top, *common).stdout for top in (4, 5, 6)]
    printed += [cyflux("reduce", "--gamma", gamma, *common).stdout for gamma in (0.7, 0.8, 0.9)]
    assert ["\nUpdated " in text for text in printed] == [False, True, True] * 2
    assert sorted(desktop.networks().values())[:2] == [
        f"Highest flux: {desktop.tag}, invented",
        f"Reduced: {desktop.tag}, invented",
    ]
    assert (len(desktop.networks()), len(desktop.collections())) == (3, 3)
    assert len(desktop.styles()) == len(styles) + 2
    assert any(name.startswith("CyFlux reduced (nodes ±") for name in desktop.styles())

    report = json.loads(cyflux("clean", "--json", "--url", desktop.url).stdout)
    assert sum(desktop.tag in name for name in report["removed"]) == 2
    assert (list(desktop.networks()), desktop.styles()) == ([source], styles)
    assert (desktop.current(), desktop.everything_of_the_user(source)) == (source, theirs)


def test_other_data_or_other_genes_get_a_network_of_their_own_in_a_shared_style(desktop):
    desktop.open_pathway()
    values = dict.fromkeys(GENES, 1.0) | {"ATM": -1.0}
    other_genes = {"EGFR": -1.0, "MTOR": 1.0, "ATM": -1.0}
    tables = values, pd.Series(values, name="4h"), values | {"TP53": -1.0}, other_genes
    opened = [reduce(desktop, table) for table in tables]
    assert {view.outcome for view in opened} == {"Opened"}
    assert (len(desktop.networks()), len(desktop.collections())) == (5, 5)
    assert desktop.style(opened[0].suid) == desktop.style(opened[1].suid)


@pytest.mark.parametrize("change", CHANGES)
def test_a_changed_result_is_neither_replaced_nor_cleaned(desktop, change):
    source = desktop.open_pathway()
    suid = reduce(desktop).suid
    style = desktop.style(suid)
    CHANGES[change](desktop, suid)
    name = desktop.networks()[suid]
    again = reduce(desktop, gamma=0.5)
    assert again.outcome == "Opened"
    assert (desktop.style(again.suid) == style) <= (change != "style edited")
    assert name in cyplugin.clean(desktop.url).kept
    assert set(desktop.networks()) == {source, suid}
    assert style in desktop.styles()


def test_a_style_that_the_user_named_is_not_deleted(desktop):
    desktop.open_pathway()
    restyle(desktop, suid := reduce(desktop).suid)
    cyplugin.clean(desktop.url)
    assert suid in desktop.networks()
    assert f"{desktop.tag} paper" in desktop.styles()


@pytest.mark.parametrize(
    "change",
    [None, "moved", "renamed", "edge bent", "annotated", "cell edited", "edge deleted"],
)
def test_filters_neither_count_as_a_change_nor_hide_one(desktop, change):
    source = desktop.open_pathway()
    own = pd.read_csv(VALUES, index_col=0, comment="#").iloc[:, 0]
    values = pd.DataFrame({"one": own, "other": -own})
    result = cyplugin.flux(cyplugin.pull(desktop.url), values, top=30, keep_layout=False)
    suid = result.push().networks[0].suid
    desktop.select(suid, GENES)
    view = OpenView(Cytoscape(desktop.url), suid)
    view.show({"top": 3})
    if change:
        CHANGES[change](desktop, suid)
    view.show({"condition": "other", "bottom": 60})
    cyplugin.filter(desktop.url, gene="TP53")
    view.show({"condition": "one"})
    cyplugin.clean(desktop.url)
    assert set(desktop.networks()) == ({source, suid} if change else {source})


@pytest.mark.parametrize("column", ["cyflux::relative_flux", "cyflux::rank"])
def test_a_filter_keeps_an_edit_of_a_cell_that_it_could_have_written(desktop, column):
    desktop.open_pathway()
    suid = reduce(desktop).suid
    desktop.edit(suid, "edge", first(desktop, suid, "edge"), {column: 7.0})
    cyplugin.filter(desktop.url, top=5)
    cyplugin.clean(desktop.url)
    assert suid in desktop.networks()


def test_a_further_filter_does_not_read_the_stored_view_again(standin):
    desktop = Desktop(standin.url)
    desktop.open_pathway()
    view = OpenView(Cytoscape(standin.url), suid := reduce(desktop).suid)
    reads = []
    for top in (3, 5, 4):
        standin.log.clear()
        assert view.show({"top": top}).edges.sum() == len(desktop.visible_edges(suid)) == top
        reads.append(standin.log.count(("GET", "collections")))
    assert reads == [1, 0, 0]


def test_the_last_network_of_a_session_can_go(desktop):
    cyplugin.reduce(PATHWAY, VALUES).push(desktop.url)
    assert len(cyplugin.clean(desktop.url).removed) == 1
    assert desktop.styles() == []
    assert "has no CyFlux results" in repr(cyplugin.clean(desktop.url))


def test_a_painted_pathway_that_was_not_touched_goes(desktop):
    source = desktop.open(*imported_as_network())
    cyplugin.flux(cyplugin.pull(desktop.url), {"S": -1.0}, keep_layout=True).push()
    cyplugin.filter(desktop.url, top=1, hide_lonely=True)
    cyplugin.clean(desktop.url)
    assert list(desktop.networks()) == [source]


def test_a_kept_view_stays(desktop):
    source = desktop.open_pathway()
    view = replace(cyplugin.reduce(cyplugin.pull(desktop.url), VALUES).views[0], kind="kept")
    for caption in ("one", "two"):
        open_views(Cytoscape(desktop.url), [replace(view, caption=[caption])], source)
    cyplugin.clean(desktop.url)
    assert len(desktop.networks()) == 3


def test_a_style_that_the_user_gave_to_her_own_network_stays(desktop):
    source = desktop.open_pathway()
    style = desktop.style(reduce(desktop).suid)
    desktop.call("POST", "commands/vizmap/apply", {"network": f"SUID:{source}", "styles": style})
    cyplugin.clean(desktop.url)
    assert (list(desktop.networks()), desktop.style(source)) == ([source], style)
