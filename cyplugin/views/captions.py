"""Titles and captions that are true of what a view shows.

`outputs/page/script/captions.js` does the same in the browser, and a test holds it to this.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np

from cyplugin.base.options import Option, filters
from cyplugin.base.wording import counted, listing
from cyplugin.model.experiment import Condition
from cyplugin.views.view import Side, View
from engine.base import Bools, Floats

_CRITERIA: tuple[tuple[Option[Any], str], ...] = (
    (filters.RANK, "rank up to {:g}"),
    (filters.MIN_FLUX, "relative flux from {:g}"),
    (filters.MAX_FLUX, "relative flux up to {:g}"),
    (filters.MAX_FDR, "FDR at most {:g}"),
    (filters.MIN_PAPERS, "papers at least {}"),
    (filters.DIRECT, "direct edges: {}"),
    (filters.TYPES, "type {}"),
    (filters.CHANGED, "ends changed: {}"),
)


def title_of(view: View, counts: Mapping[Side, int]) -> str:
    """Return the view's title while it shows `counts` of its highest and lowest edges."""
    return view.titles.get(next(iter(counts)) if len(counts) == 1 else "both", view.title)


def titles(view: View) -> set[str]:
    """Return every title that a filter can give a view."""
    return {view.title, *view.titles.values()}


def flux_titles(network: str) -> dict[str, str]:
    """Return the `titles` of a view that holds a network's highest and lowest edges."""
    words = {"highest": "Highest flux", "lowest": "Lowest flux", "both": "Flux"}
    return {side: f"{title}: {network}" for side, title in words.items()}


def extremes_caption(view: View, counts: Mapping[Side, int]) -> list[str]:
    """Caption `counts` of the highest and lowest edges, out of the result's or else the view's."""
    whole = counted(view.total or len((view.parts or view).edges_by_flux("highest")), "edge")
    whose = "" if view.total else "the view's "
    condition = f" in {view.colouring.title}" if view.colouring and view.conditions[1:] else ""
    return [f"{_ends(counts)} of {whose}{whole}{condition}"]


def links_caption(
    edges: Bools, rank: Floats, condition: Condition | None, which: str = "between changes"
) -> str:
    """Caption the first links of a response map, and say `which` links they are.

    `edges` marks those that are shown, and `rank` is NaN for any that is no link in this
    condition. The highest rank is taken as their number. `condition` is None if it is the only one.
    """
    count, total = int(np.isfinite(rank[edges]).sum()), int(np.nanmax(rank, initial=0))
    links = counted(total, "link") if total else "no link"
    some = f"the first {count:,} of " * (count < total)
    return f"{some}{links} {which}" + (f" in {condition.title}" if condition else "")


def gene_caption(
    view: View, centre: Bools, count: int, counts: Mapping[Side, int], *, narrowed: bool
) -> list[str]:
    """Caption the edges around a gene, and admit it if the view lacks some.

    Parameters
    ----------
    centre
        The gene's nodes, of which the caption names each.
    count, counts
        How many edges are shown or, with `counts` of the highest and lowest, were chosen from.
    narrowed
        Whether anything but the gene was asked for.
    """
    named = centre & (view.cards.row == 0) if view.cards else centre
    around = f"around {listing(dict.fromkeys(view.nodes['label'][named]), 3)}"
    lacking, edges = edges_lacking(view, centre), counted(count, "edge")
    if counts and view.total:
        caption = f"{_ends(counts)} of {counted(count + lacking, 'edge')} {around}"
    elif counts:
        caption = f"{_ends(counts)} of the view's {edges} {around}"
    else:
        caption = f"{edges} {around}" + " after filtering" * narrowed
    if counts and lacking and (depth := view.opening.depth):
        return [caption, f"this view ranks only the result's {depth:,} highest and lowest"]
    more = f"{lacking:,} more" if view.total else "more"
    return [caption, *[f"the whole result has {more} than this view holds"] * bool(lacking)]


def edges_lacking(view: View, nodes: Bools) -> int:
    """Count the edges that some nodes have in the whole result, and not in the view."""
    if "edge_count" not in view.nodes:
        return 0
    return int(view.nodes["edge_count"][nodes].sum() - nodes[view.pairs].sum())


def lines_caption(view: View, lines: Bools, parts: Bools) -> list[str]:
    """Say on how many `lines` of a drawing its `parts` lie, unless each has one of its own."""
    line, part = view.line_and_part.T
    drawn, count = len(np.unique(part[parts[part] & lines[line]])), int(lines.sum())
    if drawn == count == parts.sum():
        return []
    hidden = int(parts.sum()) - drawn
    return [
        f"drawn as {counted(count, 'line')}"
        + f", but for {hidden:,} within complexes" * bool(hidden)
    ]


def _ends(counts: Mapping[Side, int]) -> str:
    return " and ".join(f"the {count:,} {side}" for side, count in counts.items())


def filter_in_words(wanted: Mapping[str, object]) -> list[str]:
    """State those parts of a filter that no caption does.

    >>> filter_in_words({"max_fdr": 0.05, "types": ["binds"], "top": 5, "direct": "by-rank"})
    ['FDR at most 0.05', 'type binds']
    """
    words = []
    for option, wording in _CRITERIA:
        if (value := wanted.get(option.name, option.default)) != option.default and value != []:
            words.append(wording.format(" or ".join(value) if isinstance(value, list) else value))
    return words
