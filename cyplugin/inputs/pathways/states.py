"""The phosphates that a curator drew on a pathway's boxes, and the sites that they stand for."""

import re
from typing import NamedTuple

import numpy as np

from cyplugin.inputs.pathways import geometry
from cyplugin.inputs.pathways.diagram import cells_of, molecules
from cyplugin.model.drawing import Drawing
from cyplugin.model.network import Network
from cyplugin.model.sites import sites_in

OWNER, POSITION = "StateOf", "position"
"""The node columns of a state's molecule, by its `GraphID`, and of its site, such as "ser473"."""


class Phosphate(NamedTuple):
    """A state and its molecule, as rows of the drawn network."""

    state: int
    owner: int
    site: str
    """Such as "S473", or empty if the drawing does not say."""


def phosphates(drawn: Network, drawing: Drawing) -> list[Phosphate]:
    """List the states that are phosphates. Without a column, one is on the only box it touches."""
    is_molecule, boxes = molecules(drawn), drawing.boxes(len(drawn.nodes))
    row_of = {identity: row for row, identity in enumerate(cells_of(drawn, "GraphID")) if identity}
    labels, owners, positions = (cells_of(drawn, column) for column in ("name", OWNER, POSITION))
    found = []
    for row in np.flatnonzero(~is_molecule).tolist():
        if (site := _site(labels[row], positions[row])) is None or row not in drawing.nodes:
            continue
        if owners[row] in row_of:
            under = [row_of[owners[row]]]
        else:
            under = np.flatnonzero(geometry.carrying(boxes, row) & is_molecule).tolist()
        if len(under) == 1 and is_molecule[under[0]]:
            found.append(Phosphate(row, under[0], site))
    return found


def is_phosphosite(site: str) -> bool:
    """Tell a serine, threonine or tyrosine."""
    return site.startswith(("S", "T", "Y"))


def _site(label: str, position: str) -> str | None:
    """Return None for a state that is no phosphate.

    >>> _site("pS473", ""), _site("P", "tyr705"), _site("P", ""), _site("Ub", "thr308")
    ('S473', 'Y705', '', None)
    """
    is_bare = re.fullmatch(r"[Pp]\d?", label.strip())
    sites = sites_in(position.capitalize() if is_bare or not label else label)
    if len(sites) == 1 and sites[0].is_phosphosite:
        return str(sites[0])
    return "" if is_bare and not position else None
