"""The columns of a view that the page shows, in a biologist's words. It holds no others."""

from collections.abc import Iterable, Sequence
from typing import Any, get_args

import numpy as np
import pandas as pd

from cyplugin.model.experiment import Condition, Quantity
from cyplugin.views.colour_scales import Colouring
from cyplugin.views.columns import LARGEST
from cyplugin.views.view import View
from cyplugin.views.visual_properties import striped_conditions, styled_edges

_DIGITS = 4

_FACTS = {
    "measured_by": ("Measured by", "The antibody or site that gave the node its value."),
    "source_feature": ("Judged by", "The source's measurement that the verdict rests on."),
    "type": ("Type", "The kind of interaction."),
    "direct": ("Direct", "Whether the network has this edge itself."),
    "papers": ("Papers", "Its distinct papers or, for a route, those of its least studied step."),
    "databases": ("Databases", "The databases that have it, or that step."),
    "share": ("Share of signal", "How much of the source's signal meets this target first."),
    "passage_time": (
        "Passage time",
        "How many steps a random walk takes, on average, to get there.",
    ),
    "rank": ("Rank", "1 is the strongest."),
    "origin": ("Origin", "The network or annotation that the edge came from."),
    "gene_set": ("Gene set", "The set that both genes are in."),
}
_OF_VIEWS: tuple[Quantity, ...] = ("value", "activity", "changed", "verdict", "fdr")
_WORDS = _FACTS | {
    "value": ("log2 ratio", "The change in its own measurement."),
    "activity": ("Activity", "A t value, from how the regulator's targets changed."),
    "changed": ("Changed", "Whether the change counts as one."),
    "verdict": ("Verdict", "Whether the edge's sign agrees with the changes at its ends."),
    "fdr": ("FDR", "The false discovery rate: an adjusted p-value."),
    "p": ("p", "A p-value that is not adjusted."),
    "target_mean": ("Targets' mean", "The mean log2 ratio of its targets, each with its sign."),
    "score": ("Score", "How much more its genes changed than others."),
    "up": ("Up", "How many of its genes went up."),
    "down": ("Down", "How many of its genes went down."),
    "genes": ("Genes", "How many of its genes were measured."),
    "leading": ("Changed most", "Its genes with the largest changes."),
    "kind": ("Kind", "A transcription factor, a kinase or a phosphatase."),
    "assay": ("Judged by", "The table that has its targets."),
    "targets": ("Targets", "How many of its known targets were measured."),
    "leader": ("Leader", "The regulator that stands out, and that this one may only echo."),
    "pc1": ("PC1", ""),
    "pc2": ("PC2", ""),
    "signed_route": ("Route", ""),
    "id": ("ID", ""),
}


def facts(table: pd.DataFrame, names: Iterable[str] = tuple(_FACTS)) -> list[dict[str, Any]]:
    """Describe those of some columns that a table has. They are the same in every condition."""
    if "databases" in table:
        table = table.assign(databases=table["databases"].replace(";", ", ", regex=True))
    return [_column(name, plain(table[name])) for name in names if name in table]


def series(
    table: pd.DataFrame, conditions: Sequence[Condition], quantities: Iterable[Quantity] = _OF_VIEWS
) -> list[dict[str, Any]]:
    """Describe those of some quantities that have a column for each condition."""
    found = ((quantity, _by_condition(table, quantity, conditions)) for quantity in quantities)
    return [_column(quantity, cells) for quantity, cells in found if cells]


def _column(name: str, cells: object) -> dict[str, Any]:
    label, meaning = _WORDS[name]
    return {"name": name, "label": label, "help": meaning, "cells": cells}


