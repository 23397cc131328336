"""Experiments whose answer is known, and the same with their values shuffled."""

from itertools import pairwise

import numpy as np
import pandas as pd
import pytest

import cyplugin
from cyplugin.views.filters import apply


@pytest.fixture(scope="module")
def data(shared):
    return shared / "data"


@pytest.fixture(scope="module")
def signor(data):
    return cyplugin.read_network(data / "networks/signor_direct.tsv.gz")


@pytest.fixture(scope="module")
def collectri(data):
    return cyplugin.read_network(data / "networks/collectri.csv")


def agreeing(edges, condition, ends=("source_feature", "target_feature")):
    return set(map(tuple, edges.loc[edges[f"verdict_{condition}"] == "agrees", list(ends)].values))


def findings(result):
    return {found.condition: found for found in result.summary.analyses[-1].findings}


def test_an_akt_inhibitor_lowers_akt_and_through_it_gsk3_tsc2_s6k_and_s6(data, signor):
    result = cyplugin.explain(signor, data / "perturbation/korkut_single_drugs.tsv")
    view = result.views[0]
    chain = ["AKT_pS473", "TSC2_pT1462", "p70S6K_pT389", "S6_pS235"]
    expected = {*pairwise(chain), ("AKT_pS473", "GSK_pS9")}
    assert expected <= agreeing(view.edges[view.shown], "AKTi")
    assert view.nodes.set_index("name").loc["AKT_pS473", "value_AKTi"] == -2.841
    expected = {("MEK_pS217", "MAPK_pT202"), ("p27", "Rb_pS807")}
    assert expected <= agreeing(apply(view, {"condition": "MEKi"}).as_view().edges, "MEKi")
    assert ("MEK_pS217", "MAPK_pT202") in agreeing(result.edges, "BRAFi")
    assert ("p70S6K_pT389", "S6_pS235") in agreeing(result.edges, "mTORi")
    counts = findings(result)["AKTi"].direct
    assert counts.agreeing > 2 * max(counts.agreeing_by_chance, counts.conflicting)
    assert counts.p is None


def test_shuffled_antibodies_agree_no_more_than_chance(data, signor):
    table = pd.read_table(data / "perturbation/korkut_single_drugs.tsv", index_col=0)
    rng = np.random.default_rng(0)
    shuffled = pd.DataFrame(
        {f"s{k}": rng.permutation(table["AKTi"]) for k in range(50)}, table.index
    )
    counts = [found.direct for found in findings(cyplugin.explain(signor, shuffled)).values()]
    agree, conflict = np.sum([(count.agreeing, count.conflicting) for count in counts], axis=0)
    assert 0.35 < agree / (agree + conflict) < 0.65


def test_igf1_acts_through_akt(data, signor):
    table = data / "perturbation/mcf7_igf1_rppa.tsv"
    result = cyplugin.explain(signor, table, control="Serum", scale="ratio")
    assert ("Akt_pS473", "PRAS40_pT246") in agreeing(result.edges, "IGF1-DMSO-15min")


def test_nutlin_puts_tp53_first_and_e2f_last_unless_the_genes_are_shuffled(data, collectri):
    table = pd.read_csv(data / "expression/mcf7_IR_nutlin_9h_deseq2.csv.gz", index_col=0)
    result = cyplugin.explain(collectri, table)
    ranked, view = result.tables["regulators"]["name"], result.views[0]
    assert ranked.iloc[0] == "TP53"
    assert set(ranked.tail(4)) == {"E2F1", "E2F3", "E2F4", "MYC"}
    relatives = result.tables["regulators"].set_index("name").loc[["TP53", "TP63", "TP73"]]
    assert set(relatives["leader_log2FoldChange"]) == {"TP53"}
    assert "TP63 activity" not in set(view.nodes["name"])
    own = result.nodes.set_index("name").loc["TP63 activity"]
    assert own["value_log2FoldChange"] == pytest.approx(table.loc["TP63", "log2FoldChange"])
    assert own["target_mean_log2FoldChange"] > 0
    drawn = agreeing(view.edges[view.shown], "log2FoldChange")
    assert {("TP53 activity", "CDKN1A"), ("TP53 activity", "MDM2")} <= drawn
    genes = view.nodes[view.shown_nodes].query("kind == 'rna'")["name"]
    assert (table.loc[genes, "baseMean"] < 10).mean() < 0.1

    shuffled = table.set_axis(np.random.default_rng(0).permutation(table.index))
    activity = cyplugin.explain(collectri, shuffled).tables["regulators"].set_index("name")
    assert abs(activity.loc["TP53", "activity_log2FoldChange"]) < 3
    assert activity["fdr_log2FoldChange"].min() > 0.05


