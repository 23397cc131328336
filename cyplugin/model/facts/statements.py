"""The findings of a run, as a few sentences that the terminal, the report and the pane share."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, get_args

from cyplugin.base.wording import Line

Topic = Literal["Check", "Compared", "Changed", "Found", "How sure", "Assumed", "Note"]
"""In the order of reading. "Check" is a fault of the samples, and "Assumed" whatever else could
overturn the answer."""

_LARGEST = 3
NOT_A_TEST = "a ranking, not a test: it has no p or FDR"


@dataclass(frozen=True)
class Statement:
    """One finding or assumption."""

    topic: Topic
    text: str
    """Whole sentences for a reader who has only the report. They name no file or option."""
    advice: str = ""
    """What only the person who made the run can use. It may name files and options."""

    @property
    def in_full(self) -> str:
        """The text, and then the advice."""
        return self.text + " " * bool(self.text and self.advice) + self.advice


def note(advice: str) -> Statement:
    """Make a statement that is all advice, and so is left out of a report."""
    return Statement("Note", "", advice)


def in_order(statements: Iterable[Statement]) -> list[Statement]:
    """Sort statements by topic, and drop those that repeat."""
    distinct: dict[str, Statement] = {}
    for statement in statements:
        distinct.setdefault(statement.in_full, statement)
    return sorted(distinct.values(), key=lambda its: get_args(Topic).index(its.topic))


def under_headings(statements: Sequence[Statement]) -> list[Line]:
    """Give each statement with its advice, and the first of each topic under that heading.

    >>> under_headings([Statement("Found", "A rose."), Statement("Found", "B fell.", "See why.")])
    [('Found', 'A rose.'), ('', 'B fell. See why.')]
    """
    before = ["", *(its.topic for its in statements)]
    pairs = zip(statements, before, strict=False)
    return [("" if its.topic == last else its.topic, its.in_full) for its, last in pairs]


def largest_changes(where: str, up: Sequence[str], down: Sequence[str]) -> Statement:
    """Name what rose and fell most in the condition `where`, or say that nothing did.

    >>> largest_changes("EGF", ["A", "B"], []).text
    'Of those in the network, A and B rose most in EGF.'
    """
    moves = ("rose", up), ("fell", down)
    sides = [f"{joined(own[:_LARGEST])} {verb} most" for verb, own in moves if own]
    if not sides:
        return Statement("Changed", f"Nothing in the network changed in {where}.")
    sides[0] += f" in {where}"
    return Statement("Changed", f"Of those in the network, {', and '.join(sides)}.")


def joined(items: Iterable[object], most: int = 8) -> str:
    """List the first few items inside a sentence.

    >>> joined("abc"), joined("abcd", most=2)
    ('a, b and c', 'a, b and 2 more')
    """
    texts = [" ".join(str(item).split()) for item in items]
    if len(texts) > most:
        texts[most:] = [f"{len(texts) - most:,} more"]
    return " and ".join(filter(None, [", ".join(texts[:-1]), *texts[-1:]]))
