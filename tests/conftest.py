import os
import shutil
import signal
import socket
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

from tests.browsing import browser, page, side_pane  # noqa: F401
from tests.desktop import Desktop
from tests.engine.statistics import r
from tests.gene_tables import _sequence_cache, _whole_cache, all_genes, all_sequences, few_genes  # noqa: F401
from tests.standin.server import StandIn

settings.register_profile("quick", derandomize=True, max_examples=40, deadline=None, database=None)
settings.load_profile("quick")

SHARED = Path(os.environ.get("CYFLUX_SHARED", Path(__file__).parents[2] / "shared"))


@pytest.fixture(scope="session")
def shared():
    if not SHARED.is_dir():
        pytest.skip("needs the public data and recorded exchanges in ../shared, or CYFLUX_SHARED")
    return SHARED


@pytest.fixture(scope="session")
def in_r():
    def run(package, script, **arrays):
        try:
            return r.run(package, script, **arrays)
        except r.NoReferenceError as error:
            pytest.skip(str(error))

    return run


@pytest.fixture(scope="session", autouse=True)
def _with_ctrl_c():
    """A shell starts background jobs with SIGINT ignored, and their children inherit that."""
    usual = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, usual)


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session", autouse=True)
def _away_from_providers(tmp_path_factory):
    """Not even a fixture of a wider scope can reach a provider, or the user's cache and runs."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CYFLUX_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("CYFLUX_RUNS", str(tmp_path_factory.mktemp("runs")))
        patch.setenv("CYFLUX_MIRROR", str(tmp_path_factory.mktemp("mirror")))
        yield


@pytest.fixture(autouse=True)
def _with_an_empty_cache(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("CYFLUX_CACHE", str(tmp_path_factory.mktemp("cache")))


@pytest.fixture(scope="session")
def providers(shared, tmp_path_factory):
    """The providers' real files, in one folder."""
    folder = tmp_path_factory.mktemp("providers")
    for path in [*shared.glob("data/providers/*.*"), *shared.glob("data/pathways/*.*")]:
        shutil.copyfile(path, folder / path.name)
    return folder


@pytest.fixture
def mirror(providers, monkeypatch):
    """Have resources come from the providers' real files."""
    monkeypatch.setenv("CYFLUX_MIRROR", str(providers))
    return providers


@pytest.fixture
def standin():
    with StandIn() as server:
        yield server
    assert server.misuses == []


@pytest.fixture
def closed_url():
    """An address that is ours, and at which nothing listens."""
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{reserved.getsockname()[1]}/v1"


@pytest.fixture
def cyflux(capsys, monkeypatch):
    """Run the command line in this process. Returns its exit code, output and errors."""
    from cyplugin.cli import main

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["cyflux", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        return subprocess.CompletedProcess(arguments, stop.value.code, *capsys.readouterr())

    return run


@pytest.fixture
def desktop(request):
    """The stand-in or, with CYFLUX_CYTOSCAPE set to its URL, a real Cytoscape."""
    url = os.environ.get("CYFLUX_CYTOSCAPE") or request.getfixturevalue("standin").url
    with Desktop(url).borrowed() as desktop:
        yield desktop
