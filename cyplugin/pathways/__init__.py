"""From a network as it was drawn to the network that it means. Files and pulls both pass here."""

from cyplugin import vocabulary
from cyplugin.errors import InputError
from cyplugin.network import Network
from cyplugin.pathways.diagram import has_notation, molecules, read_diagram
from cyplugin.pathways.expansion import expand


def as_meant(drawn: Network) -> Network:
    """Resolve anchors, groups, labels, repeated boxes and two-headed lines, if there are any."""
    network = expand(read_diagram(drawn)) if len(drawn.source) and has_notation(drawn) else drawn
    if len(network.source) == 0:
        if vocabulary.first("curated_column", drawn.nodes.columns):
            raise InputError(
                f"The pathway {drawn.name} has no interactions between its molecules, only boxes "
                "and drawn lines. It can still name the measured nodes of another network: "
                "give its file with --measured."
            )
        raise InputError(f"The network {drawn.name} has no edges.")
    return network


def molecule_names(drawn: Network) -> list[str]:
    """List what a network's boxes are called, but for its drawing aids."""
    return list(drawn.labels[molecules(drawn)])
