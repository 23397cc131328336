"""Tables as tab-separated text that is safe to open in a spreadsheet."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path

import numpy as np
import orjson
import pandas as pd

from engine.base import Floats

_FORMULA_STARTS = ("=", "+", "-", "@")
_NUMBER = re.compile(r"[+-]\d*(\.\d*)?|[+-]\d+(\.\d+)?[Ee][+-]?\d+")
_QUOTED = '\t\r\n"'
_CELLS_AT_ONCE = 500_000


def write_tsv(table: pd.DataFrame, path: Path) -> None:
    """Write a table. Text that a spreadsheet would run as a formula gets a leading apostrophe.

    This is `DataFrame.to_csv`, but ten times as fast on the floats that make up most results: with
    `to_csv`, flux on STRING in 31 conditions takes three times as long from start to finish.
    """
    with path.open("w", encoding="utf-8", errors="replace", newline="") as stream:
        stream.writelines(tsv_chunks(table))


def tsv_chunks(table: pd.DataFrame) -> Iterator[str]:
    """Yield the text of `write_tsv`, some rows at a time."""
    yield "\t".join(map(_text, table.columns)) + "\n"
    for _, chunk in in_chunks(table):
        yield "\n".join(map("\t".join, zip(*_parts(chunk), strict=True))) + "\n"


def in_chunks(table: pd.DataFrame) -> Iterator[tuple[int, pd.DataFrame]]:
    """Yield as many rows at a time as are cheap to hold as text, with the place of the first."""
    step = _CELLS_AT_ONCE // table.shape[1]
    return ((start, table.iloc[start : start + step]) for start in range(0, len(table), step))


def as_json(numbers: Floats) -> str:
    """Write an array as JSON: a finite number with the fewest digits that give it back."""
    return orjson.dumps(np.ascontiguousarray(numbers), option=orjson.OPT_SERIALIZE_NUMPY).decode()


def _parts(table: pd.DataFrame) -> Iterator[Sequence[str]]:
    """Yield the rows of each column of words, and of each run of columns of floats."""
    is_float = (table.dtypes == np.float64).tolist()
    for are_floats, run in groupby(range(len(is_float)), is_float.__getitem__):
        if are_floats:
            yield _numbers(table.iloc[:, list(run)].to_numpy())
        else:
            yield from (_words(table.iloc[:, column]) for column in run)


def _numbers(numbers: Floats) -> list[str]:
    rows = as_json(numbers)[2:-2].replace("null", "").replace(",", "\t").split("]\t[")
    for row in np.flatnonzero(np.isinf(numbers).any(axis=1)):
        cells = zip(rows[row].split("\t"), numbers[row], strict=True)
        rows[row] = "\t".join(str(number) if np.isinf(number) else cell for cell, number in cells)
    return rows


def _words(column: pd.Series) -> list[str]:
    codes, different = pd.factorize(column)
    texts = list(map(str, different.tolist()))
    texts = texts if _are_plain(texts) else list(map(_text, texts))
    return list(np.array([*texts, ""], dtype=object)[codes].tolist())


def _are_plain(texts: list[str]) -> bool:
    """Return True if none of a column's cells needs quotes or an apostrophe, as is usual."""
    starts, whole = {text.lstrip()[:1] for text in texts}, "".join(texts)
    return starts.isdisjoint(_FORMULA_STARTS) and not any(mark in whole for mark in _QUOTED)


def _text(cell: object) -> str:
    text = str(cell)
    if text.lstrip().startswith(_FORMULA_STARTS) and not _NUMBER.fullmatch(text):
        text = "'" + text
    return '"' + text.replace('"', '""') + '"' if any(mark in text for mark in _QUOTED) else text
