"""Drawing with matplotlib, in points, and rendering a figure as SVG, PDF or PNG."""

import io
import math
import re
import threading
import warnings
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from math import degrees
from typing import Any, NamedTuple

import matplotlib as mpl
import numpy as np
from matplotlib import font_manager, path, text
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.ft2font import FT2Font

from cyplugin.base.errors import FigureWarning
from cyplugin.base.options import Mention
from cyplugin.base.options.delivery import COLUMN_MM, WIDTH, Format, Width
from cyplugin.base.wording import Message
from cyplugin.views.legend import Legend
from cyplugin.views.picture import picture
from cyplugin.views.primitives import Path, Primitive, Text, corners_of, extent_of, primitives
from cyplugin.views.view import View, once_per_view
from engine.base import Floats
from engine.layout.geometry import as_rows

POINTS_PER_INCH = 72
POINTS_PER_MM = POINTS_PER_INCH / 25.4
SMALLEST_LABEL = 6.0
"""In points. Journals refuse less."""
EVERY_LETTER = ["DejaVu Sans", "STIXGeneral"]
"""These come with matplotlib, and have the Greek letters and signs that Arial lacks."""
_FAMILIES = {
    "sans-serif": ["Arial", "Helvetica", "Liberation Sans"],
    "serif": ["Times New Roman", "Liberation Serif", "DejaVu Serif"],
    "monospace": ["Courier New", "Liberation Mono", "DejaVu Sans Mono"],
}
_NARROWED = 0.88
"""Drawings are made for Arial, which is that much narrower than DejaVu Sans."""
_ACROSS, _DOWN = 22.0, 8.0
"""The least space between sections."""

SETTINGS: dict[Any, Any] = {
    "svg.fonttype": "none",  # text stays text
    "svg.hashsalt": "cyflux",
    "pdf.fonttype": 42,
    "text.parse_math": False,  # and so does a name with dollar signs
    "text.usetex": False,
    "font.size": 7,
    "axes.linewidth": 0.6,
    "xtick.major.width": 0.6,
    "ytick.major.width": 0.6,
    "font.family": ["sans-serif", *EVERY_LETTER],
    "font.sans-serif": ["Arial", "Helvetica", "Liberation Sans", "DejaVu Sans"],
}
_PAGE_MM, _WIDEST_MM = COLUMN_MM["double"], 841
_DPI, _MOST_PIXELS_ACROSS = 600, 7_000
_NOT_IN_XML = re.compile(rb"[\0-\x08\x0b\x0c\x0e-\x1f]|\xef\xbf[\xbe\xbf]")
"""Control characters, which matplotlib passes on from a name, and no SVG viewer accepts."""
_ONE_AT_A_TIME = threading.Lock()
"""The panel draws in several threads, and all of them share matplotlib's settings."""


class Sheet(Figure):
    """A figure that knows how well it can be read."""

    label_size = math.inf
    """That of a usual node's label, in points, if it has nodes."""


def blank(width: float, height: float) -> Sheet:
    """Make an empty figure."""
    return Sheet(figsize=(width / POINTS_PER_INCH, height / POINTS_PER_INCH))


def axes_at(figure: Figure, left: float, top: float, across: float, down: float) -> Axes:
    """Add ordinary axes."""
    width, height = figure.get_size_inches() * POINTS_PER_INCH
    return figure.add_axes((left / width, 1 - (top + down) / height, across / width, down / height))


def canvas_at(figure: Figure, left: float, top: float, corners: Floats, scale: float) -> Axes:
    """Add bare axes between two corners, with y running down and `scale` points to a unit."""
    low, high = corners
    axes = axes_at(figure, left, top, *(high - low) * scale)
    axes.set(xlim=(low[0], high[0]), ylim=(high[1], low[1]))
    axes.set_axis_off()
    return axes


def write(figure: Figure, left: float, top: float, text: str, **look: Any) -> None:
    """Add text, which hangs from that point unless `look` aligns it otherwise."""
    width, height = figure.get_size_inches() * POINTS_PER_INCH
    figure.text(left / width, 1 - top / height, text, **{"va": "top", **look})


@once_per_view
def parts_of(view: View) -> tuple[list[Primitive], Floats]:
    """Return the paths and text that draw a view, and the two corners of the space they cover."""
    parts = [part for mark in picture(view).marks for part in primitives(mark)]
    return parts, extent_of(parts)


