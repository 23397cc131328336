"""What each node is, in the same words whatever the source."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np
import pandas as pd

from cyplugin.model import vocabulary
from cyplugin.model.cells import column_text, words_of
from cyplugin.model.network.interactions import Interactions
from engine.base import Ints

PROTEIN, COMPLEX, FAMILY, CHEMICAL, OTHER = "protein", "complex", "family", "chemical", "other"


@dataclass(frozen=True)
class Molecules:
    """What a network says of each node."""

    kind: np.ndarray
    """`PROTEIN`, `COMPLEX`, `FAMILY`, `CHEMICAL` or `OTHER`, such as a phenotype or stimulus.

    `PROTEIN` stands for a gene and its products, and for any node of which nothing is said.
    """
    members: list[tuple[str, ...]]
    """The members of a complex or family, as the network names them, where it does."""


def read_molecules(
    nodes: pd.DataFrame, source: Ints, target: Ints, read: Interactions
) -> Molecules:
    """Read the nodes' kinds and members from their columns, and from SIGNOR's "form complex".

    `source`, `target` and `read` are the ends and the types of the network's edges.
    """
    codes, types = words_of(nodes, vocabulary.first("node_type_column", nodes.columns))
    kind = np.array(list(map(_kind, types)), dtype=object)[codes]
    cells, listed = column_text(nodes, "member_column"), defaultdict[int, list[str]](list)
    for node in np.flatnonzero(cells != "").tolist():
        listed[node] = [name.strip().rpartition(":")[2] for name in cells[node].split("|") if name]
    names = nodes["name"].to_numpy()
    forms = np.array([vocabulary.is_a("forming_type", row.type) for row in read.rows], dtype=bool)
    forming = forms[read.group] if forms.any() else slice(0)
    for member, whole in zip(source[forming].tolist(), target[forming].tolist(), strict=True):
        kind[whole] = COMPLEX
        listed[whole].append(names[member])
    members: list[tuple[str, ...]] = [()] * len(kind)
    for node, group in listed.items():
        if kind[node] == PROTEIN and len(group) > 1:
            kind[node] = FAMILY
        if kind[node] in (COMPLEX, FAMILY):
            members[node] = tuple(dict.fromkeys(group))
    return Molecules(kind, members)


def _kind(cell: str) -> str:
    kinds = (COMPLEX, FAMILY, CHEMICAL, OTHER)
    return next((kind for kind in kinds if vocabulary.is_a(f"{kind}_node", cell)), PROTEIN)
