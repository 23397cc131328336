"""The decorator that checks an analysis's options and records them for `rerun`."""

import inspect
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import wraps
from typing import Any, ParamSpec

import numpy as np
import pandas as pd

from cyplugin.base.options import Command, Option
from cyplugin.base.options.networks import NETWORK
from cyplugin.base.options.tables import MEASURED
from cyplugin.base.signatures import PROGRESS, takes
from cyplugin.inputs.files import File, is_file, read_file
from cyplugin.inputs.gene_sets import GeneSets
from cyplugin.inputs.tables.readers import as_pandas, with_pandas
from cyplugin.model.samples import samples_table
from cyplugin.outputs.folder.record import Call
from cyplugin.resources.networks import by_name, read_network
from cyplugin.resources.pathways import files_of, is_named, pathway_sets
from cyplugin.resources.versions import using
from cyplugin.result import Result, with_call

_Arguments = ParamSpec("_Arguments")


def implements(
    command: Command,
) -> Callable[[Callable[_Arguments, Result]], Callable[_Arguments, Result]]:
    """Check and document the command's options, and keep them in its result for `rerun`."""

    def decorate(function: Callable[_Arguments, Result]) -> Callable[_Arguments, Result]:
        checked = takes(*command.options, PROGRESS)(function)
        signature = inspect.signature(checked)

        @wraps(checked)
        def run(*args: _Arguments.args, **kwargs: _Arguments.kwargs) -> Result:
            call = Call()
            bound = signature.bind(*args, **kwargs)
            bound.apply_defaults()
            bound.arguments = with_pandas(bound.arguments)
            with using(bound.arguments[PROGRESS.name]) as use:
                for option in command.options:
                    value = _snapshot(option, _resolved(option, command, bound.arguments))
                    bound.arguments[option.name] = value
                    kept = call.inputs if option.is_file else call.parameters
                    kept[option.name] = _for_the_record(value)
                result = checked(*bound.args, **bound.kwargs)
            summary = replace(result.summary, resources=[*use.used.values()])
            samples = {"samples": samples_table(summary.samples)} if summary.samples else {}
            return with_call(replace(result, summary=summary, tables=result.tables | samples), call)

        return run

    return decorate


def _resolved(option: Option[Any], command: Command, arguments: Mapping[str, Any]) -> object:
    """Read the networks and gene sets that an option gives by name."""
    value = arguments[option.name]
    if option is NETWORK:
        return by_name(value, arguments, with_companions=command.with_companions)
    if option.by_name == "pathways":
        return files_of(value)
    if option.by_name is None:
        return value

    def read(one: Any) -> object:
        if option.by_name == "network":
            return by_name(one, {})
        return pathway_sets(arguments[PROGRESS.name]) if is_named(one) else one

    return list(map(read, value)) if isinstance(value, list | tuple) else read(value)


def _snapshot(option: Option[Any], value: Any) -> object:
    """Read or copy what could change, or be used up, before the result is saved."""
    if option.is_file and is_file(value):
        return read_file(value)
    if hasattr(type(value), "is_directed"):  # a networkx graph, told without importing networkx
        return read_network(value)
    if option is MEASURED and isinstance(value, Iterable):  # its items are names, and not paths
        return list(value)
    if isinstance(value, pd.DataFrame | pd.Series) and option.is_file:
        return value.copy()
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, Iterable) and not isinstance(value, str):
        return [_snapshot(option, as_pandas(item)) for item in value]
    return value.item() if isinstance(value, np.generic) else value


def _for_the_record(value: object) -> object:
    """Replace a file on disk, or a resource, by its origin, so that the result stays small."""
    if isinstance(value, list):
        return list(map(_for_the_record, value))
    if isinstance(value, GeneSets):
        return value.name
    return value.origin if isinstance(value, File) and value.origin.path else value
