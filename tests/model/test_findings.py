"""The findings and the methods paragraph, held to the result's tables. All values are invented."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import cyplugin
from cyplugin.outputs.page.saved import report_of
from tests.samples import PATHWAY, VALUES, write

GENES = [f"T{k}" for k in range(400)]
SAMPLES = [f"{group}_{k}" for group in ("control", "drug") for k in range(1, 5)]


def factors():
    """Thirty factors with 12 targets each, so that 40 genes are in no network."""
    links = [(f"F{k // 12}", gene, 1, "transcriptional") for k, gene in enumerate(GENES[:360])]
    table = pd.DataFrame(links, columns=["source", "target", "sign", "type"])
    return write("factors.csv", table.to_csv(index=False))


def study(effect=2.0, swapped=False):
    """Write log2 levels in which the drug raises F0's targets and lowers F1's."""
    levels = pd.DataFrame(np.random.default_rng(0).normal(10, 0.1, (400, 8)), GENES, SAMPLES)
    treated = slice(4, 7 if swapped else 8)
    levels.iloc[:12, treated] += effect
    levels.iloc[12:24, treated] -= effect
    levels.iloc[360:, treated] += effect * np.resize([1, -1], 40)[:, None]
    groups = "".join(f"{name},{name[:-2]}\n" for name in SAMPLES)
    write("sheet.csv", f"sample,group\n{groups}")
    return write("levels.csv", levels.rename_axis("gene").to_csv())


def explained(**design):
    return cyplugin.explain(factors(), study(**design), samples="sheet.csv", scale="log2")


def said(result, topic):
    return " ".join(its.text for its in result.summary.statements() if its.topic == topic)


def numbers(pattern, text):
    return [int(number.replace(",", "")) for number in re.search(pattern, text).groups()]


def test_the_findings_say_what_was_compared_what_changed_why_and_how_surely():
    result = explained()
    topics = [heading for heading, _ in result.summary.findings() if heading]
    assert topics == ["Compared", "Changed", "Found", "How sure", "Assumed", "Note"]
    assert said(result, "Compared") == (
        "400 genes were measured in drug vs control, with 4 samples a group. "
        "The network has 360 of them."
    )
    total, up, down = numbers(r"(\d+) genes changed, (\d+) up and (\d+)", said(result, "Changed"))
    assert total == up + down
    assert 32 <= min(up, down) <= max(up, down) <= 36  # 32 each, and a few false discoveries
    assert "F0 is more active, and F1 less" in said(result, "Found")
    fdr = result.tables["regulators"].set_index("name")["fdr_drug"]
    assert f"less active is {fdr[['F0', 'F1']].max():.2g}." in said(result, "How sure")
    assert f"of {(fdr <= 0.05).sum()} regulators" in said(result, "How sure")


def test_when_nothing_changed_that_is_the_finding():
    result = explained(effect=0)
    assert said(result, "Changed") == "Nothing changed: no gene has an FDR of at most 0.05."
    assert said(result, "Found") == "No regulator is significant, so their order is only a ranking."
    assert "Nothing changed" in report_of(result.save("out")).as_data()["findings"]["sentences"][1]
    scored = cyplugin.flux(factors(), study(effect=0), samples="sheet.csv", scale="log2")
    assert said(scored, "Changed").startswith("Nothing changed")
    assert "flux) are" not in said(scored, "Found")


def test_bare_ratios_get_a_ranking_and_no_p_value():
    ratios = pd.Series(np.random.default_rng(0).normal(0, 0.1, 400), GENES)
    ratios.iloc[:12] += 2
    result = cyplugin.explain(factors(), ratios)
    assert "F0 is more active" in said(result, "Found")
    assert "a ranking, not a test" in said(result, "How sure")
    assert not re.search(r"largest FDR|p =|significant", str(result.summary.findings()))
    assert "taken as log2 ratios" in said(result, "Assumed")
    assert "scale was assumed" in result.methods


def test_a_mislabelled_sample_comes_first_with_the_option_that_leaves_it_out(cyflux):
    command = "explain", factors(), "--data", study(swapped=True), "--samples", "sheet.csv"
    first = cyflux(*command, "--scale", "log2", "--out", "out").stdout.splitlines()[0]
    assert re.fullmatch(r"Check +Sample drug_4 .* Leave it out with --exclude drug_4\.", first)
    folder = Path("out")
    assert "drug_4" in report_of(folder).as_data()["findings"]["sentences"][0]
    assert "drug_4 is closer to control" in (folder / "methods.md").read_text(encoding="utf-8")
    without = cyflux(*command, "--scale", "log2", "--exclude", "drug_4").stdout
    assert without.startswith("Compared")
    assert "3 to 4 samples a group, and without drug_4" in without


def test_times_are_told_in_their_order():
    table = write("t.csv", "gene,12h,15min,2h\nTP53,2,0,1\nBAX,1,0.1,0\nMYC,-1,-0.1,0\n")
    result = cyplugin.flux(PATHWAY, table, scale="log2")
    assert "measured in 15min, 2h and 12h" in said(result, "Compared")
    assert said(result, "Changed").startswith("0 genes changed in 15min, 1 in 2h and 3 in 12h")


RUNS = {
    "explain": explained,
    "flux": lambda: cyplugin.flux(PATHWAY, VALUES, permutations=20),
    "reduce": lambda: cyplugin.reduce(PATHWAY, VALUES),
    "compare": lambda: cyplugin.compare(
        PATHWAY, write("t.csv", "gene,a,b\nTP53,2,-1\nBAX,1,0\nMYC,-1,2\n"), contrast=("a", "b")
    ),
    "augment": lambda: cyplugin.augment(PATHWAY, others=[factors()]),
}


@pytest.mark.parametrize("analysis", RUNS)
def test_a_saved_page_has_the_findings_and_names_no_file_or_option_in_them(analysis):
    result = RUNS[analysis]()
    findings = report_of(result.save("out")).as_data()["findings"]
    text = " ".join([*findings["sentences"], *findings["assumptions"]])
    assert said(result, "Found")
    assert said(result, "Found") in text
    assert not re.search(r"\.(csv|tsv|sif)|--|`|“|_[a-z]", text)


def test_flux_names_the_extremes_of_its_tables():
    result = cyplugin.flux(PATHWAY, VALUES)
    values = result.nodes.set_index("name").filter(like="value_").iloc[:, 0]
    assert f"network, {values.idxmax()}, " in said(result, "Changed")
    assert f"and {values.idxmin()}, " in said(result, "Changed")
    flux = result.edges.set_index(["source", "target"]).filter(like="flux_").iloc[:, 0]
    assert "(the highest flux) are: {} to {};".format(*flux.idxmax()) in said(result, "Found")
    assert "(the lowest flux) are: {} to {};".format(*flux.idxmin()) in said(result, "Found")


def test_the_methods_define_changed_and_count_as_the_tables_do():
    result = explained()
    methods, nodes, edges = result.methods, result.nodes, result.edges
    assert "counted as changed if it had an FDR of at most 0.05" in methods
    assert "control (n = 4) and drug (n = 4)" in methods
    used = result.matches.query("outcome == 'used'")
    assert numbers(r"table's (\d+) rows, (\d+) had a value.*? measured (\d+) nodes", methods) == [
        len(GENES),
        used["row"].nunique(),
        used["node"].nunique(),
    ]
    assert numbers(r"Each of (\d+) measurements", methods) == [(nodes["kind"] == "rna").sum()]
    assert numbers(r"through one protein \((\d+)\)", methods) == [edges["direct"].sum()]
    assert numbers(r"activity of (\d+) factors", methods) == [len(result.tables["regulators"])]
    assert not re.search("NetWalk|flux |first-passage|levels.csv", methods)


def test_no_more_nodes_are_matched_by_name_than_have_a_value(shared, mirror):
    cyplugin.get("genes")
    counts = pd.read_table(shared / "data/expression/GSE100099_raw_counts.tsv.gz", index_col=0)
    counts = counts[["GSM2671259", "GSM2671271", "GSM2671266", "GSM2671278"]]
    sheet = pd.DataFrame({"sample": counts.columns, "group": ["control"] * 2 + ["nutlin"] * 2})
    result = cyplugin.flux("WP707", counts, samples=sheet)
    measured, by_name = numbers(r"measured (\d+) nodes.*Of those nodes, (\d+)", result.methods)
    assert by_name <= measured == result.nodes["value_nutlin"].count()


def assay(name, changes, fdr=0.01):
    """Write a table with a log2 ratio and an FDR for the first genes, in each condition."""
    columns = {}
    for condition, own in changes.items():
        columns[f"log2FC_{condition}"] = [*own, 0.1, -0.1]
        columns[f"padj_{condition}"] = [fdr if its else 0.9 for its in own] + [0.9, 0.9]
    table = pd.DataFrame(columns)
    return write(name, table.set_axis(GENES[: len(table)]).rename_axis("gene").to_csv())


@pytest.mark.parametrize(
    ("rna", "protein", "fdr", "expected"),
    [
        (
            {"drug": [1, 2, -1]},
            {"drug": [-2, 0]},
            0.01,
            "3 genes (2 up and 1 down) and 1 protein (0 up and 1 down) changed, with an FDR",
        ),
        (
            {"a": [1, 2, -1], "b": [1, 0, 0]},
            {"a": [-2, 0], "b": [1, 1]},
            0.01,
            "3 genes and 1 protein changed in a; 1 and 2 in b, with an FDR",
        ),
        ({"drug": [1, 2, -1]}, {"drug": [-2, 0]}, 0.5, "Nothing changed: no gene or protein has"),
    ],
)
def test_assays_of_the_same_conditions_share_their_sentences(rna, protein, fdr, expected):
    tables = [assay("rna.csv", rna, fdr), assay("proteins.csv", protein, fdr)]
    result = cyplugin.explain(factors(), tables)
    assert said(result, "Compared").startswith("5 genes and 4 proteins were measured in ")
    assert said(result, "Compared").endswith(". The network has all of them.")
    assert said(result, "Changed").startswith(expected)


def test_an_antibody_to_several_genes_is_one_of_the_largest_changes():
    edges = pd.DataFrame({"source": ["AKT1", "AKT2", "AKT3", "BAD"], "target": "BAX"})
    table = write("t.csv", "antibody,drug\nAKT1 AKT2 AKT3|Akt,3\nBAD|Bad,2\nBAX|Bax,-1\n")
    assert "AKT1 and BAD rose most" in said(cyplugin.flux(edges, table), "Changed")
