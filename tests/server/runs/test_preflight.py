"""The check before a run, and the sample sheet that is made by mouse."""

import numpy as np
import pandas as pd
import pytest

import cyplugin
from cyplugin.server.runs.preflight import OFFERED, check
from tests.samples import PATHWAY, VALUES, write
from tests.server.panel.actions import finish, set_up
from tests.server.runs.test_uploads import COUNTS


def test_a_transcriptome_is_steered_away_from_reduce_before_the_run(bench):
    chain = write("chain.sif", "".join(f"G{k}\tactivates\tG{k + 1}\n" for k in range(1500)))
    table = write("all.csv", "gene,log2FC\n" + "".join(f"G{k},{k % 5 - 2}\n" for k in range(1200)))
    assert "1,200 nodes" in check(set_up(bench, "reduce", chain, table), bench.cytoscape).advice
    assert not check(set_up(bench, "flux", chain, table), bench.cytoscape).advice
    assert not check(
        set_up(bench, "reduce", chain, table, write("few.txt", "G1\nG7")), bench.cytoscape
    ).advice
    assert not check(set_up(bench, "reduce", PATHWAY, VALUES), bench.cytoscape).advice


@pytest.mark.parametrize(
    ("groups", "problem"),
    [
        ([("control", []), ("a", ["s1"]), ("b", ["s2"])], "Choose samples for the control"),
        ([("a", ["s1"]), ("A ", ["s2"])], "a name of its own"),
    ],
)
def test_groups_that_cannot_be_compared_are_named_and_can_be_mended(bench, groups, problem):
    network = write("n.sif", "G1\tactivates\tG2\n")
    run = set_up(bench, "flux", network, write("counts.csv", COUNTS))
    with run.editing() as setup:
        setup.groups = groups
    found = check(run, bench.cytoscape)
    assert problem in found.problem
    assert found.offers["samples"] == ["s1", "s2", "s3", "s4"]


@pytest.fixture
def counts():
    """Invented counts of four samples on the bundled pathway."""
    genes = list(cyplugin.read_network(PATHWAY).names)
    table = pd.DataFrame(np.random.default_rng(0).poisson(500, (52, 4)), genes, list("wxyz"))
    table.iloc[:20, 2:] *= 4
    return write("counts.csv", table.rename_axis("gene").to_csv())


def designed(bench, counts, pairs="", batches="", **choices):
    run = set_up(bench, "flux", PATHWAY, counts, **choices)
    with run.editing() as setup:
        setup.groups = [("low", ["w", "x"]), ("high", ["y", "z"])]
        setup.pairs = dict(zip("wxyz", pairs, strict=False))
        setup.batches = dict(zip("wxyz", batches, strict=False))
    return run


@pytest.mark.parametrize(
    ("design", "keywords"),
    [
        ({}, {"control": "low"}),
        ({"control": ["high"]}, {"control": "high"}),
        ({"pairs": "1212"}, {"control": "low", "block": "a"}),
        ({"batches": "1221"}, {"control": "low", "block": "b"}),
        ({"pairs": "1212", "batches": "2121"}, {"control": "low", "block": "a"}),
        ({"pairs": "1212", "batches": "1221", "block": "batch"}, {"control": "low", "block": "b"}),
    ],
)
def test_a_design_by_mouse_gives_the_result_of_a_sample_sheet(bench, counts, design, keywords):
    sheet = write("sheet.csv", "id,g,a,b\nw,low,p,p\nx,low,q,q\ny,high,p,q\nz,high,q,p\n")
    expected = cyplugin.flux(PATHWAY, counts, samples=sheet, group="g", **keywords)
    found = bench.result(finish(bench, designed(bench, counts, **design)))
    pd.testing.assert_frame_equal(found.nodes, expected.nodes)


def test_a_design_that_cannot_be_fitted_is_named(bench, counts):
    assert "Missing: z" in check(designed(bench, counts, "121"), bench.cytoscape).problem


def test_none_is_offered_where_a_question_suggests_it(bench, counts):
    offers = check(designed(bench, counts), bench.cytoscape).offers
    assert all("none" in offers[OFFERED[name]] for name in ("control", "block", "unit"))


def test_the_check_reads_a_list(bench):
    def checked(names):
        return check(set_up(bench, "reduce", PATHWAY, write("l.txt", names)), bench.cytoscape)

    found = dict(checked("EGFR\nMYC\nNOPE1").lines)["Measured"]
    assert found == "2 nodes from l.txt. Not in the network: NOPE1"
    assert "l.txt" in checked("NOPE1\nNOPE2").problem


def test_each_table_finds_its_own_sample_sheet(bench):
    genes = pd.read_csv(VALUES, comment="#").iloc[:, 0]
    rng, files = np.random.default_rng(0), []
    for name in ("rna", "proteins"):
        samples = [f"{name[0]}{k}x" for k in range(4)]
        table = pd.DataFrame(rng.integers(500, 5000, (len(genes), 4)), genes, samples)
        sheet = pd.DataFrame({"sample": samples, "group": ["control"] * 2 + ["drug"] * 2})
        files += [write(f"{name}.csv", table.to_csv())]
        files += [write(f"{name[0]}_sheet.csv", sheet.to_csv(index=False))]
    found = check(set_up(bench, "flux", PATHWAY, *(files[k] for k in (3, 0, 1, 2))), None)
    groups = [sentence for heading, sentence in found.lines if heading == "Groups"]
    assert found.problem is None
    assert ["r_sheet.csv" in groups[0], "p_sheet.csv" in groups[1]] == [True, True]
