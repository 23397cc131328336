"""Runs are ordinary result folders, and outlast their pages and their server."""

import threading

import pytest

import cyplugin
from cyplugin.analyses.reduce import run as reduce_module
from cyplugin.base.errors import InputError
from cyplugin.server.runs.bench import Bench
from cyplugin.server.runs.link import LatestOnly
from cyplugin.server.runs.uploads import add_files
from tests.samples import PATHWAY, VALUES
from tests.server.panel.actions import eventually, finish, set_up


@pytest.fixture
def gate(monkeypatch):
    """Hold every reduction, deaf to Cancel, until this is set."""
    opened, reduce = threading.Event(), reduce_module.reduce

    def held(*, progress, **given):
        progress("Held", 0)
        opened.wait(60)
        return reduce(**given)

    monkeypatch.setattr(reduce_module, "reduce", held)
    yield opened
    opened.set()


def start_held(bench):
    bench.start(run := set_up(bench, "reduce", PATHWAY, VALUES))
    eventually(lambda: bench.job(run).message == "Held")
    return run


def test_a_run_is_a_folder_that_rerun_repeats_and_its_inputs_are_then_fixed(bench):
    run = finish(bench, set_up(bench, "reduce", PATHWAY, VALUES, gamma=0.9))
    assert cyplugin.rerun(run.result).summary.repetition.identical
    with pytest.raises(InputError, match="another tab"):
        add_files(run, {VALUES.name: b"gene,log2FC\nATM,1\n"})
    assert (run.inputs / VALUES.name).read_bytes() == VALUES.read_bytes()

    again = bench.runs.like(run)
    assert (again.setup.choices, again.result.exists()) == ({"gamma": 0.9}, False)
    assert set(map(bench.status, Bench(bench.cytoscape).runs)) == {"", "not run yet"}


def test_abandoned_runs_block_no_other_and_a_cancelled_one_leaves_no_result(bench, gate):
    first, *_ = [start_held(bench) for _ in range(3)]
    job = bench.job(first)
    bench.cancel(first)
    assert (bench.job(first), first.setup.started) == (None, False)
    finish(bench, set_up(bench, "flux", PATHWAY, VALUES))
    gate.set()
    eventually(lambda: job.state == "failed")
    assert {path.name for path in first.folder.iterdir()} == {"inputs", "setup.json"}


def test_a_run_that_a_restart_cut_short_goes_on(bench, gate):
    run = start_held(bench)
    bench.close()
    job = Bench(bench.cytoscape).job(run)
    assert job.state == "processing"
    gate.set()
    eventually(lambda: job.state == "complete")
    assert (run.result / "edges.tsv").exists()


def test_rapid_changes_are_coalesced():
    sent, started, release = [], threading.Event(), threading.Event()

    def slowly(change):
        started.set()
        release.wait(30)
        sent.append(change)

    sender = LatestOnly(slowly)
    sender.send(0)
    started.wait(30)
    for change in range(1, 50):
        sender.send(change)
    release.set()
    eventually(lambda: 49 in sent)
    assert sent == [0, 49]


def test_a_run_without_data_is_not_started(bench):
    with pytest.raises(InputError, match="Add a table of your measurements, or tick"):
        bench.start(run := set_up(bench, "flux", PATHWAY))
    assert not run.setup.started
