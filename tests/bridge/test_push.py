from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import cyplugin
from tests.inputs.pathways.test_pathways import MEANT, imported_as_network, signed_pairs
from tests.samples import PATHWAY, VALUES, aspects, dense_case

GENES = ["ATM", "TP53", "MDM2", "AKT1", "BAX", "RB1"]


def passes(tree, row):
    """Apply a filter as Cytoscape does: an empty cell fails."""
    parameters = tree["parameters"]
    if "transformers" in tree:
        combine = {"ALL": all, "ANY": any}[parameters["type"]]
        return combine(passes(part, row) for part in tree["transformers"])
    cell, criterion = row.get(parameters["columnName"]), parameters["criterion"]
    if parameters["predicate"] == "DOES_NOT_CONTAIN":
        return criterion not in (cell or "")
    if parameters["predicate"] == "IS":
        return cell is criterion
    return cell is not None and criterion[0] <= cell <= criterion[1]


def open_dense_network(desktop):
    rng = np.random.default_rng(3)
    nodes = [
        {"name": f"n{k}"} | ({"drug": float(rng.normal())} if k < 20 else {}) for k in range(70)
    ]
    pairs = rng.integers(70, size=(330, 2)).tolist() + rng.integers(20, size=(70, 2)).tolist()
    return desktop.open(nodes, [(a, b, {"interaction": "activates"}) for a, b in pairs])


def test_a_results_tables_keep_names_under_which_a_session_can_be_saved(desktop):
    cyplugin.reduce(cyplugin.pull(desktop.url, network=desktop.open_pathway()), VALUES).push()
    (collection,) = desktop.get("collections", subsuid=desktop.current())
    title = desktop.get(f"collections/{collection}/tables/default")["title"]
    assert title.startswith("CyFlux: Reduced")


def test_reduce_opens_one_network_with_the_results_columns(desktop, cyflux):
    source = desktop.open_pathway()
    run = cyflux("reduce", "--data", VALUES, "--url", desktop.url)
    assert run.returncode == 0
    assert "cyflux serve" in run.stdout
    assert list(Path().iterdir()) == []

    (result,) = set(desktop.networks()) - {source}
    assert desktop.current() == result
    edges = {row["cyflux::route"]: row for row in desktop.rows(result, "edge")}
    edge = edges["PTEN -> PIP3 -> PDPK1 -> AKT1"]
    assert (edge["cyflux::passage_time"], edge["cyflux::share"], edge["cyflux::sign"]) == (3, 1, -1)
    assert (edge["cyflux::head"], edge["cyflux::line"]) == ("inhibits", "indirect")
    assert {row["name"]: row["cyflux::value"] for row in desktop.rows(result, "node")}["TP53"] == 2
    assert any("relative flux" in note.get("text", "") for note in desktop.notes(result))


def test_the_filter_starts_at_the_first_view_and_can_reveal_the_rest(desktop):
    open_dense_network(desktop)
    pushed = cyplugin.reduce(cyplugin.pull(desktop.url), columns="drug").push()
    suid = pushed.networks[0].suid
    rows, visible, tree = desktop.rows(suid, "edge"), desktop.visible_edges(suid), desktop.filter()

    def passing():
        return {row["SUID"] for row in rows if passes(tree, row)}

    assert 0 < len(visible) <= 3 * 20 < len(rows)
    assert passing() == visible
    assert not any(row["selected"] for row in rows)

    detail, switch, _ = (line["parameters"] for line in tree["transformers"])  # no nesting
    switch["criterion"] = True
    assert passing() == visible | {row["SUID"] for row in rows if row["cyflux::direct"]} != visible
    detail["criterion"] = [0, 100]
    assert len(passing()) == len(rows)

    tree = desktop.filter("CyFlux by flux")
    assert passing() == visible
    tree["transformers"][0]["parameters"]["criterion"] = [50.1, 100]
    flux = {row["SUID"]: row["cyflux::flux_drug"] for row in rows}
    assert 0 < len(passing()) <= len(visible) / 2
    assert min(map(flux.get, passing())) > max(map(flux.get, visible - passing()))


