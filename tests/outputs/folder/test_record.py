import json
import shutil
from importlib.metadata import version
from pathlib import Path

import networkx as nx
import numpy as np
import openpyxl
import pandas as pd
import pytest
from python_calamine import CalamineWorkbook

import cyplugin
from cyplugin.inputs.files import unpack
from cyplugin.outputs import tsv, workbook
from tests.samples import PATHWAY, VALUES, dense_case, write


def files(folder):
    """Read a folder, but for the files whose summary says that the run was repeated."""
    paths = (
        p
        for p in Path(folder).iterdir()
        if p.name not in ("run.json", "report.html", "summary.txt")
    )
    return {path.name: path.read_bytes() for path in paths}


def sheets(path):
    book = CalamineWorkbook.from_path(path)
    return {
        name: book.get_sheet_by_name(name, load_merged_cells=False).to_python()
        for name in book.sheet_names
    }


def test_the_paragraph_has_this_runs_numbers():
    edges = pd.DataFrame({"source": ["A", "x", "B"], "target": ["x", "B", "C"]})
    cyplugin.reduce(edges, {"A": 1, "B": -1, "C": 2, "D": 0}, gamma=0.9, restart=0.2).save("out")
    text = Path("out/methods.md").read_text(encoding="utf-8")
    for fact in (
        "4 nodes and 3 edges",
        "Of the table's 4 rows, 3 had a value and matched",
        "\u03b3 = 0.9;",
        "kept 2 directed edges, 1 of them direct",
        "restart probability 0.2",
        "Departing from the published method",
        "10.1007/978-3-030-50420-5_40",
        "10.1371/journal.pcbi.1000889",
        f"SciPy {version('scipy')}",
    ):
        assert fact in text
    assert text.count("\n") == 1


def test_the_paragraph_leaves_out_what_was_not_done():
    plain = cyplugin.flux(PATHWAY, VALUES).methods
    for step in ("was reduced", "Departing", "clipped", "in reverse", "averaged", "first-passage"):
        assert step not in plain
    genes = [f"g{k}" for k in range(1200)]
    network = pd.DataFrame({"TF": "TP53", "target": genes})
    large = cyplugin.flux(network, pd.Series(np.linspace(-1, 1, 1200), genes)).methods
    assert "clipped" in large
    assert "1,200 edges from a transcription factor in reverse" in large


def test_the_workbook_holds_the_tables_with_text_as_text():
    names = ["=1+1", "{=2}", "SEPT2", "http://example.org", "007"]
    edges = pd.DataFrame({"source": names[:-1], "target": names[1:]})
    result = cyplugin.flux(edges, dict(zip(names[:4], [1, -np.inf, -1, 2], strict=True)))
    book = sheets(result.save("out", excel=True) / "tables.xlsx")
    assert list(book) == ["edges", "nodes", "matches", "measurements"]
    header, *rows = book["nodes"]
    assert header == list(result.nodes)
    assert {row[0]: row[1] for row in rows} == dict(zip(names, [1, "", -1, 2, ""], strict=True))
    flux = [row[-1] for row in book["edges"][1:]]
    assert flux == pytest.approx(list(result.edges["flux_value"]))


def test_every_kind_of_cell_comes_back_from_two_readers(monkeypatch):
    monkeypatch.setattr(tsv, "_CELLS_AT_ONCE", 10)
    columns = {
        "text": ["<a & b>", " é\tβ\n", "", '"{0}"'],
        "real": [0.1 + 0.2, -1e-300, np.nan, -np.inf],
        "count": pd.array([1, None, 0, 2**40], dtype="Int64"),
        "flag": [True, False, True, False],
        "=mixed": [1, True, "1", None],
    }
    expected = [
        list(columns),
        ["<a & b>", 0.30000000000000004, 1, True, 1],
        [" é\tβ\n", -1e-300, "", False, True],
        ["", "", 0, True, "1"],
        ['"{0}"', "-inf", 2**40, False, ""],
    ]
    odd = ["a\x01\rb", "_x0041_", "x" * 40_000]
    tables = {"all": pd.DataFrame(columns), "odd": pd.DataFrame({"text": odd})}
    workbook.write_workbook(tables | {"none": pd.DataFrame(columns=["a"])}, Path("book.xlsx"))
    odd_rows = [["text"], [odd[0]], [odd[1]], ["x" * 32_767]]
    assert sheets("book.xlsx") == {"all": expected, "odd": odd_rows, "none": [["a"]]}
    rows = openpyxl.load_workbook("book.xlsx", read_only=True)["all"].values
    assert repr([["" if cell is None else cell for cell in row] for row in rows]) == repr(expected)


def test_a_long_table_goes_on_over_sheets(monkeypatch):
    monkeypatch.setattr(workbook, "_ROWS", 2)
    workbook.write_workbook({"edges": pd.DataFrame({"x": [1, 2, 3]})}, Path("book.xlsx"))
    assert sheets("book.xlsx") == {"edges": [["x"], [1], [2]], "edges 2": [["x"], [3]]}


