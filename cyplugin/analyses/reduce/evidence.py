"""What the source network itself says of the direct edges of a reduction."""

import numpy as np

from cyplugin.model.network import Network
from cyplugin.model.network.routes import edges_between, steps_between
from engine.base import Bools, Ints


def documented(network: Network, pairs: Ints, direct: Bools) -> tuple[np.ndarray, Ints]:
    """Return each pair's interaction types, joined by bars, and how many papers support it."""
    place_of = dict(zip(map(tuple, pairs[direct].tolist()), np.flatnonzero(direct), strict=True))
    rows_of, steps = edges_between(network, place_of), steps_between(network, place_of)
    types, counts = np.full(len(pairs), "indirect", dtype=object), np.zeros(len(pairs), np.intp)
    for pair, place in place_of.items():
        kinds = network.interactions.types(np.array(rows_of[pair], dtype=np.intp))
        types[place], counts[place] = "|".join(sorted(set(kinds))), len(steps[pair].evidence.papers)
    return types, counts
