"""Look words up in `vocabulary.toml`: interaction types and column names."""

import re
import tomllib
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from importlib.resources import files

from cyplugin.options import Scale

_WORDS = tomllib.loads(files("cyplugin").joinpath("vocabulary.toml").read_text(encoding="utf-8"))


@dataclass(frozen=True)
class Meaning:
    """What a word says about an edge. `directed` is None where it says nothing."""

    directed: bool | None = None
    sign: int = 0
    transcriptional: bool = False


def interaction(word: str) -> Meaning:
    """Look up an interaction type.

    >>> interaction("Down-regulates activity")
    Meaning(directed=True, sign=-1, transcriptional=False)
    """
    for rule in _WORDS["types"] if word.strip() else ():
        if _matches(rule["pattern"], word):
            return _meaning(rule)
    return Meaning()


def endpoints(headers: Iterable[object]) -> tuple[int, int, Meaning] | None:
    """Find the source and target among the headers of an edge table.

    >>> endpoints(["Score", "Substrate", "Kinase"])
    (2, 1, Meaning(directed=True, sign=0, transcriptional=False))
    """
    headers = list(headers)
    for rule in _WORDS["ends"]:
        source, target = (
            [k for k, header in enumerate(headers) if _matches(rule[end], header)]
            for end in ("source", "target")
        )
        if source and target:
            return source[0], target[0], _meaning(rule)
    return None


def is_a(kind: str, word: object) -> bool:
    """Tell whether a word is a name of the given kind, such as "fold_change_column"."""
    return _matches(_WORDS["names"][kind], word)


def first(kind: str, words: Iterable[str]) -> str | None:
    """Return the word that best fits the kind: earlier alternatives of its pattern win."""
    words = [word for word in words if is_a(kind, word)]
    alternatives = re.split(r"\|(?![^(]*\))", _WORDS["names"][kind])
    return next(
        (word for pattern in alternatives for word in words if _matches(pattern, word)), None
    )


def stated_scale(column: str) -> Scale | None:
    """Return the scale that a column's name states, if any.

    >>> stated_scale("log2FoldChange"), stated_scale("Fold change"), stated_scale("IR_4h")
    ('log2', 'ratio', None)
    """
    scales: dict[Scale, str] = _WORDS["scales"]
    return next((scale for scale, pattern in scales.items() if _matches(pattern, column)), None)


def _meaning(rule: dict[str, object]) -> Meaning:
    return Meaning(**{key: rule[key] for key in Meaning.__annotations__ if key in rule})  # type: ignore[arg-type]


def _matches(pattern: str, word: object) -> bool:
    text = unicodedata.normalize("NFKC", str(word)[:200]).strip().lower().replace("\u2212", "-")
    sign = text[:1] if text[:1] in "+-" else ""
    return re.fullmatch(pattern, sign + re.sub(r"[\W_]+", "_", text).strip("_")) is not None
