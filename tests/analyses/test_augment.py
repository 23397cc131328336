"""`augment`, against the rule in exact fractions. Networks and annotations are invented."""

import json
from fractions import Fraction
from itertools import combinations
from math import prod
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import cyplugin
from cyplugin.base import limits
from cyplugin.outputs.cx2.document import to_cx2
from cyplugin.views import filters
from cyplugin.views.legend import Text, legend
from cyplugin.views.visual_properties import edge_looks
from engine import similarity
from tests.samples import PATHWAY, aspects, write

VALUES = {"ATM": 1.0, "TP53": 2.0, "BAX": -1.0, "MDM2": 0.5, "CDK2": -2.0, "CCNE1": 0.2}


def gmt(name, sets):
    return write(name, "".join("\t".join([k, "", *genes]) + "\n" for k, genes in sets.items()))


def chain(genes):
    return pd.DataFrame({"source": genes[:-1], "target": genes[1:]})


def added(result):
    rows = result.edges.dropna(subset="gene_set")
    return sorted(zip(rows["source"], rows["target"], rows["gene_set"], strict=True))


def reference(sets, genes, threshold):
    """Try every pair, as the definition reads."""
    annotated = len(set().union(*sets.values()))
    linked = []
    for a, b in combinations(sorted(genes), 2):
        shared = [name for name, members in sets.items() if a in members and b in members]
        product = prod(Fraction(len(sets[name]), annotated) for name in shared)
        if shared and (threshold is None or product < Fraction(str(threshold))):
            linked.append((a, b, min(shared, key=lambda name: len(sets[name]))))
    return linked


@pytest.fixture
def parts():
    """A kinase network, a factor network, a protein network and a pathway."""
    return [
        write("kinases.csv", "kinase,substrate,sign\nATM,TP53,1\nCDK2,MDM2,-1\nATM,MDM2,\n"),
        write("collectri.csv", "tf,target,weight\nTP53,BAX,1\nTP53,CCNE1,-1\nTP53,MDM2,1\n"),
        write("binding.tsv", "protein1\tprotein2\nCDK2\tCCNE1\nMDM2\tTP53\n"),
        gmt("routes.gmt", {"death": ["BAX", "ATM", "CASP3"]}),
    ]


@pytest.fixture
def widened(parts):
    return cyplugin.augment(parts[0], others=parts[1:3], pathways=parts[3])


@pytest.mark.parametrize("threshold", [None, 0.001, 0.05])
@pytest.mark.parametrize("all_genes", [False, True])
def test_similarity_is_the_definition(threshold, all_genes, monkeypatch):
    monkeypatch.setattr(similarity, "_BLOCK", 300)
    rng = np.random.default_rng(5)
    genes = [f"G{k}" for k in range(120)]
    sets = {f"T{k}": set(rng.choice(genes, rng.integers(1, 25)).tolist()) for k in range(70)}
    file, own = gmt("sets.gmt", sets), [*genes[:80], "UNANNOTATED"]
    how = {"pathways": file} if threshold is None else {"go": file, "threshold": threshold}
    expected = reference(sets, genes if all_genes else own, threshold)
    assert 30 < len(expected) < 6000
    assert added(cyplugin.augment(chain(own), all_genes=all_genes, **how)) == expected


def test_a_product_that_equals_the_threshold_is_no_link():
    genes = [f"G{k}" for k in range(100)]
    tenths = {f"T{k}": ["G0", "G1", *genes[10 * k : 10 * k + 8]] for k in (1, 2, 3)}
    file = gmt("go.gmt", tenths | {"root": genes})
    assert added(cyplugin.augment(chain(genes), go=file)) == []
    assert added(cyplugin.augment(chain(genes), go=file, threshold=0.0011)) == [("G0", "G1", "T1")]


def test_several_go_files_are_one_annotation():
    genes = [f"G{k}" for k in range(100)]
    process = gmt("process.gmt", {"P": genes[:2], "root": genes})
    function = gmt("function.gmt", {"F": genes[:3]})
    assert added(cyplugin.augment(chain(genes), go=process)) == []
    assert added(cyplugin.augment(chain(genes), go=[process, function])) == [("G0", "G1", "P")]


def test_the_direction_of_each_network_is_asked_for(cyflux):
    plain = write("plain.tsv", "ATM\tNEW\nNEW\tTP53\n")
    assert "--direction" in cyflux("augment", plain, "--with", PATHWAY).stderr
    asked = cyflux("augment", PATHWAY, "--with", plain).stderr
    assert "the type plain directed or undirected with --interaction" in asked
    said = {"Plain": "undirected", "inhibits": "unsigned"}
    edges = cyplugin.augment(PATHWAY, others=plain, interactions=said).edges
    assert edges["directed"][-3:].tolist() == [True, False, False]
    assert -1 not in set(edges["sign"])
    with pytest.raises(cyplugin.InputError, match="no interaction type 'other'"):
        cyplugin.augment(PATHWAY, others=plain, interactions=said | {"other": "directed"})


