import gzip
import json

import networkx as nx
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import cyplugin
from cyplugin import InputError, options, read_network
from tests.conftest import PATHWAY, VALUES, write

EDGES = [("ATM", "CHEK2", True, 1), ("CHEK2", "TP53", True, 1), ("MDM2", "TP53", True, -1)]
CLEAN = "source,target,interaction\nATM,CHEK2,activates\nCHEK2,TP53,activates\nMDM2,TP53,inhibits\n"


def edges_of(network):
    read, names = network.interactions, network.names
    columns = names[network.source], names[network.target], read.directed, read.sign
    return list(zip(*columns, strict=True))


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        *(CLEAN.replace(",", separator) for separator in ("\t", ";", " ", "|", ", ", "   ")),
        *(CLEAN.replace("\n", end) for end in ("\r\n", "\r", "\n\n", ",,\n", "\n,,\n")),
        CLEAN.replace("source,target,interaction", "Source ,TARGET,Interaction Type"),
        "My pathway, curated by hand\n\n" + CLEAN,
        "Table S1,,\n" + CLEAN + "Source: a review,,\n",
        "#" + CLEAN,
        CLEAN.split("\n", 1)[1],
        "My pathway\n" + CLEAN.split("\n", 1)[1],
        "ATM,activates,CHEK2\nCHEK2,activates,TP53\nMDM2,inhibits,TP53",
        "id,to,sign,from\n1,CHEK2,1,ATM\n2,TP53,+1,CHEK2\n3,TP53,-1,MDM2",
        '"source","target","weight"\n"ATM","CHEK2",1\n"CHEK2","TP53",1\n"MDM2","TP53",-1',
        '"source" "target" "sign"\n"1" "ATM" "CHEK2" 1\n"2" "CHEK2" "TP53" 1\n"3" "MDM2" "TP53" -1',
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
    ],
)
def test_an_edge_list_as_people_save_it(content):
    network = read_network(write("edges.csv", content))
    assert edges_of(network) == EDGES
    assert len(network.nodes) == 4


def test_gzip():
    assert edges_of(read_network(write("edges.csv.gz", gzip.compress(CLEAN.encode())))) == EDGES


def test_names_that_look_like_numbers_or_gaps_stay_names():
    network = read_network(write("e.tsv", "source\ttarget\nNA\t007\nnull\t1e3\n"))
    assert list(network.names) == ["NA", "007", "null", "1e3"]


NAMES = st.text("abXY01 ,;\"'=\u03b1-", min_size=1, max_size=6).map(str.strip).filter(bool)


@given(st.lists(st.tuples(NAMES, NAMES), min_size=1, max_size=8), st.sampled_from(",;\t"))
def test_any_names_survive_a_spreadsheets_quoting(pairs, separator):
    pd.DataFrame(pairs, columns=["source", "target"]).to_csv("e.csv", sep=separator, index=False)
    assert [edge[:2] for edge in edges_of(read_network("e.csv"))] == pairs


def test_sif_with_several_targets_lone_nodes_and_spaces_in_names():
    assert [e[:3] for e in edges_of(read_network(write("a.sif", "A pp B  C\nB pd C\n")))] == [
        ("A", "B", False),
        ("A", "C", False),
        ("B", "C", True),
    ]
    network = read_network(write("b.sif", "p53 tetramer\tpd\tBAX\nLONE\n"))
    assert list(network.names) == ["p53 tetramer", "BAX", "LONE"]


@pytest.mark.parametrize(
    ("headers", "directed", "transcriptional"),
    [
        (["gene_a", "gene_b"], False, False),
        (["protein1", "protein2"], False, False),
        (["Kinase", "Substrate"], True, False),
        (["TF", "Target"], True, True),
    ],
)
def test_headers_give_direction(headers, directed, transcriptional):
    (decision,) = read_network(pd.DataFrame([["A", "B"]], columns=headers)).interactions.decisions
    assert (decision.directed, decision.transcriptional) == (directed, transcriptional)


