"""Generated files read back as written, and damaged ones are read or refused in words."""

import csv
import gzip
import io
import json
import re
from contextlib import suppress
from xml.etree.ElementTree import Element, SubElement, tostring

import networkx as nx
import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import cyplugin
from cyplugin import InputError
from cyplugin.inputs.files import unpack
from cyplugin.inputs.gene_sets import read_gmt
from tests.samples import write

SIGNS = {"activates": 1, "inhibits": -1}
NAMES = st.lists(
    st.text("ab01<&\"'/=-\u03b1 ", max_size=4).map("G{}x".format).filter(lambda s: "  " not in s),
    min_size=2,
    max_size=6,
    unique=True,
)


@st.composite
def networks(draw):
    """Names, and edges between their positions. Loops and parallel edges are among them."""
    names = draw(NAMES)
    node = st.integers(0, len(names) - 1)
    edge = st.tuples(node, node, st.sampled_from(list(SIGNS)))
    return names, draw(st.lists(edge, min_size=1, max_size=8))


def delimited(rows, separator="\t"):
    stream = io.StringIO()
    csv.writer(stream, delimiter=separator).writerows(rows)
    return stream.getvalue()


def edge_table(names, edges):
    rows = [(names[a], names[b], kind) for a, b, kind in edges]
    return delimited([("source", "target", "interaction"), *rows])


def sif(names, edges):
    return "".join(f"{names[a]}\t{kind}\t{names[b]}\n" for a, b, kind in edges)


def as_networkx(names, edges):
    graph = nx.MultiDiGraph()
    graph.add_nodes_from(names)
    graph.add_edges_from((names[a], names[b], {"interaction": kind}) for a, b, kind in edges)
    return graph


def graphml(names, edges):
    return "\n".join(nx.generate_graphml(as_networkx(names, edges)))


def cyjs(names, edges):
    document = nx.cytoscape_data(as_networkx(names, edges))
    for k, node in enumerate(document["elements"]["nodes"]):
        node["position"] = {"x": 90 * k, "y": 7}
    return json.dumps(document)


def cx(names, edges):
    lines = [{"@id": 9 + k, "s": a, "t": b, "i": kind} for k, (a, b, kind) in enumerate(edges)]
    aspects = {
        "nodes": [{"@id": k, "n": name} for k, name in enumerate(names)],
        "edges": lines,
        "nodeAttributes": [{"po": 0, "n": "score", "v": "0.5", "d": "double"}],
        "cartesianLayout": [{"node": k, "x": 90 * k, "y": 7} for k in range(len(names))],
    }
    aspects["metaData"] = [{"name": name} for name in aspects]
    return json.dumps([{name: content} for name, content in aspects.items()])


def cx2(names, edges):
    declared = {"nodes": {"name": {"d": "string"}}, "edges": {"interaction": {"d": "string"}}}
    nodes = [{"id": k, "x": 90 * k, "y": 7, "v": {"name": name}} for k, name in enumerate(names)]
    lines = [
        {"id": k, "s": a, "t": b, "v": {"interaction": kind}}
        for k, (a, b, kind) in enumerate(edges)
    ]
    aspects = {"attributeDeclarations": [declared], "nodes": nodes, "edges": lines}
    return json.dumps([{"CXVersion": "2.0"}, *({name: part} for name, part in aspects.items())])


def xgmml(names, edges):
    root = Element("graph", label="invented", xmlns="http://www.cs.rpi.edu/XGMML")
    for k, name in enumerate(names):
        node = SubElement(root, "node", id=str(k), label=name)
        SubElement(node, "graphics", x=str(90 * k), y="7", w="60", h="20")
    for a, b, kind in edges:
        edge = SubElement(root, "edge", source=str(a), target=str(b))
        SubElement(edge, "att", name="interaction", value=kind)
    return tostring(root, encoding="unicode")


def gpml(names, edges):
    """Each edge's target is the one member of a group, and its line has an anchor."""
    root = Element("Pathway", Name="invented", xmlns="http://pathvisio.org/GPML/2013a")
    for k, name in enumerate(names):
        box = SubElement(root, "DataNode", TextLabel=name, GraphId=f"n{k}", GroupRef=f"G{k}")
        SubElement(box, "Graphics", CenterX=str(90 * k), CenterY="7", Width="60", Height="20")
        SubElement(root, "Group", GroupId=f"G{k}", GraphId=f"g{k}")
    for k, (a, b, kind) in enumerate(edges):
        line = SubElement(SubElement(root, "Interaction"), "Graphics")
        head = {"activates": "Arrow", "inhibits": "TBar"}[kind]
        end = f"n{b}" if a == b else f"g{b}"
        SubElement(line, "Point", X=str(90 * a), Y="7", GraphRef=f"n{a}")
        SubElement(line, "Point", X=str(90 * b), Y="7", GraphRef=end, ArrowHead=head)
        SubElement(line, "Anchor", Position="0.5", GraphId=f"a{k}")
    return tostring(root, encoding="unicode")


WRITERS = {"tsv": edge_table} | {w.__name__: w for w in (sif, graphml, cyjs, cx, cx2, xgmml, gpml)}
ENCODINGS = st.sampled_from(["utf-8", "utf-8-sig", "utf-16"])
ODD_WORDS = ["", "0", "-1", "1e999", "9" * 400, "NaN", "null", "true", "[]", "{}", '"', "#", "\t"]


