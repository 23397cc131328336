"""PSI-MITAB 2.5 to 2.8, whose columns are known by their place."""

import re

import numpy as np
import pandas as pd

from cyplugin.model.cells import text
from cyplugin.model.network.evidence import DATABASES

# The places of interactor A's columns. Those of B follow them.
_ID, _OTHER_IDS, _ALIASES, _ROLE, _KIND = 0, 2, 4, 16, 20
_PUBLICATIONS, _TYPE, _DATABASE, _SCORES = 8, 11, 12, 14
_NEGATIVE, _MECHANISM, _STATEMENT = 35, 44, 45

_NAMES = (
    r':"?([^|:"]+)"?\(gene name\)',
    r"locuslink:([A-Za-z][^|(]*)(?:\||$)",  # BioGRID
    r':"?([^|"]+?)"?\((?:public_name|display_short)\)',
)
_ACTING = {("enzyme", "enzyme target"), ("regulator", "regulator target")}


def from_mitab(table: pd.DataFrame) -> pd.DataFrame:
    """Name the interactors after their genes. Only roles or a causal statement give a direction."""

    def cells(place: int) -> np.ndarray:
        return text(
            table.iloc[:, place] if place < table.shape[1] else pd.Series([""] * len(table))
        )

    def found(place: int, pattern: str) -> np.ndarray:
        codes, words = pd.factorize(cells(place))
        return np.array([_first(word, pattern) for word in words], dtype=object)[codes]

    def term(place: int) -> np.ndarray:
        return found(place, r'MI:\d+"?\("?([^)"]+)')

    ids = [found(_ID + end, r'^[^:|]+:"?([^|("]+)') for end in (0, 1)]
    names = [_names(ids[k], cells(_ALIASES + k), cells(_OTHER_IDS + k)) for k in (0, 1)]
    roles = list(zip(term(_ROLE), term(_ROLE + 1), strict=True))
    forward = np.array([pair in _ACTING for pair in roles], dtype=bool)
    backward = np.array([pair[::-1] in _ACTING for pair in roles], dtype=bool)
    forward |= ~backward & (term(_STATEMENT) != "")
    columns = {}
    for suffix, (a, b) in {"": names, "_id": ids, "_type": (term(_KIND), term(_KIND + 1))}.items():
        columns[f"source{suffix}"] = np.where(backward, b, a)
        columns[f"target{suffix}"] = np.where(backward, a, b)
    is_negative = (found(_NEGATIVE, "(?i)(true)") != "") | (ids[0] == "") | (ids[1] == "")
    columns |= {
        "interaction": term(_TYPE),
        "effect": term(_STATEMENT),
        "mechanism": term(_MECHANISM),
        "references": cells(_PUBLICATIONS),
        DATABASES: term(_DATABASE),
        "score": found(_SCORES, r"(?:miscore|^score|signor):([\d.]+)"),
    }
    edges = pd.DataFrame({k: v for k, v in columns.items() if v.any() or k in ("source", "target")})
    edges = edges.assign(directed=forward | backward, negative=np.where(is_negative, "true", ""))
    return edges.set_axis(table.index)


def _names(ids: np.ndarray, aliases: np.ndarray, other_ids: np.ndarray) -> np.ndarray:
    codes, different = pd.factorize(ids)
    rows = np.unique(codes, return_index=True)[1]
    names = [
        next(
            filter(None, (_first(f"{aliases[row]}|{other_ids[row]}", p) for p in _NAMES)),
            identifier,
        )
        for identifier, row in zip(different, rows, strict=True)
    ]
    return np.array(names, dtype=object)[codes]


def _first(cell: str, pattern: str) -> str:
    match = re.search(pattern, cell)
    return match[1] if match else ""
