import errno
import hashlib
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import cyplugin
from cyplugin import OutputError
from tests.samples import PATHWAY, VALUES, write


@pytest.fixture(scope="module")
def reduced():
    return cyplugin.reduce(PATHWAY, VALUES)


@pytest.fixture(scope="module")
def scored():
    return cyplugin.flux(PATHWAY, VALUES, top=5)


def contents():
    return {path.as_posix(): path.is_file() and path.read_bytes() for path in Path().rglob("*")}


def test_the_files_hold_the_tables_and_a_record(reduced):
    folder = reduced.save("deep/down/out")
    assert sorted(p.name for p in folder.iterdir()) == [
        "edges.tsv",
        "matches.tsv",
        "measurements.tsv",
        "methods.md",
        "network.cx2",
        "nodes.tsv",
        "report.html",
        "run.json",
        "summary.txt",
    ]
    for name, table in (("edges", reduced.edges), ("nodes", reduced.nodes)):
        saved = pd.read_csv(folder / f"{name}.tsv", sep="\t")
        pd.testing.assert_frame_equal(saved, table, rtol=1e-12, check_dtype=False)
    record = json.loads((folder / "run.json").read_text())
    assert record["cyflux_format"] == 1
    assert record["inputs"]["values"] == {
        "name": VALUES.name,
        "sha256": hashlib.sha256(VALUES.read_bytes()).hexdigest(),
    }
    assert record["parameters"]["gamma"] == 0.99
    assert record["counts"] == {"nodes": 20, "edges": len(reduced.edges)}
    assert not Path(record["arguments"]["values"]["file"]["path"]).is_absolute()


def test_the_same_run_gives_the_same_bytes(reduced):
    reduced.save("out")
    before = contents()
    cyplugin.reduce(PATHWAY, VALUES).save("out")
    assert contents() == before


def test_a_new_result_replaces_all_of_the_old_and_none_of_the_users_files(reduced, scored):
    scored.save("out")
    write("out/figure.pdf", "theirs")
    reduced.save("out")
    assert Path("out/figure.pdf").read_text() == "theirs"
    assert not Path("out/lowest.cx2").exists()
    assert "passage_time" in Path("out/edges.tsv").read_text()


@pytest.mark.parametrize("name", ["edges.tsv", "run.json"])
@pytest.mark.parametrize("after_a_run", [False, True])
def test_files_that_the_user_made_or_edited_are_never_replaced(reduced, name, after_a_run):
    reduced.save("out") if after_a_run else Path("out").mkdir()
    write(f"out/{name}", '{"files": {"edges.tsv": "mine"}}')
    before = contents()
    with pytest.raises(OutputError, match="did not write or which changed"):
        reduced.save("out")
    assert contents() == before


def test_a_file_is_not_a_folder(reduced):
    with pytest.raises(OutputError, match="is a file"):
        reduced.save(write("out", "theirs"))


@pytest.mark.parametrize("after_a_run", [False, True])
def test_a_full_disk_leaves_what_was_there(reduced, scored, monkeypatch, after_a_run):
    if after_a_run:
        scored.save("out")
    before = contents()

    def full(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "write_text", full)
    with pytest.raises(OutputError, match="No space left"):
        reduced.save("out")
    assert contents() == before


@pytest.mark.parametrize("failing", range(9))
@pytest.mark.parametrize("error", [PermissionError(errno.EACCES, "In use"), KeyboardInterrupt()])
def test_a_locked_file_or_ctrl_c_during_the_swap_leaves_the_old_result(
    reduced, scored, monkeypatch, failing, error
):
    scored.save("out")
    before, rename, calls = contents(), Path.rename, iter(range(100))

    def flaky(origin, destination):
        if next(calls) == failing:
            raise error
        return rename(origin, destination)

    monkeypatch.setattr(Path, "rename", flaky)
    with pytest.raises((OutputError, KeyboardInterrupt)):
        reduced.save("out")
    assert contents() == before


def test_names_stay_text_in_a_spreadsheet():
    names = ["=SUM(A1)", "@cmd", "-2+3", 'a\t"b"', "14-3-3"]
    network = pd.DataFrame({"source": names[:-1], "target": names[1:], "interaction": "-1"})
    folder = cyplugin.flux(network, {"@cmd": 0.5, "14-3-3": 2.0}, scale="ratio").save("out")
    nodes = pd.read_csv(folder / "nodes.tsv", sep="\t")
    assert nodes["name"].tolist() == ["'=SUM(A1)", "'@cmd", "'-2+3", 'a\t"b"', "14-3-3"]
    np.testing.assert_equal(nodes["value_value"].tolist()[:2], [np.nan, -1])
    assert pd.read_csv(folder / "edges.tsv", sep="\t")["interaction"].tolist() == [-1] * 4
