"""Choose the reader for a network."""

import json
from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any, TypeAlias

import pandas as pd
from defusedxml import DefusedXmlException, ElementTree

from cyplugin.errors import InputError
from cyplugin.network import Network
from cyplugin.options import Direction
from cyplugin.pathways import as_meant
from cyplugin.readers.cyjs import read_cyjs
from cyplugin.readers.edge_table import from_edge_frame, read_edge_table
from cyplugin.readers.files import File, Source, is_file, read_file
from cyplugin.readers.gpml import read_gpml
from cyplugin.readers.graph import from_networkx
from cyplugin.readers.graphml import read_graphml
from cyplugin.readers.sif import read_sif
from cyplugin.readers.xgmml import read_xgmml

if TYPE_CHECKING:
    import networkx as nx

NetworkLike: TypeAlias = "Network | Source | pd.DataFrame | nx.Graph[Any]"

JSON_SUFFIXES = (".cx", ".cx2", ".cyjs", ".json")
XML_SUFFIXES = (".gpml", ".graphml", ".xgmml", ".xml")
_XML_READERS = {"Pathway": read_gpml, "graphml": read_graphml, "graph": read_xgmml}
_DAMAGE = (
    ValueError,
    LookupError,
    TypeError,
    AttributeError,
    OverflowError,
    RecursionError,
    SyntaxError,
)


def read_network(
    source: NetworkLike,
    *,
    direction: Direction = "auto",
    transcriptional: bool | None = None,
    interactions: Mapping[str, str] | None = None,
) -> Network:
    """Read a network from a file, a networkx graph or a DataFrame of edges.

    A file is an edge table, SIF, CX, CX2, cyjs, GraphML, XGMML or GPML, and may be gzipped. With
    `direction="auto"`, interaction types and headers decide which edges are directed.
    `transcriptional` says that all directed edges, or none, lead from a transcription factor to
    its target. `interactions` overrides single types, as in `{"pd": "undirected"}`.

    >>> read_network(pd.DataFrame({"Kinase": ["ATM", "CHEK2"], "Substrate": ["CHEK2", "TP53"]}))
    <Network 'network': 3 nodes, 2 edges>
    """
    if isinstance(source, Network):
        network = source
    elif isinstance(source, pd.DataFrame):
        network = as_meant(from_edge_frame(source, "network"))
    elif is_file(source):
        network = as_meant(read_as_drawn(read_file(source)))
    elif hasattr(source, "is_directed"):
        network = as_meant(from_networkx(source))
    else:
        raise InputError("A network is a path, a networkx graph or a DataFrame of edges.")
    said: dict[str, Any] = {
        "direction": None if direction == "auto" else direction,
        "transcriptional": transcriptional,
        "interactions": interactions or None,
    }
    choices = replace(network.choices, **{k: v for k, v in said.items() if v is not None})
    return network if choices == network.choices else replace(network, choices=choices)


def read_as_drawn(file: File) -> Network:
    """Read a file's nodes and edges as they stand, drawing aids included."""
    if file.suffix in (".cys", ".gml", ".owl", ".sbml", ".kgml"):
        raise InputError(
            f"CyFlux cannot read a {file.suffix} file. Open {file.name} in Cytoscape, then run "
            "CyFlux without a network file."
        )
    if file.suffix == ".sif":
        return read_sif(file)
    if file.suffix not in JSON_SUFFIXES + XML_SUFFIXES:
        return read_edge_table(file)
    try:
        return _read_json(file) if file.suffix in JSON_SUFFIXES else _read_xml(file)
    except InputError:
        raise
    except DefusedXmlException:
        raise InputError(
            f"{file.name} declares XML entities, which CyFlux does not read."
        ) from None
    except _DAMAGE:
        raise _damaged(file) from None


def _read_json(file: File) -> Network:
    document = json.loads(file.text())
    if isinstance(document, dict):
        return read_cyjs(file, document)
    # ndex2 is slow to import.
    from ndex2.exceptions import NDExError

    from cyplugin.readers.cx import read_cx
    from cyplugin.readers.cx2 import read_cx2

    try:
        return (read_cx2 if "CXVersion" in document[0] else read_cx)(file, document)
    except NDExError:
        raise _damaged(file) from None


def _read_xml(file: File) -> Network:
    root = ElementTree.fromstring(file.text().lstrip())
    kind = root.tag.rpartition("}")[2]
    if kind not in _XML_READERS:
        raise InputError(
            f"{file.name} holds <{kind[:40]}>, not a GPML, GraphML or XGMML network. If Cytoscape "
            "can open it, do that, then run CyFlux without a network file."
        )
    return _XML_READERS[kind](file, root)


def _damaged(file: File) -> InputError:
    return InputError(f"{file.name} is damaged or cut short, or is not a {file.suffix} file.")
