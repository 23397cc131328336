"""The viewer, used by mouse and by keyboard."""

import html

import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import to_hex
from matplotlib.image import imread

import cyplugin
from cyplugin.outputs.folder.reading import read_views
from cyplugin.outputs.page.views import found_routes
from cyplugin.views.filters import shown_in
from cyplugin.views.visual_properties import node_looks
from tests.outputs.page.actions import find, number, place_of, report_of, rows_of, visit
from tests.samples import dense_case
from tests.views.test_filtering import simple_case

HOST = """<script>
    const heard = {};
    onmessage = ({ source, data }) => {
        heard[data.cyflux] = data;
        if (data.cyflux === "ready") source.postMessage({ cyflux: "state", state: START }, "*");
    };
</script>
<iframe style="position: fixed; inset: 0; width: 100%; height: 100%; border: 0" srcdoc="PAGE">
</iframe>"""


def embedded(page, text, state="{}"):
    page.set_content(HOST.replace("START", state).replace("PAGE", html.escape(text)))
    page.frames[1].wait_for_selector("#waiting", state="detached")
    page.frames[1].click("#picture-tab")
    return page.frames[1]


@pytest.fixture(scope="module")
def scored():
    return cyplugin.flux(*simple_case(), top=20, scale="log2")


@pytest.fixture(scope="module")
def cited():
    edges = pd.DataFrame(
        [
            ["A", "X", "inhibits", "11"],
            ["X", "B", "activates", "22;33"],
            ["B", "A", "activates", ""],
        ],
        columns=["source", "target", "interaction", "references"],
    )
    values = pd.DataFrame({"gene": ["A", "B"], "drug": [1.5, -2], "serum": [0.25, 3]})
    return cyplugin.reduce(edges, values, scale="log2")


def test_heading_caption_table_and_details_follow_the_controls(page, scored):
    visit(page, report_of(scored))
    page.get_by_label("Condition").select_option("4h")
    page.get_by_label("Lowest", exact=True).check()
    page.get_by_label("How many, as a number").fill("5")
    page.get_by_role("tab", name="Tables").click()
    lowest = scored.edges.nsmallest(5, "flux_4h")
    assert page.inner_text("h1").startswith("Lowest flux")
    assert page.inner_text("#caption") == f"The 5 lowest of {len(scored.edges)} edges in 4h"
    rows = rows_of(page, "#table")
    assert [row[0].split()[::2] for row in rows] == lowest[["source", "target"]].to_numpy().tolist()
    relative = lowest["flux_4h"] - scored.edges["flux_4h"].median()
    assert [number(row[1]) for row in rows] == pytest.approx(list(relative), abs=0.006)

    page.get_by_role("button", name=rows[0][0], exact=True).click()
    assert rows_of(page, "#details")[2] == ["4h", rows[0][1]]
    page.get_by_role("button", name="Reset").click()
    assert page.inner_text("#caption").startswith("The 20 highest")
    assert page.is_hidden("#details")


def test_a_node_has_its_condition_s_colour_and_a_click_gives_all_its_values(page, cited):
    visit(page, report_of(cited))
    page.get_by_label("Condition").select_option("serum")
    x, y = place_of(page, "B")
    page.screenshot(path="screen.png")
    colour = to_hex(imread("screen.png")[round(y), round(x) - 17]).upper()
    assert colour == node_looks(cited.views[0].in_condition("serum"))[1].fills[0] != "#FFFFFF"
    page.mouse.click(x, y)
    assert [row[:2] for row in rows_of(page, "#details")[:2]] == [
        ["drug", "\u22122"],
        ["serum", "3"],
    ]


def test_an_edge_gives_its_sign_route_and_references(page, cited):
    visit(page, report_of(cited))
    find(page, "a")
    page.get_by_role("button", name="A ⊣ B").click()
    assert "A inhibits B." in page.inner_text("#details")
    assert "A ⊣ X → B" in page.inner_text("#details")
    links = page.locator("#details a").evaluate_all("links => links.map(a => a.href)")
    assert links == [f"https://pubmed.ncbi.nlm.nih.gov/{k}/" for k in (11, 22, 33)]


def test_a_search_reveals_a_hidden_node_or_says_that_there_is_none(page, scored):
    view = scored.views[0]
    visit(page, report_of(scored))
    find(page, gene := view.nodes["name"][~view.shown_nodes].iloc[0])
    count = len(scored.edges.query("source == @gene or target == @gene"))
    assert page.inner_text("#caption") == f"{count} edges around {gene}"
    find(page, "nothing")
    assert "No such node" in page.inner_text("#toolbar")


def test_another_view_keeps_the_condition_the_filter_and_moved_nodes(page):
    visit(page, report_of(cyplugin.compare(*dense_case())))
    views = page.get_by_label("View", exact=True)
    views.select_option(index=1)
    page.get_by_label("Condition").select_option("2h")
    page.get_by_label("Detail (rank), as a number").fill("3")
    page.focus("#canvas")
    for key in ("]", "Shift+ArrowRight", "Escape"):
        page.keyboard.press(key)
    before = page.evaluate("started.then(app => [app.state, app.stage.scene.boxes.x])")
    assert before[0]["moved"]
    views.select_option(index=0)
    views.select_option(index=1)
    assert page.evaluate("started.then(app => [app.state, app.stage.scene.boxes.x])") == before
    assert page.inner_text("h1").endswith("2h")


