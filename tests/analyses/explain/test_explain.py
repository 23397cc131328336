"""Small invented cases, whose answers can be read off their few edges."""

import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import cyplugin
from cyplugin.outputs.folder.reading import read_views
from cyplugin.views.filters import apply

COLUMNS = ["source", "target", "sign", "mechanism", "residue"]
CASCADE = pd.DataFrame(
    [
        ("PDPK1", "AKT1", 1, "phosphorylation", "Thr308"),
        ("AKT1", "GSK3B", -1, "phosphorylation", "Ser9"),
        ("SRC", "GSK3B", 1, "phosphorylation", "Tyr216"),
        ("AKT1", "TSC2", -1, "phosphorylation", "Thr1462"),
        ("TSC2", "RHEB", -1, "binding", ""),
        ("RHEB", "MTOR", 1, "binding", ""),
        ("MTOR", "RPS6KB1", 1, "phosphorylation", "Thr412"),
        ("PHLPP1", "RPS6KB1", -1, "dephosphorylation", "Thr390"),
        ("GSK3B", "MYC", -1, "destabilization", ""),
        ("MYC", "CCND1", 1, "transcriptional regulation", ""),
    ],
    columns=COLUMNS,
)
PANEL = {"AKT1_pT308": -2, "GSK3B_pS9": -1, "GSK3B_pY216": -1, "TSC2_pT1462": 1, "AKT1": 0.1}
PANEL |= {"RPS6KB1_pT389": 1, "MYC": -1, "CCND1": 0.1}


def explain(values, network=CASCADE, **options):
    table = values if isinstance(values, pd.DataFrame) else pd.Series(values, name="drug") * 1.0
    return cyplugin.explain(network, table, scale="log2", **options)


def verdicts(result, condition="drug"):
    edges = result.edges.set_index(["source_feature", "target_feature"])
    return edges[f"verdict_{condition}"].loc[lambda cells: cells != ""].to_dict()


def test_an_arrow_ends_on_the_site_that_the_network_names():
    result = explain(PANEL)
    assert verdicts(result) == {
        ("AKT1_pT308", "GSK3B_pS9"): "agrees",
        ("AKT1_pT308", "TSC2_pT1462"): "conflicts",
        ("TSC2_pT1462", "RPS6KB1_pT389"): "agrees",
        ("GSK3B_pS9", "MYC"): "agrees",
        ("GSK3B_pY216", "MYC"): "conflicts",
    }
    longer = result.edges.query("not direct").iloc[0]
    assert longer["route"] == "TSC2 pT1462 -> TSC2 -> RHEB -> MTOR -> RPS6KB1 pT389"
    assert "RPS6KB1 T389 as T412" in str(result)
    assert result.to_networkx()["AKT1_pT308"]["GSK3B_pS9"]["target"] == "GSK3B"
    assert pickle.loads(pickle.dumps(result)).views[0].shown.sum() == 4  # GSK3B has one to MYC


@pytest.mark.parametrize(("written", "is_matched"), [("GSK3B_pS10", True), ("GSK3B S10", False)])
def test_only_an_antibody_is_renumbered(written, is_matched):
    source = written.replace("GSK3B", "AKT1").replace("S10", "T308")
    assert bool(verdicts(explain({source: -2, written: -1}))) == is_matched


def test_the_tables_effect_overrules_the_networks():
    table = pd.DataFrame(
        [("a", "AKT1", "T308", "i", -2.0), ("b", "GSK3B", "S9", "", -1.0)],
        columns=["ID", "Symbols", "Sites", "Effect", "drug"],
    )
    assert verdicts(explain(table)) == {("a", "b"): "conflicts"}


def test_two_rows_of_one_site_are_two_nodes_with_no_edge_between():
    network = pd.DataFrame([("SYK", "SYK", 1, "phosphorylation", "Y525")], columns=COLUMNS)
    table = pd.DataFrame({"Gene": "SYK", "Site": ["Y525", "Y525"], "log2FC": [2.0, -1.0]})
    result = explain(table, network)
    assert result.nodes["name"].tolist() == ["SYK Y525", "SYK Y525 (2)"]
    assert result.edges.empty
    assert result.views[0].nodes["role"].tolist() == ["row", "row", "head"]


def test_rna_follows_transcription_and_tells_nothing_of_activity():
    values = {"GSK3B": 1, "MYC": -1, "CCND1": -1}
    both = {("GSK3B", "MYC"): "agrees", ("MYC", "CCND1"): "agrees"}
    assert verdicts(explain(values, measures="protein")) == both
    assert verdicts(explain(values, measures="rna")) == {}
    found = verdicts(explain(values, measures="rna", inhibited="MYC"))
    assert found == {("MYC inhibited", "CCND1"): "agrees"}


