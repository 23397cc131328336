"""Each edge's databases and distinct papers. The PubMed IDs in small tables are invented."""

import pandas as pd
import pytest

import cyplugin
from cyplugin import read_network
from cyplugin.inputs.networks.merging import joined
from cyplugin.model.network.evidence import Evidence, pubmed_ids
from tests.inputs.networks.test_edge_layouts import signor
from tests.samples import write


@pytest.mark.parametrize(
    "cell",
    [
        "2;3",
        "2|3",
        "2, 3",
        "2 3",
        "2;3;2;",
        "HPRD:2;Lit-BM-17:2;KEA:3",
        "pubmed:2|imex:IM-7|doi:10.1038/35042675|pubmed:3",
        "PMID: 2; PMID3",
        "['2', '3']",
        "https://pubmed.ncbi.nlm.nih.gov/2/ http://www.ncbi.nlm.nih.gov/pubmed/3",
    ],
)
def test_papers_whatever_their_separator_or_prefix(cell):
    assert pubmed_ids(cell) == ("2", "3")


@pytest.mark.parametrize("cell", ["", "-", "NA", "doi:1234", "10.1038/35042675", "SIGNOR-241929"])
def test_what_is_no_paper(cell):
    assert pubmed_ids(cell) == ()


def test_a_network_without_evidence():
    evidence = read_network(pd.DataFrame({"source": ["A", "B"], "target": ["B", "C"]})).evidence
    assert evidence[1] == Evidence()
    assert evidence.columns() == {}


def test_evidence_outlasts_merging():
    own = pd.DataFrame(
        [("A", "B", "KEA;HPRD", "KEA:9;HPRD:9"), ("B", "C", "", "")],
        columns=["source", "target", "sources", "references"],
    )
    download = write("getData.tsv", signor("AKT1", "protein", "up-regulates", "binding"))
    expected = [Evidence(("KEA", "HPRD"), ("9",)), Evidence(), Evidence(("SIGNOR",), ("9381178",))]
    merged = joined("both", [read_network(own), read_network(download)], [])
    for network in (merged, cyplugin.augment(own, others=[download]).network):
        assert [network.evidence[row] for row in range(3)] == expected


def test_omnipath_against_its_own_columns(shared):
    path = shared / "data" / "providers" / "omnipath_interactions.tsv.gz"
    rows, network = pd.read_table(path).fillna(""), read_network(path)
    # Some rows have two IDs run together, which is no ID.
    ids = ([cited.split(":")[-1] for cited in cell.split(";")] for cell in rows["references"])
    cited = [{one for one in own if one.isdigit() and int(one) < 10**9} for own in ids]
    sources = [set(cell.split(";")) for cell in rows["sources"]]
    papers, databases = ([set() for _ in network.source] for _ in range(2))
    for row, edge in network.drawn.edge_of.tolist():  # an edge of a complex reaches each member
        papers[edge] |= cited[row]
        databases[edge] |= sources[row]
    columns = network.evidence.columns()
    assert columns["papers"].tolist() == list(map(len, papers))
    assert [set(cell.split(";")) for cell in columns["databases"]] == databases
