"""Choose the reader for a network."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any, TypeAlias, TypedDict

import pandas as pd

from cyplugin.base.errors import InputError
from cyplugin.base.options.networks import OF_EDGES, SOURCE_COLUMN, TARGET_COLUMN, Direction
from cyplugin.base.wording import say
from cyplugin.inputs.files import File, Source, is_file, read_file
from cyplugin.inputs.networks import conventions
from cyplugin.inputs.networks.complexes import open_complexes
from cyplugin.inputs.networks.cyjs import read_cyjs
from cyplugin.inputs.networks.edge_table import from_edge_frame, read_edge_table
from cyplugin.inputs.networks.elements import (
    THEN_PULL,
    damage_errors,
    damaged_error,
    from_networkx,
    xml_root,
)
from cyplugin.inputs.networks.gpml import read_gpml
from cyplugin.inputs.networks.graphml import read_graphml
from cyplugin.inputs.networks.kgml import read_kgml
from cyplugin.inputs.networks.sif import read_sif
from cyplugin.inputs.networks.transcription import with_factors
from cyplugin.inputs.networks.xgmml import read_xgmml
from cyplugin.inputs.pathways.expansion import as_meant
from cyplugin.model.network import Network
from cyplugin.model.network.interactions import Choices

if TYPE_CHECKING:
    import networkx as nx

NetworkLike: TypeAlias = "Network | Source | pd.DataFrame | nx.Graph[Any]"

JSON_SUFFIXES = (".cx", ".cx2", ".cyjs", ".json")
XML_SUFFIXES = (".gpml", ".graphml", ".kgml", ".xgmml", ".xml")
_XML_READERS = {
    "Pathway": read_gpml,
    "pathway": read_kgml,
    "graphml": read_graphml,
    "graph": read_xgmml,
}


class EdgeReading(TypedDict, total=False):
    """How to read a network's edges."""

    direction: Direction
    interactions: Mapping[str, str] | None
    transcriptional: bool | None
    source_column: str | None
    target_column: str | None
    type_column: str | None
    sign_column: str | None


def as_network(source: NetworkLike, reading: EdgeReading) -> Network:
    """Read `source` with the edge options in `reading`, or apply those to a `Network`."""
    given: dict[str, Any] = dict(reading)
    said = {o.name: given[o.name] for o in OF_EDGES if given.get(o.name) not in (None, o.default)}
    if isinstance(source, Network):
        return _corrected(source, replace(source.choices, **said))
    choices = Choices(**said)
    if isinstance(source, pd.DataFrame):
        network = from_edge_frame(source, choices)
    elif is_file(source):
        network = read_as_drawn(read_file(source), choices)
    elif hasattr(source, "is_directed"):
        network = from_networkx(source)
    else:
        raise InputError("A network is a path, a networkx graph or a DataFrame of edges.")
    return understood(_corrected(network, choices))


def understood(network: Network, groups: Iterable[list[int]] = ()) -> Network:
    """Apply layouts, expand groups and complexes, and detect a network of transcription factors.

    `groups` has the rows in each of Cytoscape's own groups, for a network that was pulled.
    """
    network = conventions.with_chemicals(conventions.recognised(network))
    network = as_meant(conventions.pointing_forward(network), groups)
    return with_factors(open_complexes(network))


def _corrected(network: Network, choices: Choices) -> Network:
    """Return the network with the user's `choices` for its edges."""
    before = network.choices
    if choices == before:
        return network
    if (choices.source_column, choices.target_column) != (
        before.source_column,
        before.target_column,
    ):
        raise InputError(
            f"The edges of {network.name} already have their ends. ",
            say("{} and {} are for reading an edge table.", SOURCE_COLUMN, TARGET_COLUMN),
        )
    network = replace(network, choices=choices)
    if choices.type_column != before.type_column and (types := network.interactions.type_column):
        return conventions.in_active_voice(network, types)
    return network


def read_as_drawn(file: File, choices: Choices | None = None) -> Network:
    """Read a file's nodes and edges as they stand, drawing aids included."""
    if file.suffix in (".cys", ".gml", ".owl", ".sbml"):
        raise InputError(
            f"CyFlux cannot read a {file.suffix} file. Open {file.name} in Cytoscape, {THEN_PULL}."
        )
    if file.suffix == ".sif":
        return read_sif(file, choices or Choices())
    if file.suffix not in JSON_SUFFIXES + XML_SUFFIXES:
        return read_edge_table(file, choices or Choices())
    with damage_errors(file):
        return _read_json(file) if file.suffix in JSON_SUFFIXES else _read_xml(file)


def _read_json(file: File) -> Network:
    document = json.loads(file.text())
    if isinstance(document, dict):
        return read_cyjs(file, document)
    # ndex2 is slow to import.
    from ndex2.exceptions import NDExError

    from cyplugin.inputs.networks.cx import read_cx, read_cx2

    try:
        return (read_cx2 if "CXVersion" in document[0] else read_cx)(file, document)
    except NDExError:
        raise damaged_error(file) from None


def _read_xml(file: File) -> Network:
    root = xml_root(file)
    kind = root.tag.rpartition("}")[2]
    if kind not in _XML_READERS:
        raise InputError(
            f"{file.name} holds <{kind[:40]}>, not GPML, KGML, GraphML or XGMML. If Cytoscape "
            f"can open it, do that, {THEN_PULL}."
        )
    return _XML_READERS[kind](file, root)
