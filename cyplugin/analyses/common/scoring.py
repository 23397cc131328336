"""Score a whole network, and make its table and summary."""

from itertools import compress
from typing import TypeVar

import pandas as pd

from cyplugin.analyses.common.matching import read_inputs
from cyplugin.analyses.common.scored import ScoredNetwork
from cyplugin.analyses.reduce import REDUCE
from cyplugin.base.errors import InputError
from cyplugin.base.options import Progress
from cyplugin.base.options.tables import COLUMNS, SAMPLES, VALUES
from cyplugin.base.wording import counted, listing, say
from cyplugin.inputs.networks.reading import NetworkLike
from cyplugin.inputs.options import Reading
from cyplugin.inputs.tables.readers import ValuesLike
from cyplugin.model.cells import numeric_columns
from cyplugin.model.flux_scores import Shuffles, score
from cyplugin.model.matches import MatchedExperiment
from cyplugin.model.network import Network
from cyplugin.model.summary import Summary
from cyplugin.model.values import Values

_Data = TypeVar("_Data", Values, MatchedExperiment)


def conditions_of(network: NetworkLike, values: "ValuesLike | None", reading: Reading) -> Values:
    """Read the inputs, which must give values in a few conditions."""
    matcher, data = read_inputs(network, values, reading)
    return with_conditions(matcher.network, data)


def with_conditions(network: Network, data: _Data | None) -> _Data:
    """Refuse to go on with no values, or with those of a cohort."""
    if data is None:
        numeric = numeric_columns(network.nodes)
        offer = f" The nodes have numbers in {listing(numeric, 40)}." if numeric else ""
        raise InputError(
            say(
                "CyFlux needs values: give a table with {}, or node columns with {}{}",
                VALUES,
                COLUMNS,
                f".{offer}",
            ),
        )
    if data.facts.cohort:
        raise InputError(
            f"{data.facts.table} is a cohort of {len(data.conditions):,} samples. ",
            say(
                "Group them with {}, choose some with {}, or use {} for correlations.",
                SAMPLES,
                COLUMNS,
                REDUCE,
            ),
        )
    return data


def score_network(
    data: Values,
    weight: str | None,
    shown: int,
    restart: float,
    progress: Progress,
    shuffles: Shuffles | None = None,
) -> ScoredNetwork:
    """Walk the network, with its transcriptional edges reversed."""
    network = data.network
    arcs = network.arrays(weight, reverse_transcription=True)
    scores = score(arcs, data, shown, restart, progress, shuffles)
    nodes = pd.DataFrame({"name": network.names} | data.provenance())
    nodes = nodes.join([scores.node_columns(), data.change_columns()])
    return ScoredNetwork(network, data, nodes, scores)


def edge_table(scored: ScoredNetwork) -> pd.DataFrame:
    """Make `edges.tsv`."""
    network, names = scored.network, scored.network.names
    ends = {"source": names.array[network.source], "target": names.array[network.target]}
    table = pd.DataFrame(ends, copy=False)
    if type_column := network.interactions.type_column:
        table["interaction"] = network.edges[type_column]
    if scored.references is not None:
        table["references"] = scored.references
    return table.join(scored.scores.edge_columns())


def summary_of(command: str, scored: ScoredNetwork, weight: str | None) -> Summary:
    """Summarise the inputs and the scores."""
    network, scores = scored.network, scored.scores
    facts = scores.facts(reversed_edges=int(network.interactions.transcriptional.sum()))
    unscored = len(network.edges) - facts.scored
    notes = [f"No flux for {counted(unscored, 'edge')} of weight 0."] if unscored else []
    if flat := list(compress(scores.conditions, ~scored.data.varying)):
        notes.append(f"No node stands out in {listing(flat)}, so no edge is highest or lowest.")
    return Summary(
        command,
        network.facts(weight),
        scored.data.facts,
        flux=facts,
        notes=notes,
        analyses=scores.analyses(),
    )
