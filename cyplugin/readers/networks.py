"""Choose the reader for a network."""

import os
from dataclasses import replace
from typing import TYPE_CHECKING, Any, TypeAlias

import pandas as pd

from cyplugin.errors import InputError
from cyplugin.network import Network
from cyplugin.options import Direction
from cyplugin.readers.edge_table import from_edge_frame, read_edge_table
from cyplugin.readers.files import PathLike, read_file
from cyplugin.readers.graph import from_networkx
from cyplugin.readers.sif import read_sif

if TYPE_CHECKING:
    import networkx as nx

NetworkLike: TypeAlias = "Network | PathLike | pd.DataFrame | nx.Graph[Any]"


def read_network(
    source: NetworkLike, *, direction: Direction = "auto", transcriptional: bool | None = None
) -> Network:
    """Read a network from a file, a networkx graph or a DataFrame of edges.

    A file is an edge list, SIF or CX2, and may be gzipped. With `direction="auto"`, interaction
    types and headers decide which edges are directed. `transcriptional` says that all directed
    edges, or none, lead from a transcription factor to its target.

    >>> read_network(pd.DataFrame({"Kinase": ["ATM", "CHEK2"], "Substrate": ["CHEK2", "TP53"]}))
    <Network 'network': 3 nodes, 2 edges>
    """
    if isinstance(source, Network):
        network = source
    elif isinstance(source, pd.DataFrame):
        network = from_edge_frame(source, "network")
    elif isinstance(source, str | os.PathLike):
        network = _read_path(source)
    elif hasattr(source, "is_directed"):
        network = from_networkx(source)
    else:
        raise InputError("A network is a path, a networkx graph or a DataFrame of edges.")
    if direction != "auto":
        network = replace(network, direction=direction)
    if transcriptional is not None:
        network = replace(network, transcriptional=transcriptional)
    return network


def _read_path(path: PathLike) -> Network:
    file = read_file(path)
    if file.suffix == ".cx2":
        from cyplugin.readers.cx2 import read_cx2  # ndex2 is slow to import

        return read_cx2(file)
    if file.suffix == ".sif":
        return read_sif(file)
    other_formats = (".cys", ".cx", ".cyjs", ".json", ".graphml", ".xgmml", ".gpml", ".gml", ".xml")
    if file.suffix in other_formats:
        raise InputError(
            f"CyFlux reads edge lists, SIF and CX2, not {file.suffix} files. Open {file.name} "
            "in Cytoscape, then run CyFlux without a network file."
        )
    return read_edge_table(file)