@pytest.mark.parametrize(("direction", "directed"), [("directed", True), ("undirected", False)])
def test_the_users_direction_wins(direction, directed):
    network = read_network(write("a.sif", "A pp B\nB pd C\n"), direction=direction)
    assert network.interactions.directed.tolist() == [directed, directed]
    assert cyplugin.flux(network, {"A": -1.0}).summary.flux.reversed == directed


def test_networkx_graphs():
    graph = nx.MultiDiGraph([(1, 2, {"sign": -1, "score": 2.0}), (1, 2, {"sign": 1})])
    graph.add_node("alone", log2fc=1.0)
    network = read_network(graph)
    assert edges_of(network) == [("1", "2", True, -1), ("1", "2", True, 1)]
    assert network.nodes["log2fc"].tolist()[2] == 1.0
    undirected = nx.Graph([("A", "B", {"interaction": "activates"})])
    assert edges_of(read_network(undirected)) == [("A", "B", False, 1)]


def test_cx2_aliases_and_defaults():
    declared = {
        "nodes": {"name": {"d": "string", "a": "n"}},
        "edges": {"directed": {"d": "boolean", "v": False}},
    }
    document = [
        {"CXVersion": "2.0"},
        {"attributeDeclarations": [declared]},
        {"nodes": [{"id": 9, "v": {"n": "A"}}, {"id": 4, "v": {"n": "B"}}]},
        {"edges": [{"id": 0, "s": 4, "t": 9}, {"id": 1, "s": 9, "t": 4, "v": {"directed": True}}]},
    ]
    network = read_network(write("n.cx2", json.dumps(document)))
    assert edges_of(network) == [("B", "A", False, 0), ("A", "B", True, 0)]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("e.tsv", "", "is empty"),
        ("e.csv", ",,\n,,\n", "is empty"),
        ("e.tsv", "source\ttarget\n", "has no edges"),
        ("e.tsv", "TP53\nMDM2\n", "needs a source and a target"),
        ("e.tsv", b"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR\x00\x00", "not a text file"),
        ("e.csv", 'source,target\nA,"B\nC,D\n', "quotation mark"),
        ("e.csv", "source,target,sign\nA,,1\n", "row 2 has only one end"),
        ("e.csv", "source,target\n" + "A,B\n" * 400 + "A,B,C,D\n", "line 402"),
        ("e.csv", VALUES.read_text(), "looks like a table of values"),
        ("e.tsv.gz", gzip.compress(CLEAN.encode())[:-12], "not a whole gzip file"),
        ("e.sif", "A pp B\nB pp\n", "Line 2"),
        ("e.cx2", '[{"CXVersion": "2.0"}, {"nodes": [{"id"', "damaged or cut short"),
        ("e.cx2", '[{"CXVersion": "2.0"}, {"edges": [{"id": 0, "s": 1, "t": 2}]}]', "damaged"),
        ("e.cx2", '[{"numberVerification": []}]', "is not CX2"),
        ("e.cys", b"PK\x03\x04", "Open e.cys in Cytoscape"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_bad_networks_are_named_as_such(name, content, message):
    with pytest.raises(InputError, match=message):
        read_network(write(name, content))


def test_a_missing_file_and_a_folder(tmp_path):
    with pytest.raises(InputError, match="no file called"):
        read_network("nowhere.tsv")
    with pytest.raises(InputError, match="cannot be read"):
        read_network(tmp_path)


def test_the_size_limit_counts_unzipped_bytes(monkeypatch):
    monkeypatch.setattr(options, "MAX_FILE_BYTES", 1_000_000)
    with pytest.raises(InputError, match="limit of 1 MB"):
        read_network(write("big.tsv.gz", gzip.compress(b"A\tB\n" * 300_000)))


@pytest.mark.parametrize(
    ("cell", "message"), [("-1", "has -1"), ("", "has no value"), ("high", "'high'")]
)
def test_unusable_weights(cell, message):
    path = write("e.csv", f"source,target,score\nA,B,1\nB,C,{cell}\n")
    with pytest.raises(InputError, match=message):
        cyplugin.reduce(path, measured=["A", "C"], weight="score")


def test_an_unknown_weight_column_lists_the_known():
    with pytest.raises(InputError, match="The columns are: interaction"):
        cyplugin.reduce(PATHWAY, VALUES, weight="score")
