"""Comparing conditions. Expected values come from the definitions, written out naively."""

import json
from itertools import combinations
from pathlib import Path
from xml.etree import ElementTree

import matplotlib as mpl
import numpy as np
import pandas as pd
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg

import cyplugin
from cyplugin.figures.rendering import SETTINGS
from cyplugin.outputs.folder.reading import read_results
from cyplugin.views.legend import Text, legend
from cyplugin.views.visual_properties import edge_colours
from engine.clustering import ward
from tests.inputs.pathways.test_pathways import imported_as_network
from tests.samples import write

EARLY, LATE = [f"G{k}" for k in range(8)], [f"G{k}" for k in range(8, 16)]
SETS = {"early": EARLY, "late": LATE}


@pytest.fixture
def case():
    """Two planted modules in a random network, and invented values for all but five genes."""
    rng = np.random.default_rng(0)
    pairs = {*combinations(range(8), 2), *combinations(range(8, 16), 2)}
    pairs |= {(k, k + 1) for k in range(15, 59)} | {(0, 20), (8, 40)}
    pairs |= {(a, b) for a, b in np.sort(rng.integers(16, 60, (90, 2))).tolist() if a != b}
    edges = pd.DataFrame([(f"G{a}", "pp", f"G{b}") for a, b in sorted(pairs)])
    edges.columns = ["source", "interaction", "target"]
    genes = pd.Index([f"G{k}" for k in range(55)], name="gene")
    values = pd.DataFrame(rng.normal(0, 0.2, (55, 3)), genes, ["1h", "4h", "8h"])
    values.loc[EARLY, "1h"] += 2
    values.loc[LATE, "8h"] += 3
    return edges, values


@pytest.fixture
def gmt():
    return write("sets.gmt", "\n".join("\t".join([k, "-", *genes]) for k, genes in SETS.items()))


def centred(edges):
    flux = edges.filter(regex="^flux_")
    return flux - flux.median()


def partition(labels):
    return {frozenset(np.flatnonzero(labels == label)) for label in set(labels)}


def naive_ward(points, count):
    """Join the two clusters whose union adds least to the sum of squares, until `count` remain."""

    def spread(rows):
        return ((points[list(rows)] - points[list(rows)].mean(axis=0)) ** 2).sum()

    groups = {frozenset([row]) for row in range(len(points))}
    while len(groups) > count:
        a, b = min(combinations(groups, 2), key=lambda p: spread(p[0] | p[1]) - sum(map(spread, p)))
        groups = groups - {a, b} | {a | b}
    return groups


def test_the_extremes_of_every_condition_are_clustered_by_wards_rule(case):
    result = cyplugin.compare(*case, top=7, clusters=4)
    flux = centred(cyplugin.flux(*case).edges)
    chosen = sorted(
        {r for c in flux for r in (*flux.nlargest(7, c).index, *flux.nsmallest(7, c).index)}
    )
    found = result.edges["cluster"].dropna()
    assert found.index.tolist() == chosen
    assert partition(found.to_numpy()) == naive_ward(flux.loc[chosen].to_numpy(), 4)

    table = result.tables["clusters"]
    assert table["cluster"].is_monotonic_increasing
    rows = table.merge(result.edges.reset_index(), on=["source", "target", "cluster"])["index"]
    assert table.filter(like="relative_flux").to_numpy() == pytest.approx(flux.loc[rows].to_numpy())


def test_equal_edges_are_never_parted():
    assert len(set(ward(np.array([[1.0, 1, 5, 5]]), 4).cluster)) == 2
    assert set(ward(np.zeros((2, 5)), 3).cluster) == {1}


def test_each_module_is_a_view_coloured_where_it_is_extreme(case):
    result = cyplugin.compare(*case, top=28, clusters=3)
    peaks = {frozenset(view.nodes["name"]): view.colouring.heading for view in result.views}
    assert (peaks[frozenset(EARLY)], peaks[frozenset(LATE)]) == ("1h", "8h")
    assert len({view.colouring.edge_limit for view in result.views}) == 1
    assert max(view.shown.sum() for view in result.views) == 28