def test_a_host_hears_a_state_from_which_python_makes_the_same_picture(page, scored):
    frame = embedded(page, report_of(scored), '{ filter: { condition: "2h", bottom: 9 } }')
    frame.get_by_text("The 9 lowest").wait_for()
    gene = scored.edges.nsmallest(1, "flux_2h")["source"].iloc[0]
    x, y = place_of(frame, gene)
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + 30, y + 200)
    page.mouse.up()
    assert place_of(frame, gene) == pytest.approx([x + 30, y + 200], abs=1)
    page.mouse.click(x + 30, y + 200)
    page.wait_for_function("heard.state && heard.select")
    heard = page.evaluate("heard")
    assert heard["select"]["selection"]["names"] == [gene]

    picture = shown_in(read_views(scored.save("out")), heard["state"]["state"]).as_view()
    on_screen = np.array([place_of(frame, label) for label in picture.nodes["label"]])
    assert len(picture.edges) == 9
    assert np.corrcoef(on_screen.T, picture.positions.T).diagonal(2) == pytest.approx(1)


def test_a_host_may_add_routes(page, cited):
    frame = embedded(page, report_of(cited))
    find(frame, "a")
    frame.get_by_role("button", name="A ⊣ B").click()
    page.wait_for_function("heard.select?.selection?.kind === 'edge'")
    routes = found_routes(cited.routes("A", "B"), cited.network)
    message = page.evaluate("heard.select.selection") | {"cyflux": "routes", "routes": routes}
    page.evaluate("message => frames[0].postMessage(message, '*')", message)
    frame.get_by_text(f"probability {routes[0]['probability']:.2f}, inhibits").wait_for()


def test_nodes_that_the_browser_lays_out_do_not_overlap(page, scored):
    visit(page, report_of(scored))
    page.get_by_label("How many, as a number").fill("300")
    page.keyboard.press("Enter")
    boxes = page.evaluate(
        "started.then(({ stage: { scene: { rows, boxes: { x, y, width, height } } } }) =>"
        "rows.map(k => [x[k], y[k], width[k], height[k]]))"
    )
    places, sizes = np.hsplit(np.array(boxes), 2)
    overlapping = (np.abs(places[:, None] - places) < (sizes[:, None] + sizes) / 2).all(axis=2)
    assert overlapping.sum() == len(places) == 70


def test_labels_open_readable_and_a_narrow_pane_shows_the_whole_picture(page):
    result = cyplugin.flux(*simple_case(), top=180, scale="log2")
    page.set_viewport_size({"width": 1280, "height": 800})
    visit(page, text := report_of(result))
    assert page.evaluate("started.then(({ stage }) => stage.camera.scale * 15)") >= 10

    page.set_viewport_size({"width": 400, "height": 700})
    visit(page, text)
    box, view = page.locator("#canvas").bounding_box(), result.views[0]
    x, y = np.transpose([place_of(page, k) for k in view.nodes["label"][view.shown_nodes]])
    assert 0 < x.min() < x.max() < 400
    assert box["y"] < y.min() < y.max() < box["y"] + box["height"] < 700
    assert page.evaluate("document.documentElement.scrollWidth") == 400


def test_the_keyboard_reaches_every_control_and_each_has_a_name(page, cited):
    visit(page, report_of(cited))
    page.get_by_text("More filters").click()
    find(page, "A")
    controls = page.locator(
        ":is(button, input, select, #canvas):not([aria-selected=false]):visible"
    )
    assert controls.count() > 20
    for _ in range(controls.count() + 10):
        page.keyboard.press("Tab")
        page.evaluate(
            "{ const its = document.activeElement;"
            "its.hasRing ||= getComputedStyle(its).outlineStyle !== 'none' }"
        )
    assert controls.evaluate_all("all => all.filter(c => !c.hasRing).map(c => c.outerHTML)") == []
    named = "c => c.ariaLabel || c.labels?.[0]?.textContent || c.textContent"
    assert all(controls.evaluate_all(f"all => all.map({named})"))


def test_the_picture_is_saved_as_shown(page, cited):
    visit(page, report_of(cited))
    with page.expect_download() as started:
        page.get_by_role("button", name="Save as PNG").click()
    assert started.value.suggested_filename.endswith("drug.png")
    started.value.save_as("picture.png")
    colours = {
        to_hex(pixel).upper()
        for pixel in np.unique(imread("picture.png")[::4, ::4].reshape(-1, 4), axis=0)
    }
    assert {look.fills[0] for look in node_looks(cited.views[0])} <= colours


def test_tidy_closes_the_gaps_and_reset_undoes_it(page, scored):
    visit(page, report_of(scored))
    area = "started.then(({ stage: { scene } }) => scene.extent.width * scene.extent.height)"
    opening = page.evaluate(area)
    page.get_by_label("How many, as a number").fill("6")
    page.keyboard.press("Enter")
    scattered = page.evaluate(area)
    page.get_by_role("button", name="Tidy").click()
    assert page.evaluate(area) < scattered
    page.get_by_role("button", name="Reset").click()
    assert page.evaluate(area) == opening
