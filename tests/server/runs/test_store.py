"""Runs on disk, and their names."""

from cyplugin.server.runs.store import describe
from tests.samples import PATHWAY, VALUES, write
from tests.server.panel.actions import set_up


def test_runs_and_their_downloads_are_told_apart(bench):
    run = set_up(bench, "flux", PATHWAY, write("my data.csv", VALUES.read_text()), restart=0.2)
    assert describe(run).options == "Restart: 0.2"
    assert run.file_stem == f"flux_my_data_on_{PATHWAY.stem}_{run.id[:15]}"
