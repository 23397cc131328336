"""What the source network itself says of the direct edges of a reduction."""

from collections import defaultdict

import numpy as np

from cyplugin.model.network import Network
from cyplugin.model.network.routes import Step, edges_along, step_references
from engine.base import Bools, Ints


def documented(network: Network, pairs: Ints, direct: Bools) -> tuple[np.ndarray, Ints]:
    """Return each pair's interaction types, joined by bars, and how many papers support it."""
    place_of = dict(zip(map(tuple, pairs[direct].tolist()), np.flatnonzero(direct), strict=True))
    rows, along = edges_along(network, place_of)
    kinds: dict[Step, set[str]] = defaultdict(set)
    for step, kind in zip(along, network.interactions.types(rows), strict=True):
        kinds[step].add(kind)
    papers = step_references(network, place_of)
    types, counts = np.full(len(pairs), "indirect", dtype=object), np.zeros(len(pairs), np.intp)
    for step, place in place_of.items():
        types[place], counts[place] = "|".join(sorted(kinds[step])), len(papers.get(step, ()))
    return types, counts
