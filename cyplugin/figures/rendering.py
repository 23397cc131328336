"""Figures as the bytes of SVG, PDF and PNG files."""

import io
import math
import re
import threading
import warnings
from collections.abc import Callable
from typing import Any

import matplotlib as mpl
from matplotlib.figure import Figure

from cyplugin.base.errors import FigureWarning
from cyplugin.base.options import Mention
from cyplugin.base.options.delivery import COLUMN_MM, WIDTH, Format, Width
from cyplugin.base.wording import Message
from cyplugin.figures.canvas import POINTS_PER_MM, Sheet
from cyplugin.figures.drawing import SMALLEST_LABEL
from cyplugin.figures.fonts import EVERY_LETTER, add_fonts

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
