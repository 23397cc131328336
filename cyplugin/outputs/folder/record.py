"""The record of a run: its arguments as `run.json` holds them, written and read back.

A file on disk is noted by its path from the result folder, and its hash. What no file holds, such
as a pulled network or a DataFrame, is stored beside `run.json`, in `inputs.json.gz`.
"""

import base64
import gzip
import json
import os
import platform
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, field, replace
from functools import cache, cached_property, partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from cyplugin.base.errors import InputError
from cyplugin.base.options.networks import OF_EDGES
from cyplugin.inputs.files import File, read_file
from cyplugin.model.drawing import Drawing
from cyplugin.model.network import Drawn, Network
from cyplugin.model.network.interactions import Choices
from cyplugin.model.origins import CytoscapeOrigin, FileOrigin, KeptOrigin, NamedOrigin
from cyplugin.model.vocabulary import Meaning
from cyplugin.outputs.folder.migration import upgrade_network
from cyplugin.resources.networks import read_named, read_network

_SOURCES = {CytoscapeOrigin: "Cytoscape", NamedOrigin: "resources"}

STORE = "inputs.json.gz"


@dataclass(frozen=True)
class Call:
    """The arguments of an analysis, defaults included, by the names of their options."""

    inputs: dict[str, Any] = field(default_factory=dict)
    """Files, and the networks and tables that stand in their place."""
    parameters: dict[str, Any] = field(default_factory=dict)

    def paths(self) -> list[Path]:
        """List the files on disk that were read."""
        return [Path(origin.path) for _, origin in _files(self.inputs) if origin.path]

    def plain_parameters(self) -> dict[str, Any]:
        """Return the parameters as JSON holds them."""
        parameters: dict[str, Any] = json.loads(json.dumps(self.parameters, default=plain))
        return parameters


@cache
def versions() -> dict[str, str]:
    """Return the versions of CyFlux and of what it computes with."""
    libraries = {name: version(name) for name in ("cyflux", "numpy", "scipy", "pandas")}
    return libraries | {"python": platform.python_version()}


def describe_call(call: Call, network: Network) -> dict[str, Any]:
    """List the inputs with their hashes, and the parameters that were in force."""
    given = call.inputs.get("network")
    network = given if isinstance(given, Network) else network
    inputs = {role: {"name": o.name, "sha256": o.sha256} for role, o in _files(call.inputs)}
    if "network" in call.inputs and "network" not in inputs:
        source = _SOURCES.get(type(network.origin), "Python")
        inputs["network"] = {"name": network.name, "from": source, "sha256": network.digest()}
    parameters, chosen = call.plain_parameters(), asdict(network.choices)
    for option in OF_EDGES:  # a network that was read before brings its own choices
        if parameters.get(option.name) == option.default:
            parameters[option.name] = chosen[option.name]
    return {"inputs": inputs, "parameters": parameters}


def _files(inputs: dict[str, Any]) -> Iterator[tuple[str, FileOrigin]]:
    for role, given in inputs.items():
        several = given if isinstance(given, list) else [given]
        for number, one in enumerate(several, start=1):
            origin = one.origin if isinstance(one, File | Network) else one
            name = f"{role}_{number}" if len(several) > 1 else role
            if isinstance(origin, FileOrigin):
                yield name, origin
            elif isinstance(origin, NamedOrigin):
                yield from _files({f"{name}_part": list(origin.parts)})


@dataclass
class Encoder:
    """Turns arguments into JSON for the result in `folder`, and gathers what must be stored."""

    folder: Path
    with_drawing: bool
    stored: list[object] = field(default_factory=list)

    def encode(self, value: object) -> object:
        """Return an argument as JSON. Every object in it has one key, which says its kind."""
        match value:
            case Network():
                return {"network": {"from": self._network(value), "choices": asdict(value.choices)}}
            case FileOrigin():
                return self._file(value)
            case File():
                content = base64.b64encode(value.content).decode()
                return self._store("upload", asdict(value) | {"content": content})
            case pd.DataFrame():
                return self._store("table", table_as_data(value))
            case pd.Series():
                table = value.to_frame("value" if value.name is None else value.name)
                return self._store("series", table_as_data(table))
            case Mapping():
                return self._store("pairs", list(value.items()))
            case list():
                return [self.encode(item) for item in value]
            case None | str() | int() | float():
                return value
        return plain(value)

    def write_store(self, path: Path) -> None:
        """Write what was gathered."""
        text = json.dumps(self.stored, default=plain, separators=(",", ":"))
        path.write_bytes(gzip.compress(text.encode(), compresslevel=1, mtime=0))

    def _network(self, network: Network) -> object:
        if isinstance(network.origin, FileOrigin) and network.origin.path:
            return self._file(network.origin)
        if isinstance(origin := network.origin, NamedOrigin):
            return {"named": [self.encode(list(origin.parts)), origin.with_companions]}
        data = network_as_data(network, with_drawing=self.with_drawing)
        return self._store("graph", data)

    def _store(self, kind: str, data: object) -> object:
        self.stored.append(data)
        return {kind: len(self.stored) - 1}

    def _file(self, origin: FileOrigin) -> object:
        path, folder = Path(origin.path or origin.name), self.folder.resolve()
        home = Path.home().resolve()
        if path.is_relative_to(home) and not folder.is_relative_to(home):
            path = "~" / path.relative_to(home)  # a shared folder should not name its user
        elif path.drive == folder.drive:
            path = Path(os.path.relpath(path, folder))
        return {"file": {"path": path.as_posix(), "sha256": origin.sha256}}


