"""The shared cases of whole studies, each explained with gene names and sequences at hand."""

import shutil

import pytest

import cyplugin


@pytest.fixture(scope="module")
def _own_cache(tmp_path_factory):
    return tmp_path_factory.mktemp("study_cases") / "cache"


@pytest.fixture
def cases(shared, all_sequences, _sequence_cache, _own_cache, monkeypatch):
    monkeypatch.setenv("CYFLUX_CACHE", str(_own_cache))
    if not _own_cache.exists():
        shutil.copytree(_sequence_cache, _own_cache)
        cyplugin.get("omnipath")
    return shared / "cases" / "studies"


def agreeing(result):
    edges = result.edges
    return edges[(edges.filter(like="verdict_") == "agrees").any(axis=1)]


def changed(result):
    rows = result.nodes[result.nodes["kind"].isin(["rna", "protein", "site"])]
    return int(rows.filter(regex="^changed_(?!beyond)").sum().sum())


def says(*texts):
    return lambda result: all(text in str(result.summary) for text in texts)


def cell(result, name, column):
    return result.nodes.set_index("name").filter(regex=f"^{column}").loc[name].iloc[0]


# The files and options, each row's log2 ratios, and what else must hold.
CASES = [
    (
        {"values": "phosr-labels.csv"},
        {"AKT1 S473": [-2]},
        lambda r: cell(r, "AKT1 S473", "kind") == "site",
    ),
    (
        {"values": "ratio-beside-log2.tsv"},
        {"AKT1": [-2]},
        lambda r: (cell(r, "AKT1", "fdr"), changed(r)) == (0.001, 4),
    ),
    ({"values": "log2-suffix.tsv"}, {"AKT1 S473": [-2, -1]}, None),
    (
        {"values": "causalpath-feature.tsv"},
        {"AKT1-R": [2.5]},
        lambda r: cell(r, "AKT1-R", "kind") == "rna" and "AKT1-R" not in set(r.edges["source"]),
    ),
    ({"values": "cluster-markers.csv"}, {}, lambda r: cell(r, "AKT1", "kind") == "rna"),
    (
        {"values": "techreps.csv", "samples": "techreps-sheet.csv"},
        {},
        lambda r: changed(r) == 0 and says("ctrl (2), drug (2)")(r),
    ),
    (
        {"values": "lanes.csv", "samples": "lanes-sheet.csv"},
        {"CDKN1A": [2]},
        says("ctrl (3), drug (3)"),
    ),
    ({"values": "samples-in-rows.csv", "control": "Group_1"}, {"AKT1": [2]}, None),
    ({"values": "reversed-contrast.csv", "control": "control"}, {"AKT1": [-2]}, None),
    ({"values": "follows-protein.csv"}, {"MAPK1_T185": [1]}, lambda r: agreeing(r).empty),
    (
        {"values": "mouse-uniprot-sites.csv"},
        {"sp|P31750|AKT1_MOUSE S473": [-2]},
        lambda r: (
            cell(r, "sp|P63085|MAPK1_MOUSE T183", "known_sites") == "T185" and len(agreeing(r))
        ),
    ),
    (
        {"values": "mouse-klk1.csv"},
        {"Hsp90b1": [-1.5]},
        lambda r: cell(r, "Hsp90b1", "genes") == "HSP90B1",
    ),
    (
        {"values": "pd-mouse-labels.tsv"},
        {"Dock7 S432": [2.5], "Dock7 S1382": [-1.74], "Rps6 S240/S244": [-2.32]},
        says("up: DOCK7 S432", "down: RPS6 S240/S244"),
    ),
    ({"values": "multiplicity.csv"}, {"RPS6_S235_M2": [1.6]}, says("RPS6 S235 M1", "RPS6 S235 M2")),
    (
        {"values": "tmti-unlocalised.tsv"},
        {"AKT1 S473": [-2]},
        lambda r: "protein" not in set(r.nodes["kind"]),
    ),
    (
        {"values": "antibody-pdk1.csv"},
        {"PDK1_pS241": [-1.5]},
        lambda r: cell(r, "PDK1_pS241", "genes") == "PDPK1",
    ),
    (
        {"network": "psp-2013.txt", "values": "sites.csv"},
        {"RPS6-S235": [-1.4]},
        says("8 nodes, 5 edges"),
    ),
    (
        {"network": "accession-network.tsv", "values": "sites.csv"},
        {},
        lambda r: "MAPK1 Y187" in set(r.views[0].nodes["label"]),
    ),
    ({"network": "entry-names.sif", "values": "symbols.csv"}, {"AKT1": [-2]}, None),
]


@pytest.mark.parametrize(
    ("given", "values", "holds"), CASES, ids=[next(iter(case[0].values())) for case in CASES]
)
def test_it_is_read_rightly(cases, given, values, holds):
    options = {name: cases / word if "." in word else word for name, word in given.items()}
    result = cyplugin.explain(options.pop("network", "omnipath"), options.pop("values"), **options)
    found = result.nodes.set_index("name").filter(regex="^value_")
    for name, expected in values.items():
        assert found.loc[name].tolist() == pytest.approx(expected, abs=0.2)
    assert holds is None or holds(result)
