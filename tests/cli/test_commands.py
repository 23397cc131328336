import json
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

from cyplugin.cli import terminal
from tests.samples import PATHWAY, VALUES, write


def test_demo_runs_without_cytoscape(cyflux, closed_url):
    run = cyflux("demo", "--url", closed_url)
    assert run.returncode == 0
    assert "invented" in run.stdout
    assert "start Cytoscape" in run.stdout
    assert Path("cyflux-demo/network.cx2").exists()


def test_demo_pushes_when_cytoscape_is_running(cyflux, standin):
    assert cyflux("demo", "--url", standin.url).returncode == 0
    assert len(standin.session.networks) == 1


def test_a_file_is_saved_and_cytoscape_is_left_alone(cyflux, standin):
    run = cyflux("reduce", PATHWAY, "--data", VALUES, "--url", standin.url, "--verbose")
    for fact in ("20 of 20 rows", "read as directed", "read as log2", "Kept", "cyflux-results"):
        assert fact in run.stdout
    assert standin.log == []


def test_options_reach_the_run(cyflux):
    data = write("d.csv", "id,x,y,z\nATM,1,4,9\nTP53,2,1,9\nBAX,1,2,9\n")
    run = cyflux(
        *("reduce", PATHWAY, "--data", data, "--key", "id", "--column", "y", "--control", "x"),
        *("--scale", "RATIO", "--direction", "undirected", "--method", "connectivity"),
        *("--gamma", 0.5, "--restart", 0.2, "--out", "here", "--json"),
    )
    summary = json.loads(run.stdout)
    assert (summary["values"]["conditions"], summary["saved"]) == (["y"], "here")
    parameters = json.loads(Path("here/run.json").read_text())["parameters"]
    expected = {"direction": "undirected", "method": "connectivity", "gamma": 0.5, "restart": 0.2}
    assert parameters.items() >= expected.items()


def test_no_repeated_option_is_dropped(cyflux):
    rna, proteins = (
        write("rna.csv", "id,x\nATM,2\nBAX,1\n"),
        write("p.csv", "id,y\nTP53,8\nMYC,1\n"),
    )
    command = "flux", PATHWAY, "--data", rna, "--scale", "log2", "--data", proteins
    assert cyflux(*command, "--scale", "ratio", "--out", "here").returncode == 0
    values = pd.read_table("here/nodes.tsv", index_col="name")["value_x"]
    assert values[["ATM", "TP53"]].tolist() == [2, 3]
    for repeated in (["--restart", 0.1, "--restart=0.2"], ["--out", "a", "--out", "b"]):
        run = cyflux(*command, *repeated)
        assert (run.returncode, f"{repeated[0]} was given 2 times" in run.stderr) == (1, True)


def test_transcriptional_marks_a_factor_network(cyflux):
    command = "flux", PATHWAY, "--data", VALUES, "--verbose"
    assert "no edges reversed" in cyflux(*command).stdout
    assert "63 transcriptional edges reversed" in cyflux(*command, "--transcriptional").stdout


def test_bad_input_gets_one_line_and_no_output(cyflux):
    run = cyflux("flux", PATHWAY, "--data", write("d.csv", "gene,x\n\x1b[31m[bold]A,-1\n"))
    assert (run.returncode, run.stdout, run.stderr.count("\n")) == (1, "", 1)
    assert "[bold]A" in run.stderr
    assert "\x1b" not in run.stderr
    assert not Path("cyflux-results").exists()


def test_a_failed_push_still_saves(cyflux, closed_url):
    run = cyflux("reduce", PATHWAY, "--data", VALUES, "--push", "--url", closed_url)
    assert run.returncode == 1
    assert "Saved" in run.stdout
    assert "not running" in run.stderr


@pytest.mark.parametrize(("quiet_seconds", "shown"), [(0, True), (600, False)])
def test_only_long_work_names_its_stages(cyflux, monkeypatch, quiet_seconds, shown):
    monkeypatch.setattr(terminal, "_QUIET_SECONDS", quiet_seconds)
    assert ("Tracing routes" in cyflux("reduce", PATHWAY, "--data", VALUES).stderr) is shown


def test_help_loads_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "cyplugin", "--help"]
    run = subprocess.run(
        command, capture_output=True, encoding="utf-8", errors="replace", check=True
    )
    assert "reduce" in run.stdout
    assert "numpy" not in run.stderr


def test_an_analysis_that_is_not_saved_loads_no_writer():
    script = f"import cyplugin; cyplugin.flux({str(PATHWAY)!r}, {str(VALUES)!r}).edges"
    command = [sys.executable, "-X", "importtime", "-c", script]
    run = subprocess.run(
        command, capture_output=True, encoding="utf-8", errors="replace", check=True
    )
    assert "pandas" in run.stderr
    assert [name for name in ("ndex2", "matplotlib") if name in run.stderr] == []


def test_a_second_run_without_out_leaves_the_first_whole(cyflux):
    cyflux("flux", PATHWAY, "--data", VALUES, "--figure", "pdf", "--excel")
    first = {path: path.read_bytes() for path in Path("cyflux-results").iterdir()}
    for number in (2, 3):
        assert f"cyflux-results-{number}" in cyflux("reduce", PATHWAY, "--data", VALUES).stdout
        assert "passage_time" in Path(f"cyflux-results-{number}/edges.tsv").read_text()
    assert {path: path.read_bytes() for path in Path("cyflux-results").iterdir()} == first


@pytest.mark.parametrize("role", ["network", "--measured"])
def test_a_run_never_replaces_its_own_input(cyflux, role):
    cyflux("reduce", PATHWAY, "--data", VALUES, "--out", "out")
    before = {path: path.read_bytes() for path in Path("out").iterdir()}
    inputs = ["out/edges.tsv"] if role == "network" else [PATHWAY, role, "out/nodes.tsv"]
    run = cyflux("reduce", *inputs, "--data", VALUES, "--out", "./out/../out")
    assert (run.returncode, "would replace it" in run.stderr) == (1, True)
    assert {path: path.read_bytes() for path in Path("out").iterdir()} == before


@pytest.mark.parametrize("command", [(), ("explain",)])
def test_help_gives_a_switch_no_type(cyflux, command):
    text = cyflux(*command, "--help").stdout
    assert "--help" in text
    assert "bool" not in text
