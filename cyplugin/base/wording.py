"""Putting facts into words, for users of the command line, of Python and of the panel alike."""

import re
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, LiteralString, Self, TypeAlias

if TYPE_CHECKING:
    from cyplugin.base.options import Mention

Namer: TypeAlias = Callable[["Mention"], str]
"""How one front end names an option or a command to its users."""

Line: TypeAlias = tuple[str, str]
"""A heading and a sentence."""


class Message(str):
    """Text that mentions options or commands. As it stands, it names them as Python does.

    Join it to other text with `+` or inside another `Message`. An f-string keeps only the words.

    >>> from cyplugin.base.options.tables import SCALE
    >>> advice = Message("Try ", SCALE.set_to("ratio")) + "."
    >>> advice, worded(advice, lambda mention: "the Scale menu")
    ("Try `scale='ratio'`.", 'Try the Scale menu.')
    """

    parts: tuple["str | Mention", ...]

    def __new__(cls, *parts: "str | Mention") -> Self:
        """Join text, mentions and other messages."""
        message = super().__new__(cls, "".join(map(str, parts)))
        message.parts = tuple(piece for part in parts for piece in _parts(part))
        return message

    def __add__(self, other: str) -> "Message":
        return Message(self, other)

    def __radd__(self, other: str) -> "Message":
        return Message(other, self)


def say(template: LiteralString, *mentions: "str | Mention") -> Message:
    """Put options or commands in the places of "{}". The user's text is never the template."""
    pairs = zip(template.split("{}"), [*mentions, ""], strict=True)
    return Message(*(part for pair in pairs for part in pair))


def worded(text: str, name: Namer) -> str:
    """Return any text with the options and commands in it named for one front end."""
    return "".join(part if isinstance(part, str) else name(part) for part in _parts(text))


def by_label(mention: "Mention") -> str:
    """Name an option or a command as its control is called, for those who use the mouse."""
    value = getattr(mention, "value", None)
    if isinstance(value, bool):
        value = "yes" if value else "no"
    return f"“{mention.label}”" if value is None else f"“{mention.label}: {value}”"


def _parts(text: "str | Mention") -> tuple["str | Mention", ...]:
    return text.parts if isinstance(text, Message) else (text,)


def listing(items: Iterable[object], most: int = 6) -> str:
    """List the first few items for a message.

    >>> listing("abcd", most=2)
    'a, b and 2 more'
    """
    texts = [" ".join(str(item).split())[:60] for item in items]
    shown = ", ".join(texts[:most])
    return f"{shown} and {len(texts) - most:,} more" if len(texts) > most else shown


def counted(count: int, noun: str) -> str:
    """Write a count with its noun.

    >>> counted(1, "edge"), counted(1200, "edge")
    ('1 edge', '1,200 edges')
    """
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def without_endings(files: str) -> str:
    """Name files for a reader who does not have them.

    >>> without_endings("h.all.v2023.gmt.gz and mine.GPML")
    'h.all.v2023 and mine'
    """
    return re.sub(r"(?i)\.(gmt|gpml|zip|txt|[ct]sv|xlsx?)(\.gz)?\b", "", files)


def as_columns(lines: Iterable[Line]) -> str:
    """Write headings and sentences side by side."""
    return "\n".join(f"{heading:<10}{sentence}" for heading, sentence in lines)
