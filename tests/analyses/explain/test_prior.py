"""From edges to arcs and sites' effects. The networks and their PubMed IDs are invented."""

import pandas as pd
import pytest

import cyplugin
from cyplugin.analyses.explain.prior import prior_knowledge
from cyplugin.model.sites import Site

ADDS, REMOVES = "phosphorylation", "dephosphorylation"


def prior_of(*rows, target="T"):
    """Each row has a source, sign, mechanism, site and references. All act on one target."""
    columns = ["source", "sign", "mechanism", "site", "references"]
    edges = pd.DataFrame(rows, columns=columns).assign(target=target)
    return prior_knowledge(cyplugin.read_network(edges))


def test_each_site_gets_an_arc_that_weighs_its_distinct_papers():
    prior = prior_of(
        ("K", -1, ADDS, "Thr2;Tyr4", "KEA:7;HPRD:7;KEA:8"),
        ("P", 1, REMOVES, "Y4", ""),
        ("B", -1, "binding", "", "1|2|3"),
    )
    assert prior.sites == [Site("T", 2), Site("Y", 4)]
    assert prior.edges.indices.tolist() == [0, 0, 1, 2]
    assert prior.arcs.site.tolist() == [0, 1, 1, -1]
    assert prior.arcs.sign.tolist() == [1, 1, -1, -1]
    assert prior.arcs.weight.tolist() == [2, 2, 1, 3]


@pytest.mark.parametrize("is_borrowed", [False, True])
@pytest.mark.parametrize(
    ("mechanism", "sign", "effect"),
    [(ADDS, 1, 1), (ADDS, -1, -1), (REMOVES, 1, -1), (REMOVES, -1, 1), (ADDS, 0, 0)],
)
def test_a_sites_effect_follows_from_its_enzymes(mechanism, sign, effect, is_borrowed):
    rows = [("E", 0 if is_borrowed else sign, mechanism, "S1", ""), ("E", sign, "", "", "")]
    assert prior_of(*rows[: 1 + is_borrowed]).arcs.site_effect.tolist() == [effect]


def test_edges_that_say_the_same_share_an_arc_and_pool_their_evidence():
    rows = [("S1", 0, "HPRD;Signor;KEA", "1;2"), ("S1", -1, "SIGNOR", "2;3"), ("S2", 0, "Lab", "")]
    edges = pd.DataFrame(rows, columns=["site", "sign", "databases", "references"])
    prior = prior_knowledge(cyplugin.read_network(edges.assign(source="K", target="T")))
    assert prior.papers.tolist() == [3, 0]
    assert prior.databases.tolist() == [2, 1]
    assert prior.states_effect.tolist() == [True, False]


def votes(*signs, site="S1"):
    """Return unsigned kinases of a site, each with a parallel edge that has a sign."""
    return [
        row
        for k, sign in enumerate(signs)
        for row in ((f"K{k}", 0, ADDS, site, ""), (f"K{k}", sign, "", "", ""))
    ]


@pytest.mark.parametrize(
    ("rows", "effect"),
    [
        ([("A", -1, ADDS, "S1", ""), *votes(1, 1, 1)], -1),
        ([("A", -1, ADDS, "S1", ""), ("B", 1, ADDS, "S1", ""), *votes(1, 1)], 0),
        (votes(1, 1, 0), 1),
        (votes(1, 1, 1, -1), 0),
        ([("K", 0, ADDS, "S1", ""), ("K", -1, "transcriptional regulation", "", "")], 0),
    ],
    ids=["own", "own disputed", "borrowed", "borrowed disputed", "not by transcription"],
)
def test_own_signs_decide_and_then_borrowed_ones_that_all_agree(rows, effect):
    assert prior_of(*rows).arcs.site_effect.tolist() == [effect]


def test_a_well_known_effect_settles_own_signs_that_are_split():
    rows = ("EGFR", 1, ADDS, "Y1092", ""), ("PTPRJ", 1, "dephosphorylation", "Y1092", "")
    assert prior_of(*rows, target="EGFR").arcs.site_effect.tolist() == [1]