@pytest.fixture
def saved(cyflux):
    Path("study").mkdir()
    inputs = [shutil.copy(path, "study") for path in (PATHWAY, VALUES)]
    options = "--direction", "undirected", "--gamma", 0.5, "--permutations", 20, "--seed", 4
    outputs = "--figure", "pdf", "--excel", "--out", "study/first"
    assert cyflux("reduce", inputs[0], "--data", inputs[1], *options, *outputs).returncode == 0
    return Path("study/first")


def test_rerun_gives_the_same_files_after_the_study_has_moved(saved, cyflux):
    Path("study").rename("moved")
    run = cyflux("rerun", "moved/first/run.json")
    assert run.returncode == 0
    assert "every table is identical" in run.stdout
    assert files("first-rerun") == files("moved/first")
    assert str(Path.cwd()) not in Path("moved/first/run.json").read_text()


def test_rerun_tells_last_digits_from_a_real_difference(saved):
    edges = pd.read_table(saved / "edges.tsv")
    record = json.loads((saved / "run.json").read_text())
    record["files"]["edges.tsv"] = "another hash"
    (saved / "run.json").write_text(json.dumps(record))
    for error, verdict in ((1e-7, "agrees to five decimals"), (1e-3, "not identical")):
        changed = edges.assign(share=edges["share"] + error)
        changed.to_csv(saved / "edges.tsv", sep="\t", index=False)
        assert verdict in str(cyplugin.rerun(saved))


def test_rerun_names_an_input_that_changed(saved, cyflux):
    table = Path("study", VALUES.name)
    table.write_text(table.read_text().replace("TP53,", "TP53,-"))
    refused = cyflux("rerun", saved)
    assert refused.returncode == 1
    assert f"{VALUES.name} changed since this run" in refused.stderr
    assert not Path("first-rerun").exists()
    allowed = cyflux("rerun", saved, "--allow-changed").stdout
    assert f"Changed   {VALUES.name}" in allowed
    assert "not identical to the first run: edges.tsv" in allowed


def test_rerun_finds_an_input_put_into_the_folder(saved):
    Path("study", VALUES.name).unlink()
    with pytest.raises(cyplugin.InputError, match=f"{VALUES.name} is no longer at"):
        cyplugin.rerun(saved)
    shutil.copy(VALUES, saved)
    assert "identical to the first run's" in str(cyplugin.rerun(saved))


@pytest.mark.parametrize(
    "damage", [{"command": "pull"}, {"arguments": {"colour": 1}}, {"arguments": []}, {"files": 3}]
)
def test_a_damaged_record_is_one_sentence(saved, cyflux, damage):
    record = saved / "run.json"
    record.write_text(json.dumps(json.loads(record.read_text()) | damage))
    run = cyflux("rerun", record)
    assert (run.returncode, "damaged" in run.stderr) == (1, True)


def in_memory_runs():
    network, values = dense_case()
    graph = nx.from_pandas_edgelist(network, create_using=nx.DiGraph)
    nx.set_node_attributes(graph, values["1h"].to_dict(), "log2FC")
    numbered = pd.DataFrame({"source": [1, 2, 3], "target": [2, 3, 1]})
    yield lambda: cyplugin.reduce(network, values.mask(values > 1.5, np.inf), columns=("2h", "4h"))
    yield lambda: cyplugin.reduce(graph, measured=iter(values.index), gamma=np.float32(0.5))
    yield lambda: cyplugin.flux(graph, columns="log2FC", top=np.int64(3))
    yield lambda: cyplugin.flux(network, values["2h"].astype("Float64").mask(values["2h"] > 1))
    yield lambda: cyplugin.flux(numbered, {1: 0.1, 2: -1 / 3})
    yield lambda: cyplugin.flux(unpack("a.sif", PATHWAY.read_bytes()), VALUES)
    yield lambda: cyplugin.compare(network, values, top=5)
    yield lambda: cyplugin.augment(PATHWAY, others=[network, write("b.sif", "ATM\tpp\tG1\n")])


@pytest.mark.parametrize("run", list(in_memory_runs()))
def test_what_no_file_holds_is_stored(run):
    cyplugin.rerun(run().save("first")).save("second")
    first, second = files("first"), files("second")
    assert "inputs.json.gz" in first
    assert second == first


def test_a_table_edited_before_saving_is_stored_as_it_was_used():
    network, values = dense_case()
    result = cyplugin.flux(network, values)
    values *= 2
    pd.testing.assert_frame_equal(cyplugin.rerun(result.save("out")).edges, result.edges)


def test_a_record_outside_the_home_folder_does_not_name_its_user(monkeypatch):
    (home := Path("ada").resolve()).mkdir()
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(home))
    record = cyplugin.flux(PATHWAY, shutil.copy(VALUES, home)).save("drive") / "run.json"
    assert "ada/" not in record.read_text()
    assert "every table is identical" in str(cyplugin.rerun(record))
