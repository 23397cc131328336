"""Files find their roles, and choices do not outlive the inputs that they were about."""

import numpy as np
import pandas as pd
import pytest

import cyplugin
from cyplugin.base.errors import InputError
from cyplugin.inputs.files import read_file, unpack
from cyplugin.server.runs.preflight import check
from cyplugin.server.runs.setup import Setup
from cyplugin.server.runs.store import describe
from cyplugin.server.runs.uploads import add_files, add_pasted, role_of
from tests.samples import PATHWAY, VALUES, write
from tests.server.actions import finish, set_up

COUNTS = "gene,s1,s2,s3,s4\n" + "".join(f"G{k},{k + 9},{k + 7},{k + 50},80\n" for k in range(30))
LETTER = """Dear Dr Example,

Thank you for the samples, which arrived on Monday. We ran the first 12
of them this week, and TP53 is up in most, as you had expected. The rest
will follow in March.

With best wishes,
A. Example
"""


@pytest.mark.parametrize(
    ("name", "text", "role"),
    [
        ("a.csv", "source,target,weight\nA,B,1\nB,C,2\n", "network"),
        ("a.txt", "A\tB\nB\tC\nC\tA\n", "network"),
        ("a.csv", "kinase,substrate\nATM,TP53\nAKT1,FOXO3\n", "network"),
        ("a.csv", "id,symbol,log2FC\nENSG1,ATM,1\nENSG2,BAX,2\n", "values"),
        ("a.csv", "gene,condition,log2FC\nATM,a,1\nATM,b,2\nBAX,a,1\nBAX,b,0\n", "values"),
        ("a.csv", COUNTS, "values"),
        ("a.csv", "sample,group,age\ns1,ctl,3\ns2,ctl,4\ns3,drug,3\ns4,drug,5\n", "samples"),
        ("a.csv", "antibody,gene\np53,TP53\nAkt,AKT1\n", "id_map"),
        ("a.txt", "TP53\nMDM2\nATM\n", "measured"),
        ("a.txt", "Genes of interest\ntp53\nmdm2\n", "measured"),
        ("a.txt", "TP53 MDM2 ATM", "measured"),
        ("a.txt", LETTER, ""),
        ("a.txt", "Dear Anna,\nPlease find the results attached.\nBest wishes,\nTom", ""),
        ("a.png", "\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01", ""),
        ("a.gmt", "set\tabout\tA\tB\n", "gene_sets"),
    ],
)
def test_a_files_role_is_told_from_its_contents(name, text, role):
    assert role_of(unpack(name, text.encode()), [unpack("counts.csv", COUNTS.encode())]) == role


def test_real_files_find_their_roles(shared):
    roles = {
        "kinase_rppa/comKSI.csv": "network",
        "networks/trrust_rawdata.human.tsv": "network",
        "cytoscape/galExpData.csv": "values",
        "dream4/insilico_size100_1_multifactorial.tsv": "values",
        "perturbation/mdacc_antibodies.tsv": "id_map",
    }
    assert {name: role_of(read_file(shared / "data" / name), []) for name in roles} == roles


def test_choices_go_with_the_input_that_they_were_about():
    of_table, of_network = {"scale": "ratio", "show": "4h"}, {"direction": "directed"}

    def after(name, role):
        files = {"a.csv": "values", "n.sif": "network"}
        setup = Setup(files=files, choices=of_table | of_network, groups=[("control", ["s1"])])
        setup.assign(name, role)
        return setup

    assert (after("b.csv", "values").choices, after("b.csv", "values").groups) == (of_network, [])
    assert after("a.csv", "values").choices == of_table | of_network  # dropped again
    assert after("a.csv", None).choices == of_network
    assert after("m.sif", "network").choices == of_table
    assert after("m.sif", "network").files == {"a.csv": "values", "n.sif": "", "m.sif": "network"}
    assert after("sets.gmt", "gene_sets").choices == of_table | of_network


def test_a_name_stays_in_the_runs_folder_and_a_removed_file_is_deleted(bench):
    run = bench.runs.new()
    add_files(run, {"..\\../up.sif": PATHWAY.read_bytes()})
    assert list(bench.runs.home.rglob("*.sif")) == [run.inputs / "up.sif"]
    with run.editing() as setup:
        setup.assign("up.sif", None)
    assert list(bench.runs.home.rglob("*.sif")) == []
    with pytest.raises(InputError, match="no run at this address"):
        bench.runs["../elsewhere"]


@pytest.mark.parametrize("text", ["EGFR, MAPK1\nMYC", "EGFR MAPK1;MYC", "EGFR\nMAPK1\n\nMYC\n"])
def test_pasted_names_are_reduced_to(bench, text):
    run = set_up(bench, "explain", PATHWAY)
    add_pasted(run, text)
    nodes = bench.result(finish(bench, run)).nodes
    assert set(nodes["name"]) == {"EGFR", "MAPK1", "MYC"}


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


@pytest.mark.parametrize(
    ("pairs", "batches", "problem"), [("121", "", "Missing: z"), ("1212", "1221", "only one")]
)
def test_a_design_that_cannot_be_fitted_is_named(bench, counts, pairs, batches, problem):
    assert problem in check(designed(bench, counts, pairs, batches), bench.cytoscape).problem


@pytest.mark.parametrize(
    "text",
    [
        "EGFR 2.1\nKRAS -1.4\nMYC",
        "MYC\nEGFR 2.1\nKRAS -1.4",
        "EGFR,2.1\nMYC,\nKRAS,-1.4\n",
        "gene\tlog2FC\nEGFR\t2.1\nKRAS\t-1.4\nMYC\t",
        "gene;log2FC\nEGFR;2,1\nKRAS;-1,4\nMYC",
        "EGFR, 2.1\nKRAS, -1.4\nMYC",
        "MYC\nEGFR,2.1\nKRAS,-1.4",
        "EGFR 2,1\nKRAS -1,4\nMYC",
        "gene log2FC padj\nEGFR 2.1 0.01\nKRAS -1.4 0.01\nMYC",
    ],
)
def test_a_pasted_gene_without_a_value_costs_no_other_its_value(bench, text):
    add_pasted(run := set_up(bench, "flux", PATHWAY), text)
    nodes = bench.result(finish(bench, run)).nodes.set_index("name")
    assert nodes.filter(like="value_").iloc[:, 0].dropna().to_dict() == {"EGFR": 2.1, "KRAS": -1.4}


def test_only_a_new_list_of_genes_changes_the_question(bench):
    run = set_up(bench, "explain", PATHWAY)
    add_files(run, {"letter.txt": LETTER.encode()})
    assert run.setup.question == "explain"
    add_files(run, {"list.txt": b"EGFR\nMYC"})
    assert run.setup.question == "reduce"


def test_the_check_reads_a_list(bench):
    def checked(names):
        return check(set_up(bench, "reduce", PATHWAY, write("l.txt", names)), bench.cytoscape)

    found = dict(checked("EGFR\nMYC\nNOPE1").lines)["Measured"]
    assert found == "2 nodes from l.txt. Not in the network: NOPE1"
    assert "l.txt" in checked("NOPE1\nNOPE2").problem


def test_runs_and_their_downloads_are_told_apart(bench):
    run = set_up(bench, "flux", PATHWAY, write("my data.csv", COUNTS), restart=0.2)
    assert describe(run).options == "Restart: 0.2"
    assert run.file_stem == f"flux_my_data_on_{PATHWAY.stem}_{run.id[:15]}"
