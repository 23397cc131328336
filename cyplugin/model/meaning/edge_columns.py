"""Find the columns that say what edges mean: by their names, if their contents agree."""

import re
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from cyplugin.base.errors import InputError
from cyplugin.base.wording import listing
from cyplugin.model import vocabulary
from cyplugin.model.cells import (
    FEW_WORDS,
    Words,
    find_column,
    holds_directions,
    holds_signs,
    holds_types,
    is_true,
    parse_numbers,
    sample,
    words_of,
)
from cyplugin.model.meaning.choices import Choices
from cyplugin.model.vocabulary import Meaning
from engine.base import Bools

_NO_TYPES = ("mechanism", "direction", "directed", "sign", "weight", "reference")


@dataclass(frozen=True)
class EdgeColumns:
    """What each edge's row says of it."""

    type_column: str | None
    types: Words
    signs: Words
    directed: Words
    mechanisms: Words
    transcriptional: Words


def read_columns(edges: pd.DataFrame, choices: Choices) -> EdgeColumns:
    """Read the columns that the user chose, or else those that fit."""
    column = type_column(edges, choices)
    types = _without_dashes(words_of(edges, column))
    return EdgeColumns(
        type_column=column,
        types=types,
        signs=_signs(edges, column, choices),
        directed=words_of(edges, _directed_column(edges)),
        mechanisms=words_of(edges, vocabulary.first("mechanism_column", edges.columns)),
        transcriptional=_transcriptional(edges, types),
    )


def type_column(edges: pd.DataFrame, choices: Choices) -> str | None:
    """Choose the column of interaction types. One that tells nothing gives way to one that does."""
    if choices.type_column is not None:
        return _chosen(edges, choices.type_column)
    named = vocabulary.first("type_column", edges.columns)
    is_default = named is None or has_default_type(edges[named])
    if named is not None and not is_default and _any(edges[named], _is_known):
        return named
    others = _named("type_column", edges)
    if is_default and not _named("stimulation_column", edges):
        unrelated = [column for kind in _NO_TYPES for column in _named(f"{kind}_column", edges)]
        others += [column for column in edges.columns if column not in unrelated]
    telling = (c for c in others if holds_types(edges[c]) and not has_default_type(edges[c]))
    return next(telling, named)


def has_default_type(cells: pd.Series) -> bool:
    """Tell the column that Cytoscape fills in when it imports a table."""
    if len(cells) == 0 or not vocabulary.is_a("default_type", cells.iloc[0]):
        return False
    return bool((cells == cells.iloc[0]).all())


def _signs(edges: pd.DataFrame, types: str | None, choices: Choices) -> Words:
    if choices.sign_column is not None:
        column = _chosen(edges, choices.sign_column)
        signs = _as_signs(words_of(edges, column))
        if not any(map(_is_signed, signs.cells)):
            found = listing(words_of(edges, column).cells)
            raise InputError(f"The column {column} holds no signs. It has: {found}.")
        return signs
    if named := vocabulary.first("sign_column", edges.columns):
        return _as_signs(words_of(edges, named))
    if _named("stimulation_column", edges) and _named("inhibition_column", edges):
        return _from_flags(edges)
    effects = (c for c in _named("effect_column", edges) if c != types and _has_effects(edges[c]))
    weights = (c for c in _named("weight_column", edges) if holds_signs(edges[c]))
    return _as_signs(words_of(edges, next(effects, None) or next(weights, None)))


def _as_signs(words: Words) -> Words:
    """Keep only the sign of a number."""
    numbers, unreadable = parse_numbers(pd.Series(words.cells, dtype=object))
    garbled = [cell for cell in words.cells[unreadable] if re.fullmatch(r"[\W\d]*\d\W*", cell)]
    if garbled:
        raise InputError(f"The edges' signs include {listing(garbled, 3)}, which is no number.")
    signs = np.select([numbers > 0, numbers < 0, numbers == 0], ["1", "-1", "0"], words.cells)
    codes, cells = pd.factorize(signs)
    return _without_dashes(Words(codes[words.codes], cells))


def _from_flags(edges: pd.DataFrame) -> Words:
    """Read OmniPath's flags. Where its sources report both signs, their consensus decides."""

    def flags(kind: str, rows: "slice | Bools") -> Bools:
        column = vocabulary.first(f"{kind}_column", edges.columns)
        return words_of(edges.loc[rows, [column] if column else []], column).where(is_true)

    codes = flags("stimulation", slice(None)) + 2 * flags("inhibition", slice(None))
    both = codes == 3
    agreed = flags("agreed_stimulation", both) + 2 * flags("agreed_inhibition", both)
    codes[both] = np.where(agreed == 0, 3, agreed)
    return Words(codes, np.array(["", "activates", "inhibits", "both signs"], dtype=object))


def _without_dashes(words: Words) -> Words:
    """With no plus in the column, a dash is an empty cell and no minus."""
    if "+" in words.cells:
        return words
    return Words(words.codes, np.where(words.cells == "-", "", words.cells))


def _transcriptional(edges: pd.DataFrame, types: Words) -> Words:
    """Read the column of that name or, in KEGG's terms, mark repression."""

    def has(kind: str, cell: str) -> bool:
        return any(vocabulary.is_a(kind, word) for word in vocabulary.parts(cell))

    column = vocabulary.first("transcriptional_column", edges.columns)
    is_kegg = _named("subtype_column", edges) or any(has("expression_type", c) for c in types.cells)
    if column or not is_kegg:
        return words_of(edges, column)
    flags = ["true" if has("repression_type", cell) else "" for cell in types.cells]
    return Words(types.codes, np.array(flags, dtype=object))


def _directed_column(edges: pd.DataFrame) -> str | None:
    spelled_out = (c for c in _named("direction_column", edges) if holds_directions(edges[c]))
    return vocabulary.first("directed_column", edges.columns) or next(spelled_out, None)


def _chosen(edges: pd.DataFrame, name: str) -> str:
    numbered = f"column {name}"
    return numbered if numbered in edges else find_column(edges, name, "The edges")


def _named(kind: str, edges: pd.DataFrame) -> list[str]:
    return [column for column in edges.columns if vocabulary.is_a(kind, column)]


def _has_effects(cells: pd.Series) -> bool:
    return holds_signs(cells) or _any(cells, lambda word: word[0].isalpha() and _is_signed(word))


def _any(cells: pd.Series, test: Callable[[str], bool]) -> bool:
    return any(map(test, pd.unique(sample(cells))[:FEW_WORDS]))


def _is_known(word: str) -> bool:
    return vocabulary.interaction(word) != Meaning()


def _is_signed(word: str) -> bool:
    return vocabulary.interaction(word).sign != 0
