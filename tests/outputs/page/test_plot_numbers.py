"""The plots and regulators of real results, with each number held to their tables."""

import numpy as np
import pandas as pd
import pytest

import cyplugin
from tests.outputs.page.actions import counts_in, number, report_of, rows_of, visit

NUTLIN = "expression/mcf7_IR_nutlin_9h_deseq2.csv.gz"
MOST_REGULATORS = 40
DETAILS = """async (row) => {
    const app = await started;
    app.chooseRanked(row);
    const body = document.getElementById("details-body");
    const buttons = [...body.querySelectorAll("button")];
    buttons.find((its) => its.textContent.startsWith("Show all"))?.click();
    const cells = (line) => [...line.cells].map((cell) => cell.textContent);
    const [headings, ...lines] = [...body.querySelectorAll("#targets tr")].map(cells);
    const counts = body.querySelector("#targets").previousSibling.textContent;
    const now = body.querySelector("[aria-current]");
    const labels = now ? now.closest("table").querySelectorAll("th") : body.querySelectorAll("dt");
    const values = now ? now.cells : body.querySelectorAll("dd");
    const own = [...labels].map((label, k) => [label.textContent, values[k].textContent]);
    return { headings, lines, counts, own: Object.fromEntries(own) };
}"""
ROUNDING = {"abs": 0.006}


def nutlin(data):
    return cyplugin.explain("collectri", data / NUTLIN)


def egf(data):
    sites, sheet = data / "studies/egf_sites.csv.gz", data / "studies/egf_samples.csv"
    return cyplugin.explain("omnipath", sites, samples=sheet, group="time")


def kidney(data):
    cyplugin.get("genes")
    tables = [data / f"studies/kidney_{assay}.csv.gz" for assay in ("sites", "rna")]
    return cyplugin.explain("omnipath+collectri", tables)


@pytest.mark.parametrize("study", [nutlin, egf, kidney])
def test_bars_targets_and_volcano_plots_are_those_of_the_tables(page, shared, mirror, study):
    result = study(shared / "data")
    visit(page, report_of(result), "findings")
    regulators, conditions = result.tables["regulators"], result.views[0].conditions
    for condition in conditions:
        if conditions[1:]:
            page.get_by_label("Plots of").select_option(condition.title)
        nodes = of_condition(result.nodes, condition).set_index("name")
        scored = of_condition(regulators, condition).dropna(subset="activity")
        assert_bars(page, scored)
        assert_volcanoes(page, result.summary.values.tables, condition)
        for row, own in scored[:: len(scored) * len(conditions) // MOST_REGULATORS].iterrows():
            links = result.tables["targets"].join(nodes, "target").dropna(subset="value")
            is_own = (links["kind"] == "site") != (own["kind"] == "factor")
            links = links[is_own & (links["regulator"] == own["name"])]
            assert_details(page.evaluate(DETAILS, row), own, links)


def of_condition(table, condition):
    return table.rename(columns=lambda name: name.removesuffix(f"_{condition}"))


def assert_bars(page, scored):
    bars = [row for row in rows_of(page, "#ranked") if row[1:]]
    assert len(bars) >= 12
    for name, _, activity, *_ in bars:
        own = scored["activity"][scored["name"] == name]
        assert pytest.approx(number(activity), **ROUNDING) in list(own), name
    assert counts_in(page.text_content("#ranking-more")) == [len(scored)]


def assert_volcanoes(page, facts_of_tables, condition):
    """Hold the plots' counts to those of the findings, which are of the whole tables."""
    for assay, facts in facts_of_tables.items():
        if assay:
            page.get_by_label("Assay").select_option(assay)
        (name,) = facts.conditions if assay else [condition.name]
        counts = counts_in(page.text_content("#volcano-caption").partition(". ")[0])
        up, down, total = counts if counts[1:] else (0, 0, *counts)
        assert (up, up + down) == (facts.raised[name], facts.changed[name])
        assert total == facts.with_a_value or (len(facts.conditions) > 1 and total < facts.rows)


def assert_details(read, own, links):
    """Hold a regulator's own numbers to its row, and its targets to its `links`."""
    labels = {"activity": "Activity", "target_mean": "Targets' mean", "value": "Own log2 ratio"}
    shown = [number(read["own"].get(label) or "nan") for label in labels.values()]
    assert shown == pytest.approx(list(own[list(labels)]), nan_ok=True, **ROUNDING), own["name"]

    changed = links[links["changed"].astype(bool)]
    raised = (changed["sign"] * changed["value"] > 0).sum()
    ways = [raised, len(changed) - raised] if len(changed) else []
    assert counts_in(read["counts"]) == [len(links), len(changed), *ways], own["name"]

    lines = pd.DataFrame(read["lines"], columns=read["headings"])
    names = {*links["target"], *links["label"]}
    assert len(lines) == len(links)
    for name, value, papers in lines[["", "log2 ratio", "Papers"]].to_numpy():
        assert name[2:] in names
        link = links[links["target" if name[2:] in set(links["target"]) else "label"] == name[2:]]
        assert number(value) == pytest.approx(link["value"].item(), **ROUNDING), name
        assert value.endswith("*") == link["changed"].item()
        assert (name[0], int(papers)) == ("→⊣"[link["sign"].item() < 0], link["papers"].item())


def test_a_pathways_bar_has_its_fdr_and_its_genes_up_and_down(page, shared, mirror):
    result = cyplugin.pathways(shared / "data" / NUTLIN, paint=1)
    visit(page, report_of(result), "findings")
    bars = rows_of(page, "#ranked")
    best = of_condition(result.tables["pathways"], "log2FoldChange").nsmallest(len(bars), "fdr")
    assert [row[0] for row in bars] == list(best["name"])
    assert [number(row[2]) for row in bars] == pytest.approx(list(best["fdr"]), rel=0.05, abs=0)
    ways = page.locator(".track span").evaluate_all("bars => bars.map((its) => its.title)")
    assert np.array_equal(list(map(counts_in, ways)), best[["up", "down"]])
