"""Describe the current network in Cytoscape, as a run would read it."""

from dataclasses import dataclass

from cyplugin.bridge.client import Cytoscape
from cyplugin.bridge.pull import pull
from cyplugin.cells import numeric_columns
from cyplugin.errors import listing
from cyplugin.summary import NetworkFacts, counted, network_lines


@dataclass(frozen=True)
class Report:
    """What `cyflux doctor` found."""

    url: str
    version: str
    network: NetworkFacts
    example_names: list[str]
    selected: int
    node_numbers: list[str]
    edge_numbers: list[str]

    def lines(self) -> list[tuple[str, str]]:
        """Return a heading and a sentence for each fact about the network."""
        return [
            *network_lines(self.network),
            ("Names", f"such as {listing(self.example_names)}"),
            ("Selected", counted(self.selected, "node")),
            ("--column", listing(self.node_numbers, 40) or "no node column holds numbers"),
            ("--weight", listing(self.edge_numbers, 40) or "no edge column holds numbers"),
        ]


def examine(cytoscape: Cytoscape) -> Report:
    """Pull the current network and report on it."""
    network = pull(cytoscape)
    assert network.selected is not None
    return Report(
        url=cytoscape.url,
        version=cytoscape.version,
        network=network.facts(),
        example_names=list(network.labels[:4]),
        selected=int(network.selected.sum()),
        node_numbers=numeric_columns(network.nodes),
        edge_numbers=numeric_columns(network.edges),
    )
