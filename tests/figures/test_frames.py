"""A large drawing's figure enlarges the part that responded, or the part that the user chose."""

import json
from pathlib import Path

import numpy as np
import pytest

import cyplugin
from cyplugin.figures.frames import framed
from cyplugin.views.filters import shown_in
from cyplugin.views.picture import picture
from tests.figures.test_figures import drawn, texts
from tests.outputs.page.actions import place_of, report_of, visit

SIDE = 16
UP = {"G3x3", "G4x3", "G3x5", "G6x4"}


@pytest.fixture
def result():
    """Paint a wide grid of genes, of which a few in one corner and one far away went up."""
    genes = {f"G{x}x{y}": (160 * x, 70 * y) for x in range(SIDE) for y in range(SIDE)}
    nodes = [
        {"data": {"id": k, "name": k}, "position": {"x": x, "y": y}} for k, (x, y) in genes.items()
    ]
    names = list(genes)
    edges = [
        {"data": {"source": a, "target": b}} for a, b in zip(names, names[SIDE:], strict=False)
    ]
    Path("grid.cyjs").write_text(json.dumps({"elements": {"nodes": nodes, "edges": edges}}))
    values = {name: 2.0 if name in {*UP, "G15x15"} else 0.01 for name in genes}
    return cyplugin.flux("grid.cyjs", values, scale="log2", measures="rna", direction="directed")


def enlarged(figure):
    """Return the labels in the second panel, which must be fit to print."""
    labels = figure.axes[1].texts
    assert min(label.get_size() for label in labels) >= 6
    assert figure.get_figheight() * 25.4 < 229.5
    return {label.get_text() for label in labels}


def test_the_part_that_responded_is_enlarged_to_six_points(result):
    figure = drawn(result.views[0])
    assert len(figure.axes[0].texts) == SIDE**2
    assert figure.axes[0].texts[0].get_size() < 4
    assert enlarged(figure) >= UP
    assert "G15x15" not in enlarged(figure)


def test_genes_choose_the_part(result):
    (view,) = framed(result.views[:1], ["g14x14", "G11x12"])
    assert enlarged(drawn(view)) >= {"G14x14", "G11x12"}
    assert not enlarged(drawn(view)) & UP
    with pytest.raises(cyplugin.InputError, match="no painted drawing has TP53"):
        cyplugin.figure(result, "none.svg", zoom="TP53")


@pytest.mark.parametrize("genes", [[], ["G8x8"], ["G5x9", "G7x12"]])
def test_the_frame_passes_between_the_boxes(result, genes):
    (view,) = framed(result.views[:1], genes)
    axes = drawn(view).axes[1]
    low, high = np.sort([axes.get_xlim(), axes.get_ylim()]).T
    centres, sizes = np.hsplit(picture(view).boxes(len(view.nodes)), 2)
    is_touched = ((centres + sizes / 2 > low) & (centres - sizes / 2 < high)).all(axis=1)
    assert is_touched.sum() == len(axes.texts) > 9


def test_the_options_reach_a_saved_figure(result):
    result.save("out", figure="svg", zoom="G14x14", plain_lines=True)
    words = texts("out/drawing.svg")
    assert (words.count("G14x14"), words.count("G3x3")) == (2, 1)
    assert not any("flux (log2)" in word for word in words)
    with pytest.warns(cyplugin.FigureWarning, match="labels of"):
        words = texts(cyplugin.figure("out", "whole.svg", zoom="none"))
    assert words.count("G3x3") == 1
    assert any("flux (log2)" in word for word in words)


def test_what_the_user_zoomed_to_in_the_page_is_enlarged(result, page):
    visit(page, report_of(result))
    page.click("#fit")
    page.evaluate(
        "async () => { (await started).host.tell = (_, { state }) => (window.told = state) }"
    )
    page.mouse.move(*place_of(page, "G12x10"))
    page.mouse.wheel(0, -800)
    page.wait_for_function("() => window.told?.frame")
    page.click("#plain")
    view = shown_in(result.views, page.evaluate("window.told")).as_view()
    labels = enlarged(drawn(view))
    assert "G12x10" in labels
    assert not labels & UP
    assert "flux" not in page.evaluate("document.getElementById('legend').ariaLabel")
    assert len(np.unique([line.colour for line in picture(view).edges.values()])) == 1
    page.click("#fit")
    page.wait_for_function("() => !window.told.frame")