def test_flux_writes_columns_on_the_source_and_opens_one_view_of_both_extremes(desktop):
    source = desktop.open_pathway()
    result = cyplugin.flux(cyplugin.pull(desktop.url), VALUES, top=5, keep_layout=False)
    (suid,) = (network.suid for network in result.push().networks)

    column = "cyflux::flux_invented_log2FC"
    flux = [row[column] for row in desktop.rows(source, "edge")]
    names = {row["SUID"]: row["name"] for row in desktop.rows(source, "node")}
    expected = result.edges.set_index(["source", "target"])["flux_invented_log2FC"]
    for edge in desktop.get(f"networks/{source}")["elements"]["edges"]:
        ends = tuple(names[int(edge["data"][end])] for end in ("source", "target"))
        assert edge["data"]["cyflux_flux_invented_log2FC"] == pytest.approx(expected[ends])
    rows = desktop.visible(suid, "edge")
    assert sorted(row[column] for row in rows) == pytest.approx(sorted(flux)[-5:])
    cyplugin.filter(desktop.url, bottom=5)
    rows = desktop.visible(suid, "edge")
    assert sorted(row[column] for row in rows) == pytest.approx(sorted(flux)[:5])
    assert desktop.networks()[suid].startswith("Lowest flux: ")


def test_a_second_flux_run_clears_cells_that_lost_their_value(desktop):
    source = desktop.open_pathway()
    for values in ({"ATM": 1.0, "TP53": -1.0}, {"TP53": -1.0}):
        cyplugin.flux(cyplugin.pull(desktop.url), values).push()
    assert [r["name"] for r in desktop.rows(source, "node") if "cyflux::value_value" in r] == [
        "TP53"
    ]


def test_keep_layout_paints_a_copy_of_the_users_drawing(desktop):
    nodes = [
        {"name": "TP53", "drug": 2.0},
        {"name": "TP53", "drug": -1.0},
        {"drug": 0.5},
        {"name": "BAX"},
    ]
    source = desktop.open(nodes, [(0, 2, {}), (0, 3, {}), (1, 3, {}), (3, 1, {})])
    result = cyplugin.flux(
        cyplugin.pull(desktop.url, direction="directed"), columns="drug", keep_layout=True
    )
    copy = result.push().networks[0].suid

    def drawing(suid):
        found = aspects(desktop.get(f"{desktop.view(suid)}.cx", version=2))
        place = {node["id"]: (node["x"], node["y"]) for node in found["nodes"]}
        values = {place[node["id"]]: node["v"].get("cyflux::value") for node in found["nodes"]}
        flux = {(place[e["s"]], place[e["t"]]): e["v"]["cyflux::flux_drug"] for e in found["edges"]}
        return values, flux

    values, flux = drawing(copy)
    assert (values, flux) == drawing(source)
    assert values == {(0, 0): 2.0, (90.5, 0): -1.0, (181, 0): 0.5, (271.5, 0): None}
    style = desktop.get(f"styles/{desktop.style(copy)}")
    assert {"visualProperty": "NODE_SHAPE", "value": "ELLIPSE"} in style["defaults"]
    columns = {its["visualProperty"]: its["mappingColumn"] for its in style["mappings"]}
    assert columns["EDGE_UNSELECTED_PAINT"] == "cyflux::relative_flux"


@pytest.mark.parametrize("arguments", [["reduce"], ["flux", "--keep-layout"]])
def test_nothing_of_the_users_changes_and_the_same_run_adds_nothing(desktop, cyflux, arguments):
    source = desktop.open_pathway()
    desktop.select(source, {"ATM", "MYC"})
    before = desktop.everything_of_the_user(source)
    command = [*arguments, "--data", VALUES, "--url", desktop.url]

    assert cyflux(*command).returncode == 0
    first, networks, styles = desktop.current(), desktop.networks(), desktop.styles()
    for clicked in (first, source):
        desktop.click(clicked)
        assert "Unchanged" in cyflux(*command).stdout
        assert (desktop.current(), desktop.networks(), desktop.styles()) == (
            first,
            networks,
            styles,
        )
    assert desktop.everything_of_the_user(source) == before


