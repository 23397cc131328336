"""Crossed factors, replicate ratios, units and turned contrasts, against limma where it can say."""

from itertools import product

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from cyplugin import InputError
from engine.statistics.design import as_missing
from tests.inputs.measured import changes, experiment, measure
from tests.samples import write

# The model is written anew for each contrast, since contrasts.fit is inexact with missing values.
# Where those leave a term aliased, limma drops another and gives a number that is not the contrast.
CROSSED = """
term <- function(a, b, name) {
    model <- model.matrix(~ a * b + factor(batch))
    fit <- eBayes(suppressWarnings(lmFit(values, model)))
    others <- colnames(model) != name
    rank <- function(rows, columns) qr(model[rows, columns, drop = FALSE])$rank
    known <- apply(!is.na(values), 1, function(has) rank(has, TRUE) > rank(has, others))
    p <- ifelse(known, fit$p.value[, name], NA)
    cbind(ifelse(known, fit$coefficients[, name], NA), p.adjust(p, "BH"))
}
found <- rbind(term(ko, treated, "b"), term(1 - ko, treated, "b"), term(ko, treated, "a"),
               term(ko, 1 - treated, "a"), term(ko, treated, "a:b"))
give(change = found[, 1], fdr = found[, 2])
"""
AGAINST_ZERO = """
fit <- eBayes(lmFit(values, model.matrix(~ 0 + factor(group))))
give(change = fit$coefficients, fdr = apply(fit$p.value, 2, p.adjust, "BH"))
"""
PAIRS_AND_BATCHES = """
fit <- eBayes(lmFit(values, model.matrix(~ drug + factor(pair) + factor(batch))))
give(change = fit$coefficients[, 2], fdr = p.adjust(fit$p.value[, 2], "BH"))
"""


def assert_as(expected, found):
    assert_allclose(as_missing(found.change).ravel(), expected["change"], atol=1e-9)
    assert_allclose(found.fdr.ravel(), expected["fdr"], rtol=1e-6)


def test_the_cortex_gives_each_effect_and_the_interaction_as_limma(in_r, shared):
    folder = shared / "data/studies"
    sheet = pd.read_csv(folder / "mouse_cortex_samples.csv", index_col=0)
    path = folder / "mouse_cortex_sites.txt.gz"
    found = measure(path, samples=folder / "mouse_cortex_samples.csv")
    effects = "treatment_in_wt treatment_in_ko ko_in_control ko_in_treatment interaction"
    assert found.facts.conditions == effects.split()
    sheet = sheet.loc[[name.removeprefix("Intensity ") for name in found.replicates.names]]
    factors = {"ko": sheet["genotype"] == "ko", "treated": sheet["treatment"] == "treatment"}
    factors = {name: np.array(cells, float) for name, cells in factors.items()}
    values, batch = found.replicates.log2, sheet["batch"].to_numpy()
    assert_as(in_r("limma", CROSSED, values=values, batch=batch, **factors), found)


def test_the_rats_ratios_are_tested_against_zero_as_by_limma(in_r, shared):
    path = shared / "data/studies/rat_l6_sites.csv.gz"
    found, values = measure(path), pd.read_csv(path, index_col=0).to_numpy().T
    assert found.facts.conditions == ["AICAR", "Ins", "AICARIns"]
    assert_as(in_r("limma", AGAINST_ZERO, values=values, group=np.repeat([0, 1, 2], 4)), found)
    assert not found.facts.groups.flags


def test_pairs_and_batches_together_are_fitted_as_by_limma(in_r):
    table = experiment([f"{kind}{k}" for kind in ("ctrl", "drug") for k in range(5)], rows=60)
    design = {"drug": np.repeat([0, 1], 5), "pair": np.tile(range(5), 2)}
    design["batch"] = np.array([0, 0, 1, 1, 0, 1, 0, 0, 1, 1])
    sheet = pd.DataFrame(design, table.columns)
    found = measure(table, samples=sheet, group="drug", block=["pair", "batch"], scale="log2")
    assert_as(in_r("limma", PAIRS_AND_BATCHES, values=table.to_numpy().T, **design), found)


@pytest.mark.parametrize(
    ("columns", "control", "conditions"),
    [
        ("egf_rep1 egf_rep2", None, "egf"),
        ("a_1 a_2 a_3 b_1 b_2 b_3", None, "a b"),
        ("sh1 sh2", None, "sh1 sh2"),
        ("sh1 sh2", "none", "sh"),
        ("ctrl_rep1 ctrl_rep2 egf_rep1 egf_rep2", None, "egf"),
    ],
)
def test_ratios_are_replicates_only_if_their_names_are_plain(columns, control, conditions):
    names = columns.split()
    ratios = pd.DataFrame(np.random.default_rng(0).normal(0, 1, (40, len(names))), columns=names)
    found = measure(ratios.rename(index="G{}".format), control=control)
    assert found.facts.conditions == conditions.split()


@pytest.mark.parametrize(
    ("lines", "given", "reading"),
    [
        (["wild type", "knockout"], ["saline", "LPS"], {}),
        (["siCtrl", "siTP53"], ["0h", "6h"], {}),
        (["control", "ko"], ["control", "drug"], {"control": "control"}),
        (["B6", "A"], ["y", "x"], {"control": ["y", "B6"]}),
        (["wt", "ko"], ["dmso", "drug"], {"samples": None}),
    ],
)
def test_two_factors_with_controls_are_crossed(lines, given, reading):
    rows = list(product(lines, given, "12"))
    table = experiment(list(map("_".join, rows)), rows=60)
    sheet = pd.DataFrame(rows, table.columns, ["line", "given", "cage"])
    found = measure(table, **{"samples": sheet, "scale": "log2"} | reading)
    assert found.facts.conditions[-1] == "interaction"
    assert_allclose(found.change[-1], table @ np.repeat([1, -1, -1, 1], 2) / 2, atol=1e-9)


