"""Edge tables in no known layout: read as far as their cells confirm, and otherwise refused."""

import json
from io import StringIO

import pandas as pd
import pytest

import cyplugin
from cyplugin import InputError, read_network
from tests.samples import arrows, write

VALUES = {"A": 1.0, "B": -1.0}


@pytest.mark.parametrize(
    ("content", "edges"),
    [
        (",gene1,gene2\n0,A,B\n1,B,C\n", ["A - B", "B - C"]),
        ("target_id,score,source_id\nB,0.5,A\nC,0.7,B\n", ["A > B", "B > C"]),
        ("source,target,ligand,receptor\nT,NK,A,B\nT,T,B,C\n", ["A > B", "B > C"]),
        (
            "Ligand.Name,Ligand.ApprovedSymbol,Receptor.ApprovedSymbol,Receptor.Name\nx,A,B,y\n",
            ["A > B"],
        ),
        ("TF,source,target\nTrue,A,B\nFalse,B,C\n", ["A > B", "B > C"]),
        ("fromNode,toNode,weight,direction\nA,B,0.2,undirected\n", ["A - B"]),
        ("Source,Target,Type\nA,B,Undirected\nB,C,Directed\n", ["A - B", "B > C"]),
        ("from,to,interaction,effect\nA,B,phosphorylation,inhibition\n", ["A -| B"]),
        ("from,to,Wirkung\nA,B,activates\nB,C,inhibits\n", ["A -> B", "B -| C"]),
        (
            "from,to,type\nA,B,activates\nB,C,-\nC,D,activation/inhibition\n",
            ["A -> B", "B > C", "C > D"],
        ),
        ("from,to,type\nA,B,+\nB,C,-\n", ["A -> B", "B -| C"]),
        ("from,type,to\nA,is inhibited by,B\nB,activates,C\n", ["B -| A", "B -> C"]),
        ("gene1,gene2,type\nA,B,unknown\nB,C,binding\n", ["A - B", "B - C"]),
        ("Erstes,Art,Zweites\nA,activates,B\nB,inhibits,C\n", ["A -> B", "B -| C"]),
        ("V1,V2,V3\nA,1,B\nB,-1,C\n", ["A -> B", "B -| C"]),
        (",A,B,C\nB,1,0,0\nA,0,1,2\nC,2,0,0\n", ["B - A", "A - C"]),
        (",A,B,C\nA,0,1,0\nB,0,0,-2\nC,1,0,0\n", ["A -> B", "B -| C", "C -> A"]),
    ],
)
def test_a_file_and_its_dataframe_give_what_the_cells_confirm(content, edges):
    for source in (write("e.csv", content), pd.read_csv(StringIO(content))):
        network = read_network(source)
        assert (arrows(network), network.interactions.undecided) == (edges, [])


@pytest.mark.parametrize(
    ("name", "content", "edges"),
    [
        ("e.txt", "A -> B\nB |- C\nC - D\n", ["A -> B", "C -| B", "C - D"]),
        ("e.txt", "7157 -1 4193\n4193 1 207\n", ["7157 -| 4193", "4193 -> 207"]),
        ("e.txt", "SRC DST pp\nDST TG pp\nTF TG pp\n", ["SRC - DST", "DST - TG", "TF - TG"]),
        ("e.txt", "1 A B pp 0.5\n2 B C pp 0.7\n", ["A - B", "B - C"]),
        (
            "e.txt",
            "egf activates egfr\nA activates B\nB inhibits C\n",
            ["egf -> egfr", "A -> B", "B -| C"],
        ),
        ("e.txt", "from;to;sign;directed\nA;B;-1,00;1,00\nB;C;0,5;0,00\n", ["A -| B", "B - C"]),
        ("e.sif", "A pp B 0.9\nB pp C 0.8\n", ["A - B", "B - C"]),
        ("e.sif", "A activates B PMID:1234567\nB inhibits C PMID:1234568\n", ["A -> B", "B -| C"]),
        ("e.sif", "A B pp\nB C pp\n", ["A - B", "B - C"]),
        ("e.sif", "source target type\nA B inhibits\n", ["A -| B"]),
        ("e.sif", "source type target\nA inhibits B C\n", ["A -| B", "A -| C"]),
        ("e.sif", "A phosphorylates B C D\n", ["A > B", "A > C", "A > D"]),
    ],
)
def test_without_a_header_and_under_the_name_sif(name, content, edges):
    network = read_network(write(name, content))
    assert (arrows(network), network.interactions.undecided) == (edges, [])


def test_a_matrix_as_a_dataframe_with_names_on_its_index():
    matrix = pd.DataFrame([[0, 1, 0], [0, 0, 1], [1, 0, 0]], list("ABC"), list("ABC"))
    assert arrows(read_network(matrix)) == ["A > B", "B > C", "C > A"]


