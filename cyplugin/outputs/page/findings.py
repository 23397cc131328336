"""What the page's first screen says."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from cyplugin.base.wording import Line

_RESULTS = {"Shown", "Groups", "Changed", "Kept", "Found", "Also", "Routes", "Contrast"}
_RESULTS |= {"Clusters", "Ranked", "Best", "Gene sets", "Tested", "Cohort", "Joined", "Similar"}
_RESULTS |= {"Check", "On or off"}
_ASSUMPTIONS = {"Warning", "Note", "Species", "Disputed"}
_ADVICE = re.compile(r" \(see “[^”]*”\)|(?:\. |; |^)[^.;]*“[^”]*”[^.]*")
_FILE = re.compile(r"\S+\.(?:csv|tsv|txt|xlsx?)(?:\.gz)?\b")
_MOST_SENTENCES = 7


class Findings(NamedTuple):
    """Plain sentences for a reader who has only the page."""

    sentences: Sequence[str] = ()
    """What was compared, what changed, what accounts for it, and how sure that is."""
    assumptions: Sequence[str] = ()
    """What could overturn that."""


def findings_in(summary: Sequence[Line]) -> Findings:
    """Take a summary's results and warnings, without their advice on options.

    >>> findings_in([("Network", "9 nodes"), ("Found", "A rose"), ("Note", "RNA. Or use “X”.")])
    Findings(sentences=['A rose.'], assumptions=['RNA.'])
    """
    sentences, assumptions, topic = list[str](), list[str](), ""
    for heading, line in summary:
        topic = heading or topic
        plain = _FILE.sub("the table", _ADVICE.sub("", line)).rstrip(".") + "."
        if topic in _RESULTS:
            sentences.append(plain if heading in ("", "Found", "Also") else f"{heading}: {plain}")
        elif topic in _ASSUMPTIONS and plain != ".":
            assumptions.append(plain)
    return Findings(sentences[:_MOST_SENTENCES], assumptions)