def test_a_family_is_linked_once_through_its_members():
    graph = nx.DiGraph([("ERK", "FOS")])
    graph.add_node("JUN")
    graph.add_node("LONE")
    graph.nodes["ERK"]["members"] = "MAPK1|MAPK3"
    result = cyplugin.augment(graph, pathways=gmt("p.gmt", {"P": ["MAPK1", "MAPK3", "JUN"]}))
    assert added(result) == [("ERK", "JUN", "P")]
    assert result.summary.notes == ["1 node with no edge left out"]


def test_each_edge_keeps_its_type_and_reading(widened):
    assert widened.edges.iloc[:, :7].to_numpy().tolist() == [
        ["ATM", "TP53", "activates", True, 1, False, "kinases"],
        ["CDK2", "MDM2", "inhibits", True, -1, False, "kinases"],
        ["ATM", "MDM2", "kinases", True, 0, False, "kinases"],
        ["TP53", "BAX", "activates", True, 1, True, "collectri"],
        ["TP53", "CCNE1", "inhibits", True, -1, True, "collectri"],
        ["TP53", "MDM2", "activates", True, 1, True, "collectri"],
        ["CDK2", "CCNE1", "binding", False, 0, False, "binding"],
        ["MDM2", "TP53", "binding", False, 0, False, "binding"],
        ["ATM", "BAX", "shared-pathway", False, 0, False, "pathways"],
    ]


def test_the_saved_edges_are_read_back_alike(parts):
    # Each of these choices contradicts what the type's name says.
    overridden = cyplugin.read_network(
        write("odd.sif", "ATM\tpd\tCDK2\nBAX\tactivates\tCDK2\nMDM2\tpp\tBAX\n"),
        interactions={"pd": "not-transcriptional", "activates": "unsigned", "pp": "inhibits"},
    )
    result = cyplugin.augment(parts[1], others=[overridden, parts[2]], pathways=parts[3])
    saved = result.save("out") / "edges.tsv"
    for network in (result.network, cyplugin.read_network(saved)):
        read = network.interactions
        assert read.directed.tolist() == [True] * 6 + [False] * 3
        assert read.sign.tolist() == [1, -1, 1, 0, 0, -1, 0, 0, 0]
        assert read.transcriptional.tolist() == [True] * 3 + [False] * 6
    for command in (cyplugin.flux, cyplugin.reduce):
        pd.testing.assert_frame_equal(
            command(saved, VALUES).edges, command(result.network, VALUES).edges, check_dtype=False
        )


def test_the_saved_edges_keep_the_networks_name(widened):
    saved = cyplugin.read_network(widened.save("out") / "edges.tsv")
    assert saved.name == widened.network.name == "kinases, widened"


def test_weights_are_saved():
    first = write("a.csv", "source,target,score,year\nATM,TP53,900,2001\nATM,MDM2,100,unknown\n")
    second = write("b.csv", "source,target,score\nMDM2,TP53,400\nTP53,ATM,1e-05\n")
    saved = cyplugin.augment(first, others=second).save("out") / "edges.tsv"
    whole = pd.concat(map(pd.read_csv, (first, second)))
    found, expected = (cyplugin.flux(n, VALUES, weight="score").edges for n in (saved, whole))
    assert found["flux_value"].tolist() == pytest.approx(expected["flux_value"].tolist())

    saved = cyplugin.augment(first, others=chain(["TP53", "BAX"])).save("out") / "edges.tsv"
    with pytest.raises(cyplugin.InputError, match="TP53 to BAX has no value"):
        cyplugin.flux(saved, VALUES, weight="score")


def test_node_columns_are_saved():
    graph = nx.DiGraph([("ATM", "TP53")])
    graph.add_node("ATM", drug="-1.5E-4", entrez=472, sites={"S1981": 1})
    graph.add_node("TP53", drug="2", entrez=7157)
    out = cyplugin.augment(graph, others=chain(["TP53", "BAX"])).save("out", excel=True)
    assert (out / "nodes.tsv").read_text().splitlines()[::2] == [
        "name\tedges\tdrug\tentrez\tsites",
        "TP53\t2\t2.0\t7157\t",
    ]
    nodes = cyplugin.flux(out / "edges.tsv", out / "nodes.tsv", columns="drug").nodes
    np.testing.assert_equal(nodes["value_drug"].tolist(), [-1.5e-4, 2, np.nan])


