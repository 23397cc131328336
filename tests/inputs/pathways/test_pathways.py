"""Curated pathways, on small invented drawings."""

import json
from itertools import pairwise

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import cyplugin
from cyplugin.inputs.genes.matching import Matcher
from cyplugin.inputs.networks.transcription import with_targets
from tests.inputs import apps
from tests.samples import aspects, write

BOXES = {
    "S": (100, 100), "P": (500, 100), "E": (300, 300), "I": (400, 300), "K": (100, 500),
    "M1": (500, 480), "M2": (500, 520), "S again": (100, 700), "T": (500, 700), "X": (300, 900),
}  # fmt: skip
MEANT = {
    ("S", "P", 1),
    ("E", "P", 1),  # catalysis reaches the product
    ("I", "P", -1),  # and so does inhibition
    ("K", "M1", 1),
    ("K", "M2", 1),
    ("M1", "T", -1),
    ("M2", "T", -1),
    ("S", "T", -1),  # from the second box of S
    ("X", "T", 1),  # inhibits the inhibition
}
LINES = [
    ("S", "P", "mim-conversion", {"a1": 0.5, "a2": 0.75}),
    ("E", "a1", "mim-catalysis", {}),
    ("I", "a2", "TBar", {}),
    ("K", "g", "Arrow", {}),
    ("g", "T", "TBar", {}),
    ("S again", "T", "TBar", {"a3": 0.5}),
    ("X", "a3", "TBar", {}),
    ("note", "S", "Arrow", {}),
]
PLACES = BOXES | {
    "g": (500, 500),
    "note": (100, 20),
    "a1": (300, 100),
    "a2": (400, 100),
    "a3": (300, 700),
}


def gpml():
    def graphics(box):
        return '<Graphics CenterX="{}" CenterY="{}" Width="60" Height="20"/>'.format(*PLACES[box])

    def point(box, head=""):
        return '<Point X="{}" Y="{}" GraphRef="{}" {}/>'.format(*PLACES[box], box, head)

    parts = [
        f'<Label TextLabel="Stress" GraphId="note">{graphics("note")}</Label>',
        '<Group GroupId="G" GraphId="g"/>',
    ]
    for box in BOXES:
        group = 'GroupRef="G"' * box.startswith("M")
        label = f'TextLabel="{box.split()[0]}" GraphId="{box}" Type="Protein" {group}'
        parts.append(f"<DataNode {label}>{graphics(box)}</DataNode>")
    for start, end, head, anchors in LINES:
        points = point(start) + point(end, f'ArrowHead="{head}"')
        dots = "".join(f'<Anchor GraphId="{a}" Position="{at}"/>' for a, at in anchors.items())
        cited = "<BiopaxRef>r</BiopaxRef>" * (start in ("S", "K"))
        parts.append(f"<Interaction>{cited}<Graphics>{points}{dots}</Graphics></Interaction>")
    parts.append(
        '<Biopax xmlns:r="urn:rdf"><PublicationXref r:id="r"><ID>1234567</ID><DB>PubMed</DB>'
        "</PublicationXref></Biopax>"
    )
    return write("p.gpml", f'<Pathway xmlns="urn:gpml" Name="Invented">{"".join(parts)}</Pathway>')


def imported_as_network():
    """The columns that the WikiPathways app writes: split lines, and untyped edges to groups."""
    types = {"g": "Group", "note": "Label"} | dict.fromkeys(["a1", "a2", "a3"], "Anchor")
    row = {box: k for k, box in enumerate(PLACES)}
    nodes = [
        {"GraphID": box, "Type": types.get(box, "Protein")}
        | ({} if box[0] == "a" else {"name": box.split()[0]})
        for box in PLACES
    ]
    edges = [(row[member], row["g"], {}) for member in ("M1", "M2")]
    for start, end, head, anchors in LINES:
        stops = [row[box] for box in (start, *anchors, end)]
        cells = {"interaction": head, "Source Arrow Shape": "Line", "Target Arrow Shape": head}
        edges += [(a, b, cells) for a, b in pairwise(stops)]
    return nodes, edges


def as_cx2(nodes, edges, sizes=None):
    sizes = sizes or [()] * len(PLACES)
    return apps.as_cx2(nodes, edges, [a + b for a, b in zip(PLACES.values(), sizes, strict=True)])


def imported_as_pathway(with_sizes=True):
    """Aids have no columns, lines pass by their anchors, and nothing ties members to a group."""
    row = {box: k for k, box in enumerate(PLACES)}
    nodes = [
        {"name": b.split()[0], "GraphID": b, "Type": "Protein"} if b in BOXES else {}
        for b in PLACES
    ]
    edges = [(row[a], row[b], {"StartArrow": "Line", "EndArrow": head}) for a, b, head, _ in LINES]
    sizes = [(76, 76) if box == "g" else (1, 1) if box[0] == "a" else (60, 20) for box in PLACES]
    return as_cx2(nodes, edges, sizes if with_sizes else None)