def test_a_sign_that_two_databases_dispute_is_none_whichever_has_more_papers():
    rows = ("A", 1, "binding", "", "1;2;3;4;5"), ("A", -1, "binding", "", "6")
    assert prior_of(*rows).arcs.sign.tolist() == [0]


def test_a_gtpase_phosphorylates_nothing_but_keeps_its_other_edges():
    rows = [("HRAS", "JUN", ADDS, "Ser63"), ("HRAS", "RAF1", "binding", "")]
    edges = pd.DataFrame(rows, columns=["source", "target", "mechanism", "residue"]).assign(
        sign=1, source_type="protein", target_type="protein", source_id="", target_id=""
    )
    prior = prior_knowledge(cyplugin.read_network(edges))
    assert prior.network.labels[prior.arcs.target].tolist() == ["RAF1"]


def test_a_well_known_effect_overrules_a_borrowed_one():
    assert prior_of(*votes(1, site="S296"), target="RAF1").arcs.site_effect.tolist() == [-1]


@pytest.mark.parametrize(
    ("enzyme", "sites", "kept"),
    [
        ("MAPK3", "S1;T2;S3;Y4", "S1 T2 S3"),
        ("SRC", "Y1;Y2;Y3;S4", "Y1 Y2 Y3"),
        ("MAP2K1", "S1;T2;S3;Y4", "S1 T2 S3 Y4"),
        ("X", "S1;S2;Y3", "S1 S2"),
        ("X", "S1;Y3", "S1 Y3"),
        ("MAPK3", "Y705", ""),
        ("DDR1", "T1;T2;Y3", "Y3"),
    ],
)
def test_an_enzyme_keeps_to_its_kind_of_residue(enzyme, sites, kept):
    assert " ".join(map(str, prior_of((enzyme, 1, ADDS, sites, "")).sites)) == kept


def test_sites_without_a_mechanism_are_a_kinases():
    arcs = prior_of(("K", -1, "", "S1", "")).arcs
    assert (arcs.sign.tolist(), arcs.site_effect.tolist()) == ([1], [-1])


def test_of_omnipaths_sites_only_those_of_curated_enzymes_count():
    rows = [
        ("MTOR", 1, "PhosphoSite;ProtMapper"),
        ("MTOR", 2, "PhosphoNetworks"),
        ("MTOR", 3, "HPRD_MIMP;MIMP;KEA"),
        ("MTOR", 4, "NextYearsPredictor"),
        ("AKT1S1", 5, "SIGNOR"),
    ]
    edges = pd.DataFrame(rows, columns=["enzyme", "residue_offset", "sources"])
    edges = edges.assign(substrate="T", residue_type="S", modification=ADDS)
    assert prior_knowledge(cyplugin.read_network(edges)).sites == [Site("S", 1)]
    unnamed = prior_knowledge(cyplugin.read_network(edges.drop(columns="sources")))
    assert len(unnamed.sites) == 4


@pytest.mark.parametrize(
    ("consensus", "curated", "expected"),
    [(True, -1, -1), (True, 1, 0), (True, 0, 0), (False, -1, 0)],
    ids=["both inhibit", "they differ", "no second sign", "no consensus"],
)
def test_a_second_network_settles_a_dispute_by_siding_with_the_consensus(
    consensus, curated, expected
):
    pair = pd.DataFrame({"source": ["TSC2"], "target": "RHEB"})
    split = pair.assign(is_directed=True, is_stimulation=True, is_inhibition=True)
    split = split.assign(consensus_stimulation=False, consensus_inhibition=consensus)
    split.to_csv("split.csv", index=False)
    pair.assign(sign=curated, directed=True).to_csv("curated.csv", index=False)
    arcs = prior_knowledge(cyplugin.read_network("split.csv+curated.csv")).arcs
    assert set(arcs.sign) == {expected}


def test_a_sign_that_omnipaths_sources_dispute_is_none():
    edges = pd.DataFrame({"source": ["A", "B"], "target": "T", "is_inhibition": [True, False]})
    edges = edges.assign(is_directed=True, is_stimulation=True, consensus_stimulation=True)
    network = cyplugin.read_network(edges)
    assert network.interactions.sign.tolist() == [1, 1]
    assert prior_knowledge(network).arcs.sign.tolist() == [0, 1]