def draw_parts(axes: Axes, parts: list[Primitive], scale: float, *, clipped: bool = False) -> None:
    """Draw paths and text at `scale` points to a unit. `clipped` ones end with the axes."""
    run: list[Path] = []
    if clipped:
        (left, right), (bottom, top) = axes.get_xlim(), axes.get_ylim()
        parts = [part for part in parts if _shows(part, complex(left, top), complex(right, bottom))]
    for part in parts:
        if isinstance(part, Path):
            if not run:
                axes.add_artist(_Paths(run, scale)).set_clip_on(clipped)
            run.append(part)
        else:
            axes.add_artist(_text(part, scale))
            run = []


def _shows(part: Primitive, low: complex, high: complex) -> bool:
    """Return True for a path that may reach into a rectangle, and for text that is all in it."""
    points = part.points if isinstance(part, Path) else corners_of(part)
    x, y = [point.real for point in points], [point.imag for point in points]
    first, last = (min, max) if isinstance(part, Text) else (max, min)
    is_past_low = first(x) >= low.real and first(y) >= low.imag
    return is_past_low and last(x) <= high.real and last(y) <= high.imag


class _Paths(Artist):
    """Paths that follow each other. A patch for each would take several times as long."""

    def __init__(self, paths: list[Path], scale: float) -> None:
        super().__init__()
        self.paths, self.scale = paths, scale

    def draw(self, renderer: RendererBase) -> None:
        transform, pen = self.get_transform().get_affine(), renderer.new_gc()
        pen.set_snap(False)
        pen.set_clip_rectangle(self.axes.bbox if self.axes and self.get_clip_on() else None)
        pen.set_joinstyle("round")
        for part in self.paths:
            xy = as_rows(np.array(part.points, dtype=complex))
            pen.set_foreground(part.colour or part.fill or "none")
            pen.set_linewidth(part.thickness * self.scale)
            pen.set_dashes(0, [length * self.scale for length in part.dashes] or None)
            line = path.Path(xy, closed=len(xy) > 2 and part.points[0] == part.points[-1])
            renderer.draw_path(pen, line, transform, to_rgba(part.fill) if part.fill else None)
        pen.restore()


def _text(part: Text, scale: float) -> text.Text:
    label = part.label
    families = _fonts_like(label.family)
    size = label.size * scale
    if families == EVERY_LETTER:
        size = max(size * _NARROWED, SMALLEST_LABEL if size >= SMALLEST_LABEL else 0)
    look: dict[str, Any] = {
        "horizontalalignment": label.align,
        "family": families,
        "size": size,
        "weight": "bold" if label.bold else "normal",
        "style": "italic" if label.italic else "normal",
    }
    return text.Text(
        part.place.real,
        part.place.imag,
        label.text,
        color=label.colour,
        rotation=-degrees(label.rotation),
        rotation_mode="anchor",
        clip_on=False,
        zorder=0,
        **look,
    )


@cache
def _fonts_like(family: str) -> list[str]:
    present = set(font_manager.get_font_names())
    wanted = _FAMILIES.get(family, _FAMILIES["sans-serif"])
    return [name for name in wanted if name in present][:1] + EVERY_LETTER


class Spread(NamedTuple):
    """Sections, each with its top left corner."""

    sections: list[tuple[Legend, complex]]
    height: float


def draw_legend(figure: Figure, key: Legend, left: float, top: float, scale: float) -> None:
    """Draw a legend with its corner `left` and `top` points from the figure's."""
    draw_spread(figure, Spread([(key, 0j)], key.height), left, top, scale)


def draw_spread(figure: Figure, spread: Spread, left: float, top: float, scale: float) -> None:
    """Draw sections likewise."""
    axes = canvas_at(figure, left, top, np.array([[0, 0], [100, 100]]), scale)  # nothing is clipped
    marks = [mark.placed(corner, 1) for key, corner in spread.sections for mark in key.marks]
    draw_parts(axes, marks, scale)


def side_by_side(sections: list[Legend], width: float) -> Spread:
    """Put sections in columns, in their order, as low as fits into `width`."""
    tops = np.cumsum([0, *(section.height + _DOWN for section in sections)])
    placed: list[tuple[Legend, complex]] = []
    for most in np.unique(tops[:, None] - tops).clip(np.diff(tops).max(initial=0)):
        placed, left, top, right = [], 0.0, 0.0, 0.0
        for section in sections:
            if top + section.height + _DOWN > most + 0.01:
                left, top = right + _ACROSS, 0.0
            placed.append((section, complex(left, top)))
            top, right = top + section.height + _DOWN, max(right, left + section.width)
        if right <= width:
            break
    return Spread(placed, max((at.imag + its.height for its, at in placed), default=0))


