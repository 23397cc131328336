"""Decide each edge's direction and sign, and whether it is transcriptional."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from cyplugin import vocabulary
from cyplugin.options import Direction
from cyplugin.vocabulary import Meaning
from engine.base import Bools, Floats


@dataclass(frozen=True)
class Decision:
    """How the edges of one interaction type were read."""

    type: str
    edges: int
    directed: bool
    sign: int
    transcriptional: bool
    because: str
    """What settled the direction: "option", "column", "type", "format" or "assumed"."""


@dataclass(frozen=True)
class Interactions:
    """The decisions, and their outcome for each edge."""

    decisions: list[Decision]
    type_column: str | None
    directed: Bools
    sign: Floats
    transcriptional: Bools


def interpret(
    edges: pd.DataFrame, stated: Meaning, direction: Direction, transcriptional: bool | None
) -> Interactions:
    """Read the edge columns. `stated` is what the headers or the format say of all edges.

    The user's choice wins, then a `directed` column, then the interaction type, then `stated`.
    """
    columns = [
        vocabulary.first("type_column", edges.columns),
        vocabulary.first("sign_column", edges.columns) or _weight_that_is_a_sign(edges),
        vocabulary.first("directed_column", edges.columns),
    ]
    combined = np.zeros(len(edges), dtype=np.intp)
    for column in filter(None, columns):
        codes, words = pd.factorize(edges[column].astype(str), use_na_sentinel=False)
        combined = pd.factorize(combined * len(words) + codes)[0]
    counts = np.bincount(combined)
    example = np.zeros(len(counts), dtype=np.intp)
    example[combined] = np.arange(len(edges))

    decisions = []
    for row, count in zip(example, counts, strict=True):
        kind, sign, flag = (_word(edges[name].iloc[row]) if name else "" for name in columns)
        meaning = vocabulary.interaction(kind)
        answers = {
            "option": {"directed": True, "undirected": False}.get(direction),
            "column": {"true": True, "1": True, "false": False, "0": False}.get(flag.lower()),
            "type": meaning.directed,
            "format": stated.directed,
            "assumed": True,
        }
        because, directed = next(answer for answer in answers.items() if answer[1] is not None)
        regulates = meaning.transcriptional or stated.transcriptional
        decisions.append(
            Decision(
                type=kind or sign,
                edges=int(count),
                directed=bool(directed),
                sign=vocabulary.interaction(sign).sign or meaning.sign,
                transcriptional=bool(directed)
                and (regulates if transcriptional is None else transcriptional),
                because=because,
            )
        )
    return Interactions(
        decisions=sorted(decisions, key=lambda decision: -decision.edges),
        type_column=columns[0],
        directed=np.array([decision.directed for decision in decisions])[combined],
        sign=np.array([decision.sign for decision in decisions], dtype=float)[combined],
        transcriptional=np.array([decision.transcriptional for decision in decisions])[combined],
    )


def _word(cell: object) -> str:
    missing = cell is None or cell is pd.NA or (isinstance(cell, float) and np.isnan(cell))
    return "" if missing else str(cell).strip()


def _weight_that_is_a_sign(edges: pd.DataFrame) -> str | None:
    """CollecTRI calls its column of 1 and -1 `weight`."""
    for column in edges.columns:
        if column.strip().lower() == "weight":
            words = edges[column].astype(str).unique()
            if len(words) <= 4 and {vocabulary.interaction(str(w)).sign for w in words} == {1, -1}:
                return column
    return None
