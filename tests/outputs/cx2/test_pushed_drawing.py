"""A painted drawing as CX2, read again from no more than Cytoscape reads of it."""

import pytest

import cyplugin
from cyplugin.inputs.networks.cx import drawing_in
from cyplugin.model.drawing import Box
from cyplugin.outputs.cx2.document import to_cx2
from tests.inputs.gpml import box, line, pathway, point


def pushed(*parts):
    """A's right side is joined to B, below it and to the right."""
    path = pathway(box("A", 100, 100), box("B", 300, 400, size=(60, 60)), *parts)
    view = cyplugin.flux(path, {"A": 1.0, "B": -1.0}).views[0]
    return drawing_in(to_cx2(view, view.positions))


def to_b(x, y, side, **look):
    return line(point(130, 100, "A", 1 + 0j), point(x, y, "B", side, "TBar"), **look)


def test_an_elbow_keeps_its_corner_and_its_head():
    link = pushed(to_b(300, 370, -1j, ConnectorType="Elbow")).edges[0]
    assert link.points == pytest.approx([130 + 100j, 300 + 100j, 300 + 370j], abs=0.1)
    assert link.end == "tee"


def test_a_steep_line_ends_on_the_curators_side():
    link = pushed(to_b(270, 400, -1 + 0j)).edges[0]
    assert link.points[-1] == pytest.approx(270 + 400j, abs=0.1)


def test_a_compartment_lies_behind_and_its_text_stays_text():
    cell = box("c", 200, 250, "Shape", (380, 480), text="pH=7|x=1", ZOrder=1, ShapeType="Oval")
    marks = pushed(to_b(300, 370, -1j), cell).marks
    outline, text = marks[:2]
    assert isinstance(outline, Box)
    assert outline.centre == pytest.approx(200 + 250j, abs=1)
    assert (outline.width, outline.height) == pytest.approx((380, 480), abs=2)
    assert text.label.text == "pH\uff1d7\u00a6x\uff1d1"
