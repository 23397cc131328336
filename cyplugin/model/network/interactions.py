"""The direction and sign of each edge, from its columns, its file's format and the options."""

import re
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from cyplugin.base.errors import InputError
from cyplugin.base.options.networks import Direction
from cyplugin.base.wording import listing
from cyplugin.model import vocabulary
from cyplugin.model.cells import (
    FEW_WORDS,
    FLAGS,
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
from cyplugin.model.vocabulary import Meaning
from engine.base import Bools, Floats, Ints

READINGS: dict[str, dict[str, Any]] = {
    "directed": {"directed": True},
    "undirected": {"directed": False},
    "activates": {"directed": True, "sign": 1},
    "inhibits": {"directed": True, "sign": -1},
    "unsigned": {"sign": 0},
    "transcriptional": {"directed": True, "transcriptional": True},
    "not-transcriptional": {"transcriptional": False},
}
"""What the user can say of an interaction type."""
UNTYPED, TRANSCRIPTIONAL, UNKNOWN = "untyped", "transcriptional", "unknown"
_SIGN_WORDS = {"": UNTYPED, "0": UNTYPED, "1": "activates", "-1": "inhibits"}
_NOT_BY_TRANSCRIPTION = ("amount", "phosphorylation", "dephosphorylation")
_NO_TYPES = ("mechanism", "direction", "directed", "sign", "weight", "reference")


@dataclass(frozen=True)
class Choices:
    """The options for edges, by their names."""

    direction: Direction = "auto"
    transcriptional: bool | None = None
    interactions: Mapping[str, str] = field(default_factory=dict)
    """For some types, words from `READINGS` with commas between them."""
    source_column: str | None = None
    target_column: str | None = None
    type_column: str | None = None
    sign_column: str | None = None

    def changes(self, kind: str) -> dict[str, Any]:
        """Return the fields of a `Decision` that the user set for one type."""
        said = [how for name, how in self.interactions.items() if is_same(name, kind)]
        changes: dict[str, Any] = {}
        for word in filter(None, ",".join(said).lower().replace(" ", "").split(",")):
            if word not in READINGS:
                raise InputError(f"An interaction is {listing(READINGS, 9)}, not {word!r}.")
            changes |= READINGS[word]
        return changes | {"because": "option"} if "directed" in changes else changes


def is_same(typed: str, kind: str) -> bool:
    """Return True if `typed` names the interaction type `kind`, in any letter case."""
    return typed.strip().casefold() == kind.casefold()


@dataclass(frozen=True)
class Decision:
    """How the edges of one interaction type were read."""

    type: str
    edges: int
    directed: bool
    sign: int
    transcriptional: bool
    because: str
    """What settled the direction: "option", "column", "type", "format" or "other types".

    If it is `UNKNOWN`, nothing did, and `directed` means nothing: an analysis stops and asks.
    """


class Row(NamedTuple):
    """The cells that a group of edges have in common, in the columns that are interpreted."""

    type: str
    sign: str
    directed: str
    mechanism: str
    transcriptional: str


@dataclass(frozen=True)
class Interactions:
    """Each edge's direction and sign, and the decisions that led to them."""

    decisions: list[Decision]
    type_column: str | None
    directed: Bools
    in_doubt: Bools
    """Where nothing gives the direction."""
    sign: Floats
    transcriptional: Bools
    group: Ints
    """For each edge, its place in `words` and `rows`."""
    words: np.ndarray
    rows: list[Row]

    @property
    def undecided(self) -> list[Decision]:
        """The types of which nothing says whether they are directed."""
        return [decision for decision in self.decisions if decision.because == UNKNOWN]

    def types(self, edges: Ints) -> np.ndarray:
        """Name the types of some edges, for a person to choose among.

        Where only some edges are transcriptional, that is their second type, after a bar.
        """
        words = self.words[self.group[edges]]
        if len({decision.transcriptional for decision in self.decisions}) > 1:
            words[self.transcriptional[edges]] += f"|{TRANSCRIPTIONAL}"
        return np.asarray(words)


@dataclass(frozen=True)
class EdgeColumns:
    """The cells of each column that bears on direction or sign."""

    type_column: str | None
    types: Words
    signs: Words
    directed: Words
    mechanisms: Words
    transcriptional: Words


def interpret(edges: pd.DataFrame, stated: Meaning, choices: Choices) -> Interactions:
    """Read the edge columns. `stated` is what the headers or the format say of all edges.

    The user's choice wins, then the columns `directed`, `sign` and `transcriptional`, then the
    interaction type, then `stated`.
    """
    columns = read_columns(edges, choices)
    group, rows = _distinct_rows(columns)
    counts = np.bincount(group).tolist()
    usual = _usual_direction(rows, counts)
    decisions = [
        _decide(row, count, stated, usual, choices) for row, count in zip(rows, counts, strict=True)
    ]
    types = dict.fromkeys(decision.type or UNTYPED for decision in decisions)
    for name in choices.interactions:
        if not any(is_same(name, kind) for kind in types):
            known = f"The types are: {listing(types, 30)}."
            raise InputError(f"The network has no interaction type {name!r}. {known}")
    totals = Counter[Decision]()
    for decision in decisions:
        totals[replace(decision, edges=0)] += decision.edges
    return Interactions(
        decisions=sorted(
            (replace(decision, edges=count) for decision, count in totals.items()),
            key=lambda decision: (-decision.edges, decision.type),
        ),
        type_column=columns.type_column,
        directed=np.array([decision.directed for decision in decisions], dtype=bool)[group],
        in_doubt=np.array([d.because == UNKNOWN for d in decisions], dtype=bool)[group],
        sign=np.array([decision.sign for decision in decisions], dtype=float)[group],
        transcriptional=np.array([d.transcriptional for d in decisions], dtype=bool)[group],
        group=group,
        words=np.array([_SIGN_WORDS.get(d.type, d.type) for d in decisions], dtype=object),
        rows=rows,
    )


def _distinct_rows(read: EdgeColumns) -> tuple[Ints, list[Row]]:
    """Group the edges whose cells are the same, so that each kind is decided once."""
    columns = read.types, read.signs, read.directed, read.mechanisms, read.transcriptional
    group = np.zeros(len(read.types.codes), dtype=np.intp)
    for codes, cells in columns:
        if len(cells) > 1:
            group = pd.factorize(group * len(cells) + codes)[0]
    example = np.zeros(group.max(initial=-1) + 1, dtype=np.intp)
    example[group] = np.arange(len(group))
    return group, list(map(Row, *(cells[codes[example]] for codes, cells in columns)))


def _usual_direction(rows: list[Row], counts: list[int]) -> bool | None:
    """Return the direction that all known types share, if those cover most edges, or else None.

    `counts` has the number of edges of each of `rows`.
    """
    edges = Counter[bool | None]()
    for row, count in zip(rows, counts, strict=True):
        if row.type or row.sign:
            meaning = _meaning(row)
            by_sign = True if meaning.sign else None
            edges[by_sign if meaning.directed is None else meaning.directed] += count
    unknown = edges.pop(None, 0)
    return next(iter(edges)) if len(edges) == 1 and edges.total() >= unknown else None


def _meaning(row: Row) -> Meaning:
    """Combine what the type and the sign mean. An explicit sign, even 0, overrules the type."""
    kind, sign = vocabulary.interaction(row.type), vocabulary.interaction(row.sign)
    # Cytoscape's word for an edge without a type yields to a sign.
    is_silent = kind.directed is None or (sign.sign and vocabulary.is_a("default_type", row.type))
    return Meaning(
        directed=sign.directed if is_silent else kind.directed,
        sign=0 if row.sign == "0" else sign.sign or kind.sign,
        transcriptional=kind.transcriptional or sign.transcriptional,
    )


def _decide(
    row: Row, count: int, stated: Meaning, usual: bool | None, choices: Choices
) -> Decision:
    """Decide the direction and sign of a group of edges.

    Parameters
    ----------
    row, count
        The cells that the edges have in common, and their number.
    stated
        What the file's format or headers say of all edges.
    usual
        The result of `_usual_direction`.
    choices
        The user's options, which overrule all else.
    """
    meaning = _meaning(row)
    answers = {
        "option": {"directed": True, "undirected": False}.get(choices.direction),
        "column": FLAGS.get(row.directed.lower()),
        "type": meaning.directed,
        **_inferred(row, meaning, stated, usual),
        UNKNOWN: True,
    }
    because, directed = next(answer for answer in answers.items() if answer[1] is not None)
    regulates = FLAGS.get(row.transcriptional.lower(), _regulates(row, meaning, stated))
    decision = Decision(
        type=row.type or row.sign,
        edges=count,
        directed=bool(directed),
        sign=meaning.sign,
        transcriptional=regulates if choices.transcriptional is None else choices.transcriptional,
        because="option" if because == UNKNOWN and choices.transcriptional else because,
    )
    decision = replace(decision, **choices.changes(decision.type or UNTYPED))
    return replace(decision, transcriptional=decision.transcriptional and decision.directed)


def _inferred(
    row: Row, meaning: Meaning, stated: Meaning, usual: bool | None
) -> dict[str, bool | None]:
    """Infer a direction from the rest of the file, and return it under its `Decision.because`.

    `meaning` is that of `row`. The other arguments are those of `_decide`.
    """
    if row.directed == UNKNOWN:
        return {}
    if stated.directed:
        return {"format": True}
    if meaning.sign:
        # Between gene1 and gene2, a sign can be that of a correlation.
        is_symmetric = stated.directed is False or vocabulary.is_a("default_type", row.type)
        return {} if is_symmetric else {"type": True}
    if stated.directed is False:
        return {} if usual else {"format": False}
    # Among words for binding, one that is not known may well name an action.
    return {"other types": usual if usual or not row.type else None}


def _regulates(row: Row, meaning: Meaning, stated: Meaning) -> bool:
    """Return True if the edges are transcriptional.

    SIGNOR's "by repression" covers translation too, so the mechanism is checked first.
    """
    if any(vocabulary.is_a(f"{kind}_mechanism", row.mechanism) for kind in _NOT_BY_TRANSCRIPTION):
        return False
    return any(m.transcriptional for m in (meaning, stated, vocabulary.interaction(row.mechanism)))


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
    """Choose the column of interaction types, preferring one whose words are known."""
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
    """Return True if every cell is the type that Cytoscape gives to an imported table."""
    if len(cells) == 0 or not vocabulary.is_a("default_type", cells.iloc[0]):
        return False
    return bool((cells == cells.iloc[0]).all())


def _signs(edges: pd.DataFrame, types: str | None, choices: Choices) -> Words:
    """Read signs from the chosen column, a sign column, OmniPath's flags, effects or weights.

    `types` names the column of interaction types, which is read separately.
    """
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

    # Each edge gets a code of two bits: 1 for stimulation, 2 for inhibition, and so 3 for both.
    codes = flags("stimulation", slice(None)) + 2 * flags("inhibition", slice(None))
    both = codes == 3
    agreed = flags("agreed_stimulation", both) + 2 * flags("agreed_inhibition", both)
    codes[both] = np.where(agreed == 0, 3, agreed)
    return Words(codes, np.array(["", "activates", "inhibits", "both signs"], dtype=object))


def _without_dashes(words: Words) -> Words:
    """Read "-" as an empty cell, unless the column also has a "+"."""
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