def test_a_changed_run_makes_a_new_network_that_keeps_the_users_positions(desktop):
    desktop.open_pathway()

    def run(genes):
        result = cyplugin.reduce(cyplugin.pull(desktop.url), VALUES, measured=genes)
        return result.push().networks[0].suid

    first = run(GENES)
    desktop.move(first, "TP53", -400.25, 333.0)
    theirs = desktop.positions(first)
    second = run([*GENES, "CHEK2", "CDKN1A", "MTOR", "EGFR"])
    third = run([*GENES[:2], "RPS6"])

    assert len(set(desktop.networks().values())) == 4
    assert desktop.positions(first) == theirs
    assert desktop.positions(second).items() > theirs.items()
    assert desktop.positions(third)["TP53"] == (-400.25, 333.0)


def test_positions_come_from_the_result_that_the_user_is_looking_at(desktop):
    desktop.open_pathway()

    def run(gamma):
        result = cyplugin.reduce(cyplugin.pull(desktop.url), measured=GENES, gamma=gamma)
        return result.push().networks[0].suid

    desktop.move(first := run(0.9), "TP53", 800.0, 800.0)
    run(0.8)
    assert run(0.9) == first
    desktop.move(first, "TP53", 900.0, 900.0)
    assert desktop.positions(run(0.7))["TP53"] == (900, 900)


def test_an_untouched_layout_of_other_nodes_is_not_inherited(desktop):
    desktop.open_pathway()
    cyplugin.reduce(cyplugin.pull(desktop.url), measured=GENES[:2]).push()
    result = cyplugin.reduce(cyplugin.pull(desktop.url), VALUES)
    positions = desktop.positions(result.push().networks[0].suid)
    fresh = dict(zip(result.nodes["name"], map(tuple, result.views[0].positions), strict=True))
    assert positions == fresh


def test_a_result_whose_view_the_user_closed_is_made_again(desktop):
    desktop.open_pathway()
    result = cyplugin.reduce(cyplugin.pull(desktop.url), VALUES)
    first = result.push().networks[0]
    desktop.call("DELETE", f"networks/{first.suid}/views")
    assert result.push().networks[0].new


def test_a_file_can_be_pushed(desktop):
    network = replace(cyplugin.read_network(PATHWAY), name=desktop.tag)
    first, again = (cyplugin.flux(network, VALUES).push(desktop.url) for _ in range(2))
    assert [view.new for view in first.networks + again.networks] == [True, False]
    assert first.columns_on is None


def test_measured_nodes_that_nothing_joins_still_open(desktop):
    desktop.open(
        [{"name": "A", "drug": 1.0}, {"name": "B", "drug": -1.0}, {"name": "C"}],
        [(0, 2, {"interaction": "regulates"})],
    )
    pushed = cyplugin.reduce(cyplugin.pull(desktop.url), columns="drug").push()
    assert set(desktop.positions(pushed.networks[0].suid)) == {"A", "B"}


def test_the_users_text_stays_text(desktop):
    odd, condition = '<html><b>"a", k=3 \u03b2', 'dose|x=1 "\u00b5M"/h'
    nodes = [{"name": odd, condition: 1.0}, {"name": "=1+1", condition: -1.0}]
    desktop.open(nodes, [(0, 1, {"interaction": "regulates"})], name=' a/b?c#d%20&e="f"')
    for run in (cyplugin.reduce, cyplugin.flux):
        opened = run(cyplugin.pull(desktop.url), columns=condition).push().networks[0]
        assert desktop.networks()[opened.suid].endswith(f' a/b?c#d%20&e="f", {condition}')
        rows = desktop.rows(opened.suid, "node")
        assert {row["name"] for row in rows} == {odd, "=1+1"}
        assert all(row["cyflux::tooltip"].startswith("Node: ") for row in rows)
        texts = {note.get("text") for note in desktop.notes(opened.suid)}
        assert 'dose\u00a6x\uff1d1 "\u00b5M"/h' in texts


