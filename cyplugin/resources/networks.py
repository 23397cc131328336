"""Read a network that is given by name, such as "omnipath", or as names and files joined by +."""

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from functools import partial
from hashlib import sha256
from pathlib import Path
from typing import Any, Unpack

from cyplugin.base.errors import DownloadError, InputError
from cyplugin.base.options import Option
from cyplugin.base.options.networks import OF_COLUMNS, OF_EDGES
from cyplugin.base.signatures import takes
from cyplugin.inputs.files import File, PathLike, read_file
from cyplugin.inputs.networks.conventions import as_laid_out
from cyplugin.inputs.networks.layouts import LAYOUTS
from cyplugin.inputs.networks.merging import joined
from cyplugin.inputs.networks.reading import (
    EdgeReading,
    NetworkLike,
    as_network,
    read_as_drawn,
    understood,
)
from cyplugin.model.experiment import Features
from cyplugin.model.network import Network
from cyplugin.model.network.interactions import Choices
from cyplugin.model.origins import FileOrigin, NamedOrigin
from cyplugin.resources import genes, string
from cyplugin.resources.cache import CachedFile
from cyplugin.resources.catalogue import (
    GROUPS,
    RESOURCES,
    Resource,
    find,
    named,
    suggestion,
    without_cutoff,
)
from cyplugin.resources.parsed import parsed_network
from cyplugin.resources.versions import cached, is_rerun, note, require, using
from engine.base import silent

Part = str | File
"""A resource by its name, or a file."""

_MOST_PIECES = 50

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
    """Read `source` if it names public networks, and return any other source unchanged.

    `reading` has the edge options. `with_companions` adds the networks that the catalogue lists as
    companions, such as OmniPath's sites.
    """
    if isinstance(source, str | os.PathLike) and (parts := split_name(source)):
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
    """Read the `parts` of a name, and join them into one network.

    Of the edge options in `reading`, only the column names are used, and only for files.
    `with_companions` is as in `by_name`.
    """
    copies = {name: require(name) for part in parts for name in _needed(part)}
    companions, unreachable = _fetch_companions(_companions(parts) if with_companions else [])
    everything = [*parts, *companions]
    copies |= companions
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
    origin = NamedOrigin(asked, with_companions, (*versions.values(),), unreachable)
    lacks = (f"without {RESOURCES[name].title}, which could not be fetched" for name in unreachable)
    return replace(network, origin=origin, read_as=(*network.read_as, *lacks))


def _fetch_companions(names: list[str]) -> tuple[dict[str, CachedFile], dict[str, str]]:
    """Return the companions that can be had, and the error message of each that cannot.

    Whether the run can do without one depends on its table: see `require_companions`. A rerun takes
    only those that the first run had.
    """
    copies, unreachable = {}, {}
    for name in names:
        try:
            if copy := cached(name) if is_rerun() else require(name):
                copies[name] = copy
        except DownloadError as error:
            unreachable[name] = str(error)
    return copies, unreachable


def require_companions(network: Network, features: Features) -> None:
    """Raise the error of a companion that could not be fetched, if these features need it.

    A panel of antibodies is too small to score factors on, so only its sites count.
    """
    if isinstance(network.origin, NamedOrigin):
        kinds = set(features.kinds) - ({"protein"} if features.are_antibodies else set())
        for name, problem in network.origin.unreachable.items():
            if kinds.intersection(RESOURCES[name].needed_for):
                raise DownloadError(problem)


def _companions(parts: Sequence[Part | FileOrigin]) -> list[str]:
    """List the companion networks of these parts that are not among them."""
    asked = [named(without_cutoff(part)) for part in parts if isinstance(part, str)]
    names = dict.fromkeys(name for resource in asked for name in resource.companions)
    return [name for name in names if name not in parts and RESOURCES[name].kind == "network"]


def _needed(part: Part) -> list[str]:
    if isinstance(part, File):
        return []
    return [string.NAME, string.NAMES] if without_cutoff(part) == string.NAME else [part]


def _read(part: Part, copies: Mapping[str, CachedFile], columns: Any) -> Network:
    if isinstance(part, File):
        return as_network(part, columns)
    copy = copies[without_cutoff(part)]
    if copy.version.name == string.NAME:
        return string.read_string(copy, copies[string.NAMES], string.cutoff_in(part))
    if part not in RESOURCES:  # it may have a drawing, which only its file holds
        return as_network(copy.read(), {})
    return _read_edge_table(copy)


def _with_columns(network: Network, chosen: Choices) -> Network:
    """Rename the joined type and sign columns to the names that the user gave for the files."""
    names = {"interaction": chosen.type_column, "sign": chosen.sign_column}
    new = {old: name for old, name in names.items() if name not in (None, old)}
    edges = network.edges.drop(columns=[*new.values()], errors="ignore").rename(columns=new)
    return replace(network, edges=edges, choices=chosen)


def split_name(given: PathLike) -> list[Part] | None:
    """Split text such as "omnipath+mine.tsv" into resource names and files.

    Returns None for a plain path. An existing file takes precedence over a resource of the same
    name.
    """
    text = os.fspath(given)
    if _is_file(text):
        return None
    pieces = text.split("+", _MOST_PIECES)
    parts: dict[str, Part] = {}
    while pieces:
        # A file may have a plus in its own name.
        ends = (k for k in range(len(pieces), 1, -1) if _is_file("+".join(pieces[:k]).strip()))
        end = next(ends, 1)
        piece, pieces = "+".join(pieces[:end]).strip(), pieces[end:]
        if (part := read_file(piece) if _is_file(piece) else _name(piece)) is not None:
            parts[part if isinstance(part, str) else part.origin.sha256] = part
        elif parts or any(find(without_cutoff(other.strip())) for other in pieces):
            raise _unknown(piece)
        elif re.fullmatch(r"[\w:+ -]+", text) and not Path(text).is_dir():
            raise _unknown(text)
        else:
            return None
    return list(parts.values())


def _is_file(text: str) -> bool:
    """Return True if a file of this name exists. Unlike `Path`, this accepts any text."""
    return os.path.isfile(os.path.expanduser(text))  # noqa: PTH111, PTH113


def _name(piece: str) -> str | None:
    """Return a network's canonical name, or None if `piece` names no resource."""
    resource = find(without_cutoff(piece))
    if piece.lower() in GROUPS or (resource and resource.kind != "network"):
        raise InputError(f"{piece} is no single network. {suggestion('')}")
    if resource and resource.name == string.NAME:
        return f"{string.NAME}:{string.cutoff_in(piece)}"
    return resource.name if resource else None


def _unknown(piece: str) -> InputError:
    if not piece:
        return InputError("A + needs a network on each side, with no space around it.")
    hint = "" if re.search(r"[./\\]", piece) else f" {suggestion(piece)}"
    return InputError(f"There is no file called {piece}.{hint}")


def _read_edge_table(copy: CachedFile) -> Network:
    """Read a cached table of edges. After the first time, its parsed form is loaded instead."""
    return parsed_network("network", [copy], partial(_parse, copy, RESOURCES[copy.version.name]))


def _parse(copy: CachedFile, resource: Resource) -> Network:
    file = copy.read()
    if resource.stray_quotes and b"\t" in file.content[:100]:
        file = replace(file, content=file.content.replace(b'"', b""))
    network = read_as_drawn(file)
    for layout in (layout for layout in LAYOUTS if layout.name == resource.layout):
        network = as_laid_out(replace(network, read_as=network.read_as[1:]), layout)
    network = understood(network)
    return replace(network, name=resource.title, read_as=network.read_as[1:])  # less the layout