def signed_pairs(network):
    names = network.names
    return set(
        zip(names[network.source], names[network.target], network.interactions.sign, strict=True)
    )


@pytest.mark.parametrize(
    "make", [gpml, lambda: as_cx2(*imported_as_network()), imported_as_pathway]
)
def test_every_form_of_a_pathway_means_the_same(make):
    network = cyplugin.read_network(make())
    assert signed_pairs(network) == MEANT
    assert len(network.edges) == len(MEANT)
    assert sorted(network.names) == sorted(set(BOXES) - {"S again"})


def test_groups_within_groups_are_opened_in_any_order():
    nested = (
        '<Group GroupId="outer" GraphId="g"/><Group GroupId="middle" GroupRef="outer"/>'
        '<Group GroupId="G" GroupRef="middle"/>'
    )
    text = gpml().read_text().replace('<Group GroupId="G" GraphId="g"/>', nested)
    assert signed_pairs(cyplugin.read_network(write("nested.gpml", text))) == MEANT


def test_the_readers_notes_outlast_the_expansion():
    table = pd.DataFrame({"source": ["TP53"], "target": ["Tp53"], "FI Direction": ["->"]})
    assert "different nodes: TP53, Tp53" in cyplugin.read_network(table).notes[0]


def test_paths_that_cannot_be_recovered_are_reported():
    result = cyplugin.flux(imported_as_pathway(with_sizes=False), {"S": -1.0})
    assert "give CyFlux the pathway's GPML file" in str(result.summary)


def as_pathway(path):
    return cyplugin.read_network(apps.as_cx2(*apps.wikipathways_as_pathway(path)))


def test_an_anchor_near_a_box_is_not_put_on_that_boxs_other_line(shared):
    path = shared / "data/cytoscape/WP707_dna_damage_response.gpml"
    recovered = signed_pairs(as_pathway(path))
    assert {(gene, "E2F1", 1) for gene in ("CDK2", "CCNE1", "CCNE2")} <= recovered
    assert recovered == signed_pairs(cyplugin.read_network(path))


def test_an_anchor_is_not_guessed_onto_a_line_whose_course_is_unknown():
    text = gpml().read_text().replace("<Graphics><Point", '<Graphics ConnectorType="Elbow"><Point')
    network = as_pathway(write("elbows.gpml", text))
    assert MEANT - signed_pairs(network) == {("E", "P", 1), ("I", "P", -1), ("X", "T", 1)}
    assert "3 of its lines end on a point" in network.notes[-1]


def test_an_anchor_is_not_guessed_between_a_reaction_and_its_reverse():
    back = '<Point X="500" Y="100" GraphRef="P"/><Point X="100" Y="100" GraphRef="S"/>'
    back = f"<Interaction><Graphics>{back}</Graphics></Interaction><Biopax "
    network = as_pathway(write("both.gpml", gpml().read_text().replace("<Biopax ", back)))
    assert "2 of its lines end on a point" in network.notes[-1]


def test_a_label_around_a_molecule_is_no_group_and_a_state_is_its_molecule():
    state = '<Graphics RelX="1" RelY="1" Width="15" Height="15"/>'
    state = f'<State GraphId="p" GraphRef="K" TextLabel="P">{state}</State><Biopax '
    text = (
        gpml()
        .read_text()
        .replace(
            '"100" CenterY="20" Width="60" Height="20"',
            '"100" CenterY="480" Width="90" Height="90"',
        )
    )
    text = text.replace('GraphRef="K"', 'GraphRef="p"').replace("<Biopax ", state)
    assert signed_pairs(as_pathway(write("state.gpml", text))) == MEANT


def test_a_reduced_pathway_keeps_the_curators_positions_and_references():
    result = cyplugin.reduce(gpml(), measured=["K", "P", "S", "T"])
    assert result.views[1].positions.tolist() == [list(BOXES[name]) for name in "KPST"]
    cited = result.edges.set_index(["source", "target"])["references"]
    assert (cited["S", "P"], cited["S", "T"]) == ("S -> P: 1234567", "")
    assert cited["K", "T"] in ("K -> M1: 1234567", "K -> M2: 1234567")


def test_tight_boxes_are_spread_in_proportion():
    path = write("tight.gpml", gpml().read_text().replace('CenterY="520"', 'CenterY="500"'))
    (view,) = cyplugin.reduce(path, measured=["K", "M1", "M2"], keep_layout=False).views
    assert view.positions == pytest.approx(1.5 * np.array([[100, 500], [500, 480], [500, 500]]))


