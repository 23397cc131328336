"""Fold changes whose header does not tell all. The values are invented."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import cyplugin
from cyplugin import InputError
from tests.inputs.measured import changes, measure


def induced(header):
    return pd.DataFrame({"gene": [f"G{k}" for k in range(40)], header: np.linspace(2, 4, 40)})


@pytest.mark.parametrize(("header", "size"), [("Fold change", 4), ("log2FC", 2)])
@pytest.mark.parametrize(
    "words",
    [
        ("up", "down"),
        ("Up-regulated", "Down-regulated"),
        ("induced", "repressed"),
        ("Increased", "Decreased"),
        ("increase", "decrease"),
        ("UP", "down regulated"),
    ],
)
def test_a_change_takes_its_sign_from_a_column_of_directions(header, size, words):
    table = pd.DataFrame({"gene": ["TP53", "MYC"], header: size, "Regulation": words})
    assert changes(table) == {header: {"TP53": 2, "MYC": -2}}
    assert measure(table).facts.statistics == ["Regulation"]


def test_signed_changes_keep_their_signs():
    table = pd.DataFrame({"gene": ["TP53", "MYC"], "log2FC": [2, -2], "call": ["up", "down"]})
    assert changes(table) == {"log2FC": {"TP53": 2, "MYC": -2}}


def test_directions_of_several_comparisons_are_refused():
    with pytest.raises(InputError, match="calls some rows down"):
        measure("gene,FC a,Regulation a,FC b,Regulation b\nTP53,2,up,3,down\nMYC,2,down,4,up\n")


def test_fold_changes_that_only_rise_could_be_logarithms():
    with pytest.raises(InputError, match="no value below 1"):
        measure(induced("fc"))
    assert changes(induced("fc"), scale="ratio")["fc"]["G0"] == 1
    assert changes(induced("log2FC"))["log2FC"]["G0"] == 2


def test_a_comparison_is_taken_over_the_abundances_beside_it():
    found = measure("gene,a,b,a vs b,padjust_BH\nTP53,25,23,2,.01\nMYC,21,21.5,-.5,.3\n")
    assert found.change.tolist() == [[2, -0.5]]
    assert found.fdr.tolist() == [[0.01, 0.3]]


@pytest.mark.parametrize(
    ("numbers", "scale", "log2"),
    [
        ([-4, 8], "signed", [-2, 3]),
        ([0.25, 8], "ratio", [-2, 3]),
        ([-1, 2], "log10", [-3.322, 6.644]),
    ],
)
def test_each_scale_keeps_the_direction(numbers, scale, log2):
    table = pd.DataFrame({"gene": ["TP53", "MYC"], "x": numbers})
    assert list(changes(table, scale=scale)["x"].values()) == log2


def test_a_row_that_is_called_neither_up_nor_down_keeps_its_value():
    table = "gene,log2FC,call\nA,1,induced\nB,2,repressed\nC,3,ns\nD,4,increased\nE,5,up\nF,6,eq\n"
    assert list(changes(table)["log2FC"].values()) == [1, -2, 3, 4, 5, 6]


def test_a_t_statistic_of_the_opposite_comparison_gives_no_error():
    table = "gene,log2FC,t,padj\nA,2,{},.01\nB,-1,{},.2\n"
    assert measure(table.format(4, -4)).error.tolist() == [[0.5, 0.25]]
    assert measure(table.format(-4, 4)).error is None


@pytest.mark.parametrize(
    "header",
    [
        "aRGexp,bRGexp,bRGsig,aRGsig",
        "log2FC_a,log2FC_b,p_b,p_a",
        "a logFC,b logFC,b P.Value,a P.Value",
        "a,b,b_pval,a_pval",
        "a_exp,b_exp,b_sig,a_sig",
    ],
)
def test_each_raw_p_value_goes_with_its_own_change(header):
    found = measure(f"gene,{header}\nX,2,-1,.5,.01\nY,-1,2,.002,.04\nZ,.1,.2,.03,.9\n")
    assert (found.fdr, found.raw_p.tolist()) == (None, [[0.01, 0.04, 0.9], [0.5, 0.002, 0.03]])
    assert found.changed.tolist() == [[True, True, False], [False, True, False]]
    assert "an unadjusted p of at most 0.05" in found.facts.methods()


def test_each_condition_is_judged_by_the_p_value_that_it_has():
    found = measure(
        "gene,logFC_a,logFC_b,logFC_c,padj_a,p_b\nX,.1,.1,.1,.01,.01\nY,-1,-1,-1,.2,.2\n",
        columns=["logFC_a", "logFC_b", "logFC_c"],
    )
    assert found.changed.tolist() == [[True, False], [False, False], [False, True]]


def test_adjusted_p_values_are_taken_over_raw_ones():
    found = measure("gene,log2FC,pvalue,padj\nX,2,.001,.2\nY,-1,.002,.3\n")
    assert (found.fdr.tolist(), found.facts.statistics) == ([[0.2, 0.3]], ["padj"])


@pytest.mark.parametrize(
    "table",
    [
        "gene,log2FC,sig\nX,2,1\nY,-1,0\n",
        "gene,log2FC_a,log2FC_b,p_c\nX,2,1,.9\nY,-1,-2,.01\n",
    ],
)
def test_flags_and_another_comparison_are_not_a_changes_p_value(table):
    assert measure(table).p is None


@pytest.mark.parametrize(
    ("header", "cells", "adjusted"),
    [
        ("-log10 p", (3, 1), False),
        ("-Log10(p-value)", (3, 1), False),
        ("log10_pval", (-3, -1), False),
        ("negLog10P", (3, 1), False),
        ("signed log10 p", (3, -1), False),
        ("SignedP", (0.001, -0.1), False),
        ("-log2 p", (np.log2(1000), np.log2(10)), False),
        ("nlog10p", (3, 1), False),
        ("-lgP", (3, 1), False),
        ("p-value (-log10)", (3, 1), False),
        ("t-test", (0.001, 0.1), False),
        ("Pr(>|t|)", (0.001, 0.1), False),
        ("-log10(FDR)", (3, 1), True),
        ("-log10 q", (3, 1), True),
        *((name, (0.001, 0.1), True) for name in ("BH", "corrected p", "False discovery rate")),
        ("minus_log10_padj", (3, 1), True),
    ],
)
def test_logarithms_of_p_values_are_undone(header, cells, adjusted):
    found = measure(pd.DataFrame({"gene": ["X", "Y"], "log2FC": [2, -1], header: cells}))
    assert found.p[0] == pytest.approx([0.001, 0.1])
    assert found.tested.tolist() == [adjusted]


def test_the_ratios_that_have_p_values_are_taken():
    found = measure(
        "gene,(a) / (c),scaled ratio a / c,Adj. P-Value: (a) / (c),"
        "(b) / (c),scaled ratio b / c,Adj. P-Value: (b) / (c)\n"
        "X,4,3,.01,2,3,.2\nY,.5,1,.3,.25,1,.04\n"
    )
    assert found.change.tolist() == [[2, -1], [1, -2]]
    assert found.fdr.tolist() == [[0.01, 0.3], [0.2, 0.04]]


@pytest.mark.parametrize(
    "header",
    [
        "log2FC a vs c,log2FC b vs c,FDR b_c,FDR a_c",
        "mean log2FC a,mean log2FC b,limma FDR b,limma FDR a",
        "log2 (a) / (c),log2 (b) / (c),q-value (b) / (c),q-value (a) / (c)",
    ],
)
def test_a_p_value_finds_its_change_under_another_wording(header):
    found = measure(f"gene,{header}\nX,2,-1,.5,.01\nY,-1,2,.002,.04\n")
    assert found.fdr.tolist() == [[0.01, 0.04], [0.5, 0.002]]


@pytest.mark.parametrize("header", ["t", "Z", "t_KO_vs_WT", "moderated t"])
def test_a_test_statistic_is_never_assumed_to_be_a_change(header):
    table = pd.DataFrame({"gene": ["X", "Y"], header: [5.5, -0.3]})
    with pytest.raises(InputError, match="no column that looks like a fold change"):
        measure(table)
    with pytest.raises(InputError, match="no fold change"):
        measure(table, columns=header)


@pytest.mark.parametrize("header", ["t_KO", "KO.t", "stat_KO", "tscore"])
def test_what_may_be_a_statistic_is_asked_about(header):
    table = pd.DataFrame({"gene": ["X", "Y"], header: [5.5, -0.3]})
    with pytest.raises(InputError, match="no fold change"):
        measure(table)
    assert changes(table, scale="log2") == {header: {"X": 5.5, "Y": -0.3}}


@pytest.mark.parametrize(
    ("header", "cells"),
    [
        *((name, (-2, 1)) for name in ("ddCt", "ΔΔCq", "Delta_Delta_Ct", "KO-ddCt")),
        *((name, (2, -1)) for name in ("-ddCt", "log2(2^-ddCt)", "KO vs CT", "DCT", "CD4 T")),
        *((name, (4, 0.5)) for name in ("2^-ddCt", "2^(-ΔΔCT)", "2-ddCt", "RQ")),
    ],
)
def test_a_cycle_more_is_half_as_much(header, cells):
    assert measure(pd.DataFrame({"gene": ["X", "Y"], header: cells})).change.tolist() == [[2, -1]]


def test_cycles_are_compared_with_their_control():
    table = "gene,dCt control,dCt drug\nX,5,3\nY,-1,0\n"
    assert measure(table, control="dCt control").change.tolist() == [[2, -1]]


def test_a_long_table_of_ratios_has_its_groups():
    rows = [
        (f"s{k}", gene, group, 20 + k, ratio * noise)
        for k, (group, noise) in enumerate([("ctrl", 0.8), ("ctrl", 1.25), ("KO", 2), ("KO", 0.5)])
        for gene, ratio in (("X", 4 if group == "KO" else 1), ("Y", 1))
    ]
    table = pd.DataFrame(rows, columns=["Sample", "Gene", "Group", "Cq", "Fold change"])
    assert changes(table, control="ctrl") == {"KO": {"X": 2, "Y": 0}}


@pytest.mark.parametrize(
    ("table", "options"),
    [
        ("gene,fold,hits,p\nX,2,-3,.01\nY,-1,4,.2\n", {}),
        ("gene,M,A,P.Value\nX,2,9,.01\nY,-1,7,.2\n", {}),
        ("gene,log2FC,log2FC_shrunken,p\nX,2,1.5,.01\nY,-1,-.1,.2\n", {}),
        ("gene,log2FC,Protein FDR,p\nX,2,0,.01\nY,-1,.001,.2\n", {}),
        (
            "gene,estimate,conf.low,level,p\nX,2,1,9,.01\nY,-1,-3,7,.2\n",
            {"columns": "estimate", "scale": "log2"},
        ),
    ],
)
def test_the_one_change_has_the_one_p_value(table, options):
    found = measure(table, **options)
    assert (found.change.tolist(), found.p.tolist()) == ([[2, -1]], [[0.01, 0.2]])


def test_bare_p_values_go_with_the_change_before_them():
    found = measure("gene,logFC A,p,logFC B,p\nX,2,.01,1,.3\nY,-1,.2,-2,.04\n")
    assert found.p.tolist() == [[0.01, 0.2], [0.3, 0.04]]


@pytest.mark.parametrize(("beside", "passing"), [("p", 1), ("Peptides", 38)])
def test_a_search_engines_q_values_test_no_change(beside, passing):
    table = pd.DataFrame({"gene": [f"G{k}" for k in range(40)], "log2FC": np.linspace(-6, 6, 40)})
    table["Q-value"], table[beside] = 0.001, [0.01] + [0.9] * 39
    found = measure(table)
    assert (found.fdr, found.changed.sum()) == (None, passing)


def test_an_infinite_ratio_is_on_or_off_if_its_test_says_so():
    table = "gene,log2FC,padj\nA,inf,.01\nB,-inf,.01\nC,inf,.5\nD,inf,0\nE,1,.01\nF,-1,.9\n"
    found = measure(table)
    np.testing.assert_array_equal(found.change, [[np.inf, -np.inf, np.nan, np.nan, 1, -1]])
    assert (found.changed.sum(), found.facts.infinite) == (3, 2)
    assert np.sign(found.shrunken[0, :2]).tolist() == [1, -1]


def test_areas_are_taken_over_what_describes_a_protein():
    table = "Accession,# AAs,calc. pI,Area: F1,Area: F2\nX,90,5.6,1e6,4e6\nY,70,7.1,2e6,1e6\n"
    assert changes(table, control="F1") == {"Area: F2": {"X": 2, "Y": -1}}


def test_qiagens_fold_regulation_is_signed():
    assert changes("gene,Fold Regulation\nX,4\nY,-2\n") == {"Fold Regulation": {"X": 2, "Y": -1}}


def test_log_ratios_are_taken_over_the_ids_and_flags_beside_them():
    table = "number,gene,a_log2,regulated\n1034,X,2,1\n2077,Y,-1,0\n"
    assert changes(table) == {"a_log2": {"X": 2, "Y": -1}}


def test_a_mean_is_taken_over_its_replicates_and_has_the_p_value():
    found = measure(
        "gene,log2 ratio a/b,log2 ratio a/b,Mean log2 ratio a/b,p a/b\nX,1,3,2,.01\nY,0,-2,-1,.2\n"
    )
    assert (found.change.tolist(), found.raw_p.tolist()) == ([[2, -1]], [[0.01, 0.2]])


def test_titles_above_the_header_tell_repeated_columns_apart():
    found = measure(",EGF,,TNF,\ngene,log2FC,padj,log2FC,padj\nX,2,.01,1,.3\nY,-1,.2,-2,.04\n")
    assert [condition.title for condition in found.conditions] == ["EGF", "TNF"]
    assert found.fdr.tolist() == [[0.01, 0.2], [0.3, 0.04]]


def test_numbers_jotted_above_the_header_are_no_data():
    table = ",2.8,,,\n,0.5,,,\ngene,lfc,p,a,b\n" + "X,2,.01,5,6\nY,-1,.2,7,8\n" * 3
    assert changes(table, collapse="mean") == {"lfc": {"X": 2, "Y": -1}}


def test_too_many_fold_changes_are_refused_with_the_limit():
    table = pd.DataFrame({f"log2FC_{k}": [k + 1, -1] for k in range(60)}, ["A", "B"]) / 10
    with pytest.raises(
        InputError, match="60 columns of fold changes, and the limit is 50"
    ) as error:
        cyplugin.flux(nx.path_graph("AB"), table)
    assert "cohort" not in str(error.value)
    chosen = cyplugin.flux(nx.path_graph("AB"), table, columns="log2FC_9")
    assert chosen.nodes["value_log2FC_9"].tolist() == [1, -0.1]


def test_explain_reports_raw_p_values():
    table = pd.DataFrame({"gene": ["A", "B"], "log2FC": [2, 3], "pvalue": [0.01, 0.02]})
    network = pd.DataFrame({"source": ["A"], "target": ["B"], "interaction": "activates"})
    nodes = cyplugin.explain(network, table).nodes.set_index("name")
    assert nodes["p_log2FC"].to_dict() == {"A": 0.01, "B": 0.02}


def test_a_p_value_below_a_bound_is_that_bound():
    found = measure("gene,log2FC,padj\nX,2,<0.001\nY,-1,.2\nZ,1,.3\n")
    assert found.fdr.tolist() == [[0.001, 0.2, 0.3]]


def test_a_row_of_totals_does_not_cost_the_p_values():
    found = measure("gene,log2FC,padj\nX,2,.7\nY,-1,.6\nTotal,1,1.3\n")
    assert found.fdr.tolist() == [[0.7, 0.6]]


def test_the_p_values_of_cytoscapes_sample_are_read(shared):
    path = shared / "data/cytoscape/galExpData.csv"
    table, found = pd.read_csv(path), measure(path)
    expected = table[["gal1RGsig", "gal4RGsig", "gal80Rsig"]].to_numpy().T
    assert found.raw_p == pytest.approx(expected)


def test_a_networks_own_columns_have_their_p_values_too():
    graph = nx.path_graph("ABC")
    nx.set_node_attributes(graph, {"A": -1.0, "B": 0.1, "C": 2.0}, "gal4RGexp")
    nx.set_node_attributes(graph, {"A": 0.5, "B": 0.001, "C": 0.01}, "gal4RGsig")
    nodes = cyplugin.flux(graph, columns="gal4RGexp").nodes
    assert nodes["p_gal4RGexp"].tolist() == [0.5, 0.001, 0.01]
    assert nodes["changed_gal4RGexp"].tolist() == [False, False, True]


@pytest.mark.parametrize(
    "table",
    [
        "gene,ctrl,drug,pvalue,padj\nX,200,800,.001,.01\nY,400,200,.2,.4\n",
        "gene,padj,treatment,mean,sd\nX,.01,ctrl,200,9\nX,.01,drug,800,8\n"
        "Y,.4,ctrl,400,7\nY,.4,drug,200,6\n",
    ],
)
def test_two_group_means_take_the_test_beside_them(table):
    found = measure(table, control="ctrl")
    np.testing.assert_allclose([*found.change, *found.fdr], [[2, -1], [0.01, 0.4]])
    assert found.changed.tolist() == [[True, False]]


def test_two_group_means_take_raw_p_values_if_there_are_no_others():
    found = measure("gene,ctrl,drug,p\nX,200,800,.001\nY,400,200,.2\n", control="ctrl")
    assert (found.fdr, found.raw_p.tolist()) == (None, [[0.001, 0.2]])


@pytest.mark.parametrize(
    "table",
    [
        "gene,ctrl,drug,other,padj\nX,200,800,300,.01\nY,400,200,300,.4\n",
        "gene,ctrl,drug,ctrl pval,drug pval\nX,200,800,.01,.02\nY,400,200,.3,.4\n",
        "gene,ctrl,drug,Protein FDR\nX,200,800,.01\nY,400,200,.001\n",
        "gene,p,treatment,mean\nX,.01,ctrl,200\nX,.3,drug,800\nY,.4,ctrl,400\nY,.4,drug,200\n",
    ],
)
def test_group_means_take_no_test_of_something_else(table):
    found = measure(table, control="ctrl")
    assert (found.fdr, found.raw_p) == (None, None)


def test_significant_rows_without_their_changes_are_not_called_unchanged():
    table = pd.DataFrame({"gene": [f"G{k}" for k in range(80)], "padj": [0.001, 0.9] * 40})
    with pytest.raises(InputError, match="Of the 40 significant rows, 40 have no number in log2FC"):
        measure(table.assign(log2FC=[np.nan, -0.1] * 40))
    assert measure(table.assign(log2FC=[2, np.nan] * 40)).changed.sum() == 40


def test_a_ddct_that_is_always_positive_is_asked_about():
    table = "gene,ddCt\nX,4\nY,.5\n"
    with pytest.raises(InputError, match="cycles or the ratios"):
        measure(table)
    assert changes(table, scale="ratio") == {"ddCt": {"X": 2, "Y": -1}}
    assert changes(table, scale="ct") == {"ddCt": {"X": -4, "Y": -0.5}}


@pytest.mark.parametrize("spread", ["stdev", "StdDev", "std"])
def test_expression_by_ddct_is_a_ratio_and_its_spread_no_condition(spread):
    table = f"gene,ddCq Expression,ddCq Expression {spread}\nX,4,.2\nY,.5,.1\n"
    assert changes(table) == {"ddCq Expression": {"X": 2, "Y": -1}}


@pytest.mark.parametrize(
    "header",
    [
        "ID,core_enrichment,setSize,enrichmentScore",
        "pathway,leadingEdge,log2err,ES",
        "Term,Genes,Pop Hits,Fold Enrichment",
        "Term,Genes,Old P-value,Odds Ratio",
    ],
)
def test_enriched_sets_are_no_measurements_of_their_genes(header):
    with pytest.raises(InputError, match="result of an enrichment analysis"):
        measure(f"{header}\ngrowth,AKT1;MTOR,40,-2\ndeath,TP53;BAX,30,3\n", genes=["TP53", "MTOR"])


def test_a_column_that_is_only_called_log2_goes_with_its_p_value():
    assert changes("gene,Log2,padj\nTP53,2,0.01\nMYC,-1,0.2\n") == {"Log2": {"TP53": 2, "MYC": -1}}


def test_p_values_alone_are_refused_with_what_is_missing():
    with pytest.raises(InputError, match="export the fold changes too"):
        measure("gene,pvalue,padj\nTP53,0.001,0.01\nMYC,0.1,0.2\n")


def test_changes_that_a_tiny_pseudocount_made_are_on_or_off():
    log2 = np.concatenate([np.linspace(-2, 2, 200), np.linspace(25, 30, 40)])
    table = pd.DataFrame({"gene": [f"G{k}" for k in range(240)], "log2FC": log2, "padj": 0.01})
    found = measure(table).change[0]
    assert found[:200].tolist() == pytest.approx(log2[:200])
    assert np.isposinf(found[200:]).all()


def test_differences_of_intensities_are_not_taken_for_logarithms():
    with pytest.raises(InputError, match="given intensities and not their logarithms"):
        measure("gene,logFC,adj.P.Val\nTP53,52000,0.01\nMYC,-8100,0.2\n")


@pytest.mark.parametrize(
    ("headers", "expected"),
    [
        ("p_liver,p_heart_limma", [0.2, 0.01]),
        ("p_liver,p_heart_vs_liver", [np.nan, 0.01]),
        ("p_heart_male,p_heart_female", None),
    ],
)
def test_a_p_value_may_add_a_word_to_its_comparison(headers, expected):
    found = measure(f"gene,logFC_heart,logFC_liver,{headers}\nA,1,-1,0.01,0.2\nB,-2,3,0.5,0.6\n")
    if expected is None:
        assert found.raw_p is None
    else:
        np.testing.assert_array_equal(found.raw_p[:, 0], expected)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("stray", [1e200, 1e-200])
def test_one_ratio_beyond_belief_is_no_value(stray):
    table = pd.DataFrame({"gene": [f"G{k}" for k in range(200)]})
    table["Ratio rep1"], table["Ratio rep2"] = np.tile([2, 0.25], 100), np.tile([8, 0.25], 100)
    table.loc[0, "Ratio rep2"] = stray
    (found,) = changes(table, columns="Ratio rep2").values()
    assert "G0" not in found
    assert (found["G1"], found["G2"]) == (-2, 3)
    assert measure(table).change[0, 2] == pytest.approx(2)
    table.loc[:20, "Ratio rep2"] = stray
    with pytest.raises(InputError, match="1e30-fold"):
        measure(table)
