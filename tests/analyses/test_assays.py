"""Several tables of one study, in every analysis. All values are invented, but for `shared`."""

import json
import pickle

import numpy as np
import pandas as pd
import pytest
import scipy.stats

import cyplugin
from cyplugin.base.limits import MAX_ASSAYS
from tests.inputs.gpml import gene_list
from tests.samples import write

RING = pd.DataFrame({"source": [*"ABCD"], "target": [*"BCDA"], "interaction": "activates"})


def table(name, **columns):
    pd.DataFrame(columns).rename_axis("gene").to_csv(name)
    return name


@pytest.fixture
def three():
    return [
        table("rna.csv", log2FC={"A": 3.0, "B": -0.5, "C": 0.1}),
        table("proteins.csv", logFC={"A": 1.0, "B": 0.75, "D": -1.0}),
        table("sites.csv", log2_ratio={"A_S10": -2.0, "B_S20": -4.0}),
    ]


@pytest.mark.parametrize(
    ("rule", "values", "by"),
    [
        ("auto", [3, -4, 0.1, -1], ["RNA", "B_S20", "RNA", "protein"]),
        ("total", [1, 0.75, 0.1, -1], ["protein", "protein", "RNA", "protein"]),
        ("site", [-2, -4, 0.1, -1], ["A_S10", "B_S20", "RNA", "protein"]),
        ("mean", [3, -4, 0.1, -1], ["RNA", "sites", "RNA", "protein"]),
    ],
)
def test_a_gene_takes_one_assay_whatever_their_order(three, rule, values, by):
    for tables in (three, three[::-1]):
        nodes = cyplugin.flux(RING, tables, collapse=rule).nodes
        assert nodes.filter(like="value_").squeeze().tolist() == values
        assert nodes["measured_by"].tolist() == by
        assert nodes.filter(like="rows_").iat[0, 0] == "RNA=3*; protein=1*; A_S10=-2*"


@pytest.mark.parametrize("analysis", [cyplugin.flux, cyplugin.reduce, cyplugin.explain])
def test_a_run_keeps_every_table_and_repeats(three, analysis):
    given = [three[0], pd.read_csv(three[1]), three[2]]
    result = pickle.loads(pickle.dumps(analysis(RING, given, measures=[None, "protein", None])))
    assert result.matches["table"].value_counts().tolist() == [3, 3, 2]
    record = json.loads((result.save("out", figure="svg") / "run.json").read_text())
    assert list(record["summary"]["values"]["assays"]) == ["RNA", "protein", "sites"]
    assert cyplugin.rerun("out").summary.repetition.changed_tables == []


def test_conditions_meet_by_name_and_one_that_a_table_lacks_stays_empty():
    rna = table("rna.csv", **{"log2FC_4 h": {"A": 1, "B": -1}, "log2FC_1h": {"A": 2, "B": -2}})
    sites = table("sites.csv", **{"5min": {"C_S1": 3, "D_S1": -3}, "1H": {"C_S1": 4, "D_S1": -4}})
    for analysis in (cyplugin.flux, cyplugin.compare, cyplugin.explain):
        values = analysis(RING, [rna, sites]).nodes.filter(regex="^value_").fillna(0)
        assert values.to_numpy().T.tolist() == [[1, -1, 0, 0], [2, -2, 4, -4], [0, 0, 3, -3]]


@pytest.mark.parametrize(
    ("first", "second", "names", "question"),
    [
        (["a", "b"], ["c", "d"], "rna proteins", "Which conditions are the same"),
        (["KO vs WT"], ["WT vs KO"], "rna proteins", "the opposite"),
        (["log2FC"], ["log2FC"], "rna_drug rna_heat", "different comparisons"),
    ],
)
def test_tables_that_may_not_belong_together_get_a_question(first, second, names, question):
    tables = [
        table(f"{name}.csv", **{column: {"A": k + 1, "B": -1} for column in columns})
        for k, (name, columns) in enumerate(zip(names.split(), (first, second), strict=True))
    ]
    assert question in cyplugin.preview(RING, tables).problem


def test_what_cannot_be_meant_is_refused(three):
    for tables, options, problem in [
        (three[:1] * 2, {}, "are the same"),
        (three[:1] * (MAX_ASSAYS + 1), {}, f"limit of {MAX_ASSAYS}"),
        (three, {"scale": ["log2", "ratio"]}, "2 values for 3 tables"),
        (three, {"scale": ["log2", "log2", "big"]}, "must be one of"),
    ]:
        with pytest.raises(cyplugin.InputError, match=problem):
            cyplugin.flux(RING, tables, **options)