@pytest.mark.parametrize(
    "content",
    [
        "A,B\nB,C\n",
        "A,B,0.9\nB,C,0.8\n",
        "A,B,-\nB,C,-\n",
        "A,B,1\nB,C,1\nA,C,0\n",
        "V1,V2\nA,B\nB,C\n",
        ",0,1\n0,A,B\n1,B,C\n",
        "Drug,Disease,Score\nA,B,0.5\nB,C,1.5\n",
        "A,recruits,B\nB,recruits,C\n",
        ",A,B,C\nA,0,1,0\nB,0,0,1\nC,0,0,0\n",
    ],
)
def test_where_nothing_gives_a_direction_it_is_asked_for(cyflux, content):
    path, data = write("e.csv", content), write("d.csv", "gene,log2FC\nA,1\nB,-1\n")
    for command in ("flux", "reduce"):
        run = cyflux(command, path, "--data", data)
        assert run.returncode == 1
        assert "If A acts on B, use --direction directed" in run.stderr
    assert "unknown direction" in str(cyplugin.preview(path, data))
    assert "`direction='directed'`" in cyplugin.preview(path, data).problem
    assert arrows(read_network(path, direction="directed")) == ["A > B", "B > C"]
    assert cyflux("flux", path, "--data", data, "--direction", "undirected").returncode == 0


@pytest.mark.parametrize(
    "content",
    [
        "gene1,gene2,type\nA,B,+\nB,C,-\n",
        "node1,node2,weight,sign\nA,B,9,1\nB,C,7,-1\n",
        "gene1,gene2,regulation\nA,B,upregulated\nB,C,downregulated\n",
    ],
)
def test_a_sign_between_equal_partners_may_be_that_of_a_correlation(content):
    with pytest.raises(InputError, match="Nothing says whether"):
        cyplugin.flux(write("e.csv", content), VALUES)


def test_only_the_types_in_doubt_are_asked_for():
    path = write("e.csv", "A,B,pp\nB,C,pd\nC,D,odd\nD,E,\n")
    with pytest.raises(InputError, match=r"2 edges of e \(untyped, odd\)"):
        cyplugin.flux(path, VALUES, interactions={"odd": "unsigned"})
    network = read_network(path, interactions={"odd": "inhibits", "untyped": "undirected"})
    assert arrows(network) == ["A - B", "B > C", "C -| D", "D - E"]
    assert len(cyplugin.flux(network, VALUES).edges) == 4


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("A,P1,B,P2\nB,P2,C,P3\n", r"could be: column 1 \(A, B\); column 2 \(P1, P2\)"),
        ("Reguliert,Regler,Art\nB,A,activates\nC,B,inhibits\n", "does not say which way"),
        ('tf,target\nA,"BAX,MDM2,FAS"\nB,"BAX,JUN,FOS"\n', "lists several targets"),
        ("from,to,score\n" + "A,B,1\n" * 8 + "B,NA,1\nC,NA,1\n", "row 10 has only one end"),
        ('from\tto\tnote\nA\tB\t"so\nB\tC\tx\nC\tD\tsaid"\n', "line 2 is not closed"),
        (",A,B,C,D\n" + "".join(f"{n},.1,.2,.3,.4\n" for n in "ABCD"), "matrix with no zeros"),
        ("from,to,sign\nA,B,0.5\nB,C,(0.5)\n", r"include \(0.5\), which is no number"),
        ("pair,family,score\nA-B,X,0.5\nC-D,X,0.1\n", r"could be: pair \(A-B, C-D\); family"),
        ("label,copy\nA,A\nB,B\n", "not clear which columns"),
        ("gene,first,second\nA,10,20\nB,20,31\n", "table of values"),
        (",X,Y,Z\nA,0,1,0\nB,1,0,0\nC,0,0,1\n", "matrix has the same names"),
    ],
)
def test_what_cannot_be_confirmed_is_refused(content, message):
    with pytest.raises(InputError, match=message):
        cyplugin.flux(write("e.csv", content), VALUES)


def test_the_user_names_the_columns_and_the_run_repeats(cyflux):
    path = write("e.csv", "My network\nzu,id,von,art,plus\nB,x,A,odd,0.2\nC,y,B,odd,-3\n")
    columns = [
        "--source-column=VON",
        "--target-column=zu",
        "--type-column=art",
        "--sign-column=plus",
    ]
    data = write("d.csv", "gene,log2FC\nA,1\nB,-1\n")
    run = cyflux("flux", path, "--data", data, *columns, "--out", "first", "--verbose")
    assert "1 of type odd read as directed, inhibiting" in run.stdout
    assert pd.read_table("first/edges.tsv")["source"].tolist() == ["A", "B"]
    reading = {"source_column": "von", "target_column": "zu", "sign_column": "plus"}
    for name, source in (("file", path), ("frame", pd.read_csv(path, skiprows=1))):
        cyplugin.flux(read_network(source, **reading), VALUES).save(name)
    for folder in ("first", "file", "frame"):
        assert "every table is identical" in str(cyplugin.rerun(folder))


def test_columns_without_a_header_are_named_by_their_number():
    path = write("e.csv", "P2,B,P1,A,-2\nP3,C,P2,B,5\n")
    network = read_network(path, source_column="4", target_column="2", sign_column="5")
    assert arrows(network) == ["A -| B", "B -> C"]


