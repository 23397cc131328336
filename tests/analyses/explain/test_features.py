"""A table's features as nodes of the response map. The values are invented."""

import pandas as pd
import pytest

import cyplugin


def explained(edges, values):
    columns = ["source", "target", "sign", "site"][: len(edges[0])]
    return cyplugin.explain(pd.DataFrame(edges, columns=columns), values, scale="log2")


def test_a_name_with_a_space_is_one_protein():
    result = explained([("p38 MAPK", "ATF2", 1)], {"p38 MAPK": 2.0, "ATF2": 1.0})
    assert result.edges["route"].tolist() == ["p38 MAPK -> ATF2"]


@pytest.mark.parametrize("change", [1.0, -1.0])
def test_well_known_sites_have_their_effects_on_a_network_without_sites(change):
    edges = [("AKT1", "GSK3B", -1), ("AKT1", "RPS6KB1", 1)]
    values = {"AKT1_pS473": 2.0, "GSK3B_pS9": change, "RPS6KB1_pT389": 1.0}
    result = explained(edges, values)
    assert result.nodes["effect"].tolist() == ["activates", "inhibits", "activates"]
    verdicts = result.edges.set_index("target")["verdict_value"]
    assert verdicts["GSK3B"] == ("agrees" if change > 0 else "conflicts")


def test_the_tables_own_effect_overrules_the_networks():
    edges = [("PDPK1", "AKT1", 1, "T308"), ("AKT1", "GSK3B", -1, "S9")]
    table = pd.DataFrame({"gene": ["AKT1", "GSK3B"], "site": ["T308", "S9"], "log2FC": [2, 1]})
    for effect, word, verdict in (("", "activates", "agrees"), ("i", "inhibits", "conflicts")):
        result = explained(edges, table.assign(effect=[effect, ""]))
        assert result.nodes["effect"].tolist() == [word, "inhibits"]
        assert result.edges["verdict_log2FC"].tolist() == [verdict]


def test_a_falling_site_agrees_with_its_falling_kinase_only():
    edges = [("PDPK1", "AKT1", 1, "T308"), ("AKT1", "GSK3B", -1, "S9")]
    for change, verdict in ((-1.0, "agrees"), (1.0, "conflicts")):
        result = explained(edges, {"AKT1_pT308": -2.0, "GSK3B_pS9": change})
        assert result.edges["verdict_value"].tolist() == [verdict]


def test_an_antibodys_site_has_the_same_effect_on_a_paralogue_that_the_network_lacks_it_on():
    edges = [("AKT1", "GSK3B", -1, "S9"), ("GSK3A", "MYC", 1, "T58")]
    table = pd.DataFrame(
        {"gene": ["GSK3A GSK3B", "MYC"], "site": ["S21 S9", "T58"], "log2FC": [2, -1]}
    )
    assert explained(edges, table).edges["verdict_log2FC"].tolist() == ["agrees"]


def test_more_of_a_protein_means_more_of_its_activity():
    edges = [("AKT1", "GSK3B", -1, "S9")]
    result = explained(edges, {"AKT1": 2.0, "GSK3B_pS9": 1.0})
    assert result.edges["verdict_value"].tolist() == ["agrees"]