def test_dexamethasone_is_led_by_its_receptor_and_not_by_an_unexpressed_one(data, all_genes):
    counts, sheet = data / "studies/airway_counts.csv.gz", data / "studies/airway_samples.csv"
    result = cyplugin.explain("collectri", counts, samples=sheet, group="dex", block="celltype")
    found = result.tables["regulators"].set_index("name")
    assert found.index[0] == found["leader_treated"].iloc[0] == "NR3C1"
    assert found.loc["NR3C1", "fdr_treated"] < 0.05
    assert found.loc["PGR", "undetected"]
    assert "PGR" not in set(found["leader_treated"])


def test_egf_is_led_by_egfr_and_mek_and_lck_is_an_echo(data, mirror):
    sites, sheet = data / "studies/egf_sites.csv.gz", data / "studies/egf_samples.csv"
    result = cyplugin.explain("omnipath", sites, samples=sheet, group="time")
    found = result.tables["regulators"].set_index("name")
    for time in ("2min", "4min", "8min"):
        first, second = (text.split()[0] for text in findings(result)[time].more_active[:2])
        assert (first, second[:5]) == ("EGFR", "MAP2K")
    assert set(found.loc[["LCK", "HCK", "INSR"], "leader_2min"]) == {"EGFR"}
    assert "LCK" not in set(found.filter(like="leader_").stack())
    assert "At FDR" not in str(result)  # of edges, which outnumber the changes


def test_insulin_acts_through_akt_and_aicar_through_ampk_even_together(data, all_sequences):
    found = cyplugin.explain("omnipath", data / "studies/rat_l6_sites.csv.gz").tables["regulators"]
    found = found.set_index("name")
    assert list(found[["activity_Ins", "activity_AICAR"]].idxmax()) == ["AKT1", "PRKAA1"]
    assert list(found.loc[["AKT1", "PRKAA1"], "leader_AICARIns"]) == ["AKT1", "PRKAA1"]


def test_tp53_acts_on_cdkn1a_unless_it_is_knocked_down(data, collectri):
    result = cyplugin.explain(
        collectri,
        data / "expression/GSE100099_raw_counts.tsv.gz",
        id_map=data / "annotation/human_gene_ids.tsv.gz",
        samples=data / "expression/GSE100099_samples.tsv",
        group=["arm", "hours"],
        columns=["IR_nutlin_9", "p53sh_IR_4"],
    )
    edge = result.edges.set_index(["source", "target"]).loc["TP53", "CDKN1A"]
    assert edge["verdict_IR_nutlin_9"] == "agrees"
    assert edge["fdr_IR_nutlin_9"] < 0.05
    assert result.tables["regulators"].iloc[0]["fdr_IR_nutlin_9"] < 0.05
    for table in (result.edges, result.tables["regulators"]):
        assert not (table["fdr_p53sh_IR_4"] <= 0.05).any()
    assert not agreeing(result.edges, "p53sh_IR_4")


def test_influenza_wakes_interferon_factors_and_like_mice_show_nothing(data, collectri):
    counts = pd.read_csv(data / "perturbation/mouse_cerebellum_counts.csv.gz", index_col=0)
    sheet = pd.read_csv(data / "perturbation/mouse_cerebellum_samples.csv")
    result = cyplugin.explain(collectri, counts, samples=sheet, group="time", block="sex")
    ranked = result.tables["regulators"].nlargest(8, "activity_Day4")["name"]
    assert {"IRF3", "IRF9", "STAT1", "STAT2"} <= set(ranked)

    like = sheet.query("time == 'Day0'")[["sample"]].assign(
        group=["control", "other"] * 3 + ["other"]
    )
    result = cyplugin.explain(collectri, counts, samples=like)
    assert not agreeing(result.edges, "other")
    assert not (result.edges["fdr_other"] <= 0.05).any()


