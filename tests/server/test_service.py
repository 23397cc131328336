"""The Apps-menu service, called as its clients call it, and the server's guards."""

import json
import mimetypes
import threading
import time
import webbrowser
from contextlib import closing
from http.client import HTTPConnection
from unittest.mock import Mock

import pytest

import cyplugin
from cyplugin.resources.get import is_cached
from cyplugin.server import Server, jobs
from tests.samples import aspects, write

WEB = {"Origin": "https://web.cytoscape.org"}
NETWORK = [
    {"CXVersion": "2.0", "hasFragments": False},
    {"attributeDeclarations": [{"nodes": {"name": {"d": "string"}, "dose": {"d": "double"}}}]},
    {
        "nodes": [
            {"id": 40, "v": {"name": "A", "dose": 0.0}},
            {"id": 10, "v": {"name": "B"}},
            {"id": 30, "v": {"name": "C", "dose": -2.0}},
        ]
    },
    {
        "edges": [
            {"id": 9, "s": 40, "t": 10, "v": {"interaction": "regulates"}},
            {"id": 7, "s": 40, "t": 30, "v": {"interaction": "regulates"}},
            {"id": 8, "s": 10, "t": 30, "v": {"interaction": "regulates"}},
        ]
    },
]


def call(http, url, parameters, data=NETWORK):
    metadata = http.get(url).json()
    defaults = {entry["displayName"]: entry["defaultValue"] for entry in metadata["parameters"]}
    request = {"algorithm": metadata["name"], "data": data, "parameters": defaults | parameters}
    task = f"{url}/{http.post(url, json=request).json()['id']}"
    for _ in range(3000):
        if http.get(f"{task}/status").json()["progress"] == 100:
            break
        time.sleep(0.01)
    outcome = http.get(task).json()
    assert http.delete(task).ok
    assert http.get(task).status_code == 404
    assert {action["action"] for action in outcome["result"] or ()} <= set(metadata["cyWebActions"])
    return outcome


def test_reduce_adds_a_network_that_cytoscape_accepts(server, http, desktop):
    url = f"{server.address}/apps/reduce"
    assert http.get(f"{url}/status").json()["status"] == "ok"
    ((document,),) = (action["data"] for action in call(http, url, {"Values": "dose"})["result"])
    assert [node["v"]["name"] for node in aspects(document)["nodes"]] == ["A", "C"]
    aspects(document)["networkAttributes"][0]["name"] = desktop.tag
    made = desktop.call("POST", "networks", document, format="cx2", collection=desktop.tag)
    assert len(desktop.visible_edges(made["networkSUID"])) == 1


def test_flux_addresses_rows_by_the_requests_own_ids(server, http):
    outcome = call(http, f"{server.address}/apps/flux", {"Values": "dose", "Edges to show": "1"})
    nodes, edges, views = (action["data"] for action in outcome["result"])
    values = {k: row.get("cyflux::value", "none") for k, row in nodes["rows"].items()}
    assert values == {"40": 0, "10": "none", "30": -2}
    assert "null" not in json.dumps([nodes, edges])
    flux = {k: row["cyflux::flux_dose"] for k, row in edges["rows"].items()}
    assert flux["9"] - flux["7"] == pytest.approx(2)  # from A, B weighs four times C
    assert {"id": "cyflux::flux_dose", "type": "double"} in edges["columns"]
    assert len(views) == 2


def test_explain_judges_each_link_and_takes_what_the_user_knows(server, http):
    network = json.loads(json.dumps(NETWORK))
    for node, dose in zip(aspects(network)["nodes"], (-2.0, -1.5, -2.0), strict=True):
        node["v"]["dose"] = dose
    for edge, kind in zip(aspects(network)["edges"], ("activates", "inhibits"), strict=False):
        edge["v"]["interaction"] = kind
    url, answers = f"{server.address}/apps/explain", {"Values": "dose", "Scale": "log2"}
    (added,) = call(http, url, answers | {"Inhibited": "A"}, network)["result"]
    verdicts = {
        edge["v"]["cyflux::head"]: edge["v"]["cyflux::verdict"]
        for edge in aspects(added["data"][0])["edges"]
    }
    assert verdicts["activates"] == "agrees"
    assert verdicts["inhibits"] == "conflicts"
    assert "XYZ" in call(http, url, answers | {"Activated": "A, XYZ"}, network)["message"]


@pytest.mark.parametrize(
    ("parameters", "data", "message"),
    [
        ({}, NETWORK, "Choose the node column"),
        ({"Values": "nope"}, NETWORK, "no column called"),
        ({"Values": "dose", "Edges to show": "many"}, NETWORK, "whole number"),
        ({"Values": "dose"}, "a-path.sif", "damaged"),
    ],
)
def test_a_failure_reports_full_progress_and_its_cause(server, http, parameters, data, message):
    write("a-path.sif", "A pp B\n")
    outcome = call(http, f"{server.address}/apps/flux", parameters, data)
    assert (outcome["status"], outcome["progress"]) == ("failed", 100)
    assert message in outcome["message"]