@pytest.mark.parametrize(
    "text",
    [
        "AKT1\tphosphorylates\tGSK3B\tm_1\tS389;S21\nPDPK1\tphosphorylates\tAKT1\tm_2\tT450\n",
        "GENE\tKINASE\tKIN_ACC_ID\tKIN_ORGANISM\tSUBSTRATE\tSUB_ACC_ID\tSUB_GENE\tSUB_ORGANISM\t"
        "SUB_MOD_RSD\nAKT1\tAkt1\tP31749\thuman\tGSK3B\tP49841\tGSK3B\thuman\tS389\n",
        "enzyme\tsubstrate\tresidue_type\tresidue_offset\tmodification\tsources\n"
        "AKT1\tGSK3B\tS\t389\tphosphorylation\tSignor;ProtMapper\n"
        "AKT1\tGSK3B\tY\t216\tphosphorylation\tProtMapper;REACH_ProtMapper\n",
    ],
    ids=["CausalPath", "PhosphoSitePlus", "OmniPath"],
)
def test_sites_come_from_each_source_and_effects_from_a_second_network(text, tmp_path):
    (tmp_path / "sites.txt").write_text(text)
    values = {"AKT1_pT450": -2, "GSK3B_pS389": -1, "GSK3B_pY216": 1}
    alone = explain(values, "sites.txt")
    assert alone.edges[["source_feature", "target_feature", "sign"]].values.tolist() == [
        ["AKT1_pT450", "GSK3B_pS389", 0]
    ]
    assert "Nothing says whether a site activates" in str(alone)
    CASCADE.head(1).replace("Thr308", "Thr450").to_csv("effects.csv", index=False)
    both = explain(values, "sites.txt+effects.csv")
    assert verdicts(both) == {("AKT1_pT450", "GSK3B_pS389"): "agrees"}


def test_a_site_takes_its_effect_from_its_enzymes_signed_edge():
    network = pd.DataFrame(
        [
            ("AKT1", "GSK3B", 0, "phosphorylation", "S9"),
            ("AKT1", "GSK3B", -1, "", ""),
            ("PTPN1", "SRC", 0, "dephosphorylation", "Y530"),
            ("PTPN1", "SRC", 1, "", ""),
        ],
        columns=COLUMNS,
    )
    nodes = explain({"GSK3B_pS9": 1, "SRC_pY530": -1}, network).nodes
    assert nodes["effect"].tolist() == ["inhibits", "inhibits"]


def test_on_a_network_without_sites_a_site_stands_for_its_protein():
    table = pd.DataFrame(
        [("a", "AKT1", "S473", "a", -2.0), ("b", "GSK3B", "S9", "i", -1.0)],
        columns=["ID", "Symbols", "Sites", "Effect", "drug"],
    )
    result = explain(table, CASCADE[["source", "target", "sign"]])
    assert verdicts(result) == {("a", "b"): "agrees"}
    assert "names no sites" in str(result)
    usual = explain({"AKT1_pS473": -2, "GSK3B_pS9": 1}, CASCADE[["source", "target", "sign"]])
    assert verdicts(usual) == {("AKT1_pS473", "GSK3B_pS9"): "conflicts"}


def test_a_perturbation_holds_in_its_own_condition():
    table = pd.DataFrame({"first": [-1.0, 1], "second": [-1.0, 0.5]}, ["GSK3B_pS9", "TSC2_pT1462"])
    result = explain(table, inhibited="second=AKT")
    assert verdicts(result, "first") == {}
    assert verdicts(result, "second") == {
        ("AKT inhibited", "GSK3B_pS9"): "agrees",
        ("AKT inhibited", "TSC2_pT1462"): "conflicts",
    }