def test_the_platelet_map_fits_a_page_and_sides_with_causalpath(data, signor):
    folder = data / "perturbation"
    samples = pd.read_table(folder / "gpvi_phosphosites.tsv.gz", nrows=0).columns[5:]
    sheet = pd.DataFrame({"group": np.where(samples.str[0] == "R", "resting", "active")}, samples)
    result = cyplugin.explain(signor, folder / "gpvi_phosphosites.tsv.gz", samples=sheet)
    causal, conflicting = (
        {tuple(line.split("\t")[0:3:2]) for line in path.read_text().splitlines()}
        for path in (
            folder / "gpvi_causalpath_causative.sif",
            folder / "gpvi_causalpath_conflicting.sif",
        )
    )
    edges = result.edges.query("direct and not source_feature.str.endswith(' activity')")
    ours = agreeing(edges, "active", ("source", "target"))
    assert len(ours & causal) >= 24
    assert len(ours & conflicting - causal) <= 1

    # Every arrow on the page ends on a site that SIGNOR gives for that enzyme.
    view, known = result.views[0], pd.read_table(data / "networks/signor_direct.tsv.gz")
    assert 20 <= view.nodes["card"][view.shown_nodes].nunique() <= 30
    known = set(zip(known["source"], known["target"], known["residue"].str[3:], strict=True))
    nodes = result.nodes.set_index("name")
    for source, target in (
        view.edges[view.shown].query("direct")[["source_feature", "target_feature"]].values
    ):
        enzymes, (genes, sites) = (
            nodes.loc[source, "genes"].split(),
            nodes.loc[target, ["genes", "known_sites"]],
        )
        assert any(
            (a, b, s[1:]) in known for a in enzymes for b in genes.split() for s in sites.split()
        )


def test_omnipath_by_name_brings_its_sites(data, mirror):
    result = cyplugin.explain("omnipath", data / "perturbation/korkut_single_drugs.tsv")
    expected = {
        ("AKT_pS473", "GSK_pS9"),
        ("AKT_pS473", "TSC2_pT1462"),
        ("p70S6K_pT389", "S6_pS235"),
    }
    view = result.views[0]
    assert expected <= agreeing(view.edges[view.shown], "AKTi")
    # Some of OmniPath's sources have TSC2 activating RHEB.
    assert ("TSC2_pT1462", "p70S6K_pT389") not in agreeing(result.edges, "AKTi")
    assert (
        result.edges.query("direct and source == 'RPS6KB1'")["references"]
        .str.contains(r"\d{7}")
        .any()
    )


def test_the_usual_effects_of_sites_are_those_of_signor_and_md_anderson(data, signor):
    antibodies = pd.read_table(data / "perturbation/mdacc_antibodies.tsv").dropna()
    antibodies = antibodies.drop_duplicates("Preferred ID")
    table = antibodies[["Symbols", "Sites"]].assign(ID=antibodies["Preferred ID"], log2FC=1.0)
    plain = data / "networks/omnipath_signed_directed.tsv"
    ours, signors = (
        cyplugin.explain(n, table).nodes.set_index("name")["effect"] for n in (plain, signor)
    )
    theirs = antibodies.set_index("Preferred ID")["Effect"].map({"a": "activates", "i": "inhibits"})
    # That list has ACC S79, BAD S112 and YAP S127 as activating, and SHP2 Y542 as inhibiting.
    for other, differing in ((signors, 0), (theirs, 4)):
        both = pd.concat([ours, other], axis=1).replace("", None).dropna().to_numpy()
        assert len(both) > 40
        assert (both[:, 0] != both[:, 1]).sum() == differing


def test_deleting_gal4_or_its_inhibitor_moves_gal4_in_yeast(data):
    folder = data / "cytoscape"
    result = cyplugin.explain(folder / "galFiltered.sif", folder / "galExpData.csv", measures="rna")
    found = findings(result)
    assert found["gal4RGexp"].less_active[0].startswith("GAL4 ")
    activity = result.tables["regulators"].set_index("name")["activity_gal80Rexp"]
    assert activity.idxmax() == "YPL248C"  # GAL4


def test_a_pathways_drawing_comes_first(data):
    pathway = data / "cytoscape/WP707_dna_damage_response.gpml"
    for table in (
        "expression/mcf7_IR_nutlin_9h_deseq2.csv.gz",
        "perturbation/korkut_single_drugs.tsv",
    ):
        assert cyplugin.explain(pathway, data / table).views[0].drawing is not None
