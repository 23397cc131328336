"""Describe the current network in Cytoscape, as a run would read it."""

from dataclasses import dataclass

from cyplugin.base.options import Option
from cyplugin.base.options.networks import WEIGHT
from cyplugin.base.options.tables import COLUMNS
from cyplugin.base.wording import Line, Message, counted, listing
from cyplugin.bridge.client import Cytoscape
from cyplugin.bridge.pull import pull
from cyplugin.model.cells import numeric_columns
from cyplugin.model.network.facts import NetworkFacts


@dataclass(frozen=True)
class Diagnosis:
    """What `cyflux doctor` found."""

    url: str
    version: str
    network: NetworkFacts
    example_names: list[str]
    selected: int
    node_numbers: list[str]
    edge_numbers: list[str]

    def lines(self) -> list[Line]:
        """Return a heading and a sentence for each fact about the network."""
        return [
            *self.network.lines(),
            ("Names", f"such as {listing(self.example_names)}"),
            ("Selected", counted(self.selected, "node")),
            ("Values", _offer(self.node_numbers, "node", COLUMNS)),
            ("Weights", _offer(self.edge_numbers, "edge", WEIGHT)),
        ]


def _offer(columns: list[str], kind: str, option: Option[None]) -> str:
    found = Message(option, f" can take {listing(columns, 40)}")
    return found if columns else f"no {kind} column holds numbers"


def examine(cytoscape: Cytoscape) -> Diagnosis:
    """Pull the current network and report on it."""
    network = pull(cytoscape.url)
    assert network.selected is not None
    return Diagnosis(
        url=cytoscape.url,
        version=cytoscape.version,
        network=network.facts(),
        example_names=list(network.labels[:4]),
        selected=int(network.selected.sum()),
        node_numbers=numeric_columns(network.nodes),
        edge_numbers=numeric_columns(network.edges),
    )
