"""Read an analysis's network and values, with what the user has fetched about genes."""

from cyplugin.inputs.experiment import node_values
from cyplugin.inputs.genes.id_map import IdMap
from cyplugin.inputs.genes.matching import Matcher
from cyplugin.inputs.genes.node_genes import NodeGenes
from cyplugin.inputs.networks.reading import NetworkLike, as_network
from cyplugin.inputs.networks.transcription import open_arrows, with_targets
from cyplugin.inputs.options import Reading
from cyplugin.inputs.tables.readers import ValuesLike, read_id_map
from cyplugin.model.network import Network
from cyplugin.model.values import Values
from cyplugin.resources.genes import genes_of, held, require_gene_table
from cyplugin.resources.networks import read_named
from cyplugin.resources.versions import note, using
from engine.base import silent

_FACTORS = "collectri"


def read_inputs(
    network: NetworkLike, values: "ValuesLike | None", reading: Reading
) -> tuple[Matcher, Values | None]:
    """Read a network and the values on it. The matcher holds the network, and the ID map."""
    matcher = matcher_for(network, reading)
    return matcher, matched_values(matcher, values, reading)


def matched_values(
    matcher: Matcher, values: "ValuesLike | None", reading: Reading
) -> Values | None:
    """Put values on the matcher's nodes. Refuse IDs that miss nodes for lack of the gene table."""
    data = node_values(matcher, values, reading)
    if data and data.facts.key and not matcher.id_map:
        identifiers, column = data.rows.identifiers, data.facts.node_column
        require_gene_table(data.network, column, data.has_value, data.facts.table, identifiers)
    return data


def matcher_for(network: NetworkLike, reading: Reading) -> Matcher:
    """Read a network, and the ID map that names will be matched through."""
    source = reading.get("id_map")
    id_map = None if source is None else IdMap(read_id_map(source))
    return matcher_of(as_network(network, reading), id_map)


def matcher_of(network: Network, id_map: IdMap | None = None) -> Matcher:
    """Prepare to match names to a network, some of whose arrows may then count as transcription."""
    genes = genes_of(network)
    return Matcher(_with_transcription(network, genes), id_map, genes)


def _with_transcription(network: Network, genes: NodeGenes | None) -> Network:
    """Let CollecTRI, if the user has it, say which of a pathway's arrows are transcriptional."""
    if not open_arrows(network).any() or not (copies := held([_FACTORS])):
        return network
    with using(silent):
        factors = read_named([_FACTORS], {}, with_companions=False)
    marked = with_targets(Matcher(network, None, genes), factors)
    if marked is not network:
        note(copies[0].version)
    return marked