def test_parallel_edges_count_once_and_share_their_cluster(case):
    edges, values = case
    both_ways = pd.concat([edges, edges.rename(columns={"source": "target", "target": "source"})])
    once, twice = (cyplugin.compare(e, values, top=7) for e in (edges, both_ways))
    assert len(twice.tables["clusters"]) == len(once.tables["clusters"])
    assert twice.edges["cluster"].fillna(0).tolist() == 2 * once.edges["cluster"].fillna(0).tolist()


def test_a_contrast_is_centred_first_and_says_what_it_is(case):
    result = cyplugin.compare(*case, top=20, contrast=("8H", "1h"))
    flux = centred(result.edges)
    expected = flux["flux_8h"] - flux["flux_1h"]
    assert abs(result.edges["flux_8h"].median() - result.edges["flux_1h"].median()) > 0.5
    assert result.edges["differential_flux"].to_numpy() == pytest.approx(expected)

    view = read_results(result.save("out")).views[0]
    ends = [*expected.nsmallest(10), *expected.nlargest(10)]
    assert sorted(view.edges["relative_flux"]) == pytest.approx(sorted(ends))
    values = case[1].loc[view.nodes["name"]]
    assert view.nodes["value"].to_numpy() == pytest.approx(values["8h"] - values["1h"])
    words = " ".join(mark.text for mark in legend(view).marks if isinstance(mark, Text))
    assert "differential flux" in words
    assert "in 8h than in 1h" in words
    assert "median edge" not in words


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"columns": "1h"}, "only one condition, 1h"),
        ({"clusters": 0}, "at least 1 and at most 20"),
        ({"contrast": "1h"}, "two conditions"),
        ({"contrast": ("1h", "2h")}, "no condition called '2h'. They are: 1h, 4h, 8h"),
        ({"contrast": ("1h", "1H")}, "two different conditions"),
        ({"gene_sets": "small.gmt"}, "No set in small.gmt has 3 or more measured genes"),
    ],
)
def test_bad_input_is_explained(case, options, message):
    write("small.gmt", "pair\t-\tG1\tG2\n")
    with pytest.raises(cyplugin.InputError, match=message):
        cyplugin.compare(*case, **options)


def test_too_many_or_too_few_edges_are_refused(case, monkeypatch):
    with pytest.raises(cyplugin.InputError, match="fewer than two edges"):
        cyplugin.compare(case[0][:1], case[1][:2], scale="log2")
    monkeypatch.setattr("cyplugin.analyses.compare.clusters.MAX_CLUSTERED", 20)
    with pytest.raises(cyplugin.InputError, match="Lower `top`"):
        cyplugin.compare(*case)


@pytest.mark.parametrize("width", [241, 510])
def test_the_heatmap_has_the_views_colours_and_no_text_collides(case, width):
    edges, values = case
    long = "a treatment whose name goes on for far too long, dose {}"
    values = pd.DataFrame({long.format(k): values.iloc[:, k % 3] * k / 20 for k in range(1, 41)})
    result = cyplugin.compare(edges, values, columns=list(values), clusters=20)
    with mpl.rc_context(SETTINGS):
        figure = result._findings.charts()["heatmap"](width)
        FigureCanvasAgg(figure).draw()
        boxes = [text.get_window_extent() for axes in figure.axes for text in axes.texts]
    assert figure.get_figwidth() * 72 == pytest.approx(width)
    assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))
    assert all(figure.bbox.contains(*corner) for box in boxes for corner in box.corners())

    (image,), view = figure.axes[0].images, result.views[0]
    drawn = image.to_rgba(view.edges["relative_flux"].to_numpy())
    assert drawn == pytest.approx(mpl.colors.to_rgba_array(edge_colours(view)), abs=0.02)


