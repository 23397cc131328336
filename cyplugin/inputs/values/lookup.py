"""Find the cells of one column of identifiers in another."""

import re
from collections.abc import Callable
from functools import cached_property

import numpy as np
import pandas as pd

from cyplugin.inputs.values.identifiers import fold
from cyplugin.model.cells import are_words
from engine.base import Bools, Ints
from engine.graph import pairs_alike

_JOINED_SITE = re.compile(r"p[STY]")

_CATEGORY = 50
"""A word on more rows and more nodes than this, such as "protein", identifies none of them."""


class Names:
    """A column of identifiers, each of which may hold several."""

    def __init__(self, cells: np.ndarray, split: Callable[[str], list[str]]) -> None:
        self.cells, self.split = cells, split
        self._folded: dict[bool, np.ndarray] = {}

    @cached_property
    def named(self) -> Ints:
        """The cells that are not empty."""
        return np.flatnonzero(self.cells != "")

    @cached_property
    def parts(self) -> tuple[Ints, np.ndarray]:
        """The identifiers inside cells that hold more than one, and which cell each is from."""
        plain = are_words(self.cells)
        if _JOINED_SITE.search("\0".join(self.cells.tolist())):
            plain &= [not _JOINED_SITE.search(cell) for cell in self.cells]
        found = [
            (k, part)
            for k, cell in zip(np.flatnonzero(~plain).tolist(), self.cells[~plain], strict=True)
            if len(cell) < 2000
            for part in self.split(cell)
            if part and part != cell
        ]
        owners = np.array([k for k, _ in found], dtype=np.intp)
        return owners, np.array([part.strip() for _, part in found], dtype=object)

    @cached_property
    def everything(self) -> tuple[Ints, np.ndarray]:
        """The whole cells, then their parts."""
        owners, parts = self.parts
        return np.concatenate([self.named, owners]), np.concatenate([self.cells[self.named], parts])

    def folded(self, loosely: bool) -> np.ndarray:
        """Return `everything`, folded."""
        if loosely not in self._folded:
            self._folded[loosely] = fold(self.everything[1], loosely=loosely)
        return self._folded[loosely]


def look_up(wanted: Names, known: Names, *, loosely: bool = False) -> tuple[Ints, Ints]:
    """Pair cells of `wanted` with cells of `known` that they name.

    An exact match wins: over another spelling, so that "Cat" is not taken for CAT where both are
    present, and over a label's parts.
    """
    (owners, words), (targets, names) = wanted.everything, known.everything
    is_whole = np.arange(len(owners)) < len(wanted.named)
    word, name = join(words[is_whole], names, _CATEGORY)
    rows, found = owners[word], targets[name]
    free = ~_marks(len(known.cells), found)[targets]
    for asking, offered in ((is_whole, free), (~is_whole, np.ones_like(free))):
        asking = asking & ~_marks(len(wanted.cells), rows)[owners]
        if asking.any() and offered.any():
            folded = wanted.folded(loosely)[asking], known.folded(loosely)[offered]
            word, name = join(*folded, _CATEGORY)
            rows = np.append(rows, owners[asking][word])
            found = np.append(found, targets[offered][name])
    different = pd.unique(rows * len(known.cells) + found)
    return different // len(known.cells), different % len(known.cells)


def join(left: np.ndarray, right: np.ndarray, most: float = np.inf) -> tuple[Ints, Ints]:
    """Pair the positions that hold the same value, unless both hold it more than `most` times."""
    codes, values = pd.factorize(np.concatenate([right, left]))
    own, wanted = codes[: len(right)], codes[len(right) :]
    counts = [np.bincount(side, minlength=len(values)) for side in (own, wanted)]
    asking = np.flatnonzero((np.minimum(*counts) <= most)[wanted])
    rows, partners = pairs_alike(wanted[asking], own, len(values))
    return asking[rows], partners


def _marks(count: int, positions: Ints) -> Bools:
    marks = np.zeros(count, dtype=bool)
    marks[positions] = True
    return marks
