"""A result folder, read back."""

import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from cyplugin.errors import InputError
from cyplugin.readers.cx2 import elements_of, parse
from cyplugin.readers.files import read_file
from cyplugin.views.stored import restore
from cyplugin.views.style import NAMESPACE
from cyplugin.views.view import View
from cyplugin.writers.folder import FORMAT, RECORD


@dataclass(frozen=True)
class Saved:
    """The views of a saved run, and the name of the network that they were made from."""

    views: list[View]
    source: str


def read_results(folder: Path) -> Saved:
    """Read the views in a folder that `Result.save` wrote."""
    try:
        record = json.loads(read_file(folder / RECORD).text())
        if record["cyflux_format"] > FORMAT:
            raise InputError(f"{folder} was written by a newer CyFlux. Install that to open it.")
        names = [name for name in ("network.cx2", "lowest.cx2") if name in record["files"]]
        return Saved([_view(folder / name) for name in names], record["summary"]["network"]["name"])
    except InputError:
        raise
    except (ValueError, LookupError, TypeError):
        raise InputError(f"{folder} is not a CyFlux result folder, or is damaged.") from None


def _view(path: Path) -> View:
    file = read_file(path)
    cx = parse(json.loads(file.text()))
    elements = elements_of(cx)
    network = elements.network(file, None)
    positions = np.array([box[:2] for box in elements.boxes.values()], dtype=float)
    pairs = np.column_stack([network.source, network.target])
    about = cx.get_network_attributes()[NAMESPACE + "about"]
    return restore(about, network.nodes, network.edges, pairs, positions)
