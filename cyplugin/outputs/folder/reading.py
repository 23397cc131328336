"""A result folder, read back."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, cast

import numpy as np
from ndex2.exceptions import NDExError

from cyplugin.base.errors import InputError
from cyplugin.base.options.delivery import OUTPUTS, Outputs
from cyplugin.inputs.files import read_file
from cyplugin.inputs.networks.cx import elements_of, parse
from cyplugin.model.cells import NAMESPACE
from cyplugin.model.drawing import Drawing
from cyplugin.outputs.cx2.document import DRAWING, ROUTES
from cyplugin.outputs.folder.migration import upgrade_description, upgrade_record, upgrade_view
from cyplugin.outputs.folder.writing import FORMAT, RECORD
from cyplugin.views.storage import restore, routes_from_data
from cyplugin.views.view import View
from engine.base import Floats


@dataclass(frozen=True)
class Saved:
    """The views of a saved run, and the name of the network that they were made from."""

    views: list[View]
    source: str


def read_results(folder: Path) -> Saved:
    """Read the views in a folder that `Result.save` wrote, which must have some."""
    if not (views := read_views(folder)):
        raise InputError(f"The result in {folder} has tables only, and no view.")
    with damage_errors(folder):
        return Saved(views, read_record(folder)["summary"]["network"]["name"])


def read_views(folder: Path) -> list[View]:
    """Read a folder's views, in the order of the result's own."""
    with damage_errors(folder):
        names = read_record(folder)["files"]
        return [_view(folder / name) for name in names if name.endswith(".cx2")]


def read_record(folder: Path) -> dict[str, Any]:
    """Read a folder's `run.json`, in today's format whichever release wrote it."""
    record: dict[str, Any] = json.loads(read_file(folder / RECORD).text())
    if record["cyflux_format"] > FORMAT:
        raise InputError(f"{folder} was written by a newer CyFlux. Install that to open it.")
    return upgrade_record(record)


def read_outputs(folder: Path) -> Outputs:
    """Return the options that a result was saved with."""
    with damage_errors(folder):
        outputs = read_record(folder)["outputs"]
        return cast("Outputs", {o.name: outputs[o.name] for o in OUTPUTS if o.name in outputs})


def saved_positions(path: Path, view: View) -> Floats | None:
    """Return where a saved view has its nodes, if they are those of `view` but placed otherwise."""
    if not path.is_file():
        return None
    with damage_errors(path.parent):
        nodes = parse(json.loads(read_file(path).text())).get_nodes().values()
        saved = [(node["v"].get("name") or "", node["x"], node["y"]) for node in nodes]
    if view.drawing or [name for name, *_ in saved] != list(view.nodes["name"]):
        return None
    positions = np.array([place for _, *place in saved], dtype=float)
    return None if np.array_equal(positions, view.positions) else positions


@contextmanager
def damage_errors(folder: Path) -> Iterator[None]:
    """Report a record or view that lacks what CyFlux writes as a damaged folder."""
    try:
        yield
    except InputError:
        raise
    except (ValueError, LookupError, TypeError, AttributeError, NDExError):
        raise InputError(f"{folder} is not a CyFlux result folder, or is damaged.") from None


def _view(path: Path) -> View:
    file = read_file(path)
    cx = parse(document := json.loads(file.text()))
    elements = elements_of(cx)
    network = elements.network(file, None)
    positions = np.array([box[:2] for box in elements.boxes.values()], dtype=float)
    about = cx.get_network_attributes()[NAMESPACE + "about"]
    about = upgrade_description(about, network.edges)
    view = restore(about, network.nodes, network.edges, network.pairs, positions)
    if view.is_painted and (stored := cx.get_opaque_aspect(DRAWING)):
        view = replace(view, drawing=Drawing.from_data(stored[0]))
    if stored := cx.get_opaque_aspect(ROUTES):
        view = replace(view, routes=routes_from_data(stored[0]))
    return upgrade_view(view, document)