@pytest.mark.parametrize("path", ["/", "/_dash-layout", "/apps/flux", "/assets/panel.js"])
@pytest.mark.parametrize(
    "headers",
    [{"Host": "elsewhere.example"}, {"Origin": "https://elsewhere.example"}, {"Origin": "null"}],
)
def test_strangers_get_403(server, http, path, headers):
    http.get(server.first_page)
    assert http.get(server.address + path).ok
    for method in ("GET", "POST", "OPTIONS"):
        reply = http.request(method, server.address + path, headers=headers)
        assert reply.status_code == 403
        assert "Access-Control-Allow-Origin" not in reply.headers


def test_cytoscape_web_may_call_the_service_and_nothing_else(server, http):
    preflight = http.options(f"{server.address}/apps/reduce", headers=WEB)
    assert preflight.headers["Access-Control-Allow-Origin"] == WEB["Origin"]
    assert "Content-Type" in preflight.headers["Access-Control-Allow-Headers"]
    http.get(server.first_page)
    assert http.get(f"{server.address}/_dash-layout", headers=WEB).status_code == 403


@pytest.mark.parametrize("path", ["/apps/flux", "/_dash-update-component"])
def test_a_request_past_the_limit_is_refused_before_its_body_is_sent(server, path):
    with closing(HTTPConnection(server.address.removeprefix("http://"), timeout=30)) as connection:
        connection.request("POST", path, headers={"Content-Length": 150_000_001})
        reply = connection.getresponse()
        assert reply.status == 413
        assert "limit of 150 MB" in json.load(reply)["message"]


@pytest.mark.parametrize(("size", "status"), [(1500, 202), (1501, 413)])
def test_the_limit_holds_for_a_request_of_unstated_length(
    http, closed_url, monkeypatch, size, status
):
    monkeypatch.setattr("cyplugin.base.limits.MAX_UPLOAD_BYTES", 1000)
    chunks, as_json = iter([b"{}".ljust(size)]), {"Content-Type": "application/json"}
    with Server(0, closed_url) as server:
        assert (
            http.post(f"{server.address}/apps/flux", chunks, headers=as_json).status_code == status
        )


def test_a_request_that_does_not_fit_in_memory_says_so(server, http, monkeypatch):
    monkeypatch.setattr("flask.Request.get_json", Mock(side_effect=MemoryError))
    assert "ran out of memory" in http.post(f"{server.address}/apps/flux").json()["message"]


def test_jobs_are_bounded():
    pool, release, started = jobs.Jobs(), threading.Event(), []
    for _ in range(3 * jobs.MAX_KEPT):
        started.append(pool.start(lambda _: None))
        while started[-1].state == "processing":
            time.sleep(0.001)
    assert sum(pool.get(job.id) is not None for job in started) == jobs.MAX_KEPT
    for _ in range(jobs.MAX_RUNNING):
        pool.discard(pool.start(lambda _: release.wait(30)))
    with pytest.raises(cyplugin.InputError, match="busy"):
        pool.start(lambda _: None)
    release.set()


@pytest.mark.parametrize("add_ons", [(), ("serviceapps", "cybrowser")])
def test_it_registers_and_opens_where_it_can(standin, http, monkeypatch, add_ons):
    opened = []
    monkeypatch.setattr(webbrowser, "open", opened.append)
    monkeypatch.setattr("cyplugin.server.panel.pane.SECONDS_TO_START", 0)
    standin.session.add_ons = add_ons
    with Server(0, standin.url) as server:
        advice = dict(server.announce(open_panel=True))["Apps menu"]
        calls = standin.session.add_on_calls
        assert http.get(calls[0][1]["url"] if add_ons else opened[0]).url == f"{server.address}/"
        for _, body in calls[1:]:
            served = http.get(body["url"]).json()
            assert (served["name"], served["version"]) == (body["name"], body["version"])
    if add_ons:
        assert [command for command, _ in calls] == ["cybrowser/show", *["serviceapps/install"] * 3]
    else:
        assert calls == []
        assert f"{server.address}/apps/reduce" in advice


def test_a_wrong_folder_is_named(server, cyflux):
    write("run.json", json.dumps({"something": "else"}))
    refused = cyflux("serve", ".", "--no-open", "--port", server.address.split(":")[-1])
    assert "not a CyFlux result folder" in refused.stderr


def test_a_cell_that_cannot_be_cleared_is_not_left_among_new_ones(server, http):
    scored = json.loads(json.dumps(NETWORK))
    aspects(scored)["attributeDeclarations"][0]["nodes"]["cyflux::value"] = {"d": "double"}
    aspects(scored)["nodes"][1]["v"]["cyflux::value"] = 7.0
    outcome = call(http, f"{server.address}/apps/flux", {"Values": "dose"}, scored)
    names = [
        column["id"] for action in outcome["result"][:2] for column in action["data"]["columns"]
    ]
    assert "cyflux::value (2)" in names
    assert all(name.endswith(" (2)") for name in names)


def test_scripts_are_served_as_scripts_whatever_the_registry_says(http, closed_url):
    mimetypes.add_type("text/plain", ".js")
    with Server(0, closed_url) as server:
        http.get(server.first_page)
        assert "javascript" in http.get(f"{server.address}/assets/panel.js").headers["Content-Type"]


@pytest.mark.parametrize("answer", ["no", "yes"])
def test_gene_names_are_downloaded_only_on_a_yes(server, http, few_genes, answer):
    cyplugin.get("genes", remove=True)
    answers = {"Values": "dose", "Get gene names": answer}
    assert call(http, f"{server.address}/apps/reduce", answers)["status"] == "complete"
    assert is_cached("genes") == (answer == "yes")
