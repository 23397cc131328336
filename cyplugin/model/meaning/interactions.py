"""Decide each edge's direction and sign, and whether it is transcriptional."""

from collections import Counter
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from cyplugin.base.errors import InputError
from cyplugin.base.wording import listing
from cyplugin.model import vocabulary
from cyplugin.model.cells import FLAGS
from cyplugin.model.meaning.choices import Choices, is_same
from cyplugin.model.meaning.edge_columns import EdgeColumns, read_columns
from cyplugin.model.vocabulary import Meaning
from engine.base import Bools, Floats, Ints

UNTYPED, TRANSCRIPTIONAL, UNKNOWN = "untyped", "transcriptional", "unknown"

_SIGN_WORDS = {"": UNTYPED, "0": UNTYPED, "1": "activates", "-1": "inhibits"}
_NOT_BY_TRANSCRIPTION = ("amount", "phosphorylation", "dephosphorylation")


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
    """What the columns say of some edges that are all alike."""

    type: str
    sign: str
    directed: str
    mechanism: str
    transcriptional: str


@dataclass(frozen=True)
class Interactions:
    """The decisions, and their outcome for each edge."""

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


def interpret(edges: pd.DataFrame, stated: Meaning, choices: Choices) -> Interactions:
    """Read the edge columns. `stated` is what the headers or the format say of all edges.

    The user's choice wins, then the columns `directed`, `sign` and `transcriptional`, then the
    interaction type, then `stated`.
    """
    columns = read_columns(edges, choices)
    group, rows = _alike(columns)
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


def _alike(of: EdgeColumns) -> tuple[Ints, list[Row]]:
    """Group the edges whose cells are the same, so that each kind is decided once."""
    columns = of.types, of.signs, of.directed, of.mechanisms, of.transcriptional
    group = np.zeros(len(of.types.codes), dtype=np.intp)
    for codes, cells in columns:
        if len(cells) > 1:
            group = pd.factorize(group * len(cells) + codes)[0]
    example = np.zeros(group.max(initial=-1) + 1, dtype=np.intp)
    example[group] = np.arange(len(group))
    return group, list(map(Row, *(cells[codes[example]] for codes, cells in columns)))


def _usual_direction(rows: list[Row], counts: list[int]) -> bool | None:
    """Tell whether most typed edges have a known type, and those are all directed or all not."""
    edges = Counter[bool | None]()
    for row, count in zip(rows, counts, strict=True):
        if row.type or row.sign:
            meaning = _meaning(row)
            by_sign = True if meaning.sign else None
            edges[by_sign if meaning.directed is None else meaning.directed] += count
    unknown = edges.pop(None, 0)
    return next(iter(edges)) if len(edges) == 1 and edges.total() >= unknown else None


def _meaning(row: Row) -> Meaning:
    """Join what the type and the sign say."""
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
    row: Row, own: Meaning, stated: Meaning, usual: bool | None
) -> dict[str, bool | None]:
    """Say what the rest of the file says of an edge whose own type gives no direction."""
    if row.directed == UNKNOWN:
        return {}
    if stated.directed:
        return {"format": True}
    if own.sign:
        # Between gene1 and gene2, a sign can be that of a correlation.
        is_symmetric = stated.directed is False or vocabulary.is_a("default_type", row.type)
        return {} if is_symmetric else {"type": True}
    if stated.directed is False:
        return {} if usual else {"format": False}
    # Among words for binding, one that is not known may well name an action.
    return {"other types": usual if usual or not row.type else None}


def _regulates(row: Row, meaning: Meaning, stated: Meaning) -> bool:
    """SIGNOR's "by repression" is that of translation too, which only the mechanism tells."""
    if any(vocabulary.is_a(f"{kind}_mechanism", row.mechanism) for kind in _NOT_BY_TRANSCRIPTION):
        return False
    return any(m.transcriptional for m in (meaning, stated, vocabulary.interaction(row.mechanism)))
