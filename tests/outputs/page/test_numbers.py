"""Every view, condition and filter of real results, with each number held to their tables."""

import re

import numpy as np
import pandas as pd
import pytest

import cyplugin
from cyplugin.views.filters import distinct
from tests.outputs.page.actions import counts_in, number, report_of, visit

COURSE = "expression/mcf7_p53_timecourse_log2fc.tsv.gz"
TIMES = {"columns": ["IR_nutlin_12h", "IR_nutlin_3h"]}
OMNIPATH = "networks/omnipath_signed_directed.tsv"
RUNS = {
    "pathway": (cyplugin.flux, "cytoscape/WP707_dna_damage_response.gpml", COURSE, TIMES),
    "too large to hold": (cyplugin.flux, OMNIPATH, COURSE, TIMES),
    "reduced": (cyplugin.reduce, OMNIPATH, "perturbation/korkut_single_drugs.tsv", {}),
    "explained": (cyplugin.explain, OMNIPATH, "perturbation/korkut_single_drugs.tsv", {}),
    "regulators": (cyplugin.explain, "networks/collectri.csv", COURSE, TIMES),
}
FILTERS = [
    *({}, {"top": 20}, {"bottom": 7}, {"rank": 3}, {"min_flux": 1}, {"max_flux": -1}),
    *({"changed": "either"}, {"changed": "both"}, {"direct": "only", "rank": 2}),
    *({"gene": "TP53"}, {"gene": "TP53", "top": 5}, {"gene": "AKT1", "changed": "both"}),
]
READ = """async (state) => {
    const app = await started;
    app.show(state);
    const cells = (row) => [...row.cells].map((cell) => cell.textContent);
    const read = (place) => {
        app.tables.choose(place);
        const [head, ...rows] = [...document.querySelectorAll("#table tr")].map(cells);
        return { head, rows, count: document.getElementById("table-count").textContent };
    };
    const caption = document.getElementById("caption").textContent;
    const listed = ofShown(app.shown, "node").rows.slice(0, ROWS_AT_ONCE);
    const names = listed.map(({ place }) => app.shown.view.nodes.name[place]);
    return { taken: app.state.filter, caption, names, edges: read(0), nodes: read(1) };
}"""
ROUNDING = {"abs": 0.006}


def column(table, heading):
    """Return the numbers under a heading, or None."""
    found = [k for k, text in enumerate(table["head"]) if text.startswith(heading)]
    return [number(row[found[0]] or "nan") for row in table["rows"]] if found else None


def true_edges(result, condition):
    """List the result's distinct edges, with their relative flux and how many ends changed."""
    edges, flux = result.edges, result.edges[f"flux_{condition}"]
    changed = set(result.nodes["name"][result.nodes[f"changed_{condition}"].astype(bool)])
    ends = edges.filter(like="_feature") if "source_feature" in edges else edges.iloc[:, :2]
    edges = edges.assign(flux=flux - flux.median(), changed=ends.isin(changed).sum(axis=1))
    return edges.drop_duplicates([*ends, "flux"])


def passing(edges, wanted):
    """Apply the filters whose meaning needs no view."""
    if gene := wanted.get("gene"):
        edges = edges[(edges["source"] == gene) | (edges["target"] == gene)]
    edges = edges[edges["changed"] >= {"either": 1, "both": 2}.get(wanted.get("changed"), 0)]
    return edges[edges["flux"].between(wanted.get("min_flux", -99), wanted.get("max_flux", 99))]


@pytest.mark.parametrize("name", RUNS)
def test_each_number_and_count_is_that_of_the_tables(page, shared, name):
    analysis, network, values, options = RUNS[name]
    result = analysis(shared / "data" / network, shared / "data" / values, **options)
    visit(page, report_of(result), "tables")
    checked, nodes = 0, result.nodes.set_index("name")
    for view in distinct(result.views):
        named = view.nodes.dropna(subset="label").drop_duplicates("label").set_index("label")
        gene_of = named.get("genes", named["name"]).str.split().str.join(" ")
        for condition in map(str, view.conditions):
            truth = true_edges(result, condition)
            flux_of = truth.groupby(["source", "target"])["flux"].agg(list)
            of_nodes = {"log2": f"value_{condition}", "Activity": f"activity_{condition}"}
            for wanted in FILTERS:
                state = {
                    "view": result.views.index(view),
                    "filter": wanted | {"condition": condition},
                }
                read = page.evaluate(READ, state)
                if not wanted.keys() <= read["taken"].keys():
                    continue
                about = view.kind, condition, wanted, read["caption"]
                (count,), flux = counts_in(read["edges"]["count"]), column(read["edges"], "Relat")
                if wanted:
                    assert counts_in(read["caption"])[0] == count, about
                for (title, *_), own in zip(read["edges"]["rows"], flux or (), strict=False):
                    ends = tuple(gene_of[re.split(" (?:→|⊣|\u2013◆) ", title)])
                    if not np.isnan(own):  # as a direct edge is that the reduction dropped
                        assert pytest.approx(own, **ROUNDING) in flux_of[ends], (title, *about)
                        checked += 1
                own_rows = nodes.reindex(read["names"], columns=list(of_nodes.values()))
                for heading, own in of_nodes.items():
                    shown = column(read["nodes"], heading) or [np.nan] * len(own_rows)
                    expected = own_rows[own].tolist()
                    assert shown == pytest.approx(expected, nan_ok=True, **ROUNDING), about
                if analysis is cyplugin.flux:
                    assert_all_that_pass(view, passing(truth, wanted), wanted, read, about)
    assert checked > 500


def assert_all_that_pass(view, truth, wanted, read, about):
    """Hold a choice of edges to the whole result."""
    (count,), flux = counts_in(read["edges"]["count"]), column(read["edges"], "Relat") or []
    truth = truth.query("source != target") if view.total else truth
    lacking = re.search(r"has ([\d,]+) more", read["caption"])
    if "top" in wanted or "bottom" in wanted:
        ranked = truth["flux"].sort_values(ascending="bottom" in wanted)
        assert sorted(flux) == pytest.approx(sorted(ranked[:count]), **ROUNDING), about
        assert counts_in(read["caption"])[1] == len(truth), about
        asked = min(len(truth), wanted.get("top") or wanted["bottom"])
        assert count == asked or "ranks only" in read["caption"], about
    elif wanted.keys() == {"gene"}:
        assert count + (counts_in(lacking[1])[0] if lacking else 0) == len(truth), about
    elif view.drawing and "rank" not in wanted:
        assert count == len(truth), about


def test_a_pooled_line_lists_each_of_its_edges(page, shared):
    analysis, network, values, _ = RUNS["pathway"]
    result = analysis(shared / "data" / network, shared / "data" / values, columns="IR_nutlin_9h")
    visit(page, report_of(result), "tables")
    page.get_by_role("button", name="TP53 → RRM2B", exact=True).click()
    assert page.inner_text("#details h2").endswith("(pooled from 6)")
    parts = pd.DataFrame(
        row.split("\t") for row in page.locator("#details tbody tr").all_inner_texts()
    )
    truth = true_edges(result, "IR_nutlin_9h").query("source == 'TP53'").set_index("target")["flux"]
    own = truth[parts[0].str.removeprefix("TP53 → ")]
    assert list(map(number, parts[1])) == pytest.approx(list(own), **ROUNDING)
    mean = re.search(r"mean relative flux is (\S+)\.", page.inner_text("#details"))[1]
    assert number(mean) == pytest.approx(own.mean(), **ROUNDING)
