"""Inputs just past a stated limit get one line from the command line, and no result."""

import re
from pathlib import Path

import networkx as nx
import pytest
import xlsxwriter

import cyplugin
from cyplugin import InputError
from cyplugin.base import limits
from tests.samples import PATHWAY, VALUES, write


@pytest.fixture
def refusal(cyflux):
    def run(*arguments):
        done = cyflux(*arguments)
        assert done.returncode == 1
        assert not Path("cyflux-results").exists()
        (line,) = done.stderr.splitlines()
        return line

    return run


def test_a_file_is_refused_by_its_size_on_disk(refusal, monkeypatch):
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 1_000_000)
    assert "limit of 1 MB" in refusal("flux", write("big.tsv", "x" * 1_000_001))


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("name", "header", "edge"), [("e.tsv", ["source\ttarget"], "A\tB"), ("e.sif", [], "A pp B")]
)
def test_edges_are_counted_before_they_are_parsed(refusal, monkeypatch, name, header, edge, end):
    monkeypatch.setattr(limits, "MAX_EDGES", 10)
    at_the_limit = end.join([*header, *[edge] * 10, ""])
    assert len(cyplugin.read_network(write(name, at_the_limit)).edges) == 10
    assert "limit of 10 edges" in refusal("flux", write(name, at_the_limit + edge + end))


def test_every_target_on_a_line_of_sif_counts(refusal, monkeypatch):
    monkeypatch.setattr(limits, "MAX_EDGES", 10)
    assert "limit of 10 edges" in refusal("flux", write("e.sif", "A pp" + " B" * 11))


def test_edges_from_python(monkeypatch):
    monkeypatch.setattr("cyplugin.model.network.MAX_EDGES", 10)
    with pytest.raises(InputError, match="more than 10 edges"):
        cyplugin.read_network(nx.cycle_graph(11))


@pytest.mark.parametrize(("limit", "size"), [("EDGES", 9), ("NODES", 10)])
def test_a_larger_network_takes_fewer_measured_nodes(monkeypatch, limit, size):
    monkeypatch.setattr(limits, f"MAX_MEASURED_TIMES_{limit}", 3 * size)
    path = nx.path_graph("ABCDEFGHIJ", nx.DiGraph)
    assert len(cyplugin.reduce(path, measured=list("ACE")).edges) == 2
    with pytest.raises(InputError, match="4 of 10 nodes are measured, past the limit of 3 "):
        cyplugin.reduce(path, measured=list("ACEG"))


def test_one_line_between_two_large_groups(refusal):
    place = '<Graphics CenterX="0" CenterY="0" Width="60" Height="20"/>'
    parts = [f'<Group GroupId="{group}" GraphId="{group}"/>' for group in "AB"]
    parts += [
        f'<DataNode TextLabel="{group}{k}" GroupRef="{group}">{place}</DataNode>'
        for group in "AB"
        for k in range(1415)
    ]
    ends = "".join(f'<Point X="0" Y="0" GraphRef="{group}"/>' for group in "AB")
    line = f"<Interaction><Graphics>{ends}</Graphics></Interaction>"
    pathway = f"<Pathway>{''.join(parts)}{line}</Pathway>"
    assert "limit of 2,000,000 edges" in refusal("flux", write("p.gpml", pathway))


@pytest.mark.parametrize(
    ("columns", "rows", "message"),
    [(20_001, 1, "more than 20,000 columns"), (20_000, 2_500, "one line has 20,000 cells")],
)
def test_a_wide_table(refusal, columns, rows, message):
    table = write("v.tsv", "\t".join(["x"] * columns) + "\n" + "ATM\t1\n" * rows)
    assert message in refusal("flux", PATHWAY, "--data", table)


def test_a_sheet_with_one_far_cell(refusal):
    with xlsxwriter.Workbook("v.xlsx") as workbook:
        workbook.add_worksheet().write(500_000, 99, 1.0)
    assert "50,000,000 cells" in refusal("flux", PATHWAY, "--data", "v.xlsx")


def test_conditions(refusal):
    names = [f"t{k}" for k in range(51)]
    table = write("v.csv", ",".join(["gene", *names]) + "\nATM" + ",-1" * 51)
    chosen = [f"--column={name}" for name in names]
    assert "limit of 50" in refusal("flux", PATHWAY, "--data", table, *chosen)


def test_a_drawing_too_large_to_keep(refusal, monkeypatch):
    monkeypatch.setattr("cyplugin.views.painting.MAX_DRAWING", 3)
    nodes = "".join(
        f'<node id="{name}" label="{name}"><graphics x="0" y="0"/></node>'
        for name in ("ATM", "TP53")
    )
    network = write("n.xgmml", f'<graph>{nodes}<edge source="ATM" target="TP53"/></graph>')
    assert "below 3 nodes and edges" in refusal("flux", network, "--data", VALUES, "--keep-layout")


@pytest.mark.parametrize("root", ["Pathway", "pathway"])
def test_a_large_pathway_is_refused_before_it_is_parsed(refusal, monkeypatch, root):
    monkeypatch.setattr(limits, "MAX_PATHWAY_BYTES", 1_000_000)
    cut_short = write("p.xml", f'<?xml version="1.0"?><{root} Name="p">' + " " * 1_000_000)
    assert "p.xml holds more than the limit of 1 MB" in refusal("flux", cut_short)


@pytest.mark.parametrize(
    ("limit", "value", "message"),
    [("MAX_PATHWAYS", 2, "limit of 2 pathways"), ("MAX_FILE_BYTES", 1_000_000, "limit of 1 MB")],
)
def test_a_folder_of_pathways(refusal, monkeypatch, limit, value, message):
    monkeypatch.setattr(limits, limit, value)
    for name in "abc":
        write(f"{name}.gpml", "x" * 400_000)
    assert message in refusal("pathways", ".", "--data", VALUES)


@pytest.mark.parametrize("limit", ["MAX_SHEET_ROWS", "MAX_SHEET_CELLS", "MAX_SHEET_BYTES"])
def test_a_sample_sheet(refusal, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 3)
    table = write("v.csv", "gene,a,b,c,d\nATM,1,2,3,4\nTP53,4,3,2,1")
    sheet = write("s.csv", "sample,group\na,control\nb,control\nc,drug\nd,drug")
    line = refusal("flux", PATHWAY, "--data", table, "--samples", sheet)
    assert re.search("s.csv .* the limit", line)


def test_a_table_with_long_rows_is_read():
    genes, digits = ["ATM", "TP53", *(f"G{k}" for k in range(700))], "0" * 200
    rows = (f"{name},1.{digits}" + f",-2.{digits}" * 701 for name in ("early", "late"))
    table = write("v.csv", "\n".join([",".join(["sample", *genes]), *rows]))
    nodes = cyplugin.flux(PATHWAY, table, scale="log2").nodes.set_index("name")
    assert nodes.loc[["ATM", "TP53"], "value_late"].tolist() == [1, -2]


def test_rows_of_values(refusal, monkeypatch):
    monkeypatch.setattr(limits, "MAX_ROWS", 2)
    table = "gene,log2FC\nATM,1\nTP53,-1\n"
    assert cyplugin.flux(PATHWAY, write("v.csv", table)).summary.values.rows == 2
    assert "limit of 2 rows" in refusal(
        "flux", PATHWAY, "--data", write("v.csv", table + "BAX,1\n")
    )
    with pytest.raises(InputError, match="limit of 2 rows"):
        cyplugin.flux(PATHWAY, {"ATM": 1.0, "TP53": -1.0, "BAX": 1.0})