@st.composite
def damaged(draw, contents):
    """Cut a file short, or change a byte of it or, so that it can stay well formed, a word."""
    content, rng = draw(contents), draw(st.randoms(use_true_random=True))
    whole, at = content.encode(), rng.randrange(len(content))
    words = list(re.finditer(r'"[^"]*"|\w+' if rng.random() < 0.5 else r"\w+", content))
    word = rng.choice(words)
    others = [rng.choice(ODD_WORDS), rng.choice(ODD_WORDS), rng.choice(words)[0]]
    return rng.choice(
        [
            whole[:at],
            whole[:at] + rng.randbytes(1) + whole[at + 1 :],
            *(content[: word.start()] + other + content[word.end() :] for other in others),
        ]
    )


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@given(st.text("#<;A1\t\n\u00b0\u00b1\u00b5\u2013", min_size=1).filter(str.strip))
def test_text_that_is_no_language_is_decoded_as_written(encoding, written):
    assert unpack("t.txt", written.encode(encoding)).text() == written


@pytest.mark.parametrize("suffix", WRITERS)
@given(networks(), ENCODINGS)
def test_a_network_reads_back_as_written(suffix, written, encoding):
    names, edges = written
    network = cyplugin.read_network(write(f"n.{suffix}", WRITERS[suffix](*written), encoding))
    ends = network.names[network.source], network.names[network.target]
    found = sorted(zip(*ends, network.interactions.sign, strict=True))
    assert found == sorted((names[a], names[b], SIGNS[kind]) for a, b, kind in edges)
    assert network.interactions.directed.all()


@pytest.mark.parametrize("suffix", WRITERS)
@given(st.data())
def test_a_damaged_network_is_read_or_refused(suffix, data):
    content = data.draw(damaged(networks().map(lambda written: WRITERS[suffix](*written))))
    with suppress(InputError):
        network = cyplugin.read_network(write(f"n.{suffix}", content))
        assert network.facts().edges > 0 or (suffix == "gpml" and network.load_drawing().nodes)
        assert len(network.labels) == len(network.nodes)
        if network.load_drawing:
            network.load_drawing()


@given(networks(), st.floats(0, 1, exclude_max=True))
def test_a_gzip_file_that_is_cut_short_is_never_read_in_part(written, share):
    packed = gzip.compress(edge_table(*written).encode(), mtime=0)
    with pytest.raises(InputError, match=r"whole gzip|empty"):
        cyplugin.read_network(write("n.tsv.gz", packed[: int(share * len(packed))]))


GENE_SETS = st.dictionaries(st.text("ab_%'\u03b1", min_size=1, max_size=5), NAMES, min_size=1)


def gmt(sets):
    return delimited((name, "invented", *genes) for name, genes in sets.items())


@given(GENE_SETS, ENCODINGS)
def test_gene_sets_read_back_as_written(sets, encoding):
    assert read_gmt(write("s.gmt", gmt(sets), encoding)).sets == sets


@given(damaged(GENE_SETS.map(gmt)))
def test_damaged_gene_sets_are_read_or_refused(content):
    with suppress(InputError):
        assert read_gmt(write("s.gmt", content)).annotation.nnz > 0


GENES = ["ATM", "CHEK2", "TP53", "\u03b2-catenin", "p53 tetramer", "HLA-A"]
RING = nx.cycle_graph(GENES, nx.DiGraph)
VALUES = st.lists(st.tuples(*[st.floats(-30, 30)] * 2), min_size=len(GENES), max_size=len(GENES))
SEPARATORS = st.sampled_from(",;\t")
LISTS = st.lists(st.sampled_from(GENES), min_size=2, unique=True)


def measurements(values, separator):
    rows = [(gene, *row) for gene, row in zip(GENES, values, strict=True)]
    return delimited([("gene", "early", "late"), *rows], separator)


@given(VALUES, SEPARATORS, ENCODINGS)
def test_measurements_read_back_as_written(values, separator, encoding):
    assume((np.ptp(values, axis=0) > 1e-9).all())
    path = write("v.txt", measurements(values, separator), encoding)
    nodes = cyplugin.flux(RING, path, scale="log2").nodes
    np.testing.assert_array_equal(nodes[["value_early", "value_late"]], values)


@given(damaged(st.builds(measurements, VALUES, SEPARATORS)))
def test_damaged_measurements_are_read_or_refused(content):
    with suppress(InputError):
        edges = cyplugin.flux(RING, write("v.txt", content), scale="log2").edges
        assert np.isfinite(edges.filter(like="flux_")).all(axis=None)


@given(LISTS, st.sampled_from(["\n", "\r\n", "\t", ",", "; "]), ENCODINGS)
def test_a_list_reads_back_as_written(names, separator, encoding):
    nodes = cyplugin.reduce(RING, measured=write("m.txt", separator.join(names), encoding)).nodes
    assert sorted(nodes["name"]) == sorted(names)


@given(damaged(LISTS.map("\n".join)))
def test_a_damaged_list_is_read_or_refused(content):
    with suppress(InputError):
        assert len(cyplugin.reduce(RING, measured=write("m.txt", content)).nodes) > 1