def test_networks_meet_on_gene_symbols_where_names_differ():
    graph = nx.Graph([("9606.ENSP1", "9606.ENSP2")])
    nx.set_node_attributes(graph, {"9606.ENSP1": "TP53", "9606.ENSP2": "MDM2"}, "display name")
    by_symbol = cyplugin.augment(graph, others=chain(["ATM", "TP53"]))
    assert list(by_symbol.nodes["name"]) == ["TP53", "MDM2", "ATM"]
    by_name = cyplugin.augment(graph, others=chain(["9606.ENSP2", "9606.ENSP3"]))
    assert list(by_name.nodes["edges"]) == [1, 2, 1]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "nothing to add"),
        ({"others": chain(["7157", "4193"])}, "Entrez IDs such as 7157"),
        ({"others": PATHWAY, "threshold": 1}, "`threshold` must be"),
        ({"others": PATHWAY, "gene": "NOPE"}, "no node called 'NOPE'"),
        ({"go": "missing.gmt"}, "no file called"),
    ],
)
def test_bad_input(options, message):
    with pytest.raises(cyplugin.InputError, match=message):
        cyplugin.augment(PATHWAY, **options)


@pytest.mark.parametrize(("size", "message"), [(4_000, "5,000,000"), (70_000, "2,000,000,000")])
def test_too_many_pairs_are_refused(size, message):
    assert size * (size - 1) / 2 > limits.MAX_SIMILAR_PAIRS
    file = gmt("huge.gmt", {"all": [f"G{k}" for k in range(size)]})
    with pytest.raises(cyplugin.InputError, match=f"limit of {message} pairs"):
        cyplugin.augment(chain(["G0", "G1"]), pathways=file, all_genes=True)


def test_lines_tell_types_apart_in_both_kinds_of_view(widened):
    scored = cyplugin.flux(widened.save("out") / "edges.tsv", VALUES).views
    for views in (widened.views, scored):
        lines, dashes, written = {}, {}, set()
        for view in views:
            cx = aspects(to_cx2(view, view.positions))
            mapping = cx["visualProperties"][0]["edgeMapping"]["EDGE_LINE_STYLE"]["definition"]
            styles = {entry["v"]: entry["vp"] for entry in mapping["map"]}
            for edge, style in zip(cx["edges"], edge_looks(view)["style"], strict=True):
                kind = edge["v"]["cyflux::type"]
                lines[kind] = styles.get(edge["v"][mapping["attribute"]])
                dashes[kind] = style
            written |= {mark.text for mark in legend(view).marks if isinstance(mark, Text)}
        kinds = ["activates", "activates|transcriptional", "shared-pathway"]
        assert [lines[kind] for kind in kinds] == [None, "dashed", "dotted"]
        assert len({dashes[kind] for kind in kinds}) == 3
        assert {"interaction", "transcriptional", "functional similarity"} <= written
        assert "share of the source's signal" not in written


def test_its_own_view_has_a_colour_for_each_origin_and_filters_by_type(widened):
    (view,) = widened.views
    assert len(view.edges[["origin", "colour"]].drop_duplicates()) == 4
    assert view.edges["colour"].nunique() == 4
    written = {mark.text for mark in legend(view).marks if isinstance(mark, Text)}
    assert {"kinases", "collectri", "binding", "pathways"} <= written
    shown = filters.apply(view, filters.Filter(types=["transcriptional"]))
    assert np.flatnonzero(shown.edges).tolist() == [3, 4, 5]


def test_a_large_network_is_saved_whole_and_shown_around_its_hub(cyflux):
    genes = [f"G{k}" for k in range(900)]
    chain(genes).to_csv("chain.csv", index=False)
    pd.DataFrame({"tf": "G7", "target": genes[100:400]}).to_csv("hub.csv", index=False)
    done = cyflux("augment", "chain.csv", "--with", "hub.csv", "--verbose")
    assert done.returncode == 0
    assert "G7 and 16 of its 302 neighbours" in done.stdout
    assert len(pd.read_csv("cyflux-widened/edges.tsv", sep="\t")) == 899 + 300
    cx = aspects(json.loads(Path("cyflux-widened/network.cx2").read_text()))
    assert {"G6", "G7", "G8", "G100"} <= {node["v"]["name"] for node in cx["nodes"]}


def test_the_command_line_and_a_rerun_give_the_same_network(cyflux, parts, widened):
    first, second, third, routes = parts
    done = cyflux("augment", first, "--with", second, "--with", third, "--pathways", routes)
    assert done.returncode == 0
    assert cyflux("rerun", "cyflux-widened/run.json", "--out", "again").returncode == 0
    expected = (widened.save("python") / "edges.tsv").read_text()
    assert [Path(f, "edges.tsv").read_text() for f in ("cyflux-widened", "again")] == [expected] * 2
    assert "1 undirected functional-similarity edge" in Path("again/methods.md").read_text()


def test_it_opens_in_cytoscape(desktop, widened):
    (opened,) = widened.push(desktop.url).networks
    assert len(desktop.visible(opened.suid, "edge")) == 9
