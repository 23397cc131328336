"""The network columns by which CyFlux knows its own results in Cytoscape.

| column | meaning |
|---|---|
| `view` | which kind of view this is |
| `source.SUID` | the network it was made from. Cytoscape updates this when a session is reopened |
| `source_name` | that network's name, which is all that a file leaves behind |
| `run` | a hash of what the view shows |
| `about` | its title, caption and colour scales, as JSON |
| `serial` | its place among the views of this kind and source |
| `title` | its title as it opened, without the condition |
| `filter` | what `filter` was last asked for, as JSON, unless that was nothing |
| `layout` | a hash of its positions, if CyFlux chose them all |
| `style` | a hash of the style that it asked for |
| `frame` | a hash of its columns and legend. A result with the same one can take its network |
| `left` | hashes of what CyFlux left there, as JSON, which tell whether the user changed it |
"""

import hashlib
from typing import Any

import numpy as np
import pandas as pd

from cyplugin.base.errors import CytoscapeError
from cyplugin.bridge.client import Cytoscape, NotFoundError
from cyplugin.bridge.tables import write_columns
from cyplugin.model.cells import NAMESPACE
from cyplugin.views.view import View
from engine.base import Floats

SOURCE = "source.SUID"
KEPT = "kept"
"""The kind of a view that the user chose to keep."""

Markers = dict[str, Any]


def markers(cytoscape: Cytoscape, network: int) -> Markers:
    """Read a network's markers, and its name."""
    (row,) = cytoscape.get(f"networks/{network}/tables/defaultnetwork/rows")
    ours = {k.removeprefix(NAMESPACE): v for k, v in row.items() if k.startswith(NAMESPACE)}
    return ours | {"name": row.get("name")}


def mark(cytoscape: Cytoscape, network: int, **values: str) -> None:
    """Set markers."""
    path = f"networks/{network}/tables/defaultnetwork"
    write_columns(cytoscape, path, np.array([network]), pd.DataFrame([values]))


def source_marker(made_from: int | str) -> dict[str, str | int]:
    """Name a source by its SUID, or else by its name."""
    return {SOURCE if isinstance(made_from, int) else "source_name": made_from}


def results(cytoscape: Cytoscape, made_from: int | str | None = None) -> dict[int, Markers]:
    """Find all results, or those of one source, and read their markers."""
    query = {}
    if made_from is not None:
        ((marker, value),) = source_marker(made_from).items()
        query = {"column": NAMESPACE + marker, "query": value}
    suids = cytoscape.get("networks", size=0, **query)
    found = {suid: markers(cytoscape, suid) for suid in sorted(suids)}
    return {suid: its for suid, its in found.items() if "view" in its}


def source_of(cytoscape: Cytoscape, network: int) -> int:
    """Return the network that a result was made from, or any other network itself.

    A push leaves its result as the current network, and the next run should not reduce that.
    """
    found = markers(cytoscape, network)
    if "view" not in found:
        return network
    try:
        if SOURCE in found and "view" not in markers(cytoscape, found[SOURCE]):
            return int(found[SOURCE])
    except NotFoundError:
        pass
    raise CytoscapeError(
        f"The current network in Cytoscape, {found['name']!r}, is a CyFlux result whose source "
        "is not open. Click your own network in the Network panel, then try again."
    )


def run_hash(view: View) -> str:
    """Hash what a view shows. SUIDs stay out of it, since they change between sessions."""
    parts = [
        view.full_title,
        view.caption,
        view.colouring,
        view.pairs.tolist(),
        view.shown.tolist(),
    ]
    for table in (view.nodes, view.edges):
        parts += [list(table), pd.util.hash_pandas_object(table.round(7)).tolist()]
    if view.placed is not None:
        parts += [view.placed.round(1).tolist()]
    if view.drawing:
        parts += [view.drawing]
    return digest(parts)


def layout_hash(positions: Floats) -> str:
    """Hash positions to a tenth of a unit, whatever their order."""
    return digest(sorted(np.rint(positions * 10).astype(int).tolist()))


def digest(parts: object) -> str:
    """Hash plain data."""
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:24]
