"""The PubMed IDs that support edges, and the steps of routes."""

import re
from collections import defaultdict
from collections.abc import Iterable
from itertools import chain, compress, pairwise

import numpy as np
import pandas as pd

from cyplugin.model import vocabulary
from cyplugin.model.cells import column_text
from cyplugin.model.network import Network
from engine.base import Ints

Step = tuple[int, int]
"""From one node to the next."""

_PUBMED_ID = re.compile(r"(?<![^|;,\s])(?:(?!doi)[A-Za-z][\w.-]*:)?(\d{1,9})(?![^|;,\s])")


def edge_references(network: Network, rows: Ints | slice = slice(None)) -> np.ndarray | None:
    """Return some edges' IDs, joined by semicolons, or None if they have none."""
    if vocabulary.first("reference_column", network.edges.columns) is None:
        return None
    codes, cells = pd.factorize(column_text(network.edges.iloc[rows], "reference_column"))
    found = [";".join(_pubmed_ids(cell)) for cell in cells]
    return np.array(found, dtype=object)[codes] if any(found) else None


def route_references(network: Network, routes: Iterable[Ints]) -> np.ndarray | None:
    """Write each route's steps with their IDs, as in "ATM -> CHEK2: 9836640 | CHEK2 -> ...".

    Return None if no edge of the network has any.
    """
    if not any(map(_pubmed_ids, pd.unique(column_text(network.edges, "reference_column")))):
        return None
    steps, names = [list(pairwise(route.tolist())) for route in routes], network.names.to_numpy()
    written = {
        (a, b): f"{names[a]} -> {names[b]}: {';'.join(sorted(ids, key=int))}"
        for (a, b), ids in step_references(network, set(chain.from_iterable(steps))).items()
    }
    return np.array([" | ".join(filter(None, map(written.get, its))) for its in steps], object)


def step_references(network: Network, steps: Iterable[Step]) -> dict[Step, set[str]]:
    """Gather the IDs of those steps that have any."""
    rows, along = edges_along(network, steps)
    found: dict[Step, set[str]] = defaultdict(set)
    if (cited := edge_references(network, rows)) is not None:
        for step, ids in compress(zip(along, cited, strict=True), cited):
            found[step].update(ids.split(";"))
    return found


def edges_along(network: Network, steps: Iterable[Step]) -> tuple[Ints, list[Step]]:
    """Return the edges that make any of some steps, and the step that each makes."""
    size, back = len(network.nodes), np.flatnonzero(~network.interactions.directed)
    rows = np.append(np.arange(len(network.source)), back)
    ends = np.vstack([network.pairs, network.pairs[back, ::-1]])
    near = np.isin(ends @ [size, 1], [a * size + b for a, b in steps])
    return rows[near], [(a, b) for a, b in ends[near].tolist()]


def _pubmed_ids(cell: str) -> list[str]:
    """Pick the IDs out of a list of citations.

    >>> _pubmed_ids("pubmed:19107203|doi:10.1038/35042675;SIGNOR:9836640")
    ['19107203', '9836640']
    """
    return list(dict.fromkeys(_PUBMED_ID.findall(cell)))