def draw_box(axes: Axes, numbers: Floats, place: float, colour: str, **look: Any) -> None:
    """Draw a box that spans the quartiles, with whiskers to the 5th and 95th percentiles."""
    thin = {"linewidth": 0.6}
    axes.boxplot(
        numbers,
        positions=[place],
        widths=0.32,
        whis=(5, 95),
        showfliers=False,
        patch_artist=True,
        manage_ticks=False,
        boxprops=thin | {"facecolor": colour},
        whiskerprops=thin,
        capprops=thin,
        **look,
    )


def render(
    chart: Callable[[float], Figure], kind: Format, width: Width, name: str = "The figure"
) -> bytes:
    """Draw a chart at a width, and warn by its `name` if it will not be fit to print."""
    undated = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}.get(kind)
    with _ONE_AT_A_TIME, mpl.rc_context(SETTINGS), io.BytesIO() as stream:
        figure = _at_width(chart, width, name)
        if (boxes := add_fonts(figure)) and kind != "svg":  # whose viewer brings its own fonts
            _warn(
                f"{name} has boxes for {boxes[:20]}, which no installed font has. Install one, "
                "such as Noto Sans CJK for Chinese, Japanese and Korean, or choose SVG."
            )
        dpi = min(_DPI, _MOST_PIXELS_ACROSS / figure.get_figwidth())
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph .* missing")
            figure.savefig(stream, format=kind, dpi=dpi, metadata=undated)
        return _NOT_IN_XML.sub(b"", stream.getvalue()) if kind == "svg" else stream.getvalue()


def _at_width(chart: Callable[[float], Figure], width: Width, name: str) -> Figure:
    across = COLUMN_MM.get(width, _PAGE_MM)
    figure = chart(across * POINTS_PER_MM)
    if round(size := _label_size(figure), 1) >= SMALLEST_LABEL:
        return figure
    on_a_page = size if across == _PAGE_MM else _label_size(chart(_PAGE_MM * POINTS_PER_MM))
    needed = math.ceil(_PAGE_MM * max(1, SMALLEST_LABEL / on_a_page))
    if width == "readable":
        across = min(needed, _WIDEST_MM)
        figure = chart(across * POINTS_PER_MM)
        size = _label_size(figure)
    problem = f"{name} has labels of {size:.1f} pt at {across} mm. For the 6 pt that journals want,"
    if needed > _WIDEST_MM:
        _warn(f"{problem} it would be wider than a poster. Draw less of it.")
    elif width != "readable":
        _warn(f"{problem} it needs {needed} mm: use ", WIDTH.set_to("readable"), ".")
    return figure


def _label_size(figure: Figure) -> float:
    return figure.label_size if isinstance(figure, Sheet) else math.inf


def _warn(*parts: str | Mention) -> None:
    warnings.warn(FigureWarning(Message(*parts)), stacklevel=2)


def add_fonts(figure: Figure) -> str:
    """Give each text the installed fonts that it needs. Return the letters that none has."""
    lacking = {its: _lacking(its.get_text()) for its in figure.findobj(text.Text)}
    families, left = _families_for(set().union(*lacking.values()))
    for artist, letters in lacking.items():
        if letters:
            artist.set_fontfamily([*artist.get_fontfamily(), *families])
    return "".join(sorted(map(chr, left)))


def _lacking(words: str) -> set[int]:
    return {ord(letter) for letter in words if letter.isprintable()} - _usual_letters()


@cache
def _usual_letters() -> set[int]:
    return set().union(*(_letters_in(font_manager.findfont(name)) for name in EVERY_LETTER))


def _families_for(letters: set[int]) -> tuple[list[str], set[int]]:
    """Choose few fonts, those without serifs first, and say which letters that leaves."""
    families: list[str] = []
    has = {name: _letters_in(file) & letters for name, file in _installed()} if letters else {}
    while best := max(has, key=lambda name: (len(has[name] & letters), "Sans" in name), default=""):
        if not (found := has.pop(best) & letters):
            break
        families.append(best)
        letters = letters - found
    return families, letters


def _installed() -> list[tuple[str, str]]:
    """List each family with a file. Matplotlib's own list lacks what came after its first run."""
    manager = font_manager.fontManager
    files = set(font_manager.findSystemFonts())
    for file in files - {font.fname for font in manager.ttflist}:
        with suppress(OSError, RuntimeError):  # such as a font of coloured emoji
            manager.addfont(file)
    fonts = {font.name: font.fname for font in manager.ttflist if font.fname in files}
    return sorted(its for its in fonts.items() if "LastResort" not in its[0])  # which is all boxes


def _letters_in(file: str) -> set[int]:
    return set(FT2Font(file).get_charmap())
