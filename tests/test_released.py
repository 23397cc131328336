"""Result folders that earlier releases wrote, from an invented network and invented values."""

import shutil
from pathlib import Path

import pandas as pd
import pytest

import cyplugin
from cyplugin.readers.results import read_results

RELEASED = Path(__file__).with_name("released")
FOLDERS = sorted(str(record.parent.relative_to(RELEASED)) for record in RELEASED.rglob("run.json"))


@pytest.fixture(params=FOLDERS)
def folder(request):
    return shutil.copytree(RELEASED, Path("released")) / request.param


def test_it_repeats_with_the_same_tables(folder):
    assert "Repeated  every table" in str(cyplugin.rerun(folder))


def test_its_views_open_with_their_numbers(folder):
    saved = pd.read_table(folder / "edges.tsv").set_index(["source", "target"])["flux_late"]
    views = read_results(folder).views
    assert len(views) == len(list(folder.glob("*.cx2")))
    for view in views:
        ends = list(map(tuple, view.nodes["name"].to_numpy()[view.pairs[view.shown]]))
        assert list(view.edges["flux_late"][view.shown]) == pytest.approx(list(saved[ends]))


def test_a_new_run_may_replace_it(folder):
    cyplugin.reduce(folder.parent / "invented.sif", measured=["A", "C"]).save(folder)
    assert len(pd.read_table(folder / "nodes.tsv")) == 2
