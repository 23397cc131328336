"""Evidence in every analysis. The small network and its PubMed IDs are invented."""

import pandas as pd
import pytest

import cyplugin
from cyplugin.outputs.folder.reading import read_views
from cyplugin.views.filters import apply
from tests.bridge.test_push import passes

NETWORK = pd.DataFrame(
    [
        ("A", "B", 1, "1;2", "HPRD"),
        ("A", "B", 1, "2;3", "SIGNOR"),
        ("B", "C", 1, "4;5;6;7", "KEA"),
        ("C", "D", -1, "8", "Lab"),
        ("A", "E", 1, "", "Wang"),
    ],
    columns=["source", "target", "sign", "references", "sources"],
)
VALUES = {"A": 1.0, "B": 2.0, "D": -1.0, "E": 0.5}
PANEL = "EGFR ERBB2 KRAS BRAF MAP2K1 MAPK1 PIK3CA PTEN AKT1 MTOR TP53 MDM2 MYC RB1 CDKN1A"


def drawn(view, edges):
    return set(map(" ".join, view.nodes["name"].to_numpy()[view.pairs[edges]]))


@pytest.mark.parametrize("analysis", [cyplugin.reduce, cyplugin.explain])
def test_a_route_has_the_evidence_of_its_least_studied_step(analysis):
    edges = analysis(NETWORK, VALUES, measures="protein").edges
    assert edges[["source", "target", "papers", "databases"]].values.tolist() == [
        ["A", "B", 3, "HPRD;SIGNOR"],
        ["A", "E", 0, "Wang"],
        ["B", "D", 1, "Lab"],
    ]


def test_tables_of_the_networks_own_edges_have_each_ones_evidence():
    conditions = pd.DataFrame({"one": VALUES, "two": pd.Series(VALUES) * -1})
    for result in (
        cyplugin.flux(NETWORK, VALUES),
        cyplugin.compare(NETWORK, conditions),
        cyplugin.augment(NETWORK, others=[NETWORK.tail(1).assign(target="F")]),
    ):
        assert result.edges["papers"].tolist()[:5] == [2, 2, 4, 1, 0]
        assert result.edges["databases"][2] == "KEA"
        assert "papers" in result.views[0].edges


@pytest.mark.parametrize(
    ("analysis", "expected"),
    [(cyplugin.reduce, {"A B"}), (cyplugin.explain, {"A B"}), (cyplugin.flux, {"A B", "B C"})],
)
def test_a_filter_keeps_the_well_documented_edges(analysis, expected):
    result = analysis(NETWORK, VALUES, measures="protein")
    for view in (result.views[0], read_views(result.save("saved"))[0]):
        assert drawn(view, apply(view, {"min_papers": 3, "rank": 99}).edges) == expected


def test_in_cytoscape_the_command_and_the_filter_panel_keep_the_same_edges(desktop, cyflux):
    suid = cyplugin.reduce(NETWORK, VALUES, measures="protein").push(desktop.url).networks[0].suid
    rows, slider = desktop.rows(suid, "edge"), desktop.filter("CyFlux by papers")
    expected = {row["SUID"] for row in rows if row["cyflux::papers"] >= 3}
    assert len(expected) == 1 < len(desktop.visible_edges(suid))
    slider["transformers"][0]["parameters"]["criterion"][0] = 3
    assert {row["SUID"] for row in rows if passes(slider, row)} == expected
    cyflux("filter", "--url", desktop.url, "--min-papers", "3")
    assert desktop.visible_edges(suid) == expected


def test_a_network_without_papers_says_so():
    (view,) = cyplugin.reduce(NETWORK[["source", "target"]], VALUES).views
    with pytest.raises(cyplugin.InputError, match="no papers"):
        apply(view, {"min_papers": 1})


def sites(*rows):
    return pd.DataFrame(rows, columns=["source", "target", "sign", "site", "references"])


def test_a_link_to_a_site_cites_that_sites_papers_if_it_has_any():
    network = sites(
        ("U", "K", 1, "T1", ""),
        ("K", "X", 1, "S1", "1"),
        ("K", "X", 1, "S2", "2;3"),
        ("K", "X", 1, "S3", ""),
    )
    values = dict.fromkeys(["K_pT1", "X_pS1", "X_pS2", "X_pS3"], -1.0)
    references = cyplugin.explain(network, values, scale="log2").edges["references"]
    assert references.tolist() == ["K -> X: 1", "K -> X: 2;3", "K -> X: 1;2;3"]


@pytest.mark.parametrize(("kinase", "verdict"), [("K", ""), ("Other", "conflicts")])
def test_two_sites_of_one_kinase_do_not_conflict(kinase, verdict):
    network = sites(("K", "A", -1, "S1", ""), ("A", "B", 1, "S2", ""), (kinase, "B", 1, "S2", ""))
    edges = cyplugin.explain(network, {"A_pS1": 1.0, "B_pS2": 1.0}, scale="log2").edges
    assert edges["verdict_value"].tolist() == [verdict]


def test_on_omnipath_the_textbooks_cascade_comes_first(mirror):
    result = cyplugin.reduce("omnipath", measured=PANEL.split())
    (view,) = result.views
    assert {"KRAS BRAF", "BRAF MAP2K1", "MAP2K1 MAPK1"} <= drawn(view, view.shown)
    assert "KRAS -> BRAF" not in set(result.edges["route"])
    (view,) = cyplugin.reduce(
        "omnipath", measured=[*PANEL.split()[:12], "NRAS", "RAF1", "SRC"]
    ).views
    assert {"KRAS BRAF", "BRAF MAP2K1", "KRAS RAF1"} <= drawn(view, view.shown)

    values = {"SRC_pY419": 3.0, "MAPK1_pT185": 2.0, "RAF1_pS296": 1.0, "STAT3_pY705": 1.0}
    values |= {"MAPK3_pT202": 2.0, "AKT1S1_pS183": 1.0, "EIF4EBP1_pS65": 1.0}
    result = cyplugin.explain("omnipath", values, scale="log2", sources="EGFR", targets="MAPK1")
    best = "EGFR -> GRB2 -> SOS1 -> HRAS -> RAF1 -> MAP2K1 -> MAPK1"
    assert result.tables["routes"]["route"][0] == best
    assert result.nodes.set_index("name")["effect"]["RAF1_pS296"] == "inhibits"
    edges = result.edges.set_index(["source_feature", "target_feature"])
    assert edges["verdict_value"].get(("AKT1S1_pS183", "EIF4EBP1_pS65")) != "conflicts"
    assert edges["verdict_value"].get(("MAPK3_pT202", "STAT3_pY705"), "") == ""
