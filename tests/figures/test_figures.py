import re
import threading
from concurrent.futures import ThreadPoolExecutor
from itertools import combinations
from pathlib import Path

import matplotlib as mpl
import numpy as np
import pandas as pd
import pytest
from defusedxml import ElementTree
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.image import imread

import cyplugin
from cyplugin.figures.panels import draw_panels
from cyplugin.figures.rendering import SETTINGS, blank, render
from cyplugin.views.visual_properties import node_looks
from tests.samples import PATHWAY, VALUES, dense_case

POINTS = 72 / 25.4


def texts(path):
    return [text.text for text in ElementTree.parse(path).findall(".//{*}text")]


def drawn(view, width=180 * POINTS, **options):
    with mpl.rc_context(SETTINGS):
        figure = draw_panels(view, width, **options)
        FigureCanvasAgg(figure).draw()
    return figure


def assert_no_text_overlaps_or_leaves_the_page(figure):
    figure.set_dpi(600)  # extents are rounded to pixels
    labels = [*figure.texts, *(text for axes in figure.axes for text in axes.texts)]
    boxes = [(label.get_text(), label.get_window_extent()) for label in labels]
    assert [(a, b) for (a, one), (b, other) in combinations(boxes, 2) if one.overlaps(other)] == []
    assert [text for text, box in boxes if figure.bbox.count_contains(box.corners()) < 4] == []


@pytest.mark.parametrize(("width", "millimetres"), [("single", 85), ("double", 180)])
def test_each_format_has_the_width_of_the_journal_column(width, millimetres):
    result = cyplugin.reduce(PATHWAY, VALUES)
    for kind in ("svg", "pdf", "png"):
        result.save(kind, figure=kind, width=width)
    svg = ElementTree.parse("svg/network.svg").getroot().get("width")
    pdf = Path("pdf/network.pdf").read_bytes()
    assert float(svg.removesuffix("pt")) == pytest.approx(millimetres * POINTS)
    assert float(re.search(rb"/MediaBox \[ 0 0 (\S+)", pdf)[1]) == pytest.approx(
        millimetres * POINTS
    )
    assert imread("png/network.png").shape[1] == pytest.approx(millimetres / 25.4 * 600, abs=1)
    assert b"/FontFile2" in pdf  # TrueType, which stays editable


def test_names_stay_editable_text():
    names = ["$x^2$", "<b>&", "=1+1"]
    edges = pd.DataFrame({"source": names[:2], "target": names[1:]})
    cyplugin.reduce(edges, measured=names).save("out", figure="svg")
    assert set(names) <= set(texts("out/network.svg"))


def test_conditions_share_positions_and_a_colour_scale():
    edges = pd.DataFrame({"source": ["A", "B"], "target": ["B", "C"]})
    values = pd.DataFrame({"early": [-1, 0.5, 0.1], "late": [0.5, 3, -4]}, index=["A", "B", "C"])
    (view,) = cyplugin.reduce(edges, values).views
    figure = drawn(view)
    assert [text.get_text() for text in figure.texts[:2]] == ["a  early", "b  late"]
    early, late = figure.axes[:2]
    assert [t.get_position() for t in early.texts] == [t.get_position() for t in late.texts]
    early_fill, late_fill = (
        [look.fills for look in node_looks(view.in_condition(name))] for name in values
    )
    assert early_fill[1] == late_fill[0]  # both are 0.5
    assert early_fill[1] != late_fill[1]


@pytest.mark.parametrize("conditions", [1, 3, 30])
@pytest.mark.parametrize("millimetres", [85, 180])
def test_any_number_of_panels_fits_a_page(conditions, millimetres):
    network, values = dense_case()
    table = pd.DataFrame({f"hour {k}": values.iloc[:, k % 3] for k in range(conditions)})
    figure = drawn(
        cyplugin.reduce(network, table).views[0], millimetres * POINTS, conditions=["all"]
    )
    assert {text.get_text().rpartition("  ")[2] for text in figure.texts} >= set(table)
    assert figure.get_figheight() * 25.4 < 230
    assert_no_text_overlaps_or_leaves_the_page(figure)


def test_a_curated_drawing_keeps_its_labels_apart(shared):
    data = shared / "data"
    pathway = data / "cytoscape/WP707_dna_damage_response.gpml"
    table = data / "expression/mcf7_IR_nutlin_9h_deseq2.csv.gz"
    figure = drawn(cyplugin.flux(pathway, table, keep_layout=True).views[0])
    assert {"TP53", "DNA adduct"} <= {text.get_text() for text in figure.axes[0].texts}
    assert_no_text_overlaps_or_leaves_the_page(figure)


def test_flux_marks_the_cut_offs():
    result = cyplugin.flux(PATHWAY, VALUES, top=5)
    result.save("out", figure="svg")
    flux = np.sort(result.edges["flux_invented_log2FC"])
    low, high = flux[[4, -5]] - np.median(flux)
    expected = {f"5 highest: +{high:.2f}", f"5 lowest: \u2212{-low:.2f}", "Cut-off (edges)"}
    assert expected <= set(texts("out/cutoffs.svg"))
    assert Path("out/lowest.svg").exists()


def test_one_edge_and_no_edges_can_be_drawn():
    edge = pd.DataFrame({"source": ["A", "C"], "target": ["B", "B"]})
    cyplugin.flux(edge[:1], {"A": 1, "B": -1}).save("one", figure="svg")
    cyplugin.reduce(edge, {"A": 1, "C": -1}).save("none", figure="svg")
    assert {"A", "B"} <= set(texts("one/network.svg"))
    assert {"A", "C"} <= set(texts("none/network.svg"))


def test_a_figure_keeps_its_settings_when_another_thread_finishes_one():
    first_began, second_began, fonts = threading.Event(), threading.Event(), []

    def first(width):
        first_began.set()
        second_began.wait(0.2)  # in vain, if the second waits for its turn
        return blank(width, 10)

    def second(width):
        second_began.set()
        earlier.result()
        fonts.append(mpl.rcParams["svg.fonttype"])
        return blank(width, 10)

    with ThreadPoolExecutor() as pool:
        earlier = pool.submit(render, first, "svg", "single")
        first_began.wait()
        render(second, "svg", "single")
    assert fonts == ["none"]


def test_demo_always_draws(cyflux, closed_url):
    cyflux("demo", "--url", closed_url)
    assert "TP53" in texts("cyflux-demo/network.svg")


def test_a_wrong_format_writes_nothing():
    with pytest.raises(cyplugin.InputError, match="svg"):
        cyplugin.reduce(PATHWAY, VALUES).save("out", figure="jpg")
    assert not Path("out").exists()
