import json

import numpy as np
import pandas as pd
import pytest

import cyplugin
from tests.desktop import Desktop
from tests.samples import PATHWAY, VALUES


def test_a_pulled_network_gives_what_its_file_gives(desktop):
    desktop.open_pathway()
    pulled = cyplugin.pull(desktop.url)
    for run in (cyplugin.reduce, cyplugin.flux):
        from_file, from_cytoscape = run(PATHWAY, VALUES), run(pulled, VALUES)
        tables = (
            r.edges.set_index(["source", "target"]).sort_index()
            for r in (from_file, from_cytoscape)
        )
        pd.testing.assert_frame_equal(*tables, atol=2e-6, check_dtype=False)


def test_topology_comes_from_suids_not_from_names_or_columns(desktop):
    nodes = [{"name": "same"}, {"name": "same"}, {"id": "x"}, {"name": "two\nlines \u03b1"}]
    stale = {"name": "a (pp) b", "source": "wrong", "target": "wrong"}
    desktop.open(nodes, [(0, 1, stale), (1, 2, stale), (3, 0, stale)])
    network = cyplugin.pull(desktop.url)
    assert network.source.tolist() == [1, 2, 3]
    assert network.target.tolist() == [2, 0, 1]
    assert list(network.names) == ["(node 1)", "same", "same", "two\nlines \u03b1"]
    assert network.edges["source"].tolist() == ["wrong"] * 3


def test_columns_keep_their_names_even_when_cytoscape_mangles_two_into_one(desktop):
    nodes = [{"name": "A", "4 h": 1.5, "24 h": -2.0}, {"name": "B", "4 h": -0.5}]
    desktop.open(nodes, [(0, 1, {"stringdb::score": 0.25})])
    network = cyplugin.pull(desktop.url)
    assert network.nodes["4 h"].tolist() == [1.5, -0.5]
    np.testing.assert_equal(network.nodes["24 h"].to_numpy(), [-2.0, np.nan])
    assert network.edges["stringdb::score"].tolist() == [0.25]


def test_values_can_be_node_columns(desktop):
    nodes = [
        {"name": "A", "drug/vehicle": 1.0},
        {"name": "hidden"},
        {"name": "B", "drug/vehicle": -1.0},
    ]
    desktop.open(nodes, [(0, 1, {"interaction": "pd"}), (1, 2, {"interaction": "pd"})])
    result = cyplugin.reduce(cyplugin.pull(desktop.url), columns="DRUG/vehicle")
    assert result.edges["route"].tolist() == ["A -> hidden -> B"]
    assert result.nodes["value_drug/vehicle"].tolist() == [1.0, -1.0]


def test_the_selection_can_be_the_measured_nodes(desktop):
    desktop.select(desktop.open_pathway(), {"ATM", "TP53", "BAX"})
    result = cyplugin.reduce(cyplugin.pull(desktop.url), selected=True)
    assert result.nodes["name"].tolist() == ["ATM", "BAX", "TP53"]


def test_a_table_matches_the_node_column_that_fits_and_labels_use_symbols(desktop):
    nodes = [
        {"name": f"9606.ENSP{k}", "display name": gene} for k, gene in enumerate(["TP53", "MDM2"])
    ]
    desktop.open(nodes, [(0, 1, {"interaction": "pp"})])
    result = cyplugin.reduce(cyplugin.pull(desktop.url), {"TP53": 1.0, "MDM2": -1.0})
    assert result.summary.values.node_column == "display name"
    assert result.views[0].nodes["label"].tolist() == ["TP53", "MDM2"]


def test_a_result_leads_back_to_its_source(desktop):
    source = desktop.open_pathway()
    cyplugin.reduce(cyplugin.pull(desktop.url), VALUES).push()
    assert desktop.current() != source
    assert cyplugin.pull(desktop.url).origin.suid == source

    result = desktop.current()
    desktop.call("DELETE", f"networks/{source}")
    desktop.click(result)
    with pytest.raises(cyplugin.CytoscapeError, match="whose source is not open"):
        cyplugin.pull(desktop.url)


def test_the_order_of_suids_does_not_show(desktop):
    pulled = []
    for names in ("ABC", "CAB"):
        edges = [(names.index(a), names.index(b), {}) for a, b in ("AB", "CB", "AC")]
        desktop.open([{"name": name} for name in names], edges[:: 1 if pulled else -1])
        pulled.append(cyplugin.pull(desktop.url))
    assert pulled[0].digest() == pulled[1].digest()


def test_doctor_describes_the_current_network(desktop, cyflux):
    nodes = [{"name": "A", "drug": 1.0}, {"name": "B"}]
    desktop.select(desktop.open(nodes, [(0, 1, {"interaction": "pd", "score": 0.5})]), {"B"})
    text = cyflux("doctor", "--url", desktop.url).stdout
    assert "2 nodes, 1 edge" in text
    assert "pd read as directed, transcriptional" in text
    report = json.loads(cyflux("doctor", "--url", desktop.url, "--json").stdout)
    assert (report["selected"], report["node_numbers"], report["edge_numbers"]) == (
        1,
        ["drug"],
        ["score"],
    )


def test_requests_do_not_grow_with_the_network(standin):
    desktop, counts = Desktop(standin.url), []
    for size in (3, 300):
        nodes = [{"name": f"n{k}"} | {f"c{c}": 1.0 for c in range(size // 10)} for k in range(size)]
        desktop.open(nodes, [(k - 1, k, {}) for k in range(1, size)])
        standin.session.filters.clear()
        standin.log.clear()
        network = cyplugin.pull(standin.url, direction="directed")
        assert {method for method, _ in standin.log} == {"GET"}
        cyplugin.flux(network, {f"n{k}": k % 3 - 1.0 for k in range(size)}).push()
        counts.append(len(standin.log))
        cyplugin.clean(standin.url)
    assert counts[1] <= counts[0] + 2  # the larger has edges to bend and to hide, in each view


def test_a_network_is_pulled_by_its_name_or_suid(desktop):
    first = desktop.open([{"name": "A"}, {"name": "B"}], [(0, 1, {"interaction": "pp"})], " a/b?")
    current = desktop.open_pathway()
    for wanted in (first, str(first), f"{desktop.tag} a/b?"):
        assert list(cyplugin.pull(desktop.url, network=wanted).names) == ["A", "B"]
    assert desktop.current() == current
    with pytest.raises(cyplugin.InputError, match=f"no network 'absent'.*{desktop.tag}"):
        cyplugin.pull(desktop.url, network="absent")


def test_a_name_that_two_networks_have_is_not_guessed(desktop):
    twins = desktop.open_pathway(), desktop.open_pathway()
    with pytest.raises(cyplugin.InputError, match=f"Several networks.*{twins[0]}"):
        cyplugin.pull(desktop.url, network=desktop.tag)
