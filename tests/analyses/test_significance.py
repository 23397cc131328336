"""`--permutations`, from the command line to the filters. Expectations come from the tables."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import cyplugin
from cyplugin.outputs.folder.reading import read_results
from cyplugin.views.filters import Filter, apply
from tests.samples import PATHWAY, VALUES, dense_case


def benjamini_hochberg(p):
    return [min(1, *(len(p) * other / (p <= other).sum() for other in p[p >= own])) for own in p]


@pytest.mark.parametrize("command", ["flux", "reduce"])
def test_the_folder_has_both_columns_and_the_summary_counts_them(cyflux, command):
    network, values = dense_case()
    network.to_csv("network.csv", index=False)
    values.to_csv("values.csv")
    run = cyflux(command, "network.csv", "--data", "values.csv", "--permutations", 50, "--seed", 3)
    assert "50 shuffles" in run.stdout
    edges = pd.read_csv("cyflux-results/edges.tsv", sep="\t")
    record = json.loads(Path("cyflux-results/run.json").read_text())
    assert (record["parameters"]["permutations"], record["parameters"]["seed"]) == (50, 3)
    (facts,) = record["summary"]["analyses"]
    for name in values.columns:
        fdr = benjamini_hochberg(edges[f"p_{name}"].dropna().to_numpy())
        assert edges[f"fdr_{name}"].dropna().tolist() == pytest.approx(fdr)
        assert facts["significant"][name] == sum(rate <= 0.05 for rate in fdr)

    again = getattr(cyplugin, command)(network, values, permutations=50, seed=3)
    assert again.edges["p_2h"].tolist() == pytest.approx(edges["p_2h"].tolist(), nan_ok=True)
    assert "50 permutations (seed 3)" in again.summary.analyses[0].methods()
    saved = read_results(Path("cyflux-results")).views[0]
    passing = apply(saved, Filter(max_fdr=0.9, condition="4h", top=len(edges))).edges
    assert (passing == (saved.edges["fdr_4h"] <= 0.9)).all()


def test_without_permutations_nothing_is_tested():
    result = cyplugin.flux(*dense_case())
    assert result.edges.filter(regex="^(p|fdr)_").empty
    with pytest.raises(cyplugin.InputError, match="permutations=500"):
        apply(result.views[0], Filter(max_fdr=0.05))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"permutations": -1}, "whole number, at least 0 and at most"),
        ({"permutations": 2.5}, "whole number, at least 0 and at most"),
        ({"permutations": 10**9}, "100,000"),
        ({"permutations": 9, "seed": -1}, "`seed` must"),
        ({"permutations": 9, "values": None, "measured": ["ATM", "TP53"]}, "needs the values"),
    ],
)
def test_what_cannot_be_tested_is_refused(options, message):
    with pytest.raises(cyplugin.InputError, match=message):
        cyplugin.reduce(PATHWAY, **{"values": VALUES} | options)


def test_a_reduction_with_no_edges_has_no_tests():
    network = pd.DataFrame({"source": ["A", "C"], "target": ["B", "D"]})
    result = cyplugin.reduce(network, {"A": 1.0, "C": -1.0}, permutations=20)
    assert "fdr_value" in result.edges
    assert result.views[0].edges.empty


def test_an_undirected_line_is_as_significant_as_its_better_direction():
    network, values = dense_case()
    network = cyplugin.read_network(network[["source", "target"]], direction="undirected")
    result = cyplugin.reduce(network, values, permutations=30)
    pair = result.edges[["source", "target"]].apply(lambda ends: "-".join(sorted(ends)), axis=1)
    best = result.edges["p_1h"].groupby(pair).min()
    (view,) = result.views
    lines = ["-".join(sorted(ends)) for ends in view.nodes["name"].to_numpy()[view.pairs]]
    np.testing.assert_array_equal(view.edges["p_1h"], best.reindex(lines))


def test_the_filter_in_cytoscape_follows_the_condition(desktop, cyflux):
    network, values = dense_case()
    network = replace(cyplugin.read_network(network), name=desktop.tag)
    result = cyplugin.reduce(network, values, permutations=50)
    suid = result.push(desktop.url).networks[0].suid
    for name in ("1h", "4h"):
        fdr = result.edges[f"fdr_{name}"]
        level = fdr[fdr < fdr.max()].max()
        options = "--rank", 99, "--max-fdr", level, "--condition", name, "--url", desktop.url
        assert cyflux("filter", *options).returncode == 0
        rows = desktop.visible(suid, "edge")
        assert {row["cyflux::route"] for row in rows} == set(result.edges["route"][fdr <= level])
        assert all(row["cyflux::fdr"] == row[f"cyflux::fdr_{name}"] for row in rows)
    assert (
        "at least 0 and at most 1" in cyflux("filter", "--max-fdr", 5, "--url", desktop.url).stderr
    )


def test_the_source_network_gets_the_columns(desktop):
    suid = desktop.open_pathway()
    result = cyplugin.flux(cyplugin.pull(desktop.url), VALUES, permutations=20)
    result.push()
    for name in result.edges.filter(regex="^(p|fdr)_"):
        cells = [row.get(f"cyflux::{name}") for row in desktop.rows(suid, "edge")]
        expected = result.edges[name].dropna()
        assert sorted(filter(None, cells)) == pytest.approx(sorted(expected))