def test_an_option_given_once_goes_to_the_tables_that_it_fits():
    header = "gene,baseMean,log2FoldChange,lfcSE,stat,pvalue,padj\n"
    deseq = write("a.csv", header + "A,9,2,.1,20,0,0\nB,9,-1,.1,-10,0,0\n")
    samples = {"s1": [4, 8], "s2": [4, 8], "s3": [16, 4], "s4": [16, 4]}
    pd.DataFrame(samples, ["C_S1", "D_S1"]).rename_axis("site").to_csv("b.csv")
    sheet = write("sheet.csv", "sample,arm\ns1,mock\ns2,mock\ns3,drug\ns4,drug\n")
    options = {"samples": sheet, "group": "arm", "control": "mock", "scale": "ratio"}
    nodes = cyplugin.flux(RING, [deseq, "b.csv"], **options).nodes
    alone = cyplugin.flux(RING, "b.csv", **options).nodes["value_drug"].tolist()
    assert nodes["value_log2FoldChange"].tolist() == [2, -1, *alone[2:]]


def test_the_advised_scale_leaves_alone_a_table_that_states_its_own():
    rna = table("rna.csv", fold_change={"A": 4, "B": 0.5})
    proteins = table("proteins.csv", drug={"C": 2, "D": 3})
    nodes = cyplugin.flux(RING, [rna, proteins], scale="log2").nodes
    assert nodes["value_fold_change"].tolist() == [2, -1, 2, 3]


def test_a_pathway_stands_out_in_either_assay():
    genes = [f"G{k}" for k in range(200)]
    noise = pd.Series(np.random.default_rng(0).normal(0, 0.2, 200), genes)
    for k, name in enumerate(["Transcribed", "Translated", "Calm"]):
        gene_list(name, genes[10 * k : 10 * k + 10])
    rna = table("rna.csv", log2FC=noise + 3 * noise.index.isin(genes[:10]))
    proteins = table("proteins.csv", log2FC=noise + 3 * noise.index.isin(genes[10:20]))
    ranked = cyplugin.pathways([rna, proteins], "pathways").tables["pathways"].set_index("name")
    found = ranked[ranked["score_log2FC"] > 3]
    assert found["assay"].to_dict() == {"Transcribed": "RNA", "Translated": "protein"}


def two_kinases():
    """K1's sites rise by themselves, and K2's only because their proteins do."""
    genes = [f"G{k}" for k in range(200)]
    edges = pd.DataFrame({"source": ["K1"] * 8 + ["K2"] * 8, "target": genes[:16]})
    rng = np.random.default_rng(0)
    amount = rng.normal(0, 0.1, 200) + 2 * np.isin(genes, genes[8:16])
    signal = amount + rng.normal(0, 0.1, 200) + 2 * np.isin(genes, genes[:8])

    def limma(names, change):
        p = 2 * scipy.stats.norm.sf(abs(change) / 0.2)
        columns = {"logFC": change, "AveExpr": 5.0, "t": change / 0.2, "P.Value": p}
        fdr = scipy.stats.false_discovery_control(p)
        return pd.DataFrame(columns | {"adj.P.Val": fdr, "B": 0.0}, names)

    sites, proteins = limma([f"{gene}_S9" for gene in genes], signal), limma(genes, amount)
    return edges.assign(sign=1, site="S9"), sites, proteins


def active(result):
    return set(result.tables["regulators"].query("fdr_logFC < 0.05")["name"])


def test_only_the_change_beyond_the_protein_is_evidence_for_a_kinase():
    edges, sites, proteins = two_kinases()
    assert active(cyplugin.explain(edges, sites)) == {"K1", "K2"}
    assert active(cyplugin.explain(edges, [sites, proteins], measures="rna")) == {"K1", "K2"}
    assert active(cyplugin.explain(edges, pd.concat([sites, proteins]))) == {"K1"}
    result = cyplugin.explain(edges, [sites, proteins], measures="protein")
    assert active(result) == {"K1"}

    found, beyond = result.tables["sites"], sites["logFC"] - proteins["logFC"].to_numpy()
    np.testing.assert_allclose(found["beyond_logFC"], beyond)
    p = 2 * scipy.stats.norm.sf(abs(beyond) / np.hypot(0.2, 0.2))
    np.testing.assert_allclose(
        found["beyond_fdr_logFC"][:8], scipy.stats.false_discovery_control(p)[:8], rtol=0.01
    )
    assert found["changed_beyond_logFC"].tolist() == [True] * 8 + [False] * 192
    nodes = result.nodes.query("kind == 'site'")
    assert nodes["changed_logFC"].all()
    assert nodes["changed_beyond_logFC"].tolist() == [True] * 8 + [False] * 8


