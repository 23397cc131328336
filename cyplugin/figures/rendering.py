"""Figures as the bytes of SVG, PDF and PNG files."""

import io
import math
import re
import threading
import warnings
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Any

import matplotlib as mpl
from matplotlib import font_manager
from matplotlib.figure import Figure
from matplotlib.ft2font import FT2Font
from matplotlib.text import Text

from cyplugin.base.errors import FigureWarning
from cyplugin.base.options import Mention
from cyplugin.base.options.delivery import COLUMN_MM, WIDTH, Format, Width
from cyplugin.base.wording import Message
from cyplugin.figures.canvas import EVERY_LETTER, POINTS_PER_MM, SMALLEST_LABEL, Sheet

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
    lacking = {text: _lacking(text.get_text()) for text in figure.findobj(Text)}
    families, left = _families_for(set().union(*lacking.values()))
    for text, letters in lacking.items():
        if letters:
            text.set_fontfamily([*text.get_fontfamily(), *families])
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
