"""`cyflux pathways`, on invented folders and on WikiPathways."""

import json
import pickle
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import cyplugin
from cyplugin.analyses.common.matching import matcher_of
from cyplugin.analyses.pathways.ranking import Ranked
from cyplugin.inputs.experiment import read_experiment
from cyplugin.model.values import collapse
from cyplugin.outputs.folder.reading import read_results
from cyplugin.resources.pathways import pathway_sets, search, wikipathways
from tests.inputs.gpml import gene_list
from tests.samples import write

NUTLIN = "data/expression/mcf7_IR_nutlin_9h_deseq2.csv.gz"
MOUSE = "data/perturbation/mouse_cerebellum_"
GENES = [f"GENE{k}X" for k in range(200)]


@pytest.fixture
def table():
    """Invented. Mixed changes early, Late rises late, and Calm and Tiny do nothing."""
    gene_list("Calm", GENES[20:30])
    gene_list("Mixed", GENES[:10])
    gene_list("Late", GENES[10:20], "pathways/more")
    gene_list("Tiny", GENES[30:32])
    values = np.random.default_rng(0).normal(0, 0.1, (200, 2))
    values[:10, 0], values[10:20, 1] = [3, -3] * 5, [2] * 8 + [0, 0]
    pd.DataFrame(values, GENES, ["early_log2FC", "late_log2FC"]).to_csv("table.csv")
    return "table.csv"


def test_a_folder_is_ranked_saved_and_repeated(table, cyflux):
    assert cyflux("pathways", "pathways", "--data", table, "--out", "out").returncode == 0
    found = pd.read_table("out/pathways.tsv", index_col="id")
    assert list(found.index) == ["Mixed", "Late", "Calm", "Tiny"]
    assert list(found["score_early_log2FC"] > 3) == [True, False, False, False]
    assert list(found["score_late_log2FC"] > 3) == [False, True, False, False]
    assert found.filter(regex="^(p|fdr)_").isna().all(axis=None)
    assert "a ranking, not a test" in Path("out/methods.md").read_text()
    assert list(found.loc["Mixed", ["genes", "up_early_log2FC", "down_early_log2FC"]]) == [10, 5, 5]
    assert set(found.loc["Late", "leading"].split(", ")) == set(GENES[10:18])
    views = read_results(Path("out")).views
    assert [(view.title, bool(view.drawing)) for view in views] == [
        (name, True) for name in ("Mixed", "Late", "Calm")
    ]
    assert len({view.colouring.value_limit for view in views}) == 1
    assert json.loads(Path("out/run.json").read_text())["resources"] == {}

    gene_list("Newer", GENES[:5])
    assert cyplugin.rerun("out").summary.repetition.identical
    gene_list("Calm", GENES[:5])
    with pytest.raises(cyplugin.InputError, match=r"Calm\.gpml changed"):
        cyplugin.rerun("out")
    assert "Calm" in list(cyplugin.pathways(table, "pathways").tables["pathways"]["id"][:3])


def test_a_zip_a_chosen_condition_and_no_painting(table):
    archive = shutil.make_archive("all", "zip", "pathways")
    result = pickle.loads(
        pickle.dumps(cyplugin.pathways(table, archive, show="late_log2FC", paint=0))
    )
    assert (result.tables["pathways"]["id"][0], result.views) == ("Late", [])
    figure = (result.save("out", figure="svg") / "ranking.svg").read_text()
    assert "Late" in figure
    assert "A ranking, not a test" in figure
    assert "FDR" not in figure


@pytest.mark.parametrize("column", ["padj", "pvalue"])
def test_a_pathway_is_significant_only_if_its_genes_are(table, column):
    ratios = pd.read_csv(table, index_col=0)["early_log2FC"].to_frame("log2FC")
    for least, expected in ((1e-9, ["Mixed"]), (0.99, [])):
        own = ratios.assign(**{column: np.where(ratios["log2FC"].abs() > 1, least, 0.99)})
        result = cyplugin.pathways(own, "pathways", paint=1)
        found = result.tables["pathways"]
        assert list(found["id"][found["fdr_log2FC"] <= 0.05]) == expected
        figure = (result.save(f"out {least}", figure="svg") / "drawing-1.svg").read_text()
        assert ("none of these counts as changed" in figure) == (not expected)