def test_the_command_saves_a_heatmap_and_opens_every_view(case, gmt, cyflux, desktop):
    case[0].to_csv(network := f"{desktop.tag}.csv", index=False)
    case[1].to_csv("values.csv")
    run = cyflux(
        *("compare", network, "--data", "values.csv", "--top", 10, "--clusters", 2),
        *("--contrast", "8h", "1h", "--gene-sets", gmt, "--push", "--url", desktop.url, "--json"),
    )
    assert run.returncode == 0, run.stderr
    titles = [network["title"] for network in json.loads(run.stdout)["pushed"]["networks"]]
    assert [t.partition(":")[0] for t in titles] == ["Differential flux", "Cluster 1", "Cluster 2"]
    folder = Path("cyflux-results")
    assert {"1h", "4h", "8h"} <= set(ElementTree.parse(folder / "heatmap.svg").getroot().itertext())
    groups = set(pd.read_csv(folder / "enrichment.tsv", sep="\t")["group"])
    assert groups >= {"higher in 8h", "higher in 1h"}
    assert set(pd.read_csv(folder / "edges.tsv", sep="\t")["cluster"].dropna()) == {1, 2}


def test_a_pulled_network_gets_the_columns_and_its_views_can_be_filtered(desktop):
    source = desktop.open_pathway()
    network = cyplugin.pull(desktop.url)
    assert network.origin.suid == source
    values = pd.DataFrame({"2h": [2, 0, -1], "8h": [0, 3, -1]}, index=["TP53", "BAX", "AKT1"])
    result = cyplugin.compare(network, values, top=4, clusters=2, contrast=("8h", "2h"))
    result.push()
    rows = {row["SUID"]: row for row in desktop.rows(source, "edge")}
    cells = [rows[suid] for suid in network.origin.edge_suids]
    assert [c.get("cyflux::cluster", 0) for c in cells] == result.edges["cluster"].fillna(
        0
    ).tolist()
    expected = centred(result.edges).eval("flux_8h - flux_2h")
    assert [c["cyflux::differential_flux"] for c in cells] == pytest.approx(expected.tolist())

    shown = cyplugin.filter(desktop.url, top=1)
    assert shown.view.edges["differential_flux"][shown.edges].item() == pytest.approx(
        expected.max()
    )


def test_the_lines_of_a_pulled_pathway_get_the_clusters_of_their_edges(desktop):
    source = desktop.open(*imported_as_network())
    network = cyplugin.pull(desktop.url)
    assert network.origin.suid == source
    values = pd.DataFrame({"2h": [-1, 2], "8h": [1, -1]}, index=["S", "T"])
    cyplugin.compare(network, values, clusters=2).push()
    rows = desktop.rows(source, "edge")
    assert {row.get("cyflux::cluster") for row in rows if "cyflux::flux_2h" in row} == {1, 2}
    assert not any("cyflux::cluster" in row for row in rows if "cyflux::flux_2h" not in row)


def test_a_p53_cluster_separates_irradiation_from_the_knock_down(shared):
    data = shared / "data"
    result = cyplugin.compare(
        data / "networks" / "string_v12_800.tsv.gz",
        data / "expression" / "mcf7_p53_timecourse_log2fc.tsv.gz",
        gene_sets=data / "annotation" / "hallmarks_v7.1.gmt",
    )
    clusters = result.summary.analyses[0].clusters
    p53 = next(cluster for cluster in clusters if {"CDKN1A", "MDM2"} <= set(cluster.leading))
    means = centred(result.edges)[result.edges["cluster"].eq(p53.number).fillna(False)].mean()
    # After one hour the targets of p53 have not yet risen.
    irradiated = means.filter(like="flux_IR_").drop("flux_IR_1h")
    assert irradiated.min() > means.filter(like="p53sh").max()
    assert "P53_PATHWAY" in next(iter(result.summary.analyses[1].best[p53.name]))