@pytest.mark.parametrize(("option", "way"), [("inhibited", -1), ("activated", 1)])
def test_no_other_protein_is_credited_with_what_the_treatment_did_to_its_target(option, way):
    network = pd.DataFrame(
        [
            ("PLK1", "MAP2K1", 1, "phosphorylation", "S218"),
            ("PLK1", "MAP2K1", -1, "phosphorylation", "T292"),
            ("MAP2K1", "MAP2K1", 1, "phosphorylation", "S298"),
            ("MAP2K1", "MAPK1", 1, "phosphorylation", "T185"),
        ],
        columns=COLUMNS,
    )
    rows = ["PLK1", "MAP2K1_pS218", "MAP2K1_pT292", "MAP2K1_pS298", "MAPK1_pT185"]
    table = pd.DataFrame(way * 1.0, rows, ["drug", "other"])
    result = explain(table, network, show="drug", **{option: "drug=MAP2K1"})
    upstream, treatment = ("PLK1", "MAP2K1_pS218"), f"MAP2K1 {option}"
    found = verdicts(result)
    assert upstream not in found
    assert verdicts(result, "other")[upstream] == "agrees"
    assert found["PLK1", "MAP2K1_pT292"] == "agrees"  # an inhibiting site, against the treatment
    assert found[treatment, "MAP2K1_pS298"] == found[treatment, "MAPK1_pT185"] == "agrees"
    drawn = result.views[0].edges[result.views[0].shown]
    assert "MAP2K1_pS218" not in set(drawn["target_feature"])
    counts = {own.condition: own.direct.agreeing for own in result.summary.analyses[-1].findings}
    # PLK1 onto T292, and three sites onto MAPK1, of which T292 conflicts. Then one more in each.
    assert counts == {"drug": 4, "other": 4}


def test_a_kinases_activity_is_the_t_value_of_its_sites_and_its_edges_are_not_counted():
    rng, genes = np.random.default_rng(0), [f"G{k}" for k in range(40)]
    rows = [("KIN", gene, 1, "phosphorylation", "S5") for gene in genes[:5]]
    rows += [("PASE", gene, 1, "dephosphorylation", "S5") for gene in genes[5:9]]
    rows += [("FEW", gene, 1, "phosphorylation", "S5") for gene in genes[9:10]]
    rows += [("ANY", gene, 1, "binding", "") for gene in genes[10:]]
    change = rng.normal(0, 0.2, 40) + 2 * (np.arange(40) < 5)
    table = pd.DataFrame({"Gene": genes, "Site": "S5", "drug": change})
    result = explain(table, pd.DataFrame(rows, columns=COLUMNS))
    found = result.tables["regulators"].set_index("name")
    assert found["targets"].to_dict() == {"KIN": 5, "PASE": 4}
    for name, signs in (
        ("KIN", np.r_[[1] * 5, [0] * 35]),
        ("PASE", np.r_[[0] * 5, [-1] * 4, [0] * 31]),
    ):
        z = (change - np.median(change)) / stats.median_abs_deviation(change, scale="normal")
        line, evidence = stats.linregress(signs, np.arcsinh(z / 2)), 2**2 * np.count_nonzero(signs)
        expected = line.slope / line.stderr * np.sqrt(evidence / (evidence + 10))
        assert found.loc[name, "activity_drug"] == pytest.approx(expected, rel=1e-4)
    assert verdicts(result) == {("KIN activity", f"G{k} S5"): "agrees" for k in range(5)}
    assert "Direct links" not in str(result)


def test_several_probes_of_a_gene_are_one_target():
    genes = [f"G{k}" for k in range(12)]
    network = pd.DataFrame({"tf": ["A"] * 5 + ["B"] * 7, "target": genes, "sign": 1})
    change = np.random.default_rng(0).normal(size=12)
    probes = pd.DataFrame({"gene": [*genes, "G0", "G0"], "log2FC": [*change, 1, 2]})
    found = explain(probes, network, measures="rna").tables["regulators"].set_index("name")
    change[0] = (change[0] + 3) / 3
    line = stats.linregress(np.arange(12) < 5, change)
    assert found.loc["A", "targets"] == 5
    assert found.loc["A", "activity_log2FC"] == pytest.approx(line.slope / line.stderr / 11**0.5)


@pytest.mark.parametrize("two", ["2;3", "2|3", "2, 3", "pubmed:2|pubmed:3", "KEA:2;HPRD:2;KEA:3"])
def test_papers_choose_the_route_and_a_filter_reaches_what_the_page_leaves_out(two):
    rows = [
        ("A", "B", 1, "HPRD:1;KEA:1;MIMP:1"),
        ("A", "C", -1, two),
        ("B", "D", 1, "4"),
        ("C", "D", 1, "5"),
    ]
    network = pd.DataFrame(rows, columns=["source", "target", "sign", "references"])
    edge = explain({"A": 1, "D": -1}, network, measures="protein").edges.iloc[0]
    assert (edge["route"], edge["sign"], edge["verdict_drug"]) == ("A -> C -> D", -1, "agrees")
    assert edge["references"] == "A -> C: 2;3 | C -> D: 5"
    view = explain(PANEL, top=1).views[0]
    assert (view.shown.sum(), view.nodes["card"][view.shown_nodes].nunique(), len(view.edges)) == (
        1,
        2,
        4,
    )


