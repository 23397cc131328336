"""Only the account that started the panel gets in."""

import os
import stat
import sys
import time
from urllib.parse import urlsplit

import pytest

from cyplugin.server import Server
from tests.samples import PATHWAY, VALUES, write
from tests.server.panel.actions import finish, set_up


def port_of(server):
    return urlsplit(server.address).port


@pytest.fixture
def server(closed_url):
    """A panel with no Cytoscape, whose side pane would take the browser's place."""
    with Server(0, closed_url) as running:
        yield running


@pytest.fixture
def opened(monkeypatch):
    monkeypatch.setattr("webbrowser.open", (pages := []).append)
    return pages


@pytest.mark.parametrize("token", [None, "", "0" * 32, "lasting", "é"])
def test_without_the_token_nothing_of_a_run_is_served_or_changed(server, http, token):
    run = finish(server.bench, set_up(server.bench, "flux", PATHWAY, VALUES))
    cookies = {f"cyflux-{port_of(server)}": token} if token else None
    own = [("GET", f"/runs/{run.id}/viewer"), ("PUT", f"/runs/{run.id}/screen")]
    for method, path in [*own, ("GET", "/apps/other"), ("POST", "/_dash-update-component")]:
        reply = http.request(
            method, server.address + path, {"token": token}, json={"view": 1}, cookies=cookies
        )
        assert (reply.status_code, "cyflux serve" in reply.text) == (403, True)
    assert run.read("screen") == {}
    assert http.get(server.first_page).url == f"{server.address}/"
    assert all(http.request(method, server.address + path, json={}).ok for method, path in own)


def test_the_address_that_a_browser_is_started_with_works_once(server, http, opened):
    server.announce(open_panel=True)
    assert http.get(*opened).ok
    assert http.get(*opened).ok  # by its cookie
    http.cookies.clear()
    assert http.get(*opened).status_code == 403


def test_such_an_address_expires_unused(server, http, opened):
    server.announce(open_panel=True)
    for token in server.bench.runs.home.glob(".tokens-*/*"):
        os.utime(token, (0, time.time() - 600))
    assert http.get(*opened).status_code == 403
    assert http.get(server.first_page).ok


def test_a_second_start_shows_the_first(server, cyflux, http, opened):
    command = "serve", "--url", server.cytoscape, "--port", str(port_of(server))
    assert server.first_page in cyflux(*command, "--no-open").stdout
    assert (cyflux(*command).returncode, len(opened)) == (0, 1)
    assert http.get(*opened).ok


def test_another_accounts_panel_is_neither_shown_nor_left_a_token(
    server, cyflux, opened, monkeypatch, tmp_path
):
    monkeypatch.setenv("CYFLUX_RUNS", str(tmp_path / "other"))
    refused = cyflux("serve", "--url", server.cytoscape, "--port", str(port_of(server)))
    assert (refused.returncode, "is in use" in refused.stderr, opened) == (1, True, [])
    assert [path.name for path in tmp_path.glob("other/.tokens-*/*")] == ["lasting"]


@pytest.mark.skipif(sys.platform == "win32", reason="reads a mode")
def test_tokens_are_private_and_an_emptied_one_lets_nobody_in(http, closed_url):
    with Server(0, closed_url) as first:
        (token,) = first.bench.runs.home.glob(".tokens-*/lasting")
    assert stat.S_IMODE(token.parent.stat().st_mode) == 0o700
    token.write_text("")
    with Server(port_of(first), closed_url) as second:
        pages = second.address, first.first_page, second.first_page
        assert [http.get(page).status_code for page in pages] == [403, 403, 200]


def test_a_folder_of_runs_that_cannot_be_made_is_named(server, cyflux, monkeypatch):
    monkeypatch.setenv("CYFLUX_RUNS", str(write("a-file", "") / "runs"))
    assert "Set CYFLUX_RUNS" in cyflux("serve", "--port", str(port_of(server))).stderr
