"""How much room a label takes in Arial, the font that drawings are made for."""

import re
from dataclasses import replace

from cyplugin.model.drawing import Label

LINE_HEIGHT, ASCENT = 1.15, 0.92
"""In font sizes."""

_LETTERS = {
    0.22: "ijl'",
    0.28: "ftI .,:;/![]",
    0.33: "r-()",
    0.5: "cksvxyzJ",
    0.61: "FTZ",
    0.67: "ABEKPSVXY",
    0.72: "CDHNRUw",
    0.78: "GOQ",
    0.83: "Mm",
    1.0: "W…",
}
_WIDTHS = {letter: width for width, letters in _LETTERS.items() for letter in letters}
_USUAL, _BOLD = 0.56, 1.08
_FIRST_SQUARE = "\u2e80"
"""From here on come East Asian scripts, whose letters are square and whose words have no gaps."""
_WORD_START = re.compile(f"(?= |[{_FIRST_SQUARE}-\U0010ffff])")


def width_of(label: Label) -> float:
    """Return the width of a label's longest line."""
    ems = max(sum(map(_ems, line)) for line in label.text.split("\n"))
    return ems * label.size * (_BOLD if label.bold else 1)


def shrunk(label: Label, width: float, least: float = 0.6) -> Label:
    """Make a label fit a width, but leave it at least a share of its size."""
    share = width / (width_of(label) or 1)
    return label if share >= 1 else replace(label, size=round(label.size * max(share, least), 1))


def wrapped(label: Label, width: float) -> Label:
    """Break a label between words, where a line would be too wide."""
    lines: list[str] = []
    for paragraph in label.text.splitlines():
        first, *words = _WORD_START.split(paragraph)
        lines.append(first)
        for word in words:
            longer = lines[-1] + word
            fits = not lines[-1] or width_of(replace(label, text=longer)) <= width
            lines[-1:] = [longer] if fits else [lines[-1], word.removeprefix(" ")]
    return replace(label, text="\n".join(lines))


def _ems(letter: str) -> float:
    return _WIDTHS.get(letter, _USUAL) if letter < _FIRST_SQUARE else 1.0
