"""Note how a result was asked for, so that the run can be repeated."""

import inspect
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import wraps
from typing import ParamSpec

import pandas as pd

from cyplugin.readers.networks import read_network
from cyplugin.result import Result

_Arguments = ParamSpec("_Arguments")


def recorded(command: Callable[_Arguments, Result]) -> Callable[_Arguments, Result]:
    """Make a command keep all its arguments, defaults included, in its result."""
    signature = inspect.signature(command)

    @wraps(command)
    def run(*args: _Arguments.args, **kwargs: _Arguments.kwargs) -> Result:
        call = signature.bind(*args, **kwargs)
        call.apply_defaults()
        kept = {name: _fixed(value) for name, value in call.arguments.items() if name != "progress"}
        call.arguments.update(kept)
        return replace(command(*call.args, **call.kwargs), arguments=kept)

    return run


def _fixed(value: object) -> object:
    """Copy an argument that could change, or be used up, before the result is saved."""
    if isinstance(value, pd.DataFrame | pd.Series):
        return value.copy()
    if isinstance(value, Mapping):
        return dict(value)
    if hasattr(value, "is_directed"):
        return read_network(value)  # type: ignore[arg-type]
    if isinstance(value, Iterable) and not isinstance(value, str | bytes):
        return [_fixed(item) for item in value]
    return value
