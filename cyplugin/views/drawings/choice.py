"""Whether a network's own drawing is painted."""

from contextlib import suppress

from cyplugin.base.errors import CytoscapeError, InputError
from cyplugin.base.limits import MAX_DRAWING, MAX_VIEW_EDGES
from cyplugin.base.options.delivery import KEEP_LAYOUT
from cyplugin.inputs.pathways.diagram import is_diagram
from cyplugin.model.drawing import Drawing
from cyplugin.model.network import Network
from cyplugin.views.drawings.rows import as_drawn

_MOST_NODES, _MOST_EDGES, _MOST_EDGES_PER_NODE = 500, 1_000, 3
"""Beyond these a network is a hairball, unless a curator drew it."""


def drawing_for(network: Network, keep_layout: bool | None) -> Drawing | None:
    """Return the drawing to paint. Unless the user has chosen, that is one which can be read."""
    drawn, load = as_drawn(network).network, network.load_drawing
    nodes, edges = len(drawn.nodes), len(drawn.edges)
    if keep_layout:
        if load is None:
            advice = " needs a network in Cytoscape, or a file with positions."
            raise InputError(f"{network.name} has no drawing to keep. ", KEEP_LAYOUT, advice)
        if nodes + edges >= MAX_DRAWING:
            raise InputError(KEEP_LAYOUT, f" works below {MAX_DRAWING:,} nodes and edges together.")
        return load()
    is_clear = nodes <= _MOST_NODES and edges <= min(_MOST_EDGES, _MOST_EDGES_PER_NODE * nodes)
    if (
        keep_layout is None
        and load
        and (is_clear or (is_diagram(drawn) and edges <= MAX_VIEW_EDGES))
    ):
        with suppress(InputError, CytoscapeError):  # it has no view, or is no longer open
            drawing = load()
            is_laid_out = 2 * len({box.centre for box in drawing.nodes.values()}) > nodes
            return drawing if is_laid_out else None
    return None
