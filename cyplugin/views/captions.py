"""The title and caption that are true of a filtered view."""

from collections.abc import Mapping
from typing import Any, get_args

from cyplugin.base.options import Option, filters
from cyplugin.base.wording import counted
from cyplugin.views.view import Side, View
from engine.base import Bools

_CRITERIA: tuple[tuple[Option[Any], str], ...] = (
    (filters.RANK, "rank up to {:g}"),
    (filters.MIN_FLUX, "relative flux from {:g}"),
    (filters.MAX_FLUX, "relative flux up to {:g}"),
    (filters.MAX_FDR, "FDR at most {:g}"),
    (filters.DIRECT, "direct edges: {}"),
    (filters.TYPES, "type {}"),
    (filters.CHANGED, "ends changed: {}"),
)


def title_of(view: View, sides: Mapping[Side, int]) -> str:
    """Name the end of the ranking that is shown."""
    if view.ends is None:
        return view.title
    shown = f"{next(iter(sides)).capitalize()} flux" if len(sides) == 1 else "Flux"
    return f"{shown}: {view.ends.network}"


def titles(view: View) -> set[str]:
    """List every title that a filter can give a view."""
    return {title_of(view, sides) for sides in ({}, *({side: 1} for side in get_args(Side)))}


def of_extremes(view: View, sides: Mapping[Side, int], ranked: int) -> list[str]:
    """Caption the highest or lowest of the `ranked` edges that a view holds."""
    taken = " and ".join(f"the {count:,} {side}" for side, count in sides.items())
    whole = counted(view.ends.total if view.ends else ranked, "edge")
    whose = "" if view.ends else "the view's "
    condition = f" in {view.colouring.title}" if view.colouring and view.conditions[1:] else ""
    return [f"{taken} of {whose}{whole}{condition}"]


def of_filtered(view: View, edges: Bools, centre: Bools | None, *, narrowed: bool) -> list[str]:
    """Count the edges, and admit it if the view lacks some of those around a `centre`."""
    count, filtered = counted(int(edges.sum()), "edge"), " after filtering" * narrowed
    if centre is None:
        return [count + filtered]
    caption = [f"{count} around {view.nodes['label'][centre].iloc[0]}{filtered}"]
    if "edge_count" in view.nodes:
        held, total = centre[view.pairs].sum(), int(view.nodes["edge_count"][centre].sum())
        if held < total:
            caption.append(f"only edges.tsv has all {total:,} of its edges")
    return caption


def in_words(wanted: Mapping[str, object]) -> list[str]:
    """State the conditions of a filter that no caption does.

    >>> in_words({"max_fdr": 0.05, "types": ["binds"], "top": 5, "direct": "by-rank"})
    ['FDR at most 0.05', 'type binds']
    """
    words = []
    for option, wording in _CRITERIA:
        if (value := wanted.get(option.name, option.default)) != option.default and value != []:
            words.append(wording.format(" or ".join(value) if isinstance(value, list) else value))
    return words
