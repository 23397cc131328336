"""Note how a result was asked for, so that the run can be repeated."""

import inspect
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import wraps
from typing import Any, ParamSpec

import numpy as np
import pandas as pd

from cyplugin.readers.files import File, is_file, read_file
from cyplugin.readers.networks import read_network
from cyplugin.result import Result

_Arguments = ParamSpec("_Arguments")

_INPUTS = {"network", "others", "values", "measured", "id_map", "gene_sets", "go", "pathways"}
"""The parameters in which text is a path. The items of `measured` are names."""


def recorded(command: Callable[_Arguments, Result]) -> Callable[_Arguments, Result]:
    """Make a command keep all its arguments, defaults included, in its result."""
    signature = inspect.signature(command)

    @wraps(command)
    def run(*args: _Arguments.args, **kwargs: _Arguments.kwargs) -> Result:
        call = signature.bind(*args, **kwargs)
        call.apply_defaults()
        given = {k: _fixed(k, value) for k, value in call.arguments.items() if k != "progress"}
        call.arguments.update(given)
        result = command(*call.args, **call.kwargs)
        return replace(result, arguments={k: _light(value) for k, value in given.items()})

    return run


def _fixed(name: str, value: Any) -> object:
    """Read or copy what could change, or be used up, before the result is saved."""
    if name in _INPUTS and is_file(value):
        return read_file(value)
    if hasattr(type(value), "is_directed"):
        return read_network(value)
    if isinstance(value, pd.DataFrame | pd.Series):
        return list(value) if name == "measured" else value.copy()
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, Iterable) and not isinstance(value, str):
        return list(value) if name == "measured" else [_fixed(name, item) for item in value]
    return value.item() if isinstance(value, np.generic) else value


def _light(value: object) -> object:
    """Let go of the contents of a file that is on disk."""
    if isinstance(value, list):
        return list(map(_light, value))
    return value.origin if isinstance(value, File) and value.origin.path else value
