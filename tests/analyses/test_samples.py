"""Flags on samples, leaving one out, rows that one group lacks, and the test of a contrast."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import cyplugin
from cyplugin import InputError
from cyplugin.base import limits
from cyplugin.outputs.folder.reading import read_views
from tests.inputs.measured import experiment, measure, ring

NAMES = [f"{kind}_{k}" for kind in ("ctrl", "drug") for k in (1, 2, 3)]


@pytest.fixture(scope="module")
def mcf7(shared):
    return pd.read_table(shared / "data/expression/GSE100099_raw_counts.tsv.gz", index_col=0)


@pytest.mark.parametrize(
    ("numbers", "depth", "flagged"),
    [
        ((259, 271, 283, 266, 278, 289), 1, {}),
        ((259, 271, 283, 266, 278, 282), 1, {282: "resembles another group"}),
        ((259, 271, 289, 266, 278, 283), 1, dict.fromkeys((289, 283), "resembles another group")),
        ((259, 271, 283, 266, 278, 289), 0.001, {289: "few reads"}),
    ],
    ids=["sound", "mislabelled", "swapped", "shallow"],
)
def test_nutlin(mcf7, numbers, depth, flagged):
    table = mcf7[[f"GSM2671{number}" for number in numbers]].rename(index="G{}".format)
    table[table.columns[-1]] = np.random.default_rng(0).binomial(table.iloc[:, -1], depth)
    sheet = pd.DataFrame({"group": ["control"] * 3 + ["nutlin"] * 3}, table.columns)
    flags = measure(table, samples=sheet).facts.groups.flags
    assert {int(flag.sample[-3:]): flag.fault for flag in flags} == flagged


@pytest.mark.parametrize(
    ("table", "sheet", "reading"),
    [
        ("studies/airway_counts", "studies/airway", {"group": "dex"}),
        ("studies/airway_counts", "studies/airway", {"group": "dex", "block": "celltype"}),
        ("studies/egf_sites", "studies/egf", {"scale": "ratio"}),
        ("studies/egf_sites", "studies/egf", {"scale": "ratio", "block": "rep"}),
        ("studies/mouse_cortex_sites", "studies/mouse_cortex", {}),
        (
            "perturbation/mouse_cerebellum_counts",
            "perturbation/mouse_cerebellum",
            {"group": "time"},
        ),
        (
            "perturbation/mouse_cerebellum_counts",
            "perturbation/mouse_cerebellum",
            {"group": "infection", "control": "NonInfected"},
        ),
        ("perturbation/gpvi_phosphosites", None, {}),
    ],
)
def test_sound_studies_get_no_flag(shared, table, sheet, reading):
    (path,) = (shared / "data").glob(f"{table}.*")
    names = [f"{state}{donor}_tmm" for state in "RA" for donor in ("F1", "F3", "M1", "M2", "M4")]
    platelets = pd.DataFrame({"group": ["resting"] * 5 + ["active"] * 5}, names)
    samples = shared / f"data/{sheet}_samples.csv" if sheet else platelets
    groups = measure(path, samples=samples, **reading).facts.groups
    assert groups.quality
    assert groups.flags + groups.confounded == []


def test_of_a_time_course_in_duplicate_only_the_two_swapped_groups_are_flagged(mcf7, shared):
    sheet = shared / "data/expression/GSE100099_samples.tsv"
    found = measure(
        mcf7.rename(index="G{}".format), samples=sheet, group=["arm", "hours"], control=0
    )
    flags = {flag.sample: flag for flag in found.facts.groups.flags}
    assert {flag.group for flag in flags.values()} == {"IR_nutlin_24", "p53sh_IR_10"}
    assert flags["GSM2671282"].resembles.startswith("p53sh")
    assert flags["GSM2671282"].fault == "discordant"


def test_too_many_samples_are_tested_but_not_judged(monkeypatch):
    monkeypatch.setattr(limits, "MAX_JUDGED_SAMPLES", 5)
    result = cyplugin.flux(ring(), experiment(NAMES), scale="log2")
    assert "samples" not in result.tables
    assert result.nodes.set_index("name").loc["G0", "fdr_drug"] < 0.01


def test_a_likeness_that_the_sheet_explains_is_no_flag():
    table = experiment([f"s{k}" for k in range(6)])
    sheet = pd.DataFrame(
        {"group": ["ctrl"] * 3 + ["drug"] * 3, "sex": list("ffmmmf")}, table.columns
    )
    table.iloc[:100, 2:5] += 2
    assert not measure(table, samples=sheet, scale="log2").facts.groups.flags
    flags = measure(table, samples=sheet[["group"]], scale="log2").facts.groups.flags
    assert [flag.sample for flag in flags] == ["s2", "s5"]


def test_the_measures_are_those_of_pandas_and_of_a_plain_svd():
    table = experiment(NAMES, rows=90)
    found = cyplugin.flux(ring(90), table, scale="log2").tables["samples"]
    left, sizes, _ = np.linalg.svd(table.T - table.T.mean(), full_matrices=False)
    assert_allclose(found[["pc1", "pc2"]].abs(), np.abs(left * sizes)[:, :2])
    table.iloc[:9, 0] = np.nan
    found = cyplugin.flux(ring(90), table, scale="log2").tables["samples"]
    assert found["missing"].tolist() == pytest.approx([0.1, 0, 0, 0, 0, 0])
    assert found["correlation"][0] == pytest.approx(table.corr().iloc[0, 1:3].mean())


def test_a_misfit_is_named_first_and_left_out_only_on_request():
    table = experiment(NAMES)
    table["drug_2"] += np.random.default_rng(1).normal(0, 1.5, len(table))
    result = cyplugin.flux(ring(), table, scale="log2")
    assert str(result.summary).splitlines()[0].endswith("`exclude='drug_2'`.")
    folder = result.save("out", figure="pdf")
    samples = pd.read_table(folder / "samples.tsv", index_col="sample")
    assert (list(samples.index), list(samples["flag"].dropna().index)) == (NAMES, ["drug_2"])
    assert (folder / "samples.pdf").read_bytes().startswith(b"%PDF")
    assert "drug_2" in (folder / "samples.svg").read_text()
    assert (
        json.loads((folder / "run.json").read_text())["summary"]["flags"][0]["fault"] == "outlier"
    )

    without = cyplugin.flux(ring(), table, scale="log2", exclude="drug_2")
    renamed = table.drop(columns="drug_2").rename(columns={"drug_3": "drug_2"})
    pd.testing.assert_frame_equal(without.nodes, cyplugin.flux(ring(), renamed, scale="log2").nodes)
    assert "Left out of the analysis: drug_2" in without.methods
    with pytest.raises(InputError, match="no group has a sample called drug_9"):
        cyplugin.flux(ring(), table, scale="log2", exclude="drug_9")


@pytest.mark.parametrize("analysis", [cyplugin.flux, cyplugin.reduce, cyplugin.explain])
def test_what_one_group_lacks_has_a_direction_and_no_ratio(analysis):
    table = 2 ** experiment(NAMES, rows=60)
    table.loc["G3", NAMES[:3]] = table.loc["G4", NAMES[3:]] = 0
    result = analysis(ring(60).assign(interaction="activates"), table)
    nodes = result.nodes.set_index("name").loc[["G3", "G4"]]
    assert nodes["value_drug"].tolist() == [np.inf, -np.inf]
    assert nodes["changed_drug"].all()
    assert nodes["fdr_drug"].isna().all()
    assert "found only in drug: G3; lost in drug: G4" in str(result.summary)
    assert "G3 (on)" in {label for view in result.views for label in view.nodes["label"]}
    assert "every table is identical" in str(cyplugin.rerun(result.save("out", excel=True)))
    saved = pd.concat(view.nodes for view in read_views(Path("out")))
    assert saved.loc[saved["name"] == "G3", "value_drug"].max() > 1e99


def test_values_that_go_missing_at_random_are_not_called_on_or_off():
    table = 2 ** experiment(NAMES, rows=4_000)
    table = table.mask(np.random.default_rng(0).random(table.shape) < 0.4)
    assert (table.iloc[:, :3].isna().all(axis=1) & table.iloc[:, 3:].notna().all(axis=1)).sum() > 40
    assert np.isinf(measure(table, measures="protein").change).sum() <= 2


def test_a_contrast_is_tested_between_its_own_groups():
    table = experiment(
        [f"{kind}_{k}" for kind in ("ctrl", "drug", "drugB", "x") for k in (1, 2, 3)]
    )

    def significant(*contrast):
        edges = cyplugin.compare(ring(), table, scale="log2", contrast=contrast).edges
        return edges[edges["differential_fdr"] <= 0.05]

    direct = cyplugin.flux(ring(), table, scale="log2", control="x").edges["p_drug"]
    tested = cyplugin.compare(ring(), table, scale="log2", contrast=("drug", "x")).edges
    assert np.corrcoef(np.log(direct), np.log(tested["differential_p"]))[0, 1] > 0.95
    assert significant("drug", "drugB").empty
    found = significant("drug", "x")
    among_raised = found[["source", "target"]].map(lambda name: int(name[1:]) < 20).all(axis=1)
    assert among_raised.sum() == 19
    assert (found["differential_flux"][among_raised] > 0).all()


@pytest.mark.parametrize(("spread", "flagged"), [(0.5, []), (0.05, ["sick_1"])])
def test_a_mild_case_is_flagged_only_where_the_others_are_alike(spread, flagged):
    rng = np.random.default_rng(0)
    severity = np.concatenate([np.zeros(20), [0], rng.normal(1, spread, 19)])
    table = rng.normal(22, 2, (2_000, 1)) + rng.normal(0, 0.5, (2_000, 40))
    table[:200] += np.tile([1, -1], 100)[:, None] * severity
    names = [f"{group}_{k}" for group in ("healthy", "sick") for k in range(1, 21)]
    found = measure(pd.DataFrame(2**table, columns=names).rename("G{}".format))
    assert [flag.sample for flag in found.facts.groups.flags] == flagged
