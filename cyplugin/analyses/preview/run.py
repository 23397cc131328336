"""The public function, and what it returns."""

from dataclasses import dataclass
from typing import Unpack

from cyplugin.analyses.common.matching import matcher_for
from cyplugin.analyses.preview.offers import Offers, offers_of
from cyplugin.base.errors import InputError
from cyplugin.base.options.networks import NETWORK, OF_EDGES
from cyplugin.base.options.tables import OF_CONDITIONS, OF_ROWS, VALUES
from cyplugin.base.signatures import takes
from cyplugin.base.wording import as_columns
from cyplugin.inputs.experiment import node_values
from cyplugin.inputs.networks.reading import NetworkLike, as_network
from cyplugin.inputs.options import Reading
from cyplugin.inputs.tables.readers import ValuesLike, read_values, with_pandas
from cyplugin.model.cells import numeric_columns
from cyplugin.model.summary import Summary


@dataclass(frozen=True, repr=False)
class Preview:
    """What was understood, what stands in the way, and what there is to choose from."""

    summary: Summary
    problem: str | None
    sheets: list[str]
    keys: list[str]
    columns: list[str]
    controls: list[str]
    groups: list[str]
    samples: list[str]
    weights: list[str]

    def __repr__(self) -> str:
        problem = [("Problem", self.problem)] if self.problem else []
        return as_columns(self.summary.lines() + problem)


@takes(NETWORK, VALUES, *OF_CONDITIONS, *OF_ROWS, *OF_EDGES)
def preview(
    network: NetworkLike, values: "ValuesLike | None" = None, **reading: Unpack[Reading]
) -> Preview:
    """Match values to a network as an analysis would, without running it.

    Returns
    -------
    An object to print. It has the `summary` so far, the `problem` with the values if there is one,
    and the `sheets`, `keys`, `columns`, `controls`, `groups`, `samples` and `weights` to choose
    from.

    Examples
    --------
    >>> found = cyplugin.preview("network.sif", "table.csv")
    >>> found.problem, found.columns
    (None, ['invented_log2FC'])
    """
    network = as_network(network, reading)
    numeric, facts, problem = numeric_columns(network.nodes), None, None
    sheets, offers = list[str](), Offers(columns=numeric, controls=numeric)
    try:
        matcher = matcher_for(network, reading)
        network = matcher.network
        if values is not None:
            given = with_pandas({"samples": None, **reading, "values": values})
            values, reading["samples"] = given["values"], given["samples"]
            tables = read_values(given["values"])
            sheets = [found.sheet for found in tables if found.sheet]
            chosen = (found for found in tables if found.sheet == reading.get("sheet"))
            offers = offers_of(next(chosen, tables[0]), matcher, reading)
        data = node_values(matcher, values, reading)
        facts = data.facts if data else None
        network.require_direction()
    except InputError as error:
        problem = error.message
    return Preview(
        summary=Summary("preview", network.facts(), facts),
        problem=problem,
        sheets=sheets,
        weights=numeric_columns(network.edges),
        **vars(offers),
    )
