"""From edges to arcs and sites' effects. The networks and their PubMed IDs are invented."""

import pandas as pd
import pytest

import cyplugin
from cyplugin.analyses.explain.prior import prior_knowledge
from cyplugin.model.sites import Site

ADDS, REMOVES = "phosphorylation", "dephosphorylation"


def prior_of(*rows):
    """Each row has a source, sign, mechanism, site and references. All act on T."""
    columns = ["source", "sign", "mechanism", "site", "references"]
    edges = pd.DataFrame(rows, columns=columns).assign(target="T")
    return prior_knowledge(cyplugin.read_network(edges))


def test_each_site_gets_an_arc_that_weighs_its_distinct_papers():
    prior = prior_of(
        ("K", -1, ADDS, "Thr2;Tyr4", "KEA:7;HPRD:7;KEA:8"),
        ("P", 1, REMOVES, "Y4", ""),
        ("B", -1, "binding", "", "1|2|3"),
    )
    assert prior.sites == [Site("T", 2), Site("Y", 4)]
    assert prior.edge_of_arc.tolist() == [0, 0, 1, 2]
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


def votes(*signs_and_papers):
    """Return unsigned kinases of S1, each with a parallel edge that has a sign."""
    return [
        row
        for k, (sign, papers) in enumerate(signs_and_papers)
        for row in ((f"K{k}", 0, ADDS, "S1", papers), (f"K{k}", sign, "", "", ""))
    ]


@pytest.mark.parametrize(
    ("rows", "effect"),
    [
        ([("A", -1, ADDS, "S1", ""), *votes((1, ""), (1, ""), (1, ""))], -1),
        ([("A", -1, ADDS, "S1", ""), ("B", 1, ADDS, "S1", ""), *votes((1, ""), (1, ""))], 0),
        (votes((1, ""), (1, ""), (1, ""), (-1, "1;2;3;4;5;6;7;8;9")), 1),
        (votes((1, "1"), (-1, "2;3;4")), -1),
        (votes((1, "1"), (-1, "2;3")), 0),
        (votes((1, "1"), (-1, "A:2;B:2;C:2")), 0),
        ([("K", 0, ADDS, "S1", ""), ("K", -1, "transcriptional regulation", "", "")], 0),
    ],
    ids=["own", "disputed", "vote", "papers", "too close", "one paper", "not by transcription"],
)
def test_own_signs_decide_then_a_vote_of_borrowed_ones_then_papers(rows, effect):
    assert prior_of(*rows).arcs.site_effect.tolist() == [effect]


def test_sites_without_a_mechanism_are_a_kinases():
    arcs = prior_of(("K", -1, "", "S1", "")).arcs
    assert (arcs.sign.tolist(), arcs.site_effect.tolist()) == ([1], [-1])
