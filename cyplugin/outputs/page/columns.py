"""The columns of a view that the page shows, in a biologist's words. It holds no others."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from cyplugin.model.experiment import Condition, Quantity
from cyplugin.views.colour_scales import Colouring

_DIGITS = 4

_FACTS = {
    "measured_by": ("Measured by", "The antibody or site that gave the node its value."),
    "type": ("Type", "The kind of interaction."),
    "direct": ("Direct", "Whether the network has this edge itself."),
    "papers": ("Papers", "Its distinct papers or, for a route, those of its least studied step."),
    "databases": ("Databases", "The databases that have it, or that step."),
    "share": ("Share of signal", "How much of the source's signal meets this target first."),
    "passage_time": ("Steps", "How many steps a random walk takes, on average, to get there."),
    "rank": ("Rank", "1 is the strongest."),
    "origin": ("Origin", "The network or annotation that the edge came from."),
    "gene_set": ("Gene set", "The set that both genes are in."),
}
_SERIES: dict[Quantity, tuple[str, str]] = {
    "value": ("log2 ratio", "The measurement."),
    "activity": ("Activity", "A t value, from how the regulator's targets changed."),
    "changed": ("Changed", "Whether the change counts as one."),
    "verdict": ("Verdict", "Whether the edge's sign agrees with the changes at its ends."),
    "fdr": ("FDR", "The false discovery rate: an adjusted p-value."),
}


def facts(table: pd.DataFrame) -> list[dict[str, Any]]:
    """Describe the columns that are the same in every condition."""
    return [
        {"label": label, "help": meaning, "cells": plain(table[name])}
        for name, (label, meaning) in _FACTS.items()
        if name in table
    ]


def series(table: pd.DataFrame, conditions: Sequence[Condition]) -> list[dict[str, Any]]:
    """Describe the quantities that have a column for each condition."""
    return [
        {"label": label, "help": meaning, "cells": cells}
        for quantity, (label, meaning) in _SERIES.items()
        if (cells := _by_condition(table, quantity, conditions))
    ]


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
    numbers = column.to_numpy()
    size = np.log10(np.abs(numbers), out=np.zeros(len(numbers)), where=np.abs(numbers) > 0)
    scale = 10 ** np.clip(_DIGITS - 1 - np.floor(size), 0, 300)
    return list((np.round(numbers * scale) / scale).tolist())


def _by_condition(
    table: pd.DataFrame, quantity: Quantity, conditions: Sequence[Condition]
) -> dict[str, list[Any]]:
    """Return the cells of one quantity, for each condition that has it."""
    names = ((condition.name, condition.column(quantity)) for condition in conditions)
    return {name: plain(table[column]) for name, column in names if column in table}
