"""Results on public data. The expected counts come from an independent implementation."""

from collections import Counter

import pandas as pd
import pytest

import cyplugin


@pytest.fixture(scope="module")
def data(shared):
    return shared / "data"


@pytest.fixture(scope="module")
def antibodies(data):
    return data / "kinase_rppa" / "tcga_brca_rppa_410_antibody_genes.tsv"


@pytest.mark.parametrize(
    ("method", "first_genes", "all_genes"),
    [
        ("passage", 164, 206),
        ("shortest-path", 405, 449),
        ("connectivity", 703, 678),
        ("direct", 57, 76),
    ],
)
def test_the_kinase_network(data, antibodies, method, first_genes, all_genes):
    network = cyplugin.read_network(data / "kinase_rppa" / "comKSI.csv")
    first = pd.read_csv(antibodies, sep="\t")["genes"].str.split().str[0]
    for measured, counts in ((first, (65, first_genes)), (antibodies, (68, all_genes))):
        result = cyplugin.reduce(network, measured=measured, method=method)
        assert (len(result.nodes), len(result.edges)) == counts


def test_omnipath(data, antibodies):
    result = cyplugin.reduce(
        data / "networks" / "omnipath_signed_directed.tsv", measured=antibodies
    )
    facts, (view,) = result.summary.reduction, result.views
    assert (facts.kept, facts.direct + facts.dropped_direct, facts.dropped_direct) == (
        5296,
        485,
        24,
    )
    assert (len(view.edges), view.edges["direct"].sum()) == (5000, 485)


def test_string_takes_the_iterative_solver_to_the_same_count(data, antibodies):
    result = cyplugin.reduce(data / "networks" / "string_v12_800.tsv.gz", measured=antibodies)
    assert len(result.edges) == 11892


def test_the_p53_response(data):
    result = cyplugin.flux(
        data / "networks" / "string_v12_800.tsv.gz",
        data / "expression" / "mcf7_p53_timecourse_log2fc.tsv.gz",
        columns=["IR_nutlin_9h", "p53sh_IR_4h"],
    )

    def hubs(condition):
        top = result.edges.nlargest(100, f"flux_{condition}")
        return Counter([*top["source"], *top["target"]])

    assert [hubs("IR_nutlin_9h")[gene] for gene in ("CDKN1A", "MDM2")] == [11, 8]
    assert hubs("IR_nutlin_9h").most_common(1)[0][0] == "CDKN1A"
    assert hubs("p53sh_IR_4h").most_common(1)[0][0][:2] in ("H1", "H2", "H3", "H4")
    assert list(result.summary.flux.median.values()) == pytest.approx([-0.77, -0.11], abs=0.005)


def test_galfiltered_is_the_same_from_sif_and_from_cx2_columns(data):
    folder = data / "cytoscape"
    from_table = cyplugin.flux(folder / "galFiltered.sif", folder / "galExpData.csv")
    conditions = from_table.summary.values.conditions
    assert conditions == ["gal1RGexp", "gal4RGexp", "gal80Rexp"]
    assert from_table.summary.flux.reversed == 108
    from_columns = cyplugin.flux(folder / "galFiltered.cx2", columns=conditions)
    tables = (
        r.edges.sort_values(["source", "target", "interaction"]) for r in (from_table, from_columns)
    )
    pd.testing.assert_frame_equal(
        *(t.reset_index(drop=True) for t in tables), atol=2e-6, check_dtype=False
    )


@pytest.mark.parametrize(
    ("name", "nodes", "edges", "directed", "transcriptional", "signed"),
    [
        ("networks/collectri.csv", 6956, 43178, True, True, True),
        ("networks/trrust_rawdata.human.tsv", 2862, 9396, True, True, True),
        ("networks/signor_direct.tsv.gz", 10299, 33172, True, False, True),
        ("networks/intact_2022.tsv.gz", 17895, 316946, False, False, False),
        ("dream4/goldstandard_size100_multifactorial_1.tsv", 100, 176, True, False, False),
        ("cytoscape/ncipid_glypican2.cx2", 2, 1, False, False, False),
    ],
)
def test_public_networks_are_read_as_their_makers_mean(
    data, name, nodes, edges, directed, transcriptional, signed
):
    network = cyplugin.read_network(data / name)
    read = network.interactions
    assert (len(network.nodes), len(network.edges)) == (nodes, edges)
    assert (set(read.directed), set(read.transcriptional)) == ({directed}, {transcriptional})
    assert read.sign.any() == signed
