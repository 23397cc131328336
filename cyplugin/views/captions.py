"""Titles and captions that are true of what a view shows.

`outputs/page/script/captions.js` does the same in the browser, and a test holds it to this.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np

from cyplugin.base.options import Option, filters
from cyplugin.base.wording import counted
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
    taken = " and ".join(f"the {count:,} {side}" for side, count in counts.items())
    whole = counted(view.total or len(view.edges_by_flux("highest")), "edge")
    whose = "" if view.total else "the view's "
    condition = f" in {view.colouring.title}" if view.colouring and view.conditions[1:] else ""
    return [f"{taken} of {whose}{whole}{condition}"]


def links_caption(edges: Bools, rank: Floats, condition: Condition | None) -> str:
    """Caption the first links of a response map.

    `edges` marks those that are shown, and `rank` is NaN for any that is no link in this
    condition. The highest rank is taken as their number. `condition` is None if it is the only one.
    """
    count, total = int(np.isfinite(rank[edges]).sum()), int(np.nanmax(rank, initial=0))
    links = counted(total, "link") if total else "no link"
    some = f"the first {count:,} of " * (count < total)
    return f"{some}{links} between changes" + (f" in {condition.title}" if condition else "")


def filtered_caption(
    view: View, edges: Bools, centre: Bools | None, *, narrowed: bool
) -> list[str]:
    """Caption the `edges` that pass a filter.

    `centre` marks the nodes of the gene that was asked for, and the caption admits it if the view
    lacks some of their edges. `narrowed` says whether anything else was asked for.
    """
    count, filtered = counted(int(edges.sum()), "edge"), " after filtering" * narrowed
    if centre is None:
        return [count + filtered]
    caption = [f"{count} around {view.nodes['label'][centre].iloc[0]}{filtered}"]
    if "edge_count" in view.nodes:
        held, total = centre[view.pairs].sum(), int(view.nodes["edge_count"][centre].sum())
        if held < total:
            caption.append(f"only edges.tsv has all {total:,} of its edges")
    return caption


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
