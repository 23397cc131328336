"""`preview`: how a run would read its inputs, before any work is done."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from cyplugin.cells import numeric_columns
from cyplugin.errors import InputError
from cyplugin.readers.measurements import ValuesLike, read_values
from cyplugin.readers.networks import NetworkLike, read_network
from cyplugin.summary import Summary, as_columns
from cyplugin.values import Reading, node_values
from cyplugin.values.matching import Matcher


@dataclass(frozen=True, repr=False)
class Preview:
    """What was understood, what stands in the way, and what there is to choose from."""

    summary: Summary
    problem: str | None
    sheets: list[str]
    keys: list[str]
    columns: list[str]
    weights: list[str]

    def __repr__(self) -> str:
        problem = [("Problem", self.problem)] if self.problem else []
        return as_columns(self.summary.lines() + problem)


def preview(network: NetworkLike, values: "ValuesLike | None" = None, **reading: Any) -> Preview:
    """Match values to a network as `reduce` and `flux` would, with the same options for values.

    A problem with the values is returned, not raised, along with the choices that could mend it.
    """
    network, how = read_network(network), Reading(**reading)
    sheets: list[str] = []
    table, facts, problem = network.nodes, None, None
    try:
        if values is not None:
            tables = read_values(values)
            sheets = [found.sheet for found in tables if found.sheet]
            chosen = next((found for found in tables if found.sheet == how.sheet), tables[0])
            table = chosen.cells
            with suppress(InputError):  # it may have its genes in columns
                table = Matcher(network, how.translator).match(chosen, how.key).table.cells
        data = node_values(network, values, how)
        facts = data.facts if data else None
    except InputError as error:
        problem = str(error)
    return Preview(
        summary=Summary("preview", network.facts(), facts, None, None),
        problem=problem,
        sheets=sheets,
        keys=[] if values is None else list(table.columns),
        columns=numeric_columns(table),
        weights=numeric_columns(network.edges),
    )
