"""The launcher on the desktop."""

import subprocess
import sys

import pytest

from cyplugin.base.errors import OutputError
from cyplugin.server.shortcut import make_shortcut


@pytest.fixture(autouse=True)
def _with_a_desktop(tmp_path, monkeypatch):
    monkeypatch.setattr("platformdirs.user_desktop_path", lambda: tmp_path)


@pytest.mark.skipif(sys.platform == "win32", reason="runs a shell script")
def test_the_script_starts_the_command_with_its_arguments_as_text():
    launcher = make_shortcut(["--port", "$(echo 0)"], "darwin")
    ran = subprocess.run([launcher], capture_output=True, text=True)
    assert "Invalid value for '--port'" in ran.stderr  # and not that 0 is too small


def test_each_system_gets_its_own_quoting(monkeypatch):
    monkeypatch.setattr(sys, "executable", "/my $5 100%/python")
    entry, batch = (make_shortcut([], system).read_text() for system in ("linux", "win32"))
    assert r'Exec="/my \\$5 100%%/python" "-m" "cyplugin" "serve"' in entry
    assert '"/my $5 100%%/python" "-m" "cyplugin" "serve"' in batch


def test_only_its_own_launcher_is_replaced(cyflux, tmp_path):
    assert [cyflux("serve", "--shortcut").returncode for _ in range(2)] == [0, 0]
    (launcher,) = tmp_path.glob("CyFlux.*")
    launcher.write_text("mine")
    with pytest.raises(OutputError, match="left as it is"):
        make_shortcut([])
    assert launcher.read_text() == "mine"