@dataclass
class Decoder:
    """Undoes `Encoder`, and lists the files that are no longer as they were."""

    folder: Path
    store_hash: str | None
    changed: list[str] = field(default_factory=list)

    def decode(self, value: object) -> Any:
        """Return an argument."""
        match value:
            case {"network": {"from": {"named": [parts, bool(whole)]}, "choices": dict(choices)}}:
                named = read_named(self.decode(parts), choices, with_companions=whole)
                return read_network(named, **choices)
            case {"network": {"from": source, "choices": dict(choices)}}:
                if isinstance(stored := self.decode(source), Network):
                    return replace(stored, choices=Choices(**choices))
                return read_network(stored, **choices)
            case {"file": {"path": str(path), "sha256": str(sha256)}}:
                return self._file(path, sha256)
            case {"upload": int(k)}:
                data = self._stored[k]
                content = base64.b64decode(data["content"])
                return File(FileOrigin(**data["origin"]), data["stem"], data["suffix"], content)
            case {"graph": int(k)}:
                return network_from(self._stored[k])
            case {"table": int(k)}:
                return table_from(self._stored[k])
            case {"series": int(k)}:
                return table_from(self._stored[k]).iloc[:, 0]
            case {"pairs": int(k)}:
                return dict(self._stored[k])
            case list():
                return [self.decode(item) for item in value]
        return value

    @cached_property
    def _stored(self) -> list[Any]:
        stored: list[Any] = json.loads(self._file(STORE, self.store_hash).content)
        return stored

    def _file(self, path: str, sha256: str | None) -> File:
        """Read a file where it was or, for a result that was moved, in or beside its folder."""
        folder, name = self.folder.resolve(), Path(path).name
        noted = Path(path).expanduser() if path.startswith("~/") else folder / path
        places = [Path(os.path.normpath(noted)), folder / name, folder.parent / name]
        files = [read_file(place) for place in dict.fromkeys(places) if place.is_file()]
        if not files:
            raise InputError(
                f"The input {name} is no longer at {places[0]}. Put it back, or into {self.folder}."
            )
        file = next((file for file in files if file.origin.sha256 == sha256), files[0])
        if file.origin.sha256 != sha256:
            self.changed.append(name)
        return file


def table_as_data(table: pd.DataFrame) -> dict[str, Any]:
    """Return a table's index and columns, with their names and types."""
    levels = [table.index.get_level_values(k) for k in range(table.index.nlevels)]
    return {
        "index": [] if isinstance(table.index, pd.RangeIndex) else list(map(_column, levels)),
        "columns": [_column(column) for _, column in table.items()],
        "rows": len(table),
    }


def table_from(data: dict[str, Any]) -> pd.DataFrame:
    """Undo `table_as_data`."""
    index, columns = ([_series(cells) for cells in data[part]] for part in ("index", "columns"))
    table = pd.concat(columns, axis=1) if columns else pd.DataFrame(index=range(data["rows"]))
    table.columns = pd.Index([column.name for column in columns])
    return table.set_index(index) if index else table


def network_as_data(network: Network, *, with_drawing: bool) -> dict[str, Any]:
    """Return all that a run can read of a network, but for the user's choices."""
    drawn, load = network.drawn, network.load_drawing
    return {
        "name": network.name,
        "nodes": table_as_data(network.nodes),
        "edges": table_as_data(network.edges),
        "source": network.source,
        "target": network.target,
        "stated": asdict(network.stated),
        "selected": network.selected,
        "positions": network.positions,
        "notes": network.notes,
        "read_as": network.read_as,
        "drawing": load().as_data() if with_drawing and load else None,
        "drawn": drawn
        and {
            "network": network_as_data(drawn.network, with_drawing=False),
            "node_of": drawn.node_of,
            "edge_of": drawn.edge_of,
        },
    }


def network_from(data: dict[str, Any]) -> Network:
    """Undo `network_as_data`."""
    data = upgrade_network(data)
    drawn, drawing = data["drawn"], data["drawing"]
    selected, positions = data["selected"], data["positions"]
    return Network(
        name=data["name"],
        nodes=table_from(data["nodes"]),
        edges=table_from(data["edges"]),
        source=np.array(data["source"], dtype=np.int64),
        target=np.array(data["target"], dtype=np.int64),
        stated=Meaning(**data["stated"]),
        origin=None if selected is None else KeptOrigin(np.array(selected, dtype=bool)),
        load_drawing=partial(Drawing.from_data, drawing) if drawing else None,
        drawn=_drawn(drawn) if drawn else None,
        positions=None if positions is None else np.array(positions, dtype=float),
        notes=tuple(data["notes"]),
        read_as=tuple(data["read_as"]),
    )


def plain(value: object) -> object:
    """Convert a cell or array that JSON has no type for: the `default` of `json.dumps`."""
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    return None if value is pd.NA or value is pd.NaT else str(value)


def _column(column: "pd.Series | pd.Index[Any]") -> dict[str, Any]:
    return {"name": column.name, "type": str(column.dtype), "cells": column.tolist()}


def _series(column: dict[str, Any]) -> pd.Series:
    name = tuple(column["name"]) if isinstance(column["name"], list) else column["name"]
    series: pd.Series = pd.Series(column["cells"], name=name, dtype=column["type"])
    return series


def _drawn(data: dict[str, Any]) -> Drawn:
    edge_of = np.array(data["edge_of"], dtype=np.int64).reshape(-1, 2)
    return Drawn(network_from(data["network"]), np.array(data["node_of"], dtype=np.int64), edge_of)