def headings(table: pd.DataFrame, conditions: Sequence[Condition]) -> list[str]:
    """Word a table's columns.

    >>> headings(pd.DataFrame(columns=["gene_set", "fdr_log2FC"]), [Condition("log2FC")])
    ['Gene set', 'FDR']
    """

    def label(name: str) -> str:
        return _WORDS[name][0] if name in _WORDS else name[:1].upper() + name[1:].replace("_", " ")

    of_conditions = {
        its.column(quantity): label(quantity) + f", {its.title or its}" * (len(conditions) > 1)
        for its in conditions
        for quantity in get_args(Quantity)
    }
    return [of_conditions.get(name) or label(name) for name in map(str, table.columns)]


def in_order_of(conditions: Sequence[Condition], columns: Iterable[str]) -> list[str]:
    """Put each quantity's columns in the order of the conditions, and move no other.

    >>> in_order_of([Condition("2h"), Condition("12h")], ["fdr_12h", "fdr_2h", "genes"])
    ['fdr_2h', 'fdr_12h', 'genes']
    """
    names, moved = list(columns), dict[str, str]()
    for quantity in get_args(Quantity):
        wanted = [name for its in conditions if (name := its.column(quantity)) in names]
        moved.update(zip(sorted(wanted, key=names.index), wanted, strict=True))
    return [moved.get(name, name) for name in names]


def about_colours(view: View) -> str:
    """Say in a sentence what a view's colours mean for the genes in it."""
    colours = view.colouring
    if colours is None:
        return "A line's colour says which source it came from." * ("colour" in view.edges)
    if colours.value_limit is None:
        return "Purple lines join genes that rise and fall together, and green ones opposites."
    if view.edges.empty and not view.nodes["has_value"].any():
        return ""
    nodes = "Red went up and blue went down"
    if colours.contrast:
        nodes = "Red is higher in {} than in {}, and blue lower".format(*colours.contrast)
    if view.condition and view.nodes.filter([view.condition.column("activity")]).count().any():
        nodes += " (for a regulator, its activity as judged by its targets)"
    if stripes := striped_conditions(view):
        nodes += f", in stripes from {stripes[0].title} to {stripes[-1].title}"
    if "verdict" in styled_edges(view):
        return (
            f"{nodes}; a black line is a known link that the changes agree with, and an orange one "
            "a link that they contradict."
        )
    if view.edges[colours.edge_column].isna().all():
        return f"{nodes}."
    return (
        f"{nodes}; purple lines (high “flux”) run where raised genes cluster in the network, and "
        "green lines where lowered ones do."
    )


def about_flux(colours: Colouring) -> dict[str, str]:
    """Name the number by which edges are ordered."""
    if colours.contrast:
        meaning = "log2 of the flow in {}, over that in {}.".format(*colours.contrast)
        return {"label": "Differential flux", "help": meaning}
    if colours.edge_column == "correlation":
        return {"label": "Correlation", "help": "Pearson's r between the ends, across samples."}
    return {"label": "Relative flux", "help": "log2 of the flow, over that of a typical edge."}


def plain(column: pd.Series) -> list[Any]:
    """Return cells as JSON holds them, with no more digits than the page shows.

    >>> plain(pd.Series([1.2345678e-9, 123456.7, np.nan])), plain(pd.Series(["a", None]))
    ([1.235e-09, 123457.0, nan], ['a', None])
    """
    if column.dtype != np.float64:
        cells = column.to_numpy(dtype=object, copy=True)
        cells[column.isna().to_numpy()] = None
        return list(cells.tolist())
    numbers = column.to_numpy().clip(-LARGEST, LARGEST)
    size = np.log10(np.abs(numbers), out=np.zeros(len(numbers)), where=np.abs(numbers) > 0)
    scale = 10 ** np.clip(_DIGITS - 1 - np.floor(size), 0, 300)
    return list((np.round(numbers * scale) / scale).tolist())


def _by_condition(
    table: pd.DataFrame, quantity: Quantity, conditions: Sequence[Condition]
) -> dict[str, list[Any]]:
    """Return the cells of one quantity, for each condition that has it."""
    names = ((condition.name, condition.column(quantity)) for condition in conditions)
    return {name: plain(table[its]) for name, its in names if its in table and table[its].count()}
