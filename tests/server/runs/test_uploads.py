"""Files and pasted genes find their roles."""

import pytest

from cyplugin.base.errors import InputError
from cyplugin.inputs.files import read_file, unpack
from cyplugin.server.runs.uploads import add_files, add_pasted, role_of
from tests.samples import PATHWAY
from tests.server.panel.actions import finish, set_up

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
