"""Columns of a few different words, such as types, signs and flags, each word read once."""

from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd

from cyplugin.model import vocabulary
from cyplugin.model.cells import parse_numbers, text
from cyplugin.model.vocabulary import Meaning
from engine.base import Bools, Ints

_DIRECTIONS = {"d": True, "directed": True, "u": False, "undirected": False}
FLAGS = (
    dict.fromkeys(["true", "t", "1", "yes", "y"], True)
    | dict.fromkeys(["false", "f", "0", "no", "n"], False)
    | _DIRECTIONS
)
_SAMPLE, FEW_WORDS = 200, 30


class Words(NamedTuple):
    """A column, as its different cells and which of them each edge has."""

    codes: Ints
    cells: np.ndarray

    def where(self, test: Callable[[str], object]) -> Bools:
        """Mark the edges whose cell passes a test."""
        return np.array([bool(test(cell)) for cell in self.cells], dtype=bool)[self.codes]


def words_of(edges: pd.DataFrame, column: str | None) -> Words:
    """Read a column. Without one, every cell is empty."""
    if column is None:
        return Words(np.broadcast_to(np.intp(0), len(edges)), np.array([""], dtype=object))
    try:
        codes, cells = factorised(np.asarray(edges[column]))
    except TypeError:  # a cell is a list
        codes, cells = factorised(np.asarray(edges[column].astype(str)))
    if len(cells) <= FEW_WORDS:  # flags and signs, which a spreadsheet may write as 1,00
        numbers = parse_numbers(pd.Series(cells, dtype=object))[0]
        cells[np.isfinite(numbers)] = text(pd.Series(numbers))[np.isfinite(numbers)]
    return Words(codes, cells)


def factorised(cells: np.ndarray) -> Words:
    """Find the different cells first, which leaves few to be turned into text."""
    codes, different = pd.factorize(cells)
    words = text(pd.Series(different, dtype=different.dtype).infer_objects())
    if codes.min(initial=0) < 0:
        return Words(codes % (len(words) + 1), np.append(words, ""))
    return Words(codes, words)


def is_true(cell: str) -> bool:
    """Tell a flag that is set, however it is spelled."""
    return FLAGS.get(cell.lower(), False)


def sample(cells: pd.Series) -> np.ndarray:
    """Return the text of some filled cells, from all over a column."""
    words = text(cells.iloc[:: 1 + len(cells) // _SAMPLE])
    return np.asarray(words[words != ""])


def holds_types(cells: pd.Series) -> bool:
    """Tell a column of a few words, most of which say whether an edge is directed."""
    counts = Counter(sample(cells))
    if len(counts) > FEW_WORDS:
        return False
    known = (n for word, n in counts.items() if vocabulary.interaction(word).directed is not None)
    return 2 * sum(known) > counts.total()


def holds_signs(cells: pd.Series) -> bool:
    """Tell a column of bare signs of both kinds, with at most zeros and unknown words beside."""
    if len(set(sample(cells))) > 6:
        return False
    words = words_of(cells.to_frame("cell"), "cell").cells
    sizes = np.abs(parse_numbers(pd.Series(words, dtype=object))[0])
    signs = set(map(vocabulary.interaction, words)) - {Meaning()}
    return not ((sizes > 0) & (sizes != 1)).any() and signs == {Meaning(sign=1), Meaning(sign=-1)}


def holds_directions(cells: pd.Series) -> bool:
    """Tell a column that calls each edge directed or undirected, or D or U."""
    words = {word.lower() for word in sample(cells)}
    return bool(words) and words <= _DIRECTIONS.keys()
