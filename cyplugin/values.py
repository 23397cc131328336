"""Measurements as log2 ratios on the nodes of a network."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from cyplugin import vocabulary
from cyplugin.cells import find_column, numeric_columns, text, to_numbers
from cyplugin.errors import InputError, listing
from cyplugin.matching import Match, match_table
from cyplugin.network import FileOrigin, Network
from cyplugin.options import MAX_CONDITIONS, Scale, check_choice
from cyplugin.readers.measurements import Table, ValuesLike, read_values
from cyplugin.summary import ValueFacts
from engine.base import Floats

_TO_LOG2 = {"log2": 1.0, "log10": np.log2(10), "ln": np.log2(np.e)}
_MAX_LOG2 = 100


@dataclass(frozen=True)
class Values:
    """A row of log2 ratios for each condition and a column for each node; NaN is no value."""

    log2: Floats
    labels: "pd.Index[str]"
    """The network's labels, or the table's gene symbols where the network has none."""
    facts: ValueFacts
    origin: FileOrigin | None

    @property
    def conditions(self) -> list[str]:
        """The names of the rows."""
        return self.facts.conditions


def node_values(
    network: Network,
    values: "ValuesLike | None",
    *,
    columns: str | Sequence[str] | None,
    key: str | None,
    scale: Scale | None,
    control: str | None,
) -> Values | None:
    """Take values from a table or, with none, from the named node columns."""
    wanted = [columns] if isinstance(columns, str) else list(columns or ())
    if scale is not None:
        check_choice("scale", scale, Scale)
    if values is not None:
        table = read_values(values)
        match = match_table(network, table, key)
    elif wanted:
        table = Table(f"the nodes of {network.name}", network.nodes)
        rows = np.arange(len(network.nodes))
        match = Match("name", "name", rows, rows, np.array([]))
    else:
        return None

    control = control and find_column(table.cells, control, table.name)
    found = [find_column(table.cells, name, table.name) for name in wanted]
    conditions = list(dict.fromkeys(found)) or _evident_conditions(table, match.key, control)
    if len(conditions) > MAX_CONDITIONS:
        raise InputError(
            f"{table.name} has {len(conditions):,} columns of values, and the limit is "
            f"{MAX_CONDITIONS}. Choose conditions with --column."
        )
    used = [*conditions, control] if control else conditions
    numbers = {name: to_numbers(table.cells[name]) for name in used}
    scales, reason = _scales(numbers, scale)
    log2 = np.array([_log2(name, numbers[name], scales[name]) for name in used])
    with np.errstate(invalid="ignore"):  # zero against zero has no ratio
        on_nodes = _on_nodes(log2[:-1] - log2[-1] if control else log2, match)
    for name, row in zip(conditions, on_nodes, strict=True):
        if not np.isfinite(row).any():
            raise InputError(f"The column {name} has no value for any node of {network.name}.")

    matched_rows = int((match.row_group >= 0).sum())
    facts = ValueFacts(
        table=table.name,
        rows=len(table.cells),
        key=None if values is None else match.key,
        node_column=match.node_column,
        matched_rows=matched_rows,
        averaged_rows=matched_rows - match.identifiers,
        nodes_with_a_value=int((~np.isnan(on_nodes)).any(axis=0).sum()),
        unmatched_examples=list(match.unmatched[:5]),
        conditions=conditions,
        scales=[scales[name] for name in conditions],
        scale_reason=reason,
        control=control,
    )
    return Values(on_nodes, _labels(network, table, match), facts, table.origin)


def _evident_conditions(table: Table, key: str, control: str | None) -> list[str]:
    """Choose the fold changes if columns are named so, else all numbers but statistics and IDs."""
    numeric = [name for name in numeric_columns(table.cells) if name not in (key, control)]
    plain = [
        name
        for name in numeric
        if not vocabulary.is_a("statistic_column", name)
        and not vocabulary.is_a("identifier_column", name)
        and not _counts_rows(name, table.cells[name])
    ]
    conditions = [name for name in plain if vocabulary.is_a("fold_change_column", name)] or plain
    if not conditions:
        others = f" Its numbers are in {listing(numeric)}; choose with --column." if numeric else ""
        raise InputError(f"{table.name} has no column that looks like a measurement.{others}")
    return conditions


def _counts_rows(name: str, cells: pd.Series) -> bool:
    """Tell the row numbers that R and pandas write in an unnamed first column."""
    return name in ("column 1", "Unnamed: 0", "X") and all(map(str.isdigit, text(cells)))


def _scales(numbers: dict[str, Floats], given: Scale | None) -> tuple[dict[str, Scale], str]:
    """Return each column's scale, and what settled it: "option", "name" or "assumed"."""
    if given:
        return dict.fromkeys(numbers, given), "option"
    stated = {name: vocabulary.stated_scale(name) for name in numbers}
    unknown = [name for name in numbers if not stated[name]]
    positive = [name for name in unknown if not (numbers[name] < 0).any()]
    # A column of zeros, such as time 0 against itself, fits beside log ratios.
    if positive and (positive == unknown or any(np.nansum(numbers[name]) for name in positive)):
        raise InputError(
            f"No value in {listing(positive)} is negative, so they could be ratios or logarithms. "
            "Say which with --scale ratio or --scale log2, or choose columns with --column."
        )
    return {
        name: scale or "log2" for name, scale in stated.items()
    }, "assumed" if unknown else "name"


def _log2(name: str, numbers: Floats, scale: Scale) -> Floats:
    if scale == "ratio":
        if (numbers < 0).any():
            raise InputError(
                f"The column {name} is read as ratios, but has negative values such as "
                f"{np.nanmin(numbers):g}. If they are logarithms, say so with --scale log2."
            )
        with np.errstate(divide="ignore"):
            log2 = np.log2(numbers)
    else:
        log2 = numbers * _TO_LOG2[scale]
    extreme = np.isfinite(log2) & (np.abs(log2) > _MAX_LOG2)
    if extreme.any():
        raise InputError(
            f"The column {name} is read as {scale}, but {numbers[extreme][0]:g} would be a change "
            "of more than 1e30-fold. Check --scale; for abundances, add --control."
        )
    return np.asarray(log2)


def _on_nodes(log2: Floats, match: Match) -> Floats:
    """Average the rows of each identifier, and give each node its own."""
    rows = match.row_group >= 0
    means = np.full((len(log2), match.identifiers + 1), np.nan)
    for values, mean in zip(log2[:, rows], means, strict=True):
        present = ~np.isnan(values)
        group = match.row_group[rows][present]
        mean[:] = np.bincount(group, values[present], len(mean)) / np.bincount(
            group, None, len(mean)
        )
    return means[:, match.node_group]


def _labels(network: Network, table: Table, match: Match) -> "pd.Index[str]":
    column = vocabulary.first("label_column", table.cells.columns)
    if column in (None, match.key) or network.labels is not network.names:
        return network.labels
    symbols = np.full(match.identifiers + 1, "", dtype=object)
    symbols[match.row_group] = text(table.cells[column])
    symbols[-1] = ""
    symbols[symbols == "NA"] = ""
    return network.names_or(symbols[match.node_group])