def test_each_drawing_opens_in_cytoscape(table, desktop):
    opened = cyplugin.pathways(table, "pathways", paint=2).push(desktop.url).networks
    assert [network.title.split(",")[0] for network in opened] == ["Mixed", "Late"]


def test_bad_input_is_named(table):
    Path("empty").mkdir()
    for collection, message in [
        ("empty", "no GPML file in empty"),
        ("nowhere", "no file called nowhere"),
        (write("cut.gpml", "<Pathway><DataNode"), "cut.gpml is damaged"),
        (write("cut.zip", "PK\3\4"), "not a whole zip"),
        (write("other.gpml", "<graph/>"), "no GPML pathway"),
        ("pathways/Tiny.gpml", "5 or more genes"),
    ]:
        with pytest.raises(cyplugin.InputError, match=message):
            cyplugin.pathways(table, collection)
    with pytest.raises(cyplugin.InputError, match="`values`"):
        cyplugin.pathways()


def test_nutlin_leads_to_p53_and_the_cell_cycle(shared, all_genes):
    result = cyplugin.pathways(shared / NUTLIN)
    best = result.tables["pathways"][:5]
    assert {"WP4963", "WP2446", "WP179", "WP707"} < set(best["id"])
    assert best["fdr_log2FoldChange"].max() < 1e-4
    assert set(result.nodes["pathway"]) - set(result.edges["pathway"]) == {"WP4963"}
    alone = cyplugin.flux("WP707", shared / NUTLIN).edges["flux_log2FoldChange"]
    painted = result.edges.query("pathway == 'WP707'")["flux_log2FoldChange"]
    assert list(painted) == pytest.approx(list(alone))


@pytest.fixture
def findings(all_genes):
    """Return a function that lists the pathways found in each condition of a table."""
    collection = wikipathways()
    matcher = matcher_of(collection.network)

    def find(table, **reading):
        fdr = Ranked.of(
            collection, collapse(read_experiment(matcher, table, reading)), None
        ).found.fdr
        return [list(np.array(collection.titles)[row <= 0.05]) for row in fdr]

    return find


def test_shuffled_gene_labels_find_nothing(shared, findings):
    own = pd.read_csv(shared / NUTLIN, index_col=0)[["log2FoldChange", "padj"]].dropna()
    rng, parts = np.random.default_rng(0), []
    for k in range(40):
        parts.append(pd.DataFrame(rng.permutation(own), own.index, [f"log2FC {k}", f"padj {k}"]))
    shuffled = pd.concat(parts, axis=1)
    assert sum(map(bool, findings(shuffled))) <= 2


def test_infected_mice_differ_in_interferon_and_random_halves_in_nothing(shared, findings):
    counts = pd.read_csv(shared / f"{MOUSE}counts.csv.gz", index_col=0)
    counts = counts[counts.sum(axis=1) > 100]
    sheet = pd.read_csv(shared / f"{MOUSE}samples.csv")
    day8 = findings(counts, samples=sheet, group="time", control="Day0")[1]
    assert "Type II interferon signaling" in day8
    rng = np.random.default_rng(0)
    for _, like in list(sheet.groupby("time")["sample"]) * 2:
        halves = pd.DataFrame({"sample": rng.permutation(list(like))[:6], "group": list("aaabbb")})
        assert findings(counts[halves["sample"]], samples=halves, control="a") == [[]]


def test_wikipathways_is_searched_and_serves_as_gene_sets(all_genes):
    assert (
        search("wp707")[0] == search("damage dna response")[0] == ("WP707", "DNA damage response")
    )
    assert ("WP707", "DNA damage response") in search("TLK1 ATRIP")
    by_title = [name for _, name in search("p53")[:3]]
    assert (by_title[0], by_title[2]) == ("p53 transcriptional gene network", "TP53 network")
    assert [identity for identity, _ in search("wp53")] == ["WP53"]
    assert search("TLK") == search(" ") == []
    genes = set(pathway_sets().sets["DNA damage response (WP707)"])
    assert ({"MYC", "CDK1", "HUS1"} - genes, {"Caffeine", "HUS1B"} & genes) == (set(), set())


def test_one_network_in_the_place_of_the_collection_is_explained():
    with pytest.raises(cyplugin.InputError, match="WP707 is one network"):
        cyplugin.pathways({"TP53": -1.0}, collection="WP707")
