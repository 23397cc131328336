"""The download is what is on screen, and results from elsewhere open."""

import io
import json
import zipfile
from pathlib import Path

import pytest

import cyplugin
from cyplugin.base.errors import InputError
from cyplugin.outputs.folder.reading import read_views
from cyplugin.outputs.page.saved import page_of
from cyplugin.server.runs.excerpt import on_screen, write_shown, zipped
from cyplugin.server.runs.importing import open_files, open_folder, result_among
from cyplugin.server.runs.store import describe
from cyplugin.views.visual_properties import striped_conditions
from tests.outputs.page.actions import data_in
from tests.samples import PATHWAY, VALUES, dense_case
from tests.server.panel.actions import table_in

RELEASED = sorted(Path(__file__).parents[2].glob("released/**/run.json"))


def download(result, state):
    shown = on_screen(read_views(result), state)
    return zipped(write_shown(result, shown, state.get("filter", {}), Path("shown")))


def test_the_download_has_the_shown_condition_names_and_filter_and_opens_again(bench, shared):
    result = cyplugin.flux(
        shared / "data/cytoscape/galFiltered.cx2", columns=["gal1RGexp", "gal80Rexp"]
    )
    state = {
        "view": [view.kind for view in result.views].index("highest"),
        "filter": {"condition": "gal80Rexp", "top": 20},
    }
    content = download(result.save("out"), state)

    edges = table_in(io.BytesIO(content), "edges.tsv")
    top = result.edges.nlargest(20, "flux_gal80Rexp")
    assert sorted(edges["flux_gal80Rexp"]) == pytest.approx(sorted(top["flux_gal80Rexp"]), abs=1e-5)
    assert {"GAL4", "GAL7"} in list(map(set, edges[["source", "target"]].to_numpy()))
    assert "flux_gal1RGexp" not in edges
    with zipfile.ZipFile(io.BytesIO(content)) as files:
        assert json.loads(files.read("run.json"))["shown"]["filter"] == state["filter"]
        assert "Only the highest: 20" in files.read("methods.md").decode()
        assert b"gal80Rexp" in files.read("network.svg")
        assert {"report.html", "network.pdf", "network.png"} < set(files.namelist())

    run = open_files(bench.runs, result_among({"shown.zip": content}), "shown.zip")
    (view,) = read_views(run.result)
    assert (view.shown.sum(), list(map(str, view.conditions))) == (20, ["gal80Rexp"])


def test_a_drawings_download_has_only_the_shown_lines_and_opens_again(bench, shared):
    pathway = shared / "data/cytoscape/WP707_dna_damage_response.gpml"
    content = download(cyplugin.flux(pathway, VALUES).save("out"), {"filter": {"top": 4}})
    assert len(table_in(io.BytesIO(content), "edges.tsv")) == 4
    run = open_files(bench.runs, result_among({"shown.zip": content}), "shown.zip")
    (view,) = data_in(page_of(run.result))["views"]
    assert "DNA damage" in view["name"]


@pytest.mark.parametrize("record", RELEASED, ids=lambda path: "-".join(path.parts[-3:-1]))
def test_released_folders_open_once(bench, record):
    run = open_folder(bench.runs, record)
    assert "<canvas" in page_of(run.result)
    assert describe(run).inputs
    assert open_folder(bench.runs, record.parent) == run


def test_what_is_no_whole_result_is_refused_and_leaves_nothing(bench):
    folder = cyplugin.reduce(PATHWAY, VALUES).save("out")
    files = result_among({"all.zip": zipped(folder)})
    record = json.loads(files["run.json"])
    outside = record | {"files": {str(folder.absolute() / "network.cx2"): ""}}
    for damaged in (b"{", json.dumps(outside).encode()):
        with pytest.raises(InputError, match=r"^mine is not a CyFlux result"):
            open_files(bench.runs, files | {"run.json": damaged}, "mine")
    with pytest.raises(InputError, match=r"mine.network\.cx2"):
        open_files(bench.runs, {"run.json": files["run.json"]}, "mine")
    with pytest.raises(InputError, match="not a whole zip"):
        result_among({"all.zip": zipped(folder)[:500]})
    assert list(bench.runs) == []


def test_the_download_has_the_screens_stripes_and_further_tables():
    network, values = dense_case()
    result = cyplugin.compare(network, values)
    place, view = next(its for its in enumerate(result.views) if striped_conditions(its[1]))
    content = download(result.save("out"), {"view": place})
    (saved,) = read_views(Path("shown"))
    assert striped_conditions(saved) == striped_conditions(view)
    assert len(table_in(io.BytesIO(content), "clusters.tsv")) == len(result.tables["clusters"])
