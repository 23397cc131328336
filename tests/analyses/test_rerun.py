"""What `rerun` says of tables that differ."""

import json
import shutil
from pathlib import Path

import pytest

import cyplugin
from cyplugin.analyses.rerun.corrections import Correction, corrections
from tests.outputs.folder.test_released import RELEASED
from tests.resources.provider import FILES
from tests.samples import PATHWAY, VALUES, write

RECORD = {"command": "flux", "versions": {"cyflux": "0.9.0"}, "arguments": {"scale": "counts"}}
CHANGED = ["edges.tsv", "nodes.tsv"]


@pytest.mark.parametrize(
    ("concerns", "expected"),
    [
        ({}, CHANGED),
        ({"until": "0.10.0"}, CHANGED),
        ({"until": "0.8.11"}, []),
        ({"commands": ["compare", "flux"], "tables": ["nodes.tsv", "pairs.tsv"]}, ["nodes.tsv"]),
        ({"commands": ["reduce"]}, []),
        ({"when": lambda record: record["arguments"]["scale"] == "counts"}, CHANGED),
        ({"when": lambda record: record["arguments"]["scale"] == "log2"}, []),
        ({"when": lambda record: record["summary"]["values"]}, []),
        ({"now": lambda today: today.command == "flux"}, CHANGED),
        ({"now": lambda today: today.command == "reduce"}, []),
    ],
)
def test_a_correction_explains_only_what_it_concerns(concerns, expected):
    correction = Correction(**{"until": "0.9.0", "sentence": "invented"} | concerns)
    assert correction.explains(RECORD, CHANGED, cyplugin.flux(PATHWAY, VALUES).summary) == expected


@pytest.mark.parametrize(("scale", "expected"), [("log2", []), ("ratio", CHANGED)])
def test_a_correction_of_reading_explains_only_a_table_that_was_read_otherwise(scale, expected):
    record = RECORD | {"summary": {"values": {"scales": [scale]}}}
    correction = Correction("0.9.0", "invented", read_otherwise=["scales"])
    assert correction.explains(record, CHANGED, cyplugin.flux(PATHWAY, VALUES).summary) == expected


def test_the_command_saves_says_why_and_then_fails(cyflux):
    folder = shutil.copytree(RELEASED / "0.2.0", Path("old")) / "validate"
    run = cyflux("rerun", folder)
    assert run.returncode == 1
    assert "Corrected validation.tsv: p_value now comes from shuffled gene labels" in run.stdout
    assert "not those of the first run" in run.stderr
    assert Path("validate-rerun/validation.tsv").exists()
    as_data = cyflux("rerun", folder, "--json")
    assert as_data.returncode == 1
    assert "validation.tsv" in json.loads(as_data.stdout)["repetition"]["changed_tables"]


def test_a_table_that_is_no_longer_made_is_a_difference():
    path = cyplugin.reduce(PATHWAY, VALUES).save("first") / "run.json"
    record = json.loads(path.read_text())
    record["files"]["further.tsv"] = "a hash"
    path.write_text(json.dumps(record))
    found = cyplugin.rerun(path).summary.to_dict()["repetition"]
    assert (found["changed_tables"], found["identical"]) == (["further.tsv"], False)


def test_a_run_that_joined_networks_by_symbol_names_its_correction(few_genes):
    write(few_genes / "CollecTRI_regulons.csv", "source,target,weight\nTP53,CDK1,-1\nTP53,BAX,1\n")
    write(few_genes / "omnipath_enzsub.tsv", FILES["omnipath_enzsub.tsv"])
    found = {}
    for name in ("collectri", "collectri+omnipath-sites"):
        result = cyplugin.flux(name, {"TP53": 1.0, "BAX": -1.0})
        path = result.save(name + "-run") / "run.json"
        record = json.loads(path.read_text()) | {"versions": {"cyflux": "0.3.0"}}
        found[name] = "meet by gene" in str(corrections(record, CHANGED, result.summary))
    assert list(found.values()) == [False, True]


def test_a_run_that_took_a_short_table_of_rna_for_protein_names_its_correction():
    table = write("degs.csv", "gene,log2FC\nTP53,1\nMDM2,-1\n")
    result = cyplugin.explain(write("net.sif", "TP53\tactivates\tMDM2\n"), table)
    record = json.loads((result.save("run") / "run.json").read_text())
    record["versions"] = {"cyflux": "0.5.0"}
    assert corrections(record, CHANGED, result.summary) == {}
    record["summary"]["notes"] = ["The values were taken as amounts of protein."]
    assert "now taken as RNA" in str(corrections(record, CHANGED, result.summary))
