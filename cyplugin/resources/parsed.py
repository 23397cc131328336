"""Cache the parsed form of a resource, as arrays and JSON, so that it is parsed only once."""

import hashlib
import json
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import asdict
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeVar
from zipfile import BadZipFile

import numpy as np
import pandas as pd

from cyplugin.model.network import Network
from cyplugin.model.vocabulary import Meaning
from cyplugin.resources.cache import CachedFile

_Data = TypeVar("_Data")
_Arrays = dict[str, Any]


def parsed(label: str, copies: Sequence[CachedFile], parse: Callable[[], _Data]) -> _Data:
    """Return the result of `parse`, calling it only the first time for these `copies`.

    `parse` may return DataFrames (whose index is dropped), arrays and JSON values, nested in lists
    and in dicts with text keys. `label` distinguishes several results that are parsed from the same
    files.
    """
    made_of = hashlib.sha256("".join(copy.version.sha256 for copy in copies).encode()).hexdigest()
    return cache_parsed(copies[0].path.with_name(f"{label}-{made_of[:12]}"), "", parse)


def cache_parsed(stem: Path, version: str, parse: Callable[[], _Data]) -> _Data:
    """Return the result of `parse`, cached in a file whose name starts with `stem`.

    A file that was written for another `version` of the input is replaced.
    """
    path = stem.with_name(f"{stem.name}.{version}{_parser_hash()}.npz")
    data: _Data
    with suppress(OSError, ValueError, LookupError, EOFError, BadZipFile), path.open("rb") as file:
        arrays = np.load(file, allow_pickle=False)
        data = _decode(_from_json(arrays["tree"]), arrays)
        return data
    arrays = {}
    tree = _encode(parse(), arrays)
    with suppress(OSError), TemporaryDirectory(dir=path.parent.parent, prefix=".") as scratch:
        np.savez(whole := Path(scratch, path.name), tree=_as_json(tree), **arrays)
        for outdated in path.parent.glob(f"{stem.name}.*.npz"):
            outdated.unlink()
        whole.replace(path)
    data = _decode(tree, arrays)  # so that the first run sees just what later ones will
    return data


def parsed_network(
    label: str, copies: Sequence[CachedFile], read: Callable[[], Network]
) -> Network:
    """Like `parsed`, for a function `read` that returns a network without a drawing."""

    def parse() -> dict[str, Any]:
        network = read()
        fields = ("name", "nodes", "edges", "source", "target", "notes", "read_as")
        return {k: getattr(network, k) for k in fields} | {"stated": asdict(network.stated)}

    data = parsed(label, copies, parse)
    data |= {field: tuple(data[field]) for field in ("notes", "read_as")}
    return Network(stated=Meaning(**data.pop("stated")), **data)


@cache
def _parser_hash() -> str:
    """Hash the parsers' source code, so that a new release does not load an old one's cache."""
    package, digest = Path(__file__).parents[1], hashlib.sha256(pd.__version__.encode())
    for layer in ("model", "inputs", "resources"):
        for path in sorted((package / layer).rglob("*.*")):
            if path.suffix in (".py", ".toml"):
                digest.update(path.read_bytes())
    return digest.hexdigest()[:12]


def _encode(value: Any, arrays: _Arrays) -> Any:
    """Return JSON in which each object has one key, its kind, and add to `arrays`."""
    match value:
        case pd.DataFrame():
            columns = [[k, str(c.dtype), _encode(c.to_numpy(), arrays)] for k, c in value.items()]
            return {"table": [len(value), columns]}
        case np.ndarray() if value.dtype == object:
            codes, cells = pd.factorize(value)
            return {"cells": _encode([codes.astype(np.int32), _as_json(cells.tolist())], arrays)}
        case np.ndarray():
            arrays[key := f"array{len(arrays)}"] = value
            return {"array": key}
        case dict():
            return {"dict": {key: _encode(item, arrays) for key, item in value.items()}}
        case list() | tuple():
            return [_encode(item, arrays) for item in value]
    return value


def _decode(tree: Any, arrays: _Arrays) -> Any:
    match tree:
        case {"table": [rows, columns]}:
            cells = {k: pd.Series(_decode(c, arrays), dtype=kind) for k, kind, c in columns}
            return pd.DataFrame(cells, index=pd.RangeIndex(rows), copy=False)
        case {"cells": parts}:
            codes, words = _decode(parts, arrays)
            return np.array([*_from_json(words), np.nan], dtype=object)[codes]
        case {"array": key}:
            return arrays[key]
        case {"dict": items}:
            return {key: _decode(item, arrays) for key, item in items.items()}
        case list():
            return [_decode(item, arrays) for item in tree]
    return tree


def _as_json(value: object) -> np.ndarray:
    return np.frombuffer(json.dumps(value).encode(), dtype=np.uint8)


def _from_json(array: np.ndarray) -> Any:
    return json.loads(array.tobytes())