@pytest.mark.parametrize(("changed", "sign"), [("B", 1), ("C", -1)])
def test_the_best_route_passes_through_what_changed(changed, sign):
    rows = [("A", "B", 1), ("A", "C", -1), ("B", "D", 1), ("C", "D", 1), ("D", "E", 1)]
    network = pd.DataFrame(rows, columns=COLUMNS[:3])
    result = explain({"A": 0, "B": 0, "C": 0} | {changed: -3}, network, sources="A", targets="D")
    routes = result.tables["routes"]
    assert routes.iloc[0, :5].tolist() == ["A", "D", f"A -> {changed} -> D", sign, 1.25]
    assert routes["sign"].tolist() == [sign, -sign]
    assert (result.views[0].kind, result.views[0].shown.sum()) == ("routes", 4)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"inhibited": "GSK3C"}, "has no gene GSK3C. It has GSK3B"),
        ({"activated": "other=MYC"}, "no condition called 'other'"),
        ({"sources": "AKT1"}, "Routes need both"),
        ({"sources": "MYC", "targets": "AKT1"}, "No route of network leads from MYC to AKT1"),
    ],
)
def test_what_cannot_be_found_is_named(options, message):
    with pytest.raises(cyplugin.InputError, match=message):
        explain(PANEL, **options)


def test_the_command_writes_a_folder_that_repeats(cyflux):
    CASCADE.to_csv("network.csv", index=False)
    pd.Series(PANEL, name="log2FC").rename_axis("antibody").to_csv("table.csv")
    options = "--inhibited", "AKT1", "--from", "PDPK1", "--to", "MYC", "--out", "first"
    run = cyflux("explain", "network.csv", "--data", "table.csv", *options)
    assert run.returncode == 0, run.stderr
    assert "PDPK1 -> AKT1 -| GSK3B -| MYC" in " ".join(run.stdout.split())
    assert list(pd.read_table("first/regulators.tsv"))[:3] == ["name", "kind", "targets"]
    assert cyflux("rerun", "first", "--out", "second").returncode == 0


def test_each_condition_opens_on_its_own_links_saved_or_in_cytoscape(desktop):
    rows = ["AKT1_pT308", "GSK3B_pS9", "TSC2_pT1462", "MYC", "CCND1"]
    drugs = {"a": [-2, -1, -1, 0, 0], "b": [0, 0, 0, 1, 1], "c": [0, 0, 0, 0, 1]}
    result = explain(pd.DataFrame(drugs, rows, dtype=float))
    result.push(desktop.url)
    saved = read_views(result.save("saved"))[0]
    assert "conflicts with the data" in Path("saved/network.cx2").read_text(encoding="utf-8")
    cards = {*rows[:3], "AKT1 (protein)", "GSK3B (protein)", "TSC2 (protein)"}
    expected = [
        ("b", {"MYC", "CCND1"}, "1 link between changes in b"),
        ("c", cards - {"AKT1_pT308"}, "no link between changes in c"),
        ("a", cards, "2 links between changes in a"),
    ]
    for name, nodes, caption in expected:
        for shown in (
            apply(saved, {"condition": name}),
            cyplugin.filter(desktop.url, condition=name),
        ):
            assert set(shown.view.nodes["name"][shown.nodes]) == nodes
            assert shown.view.caption == [caption]


def test_findings_call_a_condition_by_its_title_which_also_chooses_it():
    table = pd.DataFrame({"log2FC_drug": PANEL, "log2FC_other": PANEL})
    result = explain(table, show="other")
    assert "Found     In other, " in str(result.summary)
    assert result.views[0].caption[0].endswith(" in other")


def test_too_few_genes_to_judge_a_factor_by_is_said():
    summary = explain({"MYC": 2, "CCND1": 1}, measures="rna").summary
    assert "no factor has 5 of them" in summary.notes[0]


def test_the_best_of_several_conditions_is_held_to_the_fdr_across_them():
    table = pd.DataFrame({"log2FC drug": PANEL, "padj drug": 0.001})
    table = table.assign(**{"log2FC idle": pd.Series(PANEL) / 100, "padj idle": 0.9})
    best, idle = (found.direct for found in explain(table).summary.analyses[-1].findings)
    assert best.fdr == pytest.approx(stats.false_discovery_control([best.p, idle.p])[0])
    assert best.fdr > best.p