def test_every_box_of_a_gene_is_painted_and_no_aid():
    result = cyplugin.flux(gpml(), {"S": -1.0, "M1": 2.0}, keep_layout=True)
    drawing = aspects(json.loads((result.save("out") / "drawing.cx2").read_bytes()))
    painted = [node["v"]["name"] for node in drawing["nodes"] if "cyflux::value" in node["v"]]
    assert sorted(painted) == ["M1", "S", "S"]
    flux = result.edges.set_index(["source", "target"])["flux_value"]
    assert drawing["edges"][3]["v"]["cyflux::flux_value"] == pytest.approx(flux["K"].mean())
    assert "cyflux::flux_value" not in drawing["edges"][7]["v"]


def test_reactome_fi_has_its_direction_in_one_column():
    symbols = ["->", "<-", "-|", "|-", "|->", "<->", "-", None]
    table = pd.DataFrame(
        {"source": list("ACEGIKMO"), "target": list("BDFHJLNP"), "FI Direction": symbols}
    )
    network = cyplugin.read_network(table)
    assert signed_pairs(network) == {
        ("A", "B", 1), ("D", "C", 1), ("E", "F", -1), ("H", "G", -1), ("I", "J", 1), ("J", "I", -1),
        ("K", "L", 1), ("L", "K", 1), ("M", "N", 0), ("O", "P", 0),
    }  # fmt: skip
    assert (~network.interactions.directed).sum() == 2


def test_kegg_names_signs_and_gene_lists():
    graph = nx.MultiDiGraph()
    for entry, label, genes in (
        (1, "TP53", [7157]),
        (2, "CCND1...", [595, 894]),
        (3, "TP53", [7157]),
    ):
        ids = [f"hsa:{gene}" for gene in genes]
        graph.add_node(
            f"path:{entry}", KEGG_NODE_LABEL_LIST_FIRST=label, KEGG_NODE_TYPE="gene", KEGG_ID=ids
        )
    graph.add_edge("path:1", "path:2", interaction="GErel", KEGG_EDGE_SUBTYPES=["repression"])
    graph.add_edge(
        "path:2",
        "path:3",
        interaction="PPrel",
        KEGG_EDGE_SUBTYPES=["activation", "phosphorylation"],
    )
    network = cyplugin.read_network(graph)
    assert signed_pairs(network) == {("TP53", "CCND1", -1), ("CCND1", "TP53", 1)}
    result = cyplugin.flux(network, {"7157": -1.0, "595": 1.0, "894": 2.0})
    assert (result.nodes["value_value"].tolist(), result.summary.flux.reversed) == ([-1, 1.5], 1)


def test_a_family_takes_the_mean_of_members_that_are_not_nodes():
    graph = nx.DiGraph([("RAS", "RAF"), ("RAF", "BRAF")])
    graph.nodes["RAS"]["member"] = ["hgnc.symbol:KRAS", "hgnc.symbol:NRAS", "hgnc.symbol:HRAS"]
    graph.nodes["RAF"]["member"] = ["hgnc.symbol:BRAF", "hgnc.symbol:RAF1"]
    values = pd.Series([1.0, 3.0, -1.0, 5.0, 7.0], ["KRAS", "KRAS", "NRAS", "BRAF", "RAF1"])
    result = cyplugin.flux(graph, values)
    np.testing.assert_equal(result.nodes["value_value"].tolist(), [0.5, np.nan, 5.0])
    assert result.matches["outcome"].tolist() == [*["member of a family"] * 3, "used", "no node"]


def test_stringapps_enrichment_terms_are_no_proteins():
    graph = nx.DiGraph(
        [("A", "B", {"interaction": "pp"}), ("A", "apoptosis", {"interaction": "enrichment"})]
    )
    nx.set_node_attributes(
        graph, {"A": "protein", "B": "protein", "apoptosis": "enriched_term"}, "stringdb::node type"
    )
    assert list(cyplugin.read_network(graph).names) == ["A", "B"]


@pytest.mark.parametrize(("sign", "marked"), [(1, {("K", "M1")}), (-1, set())])
def test_a_plain_arrow_is_transcriptional_where_a_regulon_has_it_with_that_sign(sign, marked):
    pathway = cyplugin.read_network(gpml())
    regulon = pd.DataFrame({"tf": ["K"], "target": ["M1"], "sign": [sign]})
    found = with_targets(Matcher(pathway, None), cyplugin.read_network(regulon))
    ends = found.names.to_numpy()[found.pairs[found.interactions.transcriptional]]
    assert set(map(tuple, ends)) == marked


def test_to_stimulate_an_inhibition_is_to_inhibit(monkeypatch):
    lines = [("S", "T", "TBar", {"a3": 0.5}), ("X", "a3", "Arrow", {})]
    monkeypatch.setitem(globals(), "LINES", lines)
    assert signed_pairs(cyplugin.read_network(gpml())) == {("S", "T", -1), ("X", "T", -1)}