@pytest.mark.parametrize(
    ("reading", "message"),
    [
        ({"source_column": "from"}, "Give both"),
        ({"source_column": "from", "target_column": "nach"}, "The columns are: from, to, note"),
        ({"source_column": "from", "target_column": "1"}, "the same column"),
        ({"type_column": "kind"}, "no column called 'kind'"),
        ({"sign_column": "note"}, "holds no signs. It has: seen"),
    ],
)
def test_columns_that_cannot_be_what_the_user_says(reading, message):
    with pytest.raises(InputError, match=message):
        cyplugin.flux(write("e.csv", "from,to,note\nA,B,seen\n"), VALUES, **reading)


def test_only_a_table_has_columns_for_its_ends():
    network = read_network(write("e.csv", "from,to\nA,B\n"))
    with pytest.raises(InputError, match="already have their ends"):
        read_network(network, source_column="to", target_column="from")


def test_a_run_in_which_a_release_assumed_the_direction_repeats():
    folder = cyplugin.flux(write("e.csv", "A,B\nB,C\n"), VALUES, direction="directed").save("out")
    record = json.loads((folder / "run.json").read_text())
    record["arguments"]["direction"] = record["parameters"]["direction"] = "auto"
    record["summary"]["network"]["interactions"][0]["because"] = "assumed"
    (folder / "run.json").write_text(json.dumps(record))
    assert "every table is identical" in str(cyplugin.rerun(folder))


XGMML = '<graph xmlns:cy="urn:cy" {}><node id="A" label="A"/><node id="B" label="B"/>{}</graph>'


@pytest.mark.parametrize(
    ("graph", "edge", "directed"),
    [
        ('directed="0"', "", False),
        ('directed="1"', "", True),
        ('directed="1" cy:documentVersion="3.0"', 'cy:directed="0"', False),
        ('directed="1" cy:documentVersion="3.0"', 'cy:directed="1"', None),
    ],
)
def test_xgmml_is_directed_unless_cytoscape_only_calls_it_so(graph, edge, directed):
    path = write("n.xgmml", XGMML.format(graph, f'<edge source="A" target="B" {edge}/>'))
    read = read_network(path).interactions
    assert (None if read.undecided else read.directed[0]) == directed


def test_yeds_labels_and_arrowheads():
    nodes = "".join(
        f'<node id="{k}"><data key="g"><y:S><y:NodeLabel>{name}</y:NodeLabel></y:S></data></node>'
        for k, name in enumerate("ABCD")
    )
    heads = [("none", "standard"), ("t_shape", "none"), ("none", "none")]
    edges = "".join(
        f'<edge source="{k}" target="{k + 1}"><data key="g"><y:E><y:Arrows source="{start}" '
        f'target="{end}"/></y:E></data></edge>'
        for k, (start, end) in enumerate(heads)
    )
    key = '<key id="g" yfiles.type="graphics"/>'
    content = f'<graphml xmlns:y="urn:y">{key}<graph>{nodes}{edges}</graph></graphml>'
    assert arrows(read_network(write("y.graphml", content))) == ["A > B", "C -| B", "C - D"]


@pytest.mark.parametrize(("flag", "edge"), [("0", "A - B"), ("false", "A - B"), ("1", "A > B")])
def test_graphml_writes_a_boolean_as_a_word_or_a_digit(flag, edge):
    graph = f'<node id="A"/><node id="B"/><edge source="A" target="B" directed="{flag}"/>'
    content = f'<graphml><graph edgedefault="directed">{graph}</graph></graphml>'
    assert arrows(read_network(write("n.graphml", content))) == [edge]


@pytest.mark.parametrize("head", ["Receptor", "ReceptorRound", "LigandSquare"])
def test_the_heads_of_receptors_and_ligands_are_directed(head):
    assert arrows(read_network(write("e.sif", f"A {head} B\nB Line C\n"))) == ["A > B", "B - C"]


@pytest.mark.parametrize("gap", ["", "NA", "#N/A", "0", "unknown"])
def test_one_gap_among_weights_of_both_signs_loses_only_its_own(gap):
    path = write("e.csv", f"source,target,weight\nA,B,1\nB,C,-1\nC,D,{gap}\n")
    for source in (path, pd.read_csv(path)):
        assert arrows(read_network(source)) == ["A -> B", "B -| C", "C > D"]


def test_weights_of_other_sizes_are_no_signs():
    path = write("e.csv", "source,target,weight\nA,B,1\nB,C,-1\nC,D,0.5\n")
    assert arrows(read_network(path)) == ["A > B", "B > C", "C > D"]


@pytest.mark.parametrize("minus_one", ["(1)", "1-"])
def test_an_accountants_minus_never_activates(minus_one):
    rows = f"\nA,B,1\nB,C,{minus_one}\n"
    assert arrows(read_network(write("e.csv", "from,to,type" + rows))) == ["A -> B", "B -| C"]
    with pytest.raises(InputError, match="signs include"):
        read_network(write("e.csv", "from,to,weight" + rows)).facts()
