"""Fonts for the letters that the usual ones lack, such as Chinese."""

from contextlib import suppress
from functools import cache

from matplotlib import font_manager
from matplotlib.figure import Figure
from matplotlib.ft2font import FT2Font
from matplotlib.text import Text

EVERY_LETTER = ["DejaVu Sans", "STIXGeneral"]
"""These come with matplotlib, and have the Greek letters and signs that Arial lacks."""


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
