"""A run's arguments, as `run.json` holds them.

A file on disk is noted by its path from the result folder, and its hash. What no file holds,
such as a pulled network or a DataFrame, is stored beside `run.json`, in `inputs.json.gz`.
"""

import base64
import gzip
import json
import os
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from cyplugin.base.errors import InputError
from cyplugin.inputs.files import File, read_file
from cyplugin.model.network import Network
from cyplugin.model.network.interactions import Choices
from cyplugin.model.origins import FileOrigin, NamedOrigin
from cyplugin.outputs.folder import snapshot
from cyplugin.resources.networks import read_named, read_network

STORE = "inputs.json.gz"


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
                return self._store("table", snapshot.table_as_data(value))
            case pd.Series():
                table = value.to_frame("value" if value.name is None else value.name)
                return self._store("series", snapshot.table_as_data(table))
            case Mapping():
                return self._store("pairs", list(value.items()))
            case list():
                return [self.encode(item) for item in value]
            case None | str() | int() | float():
                return value
        return snapshot.plain(value)

    def write_store(self, path: Path) -> None:
        """Write what was gathered."""
        text = json.dumps(self.stored, default=snapshot.plain, separators=(",", ":"))
        path.write_bytes(gzip.compress(text.encode(), compresslevel=1, mtime=0))

    def _network(self, network: Network) -> object:
        if isinstance(network.origin, FileOrigin) and network.origin.path:
            return self._file(network.origin)
        if isinstance(origin := network.origin, NamedOrigin):
            return {"named": [self.encode(list(origin.parts)), origin.with_companions]}
        data = snapshot.network_as_data(network, with_drawing=self.with_drawing)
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
                return snapshot.network_from(self._stored[k])
            case {"table": int(k)}:
                return snapshot.table_from(self._stored[k])
            case {"series": int(k)}:
                return snapshot.table_from(self._stored[k]).iloc[:, 0]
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
