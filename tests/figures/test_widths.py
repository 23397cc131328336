"""A curated drawing keeps its proportions, so its labels decide how wide it has to be."""

import re

import pytest
from defusedxml import ElementTree

import cyplugin
from tests.inputs.gpml import box, line, pathway, point
from tests.samples import write


def drawing(across, down=0):
    """Two boxes of 60 by 20, with labels of 10."""
    ends = point(60, 10, "A", 1), point(across - 60, down + 10, "B", -1, "Arrow")
    far = box("B", across - 30, down + 10, FontSize=10)
    return pathway(box("A", 30, 10, FontSize=10), far, line(*ends))


def width_and_label(path):
    root = ElementTree.parse(path).getroot()
    (label,) = (text for text in root.findall(".//{*}text") if text.text == "A")
    size = re.search(r"([\d.]+)px", label.get("style"))[1]
    return float(root.get("width").removesuffix("pt")) * 25.4 / 72, float(size)


@pytest.mark.parametrize("width", ["single", "double"])
def test_small_labels_get_a_note_with_the_width_that_they_need(cyflux, width):
    table = write("values.csv", "gene,log2FC\nA,1\nB,-1\n")
    ran = cyflux(
        "flux",
        drawing(1700),
        "--data",
        table,
        "--figure",
        "svg",
        "--zoom",
        "none",
        "--width",
        width,
    )
    (needed,) = re.findall(r"Note: drawing.svg .* needs (\d+) mm: use --width readable", ran.stderr)
    assert int(needed) == pytest.approx(1700 * 6 / 10 * 25.4 / 72, rel=0.02)


@pytest.mark.filterwarnings("error::cyplugin.FigureWarning")
@pytest.mark.parametrize(
    ("size", "is_wider"), [((400,), False), ((1700,), True), ((200, 2000), True)]
)
def test_readable_is_a_page_or_as_wide_as_six_points_need(size, is_wider):
    result = cyplugin.flux(drawing(*size), {"A": 1.0, "B": -1.0})
    width, label = width_and_label(cyplugin.figure(result, "a.svg", width="readable"))
    assert (width > 180.1, label >= 6) == (is_wider, True)


def test_readable_stops_at_a_poster():
    result = cyplugin.flux(drawing(9000), {"A": 1.0, "B": -1.0})
    with pytest.warns(cyplugin.FigureWarning, match="wider than a poster"):
        path = cyplugin.figure(result, "a.svg", width="readable")
    assert width_and_label(path)[0] == pytest.approx(841)
