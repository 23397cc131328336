"""Measurements as log2 values on the nodes of a network."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from cyplugin import vocabulary
from cyplugin.cells import text
from cyplugin.errors import InputError, listing
from cyplugin.network import FileOrigin, Network
from cyplugin.options import Collapse, Scale, check_choice
from cyplugin.readers.files import Source
from cyplugin.readers.measurements import Table, ValuesLike, read_id_map, read_values
from cyplugin.summary import ValueFacts
from cyplugin.values.collapse import Collapsed, collapse, site_of
from cyplugin.values.conditions import Conditions, evident_conditions, read_conditions
from cyplugin.values.id_map import IdMap
from cyplugin.values.identifiers import DATE
from cyplugin.values.matching import Match, Matcher
from cyplugin.values.outcomes import outcomes
from engine.base import Bools, Floats, Ints


@dataclass(frozen=True)
class Reading:
    """What the user said about her table."""

    columns: str | Sequence[str] | None = None
    key: str | None = None
    sheet: str | None = None
    scale: Scale | None = None
    control: str | None = None
    id_map: Source | pd.DataFrame | None = None
    collapse: Collapse = "auto"

    def __post_init__(self) -> None:
        check_choice("collapse", self.collapse, Collapse)
        if self.scale is not None:
            check_choice("scale", self.scale, Scale)

    @cached_property
    def translator(self) -> IdMap | None:
        """The ID map, read once."""
        return None if self.id_map is None else IdMap(read_id_map(self.id_map))

    @property
    def map_file(self) -> FileOrigin | None:
        """The file of the ID map."""
        return self.translator.table.origin if self.translator else None

    @property
    def wanted(self) -> list[str]:
        """The columns that she named."""
        return [self.columns] if isinstance(self.columns, str) else list(self.columns or ())

    def parameters(self) -> dict[str, object]:
        """Return what `run.json` records of this."""
        named = ("key", "sheet", "scale", "control", "collapse")
        return {"columns": self.wanted} | {name: getattr(self, name) for name in named}


@dataclass(frozen=True)
class Values:
    """The measurements of a run."""

    network: Network
    reading: Reading
    match: Match
    table: Conditions
    collapsed: Collapsed

    @property
    def log2(self) -> Floats:
        """A row for each condition and a column for each node. NaN is no value."""
        return self.collapsed.values

    @cached_property
    def has_value(self) -> Bools:
        """Which nodes have a value in some condition."""
        return np.asarray(~np.isnan(self.log2).all(axis=0))

    @property
    def conditions(self) -> list[str]:
        """The names of the rows."""
        return self.table.names

    @property
    def origin(self) -> FileOrigin | None:
        """The table's file."""
        return self.match.table.origin

    @cached_property
    def labels(self) -> "pd.Index[str]":
        """The network's labels, or else the table's gene symbols, with any site that was chosen."""
        network, match, labels = self.network, self.match, self.network.labels
        column = vocabulary.first("label_column", match.table.cells.columns)
        if column not in (None, match.key) and labels is network.names:
            symbols = np.full(len(match.node_of), "", dtype=object)
            symbols[match.slots] = text(match.table.cells[column])[match.rows]
            symbols[symbols == "NA"] = ""
            labels = network.names_or(symbols[: len(labels)])
        if self.collapsed.measured_by is None:
            return labels
        pairs = zip(labels, self.collapsed.measured_by, strict=True)
        return pd.Index([f"{label} {site_of(variant)}".strip() for label, variant in pairs])

    def provenance(self, nodes: Ints | slice) -> dict[str, np.ndarray]:
        """Return the node table's `measured_by` column, if rows are antibodies or sites."""
        measured_by = self.collapsed.measured_by
        return {} if measured_by is None else {"measured_by": measured_by[nodes]}

    def share_a_row(self, first: Ints, second: Ints) -> Bools:
        """Mark the pairs of nodes that one row of the table feeds both."""
        match, used = self.match, self.collapsed.used
        links = match.node_of[match.slots[used]], match.rows[used]
        shape = len(self.network.nodes), len(match.identifiers)
        fed = sparse.csr_array((np.ones(used.sum()), links), shape=shape)
        return np.asarray(fed[first].multiply(fed[second]).sum(axis=1) > 0)

    def outcomes(self, nodes: Ints | slice) -> pd.DataFrame:
        """Say what became of every row, given the nodes that are in the result."""
        in_result = np.zeros(len(self.network.nodes), dtype=bool)
        in_result[nodes] = True
        return outcomes(
            self.match, self.collapsed, self.table.has_value, self.network.names, in_result
        )

    @cached_property
    def facts(self) -> ValueFacts:
        """How the table was matched and read."""
        match, used, translator = self.match, self.collapsed.used, self.reading.translator
        unmatched = match.unmatched
        fed = np.count_nonzero(np.bincount(match.slots[used]))
        return ValueFacts(
            table=match.table.name,
            rows=len(match.identifiers),
            key=match.key or None,
            node_column=match.node_column,
            id_map=translator.table.name if translator else None,
            matched_rows=int(match.matched.sum()),
            averaged_rows=int(used.sum() - fed),
            passed_over=int((~used & self.table.has_value[match.rows]).sum()),
            collapse=self.reading.collapse,
            nodes_with_a_value=int(self.has_value.sum()),
            unmatched_examples=list(dict.fromkeys(unmatched[:50]))[:5],
            dates=[name for name in unmatched if not name.isalnum() and DATE.fullmatch(name)][:50],
            looks_like_antibodies=self.collapsed.measured_by is not None
            and not translator
            and not any("|" in name for name in unmatched)
            and 3 * len(unmatched) > len(match.identifiers),
            conditions=self.conditions,
            cohort=self.table.cohort,
            scales=list(dict.fromkeys(self.table.scales)),
            scale_reason=self.table.reason,
            control=self.table.control,
        )


def node_values(network: Network, values: "ValuesLike | None", reading: Reading) -> Values | None:
    """Take values from a table or, with none, from the named node columns."""
    wanted = reading.wanted
    if values is not None:
        sheets = read_values(values, reading.sheet)
        match = _fitting_sheet(Matcher(network, reading.translator), sheets, reading)
    elif wanted:
        rows = np.arange(len(network.nodes))
        columns = Table(f"the nodes of {network.name}", network.nodes)
        match = Match(columns, "", "name", network.names.to_numpy(), rows, rows, rows)
    else:
        return None

    table = read_conditions(match.table, match.key, wanted, reading.scale, reading.control)
    how = reading.collapse if values is not None else "mean"
    collapsed = collapse(table, match, how)
    empty = ~np.isfinite(collapsed.values).any(axis=1)
    if empty.all() if table.cohort else empty.any():
        name = table.names[int(np.argmax(empty))]
        raise InputError(f"The column {name} has no value for any node of {network.name}.")
    return Values(network, reading, match, table, collapsed)


def _fitting_sheet(matcher: Matcher, sheets: list[Table], reading: Reading) -> Match:
    """Match the one sheet that has measurements for this network."""
    if len(sheets) == 1:
        return matcher.match(sheets[0], reading.key)
    fitting, problems = [], []
    for sheet in sheets:
        try:
            match = matcher.match(sheet, reading.key)
            evident_conditions(match.table, match.key, None)
            fitting.append(match)
        except InputError as problem:
            problems.append(problem)
    if len(fitting) > 1:
        names = listing((match.table.sheet for match in fitting), 30)
        raise InputError(f"Several sheets fit the network: {names}. Choose one with --sheet.")
    if not fitting:
        raise problems[0]
    return fitting[0]
