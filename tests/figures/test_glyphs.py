"""A title can have the signs that biologists write, and be in any script that a font has."""

from pathlib import Path

import networkx as nx
import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from matplotlib import font_manager
from matplotlib.image import imread

import cyplugin

pytestmark = pytest.mark.filterwarnings("error:Glyph", "error::cyplugin.FigureWarning")


@pytest.fixture
def result():
    return cyplugin.flux(nx.path_graph("AB"), {"A": 1.0, "B": -1.0})


@pytest.fixture
def installed(monkeypatch):
    """The system's font files, of which there are none."""
    monkeypatch.setattr(font_manager.fontManager, "ttflist", [*font_manager.fontManager.ttflist])
    monkeypatch.setattr(font_manager, "findSystemFonts", (files := []).copy)
    return files


def font_of_black_squares(letters):
    pen, font = TTGlyphPen(None), FontBuilder(1000)
    pen.moveTo((0, 0))
    for corner in (0, 1000), (1000, 1000), (1000, 0):
        pen.lineTo(corner)
    pen.closePath()
    font.setupGlyphOrder([".notdef", "square"])
    font.setupCharacterMap(dict.fromkeys(map(ord, letters), "square"))
    font.setupGlyf({"square": pen.glyph(), ".notdef": pen.glyph()})
    font.setupHorizontalMetrics(dict.fromkeys([".notdef", "square"], (1000, 0)))
    font.setupHorizontalHeader(ascent=1000)
    font.setupNameTable({"familyName": "Squares", "styleName": "Regular", "psName": "Squares"})
    font.setupOS2()
    font.setupPost()
    font.save(path := str(Path("squares.ttf").absolute()))
    return path


def test_superscripts_have_glyphs(result, installed):
    assert cyplugin.figure(result, title="p53\u207b/\u207b CD8\u207a").exists()


def test_a_long_chinese_title_is_drawn_whole_in_a_font_that_was_just_installed(result, installed):
    installed.append(font_of_black_squares("细胞"))
    plain, titled = (
        (imread(cyplugin.figure(result, "a.png", title=title, width="single"))[..., 0] < 0.5).sum()
        for title in ("", "细胞" * 20)
    )
    assert titled - plain == pytest.approx(40 * (9 / 72 * 600) ** 2, rel=0.05)  # of 9 points


def test_letters_that_no_font_has_are_named_once(result, installed):
    with pytest.warns(cyplugin.FigureWarning, match="boxes for 细胞, which no installed") as warned:
        cyplugin.figure(result, title="细胞")
    assert sum("细" in str(one.message) or "Glyph" in str(one.message) for one in warned) == 1
    assert "细胞" in cyplugin.figure(result, "a.svg", title="细胞").read_text("utf-8")