@pytest.mark.parametrize(("total", "verdicts"), [(0.0, ["agrees"]), (1.0, [])])
def test_a_link_does_not_explain_a_site_that_follows_its_protein(total, verdicts):
    edges = pd.DataFrame(
        [("PDPK1", "AKT1", 1, "T308"), ("AKT1", "GSK3B", -1, "S9")],
        columns=["source", "target", "sign", "site"],
    )
    values = {"AKT1": 1.0, "AKT1_pT308": 1.0, "GSK3B": total, "GSK3B_pS9": 1.0}
    found = cyplugin.explain(edges, values, scale="log2").edges
    of_sites = found.query("source_feature == 'AKT1_pT308' and verdict_value != ''")
    assert of_sites["verdict_value"].tolist() == verdicts


def test_the_pancreas_sites_beyond_their_proteins_are_those_that_its_authors_computed(shared):
    sites, proteins = (
        shared / f"data/studies/mouse_pancreas_{k}.csv.gz" for k in ("sites", "proteins")
    )
    theirs = pd.read_csv(sites, skiprows=2)["normalized ratio G12D_KO / G12D_WT"]
    genes = pd.read_csv(proteins, skiprows=2)["Gene Symbol"].dropna().unique()[:200]
    chain = pd.DataFrame({"source": genes[:-1], "target": genes[1:], "sign": 1})
    found = cyplugin.explain(chain, [sites, proteins]).tables["sites"]
    ours = found["beyond_(G12D_KO) / (G12D_WT)"].to_numpy()
    ratios = pd.to_numeric(theirs, errors="coerce").to_numpy()[found["row"] - 4]
    error = np.abs(2**ours / ratios - 1)
    assert (error < 0.02).sum() > max(3000, 0.95 * np.isfinite(error).sum())


def test_sites_that_are_normalised_to_their_proteins_do_not_lose_them_twice():
    edges, sites, proteins = two_kinases()
    sites = sites[["logFC"]] - proteins[["logFC"]].to_numpy()
    with pytest.raises(cyplugin.InputError, match="normalised to their proteins") as raised:
        cyplugin.explain(edges, [sites, proteins], measures="protein")
    assert raised.value.options == ["protein_normalised"]
    for answer, of_k2 in (True, 0), (False, -2):
        result = cyplugin.explain(
            edges, [sites, proteins], measures="protein", protein_normalised=answer
        )
        means = result.tables["regulators"].set_index("name")["target_mean_logFC"]
        assert means.to_dict() == pytest.approx({"K1": 2, "K2": of_k2}, abs=0.2)
        assert cyplugin.rerun(result.save(f"{answer}")).summary.repetition.changed_tables == []


def test_a_few_sites_that_are_called_normalised_to_their_proteins_get_the_question():
    sites = table("sites_normalized_to_protein.csv", log2FC={"A_S10": -2.0, "B_S20": 1.0})
    with pytest.raises(cyplugin.InputError, match="normalised to their proteins"):
        cyplugin.explain(RING, [sites, table("proteins.csv", log2FC={"A": 1.0, "B": -1.0})])


def test_the_pancreas_ratios_that_its_authors_normalised_get_the_question(shared):
    sites, proteins = (
        pd.read_csv(shared / f"data/studies/mouse_pancreas_{k}.csv.gz", skiprows=2)
        for k in ("sites", "proteins")
    )
    genes = proteins["Gene Symbol"].dropna().unique()[:200]
    chain = pd.DataFrame({"source": genes[:-1], "target": genes[1:], "sign": 1})
    sites = sites[["Gene", "Modifications in Master Proteins"]].assign(
        ratio=pd.to_numeric(sites["normalized ratio G12D_KO / G12D_WT"], errors="coerce")
    )
    proteins = proteins[["Gene Symbol"]].assign(ratio=proteins["(G12D_KO) / (G12D_WT)"])
    with pytest.raises(cyplugin.InputError, match="do not rise and fall with their proteins"):
        cyplugin.explain(chain, [sites, proteins], measures="protein")
