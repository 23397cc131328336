"""Read a network that is given by name, alone or joined with others."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from hashlib import sha256
from pathlib import Path
from typing import Any, Unpack

from cyplugin.base.options import Option
from cyplugin.base.options.networks import OF_COLUMNS, OF_EDGES
from cyplugin.base.signatures import takes
from cyplugin.inputs.files import File, read_file
from cyplugin.inputs.networks.merging import joined
from cyplugin.inputs.networks.reading import EdgeReading, NetworkLike, as_network
from cyplugin.model.network import Network
from cyplugin.model.network.interactions import Choices
from cyplugin.model.origins import FileOrigin, NamedOrigin
from cyplugin.resources import genes, string
from cyplugin.resources.cache import Copy
from cyplugin.resources.catalogue import RESOURCES, named, without_cutoff
from cyplugin.resources.names import Part, parts_of
from cyplugin.resources.parsed import parsed_network
from cyplugin.resources.tables import read_table
from cyplugin.resources.using import need, note, using
from engine.base import silent

SOURCE = Option(
    "source",
    Path,
    None,
    "Network",
    'A path, a name such as "omnipath+collectri", a networkx graph or a DataFrame of edges.',
)


@takes(SOURCE, *OF_EDGES)
def read_network(source: NetworkLike, **reading: Unpack[EdgeReading]) -> Network:
    """Read a network, for use in several analyses.

    A file is an edge table, a matrix, SIF, CX, CX2, cyjs, GraphML, XGMML, GPML or KGML, and may
    be gzipped. `interactions` is a dict such as `{"pd": "undirected"}`.

    Returns
    -------
    A `Network`, which any analysis takes. Its `nodes` and `edges` are DataFrames.

    Examples
    --------
    >>> edges = pd.DataFrame({"Kinase": ["ATM", "CHEK2"], "Substrate": ["CHEK2", "TP53"]})
    >>> cyplugin.read_network(edges)
    <Network 'network': 3 nodes, 2 edges>
    """
    return as_network(by_name(source, reading), reading)


def by_name(
    source: NetworkLike, reading: Mapping[str, Any], *, with_companions: bool = False
) -> NetworkLike:
    """Read a network if it is given by name, and return anything else as it is."""
    if isinstance(source, str | os.PathLike) and (parts := parts_of(source)):
        return read_named(parts, reading, with_companions=with_companions)
    if isinstance(source, Network) and isinstance(origin := source.origin, NamedOrigin):
        if with_companions and not origin.with_companions and _companions(origin.parts):
            parts = [p if isinstance(p, str) else read_file(str(p.path)) for p in origin.parts]
            whole = read_named(parts, asdict(source.choices), with_companions=True)
            return replace(whole, choices=source.choices)
        for version in origin.versions:
            note(version)
    return source


def read_named(
    parts: Sequence[Part], reading: Mapping[str, Any], *, with_companions: bool
) -> Network:
    """Read and join the parts. Of `reading`, only the columns count, which are those of files."""
    everything = [*parts, *_companions(parts) * with_companions]
    copies = {name: need(name) for part in everything for name in _needed(part)}
    columns: Any = {option.name: reading.get(option.name) for option in OF_COLUMNS}

    def join() -> Network:
        networks = [_read(part, copies, columns) for part in everything]
        name = " + ".join(network.name for network in networks[: len(parts)])
        return joined(name, networks, list(map(genes.genes_of, networks)))

    versions = {name: copy.version for name, copy in copies.items()}
    if len(everything) == 1:
        network = _read(parts[0], copies, columns)
    elif any(isinstance(part, File) or without_cutoff(part) not in RESOURCES for part in parts):
        with using(silent) as use:
            network = _with_columns(join(), Choices(**columns))
        for version in use.used.values():
            note(versions.setdefault(version.name, version))
    else:
        label = "joined-" + sha256(repr([parts, everything]).encode()).hexdigest()[:8]
        gene_table = genes.held(genes.PARTS)
        network = parsed_network(label, [*copies.values(), *gene_table], join)
        for copy in gene_table:
            note(versions.setdefault(copy.version.name, copy.version))
    asked = tuple(part.origin if isinstance(part, File) else part for part in parts)
    return replace(network, origin=NamedOrigin(asked, with_companions, (*versions.values(),)))


def _companions(parts: Sequence[Part | FileOrigin]) -> list[str]:
    """List the networks that go with those asked for."""
    asked = [named(without_cutoff(part)) for part in parts if isinstance(part, str)]
    names = dict.fromkeys(name for resource in asked for name in resource.companions)
    return [name for name in names if name not in parts and RESOURCES[name].kind == "network"]


def _needed(part: Part) -> list[str]:
    if isinstance(part, File):
        return []
    return [string.NAME, string.NAMES] if without_cutoff(part) == string.NAME else [part]


def _read(part: Part, copies: Mapping[str, Copy], columns: Any) -> Network:
    if isinstance(part, File):
        return as_network(part, columns)
    copy = copies[without_cutoff(part)]
    if copy.version.name == string.NAME:
        return string.read_string(copy, copies[string.NAMES], string.cutoff_in(part))
    if part not in RESOURCES:  # it may have a drawing, which only its file holds
        return as_network(copy.read(), {})
    return read_table(copy)


def _with_columns(network: Network, chosen: Choices) -> Network:
    """Call the joined types and signs by the names that the user gave for the files."""
    names = {"interaction": chosen.type_column, "sign": chosen.sign_column}
    new = {old: name for old, name in names.items() if name not in (None, old)}
    edges = network.edges.drop(columns=[*new.values()], errors="ignore").rename(columns=new)
    return replace(network, edges=edges, choices=chosen)
