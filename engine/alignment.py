"""Find where a modification site lies in another protein, by the residues around it.

Sequences are arrays of ASCII codes. All proteins lie end to end in one array, with `FLANK` times
`END` before and after each, so that every residue has a whole window.
"""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from engine.base import Ints, TooManyPairsError

Residues: TypeAlias = NDArray[np.uint8]

FLANK = 7
WIDTH = 2 * FLANK + 1
END = ord("_")
"""Stands beyond either end of a protein."""
LEAST_AGREEMENT = 10
LEAST_MARGIN = 2
_BLOCK = 500_000


def windows_at(residues: Residues, centres: Ints) -> Residues:
    """Return the `WIDTH` residues around each of some indices, as the rows of a matrix."""
    return np.lib.stride_tricks.sliding_window_view(residues, WIDTH)[centres - FLANK]


def place_windows(
    windows: Residues, residues: Residues, spans: Ints, most_comparisons: float = np.inf
) -> Ints:
    """Find the residue of a protein that corresponds to the centre of each window.

    A window is compared, without gaps, with that of every like residue of its protein. Serine and
    threonine are alike. The best must agree in `LEAST_AGREEMENT` places, and in `LEAST_MARGIN` more
    than any other.

    Parameters
    ----------
    windows
        A row of `WIDTH` residues for each site.
    residues
        All proteins, end to end.
    spans
        For each site, the start and the stop of the protein to search, as indices of `residues`.
    most_comparisons
        Raise `TooManyPairsError`, before comparing any, if there are more pairs of windows.

    Returns
    -------
    For each site its position in the protein, counted from 1, or 0 if it has no counterpart.

    Examples
    --------
    Serine 18 of the mouse's p53 is the human serine 15.

    >>> human = np.frombuffer(b"_______MEEPQSDPSVEPPLSQETFSDLWKLL_______", np.uint8)
    >>> mouse = np.frombuffer(b"ISLELPLSQETFSGL", np.uint8)
    >>> place_windows(mouse[None], human, np.array([[7, 33]])).tolist()
    [15]
    """
    searches = []
    centres = np.where(windows[:, FLANK] == ord("T"), ord("S"), windows[:, FLANK])
    for centre in np.unique(centres).tolist():
        sites = np.flatnonzero(centres == centre)
        is_like = residues == centre
        if centre == ord("S"):
            is_like |= residues == ord("T")
        like = np.flatnonzero(is_like)
        first, last = like.searchsorted(spans[sites]).T
        searches.append((sites, like, first, last - first))
    if (total := sum(int(counts.sum()) for *_, counts in searches)) > most_comparisons:
        raise TooManyPairsError(total)

    positions = np.zeros(len(windows), dtype=np.intp)
    for sites, like, first, counts in searches:
        possible = np.flatnonzero(counts)
        cuts = np.flatnonzero(np.diff(np.cumsum(counts[possible]) // _BLOCK)) + 1
        for block in filter(len, np.split(possible, cuts)):
            batch, sizes = sites[block], counts[block]
            starts = np.cumsum(sizes) - sizes
            candidates = like[np.repeat(first[block] - starts, sizes) + np.arange(sizes.sum())]
            is_same = windows_at(residues, candidates) == np.repeat(windows[batch], sizes, axis=0)
            agreement = np.einsum("ij->i", is_same.view(np.int8))
            best = np.maximum.reduceat(agreement, starts)
            is_rival = agreement > np.repeat(best - LEAST_MARGIN, sizes)
            is_clear = (best >= LEAST_AGREEMENT) & (np.add.reduceat(is_rival, starts) == 1)
            winners = np.maximum.reduceat(candidates * is_rival, starts)
            positions[batch] = np.where(is_clear, winners - spans[batch, 0] + 1, 0)
    return positions