def test_a_column_of_another_type_is_not_overwritten(desktop):
    source = desktop.open(
        [{"name": "A", "cyflux::value": "theirs"}, {"name": "B"}],
        [(0, 1, {"interaction": "regulates"})],
    )
    with pytest.raises(cyplugin.CytoscapeError, match="another type"):
        cyplugin.flux(cyplugin.pull(desktop.url), {"A": -1.0}).push()
    assert desktop.rows(source, "node")[0]["cyflux::value"] == "theirs"


def test_a_pulled_pathway_is_read_as_its_file_is_and_painted_box_by_box(desktop):
    source = desktop.open(*imported_as_network())
    desktop.select(source, {"S", "T", "g"})
    network = cyplugin.pull(desktop.url)
    assert signed_pairs(network) == MEANT
    reduced = cyplugin.reduce(network, selected=True).push().networks[0].suid
    assert desktop.positions(reduced)["T"] == desktop.positions(source)["T"]

    copy = cyplugin.flux(network, {"S": -1.0}, keep_layout=True).push().networks[0].suid
    for suid in (source, copy):
        assert [r["name"] for r in desktop.rows(suid, "node") if "cyflux::value" in r] == ["S", "S"]
        scored = ["cyflux::flux_value" in row for row in desktop.rows(suid, "edge")]
        assert scored.count(False) == 3  # two edges to the group, and one from the label


def test_a_cohorts_filter_keeps_the_edges_that_have_no_correlation(desktop):
    desktop.open_pathway()
    table = pd.DataFrame(
        np.random.default_rng(0).normal(size=(3, 60)), ["ATM;CHEK2", "TP53", "BAX"]
    )
    suid = cyplugin.reduce(cyplugin.pull(desktop.url), table).push().networks[0].suid
    rows = desktop.rows(suid, "edge")
    assert any("cyflux::correlation" not in row for row in rows)
    assert all(passes(desktop.filter(), row) for row in rows)


def test_the_filter_opens_every_view_of_any_run_and_hides_nothing_elsewhere(desktop):
    source = open_dense_network(desktop)
    network, values = cyplugin.pull(desktop.url), dense_case()[1]
    values.index = values.index.str.replace("G", "n")
    results = (
        cyplugin.reduce(network, values.iloc[:, 0], permutations=20),
        cyplugin.reduce(network, measured=values.index),
        cyplugin.compare(network, values, clusters=3, top=20),
    )
    opened = [view.suid for result in results for view in result.push().networks]
    for suid, tree in product(
        (source, *opened), map(desktop.filter, ("CyFlux", "CyFlux by flux", "CyFlux by papers"))
    ):
        passing = {row["SUID"] for row in desktop.rows(suid, "edge") if passes(tree, row)}
        assert passing == desktop.visible_edges(suid)


def test_selected_on_a_result_takes_the_nodes_selected_there(desktop):
    source = desktop.open_pathway()
    desktop.select(source, GENES)
    (opened,) = cyplugin.reduce(cyplugin.pull(desktop.url), selected=True).push().networks
    with pytest.raises(cyplugin.InputError, match="the selection gives 0 nodes"):
        cyplugin.reduce(cyplugin.pull(desktop.url), selected=True)
    desktop.select(opened.suid, ["ATM", "BAX"])
    result = cyplugin.reduce(cyplugin.pull(desktop.url), selected=True)
    assert list(result.nodes["name"]) == ["ATM", "BAX"]


def test_a_view_carries_the_users_columns_and_each_edges_type(desktop):
    nodes = [{"name": "A", "family": "kinase", "mass": 3.5}, {"name": "B", "image": "x" * 9000}]
    desktop.open(nodes, [(0, 1, {"interaction": "inhibits", "score": 0.25})])
    network = cyplugin.pull(desktop.url)
    for analysis in (cyplugin.reduce, cyplugin.flux):
        suid = analysis(network, {"A": 1.0, "B": -1.0}).push().networks[0].suid
        rows = {row["name"]: row for row in desktop.rows(suid, "node")}
        assert (rows["A"]["family"], rows["A"]["mass"]) == ("kinase", 3.5)
        assert "image" not in rows["B"]
        assert desktop.rows(suid, "edge")[0]["interaction"] == "inhibits"
    assert desktop.rows(suid, "edge")[0]["score"] == 0.25
