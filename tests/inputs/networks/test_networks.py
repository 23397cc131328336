import gzip
import json

import networkx as nx
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import cyplugin
from cyplugin import InputError, read_network
from cyplugin.base import limits
from tests.samples import PATHWAY, VALUES, write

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


def test_names_that_differ_only_in_case_are_pointed_out():
    result = cyplugin.flux(write("e.csv", "source,target\nTP53,BAX\nATM,Tp53\n"), {"BAX": -1.0})
    assert "different nodes: TP53, Tp53" in str(result.summary)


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


@pytest.mark.parametrize("line", ['"{}"\t"{}"\t"{}"', '"{}" "{}" "{}"', "{},{},{}", "{};{};{}"])
def test_sif_as_r_and_spreadsheets_save_it(line):
    lines = (line.format(a, "activates" if sign > 0 else "inhibits", b) for a, b, _, sign in EDGES)
    assert edges_of(read_network(write("a.sif", "\n".join(lines)))) == EDGES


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


def test_damage_that_only_the_drawing_shows_is_named_too():
    document = [
        {"CXVersion": "2.0"},
        {"nodes": [{"id": k, "v": {"name": n}, "x": str(k), "y": "0"} for k, n in enumerate("AB")]},
        {"edges": [{"id": 0, "s": 0, "t": 1}]},
        {"visualProperties": [{"default": {"node": {"NODE_WIDTH": 50}}}]},
    ]
    network = read_network(write("n.cx2", json.dumps(document)))
    with pytest.raises(InputError, match=r"n\.cx2 is damaged"):
        network.load_drawing()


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
        ("e.tsv.gz", gzip.compress(CLEAN.encode(), mtime=0)[:-12], "not a whole gzip file"),
        ("e.sif", "A pp B\nB pp\n", "Line 2"),
        ("e.cx2", '[{"CXVersion": "2.0"}, {"nodes": [{"id"', "damaged or cut short"),
        ("e.cx2", '[{"CXVersion": "2.0"}, {"edges": [{"id": 0, "s": 1, "t": 2}]}]', "no node"),
        ("e.cx", '[{"cySubNetworks": [{}, {}]}]', "collection of 2 networks"),
        ("e.cyjs", "{}", "damaged"),
        ("e.gpml", "<Pathway><DataNode", "damaged or cut short"),
        ("e.gpml", '<!DOCTYPE a [<!ENTITY x "y">]><Pathway Name="&x;"/>', "XML entities"),
        ("e.gpml", "<Pathway><DataNodes/></Pathway>", "has no edges"),
        ("e.xml", "<vizmap/>", "not GPML, KGML, GraphML or XGMML"),
        ("e.graphml", "<graphml/>", "damaged"),
        ("e.xlsx", b"PK\x03\x04 cut", "not a workbook"),
        (
            "e.csv",
            "orf,symbol,x\n" + "".join(f"Y{k},G{k},0.5\n" for k in range(30)),
            "table of values",
        ),
        ("e.cys", b"PK\x03\x04", "Open e.cys in Cytoscape, and use Cytoscape's current network"),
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
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 1_000_000)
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


GRAPHML = """<graphml xmlns="http://graphml.graphdrawing.org/xmlns">
<key id="k" for="node" attr.name="name"/>
<key id="k" for="edge" attr.name="interaction"><default>activates</default></key>
<graph edgedefault="directed">
<node id="1"><data key="k">ATM</data></node><node id="CHEK2"/><node id="TP53"/><node id="MDM2"/>
<edge source="1" target="CHEK2"/><edge source="CHEK2" target="TP53"/>
<edge source="MDM2" target="TP53"><data key="k">inhibits</data></edge>
</graph></graphml>"""
XGMML = (
    '<graph label="n" xmlns="http://www.cs.rpi.edu/XGMML">'
    + "".join(f'<node id="{n[:2]}" label="{n}"/>' for n in ("ATM", "CHEK2", "TP53", "MDM2"))
    + "".join(
        f'<edge source="{a[:2]}" target="{b[:2]}"><att name="sign" value="{sign}"/></edge>'
        for a, b, _, sign in EDGES
    )
    + "</graph>"
)
CYJS = {
    "elements": [{"data": {"id": name}} for name in ("ATM", "CHEK2", "TP53", "MDM2")]
    + [{"data": {"source": a, "target": b, "sign": sign}} for a, b, _, sign in EDGES]
}
CX = [
    {"metaData": [{"name": name} for name in ("nodes", "edges", "cartesianLayout")]},
    {"nodes": [{"@id": k, "n": name} for k, name in enumerate(["ATM", "CHEK2", "TP53", "MDM2"])]},
    {
        "edges": [
            {"@id": k, "s": s, "t": t, "i": i}
            for k, (s, t, i) in enumerate([(0, 1, "1"), (1, 2, "1"), (3, 2, "-1")])
        ]
    },
    {"cartesianLayout": [{"node": k, "x": 100.0 * k, "y": 0.0} for k in (3, 1, 0, 2)]},
]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("n.graphml", GRAPHML),
        ("n.xgmml", XGMML),
        ("n.xml", XGMML),
        ("n.cyjs", json.dumps(CYJS)),
        ("n.cx", json.dumps(CX)),
    ],
    ids=lambda value: value[:9],
)
def test_every_format_gives_the_same_network(name, content):
    assert edges_of(read_network(write(name, content))) == EDGES


def test_cx_positions_go_to_their_own_nodes():
    drawing = read_network(write("n.cx", json.dumps(CX))).load_drawing()
    assert drawing.boxes(4)[:, 0].tolist() == [0, 100, 200, 300]


def test_the_user_can_override_one_type(cyflux):
    path, data = write("a.sif", "A pp B\nB pd C\nC odd D\n"), write("d.csv", "gene,x\nA,-1\n")
    overrides = "--interaction", "PD=undirected", "--interaction", "odd=inhibits,transcriptional"
    run = cyflux("flux", path, "--data", data, *overrides, "--verbose")
    assert "2 of type pd, pp read as undirected" in run.stdout
    assert "1 of type odd read as directed, inhibiting, transcriptional" in run.stdout
    for typed, message in (
        ("pq=directed", "The types are: "),
        ("pp=up", "not 'up'"),
        ("pp", "TYPE=HOW"),
    ):
        assert message in cyflux("flux", path, "--data", data, "--interaction", typed).stderr