def test_values_that_were_centred_are_no_ratios_to_a_control():
    table = experiment([f"{kind}_rep{k}" for kind in ("low", "drug") for k in (1, 2, 3)])
    sheet = pd.DataFrame({"group": ["low"] * 3 + ["drug"] * 3}, table.columns)
    with pytest.raises(InputError, match="does not say which group is the control"):
        measure(table.sub(table.mean(axis=1), axis=0), samples=sheet)


def test_a_contrast_is_turned_round_to_the_control():
    table = "gene,log2FC_wt_vs_ko,log2FC_het_vs_wt\nA,2,1\nB,-1,-3\n"
    assert changes(table, control="wt") == {
        "ko_vs_wt": {"A": -2, "B": 1},
        "log2FC_het_vs_wt": {"A": 1, "B": -3},
    }


def repeats(**columns):
    """Two animals against two, each measured twice. In gene A their means are 1, 3 and 5, 9."""
    names = [f"s{k}" for k in range(8)]
    table = pd.DataFrame([[0, 2, 3, 3, 4, 6, 8, 10], range(8)], ["A", "B"], names)
    return table, pd.DataFrame({"condition": ["ctrl"] * 4 + ["drug"] * 4} | columns, names)


@pytest.mark.parametrize(
    ("columns", "reading"),
    [
        ({"mouse": list("aabbccdd")}, {}),
        ({"replicate": list("11221122"), "technical replicate": list("12121212")}, {}),
        ({"cage": list("aabbccdd")}, {"unit": "cage"}),
    ],
)
def test_technical_replicates_count_once(columns, reading):
    table, sheet = repeats(**columns)
    found = measure(table, samples=sheet, scale="log2", **reading)
    assert found.replicates.log2[:, 0].tolist() == [1, 3, 5, 9]


def test_repeats_of_an_animal_are_told_by_their_names():
    table = repeats()[0]
    table.columns = [f"{kind}_mouse{k}_{n}" for kind in ("wt", "ko") for k in "12" for n in "12"]
    assert measure(table, scale="log2").replicates.log2[:, 0].tolist() == [1, 3, 5, 9]


def test_repeats_of_animals_with_tags_of_their_own_count_once():
    table = repeats()[0]
    table.columns = [f"{tag}_{n}" for tag in ("wt_M12", "wt_M31", "ko_M7", "ko_M24") for n in "12"]
    found = measure(table, scale="log2", control="wt")
    assert found.replicates.log2[:, 0].tolist() == [1, 3, 5, 9]


def test_names_show_the_repeats_that_a_sheet_does_not():
    table, sheet = repeats()
    names = [f"{kind}_rep{k}_T{n}" for kind in ("ctrl", "drug") for k in "12" for n in "12"]
    found = measure(table.set_axis(names, axis=1), samples=sheet.set_axis(names), scale="log2")
    assert found.replicates.log2[:, 0].tolist() == [1, 3, 5, 9]


def test_counts_of_lanes_are_summed():
    names = [
        f"{kind}_{k}_L00{lane}" for kind in ("ctrl", "drug") for k in (1, 2) for lane in (1, 2)
    ]
    lanes = (2 ** (experiment(names) - 14)).round()
    summed = lanes.T.groupby(lanes.columns.str[:-5]).sum().T
    assert_allclose(measure(lanes, measures="rna").fdr, measure(summed, measures="rna").fdr)


@pytest.mark.parametrize(
    "columns",
    [
        {"tech_rep": list("12121212")},
        {"mouse": list("11221122"), "sex": list("fmfmfmfm")},
        {"replicate": list("12121212"), "batch": list("aabbaabb")},
    ],
)
def test_a_sheet_that_leaves_the_unit_in_doubt_is_asked_about(columns):
    table, sheet = repeats(**columns)
    with pytest.raises(InputError, match="unit='none'"):
        measure(table, samples=sheet, scale="log2")
    assert len(measure(table, samples=sheet, scale="log2", unit="none").replicates.names) == 8


def test_a_samples_rows_may_differ_in_their_files():
    sheet = write("s.csv", "sample,fastq_1,group\na,1.fq,ctrl\na,2.fq,ctrl\nb,3.fq,drug\n")
    assert changes("gene,a,b\nA,200,800\nB,400,200\n", samples=sheet) == {"drug": {"A": 2, "B": -1}}


def test_a_batch_is_allowed_for_unless_it_equals_the_group():
    table, sheet = repeats(batch=list("12121212"))
    assert measure(table, samples=sheet, scale="log2").facts.groups.blocks == ["batch"]
    assert measure(table, samples=sheet, scale="log2", block="none").facts.groups.blocks == []
    groups = measure(table, samples=sheet.assign(batch=list("11223333")), scale="log2").facts.groups
    assert (groups.blocks, groups.confounded[0].conditions) == ([], ("drug",))


def test_a_day_of_preparation_is_reported_if_it_equals_the_group_and_is_else_left_alone():
    def groups(days):
        table, sheet = repeats(**{"library prep date": list(days)})
        return measure(table, samples=sheet, scale="log2").facts.groups

    assert groups("11112222").confounded[0].column == "library prep date"
    assert groups("12121212").confounded + groups("12121212").blocks == []
