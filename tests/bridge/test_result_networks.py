"""A run that is broken off at each of its requests, or whose source changes under it."""

import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from copy import deepcopy
from itertools import count
from pathlib import Path

import pytest

import cyplugin
from cyplugin.bridge.client import Cytoscape
from cyplugin.cli.delivery import Delivery
from tests.desktop import Desktop
from tests.samples import VALUES


def scored(url, *, top=4, keep_layout=False):
    return cyplugin.flux(cyplugin.pull(url), VALUES, top=top, keep_layout=keep_layout)


def state(desktop, source):
    theirs = desktop.everything_of_the_user(source)
    return theirs, desktop.networks(), desktop.styles(), desktop.current()


@pytest.fixture
def break_at(standin, monkeypatch):
    """Make one request fail. Only that one gets a short timeout, so a busy machine is no matter."""
    send = Cytoscape._send

    def arrange(step, fault):
        sent = count()

        def faulty(self, method, url, seconds, **request):
            number = next(sent)
            if number != step and not (fault == "close" and number > step):
                return send(self, method, url, seconds, **request)
            if fault == "ctrl-c":
                if not standin.takes_effect:
                    signal.raise_signal(signal.SIGINT)
                reply = send(self, method, url, seconds, **request)
                if standin.takes_effect:
                    signal.raise_signal(signal.SIGINT)
                return reply
            standin.failed.clear()
            standin.fault = lambda *_: "drop" if fault == "close" else fault
            try:
                return send(self, method, url, 0.01 if fault == "hang" else seconds, **request)
            finally:
                assert standin.failed.wait(30)
                standin.fault = lambda *_: None

        monkeypatch.setattr(Cytoscape, "_send", faulty)

    return arrange


@pytest.mark.parametrize("fault", ["hang", "close"])
def test_a_broken_pull_is_explained(standin, break_at, fault):
    Desktop(standin.url).open_pathway()
    standin.log.clear()
    cyplugin.pull(standin.url).load_drawing()
    requests = standin.log.copy()
    assert {method for method, _ in requests} == {"GET"}
    for step in range(len(requests)):
        break_at(step, fault)
        with pytest.raises(cyplugin.CytoscapeError, match=r"dialog|not running"):
            cyplugin.pull(standin.url).load_drawing()


@pytest.mark.parametrize(
    ("fault", "takes_effect"),
    [(fault, False) for fault in ("hang", "ctrl-c")]
    + [(fault, True) for fault in (500, "drop", "hang", "ctrl-c")],
)
def test_a_broken_push_leaves_nothing(standin, break_at, fault, takes_effect):
    desktop, session = Desktop(standin.url), standin.session
    source = desktop.open_pathway()
    result, before, networks = (
        scored(standin.url),
        state(desktop, source),
        deepcopy(session.networks),
    )
    standin.log.clear()
    result.push()
    steps = [k for k, (method, _) in enumerate(standin.log) if method != "GET" or not takes_effect]
    assert len(steps) >= 8
    standin.takes_effect = takes_effect
    for step in steps[:: 1 if fault in (500, "ctrl-c") else 3]:
        session.networks, session.styles = deepcopy(networks), ["default", *before[2]]
        session.current, session.filters = source, {}
        break_at(step, fault)
        with pytest.raises(KeyboardInterrupt if fault == "ctrl-c" else cyplugin.CytoscapeError):
            result.push()
        assert state(desktop, source) == before, step


@pytest.mark.parametrize("fault", [500, "close", "ctrl-c"])
def test_a_broken_update_leaves_all_views_of_one_run_or_of_the_other(standin, break_at, fault):
    desktop, session = Desktop(standin.url), standin.session
    desktop.open_pathway()
    earlier = {view.suid for view in scored(standin.url, top=9, keep_layout=True).push().networks}
    before = deepcopy((session.networks, session.styles, session.current))
    result = cyplugin.flux(cyplugin.pull(standin.url), VALUES, restart=0.2, keep_layout=True)
    standin.log.clear()
    titles = [view.title for view in result.push().networks]
    assert len(titles) == len(earlier) == 2
    changes = [k for k, (method, _) in enumerate(standin.log) if method != "GET"]
    for step in changes[::3] + changes[-5:]:
        session.networks, session.styles, session.current = deepcopy(before)
        break_at(step, fault)
        with pytest.raises(KeyboardInterrupt if fault == "ctrl-c" else cyplugin.CytoscapeError):
            result.push()
        now = {suid: network.row["name"] for suid, network in session.networks.items()}
        new = [now[suid] for suid in sorted(now.keys() - before[0].keys(), reverse=True)]
        assert earlier <= now.keys() or new == titles, step
        assert fault == "close" or new in ([], titles), step


def test_the_result_is_saved_wherever_cytoscape_closes(standin, break_at):
    desktop, session = Desktop(standin.url), standin.session
    source = desktop.open_pathway()
    networks, theirs = deepcopy(session.networks), desktop.everything_of_the_user(source)
    result, job = scored(standin.url), Delivery(None, None, True, standin.url, True, {})
    standin.log.clear()
    result.push()
    for step in range(0, len(standin.log), 3):
        session.networks, session.current, session.filters = deepcopy(networks), source, {}
        break_at(step, "close")
        with pytest.raises(cyplugin.CyFluxError, match="not running"):
            job.run(lambda _: result)
        assert desktop.everything_of_the_user(source) == theirs
        assert (Path("cyflux-results").rename(f"saved{step}") / "edges.tsv").exists()


@pytest.mark.parametrize("edit", ["node", "edge", "close"])
def test_a_source_that_changed_since_the_pull_is_left_alone(desktop, edit):
    source = desktop.open_pathway()
    result = scored(desktop.url, keep_layout=True)
    part = "" if edit == "close" else f"/{edit}s/{desktop.rows(source, edit)[0]['SUID']}"
    desktop.call("DELETE", f"networks/{source}{part}")
    pushed = result.push()
    assert f"was {'edited' if part else 'closed'} after" in repr(pushed)
    assert len(pushed.networks) == 2
    assert {view.suid for view in pushed.networks} <= set(desktop.networks())
    for kind in ("node", "edge") if part else ():
        assert not any("cyflux" in name for row in desktop.rows(source, kind) for name in row)


def test_two_pushes_at_once_open_one_set_of_views(standin):
    desktop, together = Desktop(standin.url), threading.Barrier(2)
    desktop.open_pathway()

    def push(result):
        together.wait(30)
        return [view.suid for view in result.push().networks]

    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(push, [scored(standin.url), scored(standin.url)])
    assert first == second
    assert len(desktop.networks()) == len(desktop.styles()) == 1 + len(first)
