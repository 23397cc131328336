"""What networks say of mechanisms, sites and nodes, in the same words from every source."""

from collections import Counter

import networkx as nx
import pandas as pd
import pytest

import cyplugin
from cyplugin import read_network
from cyplugin.outputs.folder.record import network_as_data, network_from
from tests.inputs.networks.test_edge_layouts import signor
from tests.samples import write

ROWS = [
    (
        ("AKT1", "protein", "down-regulates activity", "phosphorylation", "Ser99"),
        ("phosphorylation", False, "S99"),
    ),
    (
        ("PPM1", "protein", "up-regulates", "dephosphorylation", "Thr80; Ser75"),
        ("dephosphorylation", False, "T80;S75"),
    ),
    (
        (
            "CDK",
            "proteinfamily",
            "down-regulates quantity by destabilization",
            "phosphorylation",
            "Tyr7",
        ),
        ("phosphorylation", True, "Y7"),
    ),
    (
        ("TP53", "protein", "up-regulates quantity", "transcriptional regulation"),
        ("transcription", True, ""),
    ),
    (("MIR1", "mirna", "down-regulates", "post transcriptional regulation"), ("amount", True, "")),
    (("SCF", "complex", "down-regulates", "ubiquitination", "Lys5"), ("amount", True, "K5")),
    (("TRAF", "protein", "down-regulates activity", "ubiquitination"), ("other", False, "")),
    (("cAMP", "smallmolecule", "up-regulates", "chemical activation"), ("other", False, "")),
    (("Stress", "stimulus", "up-regulates", ""), ("other", False, "")),
]
KINDS = {"CDK": "family", "SCF": "complex", "cAMP": "chemical", "Stress": "other"}


def effects_of(network):
    effects = network.effects
    return list(zip(effects.mechanism, effects.on_amount, effects.sites, strict=True))


def kinds_of(network):
    kinds = zip(network.names, network.molecules.kind, strict=True)
    return {name: kind for name, kind in kinds if kind != "protein"}


def members_of(network):
    members = zip(network.names, network.molecules.members, strict=True)
    return {name: group for name, group in members if group}


@pytest.fixture
def download():
    return write("getData.tsv", "\n".join(signor(*row) for row, _ in ROWS))


def test_signors_rows(download):
    network = read_network(download)
    assert effects_of(network) == [effect for _, effect in ROWS]
    assert kinds_of(network) == KINDS
    assert set(network.evidence.columns()["references"]) == {"9381178"}


def test_they_outlast_merging_its_saved_edges_and_a_snapshot(download):
    graph = nx.DiGraph([("RAS", "AKT1")])
    graph.nodes["RAS"].update({"Node Type": "family", "member": ["hgnc:KRAS", "hgnc:NRAS"]})
    kinases = pd.DataFrame({"kinase": ["SRC"], "substrate": ["SCF"], "site": ["pY315"]})
    result = cyplugin.augment(kinases, others=[download, graph])
    saved = read_network(result.save("out") / "edges.tsv")
    stored = network_from(network_as_data(result.network, with_drawing=False))
    first, last = ("phosphorylation", False, "Y315"), ("other", False, "")
    for network in (result.network, saved, stored):
        assert effects_of(network) == [first, *(effect for _, effect in ROWS), last]
        assert kinds_of(network) == KINDS | {"RAS": "family"}
        assert members_of(network) == {"RAS": ("KRAS", "NRAS")}


@pytest.mark.parametrize(
    ("name", "content", "effect"),
    [
        ("c.sif", "A\tdephosphorylates\tB\t\tS1;T2\n", ("dephosphorylation", False, "S1;T2")),
        ("c.sif", "A\tdownregulates-expression\tB\n", ("transcription", True, "")),
        ("c.sif", "A\tcontrols-phosphorylation-of\tB\n", ("other", False, "")),
        ("c.sif", "A\tactivation|phosphorylation\tB\n", ("phosphorylation", False, "")),
        (
            "e.csv",
            "kinase,substrate,type\nA,B,dephosphorylation\n",
            ("dephosphorylation", False, ""),
        ),
        ("e.csv", "gene1,gene2,modification,site\nA,B,phosphorylation,S1\n", ("other", False, "")),
    ],
)
def test_other_sources(name, content, effect):
    assert effects_of(read_network(write(name, content))) == [effect]


def test_members_form_signors_complexes_and_chebi_names_a_chemical():
    edges = "JUN\tform complex\tAP1\nFOS\tform complex\tAP1\nCHEBI:7157\tchemical-affects\tJUN\n"
    network = read_network(write("e.sif", edges))
    assert kinds_of(network) == {"AP1": "complex", "CHEBI:7157": "chemical"}
    assert members_of(network) == {"AP1": ("JUN", "FOS")}


def test_signors_table_against_its_own_columns(shared):
    path = shared / "data" / "networks" / "signor_direct.tsv.gz"
    rows, network = pd.read_table(path).fillna(""), read_network(path)
    counts, mechanisms = Counter(network.effects.mechanism), rows["mechanism"].value_counts()
    assert counts["phosphorylation"] == mechanisms["phosphorylation"]
    assert counts["transcription"] == mechanisms["transcriptional regulation"]
    plain = rows["residue"].str.fullmatch(r"(Ser|Thr|Tyr)\d+")
    sites = rows["residue"][plain].replace({"Ser": "S", "Thr": "T", "Tyr": "Y"}, regex=True)
    assert list(network.effects.sites[plain]) == list(sites)
    chemicals = rows["source"][rows["source_type"] == "smallmolecule"]
    assert {kinds_of(network)[name] for name in chemicals[:20]} == {"chemical"}


def test_omnipaths_enzymes_against_their_own_columns(shared):
    path = shared / "data" / "providers" / "omnipath_enzsub.tsv.gz"
    rows = pd.read_table(path)
    sites = rows["residue_type"] + rows["residue_offset"].astype(str)
    for network in (read_network(path), read_network(rows)):
        assert list(network.effects.sites) == list(sites)
        assert Counter(network.effects.mechanism)["dephosphorylation"] == 1069


def test_signors_pathway_from_ndex(shared):
    network = read_network(shared / "data" / "cytoscape" / "signor_wnt_signaling.cx")
    ends = network.names[network.source], network.names[network.target]
    assert ("MAPK8", "JUN", "S63") in zip(*ends, network.effects.sites, strict=True)
    kinds = kinds_of(network)
    assert [kinds[n] for n in ("cAMP", "Frizzled", "Survival")] == ["chemical", "family", "other"]


def test_pathway_commons_says_what_its_nodes_are():
    edges = "PARTICIPANT_A,INTERACTION_TYPE,PARTICIPANT_B\nATP,chemical-affects,AKT1\n"
    nodes = "PARTICIPANT,PARTICIPANT_TYPE,PARTICIPANT_NAME\nATP,SmallMoleculeReference,ATP\n"
    assert kinds_of(read_network(write("e.txt", f"{edges}\n{nodes}"))) == {"ATP": "chemical"}
