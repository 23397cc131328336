"""The style chooses each mark, and the figure, the legend and the CX2 all follow it."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import cyplugin
from cyplugin.outputs.cx2.document import to_cx2
from cyplugin.views import style
from cyplugin.views.legend import Shape, legend
from cyplugin.views.picture import picture
from cyplugin.views.primitives import primitives
from tests.samples import aspects


@pytest.fixture
def view():
    edges = pd.DataFrame({"source": ["A"], "target": ["B"], "interaction": "activates"})
    (view,) = cyplugin.reduce(edges, measured=["A", "B"]).views
    return replace(view, placed=np.array([[0.0, 0.0], [100.0, 50.0]]))


def restyle(monkeypatch, name, **changes):
    monkeypatch.setitem(style.properties(), name, replace(style.properties()[name], **changes))


def test_an_ellipse_in_the_style_is_an_ellipse_in_the_figure(view, monkeypatch):
    restyle(monkeypatch, "NODE_SHAPE", default="ellipse")
    drawing = picture(view)
    on_border = np.array([*primitives(drawing.nodes[0])[0].points, drawing.edges[0].points[0]])
    width, height = view.sizes[0] / 2
    assert np.hypot(on_border.real / width, on_border.imag / height) == pytest.approx(1, abs=0.01)
    (looks,) = aspects(to_cx2(view, view.positions))["visualProperties"]
    assert looks["default"]["node"]["NODE_SHAPE"] == "ellipse"


@pytest.mark.parametrize(("shape", "corners"), [("square", 4), ("half_top", 3)])
def test_any_arrowhead_is_drawn_alike_in_the_figure_and_the_legend(
    view, monkeypatch, shape, corners
):
    mapping = style.properties()["EDGE_TARGET_ARROW_SHAPE"].mapping
    changed = replace(mapping, entries=(("activates", shape),))
    restyle(monkeypatch, "EDGE_TARGET_ARROW_SHAPE", mapping=changed)
    shaft, head = primitives(picture(view).edges[0])
    assert abs(shaft.points[-1] - shaft.points[0]) > 40
    assert len(set(head.points)) == corners
    assert len([m for m in legend(view).marks if isinstance(m, Shape)][-1].corners) == corners


@pytest.mark.parametrize(
    ("agreeing", "sign", "head"),
    [
        (3, 0.5, "activates"),
        (2.9, 0.487, "unsigned"),
        (1 / 3, -0.5, "inhibits"),
        (0.35, -0.481, "unsigned"),
    ],
)
def test_a_head_needs_routes_that_agree_three_to_one(agreeing, sign, head):
    rows = [("A", "x", 1, agreeing), ("A", "y", -1, 1), ("x", "B", 1, 1), ("y", "B", 1, 1)]
    edges = pd.DataFrame(rows, columns=["source", "target", "sign", "w"])
    result = cyplugin.reduce(edges, measured=["A", "B"], weight="w")
    assert result.edges["sign"][0] == pytest.approx(sign, abs=1e-3)
    assert result.views[0].edges["head"][0] == head
