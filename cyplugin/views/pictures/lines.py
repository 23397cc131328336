"""The kinds of line that tell edges apart, where colour is taken by flux."""

import pandas as pd

from cyplugin.model import vocabulary
from cyplugin.model.cells import text
from cyplugin.model.network.interactions import TRANSCRIPTIONAL
from cyplugin.views.view import View

MEANINGS = {
    "direct": "direct",
    "indirect": "via unmeasured nodes",
    "dropped": "direct, but not kept",
    "interaction": "interaction",
    "transcription": "transcriptional",
    "similarity": "functional similarity",
}
"""What the legend says of each value in the column `line`."""


def with_lines(view: View) -> pd.DataFrame:
    """Return a view's edges, with the column `line` if some are not plain interactions.

    A painted drawing keeps its own lines.
    """
    edges = view.edges
    if view.drawing or "line" in edges or "type" not in edges:
        return edges
    types = text(edges["type"])
    line_of = {kind: _line(kind) for kind in set(types)}
    if set(line_of.values()) <= {"interaction"}:
        return edges
    return edges.assign(line=[line_of[kind] for kind in types])


def _line(kind: str) -> str:
    if TRANSCRIPTIONAL in kind.split("|"):
        return "transcription"
    return "similarity" if vocabulary.is_a("similarity_type", kind) else "interaction"
